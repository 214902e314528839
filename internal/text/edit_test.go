package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fixture"
)

func randomText(r *rand.Rand, pieces ...string) string {
	var out strings.Builder
	for range r.IntN(30) {
		out.WriteString(pieces[r.IntN(len(pieces))])
	}
	return out.String()
}

func randomEdits(r *rand.Rand, src string, pieces ...string) []Edit {
	var edits []Edit
	for at := 0; r.IntN(5) > 0 && at <= len(src); {
		start := at + r.IntN(len(src)-at+1)
		end := min(start+r.IntN(6), len(src))
		edits = append(edits, Edit{start, end, Clip(randomText(r, pieces...), r.IntN(8))})
		at = end
	}
	return edits
}

func TestComposeEqualsApplyingBoth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		src := randomText(r, "a", "b", "\n")
		first := randomEdits(r, src, "x", "\n")
		second := randomEdits(r, Apply(src, first), "y", "\n")
		want := Apply(Apply(src, first), second)
		if got := Apply(src, Compose(first, second, want)); got != want {
			t.Fatalf("%q with %v and %v gives %q, want %q", src, first, second, got, want)
		}
	}
}

func TestGitAppliesHunks(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	before, after := fixture.Tree{}, fixture.Tree{}
	var patch strings.Builder
	for i := range 1000 {
		name, src := fmt.Sprint(i), randomText(r, "a\n", "b\n", "c\r\n", "d", "\n", "-- e\n")
		edits := randomEdits(r, src, "x", "\n", "a\n")
		before[name], after[name] = src, Apply(src, edits)
		if got := Apply(src, Diff(src, after[name])); got != after[name] {
			t.Fatalf("Diff of %q and %q gives %q", src, after[name], got)
		}
		for n, hunk := range Hunks(src, edits, 3) {
			if n == 0 {
				fmt.Fprintf(&patch, "--- a/%s\n+++ b/%s\n", name, name)
			}
			patch.WriteString(hunk.Text)
		}
	}
	dir := fixture.Dir(t, before)
	fixture.Git(t, dir, patch.String(), "apply")
	fixture.Expect(t, dir, after)
}

func TestDiffOfScatteredChangesStaysSmall(t *testing.T) {
	for _, distinct := range []int{30_000, 7} {
		var before, after strings.Builder
		for i := range 30_000 {
			line := fmt.Sprintf("line %d\n}\n", i%distinct)
			if before.WriteString(line); i%50 == 0 {
				line = "changed\n}\n"
			}
			after.WriteString(line)
		}
		changed := 0
		for _, hunk := range Hunks(before.String(), []Edit{{0, before.Len(), after.String()}}, 3) {
			changed += hunk.Added + hunk.Removed
		}
		if changed > 1300 {
			t.Errorf("with %d distinct lines, %d differ, and 1200 were changed", distinct, changed)
		}
	}
}

func TestWithEndingsOf(t *testing.T) {
	for _, c := range []struct{ old, s, want string }{
		{"a\r\nb\r\n", "a\nc\nd\n", "a\r\nc\r\nd\r\n"},
		{"a\nb\n", "a\r\nc\r\n", "a\nc\n"},
		{"a\rb\r", "a\nc", "a\rc"},
		{"a\r\nb\nc\r\n", "a\nb\nx\ny\n", "a\r\nb\nx\r\ny\r\n"},
		{"no ending", "a\r\nb\n", "a\r\nb\n"},
	} {
		if got := WithEndingsOf(c.old, c.s); got != c.want {
			t.Errorf("WithEndingsOf(%q, %q) = %q, want %q", c.old, c.s, got, c.want)
		}
	}
}

func FuzzLineScanner(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		f.Add(randomText(r, "a", "long line of text", "\n", "\r", "\r\n"), uint8(r.IntN(12)), r.IntN(2) == 0)
	}
	f.Fuzz(func(t *testing.T, src string, skip uint8, trickle bool) {
		want := SplitLines(ToLF(src))
		scanner := NewLineScanner(strings.NewReader(src), 16)
		if trickle {
			scanner = NewLineScanner(iotest.OneByteReader(strings.NewReader(src)), 16)
		}
		scanner.SkipTo(int(skip))
		for _, line := range want[min(int(skip), len(want)):] {
			line = strings.TrimSuffix(line, LF)
			if start, length, ok := scanner.Next(nil, 5); !ok || int(length) != len(line) || string(start) != line[:min(len(line), 5)] {
				t.Fatalf("line %d of %q is %q of %d bytes, want %q", scanner.Line, src, start, length, line)
			}
		}
		if !scanner.AtEnd() || scanner.Line != len(want) || scanner.Endings != CountEndings(src) || int(scanner.Offset) != len(src) {
			t.Fatalf("%q ends as %+v", src, scanner)
		}
	})
}

func TestClipKeepsCharactersWhole(t *testing.T) {
	const s = "aé€😀z"
	for limit := -1; limit <= len(s)+1; limit++ {
		got := Clip(s, limit)
		_, next := utf8.DecodeRuneInString(s[len(got):])
		if !utf8.ValidString(got) || len(got) > max(limit, 0) || next > 0 && len(got)+next <= limit {
			t.Errorf("Clip(%q, %d) = %q", s, limit, got)
		}
	}
}

func TestOddTextIsWrittenOut(t *testing.T) {
	for name, want := range map[string]string{
		"plain é.txt": "plain é.txt", "a\nb": `"a\nb"`, "\x1b[2J": `"\033[2J"`, "caf\xe9": `"caf\351"`, `say "hi"`: `"say \"hi\""`, "end ": `"end "`,
	} {
		if got := QuoteName(name); got != want {
			t.Errorf("QuoteName(%q) = %s, want %s", name, got, want)
		}
	}
	if got, want := Printable("a\tb\r\n\x1b]0;x\a\u009b\u202e\xff é"), "a\tb^M\n^[]0;x^G<U+009B><U+202E><FF> é"; got != want {
		t.Errorf("Printable gives %q, want %q", got, want)
	}
}
