package patch

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// This file keeps the markup of a patch out of the files that it writes.

var lineLabelPattern = lazyPattern(`^\s*:(start|end)_line: *\[?(\d*)\]?\s*$`)

// withoutLineLabels takes Roo Code's labels off the two halves of a block, and returns the line that
// they give, or 0. They belong above the search, and models repeat them above the replacement:
//
//	<<<<<<< SEARCH
//	:start_line:2
//	:end_line:2
//	-------
//	low
//	=======
//	:start_line:2
//	-------
//	high
//	>>>>>>> REPLACE
func withoutLineLabels(search, replace []string) (line int, oldLines, newLines []string) {
	line, oldLines = cutLineLabels(search)
	hadLabels := len(oldLines) < len(search)
	// A file that is about this format has such lines itself. Then so does the text that is sought.
	if slices.ContainsFunc(oldLines, lineLabelPattern().MatchString) {
		return line, oldLines, replace
	}
	_, newLines = cutLineLabels(replace)
	// The dashes may be repeated without the labels.
	repeatsDashes := hadLabels && len(newLines) == len(replace) && startsWithDashes(replace) && replace[0] == search[len(search)-len(oldLines)-1]
	if repeatsDashes && !slices.ContainsFunc(oldLines, isDashes) {
		newLines = newLines[1:]
	}
	return line, oldLines, newLines
}

// cutLineLabels reads the labels at the start of some lines, and the dashes below them, if there are any.
func cutLineLabels(lines []string) (startLine int, rest []string) {
	for rest = lines; len(rest) > 0; rest = rest[1:] {
		label := lineLabelPattern().FindStringSubmatch(rest[0])
		if label == nil {
			break
		}
		if number, err := strconv.Atoi(label[2]); err == nil && label[1] == "start" && number <= maxLine {
			startLine = number
		}
	}
	if len(rest) < len(lines) && startsWithDashes(rest) {
		rest = rest[1:]
	}
	return startLine, rest
}

func isDashes(line string) bool { return markerLength(line, "-", "") > 0 }

func startsWithDashes(lines []string) bool { return len(lines) > 0 && isDashes(lines[0]) }

// blockTexts are the two halves of a block.
type blockTexts struct{ search, replace string }

var escapedMarkerPattern = lazyPattern(`^\\(<{5,}|={5,}|>{5,}|-{5,}|\+{5,}|\|{5,}|:(start|end)_line:)`)

// withoutEscapes takes the backslash off lines such as `\=======`. Roo Code has models escape the lines
// of a file that look like a block's markers, as those of a merge conflict do.
func withoutEscapes(lines []string) []string {
	plain := slices.Clone(lines)
	for i, line := range lines {
		if strings.HasPrefix(line, `\`) && escapedMarkerPattern().MatchString(line) {
			plain[i] = line[1:]
		}
	}
	return plain
}

// asMeantIn returns a block's hunk with its backslashes again, if the file shows that they are content:
// it has such lines itself, and the search fits with them.
func (h hunk) asMeantIn(content string) hunk {
	if h.asSent == nil {
		return h
	}
	content = text.LF + withFinalLF(text.ToLF(strings.TrimPrefix(content, bom)))
	hasEscapes := slices.ContainsFunc(text.SplitLines(content), escapedMarkerPattern().MatchString)
	if hasEscapes && strings.Contains(content, text.LF+text.ToLF(h.asSent.search)) {
		h.Old, h.New = h.asSent.search, h.asSent.replace
	}
	return h
}

// withoutFenceAround takes a Markdown fence off the content of a new file, if it is all one code block:
// "```python" is no first line of app.py. A document may well start and end with a fence.
func withoutFenceAround(lines []string, name string) []string {
	if len(lines) < 2 || isDocumentName(name) || path.Ext(name) == "" {
		return lines
	}
	first, inner, last := lines[0], lines[1:len(lines)-1], lines[len(lines)-1]
	closes := isFence(last) && strings.Trim(last, "`~ \r") == ""
	if isFence(first) && closes && !slices.ContainsFunc(inner, isFence) {
		return inner
	}
	return lines
}

// checkLastAddedLine refuses a new file whose last line, which stands at line i of the patch, is markup
// that was given a + like the lines above it: "+*** End Patch" or "+\ No newline at end of file".
// A file that holds a patch itself may end so.
func (r *reader) checkLastAddedLine(i int, content string) error {
	last, added := strings.CutPrefix(r.line(i), addedPrefix)
	found := markerOf(last)
	isMarkup := found == endPatch || found == endOfFile || strings.HasPrefix(last, noNewlineRemark)
	if !added || !isMarkup {
		return nil
	}
	for line := range strings.Lines(content) {
		if startsV4A(line) || isHunkHeader(line) {
			return nil
		}
	}
	return r.refuse(i, "this is a line of the patch's own, and with the + it would be written into the file").
		Try("Take the + off").Try("take the line out")
}
