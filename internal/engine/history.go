package engine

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
	"github.com/filewright/filewright/internal/wording"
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
	Origin    history.Origin
	// Own is set if the change was made through this Workspace.
	Own bool
	// Unconfirmed is set if a command never reported its end, so that the change may hold a person's
	// edits. It is undone only when it is named by its ID.
	Unconfirmed bool
	// UndoneBy is the ID of the undo that reverted the change, unless that was undone in turn.
	UndoneBy string
	// Interrupted is set if the change may stand only in part.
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
func (e *Engine) History(ctx context.Context, req HistoryRequest) (*Records, error) {
	if req.Offset < 0 || req.MaxResults < 0 {
		return nil, fault.New(fault.InvalidArgument, "%s and %s cannot be negative. Offsets count from 0.", wording.Offset, wording.MaxResults)
	}
	paths := e.Settled(ctx)
	scopes, err := historyScopes(paths, req.Path)
	if err != nil {
		return nil, err
	}
	var id history.ID
	if strings.TrimSpace(req.ID) != "" {
		id, err = e.resolveID(ctx, paths, req.ID)
		if err != nil {
			return nil, err
		}
	}
	from, err := e.resolveFrom(ctx, paths, req.From)
	if err != nil {
		return nil, err
	}
	if from != "" && !isStart(req.From) && e.pipeline.Store.Find(from) == nil {
		return nil, e.unknownChange(from)
	}
	page, skip, own := &Records{}, req.Offset, e.memory.ownChanges()
	for listed, err := range e.pipeline.Store.Changes(max(history.FirstIDAt(req.Since), from, id)) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		if id != "" && listed.ID != id {
			continue
		}
		change, err := e.load(listed, id != "")
		if err != nil {
			return nil, err
		}
		result, withheld := txn.Recall(change, paths)
		origin, remarks := shownOrigin(change, result, withheld, paths), observedRemarks(change, paths)
		narrowResult(result, scopes)
		onlyRemarks := scopes == nil && len(remarks) > 0 // as after "rm -rf node_modules"
		if result.Empty() && !onlyRemarks {
			continue
		}
		skip--
		if skip >= 0 && id == "" {
			continue
		}
		if len(page.Records) == cmp.Or(req.MaxResults, defaultHistoryResults) {
			page.More = true
			break
		}
		if req.Diffs {
			txn.BorrowRestored(result, e.loadAll(change.TakesBack()))
		}
		record := Record{Change: *describe(result, nil, req.Diffs), Time: listed.ID.Time(), Operation: change.Label, UndoneBy: string(listed.UndoneBy)}
		record.tellReverted(listed.Undoes, change.Reverts)
		record.Interrupted = change.Interrupted
		_, record.Own = slices.BinarySearch(own, listed.ID)
		record.Origin, record.Unconfirmed, record.Notes = origin, e.pipeline.Store.Unconfirmed(&change.Record), remarks
		page.Records = append(page.Records, record)
	}
	if id != "" && len(page.Records) == 0 && req.Path == "" {
		return nil, e.unknownChange(id)
	}
	return page, nil
}

// load reads a listed change. A damaged one is an error if it was asked for, and otherwise empty.
func (e *Engine) load(listed history.Listed, asked bool) (*history.Change, error) {
	change, err := e.pipeline.Store.Load(listed)
	switch {
	case err == nil:
		return change, nil
	case !errors.Is(err, history.ErrDamaged):
		return nil, fault.System(err, "read", "the history")
	case asked:
		return nil, damagedRecord(listed.ID)
	}
	return &history.Change{}, nil
}

func damagedRecord(id history.ID) error {
	return fault.Wrap(history.ErrDamaged, fault.IO, "the record of change %s is damaged, so it cannot be shown or undone. Restore the files from elsewhere.", id)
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

func (e *Engine) unknownChange(id history.ID) error {
	return fault.New(fault.NotFound, "this workspace has no change %q; it may have expired. List the history for the ids.%s", text.Clip(string(id), 40), e.noHistoryHint())
}

func (e *Engine) noHistoryHint() wording.Phrase {
	if e.config.NoHistory {
		return wording.Optional(wording.Say(" %s is set, so new changes are not kept.", wording.NoHistory))
	}
	return wording.Phrase{}
}

// Notices returns what recovery has done in the roots since a caller was last told.
func (e *Engine) Notices() []wording.Phrase {
	if e.config.ReadOnly {
		return nil // they are for a caller who can act on them
	}
	return e.pipeline.Notices(e.paths.Load())
}
