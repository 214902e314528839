package txn

import (
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// oneRead is the size up to which a file is compared in a single read.
const oneRead = 64 << 10

// checkUndisturbed asks for a new plan unless the step's old entry, now at top, is as the plan saw it.
func (c *commit) checkUndisturbed(s *step, top history.Path) error {
	check := func(n *Node) error {
		same, err := c.undisturbed(n, string(top)+n.abs[len(s.node.abs):])
		if err != nil {
			return explainOrRetry(err, "read", n.Path)
		} else if !same {
			return errAgain
		}
		return nil
	}
	if err := check(s.node); err != nil || len(s.inner) == 0 {
		return err
	}
	return inParallel(s.inner, check)
}

// checkStillWhole asks for a new plan if something has gone from a folder that is about to be removed.
// Once that is set aside, a rollback would take the gap for the work of "git clean", and fill it.
func (c *commit) checkStillWhole(s *step) error {
	for n, path := range s.nodes(s.Path) {
		if n.Before.Kind != disk.Dir || len(n.names) == 0 {
			continue
		}
		names, err := disk.ReadDir(path)
		if err != nil {
			return explainOrRetry(err, "list", n.Path)
		}
		for _, name := range withoutTemps(n.names) {
			_, stands := slices.BinarySearch(names, name)
			if !stands && !c.tx.vacated(filepath.Join(path, name)) {
				return errAgain
			}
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
	case now.Kind == disk.File && n.Carried && c.tx.provesUnwritten(n.info, now):
		return true, nil
	}
	same, err := n.Before.matches(path, now)
	if !same || err != nil || now.Size <= oneRead {
		return same, err
	}
	// Reading took long enough for a write to land behind it.
	later, err := disk.Lstat(path)
	return later.ID == now.ID && !writtenSince(now, later), err
}

// provesUnwritten reports whether a file's times show that nobody has written to it since the plan
// looked at it, which saves reading a large tree twice. They show nothing if the file was written
// just before that look, since another write could then have got the same time.
func (tx *Tx) provesUnwritten(then, now disk.Info) bool {
	wasAtRest := !then.ChangeTime.IsZero() && then.AtRestBy(tx.started)
	return wasAtRest && now.ID == then.ID && now.ChangeTime.Equal(then.ChangeTime) && !writtenSince(then, now)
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
			return explainOrRetry(err, "read", s.node.Path)
		} else if old.ID == s.node.info.ID && writtenSince(s.node.info, old) {
			return errAgain
		}
	}
	return nil
}

// readBack asks for a new plan unless each new entry is what was meant. If one is not, another program
// has been at it, before its rename or after; the rollback will tell what remains of that.
func (c *commit) readBack() error {
	progress := c.tx.engine.startStage("Checking", len(c.result.Nodes))
	return inParallel(c.result.Nodes, func(n *Node) error {
		defer progress.advance()
		return n.readBack(n.abs)
	})
}

// readBack passes over an entry that we may not read.
func (n *Node) readBack(path string) error {
	if n.After.Kind == disk.Absent {
		return nil
	}
	same, err := n.isWrittenAt(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil
	case unlessVanished(err) != nil:
		return explain(err, "read back", n.Path)
	case !same:
		return errAgain
	}
	return nil
}

func (n *Node) isWrittenAt(path string) (bool, error) {
	if n.written == nil {
		return n.After.standsAt(path)
	}
	f, _, err := disk.OpenSeen(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	var found maphash.Hash
	found.SetSeed(n.written.Seed())
	size, err := disk.Copy(&found, io.LimitReader(f, n.After.Size+1))
	return err == nil && size == n.After.Size && found.Sum64() == n.written.Sum64(), err
}
