package txn

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// Recover settles the changes in ws whose process has died. It waits for no lock: one that is held
// means that the writer is alive, or that another process is recovering. A failure is logged, and
// comes up again for the next change to those folders.
func (e *Engine) Recover(ctx context.Context, ws *workspace.Workspace) {
	journal, _ := e.Store.Journal() // a state folder that cannot be read must not stop reading
	for _, p := range journal {
		ours := slices.ContainsFunc(p.Locks, func(dir history.Path) bool {
			return slices.ContainsFunc(ws.Roots(), func(root *workspace.Root) bool { return !root.ReadOnly && inside(root.Dir, string(dir)) })
		})
		if !ours {
			continue
		}
		if err := e.recoverOne(ctx, p, 0); err != nil && !fault.Is(err, fault.Busy) {
			e.Log.Error("cannot recover an interrupted change", "change", p.ID, "error", err)
		}
	}
}

// lockSettled locks the folders once no change to them is left in the journal. A writer holds its
// locks for as long as its record is there, so a record that shares one with us has lost its writer.
func (e *Engine) lockSettled(ctx context.Context, dirs []string) (*disk.Locks, error) {
	for {
		locks, err := e.lock(ctx, dirs, e.Patience)
		if err != nil {
			return nil, err
		}
		journal, err := e.Store.Journal()
		if err != nil && !errors.Is(err, fs.ErrPermission) { // a journal that is closed to us is not ours
			locks.Release()
			return nil, fault.System(err, "read", "the journal in the state folder")
		}
		i := slices.IndexFunc(journal, func(p *history.Pending) bool { return touches(&p.Record, dirs) })
		if i < 0 {
			return locks, nil
		}
		// Recovery needs the record's own locks, and they must be taken in order.
		locks.Release()
		if err := e.recoverOne(ctx, journal[i], e.Patience); err != nil {
			return nil, err
		}
	}
}

// touches reports whether a record locks one of the folders, or one of its steps moves such a folder.
func touches(record *history.Record, dirs []string) bool {
	locked, stepped := map[history.Path]bool{}, map[history.Path]bool{}
	for _, dir := range record.Locks {
		locked[dir] = true
	}
	for _, s := range record.Steps {
		stepped[s.Path] = true
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		found := locked[history.Path(dir)]
		for ; !found && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			found = stepped[history.Path(dir)]
		}
		return found
	})
}

func (e *Engine) recoverOne(ctx context.Context, seen *history.Pending, patience time.Duration) error {
	var dirs []string
	for _, dir := range seen.Locks {
		if mayBeFolder(string(dir)) {
			dirs = append(dirs, string(dir))
		}
	}
	locks, err := e.lock(ctx, dirs, patience)
	if err != nil {
		return err
	}
	defer locks.Release()
	// The record may have moved on, or gone, before the locks were ours.
	journal, err := e.Store.Journal()
	i := slices.IndexFunc(journal, func(p *history.Pending) bool { return p.ID == seen.ID })
	if i < 0 && err != nil {
		return fault.System(err, "read", "the journal in the state folder")
	} else if i < 0 {
		return nil
	}
	p, phase := journal[i], journal[i].Phase
	clashes, err := settle(p, p.Steps)
	if p.Phase != history.Applying && disk.IsUnreplaceable(err) {
		// Litter that will never go must not keep the folder from being used.
		e.Log.Warn("temporary files of an interrupted change are left", "change", p.ID, "error", err)
		err = retire(p)
	}
	if err != nil {
		return fault.Wrap(err, fault.IO, "an interrupted change to these files must be settled first, and that fails: %v. "+
			"Ask the user to remove the cause, or to give the change up by deleting %s.", err, text.QuoteName(p.File()))
	}
	e.Log.Info("recovered an interrupted change", "change", p.ID, "phase", phase)
	if len(clashes) > 0 {
		e.Log.Warn("paths of an interrupted change were changed meanwhile, and are left as they are", "change", p.ID, "paths", clashes)
	}
	return nil
}

// settle brings a journalled change to its end: wholly undone before the commit point, and wholly
// done after it. begun are the steps that may have been taken. It can be interrupted and run again.
// It returns the paths that it left alone because someone else has changed them; the change then goes
// into the history, which has their old content.
func settle(p *history.Pending, begun []history.Step) (clashes []history.Path, err error) {
	// Nothing may be undone or removed on the word of a phase that a power cut could take back.
	if err := p.SyncName(); err != nil {
		return nil, err
	}
	if p.Phase == history.Applying {
		if clashes, err = rollBack(p, begun); err != nil {
			return nil, err
		}
		if err := syncFolders(&p.Record); err != nil {
			return clashes, err
		}
		// The temporary names tell which steps were taken, so the phase must end before they go.
		next := history.Staging
		if len(clashes) > 0 {
			next = history.Committed
		}
		if err := p.Enter(next); err != nil {
			return clashes, err
		}
	}
	if err := sweep(&p.Record); err != nil {
		return clashes, err
	}
	return clashes, retire(p)
}

// sweep removes a record's temporary names.
func sweep(record *history.Record) error {
	var failures error
	for _, s := range record.Steps {
		for _, name := range [...]history.Path{s.Temp, s.Backup} {
			if strings.HasPrefix(filepath.Base(string(name)), workspace.TempPrefix) {
				if err := disk.RemoveAll(string(name)); failures == nil && !errors.Is(err, disk.ErrLink) {
					failures = err
				}
			}
		}
	}
	return failures
}

// retire takes a settled change out of the journal.
func retire(p *history.Pending) error {
	landed := p.Phase == history.Committed
	if isAtomic(&p.Record) {
		// If the file has neither its old nor its new content, nobody can tell. Keeping the record loses nothing.
		entry := p.Entries[0]
		info, err := lookAt(string(entry.Path))
		old, readErr := (&Version{State: entry.Before}).matches(string(entry.Path), info)
		landed = err != nil || readErr != nil || !old || entry.Before.Hash == entry.After.Hash && info.Mode != entry.Before.Meta.Mode
	}
	if landed {
		return p.Publish()
	}
	return p.Discard()
}
