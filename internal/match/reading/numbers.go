package reading

import (
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/slip"
)

// Numbering is the column of line numbers that a text was copied with.
type Numbering struct {
	First, last int
	// Separator stands between a number and its line.
	Separator string
	padded    bool // a space follows the separator
	firstBare bool // the copy started after the first line's number
}

// withoutNumbers undoes the slip of copying lines together with their numbers.
func withoutNumbers(t texts) (_ texts, numbered bool) {
	n, numbered := NumberingOf(t.old)
	if !numbered {
		return t, false
	}
	t.old = n.Strip(t.old)
	if n.appliesTo(t.new) {
		t.new = n.Strip(t.new)
	}
	t.slips.Add(slip.LineNumbers)
	t.copiedLine, t.startsLine = n.First, !n.firstBare
	return t, true
}

// row is a line such as "  12\tcode", "12→code", "12 | code" or "12: code". A blank line may be
// only a number, with no separator.
type row struct {
	number          int
	separator, rest string
}

func parseRow(line string) (_ row, numbered bool) {
	const mostDigits = 9
	line = strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(line, "0123456789")
	digits := line[:len(line)-len(rest)]
	if digits == "" || len(digits) > mostDigits {
		return row{}, false
	}
	number, _ := strconv.Atoi(digits) // so few digits always parse
	for _, separator := range []string{"\t", "→", "|", " |", "│", " │", ":"} {
		if after, found := strings.CutPrefix(rest, separator); found {
			return row{number, separator, after}, true
		}
	}
	return row{number: number}, chars.IsBlank(rest)
}

// StartsNumbered reports whether s starts with a number and a separator.
func StartsNumbered(s string) bool {
	r, _ := parseRow(s)
	return r.separator != ""
}

// NumberingOf reports whether the lines of s have rising numbers. The first may lack its own.
func NumberingOf(s string) (n Numbering, numbered bool) {
	rows, evenIndents := 0, 0
	for i, line := range strings.Split(strings.Trim(s, "\n"), "\n") {
		r, found := parseRow(line)
		switch {
		case !found && i == 0:
			n.firstBare = true
			continue
		case !found && chars.IsBlank(line):
			continue
		case !found, rows > 0 && !n.goesOnWith(r):
			return n, false
		case rows == 0:
			n.First = r.number - i
		}
		rows++
		n.last = r.number
		if r.separator != "" {
			n.Separator = r.separator
		}
		if spaces := len(r.rest) - len(strings.TrimLeft(r.rest, " ")); spaces%2 == 0 && !chars.IsBlank(r.rest) {
			evenIndents++
		}
	}
	// If every line has an odd number of spaces after "12:", one of them belongs to the separator.
	n.padded = evenIndents == 0 && n.Separator != "\t" && n.Separator != "→"
	return n, n.Separator != ""
}

func (n Numbering) goesOnWith(r row) bool {
	const longestSkip = 5 // lines that were left out
	sameSeparator := r.separator == "" || n.Separator == "" || r.separator == n.Separator
	return sameSeparator && r.number > n.last && r.number <= n.last+longestSkip
}

// appliesTo reports whether a new text has the old one's numbers. It may have them on all, some or none of its lines.
func (n Numbering) appliesTo(replacement string) bool {
	for line := range strings.SplitSeq(replacement, "\n") {
		if r, _ := parseRow(line); r.separator == n.Separator && r.number >= n.First && r.number <= n.last {
			return true
		}
	}
	own, numbered := NumberingOf(replacement)
	return numbered && own.Separator == n.Separator
}

// Strip takes the numbers off those lines of s that have one in or near this numbering.
func (n Numbering) Strip(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		r, numbered := parseRow(line)
		sameSeparator := r.separator == "" || r.separator == n.Separator
		inRange := r.number >= n.First-len(lines) && r.number <= n.last+len(lines)
		if !numbered || !sameSeparator || !inRange {
			continue
		}
		lines[i] = r.rest
		if n.padded {
			lines[i] = strings.TrimPrefix(r.rest, " ")
		}
	}
	return strings.Join(lines, "\n")
}
