package txn

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// A step is judged by what stands at its path. Its temporary names only add to that: "git clean"
// removes them and "git stash pop" brings them back, so a missing one proves nothing.

// standing is how a step's path compares with the record.
type standing int

const (
	asBefore standing = iota
	asAfter
	// torn is partly each, and holds nothing of anyone else's: a write in place that was cut short,
	// or a folder that lacks some of its entries.
	torn
	// foreign holds something that the record does not know, or has lost its folder.
	foreign
)

// finding is the judgement of one step.
type finding struct {
	standing standing
	// meddled is set if another program has been at work here, even though the content is known:
	// the user has made the same edit with sed, say.
	meddled bool
	// unreached is set if the step's new entry still waits under its temporary name.
	unreached bool
}

// survey judges all steps, and changes nothing.
func (s *settlement) survey() ([]finding, error) {
	findings := make([]finding, len(s.record.Steps))
	steps, err := s.stepsInPlay()
	if err != nil {
		return nil, err
	}
	// What a later step has put in place is no part of what an earlier one left: in "move a to n/a",
	// the new folder n is as its step made it although it holds a.
	filledLater := map[history.Path]bool{}
	for i, step := range slices.Backward(steps) {
		findings[i], err = s.judge(step, filledLater)
		if err != nil {
			return nil, err
		}
		if findings[i].standing == asAfter || findings[i].standing == torn {
			filledLater[step.Path] = true
		}
	}
	return findings, nil
}

// stepsInPlay returns the steps that may have been taken. After a crash that is all of them, but for
// those behind a move that was not made: their paths still hold what was to be moved.
func (s *settlement) stepsInPlay() ([]history.Step, error) {
	steps := s.record.Steps
	if s.writer != nil {
		return steps[:s.writer.begun], nil
	}
	at := slices.IndexFunc(steps, func(step history.Step) bool { return step.Action == history.Rename })
	if at < 0 {
		return steps, nil
	}
	move, err := s.judgeMove()
	if move.standing == asBefore {
		steps = steps[:at+1]
	}
	return steps, err
}

func (s *settlement) judge(step history.Step, filledLater map[history.Path]bool) (finding, error) {
	if step.Action == history.Rename {
		return s.judgeMove()
	}
	if folder, err := lookAt(filepath.Dir(string(step.Path))); err != nil || folder.Kind != disk.Dir {
		return finding{standing: foreign}, err
	}
	now, err := lookAt(string(step.Path))
	if err != nil {
		return finding{}, err
	}
	switch step.Action {
	case history.Remove:
		return s.judgeRemove(step, now.Kind == disk.Absent || filledLater[step.Path])
	case history.Overwrite:
		standing, err := s.judgeOverwrite(step, now)
		return finding{standing: standing}, err
	case history.SetMode:
		return finding{standing: judgeMode(s.entries[step.Path], now)}, nil
	}
	waiting, err := exists(step.Temp)
	if err != nil {
		return finding{}, err
	}
	var found finding
	if step.Action == history.Create {
		found, err = s.judgeCreate(step, now, filledLater)
	} else {
		found, err = s.judgeReplace(step, now)
	}
	found.unreached = waiting
	found.meddled = found.meddled || waiting && found.standing != asBefore
	return found, err
}

func (s *settlement) judgeReplace(step history.Step, now disk.Info) (finding, error) {
	entry := s.entries[step.Path]
	hash, err := hashIfSized(string(step.Path), now, entry.Before.Size, entry.After.Size)
	onlyModeDiffers := entry.Before.Hash == entry.After.Hash
	switch {
	case err != nil || hash == "":
		return finding{standing: foreign}, err
	case hash == entry.Before.Hash && (!onlyModeDiffers || now.Mode == entry.Before.Meta.Mode):
		return finding{standing: asBefore}, nil
	case hash != entry.After.Hash:
		return finding{standing: foreign}, nil
	}
	otherMode := !entry.After.Meta.Masked && now.Mode != entry.After.Meta.Mode
	return finding{standing: asAfter, meddled: otherMode || s.writtenSinceCrash(now, entry.After)}, nil
}

