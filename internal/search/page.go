package search

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/search/walk"
)

// MaxLine is the most bytes of a line that a page shows.
const MaxLine = 400

const (
	// maxPageBytes ends a page early, whatever MaxResults allows.
	maxPageBytes = 64 << 20
	lineOverhead = 48
)

// Line is a matching line, or one near it.
type Line struct {
	Number int
	// Text is valid UTF-8 without the line ending. A long line is cut around its first match.
	Text string
	// CutBefore and CutAfter count the bytes of the line that are left out.
	CutBefore, CutAfter int
	// Context marks a line that does not match.
	Context bool
	Symbol  Symbol
}

// fillPage sets the Files and Next of a result whose totals are known, and hints at what the page lacks.
func (j *grepJob) fillPage(result *Matches, best *ranking) {
	hits, before := best.from(j.Offset)
	next, total := j.Offset, result.TotalLines
	if j.FilesOnly {
		next, total = next+len(hits), result.TotalFiles
		for _, h := range hits {
			result.Files = append(result.Files, FileMatches{Path: h.path, Count: h.lines, Named: h.form.Named})
		}
		hits = nil
	}
	var cursor walk.Cursor
	defer cursor.Close()
	outlines := newOutliner(j.ctx)
	defer outlines.wait()
	room := maxPageBytes
	for _, h := range hits {
		take := min(h.lines-before, j.Offset+j.MaxResults-next)
		c := collector{query: &j.GrepQuery, matcher: j.counters[0].matcher, skip: before, take: take, room: room}
		// A file that has changed since it was counted gives the lines that it has now, if any.
		if file, err := cursor.Open(h.path); err == nil {
			j.collect(&c, subject{file, h.path, h.form}, outlines)
			file.Close()
		}
		if len(c.lines) > 0 {
			result.Files = append(result.Files, FileMatches{Path: h.path, Count: h.lines, Lines: c.lines, Named: h.form.Named})
		}
		next, before, room = next+take, 0, c.room
		if room <= 0 || j.ctx.Err() != nil {
			next -= c.take
			break
		}
	}
	if next < total {
		result.Next = next
	}
	result.Hints = append(result.Hints, outlines.notes()...)
}

// collect reads a file again, as it was read for counting.
func (j *grepJob) collect(c *collector, s subject, outlines *outliner) {
	name := s.path.Rel
	needsSource := j.In != "" || notebook.HasExtension(name)
	needsOutline := j.Symbols && outlines.accepts(name, s.file.Size)
	s.form.Whole = s.form.Whole || needsOutline
	c.matcher.Setting = wordSetting(j.pattern, name)
	_ = j.counters[0].reader.Read(j.ctx, s.file, scan.All(), s.form, func(block scan.Block) bool {
		seen := source{text: block.Text}
		if needsSource {
			seen = newSource(name, block.Text, j.In)
		}
		c.matcher.Setting.Fence = seen.fence()
		wantsMore := c.collect(seen.text)
		if seen.notebook != nil {
			c.lines = cellLines(c.lines, seen.notebook, j.Symbols)
		} else if needsOutline {
			outlines.label(c.lines, name, string(block.Text))
		}
		return wantsMore
	})
}

// collector gathers the lines that a page shows of one file.
type collector struct {
	query      *GrepQuery
	matcher    *pattern.Matcher
	skip, take int // matching lines still to pass over, and then to show
	room       int // bytes left on the page

	lines  []Line
	passed int    // lines of the file so far
	before []Line // the latest lines, in case a match follows
	after  int    // lines still to show after the last match
}

// collect takes the next block, and reports whether more is wanted.
func (c *collector) collect(block []byte) bool {
	text, at := pattern.LoneCRsAsLFs(block), 0
	var matches matchQueue
	if c.query.OnlyMatching {
		next, stop := iter.Pull(c.matcher.Matches(block))
		defer stop()
		matches.next = next
	}
	for line := range c.matcher.Lines(block) {
		c.pass(text[at:line.Start])
		if c.take == 0 || c.room <= 0 {
			return false
		}
		at = min(line.End+1, len(text))
		c.passed++
		if c.skip > 0 {
			c.skip--
			continue
		}
		if c.query.OnlyMatching {
			c.showMatches(&matches, text, line)
		} else {
			c.show(c.before...)
			c.show(newLine(c.passed, text[line.Start:at], line.Focus-line.Start, false))
		}
		c.take, c.before, c.after = c.take-1, c.before[:0], c.query.After
		if c.take == 0 && c.after == 0 {
			return false
		}
	}
	c.pass(text[at:])
	return c.take > 0 || c.after > 0
}

// matchQueue holds the matches of a block that are not yet shown in full.
type matchQueue struct {
	next  func() ([]int, bool)
	first []int // nil until it is fetched
}

// showMatches shows the part of each match that lies in a line. Where all are empty, so is the line's one row.
func (c *collector) showMatches(matches *matchQueue, text []byte, line pattern.Line) {
	earlier, end := len(c.lines), min(line.End+1, len(text))
	for c.room > 0 {
		if matches.first == nil {
			matches.first, _ = matches.next()
		}
		match := matches.first
		if match == nil || match[0] >= end {
			break
		}
		if from, to := max(match[0], line.Start), min(match[1], end); from < to {
			c.show(newLine(c.passed, text[from:to], 0, false))
		}
		if match[1] > end {
			break // it goes on in the next line
		}
		matches.first = nil
	}
	if len(c.lines) == earlier {
		c.show(Line{Number: c.passed})
	}
}

// pass takes whole lines that do not match.
func (c *collector) pass(text []byte) {
	for line := range bytes.Lines(text) {
		if c.after == 0 {
			break
		}
		c.passed, c.after, text = c.passed+1, c.after-1, text[len(line):]
		c.show(newLine(c.passed, line, 0, true))
	}
	tail := len(text)
	for n := 0; n < c.query.Before && c.skip == 0 && tail > 0; n++ {
		tail = bytes.LastIndexByte(text[:tail-1], '\n') + 1
	}
	c.passed += bytes.Count(text[:tail], []byte{'\n'})
	for line := range bytes.Lines(text[tail:]) {
		c.passed++
		c.before = append(c.before, newLine(c.passed, line, 0, true))
	}
	c.before = c.before[max(len(c.before)-c.query.Before, 0):]
}

func (c *collector) show(lines ...Line) {
	for _, line := range lines {
		c.lines = append(c.lines, line)
		c.room -= len(line.Text) + lineOverhead
	}
}

// newLine drops the line's ending, and cuts it around focus if it is long.
func newLine(number int, line []byte, focus int, isContext bool) Line {
	if body, ended := bytes.CutSuffix(line, []byte{'\n'}); ended {
		line = bytes.TrimSuffix(body, []byte{'\r'})
	}
	start := max(min(focus-MaxLine/2, len(line)-MaxLine), 0)
	end := min(start+MaxLine, len(line))
	for n := 1; n < utf8.UTFMax; n++ {
		if start > 0 && !utf8.RuneStart(line[start]) {
			start++
		}
		if end < len(line) && !utf8.RuneStart(line[end]) {
			end--
		}
	}
	shown := string(line[start:end])
	if !utf8.ValidString(shown) {
		shown = string([]rune(shown))
	}
	return Line{Number: number, Text: shown, CutBefore: start, CutAfter: len(line) - end, Context: isContext}
}
