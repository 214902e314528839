package search

import (
	"bytes"
	"unicode/utf8"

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
}

// fillPage sets the Files and Next of a result whose totals are known.
func (j *grepJob) fillPage(result *Matches, best *ranking, size int) {
	hits, before := best.from(j.Offset)
	next, total := j.Offset, result.TotalLines
	if j.FilesOnly {
		next, total = next+len(hits), result.TotalFiles
		for _, h := range hits {
			result.Files = append(result.Files, FileMatches{Path: h.path, Count: h.lines})
		}
		hits = nil
	}
	var cursor walk.Cursor
	defer cursor.Close()
	room := maxPageBytes
	for _, h := range hits {
		take := min(h.lines-before, j.Offset+size-next)
		c := collector{context: j.Context, skip: before, take: take, room: room}
		// A file that has changed since it was counted gives the lines that it has now, if any.
		if file, err := cursor.Open(h.path); err == nil {
			_ = j.counters[0].reader.Read(j.ctx, file, scan.All(), func(block scan.Block) bool {
				return c.collect(block.Text, j.counters[0].matcher)
			})
			file.Close()
		}
		if len(c.lines) > 0 {
			result.Files = append(result.Files, FileMatches{Path: h.path, Count: h.lines, Lines: c.lines})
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
}

// collector gathers the lines that a page shows of one file.
type collector struct {
	context    int
	skip, take int // matching lines still to pass over, and then to show
	room       int // bytes left on the page

	lines  []Line
	passed int    // lines of the file so far
	before []Line // the latest lines, in case a match follows
	after  int    // lines still to show after the last match
}

// collect takes the next block, and reports whether more is wanted.
func (c *collector) collect(text []byte, matcher *pattern.Matcher) bool {
	at := 0
	for match := range matcher.Lines(text) {
		c.pass(text[at:match.Start])
		if c.take == 0 || c.room <= 0 {
			return false
		}
		at = min(match.End+1, len(text))
		c.passed++
		if c.skip > 0 {
			c.skip--
		} else {
			c.show(c.before...)
			c.show(newLine(c.passed, text[match.Start:at], match.Focus-match.Start, false))
			c.take, c.after = c.take-1, c.context
		}
		if c.before = c.before[:0]; c.take == 0 && c.after == 0 {
			return false
		}
	}
	c.pass(text[at:])
	return c.take > 0 || c.after > 0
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
	for n := 0; n < c.context && c.skip == 0 && tail > 0; n++ {
		tail = bytes.LastIndexByte(text[:tail-1], '\n') + 1
	}
	c.passed += bytes.Count(text[:tail], []byte{'\n'})
	for line := range bytes.Lines(text[tail:]) {
		c.passed++
		c.before = append(c.before, newLine(c.passed, line, 0, true))
	}
	c.before = c.before[max(len(c.before)-c.context, 0):]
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
