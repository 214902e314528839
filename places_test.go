package filewright_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

const twoFunctions = "package p\n\nfunc a() {\n\tone()\n}\n\nfunc b() {\n\ttwo()\n}\n"

func editsOf(path string, edits ...filewright.Edit) filewright.EditRequest {
	return filewright.EditRequest{Path: path, Edits: edits}
}

func contentOf(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	fixture.Must(t, err)
	return string(data)
}

// outsideEdit changes a file as another program would.
func outsideEdit(t *testing.T, dir, name, oldText, newText string) {
	t.Helper()
	fixture.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Replace(contentOf(t, dir, name), oldText, newText, 1)), 0o644))
}

func TestUnquotedLinesThatSomeoneChangedAreStale(t *testing.T) {
	deleteB := editsOf("p.go", filewright.Edit{Symbol: "b"})
	for name, c := range map[string]struct {
		between func(*filewright.Workspace) error // runs after the outside change
		stale   bool
	}{
		"at once": {func(*filewright.Workspace) error { return nil }, true},
		"after a read of other lines": {func(w *filewright.Workspace) error {
			_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "p.go", Limit: 4})
			return err
		}, true},
		"after an own edit that moves them": {func(w *filewright.Workspace) error {
			_, err := w.Edit(t.Context(), editsOf("p.go", filewright.Edit{Symbol: "a"}))
			return err
		}, true},
		"after the file moved there and back": {func(w *filewright.Workspace) error {
			_, there := w.Move(t.Context(), filewright.TransferRequest{Source: "p.go", Destination: "q.go"})
			_, back := w.Move(t.Context(), filewright.TransferRequest{Source: "q.go", Destination: "p.go"})
			return errors.Join(there, back)
		}, true},
		"not after a read of them": {func(w *filewright.Workspace) error {
			_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "p.go", Offset: 7})
			return err
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Dir(t, fixture.Tree{"p.go": twoFunctions})
			w := open(t, dir, filewright.Options{GuardOverwrites: true})
			_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "p.go"})
			fixture.Must(t, err)
			outsideEdit(t, dir, "p.go", "two()", "theirs()")
			fixture.Must(t, c.between(w))
			if c.stale {
				_, err = w.Edit(t.Context(), deleteB)
				expectCode(t, err, filewright.CodeStale, "\t\ttheirs()")
			}
			_, err = w.Edit(t.Context(), deleteB)
			fixture.Must(t, err)
			if strings.Contains(contentOf(t, dir, "p.go"), "func b") {
				t.Error("b is still there")
			}
		})
	}
}

func TestOnlyChangedLinesAreStaleAfterAnyFirstLook(t *testing.T) {
	for name, look := range map[string]func(*filewright.Workspace) error{
		"an outline": func(w *filewright.Workspace) error {
			_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "p.go", Outline: true})
			return err
		},
		"a search": func(w *filewright.Workspace) error {
			_, err := w.Grep(t.Context(), filewright.GrepRequest{Query: filewright.Query{Pattern: "two"}})
			return err
		},
		"an edit and its undo": func(w *filewright.Workspace) error {
			_, edit := w.Edit(t.Context(), editsOf("p.go", filewright.Edit{Symbol: "a"}))
			_, undo := w.Undo(t.Context(), filewright.UndoRequest{})
			return errors.Join(edit, undo)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Dir(t, fixture.Tree{"p.go": twoFunctions})
			w := open(t, dir, filewright.Options{GuardOverwrites: true})
			fixture.Must(t, look(w))
			outsideEdit(t, dir, "p.go", "two()", "theirs()")
			fixture.Must(t, look(w))
			_, err := w.Edit(t.Context(), editsOf("p.go", filewright.Edit{Symbol: "a"}))
			fixture.Must(t, err)
			_, err = w.Edit(t.Context(), editsOf("p.go", filewright.Edit{Symbol: "b"}))
			expectCode(t, err, filewright.CodeStale, "\t\ttheirs()")
		})
	}
}

