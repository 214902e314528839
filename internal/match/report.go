package match

import (
	"context"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/locate"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Bounds of what one call reports.
const (
	// fullFailures is the number of failures that are explained in full. Each costs a search.
	fullFailures = 3
	mostNotes    = 12
)

// report adds up the outcomes of a call's edits.
type report struct {
	failures     []Failure
	replaced     int
	loosest      slip.Kind
	notes        []wording.Phrase
	notesLeftOut int
}

// add records the outcome of the edit at an index, before the document moves on. subject starts each message about it.
func (r *report) add(index int, subject string, placed locate.Placement, refused *locate.Refusal) {
	if refused != nil {
		err := refused.Brief()
		if len(r.failures) < fullFailures {
			err = refused.Full()
		}
		r.failures = append(r.failures, Failure{Index: index, Err: err.About(subject)})
		return
	}
	if len(placed.Edits) > 0 {
		r.replaced += len(placed.Spans)
	}
	r.loosest = max(r.loosest, placed.Slip)
	for _, note := range placed.Notes {
		if len(r.notes) < mostNotes {
			r.notes = append(r.notes, wording.Say("%s%s", subject, note).Sentence())
		} else {
			r.notesLeftOut++
		}
	}
}

func (r *report) result(after string, edits []text.Edit) Result {
	notes := r.notes
	if r.notesLeftOut > 0 {
		notes = append(notes, wording.Say("Left out: %s of this kind.", text.Count(r.notesLeftOut, "more note")))
	}
	return Result{Text: after, Edits: edits, Replaced: r.replaced, Tier: r.loosest.Tier(), Notes: notes}
}

// failed returns the failures. A search that was cancelled finds nothing, so they then mean nothing.
func (r *report) failed(ctx context.Context) []Failure {
	if ctx.Err() != nil {
		return cancelled(ctx, r.failures[0].Index)
	}
	return r.failures
}

func cancelled(ctx context.Context, index int) []Failure {
	return []Failure{{Index: index, Err: fault.From(ctx.Err())}}
}
