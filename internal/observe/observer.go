package observe

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/snapshot"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Observer records other programs' changes. It keeps nothing in memory, so any number of goroutines and
// processes may observe one root.
type Observer struct {
	StateDir  string
	History   *history.Store
	Snapshots *snapshot.Store
	// Progress, if not nil, is told how many entries a scan has looked at.
	Progress func(entries int)
}

// Command is a piece of another program's work.
type Command struct {
	// ID is unique in the conversation of the Origin.
	ID     string
	Origin history.Origin
	// Paths, if not nil, are the only ones that it writes. They are absolute, and free of links.
	Paths []string
	// Attached says that the process which begins it lives as long as it does.
	Attached bool
}

// HasSnapshot reports whether a root has a snapshot, or is known to be too large for one.
func (o *Observer) HasSnapshot(root *workspace.Root) bool {
	_, exists := o.Snapshots.Peek(root.Dir)
	return exists
}

// Snapshot brings the snapshot of a root up to date.
func (o *Observer) Snapshot(ctx context.Context, root *workspace.Root) error {
	var watchesBegan bool
	err := o.cut(ctx, root, func(c *cut) error {
		err := c.take()
		watchesBegan = c.watchesBegan
		return err
	})
	if err != nil || !watchesBegan {
		return err
	}
	// The new watches make each folder due for one more look, which the first command should not have to take.
	return o.cut(ctx, root, (*cut).take)
}

// Begin marks the start of a command. For an attached one it returns a claim, which the caller must
// hold until after End.
func (o *Observer) Begin(ctx context.Context, root *workspace.Root, command Command) (alive disk.Claim, err error) {
	err = o.cut(ctx, root, func(c *cut) error {
		if !command.Attached && c.ledger.Refusal.stands(o.Snapshots.Limits()) {
			return c.ledger.Refusal.asError()
		}
		c.cause, c.beginning = command.Origin, newCall(command, root)
		c.overs = func(open *call) bool { return open.isOfEarlierTurn(command.Origin) }
		if err := c.take(); err != nil {
			return err
		}
		c.ledger.Calls = append(c.ledger.Calls, c.beginning)
		if command.Attached {
			alive, err = c.holdLifeline(c.beginning)
		}
		return err
	})
	if err != nil {
		alive.Release()
		return disk.Claim{}, err
	}
	return alive, nil
}

// End records what a command has changed, and returns the IDs of its changes, oldest first.
// It does nothing for a command that is not under way.
func (o *Observer) End(ctx context.Context, root *workspace.Root, command Command) (ids []history.ID, err error) {
	if o.peek(root).newest(command) == nil {
		return nil, nil
	}
	err = o.cut(ctx, root, func(c *cut) error {
		c.cause, c.ending = command.Origin, c.ledger.newest(command)
		err := c.take()
		ids = c.ofEnding
		return err
	})
	slices.Sort(ids)
	return ids, err
}

// EndTurn gives up on the commands of a conversation, and on those whose process has died. What
// any command under way has changed so far is recorded, as unconfirmed.
func (o *Observer) EndTurn(ctx context.Context, root *workspace.Root, origin history.Origin) error {
	isOver := func(open *call) bool { return open.isIn(origin) }
	calls := o.peek(root).Calls
	if len(calls) == 0 || origin.Conversation != "" && !slices.ContainsFunc(calls, isOver) {
		return nil
	}
	return o.cut(ctx, root, func(c *cut) error {
		c.overs = isOver
		return c.take()
	})
}

func (o *Observer) peek(root *workspace.Root) *ledger {
	rider, _ := o.Snapshots.Peek(root.Dir)
	return decodeLedger(rider)
}

// cut runs work on a root's snapshot and ledger, under their lock, and commits both.
func (o *Observer) cut(ctx context.Context, root *workspace.Root, work func(*cut) error) error {
	if err := checkRoot(root); err != nil {
		return err
	}
	snap, err := o.Snapshots.Open(ctx, root.Dir)
	if err != nil {
		return explain(err, root)
	}
	defer snap.Close()
	c := &cut{Observer: o, ctx: ctx, root: root, snapshot: snap, ledger: decodeLedger(snap.Rider())}
	err = work(c)
	if err == nil {
		err = snap.Commit(c.ledger.rider())
	}
	if err == nil {
		return nil
	}
	if fault.Is(err, fault.TooLarge) && !c.ledger.Refusal.stands(o.Snapshots.Limits()) {
		if c.ending != nil {
			// What it deleted or changed on the way can still be saved, as in "rm -r src; tar xf huge.tar".
			snap.Rollback()
			_ = work(&cut{Observer: o, ctx: ctx, root: root, snapshot: snap, ledger: decodeLedger(snap.Rider()), withoutNew: true}) // err says enough
		}
		// To find that out took a long walk, which the next commands are spared.
		snap.Rollback()
		refused := &ledger{Refusal: &refusal{Reason: fault.From(err).Message(), At: time.Now(), HistorySize: o.Snapshots.Limits().HistorySize}}
		_ = snap.Commit(refused.rider()) // or else they take it again
	}
	snap.Abandon()
	return explain(err, root)
}

// checkRoot refuses the folders in which a program is started for want of a better place. They hold
// all that the person has, and change all the time.
func checkRoot(root *workspace.Root) error {
	home, _ := os.UserHomeDir() // without a home, nothing equals it
	_, holdsHome := workspace.Below(root.Dir, workspace.RealPath(home))
	if filepath.Dir(root.Dir) == root.Dir || home != "" && holdsHome {
		return fault.New(fault.Denied, "commands are not recorded in %s, since it is or holds the home directory.", text.QuoteName(root.Dir)).
			Try("work in a project's folder")
	}
	return nil
}

func explain(err error, root *workspace.Root) error {
	subject := "commands are not recorded in " + text.QuoteName(root.Dir) + ": "
	if fault.Is(err, fault.TooLarge) {
		return fault.From(err).About(subject)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return fault.Wrap(err, fault.IO, "%sits snapshot was not ready in time.", subject)
	}
	return fault.Wrap(err, fault.IO, "%s%v.", subject, err).Try("free some disk space").Try("set %s to a folder that can be written", wording.StateDir)
}
