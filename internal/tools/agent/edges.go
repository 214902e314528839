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
	// shifted is set if only its indentation is new.
	shifted bool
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
	edges := edgesAmong(changed)
	for i, line := range changed {
		switch {
		case slices.Contains(edges, i):
			rows = append(rows, edgeRow(line.label, line.text))
		case slices.Contains(edges, i-1):
			rows = append(rows, "…")
		}
	}
	if bottom.Below != "" {
		rows = append(rows, edgeRow(strconv.Itoa(lineBelow(bottom)), bottom.Below))
	}
	return rows
}

// edgesAmong returns the indexes of the first and the last line, and likewise among the shifted ones: the edges
// of a wrapped block lie inside the lines that wrap it.
func edgesAmong(lines []changedLine) []int {
	edges := []int{0, len(lines) - 1}
	var shifted []int
	for i, line := range lines {
		if line.shifted {
			shifted = append(shifted, i)
		}
	}
	if len(shifted) > 0 {
		edges = append(edges, shifted[0], shifted[len(shifted)-1])
	}
	return edges
}

// linesOf returns the lines that a run added, or else those that it removed. Blank ones show nothing, and are left out.
func linesOf(run filewright.Run) []changedLine {
	removed := map[string]int{}
	for line := range strings.Lines(run.Removed) {
		removed[strings.TrimSpace(line)]++
	}
	var lines []changedLine
	for line := range strings.Lines(run.Added) {
		code := strings.TrimSpace(line)
		lines = append(lines, changedLine{strconv.Itoa(run.NewLine + len(lines)), line, removed[code] > 0})
		removed[code]--
	}
	if strings.TrimSpace(run.Added) == "" {
		for line := range strings.Lines(run.Removed) {
			lines = append(lines, changedLine{label: "-", text: line})
		}
	}
	return slices.DeleteFunc(lines, func(line changedLine) bool { return strings.TrimSpace(line.text) == "" })
}

func edgeRow(label, line string) string {
	line = strings.TrimRight(line, text.CRLF)
	kept := text.Clip(line, longestEdge)
	return label + "\t" + kept + tools.CutMark(len(line)-len(kept))
}
