package engine

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/place"
	"github.com/filewright/filewright/internal/read"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// This file catches content that is a reply of ours sent back: with its row numbers, or with the marks
// that stand for what the reply left out. Real content can look the same, so each check wants evidence.

// checkForReply refuses such content for a file that holds old.
func (e *Engine) checkForReply(paths *workspace.Workspace, p workspace.Path, old, content string) error {
	if mark, line := findCutMark(old, content); mark != "" {
		return fault.New(fault.InvalidArgument, "line %d of the content has %q, which is how a reply marks text that it left out. Writing it would lose that text, so nothing was changed.", line, mark).
			Try("change only the parts that differ, with %s", wording.EditFile).Try("send the line whole")
	}
	rows := numberedRows(content)
	if rows == nil || !e.areRowsOfARead(paths, p, old, rows) {
		return nil
	}
	return fault.New(fault.InvalidArgument, "the lines of the content start with a number and a tab, as the rows of a read do. Those are not part of a file, so nothing was changed.").
		Try("send the lines without them").Try("if the numbers are meant, add them with %s", wording.EditFile)
}

// checkUnquoted refuses such new text for a span or a symbol. Any other edit has old text with the same
// slip, which does not match or else shows how to read both. A span has that for row numbers alone.
func checkUnquoted(old string, edit place.Edit) *fault.Refusal {
	if edit.Symbol == "" && edit.Through == "" {
		return nil
	}
	if mark, line := findCutMark(old, edit.New); mark != "" {
		return fault.New(fault.InvalidArgument, "line %d of %s has %q, which is how a reply marks text that it left out. Writing it would lose that text.", line, wording.NewText, mark).
			Try("change only the parts that differ").Try("send the line whole")
	}
	rows := numberedRows(edit.New)
	startsAsALine := rows != nil && showRowsOf(old, rows[:1]) // such as the heading, above a body that is all new
	if edit.Symbol != "" && rows != nil && (startsAsALine || showRowsOf(old, rows)) {
		return fault.New(fault.InvalidArgument, "the lines of %s start with a number and a tab, as the rows of a read do. Those are not part of the file.", wording.NewText).
			Try("send the lines without them")
	}
	return nil
}

var cutMarks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[(?:…|\.\.\.) (\d+) (?:more )?bytes\]`)
})

// findCutMark returns a mark such as "[… 502 more bytes]" that is new in content, and its line. Prose may
// quote one, so it counts only at the end of a long line, or where old goes on with the text that it stands for.
func findCutMark(old, content string) (mark string, line int) {
	const shortestCutLine, contextBytes, longestMark, ending = 200, 32, 40, " bytes]"
	for at := 0; ; {
		next := strings.Index(content[at:], ending)
		if next < 0 {
			return "", 0
		}
		at += next + len(ending)
		near := max(at-longestMark, 0)
		start := near + max(strings.LastIndexByte(content[near:at], '['), 0)
		found := cutMarks().FindStringSubmatch(content[start:at])
		if found == nil || strings.Contains(old, found[0]) {
			continue
		}
		before := content[max(start-shortestCutLine, 0):start]
		before = before[strings.LastIndexAny(before, text.CRLF)+1:]
		lead := strings.TrimSuffix(before[max(len(before)-contextBytes, 0):], " ")
		_, rest, leadInOld := strings.Cut(old, lead)
		cut, _ := strconv.Atoi(found[1]) // one that is too large comes out as the largest
		standsForOldText := leadInOld && lead != "" && firstLineLength(rest) >= min(cut, shortestCutLine)
		endsLongLine := len(before) == shortestCutLine && firstLineLength(content[at:]) == 0
		if endsLongLine || standsForOldText {
			return found[0], text.CountLines(content[:at])
		}
	}
}

func firstLineLength(s string) int {
	if end := strings.IndexAny(s, text.CRLF); end >= 0 {
		return end
	}
	return len(s)
}

// numberedRows returns what follows the number and tab in each line that has more than those, if most
// lines have numbers that count on. Not all need be: the caller may have added lines, or taken some out.
func numberedRows(content string) []string {
	const linesLookedAt = 200
	var rows []string
	lines, counting, last := 0, 0, 0
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, text.CRLF)
		if line == "" {
			continue
		}
		if lines == linesLookedAt {
			break
		}
		lines++
		digits, rest, _ := strings.Cut(strings.TrimLeft(line, " "), "\t") // a blank line's row may have lost its tab
		number, err := strconv.Atoi(digits)
		if err != nil || number < 1 {
			continue
		}
		if last == 0 || number == last+1 {
			counting++
		}
		last = number
		if strings.TrimSpace(rest) != "" {
			rows = append(rows, rest)
		}
	}
	if counting*2 <= lines {
		return nil
	}
	return rows
}

// areRowsOfARead tells the rows of a read from a table whose first column is an id.
func (e *Engine) areRowsOfARead(paths *workspace.Workspace, p workspace.Path, old string, rows []string) bool {
	if numberedRows(old) != nil {
		return showRowsOf(old, rows) // such a table, read and sent back, has two numbers in each row
	}
	language := lang.Of(p.Name(), "")
	isCode := language.Program || language.Layout == lang.FreeForm || language.Layout == lang.Offside
	if isCode || showRowsOf(old, rows) {
		return true
	}
	// A copy of what was read is a slip too, unless it is made as a table.
	if language.Layout == lang.Tabular {
		return false
	}
	for _, abs := range e.memory.recentFiles() {
		if source, ok := paths.Locate(abs); ok && source.CheckVisible() == nil {
			if content, ok := read.SmallText(source); ok && showRowsOf(content, rows) {
				return true
			}
		}
	}
	return false
}

// showRowsOf reports whether a third or more of the rows are lines of content.
func showRowsOf(content string, rows []string) bool {
	found := map[string]bool{}
	for _, row := range rows {
		found[row] = false
	}
	for line := range strings.Lines(text.ToLF(content)) {
		line = strings.TrimSuffix(line, text.LF)
		if _, wanted := found[line]; wanted {
			found[line] = true
		}
	}
	count := 0
	for _, row := range rows {
		if found[row] {
			count++
		}
	}
	return count*3 >= len(rows)
}
