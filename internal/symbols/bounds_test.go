package symbols

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

var update = flag.Bool("update", false, "rewrite the marks in testdata")

// A sample in testdata is a source file with its symbols marked: «Whole ‹Bare› Whole», and after each
// ⟦its name | its signature | flags⟧. The source is what is left without the marks.
var marks = regexp.MustCompile(`[«‹›»]|⟦[^⟧]*⟧`)

type sample struct{ path, name, marked, source string }

func samples(t testing.TB) []sample {
	paths, _ := filepath.Glob("testdata/*.txt")
	var all []sample
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name, marked := strings.TrimSuffix(filepath.Base(path), ".txt"), text.ToLF(string(content))
		if Covers(lang.Of(name, "").Name) {
			all = append(all, sample{path, name, marked, marks.ReplaceAllString(marked, "")})
		}
	}
	if len(all) == 0 {
		t.Fatal("no samples")
	}
	return all
}

func mustParse(t testing.TB, file, source string) *Outline {
	t.Helper()
	outline, err := Parse(t.Context(), file, source)
	if err != nil {
		t.Fatal(err)
	}
	return outline
}

func marked(source string, outline *Outline) string {
	var edits []text.Edit
	insert := func(offset int, mark string) { edits = append(edits, text.Edit{Start: offset, End: offset, New: mark}) }
	var mark func([]*Symbol)
	mark = func(symbols []*Symbol) {
		for _, s := range symbols {
			insert(s.Whole.Start, "«")
			insert(s.Bare.Start, "‹")
			mark(s.Children)
			insert(s.Bare.End, "›")
			label := s.Name() + " | " + s.Signature
			for i, set := range []bool{s.SharesLine, s.Embedded, s.InDoubt} {
				if set {
					label += " | " + []string{"shares a line", "embedded", "in doubt"}[i]
				}
			}
			insert(s.Whole.End, fmt.Sprintf("»⟦%s⟧", label))
		}
	}
	mark(outline.Symbols)
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	var result strings.Builder
	done := 0
	for _, edit := range edits {
		result.WriteString(source[done:edit.Start] + edit.New)
		done = edit.Start
	}
	return result.String() + source[done:]
}

func TestBounds(t *testing.T) {
	forms := map[string]func(string) string{
		"LF":            func(s string) string { return s },
		"CR":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"BOM and CRLF":  func(s string) string { return text.BOM + strings.ReplaceAll(s, "\n", "\r\n") },
		"no last break": func(s string) string { return strings.TrimSuffix(s, "\n") },
	}
	for _, sample := range samples(t) {
		if *update {
			sample.marked = marked(sample.source, mustParse(t, sample.name, sample.source))
			if err := os.WriteFile(sample.path, []byte(sample.marked), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		for form, change := range forms {
			t.Run(sample.name+"/"+form, func(t *testing.T) {
				source := change(sample.source)
				outline := mustParse(t, sample.name, source)
				checkShape(t, source, outline)
				if got, want := marked(source, outline), change(sample.marked); got != want {
					for _, hunk := range text.Hunks(want, text.Diff(want, got), 1) {
						t.Error(hunk.Text)
					}
				}
			})
		}
	}
}

// checkShape checks what holds for the outline of any text.
func checkShape(t testing.TB, source string, outline *Outline) {
	t.Helper()
	var lineStarts []int
	for offset := range len(source) {
		if offset == 0 || source[offset-1] == '\n' || source[offset-1] == '\r' && source[offset] != '\n' {
			lineStarts = append(lineStarts, offset)
		}
	}
	lineOf := func(offset int) int {
		line, _ := slices.BinarySearch(lineStarts, offset+1)
		return line
	}
	var check func(siblings []*Symbol, room Span)
	check = func(siblings []*Symbol, room Span) {
		for i, s := range siblings {
			if !slices.IsSorted([]int{room.Start, s.Whole.Start, s.Bare.Start, s.Bare.End - 1, s.Whole.End - 1, room.End - 1}) {
				t.Fatalf("%s: %s has %v in %v in %v", outline.File, s.Name(), s.Bare, s.Whole, room)
			}
			if s.FirstLine != lineOf(s.Whole.Start) || s.LastLine != lineOf(s.Whole.End-1) {
				t.Fatalf("%s: %s has the wrong lines, %d-%d", outline.File, s.Name(), s.FirstLine, s.LastLine)
			}
			editable := outline.CheckEditable(s) == nil
			overlapsBefore := i > 0 && siblings[i-1].Whole.End > s.Whole.Start
			overlapsAfter := i+1 < len(siblings) && siblings[i+1].Whole.Start < s.Whole.End
			if editable && (overlapsBefore || overlapsAfter) {
				t.Fatalf("%s: %s at line %d overlaps a sibling", outline.File, s.Name(), s.FirstLine)
			}
			if strings.ContainsAny(s.Signature, "\n\r\x1b") {
				t.Fatalf("%s: the signature %q", outline.File, s.Signature)
			}
			check(s.Children, s.Whole)
		}
	}
	check(outline.Symbols, Span{End: len(source)})
}
