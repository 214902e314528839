package locate

import (
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Terms are how messages refer to the parts of a request.
type Terms struct {
	Old, New wording.Phrase
	// Widen is the remedy that singles out a place by more text.
	Widen wording.Phrase
	// Line and All are the arguments that pick one place and take all. Each is nil if the request has none.
	Line, All wording.Term
}

// Settings describe a document.
type Settings struct {
	// Name is the file's display path. It may be empty.
	Name     string
	Language *lang.Language
	Terms    Terms
	// FirstOfSeveral takes the first of several exact places instead of refusing.
	FirstOfSeveral bool
}

// Document is a text under a run of edits. It has the text in three states:
//
//	original --done--> source --pending, last--> the LF text
//
// Edits are placed in the LF text, whatever the file's line endings. They gather until flush
// carries them into source, where they take the endings used at their places. Line numbers in
// requests and messages count in original, which is all that the caller has seen.
type Document struct {
	name           string
	language       *lang.Language
	terms          Terms
	firstOfSeveral bool

	original string
	source   string
	done     []text.Edit  // against original
	view     *text.LFView // of source; nil after source has changed
	pending  []text.Edit  // against view.Text
	lf       string       // view.Text with pending made
	last     []text.Edit  // against lf; made only when the text is needed again

	base  *Document      // the document before the first edit, if this is a fork
	lines *skeleton.Text // of lf, if it has been needed
	lexer *lang.Lexer    // likewise
	// counted is the last offset of original whose line was asked for, and the line endings before it.
	counted struct{ offset, endings int }
}

// NewDocument returns a document for content, which has its real line endings and need not be valid UTF-8.
func NewDocument(content string, s Settings) *Document {
	view := text.NewLFView(content)
	return &Document{
		name: s.Name, language: s.Language, terms: s.Terms, firstOfSeveral: s.FirstOfSeveral,
		original: content, source: content, view: view, lf: view.Text,
	}
}

// Fork returns a document that takes edits without changing d, which must have had none.
func (d *Document) Fork() *Document {
	fork := *d
	fork.base, fork.lines, fork.lexer = d, nil, nil
	return &fork
}

// Name returns what messages call the file.
func (d *Document) Name() string {
	const longest = 300
	if d.name == "" {
		return "the file"
	}
	return text.QuoteName(text.Clip(d.name, longest))
}

// text returns the present text with LF endings.
func (d *Document) text() string {
	if d.view == nil {
		d.view = text.NewLFView(d.source)
		d.lf, d.lines, d.lexer = d.view.Text, nil, nil
	}
	if len(d.last) > 0 {
		d.lf, d.lines = text.Apply(d.lf, d.last), nil
		if d.lexer != nil {
			d.lexer = d.lexer.After(d.lf, d.last[0].Start)
		}
		d.pending, d.last = compose(d.pending, d.last, d.lf), nil
	}
	return d.lf
}

// Lines returns the present text cut into lines.
func (d *Document) Lines() *skeleton.Text {
	source := d.text()
	if d.lines == nil {
		d.lines = d.linesIn([]skeleton.Span{{End: len(source)}})
	}
	return d.lines
}

// linesFor is Lines, but of a large file only the parts in which the readings can have a place.
func (d *Document) linesFor(readings []*reading.Reading) *skeleton.Text {
	if source := d.text(); d.lines == nil && len(source) >= candidate.ScoutFrom {
		if parts, ok := candidate.Scout(source, readings); ok {
			return d.linesIn(parts)
		}
	}
	return d.Lines()
}

func (d *Document) linesIn(parts []skeleton.Span) *skeleton.Text {
	return skeleton.NewPartial(d.lf, d.language, parts, d.lexed())
}

// lexed returns the lexer of what text has last returned.
func (d *Document) lexed() *lang.Lexer {
	if d.lexer == nil {
		d.lexer = lang.NewLexer(d.lf, d.language)
	}
	return d.lexer
}

func (d *Document) isEdited() bool { return len(d.done)+len(d.pending)+len(d.last) > 0 }

// Apply makes the edits of a placement.
func (d *Document) Apply(p Placement) {
	if p.inSource {
		d.commit(p.Edits)
		return
	}
	d.text()
	d.last = p.Edits
	if slices.ContainsFunc(p.Edits, func(e text.Edit) bool { return strings.Contains(e.New, text.CR) }) {
		d.flush() // the LF text must hold no CR
	}
}

// Result returns the text after all edits, and those edits against the original.
func (d *Document) Result() (string, []text.Edit) {
	d.flush()
	changesNothing := func(e text.Edit) bool { return d.original[e.Start:e.End] == e.New }
	return d.source, slices.DeleteFunc(d.done, changesNothing)
}

// flush carries the gathered edits into source.
func (d *Document) flush() {
	edits := d.last // a single edit needs no new LF text
	if len(d.pending) > 0 {
		d.text()
		edits = d.pending
	}
	d.pending, d.last = nil, nil
	if len(edits) > 0 {
		d.commit(d.view.Lift(edits))
	}
}

func (d *Document) commit(edits []text.Edit) {
	d.source = text.Apply(d.source, edits)
	d.done = compose(d.done, edits, d.source)
	d.view = nil
}

// InSource returns a placement with the offsets and line endings of the source. No edit may be pending.
func (d *Document) InSource(p Placement) Placement {
	if p.inSource {
		return p
	}
	spans := make([]skeleton.Span, len(p.Spans))
	for i, s := range p.Spans {
		spans[i] = skeleton.Span{Start: d.view.SourceOffset(s.Start), End: d.view.SourceOffset(s.End)}
	}
	p.Spans, p.Edits, p.inSource = spans, d.view.Lift(p.Edits), true
	return p
}

// compose is text.Compose, which it spares the edits of first that lie before or after all of second.
func compose(first, second []text.Edit, result string) []text.Edit {
	if len(first) == 0 {
		return second
	}
	if len(second) == 0 {
		return first
	}
	from, grownAbove := 0, 0
	for from < len(first) && first[from].Start+grownAbove+len(first[from].New) < second[0].Start {
		grownAbove += growth(first[from])
		from++
	}
	to := from
	for grown := grownAbove; to < len(first) && first[to].Start+grown <= second[len(second)-1].End; to++ {
		grown += growth(first[to])
	}
	composed := text.Compose(shifted(first[from:to], grownAbove), second, result)
	return slices.Replace(first, from, to, shifted(composed, -grownAbove)...)
}

func growth(e text.Edit) int { return len(e.New) - (e.End - e.Start) }

// shifted returns a copy of the edits, moved by some bytes.
func shifted(edits []text.Edit, by int) []text.Edit { return appendShifted(nil, edits, by) }

func appendShifted(out, edits []text.Edit, by int) []text.Edit {
	for _, e := range edits {
		out = append(out, text.Edit{Start: e.Start + by, End: e.End + by, New: e.New})
	}
	return out
}

// rewinder returns a function that maps an offset after the edits to the offset before them.
func rewinder(edits []text.Edit) func(offset int) int {
	starts := make([]int, len(edits))
	grown := 0
	for i, e := range edits {
		starts[i] = e.Start + grown
		grown += growth(e)
	}
	return func(offset int) int {
		i := sort.SearchInts(starts, offset+1) - 1
		if i < 0 {
			return offset
		}
		if past := offset - starts[i] - len(edits[i].New); past >= 0 {
			return edits[i].End + past
		}
		return edits[i].Start
	}
}

// origins returns a function that maps an offset in the LF text, or in the source, to one in the original.
func (d *Document) origins(inSource bool) func(offset int) int {
	beforeDone := rewinder(d.done)
	if inSource {
		return beforeDone
	}
	d.text()
	beforePending := rewinder(d.pending)
	return func(offset int) int { return beforeDone(d.view.SourceOffset(beforePending(offset))) }
}

// numbering returns a function that gives the line of the original from which an offset in the LF
// text, or in the source, comes. It is quick for offsets near the last one.
func (d *Document) numbering(inSource bool) func(offset int) int {
	origin := d.origins(inSource)
	return func(offset int) int {
		offset = origin(offset)
		if offset > 0 && strings.HasPrefix(d.original[offset-1:], text.CRLF) {
			offset--
		}
		if c := &d.counted; offset >= c.offset {
			c.endings += text.CountEndings(d.original[c.offset:offset]).Total()
		} else {
			c.endings -= text.CountEndings(d.original[offset:c.offset]).Total()
		}
		d.counted.offset = offset
		return d.counted.endings + 1
	}
}

// LinesOf returns the lines of the original that a span of the LF text comes from.
func (d *Document) LinesOf(s skeleton.Span) LineRange {
	return newChoice(d, []skeleton.Span{s}, false).lines[0]
}

// hasMovedOn reports whether the original had old exactly, but not at the given place of the present
// text. An earlier edit has then changed the place that was meant, and this one only looks like it.
func (d *Document) hasMovedOn(old string, place skeleton.Span) bool {
	if !d.isEdited() {
		return false
	}
	origin := d.origins(false)
	was := skeleton.Span{Start: origin(place.Start), End: origin(place.End)}
	copies := d.base.InSource(Placement{Spans: exactCopies(d.base.text(), old, 0)}).Spans
	return len(copies) > 0 && !slices.ContainsFunc(copies, was.Overlaps)
}
