package diagnose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// Bounds of the lines that a refusal shows.
const (
	mostRows     = 24
	rowsBytes    = 2200
	longestRow   = 400
	longestQuote = 60
)

// Numbering gives the number under which the line at an offset is shown.
type Numbering func(offset int) int

// Quote returns the start of s in backticks, with invisible characters spelled out. A short s also
// gets the code of its first character that could be taken for another, as a Cyrillic "о" could.
func Quote(s string) string {
	const short = 16
	clipped := text.Clip(s, longestQuote)
	shown := strings.ReplaceAll(visible(clipped), "\t", "<tab>")
	if len(clipped) < len(s) {
		shown += "…"
	}
	unusual := chars.First(strings.TrimLeftFunc(clipped, func(r rune) bool { return r < utf8.RuneSelf }))
	if unusual != 0 && unusual != utf8.RuneError && !isInvisible(unusual) && utf8.RuneCountInString(clipped) <= short {
		return fmt.Sprintf("`%s` (%U)", shown, unusual)
	}
	return "`" + shown + "`"
}

func isInvisible(r rune) bool {
	return r != '\t' && r != ' ' && (chars.IsSpace(r) || !unicode.IsGraphic(r))
}

// visible spells out the characters of s that cannot be seen, and the bytes that are not UTF-8.
func visible(s string) string {
	var out strings.Builder
	for i, r := range s {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD"):
			fmt.Fprintf(&out, "<0x%02X>", s[i])
		case isInvisible(r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// excerpt returns a line as it is shown. One longer than limit is cut to the part around a column.
func excerpt(line string, column, limit int) string {
	if len(line) > limit {
		if skipped := len(text.Clip(line, min(column-limit/3, len(line)-limit))); skipped > 0 {
			line = "…" + line[skipped:]
		}
		if clipped := text.Clip(line, limit+len("…")); len(clipped) < len(line) {
			line = clipped + "…"
		}
	}
	return text.Clip(visible(line), 2*limit)
}

func row(number int, line string, column, limit int) string {
	return strconv.Itoa(number) + "\t" + excerpt(line, column, limit)
}

// Rows returns some lines of a file numbered, or as many as fit around the given column of the line focus.
func Rows(file *skeleton.Text, lines skeleton.Span, focus, column int, number Numbering) string {
	lines = skeleton.Span{Start: min(lines.Start, focus), End: max(lines.End, focus+1)}
	render := func(line, column int) string {
		return row(number(file.Start(line)), file.Raw(line), column, longestRow)
	}
	rows := []string{render(focus, column)}
	shown, size := skeleton.Span{Start: focus, End: focus + 1}, len(rows[0])
	for shown != lines && len(rows) < mostRows && size < rowsBytes-longestRow {
		fewerAbove := focus-shown.Start < shown.End-focus
		if shown.Start > lines.Start && (fewerAbove || shown.End == lines.End) {
			shown.Start--
			rows = slices.Insert(rows, 0, render(shown.Start, 0))
			size += len(rows[0])
		} else {
			rows = append(rows, render(shown.End, 0))
			shown.End++
			size += len(rows[len(rows)-1])
		}
	}
	if left := lines.End - lines.Start - len(rows); left > 0 {
		rows = append(rows, fmt.Sprintf("(%s left out; read the file for the rest)", text.Count(left, "line")))
	}
	return strings.Join(rows, "\n")
}

// Rivals shows two indentations of the same lines, around the first line in which they differ.
func Rivals(a, b []string) (first, second string) {
	const above, most, width = 2, 8, 100
	at := 0
	for at < len(a)-1 && a[at] == b[at] {
		at++
	}
	show := func(lines []string) string {
		var rows []string
		from := max(0, at-above)
		for _, line := range lines[from:min(len(lines), from+most)] {
			rows = append(rows, excerpt(line, 0, width))
		}
		if left := len(lines) - len(rows); left > 0 {
			rows = append(rows, fmt.Sprintf("(%s left out)", text.Count(left, "line")))
		}
		return strings.Join(rows, "\n")
	}
	return show(a), show(b)
}

// Distinguish returns, for each of several places in source, its first line and the nearby lines
// that tell it from the others, numbered.
func Distinguish(source string, places []skeleton.Span, number Numbering) []string {
	const width = 100
	telling := tellingLines(source, places, upward)
	if telling == nil {
		telling = tellingLines(source, places, downward)
	}
	var all []string
	for i, place := range places {
		own := chars.LineStart(source, place.Start)
		starts := []int{enclosingLine(source, own), own}
		if telling != nil {
			starts = append(starts, telling[i])
		}
		slices.Sort(starts)
		var rows []string
		for _, start := range slices.Compact(starts) {
			if start == noLine {
				continue
			}
			column := 0
			if start == own {
				column = place.Start - own
			}
			rows = append(rows, row(number(start), strings.TrimSuffix(lineFrom(source, start), text.CR), column, width))
		}
		all = append(all, strings.Join(rows, "\n"))
	}
	return all
}

const (
	// noLine stands for the start of a line beyond the text.
	noLine = -1
	// contextLines is how far from a place the lines that describe it may be.
	contextLines = 200
)

type direction bool

const (
	upward   direction = true
	downward direction = false
)

func lineFrom(source string, start int) string { return source[start:chars.LineEnd(source, start)] }

// tellingLines returns, for each place, the start of the nearest line on one side that is not the
// same for all. It returns nil if there is no such line.
func tellingLines(source string, places []skeleton.Span, way direction) []int {
	const reach = 6
	starts := make([]int, len(places))
	for i, place := range places {
		starts[i] = chars.LineStart(source, place.Start)
		if way == downward {
			starts[i] = chars.LineStart(source, max(place.Start, place.End-1))
		}
	}
	for range reach {
		seen := map[string]bool{}
		for i := range starts {
			var line string
			starts[i], line = neighbour(source, starts[i], way)
			seen[chars.Trim(line)] = true
		}
		if len(seen) > 1 {
			return starts
		}
	}
	return nil
}

// neighbour returns the next line that is not blank, above or below the one at start.
func neighbour(source string, start int, way direction) (_ int, line string) {
	for n := 0; start != noLine && n < contextLines; n++ {
		switch {
		case way == upward && start > 0:
			start = chars.LineStart(source, start-1)
		case way == downward && chars.LineEnd(source, start)+1 < len(source):
			start = chars.LineEnd(source, start) + 1
		default:
			return noLine, ""
		}
		if line := lineFrom(source, start); !chars.IsBlank(line) {
			return start, line
		}
	}
	return noLine, ""
}

// enclosingLine returns the start of the line that most likely heads the function around the line
// at start. That is the outermost under which it is indented, or the next if that one has no
// parameters, as a class has none.
func enclosingLine(source string, start int) int {
	depth, outer := len(chars.Indent(lineFrom(source, start))), noLine
	for n := 0; depth > 0 && n < contextLines && start != noLine; n++ {
		var line string
		start, line = neighbour(source, start, upward)
		indent := len(chars.Indent(line))
		if indent >= depth || !chars.IsWord(chars.First(line[indent:])) {
			continue
		}
		if isClass := indent == 0 && !strings.Contains(line, "("); isClass && outer != noLine {
			break
		}
		outer, depth = start, indent
	}
	return outer
}
