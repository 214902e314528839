package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// ErrBusy means that a lock stayed with another holder for too long.
var ErrBusy = errors.New("the folder is locked")

// minLocks is how many locks a caller may take even when others hold all that the process can spare.
const minLocks = 8

// locksHeld counts the locks of this process.
var locksHeld atomic.Int64

// spareLocks returns how many folders one call of [Lock] could hold just now.
func spareLocks() int { return max(MaxLocks()-int(locksHeld.Load()), minLocks) }

// Locks are exclusive locks on folders. They hold among goroutines and among the processes of one
// host, and end with the process.
type Locks struct {
	held map[ID]*folderLock
	// excess are the folders for which no descriptor could be spared, in the order of their IDs.
	excess  []*folderLock
	lockDir string
}

type folderLock struct {
	id   ID
	path string
	file *os.File
	gate *gate
}

func byID(a, b *folderLock) int {
	return cmp.Or(cmp.Compare(a.id.Device, b.id.Device), cmp.Compare(a.id.Inode, b.id.Inode))
}

// Lock locks the folders in the order of their IDs, so that no two callers can deadlock. A folder that
// is missing is passed over; Covers tells. Lock fails with ErrBusy once one lock has gone for the length
// of patience without passing to anyone in this process. On Windows, lockDir holds the lock files.
//
// Of more folders than the process has descriptors to spare for, it locks the first ones and leaves the rest to [Locks.AwaitExcess].
func Lock(ctx context.Context, dirs []string, lockDir string, patience time.Duration) (*Locks, error) {
	locks := &Locks{held: map[ID]*folderLock{}, lockDir: lockDir}
	dirs, err := locks.setExcessAside(dirs)
	if err != nil {
		return nil, err
	}
	var waiting []*folderLock
	defer func() {
		for _, lock := range waiting {
			lock.file.Close()
		}
	}()
	for _, path := range dirs {
		file, id, err := openLockFile(path, lockDir)
		if isMissing(err) {
			continue
		} else if err != nil {
			return nil, pathError("lock", path, err)
		}
		waiting = append(waiting, &folderLock{id: id, path: path, file: file})
	}
	slices.SortFunc(waiting, byID)
	for len(waiting) > 0 {
		lock := waiting[0]
		waiting = waiting[1:]
		if locks.held[lock.id] != nil {
			lock.file.Close()
			continue
		}
		if err := lock.acquire(ctx, patience); err != nil {
			locks.Release()
			return nil, &fs.PathError{Op: "lock", Path: lock.path, Err: err}
		}
		locks.held[lock.id] = lock
		locksHeld.Add(1)
	}
	return locks, nil
}

// setExcessAside returns as many of the folders as can be held at once.
func (l *Locks) setExcessAside(dirs []string) (toHold []string, _ error) {
	if len(dirs) <= minLocks {
		return dirs, nil
	}
	spare := spareLocks()
	if len(dirs) <= spare {
		return dirs, nil
	}
	var all []*folderLock
	for _, path := range dirs {
		info, err := Lstat(path)
		if err != nil {
			return nil, err
		}
		if info.Kind == Dir {
			all = append(all, &folderLock{id: lockID(info.ID), path: path})
		}
	}
	slices.SortFunc(all, byID)
	all = slices.CompactFunc(all, func(a, b *folderLock) bool { return a.id == b.id })
	spare = min(spare, len(all))
	for _, lock := range all[:spare] {
		toHold = append(toHold, lock.path)
	}
	l.excess = all[spare:]
	return toHold, nil
}

// AwaitExcess waits for whoever is at work in the folders that could not be held, by locking and
// releasing each in turn. Keeping later writers out of them is up to the caller.
func (l *Locks) AwaitExcess(ctx context.Context, patience time.Duration) error {
	for _, folder := range l.excess {
		one, err := Lock(ctx, []string{folder.path}, l.lockDir, patience)
		if err != nil {
			return err
		}
		one.Release()
	}
	return nil
}

// Covers reports whether the folder with the given ID is locked, or is among the excess.
func (l *Locks) Covers(id ID) bool {
	if l.held[lockID(id)] != nil {
		return true
	}
	_, found := slices.BinarySearchFunc(l.excess, &folderLock{id: lockID(id)}, byID)
	return found
}

