package match

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// scribbler writes small files from few words, so that look-alikes abound, and edits of them with random formatting.
type scribbler struct {
	*rand.Rand
	comment string
}

func (s scribbler) pick(from ...string) string { return from[s.IntN(len(from))] }

func (s scribbler) line() string {
	indent := s.pick("", "", "  ", "    ", "\t")
	switch s.IntN(8) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s%s note %d", indent, s.comment, s.IntN(1000))
	}
	var words []string
	for range 1 + s.IntN(4) {
		words = append(words, s.pick("a", "b", "ab", "count", "1", "12", "=", "-", "f(", ")", ",", "{", "}", `"x y"`, `"x  y"`))
	}
	return indent + strings.Join(words, " ")
}

func (s scribbler) lines(n int) (lines []string) {
	for range n {
		lines = append(lines, s.line())
	}
	return lines
}

// smudge changes the formatting of lines, sometimes in ways that change their meaning.
func (s scribbler) smudge(lines []string) (out []string) {
	for _, line := range lines {
		switch s.IntN(12) {
		case 0:
			line = strings.Replace(line, " ", "", 1)
		case 1:
			line = strings.Replace(line, " ", "  ", 1)
		case 2:
			line += " "
		case 3:
			out = append(out, "")
		case 4:
			if strings.Contains(line, s.comment) || line == "" {
				continue
			}
		case 5:
			if head, tail, found := strings.Cut(line, ", "); found {
				out, line = append(out, head+","), tail
			}
		}
		out = append(out, line)
	}
	return out
}

func (s scribbler) edit(file []string) Edit {
	from := s.IntN(len(file))
	old := s.smudge(file[from:min(len(file), from+1+s.IntN(5))])
	at := s.IntN(len(old) + 1)
	replacement := slices.Concat(old[:at], s.lines(s.IntN(3)), old[min(len(old), at+s.IntN(3)):])
	if at < len(old) && s.IntN(3) == 0 {
		replacement = slices.Clone(old)
		replacement[at] = strings.Replace(old[at], s.pick("a", "1", "count"), s.pick("z", "- b", "9 9"), 1)
	}
	margin, ending := s.pick("", "", " ", "\t"), s.pick("", "\n")
	join := func(lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		return strings.Join(mapLines(lines, func(l string) string { return margin + l }), "\n") + ending
	}
	return Edit{Old: join(old), New: join(replacement)}
}

func scribbles(t *testing.T, check func(name, content string, edit Edit, result Result)) {
	t.Helper()
	rng, tolerant := rand.New(rand.NewPCG(*seed, 1)), 0
	for i := 0; i < 200**editsEach && !t.Failed(); i++ {
		name, s := "a.js", scribbler{rng, "//"}
		if i%2 == 0 {
			name, s.comment = "a.py", "#"
		}
		file := s.lines(1 + s.IntN(12))
		content, edit := strings.Join(file, "\n")+s.pick("", "\n"), s.edit(file)
		if result, failures := Apply(t.Context(), content, []Edit{edit}, Options{Name: name}); len(failures) == 0 && result.Tier != "exact" {
			tolerant++
			check(name, content, edit, result)
		}
	}
	if !t.Failed() && tolerant < 40**editsEach {
		t.Errorf("only %d edits needed tolerance", tolerant)
	}
}

func TestCodeThatWasNotNamedStays(t *testing.T) {
	comment, token := regexp.MustCompile(`(//|#) *note *\w*`), regexp.MustCompile(`"[^"\n]*"|\w+|\S`)
	code := func(s string) []string { return token.FindAllString(comment.ReplaceAllString(s, ""), -1) }
	scribbles(t, func(name, content string, edit Edit, result Result) {
		if strings.Contains(edit.New, "note") && comment.FindString(edit.New) != comment.FindString(edit.Old) {
			return // the edit rewrote a comment, which the patterns above cannot follow
		}
		before, old, replacement, after := code(content), code(edit.Old), code(edit.New), code(result.Text)
		explained := false
		for at := 0; at+len(old) <= len(before); at++ {
			explained = explained || slices.Equal(before[at:at+len(old)], old) && slices.Equal(after, slices.Concat(before[:at], replacement, before[at+len(old):]))
		}
		for _, note := range comment.FindAllString(content, -1) {
			explained = explained && (strings.Contains(result.Text, note) || strings.Contains(chars.Squeeze(edit.Old), chars.Squeeze(note)))
		}
		if !explained {
			t.Errorf("%s\nfile %q\nold  %q\nnew  %q\ngot  %q", name, content, edit.Old, edit.New, result.Text)
		}
	})
}

func TestSentTwiceChangesOnce(t *testing.T) {
	scribbles(t, func(name, content string, edit Edit, result Result) {
		if chars.Squeeze(edit.Old) == chars.Squeeze(edit.New) {
			return // a shift of indentation cannot be told from the shift that is forgiven
		}
		second, failures := Apply(t.Context(), result.Text, []Edit{edit}, Options{Name: name})
		// Deleting one of two twins leaves the other to match, as it does for an exact edit.
		code := func(s string) string { return skeleton.New(s, lang.Of(name, "")).Code().Text }
		twins := code(edit.Old) == "" || len(occurrences(code(content), code(edit.Old))) > 1
		if len(failures) == 0 && second.Tier != "exact" && second.Text != result.Text && !twins {
			t.Errorf("%s\nfile  %q\nold   %q\nnew   %q\nonce  %q\ntwice %q", name, content, edit.Old, edit.New, result.Text, second.Text)
		}
	})
}

