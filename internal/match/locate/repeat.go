package locate

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/slip"
	"github.com/filewright/filewright/internal/text"
)

// This file keeps an edit that is sent twice from changing the file twice. Tolerance makes that
// possible: once "a()" is wrapped in an if block, it still matches there but for its indentation.

const repeatedLines judge.Objection = "the lines repeat there, so only an exact copy shows that this was not done already"

// refuseRepeat refuses an edit whose old text may have this loose place only because the edit has
// been made. picked says that the caller's line chose the place.
func (s *search) refuseRepeat(v *judge.Verdict, picked bool) *Refusal {
	if place := s.appliedOver(v, picked); place != nil {
		return s.appliedIfLineAgrees(place)
	}
	twin := s.appliedAtTwin(v)
	if picked || twin == nil {
		return nil
	}
	terms, loose := s.doc.terms, s.doc.LinesOf(v.Core())
	err := fault.New(fault.Ambiguous, "%s matches %s of %s only loosely, and %s already stands at %s. So either the change has been made there, or it is still to be made here.",
		terms.Old, loose, s.doc.Name(), terms.New, s.doc.LinesOf(twin.Core())).Try("to make it here, copy the text exactly")
	if terms.Line != nil {
		err = err.Try("pass %s: %d", terms.Line, loose.First)
	}
	err.Places, _ = s.doc.Places(v.Core(), twin.Core())
	return Refuse(err)
}

// appliedOver returns a place of the new text that describes the old text's loose place better, or nil.
func (s *search) appliedOver(v *judge.Verdict, picked bool) *judge.Verdict {
	back := v.Reading.Reversed()
	if back == nil || s.edit.findOnly {
		return nil
	}
	var candidates []*candidate.Candidate
	if v.IsSimilar() {
		candidates, _ = candidate.Similar(s.ctx, s.file, back, s.within)
	} else {
		candidates, _ = candidate.Find(s.ctx, s.file, back, surroundings(v, len(back.Old.Whole.Text)))
	}
	for _, c := range candidates {
		// By similarity, the place where the edit was made may have lost its lead to a look-alike.
		lostItsLead := !picked && c.Similarity > v.Similarity
		if !lostItsLead && !c.Core().Overlaps(v.Core()) {
			continue
		}
		if made := judge.Differences(c); (made.Objection == "" || !c.Unwrapped) && supersedes(made, v) {
			return made
		}
	}
	return nil
}

// supersedes reports whether the new text describes a place better than the old text does.
func supersedes(made, unmade *judge.Verdict) bool {
	r := unmade.Reading
	switch {
	case r.OnlyFormats():
		return made.Objection == "" && isFormattedAsNew(made, unmade)
	case unmade.IsSimilar():
		// The old text may fit a part of what the edit has written about as well as the new one fits the whole.
		fitsMore := !unmade.Core().Covers(made.Core()) && made.Core().Covers(unmade.Core())
		return made.Similarity > unmade.Similarity || fitsMore && made.Similarity+candidate.SimilarMargin > unmade.Similarity
	case r.Old.Unwrapped().Text == r.New.Unwrapped().Text && made.Slips.Has(slip.Wrapping) && !unmade.Slips.Has(slip.Wrapping):
		return false // the edit wraps the statement anew, and the file has it the old way
	case !made.Core().Covers(unmade.Core()):
		return false
	case r.ChangesCode():
		return true
	}
	// The edit changes comments, which either text may differ in and still match.
	_, straysOfNew := made.CountStrays()
	_, straysOfOld := unmade.CountStrays()
	return straysOfNew <= straysOfOld && !made.LacksChangedLine()
}

