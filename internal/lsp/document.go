package lsp

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/filewright/filewright/internal/text"
)

// shownText is a file's text as a server is shown it for a rename, and turns the protocol's positions into
// offsets and back.
//
// Servers disagree on what ends a line: gopls knows no lone CR, and TypeScript takes U+2028 for one. So
// they get a text whose only line ending is LF.
type shownText struct {
	// original is the file's decoded text, and shown what the server gets.
	original, shown string
	view            *text.LFView
	lineStarts      []int
}

// withoutUnicodeBreaks puts a space in the place of each, which has as many bytes and code units.
var withoutUnicodeBreaks = strings.NewReplacer("\u2028", "\u2003", "\u2029", "\u2003", "\u0085", "\u00A0")

func newShownText(original string) *shownText {
	t := &shownText{original: original, view: text.NewLFView(original), lineStarts: []int{0}}
	t.shown = withoutUnicodeBreaks.Replace(t.view.Text)
	for i := range len(t.shown) {
		if t.shown[i] == '\n' {
			t.lineStarts = append(t.lineStarts, i+1)
		}
	}
	return t
}

// lineOf returns the line of an offset in the shown text, counted from 1.
func (t *shownText) lineOf(offset int) int { return sort.SearchInts(t.lineStarts, offset+1) }

// line returns a line without its ending. The number counts from 1.
func (t *shownText) line(number int) string {
	line, _, _ := strings.Cut(t.shown[t.lineStarts[number-1]:], text.LF)
	return line
}

func (t *shownText) positionOf(offset int) position {
	at := position{Line: t.lineOf(offset) - 1}
	for _, r := range t.shown[t.lineStarts[at.Line]:offset] {
		at.Character += utf16.RuneLen(r)
	}
	return at
}

// offsetOf returns the offset of a position, if the text has it. As the protocol says, a character past the
// end of its line means that end. An invalid byte counts as one unit, since it was sent as U+FFFD.
func (t *shownText) offsetOf(at position) (offset int, valid bool) {
	if at == (position{Line: len(t.lineStarts)}) {
		return len(t.shown), true
	}
	if at.Line < 0 || at.Line >= len(t.lineStarts) {
		return 0, false
	}
	start, units := t.lineStarts[at.Line], 0
	for i, r := range t.shown[start:] {
		if units >= at.Character || r == '\n' {
			return start + i, units <= at.Character // or it is between the halves of a pair
		}
		units += utf16.RuneLen(r)
	}
	return len(t.shown), units <= at.Character
}

// textRange is the protocol's range, whose end is not a part of it.
type textRange struct{ Start, End position }

type textEdit struct {
	Range   textRange
	NewText string
}

var errEditsDoNotFit = errors.New("its edits do not fit the text that it was shown")

// editsOf turns a server's edits, which come in any order, into sorted edits of the shown text.
func (t *shownText) editsOf(sent []textEdit) ([]text.Edit, error) {
	edits := make([]text.Edit, len(sent))
	for i, e := range sent {
		start, validStart := t.offsetOf(e.Range.Start)
		end, validEnd := t.offsetOf(e.Range.End)
		if !validStart || !validEnd || end < start {
			return nil, errEditsDoNotFit
		}
		edits[i] = text.Edit{Start: start, End: end, New: text.ToLF(e.NewText)}
	}
	// Insertions at one place keep their order. A replacement may come twice, from a file in two projects.
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	edits = slices.CompactFunc(edits, func(a, b text.Edit) bool { return a == b && a.Start < a.End })
	for i := 1; i < len(edits); i++ {
		if edits[i].Start < edits[i-1].End {
			return nil, errEditsDoNotFit
		}
	}
	return edits, nil
}
