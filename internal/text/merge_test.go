package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func mergedText(base, ours, theirs string) (string, *Clash) {
	edits, clash := Merge(base, ours, theirs)
	return Apply(ours, edits), clash
}

func TestMerge(t *testing.T) {
	// Each letter is a line, and "!" is a clash.
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"apart", "abcde", "Abcde", "abcdE", "AbcdE"},
		{"neighbours", "abc", "Abc", "aBc", "ABc"},
		{"the same change", "abcde", "aBcdE", "aBcde", "aBcdE"},
		{"the same change, and a line beside it", "abc", "aBXc", "aBc", "aBXc"},
		{"the same line", "abc", "aXc", "aYc", "!"},
		{"insertions at one place", "ab", "aXb", "aYb", "!"},
		{"insertion into deleted lines", "abcd", "abXcd", "ad", "!"},
		{"one of two equal lines", "axxb", "Axb", "axb", "!"},
		{"an equal line, and more elsewhere", "abxxcd", "AbxcD", "abxcd", "AbxcD"},
	} {
		lines := func(s string) string { return strings.Join(strings.Split(s, ""), "\n") + "\n" }
		got, clash := mergedText(lines(c.base), lines(c.ours), lines(c.theirs))
		if clash != nil {
			got = lines("!")
		}
		if got != lines(c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, lines(c.want))
		}
	}
}

func TestMergeNeverJoinsLines(t *testing.T) {
	if got, clash := mergedText("a\nb\n", "a\nB", "a\nb\nc\n"); clash == nil || clash.Line != 2 {
		t.Fatalf("got %q, %+v", got, clash)
	}
}

// Ours adds lines of its own to a text full of repeats. A merge must keep them, and without them be theirs.
func TestMergeKeepsBothSides(t *testing.T) {
	random, merged := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var base, ours, theirs, added string
		for i := range 12 {
			line := fmt.Sprintln(random.IntN(4))
			base += line
			if random.IntN(8) > 0 {
				theirs += line
			}
			ours += line
			if random.IntN(8) == 0 {
				mine := fmt.Sprintln("mine", i)
				ours, added = ours+mine, added+mine
			}
		}
		got, clash := mergedText(base, ours, theirs)
		if clash != nil {
			continue
		}
		merged++
		parts := map[bool]string{}
		for line := range strings.Lines(got) {
			parts[strings.HasPrefix(line, "mine")] += line
		}
		if parts[true] != added || parts[false] != theirs {
			t.Fatalf("base %q, ours %q, theirs %q give %q", base, ours, theirs, got)
		}
	}
	if merged < 3500 {
		t.Fatalf("only %d merged", merged)
	}
}

// Large texts are compared in stretches. Whether their lines repeat or not, and however long an
// insertion is, the edits must be no larger than the changes.
func TestLargeTextsAreDiffedAndMergedTightly(t *testing.T) {
	for _, distinct := range []int{1 << 30, 7} {
		var base, ours, theirs, both strings.Builder
		changed := 0
		for i := range 40_000 {
			line := fmt.Sprintf("the line with the number %d\n", i%distinct)
			mine, other := line, line
			switch {
			case i == 20_000 && distinct > i:
				for j := range 3 * windowLines {
					mine += fmt.Sprintln("inserted", j)
				}
			case i%3000 == 0:
				mine = "mine\n"
			case i%3000 == 1500:
				other = "theirs\n"
			}
			base.WriteString(line)
			ours.WriteString(mine)
			theirs.WriteString(other)
			if mine != line {
				both.WriteString(mine)
				changed += len(mine)
			} else {
				both.WriteString(other)
			}
		}
		edits, size := Diff(base.String(), ours.String()), 0
		for _, e := range edits {
			size += len(e.New)
		}
		if Apply(base.String(), edits) != ours.String() || size > changed {
			t.Fatalf("%d edits write %d bytes for %d", len(edits), size, changed)
		}
		if got, clash := mergedText(base.String(), ours.String(), theirs.String()); clash != nil || got != both.String() {
			t.Fatalf("the merge is wrong; its clash is %+v", clash)
		}
	}
}
