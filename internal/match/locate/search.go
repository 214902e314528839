package locate

import (
	"context"
	"slices"
	"sort"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/wording"
)

// search runs the stages of a loose match for an edit that has no exact place.
type search struct {
	ctx      context.Context
	doc      *Document
	edit     Request
	readings []*reading.Reading
	file     *skeleton.Text
	// within is the lines in which the old text must start and end.
	within skeleton.Span
}

// newSearch does the first stage: it lists the readings.
func newSearch(ctx context.Context, doc *Document, edit Request) *search {
	s := &search{ctx: ctx, doc: doc, edit: edit, readings: readingsOf(doc, edit)}
	if edit.Tolerance == Similar || edit.isHunk {
		s.file = doc.Lines()
	} else {
		s.file = doc.linesFor(s.readings)
	}
	s.within = skeleton.Span{Start: s.file.LineAt(edit.from), End: s.file.Count()}
	return s
}

func readingsOf(doc *Document, edit Request) []*reading.Reading {
	if edit.isHunk {
		return reading.OfHunk(edit.Old, edit.New, doc.language)
	}
	return reading.Of(edit.Old, edit.New, doc.language)
}

// judged is the outcome of the second and third stage.
type judged struct {
	accepted []*judge.Verdict
	// turnedDown is the first place that has the right characters and was objected to, if there is one.
	turnedDown *judge.Verdict
	// partial says that there were too many places to look at them all.
	partial bool
}

func (j judged) hasPlaces() bool { return len(j.accepted) > 0 || j.partial }

// place finds the one place of the edit, forgiving what its tolerance allows.
func (s *search) place() (Placement, *Refusal) {
	found := s.byFormatting()
	if found.hasPlaces() {
		return s.placeAmong(found)
	}
	applied := s.findApplied(found.turnedDown)
	if applied.isCertain {
		return Placement{}, s.alreadyApplied(applied.place)
	}
	if s.edit.Tolerance == Similar && !s.edit.ReplaceAll {
		similar := s.bySimilarity()
		if similar.hasPlaces() {
			return s.placeAmong(similar)
		}
		if similar.turnedDown != nil {
			found.turnedDown = similar.turnedDown
		}
	}
	return Placement{}, s.noMatch(miss{turnedDown: found.turnedDown, newTextAt: applied.place})
}

// byFormatting returns the places of the first reading that has any.
func (s *search) byFormatting() judged {
	var turnedDown *judge.Verdict
	for _, r := range s.readings {
		found := s.judgeWithin(r, s.within)
		if found.partial && s.edit.Line > 0 { // of too many look-alikes, only those near the line matter
			if near := s.judgeWithin(r, s.aroundLine(2*len(r.Old.Lines)+lineSlack)); len(near.accepted) > 0 {
				found = near
			}
		}
		if found.hasPlaces() {
			return found
		}
		if turnedDown == nil {
			turnedDown = found.turnedDown
		}
	}
	return judged{turnedDown: turnedDown}
}

// judgeWithin finds the candidates of a reading in some lines, and judges each.
func (s *search) judgeWithin(r *reading.Reading, lines skeleton.Span) judged {
	candidates, complete := candidate.Find(s.ctx, s.file, r, lines)
	found := judged{partial: !complete}
	for _, c := range candidates {
		if c.Core().Start < s.edit.from {
			continue
		}
		v := judge.Place(c)
		if v.Objection == "" {
			found.accepted = append(found.accepted, v)
		} else if found.turnedDown == nil && !c.Unwrapped { // that one may differ in a comma, which is code
			found.turnedDown = v
		}
	}
	return found
}

// bySimilarity returns the best block of the first reading that has one, with those that come too close to it.
func (s *search) bySimilarity() judged {
	var turnedDown *judge.Verdict
	for _, r := range s.readings {
		candidates, complete := candidate.Similar(s.ctx, s.file, r, s.within)
		found := judged{partial: !complete}
		var best *judge.Verdict
		for _, c := range candidates {
			v := judge.Differences(c)
			found.accepted = append(found.accepted, v)
			if best == nil || v.Similarity > best.Similarity {
				best = v
			}
		}
		if best != nil && best.Objection != "" {
			turnedDown = best
		} else if found.hasPlaces() {
			return found
		}
	}
	return judged{turnedDown: turnedDown}
}

// aroundLine returns the lines of the present text within some reach of the edit's line.
func (s *search) aroundLine(reach int) skeleton.Span {
	number := s.doc.numbering(false)
	line := sort.Search(s.file.Count(), func(i int) bool { return number(s.file.Start(i)) >= s.edit.Line })
	start := min(s.within.End, max(s.within.Start, line-reach))
	return skeleton.Span{Start: start, End: max(start, min(s.within.End, line+reach+1))}
}

