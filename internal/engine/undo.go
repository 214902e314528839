package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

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
// fails with a stale error. The present roots and options apply.
func (e *Engine) Undo(ctx context.Context, req UndoRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	if req.ID == "" {
		e.undoing.Lock()
		defer e.undoing.Unlock()
	}
	change, err := e.changeToUndo(ctx, paths, req)
	if err != nil {
		return nil, err
	}
	past, withheld := txn.Recall(change, paths)
	if withheld == fault.Denied {
		return nil, fault.New(withheld, "change %s also touched paths that --deny hides, and is undone whole or not at all. Ask the user to undo it without that flag.", change.ID)
	} else if withheld != "" {
		return nil, fault.New(fault.OutsideWorkspace, "change %s also touched paths that this workspace may not use, and is undone whole or not at all. Ask the user to undo it with all its roots.", change.ID)
	}
	if err := e.pipeline.CheckStillThere(past); err != nil {
		return nil, err
	}
	op := operation{label: "undo", dryRun: req.DryRun, diffs: true, undoes: change.ID}
	for _, n := range past.Nodes {
		if !n.Carried {
			op.paths = append(op.paths, n.Path)
		}
	}
	if past.Move != nil {
		op.paths = append(op.paths, past.Move.From, past.Move.To)
	}
	if roots := paths.Roots(); len(op.paths) == 0 && len(roots) > 0 {
		op.paths = []workspace.Path{{Root: roots[0], Rel: "."}}
	}
	op.plan = func(d *draft) error { return d.tx.Revert(past) }
	return e.apply(ctx, op)
}

func (e *Engine) changeToUndo(ctx context.Context, paths *workspace.Workspace, req UndoRequest) (*history.Change, error) {
	id, own := history.ID(strings.TrimSpace(req.ID)), e.memory.ownChanges()
	oldest := id
	switch {
	case id != "" && !id.Valid():
		return nil, e.unknownChange(id)
	case id == "" && req.Anyone && e.config.NoHistory:
		return nil, fault.New(fault.NotFound, "--no-history is set, so the latest change may not be the latest one recorded. Name a change by its id.")
	case id == "" && !req.Anyone && len(own) == 0:
		oldest = history.NewID()
	case id == "" && !req.Anyone:
		oldest = own[0]
	}
	for listed, err := range e.pipeline.Store.Changes(oldest) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		_, isOwn := slices.BinarySearch(own, listed.ID)
		if listed.ID != id && (id != "" || listed.Undoes != "" || listed.UndoneBy != "" || !isOwn && !req.Anyone) {
			continue
		}
		change, err := e.load(listed, id != "" || isOwn)
		if err != nil {
			return nil, err
		}
		// An undo that found nothing to do has no paths at all, and can still be named.
		if result, withheld := txn.Recall(change, paths); result.Empty() && (id == "" || withheld != "") {
			continue
		}
		if listed.UndoneBy != "" {
			return nil, fault.New(fault.AlreadyApplied, "change %s has been undone already, by %s. To redo it, undo that one.", listed.ID, listed.UndoneBy)
		}
		return change, nil
	}
	if id != "" {
		return nil, e.unknownChange(id)
	}
	if req.Anyone {
		return nil, fault.New(fault.NotFound, "no change is left to undo in this workspace.%s", e.noHistoryHint())
	}
	return nil, fault.New(fault.NotFound, "no change of this server's is left to undo. For an earlier one, take its id from the history.%s", e.noHistoryHint())
}
