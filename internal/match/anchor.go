package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
)

// maxAnchorLines bounds the lines that one anchor may stand for.
const maxAnchorLines = 200

// anchorLines returns the lines that the last anchor may mean, each below one that the anchor
// before it may mean. If an anchor has none, it is returned as missing.
func (p *patcher) anchorLines(anchors []string) (lines []int, missing string) {
	for i, anchor := range anchors {
		all := p.linesLike(anchor)
		if i == 0 {
			// The hunk before may lie under the same anchor, so one above it is taken if there is none below.
			below, _ := slices.BinarySearch(all, p.from)
			if lines = all[below:]; len(lines) == 0 {
				lines = all
			}
		} else {
			var inner []int
			for _, outer := range lines {
				inner = append(inner, p.firstUnder(outer, outer+1, all)...)
			}
			slices.Sort(inner)
			lines = slices.Compact(inner)
		}
		if len(lines) == 0 || p.ctx.Err() != nil {
			return nil, anchor
		}
		lines = lines[:min(len(lines), maxAnchorLines)]
	}
	return lines, ""
}

// linesLike returns the lines that are the anchor but for formatting, else those that start with
// it, else those that hold it. A part of a name does not count.
func (p *patcher) linesLike(anchor string) []int {
	key := squeeze(anchor)
	if key == "" {
		return nil
	}
	var hits []int
	if whole := p.places[key]; isRare(whole) {
		for _, line := range whole {
			hits = append(hits, p.file.at[line])
		}
	}
	if len(hits) == 0 {
		hits = occurrences(p.file.skeleton.text, key)
	}
	var byRank [4][]int
	for _, hit := range hits {
		line := p.file.lineOf(hit)
		column, size := hit-p.file.at[line], len(p.file.line(line))
		if column+len(key) > size || column > longestRow {
			continue
		}
		start, _ := p.file.offsetOf(line, column)
		end, _ := p.file.offsetOf(line, column+len(key))
		if isWord(lastRune(key)) && isWord(firstRune(p.file.text[end:])) || column > 0 && isWord(lastRune(p.file.text[:start])) && isWord(firstRune(p.file.text[start:])) {
			continue
		}
		rank := 3
		switch {
		case p.file.raw(line) == anchor && indentOf(anchor) != "":
			rank = 0
		case size == len(key):
			rank = 1
		case column == 0:
			rank = 2
		}
		byRank[rank] = append(byRank[rank], line)
	}
	for _, lines := range byRank {
		if len(lines) > 0 {
			return slices.Compact(lines)
		}
	}
	return nil
}

// scopeEnd returns the line after the block that a line heads: the deeper lines below it, and a
// line that closes them. A line that heads nothing gives the next one.
func (p *patcher) scopeEnd(head int) int {
	depth, end := len(indentOf(p.file.raw(head))), head+1
	for line := end; p.file.isLine(line); line++ {
		key := p.file.line(line)
		switch {
		case key == "" || p.file.comments[line]:
		case len(indentOf(p.file.raw(line))) > depth, key == "{":
			end = line + 1
		case end > head+1 && (strings.ContainsRune(")]}", firstRune(key)) || key == "end"):
			if end = line + 1; !opensBlock(key) {
				return end
			}
		default:
			return end
		}
	}
	return end
}

// underHeading returns a test of whether a hunk that starts at a line could have the heading: it lies
// in that block, or git would name it, as the last line above that starts with a letter.
func (p *patcher) underHeading(heading string) func(line int) bool {
	var blocks []span
	heads := p.linesLike(heading)
	for _, head := range heads[:min(len(heads), maxAnchorLines)] {
		end := head + 1
		for indentOf(p.file.raw(head)) == "" && p.file.isLine(end) && !isWord(firstRune(p.file.raw(end))) {
			end++
		}
		blocks = append(blocks, span{head, max(end+1, p.scopeEnd(head))})
	}
	return func(line int) bool {
		return len(heads) > maxAnchorLines || slices.ContainsFunc(blocks, func(block span) bool { return block.covers(span{line, line + 1}) })
	}
}

// firstUnder returns those of the sorted lines, from a given one on, that lie in the block under
// head. If head has no block, it returns the first one.
func (p *patcher) firstUnder(head, from int, lines []int) []int {
	first, _ := slices.BinarySearch(lines, from)
	end := p.scopeEnd(head)
	if end == head+1 {
		return lines[first:min(len(lines), first+1)]
	}
	last, _ := slices.BinarySearch(lines, end)
	return lines[first:max(first, last)]
}

