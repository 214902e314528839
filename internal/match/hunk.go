package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/fault"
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
	// Line is where the patch says that Old starts, or the line before which a hunk without Old goes; 0 is unknown.
	Line int
	// OtherLine, if not 0, is what Line may mean just as well.
	OtherLine int
	// AtEnd prefers a place at the end of the file.
	AtEnd bool
	// Label is how messages refer to the hunk, as in "hunk 2". It may be empty.
	Label string
}

func (h Hunk) prefix() string {
	if h.Label == "" {
		return ""
	}
	return h.Label + ": "
}

// ApplyHunks places every hunk in content, forgiving formatting as Apply does, and reports every one
// that has no place. Anchors, line numbers and the order of the hunks choose among equal places.
//
// content has no BOM, and is empty or ends in a line ending.
func ApplyHunks(ctx context.Context, content string, hunks []Hunk, opts Options) (Result, []Failure) {
	doc := newDocument(content, opts)
	doc.terms = terms{old: "the old text", new: "the new text", narrow: "add unchanged lines around the change"}
	hunks = slices.Clone(hunks)
	for i, h := range hunks {
		if h.New = strings.ReplaceAll(h.New, text.CRLF, text.LF); text.CountEndings(h.Old).CR > 0 {
			h.New = text.ToLF(h.New)
		}
		hunks[i].Old, hunks[i].New = text.ToLF(withoutBOM(h.Old)), withoutBOM(h.New)
	}
	p := &patcher{ctx: ctx, doc: doc, file: doc.index()}
	if len(hunks) > manyHunks {
		p.places = make(map[string][]int, p.file.count())
		for i := range p.file.count() {
			if line := p.file.line(i); isRare(p.places[line]) {
				p.places[line] = append(p.places[line], i)
			}
		}
	}
	for i, h := range hunks {
		if other := text.ToLF(h.OtherOld); other != "" && ctx.Err() == nil && len(p.copies(h.Old)) == 0 && len(p.copies(other)) > 0 {
			hunks[i].Old = other
		}
	}
	limits := p.limits(hunks)
	var sum summary
	var misses []miss
	for i, h := range hunks {
		if ctx.Err() != nil {
			misses = append(misses, miss{i, cancelled(ctx)})
			break
		}
		placed, refused := p.place(h, limits[i])
		if refused == nil {
			refused = p.take(h, placed)
		}
		if refused != nil {
			misses = append(misses, miss{i, refused.settled(len(misses))})
			continue
		}
		placed.notes = append(placed.notes, placeholderNotes(Edit{Old: h.Old, New: h.New}, doc.terms.new)...)
		sum.add(placed, h.prefix())
	}
	if len(misses) > 0 {
		return Result{}, explain(ctx, misses, func(i int) string { return hunks[i].prefix() })
	}
	for i, e := range p.edits {
		p.edits[i] = narrowed(p.file.text, e)
	}
	edits := doc.view.Lift(p.edits)
	return sum.result(text.Apply(content, edits), edits), nil
}

// manyHunks is the number from which a table of the lines is cheaper than a search for each hunk.
const manyHunks = 16

// patcher places hunks one after another in a text that does not change.
type patcher struct {
	ctx    context.Context
	doc    *document
	file   *index
	places map[string][]int // of each line's skeleton, if there are hunks enough to pay for it
	edits  []text.Edit      // of whole lines, sorted
	from   int              // the line after the last one that the previous hunk changed or moved to
	drift  int              // how far the previous hunk was from its stated line

	lastOld    string
	lastCopies []int
}

// copies returns the lines at which the file has exactly these whole lines. The caller must not change them.
func (p *patcher) copies(old string) []int {
	if old != p.lastOld { // hunk after hunk may name the same common line
		p.lastOld, p.lastCopies = old, p.findCopies(old)
	}
	return p.lastCopies
}

func (p *patcher) findCopies(old string) []int {
	var lines []int
	if rare, offset, found := p.rareLine(old); found {
		for _, line := range rare {
			if line >= offset && strings.HasPrefix(p.file.text[p.file.starts[line-offset]:], old) {
				lines = append(lines, line-offset)
			}
		}
		return lines
	}
	for _, at := range occurrences(p.file.text, old) {
		if at == 0 || p.file.text[at-1] == '\n' {
			lines = append(lines, p.file.lineAt(at))
		}
	}
	return lines
}

