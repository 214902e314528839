package filewright_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// notebookWith returns a notebook, laid out as Jupyter does, whose first cell has these JSON strings from line 14 on.
func notebookWith(source ...string) string {
	return `{
 "cells": [
  {
   "cell_type": "code",
   "id": "a1",
   "outputs": [
    {"output_type": "stream", "name": "stdout", "text": [
     "total\n", "2\n", "3\n", "4\n", "5\n", "6\n", "7\n", "8\n"
    ]},
    {"output_type": "display_data", "data": {"image/png": "iVBO+df/QUJDAAA=", "text/plain": ["<Figure>"]}}
   ],
   "metadata": {},
   "source": [
    ` + strings.Join(source, ",\n    ") + `
   ]
  },
  {
   "cell_type": "markdown",
   "source": [
    "It's a plot: ![](data:image/png;base64,iVBO+df/QUJD)"
   ]
  }
 ],
 "metadata": {"kernelspec": {"name": "python3"}}
}
`
}

func TestEditNotebook(t *testing.T) {
	type edits = []filewright.Edit
	const first, second, third = `"df = load(\"a\")\n"`, `"if df:\n"`, `"    total = 2"`
	before := notebookWith(first, second, third)
	last := func(source ...string) string { return notebookWith(append([]string{first, second}, source...)...) }
	for _, c := range []struct {
		name  string
		edits edits
		want  string
		code  filewright.Code
	}{
		{"a quote", edits{{Old: "= 2", New: `= int("2")`}}, last(`"    total = int(\"2\")"`), ""},
		{"a line", edits{{Old: "= 2", New: "= 2\n    b = 3"}}, last(`"    total = 2\n"`, `"    b = 3"`), ""},
		{"lines as code, with a slip in their depth", edits{{Old: "if df:\n  total = 2\n", New: "if df:\n  total = 3\n"}}, last(`"    total = 3"`), ""},
		{"an escape of the code's own", edits{{Old: "= 2", New: `= 'a\nb'`}}, last(`"    total = 'a\\nb'"`), ""},
		{"text that an output has too", edits{{Old: "total", New: "sum"}}, last(`"    sum = 2"`), ""},
		{"all copies, but none in an image", edits{{Old: "df", New: "t", ReplaceAll: true}}, notebookWith(`"t = load(\"a\")\n"`, `"if t:\n"`, third), ""},
		{"a line chooses", edits{{Old: "df", New: "t", Line: 15}}, notebookWith(first, `"if t:\n"`, third), ""},
		{"an edit of what the one before wrote", edits{{Old: "= 2", New: `= "x"`}, {Old: `"x"`, New: `"y"`}}, last(`"    total = \"y\""`), ""},

		{"JSON with escapes", edits{{Old: `load(\"a\")`, New: `load(\"b\")`}}, strings.Replace(before, `\"a\"`, `\"b\"`, 1), ""},
		{"escapes in the new text alone", edits{{Old: "= 2", New: `= int(\"2\")`}}, last(`"    total = int(\"2\")"`), ""},
		{"a new string of JSON", edits{{Old: "= 2", New: "= 2\\n\",\n    \"b"}}, last(`"    total = 2\n"`, `"b"`), ""},
		{"lines of JSON with a slip in their depth", edits{{Old: second + ",\n" + third, New: second + ",\n\"    pass\""}}, last(`"    pass"`), ""},
		{"a whole image", edits{{Old: "iVBO+df/QUJDAAA=", New: "iVBO+df/QUJDAAB="}}, strings.Replace(before, "AAA", "AAB", 1), ""},
		{"metadata", edits{{Old: "python3", New: "ir"}}, strings.Replace(before, "python3", "ir", 1), ""},
		{"an output, by its line", edits{{Old: "total", New: "sum", Line: 8}}, strings.Replace(before, "total", "sum", 1), ""},
		{"both kinds, with lines from before", edits{{Old: `"id": "a1",`, New: "\"id\": \"a1\",\n   \"x\": 1,"}, {Old: "df", New: `d["f"]`, Line: 15}},
			strings.Replace(notebookWith(first, `"if d[\"f\"]:\n"`, third), `"a1",`, "\"a1\",\n   \"x\": 1,", 1), ""},

		{"broken JSON", edits{{Old: `"id": "a1",`, New: `"id": "a1"`}}, before, filewright.CodeSyntax},
		{"old text as JSON and new as code", edits{{Old: `load(\"a\")`, New: `load("b")`}}, before, filewright.CodeSyntax},
		{"a word that only image data has", edits{{Old: "QUJD", New: "x", ReplaceAll: true}}, before, filewright.CodeNoMatch},
		{"one that only an output's has", edits{{Old: "AAA", New: "x"}}, before, filewright.CodeNoMatch},
		{"several places", edits{{Old: "df", New: "t"}}, before, filewright.CodeAmbiguous},
		{"across two cells", edits{{Old: "total = 2\nIt's a plot", New: "x"}}, before, filewright.CodeNoMatch},
	} {
		for _, store := range []func(string) string{strings.Clone, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }} {
			t.Run(c.name, func(t *testing.T) {
				dir := fixture.Dir(t, fixture.Tree{"n.ipynb": store(before)})
				_, err := open(t, dir, filewright.Options{}).Edit(t.Context(), filewright.EditRequest{Path: "n.ipynb", Edits: c.edits})
				expectCode(t, err, c.code)
				fixture.Expect(t, dir, fixture.Tree{"n.ipynb": store(c.want)})
			})
		}
	}
}

