//go:build !portable

package index

import (
	"context"

	"github.com/filewright/filewright/internal/search/walk"
)

// What a folder and an entry cost on the heap, doubled for the garbage collector's headroom.
const (
	folderCost = 2 * 256
	entryCost  = 2 * 144
)

// refresh lists the stale folders from f down. If ctx ends, those not reached stay stale.
func (t *tree) refresh(ctx context.Context, cursor *walk.Cursor, f *folder) {
	if ctx.Err() != nil {
		return
	}
	if f.stale && !t.list(cursor, f) {
		t.forget(f)
	}
	for i := range f.entries {
		if child := f.entries[i].child; child != nil {
			t.refresh(ctx, cursor, child)
		}
	}
}

// list reads a folder again, keeping what is known of the entries that no event has touched.
// It returns false if the folder must be left to scans, which also report whatever is wrong with it.
func (t *tree) list(cursor *walk.Cursor, f *folder) bool {
	dir, err := cursor.Reopen(t.root, f.scope.Rel)
	if err != nil {
		return false
	}
	defer dir.Close()
	if f.watch == 0 && !t.startWatching(dir, f) {
		return false
	}
	listing, err := f.scope.Read(dir)
	if err != nil {
		return false
	}
	if listing.IsOtherWorktree() {
		listing.Entries, listing.Unreadable = nil, nil
	}
	cost := int64(folderCost + listing.RulesCost)
	for _, e := range listing.Entries {
		cost += int64(entryCost + 2*len(e.Rel))
	}
	if !t.memory.take(cost - f.charged) {
		return false
	}
	listing.Sort()
	entries := make([]entry, len(listing.Entries))
	for i, e := range listing.Entries {
		entries[i] = t.carryOver(dir, f, e)
		if child := entries[i].child; child != nil {
			child.scope = listing.Enter(e)
		}
	}
	for i := range f.entries {
		t.release(&f.entries[i])
	}
	*f = folder{scope: f.scope, watch: f.watch, entries: entries, unreadable: listing.Unreadable, otherWorktree: listing.IsOtherWorktree(), charged: cost}
	delete(t.checkouts, f)
	if listing.Checkout.IsTop {
		t.checkouts[f] = listing.Checkout
	}
	return true
}

func (t *tree) startWatching(dir walk.Dir, f *folder) bool {
	if !t.watches.take(1) {
		return false
	}
	// One folder can be met twice: through a bind mount, or when it has just been moved.
	watch, ok := t.watcher.Add(dir.Fd())
	if !ok || t.byWatch[watch] != nil {
		t.watches.give(1)
		return false
	}
	f.watch, t.byWatch[watch] = watch, f
	return true
}

// carryOver returns the entry for e, taking from the folder's old entry what still holds.
func (t *tree) carryOver(dir walk.Dir, f *folder, e walk.Entry) entry {
	fresh, old := entry{Entry: e}, f.lookUp(e.Name)
	if old == nil || old.replaced || old.Kind != e.Kind {
		old = &entry{}
		// Making a hard link raises no event for the file's other name, and nor does writing through it.
		if e.Kind == walk.Regular && t.listed.Load() {
			if info, err := dir.Stat(e.Name); err == nil && info.HardLinked {
				t.suspects[info.Inode] = struct{}{}
			}
		}
	}
	switch {
	case e.Ignored || e.Secret:
	case e.Kind == walk.Directory:
		fresh.child, old.child = old.child, nil
		if fresh.child == nil {
			fresh.child = &folder{stale: true}
		} else if f.staleBelow {
			t.markStale(fresh.child, true)
		}
	case e.Kind == walk.Regular:
		fresh.content, old.content = old.content, nil
		if fresh.content == nil {
			t.invalidate(&fresh)
		}
	}
	return fresh
}