// rareLine returns the few places in the file of one line of old, and which line that is.
func (p *patcher) rareLine(old string) (places []int, offset int, found bool) {
	if p.places == nil {
		return nil, 0, false
	}
	for line := range strings.Lines(old) {
		if places := p.places[squeeze(line)]; isRare(places) {
			return places, offset, true
		}
		offset++
	}
	return nil, 0, false
}

// limits returns, for each hunk, the line before which it must start if the later ones are to follow it.
func (p *patcher) limits(hunks []Hunk) []int {
	limits := make([]int, len(hunks))
	limit := p.file.count()
	for i := len(hunks) - 1; i >= 0 && p.ctx.Err() == nil; i-- {
		if limits[i] = limit; i > 0 && hunks[i].Old != "" {
			lines := p.copies(hunks[i].Old)
			if n, _ := slices.BinarySearch(lines, limit); n > 0 {
				limit = lines[n-1]
			}
		}
	}
	return limits
}

// take records a placement, unless it collides with an earlier one.
func (p *patcher) take(h Hunk, placed placement) *refusal {
	at := placed.spans[0]
	claims := text.LineEdits(p.file.text, placed.edits)
	if slices.ContainsFunc(claims, func(e text.Edit) bool { return p.changed(span{e.Start, e.End}) }) {
		return refuse(fault.NoMatch, "it changes %s of %s, which an earlier hunk changes too. Make the two one hunk.", p.doc.linesOf(at), p.doc.name())
	}
	for _, e := range claims {
		i := sort.Search(len(p.edits), func(i int) bool { return cmp.Or(p.edits[i].Start-e.Start, p.edits[i].End-e.End) > 0 })
		p.edits = slices.Insert(p.edits, i, e)
	}
	first := p.file.lineAt(at.start)
	if p.from = p.file.lineAt(max(at.start, at.end-1)) + 1; at.start == at.end {
		p.from = first
	} else if h.Old != h.New { // the next hunk may share the context below the change
		below := h.Old[len(h.Old)-commonSuffix(h.Old, h.New):]
		p.from = max(first+1, p.from-max(0, strings.Count(below, "\n")-1))
	}
	if h.Line > 0 && h.OtherLine == 0 {
		p.drift = first + 1 - h.Line
	}
	return nil
}

// changed reports whether an earlier hunk changes bytes inside s.
func (p *patcher) changed(s span) bool {
	i, _ := slices.BinarySearchFunc(p.edits, s.start+1, func(e text.Edit, end int) int { return e.End - end })
	return i < len(p.edits) && p.edits[i].Start < s.end
}

func (p *patcher) place(h Hunk, limit int) (placement, *refusal) {
	anchors, missing := p.anchorLines(h.Anchors)
	if missing != "" {
		return p.placeUnanchored(h, missing)
	}
	if h.Old == "" {
		return p.insert(h, anchors)
	}
	copies := p.copies(h.Old)
	if len(anchors) > 0 {
		return p.placeAnchored(h, anchors, copies)
	}
	rest, whole := span{min(p.from, p.file.count()), p.file.count()}, span{0, p.file.count()}
	if len(copies) > 0 {
		if placed, refused, found := p.whereStated(h, copies); found {
			return placed, refused
		}
		return p.exactly(h, p.narrow(h, copies, limit))
	}
	if placed, refused, found := p.loosely(h, rest); found {
		return placed, refused
	}
	return p.search(h, whole).place()
}

// whereStated finds a loose place on which the hunk's number and heading agree, if no exact copy has that heading.
func (p *patcher) whereStated(h Hunk, copies []int) (placed placement, refused *refusal, found bool) {
	line := h.Line - 1 + p.drift
	if h.Heading == "" || h.Line == 0 || !p.file.isLine(max(0, line)) || slices.Contains(copies, line) {
		return placement{}, nil, false
	}
	if under := p.underHeading(h.Heading); !under(line) || slices.ContainsFunc(copies, under) {
		return placement{}, nil, false
	}
	return p.loosely(h, span{max(0, line), min(p.file.count(), line+strings.Count(h.Old, "\n"))})
}

