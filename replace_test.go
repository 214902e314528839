package filewright_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestReplaceIsOneChangeThatKeepsEachFilesForm(t *testing.T) {
	before := fixture.Tree{
		"lf": "v1 v1\n", "crlf": "\ufeffv1\r\n", "wide": "\xff\xfev\x001\x00", "latin": "caf\xe9 v1\n",
		"binary": "v1\x00", ".env": "v1", ".gitignore": "ignored", "ignored": "v1",
	}
	dir := fixture.Dir(t, before)
	w := open(t, dir, filewright.Options{})
	req := filewright.ReplaceRequest{Query: filewright.Query{Pattern: `v(\d)`}, Replacement: "${1}\n"}
	for count, code := range map[int]filewright.Code{4: filewright.CodeAmbiguous, 6: filewright.CodeNoMatch} {
		req.ExpectedCount = count
		_, err := w.Replace(t.Context(), req)
		expectCode(t, err, code, "5 times in 4 files")
	}
	_, err := w.Replace(t.Context(), filewright.ReplaceRequest{Query: req.Query, Replacement: "é"})
	expectCode(t, err, filewright.CodeEncoding, "latin")
	_, err = w.Replace(t.Context(), filewright.ReplaceRequest{Query: req.Query, Replacement: "${2}"})
	expectCode(t, err, filewright.CodeInvalidArgument)
	fixture.Expect(t, dir, before)

	req.ExpectedCount = 5
	_, err = w.Replace(t.Context(), req)
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{
		"lf": "1\n 1\n\n", "crlf": "\ufeff1\r\n\r\n", "wide": "\xff\xfe1\x00\n\x00", "latin": "caf\xe9 1\n\n",
		"binary": "v1\x00", ".env": "v1", ".gitignore": "ignored", "ignored": "v1",
	})
	_, err = w.Undo(t.Context(), filewright.UndoRequest{})
	fixture.Must(t, err)
	fixture.Expect(t, dir, before)
}

func TestReplaceSaysWhatItLeft(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "v2\n", "same": "v1\n", ".env": "v2\n", "ignored": "v2\n", ".gitignore": "ignored\n"})
	w, req := open(t, dir, filewright.Options{}), filewright.ReplaceRequest{Query: filewright.Query{Pattern: `v\d`}, Replacement: "v1"}
	change, err := w.Replace(t.Context(), req)
	fixture.Must(t, err)
	want := []string{"1 more replacement in files that come out the same.", "Left out: 1 ignored (name one as path to include it), 1 secret."}
	if !slices.Equal(change.Notes, want) {
		t.Errorf("got %q", change.Notes)
	}
	fixture.Tree{"odd": "v2\xff\x01\x02\x03\x04\x05\x06\x01\x02\n"}.Write(t, dir)
	_, err = w.Replace(t.Context(), filewright.ReplaceRequest{Query: filewright.Query{Pattern: "v2"}})
	expectCode(t, err, filewright.CodeNoMatch, "1 binary")
}

func TestReplaceIsNeverPartial(t *testing.T) {
	one, two := fixture.Dir(t, fixture.Tree{"a": "old"}), fixture.Dir(t, fixture.Tree{"b": "old"})
	_, err := openAll(t, []string{one, two + ":ro"}, filewright.Options{}).Replace(t.Context(), filewright.ReplaceRequest{Query: filewright.Query{Pattern: "old"}, Replacement: "new"})
	expectCode(t, err, filewright.CodeDenied, "read-only root")
	fixture.Expect(t, one, fixture.Tree{"a": "old"})
}

func TestReplaceDoesNotRunAcrossLoneCRs(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "# TODO x\rkeep\r"})
	w := open(t, dir, filewright.Options{})
	_, err := w.Replace(t.Context(), filewright.ReplaceRequest{Query: filewright.Query{Pattern: "TODO.*"}, Replacement: "done"})
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"f": "# done\rkeep\r"})
}

