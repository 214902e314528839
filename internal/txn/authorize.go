package txn

import (
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// authorize judges a plan by its effects, so the rules hold whichever tool made it.
func (tx *Tx) authorize() error {
	result := tx.Result()
	if result.Move != nil && !tx.engine.Rights.Move {
		return lacksRight("move", result.Move.From)
	}
	origins := map[*Node]bool{}
	for _, n := range tx.nodes {
		origins[n.From] = true
	}
	var before, after int64
	for _, n := range result.Nodes {
		if err := n.checkPolicy(); err != nil {
			return err
		}
		if err := tx.engine.Rights.check(n, origins[n]); err != nil {
			return err
		}
		if err := n.checkPermissions(); err != nil {
			return err
		}
		before += n.Before.Size
		// A deleted file that comes back is in the history already, and is not stored again.
		if !n.After.recalled || n.Before.Kind == disk.File {
			after += n.After.Size
		}
	}
	return tx.checkSize(max(before, after))
}

// checkSize refuses a change whose old or new files are more than the history keeps.
func (tx *Tx) checkSize(size int64) error {
	limit := tx.engine.Store.MaxSize()
	if !tx.engine.KeepHistory || size <= limit {
		return nil
	}
	return fault.New(fault.TooLarge, "the change comes to %s, and the history keeps %s, so it could not be undone.", text.Size(size), text.Size(limit)).
		Try("make it in parts").Try("ask the user to raise %s or set %s", wording.HistorySize, wording.NoHistory)
}

func (n *Node) checkPolicy() error {
	access, isDir := workspace.Alter, n.Before.Kind == disk.Dir
	if n.Before.Kind == disk.Absent {
		access, isDir = workspace.Create, n.After.Kind == disk.Dir
	} else if n.reverts && n.After.Kind == disk.Absent {
		access = workspace.Create // whoever could make it may take it back
	}
	if n.Carried || n.observed {
		access = workspace.Carry
	}
	if err := n.Path.CheckWrite(access, isDir); err != nil || !isDir || !n.leaves() || !n.arrives() {
		return err
	}
	return n.Path.CheckWrite(access, false)
}

// check judges what becomes of a path's old entry, and where its new one comes from. movedAway tells
// whether the old one lives on at another path.
func (r Rights) check(n *Node, movedAway bool) error {
	existed, exists, movedIn := n.Before.Kind != disk.Absent, n.After.Kind != disk.Absent, n.From != nil
	replaced := n.swapped() || movedAway || movedIn
	// A folder that only serves a move needs no right of its own.
	deleted := existed && replaced && !movedAway && (!n.forMove || n.Before.Kind != disk.Dir)
	created := exists && replaced && !movedIn && (!n.forMove || n.After.Kind != disk.Dir)
	switch {
	case !r.Move && (movedAway || movedIn || n.forMove):
		return lacksRight("move", n.Path)
	case !r.Delete && deleted:
		return lacksRight("delete", n.Path)
	case !r.Create && created:
		return lacksRight("create", n.Path)
	case !r.Edit && (!replaced || movedIn && differ(n.From.Before, n.After)):
		return lacksRight("edit", n.Path)
	}
	return nil
}

func lacksRight(verb string, p workspace.Path) error {
	return fault.New(fault.Denied, "this server may not %s %s.", verb, p).Try("leave it").Try("ask the user to add %s", wording.Flag("--allow-"+verb))
}

// checkPermissions refuses what a rename would get away with, but a plain write or delete would not.
func (n *Node) checkPermissions() error {
	switch {
	case n.Before.Kind == disk.File && n.After.Kind == disk.File && !n.reverts && !n.renewed:
		return n.CheckWritable()
	case n.Before.Kind == disk.Dir && len(n.names) > 0 && !n.info.Owned() && !disk.Writable(n.abs):
		return fault.New(fault.Denied, "the folder %s belongs to another user, so it cannot be emptied. Ask the user to delete it.", n.Path)
	}
	return nil
}

// CheckWritable returns an error if the file on disk is read-only. That holds for root too.
func (n *Node) CheckWritable() error {
	switch {
	case n.Before.Kind != disk.File:
	case n.info.Mode&0o222 == 0:
		return fault.New(fault.Denied, "%s is read-only (mode %04o). If it should change, ask the user to make it writable.", n.Path, n.info.Mode.Perm())
	case !disk.Writable(n.abs):
		return fault.New(fault.Denied, "%s is read-only to this process: it is another user's, or locked, or on a read-only file system. "+
			"If it should change, ask the user to make it writable.", n.Path)
	}
	return nil
}