// Whereabouts returns the path that a locked folder has now, wherever it has been moved.
// It is "" if the folder is deleted or not held, or if the system cannot tell.
func (l *Locks) Whereabouts(id ID) string {
	lock := l.held[lockID(id)]
	if lock == nil {
		return ""
	}
	path := pathOfFolder(lock.file)
	if !filepath.IsAbs(path) {
		return ""
	}
	if info, err := lstat(path); err != nil || info.ID != id {
		return ""
	}
	return path
}

// Release gives up all the locks. It may be called again.
func (l *Locks) Release() {
	for id, lock := range l.held {
		lock.release()
		delete(l.held, id)
		locksHeld.Add(-1)
	}
}

// acquire takes the gate and then the file lock. After an error the caller has nothing to release.
func (l *folderLock) acquire(ctx context.Context, patience time.Duration) error {
	l.gate = joinGate(l.id)
	if err := l.gate.enter(ctx, patience); err != nil {
		l.file.Close()
		leaveGate(l.id)
		return err
	}
	err := InterceptRead.before("lock", l.path)
	if err == nil {
		err = lockFile(l.file, false)
	}
	if errors.Is(err, ErrBusy) && patience > 0 {
		// The call that waits cannot be interrupted. If we stop waiting for it, it keeps the gate
		// until it returns, so that a stuck holder costs one thread and not one a call.
		done := make(chan error, 1)
		go func() { done <- lockFile(l.file, true) }()
		limited, cancel := context.WithTimeoutCause(ctx, patience, ErrBusy)
		defer cancel()
		select {
		case err = <-done:
		case <-limited.Done():
			go func() { <-done; l.release() }()
			return context.Cause(limited)
		}
	}
	if err != nil {
		l.release()
		return err
	}
	l.gate.grants.Add(1)
	return nil
}

func (l *folderLock) release() {
	unlockFile(l.file)
	l.file.Close()
	<-l.gate.turn
	leaveGate(l.id)
}

// gate queues this process's goroutines for one folder, in order of arrival.
type gate struct {
	turn   chan struct{}
	grants atomic.Int64
	users  int
}

var gates = struct {
	sync.Mutex
	byID map[ID]*gate
}{byID: map[ID]*gate{}}

func joinGate(id ID) *gate {
	gates.Lock()
	defer gates.Unlock()
	if gates.byID[id] == nil {
		gates.byID[id] = &gate{turn: make(chan struct{}, 1)}
	}
	gates.byID[id].users++
	return gates.byID[id]
}

func leaveGate(id ID) {
	gates.Lock()
	defer gates.Unlock()
	gates.byID[id].users--
	if gates.byID[id].users == 0 {
		delete(gates.byID, id)
	}
}

// enter waits for the turn for as long as the queue moves.
func (g *gate) enter(ctx context.Context, patience time.Duration) error {
	select {
	case g.turn <- struct{}{}:
		return nil
	default:
	}
	for {
		grants := g.grants.Load()
		select {
		case g.turn <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(patience):
			if g.grants.Load() == grants {
				return ErrBusy
			}
		}
	}
}

// Claim is an exclusive hold on a file. It follows the file through renames, and ends with the process.
// On Windows, whose locks would keep readers out, it holds nothing.
type Claim struct{ file *os.File }

// ClaimFile claims a file, or fails at once with ErrBusy.
func ClaimFile(path string) (Claim, error) {
	if runtime.GOOS == "windows" {
		return Claim{}, nil
	}
	return HoldFile(path)
}

// HoldFile is ClaimFile for a file that is never read or renamed, and so it locks on Windows too.
func HoldFile(path string) (Claim, error) {
	file, err := openFile(path, os.O_RDONLY, 0)
	if err != nil {
		return Claim{}, pathError("lock", path, err)
	}
	if err := lockFile(file, false); err != nil {
		file.Close()
		return Claim{}, pathError("lock", path, err)
	}
	return Claim{file}, nil
}

// Release gives the claim up. The zero Claim has nothing to give up.
func (c Claim) Release() {
	if c.file != nil {
		unlockFile(c.file)
		c.file.Close()
	}
}
