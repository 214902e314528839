package locate

import (
	"iter"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/diagnose"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
)

// This file answers "has the edit been made?" where the old text is gone. A caller who hears yes
// reports the change as done, so a wrong yes is worse than a wrong no. It is said only if the new
// text stands in the file, no other place is as near to the old text, and the caller's line agrees.

// applied is where the new text of an edit stands. The zero value is nowhere.
type applied struct {
	place *judge.Verdict
	// isCertain says that this is the place which the edit means.
	isCertain bool
}

func (s *search) alreadyApplied(place *judge.Verdict) *Refusal {
	err := fault.New(fault.AlreadyApplied, "%s is already in %s, at %s, so this change seems to have been made. Do not send it again.",
		s.doc.terms.New, s.doc.Name(), s.doc.LinesOf(place.Core()))
	err.Places, _ = s.doc.Places(place.Core())
	return Refuse(err)
}

// lineAgrees reports whether the caller named no line, or one near a place. The numbers of a patch are too
// often wrong to count, but its anchors do.
func (s *search) lineAgrees(place *judge.Verdict) bool {
	if s.edit.isHunk {
		return len(s.edit.Blocks) == 0 || slices.ContainsFunc(s.edit.Blocks, linesOf(place).Overlaps)
	}
	return s.edit.Line == 0 || s.doc.LinesOf(place.Core()).isNear(s.edit.Line)
}

// appliedIfLineAgrees refuses an edit whose only place has the new text already.
func (s *search) appliedIfLineAgrees(place *judge.Verdict) *Refusal {
	if s.lineAgrees(place) {
		return s.alreadyApplied(place)
	}
	return s.noMatch(miss{newTextAt: place})
}

// findApplied looks for the new text of an edit whose old text has no place. turnedDown is as in [judged].
func (s *search) findApplied(turnedDown *judge.Verdict) applied {
	if s.edit.findOnly {
		return applied{}
	}
	for _, r := range s.readings {
		places := s.placesOfNewText(r)
		if len(places) == 0 || hasRemainder(places[0]) {
			continue
		}
		place := places[0]
		if turnedDown != nil && turnedDown.Core() != place.Core() && turnedDown.Core().Covers(place.Core()) {
			return applied{} // what the edit removes is still there
		}
		return applied{place, s.lineAgrees(place) && !isDisabledSetting(place) && !s.hasRival(r, places, turnedDown)}
	}
	return applied{}
}

// placesOfNewText returns where the new text of a reading stands, if finding it says anything.
// A stock phrase does not, nor does a short text that is all over the file.
func (s *search) placesOfNewText(r *reading.Reading) []*judge.Verdict {
	back := r.Reversed()
	if back == nil || r.InString {
		return nil
	}
	candidates, _ := candidate.Find(s.ctx, s.file, back, s.within)
	var places []*judge.Verdict
	for _, c := range candidates {
		// Comments may differ there, unless they are what the edit changes.
		_, otherComments := c.CountStrays()
		lacksTheChange := otherComments > 0 && (!r.ChangesCode() || c.LacksChangedLine())
		if v := judge.Differences(c); v.Objection == "" && !lacksTheChange {
			places = append(places, v)
		}
	}
	if len(places) > 1 && s.edit.Line > 0 {
		places = slices.DeleteFunc(places, func(v *judge.Verdict) bool { return !s.doc.LinesOf(v.Core()).isNear(s.edit.Line) })
	}
	sharesMuch := chars.CommonEnds(r.Old.Whole.Text, r.New.Whole.Text) >= distinctive/2 && len(r.New.Lines) > 1
	if len(places) == 0 || len(places) > 1 && !s.edit.ReplaceAll && !sharesMuch || isStock(r, places[0]) {
		return nil
	}
	return places
}

// distinctive is the bytes of skeleton from which a text is unlikely to stand in a file by chance.
const distinctive = 24

// isTelling reports whether finding the new text at a place is strong evidence: it is long, or has a part of the old text.
func isTelling(r *reading.Reading, place *judge.Verdict) bool {
	const enoughShared = 4
	shared := chars.CommonEnds(r.Old.Whole.Text, r.New.Whole.Text)
	isWholeLines := !place.MidStart && !place.MidEnd
	return shared >= enoughShared || shared > 0 && isWholeLines || len(r.New.Whole.Text) >= distinctive
}

// isStock reports whether a new text is one that any file may have, such as "}" or "return nil".
func isStock(r *reading.Reading, place *judge.Verdict) bool {
	const shortestWord = 3
	code := r.New.Whole.Text
	if len(code) < distinctive && !strings.ContainsFunc(code, chars.IsWord) {
		return true
	}
	stockWords := strings.Fields("return pass break continue raise throw panic else end true false null nil none")
	startsStock := slices.Contains(stockWords, strings.ToLower(chars.FirstWord(chars.Trim(r.New.Source))))
	return !isTelling(r, place) && (startsStock || len(code) < shortestWord)
}

// isDisabledSetting reports whether a place is in a comment of a file of settings: "# port: 80" does not
// show that the port was set. In a program, package judge tells such code from the words of a comment.
func isDisabledSetting(place *judge.Verdict) bool {
	isSetting := strings.ContainsAny(place.File.In(place.Core()), ":=")
	return isSetting && !place.File.Language.Program && place.File.Around(place.Core().Start).Kind.IsComment()
}