// narrow keeps those of several exact places that the hunk's hints and neighbours allow.
// A hint that would leave none is passed over.
func (p *patcher) narrow(h Hunk, lines []int, limit int) []int {
	if len(lines) == 1 {
		return lines
	}
	lines = slices.Clone(lines)
	length := strings.Count(h.Old, "\n")
	stated := func(drift, slack int) func(int) bool {
		near := func(line, number int) bool {
			return number > 0 && max(line+1-number-drift, number+drift-line-1) <= slack
		}
		return func(line int) bool { return near(line, h.Line) || near(line, h.OtherLine) }
	}
	for _, allows := range []func(line int) bool{
		func(line int) bool { return h.AtEnd && p.file.at[line+length] == len(p.file.skeleton.text) },
		func(line int) bool { return h.AtEnd && !p.file.isLine(line+length) },
		stated(p.drift, 0), stated(0, 0), p.underHeading(h.Heading), stated(p.drift, lineSlack), stated(0, lineSlack),
		func(line int) bool { return line >= p.from },
		func(line int) bool { return !p.changed(span{p.file.starts[line], p.file.starts[line+length]}) },
		func(line int) bool { return line < limit && line >= p.from },
	} {
		if slices.ContainsFunc(lines, allows) {
			lines = slices.DeleteFunc(lines, func(line int) bool { return !allows(line) })
		}
	}
	return lines
}

// exactly places a hunk at its exact copies, of which there must be one.
func (p *patcher) exactly(h Hunk, lines []int) (placement, *refusal) {
	hits := make([]int, len(lines))
	for i, line := range lines {
		hits[i] = p.file.starts[line]
	}
	placed, refused := placeCopies(p.doc, Edit{Old: h.Old, New: h.New}, hits, difference(h.Old, h.New), false)
	if refused == nil && standsAround(p.file.text, placed.spans[0], Edit{Old: h.Old, New: h.New}) {
		placed.notes = append(placed.notes, appliedAgain(p.doc, placed.spans[0]))
	}
	return placed, refused
}

func (p *patcher) search(h Hunk, lines span) *search {
	s := newSearch(p.ctx, p.doc, Edit{Old: h.Old, New: h.New})
	if s.within = lines; h.Line > 0 && h.OtherLine == 0 {
		s.edit.Line = max(1, h.Line+p.drift)
	} else if h.AtEnd {
		s.edit.Line = max(1, p.file.count()-1)
	}
	s.hunk = true
	s.readings = s.read()
	return s
}

// loosely places a hunk within the lines with its formatting forgiven. found tells whether it has any place there.
func (p *patcher) loosely(h Hunk, lines span) (placed placement, refused *refusal, found bool) {
	return p.search(h, lines).placeByFormatting()
}

// insert places a hunk that only adds: below its anchor, else at its stated line, else at the end.
func (p *patcher) insert(h Hunk, anchors []int) (placement, *refusal) {
	line := p.file.count() - 1
	switch {
	case len(anchors) > 1:
		return placement{}, p.ambiguousAnchor(h, anchors)
	case len(anchors) == 1 && !h.AtEnd:
		line = anchors[0] + 1
	case h.OtherLine > 0:
		return placement{}, refuse(fault.Ambiguous, "it adds lines before line %d, or %d if that counts from before the earlier sections for %s. Add unchanged lines around the change.",
			h.Line, h.OtherLine, p.doc.name())
	case h.Line > p.file.count():
		return placement{}, refuse(fault.NoMatch, "it adds lines before line %d, but %s has %s. Add unchanged lines around the change.",
			h.Line, p.doc.name(), text.Count(p.file.count()-1, "line"))
	case h.Line > 0:
		line = max(0, min(line, h.Line-1+p.drift))
	}
	at := p.file.starts[line]
	return placement{spans: []span{{at, at}}, edits: shifted(difference("", h.New), at)}, nil
}

// placeUnanchored places a hunk whose anchor is not in the file, if its own lines leave no doubt.
func (p *patcher) placeUnanchored(h Hunk, anchor string) (placement, *refusal) {
	if p.leavesNoDoubt(h) {
		if copies := p.copies(h.Old); len(copies) == 1 {
			placed, refused := p.exactly(h, copies)
			placed.notes = append(placed.notes, fmt.Sprintf("the anchor %s was not found; the hunk has only one place, at line %d.", quote(anchor), copies[0]+1))
			return placed, refused
		}
	}
	return placement{}, refuse(fault.NoMatch, "the anchor %s is not in %s, or not below the anchor before it. After @@, copy a line of the file, or put nothing.",
		quote(anchor), p.doc.name())
}
