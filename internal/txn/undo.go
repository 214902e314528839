package txn

import (
	"cmp"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// stored returns a state of a recorded change. Reading fails if the change did not keep its content.
func stored(change *history.Change, state history.State) *Version {
	return &Version{State: state, recalled: true, open: func() (io.ReadCloser, error) { return change.Open(state.Hash) }}
}

// Recall returns as much of a recorded change as ws lets the caller know, and if that is not all of it, why.
func Recall(change *history.Change, ws *workspace.Workspace) (result *Result, withheld fault.Code) {
	result = &Result{ID: change.ID, Interrupted: change.Interrupted}
	visible := func(abs history.Path) (workspace.Path, bool) {
		p, ok := ws.Locate(string(abs))
		if !ok {
			withheld = fault.OutsideWorkspace
		} else if p.CheckVisible() != nil {
			ok, withheld = false, cmp.Or(withheld, fault.Denied)
		}
		return p, ok
	}
	if change.Move != nil {
		from, fromOK := visible(change.Move.From)
		if to, toOK := visible(change.Move.To); fromOK && toOK {
			result.Move = &Move{From: from, To: to, Kind: change.Move.Kind}
		}
	}
	nodes := map[history.Path]*Node{}
	for _, entry := range change.Entries {
		if p, ok := visible(entry.Path); ok {
			n := &Node{
				Path: p, abs: string(entry.Path), Before: stored(change, entry.Before), After: stored(change, entry.After),
				Carried: entry.Carried, forMove: entry.Moved, renewed: entry.Renewed, unreached: entry.Unreached,
				observed: change.Observed != nil || entry.Secret,
			}
			nodes[entry.Path] = n
			result.Nodes = append(result.Nodes, n)
		}
	}
	for _, entry := range change.Entries {
		if n := nodes[entry.Path]; n != nil {
			n.From = nodes[entry.From]
		}
	}
	return result, withheld
}

// BorrowRestored lets a recalled undo show the files that it brought back. Their content is only in the
// records of the changes that it reverted, for as long as those are kept.
func BorrowRestored(undo *Result, reverted []*history.Change) {
	contents := lineage.NewContents(reverted, 0)
	for _, n := range undo.Nodes {
		if holder := contents.Holder(n.After.Hash); holder != nil && n.Before.Kind != disk.File {
			n.After = stored(holder, n.After.State)
		}
	}
}

// Revert plans the reverse of a recalled change. It keeps whatever has been done to the files since:
// it merges around that, or fails with a Stale error.
func (tx *Tx) Revert(past *Result) error {
	u := &undo{tx: tx, id: past.ID, interrupted: past.Interrupted, merged: map[*Node]*Version{}, kept: map[*Node]bool{}}
	if past.Move == nil {
		return u.revert(past.Nodes)
	}
	// What the change put in the place that its move had freed must go first.
	origin := past.Move.From.Abs()
	var first, rest []*Node
	for _, n := range past.Nodes {
		if inside(origin, n.abs) || inside(n.abs, origin) {
			first = append(first, n)
		} else {
			rest = append(rest, n)
		}
	}
	if err := u.revert(first); err != nil {
		return err
	}
	if err := u.moveBack(past.Move); err != nil {
		return err
	}
	return u.revert(rest)
}

type undo struct {
	tx *Tx
	id history.ID
	// interrupted is set if the change may stand only in part.
	interrupted bool
	// wasSecret is set if the file in hand has had the name of a secret, so that no clash may show its lines.
	wasSecret bool
	// merged holds what goes back to a past node whose file was moved away and then edited.
	merged map[*Node]*Version
	// kept are the files of which the caller has been told that later changes stay.
	kept map[*Node]bool
}

func (u *undo) stale(p workspace.Path, what, advice string) error {
	return fault.New(fault.Stale, "%s %s since change %s, so nothing was undone. %s", p, what, u.id, advice)
}

const undoLaterFirst = "Undo the later change first, or make the edit by hand."

func (u *undo) moveBack(move *Move) error {
	there, err := u.tx.Look(move.To)
	if err != nil {
		return err
	}
	home, err := u.tx.Look(move.From)
	switch {
	case err != nil:
		return err
	case there.After.Kind == disk.Absent && home.After.Kind == move.Kind:
		return nil
	case there.After.Kind != move.Kind:
		return u.stale(move.To, isGone, undoLaterFirst)
	case home.After.Kind != disk.Absent && home != there:
		return u.stale(move.From, "has been made again", "Move or delete it first.")
	}
	return u.tx.Move(there, move.From)
}

// revert takes away what the past nodes brought, from the inside out, and then brings back what they took.
func (u *undo) revert(past []*Node) error {
	now := make(map[*Node]*Node, len(past))
	for _, then := range past {
		n, err := u.tx.Look(then.Path)
		if err != nil {
			return err
		}
		n.Carried, n.forMove, n.observed = then.Carried, then.forMove, then.observed
		// A file of another size is known to be neither state without being read, however large it is.
		if n.After.Size == then.After.Size || n.After.Size == then.Before.Size {
			if err := n.After.fillHash(); err != nil {
				return explain(err, "read", n.Path)
			}
		}
		n.reverts = n.After.same(then.After) && (then.After.Meta.Masked || n.info.Mode == then.After.Meta.Mode)
		now[then] = n
	}
	// Where an interrupted change never came, there is nothing to merge around. Only if someone has
	// made the very same change there by hand is that taken back too.
	past = slices.DeleteFunc(slices.Clone(past), func(then *Node) bool { return then.unreached && !now[then].After.same(then.After) })
	for _, then := range slices.Backward(past) {
		if then.arrives() {
			if err := u.takeAway(then, now[then]); err != nil {
				return err
			}
		}
	}
	for _, then := range past {
		if err := u.bringBack(then, now[then]); err != nil {
			return err
		}
		if then.From != nil && now[then.From] != nil && now[then].Before.Kind != disk.Absent {
			now[then.From].From = now[then]
		}
	}
	return nil
}

func (u *undo) takeAway(then, n *Node) error {
	switch {
	case n.After.Kind == disk.Absent || n.After.same(then.Before) && !n.After.same(then.After):
		return nil
	case n.After.Kind == disk.Dir && then.After.Kind == disk.Dir:
		left, err := u.tx.Children(n)
		if err != nil {
			return err
		}
		if len(left) > 0 {
			u.tx.Note("The folder %s stays, since it holds newer entries.", n.Path)
			return nil
		}
	case n.After.same(then.After):
	case then.From != nil && then.From.After.Kind == disk.Absent && n.After.Kind == disk.File && then.After.Kind == disk.File:
		// The later edits go back with the file.
		merged, err := u.merge(n, n.After, then.After, then.From.Before)
		if err != nil {
			return err
		}
		u.merged[then.From] = merged
	default:
		return u.stale(n.Path, "has been changed", "Undo the later change first, or delete it yourself.")
	}
	return u.tx.drop(n)
}

func (u *undo) bringBack(then, n *Node) error {
	want := cmp.Or(u.merged[then], then.Before)
	switch {
	case want.Kind == disk.Absent || want.Kind == disk.Special:
		return nil
	case then.leaves() && n.After.same(want):
		return nil
	case n.After.Kind == disk.Absent && (then.leaves() || u.interrupted):
		// After a crash, "git clean" takes the user's untracked files along with our temporary ones.
		restored := *want
		return u.tx.put(n, &restored)
	case then.leaves():
		return u.stale(n.Path, "has been made again", "Move or delete it first.")
	case want.Kind == disk.Dir && n.After.Kind == disk.Dir:
		revertFolderMode(n, then)
		return nil
	case n.After.Kind != disk.File:
		return u.stale(n.Path, isGone, undoLaterFirst)
	}
	if err := n.loadMeta(); err != nil {
		return err
	}
	restored := *want
	if !n.After.same(then.After) && !n.After.same(want) {
		merged, err := u.merge(n, n.After, then.After, want)
		if err != nil {
			return err
		}
		restored = *merged
	}
	restored.Meta = revertMeta(n.After.Meta, then.After.Meta, want.Meta)
	n.After = &restored
	return nil
}

// revertFolderMode takes back what a past node did to a folder's mode, unless that has been set again since.
func revertFolderMode(n, then *Node) {
	if n.After.Meta.Mode == then.After.Meta.Mode {
		restored := *n.After
		restored.Meta.Mode, restored.recalled = then.Before.Meta.Mode, true
		n.After = &restored
	}
}

// revertMeta takes back what a change did to a file's metadata, and keeps what was set since.
// The time is new, or build tools would miss the change.
func revertMeta(now, after, before disk.Meta) disk.Meta {
	meta := disk.Meta{Mode: now.Mode, Owner: now.Owner, Xattrs: now.Xattrs}
	if now.Mode == after.Mode || after.Masked {
		meta.Mode = before.Mode
	}
	if !reflect.DeepEqual(after.Owner, before.Owner) || !reflect.DeepEqual(after.Xattrs, before.Xattrs) {
		meta.Owner, meta.Xattrs = before.Owner, before.Xattrs // another file had taken this one's place
	}
	return meta
}

// merge makes the change from base to want in current, which is what the file at n holds or is to hold.
func (u *undo) merge(n *Node, current, base, want *Version) (*Version, error) {
	if u.wasSecret || n.Path.CheckRead(false) != nil {
		return nil, u.stale(n.Path, "may hold secrets, and has been changed", "Ask the user to restore it.")
	}
	if current == n.After {
		if _, err := u.tx.Content(n); err != nil {
			return nil, err
		}
	}
	var raws [3]string
	allKept := true
	for i, v := range [...]*Version{base, current, want} {
		raw, kept := v.Text(u.tx.engine.MaxFileSize)
		raws[i], allKept = raw, allKept && kept
	}
	raw, clash, isText := text.OverlayFiles(raws[0], raws[1], raws[2])
	if !allKept || !isText {
		return nil, u.stale(n.Path, "cannot be merged as text, and has been changed", undoLaterFirst)
	}
	if clash != nil {
		data := &fault.Clash{Path: n.Path.Name(), Line: clash.Line, Now: clash.Ours, After: clash.Base, Before: clash.Theirs}
		return nil, fault.Wrap(data, fault.Stale, "%s has been changed at line %d since change %s, so nothing was undone. %s\nNow:\n%sAfter that change:\n%sBefore it:\n%s",
			n.Path, clash.Line, u.id, undoLaterFirst, excerpt(clash.Ours), excerpt(clash.Base), excerpt(clash.Theirs))
	}
	if !u.kept[n] {
		u.kept[n] = true
		u.tx.Note("%s had been changed since; those changes are kept.", n.Path)
	}
	meta := want.Meta
	meta.ModTime = time.Time{}
	return textVersion(raw, meta), nil
}

// excerpt indents the start of a clash.
func excerpt(lines string) string {
	const maxLines, maxLineBytes = 12, 200
	all := text.SplitLines(lines)
	if len(all) == 0 {
		return "  (no lines)\n"
	}
	var out strings.Builder
	for _, line := range all[:min(len(all), maxLines)] {
		out.WriteString("  " + text.Clip(strings.TrimRight(line, text.CRLF), maxLineBytes) + "\n")
	}
	if len(all) > maxLines {
		out.WriteString("  (" + text.Count(len(all)-maxLines, "more line") + ")\n")
	}
	return out.String()
}
