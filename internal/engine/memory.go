package engine

import (
	"slices"
	"sync"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/seen"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	maxRemembered  = 100_000 // files, and changes
	maxRecentFiles = 20
)

// memory is what a workspace knows of its own earlier calls. Files are known by their absolute paths.
type memory struct {
	mu      sync.Mutex
	hashes  map[string]history.Hash // the content that the caller knows
	misses  map[string]int          // edits in a row that found no place
	recent  []string                // oldest first
	changes []history.ID            // sorted
	// views has the content itself, for some files. It has a lock of its own, and is filled only under GuardOverwrites.
	views seen.Files
}

func newMemory() *memory {
	return &memory{hashes: map[string]history.Hash{}, misses: map[string]int{}}
}

// makeRoom forgets an arbitrary entry of a full map.
func makeRoom[V history.Hash | int](entries map[string]V) {
	for key := range entries {
		if len(entries) < maxRemembered {
			return
		}
		delete(entries, key)
	}
}

// showed records that the caller has read a file. The hash is empty if the file is too large to have one.
func (m *memory) showed(abs string, hash history.Hash) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.know(abs, hash)
	m.touch(abs)
}

func (m *memory) know(abs string, hash history.Hash) {
	delete(m.hashes, abs)
	if hash != "" {
		makeRoom(m.hashes)
		m.hashes[abs] = hash
	}
}

func (m *memory) touch(abs string) {
	m.recent = append(slices.DeleteFunc(m.recent, func(other string) bool { return other == abs }), abs)
	m.recent = m.recent[max(len(m.recent)-maxRecentFiles, 0):]
}

// committed runs under the change's locks, so that it sees one file's changes in their order.
func (m *memory) committed(result *txn.Result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// An edit shows the caller only its own lines: what it had not seen before, it still has not.
	known := make([]history.Hash, len(result.Nodes))
	for i, n := range result.Nodes {
		origin := n
		if n.From != nil {
			origin = n.From
		}
		known[i] = n.After.KnownHash()
		last, wasShown := m.hashes[origin.Path.Abs()]
		staysAFile := n.After.Kind == disk.File && origin.Before.Kind == disk.File
		if wasShown && staysAFile && last != origin.Before.KnownHash() {
			known[i] = last
		}
	}
	moved := m.takeMoved(result.Move)
	for i, n := range result.Nodes {
		abs := n.Path.Abs()
		m.know(abs, known[i])
		delete(m.misses, abs)
		if n.After.Kind == disk.File && !n.Carried {
			m.touch(abs)
		}
	}
	for abs, hash := range moved {
		m.know(abs, hash)
	}
	if result.ID != "" {
		m.addChange(result.ID)
	}
}

// kept records a change that failed and yet went into the history. It is the one that an undo without an ID means.
func (m *memory) kept(id history.ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.addChange(id)
}

func (m *memory) addChange(id history.ID) {
	at, _ := slices.BinarySearch(m.changes, id)
	m.changes = slices.Insert(m.changes, at, id)
	m.changes = m.changes[max(len(m.changes)-maxRemembered, 0):]
}

// takeMoved forgets the files that a move carried, and returns what was known of them, by their new paths.
func (m *memory) takeMoved(move *txn.Move) map[string]history.Hash {
	if move == nil {
		return nil
	}
	moved, from, to := map[string]history.Hash{}, move.From.Abs(), move.To.Abs()
	for abs, hash := range m.hashes {
		if _, ok := workspace.Below(from, abs); ok {
			moved[to+abs[len(from):]] = hash
			delete(m.hashes, abs)
		}
	}
	return moved
}

// outdated reports whether the caller knows a file by other content than the given.
func (m *memory) outdated(abs string, now history.Hash) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	last, ok := m.hashes[abs]
	return ok && last != now
}

// missed counts an edit call that found no place in a file, and returns how many did so in a row.
func (m *memory) missed(abs string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	makeRoom(m.misses)
	m.misses[abs]++
	return m.misses[abs]
}

// recentFiles returns the files last read or changed, newest first.
func (m *memory) recentFiles() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	files := slices.Clone(m.recent)
	slices.Reverse(files)
	return files
}

// ownChanges returns the sorted IDs of the changes made through this workspace.
func (m *memory) ownChanges() []history.ID {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.changes)
}
