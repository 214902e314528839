package txn

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/wording"
)

// run makes the change. The caller holds c.locks.
func (c *commit) run() error {
	c.tx.engine.removeStrays(c.tempFolders())
	if err := c.completeRecord(); err != nil {
		return err
	}
	atomic := isAtomic(&c.record)
	if !c.record.Transient || !atomic && len(c.steps) > 0 {
		pending, err := c.tx.engine.Store.Begin(&c.record, c.contents())
		if err != nil {
			return c.journalError(err)
		}
		defer pending.Release()
		c.pending = pending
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

// tempFolders returns the folders in which the steps make their temporary names.
func (c *commit) tempFolders() (folders []string) {
	for _, s := range c.steps {
		if s.Action != history.Rename && s.Action != history.SetMode {
			folders = append(folders, filepath.Dir(string(s.Path)))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// runAtomic replaces or creates one file. Its rename is the commit point.
func (c *commit) runAtomic() error {
	s := c.steps[0]
	var recorded errgroup.Group
	if c.pending != nil {
		recorded.Go(c.pending.Sync)
	}
	err := c.stage()
	journalErr := c.journalError(recorded.Wait())
	err = cmp.Or(err, journalErr)
	if err == nil {
		err = c.apply()
	}
	if err != nil {
		// What cannot be removed now goes with the next write to this folder.
		removeErr := disk.RemoveAll(c.whereNow(s.Temp))
		if removeErr == nil && c.pending != nil {
			_ = c.pending.Discard()
		}
		return err
	}
	mismatch := c.secure(s, string(s.Path))
	if mismatch != nil {
		if path := c.whereNow(s.Path); path != string(s.Path) {
			mismatch = c.secure(s, path)
		}
	}
	if c.pending != nil {
		if err := c.pending.Publish(); err != nil {
			c.tx.engine.Log.Warn("a change stays in the journal until the next recovery", "change", c.record.ID, "error", err)
		}
	}
	if mismatch == nil {
		return nil
	}
	c.reportKept(!c.record.Transient)
	return fault.New(fault.IO, "%s was written, but did not read back the same: another program wrote to it at that moment, or the disk is failing.", s.node.Path).
		Try("read it before you go on")
}

// secure makes the rename of an atomic change durable, and reads the file back.
func (c *commit) secure(s *step, path string) error {
	if err := syncFolders([]string{filepath.Dir(path)}); err != nil {
		c.note("The file is written, but its folder could not be synced, so a power cut may bring back the old one (%v).", cause(err))
	}
	return s.node.readBack(path)
}

// whereNow returns the present path of an entry in the one folder of an atomic change, which someone
// may have renamed.
func (c *commit) whereNow(path history.Path) string {
	if dir := c.held.Whereabouts(c.lockIDs[0]); dir != "" {
		return filepath.Join(dir, filepath.Base(string(path)))
	}
	return string(path)
}

func (c *commit) reportKept(inHistory bool) {
	if inHistory && c.req.Kept != nil {
		c.req.Kept(c.record.ID)
	}
}

// runJournalled makes a change of several steps. Entering the phase Committed is the commit point;
// up to there, a failure is taken back by a settlement, as a crash is.
func (c *commit) runJournalled() error {
	c.openVolumes()
	defer c.closeVolumes()
	stages := []func() error{
		func() error { return c.journalError(errors.Join(c.pending.Sync(), c.pending.SyncName())) },
		c.awaitOtherWriters,
		c.stage,
		c.sync,
		c.checkFolders,
		func() error { return c.journalError(c.pending.Enter(history.Applying)) },
		c.apply,
		c.sync,
		c.readBack,
		c.checkBackups,
		func() error { return c.journalError(c.pending.Enter(history.Committed)) },
	}
	var failure error
	for _, stage := range stages {
		failure = stage()
		if failure != nil {
			break
		}
	}
	committed := c.pending.Phase == history.Committed
	s := c.tx.engine.newSettlement(c.pending, c, writableRoots(c.req.Workspace))
	settleErr := s.run()
	if settleErr != nil {
		settleErr = s.run()
	}
	// These errors do not wrap the failure, which may ask for a new attempt: the files are not as they were.
	switch {
	case committed:
		if settleErr != nil {
			c.note("The change is made, but tidying up after it failed (%v). The next call tries again.", cause(settleErr))
		}
		return nil
	case c.pending.Interrupted:
		s.report.Recorded = !c.pending.Transient
		c.reportKept(s.report.Recorded)
		return leftError(&s.report, c.req.Workspace)
	case c.pending.Phase == history.Applying:
		return fault.New(fault.IO, "the change failed half way, and taking it back failed too (%v), so some files may be changed. "+
			"The next call settles that first, and says how. The failure was: %v", cause(settleErr), failure)
	}
	return failure
}

// awaitOtherWriters matters in a change with more folders than could be locked. Its record keeps later
// writers out of the others, and this waits for the earlier ones.
func (c *commit) awaitOtherWriters() error {
	if err := c.held.AwaitExcess(c.tx.ctx, c.tx.engine.Patience); err != nil {
		return lockError(err, c.tx.engine.Patience)
	}
	return nil
}

// checkFolders asks for a new plan if a folder has been renamed or replaced during the staging.
func (c *commit) checkFolders() error {
	for i, dir := range c.locks {
		info, err := lookAt(dir)
		if err != nil {
			return fault.System(err, "look at", "the folders of the change")
		}
		if info.ID != c.lockIDs[i] {
			return errAgain
		}
	}
	return nil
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
	_, coded := errors.AsType[*fault.Refusal](err)
	switch {
	case err == nil || errors.Is(err, errAgain) || coded:
		return err
	case errors.Is(err, history.ErrDamaged):
		return damagedCopy("a file")
	}
	refusal := fault.Wrap(err, fault.IO, "the change cannot be recorded, so it was not made: %v.", err)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		refusal = refusal.Try("free some disk space").Try("ask the user to set %s to a folder with room", wording.StateDir)
	} else {
		refusal = refusal.Try("ask the user to set %s to a folder that can be written", wording.StateDir)
	}
	if isAtomic(&c.record) {
		refusal = refusal.Try("to set %s", wording.NoHistory)
	}
	return refusal
}

// stepError is explainOrRetry, and also learns from the failures that another way of writing can get round.
func (c *commit) stepError(s *step, err error) error {
	switch {
	case err == nil:
		return nil
	case s.Action == history.Rename && disk.IsCrossDevice(err):
		c.tx.known.crossDevice = true
		return errAgain
	case s.Action == history.Rename:
		return explainOrRetry(err, "move", c.result.Move.From)
	case s.Action == history.Remove && s.node.pruned && disk.IsUnreplaceable(err):
		c.tx.known.keepFolders = true
		return errAgain
	case s.Action == history.Remove:
		return explainOrRetry(err, "delete", s.node.Path)
	case s.Action != history.Replace || !disk.IsUnreplaceable(err):
		return explainOrRetry(err, "write", s.node.Path)
	case c.tx.engine.InPlace:
		c.tx.known.inPlace[s.node.abs] = true
		return errAgain
	}
	return fault.Wrap(err, fault.Denied, "%s cannot be replaced safely (%v): it is mounted on its own, in use, or in a folder that is not writable.", s.node.Path, cause(err)).
		Try("ask the user to add %s, which writes into it", wording.InPlace)
}

// apply takes the steps.
func (c *commit) apply() error {
	if err := c.tx.ctx.Err(); err != nil {
		return fault.From(err)
	}
	progress := c.tx.engine.startStage("Putting in place", len(c.steps))
	for _, s := range c.steps {
		if err := c.take(s); err != nil {
			return err
		}
		progress.advance()
	}
	return nil
}

// take takes one step. Editors ignore our locks, so it looks at what the step destroys once more, as
// late as it can: at a removed entry when that is already out of their reach.
func (c *commit) take(s *step) error {
	var err error
	switch s.Action {
	case history.Replace, history.Overwrite:
		err = c.checkUndisturbed(s, s.Path)
	case history.Remove:
		err = c.checkStillWhole(s)
	}
	if err != nil {
		return err
	}
	err = c.alter(s)
	if err == nil || c.mayHaveAltered(s, err) {
		c.begun++
	}
	if err != nil || s.Action != history.Remove {
		return c.stepError(s, err)
	}
	return c.checkUndisturbed(s, s.Temp)
}

// mayHaveAltered reports whether a step that failed may have had an effect all the same, as a rename
// on a network file system can.
func (c *commit) mayHaveAltered(s *step, failure error) bool {
	source := s.Temp
	switch {
	case errors.Is(failure, fs.ErrNotExist) || errors.Is(failure, fs.ErrExist):
		return false
	case s.Action == history.Overwrite || s.Action == history.SetMode:
		return true
	case s.Action == history.Remove:
		source = s.Path
	case s.Action == history.Rename:
		source = c.record.Move.From
	}
	stillThere, _ := exists(source) // in doubt, the rollback will look
	return !stillThere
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
	case history.SetMode:
		err := disk.SetMode(path, s.node.After.Kind, s.node.After.Meta.Mode)
		if c.volumes == nil {
			disk.SyncEntry(path)
		}
		return err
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
