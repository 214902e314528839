package pattern

import (
	"bytes"
	"context"
	"iter"
	"unicode/utf8"
)

// Matcher finds a pattern's matches. It serves one goroutine.
// Once its context has ended it stops early, so the caller must check that afterwards.
type Matcher struct {
	*Pattern
	// Setting is that of the text at hand. The caller may change it between texts.
	Setting Setting

	dfa *dfa
	nfa *nfa
}

// Setting is what the language of a text means for matching.
type Setting struct {
	// DollarInWords makes "$" a part of words, for Spec.Word and \b.
	DollarInWords bool
	// Fence, if not nil, keeps matches to some parts of the text.
	Fence Fence
}

// Fence says where in a text a match may lie. It is asked about offsets in that text.
type Fence interface {
	MayStart(at int) bool
	// MayCover is about the character that starts at the offset.
	MayCover(at int) bool
	MayEnd(at int) bool
}

func (s Setting) mayStart(at int) bool { return s.Fence == nil || s.Fence.MayStart(at) }
func (s Setting) mayCover(at int) bool { return s.Fence == nil || s.Fence.MayCover(at) }
func (s Setting) mayEnd(at int) bool   { return s.Fence == nil || s.Fence.MayEnd(at) }

// viewFence is a text's fence for a part of its view, which starts at base.
type viewFence struct {
	fence Fence
	view  *view
	base  int
}

func (f viewFence) MayStart(at int) bool { return f.fence.MayStart(f.view.source(f.base + at)) }
func (f viewFence) MayCover(at int) bool { return f.fence.MayCover(f.view.source(f.base + at)) }
func (f viewFence) MayEnd(at int) bool   { return f.fence.MayEnd(f.view.source(f.base + at)) }

// Matcher returns a new matcher.
func (p *Pattern) Matcher(ctx context.Context) *Matcher {
	return &Matcher{Pattern: p, dfa: newDFA(ctx, &p.program, p.prefix), nfa: newNFA(ctx, &p.program, len(p.groups))}
}

// Line is a line that a match touches, as offsets in the text.
type Line struct {
	// End is before the last byte of the line's ending, so the CR of a CRLF is included.
	Start, End int
	// Focus is at or in the line's first match.
	Focus int
}

// Lines yields each line that matches, in order. text is whole lines, or a whole file if SpansLines.
// A line ends in an LF, a CRLF or a lone CR.
func (m *Matcher) Lines(text []byte) iter.Seq[Line] {
	if m.spansLines || m.keepsCR || m.Setting.Fence != nil {
		return TouchedLines(text, m.Matches(text))
	}
	return func(yield func(Line) bool) {
		seen := m.see(text)
		if seen == nil {
			return
		}
		for line := range m.matchingLines(seen.text) {
			if !yield(Line{seen.source(line.Start), seen.source(line.End), seen.source(line.Focus)}) {
				return
			}
		}
	}
}

// see returns the view of a text that the pattern is to be matched against, or nil if it surely has no match.
func (m *Matcher) see(text []byte) *view {
	if m.findsInAnyForm && m.finder.Index(text) < 0 {
		return nil
	}
	seen := &view{text: text}
	if !m.keepsCR {
		seen.text = LoneCRsAsLFs(text)
		if m.spansLines {
			seen = seen.withoutCRLFs()
		}
	}
	if m.keepsAccents {
		seen = seen.composed()
	}
	return seen
}

// matchingLines yields the lines of a view in which the DFA finds a match.
func (m *Matcher) matchingLines(text []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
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
			focus, _ := m.dfa.find(m.body(text, start, end), 0, m.Setting.DollarInWords)
			if focus >= 0 && !yield(Line{start, end, start + focus}) {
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
	endsInCRLF := end > start && end < len(text) && text[end-1] == '\r'
	if endsInCRLF && !m.keepsCR {
		end--
	}
	return text[start:end]
}

// TouchedLines yields once each line of a text that one of its matches touches. Those come in order.
func TouchedLines(text []byte, matches iter.Seq[[]int]) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var lines []byte // made at the first match, as most texts have none
		next := 0        // the start of the first line not yet yielded
		for match := range matches {
			if lines == nil {
				lines = LoneCRsAsLFs(text)
			}
			if match[0] > next {
				next += bytes.LastIndexByte(lines[next:match[0]], '\n') + 1
			}
			for next < len(lines) && next <= max(match[0], match[1]-1) {
				line := Line{next, lineEnd(lines, next), max(next, match[0])}
				if !yield(line) {
					return
				}
				next = line.End + 1
			}
		}
	}
}

// Matches yields the offsets in text of each match and its groups, as package regexp gives them.
func (m *Matcher) Matches(text []byte) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		seen := m.see(text)
		switch {
		case seen == nil:
		case !m.spansLines:
			for line := range m.matchingLines(seen.text) {
				if !m.within(seen, line.Start, m.body(seen.text, line.Start, line.End), yield) {
					return
				}
			}
		case m.finder == nil || m.finder.Index(seen.text) >= 0:
			m.within(seen, 0, seen.text, yield)
		}
	}
}

// within yields the matches in one line of a view, or in all of it, and reports whether more are
// wanted. part starts at base. As in package regexp, no match is empty and right after another.
func (m *Matcher) within(seen *view, base int, part []byte, yield func([]int) bool) bool {
	setting := m.Setting
	if setting.Fence != nil {
		setting.Fence = viewFence{setting.Fence, seen, base}
	}
	// After a text's last line ending there is no further line for ^ or $ to match.
	limit := len(part)
	if m.spansLines && (len(part) == 0 || part[len(part)-1] == '\n') {
		limit--
	}
	for from, lastEnd := 0, -1; from <= limit; {
		earliestEnd, idle := m.dfa.find(part, from, setting.DollarInWords)
		if earliestEnd < 0 {
			break
		}
		match := m.nfa.find(part, idle, setting)
		if match == nil || match[0] > limit {
			break
		}
		start, end := match[0], match[1]
		for i, offset := range match {
			if offset >= 0 {
				match[i] = seen.source(base + offset)
			}
		}
		if (start < end || start != lastEnd) && !yield(match) {
			return false
		}
		from, lastEnd = end, end
		if start == end {
			_, size := utf8.DecodeRune(part[end:])
			from += max(size, 1)
		}
	}
	return m.dfa.ctx.Err() == nil
}
