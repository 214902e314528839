package text

import (
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Block says that the items old[OldStart:OldEnd] became new[NewStart:NewEnd].
type Block struct{ OldStart, OldEnd, NewStart, NewEnd int }

// DiffLines returns the blocks in which two sequences differ, in order. The items may be lines,
// words or any other keys.
func DiffLines(before, after []string) []Block {
	d := differ{before: before, after: after}
	d.compare(Block{0, len(before), 0, len(after)}, 0)
	return d.blocks
}

// Diff returns edits of whole lines that turn before into after.
func Diff(before, after string) []Edit {
	var edits []Edit
	for done := 0; ; {
		skip := strings.LastIndexByte(before[:CommonPrefix(before, after)], '\n') + 1
		before, after, done = before[skip:], after[skip:], done+skip
		oldLines, newLines := nextStretch(before, after)
		oldAt, newAt := offsets(oldLines), offsets(newLines)
		for _, b := range DiffLines(oldLines, newLines) {
			edits = append(edits, Edit{done + oldAt[b.OldStart], done + oldAt[b.OldEnd], after[newAt[b.NewStart]:newAt[b.NewEnd]]})
		}
		oldSize, newSize := oldAt[len(oldLines)], newAt[len(newLines)]
		before, after, done = before[oldSize:], after[newSize:], done+oldSize
		if before == "" && after == "" {
			return edits
		}
	}
}

// DiffBlocks is [Diff] in numbers of lines.
func DiffBlocks(before, after string) (blocks []Block) {
	line, counted, drift := 0, 0, 0
	for _, e := range Diff(before, after) {
		line += strings.Count(before[counted:e.Start], LF)
		counted = e.Start
		removed, added := CountDiffLines(before[e.Start:e.End]), CountDiffLines(e.New)
		blocks = append(blocks, Block{line, line + removed, line + drift, line + drift + added})
		drift += added - removed
	}
	return blocks
}

const (
	// wholeDiffBytes is the size up to which two texts are compared in one piece. That takes about a
	// hundred bytes for each line, so larger ones go stretch by stretch.
	wholeDiffBytes = 1 << 20
	windowLines    = 2048
)

// nextStretch returns the first lines of two texts, up to a place where they are plainly in step again.
// It looks ever further for one, and at worst returns all the lines.
func nextStretch(before, after string) (oldLines, newLines []string) {
	if len(before)+len(after) > wholeDiffBytes {
		for window := windowLines; ; window *= 4 {
			oldLines, newLines = firstLines(before, window), firstLines(after, window)
			if len(oldLines) < window || len(newLines) < window {
				break
			}
			if at, found := inStep(oldLines, newLines); found {
				return oldLines[:at.before+1], newLines[:at.after+1]
			}
		}
	}
	return SplitLines(before), SplitLines(after)
}

// firstLines returns at most n lines.
func firstLines(s string, n int) []string {
	end := 0
	for range n {
		next := strings.IndexByte(s[end:], '\n')
		if next < 0 {
			return SplitLines(s)
		}
		end += next + 1
	}
	return SplitLines(s[:end])
}

// inStep finds a line that surely is the same one in two windows of equal length.
func inStep(before, after []string) (anchor, bool) {
	d := differ{before: before, after: after}
	// Unrelated code shares braces and blank lines, but hardly a line that each side has only once.
	if anchors := d.anchors(Block{0, len(before), 0, len(after)}); len(anchors) >= len(before)/16 {
		return anchors[len(anchors)*7/8], true // the last ones may repeat just past the windows
	}
	// A text that repeats itself, such as a table of numbers, has no such lines. There a long equal run must do.
	if len(before) > windowLines {
		return anchor{}, false
	}
	blocks := append(DiffLines(before, after), Block{OldStart: len(before)})
	for i, b := range blocks[:len(blocks)-1] {
		if blocks[i+1].OldStart-b.OldEnd >= windowLines/4 {
			return anchor{b.OldEnd, b.NewEnd}, true
		}
	}
	return anchor{}, false
}

// CommonPrefix returns the number of bytes with which both a and b start.
func CommonPrefix(a, b string) int {
	const stride = 64
	n, limit := 0, min(len(a), len(b))
	for n+stride <= limit && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// offsets returns where each line starts, and where the last one ends.
func offsets(lines []string) []int {
	at := make([]int, len(lines)+1)
	for i, line := range lines {
		at[i+1] = at[i] + len(line)
	}
	return at
}

const (
	// exactDiffItems is the size up to which package lcs is sure to find a shortest diff.
	// Beyond its search depth it gives up and reports everything in between as changed.
	exactDiffItems = 100
	// maxSplitDepth keeps the cost near linear on inputs that split badly.
	maxSplitDepth = 8
	// maxDepth bounds the work on texts that have little in common. Each level finds about 100 changes.
	maxDepth = 500
)

type differ struct {
	before, after []string
	blocks        []Block
}

// compare splits a large region at the lines that occur once on each side, and leaves the gaps to lcs.
func (d *differ) compare(r Block, depth int) {
	for r.OldStart < r.OldEnd && r.NewStart < r.NewEnd && d.before[r.OldStart] == d.after[r.NewStart] {
		r.OldStart++
		r.NewStart++
	}
	for r.OldStart < r.OldEnd && r.NewStart < r.NewEnd && d.before[r.OldEnd-1] == d.after[r.NewEnd-1] {
		r.OldEnd--
		r.NewEnd--
	}
	oldSize, newSize := r.OldEnd-r.OldStart, r.NewEnd-r.NewStart
	if oldSize == 0 && newSize == 0 {
		return
	}
	if oldSize == 0 || newSize == 0 || oldSize == 1 && newSize == 1 {
		d.blocks = append(d.blocks, r)
		return
	}
	if oldSize+newSize > exactDiffItems && depth < maxSplitDepth {
		if anchors := d.anchors(r); len(anchors) > 0 {
			for _, a := range anchors {
				d.compare(Block{r.OldStart, a.before, r.NewStart, a.after}, depth+1)
				r.OldStart, r.NewStart = a.before+1, a.after+1
			}
			d.compare(r, depth+1)
			return
		}
	}
	for _, c := range lcs.DiffLines(d.before[r.OldStart:r.OldEnd], d.after[r.NewStart:r.NewEnd]) {
		block := Block{r.OldStart + c.Start, r.OldStart + c.End, r.NewStart + c.ReplStart, r.NewStart + c.ReplEnd}
		// Where lcs gave up, it still got some way in from both ends, and can go on from there.
		if block != r && depth < maxDepth && c.End-c.Start+c.ReplEnd-c.ReplStart > exactDiffItems {
			d.compare(block, depth+1)
		} else {
			d.blocks = append(d.blocks, block)
		}
	}
}

// anchor is the position of one line on both sides.
type anchor struct{ before, after int }

// anchors returns the longest run, in order on both sides, of lines that each side has exactly once.
func (d *differ) anchors(r Block) []anchor {
	const absent, repeated = -1, -2
	places := make(map[string]anchor, r.OldEnd-r.OldStart)
	for i := r.OldStart; i < r.OldEnd; i++ {
		place := anchor{i, absent}
		if _, seen := places[d.before[i]]; seen {
			place.after = repeated
		}
		places[d.before[i]] = place
	}
	for j := r.NewStart; j < r.NewEnd; j++ {
		if place, seen := places[d.after[j]]; seen && place.after == absent {
			places[d.after[j]] = anchor{place.before, j}
		} else if seen {
			places[d.after[j]] = anchor{place.before, repeated}
		}
	}
	var unique []anchor
	for _, line := range d.before[r.OldStart:r.OldEnd] {
		if place := places[line]; place.after >= 0 {
			unique = append(unique, place)
		}
	}
	return longestRising(unique)
}

// longestRising returns the longest subsequence whose after positions rise, by patience sorting.
func longestRising(all []anchor) []anchor {
	var tops []int
	previous := make([]int, len(all))
	for i, a := range all {
		pile := sort.Search(len(tops), func(p int) bool { return all[tops[p]].after > a.after })
		if pile > 0 {
			previous[i] = tops[pile-1]
		}
		if pile == len(tops) {
			tops = append(tops, i)
		}
		tops[pile] = i
	}
	if len(tops) == 0 {
		return nil
	}
	run := make([]anchor, len(tops))
	for n, i := len(run)-1, tops[len(tops)-1]; n >= 0; n, i = n-1, previous[i] {
		run[n] = all[i]
	}
	return run
}
