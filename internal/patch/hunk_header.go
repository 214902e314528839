package patch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// hunkHeader is what a line that starts with "@@" says. It has one of these forms:
//
//	@@ -12,3 +12,4 @@ def f():    ranges, and git's guess at the function, which is only a heading
//	@@ line 12                    a line number in some other form
//	@@ -x,y +x,y @@ def f():      dummies in place of the ranges, with or without a heading
//	@@ def f():                   an anchor: a line that stands above the hunk
type hunkHeader struct {
	// patchLine is where the header stands in the patch, counted from 0.
	patchLine int
	// anchors has one entry, or more once the headers of several "@@" lines in a row are put together.
	anchors []string
	heading string
	// hasRanges says that both ranges were given. Otherwise at most old.start is known.
	hasRanges bool
	old, new  lineRange
}

// lineRange is the "12,3" of a header. A range of no lines names the line before it.
type lineRange struct{ start, count int }

// maxLine is the highest number that is taken for a line's. The patterns below allow as many digits.
const maxLine = 999_999_999

var (
	rangesPattern = lazyPattern(`^@@+ *-(\d{1,9})(?:, ?(\d{1,9}))? +\+(\d{1,9})(?:, ?(\d{1,9}))? *(?:@@|\r?$)`)
	// looseNumberPattern matches "12", "line 12", "-12,0" and "12,3 12,4".
	looseNumberPattern = lazyPattern(`^(?:line |[-+])?(\d{1,9})(?:, ?(\d+))?(?: +[-+]?\d+(?:, ?\d+)?)?$`)
)

func isHunkHeader(line string) bool { return strings.HasPrefix(line, "@@") }

// hunkHeaderAt reads a line for which isHunkHeader holds.
func (r *reader) hunkHeaderAt(i int) hunkHeader {
	line, header := r.line(i), hunkHeader{patchLine: i}
	if found := rangesPattern().FindStringSubmatch(line); found != nil {
		header.hasRanges = true
		header.old, header.new = parseRange(found[1], found[2]), parseRange(found[3], found[4])
		header.heading = strings.TrimSpace(line[len(found[0]):])
		return header
	}
	// An anchor keeps its indentation, which tells a method from a function of the same name.
	anchor := strings.TrimRight(strings.TrimPrefix(line[len("@@"):], " "), " \t\r")
	anchor = strings.TrimRight(strings.TrimSuffix(anchor, "@@"), " ")
	words := strings.TrimSpace(anchor)
	switch number := looseNumberPattern().FindStringSubmatch(words); {
	case number != nil:
		header.old = parseRange(number[1], "")
		if number[2] == "0" {
			header.old.start++
		}
	case isDummyRanges(words):
		_, heading, _ := strings.Cut(words, "@@ ")
		header.heading = strings.Trim(heading, " @")
	default:
		header.anchors = []string{anchor}
	}
	return header
}

// parseRange reads digits that a pattern has matched. A count that is left out is 1.
func parseRange(start, count string) lineRange {
	parsed := lineRange{count: 1}
	parsed.start, _ = strconv.Atoi(start) // at most nine digits
	if count != "" {
		parsed.count, _ = strconv.Atoi(count) // likewise
	}
	return parsed
}

// isDummyRanges reports whether the words after "@@" only stand in for numbers: nothing, "..." or
// "-x,y +x,y". "---" is an anchor, since YAML and Markdown have such lines.
func isDummyRanges(words string) bool {
	onlyPunctuation := strings.Trim(words, "-+,.… @") == "" && words != "---"
	lettersForNumbers := strings.HasPrefix(words, "-") && strings.Contains(words, " +") && strings.Contains(words, ",")
	return onlyPunctuation || lettersForNumbers
}

// locate gives a hunk what its header says of its place.
func (header hunkHeader) locate(h *hunk) {
	onlyAdds := h.Old == ""
	h.Anchors, h.Heading = header.anchors, header.heading
	h.Line, h.newLine = header.old.start, header.new.start
	if header.hasRanges && header.old.count == 0 && onlyAdds {
		h.Line++
	}
	if header.hasRanges && header.new.count == 0 {
		h.newLine++
	}
	// "@@ -x,y +x,y @@ def f():" above added lines: the heading is all that there is to go by.
	hasNoPlace := onlyAdds && h.Line == 0 && len(h.Anchors) == 0
	if hasNoPlace && h.Heading != "" {
		h.Anchors = []string{h.Heading}
	}
}

// checkRemovals refuses a hunk that its header shows to have lost removed lines. Applied as it is, it
// would leave in the file what its author meant to take out.
func (r *reader) checkRemovals(header hunkHeader, h hunk, body *hunkBody) error {
	missing := header.missingRemovals(h, body)
	if missing == 0 {
		return nil
	}
	return r.refuse(header.patchLine, fmt.Sprintf("by these counts the hunk removes %s that it does not list", text.Count(missing, "line"))).
		Try("List each removed line, with - before it").Try("correct the counts")
}

// missingRemovals returns the number of lines that the header takes out of the file and the body does
// not. Models miscount all the time, so that is 0 unless something speaks for the header.
func (header hunkHeader) missingRemovals(h hunk, body *hunkBody) int {
	if !header.hasRanges || header.old.start == 0 || header.old.count == 0 {
		return 0
	}
	oldLines, newLines := countLines(h.Old), countLines(h.New)
	missing := (header.old.count - header.new.count) - (oldLines - newLines)
	if missing <= 0 {
		return 0
	}
	// "@@ -2,2 +2,1 @@", "+new": only the header says where this goes, and it says to replace.
	goesByNumbersAlone := oldLines == 0
	// "@@ -1,3 +1,2 @@", " a", " b", " c": the file is to shrink, and no line has a -.
	shrinksByNothing := header.new.count < header.old.count && body.removedLines == 0
	// "@@ -1,3 +1,2 @@", " a", "-b", "+B": the new side is counted right, and the old one may go on below.
	// With context on both sides of the change, the file itself would show that a line is missing.
	hasOpenEnd := isChange(body.firstLine) || isChange(body.lastLine)
	onlyOldSideIsShort := header.new.count == newLines && hasOpenEnd
	if goesByNumbersAlone || shrinksByNothing || onlyOldSideIsShort {
		return missing
	}
	return 0
}
