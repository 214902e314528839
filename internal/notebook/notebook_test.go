package notebook

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// around returns a notebook, laid out as Jupyter does, whose first cell has the given source.
func around(source string) string {
	return `{
 "cells": [
  {
   "cell_type": "code",
   "id": "a1",
   "outputs": [
    {"output_type": "stream", "name": "stdout", "text": ["10%\r\u001b[32m100%\u001b[0m\n", "done"]},
    {"output_type": "display_data", "data": {"image/png": "QUJD", "text/plain": ["<Figure>"]}},
    {"output_type": "error", "ename": "KeyError", "evalue": "'r'", "traceback": []}
   ],
   "source": ` + source + `
  },
  {"cell_type": "markdown", "source": "# Plot\n![p](data:image/png;base64,iVBO+df/QQ==) df"}
 ],
 "metadata": {"kernelspec": {"language": "R"}}
}
`
}

// lines lays strings out as Jupyter does.
func lines(items ...string) string { return "[\n    " + strings.Join(items, ",\n    ") + "\n   ]" }

func TestParse(t *testing.T) {
	n, ok := Parse(around(lines(`"r = \"\u00e9\ud83d\ude00\"\n"`, `"r"`)))
	if !ok || len(n.Cells) != 2 || n.Language != "r" {
		t.Fatalf("got %+v", n)
	}
	code, prose := &n.Cells[0], &n.Cells[1]
	if code.ID != "a1" || code.Kind != "code" || code.Source != "r = \"é😀\"\nr" || code.FirstLine != 12 || code.LastLine != 13 {
		t.Errorf("got %+v", code)
	}
	if rows := strings.Split(n.Text, "\n"); rows[12] != "r" || rows[13] != Filler || rows[15] != "# Plot" {
		t.Errorf("the lines are not at their numbers: %q", rows)
	}
	if n.CellOnLine(13) != code || n.CellOnLine(14) != nil || n.CellAt(prose.Start) != prose || n.CellAt(0) != nil {
		t.Error("a place has the wrong cell")
	}
	want := []Output{{Kind: "stdout", Text: "100%\ndone\n"}, {"result", "<Figure>\n", []string{"image/png"}}, {Kind: "error", Text: "KeyError: 'r'\n"}}
	if got := code.Outputs(); !reflect.DeepEqual(got, want) {
		t.Errorf("got the outputs %q", got)
	}
	if spans := prose.ImageData(); len(spans) != 1 || prose.Source[spans[0].Start:spans[0].End] != "iVBO+df/QQ==" {
		t.Errorf("got the image data %v", spans)
	}
	if n, ok := Parse(`{"cells": [{"outputs": [NaN, -Infinity], "source": "NaN"}]}`); !ok || n.Cells[0].Source != "NaN" {
		t.Errorf("with Python's numbers: got %+v", n)
	}
	for _, other := range []string{"", "1", "[]", `{"worksheets": []}`, `{"cells": [1]}`, `{"cells": [{"source": [1]}]}`, "<<<<<<< HEAD\n" + around(`""`)} {
		if _, ok := Parse(other); ok {
			t.Errorf("%q was taken for a notebook", other)
		}
	}
}

func TestLift(t *testing.T) {
	two := lines(`"a\n"`, `"b"`)
	for _, c := range []struct{ name, source, old, new, want string }{
		{"quotes and backslashes", two, "a", `f("\d")`, lines(`"f(\"\\d\")\n"`, `"b"`)},
		{"a line between", two, "a\n", "a\nx\n", lines(`"a\n"`, `"x\n"`, `"b"`)},
		{"a line after the last", two, "b\n", "b\nc\n", lines(`"a\n"`, `"b\n"`, `"c"`)},
		{"a second line", lines(`"a"`), "a", "a\nb", two},
		{"the first line goes", two, "a\n", "", lines(`"b"`)},
		{"the last line goes", two, "b\n", "", lines(`"a"`)},
		{"all goes", two, "a\nb\n", "", "[]"},
		{"lines join", two, "\n", " ", lines(`"a b"`)},
		{"an empty cell", "[]", "", "a\nb", two},
		{"one string", `"a\nb"`, "b", "b\n\tc", `"a\nb\n\tc"`},
		{"an array on one line", `["a"]`, "a", "a\nb", `["a\n", "b"]`},
		{"other spellings stay", lines(`"\u0061\/\ud800 x\n"`, `""`), "x", "y", lines(`"\u0061\/\ud800 y\n"`, `""`)},
		{"a writer that escapes", lines(`"\u00e9 x"`), "x", "ü😀", lines(`"\u00e9 \u00fc\ud83d\ude00"`)},
		{"a writer that does not", lines(`"x"`), "x", "ü<", lines(`"ü<"`)},
		{"beyond the cell", two, "b\n" + Filler, "", string(fault.InvalidArgument)},
	} {
		for _, ending := range []string{text.LF, text.CRLF} {
			before := text.WithEnding(around(c.source), ending)
			n, _ := Parse(before)
			at := n.Cells[0].Start + strings.Index(n.Text[n.Cells[0].Start:], c.old)
			edits, err := n.Lift([]text.Edit{{Start: at, End: at + len(c.old), New: c.new}})
			if err != nil && string(fault.From(err).Code) != c.want {
				t.Errorf("%s: %v", c.name, err)
			} else if got := text.Apply(before, edits); err == nil && got != text.WithEnding(around(c.want), ending) {
				t.Errorf("%s: got %s", c.name, edits[0].New)
			}
		}
	}
}

