package sheet

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// Row is a row as the page shows it: a bar, or a line or two.
type Row struct {
	// Key finds the row again in a later layout.
	Key string `json:"key"`
	// Hunk is the index of the hunk that the row is in or starts, or -1.
	Hunk int  `json:"hunk"`
	Bar  *Bar `json:"bar,omitempty"`
	// Same is set if Old and New are one unchanged line. Otherwise Old is removed and New is added.
	Same bool  `json:"same,omitempty"`
	Old  *Line `json:"old,omitempty"`
	New  *Line `json:"new,omitempty"`
}

// Bar starts a hunk, or stands for unchanged lines that are not shown, or does both.
type Bar struct {
	// Hidden are those lines, by their old numbers. AtStart and AtEnd say that they reach that end of the file.
	Hidden  Range `json:"hidden"`
	AtStart bool  `json:"atStart,omitempty"`
	AtEnd   bool  `json:"atEnd,omitempty"`
	// Lines is the hunk's "@@ -1,3 +1,4 @@", and Heading the line that it lies under.
	Lines   string `json:"lines,omitempty"`
	Heading string `json:"heading,omitempty"`
}

// Line is one line of a text.
type Line struct {
	Key    string `json:"key"`
	Number int    `json:"number"`
	Parts  []Part `json:"parts"`
	// CutBefore and CutAfter count the bytes of a long line that are left out.
	CutBefore int `json:"cutBefore,omitempty"`
	CutAfter  int `json:"cutAfter,omitempty"`
	// Ending is "LF", "CRLF" or "none" where the reader must know it, and otherwise empty.
	Ending string `json:"ending,omitempty"`
}

// Part is a piece of a line that has one look.
type Part struct {
	Text  string `json:"text"`
	Class Class  `json:"class,omitempty"`
	// Changed marks the words in which a line differs from the one that it is paired with.
	Changed bool `json:"changed,omitempty"`
}

// Of a line, longestLine bytes are shown. If two long lines differ only further on, that starts leadIn
// bytes before the place.
const longestLine, leadIn = 4000, 200

// Rows returns the rows [from, to), as far as there are any.
func (l *Layout) Rows(from, to int) []Row {
	l.sheet.lexing.Lock()
	defer l.sheet.lexing.Unlock()
	rows := []Row{}
	for _, r := range l.rows[min(from, len(l.rows)):min(to, len(l.rows))] {
		shown := Row{Key: r.key(l.sheet.hunks), Hunk: r.hunk, Same: r.kind == sameRow}
		if r.kind == barRow {
			shown.Bar = l.sheet.bar(r)
		} else {
			shown.Old, shown.New = l.sheet.lines(r)
		}
		rows = append(rows, shown)
	}
	return rows
}

func (s *Sheet) bar(r row) *Bar {
	bar := &Bar{Hidden: r.hidden, AtStart: r.hidden.From == 1, AtEnd: r.hidden.To > len(s.before.lines)}
	if r.hunk != noHunk {
		h := s.hunks[r.hunk]
		bar.Lines, _, _ = strings.Cut(h.Text, "\n")
		if r.hidden.size() > 0 {
			bar.Heading = s.before.heading(r.hidden.To)
		}
	}
	return bar
}

// lines returns the lines that a row shows.
func (s *Sheet) lines(r row) (oldLine, newLine *Line) {
	oldBody, oldEnding := s.before.line(r.old)
	newBody, newEnding := s.after.line(r.new)
	compared := r.kind != sameRow && r.old != 0 && r.new != 0

	skip := 0
	if common := text.CommonPrefix(oldBody, newBody); compared && oldBody != newBody && common > longestLine-leadIn {
		skip = len(text.Clip(oldBody, common-leadIn))
	}
	oldShown, newShown := text.Clip(oldBody[skip:], longestLine), text.Clip(newBody[skip:], longestLine)
	var removed, added []text.Span
	if compared && bagOf(oldShown).likeness(bagOf(newShown)) >= alike {
		removed, added = text.ChangedWords(oldShown, newShown)
	}

	endingChanged := compared && oldEnding != newEnding && oldEnding != "" && newEnding != ""
	nameOf := func(ending string) string {
		if r.kind == sameRow || ending == s.usualEnding && !endingChanged {
			return ""
		}
		return endingName(ending)
	}
	oldKey, newKey := r.lineKeys()
	if r.old != 0 && r.kind != addedRow {
		oldLine = &Line{Key: oldKey, Number: r.old, CutBefore: skip, CutAfter: len(oldBody) - skip - len(oldShown), Ending: nameOf(oldEnding)}
		oldLine.Parts = s.before.parts(r.old, skip, oldShown, removed)
	}
	if r.new != 0 && r.kind != removedRow {
		newLine = &Line{Key: newKey, Number: r.new, CutBefore: skip, CutAfter: len(newBody) - skip - len(newShown), Ending: nameOf(newEnding)}
		newLine.Parts = s.after.parts(r.new, skip, newShown, added)
	}
	return oldLine, newLine
}

// line returns a line and its ending apart. Line 0 is empty.
func (s *side) line(number int) (body, ending string) {
	if number == 0 {
		return "", ""
	}
	whole := s.lines[number-1]
	body, ended := strings.CutSuffix(whole, "\n")
	if ended {
		body = strings.TrimSuffix(body, "\r")
	}
	return body, whole[len(body):]
}

func endingName(ending string) string {
	switch ending {
	case "\n":
		return "LF"
	case "\r\n":
		return "CRLF"
	}
	return "none"
}

// parts cuts what is shown of a line, which starts skip bytes into it, wherever its look changes.
func (s *side) parts(number, skip int, shown string, changed []text.Span) []Part {
	classes := s.colour.classes(s.starts[number-1]+skip, len(shown))
	marked := make([]bool, len(shown))
	for _, span := range changed {
		for i := span.Start; i < span.End; i++ {
			marked[i] = true
		}
	}
	parts := []Part{}
	for start, end := 0, 0; start < len(shown); start = end {
		for end < len(shown) && classes[end] == classes[start] && marked[end] == marked[start] {
			end++
		}
		parts = append(parts, Part{Text: shown[start:end], Class: classes[start], Changed: marked[start]})
	}
	return parts
}
