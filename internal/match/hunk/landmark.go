package hunk

import (
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/locate"
	"github.com/filewright/filewright/internal/wording"
)

// A landmark is a hunk that has only context. It is an anchor for the next hunk, but a weaker one than
// a line after @@: a model also writes one on its way down a file, with the next hunk far below it.

// markLandmarks notes the exact places of a landmark for the next hunk, and reports whether it has any.
// Several are no fault, as long as they leave that hunk one place. earlier are those of a landmark before it.
func (p *Placer) markLandmarks(h Hunk, earlier []int) bool {
	anchors, missing := p.anchorLines(h.Anchors, earlier)
	copies := p.copies(h.Old)
	if missing != "" || len(copies) == 0 {
		return false
	}
	if len(anchors) > 0 {
		copies = p.allUnder(anchors, 0, copies)
	} else if under := p.allUnder(earlier, 1, copies); len(under) > 0 {
		copies = under
	}
	if len(copies) == 0 {
		return false
	}
	copies = p.narrow(h, copies, p.file.Count())
	for _, line := range copies[:min(len(copies), mostAnchorLines)] {
		p.landmarks = append(p.landmarks, line+h.length()-1)
	}
	p.from = p.landmarks[0] + 1
	return true
}

// afterLandmarks places a hunk in the block that a landmark heads, or else at the first copy after it.
// If it is in neither place, the landmark was only context, and found is false.
func (p *Placer) afterLandmarks(h Hunk, landmarks []int) (_ locate.Placement, _ *locate.Refusal, found bool) {
	heads := p.headsOf(landmarks)
	copies := p.copies(h.Old)
	if len(landmarks) > 0 {
		first, _ := slices.BinarySearch(copies, landmarks[0]+1)
		copies = copies[first:]
	}
	if under := p.allUnder(heads, 1, copies); len(under) > 0 {
		placed, refused := p.exactly(h, p.narrow(h, under, p.file.Count()))
		return placed, refused, true
	}
	if len(heads) != 1 {
		return locate.Placement{}, nil, false
	}
	return p.loosely(h, landmarks[0]+1, p.blockEnd(heads[0])+h.length()-1)
}

// headsOf returns for each landmark its last line that is not blank.
func (p *Placer) headsOf(landmarks []int) []int {
	heads := make([]int, len(landmarks))
	for i, line := range landmarks {
		for line > 0 && p.file.IsBlank(line) {
			line--
		}
		heads[i] = line
	}
	return heads
}

// outsideLandmark judges the place of a hunk that is not in the block which its one landmark heads.
func (p *Placer) outsideLandmark(h Hunk, head int, placed locate.Placement) (locate.Placement, *locate.Refusal) {
	end, line := p.blockEnd(head), p.firstLineOf(placed)
	if end == head+1 || h.Old == h.New {
		return placed, nil
	}
	_, isLater := p.boundaryBetween(head, line)
	isAbove := p.file.LineAt(placed.Spans[0].End) <= head
	switch {
	case !isLater && !isAbove:
		return placed, nil
	case p.isMadeWithin(h, head, end): // sent again, it would change a twin in the next function
		return locate.Placement{}, locate.Refuse(fault.New(fault.AlreadyApplied, "the new text already stands under line %d of %s, which the hunk before names.",
			head+1, p.doc.Name()).Try(nameItsBlock, line+1))
	case isAbove && !leavesNoDoubt(h):
		return locate.Placement{}, locate.Refuse(fault.New(fault.NoMatch, "the old text is at line %d of %s, above line %d, which the hunk before names.",
			line+1, p.doc.Name(), head+1).Try(nameItsBlock, line+1))
	}
	placed.Notes = append(placed.Notes, wording.Say("the hunk is not under line %d, which the hunk before names, but in another block, at line %d.", head+1, line+1))
	return placed, nil
}
