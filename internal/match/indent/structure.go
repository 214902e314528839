package indent

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
)

// grade says how well a line's depth fits the lines around it.
type grade int

const (
	sound grade = iota
	// odd is a depth that would do no harm, but that nobody chooses: a body three levels in.
	odd
	// broken is a depth that contradicts the blocks: a statement deeper than the one before it.
	broken
)

func soundIf(ok bool, otherwise grade) grade {
	if ok {
		return sound
	}
	return otherwise
}

// fault is a line that is not sound.
type fault struct {
	line  int
	grade grade
}

// statement is one whose block, if it has one, is still open.
type statement struct {
	indent      string
	first, last string // its lines of code
	// hangs are the indentations of its later lines.
	hangs []string
}

// level is the inside of one bracket, or the outside of all.
type level struct {
	// open are the last statement and those around it, the outermost first.
	open []statement
	// bases are the indentations from which the lines in the bracket may be measured: those of
	// its own line and of the statement that it is in.
	bases []string
}

func (v *level) last() *statement { return &v.open[len(v.open)-1] }

// checker walks the lines of a text and grades each.
type checker struct {
	lines    []line
	style    style
	language *lang.Language
	levels   map[*bracket]*level
	keys     keyChecker
}

// check returns the faults of the lines before end, in order.
func check(lines []line, end int, s style, language *lang.Language) []fault {
	c := checker{lines: lines, style: s, language: language, levels: map[*bracket]*level{nil: {}}, keys: keyChecker{style: s}}
	var faults []fault
	for i, l := range lines[:end] {
		if l.blank {
			continue
		}
		g := c.grade(i)
		if l.inside != lang.String && s.isForeign(l.indent) {
			g = max(g, odd)
		}
		if g != sound {
			faults = append(faults, fault{i, g})
		}
		c.noteEnd(i)
	}
	return faults
}

func (c *checker) grade(i int) grade {
	l := c.lines[i]
	switch {
	case l.inside == lang.String, l.inside == lang.Code && !l.comment && isApart(l.code, c.language):
		return sound
	case l.inside == lang.BlockScalar && c.lines[i-1].inside == lang.Code:
		return c.keys.gradeScalar(l)
	case l.inside != lang.Code:
		return c.gradeText(i)
	case l.comment:
		return c.gradeComment(i)
	case l.closes:
		return c.gradeCloser(l)
	case c.language.Blocks == lang.UnknownBlocks:
		return c.gradeText(i)
	case c.language.Blocks == lang.Keys && l.open == nil:
		return c.keys.grade(l)
	}
	v := c.levels[l.open]
	if l.continues && len(v.open) > 0 {
		return c.gradeContinuation(l, v.last())
	}
	g := c.gradeStatement(i, v)
	v.open = slices.DeleteFunc(v.open, func(s statement) bool { return depth(s.indent) >= depth(l.indent) })
	v.open = append(v.open, statement{indent: l.indent, first: l.code})
	return g
}

// noteEnd records a line as the last so far of its statement, and starts a level for each bracket that it leaves open.
func (c *checker) noteEnd(i int) {
	if i+1 == len(c.lines) {
		return
	}
	l, after := c.lines[i], c.lines[i+1].open
	var opened []*bracket
	for ; after != nil && after.line == i; after = after.outer {
		opened = append(opened, after)
	}
	around := c.levels[after]
	bases := []string{l.indent}
	if len(around.open) > 0 && l.code != "" && !isApart(l.code, c.language) {
		s := around.last()
		s.last = l.code
		bases = slices.Concat(bases, []string{s.indent}, s.hangs[max(0, len(s.hangs)-1):])
	}
	if after != nil && !after.hangs() { // "f(a,\n  b, {" may indent the body from f
		bases = append(bases, around.bases...)
	}
	const mostBases = 8
	for _, b := range opened {
		c.levels[b] = &level{bases: bases[:min(len(bases), mostBases)]}
	}
}

// gradeCloser grades a line that starts with a closing bracket. That stands under the line that opened it.
func (c *checker) gradeCloser(l line) grade {
	v := c.levels[l.open]
	if slices.Contains(v.bases, l.indent) {
		return sound
	}
	// Some put the end of a list under its items, or under its bracket.
	underItems := len(v.open) > 0 && v.last().indent == l.indent || c.linesUp(l, -1)
	if l.open.char == '{' && c.language.Blocks == lang.Braces {
		return broken
	}
	return soundIf(underItems, odd)
}

// linesUp reports whether a line starts under the text after its bracket, moved by some columns.
func (c *checker) linesUp(l line, by int) bool {
	return l.open != nil && !l.open.hangs() && depth(l.indent) == depth(c.lines[l.open.line].indent)+l.open.column+by
}

// gradeContinuation grades a later line of a statement. That hangs from the first or from another.
func (c *checker) gradeContinuation(l line, s *statement) grade {
	const mostHangs = 8
	from := append([]string{s.indent}, s.hangs...)
	s.hangs = append(s.hangs[max(0, len(s.hangs)-mostHangs):], l.indent)
	hangs := slices.ContainsFunc(from, func(outer string) bool { return c.style.isHang(outer, l.indent) })
	// In a list or a condition, the operands may stand under one another.
	inList := l.open != nil && (l.open.char != '{' || c.language.Blocks == lang.Colons)
	startsList := inList && len(c.levels[l.open].open) == 1 && !l.open.hangs()
	switch {
	case hangs, slices.Contains(from[1:], l.indent), c.linesUp(l, 0), inList && l.indent == s.indent:
		return sound
	case depth(l.indent) < depth(s.indent) && !startsList:
		return broken
	}
	return odd
}

