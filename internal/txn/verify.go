package txn

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
)

// oneRead is the size up to which a file is compared in a single read.
const oneRead = 64 << 10

// checkUndisturbed asks for a new plan unless the step's old entry, now at top, is as the plan saw it.
func (c *commit) checkUndisturbed(s *step, top history.Path) error {
	for n, path := range s.nodes(top) {
		if same, err := c.undisturbed(n, path); err != nil {
			return c.explain(err, "read", n)
		} else if !same {
			return errAgain
		}
	}
	return nil
}

func (c *commit) undisturbed(n *Node, path string) (bool, error) {
	now, err := disk.Lstat(path)
	switch {
	case err != nil || now.Kind != n.info.Kind || now.Mode != n.info.Mode || now.Owner != n.info.Owner:
		return false, err
	case now.Kind == disk.Dir:
		names, err := disk.ReadDir(path)
		return !slices.ContainsFunc(withoutTemps(names), func(name string) bool {
			child := c.tx.nodes[filepath.Join(n.abs, name)]
			return child == nil || !child.leaves()
		}), err
	case now.Kind == disk.File && n.Before.KnownHash() == "":
		return !writtenSince(n.info, now), nil
	}
	same, err := n.Before.matches(path, now)
	if !same || err != nil || now.Size <= oneRead {
		return same, err
	}
	// Reading took long enough for a write to land behind it.
	later, err := disk.Lstat(path)
	return later.ID == now.ID && !writtenSince(now, later), err
}

func writtenSince(then, now disk.Info) bool {
	return now.Size != then.Size || !now.ModTime.Equal(then.ModTime)
}

// checkBackups finds a write that reached an old file after the last look at it. The rollback then
// brings that file back, with the write in it.
func (c *commit) checkBackups() error {
	for _, s := range c.steps {
		if s.Backup == "" {
			continue
		}
		old, err := disk.Lstat(string(s.Backup))
		if err != nil {
			return c.explain(err, "read", s.node)
		} else if old.ID == s.node.info.ID && writtenSince(s.node.info, old) {
			return errAgain
		}
	}
	return nil
}

// readBack compares each new file with what was meant. A file that we may not read is passed over.
func (c *commit) readBack() error {
	for _, n := range c.result.Nodes {
		if n.After.Kind != disk.File {
			continue
		}
		same, err := n.After.standsAt(n.abs)
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return explain(err, "read back", n.Path)
		} else if err == nil && !same {
			return fault.New(fault.IO, "%s did not read back as it was written. Check the disk.", n.Path)
		}
	}
	return nil
}