// writtenSinceCrash reports whether a file with the change's content is not the one that the change
// wrote. That one was staged before the steps began.
func (s *settlement) writtenSinceCrash(now disk.Info, after history.State) bool {
	ownTime := after.Meta.ModTime.IsZero()
	return now.Kind == disk.File && ownTime && !s.stepsBegan.IsZero() && now.ModTime.After(s.stepsBegan)
}

func (s *settlement) judgeCreate(step history.Step, now disk.Info, filledLater map[history.Path]bool) (finding, error) {
	if now.Kind == disk.Absent {
		return finding{standing: asBefore}, nil
	}
	if waits, err := s.awaitsRemoval(step.Path); err != nil || waits {
		return finding{standing: asBefore}, err
	}
	match, err := s.compare(step.Path, step.Path, after, filledLater)
	switch match {
	case whole:
		return finding{standing: asAfter, meddled: s.writtenSinceCrash(now, s.entries[step.Path].After)}, err
	case part:
		return finding{standing: torn, meddled: true}, err
	}
	return finding{standing: foreign}, err
}

// awaitsRemoval reports whether path still holds an old entry that one of the steps is to remove.
func (s *settlement) awaitsRemoval(path history.Path) (bool, error) {
	removal, planned := s.removals[path]
	if !planned {
		return false, nil
	}
	if aside, err := exists(removal.Temp); err != nil || aside {
		return false, err
	}
	match, err := s.compare(path, path, before, nil)
	return match == whole, err
}

func (s *settlement) judgeRemove(step history.Step, vacant bool) (finding, error) {
	aside, err := exists(step.Temp)
	if err != nil {
		return finding{}, err
	}
	if vacant {
		if aside {
			return finding{standing: asAfter}, nil
		}
		// Either the entry was set aside and then cleaned away, or someone else has deleted it.
		// Cleaning would have taken the other temporary names too.
		others, err := s.hasTemporaryNames()
		return finding{standing: asAfter, meddled: others}, err
	}
	var leavesFirst map[history.Path]bool
	if s.record.Move != nil {
		leavesFirst = map[history.Path]bool{s.record.Move.From: true}
	}
	match, err := s.compare(step.Path, step.Path, before, leavesFirst)
	switch {
	case match == whole:
		return finding{standing: asBefore, meddled: aside}, err
	case match == part && !aside:
		return finding{standing: torn, meddled: true}, err
	}
	return finding{standing: foreign}, err
}

// hasTemporaryNames looks only once.
func (s *settlement) hasTemporaryNames() (bool, error) {
	if s.tempsFound == nil {
		found := false
		for _, name := range temporaryNames(&s.record) {
			there, err := exists(name)
			if err != nil {
				return false, err
			}
			found = found || there
		}
		s.tempsFound = &found
	}
	return *s.tempsFound, nil
}

// judgeMove has no content to go by, since a move is recorded without any.
func (s *settlement) judgeMove() (finding, error) {
	move := s.record.Move
	source, sourceErr := lookAt(string(move.From))
	target, targetErr := lookAt(string(move.To))
	targetIsOld, removalErr := s.awaitsRemoval(move.To)
	sourceIsNew, creationErr := s.filledAgain(move.From)
	if err := errors.Join(sourceErr, targetErr, removalErr, creationErr); err != nil {
		return finding{}, err
	}
	arrived := target.Kind != disk.Absent && !targetIsOld
	respelled := source.Kind != disk.Absent && source.ID == target.ID // where letter case does not count
	switch {
	case respelled, !arrived && source.Kind != disk.Absent:
		return finding{standing: asBefore}, nil
	case arrived && target.Kind == move.Kind && (source.Kind == disk.Absent || sourceIsNew):
		return finding{standing: asAfter}, nil
	}
	return finding{standing: foreign}, nil
}

// filledAgain reports whether a step may have put something new where the move's source was.
func (s *settlement) filledAgain(source history.Path) (bool, error) {
	for _, step := range s.record.Steps {
		if step.Action == history.Create && inside(string(step.Path), string(source)) {
			waiting, err := exists(step.Temp)
			return !waiting, err
		}
	}
	return false, nil
}

func judgeMode(entry history.Entry, now disk.Info) standing {
	switch {
	case now.Kind != entry.After.Kind:
		return foreign
	case now.Mode == entry.Before.Meta.Mode:
		return asBefore
	case now.Mode == entry.After.Meta.Mode:
		return asAfter
	}
	return foreign
}

