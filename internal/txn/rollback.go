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

// rollBack takes back the steps that were taken, last first.
func rollBack(p *history.Pending, begun []history.Step) (clashes []history.Path, err error) {
	r := rollback{p, make(map[history.Path]history.Entry, len(p.Entries))}
	for _, entry := range p.Entries {
		r.entries[entry.Path] = entry
	}
	for i, s := range slices.Backward(begun) {
		clean, err := r.takeBack(s, begun[:i])
		if err == nil && !clean && p.Transient {
			err = r.rescue(s)
		}
		if err != nil {
			return nil, err
		}
		if !clean {
			clashes = append(clashes, s.Path)
		}
	}
	return clashes, nil
}

// rollback's methods each take one step back if it was taken, and report false if someone's later
// work stands in the way.
type rollback struct {
	*history.Pending
	entries map[history.Path]history.Entry
}

func (r rollback) takeBack(s history.Step, earlier []history.Step) (bool, error) {
	if s.Action == history.Rename {
		return r.moveBack(earlier)
	}
	// A folder that was moved or unmounted has taken the evidence with it.
	if folder, err := lookAt(filepath.Dir(string(s.Path))); err != nil || folder.Kind != disk.Dir {
		return false, err
	}
	switch s.Action {
	case history.Remove:
		return r.restore(s)
	case history.Overwrite:
		return r.rewrite(s)
	}
	return r.withdraw(s)
}

func rescueFolder(id history.ID) string { return "filewright-rescued-" + string(id) }

// rescue keeps the old entry of a step that cannot be taken back, when no history will. The other steps
// are taken back, so this may be the only copy of what the change was moving. It keeps its name, and
// with that its protection.
func (r rollback) rescue(s history.Step) error {
	dir, name := filepath.Split(string(s.Path))
	folder := filepath.Join(dir, rescueFolder(r.ID))
	if s.Action == history.Overwrite {
		// The folder may well be closed, which is what writing in place is for.
		if err := disk.Mkdir(folder, 0o700); err == nil || errors.Is(err, fs.ErrExist) {
			_, _ = save(filepath.Join(folder, name), stored(&r.Change, r.entries[s.Path].Before))
		}
		return nil
	}
	old := s.Backup
	if s.Action == history.Remove {
		old = s.Temp
	} else if s.Action != history.Replace {
		return nil
	}
	if info, err := lookAt(string(old)); err != nil || info.Kind == disk.Absent {
		return err
	}
	if err := disk.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := disk.Rename(string(old), filepath.Join(folder, name)); err != nil {
		return err
	}
	return disk.SyncDir(folder)
}

// present returns whether each of two paths exists.
func present(a, b history.Path) (hasA, hasB bool, err error) {
	infoA, errA := lookAt(string(a))
	infoB, errB := lookAt(string(b))
	return infoA.Kind != disk.Absent, infoB.Kind != disk.Absent, errors.Join(errA, errB)
}

func (r rollback) restore(s history.Step) (bool, error) {
	taken, occupied, err := present(s.Temp, s.Path)
	if err != nil || !taken || occupied {
		return !taken, err
	}
	return true, disk.Rename(string(s.Temp), string(s.Path))
}

func (r rollback) withdraw(s history.Step) (bool, error) {
	// Once a step is taken back, a Create has its temporary name again, and a Replace has no backup.
	witness := s.Path
	if s.Action == history.Replace {
		witness = s.Backup
	}
	waiting, taken, err := present(s.Temp, witness)
	if err != nil || waiting || !taken {
		return true, err
	}
	if untouched, err := r.untouched(string(s.Path)); err != nil || !untouched {
		return false, err
	}
	if s.Action == history.Replace {
		return true, disk.RenameOver(string(s.Backup), string(s.Path))
	}
	return true, disk.Rename(string(s.Path), string(s.Temp))
}

// untouched reports whether path, and all inside it, is what the change put there.
func (r rollback) untouched(path string) (bool, error) {
	after := &Version{State: r.entries[history.Path(path)].After}
	if same, err := after.standsAt(path); err != nil || !same || after.Kind != disk.Dir {
		return same, err
	}
	names, err := disk.ReadDir(path)
	for _, name := range names {
		if same, err := r.untouched(filepath.Join(path, name)); err != nil || !same {
			return false, err
		}
	}
	return true, err
}

func (r rollback) moveBack(earlier []history.Step) (bool, error) {
	for _, s := range earlier {
		if aside, _, err := present(s.Temp, s.Path); err != nil || aside != (s.Action == history.Remove) {
			return true, err // the move's turn had not come
		}
	}
	atSource, atTarget, err := present(r.Move.From, r.Move.To)
	if err != nil || atSource || !atTarget {
		return true, err
	}
	if info, err := lookAt(filepath.Dir(string(r.Move.From))); err != nil || info.Kind != disk.Dir {
		return false, err
	}
	return true, disk.Rename(string(r.Move.To), string(r.Move.From))
}

// rewrite puts the old bytes back into a file that holds nothing but old and new ones, each in its place.
func (r rollback) rewrite(s history.Step) (bool, error) {
	entry := r.entries[s.Path]
	old := stored(&r.Change, entry.Before)
	before, beforeErr := old.readAll()
	after, afterErr := stored(&r.Change, entry.After).readAll()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return false, err
	}
	if info, err := lookAt(string(s.Path)); err != nil || info.Kind != disk.File {
		return false, err
	}
	f, info, err := disk.Open(string(s.Path))
	if err != nil {
		return false, err
	}
	defer f.Close()
	now, err := readAll(io.LimitReader(f, int64(max(len(before), len(after))+1)), info.Size)
	if err != nil {
		return false, err
	}
	if now == before && info.Mode == entry.Before.Meta.Mode {
		_ = f.Sync() // an earlier rollback may have died before its sync; not every system syncs a reader
		return true, nil
	}
	if len(now) < min(len(before), len(after)) {
		return false, nil
	}
	for i := range len(now) {
		if (i >= len(before) || now[i] != before[i]) && (i >= len(after) || now[i] != after[i]) {
			return false, nil
		}
	}
	return true, overwrite(string(s.Path), old)
}
