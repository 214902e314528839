package observe

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/snapshot"
	"github.com/filewright/filewright/internal/workspace"
)

// cut is one event in a root, from the lock on its snapshot to the commit.
type cut struct {
	*Observer
	ctx      context.Context
	root     *workspace.Root
	snapshot *snapshot.Snapshot
	ledger   *ledger

	// cause is the origin of the event, if that is a command's start or end.
	cause history.Origin
	// beginning and ending are the call whose start or end the event is, or nil.
	beginning, ending *call
	// overs, if not nil, tells the calls that the event shows to be over, although they have not said so.
	overs func(*call) bool
	// withoutNew is set for a second try at a command that has taken the tree past the limits.
	withoutNew bool

	// watchesBegan is set if a server was first told to watch folders that had been scanned already.
	watchesBegan bool
	// ofEnding are the changes of the ending call.
	ofEnding []history.ID
}

// take brings the snapshot up to date, and records what the calls under way have changed.
func (c *cut) take() error {
	c.ledger.Refusal = nil
	// Asking first shows whether a process lived through all the time that the scan is going to cover.
	dead := slices.DeleteFunc(slices.Clone(c.ledger.Calls), c.mayBeRunning)
	own, err := c.lookAround()
	if err != nil {
		return err
	}
	looked := history.FirstIDAt(time.Now())
	if !c.snapshot.HasPast() {
		c.ledger.Calls, c.ledger.Pieces, c.ending = nil, nil, nil // there is nothing to compare with
	}
	head := walk.ReadHead(c.root.Dir)
	if len(c.ledger.Calls) > 0 {
		c.resumeKilledCut(own)
		if err := c.record(c.replay(own), head, dead); err != nil {
			return err
		}
	}
	c.ledger.Head, c.ledger.Looked = head, looked
	return c.closeCalls(dead)
}

// mayBeRunning is false for a call that is known to be over, or is too old to wait for.
func (c *cut) mayBeRunning(open *call) bool {
	switch {
	case open == c.ending:
		return true
	case c.overs != nil && c.overs(open):
		return false
	case open.Attached:
		claim, err := disk.HoldFile(c.snapshot.Path(open.lifeline()))
		claim.Release()
		return errors.Is(err, disk.ErrBusy)
	}
	crowdedOut := len(c.ledger.Calls) > maxCalls && open == c.ledger.Calls[0]
	return !crowdedOut && time.Since(open.Serial.Time()) < longestCall
}

func (c *cut) holdLifeline(begun *call) (disk.Claim, error) {
	path := c.snapshot.Path(begun.lifeline())
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return disk.Claim{}, err
	}
	return disk.HoldFile(path)
}

// record gives each difference to a call, and records each call's share of a stretch as one change.
func (c *cut) record(stretches []stretch, head string, dead []*call) error {
	for i, s := range stretches {
		shares := map[*call][]difference{}
		for _, d := range s.differences {
			if owner := c.ownerOf(d.path); owner != nil {
				shares[owner] = append(shares[owner], d)
			}
		}
		headMoved := i == len(stretches)-1 && head != c.ledger.Head && head != "" && c.ledger.Head != ""
		for _, open := range c.ledger.Calls {
			record, contents := c.newRecord(open, shares[open])
			if headMoved && open == c.ownerOf(".git") {
				record.Observed.HeadBefore, record.Observed.HeadAfter = c.ledger.Head, head
			}
			if isEmpty(record) {
				continue
			}
			record.ID = s.newID()
			if err := c.store(open, record, contents, slices.Contains(dead, open)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ownerOf returns the call that a change of a path goes to, or nil if it can be no call's.
//
// The ending call comes first, since only it is known to have run. An edit that names the path would be
// the better guess, but an agent whose edit has failed without a word often tries "sed -i" next.
func (c *cut) ownerOf(path string) *call {
	if c.ending != nil && c.ending.mayWrite(path) {
		return c.ending
	}
	for _, open := range slices.Backward(c.ledger.Calls) {
		if open.mayWrite(path) {
			return open
		}
	}
	return nil
}

// closeCalls takes the ending call and the dead ones out of the ledger, and settles their pieces.
func (c *cut) closeCalls(dead []*call) error {
	if c.ending != nil {
		if err := c.confirmPieces(); err != nil {
			return err
		}
		c.ofEnding = c.ending.Recorded
	}
	c.ledger.Calls = slices.DeleteFunc(c.ledger.Calls, func(open *call) bool { return open == c.ending || slices.Contains(dead, open) })
	for _, open := range c.ledger.Calls {
		open.WasCut = true
	}
	return c.giveUpPieces()
}