func TestAReadSentBackDoesNotReplaceUnquotedLines(t *testing.T) {
	shown := strings.Repeat("word ", 60)
	dir := fixture.Dir(t, fixture.Tree{"m.md": "# Use\n\n" + shown + strings.Repeat("x", 500) + "\nEnd.\n"})
	w := open(t, dir, filewright.Options{})
	for _, c := range []struct {
		edit filewright.Edit
		want string
	}{
		{filewright.Edit{Symbol: "Use", New: "1\t# Use\n2\t\n3\tAll\n4\tof it\n5\tis new."}, "a number and a tab"},
		{filewright.Edit{Symbol: "Use", New: "# Use\n\n" + shown + "[… 500 more bytes]\n"}, "left out"},
		{filewright.Edit{Old: "# Use", Through: "End.", New: shown + "[… 500 more bytes]"}, "left out"},
	} {
		_, err := w.Edit(t.Context(), editsOf("m.md", c.edit))
		expectCode(t, err, filewright.CodeInvalidArgument, c.want)
	}
}

func TestLinesAreAddedAndShiftedInACell(t *testing.T) {
	book := func(first, second string) string {
		return `{"cells": [{"cell_type": "code", "source": "` + first + `"}, {"cell_type": "code", "source": "` + second + `"}], "nbformat": 4}`
	}
	dir := fixture.Dir(t, fixture.Tree{"n.ipynb": book("", `s = '''a\nb'''`)})
	_, err := open(t, dir, filewright.Options{}).Edit(t.Context(), editsOf("n.ipynb",
		filewright.Edit{Symbol: "cell 1", After: "x = 1"}, filewright.Edit{Symbol: "cell 2", Before: "if x:", Indent: 1}))
	fixture.Must(t, err)
	if got := contentOf(t, dir, "n.ipynb"); got != book("x = 1", `if x:\n    s = '''a\nb'''`) {
		t.Errorf("got %s", got)
	}
}

func TestMoveTextOfChangedLinesIsStale(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a.txt": "one\ntwo\nthree\nfour\n"})
	w := open(t, dir, filewright.Options{GuardOverwrites: true})
	_, err := w.Read(t.Context(), filewright.ReadRequest{Path: "a.txt"})
	fixture.Must(t, err)
	outsideEdit(t, dir, "a.txt", "two\n", "")
	_, err = w.MoveText(t.Context(), filewright.MoveTextRequest{Path: "a.txt", Old: "one", Through: "three"})
	expectCode(t, err, filewright.CodeStale, "1\tone\n2\tthree")
}

func TestMoveTextIsOneChangeInTheDestinationsBytes(t *testing.T) {
	before := fixture.Tree{"a.txt": "keep\ncafé\nend\n", "b.txt": "\xff\xfeb\x00\r\x00\n\x00"}
	dir := fixture.Dir(t, before)
	w := open(t, dir, filewright.Options{})
	_, err := w.MoveText(t.Context(), filewright.MoveTextRequest{Path: "a.txt", Old: "caf", Through: "en", Destination: "b.txt"})
	fixture.Must(t, err)
	want := before["b.txt"] + "c\x00a\x00f\x00\xe9\x00\r\x00\n\x00e\x00n\x00d\x00\r\x00\n\x00"
	if a, b := contentOf(t, dir, "a.txt"), contentOf(t, dir, "b.txt"); a != "keep\n" || b != want {
		t.Errorf("got %q and %q", a, b)
	}
	_, err = w.Undo(t.Context(), filewright.UndoRequest{})
	fixture.Must(t, err)
	for name, content := range before {
		if got := contentOf(t, dir, name); got != content {
			t.Errorf("after the undo %s is %q", name, got)
		}
	}
}

func TestMoveTextMakesItsDestination(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"p.go": strings.ReplaceAll(twoFunctions, "\n", "\r\n")})
	_, err := open(t, dir, filewright.Options{}).MoveText(t.Context(), filewright.MoveTextRequest{Path: "p.go", Symbol: "a", Destination: "new/q.go"})
	fixture.Must(t, err)
	if p, q := contentOf(t, dir, "p.go"), contentOf(t, dir, "new/q.go"); p != "package p\r\n\r\nfunc b() {\r\n\ttwo()\r\n}\r\n" || q != "func a() {\r\n\tone()\r\n}\r\n" {
		t.Errorf("got %q and %q", p, q)
	}
}

