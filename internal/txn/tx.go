package txn

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// MaxEntries bounds the files, links and folders in one change.
	MaxEntries = 200_000
	// maxLoadedFiles times the largest file is how much content one change may hold in memory.
	maxLoadedFiles = 4
	minLoadedBytes = 1 << 30
)

// Tx is the file system as a plan sees it: what is on disk, overlaid with the plan's own changes.
// Nothing is written through it.
type Tx struct {
	ctx    context.Context
	engine *Engine
	known  *lessons
	nodes  map[string]*Node
	byID   map[disk.ID]*Node
	move   *Move
	loaded int64
	notes  []wording.Phrase
	// started is before the plan's first look at the disk.
	started  time.Time
	progress *meter
}

func newTx(ctx context.Context, e *Engine, known *lessons) *Tx {
	return &Tx{
		ctx: ctx, engine: e, known: known, nodes: map[string]*Node{}, byID: map[disk.ID]*Node{},
		started: time.Now(), progress: e.startStage("Reading", 0),
	}
}

// Note adds a sentence to the result.
func (tx *Tx) Note(format string, args ...any) {
	tx.notes = append(tx.notes, wording.Say(format, args...))
}

// Result returns the change as planned so far.
func (tx *Tx) Result() *Result {
	result := &Result{Move: tx.move, Notes: slices.Clone(tx.notes)}
	for _, abs := range slices.Sorted(maps.Keys(tx.nodes)) {
		if n := tx.nodes[abs]; n.Changed() {
			result.Nodes = append(result.Nodes, n)
		}
	}
	return result
}

// Digest identifies a planned change: two plans have the same one if they start from the same files
// and leave the same files.
func (r *Result) Digest() string {
	h := sha256.New()
	if r.Move != nil {
		fmt.Fprintf(h, "%q %q %s\n", r.Move.From.Abs(), r.Move.To.Abs(), r.Move.Kind)
	}
	for _, n := range r.Nodes {
		for _, v := range [...]*Version{n.Before, n.After} {
			_ = v.fillHash() // an unreadable file has only its size to go by
			fmt.Fprintf(h, "%q %s %o %d %s %q\n", n.abs, v.Kind, v.Meta.Mode, v.Size, v.Hash, v.Target)
		}
	}
	return string(history.HashFromSum(h.Sum(nil)))
}

// Look returns the node of a path. Its After is what stands there at this point of the plan.
func (tx *Tx) Look(p workspace.Path) (*Node, error) { return tx.look(p, disk.Lstat) }

func (tx *Tx) look(p workspace.Path, lstat func(string) (disk.Info, error)) (*Node, error) {
	abs := p.Abs()
	if n := tx.nodes[abs]; n != nil {
		return n, nil
	}
	if err := tx.ctx.Err(); err != nil {
		return nil, fault.From(err)
	}
	if len(tx.nodes) >= MaxEntries {
		return nil, fault.New(fault.TooLarge, "the change has more than %d files and folders. Make it in parts.", MaxEntries)
	}
	n := &Node{Path: p, abs: abs, Before: &Version{}}
	if parent := tx.nodes[filepath.Dir(abs)]; !tx.vacated(abs) && (parent == nil || parent.Before.Kind == disk.Dir) {
		if err := n.snapshot(lstat); err != nil {
			return nil, explainOrRetry(err, "look at", p)
		}
	}
	tx.progress.advance()
	if n.Before.Kind != disk.Absent {
		// Where letter case does not count, two spellings must be one node, or one's write would undo the other's.
		if twin := tx.byID[n.info.ID]; twin != nil && (n.info.Links == 1 || n.info.Kind == disk.Dir) && strings.EqualFold(twin.abs, abs) {
			return twin, nil
		}
		tx.byID[n.info.ID] = n
	}
	n.After = n.Before
	tx.nodes[abs] = n
	return n, nil
}

func (n *Node) snapshot(lstat func(string) (disk.Info, error)) (err error) {
	n.info, err = lstat(n.abs)
	if err != nil {
		return err
	}
	n.Before.State = history.State{Kind: n.info.Kind, Meta: disk.Meta{Mode: n.info.Mode}}
	switch n.info.Kind {
	case disk.File:
		n.Before.Size = n.info.Size
		n.Before.open = func() (io.ReadCloser, error) {
			f, _, err := disk.OpenSeen(n.abs)
			return f, err
		}
	case disk.Link:
		target, err := disk.Readlink(n.abs)
		n.Before.Target = history.Path(target)
		return err
	}
	return nil
}

// loadMeta completes Before with what a replacement or an undo must bring back.
func (n *Node) loadMeta() error {
	if n.Before.Kind == disk.Absent || n.Before.Meta.Owner != nil {
		return nil
	}
	meta, err := disk.ReadMeta(n.abs, n.info)
	if err != nil {
		return explainOrRetry(err, "read", n.Path)
	}
	n.Before.Meta = meta
	return nil
}

