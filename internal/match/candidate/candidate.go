// Package candidate is the second stage of a loose match. It finds the places in a file that have
// the characters of a reading's old text, and lays the old lines over the file's at each.
// Whether the differences there are only formatting is for package judge to say.
package candidate

import (
	"iter"
	"slices"
	"sort"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/reading"
	"github.com/filewright/filewright/internal/match/skeleton"
	"github.com/filewright/filewright/internal/text"
)

// Pair says that the old lines [Old, OldEnd) are the file's lines [File, FileEnd).
// Each side is one line, unless a statement is wrapped differently.
type Pair struct {
	Old, OldEnd, File, FileEnd int
	// Interrupted says that a blank or comment line stands inside the wrapped statement, on one side.
	Interrupted bool
}

// LinePair returns the pair of one line on each side.
func LinePair(old, file int) Pair {
	return Pair{Old: old, OldEnd: old + 1, File: file, FileEnd: file + 1}
}

// IsWrapped reports whether the two sides break their lines differently.
func (p Pair) IsWrapped() bool { return p.OldEnd-p.Old > 1 || p.FileEnd-p.File > 1 }

// Candidate is the old text of a reading laid over one place in a file.
type Candidate struct {
	Reading *reading.Reading
	File    *skeleton.Text
	// Pairs is in order and never empty. A line that is in no pair is a stray: only one side has it.
	Pairs []Pair
	// Span is the bytes that the edit may change. It takes in the indentation of the first line,
	// and the whitespace at the end of the last only if the old text claims the end of that line.
	Span skeleton.Span
	// MidStart and MidEnd say that the line has other text before or after Span.
	MidStart, MidEnd bool
	// Unwrapped says that the place was found only by leaving out the marks of wrapping.
	Unwrapped bool
	// Similarity is above 0 for a place that was found by similarity, and so has other code.
	Similarity float64
}

// FirstLine returns the first of the file's lines.
func (c *Candidate) FirstLine() int { return c.Pairs[0].File }

// LastLine returns the last of the file's lines.
func (c *Candidate) LastLine() int { return c.Pairs[len(c.Pairs)-1].FileEnd - 1 }

// Core returns Span without the whitespace at its ends.
func (c *Candidate) Core() skeleton.Span { return c.File.Trimmed(c.Span) }

// IsSimilar reports whether the place was found by similarity.
func (c *Candidate) IsSimilar() bool { return c.Similarity > 0 }

// Part returns the bytes of the file's lines [from, to) that lie in Span.
func (c *Candidate) Part(from, to int) skeleton.Span {
	lines := c.File.Bytes(from, to)
	return skeleton.Span{Start: max(c.Span.Start, lines.Start), End: min(c.Span.End, lines.End)}
}

// PairOf returns the pair that holds an old line. For a stray, it returns the next pair, or the last.
func (c *Candidate) PairOf(old int) (_ Pair, found bool) {
	p := c.Pairs[sort.Search(len(c.Pairs)-1, func(i int) bool { return c.Pairs[i].OldEnd > old })]
	return p, p.Old <= old && old < p.OldEnd
}

// PairsIn returns the pairs that hold the old lines [from, to), and the position in Pairs of the first.
func (c *Candidate) PairsIn(from, to int) (pairs []Pair, at int) {
	at = sort.Search(len(c.Pairs), func(i int) bool { return c.Pairs[i].OldEnd > from })
	end := sort.Search(len(c.Pairs), func(i int) bool { return c.Pairs[i].Old >= to })
	return c.Pairs[at:max(at, end)], at
}

// Lacks reports whether an old line has text, and the file does not have that line.
func (c *Candidate) Lacks(old int) bool {
	_, found := c.PairOf(old)
	return !found && old >= 0 && old < len(c.Reading.Old.Lines) && !c.Reading.Old.IsBlank(old)
}

// LacksChangedLine reports whether the edit changes a line that the file does not have.
func (c *Candidate) LacksChangedLine() bool {
	if _, withText := c.CountStrays(); withText == 0 {
		return false
	}
	old, replacement := c.Reading.Old, c.Reading.New
	for _, changed := range text.DiffLines(old.Keys(0, len(old.Lines)), replacement.Keys(0, len(replacement.Lines))) {
		for line := changed.OldStart; line < changed.OldEnd; line++ {
			if c.Lacks(line) {
				return true
			}
		}
	}
	return false
}