func TestABrokenNotebookCanBeMended(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"n.ipynb": notebookWith(`"f("a")"`)})
	_, err := open(t, dir, filewright.Options{}).Edit(t.Context(), replacing("n.ipynb", `("a")`, `(\"a\")`))
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"n.ipynb": notebookWith(`"f(\"a\")"`)})
}

func TestPatchNotebook(t *testing.T) {
	before, after := notebookWith(`"a = 1\n"`, `"b = 2"`), notebookWith(`"a = 1\n"`, `"b = \"2\"\n"`, `"c = 3"`)
	v4a := func(hunk string) string {
		return "*** Begin Patch\n*** Update File: n.ipynb\n@@\n" + hunk + "*** End Patch"
	}
	asJSON := "     \"a = 1\\n\",\n-    \"b = 2\"\n+    \"b = \\\"2\\\"\\n\",\n+    \"c = 3\"\n    ]\n"
	for _, c := range []struct {
		name, patch, want string
		code              filewright.Code
	}{
		{"code", v4a(" a = 1\n-b = 2\n+b = \"2\"\n+c = 3\n"), after, ""},
		{"a block of code", "n.ipynb\n<<<<<<< SEARCH\nb = 2\n=======\nb = \"2\"\nc = 3\n>>>>>>> REPLACE\n", after, ""},
		{"JSON", v4a(asJSON), after, ""},
		{"a diff from git", "--- a/n.ipynb\n+++ b/n.ipynb\n@@ -14,3 +14,4 @@\n" + asJSON, after, ""},
		{"broken JSON", v4a("     \"b = 2\"\n+    \"c = 3\"\n"), before, filewright.CodeSyntax},
		{"lines with no place in a cell", v4a("+c = 3\n"), before, filewright.CodeInvalidArgument},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := fixture.Dir(t, fixture.Tree{"n.ipynb": before})
			_, err := open(t, dir, filewright.Options{}).Patch(t.Context(), filewright.PatchRequest{Patch: c.patch})
			expectCode(t, err, c.code)
			fixture.Expect(t, dir, fixture.Tree{"n.ipynb": c.want})
		})
	}
}

