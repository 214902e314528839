// Package rewrite is the last stage of a loose match. It makes the difference between the old and
// the new text in the file's own lines, so that what the edit leaves alone keeps its bytes.
package rewrite

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// The objections of this stage: the place is the right one, but the edit cannot be made there as it was sent.
const (
	UnseenLine     judge.Objection = "the edit would remove or strand a line that it does not show"
	PartOfLine     judge.Objection = "the edit shows only a part of that line, and would damage the rest"
	UnclearDepth   judge.Objection = "the indentation that the new lines should get there is unclear"
	UnclearEscapes judge.Objection = "the edit is escaped once too often, and it is unclear which escapes the new lines mean"
)

// Result is what an edit does at its place, or why it does nothing.
type Result struct {
	// Edits are minimal, and count in the file's text.
	Edits []text.Edit
	// Overwritten are lines of the file that differed in code from the old text where the edit changes it.
	Overwritten []int
	Objection   judge.Objection
	// Rivals, if set, are two ways to indent the new text that are equally sound.
	Rivals [][]string
}

// At works out the edit at a place to which there is no objection.
func At(v *judge.Verdict) Result {
	changes := changesOf(v.Candidate)
	if objection := objectionTo(v.Candidate, changes); objection != "" {
		return Result{Objection: objection}
	}
	decision := v.Depths.Decide(originsOf(v.Candidate, changes))
	switch {
	case decision.Lines == nil:
		return Result{Objection: UnclearDepth}
	case decision.Rival != nil:
		return Result{Rivals: [][]string{decision.Lines, decision.Rival}}
	}
	place := reachingLineEnd(v.Candidate, changes)
	w := writer{place: place, lines: decision.Lines, next: place.FirstLine(), plain: typographyUndone(v)}
	if place.MidStart && len(w.lines) > 0 && !chars.IsBlank(w.lines[0]) {
		w.lines[0] = chars.TrimLeft(w.lines[0])
	}
	for _, c := range changes {
		w.write(c)
	}
	w.copyUpTo(place.LastLine() + 1)
	span, result := withEdges(place, w.out)
	return Result{Edits: Difference(place.File.In(span), result, span.Start), Overwritten: w.overwritten}
}

// writer builds the lines that take the place of the candidate's.
type writer struct {
	place       *candidate.Candidate
	lines       []string // the new text at the file's indentation
	plain       *strings.Replacer
	out         []string
	next        int // the first line of the file that is not yet in out
	overwritten []int
}

func (w *writer) copyUpTo(line int) {
	for ; w.next < line; w.next++ {
		w.out = append(w.out, w.place.File.In(w.place.Part(w.next, w.next+1)))
	}
}

// write adds the file's lines up to a change, and then what the change makes of its own.
func (w *writer) write(c change) {
	pairs, at := w.place.PairsIn(c.OldStart, c.OldEnd)
	lines := slices.Clone(w.lines[c.NewStart:c.NewEnd])
	// between is the file's lines between the pairs on both sides. It may hold some that the old text does not show.
	between := skeleton.Span{Start: w.next, End: w.place.LastLine() + 1}
	if at > 0 {
		between.Start = max(w.next, w.place.Pairs[at-1].FileEnd)
	}
	if after := at + len(pairs); after < len(w.place.Pairs) {
		between.End = w.place.Pairs[after].File
	}
	var replaced skeleton.Span
	if len(pairs) > 0 {
		replaced = skeleton.Span{Start: pairs[0].File, End: pairs[len(pairs)-1].FileEnd}
	} else {
		line := w.insertionPoint(lines, between)
		replaced = skeleton.Span{Start: line, End: line}
	}

	isRevision := c.inPlace || c.isOneForOne()
	if len(pairs) == 1 && isRevision {
		lines = []string{w.revised(c, pairs[0], strings.Join(lines, "\n"))}
	} else {
		for i, line := range lines {
			lines[i] = w.plain.Replace(line)
		}
		w.noteOverwritten(pairs)
	}
	w.keepHardBreaks(lines, pairs)
	if !isRevision || len(pairs) != 1 {
		lines = w.withoutRepeats(lines, replaced, between)
	}
	w.copyUpTo(replaced.Start)
	w.out, w.next = append(w.out, lines...), max(w.next, replaced.End)
}

func (w *writer) noteOverwritten(pairs []candidate.Pair) {
	for _, p := range pairs {
		if w.place.IsSimilar() && w.place.Reading.Old.Key(p.Old) != w.place.File.Key(p.File) {
			w.overwritten = append(w.overwritten, p.File)
		}
	}
}

