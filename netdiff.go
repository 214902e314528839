package filewright

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

// Selection picks recorded changes. Each field that is set narrows it, and the zero value picks all in the
// workspace. A change that is [Record].Unconfirmed is picked only by IDs.
type Selection struct {
	// IDs name changes. Here and in From, any part of an ID that only one change has will do.
	IDs []string
	// From leaves out the changes before the one that it names. "start" is the first one made through this Workspace.
	From string
	// Since leaves out the changes before a time.
	Since time.Time
	// Group is the Key of a conversation or of a turn.
	Group string
	// Own leaves out the changes that were made neither through this Workspace, nor in the conversation of the
	// context's [Origin], nor by the conversation or server of the change that From names.
	Own bool
	// Paths leaves out all but these files and folders. A renamed file goes by either name.
	Paths []string
	// AsMade has a [NetDiff] show the changes even where they have been undone since.
	AsMade bool
}

// Group is a conversation, or one of its turns. Changes that have no conversation are grouped by their server.
// Those that have neither, as in the shell, are grouped by their client until a pause of half an hour. An undo
// of that last kind is in no group: it counts where the changes that it reverts do.
type Group struct {
	// Key selects the group. It is safe in a URL, and stays the same as the group grows.
	Key string
	// Origin is that of its first change.
	Origin Origin
	// Start and End are the times of its first and its last change.
	Start, End time.Time
	// Changes counts those of its changes that altered files and do not undo others of it. Of those,
	// Undone have been undone whole, and Unconfirmed others are left out of its net diff.
	Changes, Undone, Unconfirmed int
	// Turns are a conversation's, the one with the latest change first. There are none if the client does not tell them apart.
	Turns []Group
}

// Conversations lists the groups that have a change in the workspace, the one with the latest change first.
// It reads the start of each record once in a Workspace's life, so calling it again is cheap.
func (w *Workspace) Conversations(ctx context.Context) ([]Group, error) {
	groups, err := w.engine.Conversations(ctx)
	return convertAll(groups, newGroup), newError(ctx, err)
}

func newGroup(g engine.Group) Group {
	return Group{
		Key: g.Key, Origin: Origin(g.Origin), Start: g.Start, End: g.End,
		Changes: g.Changes, Undone: g.Undone, Unconfirmed: g.Unconfirmed, Turns: convertAll(g.Turns, newGroup),
	}
}

// HistoryMark returns a text that differs once any process has recorded or confirmed a change, in any workspace.
// It reads no record, so it can be polled.
func (w *Workspace) HistoryMark() string { return w.engine.HistoryMark() }

// NetDiff is what some changes did, taken together. What has been undone is not in it, whoever undid it.
// Nor are the edits that others made in between, except where a file's Notes say so.
// It does not change once it is made, and is safe for concurrent use.
type NetDiff struct {
	// Files are sorted by path. A folder is listed only if it is empty, or its mode changed.
	Files []NetFile
	// Notes say which changes were left out, and what commands did that no record holds.
	Notes []string
	// Ref stands for the whole diff in a [RevertRequest].
	Ref string

	inner *engine.NetDiff
}

// NetFile is one file of a [NetDiff].
type NetFile struct {
	// Action, Type, Path, From, Size, OldSize, Added and Removed are set.
	FileChange
	// OldMode and Mode are the permissions before and after, and 0 where there is no entry.
	OldMode, Mode fs.FileMode
	// Binary is set if either side is not text. Secret is set if the content may not be shown, and Missing if it
	// is no longer kept or has over 16 MiB. With one of those two, the [NetDetail] has no content.
	Binary, Secret, Missing bool
	// Notes say that others edited the file in between, or that its encoding changed.
	Notes []string
	// Ref stands for the file's part in a [RevertRequest].
	Ref string
}

