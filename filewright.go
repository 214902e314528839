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

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/workspace"
)

// Workspace is a set of allowed folders. It is safe for concurrent use.
type Workspace struct {
	engine   *engine.Engine
	readOnly bool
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
// died in the middle of a change to them, Open settles that change; see [Workspace.Notices].
func Open(roots []string, options Options) (*Workspace, error) {
	options, err := options.complete()
	if err != nil {
		return nil, newError(context.Background(), err)
	}
	e, err := engine.Open(roots, options.config())
	if err != nil {
		return nil, newError(context.Background(), err)
	}
	return &Workspace{engine: e, readOnly: options.ReadOnly}, nil
}

// SetRoots replaces the allowed folders. Calls under way finish with the old ones.
func (w *Workspace) SetRoots(roots []string) error {
	return newError(context.Background(), w.engine.SetRoots(roots))
}

// Roots returns the allowed folders. A new file with a relative path goes in the first.
func (w *Workspace) Roots() []Root {
	var roots []Root
	for _, root := range w.engine.Roots() {
		roots = append(roots, Root{root.Dir, root.ReadOnly || w.readOnly})
	}
	return roots
}

// Close stops the workspace's background work. Call it once no other call is under way, and make none after it.
func (w *Workspace) Close() error {
	w.engine.Close()
	return nil
}
