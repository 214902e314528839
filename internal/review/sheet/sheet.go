// Package sheet lays out the diff of one file as rows for the review page. It does no I/O.
//
// A [Sheet] first lists its rows by line number alone, which is quick for any size. Only the rows of
// the page that is asked for are then highlighted and compared word by word.
package sheet

import (
	"strings"
	"sync"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

// Sheet is the diff of two texts. It is safe for concurrent use.
type Sheet struct {
	before, after *side
	hunks         []hunk
	// usualEnding is the line ending that goes without saying.
	usualEnding string
	lexing      sync.Mutex
}

// side is one of the two texts.
type side struct {
	text  string
	lines []string // with their endings
	// starts has the offset of each line.
	starts []int
	colour *highlighter
}

// hunk is a hunk with the lines of each of its runs paired up.
type hunk struct {
	filewright.Hunk
	runs [][]pair
}

// New returns the sheet of a file, whose path tells its language. The hunks turn before into after.
func New(path, before, after string, hunks []filewright.Hunk) *Sheet {
	current := after
	if current == "" {
		current = before
	}
	language := lang.Of(path, current)
	s := &Sheet{before: newSide(before, language), after: newSide(after, language), usualEnding: usualEnding(before, after)}
	pairing := aligner{before: s.before.lines, after: s.after.lines, budget: alignmentBudget}
	for _, h := range hunks {
		paired := hunk{Hunk: h}
		for _, run := range h.Runs {
			paired.runs = append(paired.runs, pairing.align(
				Range{run.OldLine, run.OldLine + text.CountDiffLines(run.Removed)}, Range{run.NewLine, run.NewLine + text.CountDiffLines(run.Added)}))
		}
		s.hunks = append(s.hunks, paired)
	}
	return s
}

func newSide(content string, language *lang.Language) *side {
	s := &side{text: content, lines: text.SplitLines(content), colour: newHighlighter(content, language)}
	s.starts = make([]int, len(s.lines))
	offset := 0
	for i, line := range s.lines {
		s.starts[i] = offset
		offset += len(line)
	}
	return s
}

// usualEnding returns the ending of most lines before the change, or of a new file's.
func usualEnding(before, after string) string {
	sample := before
	if !strings.Contains(sample, "\n") {
		sample = after
	}
	if 2*strings.Count(sample, "\r\n") > strings.Count(sample, "\n") {
		return "\r\n"
	}
	return "\n"
}

// OldLines returns the lines before the change, with their endings. They must not be changed.
func (s *Sheet) OldLines() []string { return s.before.lines }

// NewLines is OldLines for the text after the change.
func (s *Sheet) NewLines() []string { return s.after.lines }

// NewNumber returns the number that an old line has in the new text. For a removed line, it is that
// of the line which took its place, or else of the next one.
func (s *Sheet) NewNumber(old int) int {
	number := old
	for _, h := range s.hunks {
		for _, run := range h.Runs {
			if old < run.OldLine {
				return number
			}
			removed, added := text.CountDiffLines(run.Removed), text.CountDiffLines(run.Added)
			if old < run.OldLine+removed {
				return run.NewLine + min(old-run.OldLine, max(added-1, 0))
			}
			number += added - removed
		}
	}
	return number
}

// OldNumber returns the number that a line of the new text has in the old one. kept is false for an added line.
func (s *Sheet) OldNumber(line int) (number int, kept bool) {
	number = line
	for _, h := range s.hunks {
		for _, run := range h.Runs {
			if line < run.NewLine {
				return number, true
			}
			added := text.CountDiffLines(run.Added)
			if line < run.NewLine+added {
				return 0, false
			}
			number += text.CountDiffLines(run.Removed) - added
		}
	}
	return number, true
}

// heading returns the line that a reader would name a place by: as for git, the nearest one above that
// starts with a letter, such as "func main() {".
func (s *side) heading(line int) string {
	const farthest, longest = 2000, 120
	for i := min(line-1, len(s.lines)) - 1; i >= max(0, line-farthest); i-- {
		if first := rune(s.lines[i][0]); text.IsWordRune(first) || first == '$' {
			return strings.TrimSpace(text.Clip(s.lines[i], longest))
		}
	}
	return ""
}
