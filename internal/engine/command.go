package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/observe"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/watch"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// maxCommandPaths bounds the paths that a command is confined to. One with more may write anywhere.
const maxCommandPaths = 1000

// Command is a piece of work that another program does in the roots.
type Command struct {
	ID       string
	Paths    []string
	Attached bool
}

// Observed is what a command changed.
type Observed struct {
	IDs      []history.ID
	Warnings []wording.Phrase
}

// observedRoots returns the roots in which commands are recorded. One inside another is covered by that.
func observedRoots(paths *workspace.Workspace) []*workspace.Root {
	writable := slices.DeleteFunc(slices.Clone(paths.Roots()), func(root *workspace.Root) bool { return root.ReadOnly })
	return slices.DeleteFunc(slices.Clone(writable), func(root *workspace.Root) bool {
		return slices.ContainsFunc(writable, func(outer *workspace.Root) bool {
			_, inside := workspace.Below(outer.Dir, root.Dir)
			return inside && outer != root
		})
	})
}

func (e *Engine) recordsCommands() bool { return !e.config.ReadOnly && !e.config.NoHistory }

// eachObserved starts every operation on commands. It runs work on each root, even after one has failed.
func (e *Engine) eachObserved(ctx context.Context, work func(*workspace.Root) error) (firstFailure error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return err
	}
	if e.config.NoHistory {
		return fault.New(fault.Denied, "commands are not recorded, since no history is kept.").Try("drop %s", wording.NoHistory)
	}
	if e.config.Progress != nil {
		defer e.config.Progress(txn.Progress{})
	}
	for _, root := range observedRoots(paths) {
		firstFailure = cmp.Or(firstFailure, work(root))
	}
	return firstFailure
}

// HasSnapshot reports whether each root in which commands are recorded has a snapshot.
func (e *Engine) HasSnapshot() bool {
	return !slices.ContainsFunc(observedRoots(e.paths.Load()), func(root *workspace.Root) bool { return !e.observer.HasSnapshot(root) })
}

// Snapshot brings the snapshots up to date.
func (e *Engine) Snapshot(ctx context.Context) error {
	return e.eachObserved(ctx, func(root *workspace.Root) error { return e.observer.Snapshot(ctx, root) })
}

// BeginCommand marks the start of a command.
func (e *Engine) BeginCommand(ctx context.Context, command Command) error {
	observed := e.observedCommand(ctx, command)
	if len(command.Paths) > 0 && len(command.Paths) <= maxCommandPaths {
		observed.Paths = e.writtenPaths(command.Paths)
	}
	return e.eachObserved(ctx, func(root *workspace.Root) error {
		alive, err := e.observer.Begin(ctx, root, observed)
		if err == nil && command.Attached {
			e.lifelines.keep(command.ID, alive)
		}
		return err
	})
}

func (e *Engine) observedCommand(ctx context.Context, command Command) observe.Command {
	id := command.ID
	if len(id) > maxNameBytes || !utf8.ValidString(id) {
		id = string(history.HashOf(id))
	}
	return observe.Command{ID: id, Origin: originOf(ctx), Attached: command.Attached}
}

// writtenPaths returns where a write to each name may land: on a link itself, or on what that leads to.
// It is never nil.
func (e *Engine) writtenPaths(names []string) []string {
	written, paths := []string{}, e.paths.Load()
	for _, name := range names {
		for _, resolve := range [...]func(string) (workspace.Path, error){paths.ResolveEntry, paths.Resolve} {
			if p, err := resolve(name); err == nil { // any other is not covered
				written = append(written, p.Abs())
			}
		}
	}
	return slices.Compact(written)
}

// EndCommand records what a command has changed, and checks that.
func (e *Engine) EndCommand(ctx context.Context, command Command) (*Observed, error) {
	observed := &Observed{}
	err := e.eachObserved(ctx, func(root *workspace.Root) error {
		ids, err := e.observer.End(ctx, root, e.observedCommand(ctx, command))
		observed.IDs = append(observed.IDs, ids...)
		return err
	})
	if ctx.Err() == nil {
		e.lifelines.release(command.ID)
	}
	observed.Warnings = e.checkCommand(ctx, observed.IDs)
	return observed, err
}

// EndTurn gives up on the commands of the context's conversation.
func (e *Engine) EndTurn(ctx context.Context) error {
	if !e.recordsCommands() {
		return nil
	}
	return e.eachObserved(ctx, func(root *workspace.Root) error { return e.observer.EndTurn(ctx, root, originOf(ctx)) })
}

// lifelines are the locks by which other processes see that this one's attached commands still run.
type lifelines struct {
	mu   sync.Mutex
	byID map[string][]disk.Claim
}

func (l *lifelines) keep(id string, claim disk.Claim) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID == nil {
		l.byID = map[string][]disk.Claim{}
	}
	l.byID[id] = append(l.byID[id], claim)
}

func (l *lifelines) release(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, claim := range l.byID[id] {
		claim.Release()
	}
	delete(l.byID, id)
}

func (l *lifelines) releaseAll() {
	for id := range l.byID {
		l.release(id)
	}
}

// watchers tell other processes what has changed in the roots.
type watchers struct {
	mu      sync.Mutex
	servers []*watch.Server
}

// serve replaces the servers by one for each root.
func (w *watchers) serve(stateDir string, roots []*workspace.Root) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, server := range w.servers {
		server.Close()
	}
	w.servers = nil
	for _, root := range roots {
		w.servers = append(w.servers, watch.Start(watch.Address{StateDir: stateDir, Root: root.Dir}, root))
	}
}
