package engine

import (
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// operation is one call that changes files.
type operation struct {
	// label is what the history calls it.
	label string
	// paths are those whose folders are locked first. The plan may touch others.
	paths  []workspace.Path
	dryRun bool
	// diffs asks for the diff of each file.
	diffs bool
	// authored is set if the caller wrote the new text, which is then checked and formatted.
	authored bool
	undoes   history.ID
	reverts  *history.Reversal
	// plan may run several times, each time on a fresh draft.
	plan func(d *draft) error
}

// draft is one attempt to plan an operation.
type draft struct {
	tx    *txn.Tx
	texts textChanges
	tier  string
	// subject is the file of an edit or write that has only one.
	subject *txn.Node
}

// keepMatch takes over the tier and the notes of edits that were placed in a file. The notes name
// the file if named is set.
func (d *draft) keepMatch(p workspace.Path, tier string, notes []wording.Phrase, named bool) {
	d.tier = match.Looser(d.tier, tier)
	for _, note := range notes {
		if named {
			d.tx.Note("%s: %s", p, note)
		} else {
			d.tx.Note("%s", note)
		}
	}
}

// checkHash compares a file that the plan has read with the hash that the caller expects, if any.
func (d *draft) checkHash(p workspace.Path, expected string) error {
	const fewestDigits = 8
	if expected == "" {
		return nil
	}
	n, err := d.tx.Look(p)
	if err != nil {
		return err
	}
	digits := strings.ToLower(strings.TrimSpace(strings.TrimPrefix(expected, "hash:")))
	if len(digits) >= fewestDigits && strings.HasPrefix(string(n.Before.KnownHash()), digits) {
		return nil
	}
	return fault.New(fault.Stale, "%s does not have the hash %q: it has changed since, or is gone. Read it again, and redo the change on what it holds now.", p, text.Clip(expected, 2*history.ShortHashDigits))
}