// isFormattedAsNew is supersedes for an edit of formatting, both of whose texts match the place.
func isFormattedAsNew(made, unmade *judge.Verdict) bool {
	blanksOfNew, _ := made.CountStrays()
	blanksOfOld, _ := unmade.CountStrays()
	addedLines := len(unmade.Reading.New.Lines) - len(unmade.Reading.Old.Lines)
	if blanksOfNew != blanksOfOld {
		blanksAreGone := addedLines < 0 && blanksOfNew < blanksOfOld && !hasBlankEdge(unmade)
		blanksAreThere := addedLines > 0 && blanksOfNew == 0 && made.Depths.SameDepths()
		return blanksAreGone || blanksAreThere
	}
	isIndentedAsNew := addedLines >= 0 && made.Depths.SameDepths() && !unmade.Depths.SameDepths()
	isWrappedAsNew := unmade.Slips.Has(slip.Wrapping) && !made.Slips.Has(slip.Wrapping) && made.Slips.Within(unmade.Slips)
	return isIndentedAsNew || isWrappedAsNew
}

// hasBlankEdge reports whether the old text starts or ends with a blank line that the file has.
// An edit that removes it has then not been made, wherever else blank lines differ.
func hasBlankEdge(v *judge.Verdict) bool {
	return slices.ContainsFunc([]int{0, len(v.Reading.Old.Lines) - 1}, func(line int) bool {
		_, inFile := v.PairOf(line)
		return inFile && v.Reading.Old.IsBlank(line)
	})
}

// appliedAtTwin returns another place that has the new text, if the old text would have matched
// there better than at v. Sent for the first time, the edit would then have been made there.
func (s *search) appliedAtTwin(v *judge.Verdict) *judge.Verdict {
	r := v.Reading
	if strings.Contains(r.Old.Whole.Text, r.New.Whole.Text) { // the new text stands wherever the old one does
		return nil
	}
	places := s.placesOfNewText(r)
	if len(places) == 0 {
		return nil
	}
	twin := places[0]
	isExact := strings.Contains(s.file.In(s.file.Bytes(twin.FirstLine(), twin.LastLine()+1)), strings.Trim(s.edit.New, "\n"))
	wasCloser := isExact || twin.Slips.Beats(v.Slips)
	if !wasCloser || !isTelling(r, twin) || twin.Core().Overlaps(v.Core()) {
		return nil
	}
	return twin
}

// wouldFitAgain reports whether the old text would still fit its place after the edits, with nothing
// to show that they had been made. That happens when they take away one of several equal lines.
func (s *search) wouldFitAgain(v *judge.Verdict, edits []text.Edit) bool {
	r := v.Reading
	newHoldsOld := strings.Contains(r.New.Unwrapped().Text, r.Old.Unwrapped().Text) || strings.Contains(r.New.Whole.Text, r.Old.Whole.Text)
	if len(edits) == 0 || v.IsSimilar() || newHoldsOld { // then appliedOver can tell
		return false
	}
	lines := surroundings(v, len(r.Old.Unwrapped().Text))
	part := s.file.Bytes(lines.Start, lines.End)
	holdsSkippedText := part.End-part.Start > 4*len(r.Old.Source)+2*candidate.ScoutMargin
	if holdsSkippedText || !part.Covers(skeleton.Span{Start: edits[0].Start, End: edits[len(edits)-1].End}) {
		return false
	}
	after := skeleton.New(text.Apply(s.file.In(part), shifted(edits, -part.Start)), s.file.Language)
	changed := skeleton.Span{Start: v.Span.Start - part.Start, End: len(after.Source) - (part.End - v.Span.End)}
	again, _ := candidate.Find(s.ctx, after, r, after.All())
	return slices.ContainsFunc(again, func(c *candidate.Candidate) bool {
		return c.Core().Overlaps(changed) && judge.Differences(c).Objection == ""
	})
}

// surroundings returns the lines of a place with enough on both sides to hold size bytes of code.
func surroundings(v *judge.Verdict, size int) skeleton.Span {
	code := v.File.Code()
	return skeleton.Span{
		Start: max(0, code.LineOf(code.Start(v.FirstLine())-size-1)),
		End:   min(v.File.Count(), code.LineOf(code.Start(v.LastLine()+1)+size)+1),
	}
}
