// Package txn is the one write pipeline. A change is a function that plans on a Tx, an overlay of the
// file system; the Engine locks, checks, journals, stages, commits and verifies it, all or nothing.
//
// The files follow a change's way:
//
//   - Planning: tx.go, tree.go, prune.go, undo.go and unwind.go fill the overlay, and authorize.go judges the result.
//   - Committing: steps.go and record.go describe it for the journal. commit.go runs the phases, with
//     stage.go, sync.go and verify.go.
//   - Settling, after success, failure or a crash (recover.go): settle.go decides, by what judge.go finds
//     at each path, between keeping the change, rollback.go and leave.go. follow.go finds folders that
//     were renamed, sweep.go tidies up, and notices.go tells the caller.
package txn

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// maxAttempts bounds how often a change is planned again because the files moved on.
	// A reviewed change gets more, since Filewright's own writers can overtake it.
	maxAttempts         = 12
	maxReviewedAttempts = 100
)

// errAgain asks for the change to be planned again.
var errAgain = errors.New("the files moved on")

// Rights are the kinds of change that an Engine may make.
type Rights struct{ Create, Edit, Move, Delete bool }

// Config sets up an Engine.
type Config struct {
	Store *history.Store
	// KeepHistory publishes each change for undo. Without it only changes of several steps use the Store.
	KeepHistory bool
	// InPlace writes into files that have several names, or that no rename can replace.
	InPlace bool
	Rights  Rights
	// MaxFileSize bounds the files that a Tx holds in memory.
	MaxFileSize int64
	// Patience is how long a lock may stay with one holder before a change gives up.
	Patience time.Duration
	Log      *slog.Logger
	// Progress, if set, is told how far the work has come: often, and from any goroutine.
	Progress func(Progress)
}

// Engine makes changes. It is safe for concurrent use.
type Engine struct {
	Config
	retryTurn, recoveryTurn chan struct{}
	// strangers is the set of orphaned records and notices that are known to belong elsewhere.
	strangers sync.Map
	// damaged is the set of changes whose notice says that their record is damaged.
	damaged sync.Map
	// crowdedAt tells when each crowded folder was last searched for strays.
	crowdedAt sync.Map
}

// NewEngine returns an engine.
func NewEngine(config Config) *Engine {
	if config.Progress == nil {
		config.Progress = func(Progress) {}
	}
	return &Engine{Config: config, retryTurn: make(chan struct{}, 1), recoveryTurn: make(chan struct{}, 1)}
}

// The labels that the pipeline itself goes by.
const (
	UndoLabel  = "undo"
	WriteLabel = "write"
)

// Request is a change to be made.
type Request struct {
	// Label, Undoes, Reverts and Origin go into the history.
	Label   string
	Undoes  history.ID
	Reverts *history.Reversal
	Origin  history.Origin
	// Workspace is the one that the paths are from.
	Workspace *workspace.Workspace
	// Paths are where the change is expected, which saves planning twice to learn what to lock.
	Paths []workspace.Path
	// Plan describes the change on tx. It may run several times, and has no other effect.
	Plan func(tx *Tx) error
	// Review, if set, may amend or refuse a plan. It runs with no lock held, so it may be slow; if the
	// files move on meanwhile, Plan and Review run again.
	Review func(tx *Tx) error
	// Committed, if set, runs after a change has landed and before its locks are released.
	Committed func(*Result)
	// Kept, if set, gets the ID of a change that failed and yet went into the history.
	Kept func(history.ID)
	// DryRun stops after Review, and takes no lock.
	DryRun bool
}

func (r *Request) isUndo() bool { return r.Undoes != "" || r.Reverts != nil }

// Result is a change that was made or planned.
type Result struct {
	// ID is set if the change is in the history.
	ID history.ID
	// Nodes are the paths that differ, sorted, apart from those that Move carries.
	Nodes []*Node
	Move  *Move
	Notes []wording.Phrase
	// Interrupted is set on a recalled change that may stand only in part.
	Interrupted bool
}

// Empty reports whether the change alters nothing.
func (r *Result) Empty() bool { return len(r.Nodes) == 0 && r.Move == nil }

// lessons is what the failed attempts at one request have shown.
type lessons struct {
	locks       []string
	inPlace     map[string]bool // files that no rename can replace
	crossDevice bool            // the move cannot be a rename
	keepFolders bool            // a folder that was left empty cannot be removed
}

