package place

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// longText is the number of lines from which a span costs less than the text, and its offer is worth its own words.
	longText = 6
	// longestEnd bounds the line that is offered as an end of a span.
	longestEnd = 200
)

// OfferSpan returns a sentence that names the span for a long old text which was not found, or nothing.
// A text of many lines is seldom copied without a slip, while its two ends are easily right.
// nearest is the text in the file that is most like it, if one is known.
func OfferSpan(content string, edit Edit, nearest *fault.Place) wording.Phrase {
	sent := nonBlankLines(text.ToLF(edit.Old))
	if !edit.Plain() || edit.ReplaceAll || len(sent) < longText {
		return wording.Phrase{}
	}
	lines := strings.Split(text.ToLF(content), text.LF)
	first, last, found := findEnds(lines, sent, nearest)
	if !found || max(len(lines[first]), len(lines[last])) > longestEnd {
		return wording.Phrase{}
	}
	start, end := lines[first], lines[last]
	if strings.HasSuffix(edit.Old, text.LF) {
		end += text.LF
	}
	// A line number is offered only for an end that needs it.
	lineOf := func(term wording.Term, index int, among []string) wording.Phrase {
		holdsIt := func(line string) bool { return strings.Contains(line, strings.TrimSpace(lines[index])) }
		if rest := among[slices.IndexFunc(among, holdsIt)+1:]; !slices.ContainsFunc(rest, holdsIt) {
			return wording.Phrase{}
		}
		return wording.Say(", %s: %d", term, index+1)
	}
	return wording.Optional(wording.Say("\nTo replace lines %d-%d as they are now, send only their ends: %s: %s%s, %s: %s%s.", first+1, last+1,
		wording.OldText, quote(start), lineOf(wording.Line, first, lines),
		wording.Through, quote(end), lineOf(wording.ThroughLine, last, lines[first+1:])))
}

// findEnds returns the indexes of the lines that are the first and the last of those sent. The first must
// have one place, or one in the nearest text. Of the places of the last, it takes the one that gives the
// span about the length of what was sent, and at the depth of the first line as the sent one is.
func findEnds(lines, sent []string, nearest *fault.Place) (first, last int, found bool) {
	head, tail := sent[0], sent[len(sent)-1]
	var starts []int
	for i, line := range lines {
		inNearest := nearest == nil || i+1 >= nearest.FirstLine && i+1 <= nearest.LastLine
		if inNearest && strings.TrimSpace(line) == strings.TrimSpace(head) {
			starts = append(starts, i)
		}
	}
	if len(starts) != 1 {
		return 0, 0, false
	}
	first = starts[0]
	wantedStep := len(indentation(tail)) - len(indentation(head))
	leastOff, count := len(sent)/4+1, 1
	for i := first + 1; i < len(lines) && count < 2*len(sent); i++ {
		if isBlank(lines[i]) {
			continue
		}
		count++
		step := len(indentation(lines[i])) - len(indentation(lines[first]))
		sameDepth := step == wantedStep || indentation(head) == "" && indentation(lines[i]) == indentation(tail)
		off := max(count-len(sent), len(sent)-count)
		if sameDepth && off <= leastOff && strings.TrimSpace(lines[i]) == strings.TrimSpace(tail) {
			last, leastOff, found = i, off-1, true
		}
	}
	return first, last, found
}

func nonBlankLines(s string) []string { return slices.DeleteFunc(strings.Split(s, text.LF), isBlank) }

// quote writes a text as it would stand in JSON arguments.
func quote(s string) string {
	return `"` + text.Printable(strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`, "\n", `\n`).Replace(s)) + `"`
}
