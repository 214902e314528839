package pattern

import (
	"bytes"
	"context"
	"io"
	"iter"
	"unicode/utf8"
)

// Matcher finds a pattern's matches. It serves one goroutine.
// Once its context has ended it stops early, so the caller must check that afterwards.
type Matcher struct {
	*Pattern
	dfa *dfa
}

// Matcher returns a new matcher.
func (p *Pattern) Matcher(ctx context.Context) *Matcher {
	return &Matcher{p, newDFA(ctx, p.prog, p.prefix)}
}

// Line is a line that a match touches, as offsets in the text.
type Line struct {
	// End is before the line's LF. A CR before that is included.
	Start, End int
	// Focus is at or in the line's first match.
	Focus int
}

// Lines yields each line that matches, in order. text is whole lines, or a whole file if SpansLines.
func (m *Matcher) Lines(text []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		if m.spansLines {
			m.touchedLines(text, yield)
			return
		}
		for at := 0; at < len(text); {
			start := at
			if m.finder != nil {
				found := m.finder.Index(text[at:])
				if found < 0 {
					return
				}
				start += bytes.LastIndexByte(text[at:at+found], '\n') + 1
				at += found
			}
			end := lineEnd(text, at)
			if focus, _ := m.dfa.find(m.body(text, start, end), 0); focus >= 0 && !yield(Line{start, end, start + focus}) {
				return
			}
			at = end + 1
		}
	}
}

func lineEnd(text []byte, from int) int {
	if n := bytes.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

// body returns the part of a line that the pattern sees.
func (m *Matcher) body(text []byte, start, end int) []byte {
	if !m.keepsCR && end > start && end < len(text) && text[end-1] == '\r' {
		end--
	}
	return text[start:end]
}

func (m *Matcher) touchedLines(text []byte, yield func(Line) bool) {
	next := 0 // the start of the first line not yet yielded
	for match := range m.spanning(text) {
		if match[0] > next {
			next += bytes.LastIndexByte(text[next:match[0]], '\n') + 1
		}
		for next <= max(match[0], match[1]-1) {
			line := Line{next, lineEnd(text, next), max(next, match[0])}
			if !yield(line) {
				return
			}
			next = line.End + 1
		}
	}
}

// matches yields the offsets in text of each match and its groups, as regexp does.
func (m *Matcher) matches(text []byte) iter.Seq[[]int] {
	if m.spansLines {
		return m.spanning(text)
	}
	return func(yield func([]int) bool) {
		for line := range m.Lines(text) {
			for match := range m.within(m.body(text, line.Start, line.End)) {
				if !yield(shift(match, line.Start)) {
					return
				}
			}
		}
	}
}

// spanning is matches for a pattern that spans lines. It sees each CRLF as an LF.
func (m *Matcher) spanning(text []byte) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		view := text
		if !m.keepsCR && bytes.IndexByte(text, '\r') >= 0 {
			view = withoutCRs(text)
		}
		if m.finder != nil && m.finder.Index(view) < 0 {
			return
		}
		var base place
		for match := range m.within(view) {
			if match[0] == len(view) && (len(view) == 0 || view[len(view)-1] == '\n') {
				return // no line starts here
			}
			if len(view) != len(text) {
				base = base.advance(text, match[0])
				for i, offset := range match {
					if offset >= 0 {
						match[i] = base.advance(text, offset).source
					}
				}
			}
			if !yield(match) {
				return
			}
		}
	}
}

func withoutCRs(text []byte) []byte {
	view := make([]byte, 0, len(text))
	for {
		line, rest, found := bytes.Cut(text, []byte("\r\n"))
		if view = append(view, line...); !found {
			return view
		}
		view, text = append(view, '\n'), rest
	}
}

// place is one position, in a text and in its view without CRs. It is never inside a CRLF.
type place struct{ source, view int }

func (p place) advance(text []byte, view int) place {
	for ; p.view < view; p.view++ {
		if text[p.source] == '\r' && p.source+1 < len(text) && text[p.source+1] == '\n' {
			p.source++
		}
		p.source++
	}
	return p
}

// within yields the matches in one line or view. As in regexp, none is empty and right after another.
func (m *Matcher) within(text []byte) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for from, lastEnd := 0, -1; from <= len(text) && m.dfa.ctx.Err() == nil; {
			match := m.next(text, from)
			if match == nil {
				return
			}
			start, end := match[0], match[1]
			if (start < end || start != lastEnd) && !yield(match) {
				return
			}
			if from, lastEnd = end, end; start == end {
				_, size := utf8.DecodeRune(text[end:])
				from += max(size, 1)
			}
		}
	}
}

// next returns the first match that starts at or after from.
func (m *Matcher) next(text []byte, from int) []int {
	lead := from
	if m.spec.Word {
		lead = characterBefore(text, from)
	}
	end, idle := m.dfa.find(text, lead)
	if end < 0 {
		return nil
	}
	expression := m.later
	if from = max(from, idle); from == 0 {
		expression = m.first
	}
	from = characterBefore(text, from)
	var match []int
	if rest := text[from:]; len(rest) < longText {
		match = expression.FindSubmatchIndex(rest)
	} else {
		match = expression.FindReaderSubmatchIndex(&cancellableText{m.dfa.ctx, rest})
	}
	if match == nil {
		return nil
	}
	return shift(match[2:], from)
}

// longText is the size from which package regexp is fed in a way that can be cut short.
const longText = 16 << 10

// cancellableText ends early when its context does.
type cancellableText struct {
	ctx  context.Context
	rest []byte
}

func (t *cancellableText) ReadRune() (r rune, size int, err error) {
	if len(t.rest) == 0 || t.ctx.Err() != nil {
		return 0, 0, io.EOF
	}
	r, size = utf8.DecodeRune(t.rest)
	t.rest = t.rest[size:]
	return r, size, nil
}

func characterBefore(text []byte, at int) int {
	_, size := utf8.DecodeLastRune(text[:at])
	return at - size
}

func shift(match []int, by int) []int {
	for i, offset := range match {
		if offset >= 0 {
			match[i] += by
		}
	}
	return match
}
