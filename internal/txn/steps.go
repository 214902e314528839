package txn

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// maxInnerLocks bounds the locks on folders inside a tree that is moved or deleted; each costs a descriptor.
const maxInnerLocks = 4096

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
	tx      *Tx
	result  *Result
	record  history.Record
	steps   []*step
	locks   []string
	pending *history.Pending // nil while nothing is journalled
	begun   int              // how many steps have been tried
}

// newCommit turns the changed nodes into steps. A folder comes or goes in one rename, with all in it.
func newCommit(tx *Tx, req Request, result *Result) (*commit, error) {
	c := &commit{tx: tx, result: result}
	c.record = history.Record{Label: req.Label, Undoes: req.Undoes, Transient: !tx.engine.KeepHistory}
	var innerFolders []string
	leaving, arriving, overwritten := map[string]*step{}, map[string]*step{}, map[disk.ID]*Node{}
	for _, n := range result.Nodes {
		if n.leaves() {
			if c.join(leaving, history.Remove, n); n.Before.Kind == disk.Dir {
				innerFolders = append(innerFolders, n.abs)
			}
		}
		switch twin := overwritten[n.info.ID]; {
		case n.arrives():
			c.join(arriving, history.Create, n)
		case n.leaves():
		case !c.inPlace(n):
			c.add(history.Replace, n)
		case twin == nil:
			overwritten[n.info.ID] = c.add(history.Overwrite, n).node
		case differ(twin.After, n.After):
			return nil, fault.New(fault.InvalidArgument, "%s and %s are hard links to one file, and --in-place keeps them so. Change only one of them.", twin.Path, n.Path)
		}
	}
	folders := map[string]bool{}
	for _, s := range c.steps {
		folders[filepath.Dir(string(s.Path))] = true
	}
	if move := result.Move; move != nil {
		c.record.Move = &history.Move{From: history.Path(move.From.Abs()), To: history.Path(move.To.Abs()), Kind: move.Kind}
		c.steps = append(c.steps, &step{Step: history.Step{Action: history.Rename, Path: c.record.Move.To}})
		folders[move.From.Parent().Abs()], folders[nearestFolder(move.To)] = true, true
		innerFolders = append(innerFolders, move.folders...)
	}
	slices.SortStableFunc(c.steps, func(a, b *step) int { return cmp.Compare(c.rank(a), c.rank(b)) })
	c.locks = append(slices.Sorted(maps.Keys(folders)), innerFolders[:min(len(innerFolders), maxInnerLocks)]...)
	if len(c.steps) == 0 {
		// An undo with nothing to do is recorded too, and only locks tell that a record has a writer.
		c.locks = tx.known.locks
	}
	return c, nil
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

// rank orders the steps: those that clear the way for the move, the move, removals, and the rest.
func (c *commit) rank(s *step) int {
	rank := 4
	if s.Action == history.Remove {
		rank = 3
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
	return len(record.Steps) == 1 && len(record.Entries) == 1 && record.Entries[0].After.Kind == disk.File &&
		(record.Steps[0].Action == history.Create || record.Steps[0].Action == history.Replace)
}

// soleTemp is the temporary name of an atomic change. The folder's lock makes one name enough, and so
// the next writer can remove what a killed one left, without a journal.
func soleTemp(path history.Path) history.Path {
	return history.Path(filepath.Join(filepath.Dir(string(path)), workspace.TempPrefix))
}

// completeRecord runs under the locks, so that the IDs of one file's changes are in their order.
func (c *commit) completeRecord() error {
	r := &c.record
	r.ID = history.NewIDAfter(r.Undoes)
	for _, dir := range c.locks {
		r.Locks = append(r.Locks, history.Path(dir))
	}
	for _, n := range c.result.Nodes {
		if !r.Transient || n.After.Kind == disk.File {
			if err := n.Before.fillHash(); err != nil {
				return c.explain(err, "read", n)
			}
		}
		n.After.KnownHash()
		entry := history.Entry{Path: history.Path(n.abs), Before: n.Before.State, After: n.After.State, Moved: n.forMove, Carried: n.Carried, Renewed: n.renewed}
		if n.From != nil {
			entry.From = history.Path(n.From.abs)
		}
		r.Entries = append(r.Entries, entry)
	}
	for _, s := range c.steps {
		r.Steps = append(r.Steps, s.Step)
	}
	atomic := isAtomic(r)
	for i, s := range c.steps {
		switch {
		case atomic:
			s.Temp = soleTemp(s.Path)
		case s.Action != history.Overwrite && s.Action != history.Rename:
			s.Temp = history.Path(fmt.Sprintf("%s-%s-%d", soleTemp(s.Path), r.ID, i))
			if s.Action == history.Replace {
				s.Backup = s.Temp + "-old"
			}
		}
		r.Steps[i] = s.Step
	}
	return nil
}

// contents lists what the record must store: old content for undo and for a write in place, and new
// content that the plan wrote, for diffs and merges. Old content comes first, as the base of the new.
func (c *commit) contents() []history.Content {
	nodes := c.result.Nodes
	if c.record.Transient {
		nodes = nil
		for _, s := range c.steps {
			if s.Action == history.Overwrite {
				nodes = append(nodes, s.node)
			}
		}
	}
	var old, fresh []history.Content
	for _, n := range nodes {
		if n.Before.Kind == disk.File {
			old = append(old, history.Content{Hash: n.Before.Hash, Size: n.Before.Size, Open: n.Before.reader})
		}
		if n.After.Kind == disk.File && (n.After.loaded || n.Before.Kind == disk.File) {
			fresh = append(fresh, n.newContent())
		}
	}
	return append(old, fresh...)
}

// newContent leaves out the start and end that the new content shares with the old.
func (n *Node) newContent() history.Content {
	content := history.Content{Hash: n.After.Hash, Size: n.After.Size, Open: n.After.reader}
	if !n.Before.loaded || !n.After.loaded {
		return content
	}
	const stride = 256
	before, after := n.Before.text, n.After.text
	for min(len(before), len(after)) >= stride && before[:stride] == after[:stride] {
		before, after, content.Prefix = before[stride:], after[stride:], content.Prefix+stride
	}
	for min(len(before), len(after)) >= stride && before[len(before)-stride:] == after[len(after)-stride:] {
		before, after, content.Suffix = before[:len(before)-stride], after[:len(after)-stride], content.Suffix+stride
	}
	content.Base = n.Before.Hash
	content.Open = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(after)), nil }
	return content
}
