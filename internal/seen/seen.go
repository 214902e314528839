// Package seen tells which lines of a file someone else has changed since a caller last saw them.
// It does no I/O.
//
// An edit by a span or a symbol replaces lines that the call does not quote, so nothing in the call
// shows that they are out of date. This package keeps the version of each file that the caller last
// had to do with. When a newer one turns up, the lines that differ are marked, and each stays marked
// until it is shown to the caller or the caller replaces it.
package seen

import (
	"container/list"
	"math"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/text"
)

const (
	// MaxFileSize is the size of the largest file that is kept.
	MaxFileSize = 4 << 20
	// maxBytes bounds all that is kept. The files that were used longest ago go first.
	maxBytes = 32 << 20
	// overhead is what one file costs besides its content.
	overhead = 256
)

// Lines are the lines from First to Last, counted from 1. The zero value holds none.
type Lines struct{ First, Last int }

// All stands for every line of a file.
var All = Lines{1, math.MaxInt}

// Version is a file's bytes, and a hash that tells them from any others.
type Version struct{ Content, Hash string }

// Files is what one caller has seen. It is safe for concurrent use, and its zero value is ready.
type Files struct {
	mu     sync.Mutex
	byPath map[string]*list.Element // of *view
	byUse  list.List                // the latest first
	bytes  int
}

// view is the latest known version of one file.
type view struct {
	path string
	Version
	// unseen has a mark for each line that changed behind the caller's back. It is nil if none did.
	unseen []bool
}

// Has reports whether a version of the file is kept.
func (f *Files) Has(path string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.byPath[path] != nil
}

// ShowedAgain records that the caller was shown lines of the kept version. It does nothing and reports
// false if that version has another hash; Showed must then be given the content.
func (f *Files) ShowedAgain(path, hash string, lines Lines) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	v := f.use(path)
	if v == nil || v.Hash != hash {
		return false
	}
	v.clear(lines)
	return true
}

// Showed records that the caller was shown lines of a version.
func (f *Files) Showed(path string, now Version, lines Lines) {
	f.mu.Lock()
	defer f.mu.Unlock()
	v := f.take(path, now)
	v.clear(lines)
	f.put(v)
}

// Changed records a change that the caller made itself. before needs no content if it is the kept version.
func (f *Files) Changed(path string, before, after Version) {
	f.mu.Lock()
	defer f.mu.Unlock()
	v := f.take(path, before)
	v.advance(after, false)
	f.put(v)
}

// Unseen returns the numbers of those lines, of the version that the file has now, which changed
// after the caller last saw them. known is false if no version of the file was kept.
func (f *Files) Unseen(path string, now Version, lines Lines) (numbers []int, known bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byPath[path] == nil {
		return nil, false
	}
	v := f.take(path, now)
	defer f.put(v)
	if v.unseen == nil {
		return nil, true
	}
	// A notebook whose JSON is on one line has cells at lines that the file lacks.
	last := min(lines.Last, len(v.unseen))
	for number := max(min(lines.First, last), 1); number <= last; number++ {
		if v.unseen[number-1] {
			numbers = append(numbers, number)
		}
	}
	return numbers, true
}

// Forget drops a file.
func (f *Files) Forget(path string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.remove(path)
}

// Renamed gives each file the path that rename returns for it.
func (f *Files) Renamed(rename func(path string) string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var moved []*view
	for path := range f.byPath {
		if to := rename(path); to != path {
			v := f.remove(path)
			v.path = to
			moved = append(moved, v)
		}
	}
	for _, v := range moved {
		f.remove(v.path)
		f.put(v)
	}
}

func (f *Files) use(path string) *view {
	element := f.byPath[path]
	if element == nil {
		return nil
	}
	f.byUse.MoveToFront(element)
	return element.Value.(*view)
}

func (f *Files) remove(path string) *view {
	element := f.byPath[path]
	if element == nil {
		return nil
	}
	v := f.byUse.Remove(element).(*view)
	delete(f.byPath, path)
	f.bytes -= v.size()
	return v
}

// take removes a file's view, or makes its first, and brings it up to the version that the file has
// now. The caller puts it back.
func (f *Files) take(path string, now Version) *view {
	v := f.remove(path)
	if v == nil {
		return &view{path: path, Version: now}
	}
	v.advance(now, true)
	return v
}

func (f *Files) put(v *view) {
	if len(v.Content) > MaxFileSize {
		return
	}
	if f.byPath == nil {
		f.byPath = map[string]*list.Element{}
	}
	f.byPath[v.path] = f.byUse.PushFront(v)
	f.bytes += v.size()
	for f.bytes > maxBytes {
		f.remove(f.byUse.Back().Value.(*view).path)
	}
}

func (v *view) size() int { return len(v.Content) + len(v.unseen) + len(v.path) + overhead }

func (v *view) clear(lines Lines) {
	if first := max(lines.First, 1); first <= min(lines.Last, len(v.unseen)) {
		clear(v.unseen[first-1 : min(lines.Last, len(v.unseen))])
	}
}

// advance moves on to a later version. Lines that stay keep their marks. Those that differ are marked
// if the change was someone else's.
func (v *view) advance(to Version, foreign bool) {
	from := v.Version
	if from.Hash == to.Hash {
		return
	}
	v.Version = to
	if nothingToMark := !foreign && v.unseen == nil; nothingToMark {
		return
	}
	before, after := linesOf(from.Content), linesOf(to.Content)
	old := v.unseen
	if old == nil {
		old = make([]bool, len(before))
	}
	v.unseen = make([]bool, len(after))
	blocks := text.DiffLines(before, after)
	oldAt, newAt := 0, 0
	for _, block := range blocks {
		copy(v.unseen[newAt:], old[oldAt:block.OldStart])
		oldAt, newAt = block.OldEnd, block.NewEnd
	}
	copy(v.unseen[newAt:], old[oldAt:])
	if !foreign {
		return
	}
	for _, block := range blocks {
		for i := block.NewStart; i < block.NewEnd; i++ {
			v.unseen[i] = true
		}
		if block.NewStart == block.NewEnd && len(after) > 0 {
			v.unseen[standIn(after, block.NewStart, before[block.OldStart])] = true
		}
	}
}

// standIn returns the index of the line that is marked in place of deleted ones, which stood before
// lines[at] and started with firstDeleted. That is the line above, which they continued: a function
// that lost its last line has changed. But a blank line continues nothing, so for "\ndef gone(): ..."
// a blank line below is marked, and the function above is left alone.
func standIn(lines []string, at int, firstDeleted string) int {
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	blankBelow := at < len(lines) && isBlank(lines[at])
	if at == 0 || isBlank(firstDeleted) && blankBelow {
		return at
	}
	return at - 1
}

// linesOf splits content as reads number it. A change of the line endings alone changes no line.
func linesOf(content string) []string {
	if doc, err := text.Decode("", content, ""); err == nil {
		content = doc.Text
	}
	return text.SplitLines(text.ToLF(content))
}
