package filewright

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

const defaultHistoryResults = 20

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
	if req.Offset < 0 || req.MaxResults < 0 {
		return nil, fault.New(fault.InvalidArgument, "offset and maxResults cannot be negative. Offsets count from 0.")
	}
	paths := w.settled(ctx)
	scopes, err := historyScopes(paths, req.Path)
	if err != nil {
		return nil, err
	}
	id, oldest := history.ID(strings.TrimSpace(req.ID)), history.FirstIDAt(req.Since)
	if id != "" && !id.Valid() {
		return nil, w.unknownChange(id)
	}
	page, skip := &Records{}, req.Offset
	for listed, err := range w.engine.Store.Changes(max(oldest, id)) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		if id != "" && listed.ID != id {
			continue
		}
		change, err := w.load(listed, id != "")
		if err != nil {
			return nil, err
		}
		result, _ := txn.Recall(change, paths)
		if narrowResult(result, scopes); result.Empty() {
			continue
		}
		if skip--; skip >= 0 && id == "" {
			continue
		}
		if page.More = len(page.Records) == cmp.Or(req.MaxResults, defaultHistoryResults); page.More {
			break
		}
		if req.Diffs && listed.Undoes != "" {
			w.engine.BorrowRestored(result, listed.Undoes)
		}
		record := Record{Change: *describe(result, nil, req.Diffs), Time: listed.ID.Time(), Operation: change.Label, UndoneBy: string(listed.UndoneBy)}
		record.Undoes = string(listed.Undoes)
		page.Records = append(page.Records, record)
	}
	if id != "" && len(page.Records) == 0 && req.Path == "" {
		return nil, w.unknownChange(id)
	}
	return page, nil
}

// load reads a listed change. A damaged one is an error if it was asked for, and otherwise empty.
func (w *Workspace) load(listed history.Listed, asked bool) (*history.Change, error) {
	change, err := w.engine.Store.Load(listed)
	switch {
	case err == nil:
		return change, nil
	case !errors.Is(err, history.ErrDamaged):
		return nil, fault.System(err, "read", "the history")
	case asked:
		return nil, fault.Wrap(err, fault.IO, "the record of change %s is damaged, so it cannot be shown or undone. Restore the files from elsewhere.", listed.ID)
	}
	return &history.Change{}, nil
}

// historyScopes returns what a path may mean: a link's own changes, and its target's.
func historyScopes(paths *workspace.Workspace, name string) ([]string, error) {
	if name == "" {
		return nil, nil
	}
	entry, err := paths.ResolveEntry(name)
	if err != nil {
		return nil, err
	}
	scopes := []string{entry.Abs()}
	if target, err := paths.Resolve(name); err == nil {
		scopes = append(scopes, target.Abs())
	}
	return scopes, nil
}

// narrowResult drops what lies outside all scopes, if there are any. A moved folder concerns all inside it.
func narrowResult(result *txn.Result, scopes []string) {
	if scopes == nil {
		return
	}
	concerns := func(p workspace.Path, moved bool) bool {
		return slices.ContainsFunc(scopes, func(scope string) bool {
			_, below := workspace.Below(scope, p.Abs())
			_, above := workspace.Below(p.Abs(), scope)
			return below || moved && above
		})
	}
	result.Nodes = slices.DeleteFunc(result.Nodes, func(n *txn.Node) bool {
		return !concerns(n.Path, false) && (n.From == nil || !concerns(n.From.Path, false))
	})
	if move := result.Move; move != nil && !concerns(move.From, true) && !concerns(move.To, true) {
		result.Move = nil
	}
}

func (w *Workspace) unknownChange(id history.ID) error {
	return fault.New(fault.NotFound, "this workspace has no change %q; it may have expired. List the history for the ids.%s", text.Clip(string(id), 40), w.noHistoryHint())
}

func (w *Workspace) noHistoryHint() string {
	if w.options.NoHistory {
		return " --no-history is set, so new changes are not kept."
	}
	return ""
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
	paths, err := w.writable(ctx)
	if err != nil {
		return nil, err
	}
	if req.ID == "" {
		w.undoing.Lock()
		defer w.undoing.Unlock()
	}
	change, err := w.changeToUndo(ctx, paths, req)
	if err != nil {
		return nil, err
	}
	past, withheld := txn.Recall(change, paths)
	if withheld == fault.Denied {
		return nil, fault.New(withheld, "change %s also touched paths that --deny hides, and is undone whole or not at all. Ask the user to undo it without that flag.", change.ID)
	} else if withheld != "" {
		return nil, fault.New(fault.OutsideWorkspace, "change %s also touched paths that this workspace may not use, and is undone whole or not at all. Ask the user to undo it with all its roots.", change.ID)
	}
	if err := w.engine.CheckStillThere(past); err != nil {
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
	return w.apply(ctx, op)
}

func (w *Workspace) changeToUndo(ctx context.Context, paths *workspace.Workspace, req UndoRequest) (*history.Change, error) {
	id, own := history.ID(strings.TrimSpace(req.ID)), w.memory.ownChanges()
	oldest := id
	switch {
	case id != "" && !id.Valid():
		return nil, w.unknownChange(id)
	case id == "" && req.Anyone && w.options.NoHistory:
		return nil, fault.New(fault.NotFound, "--no-history is set, so the latest change may not be the latest one recorded. Name a change by its id.")
	case id == "" && !req.Anyone && len(own) == 0:
		oldest = history.NewID()
	case id == "" && !req.Anyone:
		oldest = own[0]
	}
	for listed, err := range w.engine.Store.Changes(oldest) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		_, isOwn := slices.BinarySearch(own, listed.ID)
		if listed.ID != id && (id != "" || listed.Undoes != "" || listed.UndoneBy != "" || !isOwn && !req.Anyone) {
			continue
		}
		change, err := w.load(listed, id != "" || isOwn)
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
		return nil, w.unknownChange(id)
	}
	if req.Anyone {
		return nil, fault.New(fault.NotFound, "no change is left to undo in this workspace.%s", w.noHistoryHint())
	}
	return nil, fault.New(fault.NotFound, "no change of this server's is left to undo. For an earlier one, take its id from the history.%s", w.noHistoryHint())
}
