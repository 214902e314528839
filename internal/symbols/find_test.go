package symbols

import (
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/notebook"
)

const kilns = `package pots

type Kiln struct{}

func (k *Kiln) heat() {
}

func (k *Kiln) cool() {
}

func (o Oven) cool() {
}




func heat() {}

func init() {}
func init() {}
`

func TestFind(t *testing.T) {
	const headings = "# Kiln\n## Node.js\n### Usage\n# Oven\n## Usage\n"
	for _, c := range []struct {
		why, file, source, name string
		line, want              int
		code                    fault.Code
	}{
		{why: "a whole name", name: "Kiln.heat", want: 5},
		{why: "a whole name beats an end", name: "heat", want: 17},
		{why: "a line in an end beats the whole name", name: "heat", line: 6, want: 5},
		{why: "a line is ignored for one place", name: "Kiln.cool", line: 99, want: 8},
		{why: "two ends", name: "cool", code: fault.Ambiguous},
		{why: "a line in one of them", name: "cool", line: 12, want: 11},
		{why: "a line near one of them", name: "cool", line: 15, want: 11},
		{why: "a line near both", name: "cool", line: 10, code: fault.Ambiguous},
		{why: "a line near neither", name: "cool", line: 20, code: fault.Ambiguous},
		{why: "two whole names", name: "init", code: fault.Ambiguous},
		{why: "an end is whole parts", name: "iln.heat", code: fault.NoMatch},
		{why: "letter case counts", name: "kiln", code: fault.NoMatch},
		{why: "no name", name: " ", code: fault.NoMatch},
		{why: "Go's notation", name: "(*Kiln).heat", want: 5},
		{why: "C++'s notation", name: "Oven::cool()", want: 11},
		{why: "a keyword", name: "type Kiln", want: 3},
		{why: "a signature from the outline", name: "func (o Oven) cool()", want: 11},
		{why: "a dot in a heading", file: "a.md", source: headings, name: "Node.js.Usage", want: 3},
		{why: "it divides nothing", file: "a.md", source: headings, name: "js", code: fault.NoMatch},
		{why: "a heading with its marks", file: "a.md", source: headings, name: "## Usage", want: 5},
		{why: "an index", file: "a.json", source: "{\"a\": [{},\n{\"b\": 1}]}", name: "a[1].b", want: 2},
		{why: "the innermost at a line", file: "a.yaml", source: "x:\n a:\n  a: 1\n", name: "a", line: 3, want: 3},
		{why: "a class beats its constructor", file: "a.cs", source: "namespace P {\nclass K {\nK() {}\n}\n}", name: "K", want: 2},
		{why: "the constructor", file: "a.cs", source: "namespace P {\nclass K {\nK() {}\n}\n}", name: "K.K", want: 3},
		{why: "a type is not its impl", file: "a.rs", source: "impl K {}\nstruct K;", name: "K", want: 2},
		{why: "an alias", file: "a.c", source: "\ntypedef struct tag {int a;} name;", name: "tag", want: 2},
		{why: "a method of the class", file: "a.rb", source: "class K\ndef a; end\ndef self.a; end\nend", name: "K.self.a", want: 3},
		{why: "a script without an extension", file: "run", source: "#!/usr/bin/env python3\ndef main(): pass", name: "main", want: 2},
	} {
		if c.file == "" {
			c.file, c.source = "a.go", kilns
		}
		if !Covers(lang.Of(c.file, c.source).Name) {
			continue
		}
		found, err := mustParse(t, c.file, c.source).Find(c.name, c.line)
		switch {
		case c.code != "":
			if !fault.Is(err, c.code) {
				t.Errorf("%s: got %v, want %s", c.why, err, c.code)
			}
		case err != nil:
			t.Errorf("%s: %v", c.why, err)
		case found.FirstLine != c.want:
			t.Errorf("%s: found line %d, want %d", c.why, found.FirstLine, c.want)
		}
	}
}

func TestRefusalsOfFind(t *testing.T) {
	outline := mustParse(t, "a.go", kilns)
	_, err := outline.Find("cool", 0)
	want := "ambiguous: 2 symbols of a.go are named \"cool\". Give more of the name, or pass one's line.\n" +
		"8-9\tKiln.cool: func (k *Kiln) cool()\n11-12\tOven.cool: func (o Oven) cool()"
	if places := fault.From(err).Places; err.Error() != want || len(places) != 2 || places[1].LastLine != 12 {
		t.Errorf("%v\n%v", err, places)
	}
	for query, nearest := range map[string]string{"Kiln.haet": "Kiln.heat", "Stove.heat": "heat", "kiln": "Kiln", "Oven.coal": "Oven.cool"} {
		_, err = outline.Find(query, 0)
		if !strings.Contains(err.Error(), nearest+" (line") || fault.From(err).Nearest == nil {
			t.Errorf("%s: %v", query, err)
		}
	}
	_, err = mustParse(t, "a.go", "package a\n"+strings.Repeat("func init() {}\n", 100)).Find("init", 0)
	if !strings.HasSuffix(err.Error(), "[and 92 more]") {
		t.Error(err)
	}
}

func TestEnclosing(t *testing.T) {
	outline := mustParse(t, "a.md", "intro\n# A\ntext\n## B\ntext\n\n# C\n")
	for line, want := range []string{"", "", "A", "A", "A.B", "A.B", "", "C", ""} {
		got := ""
		if s := outline.Enclosing(line); s != nil {
			got = s.Name()
		}
		if got != want {
			t.Errorf("line %d is in %q, want %q", line, got, want)
		}
	}
}

func TestCheckEditable(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"a.go", "package p\nvar a = 1\n", ""},
		{"a.go", "package p\nvar a, b = f()\n", "only a piece of the statement at line 2"},
		{"a.go", "package p\nfunc a() {\n\tif {\n}\n", "in doubt: the parser cannot read line 2"},
		{"a.json", `{"a": 1}`, "not edited"},
	} {
		outline := mustParse(t, c.file, c.source)
		err := outline.CheckEditable(outline.Symbols[0])
		if (err == nil) != (c.want == "") || err != nil && (!strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "through")) {
			t.Errorf("%q: %v", c.source, err)
		}
	}
}

func TestCells(t *testing.T) {
	const source = `{"nbformat": 4, "cells": [
{"cell_type": "markdown", "id": "intro", "source": [
  "# Kilns\n",
  "Hot.\n"
]},
{"cell_type": "code", "source": [], "outputs": []}
]}`
	book, _ := notebook.Parse(source)
	outline := mustParse(t, "a.ipynb", source)
	for _, name := range []string{"cell 1", "intro"} {
		s, err := outline.Find(name, 0)
		if err != nil {
			t.Fatal(err)
		}
		if s.Signature != "cell 1 (markdown, id intro) # Kilns" || s.FirstLine != 3 || s.LastLine != 4 || book.Text[s.Bare.Start:s.Bare.End] != "# Kilns\nHot." {
			t.Errorf("%+v", s)
		}
	}
	if empty, err := outline.Find("cell 2", 0); err != nil || empty.Bare.Start != empty.Bare.End {
		t.Errorf("%+v, %v", empty, err)
	}
	if keys := mustParse(t, "old.ipynb", `{"worksheets": []}`).Symbols; len(keys) != 1 || keys[0].Kind != Key {
		t.Errorf("no notebook of format 4: %v", keys)
	}
}
