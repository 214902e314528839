package txn

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// maxInnerLocks bounds the locks on folders inside a tree that is moved or deleted. They only wait for
// writers who are at work there already; the journal keeps later ones out of all the tree.
const maxInnerLocks = 1024

// step is a step of the record, with the nodes that it stands for.
type step struct {
	history.Step
	node *Node // nil for the move
	// inner are the nodes that arrive or leave inside a folder, parents first.
	inner []*Node
}

// nodes yields the step's node and the inner ones, each with its path while the step's entry is at top.
func (s *step) nodes(top history.Path) iter.Seq2[*Node, string] {
	return func(yield func(*Node, string) bool) {
		for _, n := range append([]*Node{s.node}, s.inner...) {
			if !yield(n, string(top)+n.abs[len(s.node.abs):]) {
				return
			}
		}
	}
}

// commit carries one planned change onto the disk.
type commit struct {
	tx     *Tx
	req    Request
	result *Result
	record history.Record
	steps  []*step

	locks   []string
	lockIDs []disk.ID // of each of locks
	held    *disk.Locks

	pending *history.Pending // nil while nothing is journalled
	volumes []*disk.Volume   // set if the change is so large that whole file systems are synced
	begun   int              // how many steps may have been taken
}

// newCommit turns the changed nodes into steps. A folder comes or goes in one rename, with all in it.
func newCommit(tx *Tx, req Request, result *Result) (*commit, error) {
	c := &commit{tx: tx, req: req, result: result}
	c.record = history.Record{Label: req.Label, Undoes: req.Undoes, Reverts: req.Reverts, Origin: req.Origin, Transient: !tx.engine.KeepHistory}
	var innerFolders []string
	leaving, arriving, overwritten := map[string]*step{}, map[string]*step{}, map[disk.ID]*Node{}
	for _, n := range result.Nodes {
		if n.leaves() {
			c.join(leaving, history.Remove, n)
			if n.Before.Kind == disk.Dir {
				innerFolders = append(innerFolders, n.abs)
			}
		}
		switch twin := overwritten[n.info.ID]; {
		case n.arrives():
			c.join(arriving, history.Create, n)
		case n.leaves():
		case n.onlyModeReverts():
			c.add(history.SetMode, n)
		case !c.inPlace(n):
			c.add(history.Replace, n)
		case twin == nil:
			overwritten[n.info.ID] = c.add(history.Overwrite, n).node
		case differ(twin.After, n.After):
			return nil, fault.New(fault.InvalidArgument, "%s and %s are hard links to one file, and %s keeps them so. Change only one of them.", twin.Path, n.Path, wording.InPlace)
		}
	}
	folders := map[string]bool{}
	for _, s := range c.steps {
		folders[filepath.Dir(string(s.Path))] = true
	}
	if move := result.Move; move != nil {
		c.record.Move = &history.Move{From: history.Path(move.From.Abs()), To: history.Path(move.To.Abs()), Kind: move.Kind, Carries: move.carries}
		c.steps = append(c.steps, &step{Step: history.Step{Action: history.Rename, Path: c.record.Move.To}})
		folders[move.From.Parent().Abs()], folders[nearestFolder(move.To)] = true, true
		innerFolders = append(innerFolders, move.folders...)
	}
	slices.SortStableFunc(c.steps, func(a, b *step) int { return cmp.Compare(c.rank(a), c.rank(b)) })
	// The number must not depend on the locks held just now, or each attempt would ask for others.
	inner := min(len(innerFolders), maxInnerLocks, disk.MaxLocks()/4)
	c.locks = append(slices.Sorted(maps.Keys(folders)), innerFolders[:inner]...)
	if len(c.steps) == 0 {
		// An undo with nothing to do is recorded too, and only locks tell that a record has a writer.
		c.locks = tx.known.locks
	}
	return c, nil
}

// takeLocks reports whether the locks cover the change's folders. It also catches a folder that was
// replaced while its lock was awaited.
func (c *commit) takeLocks(locks *disk.Locks) bool {
	c.held, c.lockIDs = locks, nil
	for _, dir := range c.locks {
		info, err := disk.Lstat(dir)
		if err != nil || !locks.Covers(info.ID) {
			return false
		}
		c.lockIDs = append(c.lockIDs, info.ID)
	}
	return true
}

// inPlace reports whether a file's new content is written into it. A moved file is another file, so
// it splits a hard link as a rename would.
func (c *commit) inPlace(n *Node) bool {
	return c.tx.engine.InPlace && (n.info.Links > 1 && n.From == nil || c.tx.known.inPlace[n.abs] || !disk.Writable(filepath.Dir(n.abs)))
}

// join adds a node to the step of the folder above it, or else gives it a step of its own.
func (c *commit) join(steps map[string]*step, action history.Action, n *Node) {
	s := steps[filepath.Dir(n.abs)]
	if s != nil {
		s.inner = append(s.inner, n)
	} else {
		s = c.add(action, n)
	}
	steps[n.abs] = s
}

func (c *commit) add(action history.Action, n *Node) *step {
	s := &step{Step: history.Step{Action: action, Path: history.Path(n.abs)}, node: n}
	c.steps = append(c.steps, s)
	return s
}

// rank orders the steps: those that clear the way for the move, the move, removals, and the rest. Modes
// come last, since a folder's may close it.
func (c *commit) rank(s *step) int {
	rank := 4
	switch s.Action {
	case history.Remove:
		rank = 3
	case history.SetMode:
		return 5
	}
	switch move := c.record.Move; {
	case s.Action == history.Rename:
		return 2
	case move != nil && inside(string(s.Path), string(move.To)):
		return rank - 3
	}
	return rank
}

// isAtomic reports whether one rename of one file makes the whole change, so that it needs no rollback.
func isAtomic(record *history.Record) bool {
	if len(record.Steps) != 1 || len(record.Entries) != 1 {
		return false
	}
	action := record.Steps[0].Action
	return record.Entries[0].After.Kind == disk.File && (action == history.Create || action == history.Replace)
}

// soleTemp is the temporary name of an atomic change. The folder's lock makes one name enough, and so
// the next writer can remove what a killed one left, without a journal.
func soleTemp(path history.Path) history.Path {
	return history.Path(filepath.Join(filepath.Dir(string(path)), workspace.TempPrefix))
}
