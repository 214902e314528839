package locate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/diagnose"
	"github.com/filewright/filewright/internal/match/judge"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// lineSlack is how far from a place the line that picks it may be.
	lineSlack = 3
	// placesShown bounds the places in a message, and placesKept those in an error's data.
	placesShown = 8
	placesKept  = 100
)

// LineRange is a run of lines that count from 1, both ends included.
type LineRange struct{ First, Last int }

// distanceTo returns how many lines a line lies outside the range.
func (r LineRange) distanceTo(line int) int { return max(0, r.First-line, line-r.Last) }

func (r LineRange) isNear(line int) bool { return r.distanceTo(line) <= lineSlack }

func (r LineRange) String() string {
	if r.First == r.Last {
		return fmt.Sprintf("line %d", r.First)
	}
	return fmt.Sprintf("lines %d-%d", r.First, r.Last)
}

// choice is several places for one edit.
type choice struct {
	doc      *Document
	spans    []skeleton.Span
	inSource bool        // the spans count in the source, and not in the LF text
	lines    []LineRange // of each span, in the original
	partial  bool        // there are more places than these
}

func newChoice(doc *Document, spans []skeleton.Span, inSource bool) choice {
	c := choice{doc: doc, spans: spans, inSource: inSource, lines: make([]LineRange, len(spans))}
	number := doc.numbering(inSource)
	// Two passes keep the line counter moving forward when the places overlap.
	for i, s := range spans {
		c.lines[i].First = number(s.Start)
	}
	for i, s := range spans {
		c.lines[i].Last = max(c.lines[i].First, number(max(s.Start, s.End-1)))
	}
	return c
}

// byLine returns the only place that covers the line, else the only one that starts there, else the only one near it.
func (c choice) byLine(line int) (index int, picked bool) {
	if line <= 0 {
		return 0, false
	}
	for _, fits := range []func(LineRange) bool{
		func(r LineRange) bool { return r.distanceTo(line) == 0 },
		func(r LineRange) bool { return r.First == line },
		func(r LineRange) bool { return r.isNear(line) },
	} {
		if first := slices.IndexFunc(c.lines, fits); first >= 0 && !slices.ContainsFunc(c.lines[first+1:], fits) {
			return first, true
		}
	}
	return 0, false
}

// clearlyClosest returns the place that starts at the line whose number was copied with the text,
// or else the one that beats all the others. verdicts has one for each span.
func (c choice) clearlyClosest(verdicts []*judge.Verdict) (index int, isClear bool) {
	for i, v := range verdicts {
		if v.Reading.CopiedLine == c.lines[i].First && !v.MidStart {
			return i, true
		}
		if beats(v, verdicts[index]) {
			index = i
		}
	}
	best := verdicts[index]
	return index, !slices.ContainsFunc(verdicts, func(other *judge.Verdict) bool { return other != best && !beats(best, other) })
}

func beats(v, other *judge.Verdict) bool {
	if v.IsSimilar() {
		return v.Similarity >= other.Similarity+candidate.SimilarMargin
	}
	return v.Slips.Beats(other.Slips)
}

// starts lists the lines on which the places start, from the given one on: "lines 2, 10 and 3 more".
func (c choice) starts(from int) string {
	var numbers []string
	for _, r := range c.lines[from:min(len(c.lines), from+placesShown)] {
		numbers = append(numbers, strconv.Itoa(r.First))
	}
	list := strings.Join(numbers, ", ")
	if more := len(c.lines) - from - len(numbers); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	if len(numbers) == 1 {
		return "line " + list
	}
	return "lines " + list
}

func (c choice) tookFirst() wording.Phrase {
	return wording.Say("%s occurs %d times; the first, at line %d, is changed and not the rest, at %s.",
		c.doc.terms.Old, len(c.spans), c.lines[0].First, c.starts(1))
}

func (c choice) text() string {
	if c.inSource {
		return c.doc.source
	}
	return c.doc.text()
}

// places returns the first places as an error's data.
func (c choice) places() []fault.Place {
	const longest = 2000
	places := make([]fault.Place, min(len(c.spans), placesKept))
	for i := range places {
		start := text.Clip(c.text()[c.spans[i].Start:c.spans[i].End], longest)
		// The copy lets go of the file, which may be large.
		places[i] = fault.Place{FirstLine: c.lines[i].First, LastLine: c.lines[i].Last, Text: strings.Clone(strings.ToValidUTF8(start, "\uFFFD"))}
	}
	return places
}

// Places returns spans of the LF text as an error's data, and as a list such as "lines 2, 10".
func (d *Document) Places(spans ...skeleton.Span) (places []fault.Place, list string) {
	c := newChoice(d, spans, false)
	return c.places(), c.starts(0)
}

// ambiguous refuses the edit. exact tells whether the places are exact copies, all of which could be taken.
func (c choice) ambiguous(line int, exact bool) *Refusal {
	terms, count := c.doc.terms, text.Count(len(c.spans), "place")
	if c.partial {
		count = "at least " + count
	}
	if !exact {
		count += " loosely"
	}
	undecided := ""
	if line > 0 {
		undecided = fmt.Sprintf(" Line %d does not single one out.", line)
	}
	err := fault.New(fault.Ambiguous, "%s matches %s in %s, at %s.%s", terms.Old, count, c.doc.Name(), c.starts(0), undecided)
	err.Places = c.places()
	return &Refusal{brief: err, explain: func(err *fault.Refusal) *fault.Refusal {
		err = err.Try("%s", terms.Widen)
		if c.lineWouldPick(0) {
			err = err.Try("pass the %s of one", terms.Line)
		}
		if exact && terms.All != nil {
			err = err.Try("set %s to change all", terms.All)
		}
		return err.Showing(c.show())
	}}
}

// lineWouldPick reports whether the caller could pick a place by passing its first line.
func (c choice) lineWouldPick(index int) bool {
	i, picked := c.byLine(c.lines[index].First)
	return picked && i == index && c.doc.terms.Line != nil
}

// show lists the first places, each with the lines around it that tell it from the others.
func (c choice) show() wording.Phrase {
	const mostBytes = 2400
	var parts []wording.Phrase
	size := 0
	for i, rows := range diagnose.Distinguish(c.text(), c.spans[:min(len(c.spans), placesShown)], c.doc.numbering(c.inSource)) {
		if size > mostBytes {
			break
		}
		heading := wording.Say("place %d", i+1)
		if c.lineWouldPick(i) {
			heading = wording.Optional(wording.Say("%s: %d", c.doc.terms.Line, c.lines[i].First))
		}
		parts, size = append(parts, wording.Say("\n%s\n%s", heading, rows)), size+len(rows)
	}
	return wording.Join("", parts...)
}
