package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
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
	var change *history.Change
	if strings.TrimSpace(req.ID) != "" {
		change, err = e.namedChange(ctx, paths, req.ID)
	} else {
		e.undoing.Lock()
		defer e.undoing.Unlock()
		change, err = e.latestChange(ctx, paths, req.Anyone)
	}
	if err != nil {
		return nil, err
	}
	op, err := e.undoOperation(change, paths)
	if err != nil {
		return nil, err
	}
	op.dryRun = req.DryRun
	undo, err := e.apply(ctx, op)
	if err == nil {
		undo.Notes = append(undo.Notes, observedRemarks(change, paths)...)
	}
	return undo, err
}

// undoOperation returns the operation that reverts one change whole.
func (e *Engine) undoOperation(change *history.Change, paths *workspace.Workspace) (operation, error) {
	past, withheld := txn.Recall(change, paths)
	if withheld != "" {
		return operation{}, withheldError(withheld, change.ID)
	}
	if change.Observed != nil && past.Empty() {
		return operation{}, showingNotes(fault.New(fault.NotFound, "change %s holds no files, so nothing of it can be undone.", change.ID), observedRemarks(change, paths))
	}
	if err := e.pipeline.CheckStillThere(past); err != nil {
		return operation{}, err
	}
	op := operation{label: txn.UndoLabel, diffs: true, undoes: change.ID}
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
	return op, nil
}

func withheldError(withheld fault.Code, id history.ID) error {
	if withheld == fault.Denied {
		return fault.New(withheld, "change %s also touched paths that %s hides, and is undone whole or not at all. Ask the user to undo it without that flag.", id, wording.Deny)
	}
	return fault.New(fault.OutsideWorkspace, "change %s also touched paths that this workspace may not use, and is undone whole or not at all. Ask the user to undo it with all its roots.", id)
}

func alreadyUndone(listed history.Listed) error {
	return fault.New(fault.AlreadyApplied, "change %s has been undone already, by %s. To redo it, undo that one.", listed.ID, listed.UndoneBy)
}

func (e *Engine) namedChange(ctx context.Context, paths *workspace.Workspace, name string) (*history.Change, error) {
	id, err := e.resolveID(ctx, paths, name)
	if err != nil {
		return nil, err
	}
	for listed, err := range e.pipeline.Store.Changes(id) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		if listed.ID != id {
			continue
		}
		change, err := e.load(listed, true)
		if err != nil {
			return nil, err
		}
		// An undo that found nothing to do has no paths at all, and can still be named.
		result, withheld := txn.Recall(change, paths)
		elsewhere := withheld != "" || change.Observed != nil && len(observedRemarks(change, paths)) == 0
		if result.Empty() && elsewhere {
			break
		}
		if listed.UndoneBy != "" {
			return nil, alreadyUndone(listed)
		}
		return change, nil
	}
	return nil, e.unknownChange(id)
}

// latestChange returns the latest change in the workspace that is no undo and is not undone: anyone's,
// or this engine's own. It never passes over one that it cannot read, since the caller may mean that one.
func (e *Engine) latestChange(ctx context.Context, paths *workspace.Workspace, anyone bool) (*history.Change, error) {
	var oldest history.ID
	own := e.memory.ownChanges() // those that the listing has yet to show
	switch {
	case anyone && e.config.NoHistory:
		return nil, fault.New(fault.NotFound, "%s is set, so the latest change may not be the latest one recorded. Name a change by its id.", wording.NoHistory)
	case anyone:
		if err := e.pipeline.CheckLatestIsMeant(paths); err != nil {
			return nil, err
		}
	case len(own) == 0:
		oldest = history.NewID()
	default:
		oldest = own[0]
	}
	for listed, err := range e.pipeline.Store.Changes(oldest) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		if !anyone {
			at, isOwn := slices.BinarySearch(own, listed.ID)
			if !isOwn {
				continue
			}
			if at < len(own)-1 {
				return nil, fault.New(fault.IO, "the record of change %s is missing, so nothing was undone. Name a change by its id.", own[len(own)-1])
			}
			own = own[:at]
		}
		if listed.Undoes != "" || listed.UndoneBy != "" {
			continue
		}
		change, err := e.load(listed, true)
		if err != nil {
			return nil, fault.From(err).Showing(wording.Plain(" Nothing was undone; for an earlier change, give its id."))
		}
		// An interrupted undo reverts nothing, and yet is no change to step back through.
		if result, _ := txn.Recall(change, paths); result.Empty() || change.Label == txn.UndoLabel {
			continue
		}
		if !e.pipeline.Store.Unconfirmed(&change.Record) {
			return change, nil
		}
		if e.isLatest(ctx, paths, change.ID) {
			return nil, fault.New(fault.Ambiguous, "the latest change, %s, is from a command that never reported its end, so it may hold the user's own edits. Nothing was undone.", change.ID).
				Try("look at it with %s and that id", wording.History).Try("give the id of the change to undo")
		}
	}
	if anyone {
		return nil, fault.New(fault.NotFound, "no change is left to undo in this workspace.%s", e.noHistoryHint())
	}
	return nil, fault.New(fault.NotFound, "no change of this server's is left to undo. For an earlier one, take its id from the history.%s", e.noHistoryHint())
}

// isLatest reports whether the workspace has no record after the given one. In doubt, it has none.
func (e *Engine) isLatest(ctx context.Context, paths *workspace.Workspace, id history.ID) bool {
	log, _ := e.logSince(ctx, paths, id)
	return len(log) <= 1
}
