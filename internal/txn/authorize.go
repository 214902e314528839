package txn

import (
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// authorize judges a plan by its effects, so the rules hold whichever tool made it.
func (tx *Tx) authorize() error {
	result := tx.Result()
	if result.Move != nil && !tx.engine.Rights.Move {
		return lacksRight("move", result.Move.From)
	}
	var before, after int64
	for _, n := range result.Nodes {
		if err := n.checkPolicy(); err != nil {
			return err
		}
		if err := tx.checkRights(n); err != nil {
			return err
		}
		if err := n.checkPermissions(); err != nil {
			return err
		}
		before, after = before+n.Before.Size, after+n.After.Size
	}
	if limit := tx.engine.Store.MaxSize(); tx.engine.KeepHistory && max(before, after) > limit {
		return fault.New(fault.TooLarge, "the change comes to %s, and the history keeps %s, so it could not be undone. "+
			"Make it in parts, or ask the user to raise --history-size or set --no-history.", text.Size(max(before, after)), text.Size(limit))
	}
	return nil
}

func (n *Node) checkPolicy() error {
	access, isDir := workspace.Alter, n.Before.Kind == disk.Dir
	if n.Before.Kind == disk.Absent {
		access, isDir = workspace.Create, n.After.Kind == disk.Dir
	} else if n.reverts && n.After.Kind == disk.Absent {
		access = workspace.Create // whoever could make it may take it back
	}
	if n.Carried {
		access = workspace.Carry
	}
	if err := n.Path.CheckWrite(access, isDir); err != nil || !isDir || !n.leaves() || !n.arrives() {
		return err
	}
	return n.Path.CheckWrite(access, false)
}

func (tx *Tx) checkRights(n *Node) error {
	rights := tx.engine.Rights
	existed, exists := n.Before.Kind != disk.Absent, n.After.Kind != disk.Absent
	vacated := n.moved && (n.From == nil || tx.isOrigin(n))
	switch {
	case n.moved && !rights.Move && (n.From != nil || existed):
		return lacksRight("move", n.Path)
	case !rights.Edit && n.From != nil && !n.From.Before.same(n.After):
		return lacksRight("edit", n.Path)
	case !rights.Delete && existed && !vacated && (n.leaves() || n.From != nil):
		return lacksRight("delete", n.Path)
	case !rights.Create && exists && n.From == nil && (n.arrives() || vacated) && (!n.moved || n.After.Kind != disk.Dir):
		return lacksRight("create", n.Path)
	case !rights.Edit && existed && exists && !n.moved && !n.swapped():
		return lacksRight("edit", n.Path)
	}
	return nil
}

// isOrigin reports whether n's old content lives on at another path.
func (tx *Tx) isOrigin(n *Node) bool {
	if n.Before.Kind == disk.Absent || tx.engine.Rights.Delete {
		return false // it makes no difference, so spare the search
	}
	for _, other := range tx.nodes {
		if other.From == n {
			return true
		}
	}
	return false
}

func lacksRight(verb string, p workspace.Path) error {
	return fault.New(fault.Denied, "this server may not %s %s. Leave it, or ask the user to add --allow-%s.", verb, p, verb)
}

// checkPermissions refuses what a rename would get away with, but a plain write or delete would not.
func (n *Node) checkPermissions() error {
	switch {
	case n.Before.Kind == disk.File && n.After.Kind == disk.File && !n.reverts:
		return n.CheckWritable()
	case n.Before.Kind == disk.Dir && len(n.names) > 0 && !n.info.Owned() && !disk.Writable(n.abs):
		return fault.New(fault.Denied, "the folder %s belongs to another user, so it cannot be emptied. Ask the user to delete it.", n.Path)
	}
	return nil
}

// CheckWritable returns an error if the file on disk is read-only. That holds for root too.
func (n *Node) CheckWritable() error {
	if n.Before.Kind == disk.File && (n.info.Mode&0o222 == 0 || !disk.Writable(n.abs)) {
		return fault.New(fault.Denied, "%s is read-only (mode %04o). If it should change, ask the user to make it writable.", n.Path, n.info.Mode.Perm())
	}
	return nil
}
