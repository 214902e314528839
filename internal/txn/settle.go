package txn

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// settlement brings one change in the journal to its end, for its own writer or after a crash.
// It can be interrupted and run again. The change ends in one of three ways:
//
//   - It stands whole, and goes into the history.
//   - All that it altered is as before, and its record is dropped.
//   - Other programs have changed its files. It goes into the history as interrupted, so that the old
//     content is kept and an undo can merge around their work.
//
// A writer whose change fails takes back all that it can, at once. Recovery may come days later, so it
// takes a change back only if nobody has touched the files since.
type settlement struct {
	engine  *Engine
	pending *history.Pending
	// writer is nil after a crash.
	writer *commit
	// roots are where a folder that has been moved is looked for.
	roots []string

	// record is the pending one, with the paths that its folders have now.
	record   history.Record
	entries  map[history.Path]history.Entry
	children map[history.Path][]history.Path
	removals map[history.Path]history.Step
	// formerNames are the temporary names at paths that a folder has left.
	formerNames []history.Path
	searched    map[history.Path]bool
	// copyMet is set once a folder has turned out to be replaced by a copy of itself, and copyDone once
	// the copy needs no more work, so that the folder itself is to be followed.
	copyMet, copyDone bool

	// stepsBegan is when a crashed change entered the phase Applying. It is zero if that is not known.
	stepsBegan time.Time
	tempsFound *bool
	refilled   []string // folders that got entries from the record

	report history.Notice
	// concluded is set once only tidying up is left.
	concluded bool
}

func (e *Engine) newSettlement(p *history.Pending, writer *commit, roots []string) *settlement {
	s := &settlement{engine: e, pending: p, writer: writer, roots: roots, record: p.Record, searched: map[history.Path]bool{}}
	s.report = history.Notice{ID: p.ID, Label: p.Label, Outcome: history.Unmade}
	return s
}

// index makes the tables by which steps are judged. A change that succeeds never needs them.
func (s *settlement) index() {
	s.entries = make(map[history.Path]history.Entry, len(s.record.Entries))
	s.children = map[history.Path][]history.Path{}
	for _, entry := range s.record.Entries {
		s.entries[entry.Path] = entry
		s.children[folderOf(entry.Path)] = append(s.children[folderOf(entry.Path)], entry.Path)
	}
	s.removals = map[history.Path]history.Step{}
	for _, step := range s.record.Steps {
		if step.Action == history.Remove {
			s.removals[step.Path] = step
		}
	}
}

// entriesIn returns the entry of a path and those inside it.
func (s *settlement) entriesIn(path history.Path) []history.Entry {
	entries := []history.Entry{s.entries[path]}
	for _, child := range s.children[path] {
		entries = append(entries, s.entriesIn(child)...)
	}
	return entries
}

func (s *settlement) stored(state history.State) *Version { return stored(&s.pending.Change, state) }

// run settles the change. The caller holds its claim and its locks.
func (s *settlement) run() error {
	p := s.pending
	// Nothing may be undone or removed on the word of a phase that a power cut could take back.
	if err := p.SyncName(); err != nil {
		return err
	}
	var err error
	switch {
	case p.Interrupted && s.writer == nil:
		err = s.reportAgain()
	case p.Interrupted || p.Phase == history.Committed:
	case isAtomic(&s.record):
		err = s.decideAtomic()
	case p.Phase == history.Applying && s.writer == nil:
		err = s.decideAfterCrash()
	case p.Phase == history.Applying:
		err = s.takeAllBack()
	}
	if err == nil && p.Interrupted && p.Phase != history.Committed {
		err = p.Enter(history.Committed)
	}
	if err == nil && p.Interrupted && s.writer == nil && s.engine.Store.ExpiresSoon(p.ID) {
		err = s.renew()
	}
	if err != nil {
		return err
	}
	s.conclude()
	s.copyDone = s.writer != nil
	if err := s.sweep(); err != nil {
		return err
	}
	return s.retire()
}

// decideAtomic settles a change of one rename, which has nothing to take back.
func (s *settlement) decideAtomic() error {
	s.index()
	findings, err := s.survey()
	if err != nil {
		return err
	}
	record, err := disk.Lstat(s.pending.File())
	if err != nil {
		return err
	}
	switch found := findings[0]; {
	case found.standing == asAfter:
		return s.keepWhole()
	case found.unreached || found.standing == asBefore && !s.repositoryMovedOn(record):
		return nil
	}
	return s.leave(findings, false)
}

