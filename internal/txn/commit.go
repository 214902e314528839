package txn

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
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
		c.note("The file is written, but its folder could not be synced, so a power cut may bring back the old one (%v).", cause(err))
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
		c.checkBackups,
		func() error { return c.journalError(c.pending.Enter(history.Committed)) },
	}
	var err error
	for _, stage := range stages {
		if err = stage(); err != nil {
			break
		}
	}
	committed, taken := c.pending.Phase == history.Committed, c.record.Steps[:c.begun]
	clashes, settleErr := settle(c.pending, taken)
	if settleErr != nil {
		var more []history.Path
		more, settleErr = settle(c.pending, taken)
		clashes = append(clashes, more...)
	}
	// These errors do not wrap err, which may ask for a new attempt: the files are not as they were.
	switch {
	case committed:
		if settleErr != nil {
			c.note("The change is made, but tidying up after it failed (%v). The next call tries again.", cause(settleErr))
		}
		return nil
	case c.pending.Phase == history.Applying:
		return fault.New(fault.IO, "the change failed half way, and taking it back failed too (%v), so some files may be changed. "+
			"The next call takes it back first. The failure was: %v", cause(settleErr), err)
	case len(clashes) > 0:
		kept := "in the history, as change " + string(c.record.ID)
		if c.record.Transient {
			kept = "beside it, in " + rescueFolder(c.record.ID)
		}
		return fault.New(fault.Stale, "another program wrote to %s while the change was being made, so that path is left as it is and the others are unchanged. "+
			"Any old content is %s. Read it before you go on.", text.QuoteName(filepath.Base(string(clashes[0]))), kept)
	}
	return err
}

// cause drops the path from a failed call's error, since that names a temporary file.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

func (c *commit) note(format string, args ...any) {
	c.result.Notes = append(c.result.Notes, wording.Say(format, args...))
}

func (c *commit) journalError(err error) error {
	cure := "Ask the user to set --state-dir to a folder that can be written"
	switch {
	case err == nil || errors.Is(err, errAgain):
		return err
	case errors.Is(err, history.ErrDamaged):
		return damagedCopy("a file")
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		cure = "Free some disk space, or ask the user to set --state-dir to a folder with room"
	}
	if isAtomic(&c.record) {
		cure += ", or to set --no-history"
	}
	return fault.Wrap(err, fault.IO, "the change cannot be recorded, so it was not made: %v. %s.", err, cure)
}

// explain asks for a new plan if the failure shows that the files moved on.
func (c *commit) explain(err error, verb string, n *Node) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) || errors.Is(err, disk.ErrNotRegular) {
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
	case s.Action == history.Remove && s.node.pruned && disk.IsUnreplaceable(err):
		c.tx.known.keepFolders = true
		return errAgain
	case s.Action == history.Remove:
		return c.explain(err, "delete", s.node)
	case s.Action != history.Replace || !disk.IsUnreplaceable(err):
		return c.explain(err, "write", s.node)
	case c.tx.engine.InPlace:
		c.tx.known.inPlace[s.node.abs] = true
		return errAgain
	}
	return fault.Wrap(err, fault.Denied, "%s cannot be replaced safely (%v): it is mounted on its own, in use, or in a folder that is not writable. "+
		"Ask the user to add --in-place, which writes into it.", s.node.Path, cause(err))
}

// apply takes the steps.
func (c *commit) apply() error {
	if err := c.tx.ctx.Err(); err != nil {
		return fault.From(err)
	}
	for _, s := range c.steps {
		if err := c.take(s); err != nil {
			return err
		}
	}
	return nil
}

// take takes one step. Editors ignore our locks, so it looks at what the step destroys once more, as
// late as it can: at a removed entry when that is already out of their reach.
func (c *commit) take(s *step) error {
	if s.Action == history.Replace || s.Action == history.Overwrite {
		if err := c.checkUndisturbed(s, s.Path); err != nil {
			return err
		}
	}
	c.begun++
	if err := c.alter(s); err != nil || s.Action != history.Remove {
		return c.stepError(s, err)
	}
	return c.checkUndisturbed(s, s.Temp)
}

func (c *commit) alter(s *step) error {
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
	c.note("%s was written in place.", s.node.Path)
	// The record's copy serves, since an earlier step may have altered the file that the content came from.
	return overwrite(path, stored(&c.pending.Change, s.node.After.State))
}

func overwrite(path string, v *Version) error {
	content, err := v.reader()
	if err != nil {
		return err
	}
	defer content.Close()
	return disk.Overwrite(path, content, v.Meta.Mode)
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
		if err := disk.SyncDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && mayBeFolder(dir) {
			return err
		}
	}
	return nil
}
