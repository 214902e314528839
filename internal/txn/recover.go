package txn

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// Recover settles the changes in ws whose process has died. It waits for a recovery in this process,
// but for no lock: one that is held means that the writer is alive, or that another process is
// recovering. A failure is logged, and comes up again for the next change to those folders.
func (e *Engine) Recover(ctx context.Context, ws *workspace.Workspace) {
	journal, _ := e.Store.Journal() // a state folder that cannot be read must not stop reading
	if len(journal) == 0 {
		return
	}
	roots := writableRoots(ws)
	journal = slices.DeleteFunc(journal, func(o *history.Outline) bool { return !e.concerns(o, roots) })
	if len(journal) == 0 {
		return
	}
	select {
	case e.recoveryTurn <- struct{}{}:
		defer func() { <-e.recoveryTurn }()
	case <-ctx.Done():
		return
	}
	for _, o := range journal {
		if err := e.recoverOne(ctx, o, roots, 0); err != nil && !fault.Is(err, fault.Busy) && ctx.Err() == nil {
			e.Log.Error("cannot recover an interrupted change", "change", o.ID, "error", err)
		}
	}
}

// strangerIn is a change that is known to have nothing to do with a root.
type strangerIn struct {
	id   history.ID
	root string
}

// concerns reports whether a change has a folder in one of the roots.
func (e *Engine) concerns(o *history.Outline, roots []string) bool {
	for _, root := range roots {
		if _, known := e.strangers.Load(strangerIn{o.ID, root}); known {
			continue
		}
		if slices.ContainsFunc(o.Locks, func(dir history.Path) bool { return inside(root, string(dir)) }) || movedInto(root, o) {
			return true
		}
		// Only an orphan is worth remembering: a live change is gone in a moment.
		if len(o.Locks) > 0 && !mayBeFolder(string(o.Locks[0])) {
			e.strangers.Store(strangerIn{o.ID, root}, true)
		}
	}
	return false
}

// lockSettled locks the folders once no change to them is left in the journal. Such a change has lost
// its writer, or has more folders than that could lock.
func (e *Engine) lockSettled(ctx context.Context, dirs, roots []string) (*disk.Locks, error) {
	seen := map[history.ID]bool{}
	for {
		locks, err := e.lock(ctx, dirs, e.Patience)
		if err != nil {
			return nil, err
		}
		unsettled, err := e.firstTouching(dirs, seen)
		if err == nil && unsettled == nil {
			return locks, nil
		}
		// Recovery needs the record's own locks, and they must be taken in order.
		locks.Release()
		if err != nil {
			return nil, journalUnreadable(err)
		}
		if err := e.recoverOne(ctx, unsettled, roots, e.Patience); err != nil {
			return nil, err
		}
		seen[unsettled.ID] = true
	}
}

func journalUnreadable(err error) error {
	return fault.System(err, "read", "the journal in the state folder")
}

// firstTouching returns a change in the journal that locks one of the folders, or moves it with one of
// its steps. It passes over the changes in except.
func (e *Engine) firstTouching(dirs []string, except map[history.ID]bool) (*history.Outline, error) {
	journal, err := e.Store.Journal()
	if err != nil && !errors.Is(err, fs.ErrPermission) { // a journal that is closed to us is not ours
		return nil, err
	}
	anyDir := func(test func(history.Path) bool) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return test(history.Path(dir)) })
	}
	for _, o := range journal {
		locked := make(map[history.Path]bool, len(o.Locks))
		for _, dir := range o.Locks {
			locked[dir] = true
		}
		// A step's path lies in a locked folder, so the steps need be read only for what is below one.
		if except[o.ID] || !anyDir(func(dir history.Path) bool { return withinAny(locked, dir) }) {
			continue
		}
		if anyDir(func(dir history.Path) bool { return locked[dir] }) {
			return o, nil
		}
		stepped, err := e.Store.StepPaths(o)
		if err != nil {
			return nil, err
		}
		if anyDir(func(dir history.Path) bool { return withinAny(stepped, dir) }) {
			return o, nil
		}
	}
	return nil, nil
}

// claim waits for the writer of a change to end, or for another recovery of it.
func (e *Engine) claim(ctx context.Context, id history.ID, patience time.Duration) (disk.Claim, error) {
	const pause = 2 * time.Millisecond
	for start := time.Now(); ; time.Sleep(pause) {
		claim, err := e.Store.Claim(id)
		switch {
		case err == nil:
			return claim, nil
		case !errors.Is(err, disk.ErrBusy):
			return claim, journalUnreadable(err)
		case ctx.Err() != nil:
			return claim, fault.From(ctx.Err())
		case time.Since(start) >= patience:
			return claim, fault.Wrap(err, fault.Busy, "another change to these folders has been under way for %s, so nothing was changed.", patience).
				Try("send the call again in a moment")
		}
	}
}

func (e *Engine) recoverOne(ctx context.Context, o *history.Outline, roots []string, patience time.Duration) error {
	claim, err := e.claim(ctx, o.ID, patience)
	if err != nil {
		return err
	}
	defer claim.Release()
	locks, err := e.lock(ctx, presentFolders(o.Locks), patience)
	if err != nil {
		return err
	}
	defer locks.Release()
	// The record may have moved on, or gone, before the locks were ours.
	p, err := e.Store.Pending(o.ID)
	if err != nil {
		return journalUnreadable(err)
	} else if p == nil {
		return nil
	}
	defer p.Release()
	e.startStage("Recovering an interrupted change", 0)
	defer e.endStages()

	s := e.newSettlement(p, nil, roots)
	moved, err := s.followFolders()
	if err != nil {
		return cannotSettle(p, err)
	}
	if moved {
		locks.Release()
		followed, err := e.lock(ctx, presentFolders(s.record.Locks), patience)
		if err != nil {
			return err
		}
		defer followed.Release()
	}
	return s.recover()
}

func presentFolders(locks []history.Path) (dirs []string) {
	for _, dir := range locks {
		if mayBeFolder(string(dir)) {
			dirs = append(dirs, string(dir))
		}
	}
	return dirs
}

func (s *settlement) recover() error {
	p, log := s.pending, s.engine.Log
	phase := p.Phase
	err := s.run()
	if s.concluded && disk.IsUnreplaceable(err) {
		// Litter that will never go must not keep the folder from being used.
		log.Warn("temporary files of an interrupted change are left", "change", p.ID, "error", err)
		err = s.retire()
	}
	if err != nil {
		return cannotSettle(p, err)
	}
	log.Info("recovered an interrupted change", "change", p.ID, "phase", phase, "outcome", s.report.Outcome)
	if s.report.Outcome == history.Left {
		log.Warn("the files of an interrupted change were changed meanwhile, and are left as they are", "change", p.ID)
	}
	return nil
}

func cannotSettle(p *history.Pending, err error) error {
	return fault.Wrap(err, fault.IO, "an interrupted change to these files must be settled first, and that fails: %v.", err).
		Try("ask the user to remove the cause").Try("to give the change up by deleting %s", text.QuoteName(p.File()))
}
