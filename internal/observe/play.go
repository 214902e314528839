package observe

import (
	"path/filepath"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
)

// playing is one change of the history on its way onto the old snapshot.
//
// A change shows a part of the tree as it was just before: the old state of each entry, that the folders
// above it existed, that a deleted folder held nothing else, that a move's destination was free.
// Wherever something else was expected, a command has been there first, and that is a gap.
type playing struct {
	*replay
	change *history.Change
	// named are the paths of its entries.
	named map[string]bool
	// mayBeInSnapshot is set if the last scan may have seen the change: it was being made just then, or
	// was another root's command, which is recorded some time after it has written.
	mayBeInSnapshot bool
	gaps            map[string]difference
}

// play plays a change, and returns the stretch before it. It goes in the order of the change's steps:
// what clears the way for a move, the move, and what then fills the place that it left.
func (r *replay) play(own ownChange) map[string]difference {
	if own.unsure || own.Interrupted {
		r.acceptAll(own.Change)
		return nil
	}
	p := &playing{replay: r, change: own.Change, named: map[string]bool{}, gaps: map[string]difference{}}
	p.mayBeInSnapshot = own.ID < r.ledger.Looked || own.Observed != nil
	var first, last []history.Entry
	for _, entry := range own.Entries {
		if path, inside := r.relative(entry.Path); inside {
			p.named[path] = true
		}
		if p.isMovedAway(entry.Path) {
			last = append(last, entry)
		} else {
			first = append(first, entry)
		}
	}
	for _, entry := range first {
		p.playEntry(entry)
	}
	if own.Move != nil {
		p.playMove(own.Move)
	}
	for _, entry := range last {
		p.playEntry(entry)
	}
	return p.gaps
}

func (p *playing) isMovedAway(path history.Path) bool {
	return p.change.Move != nil && within(filepath.ToSlash(string(p.change.Move.From)), filepath.ToSlash(string(path)))
}

func (p *playing) playEntry(entry history.Entry) {
	path, inside := p.relative(entry.Path)
	if !inside {
		return
	}
	expected, known := p.expected(path)
	before, after := recordedVersion(p.change, entry.Before), recordedVersion(p.change, entry.After)
	if !known || p.mayBeInSnapshot && expected.sameAs(after) && !expected.sameAs(before) {
		return
	}
	p.findFoldersAbove(path)
	if expected.excluded == "" && (before.Kind != disk.File || before.content != nil) {
		p.compare(p.gaps, path, before)
	}
	staysAFolder := before.Kind == disk.Dir && after.Kind == disk.Dir && !entry.Renewed
	if staysAFolder {
		after.excluded = expected.excluded
	} else if folder, _ := walk.Split(path); expected.Kind == disk.Dir && (!entry.Carried || !p.named[folder]) {
		p.findNothingElseIn(path)
	}
	p.played[path] = after
}

// find notes that a path was as given just before the change.
func (p *playing) find(path string, found version) {
	p.compare(p.gaps, path, found)
	p.played[path] = found
}

// findFoldersAbove notes the folders that a command has made for a path, as in "mkdir d && filewright edit d/f".
func (p *playing) findFoldersAbove(path string) {
	for folder, _ := walk.Split(path); folder != "." && !p.named[folder]; folder, _ = walk.Split(folder) {
		if expected, known := p.expected(folder); !known || expected.Kind == disk.Dir {
			return
		}
		p.find(folder, p.someFolder(folder))
	}
}

// someFolder stands for a folder of which nothing is known, but that it may be at a path now.
func (p *playing) someFolder(path string) version {
	if now, _ := p.now(path); now.Kind == disk.Dir {
		return now
	}
	return version{State: history.State{Kind: disk.Dir, Meta: disk.Meta{Mode: 0o755}}}
}

// findNothingElseIn notes that all which the change does not name had gone from a folder.
func (p *playing) findNothingElseIn(folder string) {
	for _, path := range p.expectedTree(folder)[1:] {
		if !p.named[path] && !p.isMovedAway(p.absolute(path)) {
			p.find(path, version{})
		}
	}
}

// playMove moves what is expected. The record has no content, so a command's earlier edit of a moved file
// shows in the next stretch, under the new name.
func (p *playing) playMove(move *history.Move) {
	from, startsInRoot := p.relative(move.From)
	to, endsInRoot := p.relative(move.To)
	source, sourceKnown := p.expected(from)
	target, targetKnown := p.expected(to)
	sourceKnown, targetKnown = sourceKnown && startsInRoot, targetKnown && endsInRoot
	if p.mayBeInSnapshot && targetKnown && target.Kind != disk.Absent && source.Kind == disk.Absent {
		return
	}
	if targetKnown {
		p.findFoldersAbove(to)
		for _, path := range p.expectedTree(to) {
			if !p.isMovedAway(p.absolute(path)) {
				p.find(path, version{})
			}
		}
	}
	if !sourceKnown {
		if targetKnown {
			p.acceptTree(to) // it came from where no snapshot looks
		}
		return
	}
	if source.Kind != move.Kind {
		p.findMadeSource(from, to, move.Kind)
	}
	moved := map[string]version{}
	for _, path := range p.expectedTree(from) {
		moved[path[len(from):]], _ = p.expected(path)
	}
	for rest := range moved {
		p.played[from+rest] = version{}
	}
	for rest, v := range moved {
		if targetKnown {
			p.played[to+rest] = v
		}
	}
}

// findMadeSource notes that a command has made what the change moves. If a file or link has not stayed
// at its destination, nothing tells what it was, and the move cannot be undone.
func (p *playing) findMadeSource(from, to string, kind disk.Kind) {
	p.findFoldersAbove(from)
	for _, path := range p.expectedTree(from)[1:] {
		p.find(path, version{})
	}
	made, _ := p.now(to)
	if kind == disk.Dir {
		made = p.someFolder(to)
	} else if made.Kind != kind {
		made = version{}
	}
	p.find(from, made)
}