// TestExactEditsInSequence checks a run of edits against strings.Replace, in a file of mixed endings.
func TestExactEditsInSequence(t *testing.T) {
	s := scribbler{rand.New(rand.NewPCG(*seed, 2)), "#"}
	for range 20 * *editsEach {
		var content strings.Builder
		for i := range 30 {
			fmt.Fprintf(&content, "%d%s.%s", i, s.line(), s.pick("\n", "\r\n"))
		}
		want := text.ToLF(content.String())
		var edits []Edit
		for len(edits) < 8 {
			from := s.IntN(len(want))
			edit := Edit{Old: want[from:min(len(want), from+1+s.IntN(20))], New: s.pick("", "x", "y\nz", "\n"), ReplaceAll: s.IntN(4) == 0, Tolerance: Exact}
			if after := strings.ReplaceAll(want, edit.Old, edit.New); len(after) > 100 && (edit.ReplaceAll || len(occurrences(want, edit.Old)) == 1) {
				edits, want = append(edits, edit), after
			}
		}
		result, failures := Apply(t.Context(), content.String(), edits, Options{})
		if len(failures) > 0 || text.ToLF(result.Text) != want || text.Apply(content.String(), result.Edits) != result.Text {
			t.Fatalf("%q with %+v gave %q, %v", &content, edits, result.Text, failures)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, failures := Apply(ctx, "a", one("a", "b"), Options{}); len(failures) != 1 || !strings.Contains(failures[0].Err.Message(), "cancelled") {
		t.Errorf("got %v", failures)
	}
}

func FuzzApply(f *testing.F) {
	f.Add("if x {\r\n\ta(1,\r\n\t\t2) // c\r\n}\r\n", "if x {\n  a(1, 2)", "if y {\n  a(1, 3)", uint8(0), uint8(0))
	f.Add("def f():\n    '''a’'''\n    # b\n\n    c\xff\n", "1\tdef f():\n2\t  '''a'''", `x\n\"y`, uint8(1), uint8(2))
	f.Add("a: |\n  b\n/* c\n*/ <<EOF\nd\nEOF\n", "\n\n b\n/* c\n*/", "", uint8(2), uint8(1))
	f.Add("a\nb\nc\nd\ne\n", "a\nb\nx\nd\ne\n", "a\nx\nd\nf\ne\n", uint8(0), uint8(2))
	names := []string{"a.go", "a.py", "a.yml", "a.sh", "a.js", "a.md", "Makefile", "a.rs", "a.lua", "a.tsv", ""}
	f.Fuzz(func(t *testing.T, content, old, replacement string, name, mode uint8) {
		edit := Edit{Old: old, New: replacement, Tolerance: Tolerance(mode % 3), ReplaceAll: mode&4 != 0, Line: int(mode >> 5)}
		edits := []Edit{edit, edit}[:1+int(mode>>3&1)]
		result, failures := Apply(t.Context(), content, edits, Options{Name: names[int(name)%len(names)], FirstOfSeveral: mode&16 != 0})
		for _, failure := range failures {
			if len(failure.Err.Message()) > 4000 || !utf8.ValidString(failure.Err.Message()) {
				t.Errorf("bad message %q", failure.Err.Message())
			}
		}
		if len(failures) == 0 && text.Apply(content, result.Edits) != result.Text {
			t.Errorf("the edits %+v do not give %q", result.Edits, result.Text)
		}
	})
}

// TestOddTexts reaches deeper than the fuzzer does: its edits are cut from the file, so most have a place.
func TestOddTexts(t *testing.T) {
	s := scribbler{Rand: rand.New(rand.NewPCG(*seed, 6))}
	blank := func() string {
		return s.pick("", "", " ", "  ", "\t", "\n", "\n", "\n  ", "\n\n", "\r\n", "\u00a0", "\u200b")
	}
	word := func() string {
		return s.pick("a", "a", "bb", "count", "1", "(", ")", ",", ",\n)", "\\\n", "{/* a */}", ":", "- ", "{", "}", `"`, "'", "`", `"""`, "# ", "//", "/*", "*/", `\`, "é", "e\u0301", "“", "…", "ﬁ", "\xff", "한")
	}
	for range 30 * *editsEach {
		var file, old, replacement strings.Builder
		size := 1 + s.IntN(30)
		from, to := s.IntN(size), s.IntN(size+1)
		for i := range size {
			gap, w := blank(), word()
			file.WriteString(gap + w)
			if i >= min(from, to) && i <= max(from, to) {
				sent := s.pick(gap, gap, gap, gap, gap, gap+" ", blank()) + s.pick(w, strings.NewReplacer(",\n", "", "\\\n", "").Replace(w))
				old.WriteString(sent)
				replacement.WriteString(s.pick(sent, sent, sent, sent, "", blank()+word()))
			}
		}
		content, end, opts := file.String()+"\n", blank(), Options{Name: s.pick("a.go", "a.py", "a.yml", "a.md", "a.c", "a.sh", "a.json", "a.jsx", "Makefile", "")}
		edit := Edit{Old: old.String() + end, New: s.pick(replacement.String()+end, replacement.String()+end, ""), Tolerance: Tolerance(s.IntN(3))}
		result, failures := Apply(t.Context(), content, []Edit{edit}, opts)
		if len(failures) == 0 && text.Apply(content, result.Edits) != result.Text {
			t.Fatalf("%s %q with %#v", opts.Name, content, edit)
		}
		hunk := Hunk{Old: edit.Old + "\n", New: edit.New + "\n", Line: s.IntN(3)}
		if s.IntN(4) == 0 {
			hunk.Anchors = []string{word()}
		}
		result, failures = ApplyHunks(t.Context(), content, []Hunk{hunk, hunk}[s.IntN(2):], opts)
		if len(failures) == 0 && text.Apply(content, result.Edits) != result.Text {
			t.Fatalf("%s %q with %#v", opts.Name, content, hunk)
		}
	}
}
