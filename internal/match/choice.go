package match

import (
	"fmt"
	"slices"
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
	partial bool        // there are more places than these
	lines   []lineRange // of each span, in the original
}

// lineRange is a run of lines, both ends included.
type lineRange struct{ first, last int }

func (r lineRange) near(line int) bool { return r.first-lineSlack <= line && line <= r.last+lineSlack }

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
		func(r lineRange) bool { return r.near(line) },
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
	terms, count := c.doc.terms, text.Count(len(c.spans), "place")
	if c.partial {
		count = "at least " + count
	}
	if !exact {
		count += " loosely"
	}
	r := refuse(fault.Ambiguous, "%s matches %s in %s, at %s.", terms.old, count, c.doc.name(), c.starts(0))
	if line > 0 {
		r.summary += fmt.Sprintf(" Line %d does not single one out.", line)
	}
	r.details = func() string {
		advice := " To pick one, " + terms.narrow
		if _, picks := c.byLine(c.lines[0].first); picks && terms.takesLine {
			advice += " or pass its line"
		}
		if exact && terms.takesLine {
			advice += "; to change all, set replaceAll"
		}
		return advice + "." + c.show()
	}
	return r
}

// show lists the first places, each with the lines around it that tell it from the others.
func (c choice) show() string {
	const width, budget = 100, 2400
	source, origin := c.doc.source, c.doc.origins(c.literal)
	if !c.literal {
		source = c.doc.text()
	}
	spans := c.spans[:min(len(c.spans), placesListed)]
	above := tellingLines(source, spans, true)
	var below []int
	if above == nil {
		below = tellingLines(source, spans, false)
	}
	var out strings.Builder
	for i, s := range spans {
		if out.Len() > budget {
			break
		}
		if picked, ok := c.byLine(c.lines[i].first); ok && picked == i && c.doc.terms.takesLine {
			fmt.Fprintf(&out, "\nline: %d", c.lines[i].first)
		} else {
			fmt.Fprintf(&out, "\nplace %d", i+1)
		}
		own := lineStart(source, s.start)
		starts := []int{enclosingLine(source, own), own}
		for _, telling := range [][]int{above, below} {
			if telling != nil {
				starts = append(starts, telling[i])
			}
		}
		slices.Sort(starts)
		for _, start := range slices.Compact(starts) {
			focus := 0
			if start == own {
				focus = s.start - start
			}
			if start >= 0 {
				line := strings.TrimSuffix(source[start:lineEnd(source, start)], text.CR)
				out.WriteString("\n" + row(c.doc.originalLine(origin(start)), line, focus, width))
			}
		}
	}
	return out.String()
}

// contextLines is how far from a place the lines that describe it may be.
const contextLines = 200

// tellingLines returns, for each span, the start of the nearest line above or below it that is not
// the same for all, or -1 if the text ends first. It returns nil if there is no such line.
func tellingLines(source string, spans []span, above bool) []int {
	const reach = 6
	starts := make([]int, len(spans))
	for i, s := range spans {
		if starts[i] = lineStart(source, s.start); !above {
			starts[i] = lineStart(source, max(s.start, s.end-1))
		}
	}
	for range reach {
		seen := map[string]bool{}
		for i := range starts {
			var line string
			starts[i], line = neighbour(source, starts[i], above)
			seen[trim(line)] = true
		}
		if len(seen) > 1 {
			return starts
		}
	}
	return nil
}

// neighbour returns the next line above or below the one at start that is not blank, or -1.
func neighbour(source string, start int, above bool) (_ int, line string) {
	for n := 0; start >= 0 && n < contextLines; n++ {
		if above && start > 0 {
			start = lineStart(source, start-1)
		} else if start = lineEnd(source, start) + 1; above || start >= len(source) {
			break
		}
		if line = source[start:lineEnd(source, start)]; !isBlank(line) {
			return start, line
		}
	}
	return -1, ""
}

// enclosingLine returns the start of the line that most likely heads the function around the line
// at start, or -1: the outermost under which it is indented, or the next if that has no parameters.
func enclosingLine(source string, start int) int {
	depth := len(indentOf(source[start:lineEnd(source, start)]))
	outer := -1
	for n := 0; depth > 0 && n < contextLines; n++ {
		var line string
		if start, line = neighbour(source, start, true); start < 0 {
			break
		}
		if indent := len(indentOf(line)); indent < depth && isWord(firstRune(line[indent:])) {
			if indent == 0 && !strings.Contains(line, "(") && outer >= 0 {
				break
			}
			outer, depth = start, indent
		}
	}
	return outer
}