func (s *settlement) decideAfterCrash() error {
	s.index()
	record, err := disk.Lstat(s.pending.File())
	if err != nil {
		return err
	}
	s.stepsBegan = record.ChangeTime
	findings, err := s.survey()
	if err != nil {
		return err
	}
	lateWrites, err := s.stepsWithLateWrites(findings)
	if err != nil {
		return err
	}
	// Whether the change or the user took the last steps, the user may have built on the result.
	finished := !slices.ContainsFunc(findings, func(f finding) bool { return f.standing != asAfter })
	touched := len(lateWrites) > 0 || slices.ContainsFunc(findings, func(f finding) bool { return f.standing == foreign || f.meddled })
	switch {
	case finished:
		if err := s.rescueAll(lateWrites); err != nil {
			return err
		}
		return s.keepWhole()
	case touched || s.repositoryMovedOn(record):
		return s.leave(findings, false)
	}
	return s.takeAllBack()
}

// keepWhole commits a change whose steps have all been taken.
func (s *settlement) keepWhole() error {
	if err := s.syncAll(); err != nil {
		return err
	}
	if !slices.Equal(s.record.Locks, s.pending.Locks) {
		// Its undo must find the files where they are now.
		if err := s.pending.Amend(s.record); err != nil {
			return err
		}
	}
	return s.pending.Enter(history.Committed)
}

func (s *settlement) takeAllBack() error {
	if _, err := s.followFolders(); err != nil {
		return err
	}
	var findings []finding
	// A folder that is renamed during the rollback hides its steps from it.
	for round, moved := 0, true; moved && round < maxTries; round++ {
		s.index()
		var altered bool
		var err error
		findings, altered, err = s.rollBack()
		if altered {
			s.report.Outcome = history.TakenBack
		}
		if err == nil {
			moved, err = s.followFolders()
		}
		if err != nil {
			return err
		}
	}
	if slices.ContainsFunc(findings, func(f finding) bool { return f.standing != asBefore }) {
		s.index()
		return s.leave(findings, true)
	}
	if err := s.syncAll(); err != nil {
		return err
	}
	if s.writer != nil && s.copyMet && !s.copyDone {
		// The next plan may reach both the copy and the folder itself, and must find the change in neither.
		s.copyDone = true
		return s.takeAllBack()
	}
	return s.pending.Enter(history.Staging)
}

// syncAll makes the tree durable as it stands, before the journal says that it is so.
func (s *settlement) syncAll() error {
	for _, step := range s.record.Steps {
		if step.Action == history.Overwrite || step.Action == history.SetMode {
			disk.SyncEntry(string(step.Path)) // its writer may have died before its own sync
		}
	}
	return syncFolders(append(stepFolders(&s.record), s.refilled...))
}

// conclude completes the report once the outcome is durable, and leaves word of it.
// A failure to do so must not keep the folders from being used.
func (s *settlement) conclude() {
	p, store := s.pending, s.engine.Store
	if p.Interrupted {
		s.report.Outcome = history.Left
	} else if p.Phase == history.Committed {
		s.report.Outcome = history.Made
	}
	s.report.Recorded = p.Phase == history.Committed && !p.Transient && !store.Expired(p.ID)
	s.concluded = true
	crashed := s.writer == nil
	var failures error
	if crashed && len(s.record.Steps) > 0 {
		s.report.Paths = nil
		for _, step := range s.record.Steps {
			s.report.Paths = append(s.report.Paths, step.Path)
		}
		failures = store.Post(s.report)
	}
	if !s.wentSmoothly() {
		s.engine.crowdedAt.Clear()
	}
	// Some temporary names may be in a stash. If the history has the change, that is mark enough.
	if !s.wentSmoothly() && !s.report.Recorded && !isAtomic(&s.record) {
		failures = errors.Join(failures, store.MarkSettled(p.ID))
	}
	if failures != nil {
		s.engine.Log.Warn("cannot keep the report of an interrupted change", "change", p.ID, "error", failures)
	}
}

// wentSmoothly reports whether the change's own writer has completed it.
func (s *settlement) wentSmoothly() bool { return s.writer != nil && s.report.Outcome == history.Made }

// sweep removes the change's temporary names, also from a folder that is renamed meanwhile.
func (s *settlement) sweep() error {
	for round, moved := 0, true; moved && round < maxTries; round++ {
		names := append(temporaryNames(&s.record), s.formerNames...)
		if !s.wentSmoothly() {
			for _, name := range names {
				names = append(names, name+restoringSuffix)
			}
		}
		failure := s.engine.removeAll(names)
		var err error
		moved, err = s.followFolders()
		if err != nil || failure != nil && !moved {
			return errors.Join(failure, err)
		}
	}
	return nil
}

func temporaryNames(record *history.Record) (names []history.Path) {
	for _, step := range record.Steps {
		for _, name := range [...]history.Path{step.Temp, step.Backup} {
			if strings.HasPrefix(filepath.Base(string(name)), workspace.TempPrefix) {
				names = append(names, name)
			}
		}
	}
	return names
}

// retire takes a settled change out of the journal.
func (s *settlement) retire() error {
	if s.pending.Phase == history.Committed {
		return s.pending.Publish()
	}
	return s.pending.Discard()
}
