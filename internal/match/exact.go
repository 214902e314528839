package match

import (
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

const bom = "\uFEFF"

func withoutBOM(s string) string { return strings.TrimPrefix(s, bom) }

// maxGrowth bounds how much longer the edits of a call may make a text, in bytes.
const maxGrowth = 1 << 30

// spansOf returns the ranges of the given size that start at hits; if separate, only those that
// do not overlap, from left to right.
func spansOf(hits []int, size int, separate bool) []span {
	spans := make([]span, 0, len(hits))
	for _, at := range hits {
		if !separate || len(spans) == 0 || at >= spans[len(spans)-1].end {
			spans = append(spans, span{at, at + size})
		}
	}
	return spans
}

// placeCopies places an edit at exact copies of its old text: all of them, or the one that is meant.
// change turns one copy at offset 0 into the new text.
func placeCopies(doc *document, edit Edit, hits []int, change []text.Edit, literal bool) (placement, *refusal) {
	if len(hits) > maxPlaces && !edit.ReplaceAll {
		return placement{}, refuse(fault.Ambiguous, "%s matches more than %d places in %s. To pick one, %s.", doc.terms.old, maxPlaces, doc.name(), doc.terms.narrow)
	}
	spans := spansOf(hits, len(edit.Old), edit.ReplaceAll)
	growth := max(len(doc.lf), len(doc.source)) - len(doc.original) + len(spans)*(len(edit.New)-len(edit.Old))
	if edit.ReplaceAll && (len(hits) > maxPlaces || len(spans)*len(change) > maxPlaces || growth > maxGrowth) {
		return placement{}, refuse(fault.TooLarge, "replaceAll would make more than %d changes in %s or add more than %s to it. Send a longer oldText.",
			maxPlaces, doc.name(), text.Size(maxGrowth))
	}
	p := placement{spans: spans, literal: literal}
	if len(spans) > 1 && !edit.ReplaceAll {
		c := newChoice(doc, spans, literal)
		i, ok := c.byLine(edit.Line)
		if !ok && (!doc.opts.FirstOfSeveral || edit.Line > 0) {
			return p, c.ambiguous(edit.Line, true)
		}
		if !ok {
			p.notes = append(p.notes, c.tookFirst())
		}
		p.spans = spans[i : i+1]
	}
	p.edits = make([]text.Edit, 0, len(p.spans)*len(change))
	for _, s := range p.spans {
		for _, e := range change {
			p.edits = append(p.edits, text.Edit{Start: s.start + e.Start, End: s.start + e.End, New: e.New})
		}
	}
	return p, nil
}

// placeEndings handles an edit that is about line endings themselves, and reports whether it was one.
func placeEndings(doc *document, edit Edit) (p placement, refused *refusal, handled bool) {
	before, after := text.CountEndings(edit.Old), text.CountEndings(edit.New)
	onlyEndings := edit.Old != edit.New && text.ToLF(edit.Old) == text.ToLF(edit.New)
	sameKinds := (before.LF > 0) == (after.LF > 0) && (before.CRLF > 0) == (after.CRLF > 0) && (before.CR > 0) == (after.CR > 0)
	hasCR := before.CR+before.CRLF > 0
	if !onlyEndings && (!hasCR || sameKinds && before.CR == 0) {
		return p, nil, false
	}
	doc.flush()
	if hits := occurrences(doc.source, edit.Old); hasCR && len(hits) > 0 {
		p, refused = placeCopies(doc, edit, hits, difference(edit.Old, edit.New), true)
		return p, refused, true
	}
	if before.CR > after.CR && !onlyEndings {
		// Read as a line ending, the CR would take the file's newlines with it.
		return p, refuse(fault.NoMatch, "oldText holds a carriage return (CR), and %s does not have that text with one. "+
			"If it was to be removed, it is gone already; otherwise send oldText without it.", doc.name()), true
	}
	edit.Old = text.ToLF(edit.Old)
	hits := occurrences(doc.text(), edit.Old)
	if !onlyEndings || len(hits) == 0 {
		return p, nil, false
	}
	if p, refused = placeCopies(doc, edit, hits, nil, false); refused != nil {
		return p, refused, true
	}
	p = doc.lift(p)
	for _, s := range p.spans {
		p.edits = append(p.edits, shifted(difference(doc.source[s.start:s.end], edit.New), s.start)...)
	}
	return p, nil, true
}

// difference returns the minimal edits that turn before into after: lines that stay are left out,
// and so are the bytes with which a run of changed lines starts and ends.
func difference(before, after string) []text.Edit {
	if before == after {
		return nil
	}
	if !strings.Contains(before, text.LF) || !strings.Contains(after, text.LF) {
		return []text.Edit{narrowed(before, text.Edit{End: len(before), New: after})}
	}
	edits := text.Diff(before, after)
	for i, e := range edits {
		edits[i] = narrowed(before, e)
	}
	return edits
}

// narrowed returns an edit of s without the characters that it would write over themselves.
func narrowed(s string, e text.Edit) text.Edit {
	old := s[e.Start:e.End]
	head := commonPrefix(old, e.New)
	tail := commonSuffix(old[head:], e.New[head:])
	return text.Edit{Start: e.Start + head, End: e.End - tail, New: e.New[head : len(e.New)-tail]}
}

// commonPrefix returns the length of the whole characters with which a and b start.
func commonPrefix(a, b string) int {
	n := text.CommonPrefix(a, b)
	for n > 0 && (n < len(a) && !utf8.RuneStart(a[n]) || n < len(b) && !utf8.RuneStart(b[n])) {
		n--
	}
	return n
}

// commonSuffix returns the length of the whole characters with which a and b end.
func commonSuffix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && !utf8.RuneStart(a[len(a)-n]) {
		n--
	}
	return n
}
