package hunk

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/diagnose"
	"github.com/filewright/filewright/internal/match/locate"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/wording"
)

// mostAnchorLines bounds the lines that one anchor may stand for.
const mostAnchorLines = 200

// anchorLines returns the lines that the last anchor may mean, each under one that the anchor
// before it may mean. If an anchor has none, it is returned as missing. The first anchor is
// looked for under the landmarks first, if the hunk before left any.
func (p *Placer) anchorLines(anchors []string, landmarks []int) (lines []int, missing string) {
	for i, anchor := range anchors {
		all := p.linesLike(anchor)
		below, _ := slices.BinarySearch(all, p.from)
		underLandmarks := p.allUnder(p.headsOf(landmarks), 0, all)
		switch {
		case i > 0:
			lines = p.allUnder(lines, 1, all)
		case len(underLandmarks) > 0:
			lines = underLandmarks
		case below < len(all):
			lines = all[below:]
		default: // the hunk before may lie under the same anchor
			lines = all
		}
		if len(lines) == 0 || p.ctx.Err() != nil {
			return nil, anchor
		}
		lines = lines[:min(len(lines), mostAnchorLines)]
	}
	return lines, ""
}

// likeness is how well a line fits an anchor, the best first.
type likeness int

const (
	sameWithIndent likeness = iota
	sameLine
	startsLine
	insideLine
	unlike
)

