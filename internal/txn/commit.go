package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
)

// run makes the change. The caller holds c.locks.
func (c *commit) run() error {
	if err := c.completeRecord(); err != nil {
		return err
	}
	atomic := isAtomic(&c.record)
	if !c.record.Transient || !atomic && len(c.steps) > 0 {
		var err error
		if c.pending, err = c.tx.engine.Store.Begin(&c.record, c.contents()); err != nil {
			return c.journalError(err)
		}
	}
	if !c.record.Transient {
		c.result.ID = c.record.ID
	}
	switch {
	case atomic:
		return c.runAtomic()
	case c.pending == nil:
		return nil
	}
	return c.runJournalled()
}

// runAtomic replaces or creates one file. Its rename is the commit point.
func (c *commit) runAtomic() error {
	s := c.steps[0]
	var recorded errgroup.Group
	if c.pending != nil {
		recorded.Go(c.pending.Sync)
	}
	err := c.stage()
	if journalErr := c.journalError(recorded.Wait()); err == nil {
		err = journalErr
	}
	if err == nil {
		err = c.apply()
	}
	if err != nil {
		// What cannot be removed now goes with the next write to this folder.
		if disk.RemoveAll(string(s.Temp)) == nil && c.pending != nil {
			_ = c.pending.Discard()
		}
		return err
	}
	if err := syncFolders(&c.record); err != nil {
		c.note("The file is written, but its folder could not be synced, so a power cut may bring back the old one (%v).", errors.Unwrap(err))
	}
	mismatch := c.readBack()
	if c.pending != nil {
		if err := c.pending.Publish(); err != nil {
			c.tx.engine.Log.Warn("a change stays in the journal until the next recovery", "change", c.record.ID, "error", err)
		}
	}
	if mismatch != nil {
		return fault.Wrap(mismatch, fault.IO, "%s was written, but did not read back the same: another program wrote to it at that moment, or the disk is failing. Read it before you go on.", s.node.Path)
	}
	return nil
}

// runJournalled makes a change of several steps. Entering the phase Committed is the commit point;
// up to there, a failure here and a crash are both taken back by settle.
func (c *commit) runJournalled() error {
	stages := []func() error{
		func() error { return c.journalError(errors.Join(c.pending.Sync(), c.pending.SyncName())) },
		c.stage,
		c.syncFolders,
		func() error { return c.journalError(c.pending.Enter(history.Applying)) },
		c.apply,
		c.syncFolders,
		c.readBack,
		func() error { return c.journalError(c.pending.Enter(history.Committed)) },
	}
	var err error
	for _, stage := range stages {
		if err = stage(); err != nil {
			break
		}
	}
	committed := c.pending.Phase == history.Committed
	clashes, settleErr := c.tx.engine.settle(c.pending)
	if settleErr != nil {
		clashes, settleErr = c.tx.engine.settle(c.pending)
	}
	switch {
	case committed:
		if settleErr != nil {
			c.note("The change is made, but some temporary files could not be removed (%v).", errors.Unwrap(settleErr))
		}
		return nil
	case c.pending.Phase == history.Applying:
		return fault.Wrap(err, fault.IO, "the change failed half way (%v), and taking it back failed too (%v). The next call tries that again first.", err, settleErr)
	case len(clashes) > 0:
		return fault.Wrap(err, fault.Stale, "another program wrote to %s while the change was being made. That path is left as it is; the others are unchanged. Read it before you go on.", filepath.Base(clashes[0]))
	}
	return err
}

func (c *commit) note(format string, args ...any) {
	c.result.Notes = append(c.result.Notes, fmt.Sprintf(format, args...))
}

func (c *commit) journalError(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, errOtherContent) {
		return errAgain
	}
	cure := "Ask the user to set --state-dir to a folder that can be written"
	if isAtomic(&c.record) {
		cure += ", or to set --no-history"
	}
	return fault.Wrap(err, fault.IO, "the change cannot be recorded, so it was not made: %v. %s.", err, cure)
}

