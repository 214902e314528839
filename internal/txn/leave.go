package txn

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// leave gives up a change whose files others have changed, and marks its record as interrupted. The
// temporary names go next, so any old entry that the record could not bring back is rescued first.
// rolledBack tells that the steps which stand as before were put so just now.
func (s *settlement) leave(findings []finding, rolledBack bool) error {
	toRescue, err := s.stepsWithLateWrites(findings)
	if err != nil {
		return err
	}
	s.reportStandings(findings)
	for i, step := range s.record.Steps {
		found := findings[i]
		if found.standing == asBefore || found.unreached {
			continue
		}
		// Without a history, the user expects to find an old file beside the one that took its place.
		wanted := s.record.Transient && found.standing == foreign
		lacking := !s.canRestore(step.Path)
		if lacking || wanted {
			toRescue = append(toRescue, step)
		}
		s.report.Lacking = s.report.Lacking || lacking
	}
	if err := s.rescueAll(toRescue); err != nil {
		return err
	}
	if err := s.syncAll(); err != nil {
		return err
	}
	record, err := s.interruptedRecord(findings, rolledBack)
	if err != nil {
		return err
	}
	return s.pending.Amend(record)
}

// reportAgain makes up for the report of a settlement that had left the change, and then crashed itself.
func (s *settlement) reportAgain() error {
	s.index()
	findings := make([]finding, len(s.record.Steps))
	for i, step := range s.record.Steps {
		// The record has kept no entry of a step that was taken back or never taken.
		if _, kept := s.entries[step.Path]; !kept && step.Action != history.Rename {
			continue
		}
		var err error
		findings[i], err = s.judge(step, nil)
		if err == nil {
			err = s.reportRescue(step)
		}
		if err != nil {
			return err
		}
	}
	s.reportStandings(findings)
	return nil
}

// reportStandings lists the paths that are not as before.
func (s *settlement) reportStandings(findings []finding) {
	s.report.Holding, s.report.Foreign = nil, nil
	isForeign := map[history.Path]bool{}
	for i, step := range s.record.Steps {
		switch findings[i].standing {
		case asBefore:
		case foreign:
			s.report.Foreign = append(s.report.Foreign, step.Path)
			isForeign[step.Path] = true
		default:
			s.report.Holding = append(s.report.Holding, step.Path)
		}
	}
	// A path that is cleared and then filled has two steps, and the first knows nothing of what stands there.
	s.report.Holding = slices.DeleteFunc(s.report.Holding, func(path history.Path) bool { return isForeign[path] })
}

// canRestore reports whether the record has an undamaged copy of each old file at and below path.
func (s *settlement) canRestore(path history.Path) bool {
	return !slices.ContainsFunc(s.entriesIn(path), func(entry history.Entry) bool {
		return entry.Before.Kind == disk.File && !s.pending.HoldsIntact(entry.Before.Hash)
	})
}

// renew gives an interrupted change a new ID. The history goes by the ID's age, and would otherwise drop
// the only copy of the old content as soon as a late recovery had put it there.
func (s *settlement) renew() error {
	p := s.pending
	if p.HoldsOld(p.Entries) {
		// Temporary names that come back from a stash bear the former ID.
		if err := s.engine.Store.MarkSettled(p.ID); err != nil {
			return err
		}
	}
	record := p.Record
	record.ID = history.NewID()
	err := p.Amend(record)
	s.report.ID = p.ID
	return err
}

// interruptedRecord returns the record with only those entries that may be in effect.
func (s *settlement) interruptedRecord(findings []finding, rolledBack bool) (history.Record, error) {
	inPlay, err := s.stepsInPlay()
	if err != nil {
		return history.Record{}, err
	}
	record := s.record
	record.Interrupted, record.Undoes, record.Reverts = true, "", nil
	unreached := map[history.Path]bool{} // its keys are the entries to keep
	moved := false
	for i, step := range inPlay {
		// After a crash, a file that stands as before may do so only until "git stash pop".
		void := findings[i].standing == asBefore && (rolledBack || step.Action == history.Rename)
		switch {
		case void:
		case step.Action == history.Rename:
			moved = true
		default:
			for _, entry := range s.entriesIn(step.Path) {
				soFar, seen := unreached[entry.Path]
				unreached[entry.Path] = findings[i].unreached && (soFar || !seen)
			}
		}
	}
	if !moved {
		record.Move = nil
		record.Steps = slices.DeleteFunc(slices.Clone(record.Steps), func(step history.Step) bool { return step.Action == history.Rename })
	}
	record.Entries = nil
	for _, entry := range s.record.Entries {
		if never, kept := unreached[entry.Path]; kept {
			entry.Unreached = never
			record.Entries = append(record.Entries, entry)
		}
	}
	record.Transient = record.Transient && s.allRescued()
	return record, nil
}

