package txn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
)

// completeRecord runs under the locks, so that the IDs of one file's changes are in their order.
// The hashes of deleted files are left to be worked out while their content is stored.
func (c *commit) completeRecord() error {
	r := &c.record
	r.ID = history.NewIDAfter(slices.Max(append(r.TakesBack(), r.Undoes)))
	for i, dir := range c.locks {
		r.Locks, r.Inodes = append(r.Locks, history.Path(dir)), append(r.Inodes, c.lockIDs[i].Inode)
	}
	if err := inParallel(c.result.Nodes, c.fillHashes); err != nil {
		return err
	}
	r.Entries = make([]history.Entry, 0, len(c.result.Nodes))
	for _, n := range c.result.Nodes {
		entry := history.Entry{Path: history.Path(n.abs), Before: n.Before.State, After: n.After.State, Moved: n.forMove, Carried: n.Carried, Renewed: n.renewed}
		entry.Secret = n.observed && n.Path.CheckRead(cmp.Or(n.After.Kind, n.Before.Kind) == disk.Dir) != nil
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
		case s.Action == history.Remove || s.Action == history.Create || s.Action == history.Replace:
			s.Temp = history.Path(fmt.Sprintf("%s-%s-%d", soleTemp(s.Path), r.ID, i))
			if s.Action == history.Replace {
				s.Backup = s.Temp + "-old"
			}
		}
		r.Steps[i] = s.Step
	}
	return nil
}

func (c *commit) fillHashes(n *Node) error {
	n.Before.KnownHash()
	n.After.KnownHash()
	if n.After.Kind != disk.File {
		return nil
	}
	if err := n.Before.fillHash(); err != nil {
		return explainOrRetry(err, "read", n.Path)
	}
	return nil
}

// contents lists what the record must store: old content for an undo and a rollback, and new content
// that the plan wrote, for diffs and merges.
func (c *commit) contents() []history.Content {
	var contents []history.Content
	var progress *meter
	// No undo needs a copy's content, but a diff does once the file has been edited by hand. The room is
	// small, so that copying a large tree costs hardly more for it.
	const leastCopyCost = 16 << 10
	keeps, roomForCopies := c.keeps(), int64(4<<20)
	for i, n := range c.result.Nodes {
		if !keeps(n) {
			continue
		}
		if n.Before.Kind == disk.File {
			stored := func(hash history.Hash) {
				n.Before.Hash, c.record.Entries[i].Before.Hash = hash, hash
				progress.advance()
			}
			contents = append(contents, history.Content{Hash: n.Before.Hash, Size: n.Before.Size, Open: c.oldContent(n), Stored: stored})
		}
		isCopy := n.After.Kind == disk.File && !n.After.loaded && !n.After.recalled && n.From == nil
		keepsCopy := isCopy && !c.record.Transient && n.After.Size <= roomForCopies
		if keepsCopy {
			roomForCopies -= max(n.After.Size, leastCopyCost)
		}
		if n.After.Kind == disk.File && (n.After.loaded || n.Before.Kind == disk.File || keepsCopy) {
			content := n.newContent()
			content.Stored = func(history.Hash) { progress.advance() }
			contents = append(contents, content)
		}
	}
	progress = c.tx.engine.startStage("Recording", len(contents))
	return contents
}

// keeps returns a test for whether the record stores a node's content.
//
// Without a history, a rollback still needs it, in case the temporary names are cleaned away. One step
// needs none, since it is never half made. Nor is a change refused for what the record cannot take.
func (c *commit) keeps() func(*Node) bool {
	if !c.record.Transient {
		return func(*Node) bool { return true }
	}
	overwritten := map[*Node]bool{}
	for _, s := range c.steps {
		if s.Action == history.Overwrite {
			overwritten[s.node] = true
		}
	}
	room := c.tx.engine.Store.MaxSize()
	return func(n *Node) bool {
		size := max(n.Before.Size, n.After.Size)
		if overwritten[n] || len(c.steps) == 1 || size > room {
			return overwritten[n]
		}
		room -= size
		return !errors.Is(n.Before.fillHash(), fs.ErrPermission)
	}
}

// oldContent returns a function that opens a node's old content. Its failures concern the file, and so
// must not pass for the state folder's.
func (c *commit) oldContent(n *Node) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		if err := c.tx.ctx.Err(); err != nil {
			return nil, fault.From(err)
		}
		content, err := n.Before.reader()
		if err != nil {
			return nil, explainOrRetry(err, "read", n.Path)
		}
		return &oldReader{ReadCloser: content, node: n, left: n.Before.Size}, nil
	}
}

// oldReader fails with errAgain if the file no longer has the size that the plan saw.
type oldReader struct {
	io.ReadCloser
	node *Node
	left int64
}

func (r *oldReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.left -= int64(n)
	switch {
	case r.left < 0 || err == io.EOF && r.left > 0:
		return n, errAgain
	case err == nil || err == io.EOF:
		return n, err
	}
	return n, explain(err, "read", r.node.Path)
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
