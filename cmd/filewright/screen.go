package main

import (
	"io"
	"os"
	"regexp"
	"strings"
	"sync"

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

// word matches a line's diff mark with the ending before it, a word, a run of blanks, or any other character.
var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]|\n[-+]?|[\pL\pN_]+|[ \t]+|(?s:.)`) })

func (s *screen) markWords(removed, added []string) string {
	const mostMarked = 20 << 10
	before, after := strings.Join(removed, ""), strings.Join(added, "")
	if before == "" || after == "" || len(before)+len(after) > mostMarked {
		return s.paintLines(red, before) + s.paintLines(green, after)
	}
	oldWords, newWords := word().FindAllString(before, -1), word().FindAllString(after, -1)
	oldMarks, newMarks := make([]bool, len(oldWords)), make([]bool, len(newWords))
	for _, block := range text.DiffLines(withoutDiffMarks(oldWords), withoutDiffMarks(newWords)) {
		for i := block.OldStart; i < block.OldEnd; i++ {
			oldMarks[i] = true
		}
		for i := block.NewStart; i < block.NewEnd; i++ {
			newMarks[i] = true
		}
	}
	return s.paintWords(red, oldWords, oldMarks) + s.paintWords(green, newWords, newMarks)
}

func isLineStart(words []string, i int) bool { return i == 0 || words[i][0] == '\n' }

func withoutDiffMarks(words []string) []string {
	keys := make([]string, len(words))
	for i, w := range words {
		keys[i] = w
		if isLineStart(words, i) {
			keys[i] = "\n"
		}
	}
	return keys
}

func (s *screen) paintWords(colour string, words []string, marks []bool) string {
	var out strings.Builder
	marked := func(i int) bool { return marks[i] && !isLineStart(words, i) }
	for start, end := 0, 0; start < len(words); start = end {
		for end < len(words) && marked(end) == marked(start) {
			end++
		}
		style := colour
		if marked(start) {
			style += reverseOn
		}
		out.WriteString(s.paintLines(style, strings.Join(words[start:end], "")))
	}
	return out.String()
}