// placeAmong is the fourth stage: it chooses among the accepted places, and goes on with that one.
func (s *search) placeAmong(found judged) (Placement, *Refusal) {
	if s.edit.Tolerance == Exact || s.edit.ReplaceAll {
		return Placement{}, s.refuseLoose(found)
	}
	if found.partial && len(found.accepted) < 2 {
		return Placement{}, Refuse(fault.New(fault.Ambiguous, "%s is not in %s as sent, and too many places look like it to compare them all.",
			s.doc.terms.Old, s.doc.Name()).Try("copy the text exactly, with a neighbouring line that is unique"))
	}
	spans := make([]skeleton.Span, len(found.accepted))
	for i, v := range found.accepted {
		spans[i] = v.Core()
	}
	c := newChoice(s.doc, spans, false)
	c.partial = found.partial
	if i, picked := c.byLine(s.edit.Line); picked && !found.partial {
		return s.placeAt(found.accepted[i], true)
	}
	// A line that picks none of several places shows that the caller has them wrong.
	mayRank := !found.partial && (s.edit.Line == 0 || len(spans) == 1)
	if i, isClear := c.clearlyClosest(found.accepted); isClear && mayRank {
		return s.placeAt(found.accepted[i], false)
	}
	return Placement{}, c.ambiguous(s.edit.Line, false)
}

// refuseLoose refuses an edit that must match exactly, and matches only loosely.
func (s *search) refuseLoose(found judged) *Refusal {
	if len(found.accepted) == 0 {
		return s.noMatch(miss{turnedDown: found.turnedDown})
	}
	first := found.accepted[0]
	if applied := s.appliedOver(first, true); applied != nil && s.lineAgrees(applied) {
		return s.alreadyApplied(applied)
	}
	if s.edit.Tolerance == Exact {
		return s.noMatch(miss{turnedDown: first, reason: wording.Say("only formatting differs, which %s: false does not forgive", wording.Fuzzy)})
	}
	return s.noMatch(miss{turnedDown: first, reason: wording.Say("%s takes exact copies only", wording.ReplaceAll)})
}

// placeOnLinesOf treats an exact copy that starts inside a line's indentation as a match at another
// depth. handled is false if the edit should be written as it was sent after all.
func (s *search) placeOnLinesOf(copied skeleton.Span) (_ Placement, _ *Refusal, handled bool) {
	found := s.judgeWithin(s.readings[0], skeleton.Span{Start: s.file.LineAt(copied.Start), End: s.file.LineAt(copied.End-1) + 1})
	at := slices.IndexFunc(found.accepted, func(v *judge.Verdict) bool { return !v.MidStart })
	if at < 0 {
		return Placement{}, nil, false
	}
	placed, refused := s.placeAt(found.accepted[at], true)
	return placed, refused, refused == nil || refused.aboutDepth || refused.brief.Code == fault.AlreadyApplied
}

// placeAt is the last stage: it makes the edit at a place, unless it has been made already.
// picked says that the caller's line chose the place.
func (s *search) placeAt(v *judge.Verdict, picked bool) (Placement, *Refusal) {
	if s.edit.findOnly {
		return s.placement(v, rewrite.Result{}), nil
	}
	replacement, numberNotes := withoutCopiedNumbers(s.doc, s.edit, v.Span)
	if replacement != s.edit.New {
		s.edit.New = replacement
		s.readings = readingsOf(s.doc, s.edit)
		placed, refused := s.place()
		placed.Notes, placed.Slip = append(placed.Notes, numberNotes...), max(placed.Slip, slip.LineNumbers)
		return placed, refused
	}
	if refused := s.refuseRepeat(v, picked); refused != nil {
		return Placement{}, refused
	}
	if s.doc.hasMovedOn(s.edit.Old, v.Core()) {
		return Placement{}, s.noMatch(miss{})
	}
	result := rewrite.At(v)
	if result.Objection == "" && s.wouldFitAgain(v, result.Edits) {
		result.Objection = repeatedLines
	}
	if refused := s.refuseRewrite(v, result); refused != nil {
		return Placement{}, refused
	}
	if len(result.Edits) == 0 && s.edit.Old != s.edit.New {
		return Placement{}, s.appliedIfLineAgrees(v)
	}
	placed := s.placement(v, result)
	placed.Notes = append(placed.Notes, numberNotes...)
	return placed, nil
}

func (s *search) placement(v *judge.Verdict, result rewrite.Result) Placement {
	old, lines := s.doc.terms.Old, s.doc.LinesOf(v.Core())
	note := wording.Say("%s matched %s, ignoring differences in %s.", old, lines, v.Slips)
	if v.IsSimilar() {
		note = wording.Say("%s matched %s by similarity (%d%%); the lines that the edit leaves alone stay as the file has them.", old, lines, int(v.Similarity*100))
	}
	p := Placement{Spans: []skeleton.Span{v.Span}, Edits: result.Edits, Slip: max(v.Slips.Loosest(), slip.Whitespace), Notes: []wording.Phrase{note}, verdict: v}
	if len(result.Overwritten) > 0 {
		line := s.doc.numbering(false)(s.file.Start(result.Overwritten[0]))
		p.Notes = append(p.Notes, wording.Say("line %d differed from %s and is replaced all the same; check the diff.", line, old))
	}
	return p
}
