package filewright

import (
	"context"
	"time"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/wording"
)

// HistoryRequest selects recorded changes.
type HistoryRequest struct {
	// ID selects one change. Any part of an ID that only one change has will do, here and wherever one is taken.
	ID string
	// Path selects the changes to a file, or to anything in a folder, and shows only those paths of each.
	Path string
	// Since leaves out earlier changes.
	Since time.Time
	// MaxResults is 20 if 0.
	Offset, MaxResults int
	// Diffs asks for the diff of each file.
	Diffs bool
	// From leaves out the changes before the one that it names. "start" is the first one made through this Workspace.
	From string
}

// Record is a change in the history.
type Record struct {
	Change
	Time time.Time
	// Operation is "edit", "write", "patch", "replace", "move", "copy", "delete", "mkdir" or "undo".
	// For a change that another program made, it is "command".
	Operation string
	Origin    Origin
	// Own is set if the change was made through this Workspace.
	Own bool
	// Unconfirmed is set if a command never reported its end, so that the change may hold a person's
	// edits. It is undone only when it is named by its ID.
	Unconfirmed bool
	// UndoneBy is the ID of the undo that reverted the change, unless that was undone in turn.
	UndoneBy string
	// Interrupted is set if other programs got in the change's way, so that it may stand only in part.
	// Undo takes back what there is of it. An interrupted undo does not count as one: its Undoes is empty.
	Interrupted bool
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
	return &Records{Records: newRecords(ctx, page.Records), More: page.More}, nil
}

func newRecords(ctx context.Context, records []engine.Record) []Record {
	return convertAll(records, func(r engine.Record) Record {
		return Record{
			Change: *newChange(ctx, &r.Change), Time: r.Time, Operation: r.Operation, Origin: Origin(r.Origin),
			Own: r.Own, UndoneBy: r.UndoneBy, Interrupted: r.Interrupted, Unconfirmed: r.Unconfirmed,
		}
	})
}

// Notices returns a sentence or two about each interrupted change that has been recovered in the roots:
// whether it was taken back, is complete, or was left half made. Any method may recover one, so call
// this after each and show the user what it returns. A notice is kept until one caller, in any process,
// has had it.
func (w *Workspace) Notices(ctx context.Context) []string {
	return wording.All(w.engine.Notices(), wording.Of(ctx))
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