// judgeOverwrite takes a file for torn if each byte is the old or the new one at its offset.
func (s *settlement) judgeOverwrite(step history.Step, info disk.Info) (standing, error) {
	entry := s.entries[step.Path]
	inRange := min(entry.Before.Size, entry.After.Size) <= info.Size && info.Size <= max(entry.Before.Size, entry.After.Size)
	if info.Kind != disk.File || !inRange {
		return foreign, nil
	}
	onDisk := &Version{State: history.State{Size: info.Size}, open: func() (io.ReadCloser, error) {
		f, _, err := disk.OpenSeen(string(step.Path))
		return f, err
	}}
	now, nowErr := onDisk.readAll()
	old, oldErr := s.stored(entry.Before).readAll()
	fresh, freshErr := s.stored(entry.After).readAll()
	switch err := errors.Join(nowErr, oldErr, freshErr); {
	case err != nil:
		return foreign, err
	case now == old && info.Mode == entry.Before.Meta.Mode:
		return asBefore, nil
	case now == fresh && info.Mode == entry.After.Meta.Mode:
		return asAfter, nil
	}
	for i := range len(now) {
		isOld, isNew := i < len(old) && now[i] == old[i], i < len(fresh) && now[i] == fresh[i]
		if !isOld && !isNew {
			return foreign, nil
		}
	}
	return torn, nil
}

// likeness is how a tree on disk compares with one in the record.
type likeness int

const (
	whole likeness = iota
	part           // some entries are missing
	other
)

// side picks one of an entry's states.
type side func(history.Entry) history.State

func before(e history.Entry) history.State { return e.Before }
func after(e history.Entry) history.State  { return e.After }

// compare compares the entry on disk at path, and all inside it, with one side of the recorded entry
// of another path. It passes over the ignored paths inside.
func (s *settlement) compare(path, recorded history.Path, state side, ignored map[history.Path]bool) (likeness, error) {
	want := state(s.entries[recorded])
	same, err := holdsState(string(path), want)
	if err != nil || !same {
		return other, err
	}
	if want.Kind != disk.Dir {
		return whole, nil
	}
	names, err := disk.ReadDir(string(path))
	if err != nil {
		return other, unlessVanished(err)
	}
	result, missing := whole, 0
	for _, child := range s.children[recorded] {
		if state(s.entries[child]).Kind != disk.Absent && !ignored[child] {
			missing++
		}
	}
	for _, name := range withoutTemps(names) {
		child := join(recorded, name)
		if ignored[child] {
			continue
		}
		inner, err := s.compare(join(path, name), child, state, ignored)
		if err != nil || inner == other {
			return other, err
		}
		result = max(result, inner)
		missing--
	}
	if missing > 0 {
		return part, nil
	}
	return result, nil
}

// holdsState goes by the size alone for a file that was recorded without being read.
func holdsState(path string, want history.State) (bool, error) {
	info, err := lookAt(path)
	if err != nil || want.Kind == disk.Absent {
		return false, err
	}
	if want.Kind == disk.File && want.Hash == "" {
		return info.Kind == disk.File && info.Size == want.Size, nil
	}
	same, err := (&Version{State: want}).matches(path, info)
	return same, unlessVanished(err)
}

// hashIfSized returns the hash of a file that has one of the sizes, and otherwise "".
func hashIfSized(path string, info disk.Info, sizes ...int64) (history.Hash, error) {
	if info.Kind != disk.File || !slices.Contains(sizes, info.Size) {
		return "", nil
	}
	f, _, err := disk.OpenSeen(path)
	if err != nil {
		return "", unlessVanished(err)
	}
	defer f.Close()
	return hashStream(f, info.Size+1) // one more, in case it has just grown
}

// unlessVanished drops the error of an entry that went, or became another, just after it was looked at.
func unlessVanished(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, disk.ErrNotRegular) {
		return nil
	}
	return err
}

func exists(path history.Path) (bool, error) {
	info, err := lookAt(string(path))
	return info.Kind != disk.Absent, err
}

func join(dir history.Path, name string) history.Path {
	return history.Path(filepath.Join(string(dir), name))
}

func folderOf(path history.Path) history.Path { return history.Path(filepath.Dir(string(path))) }
