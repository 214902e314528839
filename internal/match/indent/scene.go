package indent

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/candidate"
	"github.com/filewright/filewright/internal/match/chars"
)

// scene is the file's text around a candidate, into which an edit's lines can be put to see how they read.
type scene struct {
	language *lang.Language
	above    string // whole lines, from the start of the enclosing declaration if that is near
	lead     string // what the first line has before a match that starts inside it, without its indentation
	below    string // from the end of the match on
}

func sceneOf(c *candidate.Candidate) scene {
	const reachAbove, reachBelow = 8 << 10, 1 << 9
	source, first := c.File.Source, c.File.Start(c.FirstLine())
	start := first
	for start > 0 && first-start < reachAbove {
		start = startOfCode(source, start-1, c.File.Around)
		startsDeclaration := chars.IsWord(chars.First(source[start:])) && !isApart(source[start:chars.LineEnd(source, start)], c.File.Language)
		if startsDeclaration {
			break
		}
	}
	end := min(len(source), c.Span.End+reachBelow)
	end = max(end, c.File.Around(end).End)
	return scene{c.File.Language, source[start:first], chars.TrimLeft(source[first:c.Span.Start]), source[c.Span.End:end]}
}

// outline describes the scene with some lines in it. first is the position of the first of those.
func (s scene) outline(lines []string) (all []line, first int) {
	if s.lead != "" && len(lines) > 0 {
		lines = slices.Clone(lines)
		lines[0] = chars.Indent(lines[0]) + s.lead + chars.TrimLeft(lines[0])
	}
	return outline(s.above+strings.Join(lines, "\n")+s.below, s.language), strings.Count(s.above, "\n")
}

// sentLine is a line of the old or the new text.
type sentLine struct {
	line
	// aligned is the column, counted from the margin, of the text above that the line would line up with; or 0.
	aligned int
	// file is the indentation that the line has in the file, if known is set.
	file  string
	known bool
	// kept is the file's own text of a line that the edit leaves alone, without its indentation.
	kept string
	// ignored is set for a line whose depth tells nothing and is not written: the later lines of a
	// statement that the file wraps differently, and comments that the file lacks.
	ignored bool
}

// sent describes the lines of the old or the new text, as they were sent.
func (s scene) sent(lines []string) []sentLine {
	all, first := s.outline(lines)
	sent := make([]sentLine, len(lines))
	for i := range sent {
		l := all[first+i]
		l.indent, l.blank = chars.Indent(lines[i]), chars.IsBlank(lines[i])
		sent[i].line = l
		if l.open != nil && !l.open.hangs() && l.open.line >= first {
			sent[i].aligned = len(all[l.open.line].indent) + l.open.column
		}
	}
	return sent
}

func linesOf(sent []sentLine) []line {
	lines := make([]line, len(sent))
	for i, l := range sent {
		lines[i] = l.line
	}
	return lines
}