// NetDetail is the content of a [NetFile]. A file that was only renamed may have none.
type NetDetail struct {
	// Old and New are the bytes before and after. For a link, they are its target.
	Old, New string
	// OldText and NewText are the same decoded, with their line endings and without a BOM. They are empty for a binary file.
	OldText, NewText string
	// Header and then the Text of each of Hunks is the file's diff, for reading. The hunks are of the decoded texts.
	Header string
	Hunks  []NetHunk
	// Changes are those that made the file's diff, oldest first, without their Files.
	Changes []Record
}

// NetHunk is a hunk, with the changes behind it.
type NetHunk struct {
	Hunk
	// Changes are indexes into the Changes of the [NetDetail].
	Changes []int
	// Ref stands for the hunk in a [RevertRequest]. It stays valid while other hunks come and go.
	Ref string
}

// NetDiff works out what the selected changes did. It fails with [CodeNotFound] for an unknown ID or group,
// and with [CodeAmbiguous] for a part of an ID that several have.
func (w *Workspace) NetDiff(ctx context.Context, selection Selection) (*NetDiff, error) {
	inner, err := w.engine.NetDiff(ctx, engine.Selection(selection))
	if err != nil {
		return nil, newError(ctx, err)
	}
	files := convertAll(inner.Files, func(f *engine.NetFile) NetFile {
		return NetFile{
			FileChange: newFileChange(f.FileChange), OldMode: f.OldMode, Mode: f.Mode,
			Binary: f.Binary, Secret: f.Secret, Missing: f.Missing, Notes: wording.All(f.Notes, wording.Of(ctx)), Ref: f.Ref,
		}
	})
	return &NetDiff{Files: files, Notes: wording.All(inner.Notes, wording.Of(ctx)), Ref: inner.Ref, inner: inner}, nil
}

// Detail returns the content and hunks of the file with the given index.
func (d *NetDiff) Detail(ctx context.Context, file int) (*NetDetail, error) {
	inner, err := d.inner.Detail(ctx, file)
	if err != nil {
		return nil, newError(ctx, err)
	}
	return &NetDetail{
		Old: inner.Old, New: inner.New, OldText: inner.OldText, NewText: inner.NewText, Header: inner.Header,
		Hunks:   convertAll(inner.Hunks, func(h engine.NetHunk) NetHunk { return NetHunk{newHunk(h.Hunk), h.Changes, h.Ref} }),
		Changes: newRecords(ctx, inner.Changes),
	}, nil
}

// WritePatch writes the whole diff for "git apply": with the files' own bytes, and git's binary patches. It leaves
// out secrets and content that is no longer kept, and returns a note for each such file.
func (d *NetDiff) WritePatch(ctx context.Context, out io.Writer) (notes []string, _ error) {
	leftOut, err := d.inner.WritePatch(ctx, out)
	return wording.All(leftOut, wording.Of(ctx)), newError(ctx, err)
}

// RevertRequest says what to take back.
type RevertRequest struct {
	Selection
	// Ref, if set, is that of the selection's [NetDiff], or of one of its files or hunks, and only that is
	// taken back. If the diff has moved on and has no such part, Revert fails with [CodeStale].
	Ref string
	// DryRun tries all that the real run would, and writes nothing.
	DryRun bool
}

// Revert takes back what the selected changes did, as one new change, and keeps all other work. If that cannot be
// done everywhere, it changes nothing and fails with [CodeStale]. If nothing is left to take back, it fails with
// [CodeNotFound] or [CodeAlreadyApplied]. Undoing the new change brings it all back.
func (w *Workspace) Revert(ctx context.Context, req RevertRequest) (*Change, error) {
	change, err := w.engine.Revert(ctx, engine.RevertRequest{Selection: engine.Selection(req.Selection), Ref: req.Ref, DryRun: req.DryRun})
	return newChange(ctx, change), newError(ctx, err)
}

// Clash is a place where later edits of the same lines stand in the way of an Undo or Revert. errors.As finds
// a *Clash in such an error. Its fields are:
//
//	type Clash struct {
//		Path string
//		Line int    // where the place starts in the file as it is now
//		Now  string // the place's lines as they are,
//		After, Before string // as the change left them, and as they were before it
//	}
type Clash = fault.Clash
