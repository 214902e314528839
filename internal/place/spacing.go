package place

import (
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

// side is what lies above or below some lines: a run of blank lines, which may be empty, and what is beyond it.
type side struct {
	blanks span
	count  int
	// beyond is the first line that is not blank, or "" at an end of the file.
	beyond string
}

func (p *page) above(offset int) side {
	s := side{blanks: span{offset, offset}}
	for s.blanks.start > 0 {
		line := p.lineAt(s.blanks.start - 1)
		if !isBlank(line) {
			s.beyond = line
			break
		}
		s.blanks.start -= len(line)
		s.count++
	}
	return s
}

func (p *page) below(offset int) side {
	s := side{blanks: span{offset, offset}}
	for s.blanks.end < len(p.text) {
		line := p.lineAt(s.blanks.end)
		if !isBlank(line) {
			s.beyond = line
			break
		}
		s.blanks.end += len(line)
		s.count++
	}
	return s
}

// hasNeighbour reports whether what lies beyond belongs to the same block as lines at a depth. The head
// of the block and its closer do not: they are less deep or, in a C++ namespace, a bracket.
func (s side) hasNeighbour(depth string, isBelow bool) bool {
	code := strings.TrimSpace(s.beyond)
	if code == "" || len(indentation(s.beyond)) < len(depth) {
		return false
	}
	if isBelow {
		return !strings.ContainsAny(code[:1], ")]}")
	}
	return !strings.HasSuffix(code, "{")
}

// withOneBlankRun widens a symbol's lines by the run of blank lines that goes when they do. What is
// left is spaced as if they had never been there.
func (p *page) withOneBlankRun(lines span) span {
	depth := indentation(p.at(lines))
	above, below := p.above(lines.start), p.below(lines.end)
	isFirst, isLast := !above.hasNeighbour(depth, false), !below.hasNeighbour(depth, true)
	// At an edge of its block, the run on the inner side goes, and the block keeps its own margin.
	// Otherwise the wider run stays: it may part two groups, such as the imports and the functions.
	takeBelow := isFirst && !isLast || isFirst == isLast && below.count <= above.count
	if takeBelow {
		return span{lines.start, below.blanks.end}
	}
	return span{above.blanks.start, lines.end}
}

// spacedInsert returns the edit that adds a declaration at the start of a line, parted from its
// neighbours as beside is from its own. beside is the lines of the declaration that ends or starts there.
func (p *page) spacedInsert(at int, declaration string, beside span) text.Edit {
	depth := firstIndentation(declaration)
	gap := p.spacing(beside, depth, at == beside.end)
	isOneLine := func(s string) bool { return !strings.Contains(strings.TrimSuffix(s, text.LF), text.LF) }
	// Fields stand line on line, but a method after them does not.
	if gap == 0 && isOneLine(p.at(beside)) && !isOneLine(declaration) {
		gap = p.usualSpacing(depth)
	}
	pad := func(s side, isBelow bool) string {
		if !s.hasNeighbour(depth, isBelow) {
			return ""
		}
		return strings.Repeat(text.LF, max(gap-s.count, 0))
	}
	return p.insertLines(at, pad(p.above(at), false)+withFinalEnding(declaration)+pad(p.below(at), true))
}

// spacing returns the number of blank lines between a declaration and its neighbours, by the given
// side if there is a neighbour, and else by the other.
func (p *page) spacing(lines span, depth string, belowFirst bool) int {
	if lines.start == lines.end {
		return p.usualSpacing(depth)
	}
	above, below := p.above(lines.start), p.below(lines.end)
	hasAbove, hasBelow := above.hasNeighbour(depth, false), below.hasNeighbour(depth, true)
	switch {
	case hasBelow && (belowFirst || !hasAbove):
		return below.count
	case hasAbove:
		return above.count
	}
	return p.usualSpacing(depth)
}

// usualSpacing is for a declaration with no neighbour to go by. PEP 8 asks for two lines at the top level.
func (p *page) usualSpacing(depth string) int {
	if p.language.Is(lang.Python) && depth == "" {
		return 2
	}
	return 1
}