// linesLike returns the lines that fit an anchor best.
func (p *Placer) linesLike(anchor string) []int {
	key, whole := skeleton.Of(anchor, p.file.Language), p.file.Whole
	if key == "" {
		return nil
	}
	var lines []int
	best := insideLine
	for _, hit := range whole.Find(key, 0, len(whole.Text), mostCopies) {
		line := whole.LineOf(hit)
		switch l := p.likenessOf(line, hit-whole.Start(line), key, anchor); {
		case l < best:
			lines, best = []int{line}, l
		case l == best:
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

// likenessOf judges a line whose skeleton has that of the anchor, key, at a column.
func (p *Placer) likenessOf(line, column int, key, anchor string) likeness {
	const farthestColumn = 400
	size := len(p.file.Key(line))
	switch {
	case column+len(key) > size, column > farthestColumn:
		return unlike
	case size == len(key) && p.file.Raw(line) == anchor && chars.Indent(anchor) != "":
		return sameWithIndent
	case size == len(key):
		return sameLine
	case p.splitsName(line, column), p.splitsName(line, column+len(key)): // "func A" does not name "func Add"
		return unlike
	case column == 0:
		return startsLine
	}
	return insideLine
}

func (p *Placer) splitsName(line, column int) bool {
	offset, _ := p.file.OffsetOf(line, column)
	return chars.IsWord(chars.Last(p.file.Source[:offset])) && chars.IsWord(chars.First(p.file.Source[offset:]))
}

// underAnchors places a hunk in the block under one of the anchor lines, else anywhere below the first.
func (p *Placer) underAnchors(h Hunk, anchors []int) (locate.Placement, *locate.Refusal) {
	copies, first := p.copies(h.Old), anchors[0]
	under := p.allUnder(anchors, 0, copies)
	// A second hunk under the same anchor goes below the first.
	if len(anchors) == 1 && len(copies) > 0 && p.from > first && p.from <= copies[len(copies)-1] && p.from < p.blockEnd(first) {
		under = p.under(first, p.from, copies)
	}
	if len(under) > 0 {
		placed, refused := p.exactly(h, p.narrow(h, under, p.file.Count()))
		return p.unlessInLaterBlock(h, anchors, placed, refused)
	}
	if len(anchors) == 1 {
		if placed, refused, found := p.loosely(h, first, p.blockEnd(first)+h.length()-1); found {
			return placed, refused
		}
	}
	start := max(0, first-h.length()+1) // the context may start above the anchor
	if below, _ := slices.BinarySearch(copies, start); below < len(copies) {
		placed, refused := p.exactly(h, p.narrow(h, copies[below:], p.file.Count()))
		return p.unlessInLaterBlock(h, anchors, placed, refused)
	}
	if placed, refused, found := p.loosely(h, start, p.file.Count()); found {
		return p.unlessInLaterBlock(h, anchors, placed, refused)
	}
	if len(copies) > 0 {
		return locate.Placement{}, locate.Refuse(fault.New(fault.NoMatch, "the old text is at line %d of %s, above the anchor at line %d.",
			copies[len(copies)-1]+1, p.doc.Name(), first+1).Try("after @@, name a line above the change").Try("put nothing"))
	}
	return locate.Hunk(p.ctx, p.doc, p.requestUnder(h, anchors), skeleton.Span{Start: start, End: p.file.Count()})
}

// unlessInLaterBlock judges a place below the anchors. In a later block than theirs, a hunk stands only
// if its own lines leave no doubt, and it has not been made where the anchor says.
func (p *Placer) unlessInLaterBlock(h Hunk, anchors []int, placed locate.Placement, refused *locate.Refusal) (locate.Placement, *locate.Refusal) {
	if refused != nil || h.Old == h.New {
		return placed, refused
	}
	line := p.firstLineOf(placed)
	above, _ := slices.BinarySearch(anchors, line+1)
	head := anchors[max(0, above-1)]
	boundary, isLater := p.boundaryBetween(head, line)
	if !isLater {
		return placed, nil
	}
	if p.isMadeWithin(h, head, boundary) {
		return locate.Placement{}, locate.Refuse(fault.New(fault.AlreadyApplied, "the new text already stands under the anchor %s in %s.",
			lastAnchor(h), p.doc.Name()).Try(nameItsBlock, line+1))
	}
	if !leavesNoDoubt(h) {
		return locate.Placement{}, locate.Refuse(fault.New(fault.NoMatch, "the old text is not under the anchor %s, but at line %d of %s, in another block.",
			lastAnchor(h), line+1, p.doc.Name()).Try(nameItsBlock, line+1))
	}
	placed.Notes = append(placed.Notes, wording.Say("the hunk is not under the anchor %s, but in another block, at line %d.", lastAnchor(h), line+1))
	return placed, nil
}

const nameItsBlock = "to change line %d, name the line that heads its block after @@"

// firstLineOf returns the first line of a place that is not blank.
func (p *Placer) firstLineOf(placed locate.Placement) int {
	line := p.file.LineAt(placed.Spans[0].Start)
	for p.file.IsLine(line+1) && p.file.IsBlank(line) {
		line++
	}
	return line
}

// isMadeWithin reports whether the lines [from, to) hold a hunk's new text, and that is more than a part of its old one.
func (p *Placer) isMadeWithin(h Hunk, from, to int) bool {
	old, made := skeleton.Of(h.Old, p.file.Language), skeleton.Of(h.New, p.file.Language)
	return !strings.Contains(old, made) && strings.Contains(p.file.Whole.Run(from, to), made)
}

// withoutAnchor places a hunk whose anchor is not in the file, if its own lines leave no doubt.
func (p *Placer) withoutAnchor(h Hunk, missing string) (locate.Placement, *locate.Refusal) {
	copies := p.copies(h.Old)
	if len(copies) != 1 || !leavesNoDoubt(h) {
		return locate.Placement{}, locate.Refuse(fault.New(fault.NoMatch, "the anchor %s is not in %s, or not below the anchor before it.",
			diagnose.Quote(missing), p.doc.Name()).Try("after @@, copy a line of the file").Try("put nothing"))
	}
	placed, refused := p.exactly(h, copies)
	placed.Notes = append(placed.Notes, wording.Say("the anchor %s was not found; the hunk has only one place, at line %d.", diagnose.Quote(missing), copies[0]+1))
	return placed, refused
}

// leavesNoDoubt reports whether a hunk has lines enough to name its place against its anchor.
func leavesNoDoubt(h Hunk) bool {
	const enoughLines = 3
	return len(slices.DeleteFunc(strings.Split(h.Old, "\n"), chars.IsBlank)) >= enoughLines
}

func lastAnchor(h Hunk) string { return diagnose.Quote(chars.Trim(h.Anchors[len(h.Anchors)-1])) }

// ambiguousAnchor refuses a hunk that only adds, and whose anchor or landmark fits several lines.
func (p *Placer) ambiguousAnchor(h Hunk, lines []int) *locate.Refusal {
	spans := make([]skeleton.Span, len(lines))
	for i, line := range lines {
		spans[i] = p.file.Bytes(line, line+1)
	}
	subject := "the context above it"
	if len(h.Anchors) > 0 {
		subject = "the anchor " + lastAnchor(h)
	}
	places, list := p.doc.Places(spans...)
	err := fault.New(fault.Ambiguous, "%s fits %s of %s.", subject, list, p.doc.Name()).Try(addContext).Try("put another @@ line above this one")
	err.Places = places
	return locate.Refuse(err)
}
