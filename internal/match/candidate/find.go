package candidate

import (
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
)

// Limits that keep a search linear in a file full of look-alikes.
const (
	maxHits = 2000
	// spareBytes may be compared beyond a few passes over the file.
	spareBytes = 1 << 20
	// maxPairedLines bounds the lines of all candidates together.
	maxPairedLines = 1 << 14
)

// Find returns every place within some lines of the file that has the characters of the reading's
// old text, in order. complete is false if there were too many to look at.
func Find(ctx context.Context, file *skeleton.Text, r *reading.Reading, lines skeleton.Span) (found []*Candidate, complete bool) {
	f := finder{ctx: ctx, file: file, reading: r, lines: lines, budget: spareBytes + 4*len(file.Source)}
	found, complete = f.find(file.Whole, r.Old.Whole)
	if !complete || r.InString || r.Old.Code().Text == "" {
		return found, complete
	}

	// Again without comment lines, which one side may lack or word differently.
	if len(r.Old.Lines) > 1 && (file.Code() != file.Whole || r.Old.Code() != r.Old.Whole) {
		var more []*Candidate
		more, complete = f.find(file.Code(), r.Old.Code())
		more = slices.DeleteFunc(more, func(c *Candidate) bool {
			_, comments := c.CountStrays()
			return comments == 0 || slices.ContainsFunc(found, func(first *Candidate) bool { return first.Span.Overlaps(c.Span) })
		})
		found = append(found, more...)
		slices.SortStableFunc(found, func(a, b *Candidate) int { return a.Span.Start - b.Span.Start })
	}
	if !complete || len(found) > 0 || !file.Language.Program || r.Old.Unwrapped().Text == "" {
		return found, complete
	}

	// And last without the commas and backslashes that come with a line break.
	if file.Unwrapped() != file.Code() || r.Old.Unwrapped() != r.Old.Code() {
		found, complete = f.find(file.Unwrapped(), r.Old.Unwrapped())
		for _, c := range found {
			c.Unwrapped = true
		}
	}
	return found, complete
}

type finder struct {
	ctx     context.Context
	file    *skeleton.Text
	reading *reading.Reading
	lines   skeleton.Span
	budget  int // the bytes that may still be compared
}

// find returns the places where have, a skeleton of the file, holds want, the same kind of skeleton of the old text.
func (f *finder) find(have, want *skeleton.Skeleton) (found []*Candidate, complete bool) {
	hits := have.Find(want.Text, have.Start(f.lines.Start), have.Start(max(f.lines.Start, f.lines.End)), maxHits)
	for i, hit := range hits {
		// Two places are always looked at, however long: they show that the edit is ambiguous.
		tooCostly := f.budget < 0 && i > 1 || len(found) > 1 && len(found)*len(f.reading.Old.Lines) > maxPairedLines
		if tooCostly || f.ctx.Err() != nil {
			return found, false
		}
		f.budget -= f.file.End(have.LineOf(hit+len(want.Text)-1)) - f.file.Start(have.LineOf(hit))
		if c := f.at(have, want, hit); c != nil {
			found = append(found, c)
		}
	}
	return found, len(hits) < maxHits
}

// at lays the old text over one hit. It returns nil if that starts or ends where the old text cannot.
func (f *finder) at(have, want *skeleton.Skeleton, hit int) *Candidate {
	hitEnd := hit + len(want.Text)
	first, last := have.LineOf(hit), have.LineOf(hitEnd-1)
	start, startsWhole := f.file.OffsetOf(first, hit-have.Start(first))
	end, endsWhole := f.file.OffsetOf(last, hitEnd-have.Start(last))
	if !startsWhole || !endsWhole {
		return nil
	}
	c := &Candidate{
		Reading: f.reading, File: f.file, Span: f.file.Trimmed(skeleton.Span{Start: start, End: end}),
		MidStart: hit > have.Start(first), MidEnd: hitEnd < have.Start(last+1),
	}
	if !c.edgesHold(want) {
		return nil
	}
	c.pairLines(have, want, hit)
	c.widen()
	return c
}

// edgesHold reports whether the place starts and ends between tokens, and at the edge of a line
// where the old text shows one.
func (c *Candidate) edgesHold(want *skeleton.Skeleton) bool {
	r, source := c.Reading, c.File.Source
	splitsStart := splitsToken(source[:c.Span.Start], source[c.Span.Start:], c.File.Language)
	splitsEnd := splitsToken(source[:c.Span.End], source[c.Span.End:], c.File.Language)
	if r.InString {
		inString := c.File.Around(c.Span.Start).Kind == lang.String && c.File.Around(c.Span.End).Kind == lang.String
		return inString && !splitsStart && !splitsEnd
	}
	// "  g(1)  " is padded, and " g(1)" follows a word; only "  g(1)" is indented.
	indent := chars.Indent(r.Old.Lines[0])
	padded := len(r.Old.Lines) == 1 && !r.EndsLine && chars.IsSpace(chars.Last(r.Old.Lines[0]))
	indented := indent != "" && indent != " " && !padded
	mustStartLine := r.StartsLine || indented || want.LineOf(0) > 0
	mustEndLine := r.EndsLine || want.LineOf(len(want.Text)-1) < len(r.Old.Lines)-1
	if c.MidStart && (mustStartLine || splitsStart) {
		return false
	}
	return !c.MidEnd || !mustEndLine && !splitsEnd
}

// splitsToken reports whether one token or one qualified name runs from before into after.
func splitsToken(before, after string, language *lang.Language) bool {
	x, y := chars.Last(before), chars.First(after)
	switch {
	case chars.IsWord(x) && chars.IsWord(y), chars.IsCombining(y), x == '\\':
		return true
	case chars.IsOperator(x) && chars.IsOperator(y):
		return x != '>' // "<a><b>" is two tags
	case chars.IsWord(y): // "self.|size", "max-|width", "$|size"
		return strings.ContainsRune(".-$@", x)
	case chars.IsWord(x) && y == '$':
		return language.DollarInWords
	case chars.IsWord(x): // "10|.5"
		return (y == '.' || y == '-') && chars.IsWord(chars.First(after[1:]))
	}
	return false
}
