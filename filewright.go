// Package filewright reads, finds, searches and edits files inside allowed folders.
//
// An edit lands exactly where it was meant, or nothing changes and the error says how to fix it.
// No other byte moves, and every change can be undone. Changes are atomic, also across files, and
// safe among the goroutines and processes of one host.
//
// A path is relative to a root, absolute, or starts with "~/" or "file://". Paths in results can be
// passed back as they are. Every error is or wraps an [*Error], but for one that [Options].Confirm
// returns. After an error nothing has changed, unless its text says otherwise.
//
// Confinement covers the paths that callers name. It does not cover hard links or mounts that someone
// has placed inside a root, nor the formatters and language servers that [Options] can turn on.
package filewright

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// lockPatience is how long one holder may keep a folder locked before a change is refused as [CodeBusy].
const lockPatience = 10 * time.Second

// Workspace is a set of allowed folders. It is safe for concurrent use.
type Workspace struct {
	options Options
	paths   atomic.Pointer[workspace.Workspace]
	engine  *txn.Engine
	checks  atomic.Pointer[checks]
	index   *search.Index // nil without Options.Index
	memory  *memory
	undoing sync.Mutex // keeps two calls from choosing the same latest change
}

// Root is an allowed folder.
type Root struct {
	// Dir is absolute, with links resolved.
	Dir      string
	ReadOnly bool
}

// String returns the root in the form that Open and SetRoots take.
func (r Root) String() string { return workspace.RootSpec(r.Dir, r.ReadOnly) }

// Open returns a workspace of the given folders. The suffix ":ro" makes one read-only. If a process
// died in the middle of a change to them, Open finishes that change or takes it back.
func Open(roots []string, options Options) (*Workspace, error) {
	options, err := options.complete()
	if err != nil {
		return nil, err
	}
	w := &Workspace{options: options, memory: newMemory()}
	w.engine = txn.NewEngine(txn.Config{
		Store:       history.NewStore(options.StateDir, options.HistoryAge, options.HistorySize),
		KeepHistory: !options.NoHistory,
		InPlace:     options.InPlace,
		Rights:      options.rights(),
		MaxFileSize: options.MaxFileSize,
		Patience:    lockPatience,
		Log:         options.Logger,
	})
	if err := w.SetRoots(roots); err != nil {
		return nil, err
	}
	if options.Index {
		w.index = search.NewIndex(0)
	}
	return w, nil
}

// SetRoots replaces the allowed folders. Calls under way finish with the old ones.
func (w *Workspace) SetRoots(roots []string) error {
	private := w.options.StateDir
	if slices.ContainsFunc(roots, func(spec string) bool {
		dir, _, err := workspace.ParseRoot(spec)
		_, within := workspace.Below(private, dir)
		return err == nil && within
	}) {
		private = w.engine.Store.Dir() // hiding all of the state folder would hide the root
	}
	paths, err := workspace.Open(workspace.Config{
		Roots: roots, Deny: w.options.Deny, Unprotect: w.options.Unprotect,
		Private: []string{private}, Frozen: w.options.ConfigFiles, NoFollowSymlinks: w.options.NoFollowSymlinks,
	})
	if err != nil {
		return err
	}
	sameDir := func(a, b *workspace.Root) bool { return a.Dir == b.Dir }
	if old := w.paths.Swap(paths); old == nil || !slices.EqualFunc(old.Roots(), paths.Roots(), sameDir) {
		w.checks.Swap(newChecks(paths, w.options)).close()
	}
	w.settled(context.Background())
	return nil
}

// Roots returns the allowed folders. A new file with a relative path goes in the first.
func (w *Workspace) Roots() []Root {
	var roots []Root
	for _, root := range w.paths.Load().Roots() {
		roots = append(roots, Root{root.Dir, root.ReadOnly || w.options.ReadOnly})
	}
	return roots
}

// Close stops the workspace's background work. Call it once no other call is under way, and make none after it.
func (w *Workspace) Close() error {
	w.engine.Store.Close()
	w.checks.Load().close()
	if w.index != nil {
		w.index.Close()
	}
	return nil
}

// settled starts every operation: it returns the roots, with no interrupted change left in them.
func (w *Workspace) settled(ctx context.Context) *workspace.Workspace {
	paths := w.paths.Load()
	if !w.options.ReadOnly {
		w.engine.Recover(ctx, paths)
	}
	return paths
}