// sources reads a notebook with package encoding/json.
func sources(t *testing.T, content string) (all []string) {
	var top map[string]json.RawMessage
	var cells []map[string]json.RawMessage
	if json.Unmarshal([]byte(content), &top) != nil || json.Unmarshal(top["cells"], &cells) != nil {
		t.Fatalf("no notebook: %s", content)
	}
	for _, cell := range cells {
		parts := []string{""}
		if json.Unmarshal(cell["source"], &parts[0]) != nil && json.Unmarshal(cell["source"], &parts) != nil {
			t.Fatalf("no source: %s", cell["source"])
		}
		all = append(all, strings.Join(parts, ""))
	}
	return all
}

// FuzzLift makes two edits of the first cell, and has package encoding/json judge the result.
func FuzzLift(f *testing.F) {
	f.Add(around(lines(`"a\n"`, `"b\\\"\u00e9\n"`, `""`)), uint8(1), uint8(2), uint8(3), uint8(1), "x\n\"", "\n")
	f.Add(`{"cells":[{"source":["","a","b\r\n\n","c\r"]},{"source":"x","outputs":[1,{}]}]}`, uint8(0), uint8(1), uint8(9), uint8(9), "", "é\n")
	f.Add(`{"cells":[{"source":[]}]}`, uint8(0), uint8(0), uint8(0), uint8(1), "a\nb", "")
	f.Fuzz(func(t *testing.T, content string, skip, take, skipMore, takeMore uint8, first, second string) {
		n, ok := Parse(content)
		if !ok || len(n.Cells) == 0 || !json.Valid([]byte(content)) || !utf8.ValidString(content) || !utf8.ValidString(first) || !utf8.ValidString(second) {
			return
		}
		want := sources(t, content)
		for i := range n.Cells {
			n.Cells[i].Outputs() // of any shape
			if n.Cells[i].Source != want[i] {
				t.Fatalf("cell %d is %q, want %q", i+1, n.Cells[i].Source, want[i])
			}
		}
		cell := &n.Cells[0]
		at := cell.Start
		step := func(bytes uint8) int {
			at += len(text.Clip(n.Text[at:cell.End], int(bytes)))
			return at
		}
		edits := []text.Edit{{Start: step(skip), End: step(take), New: first}, {Start: step(skipMore), End: step(takeMore), New: second}}
		lifted, err := n.Lift(edits)
		if err != nil {
			t.Fatal(err)
		}
		want[0] = strings.TrimSuffix(text.Apply(n.Text[:cell.End], edits)[cell.Start:], cell.addedEnding())
		after := text.Apply(content, lifted)
		if got := sources(t, after); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if !strings.HasPrefix(after, content[:cell.source.start]) || !strings.HasSuffix(after, content[cell.source.end:]) {
			t.Fatalf("other bytes moved: %s", after)
		}
	})
}

func TestLooksEscaped(t *testing.T) {
	for _, c := range []struct {
		before, newText string
		want            bool
	}{
		{"", `print(\"a\")`, true},
		{"", `print('a')\nprint('b')`, true},
		{"", `a\n", "b`, true},
		{"", `re.split('\\s')`, true},
		{"It's ", `done\nnow`, true},
		{"", `print(f'a\nb')`, false},
		{`print("`, `a\nb`, false},
		{"", `don't print 'a\nb'`, false},
		{"", `$$\nu$$`, false},
		{"", `\frac{a}{b} \\ c`, false},
		{"", `f("a\n")`, false},
		{"", `'\d'`, false},
		{"", `f("a", "b")`, false},
	} {
		if got := LooksEscaped(c.before, c.newText); got != c.want {
			t.Errorf("%s after %q: got %t", c.newText, c.before, got)
		}
	}
}
