package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
)

// PatchRequest asks for a patch to be applied.
type PatchRequest struct {
	// Patch is a V4A patch, a unified diff, or SEARCH/REPLACE blocks.
	Patch  string
	DryRun bool
	// Overwrite lets an added or moved file replace one that exists.
	Overwrite bool
	// Encoding names the encoding of every file whose lines the patch adds or changes, as in [EditRequest].
	Encoding string
}

// Patch applies a patch as one change. Its hunks are placed as edits are.
func (w *Workspace) Patch(ctx context.Context, req PatchRequest) (*Change, error) {
	change, err := w.engine.Patch(ctx, engine.PatchRequest(req))
	return newChange(ctx, change), newError(ctx, err)
}
