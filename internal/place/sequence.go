package place

import (
	"cmp"
	"context"
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// maxScanned bounds the work of one call on one file. Each edit that is not plain reads, and may
// parse, all of the text as the edits before it left it.
const maxScanned = 64 << 20

// Result is a text after edits.
type Result struct {
	Text string
	// Edits are the changes, against the text that was passed in.
	Edits []text.Edit
	// Tier is the loosest of match.Tiers that was needed.
	Tier  string
	Notes []wording.Phrase
	// Unquoted are the places that hold text which the caller did not send.
	Unquoted []Lines
}

// Lines are the lines from First to Last of the original text, which the edit at Index took for its place.
type Lines struct{ Index, First, Last int }

// Failure says why the edit at an index has no place.
type Failure struct {
	Index int
	Err   *fault.Refusal
}

// Apply makes checked edits in order, each on the result of the one before, or reports every one that fails.
// Their lines count in the original text: the one that is passed in, unless the file has an Original.
func Apply(ctx context.Context, file File, edits []Edit) (Result, []Failure) {
	s := newSequence(ctx, file)
	var failures []Failure
	for at := 0; at < len(edits) && ctx.Err() == nil; {
		run := edits[at : at+runLength(edits[at:])]
		for _, failure := range s.run(at, run) {
			failures = append(failures, s.inOriginalLines(failure, edits[failure.Index]))
		}
		if len(failures) > 0 && failures[len(failures)-1].Err.Code == fault.TooLarge {
			break
		}
		at += len(run)
	}
	if len(failures) > 0 {
		return Result{}, failures
	}
	return s.Result, nil
}

// runLength counts the edits that are made in one step: plain ones go to the matcher together.
func runLength(edits []Edit) int {
	for i, edit := range edits {
		if !edit.Plain() {
			return max(i, 1)
		}
	}
	return len(edits)
}

// sequence is a file with the edits that have been made so far.
type sequence struct {
	ctx  context.Context
	file File
	// earlier are the edits that have made the file of its Original.
	earlier []text.Edit
	Result
	scanned int
}

func newSequence(ctx context.Context, file File) *sequence {
	s := &sequence{ctx: ctx, file: file, Result: Result{Text: file.Text, Tier: exact()}}
	if file.Original != nil {
		s.earlier = text.Diff(file.Original.Text, file.Text)
	}
	return s
}

// run makes edits that runLength has grouped. index is that of the first.
func (s *sequence) run(index int, edits []Edit) []Failure {
	if edits[0].Plain() {
		return s.runPlain(index, edits)
	}
	if refusal := s.runOne(index, edits[0]); refusal != nil {
		return []Failure{{index, refusal.About(edits[0].Subject())}}
	}
	return nil
}

func (s *sequence) runPlain(index int, edits []Edit) []Failure {
	plain, lines := make([]match.Edit, len(edits)), s.sinceOriginal()
	for i, edit := range edits {
		plain[i] = edit.Edit
		plain[i].Line = lines.lineAfter(edit.Line)
	}
	result, misses := match.Apply(s.ctx, s.Text, plain, s.file.Options)
	var failures []Failure
	for _, miss := range misses {
		failures = append(failures, Failure{index + miss.Index, miss.Err})
	}
	if len(failures) > 0 {
		return failures
	}
	s.Notes = append(s.Notes, result.Notes...)
	s.advance(result.Edits, result.Text, result.Tier)
	return nil
}

// runOne makes an edit that is not plain.
func (s *sequence) runOne(index int, edit Edit) *fault.Refusal {
	if s.scanned > maxScanned {
		return fault.New(fault.TooLarge, "%s is too large for so many edits by span or symbol in one call. Send those from this one on in another.", s.file.Options.Name)
	}
	s.scanned += len(s.Text)
	p := newPage(s.ctx, s.file.Options, s.Text)
	found, refusal := s.locate(p, edit.target())
	if refusal != nil {
		return refusal
	}
	if edit.target().unquoted() {
		s.Unquoted = append(s.Unquoted, s.originalLines(index, p, found.span))
	}

	var edits []text.Edit
	isCell := edit.Symbol != "" && found.symbol == nil
	switch {
	case edit.keepsPlace() && isCell && p.at(found.span) == text.LF: // an empty cell has no line to keep
		edits = p.replace(found.span, joinLines(edit.Before, edit.After))
	case edit.keepsPlace():
		edits, refusal = p.around(&found, edit)
	case isCell:
		edits = p.replace(found.span, withFinalEnding(text.ToLF(edit.New)))
	case found.symbol == nil:
		edit.Old, edit.New, refusal = found.first.Reread(edit.New)
		edits = p.replaceSpan(&found, edit)
	case edit.DeletesSymbol():
		edits = p.deleteSymbol(found)
	default:
		edits = p.replaceSymbol(&found, edit.New)
	}
	if refusal != nil {
		return refusal
	}
	if warning, isThere := match.PlaceholderNote(p.at(found.span), text.ToLF(edit.New), wording.NewText); isThere {
		found.notes = append(found.notes, warning)
	}
	for _, note := range found.notes {
		if subject := edit.Subject(); subject != "" {
			note = wording.Say("%s%s", subject, note).Sentence()
		}
		s.Notes = append(s.Notes, note)
	}
	s.make(p, edits, found.tier)
	return nil
}

// locate finds a target, whose lines count in the original text, on the page of the current one.
func (s *sequence) locate(p *page, t Target) (spot, *fault.Refusal) {
	if t.Symbol == "" || s.file.Cells == nil {
		lines := s.sinceOriginal()
		t.Line, t.ThroughLine = lines.lineAfter(t.Line), lines.lineAfter(t.ThroughLine)
		return p.locate(t)
	}
	cell, err := s.file.Cells.Find(t.Symbol, t.Line)
	if err != nil {
		return spot{}, fault.From(err)
	}
	// The lines around a cell stand for JSON, so no edit has moved text across them.
	lines := s.sinceStart()
	first, next := lines.lineAfter(cell.FirstLine-1)+1, lines.lineAfter(cell.LastLine+1)
	return spot{span: span{lineOffset(p.text, first), lineOffset(p.text, next)}, tier: exact()}, nil
}

// make applies edits of a page, which shows the current text.
func (s *sequence) make(p *page, edits []text.Edit, tier string) {
	edits = p.view.Lift(edits)
	s.advance(edits, text.Apply(s.Text, edits), tier)
}

func (s *sequence) advance(edits []text.Edit, after, tier string) {
	if len(s.Edits) > 0 {
		edits = text.Compose(s.Edits, edits, after)
	}
	s.Text, s.Edits, s.Tier = after, edits, match.Looser(s.Tier, tier)
}

// inOriginalLines returns a failure whose line numbers the caller can send back. Those of the failure
// count in the text as earlier edits left it, so the edit is tried alone on the original.
func (s *sequence) inOriginalLines(failure Failure, edit Edit) Failure {
	if len(s.earlier)+len(s.Edits) == 0 || failure.Err.Code == fault.TooLarge {
		return failure
	}
	alone := newSequence(s.ctx, *cmp.Or(s.file.Original, &s.file)).run(failure.Index, []Edit{edit})
	if slices.ContainsFunc(alone, func(f Failure) bool { return f.Err.Code == failure.Err.Code }) {
		return alone[0]
	}
	failure.Err = failure.Err.Showing(wording.Plain("\nThat is in the text as the earlier edits of this call leave it."))
	return failure
}
