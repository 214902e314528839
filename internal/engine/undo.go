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
	if id := history.ID(strings.TrimSpace(req.ID)); id != "" {
		change, err = e.namedChange(ctx, paths, id)
	} else {
		e.undoing.Lock()
		defer e.undoing.Unlock()
		change, err = e.latestChange(ctx, paths, req.Anyone)
	}
	if err != nil {
		return nil, err
	}
	past, withheld := txn.Recall(change, paths)
	if withheld == fault.Denied {
		return nil, fault.New(withheld, "change %s also touched paths that %s hides, and is undone whole or not at all. Ask the user to undo it without that flag.", change.ID, wording.Deny)
	} else if withheld != "" {
		return nil, fault.New(fault.OutsideWorkspace, "change %s also touched paths that this workspace may not use, and is undone whole or not at all. Ask the user to undo it with all its roots.", change.ID)
	}
	if err := e.pipeline.CheckStillThere(past); err != nil {
		return nil, err
	}
	op := operation{label: txn.UndoLabel, dryRun: req.DryRun, diffs: true, undoes: change.ID}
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

func (e *Engine) namedChange(ctx context.Context, paths *workspace.Workspace, id history.ID) (*history.Change, error) {
	if !id.Valid() {
		return nil, e.unknownChange(id)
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
		if result, withheld := txn.Recall(change, paths); result.Empty() && withheld != "" {
			break
		}
		if listed.UndoneBy != "" {
			return nil, fault.New(fault.AlreadyApplied, "change %s has been undone already, by %s. To redo it, undo that one.", listed.ID, listed.UndoneBy)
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
		if result, _ := txn.Recall(change, paths); !result.Empty() && change.Label != txn.UndoLabel {
			return change, nil
		}
	}
	if anyone {
		return nil, fault.New(fault.NotFound, "no change is left to undo in this workspace.%s", e.noHistoryHint())
	}
	return nil, fault.New(fault.NotFound, "no change of this server's is left to undo. For an earlier one, take its id from the history.%s", e.noHistoryHint())
}
