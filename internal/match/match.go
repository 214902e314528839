package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/hunk"
	"github.com/filewright/filewright/internal/match/locate"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Tolerance says what may differ between an edit's old text and the file.
type Tolerance = locate.Tolerance

const (
	// Formatting forgives whitespace, typography, escaping, line numbers and comment lines, but never code.
	Formatting = locate.Formatting
	// Exact forgives line endings and a BOM only.
	Exact = locate.Exact
	// Similar also forgives code lines that the edit leaves alone.
	Similar = locate.Similar
)

// Edit replaces Old with New.
type Edit struct {
	Old, New string
	// ReplaceAll changes every exact copy of Old, left to right.
	ReplaceAll bool
	// Line chooses among several places. It counts from 1 in the text before the first edit; 0 is none.
	Line      int
	Tolerance Tolerance
	// Number is how messages refer to this edit; 0 means that it is the call's only one.
	Number int
}

// Hunk replaces whole lines, and has hints of where.
type Hunk = hunk.Hunk

// Options apply to all edits of a call.
type Options struct {
	// Name is the file's display path. It appears in messages.
	Name string
	// Language is that of the content. If it is nil, Name and the content's first line tell it.
	Language *lang.Language
	// FirstOfSeveral takes the first of several exact places instead of failing.
	FirstOfSeveral bool
}

// Result is the text after all edits.
type Result struct {
	Text string
	// Edits are the minimal changes, against the content that was passed in.
	Edits []text.Edit
	// Replaced counts the places changed.
	Replaced int
	// Tier is the loosest tier used: one of Tiers.
	Tier string
	// Notes are whole sentences for the caller.
	Notes []wording.Phrase
}

// Failure says why one edit has no place.
type Failure struct {
	// Index is the edit's position in the list.
	Index int
	// Err has a cause that starts with "edit N: " for a numbered edit. Only the first few failures
	// of a call have remedies, details and the nearest text.
	Err *fault.Refusal
}

// Tiers returns every value of Result.Tier, from strict to loose.
func Tiers() []string { return slip.Tiers() }

// Looser returns the looser of two tiers. The empty string is stricter than any.
func Looser(a, b string) string {
	if tiers := Tiers(); slices.Index(tiers, b) > slices.Index(tiers, a) {
		return b
	}
	return a
}

// Apply makes the edits in order, each on the result of the one before. If that fails but each has
// a separate place in content, those places are used. Otherwise it reports every failing edit.
//
// content has its real line endings and no BOM, and need not be valid UTF-8.
func Apply(ctx context.Context, content string, edits []Edit, opts Options) (Result, []Failure) {
	original := opts.document(content, termsOf(wording.OldText, wording.Line, wording.ReplaceAll))
	result, failures := inSequence(ctx, original.Fork(), edits)
	if len(failures) == 0 || len(edits) == 1 || ctx.Err() != nil {
		return result, failures
	}
	result, own, separate := inOriginal(ctx, original, content, edits)
	if separate && isSubset(own, failures) { // the other failures go away once these are mended
		return result, own
	}
	return Result{}, failures
}

// ApplyHunks places every hunk in content, forgiving formatting as Apply does, and reports every one
// that has no place. Anchors, line numbers and the order of the hunks choose among equal places.
//
// content has no BOM, and is empty or ends in a line ending.
func ApplyHunks(ctx context.Context, content string, hunks []Hunk, opts Options) (Result, []Failure) {
	placer := hunk.NewPlacer(ctx, opts.document(content, hunk.Terms()), hunks)
	var r report
	for i, h := range hunks {
		if ctx.Err() != nil {
			return Result{}, cancelled(ctx, i)
		}
		subject := ""
		if h.Label != "" {
			subject = h.Label + ": "
		}
		placed, refused := placer.Place(i)
		r.add(i, subject, placed, refused)
	}
	if len(r.failures) > 0 {
		return Result{}, r.failed(ctx)
	}
	edits := placer.Edits()
	return r.result(text.Apply(content, edits), edits), nil
}

// PlaceholderNote warns if replacement has a line such as "// ... rest unchanged" where code of old is
// removed. The note calls replacement by the term. Apply and ApplyHunks add it themselves.
func PlaceholderNote(old, replacement string, term wording.Term) (_ wording.Phrase, found bool) {
	return locate.PlaceholderNote(old, replacement, wording.Say("%s", term))
}

func (o Options) document(content string, terms locate.Terms) *locate.Document {
	language := o.Language
	if language == nil {
		language = lang.Of(o.Name, content)
	}
	return locate.NewDocument(content, locate.Settings{Name: o.Name, Language: language, Terms: terms, FirstOfSeveral: o.FirstOfSeveral})
}

func termsOf(old, line, all wording.Term) locate.Terms {
	return locate.Terms{
		Old: wording.Say("%s", old), New: wording.Say("%s", wording.NewText),
		Widen: wording.Say("add neighbouring text to %s", old), Line: line, All: all,
	}
}

func (e Edit) request() locate.Request {
	return locate.Request{Old: e.Old, New: e.New, ReplaceAll: e.ReplaceAll, Line: e.Line, Tolerance: e.Tolerance}
}

// subject returns the words with which a message about the edit starts.
func (e Edit) subject() string {
	if e.Number <= 0 {
		return ""
	}
	return fmt.Sprintf("edit %d: ", e.Number)
}

// inSequence places each edit in the result of those before it.
func inSequence(ctx context.Context, doc *locate.Document, edits []Edit) (Result, []Failure) {
	var r report
	for i, edit := range edits {
		if ctx.Err() != nil {
			return Result{}, cancelled(ctx, i)
		}
		placed, refused := locate.Edit(ctx, doc, edit.request())
		r.add(i, edit.subject(), placed, refused)
		if refused == nil {
			doc.Apply(placed)
		}
	}
	if len(r.failures) > 0 {
		return Result{}, r.failed(ctx)
	}
	return r.result(doc.Result()), nil
}

// inOriginal places every edit in the unchanged content. separate tells whether no two of the places found overlap.
func inOriginal(ctx context.Context, doc *locate.Document, content string, edits []Edit) (_ Result, _ []Failure, separate bool) {
	var r report
	var spans []skeleton.Span
	var changes []text.Edit
	for i, edit := range edits {
		if ctx.Err() != nil {
			return Result{}, nil, false
		}
		placed, refused := locate.Edit(ctx, doc, edit.request())
		r.add(i, edit.subject(), placed, refused)
		placed = doc.InSource(placed)
		spans, changes = append(spans, placed.Spans...), append(changes, placed.Edits...)
	}
	slices.SortFunc(spans, func(a, b skeleton.Span) int { return a.Start - b.Start })
	for i := 1; i < len(spans); i++ {
		if spans[i].Start < spans[i-1].End || spans[i].Start == spans[i-1].Start {
			return Result{}, nil, false
		}
	}
	if len(r.failures) > 0 {
		return Result{}, r.failed(ctx), true
	}
	slices.SortStableFunc(changes, func(a, b text.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(changes); i++ {
		if changes[i].Start < changes[i-1].End { // a loose edit may take the space or the line break beside its place
			return Result{}, nil, false
		}
	}
	return r.result(text.Apply(content, changes), changes), nil, true
}

// isSubset reports whether every edit that fails in some also fails in all.
func isSubset(some, all []Failure) bool {
	return !slices.ContainsFunc(some, func(f Failure) bool {
		_, found := slices.BinarySearchFunc(all, f.Index, func(other Failure, index int) int { return other.Index - index })
		return !found
	})
}
