package engine

import (
	"cmp"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// diffBudget bounds the diffs of one change, and the size of a file that is read only to be diffed.
const diffBudget = 16 << 20

// delta is one row of a change: an entry that came, went, changed or moved.
type delta struct {
	from, to      workspace.Path
	before, after *txn.Version
}

// deltas returns the rows of a change, sorted by path. An entry whose kind changes has two.
func deltas(result *txn.Result) []delta {
	var all []delta
	absent := &txn.Version{}
	// origins are the nodes whose content has moved to another path, and shows in that one's row.
	origins := map[*txn.Node]bool{}
	for _, n := range result.Nodes {
		origins[n.From] = n.After.Kind != disk.Absent && n.From != n
	}
	for _, n := range result.Nodes {
		moved := n.From != nil && origins[n.From]
		before := n.Before
		if origins[n] {
			before = absent
		}
		if before.Kind != disk.Absent && (moved || n.After.Kind != before.Kind) {
			all = append(all, delta{n.Path, n.Path, before, absent})
			before = absent
		}
		switch {
		case moved && n.Carried: // its folder's row stands for it
		case moved:
			all = append(all, delta{n.From.Path, n.Path, n.From.Before, n.After})
		case n.After.Kind != disk.Absent && (before == absent || !n.Equal()):
			all = append(all, delta{n.Path, n.Path, before, n.After})
		}
	}
	if move := result.Move; move != nil { // after the removal of what it replaces
		same := &txn.Version{}
		same.Kind = move.Kind
		all = append(all, delta{move.From, move.To, same, same})
	}
	slices.SortStableFunc(all, func(a, b delta) int { return cmp.Compare(a.to.Name(), b.to.Name()) })
	return all
}

func (d delta) action() Action {
	switch {
	case d.before.Kind == disk.Absent:
		return Added
	case d.after.Kind == disk.Absent:
		return Deleted
	case d.from != d.to:
		return Renamed
	}
	return Modified
}

func (d delta) kind() disk.Kind { return cmp.Or(d.after.Kind, d.before.Kind) }

func (d delta) secret() bool {
	return d.from.CheckRead(d.kind() == disk.Dir) != nil || d.to.CheckRead(d.kind() == disk.Dir) != nil
}

// describe turns the pipeline's result into rows and diffs. texts has the edits that are already known.
func describe(result *txn.Result, texts textChanges, withDiffs bool) *Change {
	change := &Change{ID: result.ID, Notes: result.Notes}
	all := deltas(result)
	// Git reads a plain header that follows one of its own as a part of that one, so all or none have them.
	gitHeaders := slices.ContainsFunc(all, func(d delta) bool { return d.kind() != disk.Dir && d.extendedHeader() != "" })
	room := diffBudget
	for _, d := range all {
		file := FileChange{Action: d.action(), Kind: d.kind(), Path: d.to.Name(), Size: d.after.Size}
		if file.Action == Renamed {
			file.From = d.from.Name()
		}
		if !d.secret() {
			file.Hash = d.after.KnownHash().Short()
			if withDiffs && (d.kind() == disk.File || d.kind() == disk.Link) {
				d.renderDiff(&file, texts.recorded(d.before, d.after), gitHeaders, room > 0)
				room -= len(file.Diff)
			}
		}
		change.Files = append(change.Files, file)
	}
	return change
}
