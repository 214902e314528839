package observe

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/filewright/filewright/internal/history"
)

// maxPieces bounds the drafts that wait for a call's end. Beyond it the oldest is given up.
const maxPieces = 1000

// piece is a change that was taken down early: while its command was under way, as far as anyone knew.
// If the command has in fact been denied or killed, the change may be the person's.
//
// A call's first piece is what an interrupted "rm -rf" leaves, so it always reaches the history, if only
// as unconfirmed. A later one is much more likely the person's, and is dropped unless the call is heard of again.
type piece struct {
	ID history.ID `json:"id"`
	// Witnesses are the serials of the calls that may have made it. The end of any of them confirms it.
	Witnesses []history.ID `json:"witnesses"`
	First     bool         `json:"first,omitempty"`
}

// draftName names the file in which a record waits, in the snapshot's folder.
func draftName(id history.ID) string { return "draft-" + string(id) }

// store writes a call's record, and puts it into the history or leaves it to wait.
func (c *cut) store(owner *call, record *history.Record, contents []history.Content, ownerIsDead bool) error {
	certain := owner == c.ending || owner.Attached && !ownerIsDead
	record.Observed.Early = !certain
	if err := history.WriteDraft(c.snapshot.Path(draftName(record.ID)), record, contents); err != nil {
		return err
	}
	c.ledger.Seen = append(c.ledger.Seen, record.ID)
	owner.Recorded = append(owner.Recorded, record.ID)
	if certain {
		return c.publish(record.ID)
	}
	early := piece{ID: record.ID, Witnesses: c.witnessesFor(owner), First: !owner.WasCut || owner.Attached}
	c.ledger.Pieces = append(c.ledger.Pieces, early)
	// While the call's own conversation goes on, its end or that of its turn will soon settle the piece.
	// Otherwise the client may have been killed, and the person be looking for the change.
	if early.First && !owner.isIn(c.cause) {
		return c.publish(record.ID)
	}
	return nil
}

func (c *cut) witnessesFor(owner *call) (serials []history.ID) {
	for _, open := range c.ledger.Calls {
		if open == owner || !open.Confined {
			serials = append(serials, open.Serial)
		}
	}
	return serials
}

// resumeKilledCut enters in the ledger what an earlier cut put into the history before it was killed.
// Otherwise an early piece would stay unconfirmed for good.
func (c *cut) resumeKilledCut(own []ownChange) {
	for _, change := range own {
		if change.Observed == nil || string(change.Observed.Root) != c.root.Dir {
			continue
		}
		for _, open := range slices.Backward(c.ledger.Calls) {
			if open.Origin != change.Origin {
				continue
			}
			open.Recorded = append(open.Recorded, change.ID)
			if change.Observed.Early {
				c.ledger.Pieces = append(c.ledger.Pieces, piece{ID: change.ID, Witnesses: c.witnessesFor(open)})
			}
			break
		}
	}
}

// publish moves a draft into the history, unless it is there already.
func (c *cut) publish(id history.ID) error {
	if err := c.History.Adopt(c.snapshot.Path(draftName(id)), id); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// confirmPieces makes ordinary changes of the pieces that the ending call was running all through.
func (c *cut) confirmPieces() error {
	var waiting []piece
	for _, p := range c.ledger.Pieces {
		if !slices.Contains(p.Witnesses, c.ending.Serial) {
			waiting = append(waiting, p)
			continue
		}
		if err := c.History.Confirm(p.ID); err != nil {
			return err
		}
		if err := c.publish(p.ID); err != nil {
			return err
		}
	}
	c.ledger.Pieces = waiting
	return nil
}

// giveUpPieces settles the pieces that no call is left to confirm.
func (c *cut) giveUpPieces() error {
	var waiting []piece
	for i, p := range c.ledger.Pieces {
		witnessed := slices.ContainsFunc(c.ledger.Calls, func(open *call) bool { return slices.Contains(p.Witnesses, open.Serial) })
		switch {
		case witnessed && i >= len(c.ledger.Pieces)-maxPieces:
			waiting = append(waiting, p)
		case p.First:
			if err := c.publish(p.ID); err != nil {
				return err
			}
		}
	}
	c.ledger.Pieces = waiting
	return nil
}
