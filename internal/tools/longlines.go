package tools

import (
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
)

const (
	// longestDiffLine is the length above which a line of a diff is too long to read.
	longestDiffLine = 500
	// aroundChange is what is kept of such a line on each side of where its change starts and ends.
	aroundChange = 100
)

// ClipLines cuts and marks each line of a hunk that is too long to read. A removed line and the added
// one that takes its place keep the part in which they differ:
//
//	-[… 70211 bytes]…,debug:false,…[… 9020 bytes]
//	+[… 70211 bytes]…,debug:true,…[… 9020 bytes]
func ClipLines(hunk string) string {
	rows := text.SplitLines(hunk)
	var out strings.Builder
	for i, other := range counterparts(rows) {
		row := rows[i]
		if len(row) > longestDiffLine {
			row = row[:1] + changedPart(strings.TrimSuffix(row[1:], text.LF), other) + text.LF
		}
		out.WriteString(row)
	}
	return out.String()
}

// counterparts pairs the n-th removed row of each run with the n-th added one. It returns for each row
// the text of its partner, or "".
func counterparts(rows []string) []string {
	others := make([]string, len(rows))
	var removed []int
	for i, row := range rows {
		switch {
		case row[0] == '-':
			removed = append(removed, i)
		case row[0] == '+' && len(removed) > 0:
			others[i], others[removed[0]] = strings.TrimSuffix(rows[removed[0]][1:], text.LF), strings.TrimSuffix(row[1:], text.LF)
			removed = removed[1:]
		case row[0] == ' ':
			removed = nil
		}
	}
	return others
}

// changedPart returns what stands around the first and the last place in which line differs from other.
func changedPart(line, other string) string {
	if other == "" {
		kept := text.Clip(line, longestDiffLine)
		return kept + CutMark(len(line)-len(kept))
	}
	first, last := text.CommonPrefix(line, other), len(line)
	for otherEnd := len(other); last > first && otherEnd > first && line[last-1] == other[otherEnd-1]; otherEnd-- {
		last--
	}
	// boundary moves an offset into the line, and back to the start of a character.
	boundary := func(at int) int {
		at = min(max(at, 0), len(line))
		for at > 0 && at < len(line) && !utf8.RuneStart(line[at]) {
			at--
		}
		return at
	}
	start, end := boundary(first-aroundChange), boundary(last+aroundChange)
	shown := line[start:end]
	if gapStart, gapEnd := boundary(first+aroundChange), boundary(last-aroundChange); gapEnd-gapStart > aroundChange {
		shown = line[start:gapStart] + CutMark(gapEnd-gapStart) + line[gapEnd:end]
	}
	return CutMark(start) + shown + CutMark(len(line)-end)
}
