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
	skip := strings.LastIndexByte(before[:CommonPrefix(before, after)], '\n') + 1
	oldLines, newLines := SplitLines(before[skip:]), SplitLines(after[skip:])
	oldAt, newAt := offsets(oldLines, skip), offsets(newLines, skip)
	var edits []Edit
	for _, b := range DiffLines(oldLines, newLines) {
		edits = append(edits, Edit{oldAt[b.OldStart], oldAt[b.OldEnd], after[newAt[b.NewStart]:newAt[b.NewEnd]]})
	}
	return edits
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
func offsets(lines []string, base int) []int {
	at := make([]int, len(lines)+1)
	at[0] = base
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
