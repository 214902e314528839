package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

const (
	stateFile    = "state.json"
	maxStateFile = 64 << 20
)

// Store is the snapshots in one state folder. Any number of processes may share it.
type Store struct {
	dir     string
	history *history.Store
	limits  Limits
}

// NewStore returns the snapshots that lie beside a history, and share its limits. It touches nothing.
// From then on, the history's pruning takes them in.
func NewStore(stateDir string, changes *history.Store) *Store {
	store := &Store{dir: filepath.Join(stateDir, "snapshots", "v1"), history: changes, limits: Limits{changes.MaxSize()}}
	changes.PruneWith(store.prune)
	return store
}

// Dir returns the folder that holds all snapshots.
func (store *Store) Dir() string { return store.dir }

// Limits returns what a snapshot may hold.
func (store *Store) Limits() Limits { return store.limits }

func (store *Store) dirFor(root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(store.dir, hex.EncodeToString(sum[:16]))
}

// state is the content of the state file.
type state struct {
	// Root is for a person who looks into the folder.
	Root       history.Path      `json:"root"`
	Index      indexState        `json:"index"`
	Packs      map[int]packState `json:"packs,omitempty"`
	NewestPack int               `json:"newestPack"`
	Entries    int               `json:"entries"`
	// Restless are the folders that every scan must visit. See listing.restless.
	Restless []history.Path `json:"restless,omitempty"`
	Rider    Rider          `json:"rider"`
}

// Rider is what the caller commits together with a snapshot.
type Rider struct {
	Data json.RawMessage `json:"data,omitempty"`
	// Files are the names of the caller's own files in the snapshot's folder. Any others are removed.
	Files []string `json:"files,omitempty"`
	// Busy keeps the snapshot from being pruned for a while.
	Busy bool `json:"busy,omitempty"`
}

// readState returns the zero state, which is that of no snapshot, if the file is missing or damaged.
func readState(dir string) (found state, exists bool) {
	encoded, err := disk.ReadSmall(filepath.Join(dir, stateFile), maxStateFile)
	if err != nil || json.Unmarshal(encoded, &found) != nil {
		return state{}, false
	}
	return found, true
}

// Peek returns the rider that was last committed for a root, and false if nothing was. It takes no lock.
func (store *Store) Peek(root string) (Rider, bool) {
	found, exists := readState(store.dirFor(root))
	return found.Rider, exists
}

// Snapshot is the snapshot of one root, while this process holds its lock.
type Snapshot struct {
	store  *Store
	limits Limits
	dir    string
	lock   *disk.Locks
	state  state
	// index is nil until it is needed.
	index index
	// changed has the listings that differ from the index. That of a folder which has gone is nil.
	changed map[string]*listing
	packs   *packWriter
	// decoded has the listings of the index that the views have asked for.
	decoded map[string]*listing
}

// Open locks the snapshot of a root, and waits for that until ctx ends. If there is none, it is empty.
func (store *Store) Open(ctx context.Context, root string) (*Snapshot, error) {
	s := &Snapshot{store: store, limits: store.limits, dir: store.dirFor(root)}
	for s.lock == nil {
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return nil, err
		}
		lock, err := disk.Lock(ctx, []string{s.dir}, store.history.LockDir(), math.MaxInt64)
		if err != nil {
			return nil, err
		}
		// The holder before us may have pruned the folder away.
		if info, err := disk.Lstat(s.dir); err == nil && lock.Covers(info.ID) {
			s.lock = lock
		} else {
			lock.Release()
		}
	}
	s.state, _ = readState(s.dir)
	s.state.Root = history.Path(root)
	s.Rollback()
	return s, nil
}

// Close releases the lock. What was not committed is lost.
func (s *Snapshot) Close() {
	s.packs.close()
	s.lock.Release()
}

// Path returns the path of a file in the snapshot's folder.
func (s *Snapshot) Path(name string) string { return filepath.Join(s.dir, name) }

// Rider returns what was last committed with the snapshot.
func (s *Snapshot) Rider() Rider { return s.state.Rider }

// HasPast reports whether there is an earlier state to compare with. That is false for the first
// snapshot, and once [Snapshot.Refresh] has found the last one damaged.
func (s *Snapshot) HasPast() bool { return s.state.Index.Size > 0 }

// Rollback forgets all that was not committed.
func (s *Snapshot) Rollback() {
	if s.packs != nil {
		s.packs.close()
	}
	s.changed, s.decoded, s.packs = map[string]*listing{}, map[string]*listing{}, newPackWriter(s)
}

// load reads the index, once. It starts afresh if the snapshot is damaged.
func (s *Snapshot) load() (err error) {
	if s.index != nil {
		return nil
	}
	err = s.checkPacks()
	if err == nil {
		s.index, err = s.readIndex()
	}
	if errors.Is(err, errDamaged) {
		s.state = state{Root: s.state.Root, Index: indexState{Generation: s.state.Index.Generation + 1}, NewestPack: s.state.NewestPack + 1}
		s.index, err = index{}, nil
		s.Rollback()
	}
	return err
}

// Folders returns the path of each folder that has a listing now. It is empty if the index cannot be read.
func (s *Snapshot) Folders() []string {
	if s.load() != nil {
		return nil // Refresh reports it
	}
	var folders []string
	for folder := range s.index {
		if _, changed := s.changed[folder]; !changed {
			folders = append(folders, folder)
		}
	}
	for folder, l := range s.changed {
		if l != nil {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

// Commit makes the refreshed state the one that the next comparison starts from, and stores the rider
// with it. The snapshot can then only be closed.
func (s *Snapshot) Commit(rider Rider) error {
	if len(s.changed) > 0 {
		if err := s.writePacks(); err != nil {
			return err
		}
		if err := s.writeIndex(); err != nil {
			return err
		}
		s.state.Restless = s.restlessFolders()
	}
	s.state.Rider = rider
	if err := s.writeState(); err != nil {
		return err
	}
	s.removeUnused()
	if len(s.changed) > 0 {
		s.store.history.Grew(s.packs.added)
	}
	return nil
}

func (s *Snapshot) restlessFolders() []history.Path {
	restless := map[history.Path]bool{}
	for _, folder := range s.state.Restless {
		restless[folder] = true
	}
	for folder, l := range s.changed {
		delete(restless, history.Path(folder))
		if l != nil && l.restless {
			restless[history.Path(folder)] = true
		}
	}
	return slices.Sorted(maps.Keys(restless))
}

func (s *Snapshot) writeState() error {
	encoded, err := json.Marshal(s.state)
	if err != nil {
		return err
	}
	draft := s.Path(stateFile + ".new")
	if err := os.WriteFile(draft, encoded, 0o600); err != nil {
		return err
	}
	return disk.RenameOver(draft, s.Path(stateFile))
}

// removeUnused removes emptied packs, earlier indexes, and what a killed process has left.
func (s *Snapshot) removeUnused() {
	used := append([]string{stateFile, s.state.Index.fileName()}, s.state.Rider.Files...)
	for number := range s.state.Packs {
		used = append(used, packName(number))
	}
	s.packs.close()
	names, _ := disk.ReadDir(s.dir) // whatever fails here is tried again by the next commit
	for _, name := range names {
		if !slices.Contains(used, name) {
			_ = os.Remove(s.Path(name))
		}
	}
}

// Abandon removes what a refresh that failed has written, so that a full disk gets its room back.
// The snapshot can then only be closed.
func (s *Snapshot) Abandon() {
	s.state, _ = readState(s.dir)
	s.removeUnused()
}