// hasRival reports whether some other place is as near to the old text as those that have the new
// one. For "timeout: 30" to "timeout: 60", a line "timeout: 45" is: the caller may have meant that
// one and misremembered its value, and the "timeout: 60" be another key's.
func (s *search) hasRival(r *reading.Reading, places []*judge.Verdict, turnedDown *judge.Verdict) bool {
	const leastShare = 1.0 / 3
	var except []skeleton.Span
	for _, place := range places {
		except = append(except, linesOf(place))
	}
	if s.within != s.file.All() {
		except = append(except, skeleton.Span{End: s.within.Start}, skeleton.Span{Start: s.within.End, End: s.file.Count()})
	}
	kept := diagnose.Share(r.Old.Source, r.New.Source)
	isAsNear := func(other string) bool { return diagnose.Share(r.Old.Source, other) >= max(kept, leastShare) }
	// A rival may share the line, as in {"web": {"timeout": 45}, "db": {"timeout": 60}}.
	if len(places) == 1 && slices.ContainsFunc(restOfLines(places[0]), isAsNear) {
		return true
	}
	// The caller's line tells two places apart.
	isFartherFromLine := func(other skeleton.Span) bool {
		line := s.edit.Line
		return line > 0 && !s.edit.isHunk && s.doc.LinesOf(other).distanceTo(line) > s.doc.LinesOf(places[0].Core()).distanceTo(line)
	}
	for other := range s.linesThatStartAlike(r, except) {
		if diagnose.Share(r.Old.Source, s.file.In(other)) >= kept && !isFartherFromLine(other) {
			return true
		}
	}
	others := s.lookAround(except).All()
	if turnedDown != nil && turnedDown.Objection != judge.CommentedOut && !slices.ContainsFunc(except, linesOf(turnedDown).Overlaps) {
		others = append(others, diagnose.TurnedDown(turnedDown))
	}
	return slices.ContainsFunc(others, func(other *diagnose.Near) bool {
		span := s.file.Bytes(other.Lines().Start, other.Lines().End)
		if isFartherFromLine(span) {
			return false
		}
		// Where the edit keeps few words, "start_server(81)" is a rival for "start_sever(80)" although it shares few either.
		isMisspelt := kept < 0.5 && other.Score >= candidate.SimilarEnough
		return isMisspelt || isAsNear(s.file.In(span))
	})
}

// linesThatStartAlike serves a short new text that keeps the first word of an old line, as "x = 30" and
// "return None" may. That word may be all that ties it to the old text, and is too short or too common
// for package diagnose to search by. It yields the bytes of the lines that start with it, but for those excepted.
func (s *search) linesThatStartAlike(r *reading.Reading, except []skeleton.Span) iter.Seq[skeleton.Span] {
	const mostLines = 1000
	firstWord := func(line string) string { return chars.FirstWord(chars.TrimLeft(line)) }
	word := firstWord(r.Old.Source)
	isShort := !strings.Contains(chars.Trim(r.Old.Source), "\n") && len(r.New.Whole.Text) < distinctive
	return func(yield func(skeleton.Span) bool) {
		if !isShort || word == "" || word != firstWord(r.New.Source) {
			return
		}
		for line, count := 0, 0; line < s.file.Count() && count < mostLines; line++ {
			if !strings.HasPrefix(s.file.Key(line), word) || slices.ContainsFunc(except, skeleton.Span{Start: line, End: line + 1}.Overlaps) {
				continue
			}
			count++
			if span := s.file.Bytes(line, line+1); firstWord(s.file.In(span)) == word && !yield(span) {
				return
			}
		}
	}
}

// restOfLines returns what stands before a place on its first line, and after it on its last.
func restOfLines(place *judge.Verdict) []string {
	source, core := place.File.Source, place.Core()
	return []string{source[chars.LineStart(source, core.Start):core.Start], source[core.End:chars.LineEnd(source, core.End)]}
}

// hasRemainder reports whether, beside a place of the new text, the file has something like what the
// edit takes off that end. For "import os\nimport regexp" to "import os", a line "import regex"
// shows that the edit has not been made, and that its old text is out of date.
func hasRemainder(place *judge.Verdict) bool {
	const compared, mostSpace = 80, 8 * 80
	// The place is one of a reversed reading, whose Old is the edit's new text.
	head, tail, onlyRemoves := strings.Cut(place.Reading.New.Whole.Text, place.Reading.Old.Whole.Text)
	if !onlyRemoves {
		return false
	}
	head, tail = head[max(0, len(head)-compared):], tail[:min(len(tail), compared)]
	source, core := place.File.Source, place.Core()
	before := skeleton.Of(source[max(0, core.Start-mostSpace):core.Start], place.File.Language)
	after := skeleton.Of(source[core.End:min(len(source), core.End+mostSpace)], place.File.Language)
	isLike := func(removed, there string) bool {
		return removed != "" && skeleton.Similarity(removed, there) >= skeleton.AlikeEnough
	}
	return isLike(head, before[max(0, len(before)-len(head)):]) || isLike(tail, after[:min(len(after), len(tail))])
}
