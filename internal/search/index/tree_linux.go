//go:build !portable

package index

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/filewright/filewright/internal/inotify"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// drainPause lets events gather between the drains that keep the kernel's queue from overflowing.
	drainPause = 20 * time.Millisecond
	// maxSuspects bounds tree.suspects between searches.
	maxSuspects = 1 << 16
)

// tree is the index of one root.
type tree struct {
	root            *workspace.Root
	memory, watches *budget
	watcher         *inotify.Watcher
	ctx             context.Context // ends the background work
	stop            context.CancelFunc
	background      sync.WaitGroup

	listed   atomic.Bool // the first listing is done
	lost     atomic.Bool // it can no longer be trusted, and waits to be replaced
	building atomic.Bool // the goroutine that makes filters is running

	mu       sync.Mutex
	top      *folder
	identity [2]uint64         // device and inode of the root's folder
	mounts   map[string]string // see mountsBelow
	byWatch  map[int]*folder
	// checkouts holds what was read of each folder that is the top of one.
	checkouts map[*folder]walk.Checkout
	stale     bool // some folder must be listed again
	pending   bool // some file may be waiting for its filters
	// suspects are inodes that may be written under another name than the one they were indexed by.
	suspects map[uint64]struct{}
	// suspicions counts the times that suspects were dealt with.
	suspicions int
	arena      *arena
}

// folder is a watched folder, or a placeholder for one that cannot be watched.
type folder struct {
	scope walk.Scope // without its own ignore files
	watch int        // 0 if it is not watched
	// stale says that it must be listed again, and staleBelow that all inside it must be too.
	stale, staleBelow bool

	entries    []entry // sorted by name
	unreadable []string
	// otherWorktree marks a folder that searches keep out of. It has no entries here.
	otherWorktree bool
	charged       int64
}

// entry has a child or content only if a search may use it: never if it is secret or ignored.
type entry struct {
	walk.Entry
	child   *folder
	content *content
	// replaced says that the name may stand for something else than when it was listed.
	replaced bool
}

