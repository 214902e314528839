package txn

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// maxSearchedFolders bounds the search for a folder that has been moved.
const maxSearchedFolders = 100_000

// followFolders finds the change's folders that someone has renamed, as with "git mv src lib", and
// puts their present paths into s.record. It reports whether there were any.
func (s *settlement) followFolders() (moved bool, _ error) {
	lost, err := s.lostFolders()
	if err != nil || len(lost) == 0 {
		return false, err
	}
	moves := map[history.Path]history.Path{}
	for dir, index := range lost {
		if s.writer != nil {
			if now := s.writer.held.Whereabouts(s.writer.lockIDs[index]); now != "" {
				moves[dir] = history.Path(now)
			}
		}
		if moves[dir] != "" || s.searched[dir] {
			delete(lost, dir)
		}
	}
	if len(lost) > 0 {
		if err := s.search(lost, moves); err != nil {
			return false, err
		}
	}
	for dir := range lost {
		s.searched[dir] = true
		if moves[dir] == dir { // it was copied back from a backup, with all in it
			delete(moves, dir)
		}
	}
	if len(moves) == 0 {
		return false, nil
	}
	if !isAtomic(&s.record) { // its one name may be another writer's by now
		s.formerNames = append(s.formerNames, temporaryNames(&s.record)...)
	}
	s.record = relocated(s.record, moves)
	return true, nil
}

// lostFolders returns the locked folders that are not at their paths, each with its index in Locks.
// It leaves out those that the change itself moves or removes, and those whose place a copy has taken.
func (s *settlement) lostFolders() (map[history.Path]int, error) {
	stepped := map[history.Path]bool{}
	for _, step := range s.record.Steps {
		if step.Action != history.SetMode {
			stepped[step.Path] = true
		}
	}
	if s.record.Move != nil {
		stepped[s.record.Move.From] = true
	}
	lost, replacements := map[history.Path]int{}, map[history.Path]bool{}
	for i, dir := range s.record.Locks {
		if withinAny(stepped, dir) || len(s.record.Steps) == 0 {
			continue
		}
		info, err := lookAt(string(dir))
		if errors.Is(err, fs.ErrPermission) {
			continue
		} else if err != nil {
			return nil, err
		}
		replaced := s.record.Inodes != nil && info.ID.Inode != s.record.Inodes[i]
		if info.Kind != disk.Dir || replaced {
			lost[dir] = i
		}
		if info.Kind == disk.Dir && replaced {
			replacements[dir] = true
		}
	}
	if s.copyDone || len(replacements) == 0 {
		return lost, nil
	}
	var err error
	if !s.copyMet { // a copy shows no sign of the change once that is taken back there
		s.copyMet, err = s.holdsPartOfChange(replacements)
	}
	if s.copyMet {
		maps.DeleteFunc(lost, func(dir history.Path, _ int) bool { return replacements[dir] })
	}
	return lost, err
}

// holdsPartOfChange reports whether one of the folders has a temporary name or a new file of the change,
// as src has after "mv src old; cp -r old src". The user goes on working there, so that is where the
// change must be settled.
func (s *settlement) holdsPartOfChange(folders map[history.Path]bool) (bool, error) {
	for _, name := range temporaryNames(&s.record) {
		if folders[folderOf(name)] {
			if there, err := exists(name); there || err != nil {
				return there, err
			}
		}
	}
	for _, entry := range s.record.Entries {
		if entry.After.Kind == disk.File && entry.After.Hash != entry.Before.Hash && withinAny(folders, entry.Path) {
			if holds, err := holdsState(string(entry.Path), entry.After); holds || err != nil {
				return holds, err
			}
		}
	}
	return false, nil
}

// withinAny reports whether path, or a folder above it, is in the set.
func withinAny(set map[history.Path]bool, path history.Path) bool {
	for !set[path] {
		if folderOf(path) == path {
			return false
		}
		path = folderOf(path)
	}
	return true
}