func TestMoveTextKeepsToThePolicy(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"ro/a.txt": "one\n", "rw/.env": "KEY=1\n", "rw/old.txt": "x\ncaf\xe9\ny\n"})
	ro, rw := filepath.Join(dir, "ro"), filepath.Join(dir, "rw")
	w := openAll(t, []string{rw, ro + ":ro"}, filewright.Options{})
	for _, c := range []struct {
		req  filewright.MoveTextRequest
		code filewright.Code
	}{
		{filewright.MoveTextRequest{Path: ".env", Old: "KEY", Copy: true}, filewright.CodeProtected},
		{filewright.MoveTextRequest{Path: filepath.Join(ro, "a.txt"), Old: "one"}, filewright.CodeDenied},
		{filewright.MoveTextRequest{Path: "old.txt", Old: "x", Through: "y"}, filewright.CodeEncoding},
		{filewright.MoveTextRequest{Path: filepath.Join(ro, "a.txt"), Old: "one", Copy: true}, ""},
	} {
		c.req.Destination = filepath.Join(rw, "out.txt")
		_, err := w.MoveText(t.Context(), c.req)
		expectCode(t, err, c.code)
	}
	if got := contentOf(t, rw, "out.txt"); got != "one\n" {
		t.Errorf("got %q", got)
	}
}

func TestCellsKeepTheirNumbersThroughoutARequest(t *testing.T) {
	var cells []string
	for i := 1; i <= 4; i++ {
		cells = append(cells, fmt.Sprintf("  {\n   \"cell_type\": \"code\",\n   \"outputs\": [],\n   \"source\": [\n    \"x = %d\"\n   ]\n  }", i))
	}
	book := func(cells ...string) string {
		return "{\n \"cells\": [\n" + strings.Join(cells, ",\n") + "\n ],\n \"nbformat\": 4\n}\n"
	}
	dir := fixture.Dir(t, fixture.Tree{"n.ipynb": book(cells...)})
	_, err := open(t, dir, filewright.Options{}).Edit(t.Context(), editsOf("n.ipynb",
		filewright.Edit{Symbol: "cell 1"},
		filewright.Edit{Symbol: "cell 2", New: "print(\"a\")\nb"},
		filewright.Edit{Symbol: "cell 3", After: "y = 1"},
		filewright.Edit{Symbol: "cell 4"},
	))
	fixture.Must(t, err)
	want := book(
		strings.Replace(cells[1], `"x = 2"`, `"print(\"a\")\n",`+"\n    "+`"b"`, 1),
		strings.Replace(cells[2], `"x = 3"`, `"x = 3\n",`+"\n    "+`"y = 1"`, 1),
	)
	if got := contentOf(t, dir, "n.ipynb"); got != want || !json.Valid([]byte(got)) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestEmptyOldTextMakesAMissingFile(t *testing.T) {
	dir := fixture.Dir(t, nil)
	w := open(t, dir, filewright.Options{})
	_, err := w.Edit(t.Context(), replacing("a/new.txt", "", "one\n"))
	fixture.Must(t, err)
	_, err = w.Edit(t.Context(), replacing("a/new.txt", "", "two\n"))
	expectCode(t, err, filewright.CodeInvalidArgument)
	if got := contentOf(t, dir, "a/new.txt"); got != "one\n" {
		t.Errorf("got %q", got)
	}
}

func TestLongMissOffersTheSpan(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"p.go": twoFunctions})
	old := strings.Replace(strings.TrimPrefix(twoFunctions, "package p\n\n"), "one()", "uno(1)", 1)
	_, err := open(t, dir, filewright.Options{}).Edit(t.Context(), replacing("p.go", old, ""))
	expectCode(t, err, filewright.CodeNoMatch, `oldText: "func a() {", through: "}\n", throughLine: 9`)
}
