package text

import (
	"fmt"
	"strings"
)

// Hunk is one "@@" section of a unified diff.
type Hunk struct {
	// The hunk covers OldLines lines from OldStart on in the old text, context included, and
	// likewise in the new. Lines count from 1, also where it covers none.
	OldStart, OldLines, NewStart, NewLines int
	// Text is the header line and the body.
	Text string
	// Added and Removed count the changed lines.
	Added, Removed int
	Runs           []Run
}

// Run is one unbroken run of changed lines. Its texts are whole lines with their endings.
type Run struct {
	// OldLine and NewLine are where it starts in the old text and in the new, counted from 1.
	OldLine, NewLine int
	// Removed is replaced by Added. One of them may be empty.
	Removed, Added string
	// Above and Below are the unchanged lines next to it, or empty at an end of the text.
	Above, Below string
}

// Hunks renders edits of src as unified diff hunks with the given lines of context.
// Lines that an edit rewrites unchanged are context, and the cost follows the size of the edits.
func Hunks(src string, edits []Edit, context int) []Hunk {
	return renderHunks(src, LineEdits(src, edits), context)
}

// HunksOfDiff renders the [Diff] of two texts.
func HunksOfDiff(before, after string, context int) []Hunk {
	return renderHunks(before, Diff(before, after), context)
}

// renderHunks is Hunks for edits of whole lines.
func renderHunks(src string, changes []Edit, context int) []Hunk {
	var hunks []Hunk
	line, counted, drift := 0, 0, 0
	for len(changes) > 0 {
		n := 1
		for n < len(changes) && changes[n].Start <= linesAfter(src, changes[n-1].End, 2*context) {
			n++
		}
		start, end := linesBefore(src, changes[0].Start, context), linesAfter(src, changes[n-1].End, context)
		line += strings.Count(src[counted:start], LF)
		counted = start

		hunk := Hunk{OldStart: line + 1, NewStart: line + drift + 1}
		var body strings.Builder
		kept := 0
		for _, c := range changes[:n] {
			kept += writeRows(&body, ' ', src[start:c.Start])
			hunk.Runs = append(hunk.Runs, Run{
				OldLine: hunk.OldStart + kept + hunk.Removed, NewLine: hunk.NewStart + kept + hunk.Added,
				Removed: src[c.Start:c.End], Added: c.New,
				Above: src[linesBefore(src, c.Start, 1):c.Start], Below: src[c.End:linesAfter(src, c.End, 1)],
			})
			hunk.Removed += writeRows(&body, '-', src[c.Start:c.End])
			hunk.Added += writeRows(&body, '+', c.New)
			start = c.End
		}
		kept += writeRows(&body, ' ', src[start:end])
		hunk.OldLines, hunk.NewLines = kept+hunk.Removed, kept+hunk.Added
		hunk.Text = fmt.Sprintf("@@ -%s +%s @@\n%s", lineRange(line, hunk.OldLines), lineRange(line+drift, hunk.NewLines), &body)
		drift += hunk.Added - hunk.Removed
		hunks = append(hunks, hunk)
		changes = changes[n:]
	}
	return hunks
}

// LineEdits returns edits of whole lines with the same effect as edits, less the lines that do not change.
func LineEdits(src string, edits []Edit) []Edit {
	var out []Edit
	for len(edits) > 0 {
		// A region runs through the line that holds an edit's end, so that its new text ends in LF too.
		start := strings.LastIndexByte(src[:edits[0].Start], '\n') + 1
		at, end := start, start
		var region strings.Builder
		for first := true; len(edits) > 0 && (first || edits[0].Start <= end); first = false {
			e := edits[0]
			region.WriteString(src[at:e.Start])
			region.WriteString(e.New)
			at = e.End
			if at >= end {
				end = linesAfter(src, at, 1)
			}
			edits = edits[1:]
		}
		region.WriteString(src[at:end])
		for _, e := range Diff(src[start:end], region.String()) {
			out = append(out, Edit{start + e.Start, start + e.End, e.New})
		}
	}
	return out
}

// linesBefore steps n lines back from the start of a line.
func linesBefore(s string, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		at = strings.LastIndexByte(s[:at-1], '\n') + 1
	}
	return at
}

// linesAfter steps past n LFs, or to the end.
func linesAfter(s string, at, n int) int {
	for ; n > 0; n-- {
		next := strings.IndexByte(s[at:], '\n')
		if next < 0 {
			return len(s)
		}
		at += next + 1
	}
	return at
}

func writeRows(out *strings.Builder, mark byte, lines string) (count int) {
	for line := range strings.Lines(lines) {
		out.WriteByte(mark)
		out.WriteString(line)
		if !strings.HasSuffix(line, LF) {
			out.WriteString("\n\\ No newline at end of file\n")
		}
		count++
	}
	return count
}

// lineRange formats count lines that follow the given number of lines.
func lineRange(preceding, count int) string {
	if count == 0 {
		return fmt.Sprintf("%d,0", preceding)
	}
	return fmt.Sprintf("%d,%d", preceding+1, count)
}