// explain asks for a new plan if the failure shows that the files moved on.
func (c *commit) explain(err error, verb string, n *Node) error {
	if errors.Is(err, errOtherContent) && c.record.Undoes != "" {
		return fault.Wrap(err, fault.IO, "the history's copy of %s is damaged, so nothing was changed. Restore it from elsewhere.", n.Path)
	}
	if errors.Is(err, errOtherContent) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
		return errAgain
	}
	return explain(err, verb, n.Path)
}

// stepError is explain for the failures that another way of writing can get round.
func (c *commit) stepError(s *step, err error) error {
	switch {
	case err == nil:
		return nil
	case s.Action == history.Rename && disk.IsCrossDevice(err):
		c.tx.known.crossDevice = true
		return errAgain
	case s.Action == history.Rename:
		return c.explain(err, "move", &Node{Path: c.result.Move.From})
	case s.Action == history.Remove:
		return c.explain(err, "delete", s.node)
	case s.Action != history.Replace || !disk.IsUnreplaceable(err):
		return c.explain(err, "write", s.node)
	case c.tx.engine.InPlace:
		c.tx.known.inPlace[s.node.abs] = true
		return errAgain
	}
	return fault.Wrap(err, fault.Denied, "%s cannot be replaced safely (%v): it is mounted on its own, in use, or in a folder that is not writable. "+
		"Ask the user to add --in-place, which writes into it.", s.node.Path, errors.Unwrap(err))
}

// apply takes the steps. Editors ignore our locks, so it first looks at the old files once more.
func (c *commit) apply() error {
	if err := c.tx.ctx.Err(); err != nil {
		return fault.From(err)
	}
	for _, n := range c.result.Nodes {
		if same, err := n.undisturbed(); err != nil {
			return c.explain(err, "read", n)
		} else if !same {
			return errAgain
		}
	}
	for _, s := range c.steps {
		if err := c.stepError(s, c.take(s)); err != nil {
			return err
		}
	}
	return nil
}

func (c *commit) take(s *step) error {
	path, temp := string(s.Path), string(s.Temp)
	switch s.Action {
	case history.Remove:
		return disk.Rename(path, temp)
	case history.Create:
		return disk.Rename(temp, path)
	case history.Replace:
		return disk.RenameOver(temp, path)
	case history.Rename:
		return disk.Rename(string(c.record.Move.From), path)
	}
	content, err := s.node.After.reader()
	if err != nil {
		return err
	}
	defer content.Close()
	c.note("%s was written in place.", s.node.Path)
	return disk.Overwrite(path, content, s.node.After.Meta.Mode)
}

// undisturbed reports whether the path still is as the plan saw it. For a new path the rename tells.
func (n *Node) undisturbed() (bool, error) {
	if n.Before.Kind == disk.Absent {
		return true, nil
	}
	now, err := disk.Lstat(n.abs)
	switch {
	case err != nil || now.Kind != n.info.Kind || now.Mode != n.info.Mode:
		return false, err
	case now.Kind == disk.Dir:
		names, err := disk.ReadDir(n.abs)
		return slices.Equal(withoutTemps(names), withoutTemps(n.names)), err
	case now.Kind == disk.File && n.Before.KnownHash() == "":
		return now.Size == n.info.Size && now.ModTime.Equal(n.info.ModTime), nil
	}
	return n.Before.standsAt(n.abs)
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

func (c *commit) syncFolders() error {
	if err := syncFolders(&c.record); err != nil {
		return fault.System(err, "sync", "the folders of the change")
	}
	return nil
}

// syncFolders makes the names that a record's steps touch durable, in the folders that exist just now.
func syncFolders(record *history.Record) error {
	var folders []string
	for _, s := range record.Steps {
		folders = append(folders, filepath.Dir(string(s.Path)))
	}
	if record.Move != nil {
		folders = append(folders, filepath.Dir(string(record.Move.From)))
	}
	slices.Sort(folders)
	for _, dir := range slices.Compact(folders) {
		if err := disk.SyncDir(dir); err != nil {
			if info, _ := lookAt(dir); info.Kind == disk.Dir {
				return err
			}
		}
	}
	return nil
}
