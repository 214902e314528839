package txn

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Move is a rename of a file, link or folder. A change has at most one; other moves write anew.
type Move struct {
	From, To workspace.Path
	Kind     disk.Kind
	folders  []string          // From, if it is a folder, and those inside it
	carries  []history.Carried // all inside it, or nil if that is too much to record
}

// vacated reports whether the plan's move has taken abs away.
func (tx *Tx) vacated(abs string) bool { return tx.move != nil && inside(tx.move.From.Abs(), abs) }

// inside reports whether abs is dir or lies in it.
func inside(dir, abs string) bool {
	_, ok := workspace.Below(dir, abs)
	return ok
}

func withoutTemps(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, workspace.TempPrefix) })
}

// list reads the names in a folder on disk, once.
func (n *Node) list() (err error) {
	if n.names == nil && n.Before.Kind == disk.Dir {
		n.names, err = disk.ReadDir(n.abs)
		if err != nil {
			return explainOrRetry(err, "list", n.Path)
		}
	}
	return nil
}

// Children returns the entries of a folder at this point of the plan.
func (tx *Tx) Children(dir *Node) ([]*Node, error) {
	if err := dir.list(); err != nil {
		return nil, err
	}
	children := slices.Clone(dir.planned)
	names := withoutTemps(dir.names)
	lstats := lstatsIn(dir.abs, names)
	for i, name := range names {
		child, err := tx.look(dir.Path.Join(name), lstats(i))
		if err != nil {
			return nil, cmp.Or(checkCarried(dir.Path, dir.Path.Join(name)), err)
		}
		children = append(children, child)
	}
	slices.SortFunc(children, func(a, b *Node) int { return cmp.Compare(a.abs, b.abs) })
	return slices.DeleteFunc(slices.Compact(children), func(n *Node) bool { return n.After.Kind == disk.Absent }), nil
}

// lstatsIn looks at many names in a folder at once, and returns a stand-in for disk.Lstat for each.
// After a failure they are looked at one by one, so that the error names its entry.
func lstatsIn(dir string, names []string) func(i int) func(string) (disk.Info, error) {
	infos, err := disk.LstatIn(dir, names)
	return func(i int) func(string) (disk.Info, error) {
		if err != nil {
			return disk.Lstat
		}
		return func(string) (disk.Info, error) { return infos[i], nil }
	}
}

// walk visits what is inside a folder, parents first. It stops at anything that the caller may not know of.
func (tx *Tx) walk(top, dir *Node, visit func(*Node) error) error {
	if dir.After.Kind != disk.Dir {
		return nil
	}
	children, err := tx.Children(dir)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := checkCarried(top.Path, child.Path); err != nil {
			return err
		}
		if err := visit(child); err != nil {
			return err
		}
		if err := tx.walk(top, child, visit); err != nil {
			return err
		}
	}
	return nil
}

// checkCarried refuses a hidden path inside a folder without giving its name away.
func checkCarried(folder, p workspace.Path) error {
	switch err := p.CheckVisible(); {
	case fault.Is(err, fault.Denied):
		return fault.New(fault.Denied, "%s holds, or would hold, a path that %s hides, so it cannot be handled as a whole. Name the entries one by one.", folder, wording.Deny)
	case err != nil:
		return fault.New(fault.Protected, "%s holds Filewright's own state, so it cannot be handled as a whole. The user can move that with %s.", folder, wording.StateDir)
	}
	return nil
}

// checkStillSecret keeps a secret from being carried to a place that --unprotect lays open.
func checkStillSecret(from, to workspace.Path, isDir bool) error {
	if err := from.CheckRead(isDir); err != nil && to.CheckRead(isDir) == nil {
		return fault.New(fault.Protected, "%s may hold secrets, and would lose its protection at %s.", from, to).
			Try("choose another destination").Try("ask the user to change %s", wording.Unprotect)
	}
	return nil
}

// subtree returns a node and all that is inside it, parents first.
func (tx *Tx) subtree(top *Node) ([]*Node, error) {
	nodes := []*Node{top}
	err := tx.walk(top, top, func(n *Node) error {
		nodes = append(nodes, n)
		return nil
	})
	return nodes, err
}

