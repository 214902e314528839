package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

func TestParts(t *testing.T) {
	for _, c := range []struct {
		name, content, pattern string
		in                     Part
		want, keptOut          string
	}{
		{"a.go", "// n\nn(\"n\", `n`) /* n */\n", "n", Code, "// n\n<n>(\"n\", `n`) /* n */\n", "map[comments:2 strings:2]"},
		{"a.go", "// n\nn(\"n // n\")\n", "n", Comments, "// <n>\nn(\"n // n\")\n", "map[code:1 strings:2]"},
		{"a.ts", "`n ${n + 'n'} n`\n", "n", Code, "`n ${<n> + 'n'} n`\n", "map[strings:3]"},
		{"a.ts", "`n ${n + 'n'} n`\n", "n", Strings, "`<n> ${n + '<n>'} <n>`\n", "map[code:1]"},
		{"a.py", "f'n {n} {{n}}' + '{n}' # n\r\n", "n", Code, "f'n {<n>} {{n}}' + '{n}' # n\r\n", "map[comments:1 strings:3]"},
		{"a.py", "# n\rn\r", "n", Code, "# n\r<n>\r", "map[comments:1]"},
		{"a.py", "'e\u0301e\u0301e\u0301';n;'n'\n", "n", Code, "'e\u0301e\u0301e\u0301';<n>;'n'\n", "map[strings:1]"},
		{"a.c", "// \u0958", `/.*`, Comments, "<// \u0958>", "map[]"},
		{"run", "#!/bin/sh\nq # q\n", "q", Code, "#!/bin/sh\n<q> # q\n", "map[comments:1]"},
		{"a.c", "log(\"a\"); // log(b)\n", `log\(.*\)`, Code, "<log(\"a\")>; // log(b)\n", "map[]"},
		{"a.c", "s = \"a\";\n", `s = "a"`, Code, "<s = \"a\">;\n", "map[]"},
		{"a.c", "x; // n\n", `.*n`, Code, "x; // n\n", "map[comments:1]"},
		{"a.c", "f(\"TODO a\", b);\n", `TODO.*`, Strings, "f(\"<TODO a\">, b);\n", "map[]"},
		{"a.c", "  // a\n  // b\n  c;\n", `^ *// a\n *// b\n`, Comments, "<  // a\n  // b\n>  c;\n", "map[]"},
	} {
		tr := newTree(t, map[string]string{c.name: c.content})
		q := GrepQuery{Pattern: Pattern{Text: c.pattern, Multiline: strings.Contains(c.pattern, `\n`)}, In: c.in}
		replacer, err := NewReplacer(q, "<$0>")
		must(t, err)
		edits, _, err := replacer.Edits(t.Context(), c.name, c.content)
		must(t, err)
		equal(t, c.content, text.Apply(c.content, edits), c.want)
		matches := tr.grep(q)
		equal(t, c.content, fmt.Sprint(matches.KeptOut, matches.TotalFiles), fmt.Sprint(c.keptOut, " ", min(len(edits), 1)))
		equal(t, c.content, len(rows(matches)), matches.TotalLines)
	}
}

func TestPartsOfUnknownLanguages(t *testing.T) {
	tr := newTree(t, map[string]string{"a.go": "n // n\n", "b.md": "n\n", "c.odd": "n\n", "d.odd": "other\n"})
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "n"}, In: Code})
	equal(t, "rows", rows(matches), []string{"a.go:1:n // n"})
	equal(t, "notes", fmt.Sprint(matches.Notes()), "[Other matches, left out: 1 in comments. Left out, with matches but no known syntax for in: b.md, c.odd.]")
	_, err := Grep(t.Context(), GrepQuery{Pattern: Pattern{Text: "n"}, In: "docs"})
	refused(t, err, fault.InvalidArgument, "code, comments or strings")
}

const sampleNotebook = `{
 "cells": [
  {
   "cell_type": "markdown",
   "metadata": {},
   "source": ["df ![](data:image/png;base64,iVBO+df/QUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJDQUJD)"]
  },
  {
   "cell_type": "code",
   "metadata": {},
   "outputs": [{"output_type": "display_data", "data": {"image/png": "iVBO+df/plot"}}],
   "source": [
    "df = read(\"caf\u00e9\")\n",
    "df # df"
   ]
  }
 ],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 4
}
`

func TestNotebooks(t *testing.T) {
	tr := newTree(t, map[string]string{"n.ipynb": sampleNotebook})
	for _, c := range []struct {
		query GrepQuery
		want  string
	}{
		{GrepQuery{Pattern: Pattern{Text: "df"}, OnlyMatching: true}, "6:df|13:df|14:df|14:df"},
		{GrepQuery{Pattern: Pattern{Text: "df"}, OnlyMatching: true, In: Comments}, "6:df|14:df"},
		{GrepQuery{Pattern: Pattern{Text: `"café"\)$`}, Context: 3}, `13:df = read("café")|n.ipynb-14-df # df`},
		{GrepQuery{Pattern: Pattern{Text: `\)\ndf`, Multiline: true}, In: Code}, `13:df = read("café")|14:df # df`},
		{GrepQuery{Pattern: Pattern{Text: "^$|⋮|cell_type"}}, ""},
	} {
		equal(t, fmt.Sprintf("%+v", c.query), strings.ReplaceAll(strings.Join(rows(tr.grep(c.query)), "|"), "n.ipynb:", ""), c.want)
	}
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "plot"}})
	if notes := fmt.Sprint(matches.Notes()); matches.TotalLines != 0 || !strings.Contains(notes, "outputs or metadata of n.ipynb") {
		t.Errorf("got %d lines and %s", matches.TotalLines, notes)
	}
	tr.write("n.ipynb", "<<<<<<< ours\n"+sampleNotebook)
	equal(t, "one that does not parse is text", tr.grep(GrepQuery{Pattern: Pattern{Text: "plot"}}).TotalLines, 1)
}

func TestEnclosingSymbols(t *testing.T) {
	tr := newTree(t, map[string]string{
		"a.go":    "package a // hot\r\n\r\n// Heat warms.\r\nfunc (k *Kiln) Heat() {\r\n\thot()\r\n}\r\n",
		"b.json":  `{"hot": 1}`,
		"n.ipynb": strings.Replace(sampleNotebook, "# df", "# hot", 1),
	})
	var got []Symbol
	for _, file := range tr.grep(GrepQuery{Pattern: Pattern{Text: "hot"}, Symbols: true}).Files {
		for _, line := range file.Lines {
			got = append(got, line.Symbol)
		}
	}
	equal(t, "symbols", got, []Symbol{{}, {"Kiln.Heat", 3, 6}, {}, {"cell 2", 13, 14}})
}
