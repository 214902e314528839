package match

import (
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// example is one call: it gives want, or fails with code. The reply holds everything in says.
type example struct {
	name, file, content string
	edits               []Edit
	first               bool
	want                string
	code                fault.Code
	says                []string
}

func one(old, replacement string) []Edit { return []Edit{{Old: old, New: replacement}} }

func runExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			result, failures := Apply(t.Context(), e.content, e.edits, Options{Name: e.file, FirstOfSeveral: e.first})
			reply := strings.Join(wording.All(result.Notes, nil), "\n")
			for _, f := range failures {
				reply += f.Err.Message() + "\n"
			}
			switch {
			case e.code != "" && (len(failures) == 0 || failures[0].Err.Code != e.code):
				t.Fatalf("got %q, %v; want %s", result.Text, failures, e.code)
			case e.code == "" && (len(failures) > 0 || result.Text != e.want):
				t.Fatalf("got  %q, %v\nwant %q", result.Text, failures, e.want)
			case e.code == "" && text.Apply(e.content, result.Edits) != e.want:
				t.Fatalf("the edits %+v do not give the text", result.Edits)
			}
			for _, words := range e.says {
				if !strings.Contains(reply, words) {
					t.Errorf("the reply lacks %q:\n%s", words, reply)
				}
			}
		})
	}
}

func TestExact(t *testing.T) {
	const twins = "a\nx\nb\nc\nd\ne\nf\ng\nh\nx\n"
	runExamples(t, []example{
		{name: "one place", content: "a b c", edits: one("b", "$1"), want: "a $1 c"},
		{name: "empty old text", content: "a", edits: one("", "b"), code: fault.InvalidArgument},
		{name: "empty file", edits: one("", "b\r\n"), want: "b\r\n"},
		{name: "BOM in the texts", content: "a\n", edits: one("\uFEFF"+"a", "\uFEFF"+"b"), want: "b\n"},
		{name: "invalid bytes", content: "\xe9a\xff", edits: one("a", "b"), want: "\xe9b\xff"},
		{name: "missing", content: "a\n", edits: one("b", "c"), code: fault.NoMatch},
		{name: "twins", content: twins, edits: one("x", "y"), code: fault.Ambiguous, says: []string{"lines 2, 10"}},
		{name: "overlaps count", content: "aaa", edits: one("aa", "b"), code: fault.Ambiguous},
		{name: "all, left to right", content: "aaaaa", edits: []Edit{{Old: "aa", New: "b", ReplaceAll: true}}, want: "bba"},
		{name: "too much growth", content: strings.Repeat("a", 2000), edits: []Edit{{Old: "a", New: strings.Repeat("b", 1<<20), ReplaceAll: true}}, code: fault.TooLarge},
		{name: "first of several", content: "x\nx\n", edits: one("x", "y"), first: true, want: "y\nx\n", says: []string{"line 2"}},
		{name: "line nearby", content: twins, edits: []Edit{{Old: "x", New: "y", Line: 8}}, want: twins[:18] + "y\n"},
		{name: "line far from both", content: twins, edits: []Edit{{Old: "x", New: "y", Line: 6}}, code: fault.Ambiguous},
		{name: "line counts in the original", content: "a\nx\nx\n", edits: []Edit{{Old: "a", New: "a\nb"}, {Old: "x", New: "y", Line: 3}}, want: "a\nb\nx\ny\n"},
		{name: "in sequence", content: "a\n", edits: []Edit{{Old: "a", New: "b"}, {Old: "b", New: "c"}}, want: "c\n"},
		{name: "swap by original places", content: "a\r\nb\r\n", edits: []Edit{{Old: "a", New: "b"}, {Old: "b", New: "a"}}, want: "b\r\na\r\n"},
		{name: "overlapping places", content: "a b c", edits: []Edit{{Old: "a b", New: "x"}, {Old: "b c", New: "y"}}, code: fault.NoMatch},
		{
			name: "every failure", content: "a\n", code: fault.NoMatch, says: []string{"edit 1: ", "edit 3: "},
			edits: []Edit{{Old: "p", New: "q", Number: 1}, {Old: "a", New: "b", Number: 2}, {Old: "r", New: "s", Number: 3}},
		},
	})
}

