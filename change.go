package filewright

import (
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Change is what a call changed, or in a dry run would change.
type Change struct {
	// ID names the change for Undo. It is empty in a dry run, with no history, and if nothing changed.
	ID string
	// Undoes is the ID of the change that this one reverts, if it is an undo. Of several, it is the latest.
	// It is empty if the undo leaves a part of each.
	Undoes string
	// Reverts is set by [Workspace.Revert]. It has the changes that it takes back, oldest first. Partial is set if
	// it leaves a part of any.
	Reverts []string
	Partial bool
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
	// Diffs has the diffs of Files in their parts, for each file that has one.
	Diffs []FileDiff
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
	// in the results of Move, Copy and Delete, and by default of Write. It has no hunks if the content
	// is not text, or the diffs before it come to 16 MiB.
	Diff string
	// Added and Removed count the lines of Diff. For a Write that has none, they count all the lines of the
	// content, and all the lines of text that it was written over.
	Added, Removed int
	// OldSize is set by Write. It is the size that the file had before.
	OldSize int64
	// Replaced counts the matches that Replace changed.
	Replaced int
}

// FileDiff is the Diff of a [FileChange] in its parts: that is Header and then the Text of each hunk.
type FileDiff struct {
	// File is the index of the file in the change's Files.
	File   int
	Header string
	Hunks  []Hunk
}

// Hunk is one "@@" section of a diff.
type Hunk struct {
	// The hunk covers OldLines lines from OldStart on in the old text, context included, and
	// likewise in the new. Lines count from 1, also where it covers none.
	OldStart, OldLines, NewStart, NewLines int
	// Text is the "@@" line and the rows below it.
	Text string
	// Runs are the changed lines.
	Runs []Run
}

// Run is one unbroken run of changed lines. Its texts are whole lines with their endings.
type Run struct {
	// OldLine and NewLine are where it starts in the old text and in the new, counted from 1.
	OldLine, NewLine int
	// Removed is replaced by Added. One of them may be empty.
	Removed, Added string
	// Above and Below are the unchanged lines next to it, or empty at an end of the file.
	Above, Below string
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

// Problem is an error in a file's code.
type Problem struct {
	Path string
	// Line and Column count from 1, the column in characters.
	Line, Column int
	// Source is "syntax", or the name of a language server.
	Source  string
	Message string
	// Text is the line, or the part of it near the column.
	Text string
}

// String returns the place, source and message on one line, and the text indented on another.
func (p Problem) String() string { return engine.Problem(p).String() }

// newChange turns a change of the engine into the public one, with notes in the words of the caller. Nil stays nil.
func newChange(ctx context.Context, change *engine.Change) *Change {
	if change == nil {
		return nil
	}
	public := &Change{
		ID: string(change.ID), Undoes: string(change.Undoes), Hash: change.Hash, Tier: change.Tier, Digest: change.Digest,
		Reverts: convertAll(change.Reverts, func(id history.ID) string { return string(id) }), Partial: change.Partial,
		Files:    convertAll(change.Files, newFileChange),
		Notes:    wording.All(change.Notes, wording.Of(ctx)),
		Problems: convertAll(change.Problems, func(p engine.Problem) Problem { return Problem(p) }),
	}
	for i, file := range change.Files {
		if file.Diff != "" {
			public.Diffs = append(public.Diffs, FileDiff{File: i, Header: file.DiffHeader, Hunks: convertAll(file.Hunks, newHunk)})
		}
	}
	return public
}

func newFileChange(f engine.FileChange) FileChange {
	return FileChange{
		Action: Action(f.Action), Type: EntryType(f.Kind), Path: f.Path, From: f.From, Hash: f.Hash, Size: f.Size,
		Diff: f.Diff, Added: f.Added, Removed: f.Removed, Replaced: f.Replaced, OldSize: f.OldSize,
	}
}

func newHunk(h text.Hunk) Hunk {
	return Hunk{
		OldStart: h.OldStart, OldLines: h.OldLines, NewStart: h.NewStart, NewLines: h.NewLines, Text: h.Text,
		Runs: convertAll(h.Runs, func(r text.Run) Run { return Run(r) }),
	}
}

// convertAll converts each item of a list. An empty list gives nil.
func convertAll[From, To any](items []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