// Remove deletes an entry and all that is inside it.
func (tx *Tx) Remove(top *Node) error {
	if err := top.Path.CheckWrite(workspace.Alter, top.After.Kind == disk.Dir); err != nil && top.Before.Kind != disk.Absent {
		return err
	}
	nodes, err := tx.subtree(top)
	if err != nil {
		return err
	}
	err = inParallel(nodes, func(n *Node) error {
		_ = n.loadMeta() // drop tries again, and judges the error
		if n.info.Kind == disk.Dir && n.info.ID.Device != top.info.ID.Device || disk.IsMountPoint(n.abs) {
			return fault.New(fault.Denied, "%s is a mount point, so neither it nor a folder that holds it can be deleted. Ask the user to unmount it.", n.Path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, n := range nodes {
		if n.After.Kind == disk.Special {
			tx.Note("%s is a FIFO, socket or device; undo will not bring it back.", n.Path)
		}
		n.Carried = n != top
		if err := tx.drop(n); err != nil {
			return err
		}
	}
	return nil
}

// drop removes one node, whose children are the caller's to remove.
func (tx *Tx) drop(n *Node) error {
	if err := n.loadMeta(); err != nil && tx.engine.KeepHistory {
		return err
	}
	n.After, n.From = &Version{}, nil
	return nil
}

// Copy puts a copy of an entry, and of all inside it, at a path that is free. Copies keep their permissions,
// but a file that takes the place of another gets the metadata of that one, as after any write.
func (tx *Tx) Copy(from *Node, to workspace.Path) error {
	if err := from.Path.CheckRead(from.After.Kind == disk.Dir); err != nil {
		return err
	}
	if _, err := tx.replicate(from, to, false); err != nil {
		return err
	}
	target, err := tx.Look(to)
	if err == nil && target.Before.Kind == disk.File && target.After.Kind == disk.File {
		err = target.loadMeta()
		if err == nil {
			target.After.Meta = target.Before.Meta
			target.After.Meta.ModTime = time.Time{}
		}
	}
	return err
}

// Relocate moves an entry to a free path by writing it anew with all its metadata. Unlike Move it
// works across devices, several times in a change, and on a file that the plan also edits.
func (tx *Tx) Relocate(from *Node, to workspace.Path) error {
	sources, err := tx.replicate(from, to, true)
	if err != nil {
		return err
	}
	for _, n := range sources {
		n.forMove = n.After.Kind == disk.Dir
	}
	return tx.Remove(from)
}

// replicate returns the nodes that it copied.
func (tx *Tx) replicate(from *Node, to workspace.Path, moving bool) ([]*Node, error) {
	sources, err := tx.subtree(from)
	if err != nil {
		return nil, err
	}
	if err := tx.hashSources(sources); err != nil {
		return nil, err
	}
	for _, source := range sources {
		rel, _ := workspace.Below(from.abs, source.abs)
		target, err := tx.Look(to.Join(filepath.ToSlash(rel)))
		if err != nil {
			return nil, err
		}
		if err := tx.replicateOne(source, target, moving); err != nil {
			return nil, err
		}
		target.Carried = source != from
	}
	return sources, nil
}

// hashSources reads what is to be copied, unless its kinds and sizes already rule the copy out.
func (tx *Tx) hashSources(sources []*Node) error {
	var size int64
	for _, source := range sources {
		if source.After.Kind == disk.Special {
			return fault.New(fault.NotText, "%s is a FIFO, socket or device, which cannot be copied. Delete it, or name the other entries one by one.", source.Path)
		}
		size += source.After.Size
	}
	if err := tx.checkSize(size); err != nil {
		return err
	}
	progress := tx.engine.startStage("Reading", len(sources))
	return inParallel(sources, func(source *Node) error {
		defer progress.advance()
		if err := tx.ctx.Err(); err != nil {
			return fault.From(err)
		}
		if err := source.After.fillHash(); err != nil {
			return explain(err, "read", source.Path)
		}
		return nil
	})
}

func (tx *Tx) replicateOne(source, target *Node, moving bool) error {
	if err := cmp.Or(checkStillSecret(source.Path, target.Path, source.After.Kind == disk.Dir), source.loadMeta()); err != nil {
		return err
	}
	v := *source.After
	if !moving {
		v.Meta = disk.Meta{Mode: v.Meta.Mode & fs.ModePerm, Masked: v.Meta.Masked}
	} else if origin := source.origin(); origin != target {
		target.From = origin
		source.gaveContent = source.gaveContent || origin == source
	} else {
		target.gaveContent = false // it has come home
	}
	return tx.put(target, &v)
}

// origin returns the node that had n's present content before the change, or nil if that is new.
func (n *Node) origin() *Node {
	if n.From == nil && n.Before.Kind == n.After.Kind && !n.gaveContent {
		return n
	}
	return n.From
}

// Move renames an entry to a path that is free, or differs from its own in letter case only.
func (tx *Tx) Move(from *Node, to workspace.Path) error {
	isDir := from.After.Kind == disk.Dir
	// A file that becomes a secret may be taken back only while it is unchanged, which needs its hash.
	if tx.known.crossDevice || !isDir && to.CheckRead(false) != nil {
		return tx.Relocate(from, to)
	}
	if err := from.Path.CheckWrite(workspace.Alter, isDir); err != nil {
		return err
	}
	if err := to.CheckWrite(workspace.Create, isDir); err != nil {
		return err
	}
	move := &Move{From: from.Path, To: to, Kind: from.After.Kind}
	if isDir {
		if err := tx.survey(move); err != nil {
			return err
		}
	}
	if err := tx.makeFolders(to.Parent(), true); err != nil {
		return err
	}
	delete(tx.nodes, from.abs)
	delete(tx.byID, from.info.ID)
	tx.move = move
	return nil
}

// moveStillHolds reports whether a move that was planned without locks would be planned the same now.
func (tx *Tx) moveStillHolds() bool {
	now := &Move{From: tx.move.From, To: tx.move.To}
	if info, err := disk.Lstat(now.From.Abs()); err != nil || info.Kind != tx.move.Kind {
		return false
	}
	return tx.move.Kind != disk.Dir || tx.survey(now) == nil && slices.Equal(now.folders, tx.move.folders)
}

// survey checks the policy for all that a move carries, at both ends, and lists the folders, outermost first.
func (tx *Tx) survey(move *Move) error {
	move.carries = []history.Carried{}
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		if err := tx.ctx.Err(); err != nil {
			return fault.From(err)
		}
		dir := move.From.Join(queue[0])
		move.folders = append(move.folders, dir.Abs())
		names, err := disk.ReadDir(dir.Abs())
		if err != nil {
			return explainOrRetry(err, "list", dir)
		}
		names = withoutTemps(names)
		lstats := lstatsIn(dir.Abs(), names)
		for i, name := range names {
			tx.progress.advance()
			rel := queue[0] + "/" + name
			info, err := lstats(i)(dir.Join(name).Abs())
			if err != nil {
				return cmp.Or(checkCarried(move.From, dir.Join(name)), explain(err, "look at", dir.Join(name)))
			}
			if err := move.checkCarried(rel, info.Kind == disk.Dir); err != nil {
				return err
			}
			if info.Kind == disk.Dir {
				queue = append(queue, rel)
			}
			if move.carries != nil && len(move.carries) < history.MaxCarried {
				move.carries = append(move.carries, history.Carried{Name: history.Path(strings.TrimPrefix(rel, "./")), Kind: info.Kind})
			} else {
				move.carries = nil
			}
		}
	}
	return nil
}

func (m *Move) checkCarried(rel string, isDir bool) error {
	for _, end := range [...]workspace.Path{m.From, m.To} {
		if err := checkCarried(end, end.Join(rel)); err != nil {
			return err
		}
		if err := end.Join(rel).CheckWrite(workspace.Carry, isDir); err != nil {
			return err
		}
	}
	return checkStillSecret(m.From.Join(rel), m.To.Join(rel), isDir)
}