// Stray is a line that only one side has.
type Stray struct {
	// InFile tells which side Line counts in.
	InFile bool
	Line   int
	Blank  bool
	// Above is the line of the file above which a stray of the old text would stand.
	Above int
}

// Strays yields the lines that only one side has, in order.
func (c *Candidate) Strays() iter.Seq[Stray] {
	return func(yield func(Stray) bool) {
		old, file := 0, c.FirstLine()
		end := LinePair(len(c.Reading.Old.Lines), c.LastLine()+1)
		for _, p := range append(slices.Clip(c.Pairs), end) {
			for line := file; line < p.File; line++ {
				if !yield(Stray{InFile: true, Line: line, Blank: c.File.IsBlank(line)}) {
					return
				}
			}
			for line := old; line < p.Old; line++ {
				if !yield(Stray{Line: line, Blank: c.Reading.Old.IsBlank(line), Above: file}) {
					return
				}
			}
			old, file = p.OldEnd, p.FileEnd
		}
	}
}

// CountStrays counts the lines that only one side has.
func (c *Candidate) CountStrays() (blank, withText int) {
	for stray := range c.Strays() {
		if stray.Blank {
			blank++
		} else {
			withText++
		}
	}
	return blank, withText
}

// pairLines pairs the lines of the skeleton want with those of have, which holds it at hit. Lines
// that are empty in those skeletons are paired where they are equal.
func (c *Candidate) pairLines(have, want *skeleton.Skeleton, hit int) {
	var old, file int
	for done := 0; done < len(want.Text); done = want.Start(old) {
		p := LinePair(want.LineOf(done), have.LineOf(hit+done))
		if done == 0 {
			c.pairEdge(have, p.Old-1, p.File-1, -1)
		} else {
			c.pairEqual(old, p.Old, file, p.File)
		}
		// Take more lines on the side that ends first, until both end at the same character.
		for want.Start(p.OldEnd) != min(have.Start(p.FileEnd)-hit, len(want.Text)) {
			if want.Start(p.OldEnd) < have.Start(p.FileEnd)-hit {
				p.OldEnd++
			} else {
				p.FileEnd++
			}
			p.Interrupted = p.Interrupted || want.Line(p.OldEnd-1) == "" || have.Line(p.FileEnd-1) == ""
		}
		c.Pairs = append(c.Pairs, p)
		old, file = p.OldEnd, p.FileEnd
	}
	c.pairEdge(have, old, file, +1)
}

// pairEqual pairs the equal lines of two ranges.
func (c *Candidate) pairEqual(old, oldEnd, file, fileEnd int) {
	if old == oldEnd || file == fileEnd {
		return
	}
	for i, j := range skeleton.EqualItems(c.Reading.Old.Keys(old, oldEnd), c.File.Keys(file, fileEnd)) {
		c.Pairs = append(c.Pairs, LinePair(old+i, file+j))
	}
}

// pairEdge pairs the blank and comment lines at one end of the old text, going outward by step.
func (c *Candidate) pairEdge(have *skeleton.Skeleton, old, file, step int) {
	const mostLeftOut = 8
	var want, found []string
	for line := old; line >= 0 && line < len(c.Reading.Old.Lines); line += step {
		want = append(want, c.Reading.Old.Key(line))
	}
	if len(want) == 0 {
		return
	}
	for line := file; c.File.IsLine(line) && have.Line(line) == "" && len(found) < len(want)+mostLeftOut; line += step {
		found = append(found, c.File.Key(line))
	}
	first := len(c.Pairs)
	for i, j := range skeleton.EqualItems(want, found) {
		c.Pairs = append(c.Pairs, LinePair(old+i*step, file+j*step))
	}
	if step < 0 {
		slices.Reverse(c.Pairs[first:])
	}
}

// widen extends Span over the whitespace that the old text stands for.
func (c *Candidate) widen() {
	if !c.MidStart {
		c.Span.Start = c.File.Start(c.FirstLine())
	}
	if c.MidEnd {
		return
	}
	old, last := c.Reading.Old, c.Pairs[len(c.Pairs)-1].OldEnd-1
	linesFollow := c.Reading.EndsLine || last < len(old.Lines)-1
	endsInSpace := old.IsBlank(last) || chars.IsSpace(chars.Last(old.Lines[last]))
	c.Span.End = c.File.End(c.LastLine())
	if !linesFollow && !endsInSpace {
		c.Span.End -= len(chars.Trailing(c.File.Raw(c.LastLine())))
	}
}
