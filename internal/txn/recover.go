package txn

import (
	"context"
	"errors"
	"io"
	"math"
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
		journal, _ := e.Store.Journal() // if the journal cannot be read, recording the change will say so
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

func touches(record *history.Record, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return slices.Contains(record.Locks, history.Path(dir)) ||
			slices.ContainsFunc(record.Steps, func(s history.Step) bool { return inside(string(s.Path), dir) })
	})
}

func (e *Engine) recoverOne(ctx context.Context, seen *history.Pending, patience time.Duration) error {
	var dirs []string
	for _, dir := range seen.Locks {
		if info, _ := lookAt(string(dir)); info.Kind == disk.Dir {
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
	if i < 0 {
		return err
	}
	p, phase := journal[i], journal[i].Phase
	clashes, err := e.settle(p)
	if err != nil && p.Phase != history.Applying {
		// Litter that will not go must not keep the folder from being used.
		e.Log.Warn("temporary files of an interrupted change are left", "change", p.ID, "error", errors.Join(err, sweep(&p.Record)))
		err = retire(p)
	}
	if err != nil {
		return fault.Wrap(err, fault.IO, "an interrupted change to these files must be taken back first, and that fails: %v. "+
			"Ask the user to remove the cause, or to give the change up by deleting %s.", err, text.QuoteName(p.File()))
	}
	e.Log.Info("recovered an interrupted change", "change", p.ID, "phase", phase, "changed meanwhile and left alone", clashes)
	return nil
}

// settle brings a journalled change to its end: wholly undone before the commit point, and wholly
// done after it. It can be interrupted and run again. It returns the paths that it left alone because
// someone else has changed them; the change then goes into the history, which has their old content.
func (e *Engine) settle(p *history.Pending) (clashes []string, err error) {
	if p.Phase == history.Applying {
		if clashes, err = rollBack(p); err != nil {
			return nil, err
		}
		if err := syncFolders(&p.Record); err != nil {
			return nil, err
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
		entry := p.Entries[0]
		landed, _ = (&Version{State: entry.After}).standsAt(string(entry.Path)) // what cannot be read has not landed
		if info, _ := lookAt(string(entry.Path)); entry.Before.Hash == entry.After.Hash && info.Mode != entry.After.Meta.Mode {
			landed = false
		}
	}
	if landed {
		return p.Publish()
	}
	return p.Discard()
}

// rollBack takes back the steps that were taken, last first.
func rollBack(p *history.Pending) (clashes []string, err error) {
	r := rollback{p, make(map[history.Path]history.Entry, len(p.Entries))}
	for _, entry := range p.Entries {
		r.entries[entry.Path] = entry
	}
	for i, s := range slices.Backward(p.Steps) {
		var clean bool
		switch s.Action {
		case history.Remove:
			clean, err = r.restore(s)
		case history.Create, history.Replace:
			clean, err = r.withdraw(s)
		case history.Overwrite:
			clean, err = r.rewrite(s)
		case history.Rename:
			clean, err = r.moveBack(p.Steps[:i])
		}
		if err != nil {
			return nil, err
		}
		if !clean {
			clashes = append(clashes, string(s.Path))
		}
	}
	return clashes, nil
}

// rollback's methods each take one step back if it was taken, and report false if someone's later
// work stands in the way.
type rollback struct {
	*history.Pending
	entries map[history.Path]history.Entry
}

// present returns whether each of two paths exists.
func present(a, b history.Path) (hasA, hasB bool, err error) {
	infoA, errA := lookAt(string(a))
	infoB, errB := lookAt(string(b))
	return infoA.Kind != disk.Absent, infoB.Kind != disk.Absent, errors.Join(errA, errB)
}

func (r rollback) restore(s history.Step) (bool, error) {
	taken, occupied, err := present(s.Temp, s.Path)
	if err != nil || !taken || occupied {
		return !taken, err
	}
	return true, disk.Rename(string(s.Temp), string(s.Path))
}

func (r rollback) withdraw(s history.Step) (bool, error) {
	// Once a step is taken back, a Create has its temporary name again, and a Replace has no backup.
	witness := s.Path
	if s.Action == history.Replace {
		witness = s.Backup
	}
	waiting, taken, err := present(s.Temp, witness)
	if err != nil || waiting || !taken {
		return true, err
	}
	if untouched, err := r.untouched(string(s.Path)); err != nil || !untouched {
		return false, err
	}
	if s.Action == history.Replace {
		return true, disk.RenameOver(string(s.Backup), string(s.Path))
	}
	return true, disk.Rename(string(s.Path), string(s.Temp))
}

// untouched reports whether path, and all inside it, is what the change put there.
func (r rollback) untouched(path string) (bool, error) {
	after := &Version{State: r.entries[history.Path(path)].After}
	if same, err := after.standsAt(path); err != nil || !same || after.Kind != disk.Dir {
		return same, err
	}
	names, err := disk.ReadDir(path)
	for _, name := range names {
		if same, err := r.untouched(filepath.Join(path, name)); err != nil || !same {
			return false, err
		}
	}
	return true, err
}

func (r rollback) moveBack(earlier []history.Step) (bool, error) {
	for _, s := range earlier {
		if aside, _, err := present(s.Temp, s.Path); err != nil || aside != (s.Action == history.Remove) {
			return true, err // the move's turn had not come
		}
	}
	atSource, atTarget, err := present(r.Move.From, r.Move.To)
	if err != nil || atSource || !atTarget {
		return true, err
	}
	if info, _ := lookAt(filepath.Dir(string(r.Move.From))); info.Kind != disk.Dir {
		return false, nil
	}
	return true, disk.Rename(string(r.Move.To), string(r.Move.From))
}

// rewrite puts the old bytes back into a file that holds nothing but old and new ones, each in its place.
func (r rollback) rewrite(s history.Step) (bool, error) {
	entry := r.entries[s.Path]
	before, haveBefore := stored(&r.Change, entry.Before).Text(math.MaxInt64)
	after, haveAfter := stored(&r.Change, entry.After).Text(math.MaxInt64)
	if !haveBefore || !haveAfter {
		return false, errOtherContent
	}
	if info, err := lookAt(string(s.Path)); err != nil || info.Kind != disk.File {
		return false, err
	}
	f, info, err := disk.Open(string(s.Path))
	if err != nil {
		return false, err
	}
	defer f.Close()
	now, err := readAll(io.LimitReader(f, int64(max(len(before), len(after))+1)), info.Size)
	if err != nil || now == before && info.Mode == entry.Before.Meta.Mode {
		return true, err
	}
	if len(now) < min(len(before), len(after)) {
		return false, nil
	}
	for i := range len(now) {
		if (i >= len(before) || now[i] != before[i]) && (i >= len(after) || now[i] != after[i]) {
			return false, nil
		}
	}
	return true, disk.Overwrite(string(s.Path), strings.NewReader(before), entry.Before.Meta.Mode)
}
