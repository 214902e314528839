// Package hunk places the hunks of a patch in a text.
//
// A hunk is an edit of whole lines that comes with hints: a line number, a heading, anchors, and its
// position among the other hunks. Models get all of those wrong at times. So the hunk's own lines
// decide where it can go, by the rules of package locate, and the hints only choose among equal places.
package hunk

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/locate"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/substring"
	"github.com/filewright/filewright/internal/text"
)

// Hunk replaces whole lines.
type Hunk struct {
	// Old and New hold the context too. Every line has its ending.
	Old, New string
	// OtherOld, if set, is what Old would be if the empty lines between added lines were added too.
	// It stands in for an Old that the file does not have exactly, if the file has this.
	OtherOld string
	// Heading is the function that the patch names after its numbers. It only chooses among equal places.
	Heading string
	// Anchors are lines, or parts of lines, that come before the hunk, outermost first.
	Anchors []string
	// Landmark is set for a hunk that has only context, and is there to say where the next one goes.
	Landmark bool
	// Line is where the patch says that Old starts, or the line before which a hunk without Old goes; 0 is unknown.
	Line int
	// OtherLine, if not 0, is what Line may mean just as well.
	OtherLine int
	// AtEnd prefers a place at the end of the file.
	AtEnd bool
	// Label is how messages refer to the hunk, as in "hunk 2". It may be empty.
	Label string
}

// length returns the number of old lines.
func (h Hunk) length() int { return strings.Count(h.Old, "\n") }

// mostCopies bounds the exact copies of one hunk, and so its memory.
const mostCopies = 5_000_001

// Placer places the hunks of one patch, in order, in a text that does not change meanwhile.
type Placer struct {
	ctx   context.Context
	doc   *locate.Document
	file  *skeleton.Text
	exact substring.Searcher
	hunks []Hunk
	// limits has for each hunk the line before which it must start, if the later ones are to follow it.
	limits []int

	// What the hunks so far have left.
	edits     []text.Edit // of whole lines, sorted
	from      int         // the line after the last one that the previous hunk changed or moved to
	drift     int         // how far the previous hunk was from its stated line
	landmarks []int       // the last lines of the previous hunk's places, if that was a landmark

	// The last result of copies, since hunk after hunk may name the same common line.
	lastOld    string
	lastCopies []int
}

// NewPlacer returns a placer for the document, whose text is empty or ends in a line ending.
func NewPlacer(ctx context.Context, doc *locate.Document, hunks []Hunk) *Placer {
	p := &Placer{ctx: ctx, doc: doc, file: doc.Lines(), hunks: slices.Clone(hunks), limits: make([]int, len(hunks))}
	p.exact.Text = "\n" + p.file.Source // so that every line has a line break before it
	limit := p.file.Count()
	for i := len(hunks) - 1; i >= 0 && ctx.Err() == nil; i-- {
		h := &p.hunks[i]
		h.Old, h.New = locate.InLF(locate.WithoutBOM(h.Old), locate.WithoutBOM(h.New))
		if other := text.ToLF(h.OtherOld); other != "" && len(p.copies(h.Old)) == 0 && len(p.copies(other)) > 0 {
			h.Old = other
		}
		p.limits[i] = limit
		copies := p.copies(h.Old)
		if above, _ := slices.BinarySearch(copies, limit); above > 0 {
			limit = copies[above-1]
		}
	}
	return p
}

// Place places the hunk at an index. It must be called for each in order.
func (p *Placer) Place(index int) (locate.Placement, *locate.Refusal) {
	h, landmarks := p.hunks[index], p.landmarks
	p.landmarks = nil
	isMarked := h.Landmark && p.markLandmarks(h, landmarks)
	if isMarked {
		return locate.Placement{}, nil
	}
	placed, refused := p.find(h, landmarks, p.limits[index])
	if refused == nil {
		refused = p.take(h, placed)
	}
	if refused != nil {
		return locate.Placement{}, refused
	}
	if h.Landmark {
		p.landmarks = []int{p.from - 1}
	}
	if note, found := locate.PlaceholderNote(h.Old, h.New, Terms().New); found {
		placed.Notes = append(placed.Notes, note)
	}
	return placed, nil
}

// Edits returns the minimal edits of all hunks, against the document's content.
func (p *Placer) Edits() []text.Edit {
	edits := make([]text.Edit, len(p.edits))
	for i, e := range p.edits {
		edits[i] = rewrite.Narrowed(p.file.Source, e)
	}
	return p.doc.InSource(locate.Placement{Edits: edits}).Edits
}

// copies returns the lines at which the file has exactly these whole lines. The caller must not change them.
func (p *Placer) copies(old string) []int {
	if old != p.lastOld {
		p.lastOld, p.lastCopies = old, nil
		if old != "" {
			p.lastCopies = p.exact.Find("\n"+old, 0, len(p.exact.Text), mostCopies)
		}
		for i, offset := range p.lastCopies {
			p.lastCopies[i] = p.file.LineAt(offset)
		}
	}
	return p.lastCopies
}

// take records a placement, unless it collides with an earlier one.
func (p *Placer) take(h Hunk, placed locate.Placement) *locate.Refusal {
	at := placed.Spans[0]
	claims := text.LineEdits(p.file.Source, placed.Edits)
	if slices.ContainsFunc(claims, func(e text.Edit) bool { return p.isChanged(e.Start, e.End) }) {
		return locate.Refuse(fault.New(fault.NoMatch, "it changes %s of %s, which an earlier hunk changes too.", p.doc.LinesOf(at), p.doc.Name()).
			Try("make the two one hunk"))
	}
	for _, e := range claims {
		i := sort.Search(len(p.edits), func(i int) bool { return cmp.Or(p.edits[i].Start-e.Start, p.edits[i].End-e.End) > 0 })
		p.edits = slices.Insert(p.edits, i, e)
	}
	first := p.file.LineAt(at.Start)
	switch {
	case at.Start == at.End && h.Old == "":
		p.from = first
	case h.Old == h.New:
		p.from = p.file.LineAt(max(at.Start, at.End-1)) + 1
	default: // the next hunk may share the context below the change
		contextBelow := max(0, strings.Count(h.Old[len(h.Old)-chars.CommonSuffix(h.Old, h.New):], "\n")-1)
		p.from = max(first, p.file.LineAt(max(at.Start, at.End-1))-contextBelow) + 1
	}
	if h.Line > 0 && h.OtherLine == 0 {
		p.drift = first + 1 - h.Line
	}
	return nil
}

// isChanged reports whether an earlier hunk changes any of the bytes [start, end).
func (p *Placer) isChanged(start, end int) bool {
	i := sort.Search(len(p.edits), func(i int) bool { return p.edits[i].End > start })
	return i < len(p.edits) && p.edits[i].Start < end
}
