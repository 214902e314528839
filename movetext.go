package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/place"
)

// MoveTextRequest asks for the lines of a place to be moved or copied.
type MoveTextRequest struct {
	Path string
	// These name the place as in an [Edit].
	Old, Through, Symbol string
	Line, ThroughLine    int

	// Destination is the file that gets the lines. It is made if it is missing. If it is empty, it is Path.
	Destination string
	// The lines go below the symbol AfterSymbol, or below the last line of AfterText, or else to the end.
	AfterSymbol, AfterText string
	// Copy leaves the place as it is.
	Copy   bool
	DryRun bool
}

// MoveText moves or copies whole lines, within a file or to another, as one change. They take the
// destination's line endings and encoding. A symbol also takes the depth and spacing of its new neighbours.
func (w *Workspace) MoveText(ctx context.Context, req MoveTextRequest) (*Change, error) {
	target := place.Target{Text: req.Old, Through: req.Through, Symbol: req.Symbol, Line: req.Line, ThroughLine: req.ThroughLine}
	change, err := w.engine.MoveText(ctx, engine.MoveTextRequest{
		Path: req.Path, Destination: req.Destination, DryRun: req.DryRun,
		Move: place.Move{Target: target, AfterSymbol: req.AfterSymbol, AfterText: req.AfterText, Copy: req.Copy},
	})
	return newChange(ctx, change), newError(ctx, err)
}
