package sheet

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

func sheetOf(path, before, after string) *Sheet {
	var hunks []filewright.Hunk
	for _, h := range text.Hunks(before, text.Diff(before, after), 3) {
		hunk := filewright.Hunk{OldStart: h.OldStart, OldLines: h.OldLines, NewStart: h.NewStart, NewLines: h.NewLines, Text: h.Text}
		for _, run := range h.Runs {
			hunk.Runs = append(hunk.Runs, filewright.Run(run))
		}
		hunks = append(hunks, hunk)
	}
	return New(path, before, after, hunks)
}

func allRows(s *Sheet, view View) []Row {
	layout := s.Layout(view)
	return layout.Rows(0, layout.Len())
}

// drawn writes a line with its changed words in brackets, and its ending if that is shown.
func drawn(line *Line) string {
	if line == nil {
		return ""
	}
	var out strings.Builder
	for _, part := range line.Parts {
		if part.Changed {
			part.Text = "[" + part.Text + "]"
		}
		out.WriteString(part.Text)
	}
	return strings.TrimSpace(strings.ReplaceAll(out.String(), "][", "") + " " + line.Ending)
}

func TestRowsSideBySide(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"a line stands beside its old self": {"port = 80\n", "# the default\nport = 443\n", " | # the default\nport = [80] | port = [443]"},
		"unlike lines get no marks":         {"import os\n", "x = f(1)\n", "import os | x = f(1)"},
		"only the ending":                   {"a\n", "a\r\n", "a LF | a CRLF"},
		"a stray ending":                    {"a\n", "a\nb\r\n", "a | a\n | b CRLF"},
		"the usual ending":                  {"a\r\n", "a\r\nb\r\n", "a | a\n | b"},
		"no last newline":                   {"a\n", "a", "a | a none"},
	} {
		var got []string
		for _, row := range allRows(sheetOf("f.py", c.before, c.after), View{Split: true})[1:] {
			got = append(got, drawn(row.Old)+" | "+drawn(row.New))
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLongLineShowsWhereItChanged(t *testing.T) {
	head, tail := strings.Repeat("é, ", 9000), strings.Repeat(" z", 9000)
	line := allRows(sheetOf("f.js", head+"old"+tail+"\n", head+"new"+tail+"\n"), View{Split: true})[1].New
	shown := strings.NewReplacer("[", "", "]", "").Replace(drawn(line))
	if !strings.Contains(drawn(line), "[new]") || len(shown) > longestLine || line.CutBefore == 0 || line.CutAfter == 0 {
		t.Errorf("got %d bytes, less %d and %d: %.300s", len(shown), line.CutBefore, line.CutAfter, drawn(line))
	}
}

func TestHighlighting(t *testing.T) {
	for path, want := range map[string]string{
		"a.go":   "<keyword func> <function f>() { <keyword return> <constant 1> + <string \"if\"> } <comment // for>",
		"a.py":   "<keyword class> <type Kiln>: x = re.<function match>(<constant None>)",
		"a.json": `{<label "a">: [<string "b">, <constant true>]}`,
		"a.yaml": "- <label max>-<label age>: <constant 3>",
		"a.sql":  "<keyword SELECT> a <keyword from> b",
		"a.md":   "Run <string `if`> 1 time",
		"a.txt":  `if "a" 1`,
	} {
		source := strings.NewReplacer("<keyword ", "", "<function ", "", "<constant ", "", "<string ", "", "<comment ", "", "<type ", "", "<label ", "", ">", "").Replace(want)
		var got strings.Builder
		for _, part := range allRows(sheetOf(path, "", source+"\n"), View{})[1].New.Parts {
			if part.Class != "" {
				part.Text = fmt.Sprintf("<%s %s>", part.Class, part.Text)
			}
			got.WriteString(part.Text)
		}
		if got.String() != want {
			t.Errorf("%s:\ngot  %s\nwant %s", path, &got, want)
		}
	}
}

func TestCommentThatBeganAboveTheHunk(t *testing.T) {
	before := "/*\n" + strings.Repeat("filler\n", 20) + "return 1\n*/\n"
	for _, row := range allRows(sheetOf("a.c", before, strings.Replace(before, "1", "2", 1)), View{})[1:] {
		for _, line := range []*Line{row.Old, row.New} {
			if line != nil && slices.ContainsFunc(line.Parts, func(p Part) bool { return p.Class != comment }) {
				t.Errorf("got %+v", line)
			}
		}
	}
}

// checkRows reads both texts back from the rows: each line is shown or hidden exactly once, and in order.
func checkRows(t *testing.T, path, before, after string, view View) {
	t.Helper()
	s := sheetOf(path, before, after)
	if len(s.hunks) == 0 {
		return
	}
	layout, next, bars, keys := s.Layout(view), pair{1, 1}, 0, map[string]bool{}
	expect := func(line *Line, of *side, number *int) {
		if line == nil {
			return
		}
		var shown strings.Builder
		for _, part := range line.Parts {
			shown.WriteString(part.Text)
		}
		if body, _ := of.line(*number); line.Number != *number || shown.String() != body[line.CutBefore:len(body)-line.CutAfter] {
			t.Fatalf("line %d is %+v, in %q to %q", *number, line, before, after)
		}
		*number++
	}
	for i, row := range layout.Rows(0, layout.Len()) {
		if keys[row.Key] || layout.FindKey(row.Key) != i {
			t.Fatalf("the key %s does not find row %d alone, in %q to %q", row.Key, i, before, after)
		}
		keys[row.Key] = true
		if row.Bar != nil {
			next = pair{next.old + row.Bar.Hidden.size(), next.new + row.Bar.Hidden.size()}
			bars += min(len(row.Bar.Lines), 1)
		}
		if row.Same {
			if old, kept := s.OldNumber(next.new); !kept || old != next.old || s.NewNumber(old) != next.new {
				t.Fatalf("the lines %v are not each other's, in %q to %q", next, before, after)
			}
		}
		expect(row.Old, s.before, &next.old)
		expect(row.New, s.after, &next.new)
	}
	if want := (pair{len(s.OldLines()) + 1, len(s.NewLines()) + 1}); next != want || bars != len(s.hunks) {
		t.Fatalf("the rows end at %v and not %v, with %d of %d hunks, in %q to %q", next, want, bars, len(s.hunks), before, after)
	}
}

func TestRowsHoldBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "}\n", "a := 1\n", "b := a + 2\r\n", "// é\n", "/* open\n", "close */\n", "\"s\" x\n", "joined ", "lone\r"}
	languages := lang.Extensions(lang.Names()...)
	for range 1500 {
		var before, after strings.Builder
		for range random.IntN(80) {
			piece := pieces[random.IntN(len(pieces))]
			if random.IntN(14) > 0 {
				before.WriteString(piece)
			}
			if random.IntN(14) > 0 {
				after.WriteString(piece)
			}
		}
		view := View{Split: random.IntN(2) == 0}
		for range random.IntN(4) {
			from := 1 + random.IntN(80)
			view.Open = append(view.Open, Range{from, from + 1 + random.IntN(20)})
		}
		checkRows(t, "f"+languages[random.IntN(len(languages))], before.String(), after.String(), view)
	}
}

func FuzzRows(f *testing.F) {
	f.Add("a.py", "def f():\n\treturn '''a\n'''\n", "def g():\r\n\treturn 1", true)
	f.Add("a.md", "", "# a `b` `\n", false)
	f.Fuzz(func(t *testing.T, path, before, after string, split bool) {
		checkRows(t, path, before, after, View{Split: split})
	})
}
