package walk

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Visitor receives the part of a walk that one goroutine does.
type Visitor interface {
	// Visit is told of an entry of dir. For a folder, it returns whether to enter it.
	Visit(dir Dir, e Entry) bool
	// Unreadable is told of a folder or an ignore file that could not be read.
	Unreadable(rel string)
	// OtherWorktree is told of a folder that was to be entered, and is left out: see [Folder.IsOtherWorktree].
	OtherWorktree()
}

// batch is the most entries in one job, so that a single huge folder is shared out too.
const batch = 128

// Workers returns how many visitors a walk can keep busy.
func Workers() int { return min(runtime.GOMAXPROCS(0), 16) }

// Walk visits everything below a folder, in no order, on one goroutine for each visitor.
// It fails only if the folder itself cannot be read or ctx ends.
func Walk[V Visitor](ctx context.Context, start Scope, visitors []V) error {
	var cursor Cursor
	top, err := cursor.Reopen(start.Root, start.Rel)
	cursor.Close()
	if err != nil {
		return err
	}
	w := &walker{}
	w.changed.L = &w.mu
	if err := w.read(top, start, visitors[0]); err != nil {
		return err
	}
	var running sync.WaitGroup
	for _, visitor := range visitors {
		running.Go(func() {
			for next, ok := w.take(false); ok; next, ok = w.take(true) {
				if ctx.Err() == nil {
					w.do(next, visitor)
				}
				next.dir.release()
			}
		})
	}
	running.Wait()
	return ctx.Err()
}

// sharedDir stays open until the last job that needs it is done.
type sharedDir struct {
	Dir
	scope Scope
	users atomic.Int32
}

func (d *sharedDir) release() {
	usersLeft := d.users.Add(-1)
	if usersLeft == 0 {
		d.Close()
	}
}

// job is some entries of a folder to visit, or one of them to enter.
type job struct {
	dir     *sharedDir
	entries []Entry
	enter   bool
}

// walker holds the jobs. Taking the newest first keeps few folders open.
type walker struct {
	mu      sync.Mutex
	changed sync.Cond
	jobs    []job
	busy    int
}

func (w *walker) add(j job) {
	j.dir.users.Add(1)
	w.mu.Lock()
	w.jobs = append(w.jobs, j)
	w.mu.Unlock()
	w.changed.Signal()
}

// take waits for a job. It returns false when there is none and nobody is left to add one.
func (w *walker) take(finishedOne bool) (job, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if finishedOne {
		w.busy--
	}
	for len(w.jobs) == 0 {
		if w.busy == 0 {
			w.changed.Broadcast()
			return job{}, false
		}
		w.changed.Wait()
	}
	last := len(w.jobs) - 1
	next := w.jobs[last]
	w.jobs[last] = job{}
	w.jobs = w.jobs[:last]
	w.busy++
	return next, true
}

func (w *walker) do(j job, visitor Visitor) {
	if !j.enter {
		for i, e := range j.entries {
			if visitor.Visit(j.dir.Dir, e) && e.Kind == Directory {
				w.add(job{j.dir, j.entries[i : i+1], true})
			}
		}
		return
	}
	e := j.entries[0]
	dir, err := j.dir.OpenDir(e.Name)
	if err == nil {
		err = w.read(dir, j.dir.scope.Enter(e), visitor)
	}
	if err != nil && !Gone(err) {
		visitor.Unreadable(e.Rel)
	}
}

// read takes over dir and adds jobs for its entries.
func (w *walker) read(dir Dir, scope Scope, visitor Visitor) error {
	shared := &sharedDir{Dir: dir}
	shared.users.Store(1)
	defer shared.release()
	folder, err := scope.Read(dir)
	if err != nil {
		return err
	}
	if folder.IsOtherWorktree() {
		visitor.OtherWorktree()
		return nil
	}
	shared.scope = folder.Scope
	for _, rel := range folder.Unreadable {
		visitor.Unreadable(rel)
	}
	for rest := folder.Entries; len(rest) > 0; rest = rest[min(batch, len(rest)):] {
		w.add(job{dir: shared, entries: rest[:min(batch, len(rest))]})
	}
	return nil
}