// placeAnchored places a hunk in the block under one of the anchor lines, else anywhere below the first.
func (p *patcher) placeAnchored(h Hunk, anchors, copies []int) (placement, *refusal) {
	var under []int
	for _, head := range anchors {
		from := head
		if len(anchors) == 1 && len(copies) > 0 && copies[len(copies)-1] >= p.from && p.from < p.scopeEnd(head) {
			from = max(head, p.from)
		}
		under = append(under, p.firstUnder(head, from, copies)...)
	}
	if slices.Sort(under); len(under) > 0 {
		placed, refused := p.exactly(h, p.narrow(h, slices.Compact(under), p.file.count()))
		return p.beyondBlock(h, anchors, placed, refused)
	}
	length := strings.Count(h.Old, "\n")
	if len(anchors) == 1 {
		block := span{anchors[0], min(p.file.count(), p.scopeEnd(anchors[0])+length-1)}
		if placed, refused, found := p.loosely(h, block); found {
			return placed, refused
		}
	}
	// The context may start above the anchor.
	below := span{max(0, anchors[0]-length+1), p.file.count()}
	if first, _ := slices.BinarySearch(copies, below.start); first < len(copies) {
		placed, refused := p.exactly(h, p.narrow(h, copies[first:], p.file.count()))
		return p.beyondBlock(h, anchors, placed, refused)
	}
	if placed, refused, found := p.loosely(h, below); found {
		return p.beyondBlock(h, anchors, placed, refused)
	}
	if len(copies) > 0 {
		return placement{}, refuse(fault.NoMatch, "the old text is at line %d of %s, above the anchor at line %d. After @@, name a line above the change, or put nothing.",
			copies[len(copies)-1]+1, p.doc.name(), anchors[0]+1)
	}
	return p.search(h, below).place()
}

// beyondBlock judges a place below the anchors. In a later block than theirs, a hunk stands only if its
// own lines leave no doubt, and it has not been made where the anchor says.
func (p *patcher) beyondBlock(h Hunk, anchors []int, placed placement, refused *refusal) (placement, *refusal) {
	if refused != nil || h.Old == h.New {
		return placed, refused
	}
	line := p.file.lineAt(placed.spans[0].start)
	for p.file.isLine(line+1) && p.file.blank(line) {
		line++
	}
	above, _ := slices.BinarySearch(anchors, line+1)
	head := anchors[max(0, above-1)]
	end, found := p.blockAfter(head, line)
	if !found {
		return placed, nil
	}
	anchor, advice := quote(trim(h.Anchors[len(h.Anchors)-1])), "name the line that heads its block after @@."
	if made := squeeze(h.New); made != "" && !strings.Contains(squeeze(h.Old), made) && strings.Contains(p.file.skeleton.text[p.file.at[head]:p.file.at[end]], made) {
		return placement{}, refuse(fault.AlreadyApplied, "the new text already stands under the anchor %s in %s. To change line %d too, %s", anchor, p.doc.name(), line+1, advice)
	}
	if !p.leavesNoDoubt(h) {
		return placement{}, refuse(fault.NoMatch, "the old text is not under the anchor %s, but at line %d of %s, in another block. If that is the place, %s", anchor, line+1, p.doc.name(), advice)
	}
	placed.notes = append(placed.notes, fmt.Sprintf("the hunk is not under the anchor %s, but in another block, at line %d.", anchor, line+1))
	return placed, nil
}

// blockAfter returns a line between head and place which shows that place is in a later block: a head of
// the same kind, or the brace that ends head's. Depth alone would mistake a label or an #ifdef for that.
func (p *patcher) blockAfter(head, place int) (line int, found bool) {
	margin, own := indentOf(p.file.raw(head)), trim(p.file.raw(head))
	isSection := func(line string) bool { return strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") }
	word := firstWord(own)
	if !isSection(own) && len(indentOf(p.file.raw(place))) <= len(margin) {
		return 0, false
	}
	hasBody := p.scopeEnd(head) > head+1
	for line = head + 1; line < place; line++ {
		other := trim(p.file.raw(line))
		sibling := isSection(own) && isSection(other) || word != "" && opensBlock(own) && opensBlock(other) && firstWord(other) == word
		closes := (other == "}" || other == "};") && hasBody
		if (sibling || closes) && indentOf(p.file.raw(line)) == margin && p.file.settingAt(p.file.starts[line]) == inCode {
			return line, true
		}
	}
	return 0, false
}

// leavesNoDoubt reports whether a hunk has lines enough to name its place against its anchor.
func (p *patcher) leavesNoDoubt(h Hunk) bool {
	const enoughLines = 3
	old := newIndex(h.Old, p.file.lang)
	return len(nonBlank(old, 0, old.count())) >= enoughLines
}

func (p *patcher) ambiguousAnchor(h Hunk, lines []int) *refusal {
	spans := make([]span, len(lines))
	for i, line := range lines {
		spans[i] = span{p.file.starts[line], p.file.end(line)}
	}
	return refuse(fault.Ambiguous, "the anchor %s fits %s of %s. Add unchanged lines around the change, or another @@ line above this one.",
		quote(trim(h.Anchors[len(h.Anchors)-1])), newChoice(p.doc, spans, false).starts(0), p.doc.name())
}