// Run makes a change. After an error nothing has changed, unless the error says otherwise.
func (e *Engine) Run(ctx context.Context, req Request) (*Result, error) {
	defer e.endStages()
	known := &lessons{inPlace: map[string]bool{}}
	for _, p := range req.Paths {
		known.locks = append(known.locks, nearestFolder(p))
	}
	slices.Sort(known.locks)
	known.locks = slices.Compact(known.locks)
	limit := maxAttempts
	for attempt := 1; attempt <= limit+len(known.inPlace); attempt++ {
		if attempt == 2 && req.Review != nil {
			// Plans that were overtaken go one at a time, or each round would waste all reviews but one.
			select {
			case e.retryTurn <- struct{}{}:
				defer func() { <-e.retryTurn }()
			case <-ctx.Done():
				return nil, fault.From(ctx.Err())
			}
			limit = maxReviewedAttempts
		}
		result, err := e.attempt(ctx, req, known)
		if err == nil {
			return result, nil
		} else if !errors.Is(err, errAgain) {
			return nil, err
		}
	}
	return nil, fault.New(fault.Busy, "another program keeps changing the files, so nothing was written. Wait for it to finish, then send the call again.")
}

func (e *Engine) attempt(ctx context.Context, req Request, known *lessons) (result *Result, err error) {
	var locks *disk.Locks
	if !req.DryRun && req.Review == nil {
		locks, err = e.lockSettled(ctx, known.locks, writableRoots(req.Workspace))
		if err != nil {
			return nil, err
		}
		defer locks.Release()
	}
	tx := newTx(ctx, e, known)
	if err := tx.plan(req); err != nil {
		return nil, err
	}
	result = tx.Result()
	if req.DryRun || result.Empty() && !req.isUndo() {
		return result, nil
	}
	c, err := newCommit(tx, req, result)
	if err != nil {
		return nil, err
	}
	if locks == nil {
		locks, err = e.lockSettled(ctx, c.locks, writableRoots(req.Workspace))
		if err != nil {
			return nil, err
		}
		defer locks.Release()
	}
	if !c.takeLocks(locks) {
		known.locks = c.locks
		return nil, errAgain
	}
	if req.Review != nil && result.Move != nil && !tx.moveStillHolds() {
		return nil, errAgain
	}
	if !req.isUndo() {
		if err := c.checkTold(); err != nil {
			return nil, err
		}
	}
	if err := c.run(); err != nil {
		return nil, err
	}
	if req.Committed != nil {
		req.Committed(result)
	}
	return result, nil
}

func (tx *Tx) plan(req Request) error {
	if err := req.Plan(tx); err != nil {
		return err
	}
	if err := tx.authorize(); err != nil || req.Review == nil {
		return err
	}
	tx.engine.endStages() // a person may be asked now
	tx.progress.report = func(Progress) {}
	return req.Review(tx)
}

func writableRoots(ws *workspace.Workspace) (dirs []string) {
	for _, root := range ws.Roots() {
		if !root.ReadOnly {
			dirs = append(dirs, root.Dir)
		}
	}
	return dirs
}

// nearestFolder returns the innermost existing folder above p.
func nearestFolder(p workspace.Path) string {
	for p = p.Parent(); p.Rel != "."; p = p.Parent() {
		if info, _ := disk.Lstat(p.Abs()); info.Kind == disk.Dir { // an error will come up again in the plan
			break
		}
	}
	return p.Abs()
}

func (e *Engine) lock(ctx context.Context, dirs []string, patience time.Duration) (*disk.Locks, error) {
	locks, err := disk.Lock(ctx, dirs, e.Store.LockDir(), patience)
	if err != nil {
		return nil, lockError(err, patience)
	}
	return locks, nil
}

func lockError(err error, patience time.Duration) error {
	name := "the folder"
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		name += " " + text.QuoteName(filepath.Base(pathErr.Path))
	}
	switch {
	case errors.Is(err, disk.ErrBusy):
		return fault.Wrap(err, fault.Busy, "another process has kept %s locked for %s, so nothing was changed. Send the call again in a moment.", name, patience)
	case errors.Is(err, disk.ErrLink):
		return linkAppeared(name)
	}
	return fault.System(err, "lock", name)
}
