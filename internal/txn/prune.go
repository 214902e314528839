package txn

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/workspace"
)

// Prune removes the folders above the given entries that the plan has emptied. It is a courtesy, so a
// folder that may not go stays, without an error.
func (tx *Tx) Prune(vacated []*Node) error {
	var folders []workspace.Path
	seen := map[workspace.Path]bool{}
	for _, n := range vacated {
		for p := n.Path.Parent(); p.Rel != "." && !seen[p]; p = p.Parent() {
			folders, seen[p] = append(folders, p), true
		}
	}
	slices.SortFunc(folders, func(a, b workspace.Path) int { return cmp.Compare(b.Abs(), a.Abs()) }) // from the inside out
	for _, p := range folders {
		dir, err := tx.Look(p)
		if err != nil {
			return err
		}
		if emptied, err := tx.emptied(dir); err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		} else if !emptied || dir.Before.Kind == disk.Dir && !tx.mayPrune(dir) {
			continue
		}
		dir.pruned = true
		dir.forMove = dir.forMove || !tx.engine.Rights.Delete // then only moves can have emptied it
		if err := tx.drop(dir); err != nil {
			return err
		}
	}
	return nil
}

// emptied reports whether a folder holds nothing at this point of the plan. Unlike Children, it does not
// look at entries that the plan has left alone.
func (tx *Tx) emptied(dir *Node) (bool, error) {
	stands := func(n *Node) bool { return n == nil || n.After.Kind != disk.Absent }
	if dir.After.Kind != disk.Dir || slices.ContainsFunc(dir.planned, stands) {
		return false, nil
	}
	if err := dir.list(); err != nil {
		return false, err
	}
	return !slices.ContainsFunc(withoutTemps(dir.names), func(name string) bool { return stands(tx.nodes[filepath.Join(dir.abs, name)]) }), nil
}

func (tx *Tx) mayPrune(dir *Node) bool {
	rights := tx.engine.Rights
	here, hereErr := os.Stat(".")
	if there, err := os.Stat(dir.abs); err == nil && hereErr == nil && os.SameFile(here, there) {
		return false // the user's shell is in it
	}
	return (rights.Delete || rights.Move) && !tx.known.keepFolders && dir.Path.CheckWrite(workspace.Alter, true) == nil &&
		!disk.IsMountPoint(dir.abs) && disk.Writable(filepath.Dir(dir.abs))
}