func TestReadCells(t *testing.T) {
	type req = filewright.ReadRequest
	const heading, prose = "cell 1 (code, id a1)|", "cell 2 (markdown)|21=It's a plot: ![](data:image/png;base64,[… 12 bytes])|"
	const outputs = "> stdout: total|> 2|> 3|> 4|> 5|> [… 3 more lines]|> result: <Figure>|> [image/png]|"
	w := open(t, fixture.Dir(t, fixture.Tree{"n.ipynb": notebookWith(`"a = \"é\"\n"`, `"b"`), "broken.ipynb": "{\n"}), filewright.Options{})
	for _, c := range []struct {
		req  req
		want string
	}{
		{req{Path: "n.ipynb"}, heading + `14=a = "é"|15=b|` + outputs + prose},
		{req{Path: "n.ipynb", Limit: 1}, heading + `14=a = "é"|more`},
		{req{Path: "n.ipynb", Offset: 15, Limit: 1}, "15=b|" + outputs + "more"},
		{req{Path: "n.ipynb", Offset: 16}, prose},
		{req{Path: "n.ipynb", Tail: 1}, strings.TrimPrefix(prose, "cell 2 (markdown)|")},
		{req{Path: "broken.ipynb"}, "1={|"},
	} {
		plain, err := w.Read(t.Context(), c.req)
		fixture.Must(t, err)
		c.req.Cells = true
		page, err := w.Read(t.Context(), c.req)
		fixture.Must(t, err)
		got := ""
		for _, line := range page.Lines {
			if !line.Remark {
				got += fmt.Sprintf("%d=", line.Number)
			}
			got += line.Text + "|"
		}
		if page.More {
			got += "more"
		}
		if got != c.want || page.Hash != plain.Hash {
			t.Errorf("%+v: got %q with the hash %s, want %q with %s", c.req, got, page.Hash, c.want, plain.Hash)
		}
	}
}

// Edits of a notebook are placed in runs. In each of these, an edit of what the first one brought starts a second run.
func TestLinesOfANotebookCountAsBeforeTheCall(t *testing.T) {
	const book = "{\n \"cells\": [\n  {\n   \"cell_type\": \"code\",\n   \"source\": [\n" +
		"    \"top\\n\",\n    \"a\\n\",\n    \"end\\n\",\n    \"b\\n\",\n    \"end\\n\",\n    \"last\"\n   ]\n  }\n ],\n \"nbformat\": 4\n}\n"
	afterTwoMoreLines := func(edit filewright.Edit) filewright.EditRequest {
		return editsOf("n.ipynb", filewright.Edit{Old: "top", New: "top\none\ntwo"}, filewright.Edit{Old: "two", New: "2"}, edit)
	}
	start := func(t *testing.T) (string, *filewright.Workspace) {
		dir := fixture.Dir(t, fixture.Tree{"n.ipynb": book})
		return dir, open(t, dir, filewright.Options{GuardOverwrites: true})
	}
	for name, c := range map[string]struct {
		edit filewright.Edit
		want string
	}{
		"line":        {filewright.Edit{Old: "end\n", New: "x\n", Line: 10}, "top one 2 a end b x last"},
		"throughLine": {filewright.Edit{Old: "a\n", Through: "end", ThroughLine: 10, New: "x"}, "top one 2 x last"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, w := start(t)
			_, err := w.Edit(t.Context(), afterTwoMoreLines(c.edit))
			fixture.Must(t, err)
			var got struct{ Cells []struct{ Source []string } }
			fixture.Must(t, json.Unmarshal([]byte(contentOf(t, dir, "n.ipynb")), &got))
			if source := strings.ReplaceAll(strings.Join(got.Cells[0].Source, ""), "\n", " "); source != c.want {
				t.Errorf("got %q, want %q", source, c.want)
			}
		})
	}
	t.Run("a refusal", func(t *testing.T) {
		_, w := start(t)
		_, err := w.Edit(t.Context(), afterTwoMoreLines(filewright.Edit{Old: "end\n", New: "x\n"}))
		expectCode(t, err, filewright.CodeAmbiguous, "lines 8, 10")
	})
	t.Run("lines that someone else changed", func(t *testing.T) {
		dir, w := start(t)
		_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "n.ipynb"})
		fixture.Must(t, err)
		outsideEdit(t, dir, "n.ipynb", `"b\n"`, `"theirs\n"`)
		_, err = w.Edit(t.Context(), afterTwoMoreLines(filewright.Edit{Old: "a\nend", Through: "last", New: "x"}))
		expectCode(t, err, filewright.CodeStale, "9\ttheirs")
	})
}
