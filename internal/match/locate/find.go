package locate

import (
	"context"
	"slices"
	"sort"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// This file has the ways into the package besides [Edit]: for a text that is only looked for, and for a hunk.

// Found is the place of a text that was only looked for.
type Found struct {
	Placement
	doc  *Document
	sent string
}

// Find places the old text of a request at or after an offset of the document, which must have had no edit.
// The one span of the result counts in the document's content.
func Find(ctx context.Context, doc *Document, request Request, after int) (Found, *Refusal) {
	request.Old = text.ToLF(WithoutBOM(request.Old))
	request.New, request.findOnly = request.Old, true
	if request.Old == "" {
		return Found{}, Refuse(fault.New(fault.InvalidArgument, "%s is empty, which names no place in %s.", doc.terms.Old, doc.Name()))
	}
	request.from = sort.Search(len(doc.text()), func(offset int) bool { return doc.view.SourceOffset(offset) >= after })
	placed, refused := placeText(ctx, doc, request)
	if refused != nil {
		return Found{}, refused
	}
	if placed.verdict != nil {
		placed.Spans[0] = asSent(placed.verdict, request.from)
	}
	return Found{Placement: doc.InSource(placed), doc: doc, sent: request.Old}, nil
}

// asSent returns the span of a loose place with as much around it as an exact copy would have:
// the first line's indentation and the line breaks at its ends only if the text came with those.
func asSent(v *judge.Verdict, from int) skeleton.Span {
	span := v.Span
	if !v.Reading.StartsLine && v.Reading.Old.Indent(0) == "" {
		span.Start = v.Core().Start
	}
	if v.Reading.EndsLine {
		span.End = min(len(v.File.Source), span.End+1)
	}
	span.Start = max(span.Start, from)
	return span
}

// Reread returns the found text and a new text that was sent with it, without the slips of copying
// that the found text had.
func (f Found) Reread(replacement string) (old, _ string, _ *Refusal) {
	if f.verdict == nil {
		return f.sent, replacement, nil
	}
	readings := reading.Of(f.sent, text.ToLF(replacement), f.doc.language)
	r := readings[slices.IndexFunc(readings, func(r *reading.Reading) bool { return r.OldText == f.verdict.Reading.OldText })]
	if r.Flaw == reading.UnclearEscapes {
		return "", "", Refuse(fault.New(fault.NoMatch, "%s is not in %s as sent: %s.", f.doc.terms.Old, f.doc.Name(), rewrite.UnclearEscapes).
			Try("send both texts as they are to stand in the file"))
	}
	return r.OldText, r.NewText, nil
}

// HunkAtCopies places a hunk at its exact copies, of which there must be one.
func HunkAtCopies(doc *Document, old, replacement string, copies []skeleton.Span) (Placement, *Refusal) {
	edit := Request{Old: old, New: replacement, isHunk: true}
	placed, refused := placeCopies(doc, edit, copies, false)
	if refused == nil {
		placed.Notes = append(placed.Notes, repeatNotes(doc, edit, placed.Spans[0])...)
	}
	return placed, refused
}

// HunkWithin places a hunk within some lines, with its formatting forgiven. found is false, with no
// refusal, if it has no place there.
func HunkWithin(ctx context.Context, doc *Document, hunk Request, lines skeleton.Span) (_ Placement, _ *Refusal, found bool) {
	s := newHunkSearch(ctx, doc, hunk, lines)
	places := s.byFormatting()
	if !places.hasPlaces() {
		return Placement{}, nil, false
	}
	placed, refused := s.placeAmong(places)
	return placed, refused, true
}

// Hunk is HunkWithin for the last place to look: it refuses a hunk that has no place there.
func Hunk(ctx context.Context, doc *Document, hunk Request, lines skeleton.Span) (Placement, *Refusal) {
	return newHunkSearch(ctx, doc, hunk, lines).place()
}

func newHunkSearch(ctx context.Context, doc *Document, hunk Request, lines skeleton.Span) *search {
	hunk.isHunk = true
	s := newSearch(ctx, doc, hunk)
	s.within = lines
	return s
}

// FirstLine returns the line of the first place of a text, exact or but for formatting, however many it has.
func FirstLine(ctx context.Context, doc *Document, old string) (line int, found bool) {
	old = text.ToLF(WithoutBOM(old))
	if old == "" {
		return 0, false
	}
	if copies := exactCopies(doc.text(), old, 0); len(copies) > 0 {
		return doc.LinesOf(copies[0]).First, true
	}
	if places := newSearch(ctx, doc, Request{Old: old, New: old}).byFormatting().accepted; len(places) > 0 {
		return doc.LinesOf(places[0].Core()).First, true
	}
	return 0, false
}
