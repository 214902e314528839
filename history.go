package filewright

import (
	"context"
	"time"

	"github.com/filewright/filewright/internal/engine"
)

// HistoryRequest selects recorded changes.
type HistoryRequest struct {
	// ID selects one change.
	ID string
	// Path selects the changes to a file, or to anything in a folder, and shows only those paths of each.
	Path string
	// Since leaves out earlier changes.
	Since time.Time
	// MaxResults is 20 if 0.
	Offset, MaxResults int
	// Diffs asks for the diff of each file.
	Diffs bool
}

// Record is a change in the history.
type Record struct {
	Change
	Time time.Time
	// Operation is "edit", "write", "patch", "replace", "move", "copy", "delete", "mkdir" or "undo".
	Operation string
	// UndoneBy is the ID of the undo that reverted the change, unless that was undone in turn.
	UndoneBy string
}

// Records is a page of the history, newest first.
type Records struct {
	Records []Record
	// More is set if older ones match too.
	More bool
}

// History lists changes made by any process that shares the state folder. It shows only the paths
// that this workspace may read.
func (w *Workspace) History(ctx context.Context, req HistoryRequest) (*Records, error) {
	page, err := w.engine.History(ctx, engine.HistoryRequest(req))
	if err != nil {
		return nil, newError(ctx, err)
	}
	newRecord := func(r engine.Record) Record {
		return Record{Change: *newChange(ctx, &r.Change), Time: r.Time, Operation: r.Operation, UndoneBy: r.UndoneBy}
	}
	return &Records{Records: convertAll(page.Records, newRecord), More: page.More}, nil
}

// UndoRequest selects the change to revert.
type UndoRequest struct {
	// ID names the change. If it is empty, that is the latest one made through this Workspace that is
	// no undo and has not been undone. Undoing an undo redoes.
	ID string
	// Anyone widens an empty ID to the changes of every process.
	Anyone bool
	DryRun bool
}

// Undo reverts a change, as a new change. Where a file has changed since, it keeps the later work or
// fails with [CodeStale]. The present roots and options apply.
func (w *Workspace) Undo(ctx context.Context, req UndoRequest) (*Change, error) {
	change, err := w.engine.Undo(ctx, engine.UndoRequest(req))
	return newChange(ctx, change), newError(ctx, err)
}
