package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// ErrBusy means that a lock stayed with another holder for too long.
var ErrBusy = errors.New("the folder is locked")

// Locks are exclusive locks on folders. They hold among goroutines and among the processes of one
// host, and end with the process.
type Locks struct{ held map[ID]*folderLock }

type folderLock struct {
	id   ID
	path string
	file *os.File
	gate *gate
}

// Lock locks the folders in the order of their IDs, so that no two callers can deadlock. A folder that
// is missing is passed over; Holds tells. Lock fails with ErrBusy once one lock has gone for the length
// of patience without passing to anyone in this process. On Windows, lockDir holds the lock files.
func Lock(ctx context.Context, dirs []string, lockDir string, patience time.Duration) (*Locks, error) {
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
	slices.SortFunc(waiting, func(a, b *folderLock) int {
		return cmp.Or(cmp.Compare(a.id.Device, b.id.Device), cmp.Compare(a.id.Inode, b.id.Inode))
	})
	locks := &Locks{held: map[ID]*folderLock{}}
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
	}
	return locks, nil
}

// Holds reports whether the folder with the given ID is locked.
func (l *Locks) Holds(id ID) bool { return l.held[lockID(id)] != nil }

// Release gives up all the locks. It may be called again.
func (l *Locks) Release() {
	for id, lock := range l.held {
		lock.release()
		delete(l.held, id)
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
	if gates.byID[id].users--; gates.byID[id].users == 0 {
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
