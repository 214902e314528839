package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
)

// TransferRequest asks for a file or folder to be moved or copied.
type TransferRequest struct {
	// Destination is the whole new path, not the folder to put Source in. Its parents are made.
	Source, Destination string
	// Overwrite replaces a destination that exists, wholly. A folder replaces only a folder.
	Overwrite bool
}

// Move moves a file, link or folder, also to another root or device.
func (w *Workspace) Move(ctx context.Context, req TransferRequest) (*Change, error) {
	change, err := w.engine.Move(ctx, engine.TransferRequest(req))
	return newChange(ctx, change), newError(ctx, err)
}

// Copy copies a file or folder with its permissions; a file that it overwrites keeps its own.
// Links inside a folder are copied as links.
func (w *Workspace) Copy(ctx context.Context, req TransferRequest) (*Change, error) {
	change, err := w.engine.Copy(ctx, engine.TransferRequest(req))
	return newChange(ctx, change), newError(ctx, err)
}

// DeleteRequest asks for a file, link or folder to be deleted.
type DeleteRequest struct {
	Path string
	// Recursive allows a folder that is not empty.
	Recursive bool
}

// Delete deletes a file, a folder, or a link and never its target.
func (w *Workspace) Delete(ctx context.Context, req DeleteRequest) (*Change, error) {
	change, err := w.engine.Delete(ctx, engine.DeleteRequest(req))
	return newChange(ctx, change), newError(ctx, err)
}

// MakeDir makes a folder and those above it. It is no error if the folder exists.
func (w *Workspace) MakeDir(ctx context.Context, path string) (*Change, error) {
	change, err := w.engine.MakeDir(ctx, path)
	return newChange(ctx, change), newError(ctx, err)
}
