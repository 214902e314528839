package txn

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// maxTries bounds how often one step is tried while another program keeps getting in between.
const maxTries = 5

// rollBack takes back the steps that were taken, last first, and reports whether there were any.
// It returns how each step stands then: asBefore, unless someone's later work is in the way or the old
// content is nowhere to be had.
func (s *settlement) rollBack() (findings []finding, altered bool, _ error) {
	steps, err := s.stepsInPlay()
	if err != nil {
		return nil, false, err
	}
	findings = make([]finding, len(s.record.Steps))
	progress := s.engine.startStage("Taking back", len(steps))
	for i, step := range slices.Backward(steps) {
		for try := 1; ; try++ {
			found, err := s.judge(step, nil)
			if err == nil && (found.standing == asAfter || found.standing == torn) {
				altered = true
				found.standing, err = s.takeBack(i, step)
			} else if err == nil && found.standing == asBefore && step.Action == history.Overwrite {
				disk.SyncEntry(string(step.Path)) // an earlier rollback may have died before its sync
			}
			// A name came or went between the look and the rename.
			overtaken := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist)
			if overtaken && try < maxTries {
				continue
			}
			if err != nil {
				return nil, altered, err
			}
			findings[i] = found
			break
		}
		progress.advance()
	}
	return findings, altered, nil
}

// takeBack reverses a step that was taken, and returns how it stands then.
func (s *settlement) takeBack(index int, step history.Step) (standing, error) {
	path, temp := string(step.Path), string(step.Temp)
	switch step.Action {
	case history.Remove:
		return s.putBack(step)
	case history.Replace:
		return s.replaceBack(index, step)
	case history.Overwrite:
		return asBefore, overwrite(path, s.stored(s.entries[step.Path].Before))
	case history.SetMode:
		old := s.entries[step.Path].Before
		return asBefore, disk.SetMode(path, old.Kind, old.Meta.Mode)
	case history.Rename:
		return s.moveBack()
	}
	if err := disk.RemoveAll(temp); err != nil {
		return asAfter, err
	}
	return asBefore, disk.Rename(path, temp)
}

func (s *settlement) moveBack() (standing, error) {
	move := s.record.Move
	home, homeErr := lookAt(string(folderOf(move.From)))
	taken, takenErr := exists(move.From)
	if err := errors.Join(homeErr, takenErr); err != nil || taken || home.Kind != disk.Dir {
		return asAfter, err
	}
	return asBefore, disk.Rename(string(move.To), string(move.From))
}

// replaceBack prefers the backup, which is the old file itself, to the record's copy.
func (s *settlement) replaceBack(index int, step history.Step) (standing, error) {
	backup, old := string(step.Backup), s.entries[step.Path].Before
	info, err := lookAt(backup)
	if err != nil {
		return asAfter, err
	}
	// The file that the writer saw goes back even if it differs: a write has reached it since.
	usable := s.writer != nil && info.Kind == disk.File && info.ID == s.writer.steps[index].node.info.ID
	if !usable {
		usable, err = holdsState(backup, old)
		if err != nil {
			return asAfter, err
		}
	}
	switch {
	case usable:
		return asBefore, disk.RenameOver(backup, string(step.Path))
	case !s.pending.HoldsIntact(old.Hash):
		return asAfter, nil
	}
	if err := s.stageFromRecord(step, old); err != nil {
		return asAfter, err
	}
	return asBefore, disk.RenameOver(string(restoringName(step)), string(step.Path))
}

// restoringName is where a rollback stages a file from the record. Under one of the step's own
// temporary names, a copy that was cut short would pass for the work of someone else.
func restoringName(step history.Step) history.Path { return step.Temp + restoringSuffix }

const restoringSuffix = "-back"

func (s *settlement) stageFromRecord(step history.Step, old history.State) error {
	name := string(restoringName(step))
	if err := disk.RemoveAll(name); err != nil {
		return err
	}
	return save(name, s.stored(old))
}

// putBack brings back a removed entry. What has been cleaned out of it meanwhile comes from the record.
func (s *settlement) putBack(step history.Step) (standing, error) {
	aside, err := exists(step.Temp)
	if err != nil {
		return asAfter, err
	}
	if aside {
		if err := disk.Rename(string(step.Temp), string(step.Path)); err != nil {
			return asAfter, err
		}
	} else if !s.pending.HoldsOld(s.entriesIn(step.Path)) {
		return asAfter, nil
	}
	if complete, err := s.restoreMissing(step, step.Path); err != nil || !complete {
		return torn, err
	}
	return asBefore, nil
}

// restoreMissing makes what is missing of the old entry at path, and reports whether the record had it all.
func (s *settlement) restoreMissing(step history.Step, path history.Path) (complete bool, _ error) {
	old, name := s.entries[path].Before, string(path)
	now, err := lookAt(name)
	missing := now.Kind == disk.Absent
	switch {
	case err != nil:
		return false, err
	case old.Kind == disk.Dir && (missing || now.Kind == disk.Dir):
		return s.restoreFolder(step, path, missing)
	case !missing || old.Kind == disk.Absent || old.Kind == disk.Special:
		return true, nil
	case old.Kind == disk.Link:
		err = disk.Symlink(string(old.Target), name, old.Meta.Owner)
	case s.pending.HoldsIntact(old.Hash):
		err = s.stageFromRecord(step, old)
		if err == nil {
			err = disk.Rename(string(restoringName(step)), name)
		}
	default:
		return false, nil
	}
	s.refilled = append(s.refilled, string(folderOf(path)))
	return true, err
}

func (s *settlement) restoreFolder(step history.Step, path history.Path, missing bool) (complete bool, err error) {
	if missing {
		if err := disk.Mkdir(string(path), 0o700); err != nil {
			return false, err
		}
		s.refilled = append(s.refilled, string(folderOf(path)))
	}
	complete = true
	for _, child := range s.children[path] {
		restored, err := s.restoreMissing(step, child)
		if err != nil {
			return false, err
		}
		complete = complete && restored
	}
	if missing {
		_, err = disk.SetDirMeta(string(path), s.entries[path].Before.Meta) // last, since that may close it
	}
	return complete, err
}