// keepHardBreaks gives the lines that replace some pairs the two spaces with which those end in
// Markdown. They are a line break, which an edit that never saw them did not ask to remove.
// If the number of lines changes, only the break after the last has a place.
func (w *writer) keepHardBreaks(lines []string, pairs []candidate.Pair) {
	if !w.place.File.Language.HardBreaks || len(lines) == 0 || len(pairs) == 0 {
		return
	}
	if len(lines) != len(pairs) {
		lines, pairs = lines[len(lines)-1:], pairs[len(pairs)-1:]
	}
	for i, p := range pairs {
		have := w.place.File.In(w.place.Part(p.FileEnd-1, p.FileEnd))
		isBreak := strings.HasSuffix(have, "  ") && !chars.IsBlank(have)
		unseen := chars.Trailing(w.place.Reading.Old.Lines[p.OldEnd-1]) == chars.Trailing(lines[i])
		if isBreak && unseen && !chars.IsBlank(lines[i]) {
			lines[i] = chars.TrimRight(lines[i]) + chars.Trailing(have)
		}
	}
}

// insertionPoint chooses where new lines go among lines of the file that the old text does not show.
// That is above them all, since a comment belongs to what follows it.
func (w *writer) insertionPoint(lines []string, unseen skeleton.Span) int {
	at := unseen.Start
	if at >= unseen.End || at == 0 || len(lines) == 0 {
		return at
	}
	last := chars.Trim(lines[len(lines)-1])
	if strings.HasPrefix(last, "@") || strings.HasPrefix(last, "#[") {
		return unseen.End // an annotation must touch what follows
	}
	if w.belongsBelow(lines, at-1, unseen.End) {
		for at < unseen.End && w.place.File.IsBlank(at) {
			at++
		}
	}
	return at
}

// belongsBelow reports whether new lines go with the file's line below a blank gap, rather than the one above it.
func (w *writer) belongsBelow(lines []string, above, below int) bool {
	file, first, last := w.place.File, lines[0], lines[len(lines)-1]
	if chars.IsBlank(first) || !file.IsLine(below) || chars.Indent(first) != file.Indent(below) {
		return false
	}
	isLike := func(line string, other int) bool {
		return skeleton.Similarity(skeleton.Of(line, file.Language), file.Key(other)) >= skeleton.AlikeEnough
	}
	comments := file.Language.CommentLines()
	leavesBlock := len(chars.Indent(first)) < len(file.Indent(above))
	return leavesBlock || comments.Next(chars.Trim(last)) || isLike(last, below) && !isLike(first, above)
}

// withoutRepeats drops new lines that the file has already, unseen by the old text, just above or
// below the replaced ones. So an edit that adds a comment which is there does not double it.
func (w *writer) withoutRepeats(lines []string, replaced, between skeleton.Span) []string {
	file := w.place.File
	standAt := func(lines []string, at int) bool {
		return slices.EqualFunc(lines, file.Keys(at, at+len(lines)), func(line, key string) bool { return skeleton.Of(line, file.Language) == key })
	}
	if n := replaced.Start - between.Start; n > 0 && n <= len(lines) && standAt(lines[:n], between.Start) {
		lines = lines[n:]
	}
	n := between.End - replaced.End
	switch {
	case n <= 0 || n > len(lines):
	case standAt(lines[len(lines)-n:], replaced.End):
		return lines[:len(lines)-n]
	case replaced.Start == replaced.End && standAt(lines[:n], replaced.End):
		w.copyUpTo(between.End)
		return lines[n:]
	}
	return lines
}

// withEdges returns the bytes of the file that the lines replace, and the text for them.
func withEdges(place *candidate.Candidate, lines []string) (skeleton.Span, string) {
	span, result, source := place.Span, strings.Join(lines, "\n"), place.File.Source
	if len(place.Reading.New.Lines) > 0 {
		span, result = withSpaceBeside(place, result)
	}
	switch {
	case len(lines) > 0 || place.MidStart:
	case strings.HasPrefix(source[span.End:], "\n"): // whole lines go, with their line break
		span.End++
	case !place.MidEnd && span.Start > 0: // the last line has none of its own
		span.Start--
	}
	return span, result
}

// withSpaceBeside settles the whitespace beside a match inside a line. It stays as the file has
// it, unless only one of the two texts has any there.
func withSpaceBeside(place *candidate.Candidate, result string) (skeleton.Span, string) {
	span, source, r := place.Span, place.File.Source, place.Reading
	padded := chars.IsSpace(chars.Last(r.Old.Lines[len(r.Old.Lines)-1]))
	if place.MidStart {
		before, after := r.Old.Indent(0), r.New.Indent(0)
		addsSpace := before == "" && !r.New.IsBlank(0) && !chars.IsSpace(chars.Last(source[:span.Start]))
		dropsSpace := before != "" && after == "" && !padded && !r.EndsLine && !chars.IsWord(chars.First(result))
		if addsSpace {
			result = after + result
		} else if dropsSpace {
			span.Start = len(strings.TrimRight(source[:span.Start], " \t"))
		}
	}
	wouldDouble := chars.IsSpace(chars.First(source[span.End:])) && !r.New.IsBlank(len(r.New.Lines)-1)
	if place.MidEnd && (padded || wouldDouble) {
		result = strings.TrimRight(result, " \t")
		if r.New.Source == "" {
			span.End = len(source) - len(strings.TrimLeft(source[span.End:], " \t"))
		}
	}
	return span, result
}
