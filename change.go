package filewright

import (
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// Change is what a call changed, or in a dry run would change.
type Change struct {
	// ID names the change for Undo. It is empty in a dry run, with no history, and if nothing changed.
	ID string
	// Undoes is the ID of the change that this one reverts, if it is an undo.
	Undoes string
	// Files are the paths that differ, sorted. A renamed folder stands for all that is in it.
	Files []FileChange
	// Notes are sentences that the caller should see: a tolerance used, a hard link split, and the like.
	Notes []string
	// Tier names the loosest kind of matching that placed an edit, such as "exact".
	Tier string
	// Digest is set for [Options].Confirm. Two changes have the same one only if they turn the same
	// files into the same files.
	Digest string
}

// FileChange is the change of one path.
type FileChange struct {
	Action Action
	Type   EntryType
	Path   string
	// From is the old path of a [Renamed] entry.
	From string
	// Hash and Size describe a file's new content. The hash is empty if the file was not read.
	Hash string
	Size int64
	// Diff is a unified diff. It is empty for a folder or a secret, and where diffs are not asked for:
	// in the results of Write, Move, Copy and Delete. It has no hunks if the content is not text, or
	// the diffs before it come to 16 MiB.
	Diff string
	// Added and Removed count the lines of Diff.
	Added, Removed int
}

// Action says how a path changed, by git's letter for it.
type Action string

// The actions.
const (
	Added    Action = "A"
	Modified Action = "M"
	Deleted  Action = "D"
	Renamed  Action = "R"
)

// EntryType is the type of a folder's entry.
type EntryType string

// The types.
const (
	TypeFile    EntryType = "file"
	TypeDir     EntryType = "dir"
	TypeLink    EntryType = "link"
	TypeSpecial EntryType = "special" // a FIFO, socket or device
)

// Diff returns the diffs of all files. With one root and UTF-8 files, "git apply" takes it.
func (c *Change) Diff() string {
	var diff strings.Builder
	for _, file := range c.Files {
		diff.WriteString(file.Diff)
	}
	return diff.String()
}

// operation is one call that changes files.
type operation struct {
	label  string
	paths  []workspace.Path
	dryRun bool
	diffs  bool
	undoes history.ID
	// plan may run several times, each time on a fresh draft.
	plan func(d *draft) error
}

// draft is one attempt to plan an operation.
type draft struct {
	tx    *txn.Tx
	texts map[*txn.Node]*textChange
	tier  string
}

// useTier keeps the loosest tier of a call.
func (d *draft) useTier(tier string) {
	if tiers := match.Tiers(); slices.Index(tiers, tier) > slices.Index(tiers, d.tier) {
		d.tier = tier
	}
}

// writable is settled for an operation that changes files.
func (w *Workspace) writable(ctx context.Context) (*workspace.Workspace, error) {
	if w.options.ReadOnly {
		return nil, fault.New(fault.Denied, "this workspace is read-only. Ask the user to drop --read-only.")
	}
	return w.settled(ctx), nil
}

// apply sends an operation through the write pipeline.
func (w *Workspace) apply(ctx context.Context, op operation) (*Change, error) {
	run := &application{w: w, ctx: ctx, op: op}
	req := txn.Request{Label: op.label, Undoes: op.undoes, Paths: op.paths, DryRun: op.dryRun, Plan: run.plan, Committed: w.memory.committed}
	if run.reviewed() {
		req.Review = run.review
	}
	result, err := w.engine.Run(ctx, req)
	if err != nil {
		return nil, err
	}
	change := run.change
	change.ID, change.Notes, change.Digest = string(result.ID), result.Notes, ""
	return change, nil
}

// application is an operation on its way through the pipeline.
type application struct {
	w        *Workspace
	ctx      context.Context
	op       operation
	draft    *draft
	change   *Change
	approved string // the digest of what Confirm accepted
}

func (a *application) confirmed() bool { return a.w.options.Confirm != nil && !a.op.dryRun }

// reviewed reports whether something slow must see the plan before it is carried out.
func (a *application) reviewed() bool { return a.confirmed() }

func (a *application) plan(tx *txn.Tx) error {
	a.draft = &draft{tx: tx, texts: map[*txn.Node]*textChange{}}
	err := a.op.plan(a.draft)
	switch {
	case err != nil && a.approved != "" && a.ctx.Err() == nil:
		return fault.ErrChangedWhileAsking
	case err == nil && !a.reviewed():
		a.describe()
	}
	return err
}

// describe runs before the commit, while the old content is still on disk.
func (a *application) describe() {
	a.change = describe(a.draft.tx.Result(), a.draft.texts, a.op.diffs || a.confirmed())
	a.change.Tier, a.change.Undoes = a.draft.tier, string(a.op.undoes)
}

func (a *application) review(tx *txn.Tx) error {
	a.describe()
	result := tx.Result()
	if !a.confirmed() || result.Empty() && a.approved == "" {
		return nil
	}
	a.change.Digest = result.Digest()
	if a.approved != "" {
		if a.approved != a.change.Digest {
			return fault.ErrChangedWhileAsking
		}
		return nil
	}
	if err := a.w.options.Confirm(a.ctx, a.change); err != nil {
		return err
	}
	a.approved = a.change.Digest
	return nil
}
