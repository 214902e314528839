package main

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/filewright/filewright/internal/text"
)

// SGR parameters.
const (
	bold      = "1"
	dim       = "2"
	red       = "31"
	green     = "32"
	yellow    = "33"
	cyan      = "36"
	reverseOn = ";7"
)

// screen is standard output or error. A terminal gets colour, and never a control code from a file
// or a name; a pipe gets the bytes as they are.
type screen struct {
	out              io.Writer
	terminal, colour bool
	failed           error // the first write that did
}

func newScreen(f *os.File) *screen {
	terminal := term.IsTerminal(int(f.Fd()))
	return &screen{out: f, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(f)}
}

// paint returns text that is safe to show, in a style if the screen has colour.
func (s *screen) paint(style, content string) string {
	if s.terminal {
		content = text.Printable(content)
	}
	if !s.colour || style == "" || content == "" {
		return content
	}
	return "\x1b[" + style + "m" + content + "\x1b[0m"
}

// show writes painted text, and ends its last line.
func (s *screen) show(painted string) {
	if painted != "" && !strings.HasSuffix(painted, "\n") {
		painted += "\n"
	}
	if _, err := io.WriteString(s.out, painted); s.failed == nil && painted != "" {
		s.failed = err
	}
}

func (s *screen) plain(content string) { s.show(s.paint("", content)) }
func (s *screen) notes(content string) { s.show(s.paint(dim, content)) }

// failure marks the code with which an error starts.
func (s *screen) failure(message string) {
	code, rest, found := strings.Cut(message, ":")
	if !found {
		s.plain(message)
		return
	}
	s.show(s.paint(bold+";"+red, code+":") + s.paint("", rest))
}

// numbered dims the numbers of read_file's rows.
func (s *screen) numbered(rows string) {
	var out strings.Builder
	for row := range strings.Lines(rows) {
		if number, line, found := strings.Cut(row, "\t"); found {
			out.WriteString(s.paint(dim, number) + "\t")
			row = line
		}
		out.WriteString(s.paint("", row))
	}
	s.show(out.String())
}

// diff colours a unified diff, and marks the words that differ between removed and added lines.
// Lines before its first header are shown plain.
func (s *screen) diff(diff string) {
	if !s.colour {
		s.plain(diff)
		return
	}
	var out strings.Builder
	lines, inHunk := text.SplitLines(diff), false
	for len(lines) > 0 {
		style, line := "", lines[0]
		switch {
		case strings.HasPrefix(line, "@@ "):
			style, inHunk = cyan, true
		case strings.HasPrefix(line, "diff --git "), startsFileHeader(lines), !inHunk && strings.HasPrefix(line, "+++ "):
			style, inHunk = bold, false
		case inHunk && (line[0] == '-' || line[0] == '+'):
			removed := runOf(lines, '-')
			added := runOf(lines[len(removed):], '+')
			out.WriteString(s.markWords(removed, added))
			lines = lines[len(removed)+len(added):]
			continue
		}
		out.WriteString(s.paintLines(style, line))
		lines = lines[1:]
	}
	s.show(out.String())
}

func startsFileHeader(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@ ")
}

// runOf returns the first lines, as far as they start with mark.
func runOf(lines []string, mark byte) []string {
	n := 0
	for n < len(lines) && lines[n][0] == mark && !startsFileHeader(lines[n:]) {
		n++
	}
	return lines[:n]
}

// paintLines ends the style at each line's end, so that a pager can show any line alone.
func (s *screen) paintLines(style, content string) string {
	lines := strings.Split(content, "\n")
	for i, line := range lines {
		lines[i] = s.paint(style, line)
	}
	return strings.Join(lines, "\n")
}

// markWords paints a run of removed lines and the added ones that follow it.
func (s *screen) markWords(removed, added []string) string {
	oldWords, newWords := text.ChangedWords(withoutDiffMarks(removed), withoutDiffMarks(added))
	return s.paintWords(red, removed, oldWords) + s.paintWords(green, added, newWords)
}

func withoutDiffMarks(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line[1:])
	}
	return out.String()
}

// paintWords paints the lines of a diff. The changed words are placed as in [withoutDiffMarks].
func (s *screen) paintWords(colour string, lines []string, changed []text.Span) string {
	var out strings.Builder
	lineStart := 0
	for _, line := range lines {
		lineEnd, painted := lineStart+len(line)-1, 0
		for len(changed) > 0 && changed[0].Start < lineEnd {
			start, end := 1+changed[0].Start-lineStart, 1+changed[0].End-lineStart
			out.WriteString(s.paintLines(colour, line[painted:start]) + s.paintLines(colour+reverseOn, line[start:end]))
			painted, changed = end, changed[1:]
		}
		out.WriteString(s.paintLines(colour, line[painted:]))
		lineStart = lineEnd
	}
	return out.String()
}
