package match

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

const (
	// lineSlack is how far from a place the line that picks it may be.
	lineSlack    = 3
	placesListed = 8
)

// choice is several places for one edit.
type choice struct {
	doc     *document
	spans   []span
	literal bool
	lines   []lineRange // of each span, in the original
}

// lineRange is a run of lines, both ends included.
type lineRange struct{ first, last int }

func (r lineRange) String() string {
	if r.first == r.last {
		return fmt.Sprintf("line %d", r.first)
	}
	return fmt.Sprintf("lines %d-%d", r.first, r.last)
}

func newChoice(doc *document, spans []span, literal bool) choice {
	c := choice{doc: doc, spans: spans, literal: literal, lines: make([]lineRange, len(spans))}
	origin := doc.origins(literal)
	// Two passes keep the line counter moving forward when the places overlap.
	for i, s := range spans {
		c.lines[i].first = doc.originalLine(origin(s.start))
	}
	for i, s := range spans {
		c.lines[i].last = max(c.lines[i].first, doc.originalLine(origin(max(s.start, s.end-1))))
	}
	return c
}

// byLine returns the place that covers the line, else the only one near it. Of overlapping places
// it takes the one that starts there.
func (c choice) byLine(line int) (index int, ok bool) {
	if line <= 0 {
		return 0, false
	}
	for _, fits := range []func(lineRange) bool{
		func(r lineRange) bool { return r.first <= line && line <= r.last },
		func(r lineRange) bool { return r.first == line },
		func(r lineRange) bool { return r.first-lineSlack <= line && line <= r.last+lineSlack },
	} {
		count := 0
		for i, r := range c.lines {
			if fits(r) {
				index = i
				count++
			}
		}
		if count == 1 {
			return index, true
		}
	}
	return 0, false
}

// starts lists the lines on which the places from the given one on start.
func (c choice) starts(from int) string {
	var numbers []string
	for _, r := range c.lines[from:min(len(c.lines), from+placesListed)] {
		numbers = append(numbers, strconv.Itoa(r.first))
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

func (c choice) tookFirst() string {
	return fmt.Sprintf("oldText occurs %d times; the first, at line %d, was changed and not the rest, at %s.",
		len(c.spans), c.lines[0].first, c.starts(1))
}

// ambiguous refuses the edit. exact tells whether the places are exact copies, which replaceAll would take.
func (c choice) ambiguous(line int, exact bool) *refusal {
	r := refuse(fault.Ambiguous, "oldText matches %s in %s, at %s.", text.Count(len(c.spans), "place"), c.doc.name(), c.starts(0))
	if line > 0 {
		r.summary += fmt.Sprintf(" Line %d does not single one out.", line)
	}
	r.details = func() string {
		if exact {
			return " Pass line to pick one, add neighbouring text to oldText, or set replaceAll."
		}
		return " Pass line to pick one, or add neighbouring text to oldText."
	}
	return r
}
