package locate

import (
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/diagnose"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/match/substring"
	"github.com/filewright/filewright/internal/wording"
)

// miss is what a search learnt about an old text that has no place. Every field may be empty.
type miss struct {
	// turnedDown is a place that has the right characters.
	turnedDown *judge.Verdict
	// reason is why it was turned down, if that is not its own objection.
	reason wording.Phrase
	// newTextAt is a place that has the new text, but may not be the one that the edit means.
	newTextAt *judge.Verdict
}

// noMatch refuses the edit, with the nearest text as it is now.
func (s *search) noMatch(m miss) *Refusal {
	terms, name := s.doc.terms, s.doc.Name()
	var err *fault.Refusal
	switch {
	case s.doc.hasMovedOn(s.edit.Old, skeleton.Span{}):
		err = fault.New(fault.NoMatch, "%s is no longer in %s: an earlier edit of this call changes that text. Make the two one edit.", terms.Old, name)
	case s.edit.from > 0:
		err = fault.New(fault.NoMatch, "%s is not in %s after the text that ends on line %d.", terms.Old, name, s.doc.numbering(false)(s.edit.from-1))
	case chars.IsBlank(s.edit.New) && !s.edit.findOnly && m.turnedDown == nil:
		err = fault.New(fault.NoMatch, "%s is not in %s. If you deleted it before, there is nothing left to do.", terms.Old, name)
	case m.newTextAt != nil:
		err = fault.New(fault.NoMatch, "%s is not in %s. What stands at %s reads like %s, but may not be the place that you mean.",
			terms.Old, name, s.doc.LinesOf(m.newTextAt.Core()), terms.New)
	default:
		err = fault.New(fault.NoMatch, "%s is not in %s.", terms.Old, name)
	}
	return &Refusal{brief: err, explain: func(err *fault.Refusal) *fault.Refusal { return s.withNearest(err, m) }}
}

// withNearest adds to a refusal the text that is most like the old one, and how that differs.
func (s *search) withNearest(err *fault.Refusal, m miss) *fault.Refusal {
	if s.file.Source == "" {
		return err.Showing(wording.Plain(" The file is empty."))
	}
	number := s.doc.numbering(false)
	if part, found := s.asPartOfLine(); found && m.turnedDown == nil {
		lines := skeleton.Span{Start: s.file.LineAt(part.Start), End: s.file.LineAt(part.End-1) + 1}
		rows := diagnose.Rows(s.file, lines, lines.Start, part.Start-s.file.Start(lines.Start), number)
		return s.withNearestAt(err, lines, wording.Say(" A patch matches whole lines, and this is only a part of:\n%s", rows))
	}
	near, reason := s.nearestTo(m)
	if near == nil && m.newTextAt != nil {
		return err.Showing(wording.Plain(" Read the file and copy the text from it."))
	}
	if near == nil {
		return err.Showing(wording.Plain(" Nothing there is close to it. Check the path, then read the file and copy the text from it."))
	}
	difference, lines := near.FirstDifference(s.edit.Tolerance == Exact || m.turnedDown != nil), near.Shown()
	state := ""
	if s.doc.isEdited() {
		state = ", with the earlier edits made"
	}
	return s.withNearestAt(err, lines, wording.Say(" The nearest text is at %s. At line %d, %s%s. Copy from the file as it is%s:\n%s",
		s.doc.LinesOf(s.file.Bytes(lines.Start, lines.End)), number(s.file.Start(difference.Line)), difference.Describe(s.doc.terms.Old), reason, state,
		diagnose.Rows(s.file, lines, difference.Line, difference.Column, number)))
}

func (s *search) withNearestAt(err *fault.Refusal, lines skeleton.Span, detail wording.Phrase) *fault.Refusal {
	err = err.Showing(detail)
	places, _ := s.doc.Places(s.file.Bytes(lines.Start, lines.End))
	err.Nearest = &places[0]
	return err
}

// nearestTo returns the place to show for a miss, or nil, and in brackets why it was turned down if it was.
func (s *search) nearestTo(m miss) (_ *diagnose.Near, reason wording.Phrase) {
	switch {
	case m.turnedDown != nil && m.reason.IsZero():
		return diagnose.TurnedDown(m.turnedDown), wording.Say(" (%s)", m.turnedDown.Objection)
	case m.turnedDown != nil:
		return diagnose.TurnedDown(m.turnedDown), wording.Say(" (%s)", m.reason)
	}
	var except []skeleton.Span
	if m.newTextAt != nil {
		except = append(except, linesOf(m.newTextAt))
	}
	if s.edit.from > 0 {
		except = append(except, skeleton.Span{End: s.within.Start})
	}
	near := s.lookAround(except).Nearest()
	if near == nil && m.newTextAt != nil {
		near = s.lookAround(except[1:]).Nearest()
	}
	return near, wording.Phrase{}
}

// lookAround returns a search for what resembles the old text, outside some runs of lines.
func (s *search) lookAround(except []skeleton.Span) diagnose.Search {
	look := diagnose.Search{File: s.file, Readings: s.readings, Except: except}
	if s.edit.Line > 0 && !s.edit.isHunk {
		look.Expected = s.aroundLine(0)
	}
	return look
}

func linesOf(v *judge.Verdict) skeleton.Span {
	return skeleton.Span{Start: v.FirstLine(), End: v.LastLine() + 1}
}

// asPartOfLine finds the one copy of a hunk's old text that starts or ends inside a line.
func (s *search) asPartOfLine() (_ skeleton.Span, found bool) {
	part, source := chars.Trim(s.edit.Old), s.file.Source
	if !s.edit.isHunk || part == "" {
		return skeleton.Span{}, false
	}
	hits := substring.Find(source, part, 2)
	if len(hits) != 1 {
		return skeleton.Span{}, false
	}
	start, end := hits[0], hits[0]+len(part)
	beside := source[chars.LineStart(source, start):start] + source[end:chars.LineEnd(source, end)]
	return skeleton.Span{Start: start, End: end}, !chars.IsBlank(beside)
}

// refuseRewrite returns the refusal of an edit that has its place but cannot be written there, or else nil.
func (s *search) refuseRewrite(v *judge.Verdict, result rewrite.Result) *Refusal {
	if result.Objection != "" {
		refused := s.noMatch(miss{turnedDown: v, reason: wording.Plain(string(result.Objection))})
		refused.aboutDepth = result.Objection == rewrite.UnclearDepth
		return refused
	}
	if result.Rivals == nil {
		return nil
	}
	terms := s.doc.terms
	first, second := diagnose.Rivals(result.Rivals[0], result.Rivals[1])
	err := fault.New(fault.Ambiguous, "%s matches %s of %s loosely, and %s can be indented there in two ways.", terms.Old, s.doc.LinesOf(v.Core()), s.doc.Name(), terms.New).
		Try("send both with the file's own indentation, on the first line too").
		Showing(wording.Say(" It could be:\n%s\nor:\n%s", first, second))
	err.Places, _ = s.doc.Places(v.Core())
	return &Refusal{brief: err, aboutDepth: true}
}
