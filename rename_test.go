package filewright_test

import (
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestARenameIsRefusedBeforeAnyServerStarts(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a.py": "heat = 1\n", "a.unknown": "heat\n", ".env": "heat=1\n"})
	w := open(t, dir, filewright.Options{LSP: true})
	for _, c := range []struct {
		path, name, newName string
		code                filewright.Code
		words               string
	}{
		{"a.py", "heat", "", filewright.CodeInvalidArgument, "cannot be a name"},
		{"a.py", "heat", "a b", filewright.CodeInvalidArgument, "cannot be a name"},
		{"a.py", "heat", "warm()", filewright.CodeInvalidArgument, "cannot be a name"},
		{"a.py", "heat", "1st", filewright.CodeInvalidArgument, "cannot be a name"},
		{"a.py", "Kiln.heat", "Oven.warm", filewright.CodeInvalidArgument, "cannot be a name"},
		{"a.py", "Kiln.heat", "Kiln.heat", filewright.CodeInvalidArgument, "the same"},
		{"a.py", "Kiln.", "warm", filewright.CodeInvalidArgument, "not the name"},
		{"a.unknown", "heat", "warm", filewright.CodeInvalidArgument, "no language server"},
		{"b.py", "heat", "warm", filewright.CodeNotFound, "b.py"},
		{"../a.py", "heat", "warm", filewright.CodeOutsideWorkspace, ""},
		{".env", "heat", "warm", filewright.CodeProtected, ""},
	} {
		_, err := w.RenameSymbol(t.Context(), filewright.RenameSymbolRequest{Path: c.path, Name: c.name, NewName: c.newName})
		expectCode(t, err, c.code, c.words)
	}
	_, err := open(t, dir, filewright.Options{}).RenameSymbol(t.Context(), filewright.RenameSymbolRequest{Path: "a.py", Name: "heat", NewName: "warm"})
	expectCode(t, err, filewright.CodeDenied, "--lsp")
}