func TestReplaceNeverWritesByAGuess(t *testing.T) {
	const name, net = "\x95\x5c\x8e\xa6\x96\xbc", "\x83l\x83b\x83g" // 表示名 and ネット in Shift-JIS
	before := fixture.Tree{"old.c": "s = \"" + net + "\"; int g; // " + name + "\n", "new.c": "int g; // 表示名\n"}
	dir := fixture.Dir(t, before)
	w := open(t, dir, filewright.Options{})
	rename := filewright.ReplaceRequest{Query: filewright.Query{Pattern: "g", Word: true}, Replacement: "gain"}
	_, err := w.Replace(t.Context(), rename)
	expectCode(t, err, filewright.CodeEncoding, "old.c", "shift_jis")
	fixture.Expect(t, dir, before)

	translate := filewright.ReplaceRequest{Query: filewright.Query{Pattern: "表示名"}, Replacement: "ネット", DryRun: true}
	change, err := w.Replace(t.Context(), translate)
	fixture.Must(t, err)
	if notes := strings.Join(change.Notes, " "); len(change.Files) != 1 || !strings.Contains(notes, "old.c (it matches as shift_jis)") {
		t.Errorf("got %d files and %q", len(change.Files), notes)
	}

	rename.Encoding, translate.Encoding, translate.DryRun = "shift_jis", "shift_jis", false
	for _, req := range []filewright.ReplaceRequest{rename, translate} {
		_, err = w.Replace(t.Context(), req)
		fixture.Must(t, err)
	}
	fixture.Expect(t, dir, fixture.Tree{"old.c": "s = \"" + net + "\"; int gain; // " + net + "\n", "new.c": "int gain; // ネット\n"})
}

func TestReplaceInANotebookChangesOnlyItsSources(t *testing.T) {
	notebook := func(source string) fixture.Tree {
		return fixture.Tree{"n.ipynb": `{"cells": [{"cell_type": "code", "outputs": [{"data": {"image/png": "iVBO+df/QUJD"}}], "source": [` + source + `]}], "metadata": {}, "nbformat": 4}`}
	}
	dir := fixture.Dir(t, notebook(`"df = 2 # df"`))
	req := filewright.ReplaceRequest{Query: filewright.Query{Pattern: "df", Word: true, In: filewright.InCode}, Replacement: `t["a"]`}
	change, err := open(t, dir, filewright.Options{}).Replace(t.Context(), req)
	fixture.Must(t, err)
	fixture.Expect(t, dir, notebook(`"t[\"a\"] = 2 # df"`))
	if !slices.Contains(change.Notes, "Other matches, left out: 1 in comments.") {
		t.Errorf("got %q", change.Notes)
	}
}

func TestReplaceAtLineStartsAddsNoLineToACell(t *testing.T) {
	notebook := func(source string) fixture.Tree {
		return fixture.Tree{"n.ipynb": `{"cells": [{"cell_type": "code", "source": [` + source + `]}], "metadata": {}, "nbformat": 4}`}
	}
	dir := fixture.Dir(t, notebook(`"a\n"`))
	_, err := open(t, dir, filewright.Options{}).Replace(t.Context(), filewright.ReplaceRequest{Query: filewright.Query{Pattern: "^"}, Replacement: "# "})
	fixture.Must(t, err)
	fixture.Expect(t, dir, notebook(`"# a\n"`))
}

func TestISO2022TextIsNotDamaged(t *testing.T) {
	const japanese = "\x1b$BF|K\\8l\x1b(B" // 日本語
	before := fixture.Tree{"mail": "F = " + japanese + "\nkey = 1\n", "terminal": "\x1b[1mF\x1b(B\x1b[m\n"}
	dir := fixture.Dir(t, before)
	w := open(t, dir, filewright.Options{})
	_, err := w.Replace(t.Context(), filewright.ReplaceRequest{Query: filewright.Query{Pattern: "F"}, Replacement: "Field"})
	expectCode(t, err, filewright.CodeEncoding, "mail", "ISO-2022-JP")
	for old, edited := range map[string]string{"K": "Key", "key": "鍵"} {
		_, err = w.Edit(t.Context(), replacing("mail", old, edited))
		expectCode(t, err, filewright.CodeEncoding, "ISO-2022-JP")
	}
	fixture.Expect(t, dir, before)

	for _, edit := range []filewright.EditRequest{replacing("mail", "F = ", "G: "), replacing("terminal", "F", "é")} {
		_, err = w.Edit(t.Context(), edit)
		fixture.Must(t, err)
	}
	fixture.Expect(t, dir, fixture.Tree{"mail": "G: " + japanese + "\nkey = 1\n", "terminal": "\x1b[1mé\x1b(B\x1b[m\n"})
}
