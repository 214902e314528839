package agent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
)

// longestEdge bounds the text of an edge line. Its start shows a slip as well as all of it would.
const longestEdge = 120

// changedLine is a line at the edge of a change.
type changedLine struct {
	// label is its new number, or "-" if it is gone.
	label, text string
}

// edgeRows returns the line above a hunk's changes, the first and the last changed line, and the line below.
// They are numbered as in a read. Where lines were only removed, it shows those, with "-" for a number.
func edgeRows(hunk filewright.Hunk) []string {
	top, bottom := hunk.Runs[0], hunk.Runs[len(hunk.Runs)-1]
	var changed []changedLine
	for _, run := range hunk.Runs {
		changed = append(changed, linesOf(run)...)
	}
	var rows []string
	if top.Above != "" {
		rows = append(rows, edgeRow(strconv.Itoa(top.NewLine-1), top.Above))
	}
	for i, line := range changed {
		switch {
		case i == 0 || i == len(changed)-1:
			rows = append(rows, edgeRow(line.label, line.text))
		case i == 1:
			rows = append(rows, "…")
		}
	}
	if bottom.Below != "" {
		rows = append(rows, edgeRow(strconv.Itoa(lineBelow(bottom)), bottom.Below))
	}
	return rows
}

// linesOf returns the lines that a run added, or else those that it removed. Blank ones show nothing, and are left out.
func linesOf(run filewright.Run) []changedLine {
	var lines []changedLine
	for line := range strings.Lines(run.Added) {
		lines = append(lines, changedLine{strconv.Itoa(run.NewLine + len(lines)), line})
	}
	if strings.TrimSpace(run.Added) == "" {
		for line := range strings.Lines(run.Removed) {
			lines = append(lines, changedLine{"-", line})
		}
	}
	return slices.DeleteFunc(lines, func(line changedLine) bool { return strings.TrimSpace(line.text) == "" })
}

func edgeRow(label, line string) string {
	line = strings.TrimRight(line, text.CRLF)
	kept := text.Clip(line, longestEdge)
	return label + "\t" + kept + tools.CutMark(len(line)-len(kept))
}
