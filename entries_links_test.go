//go:build unix

package filewright_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestLinksAtTheEndsOfAnOperation(t *testing.T) {
	tree := fixture.Tree{"new": "new", "real": "old", "alias": "-> real", "dir/f": "", "shortcut": "-> dir"}
	dir := fixture.Dir(t, tree)
	fixture.Must(t, os.Chmod(filepath.Join(dir, "real"), 0o600))
	w := open(t, dir, filewright.Options{})

	_, err := w.Delete(t.Context(), filewright.DeleteRequest{Path: "shortcut/.", Recursive: true})
	expectCode(t, err, filewright.CodeInvalidArgument, "the folder dir")
	_, err = w.Move(t.Context(), filewright.TransferRequest{Source: "new", Destination: "shortcut/", Overwrite: true})
	expectCode(t, err, filewright.CodeExists, "shortcut/new")
	_, err = w.Copy(t.Context(), filewright.TransferRequest{Source: "new", Destination: "alias", Overwrite: true})
	fixture.Must(t, err)
	tree["real"] = "new"
	fixture.Expect(t, dir, tree)
	if mode := fixture.Modes(t, dir)["real"]; mode != "-rw-------" {
		t.Errorf("the copy has the mode %s", mode)
	}
}
