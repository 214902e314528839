package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
)

// RenameSymbolRequest asks for a symbol to be renamed wherever it is used.
type RenameSymbolRequest struct {
	// Path is a file that declares or uses the symbol. Name is the symbol's own name, or that after the
	// names that enclose it, as in "Kiln.heat".
	Path, Name string
	// Line, if not 0, is a line of the file that has the name. It chooses among symbols that share one.
	Line    int
	NewName string
	DryRun  bool
}

// RenameSymbol makes a language server's rename as one change, which may also move a module's files.
// It needs [Options].LSP. If the server would touch a file that may not be changed, nothing is.
func (w *Workspace) RenameSymbol(ctx context.Context, req RenameSymbolRequest) (*Change, error) {
	change, err := w.engine.RenameSymbol(ctx, engine.RenameSymbolRequest(req))
	return newChange(ctx, change), newError(ctx, err)
}
