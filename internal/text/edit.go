// Package text holds byte-range edits, lines, diffs and encodings. It does no I/O.
package text

import (
	"fmt"
	"strings"
)

// Edit replaces the bytes in [Start, End) with New.
// A list of edits is sorted, does not overlap, and counts offsets in the text before any of them.
type Edit struct {
	Start, End int
	New        string
}

// Apply returns src with the edits made. An invalid list is a bug in the caller: Apply panics
// rather than produce damaged text.
func Apply(src string, edits []Edit) string {
	if len(edits) == 0 {
		return src
	}
	size, at := len(src), 0
	for _, e := range edits {
		if e.Start < at || e.End < e.Start || e.End > len(src) {
			panic(fmt.Sprintf("text: edit [%d,%d) is out of order or outside %d bytes", e.Start, e.End, len(src)))
		}
		size += e.growth()
		at = e.End
	}
	var out strings.Builder
	out.Grow(size)
	at = 0
	for _, e := range edits {
		out.WriteString(src[at:e.Start])
		out.WriteString(e.New)
		at = e.End
	}
	out.WriteString(src[at:])
	return out.String()
}

func (e Edit) growth() int { return len(e.New) - (e.End - e.Start) }

// Compose returns one list of edits that has the effect of first and then second.
// result is the text after both; second counts offsets in the text after first.
func Compose(first, second []Edit, result string) []Edit {
	var out []Edit
	grewFirst, grewSecond := 0, 0
	for len(first) > 0 || len(second) > 0 {
		// Gather a cluster of edits that touch one another in the middle text.
		var start int
		if len(second) == 0 || len(first) > 0 && first[0].Start+grewFirst <= second[0].Start {
			start = first[0].Start + grewFirst
		} else {
			start = second[0].Start
		}
		end, oldStart, newStart := start, start-grewFirst, start+grewSecond
		for {
			if len(first) > 0 && first[0].Start+grewFirst <= end {
				end = max(end, first[0].Start+grewFirst+len(first[0].New))
				grewFirst += first[0].growth()
				first = first[1:]
				continue
			}
			if len(second) == 0 || second[0].Start > end {
				break
			}
			end = max(end, second[0].End)
			grewSecond += second[0].growth()
			second = second[1:]
		}
		// The clone lets go of result, which may be large.
		out = append(out, Edit{oldStart, end - grewFirst, strings.Clone(result[newStart : end+grewSecond])})
	}
	return out
}