// allRescued reports whether the record has nothing left to offer: every path that is not as before
// is someone else's now, and its old entry lies beside it.
func (s *settlement) allRescued() bool {
	hasOnlyCopy := func(path history.Path) bool {
		rescued, _ := exists(s.rescuePath(path)) // in doubt the record stays
		return !rescued && s.entries[path].Before.Kind != disk.Absent
	}
	return len(s.report.Holding) == 0 && len(s.report.Foreign) > 0 && !slices.ContainsFunc(s.report.Foreign, hasOnlyCopy)
}

// oldEntryOf returns the temporary name under which a step keeps what it took away, or "".
func oldEntryOf(step history.Step) history.Path {
	if step.Action == history.Remove {
		return step.Temp
	}
	return step.Backup
}

// stepsWithLateWrites returns the steps whose old entry holds something that the record does not:
// someone wrote to it after it was recorded, and before or after it was set aside.
func (s *settlement) stepsWithLateWrites(findings []finding) (steps []history.Step, _ error) {
	for i, step := range s.record.Steps {
		old := oldEntryOf(step)
		if old == "" || findings[i].standing == asBefore || findings[i].unreached {
			continue
		}
		aside, err := lookAt(string(old))
		if err != nil {
			return nil, err
		}
		inPlace, err := lookAt(string(step.Path))
		if err != nil {
			return nil, err
		}
		if aside.Kind == disk.Absent || aside.ID == inPlace.ID {
			continue
		}
		match, err := s.compare(old, step.Path, before, nil)
		if errors.Is(err, fs.ErrPermission) {
			continue // what is closed to us was never recorded
		} else if err != nil {
			return nil, err
		}
		if match == other {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// rescuePath keeps the entry's name, and with that its protection.
func (s *settlement) rescuePath(path history.Path) history.Path {
	return join(join(folderOf(path), "filewright-rescued-"+string(s.record.ID)), filepath.Base(string(path)))
}

// rescueAll moves the steps' old entries out of the sweep's way, into a folder beside each.
func (s *settlement) rescueAll(steps []history.Step) error {
	for _, step := range steps {
		if err := s.rescue(step); err != nil {
			return err
		}
		if err := s.reportRescue(step); err != nil {
			return err
		}
	}
	return nil
}

// reportRescue lists the folder into which a step's old entry was rescued, if it was.
func (s *settlement) reportRescue(step history.Step) error {
	target := s.rescuePath(step.Path)
	rescued, err := exists(target)
	if folder := folderOf(target); rescued && !slices.Contains(s.report.Rescued, folder) {
		s.report.Rescued = append(s.report.Rescued, folder)
		s.refilled = append(s.refilled, string(folder))
	}
	return err
}

func (s *settlement) rescue(step history.Step) error {
	target, old := s.rescuePath(step.Path), oldEntryOf(step)
	makeFolder := func() error {
		if err := disk.Mkdir(string(folderOf(target)), 0o700); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	if step.Action == history.Overwrite {
		// The folder may well be closed, which is what writing in place is for. The record then stays.
		if makeFolder() == nil {
			_ = save(string(target), s.stored(s.entries[step.Path].Before))
		}
		return nil
	}
	if old == "" {
		return nil
	}
	if aside, err := exists(old); err != nil || !aside {
		return err
	}
	if err := makeFolder(); err != nil {
		return err
	}
	// If the name is taken, an earlier try has rescued the entry, and this is a copy that came back.
	if err := disk.Rename(string(old), string(target)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
