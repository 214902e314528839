package filewright_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

const kilnSource = `package pots

// Kiln fires pots.
type Kiln interface {
	// Heat is slow, même à 900°.
	Heat()
}

func (o *Oven) Heat() {
	o.t = 1
	o.t = 2
}
`

const twoCells = `{"nbformat": 4, "cells": [
{"cell_type": "code", "id": "first", "outputs": [{"output_type": "stream", "name": "stdout", "text": "1\n"}],
 "source": [
  "print(1)"
]},
{"cell_type": "code", "outputs": [], "source": []},
{"cell_type": "markdown",
 "source": [
  "# Kilns\n",
  "Hot."
]}
]}`

// shown writes a page as rows, then "+" if it has more, then its notes.
func shown(page *filewright.Page) string {
	var rows []string
	for _, line := range page.Lines {
		if line.Remark {
			rows = append(rows, line.Text)
		} else {
			rows = append(rows, fmt.Sprintf("%d %s", line.Number, line.Text))
		}
	}
	for _, s := range page.Outline {
		rows = append(rows, fmt.Sprintf("%d-%d %s", s.FirstLine, s.LastLine, s.Name))
	}
	if page.More {
		rows = append(rows, "+")
	}
	return strings.Join(rows, "|")
}

func TestReadSymbols(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(kilnSource, "\n", "\r\n"))
	fixture.Must(t, err)
	w := open(t, fixture.Dir(t, fixture.Tree{
		"a.go": kilnSource, "wide.go": wide, "empty.md": "", "n.ipynb": twoCells,
		"old.md":    "# Caf\xe9 cr\xe8me\r\rD\xe9j\xe0 vu.\r# Fin\r",
		"broken.go": "package p\n\nfunc a() {\n\tif {\n}\n\nfunc b() {}\n",
		"min.json":  `{"a":"` + strings.Repeat("x", 5000) + `","b":{"c":1}}`,
		"deep.yaml": "a:\n  x:\n    y: 1\nb:\n  z: 1\nc: 1\n",
	}), filewright.Options{})
	type request = filewright.ReadRequest
	for _, c := range []struct {
		req        request
		want, note string
	}{
		{req: request{Path: "a.go", Outline: true}, want: "3-7 Kiln|5-6 Kiln.Heat|9-12 Oven.Heat"},
		{req: request{Path: "wide.go", Outline: true}, want: "3-7 Kiln|5-6 Kiln.Heat|9-12 Oven.Heat"},
		{req: request{Path: "a.go", Outline: true, Symbol: "Kiln"}, want: "3-7 Kiln|5-6 Kiln.Heat"},
		{req: request{Path: "a.go", Outline: true, Offset: 8}, want: "9-12 Oven.Heat"},
		{req: request{Path: "a.go", Outline: true, Limit: 2}, want: "3-7 Kiln|5-6 Kiln.Heat|+", note: "1 more follow. Continue with offset=9."},
		{req: request{Path: "a.go", Outline: true, MaxBytes: 1}, want: "3-7 Kiln|+", note: "2 more"},
		{req: request{Path: "a.go", Outline: true, Offset: 99}, note: "No symbols"},
		{req: request{Path: "empty.md", Outline: true}, note: "The file is empty"},
		{req: request{Path: "deep.yaml", Outline: true, Limit: 4}, want: "1-3 a|4-5 b|6-6 c", note: "Left out: 3 deeper symbols."},
		{req: request{Path: "broken.go", Outline: true}, want: "3-5 a|7-7 b", note: "cannot read line 3"},
		{req: request{Path: "old.md", Outline: true}, want: "1-3 Café crème|4-4 Fin"},
		{req: request{Path: "n.ipynb", Outline: true}, want: "4-4 cell 1|6-6 cell 2|9-10 cell 3"},

		{req: request{Path: "a.go", Symbol: "Heat", Line: 6}, want: "5 \t// Heat is slow, même à 900°.|6 \tHeat()"},
		{req: request{Path: "wide.go", Symbol: "Kiln.Heat"}, want: "5 \t// Heat is slow, même à 900°.|6 \tHeat()"},
		{req: request{Path: "a.go", Symbol: "Oven.Heat", Limit: 1}, want: "9 func (o *Oven) Heat() {|+"},
		{req: request{Path: "a.go", Symbol: "Oven.Heat", Offset: 11}, want: "11 \to.t = 2|12 }"},
		{req: request{Path: "a.go", Symbol: "Kiln", Tail: 1}, want: "7 }"},
		{req: request{Path: "broken.go", Symbol: "a"}, want: "3 func a() {|4 \tif {|5 }", note: "may start or end elsewhere"},
		{req: request{Path: "old.md", Symbol: "Café crème"}, want: "1 # Café crème|2 |3 Déjà vu.", note: "a guess"},
		{req: request{Path: "min.json", Symbol: "b"}, want: `1 "b":{"c":1}`, note: "without the rest of its long line"},
		{req: request{Path: "n.ipynb", Symbol: "first"}, want: "cell 1 (code, id first)|4 print(1)|> stdout: 1", note: "notebook"},
		{req: request{Path: "n.ipynb", Symbol: "cell 2"}, want: "cell 2 (code)", note: "notebook"},
		{req: request{Path: "n.ipynb", Symbol: "cell 3"}, want: "cell 3 (markdown)|9 # Kilns|10 Hot.", note: "notebook"},
	} {
		page, err := w.Read(t.Context(), c.req)
		fixture.Must(t, err)
		notes := strings.Join(page.Notes, " ")
		if got := shown(page); got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%+v\n got %q, %q\nwant %q, %q", c.req, got, notes, c.want, c.note)
		}
		plain, err := w.Read(t.Context(), request{Path: c.req.Path})
		fixture.Must(t, err)
		if page.Hash != plain.Hash {
			t.Errorf("%+v has the hash %s, not %s", c.req, page.Hash, plain.Hash)
		}
	}
}

