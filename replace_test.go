package filewright_test

import (
	"slices"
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
