//go:build !portable

package watch

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/inotify"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// drainPause lets events gather between the drains that keep the kernel's queue from overflowing.
	drainPause = 20 * time.Millisecond
	// maxRemembered bounds the paths with an event. Beyond it the epoch ends.
	maxRemembered = 200_000
)

// epoch is a stretch of time in which no event was missed.
type epoch struct {
	name       string
	root       *workspace.Root
	rootID     disk.ID
	maxWatches int
	watcher    *inotify.Watcher
	draining   sync.WaitGroup

	mu   sync.Mutex
	lost bool
	// paths has each path under which a watch was asked for. One that its folder has left stays, and only costs a look.
	paths map[int][]string
	count uint64
	// folders and trees have the count at the last event of each path. See [News].
	folders, trees map[string]uint64
}

func startEpoch(root *workspace.Root, id disk.ID) (*epoch, error) {
	watcher, err := inotify.New()
	if err != nil {
		return nil, err
	}
	e := &epoch{
		name: rand.Text(), root: root, rootID: id, watcher: watcher,
		maxWatches: int(inotify.MaxWatches() / 4), // the search index may take half, and editors need some
		paths:      map[int][]string{}, folders: map[string]uint64{}, trees: map[string]uint64{},
	}
	e.draining.Go(func() {
		for watcher.Wait() && e.drain() {
			time.Sleep(drainPause)
		}
	})
	return e, nil
}

func (e *epoch) close() {
	e.watcher.Interrupt()
	e.draining.Wait()
	e.watcher.Close()
}

// holds reports whether the watches still cover the folder that has the root's path now.
// Neither a mount nor the rename of a folder above the root raises an event.
func (e *epoch) holds(rootID disk.ID) bool {
	return rootID == e.rootID && !e.watcher.MountsChanged() && e.drain()
}

// drain takes in the queued events, and reports whether none has been lost so far.
func (e *epoch) drain() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lost = e.lost || !e.watcher.Drain(e.note) || len(e.folders)+len(e.trees) > maxRemembered
	return !e.lost
}

func (e *epoch) note(event inotify.Event) {
	e.count++
	for _, folder := range e.paths[event.Watch] {
		e.folders[folder] = e.count
		switch {
		case event.EndsWatch():
			e.trees[folder] = e.count
		case event.IsFolder() && event.Renames():
			e.trees[walk.Join(folder, event.Name)] = e.count
		}
	}
	if event.EndsWatch() {
		delete(e.paths, event.Watch)
	}
}

// watch reports whether each of the folders is now watched, or needs no watch.
func (e *epoch) watch(folders []history.Path) bool {
	var cursor walk.Cursor
	defer cursor.Close()
	slices.Sort(folders)
	for _, folder := range folders {
		rel := string(folder)
		if path.Clean(rel) != rel || slices.Contains(slices.Collect(walk.Elements(rel)), "..") {
			return false
		}
		dir, err := cursor.Dir(e.root, rel)
		// The folder above tells when one that has gone comes back, or one that is closed is opened.
		needsNone := rel != "." && (walk.Gone(err) || errors.Is(err, fs.ErrPermission))
		if !needsNone && (err != nil || !e.watchOne(dir, rel)) {
			return false
		}
	}
	return true
}

func (e *epoch) watchOne(dir walk.Dir, folder string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	number, ok := e.watcher.Add(dir.Fd())
	if ok && !slices.Contains(e.paths[number], folder) {
		e.count++
		e.paths[number], e.folders[folder] = append(e.paths[number], folder), e.count
	}
	return ok && len(e.paths) <= e.maxWatches
}

func (e *epoch) since(mark Mark) (_ News, sure bool) {
	if !e.drain() {
		return News{}, false
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	news := News{Mark: Mark{e.name, e.count}, Void: mark.Epoch != e.name}
	if !news.Void {
		news.Folders, news.Trees = laterThan(mark.Count, e.folders), laterThan(mark.Count, e.trees)
	}
	return news, true
}

func laterThan(count uint64, counts map[string]uint64) (paths []history.Path) {
	for name, last := range counts {
		if last > count {
			paths = append(paths, history.Path(name))
		}
	}
	return paths
}
