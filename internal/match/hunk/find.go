package hunk

import (
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/locate"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const addContext = "add unchanged lines around the change"

// Terms returns how messages refer to the parts of a hunk.
func Terms() locate.Terms {
	return locate.Terms{Old: wording.Plain("the old text"), New: wording.Plain("the new text"), Widen: wording.Plain(addContext)}
}

// find returns the place of a hunk. landmarks are those that the hunk before it left, and limit is as in [Placer].
func (p *Placer) find(h Hunk, landmarks []int, limit int) (locate.Placement, *locate.Refusal) {
	anchors, missing := p.anchorLines(h.Anchors, landmarks)
	switch {
	case missing != "":
		return p.withoutAnchor(h, missing)
	case h.Old == "" && len(anchors) == 0:
		return p.insert(h, landmarks)
	case h.Old == "":
		return p.insert(h, anchors)
	case len(anchors) > 0:
		return p.underAnchors(h, anchors)
	}
	if placed, refused, found := p.afterLandmarks(h, landmarks); found {
		return placed, refused
	}
	heads := p.headsOf(landmarks)
	placed, refused := p.anywhere(h, heads, limit)
	if refused == nil && len(heads) == 1 {
		return p.outsideLandmark(h, heads[0], placed)
	}
	return placed, refused
}

// anywhere looks for a hunk in the whole file. heads are the lines under which it was expected, if any.
func (p *Placer) anywhere(h Hunk, heads []int, limit int) (locate.Placement, *locate.Refusal) {
	if copies := p.copies(h.Old); len(copies) > 0 {
		if placed, refused, found := p.whereStated(h, copies); found {
			return placed, refused
		}
		return p.exactly(h, p.narrow(h, copies, limit))
	}
	if placed, refused, found := p.loosely(h, p.from, p.file.Count()); found {
		return placed, refused
	}
	return locate.Hunk(p.ctx, p.doc, p.requestUnder(h, heads), p.file.All())
}

// exactly places a hunk at the exact copies on some lines, of which there must be one.
func (p *Placer) exactly(h Hunk, lines []int) (locate.Placement, *locate.Refusal) {
	copies := make([]skeleton.Span, len(lines))
	for i, line := range lines {
		copies[i] = skeleton.Span{Start: p.file.Start(line), End: p.file.Start(line) + len(h.Old)}
	}
	return locate.HunkAtCopies(p.doc, h.Old, h.New, copies)
}

// loosely places a hunk within the lines [from, to) with its formatting forgiven, if it has any place there.
func (p *Placer) loosely(h Hunk, from, to int) (_ locate.Placement, _ *locate.Refusal, found bool) {
	to = min(to, p.file.Count())
	return locate.HunkWithin(p.ctx, p.doc, p.request(h), skeleton.Span{Start: min(max(0, from), to), End: to})
}

func (p *Placer) request(h Hunk) locate.Request {
	request := locate.Request{Old: h.Old, New: h.New}
	if h.Line > 0 && h.OtherLine == 0 {
		request.Line = max(1, h.Line+p.drift)
	} else if h.AtEnd {
		request.Line = max(1, p.file.Count()-1)
	}
	return request
}

// requestUnder is request for a hunk that is meant for the block under one of some lines. What stands in
// another block then does not show that the hunk has been made.
func (p *Placer) requestUnder(h Hunk, heads []int) locate.Request {
	request := p.request(h)
	for _, head := range heads {
		block := skeleton.Span{Start: head, End: p.blockEnd(head)}
		if block.End == head+1 { // no deeper lines, as under "[server]"
			block.End, _ = p.boundaryBetween(head, p.file.Count()-1)
		}
		if block.End <= head { // the line heads nothing, so all below it counts
			block.End = p.file.Count()
		}
		request.Blocks = append(request.Blocks, block)
	}
	return request
}

// whereStated finds a loose place on which the hunk's number and heading agree, if no exact copy has
// that heading. Two hints together outweigh an exact copy in another function.
func (p *Placer) whereStated(h Hunk, copies []int) (_ locate.Placement, _ *locate.Refusal, found bool) {
	line := h.Line - 1 + p.drift
	if h.Heading == "" || h.Line == 0 || !p.file.IsLine(line) || slices.Contains(copies, line) {
		return locate.Placement{}, nil, false
	}
	if isUnder := p.underHeading(h.Heading); !isUnder(line) || slices.ContainsFunc(copies, isUnder) {
		return locate.Placement{}, nil, false
	}
	return p.loosely(h, line, line+h.length())
}

// narrow keeps those of several exact places that the hunk's hints and neighbours allow, taking
// the surest hint first. A hint that would leave no place is passed over.
func (p *Placer) narrow(h Hunk, lines []int, limit int) []int {
	const slack = 3
	if len(lines) == 1 {
		return lines
	}
	length := h.length()
	isStated := func(drift, slack int) func(int) bool {
		isNear := func(line, number int) bool {
			off := line + 1 - (number + drift)
			return number > 0 && max(off, -off) <= slack
		}
		return func(line int) bool { return isNear(line, h.Line) || isNear(line, h.OtherLine) }
	}
	onlyBlanksFollow := func(line int) bool { return h.AtEnd && p.file.Whole.Run(line+length, p.file.Count()) == "" }
	nothingFollows := func(line int) bool { return h.AtEnd && !p.file.IsLine(line+length) }
	followsPrevious := func(line int) bool { return line >= p.from }
	isUnchanged := func(line int) bool { return !p.isChanged(p.file.Start(line), p.file.Start(line+length)) }
	leavesRoom := func(line int) bool { return line >= p.from && line < limit }

	lines = slices.Clone(lines)
	for _, allows := range []func(line int) bool{
		onlyBlanksFollow, nothingFollows,
		isStated(p.drift, 0), isStated(0, 0), p.underHeading(h.Heading), isStated(p.drift, slack), isStated(0, slack),
		followsPrevious, isUnchanged, leavesRoom,
	} {
		if slices.ContainsFunc(lines, allows) {
			lines = slices.DeleteFunc(lines, func(line int) bool { return !allows(line) })
		}
	}
	return lines
}

// insert places a hunk that only adds: below its anchor, else at its stated line, else at the end.
func (p *Placer) insert(h Hunk, anchors []int) (locate.Placement, *locate.Refusal) {
	line := p.file.Count() - 1
	switch {
	case len(anchors) > 1:
		return locate.Placement{}, p.ambiguousAnchor(h, anchors)
	case len(anchors) == 1 && !h.AtEnd:
		line = anchors[0] + 1
	case h.OtherLine > 0:
		return locate.Placement{}, locate.Refuse(fault.New(fault.Ambiguous, "it adds lines before line %d, or %d if that counts from before the earlier sections for %s.",
			h.Line, h.OtherLine, p.doc.Name()).Try(addContext))
	case h.Line > p.file.Count():
		return locate.Placement{}, locate.Refuse(fault.New(fault.NoMatch, "it adds lines before line %d, but %s has %s.",
			h.Line, p.doc.Name(), text.Count(p.file.Count()-1, "line")).Try(addContext))
	case h.Line > 0:
		line = max(0, min(line, h.Line-1+p.drift))
	}
	at := p.file.Start(line)
	return locate.Placement{Spans: []skeleton.Span{{Start: at, End: at}}, Edits: rewrite.Difference("", h.New, at)}, nil
}
