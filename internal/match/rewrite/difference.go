package rewrite

import (
	"strings"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/text"
)

// Difference returns the minimal edits that turn before, which stands at an offset, into after.
// Lines that stay are left out, and so are the bytes with which a run of changed lines starts and ends.
func Difference(before, after string, offset int) []text.Edit {
	if before == after {
		return nil
	}
	edits := []text.Edit{{End: len(before), New: after}}
	if strings.Contains(before, text.LF) && strings.Contains(after, text.LF) {
		edits = text.Diff(before, after)
	}
	for i, e := range edits {
		e = Narrowed(before, e)
		edits[i] = text.Edit{Start: offset + e.Start, End: offset + e.End, New: e.New}
	}
	return edits
}

// Narrowed returns an edit of s without the characters that it would write over themselves.
func Narrowed(s string, e text.Edit) text.Edit {
	old := s[e.Start:e.End]
	head := chars.CommonPrefix(old, e.New)
	tail := chars.CommonSuffix(old[head:], e.New[head:])
	return text.Edit{Start: e.Start + head, End: e.End - tail, New: e.New[head : len(e.New)-tail]}
}
