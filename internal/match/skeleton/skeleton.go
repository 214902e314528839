// Package skeleton cuts a text into lines and strips it of its formatting.
//
// The skeleton of a text is the text without whitespace and typography: that of "if (a)\n  b’s" is
// "if(a)b's". Texts that differ only in formatting have the same skeleton, so one substring search
// finds every place that is worth a closer look. It also finds places that are not, such as "a b"
// for "ab"; package judge turns those down.
package skeleton

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/substring"
)

// Span is the range [Start, End) of bytes or of lines.
type Span struct{ Start, End int }

// Overlaps reports whether the spans have anything in common.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Covers reports whether other lies within s.
func (s Span) Covers(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Skeleton is the skeleton of a [Text], with where each of its lines lies in it.
type Skeleton struct {
	substring.Searcher
	starts []int // of each line, and the end of the last
}

// Of returns the skeleton of a string.
func Of(s string, language *lang.Language) string {
	return string(unifyQuotes(chars.AppendSqueezed(make([]byte, 0, len(s)), s), language))
}

// unifyQuotes gives both quote marks one form, in place, where a language takes them for the same.
func unifyQuotes(squeezed []byte, language *lang.Language) []byte {
	for rest := squeezed; language.TwinQuotes; {
		at := bytes.IndexByte(rest, '\'')
		if at < 0 {
			break
		}
		rest[at], rest = '"', rest[at+1:]
	}
	return squeezed
}

// Start returns where a line starts in the skeleton. The line after the last gives its end.
func (s *Skeleton) Start(line int) int { return s.starts[line] }

// Line returns the skeleton of one line.
func (s *Skeleton) Line(line int) string { return s.Run(line, line+1) }

// Run returns the skeleton of the lines [from, to).
func (s *Skeleton) Run(from, to int) string { return s.Text[s.starts[from]:s.starts[to]] }

// LineOf returns the line that holds a byte of the skeleton.
func (s *Skeleton) LineOf(offset int) int { return sort.SearchInts(s.starts, offset+1) - 1 }

// shortened returns the skeleton with some bytes taken off the end of each line, or s itself if that is none.
func (s *Skeleton) shortened(by func(line int) int) *Skeleton {
	var out strings.Builder
	var starts []int
	copied, dropped := 0, 0
	for line := range len(s.starts) - 1 {
		if n := by(line); n > 0 {
			if starts == nil {
				starts = slices.Clone(s.starts)
				out.Grow(len(s.Text))
			}
			out.WriteString(s.Text[copied : s.starts[line+1]-n])
			copied, dropped = s.starts[line+1], dropped+n
		}
		if starts != nil {
			starts[line+1] -= dropped
		}
	}
	if starts == nil {
		return s
	}
	out.WriteString(s.Text[copied:])
	return &Skeleton{substring.Searcher{Text: out.String()}, starts}
}

// appendLine is chars.AppendSqueezed with a path for printable ASCII that has no branch on the data.
func appendLine(out []byte, line string) []byte {
	out = slices.Grow(out, len(line))
	room := out[len(out) : len(out)+len(line)]
	n, unusual := 0, byte(0)
	for i := range len(line) {
		c := line[i]
		room[n] = c
		n += int((' ' - uint32(c)) >> 31) // 1 if c is above the space
		unusual |= c | (c - ' ')          // the top bit, if c is not ASCII or is below the space
	}
	if unusual >= utf8.RuneSelf {
		return chars.AppendSqueezed(out, line)
	}
	return out[:len(out)+n]
}
