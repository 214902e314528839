//go:build !portable

package index

import (
	"bytes"
	"errors"

	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// blockTarget is the text that one filter covers. One filter for a huge file would be full.
	blockTarget = 64 << 10
	blockCost   = 2 * 32
	// maxIndexed is the size of the largest file that gets filters.
	maxIndexed = 256 << 20
)

// content is what is known of a file's text. An event replaces the whole of it.
type content struct {
	state  state
	blocks []block
	info   walk.Info
	// irregular marks text that is not valid UTF-8 in composed form. Its filters hold only for ASCII.
	irregular bool
}

type state uint8

const (
	waiting    state = iota // for its filters
	filtered                // blocks covers it
	binaryFile              // it is not text
	unfiltered              // every search must read it
	dropped                 // it is no longer in the tree
)

// block is a run of whole lines, which starts where the one before it ends.
type block struct {
	end    int64
	filter filter
}

type task struct {
	rel     string
	content *content
}

// build makes filters for the files that are waiting now. Those that change meanwhile wait for the
// next search, so a log that never stops growing keeps no processor busy.
func (t *tree) build() {
	defer t.building.Store(false)
	var b builder
	defer b.cursor.Close()
	for _, task := range t.takeTasks() {
		if t.lost.Load() {
			return
		}
		t.mu.Lock()
		suspicions, wanted := t.suspicions, task.content.state == waiting
		t.mu.Unlock()
		if wanted {
			t.install(task.content, b.digest(t, task.rel), suspicions)
		}
	}
}

func (t *tree) takeTasks() (tasks []task) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.top.eachFile(func(e *entry) {
		if e.content.state == waiting {
			tasks = append(tasks, task{e.Rel, e.content})
		}
	})
	t.pending = false
	return tasks
}

// install records a file's digest, unless an event came while it was read.
func (t *tree) install(into *content, made content, suspicions int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if into.state != waiting || suspicions != t.suspicions {
		t.pending = true
		return
	}
	if !t.memory.take(blockCost * int64(len(made.blocks))) {
		made = content{state: unfiltered}
	}
	for i, b := range made.blocks {
		if b.filter != nil {
			made.blocks[i].filter = t.arena.store(b.filter)
		}
	}
	*into = made
}

func (t *tree) freeBlocks(blocks []block) {
	t.memory.give(blockCost * int64(len(blocks)))
	for _, b := range blocks {
		t.arena.release(b.filter)
	}
}

type builder struct {
	cursor walk.Cursor
	reader scan.Reader
	maker  filterMaker
}

// digest reads a file. The filters that it returns are on the heap.
func (b *builder) digest(t *tree, rel string) content {
	if notebook.HasExtension(rel) { // a search sees its cells, which JSON spells in its own way
		return content{state: unfiltered}
	}
	file, err := b.cursor.Open(workspace.Path{Root: t.root, Rel: rel})
	if err != nil {
		return content{state: unfiltered}
	}
	defer file.Close()
	// A file with another name, or mounted from elsewhere, can change without an event for this name.
	if _, mounted := t.mounts[rel]; mounted || file.HardLinked || file.Size > maxIndexed {
		return content{state: unfiltered}
	}
	made := content{state: filtered, info: file.Info}
	err = b.reader.Read(t.ctx, file, scan.All(), scan.Form{}, func(read scan.Block) bool {
		if read.End < 0 || read.End > file.Size {
			made = content{state: unfiltered}
			return false
		}
		made.irregular = made.irregular || !pattern.IsPlain(read.Text)
		for rest := read.Text; len(rest) > 0; {
			size := len(rest)
			if size > blockTarget+blockTarget/4 {
				if n := bytes.IndexByte(rest[blockTarget:], '\n'); n >= 0 {
					size = blockTarget + n + 1
				}
			}
			made.blocks = append(made.blocks, block{read.End - int64(len(rest)-size), b.maker.make(rest[:size])})
			rest = rest[size:]
		}
		return true
	})
	if errors.Is(err, scan.ErrBinary) {
		return content{state: binaryFile, info: file.Info}
	} else if err != nil {
		return content{state: unfiltered}
	}
	return made
}