// search walks the roots, nearest folders first, and adds the lost folders that it finds to moves.
// It knows one by a temporary name in it. If those were cleaned away, it takes the inode together with
// the name of one of the change's files, since an inode alone may have gone to a new folder.
func (s *settlement) search(lost map[history.Path]int, moves map[history.Path]history.Path) error {
	byTempName, byInode, altered := map[string]history.Path{}, map[uint64]history.Path{}, map[history.Path]bool{}
	for _, name := range temporaryNames(&s.record) {
		if _, isLost := lost[folderOf(name)]; isLost && !isAtomic(&s.record) {
			byTempName[filepath.Base(string(name))] = folderOf(name)
		}
	}
	for dir, index := range lost {
		if s.record.Inodes != nil {
			byInode[s.record.Inodes[index]] = dir
		}
	}
	for _, step := range s.record.Steps {
		if step.Action != history.SetMode {
			altered[step.Path], altered[step.Temp] = true, true
		}
	}
	if s.record.Move != nil {
		altered[s.record.Move.From] = true
	}

	queue, wanted := slices.Clone(s.roots), len(moves)+len(lost)
	progress := s.engine.startStage("Looking for a moved folder", 0)
	for next := 0; next < min(len(queue), maxSearchedFolders) && len(moves) < wanted; next++ {
		progress.advance()
		dir := queue[next]
		info, statErr := lookAt(dir)
		entries, listErr := disk.ReadEntries(dir)
		if err := errors.Join(statErr, listErr); isOutOfReach(err) {
			continue
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			name := entry.Name()
			was := byTempName[name]
			if sameInode := byInode[info.ID.Inode]; was == "" && sameInode != "" && altered[join(sameInode, name)] {
				was = sameInode
			}
			if was != "" && moves[was] == "" {
				moves[was] = history.Path(dir)
			}
			if isSearched(entry) {
				queue = append(queue, filepath.Join(dir, name))
			}
		}
	}
	return nil
}

func isSearched(entry fs.DirEntry) bool {
	return entry.IsDir() && entry.Name() != ".git" && !strings.HasPrefix(entry.Name(), workspace.TempPrefix)
}

func isOutOfReach(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, disk.ErrLink) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// relocated returns a copy of a record in which each path has gone with the nearest moved folder above it.
func relocated(record history.Record, moves map[history.Path]history.Path) history.Record {
	follow := func(paths ...*history.Path) {
		for _, path := range paths {
			for dir := *path; dir != "" && dir != folderOf(dir); dir = folderOf(dir) {
				if now, moved := moves[dir]; moved {
					*path = now + (*path)[len(dir):]
					break
				}
			}
		}
	}
	record.Locks, record.Entries, record.Steps = slices.Clone(record.Locks), slices.Clone(record.Entries), slices.Clone(record.Steps)
	for i := range record.Locks {
		follow(&record.Locks[i])
	}
	for i := range record.Entries {
		follow(&record.Entries[i].Path, &record.Entries[i].From)
	}
	for i := range record.Steps {
		follow(&record.Steps[i].Path, &record.Steps[i].Temp, &record.Steps[i].Backup)
	}
	if record.Move != nil {
		move := *record.Move
		follow(&move.From, &move.To)
		record.Move = &move
	}
	return record
}

// movedInto reports whether the folders of a change from elsewhere now lie in root, as when a whole
// checkout was renamed after a crash. For a change to /old/src it looks at root/src and at root.
func movedInto(root string, o *history.Outline) bool {
	if len(o.Locks) == 0 || mayBeFolder(string(o.Locks[0])) {
		return false
	}
	dir := string(o.Locks[0])
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if holdsTempOf(filepath.Join(root, dir[len(above):]), o.ID) {
			return true
		}
	}
	return false
}

// holdsTempOf is false for a folder that is missing or closed.
func holdsTempOf(dir string, id history.ID) bool {
	names, _ := disk.ReadDir(dir)
	return slices.ContainsFunc(names, func(name string) bool { return changeOfTemp(name) == id })
}
