// Package engine carries out the operations of the public library, whose types and methods mirror
// those here and document their fields.
//
// Every operation that changes files is a plan: a function that says, on an overlay of the file
// system, what each path is to hold (operation.go). Package txn locks, journals and commits it.
// Around that, the engine formats, checks and asks for approval (apply.go), and describes the result
// (describe.go).
//
// Text is changed in one way (textfile.go): decode the file, find edits of the text, and make those
// edits in the file's own bytes. An edit, a patch, a replacement and a formatter differ only in how
// they find the edits.
package engine

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filewright/filewright/internal/check"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lsp"
	"github.com/filewright/filewright/internal/observe"
	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/snapshot"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// lockPatience is how long one holder may keep a folder locked before a change is refused as busy.
const lockPatience = 10 * time.Second

// Config is the library's Options with the defaults filled in. The fields are described there.
type Config struct {
	ReadOnly                     bool
	Rights                       txn.Rights
	Deny, Unprotect, ConfigFiles []string
	NoFollowSymlinks             bool

	FirstMatch, GuardOverwrites, InPlace bool
	MaxFileSize                          int64

	StateDir    string
	NoHistory   bool
	HistoryAge  time.Duration
	HistorySize int64

	RecoverInBackground bool
	Progress            func(txn.Progress)

	Index, Watch bool

	// CheckSyntax reports the syntax errors that a change introduces, and RefuseBroken refuses such a change.
	CheckSyntax, RefuseBroken bool
	Autoformat, LSP           bool
	Formatters                []check.FormatterConfig
	LanguageServers           []lsp.ServerConfig

	Confirm func(ctx context.Context, change *Change) error
	Logger  *slog.Logger
}

// Engine carries out the operations on one set of allowed folders. It is safe for concurrent use.
type Engine struct {
	config   Config
	paths    atomic.Pointer[workspace.Workspace]
	pipeline *txn.Engine
	checks   atomic.Pointer[checks]
	index    *search.Index // nil without Config.Index
	memory   *memory
	undoing  sync.Mutex     // keeps two calls from choosing the same latest change
	recovery sync.WaitGroup // of Config.RecoverInBackground

	observer  *observe.Observer
	lifelines lifelines
	watchers  watchers

	summaries sync.Map // of summary, by the ID of its change
}

// Open returns an engine for the given roots, and starts recovery in them.
func Open(roots []string, config Config) (*Engine, error) {
	e := &Engine{config: config, memory: newMemory()}
	e.pipeline = txn.NewEngine(txn.Config{
		Store:       history.NewStore(config.StateDir, config.HistoryAge, config.HistorySize),
		KeepHistory: !config.NoHistory,
		InPlace:     config.InPlace,
		Rights:      config.Rights,
		MaxFileSize: config.MaxFileSize,
		Patience:    lockPatience,
		Log:         config.Logger,
		Progress:    config.Progress,
	})
	e.observer = &observe.Observer{StateDir: config.StateDir, History: e.pipeline.Store, Snapshots: snapshot.NewStore(config.StateDir, e.pipeline.Store)}
	if config.Progress != nil {
		e.observer.Progress = func(entries int) { config.Progress(txn.Progress{Stage: "Looking for changes", Done: entries}) }
	}
	if err := e.SetRoots(roots); err != nil {
		return nil, err
	}
	if config.Index {
		e.index = search.NewIndex(0)
	}
	return e, nil
}

// SetRoots replaces the allowed folders. Calls under way finish with the old ones.
func (e *Engine) SetRoots(roots []string) error {
	paths, err := workspace.Open(workspace.Config{
		Roots:            roots,
		Deny:             e.config.Deny,
		Unprotect:        e.config.Unprotect,
		Private:          e.privateDirs(roots),
		Frozen:           e.config.ConfigFiles,
		NoFollowSymlinks: e.config.NoFollowSymlinks,
	})
	if err != nil {
		return err
	}
	old := e.paths.Swap(paths)
	sameDir := func(a, b *workspace.Root) bool { return a.Dir == b.Dir }
	if old == nil || !slices.EqualFunc(old.Roots(), paths.Roots(), sameDir) {
		e.checks.Swap(newChecks(paths, e.config)).close()
		if e.config.Watch && e.recordsCommands() {
			e.watchers.serve(e.config.StateDir, observedRoots(paths))
		}
	}
	if e.config.RecoverInBackground {
		e.recovery.Go(func() { e.Settled(context.Background()) })
	} else {
		e.Settled(context.Background())
	}
	return nil
}

// privateDirs returns the folders that no operation may use. That is the state folder, unless a root
// lies in it: hiding all of it would then hide the root.
func (e *Engine) privateDirs(roots []string) []string {
	for _, spec := range roots {
		dir, _, err := workspace.ParseRoot(spec)
		_, within := workspace.Below(e.config.StateDir, dir)
		if err == nil && within {
			return []string{e.pipeline.Store.Dir(), e.observer.Snapshots.Dir()}
		}
	}
	return []string{e.config.StateDir}
}

// Roots returns the allowed folders.
func (e *Engine) Roots() []*workspace.Root { return e.paths.Load().Roots() }

// Close stops the background work. No call may be under way, or follow.
func (e *Engine) Close() {
	e.recovery.Wait()
	e.watchers.serve(e.config.StateDir, nil)
	e.lifelines.releaseAll()
	e.pipeline.Store.Close()
	e.checks.Load().close()
	if e.index != nil {
		e.index.Close()
	}
}

// Settled starts every operation: it returns the roots, with no interrupted change left in them.
func (e *Engine) Settled(ctx context.Context) *workspace.Workspace {
	paths := e.paths.Load()
	if !e.config.ReadOnly {
		e.pipeline.Recover(ctx, paths)
	}
	return paths
}

// writable starts every operation that changes files. It does what Settled does, or refuses if the
// workspace is read-only.
func (e *Engine) writable(ctx context.Context) (*workspace.Workspace, error) {
	if e.config.ReadOnly {
		return nil, fault.New(fault.Denied, "this workspace is read-only.").Try("ask the user to drop %s", wording.ReadOnly)
	}
	return e.Settled(ctx), nil
}
