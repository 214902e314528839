package match

import (
	"context"
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// tier ranks the ways of matching, from strict to loose.
type tier int

const (
	tierExact tier = iota
	tierWhitespace
	tierIndentation
	tierBlankLines
	tierTypography
	tierEscapes
	tierLineNumbers
	tierComments
	tierWrapping
	tierSimilar
)

// Tiers returns every value of Result.Tier, from strict to loose.
func Tiers() []string {
	return []string{
		tierExact: "exact", tierWhitespace: "whitespace", tierIndentation: "indentation",
		tierBlankLines: "blank_lines", tierTypography: "typography", tierEscapes: "escapes",
		tierLineNumbers: "line_numbers", tierComments: "comments", tierWrapping: "wrapping", tierSimilar: "similar",
	}
}

// span is a range of bytes.
type span struct{ start, end int }

// placement is where one edit goes and what it changes there.
type placement struct {
	spans []span
	edits []text.Edit
	// literal says that the offsets count in the document's source, not in its LF text.
	literal bool
	tier    tier
	notes   []string
}

// refusal is why an edit has no place. The details cost a search, so they are worked out only if shown.
type refusal struct {
	code    fault.Code
	summary string
	details func() string
}

// miss is the refusal of the edit at an index.
type miss struct {
	index int
	*refusal
}

const (
	detailedFailures = 3
	maxMessage       = 3200
	maxShortMessage  = 200
	maxNotes         = 12
)

func refuse(code fault.Code, format string, args ...any) *refusal {
	return &refusal{code: code, summary: fmt.Sprintf(format, args...)}
}

func cancelled(ctx context.Context) *refusal {
	err := fault.From(ctx.Err())
	return &refusal{code: err.Code, summary: err.Message()}
}

// settled returns the refusal with its details worked out, before the document moves on.
// earlier counts the refusals before it; a long list keeps only its first details.
func (r *refusal) settled(earlier int) *refusal {
	switch {
	case earlier >= detailedFailures:
		return &refusal{code: r.code, summary: text.Clip(r.summary, maxShortMessage)}
	case r.details == nil:
		return r
	}
	return &refusal{code: r.code, summary: text.Clip(r.summary+r.details(), maxMessage)}
}

func explain(ctx context.Context, misses []miss, label func(index int) string) []Failure {
	if ctx.Err() != nil {
		misses = []miss{{misses[0].index, cancelled(ctx)}}
	}
	failures := make([]Failure, len(misses))
	for i, m := range misses {
		message := strings.ToValidUTF8(m.settled(i).summary, "\uFFFD")
		failures[i] = Failure{Index: m.index, Code: m.code, Message: label(m.index) + message}
	}
	return failures
}

// summary adds up the placements of a call.
type summary struct {
	replaced int
	tier     tier
	notes    []string
	unshown  int
}

func (s *summary) add(p placement, label string) {
	if len(p.edits) > 0 {
		s.replaced += len(p.spans)
	}
	s.tier = max(s.tier, p.tier)
	for _, note := range p.notes {
		if len(s.notes) == maxNotes {
			s.unshown++
			continue
		}
		note = strings.ToValidUTF8(label+note, "\uFFFD")
		if !strings.HasPrefix(note, "old") && !strings.HasPrefix(note, "new") { // argument names keep their case
			note = strings.ToUpper(note[:1]) + note[1:]
		}
		s.notes = append(s.notes, note)
	}
}

func (s *summary) result(after string, edits []text.Edit) Result {
	notes := s.notes
	if s.unshown > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s of this kind.", text.Count(s.unshown, "more note")))
	}
	return Result{Text: after, Edits: edits, Replaced: s.replaced, Tier: Tiers()[s.tier], Notes: notes}
}