func startTree(root *workspace.Root, memory, watches *budget) (*tree, error) {
	t := &tree{
		root: root, memory: memory, watches: watches, stale: true,
		top:     &folder{scope: walk.Top(root, true), stale: true},
		byWatch: map[int]*folder{}, checkouts: map[*folder]walk.Checkout{}, suspects: map[uint64]struct{}{},
	}
	var err error
	t.watcher, err = inotify.New()
	if err != nil {
		return nil, err
	}
	t.mounts, err = mountsBelow(root.Dir)
	if err == nil {
		t.arena, err = newArena(memory)
	}
	if err != nil {
		t.watcher.Close()
		return nil, err
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.building.Store(true)
	t.background.Go(func() {
		t.mu.Lock()
		t.catchUp(t.ctx)
		t.mu.Unlock()
		t.listed.Store(true)
		t.background.Go(t.keepDraining)
		t.build()
	})
	return t, nil
}

func (t *tree) close() {
	t.stop()
	t.mu.Lock()
	t.lost.Store(true) // under the lock, so that no search starts background work from here on
	t.mu.Unlock()
	t.watcher.Interrupt()
	t.background.Wait()
	t.forget(t.top)
	t.watcher.Close()
	t.arena.close()
}

func (t *tree) keepDraining() {
	for !t.lost.Load() && t.watcher.Wait() {
		t.mu.Lock()
		t.drain()
		t.mu.Unlock()
		time.Sleep(drainPause)
	}
}

func (t *tree) drain() {
	if !t.lost.Load() && !t.watcher.Drain(t.apply) {
		t.lost.Store(true)
	}
}

// catchUp makes the tree reflect every change made before the call, and reports whether it could.
func (t *tree) catchUp(ctx context.Context) bool {
	t.drain()
	if t.lost.Load() {
		return false
	}
	var cursor walk.Cursor
	defer cursor.Close()
	if !t.inPlace(&cursor) {
		t.lost.Store(true)
		return false
	}
	t.checkUnwatchedRules(&cursor)
	if t.stale {
		t.refresh(ctx, &cursor, t.top)
		if ctx.Err() != nil {
			return false
		}
		t.stale = false
	}
	if t.top.watch == 0 {
		t.lost.Store(true)
		return false
	}
	t.clearSuspects()
	startsBuild := t.pending && !t.building.Swap(true)
	if startsBuild {
		t.background.Go(t.build)
	}
	return true
}

// checkUnwatchedRules reads again what bears on the listing and raises no event. Watching .git, or the
// folders above the root, would bring a flood of events for the sake of a few small files.
func (t *tree) checkUnwatchedRules(cursor *walk.Cursor) {
	if top := walk.Top(t.root, true); !top.InheritsAs(t.top.scope) {
		t.top.scope = top
		t.markStale(t.top, true)
	}
	for f, known := range t.checkouts {
		if dir, err := cursor.Dir(t.root, f.scope.Rel); err != nil || walk.ReadCheckout(dir, f.scope.Abs()) != known {
			t.markStale(f, true)
		}
	}
}

// inPlace reports whether the root's path still leads to the watched folder, with the same mounts inside.
func (t *tree) inPlace(cursor *walk.Cursor) bool {
	if t.watcher.MountsChanged() {
		if mounts, err := mountsBelow(t.root.Dir); err != nil || !maps.Equal(mounts, t.mounts) {
			return false
		}
	}
	var stat unix.Stat_t
	if dir, err := cursor.Dir(t.root, "."); err != nil || unix.Fstat(dir.Fd(), &stat) != nil {
		return false
	}
	identity := [2]uint64{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on some processors
	if t.identity == [2]uint64{} {
		t.identity = identity
	}
	return identity == t.identity
}

// apply throws away what an event puts in doubt. It does no I/O.
func (t *tree) apply(e inotify.Event) {
	f := t.byWatch[e.Watch]
	switch {
	case f == nil:
		return
	case e.EndsWatch(): // the folder was deleted
		t.forget(f)
		t.markStale(f, true)
		return
	case e.Name == "": // its permissions may have changed
		t.markStale(f, true)
		return
	}
	renamed := e.Renames()
	changesRules := e.Name == walk.GitIgnore || e.Name == walk.DotIgnore || renamed && walk.MarksCheckout(e.Name)
	if changesRules || renamed {
		t.markStale(f, changesRules)
	}
	// A file made with O_TMPFILE goes by its inode, even after it has been given a name.
	if number, unnamed := strings.CutPrefix(e.Name, "#"); unnamed {
		if inode, err := strconv.ParseUint(number, 10, 64); err == nil {
			t.suspects[inode] = struct{}{}
		}
		if len(t.suspects) > maxSuspects {
			t.clearSuspects()
		}
	}
	switch known := f.lookUp(e.Name); {
	case known == nil:
	case renamed:
		t.release(known)
		known.replaced = true
	case known.content != nil:
		t.invalidate(known)
	case known.child != nil && known.child.watch == 0:
		t.markStale(known.child, true)
	}
}

func (t *tree) markStale(f *folder, below bool) {
	t.stale, f.stale, f.staleBelow = true, true, f.staleBelow || below
}

func (t *tree) clearSuspects() {
	if len(t.suspects) == 0 {
		return
	}
	t.top.eachFile(func(e *entry) {
		if _, suspected := t.suspects[e.content.info.Inode]; suspected {
			t.invalidate(e)
		}
	})
	t.suspects, t.suspicions = map[uint64]struct{}{}, t.suspicions+1
}

// invalidate leaves a file to be scanned until it has been indexed again.
func (t *tree) invalidate(e *entry) {
	t.release(e)
	e.content, t.pending = &content{}, true
}

// release lets go of all that is known of what is behind a name.
func (t *tree) release(e *entry) {
	if e.child != nil {
		t.forget(e.child)
	}
	if e.content != nil {
		t.freeBlocks(e.content.blocks)
		*e.content = content{state: dropped}
	}
	e.child, e.content = nil, nil
}

// forget turns a folder into a placeholder.
func (t *tree) forget(f *folder) {
	for i := range f.entries {
		t.release(&f.entries[i])
	}
	if f.watch != 0 {
		t.watcher.Remove(f.watch)
		t.watches.give(1)
		delete(t.byWatch, f.watch)
	}
	delete(t.checkouts, f)
	t.memory.give(f.charged)
	*f = folder{scope: f.scope}
}

// find returns the folder at a path, or nil if its entries are not known.
func (t *tree) find(rel string) *folder {
	f := t.top
	for name := range walk.Elements(rel) {
		e := f.lookUp(name)
		if e == nil || e.child == nil {
			return nil
		}
		f = e.child
	}
	if f.watch == 0 || f.otherWorktree {
		return nil
	}
	return f
}

func (f *folder) lookUp(name string) *entry {
	at, found := slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return nil
	}
	return &f.entries[at]
}

func (f *folder) eachFile(do func(*entry)) {
	for i := range f.entries {
		if e := &f.entries[i]; e.child != nil {
			e.child.eachFile(do)
		} else if e.content != nil {
			do(e)
		}
	}
}