func TestReadSymbolsRefuses(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{
		"a.go": kilnSource, "a.txt": "text", "b.md": "\x00\x01\x02\x00\x00", "large.md": strings.Repeat("# A heading\n", 400_000),
	}), filewright.Options{})
	type request = filewright.ReadRequest
	for _, c := range []struct {
		req  request
		code filewright.Code
		part string
	}{
		{request{Path: "a.go", Symbol: "Heat"}, filewright.CodeAmbiguous, "9-12\tOven.Heat"},
		{request{Path: "a.go", Symbol: "Oven.Haet"}, filewright.CodeNoMatch, "Oven.Heat"},
		{request{Path: "a.go", Symbol: "Kiln", Offset: 8}, filewright.CodeInvalidArgument, "lines 3-7"},
		{request{Path: "a.go", Line: 8}, filewright.CodeInvalidArgument, "offset"},
		{request{Path: "a.go", Outline: true, Tail: 1}, filewright.CodeInvalidArgument, "together"},
		{request{Path: "a.txt", Outline: true}, filewright.CodeInvalidArgument, "offset"},
		{request{Path: "b.md", Outline: true}, filewright.CodeNotText, ""},
		{request{Path: "large.md", Outline: true}, filewright.CodeTooLarge, "offset"},
	} {
		_, err := w.Read(t.Context(), c.req)
		expectCode(t, err, c.code, c.part)
	}
}

func TestSymbolCountsAsShownAndOutlineDoesNot(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a.go": kilnSource})
	w := open(t, dir, filewright.Options{GuardOverwrites: true})
	readThenOverwrite := func(req filewright.ReadRequest) error {
		_, err := w.Read(t.Context(), req)
		fixture.Must(t, err)
		_, err = w.Write(t.Context(), filewright.WriteRequest{Path: "a.go", Content: "package pots\n"})
		return err
	}
	_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "a.go"})
	fixture.Must(t, err)
	fixture.Tree{"a.go": kilnSource + "// Someone else's.\n"}.Write(t, dir)
	expectCode(t, readThenOverwrite(filewright.ReadRequest{Path: "a.go", Outline: true}), filewright.CodeStale)
	fixture.Must(t, readThenOverwrite(filewright.ReadRequest{Path: "a.go", Symbol: "Kiln"}))
}
