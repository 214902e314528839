package history

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filewright/filewright/internal/disk"
)

const (
	formatDir   = "v1"
	shardDigits = 4 // of an ID, which makes a folder for every nine and a half hours
)

// Store is the journal and history in one state folder. Any number of processes may share it.
type Store struct {
	dir     string
	maxAge  time.Duration
	maxSize int64

	pruning  atomic.Bool
	pruneRun sync.WaitGroup
	// pruneBeside is nil, or what [Store.PruneWith] was given.
	pruneBeside func(oldest time.Time) (kept int64)

	outlinesMu sync.Mutex
	outlines   map[ID]*Outline // of the records that were in the journal at the last look

	heads sync.Map // of *Head, by ID
}

// NewStore returns the store in stateDir, which is absolute and free of links. It touches nothing:
// the folders are made when the first change needs them.
func NewStore(stateDir string, maxAge time.Duration, maxSize int64) *Store {
	return &Store{dir: filepath.Join(stateDir, formatDir), maxAge: maxAge, maxSize: maxSize}
}

// Close waits for pruning that is under way.
func (s *Store) Close() { s.pruneRun.Wait() }

// Dir returns the folder that holds all of the store.
func (s *Store) Dir() string { return s.dir }

// MaxSize returns the size to which the history is pruned.
func (s *Store) MaxSize() int64 { return s.maxSize }

// LockDir returns the folder for lock files, on systems that need them.
func (s *Store) LockDir() string { return filepath.Join(s.dir, "locks") }

func (s *Store) journalDir() string { return filepath.Join(s.dir, "journal") }
func (s *Store) changesDir() string { return filepath.Join(s.dir, "changes") }

// changePath puts what an undo reverts into its name, so that a listing alone tells which changes stand.
func (s *Store) changePath(id, undoes ID) string {
	name := string(id)
	if undoes != "" {
		name += "-" + string(undoes)
	}
	return filepath.Join(s.changesDir(), string(id[:shardDigits]), name)
}

// inDir runs write, and once more after making dir if that was missing.
func inDir(dir string, write func() error) error {
	err := write()
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDurable(dir); err != nil {
		return err
	}
	return write()
}

// makeDurable makes a private folder and those above it, and syncs their names.
func makeDurable(dir string) error {
	parent := filepath.Dir(dir)
	err := disk.Mkdir(dir, 0o700)
	if errors.Is(err, fs.ErrNotExist) && parent != dir {
		err = makeDurable(parent)
		if err == nil {
			err = disk.Mkdir(dir, 0o700)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return disk.SyncDir(parent)
}

// CheckWritable reports whether a change could be recorded now.
func (s *Store) CheckWritable() error {
	j, err := s.Begin(&Record{ID: NewID(), Transient: true}, nil)
	if err != nil {
		return err
	}
	defer j.Release()
	return j.Discard()
}

// Listed is a change in a listing of the history.
type Listed struct {
	ID, Undoes ID
	// UndoneBy is the change that reverted this one and still stands, if there is one.
	UndoneBy ID
}

// Changes yields the changes whose IDs are not before oldest and have not expired, newest first.
// It reads no record but the heads of undos, which may revert more than their names tell.
func (s *Store) Changes(oldest ID) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		type undoneMark struct {
			by    ID
			needs []ID
		}
		marks := map[ID]undoneMark{}
		for listed, err := range s.Names(oldest) {
			mark := marks[listed.ID]
			if !slices.ContainsFunc(mark.needs, func(part ID) bool { return marks[part].by != "" }) {
				listed.UndoneBy = mark.by
			}
			if listed.Undoes != "" && listed.UndoneBy == "" {
				for _, undone := range s.undoneBy(listed) {
					marks[undone.ID] = undoneMark{listed.ID, undone.Needs}
				}
			}
			if !yield(listed, err) {
				return
			}
		}
	}
}

// undoneBy returns the changes that an undo marks as undone. If its record cannot be read, its name must do.
func (s *Store) undoneBy(undo Listed) []Undone {
	if head, err := s.Head(undo); err == nil && head.Reverts != nil {
		return head.Reverts.Undone
	}
	return []Undone{{ID: undo.Undoes}}
}

// Names is Changes without UndoneBy. It reads no record.
func (s *Store) Names(oldest ID) iter.Seq2[Listed, error] {
	return s.list(max(oldest, FirstIDAt(time.Now().Add(-s.maxAge))))
}

// Mark returns a text that differs once a change has been added or confirmed. An observed change can
// come in after one with a later ID, so it goes by the size of the latest shards, and not by the latest ID.
func (s *Store) Mark() string {
	const latestShards = 2
	var mark strings.Builder
	shards, _ := namesIn(s.changesDir()) // whoever then reads the history is told of the error
	dirs := []string{s.confirmedDir()}
	for _, shard := range shards[max(len(shards)-latestShards, 0):] {
		dirs = append(dirs, filepath.Join(s.changesDir(), shard))
	}
	for _, dir := range dirs {
		if names, _ := namesIn(dir); len(names) > 0 {
			fmt.Fprintf(&mark, "%s.%d.", names[len(names)-1], len(names))
		}
	}
	return mark.String()
}

// Load reads a listed change. The error is ErrDamaged also if it has been pruned since.
func (s *Store) Load(listed Listed) (*Change, error) {
	change, err := readPack(s.changePath(listed.ID, listed.Undoes), listed.ID)
	if err != nil {
		return nil, asDamage(err)
	}
	return change, nil
}

// Find returns a change in the history, or nil if it is not there or cannot be read.
func (s *Store) Find(id ID) *Change {
	for listed := range s.Names(id) {
		if listed.ID == id {
			change, _ := s.Load(listed)
			return change
		}
	}
	return nil
}

func (s *Store) list(oldest ID) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		shards, err := namesIn(s.changesDir())
		for _, shard := range slices.Backward(shards) {
			var names []string
			names, err = namesIn(filepath.Join(s.changesDir(), shard))
			if err != nil {
				break
			}
			for _, name := range slices.Backward(names) {
				id, undoes, isUndo := strings.Cut(name, "-")
				listed := Listed{ID: ID(id), Undoes: ID(undoes)}
				if !listed.ID.Valid() || id[:shardDigits] != shard || isUndo && !listed.Undoes.Valid() {
					continue
				}
				if listed.ID < oldest || !yield(listed, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Listed{}, err)
		}
	}
}

// namesIn takes a folder that is missing, or is no folder, for an empty one.
func namesIn(dir string) ([]string, error) {
	names, err := disk.ReadDir(dir)
	if err != nil {
		if info, statErr := os.Lstat(dir); statErr != nil && !errors.Is(statErr, fs.ErrPermission) || statErr == nil && info.Mode().IsRegular() {
			return nil, nil
		}
	}
	return names, err
}
