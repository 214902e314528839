// Package locate finds the one place of one edit in a document, or refuses it.
//
// It looks for exact copies itself (exact.go). Failing those it runs the stages of a loose match
// (search.go), chooses among the places that they accept (choice.go), and makes sure that the edit
// has not been made already (applied.go).
package locate

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Tolerance says what may differ between an edit's old text and the file.
type Tolerance int

const (
	// Formatting forgives whitespace, typography, escaping, line numbers and comment lines, but never code.
	Formatting Tolerance = iota
	// Exact forgives line endings and a BOM only.
	Exact
	// Similar also forgives code lines that the edit leaves alone.
	Similar
)

// Request is one edit.
type Request struct {
	Old, New   string
	ReplaceAll bool
	// Line chooses among several places. It counts from 1 in the document's original; 0 is none.
	Line      int
	Tolerance Tolerance
	// Blocks are the runs of lines that the anchors of a hunk name. Only a new text in one of them
	// shows that the hunk has been made.
	Blocks []skeleton.Span

	from     int  // the offset in the LF text before which no place may start
	isHunk   bool // the texts are whole lines, and Line is only what a patch claims
	findOnly bool // New is Old
}

// Placement is where one edit goes, and what it changes there.
type Placement struct {
	Spans []skeleton.Span
	Edits []text.Edit
	// Slip is the loosest that was forgiven.
	Slip  slip.Kind
	Notes []wording.Phrase

	// inSource says that the offsets count in the document's source, and not in its LF text.
	inSource bool
	verdict  *judge.Verdict // of a loose place
}

// Refusal is why an edit has no place.
type Refusal struct {
	brief *fault.Refusal
	// explain adds what costs a search, such as the nearest text. It may be nil.
	explain func(*fault.Refusal) *fault.Refusal
	// aboutDepth says that the place is clear, and only the indentation of the new lines is not.
	aboutDepth bool
}

// Refuse returns a refusal that has nothing more to explain.
func Refuse(err *fault.Refusal) *Refusal { return &Refusal{brief: err} }

// Full returns the error with all its details. It must be called before the document changes.
func (r *Refusal) Full() *fault.Refusal {
	if r.explain == nil {
		return r.brief
	}
	return r.explain(r.brief)
}

// Brief returns the error with its cause and places only.
func (r *Refusal) Brief() *fault.Refusal {
	const longest = 200
	cause := r.brief.Cause.Map(func(s string) string { return text.Clip(s, longest) })
	return &fault.Refusal{Code: r.brief.Code, Cause: cause, Places: r.brief.Places}
}

const bom = "\uFEFF"

// WithoutBOM returns s without a byte order mark at its start.
func WithoutBOM(s string) string { return strings.TrimPrefix(s, bom) }

// Edit places an edit in the document as it is now.
func Edit(ctx context.Context, doc *Document, edit Request) (Placement, *Refusal) {
	if edit.Old != bom { // one inside the file can be removed
		edit.Old = WithoutBOM(edit.Old)
	}
	edit.New = WithoutBOM(edit.New)
	if edit.Old == "" {
		return fillEmpty(doc, edit.New)
	}
	if placed, refused, handled := placeEndings(doc, edit); handled {
		return placed, refused
	}
	edit.Old, edit.New = InLF(edit.Old, edit.New)
	placed, refused := placeText(ctx, doc, edit)
	if refused != nil {
		return Placement{}, refused
	}
	if note, found := PlaceholderNote(edit.Old, edit.New, doc.terms.New); found {
		placed.Notes = append(placed.Notes, note)
	}
	return placed, nil
}

// InLF returns an edit's texts with LF endings. A lone CR in the new text is content, unless the old one's lines end so too.
func InLF(old, replacement string) (_, _ string) {
	if text.CountEndings(old).CR > 0 {
		return text.ToLF(old), text.ToLF(replacement)
	}
	return text.ToLF(old), strings.ReplaceAll(replacement, text.CRLF, text.LF)
}

// fillEmpty handles an empty old text, which names a place only in an empty file.
func fillEmpty(doc *Document, replacement string) (Placement, *Refusal) {
	if doc.text() != "" {
		return Placement{}, Refuse(fault.New(fault.InvalidArgument, "%s is empty, which names no place in %s.", doc.terms.Old, doc.Name()).
			Try("to insert, send a neighbouring line as %s and repeat it in %s", doc.terms.Old, doc.terms.New))
	}
	doc.flush()
	return Placement{Spans: []skeleton.Span{{}}, Edits: rewrite.Difference("", replacement, 0), inSource: true}, nil
}

// placeText places an edit with LF endings. An exact copy always beats a loose one.
func placeText(ctx context.Context, doc *Document, edit Request) (placed Placement, refused *Refusal) {
	if copies := copiesOf(doc.text(), edit); len(copies) > 0 {
		placed, refused = placeExactly(ctx, doc, edit, copies)
	} else {
		placed, refused = newSearch(ctx, doc, edit).place()
	}
	if refused == nil && edit.Line > 0 && !edit.ReplaceAll {
		if lines := doc.LinesOf(placed.Spans[0]); !lines.isNear(edit.Line) {
			placed.Notes = append(placed.Notes, wording.Say("%s is at %s, and not near line %d; check that this is the place.", doc.terms.Old, lines, edit.Line))
		}
	}
	return placed, refused
}
