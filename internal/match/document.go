package match

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// document is a text under a run of edits. They are placed in its LF form, and gather in pending
// until flush gives them the source's line endings.
type document struct {
	opts     Options
	terms    terms
	lang     *language
	lines    *index    // of lf, if it has been needed
	lexer    *lexer    // likewise
	base     *document // as it was before the first edit
	original string
	source   string      // original with done applied
	done     []text.Edit // against original
	view     *text.LFView
	pending  []text.Edit // against view.Text
	lf       string      // view.Text with pending applied
	last     []text.Edit // against lf; made only when the text is needed again
	counted  struct{ offset, lines int }
}

// terms are the words with which messages refer to the parts of a request.
type terms struct {
	old, new string
	// takesLine says that the request can name a line; narrow is how else to single out a place.
	takesLine bool
	narrow    string
}

func editTerms() terms {
	return terms{old: "oldText", new: "newText", takesLine: true, narrow: "add neighbouring text to oldText"}
}

// orLine returns the words that offer to pick a place by its line.
func (t terms) orLine(line int) string {
	if !t.takesLine {
		return ""
	}
	return fmt.Sprintf(" or pass line: %d", line)
}

func newDocument(content string, opts Options) *document {
	view := text.NewLFView(content)
	return &document{opts: opts, terms: editTerms(), original: content, source: content, view: view, lf: view.Text}
}

// fork returns a document that takes edits without changing d.
func (d *document) fork() *document {
	fork := *d
	fork.base, fork.lexer = d, nil
	return &fork
}

// name returns what messages call the file.
func (d *document) name() string {
	if d.opts.Name == "" {
		return "the file"
	}
	return text.QuoteName(text.Clip(d.opts.Name, 300))
}

// text returns the present text with LF endings.
func (d *document) text() string {
	if d.view == nil {
		d.view = text.NewLFView(d.source)
		d.lf, d.lines, d.lexer = d.view.Text, nil, nil
	}
	if len(d.last) > 0 {
		d.lf, d.lines = text.Apply(d.lf, d.last), nil
		if d.lexer != nil {
			d.lexer = d.lexer.after(d.lf, d.last[0].Start)
		}
		d.pending, d.last = compose(d.pending, d.last, d.lf), nil
	}
	return d.lf
}

func (d *document) language() *language {
	if d.lang == nil {
		d.lang = languageOf(d.opts.Name, d.original)
	}
	return d.lang
}

// index returns the index of the present text.
func (d *document) index() *index {
	if source := d.text(); d.lines == nil {
		d.lines = d.indexParts([]span{{0, len(source)}})
	}
	return d.lines
}

// indexParts returns an index of some runs of lines of the present text.
func (d *document) indexParts(parts []span) *index {
	x := newPartialIndex(d.text(), d.language(), parts)
	if d.lexer == nil {
		d.lexer = newLexer(x.text, x.lang)
	}
	x.lexer = d.lexer
	return x
}

func (d *document) edited() bool { return len(d.done)+len(d.pending)+len(d.last) > 0 }

// movedOn reports whether the original had old exactly, but not at the given place of the present
// text. An earlier edit has then changed the place that was meant, and this one only looks like it.
func (d *document) movedOn(old string, place span) bool {
	if !d.edited() {
		return false
	}
	origin := d.origins(false)
	was := span{origin(place.start), origin(place.end)}
	hits := occurrences(d.base.text(), old)
	return len(hits) > 0 && !slices.ContainsFunc(hits, func(at int) bool {
		return was.overlaps(span{d.base.view.SourceOffset(at), d.base.view.SourceOffset(at + len(old))})
	})
}

func (d *document) apply(p placement) {
	if p.literal {
		d.commit(p.edits)
		return
	}
	d.text()
	d.last = p.edits
	if slices.ContainsFunc(p.edits, func(e text.Edit) bool { return strings.Contains(e.New, text.CR) }) {
		d.flush() // the LF text must hold no CR
	}
}

// flush carries the gathered edits into source.
func (d *document) flush() {
	if len(d.pending) > 0 {
		d.text()
	}
	edits := d.pending
	if len(edits) == 0 {
		edits = d.last
	}
	d.pending, d.last = nil, nil
	if len(edits) > 0 {
		d.commit(d.view.Lift(edits))
	}
}

func (d *document) commit(edits []text.Edit) {
	d.source = text.Apply(d.source, edits)
	d.done = compose(d.done, edits, d.source)
	d.view = nil
}

// lift returns the placement with offsets and endings of the source. The document must have no edit pending.
func (d *document) lift(p placement) placement {
	if p.literal {
		return p
	}
	spans := make([]span, len(p.spans))
	for i, s := range p.spans {
		spans[i] = span{d.view.SourceOffset(s.start), d.view.SourceOffset(s.end)}
	}
	p.spans, p.edits, p.literal = spans, d.view.Lift(p.edits), true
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
	from, growth := 0, 0
	for from < len(first) && first[from].Start+growth+len(first[from].New) < second[0].Start {
		growth += len(first[from].New) - (first[from].End - first[from].Start)
		from++
	}
	var touched []text.Edit
	to := from
	for grown := growth; to < len(first) && first[to].Start+grown <= second[len(second)-1].End; to++ {
		e := first[to]
		touched = append(touched, text.Edit{Start: e.Start + growth, End: e.End + growth, New: e.New})
		grown += len(e.New) - (e.End - e.Start)
	}
	return slices.Replace(first, from, to, shifted(text.Compose(touched, second, result), -growth)...)
}

// shifted moves the edits, in place.
func shifted(edits []text.Edit, by int) []text.Edit {
	for i := range edits {
		edits[i].Start += by
		edits[i].End += by
	}
	return edits
}

// rewinder returns a function that maps an offset after the edits to the offset before them.
func rewinder(edits []text.Edit) func(offset int) int {
	starts := make([]int, len(edits))
	growth := 0
	for i, e := range edits {
		starts[i] = e.Start + growth
		growth += len(e.New) - (e.End - e.Start)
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

// origins returns a function that maps an offset in the LF text, or in the source if literal, to one in the original.
func (d *document) origins(literal bool) func(offset int) int {
	beforeDone := rewinder(d.done)
	if literal {
		return beforeDone
	}
	d.text()
	beforePending := rewinder(d.pending)
	return func(offset int) int { return beforeDone(d.view.SourceOffset(beforePending(offset))) }
}

// lineAt returns the line of the original that an offset in the LF text comes from.
func (d *document) lineAt(offset int) int { return d.originalLine(d.origins(false)(offset)) }

// linesOf returns the lines of the original that a span of the LF text comes from.
func (d *document) linesOf(s span) lineRange { return newChoice(d, []span{s}, false).lines[0] }

// originalLine returns the line of an offset in the original. It is quick for offsets near the last one.
func (d *document) originalLine(offset int) int {
	if offset > 0 && strings.HasPrefix(d.original[offset-1:], text.CRLF) {
		offset--
	}
	if c := &d.counted; offset >= c.offset {
		c.lines += text.CountEndings(d.original[c.offset:offset]).Total()
	} else {
		c.lines -= text.CountEndings(d.original[offset:c.offset]).Total()
	}
	d.counted.offset = offset
	return d.counted.lines + 1
}
