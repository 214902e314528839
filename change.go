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
	// Hash is set by Edit and Write of one file. It is the hash that the file has now, even if the
	// call changed nothing or was a dry run.
	Hash string
	// Notes are sentences that the caller should see: a tolerance used, a hard link split, and the like.
	Notes []string
	// Problems are the errors that the change introduced, as far as they were looked for.
	Problems []Problem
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
	// From is the old path of a [ActionRenamed] entry.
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
	// Replaced counts the matches that Replace changed.
	Replaced int
}

// Action says how a path changed, by git's letter for it.
type Action string

// The actions.
const (
	ActionAdded    Action = "A"
	ActionModified Action = "M"
	ActionDeleted  Action = "D"
	ActionRenamed  Action = "R"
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
	// authored is set if the caller wrote the new text, which is then checked and formatted.
	authored bool
	undoes   history.ID
	// plan may run several times, each time on a fresh draft.
	plan func(d *draft) error
}

// draft is one attempt to plan an operation.
type draft struct {
	tx    *txn.Tx
	texts map[*txn.Node]*textChange
	tier  string
	// subject is the file of an edit or write that has only one.
	subject *txn.Node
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