// gradeFirst grades the first line inside a bracket.
func (c *checker) gradeFirst(l line, v *level) grade {
	isBlock := l.open.char == '{' && c.language.Blocks != lang.Colons
	fits := func(base string) bool {
		if isBlock {
			return c.style.isStep(base, l.indent) || isLabel(l.code) && base == l.indent
		}
		return c.style.isHang(base, l.indent)
	}
	switch {
	case slices.ContainsFunc(v.bases, fits), c.linesUp(l, 0):
		return sound
	case isBlock && !slices.ContainsFunc(v.bases, func(base string) bool { return depth(l.indent) > depth(base) }):
		return broken
	}
	return odd
}

// gradeStatement grades the first line of a statement, or of an item in a list.
func (c *checker) gradeStatement(i int, v *level) grade {
	l := c.lines[i]
	inBlock := l.open == nil || l.open.char == '{' && c.language.Blocks != lang.Colons
	switch {
	case len(v.open) == 0 && l.open != nil:
		return c.gradeFirst(l, v)
	case len(v.open) == 0:
		return sound
	case c.language.JSX && (isTag(l.code) || isTag(v.last().first) || isTag(v.last().last)):
		return c.gradeText(i)
	case !inBlock:
		return soundIf(v.statementAt(l.indent) != nil || c.linesUp(l, 0), odd)
	}
	previous := *v.last()
	expectsBody, divides := opensBody(previous.first, previous.last, c.language), dividesBlock(l.code, c.language)
	switch {
	case depth(l.indent) > depth(previous.indent):
		if !expectsBody {
			return broken
		}
		return soundIf(c.style.isStep(previous.indent, l.indent), odd)
	case expectsBody && (!divides || c.language.Blocks == lang.Colons):
		return broken
	}
	return c.gradeSibling(l, v, divides)
}

// gradeSibling grades a statement that is no deeper than the one before it.
func (c *checker) gradeSibling(l line, v *level, divides bool) grade {
	sibling := v.statementAt(l.indent)
	if sibling == nil {
		// The scene may start inside the block that this line ends.
		beyondScene := l.open == nil && depth(l.indent) < depth(v.open[0].indent)
		return soundIf(beyondScene && (divides || c.language.Blocks == lang.Colons), broken)
	}
	endsBlock := sibling != v.last()
	switch c.language.Blocks {
	case lang.Colons: // any statement can end a block, but "else" needs its "if"
		return soundIf(!divides || startsWith(sibling.first, "if", "elif", "else", "for", "while", "try", "except", "async"), broken)
	case lang.Words:
		if divides {
			return soundIf(opensBody(sibling.first, sibling.last, c.language), broken)
		}
		return soundIf(!endsBlock || strings.HasSuffix(v.last().last, ";;"), broken)
	}
	if divides {
		return soundIf(isLabel(sibling.first) || !endsBlock, broken)
	}
	return soundIf(!endsBlock, broken)
}

func (v *level) statementAt(indent string) *statement {
	for i := range v.open {
		if depth(v.open[i].indent) == depth(indent) {
			return &v.open[i]
		}
	}
	return nil
}

// gradeComment grades a comment line. That stands with the code below it, or with the code above.
func (c *checker) gradeComment(i int) grade {
	const reach = 100
	indent := c.lines[i].indent
	below := ""
	for _, l := range c.lines[i+1 : min(len(c.lines), i+reach)] {
		if l.isCode() {
			below = l.indent
			// A comment may be all that a block holds.
			if (l.closes || dividesBlock(l.code, c.language)) && c.style.isStep(below, indent) {
				return sound
			}
			break
		}
	}
	if indent == below {
		return sound
	}
	// Otherwise it ends a block, and stands with one of the statements that are still open.
	if depth(indent) > depth(below) && (c.levels[c.lines[i].open].statementAt(indent) != nil || c.keys.isOpenAt(indent)) {
		return sound
	}
	return odd
}

// gradeText grades a line whose structure is unknown, as in a docstring, in HTML or in Markdown.
// All that is asked is that it rises by no more than a step, and falls to a depth that is in use.
func (c *checker) gradeText(i int) grade {
	const reach, widestStep = 200, 4
	l := c.lines[i]
	isPrevious := true
	for j := i - 1; j >= max(0, i-reach); j-- {
		above := c.lines[j]
		rise := width(l.indent, tabWidth) - width(above.indent, tabWidth)
		opensRegion := l.inside != lang.Code && above.inside != l.inside
		switch {
		case above.blank:
			continue
		case rise == 0:
			return sound
		case rise < 0 && opensRegion: // left of the line on which its comment or string starts
			return odd
		case rise > 0 && !isPrevious:
			return odd
		case rise > 0 && l.inside == lang.Code && !c.language.Aligned:
			return soundIf(c.style.isHang(above.indent, l.indent) || c.linesUp(l, 0), odd)
		case rise > 0:
			return soundIf(rise <= max(widestStep, listMarker(above.code)) || c.linesUp(l, 0), odd)
		}
		isPrevious = false
	}
	return sound
}
