//go:build !portable

package index

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/filewright/filewright/internal/inotify"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/workspace"
)

// Index holds a tree for each root that it was asked to build. It is safe for concurrent use.
type Index struct {
	memory, watches budget

	mu    sync.Mutex
	trees map[string]*tree // by the root's folder; nil once closed
}

// New returns an empty index that will hold at most so many bytes.
func New(memory int64) *Index {
	x := &Index{trees: map[string]*tree{}}
	x.memory.limit = memory
	return x
}

// Build starts to index a root in the background, unless that has been done or cannot be.
func (x *Index) Build(root *workspace.Root) {
	x.mu.Lock()
	defer x.mu.Unlock()
	old := x.trees[root.Dir]
	if x.trees == nil || old != nil && old.root == root && !old.lost.Load() {
		return
	}
	if old != nil {
		old.close()
		delete(x.trees, root.Dir)
	}
	if len(x.trees) == 0 {
		x.watches.limit = inotify.MaxWatches() / 2 // the rest is for editors and other programs
	}
	// Without inotify, or /proc, or a free instance of the former, searches go on scanning.
	if t, err := startTree(root, &x.memory, &x.watches); err == nil {
		x.trees[root.Dir] = t
	}
}

// Select narrows a search below a folder. If it returns false it has told the visitor nothing,
// and the caller must scan.
func (x *Index) Select(ctx context.Context, start workspace.Path, p *pattern.Pattern, v Visitor) (Selection, bool) {
	x.mu.Lock()
	t := x.trees[start.Root.Dir]
	x.mu.Unlock()
	if t == nil || t.root != start.Root || !t.listed.Load() {
		return Selection{}, false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.catchUp(ctx) {
		return Selection{}, false
	}
	top := t.find(start.Rel)
	if top == nil {
		return Selection{}, false
	}
	s := selector{query: newQuery(p), visitor: v}
	s.folder(top)
	return s.Selection, true
}

// Status describes the index.
func (x *Index) Status() Status {
	x.mu.Lock()
	defer x.mu.Unlock()
	status := Status{Bytes: x.memory.used.Load()}
	for _, t := range x.trees {
		if !t.lost.Load() {
			status.Roots++
			status.Building = status.Building || t.building.Load()
		}
	}
	return status
}

// Close stops the background work and frees everything. Later searches scan.
func (x *Index) Close() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, t := range x.trees {
		t.close()
	}
	x.trees = nil
}

// budget is an amount that the trees of an index share.
type budget struct {
	limit int64
	used  atomic.Int64
}

func (b *budget) take(n int64) bool {
	used := b.used.Add(n)
	if used > b.limit {
		b.used.Add(-n)
		return false
	}
	return true
}

func (b *budget) give(n int64) { b.used.Add(-n) }
