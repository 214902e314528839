package history

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
)

// Outline is enough of a record in the journal to tell whom it concerns.
type Outline struct {
	ID    ID
	Locks []Path
	// stepPaths is filled by [Store.StepPaths].
	stepPaths map[Path]bool
}

var phases = []Phase{Staging, Applying, Committed}

// Journal returns the changes in the journal, oldest first: those being made now, and those whose
// process died. It leaves out a record that is not yet whole, whose writer has altered nothing.
// Along with an error it returns those that it could read.
//
// Every call of every workspace that shares the store comes here, so each record is read only once.
func (s *Store) Journal() ([]*Outline, error) {
	names, err := namesIn(s.journalDir())
	if err != nil {
		return nil, err
	}
	s.outlinesMu.Lock()
	known := s.outlines
	s.outlinesMu.Unlock()

	var all []*Outline
	present := map[ID]*Outline{}
	for _, name := range names {
		prefix, phase, _ := strings.Cut(name, ".")
		id := ID(prefix)
		if !id.Valid() || !slices.Contains(phases, Phase(phase)) {
			continue
		}
		outline := known[id]
		if outline == nil {
			var readErr error
			outline, readErr = s.readOutline(id, Phase(phase))
			err = errors.Join(err, readErr)
		}
		if outline != nil {
			all, present[id] = append(all, outline), outline
		}
	}
	s.outlinesMu.Lock()
	defer s.outlinesMu.Unlock()
	s.outlines = present
	return all, err
}

// readOutline returns nil for a record that is not whole, or has left the journal.
func (s *Store) readOutline(id ID, listedIn Phase) (*Outline, error) {
	// A live writer may have gone on to a later phase since the listing.
	for _, phase := range phases[slices.Index(phases, listedIn):] {
		locks, err := locksAt(s.journalPath(id, phase))
		switch {
		case err == nil:
			return &Outline{ID: id, Locks: locks}, nil
		case errors.Is(err, ErrDamaged):
			s.retireDamaged(id, phase)
			return nil, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return nil, nil
}

func locksAt(path string) ([]Path, error) {
	f, info, err := openPack(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readLocks(f, info.Size)
}

// retireDamaged moves a damaged record that may have altered files to the history. Nothing can be
// recovered from it, but there it keeps an undo from passing on to an older change.
func (s *Store) retireDamaged(id ID, phase Phase) {
	if phase == Staging {
		return
	}
	target := s.changePath(id, "")
	err := inDir(filepath.Dir(target), func() error { return disk.Rename(s.journalPath(id, phase), target) })
	if err == nil { // or else the next look tries again
		_ = s.Post(Notice{ID: id, Outcome: Unknown}) // a full disk must not fail the look
	}
}

func (s *Store) forgetOutline(id ID) {
	s.outlinesMu.Lock()
	defer s.outlinesMu.Unlock()
	if s.outlines[id] != nil {
		s.outlines = nil
	}
}

func (s *Store) journalPath(id ID, phase Phase) string {
	return filepath.Join(s.journalDir(), string(id)+"."+string(phase))
}

// Pending reads a change in the journal whole. It returns nil if that has left the journal or is damaged.
func (s *Store) Pending(id ID) (*Pending, error) {
	for _, phase := range phases {
		change, err := readPack(s.journalPath(id, phase), id)
		switch {
		case err == nil:
			return &Pending{Change: *change, Phase: phase, store: s}, nil
		case errors.Is(err, ErrDamaged):
			s.retireDamaged(id, phase)
			return nil, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return nil, nil
}

// StepPaths returns the paths that the steps of a change in the journal alter, or move away.
func (s *Store) StepPaths(o *Outline) (map[Path]bool, error) {
	s.outlinesMu.Lock()
	paths := o.stepPaths
	s.outlinesMu.Unlock()
	if paths != nil {
		return paths, nil
	}
	p, err := s.Pending(o.ID)
	if p == nil {
		return nil, err
	}
	paths = map[Path]bool{}
	for _, step := range p.Steps {
		paths[step.Path] = true
	}
	if p.Move != nil {
		paths[p.Move.From] = true
	}
	s.outlinesMu.Lock()
	defer s.outlinesMu.Unlock()
	o.stepPaths = paths
	return paths, nil
}
