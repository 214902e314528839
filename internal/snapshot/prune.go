package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
)

// busyFor is how long after its last use a snapshot with a command under way is kept in spite of the limits.
const busyFor = time.Hour

// stored describes a snapshot on disk.
type stored struct {
	dir      string
	size     int64
	lastUsed time.Time
}

// prune removes the snapshots that have not been used since oldest, and the least recently used of
// those that exceed their share of the history. It returns the size of the others.
func (store *Store) prune(oldest time.Time) (kept int64) {
	names, _ := disk.ReadDir(store.dir) // there may be none
	var all []stored
	for _, name := range names {
		all = append(all, describe(filepath.Join(store.dir, name)))
	}
	slices.SortFunc(all, func(a, b stored) int { return b.lastUsed.Compare(a.lastUsed) })
	for _, snapshot := range all {
		overLimits := snapshot.lastUsed.Before(oldest) || kept+snapshot.size > store.limits.all()
		if !overLimits || snapshot.isBusy() || !store.remove(snapshot.dir) {
			kept += snapshot.size
		}
	}
	return kept
}

func describe(dir string) stored {
	const diskBlock = 4096
	found := stored{dir: dir}
	if info, err := os.Lstat(dir); err == nil {
		found.lastUsed = info.ModTime() // each commit renames a file in it
	}
	entries, _ := os.ReadDir(dir) // another process may have pruned it
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			found.size += (info.Size() + diskBlock - 1) / diskBlock * diskBlock
		}
	}
	return found
}

func (s stored) isBusy() bool {
	found, _ := readState(s.dir)
	return found.Rider.Busy && time.Since(s.lastUsed) < busyFor
}

// remove removes a snapshot unless it is in use just now. The state file goes first, so that a kill
// leaves no snapshot rather than a damaged one.
func (store *Store) remove(dir string) bool {
	lock, err := disk.Lock(context.Background(), []string{dir}, store.history.LockDir(), 0)
	if err != nil {
		return false
	}
	defer lock.Release()
	return disk.RemoveAll(filepath.Join(dir, stateFile)) == nil && disk.RemoveAll(dir) == nil
}