func TestLineEndings(t *testing.T) {
	all := func(old, replacement string) []Edit { return []Edit{{Old: old, New: replacement, ReplaceAll: true}} }
	runExamples(t, []example{
		{name: "LF edit of CRLF", content: "a\r\nb\r\n", edits: one("a\nb", "a\nx\ny"), want: "a\r\nx\r\ny\r\n"},
		{name: "CRLF edit of LF", content: "a\nb\n", edits: one("a\r\nb", "a\r\nx\r\nb"), want: "a\nx\nb\n"},
		{name: "lone CR", content: "a\rb\r", edits: one("a\nb", "a\nx\nb"), want: "a\rx\rb\r"},
		{name: "mixed lines keep theirs", content: "a\r\nb\nc\rd\n", edits: one("a\nb\nc\nd", "A\nb\nc\nD"), want: "A\r\nb\nc\rD\n"},
		{name: "strip CRs", content: "a\r\nb\r\n", edits: all("\r", ""), want: "a\nb\n"},
		{name: "strip CRs twice", content: "a\nb\n", edits: all("\r", ""), code: fault.NoMatch},
		{name: "CRLF to LF", content: "a\r\nb\n", edits: all("\r\n", "\n"), want: "a\nb\n"},
		{name: "LF to CRLF", content: "a\r\nb\n", edits: all("\n", "\r\n"), want: "a\r\nb\r\n"},
		{name: "a CR as content", content: "a\nb\n", edits: []Edit{{Old: "a", New: "x\ry"}, {Old: "b", New: "c"}}, want: "x\ry\nc\n"},
	})
}

func TestLaterLinesWithoutTheirDepthAreNoted(t *testing.T) {
	const python, golang = "def f():\n    one()\n", "func f() {\n\tone()\n}\n"
	for _, c := range []struct{ file, content, replacement, noted string }{
		{"a.py", python, "one()\ntwo()", "two()"},
		{"a.py", python, "# first\none()", "one()"},
		{"a.py", python, "if x:\n    one()", "one()"},
		{"a.py", python, "one(\n    2,\n)", "2,"},
		{"a.go", golang, "one()\n\ntwo()", "two()"},
		{"a.go", golang, "if x {\n\tone()\n}", "one()"},
		{"a.yml", "a:\n  one()\n", "b: 1\nc: 2", "c: 2"},

		{"a.py", python, "one()\n    two()", ""},
		{"a.py", python, "if x:\n        one()", ""},
		{"a.py", python, "one()\n\n\ndef g():\n    pass", ""},
		{"a.py", python, "one('''\ntext''')", ""},
		{"a.py", "if x:\n    one()\n", "one()\nelse:\n    two()", ""},
		{"a.py", "f(a,\n  one())\n", "one())\ng(", ""},
		{"a.py", "s = '''\n  one()\n'''\n", "one()\ntwo()", ""},
		{"a.go", golang, "one()\n}\n\nfunc g() {", ""},
		{"a.go", "x = a &&\n\tone()\n", "one() &&\n\ttwo()", ""},
		{"a.c", "/*\n * one()\n */\n", "one()\n * two()", ""},
		{"a.c", golang, "one();\n#endif\n\ttwo();", ""},
		{"a.yml", "a:\n  one()\n", "b:\n  - c", ""},
		{"a.md", "- a\n  - one()\n", "one()\n- b", ""},
	} {
		result, failures := Apply(t.Context(), c.content, one("one()", c.replacement), Options{Name: c.file})
		if want := strings.Replace(c.content, "one()", c.replacement, 1); result.Text != want {
			t.Errorf("%q is not written as sent: %q, %v", c.replacement, result.Text, failures)
		}
		notes := strings.Join(wording.All(result.Notes, nil), "\n")
		if c.noted == "" && notes != "" || c.noted != "" && !strings.Contains(notes, "line 2, and `"+c.noted+"`") {
			t.Errorf("%q in %s has the notes %q", c.replacement, c.file, notes)
		}
	}
}