// Existing is Look for a path that must exist.
func (tx *Tx) Existing(p workspace.Path) (*Node, error) {
	n, err := tx.Look(p)
	if err == nil && n.After.Kind == disk.Absent {
		if n.Before.Kind != disk.Absent {
			return nil, fault.New(fault.NotFound, "%s was deleted or moved earlier in this change. Use its new path, or add it again first.", p)
		}
		return nil, p.Explain(fs.ErrNotExist, "find")
	}
	return n, err
}

// Read returns the content of a file that the plan means to change.
func (tx *Tx) Read(p workspace.Path) (string, error) {
	n, err := tx.Existing(p)
	if err != nil {
		return "", err
	}
	if n.After.Kind != disk.File {
		return "", notAFile(p, n.After.Kind)
	}
	if n.Before.Kind != disk.Absent {
		if err := p.CheckWrite(workspace.Alter, false); err != nil {
			return "", err
		}
	}
	return tx.Content(n)
}

// Content returns what a file holds at this point of the plan. The caller has checked the policy.
func (tx *Tx) Content(n *Node) (string, error) {
	v := n.After
	if v.loaded {
		return v.text, nil
	}
	if err := tx.reserve(n.Path, v.Size); err != nil {
		return "", err
	}
	content, err := v.reader()
	if err != nil {
		return "", explain(err, "read", n.Path)
	}
	defer content.Close()
	all, err := readAll(io.LimitReader(content, tx.engine.MaxFileSize), v.Size)
	if err != nil {
		return "", explain(err, "read", n.Path)
	}
	v.text, v.loaded, v.Size = all, true, int64(len(all))
	return all, nil
}

func (tx *Tx) reserve(p workspace.Path, size int64) error {
	limit := tx.engine.MaxFileSize
	if size > limit {
		return fault.New(fault.TooLarge, "%s comes to %s, and the limit for a change is %s.", p, text.Size(size), text.Size(limit)).
			Try("ask the user to raise %s", wording.MaxFileSize)
	}
	total := max(maxLoadedFiles*limit, minLoadedBytes)
	tx.loaded += size
	if tx.loaded > total {
		return fault.New(fault.TooLarge, "the change holds more than %s of text. Make it in parts.", text.Size(total))
	}
	return nil
}

// Write gives a file new content, and makes it and its parents if they are missing.
// An existing file keeps its metadata.
func (tx *Tx) Write(p workspace.Path, content string) (*Node, error) {
	n, err := tx.Look(p)
	if err != nil {
		return nil, err
	}
	if n.After.Kind != disk.Absent && n.After.Kind != disk.File {
		return nil, notAFile(p, n.After.Kind)
	}
	if n.After != n.Before && n.After.loaded {
		tx.loaded -= n.After.Size
	}
	if err := tx.reserve(p, int64(len(content))); err != nil {
		return nil, err
	}
	if err := n.loadMeta(); err != nil {
		return nil, err
	}
	meta := disk.Meta{Mode: 0o666, Masked: true}
	if n.After.Kind == disk.File {
		meta = n.After.Meta
	} else if n.Before.Kind == disk.File {
		meta = n.Before.Meta
	}
	meta.ModTime = time.Time{}
	return n, tx.put(n, textVersion(content, meta))
}

// SetExecutable sets or clears the execute bits of a file that the plan has written.
// They are set for whoever may read it.
func (n *Node) SetExecutable(executable bool) {
	mode := &n.After.Meta.Mode
	if !executable {
		*mode &^= 0o111
	} else if *mode&0o100 == 0 {
		*mode |= *mode&0o444>>2 | 0o100
	}
}

// put places a version at a node, making the folders above it.
func (tx *Tx) put(n *Node, v *Version) error {
	if n.After.Kind == disk.Absent {
		if err := tx.makeFolders(n.Path.Parent(), n.forMove || n.From != nil); err != nil {
			return err
		}
		parent, err := tx.Look(n.Path.Parent())
		if err != nil {
			return err
		}
		parent.planned = append(parent.planned, n)
		n.renewed = n.Before.Kind == v.Kind && (v.Kind == disk.Dir || parent.renewed)
	}
	n.After = v
	return nil
}

// MakeFolders makes a folder and those above it, as far as they are missing.
func (tx *Tx) MakeFolders(p workspace.Path) error { return tx.makeFolders(p, false) }

func (tx *Tx) makeFolders(p workspace.Path, forMove bool) error {
	n, err := tx.Look(p)
	switch {
	case err != nil || n.After.Kind == disk.Dir:
		return err
	case n.After.Kind != disk.Absent:
		return fault.New(fault.Exists, "%s exists and is not a folder. Choose another path, or move or delete it first.", p)
	case p.Rel == ".":
		return fault.New(fault.NotFound, "the root %s is gone. Ask the user to restore it.", text.QuoteName(p.Abs()))
	}
	n.forMove = forMove
	return tx.put(n, &Version{State: history.State{Kind: disk.Dir, Meta: disk.Meta{Mode: 0o777, Masked: true}}})
}
