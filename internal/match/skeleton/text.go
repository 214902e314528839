package skeleton

import (
	"sort"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
)

// Text is a text with LF endings, cut into lines that count from 0. What follows the last LF is a
// line too, even if it is empty. It is not safe for concurrent use.
type Text struct {
	Source   string
	Language *lang.Language
	// Whole is the skeleton of all lines.
	Whole *Skeleton

	starts    []int // of each line, and one past the end
	comments  []bool
	code      *Skeleton
	unwrapped *Skeleton
	lexer     *lang.Lexer
}

// New cuts source into lines.
func New(source string, language *lang.Language) *Text {
	return NewPartial(source, language, []Span{{0, len(source)}}, nil)
}

// Skipped is the skeleton of what lies between two parts of a partial text. Being whitespace, it matches nothing.
const Skipped = '\n'

// NewPartial is New for some runs of whole lines, which spares the cost of the rest of a large
// file. Each stretch between them counts as one line. lexer is one for source, or nil.
func NewPartial(source string, language *lang.Language, parts []Span, lexer *lang.Lexer) *Text {
	lines, size := 2, 2
	for _, part := range parts {
		lines += strings.Count(source[part.Start:part.End], "\n") + 2
		size += part.End - part.Start + 1
	}
	starts, keyStarts := make([]int, 0, lines), make([]int, 0, lines)
	comments, keys := make([]bool, 0, lines), make([]byte, 0, size)
	at := 0
	skipTo := func(offset int) {
		if at < offset {
			starts, keyStarts, comments = append(starts, at), append(keyStarts, len(keys)), append(comments, false)
			keys, at = append(keys, Skipped), offset
		}
	}
	for _, part := range parts {
		skipTo(part.Start)
		commentLines := language.CommentLines()
		for at <= part.End {
			end := chars.LineEnd(source, at)
			starts, keyStarts = append(starts, at), append(keyStarts, len(keys))
			for at < end && (source[at] == ' ' || source[at] == '\t') {
				at++
			}
			comments = append(comments, commentLines.Next(source[at:end]))
			keys, at = appendLine(keys, source[at:end]), end+1
		}
	}
	skipTo(len(source) + 1)
	whole := &Skeleton{starts: append(keyStarts, len(keys))}
	whole.Text = unsafe.String(unsafe.SliceData(unifyQuotes(keys, language)), len(keys)) // keys is not written again
	return &Text{Source: source, Language: language, Whole: whole, starts: append(starts, at), comments: comments, lexer: lexer}
}

// Count returns the number of lines.
func (t *Text) Count() int { return len(t.comments) }

// All returns the span of all lines.
func (t *Text) All() Span { return Span{0, t.Count()} }

// IsLine reports whether a line exists, and is not the nothing after the last LF.
func (t *Text) IsLine(line int) bool {
	return line >= 0 && line < t.Count() && t.starts[line] < len(t.Source)
}

// Start returns the offset at which a line starts.
func (t *Text) Start(line int) int { return t.starts[line] }

// End returns the offset of a line's LF.
func (t *Text) End(line int) int { return t.starts[line+1] - 1 }

// Bytes returns the span of the lines [from, to), without the last LF.
func (t *Text) Bytes(from, to int) Span { return Span{t.Start(from), t.End(to - 1)} }

// In returns the text of a span of bytes.
func (t *Text) In(s Span) string { return t.Source[s.Start:s.End] }

// Raw returns a line as it is, without its LF.
func (t *Text) Raw(line int) string { return t.Source[t.Start(line):t.End(line)] }

// Indent returns the indentation of a line.
func (t *Text) Indent(line int) string { return chars.Indent(t.Raw(line)) }

// Key returns the skeleton of a line, by which lines are compared.
func (t *Text) Key(line int) string { return t.Whole.Line(line) }

// Keys returns the keys of the lines [from, to).
func (t *Text) Keys(from, to int) []string {
	keys := make([]string, to-from)
	for i := range keys {
		keys[i] = t.Key(from + i)
	}
	return keys
}

// NonBlank returns the lines in [from, to) that are not blank, and their keys.
func (t *Text) NonBlank(from, to int) (lines []int, keys []string) {
	for line := from; line < to; line++ {
		if !t.IsBlank(line) {
			lines, keys = append(lines, line), append(keys, t.Key(line))
		}
	}
	return lines, keys
}

// IsBlank reports whether a line is only whitespace.
func (t *Text) IsBlank(line int) bool { return t.Whole.starts[line] == t.Whole.starts[line+1] }

// IsComment reports whether a line looks like a comment and nothing else. It may yet lie in a string.
func (t *Text) IsComment(line int) bool { return t.comments[line] }

// LineAt returns the line that holds an offset.
func (t *Text) LineAt(offset int) int { return sort.SearchInts(t.starts, offset+1) - 1 }

// Trimmed returns a span of bytes without the whitespace at its ends.
func (t *Text) Trimmed(s Span) Span {
	s.End -= len(chars.Trailing(t.In(s)))
	s.Start += len(chars.Indent(t.In(s)))
	return s
}

// Code returns the skeleton in which comment lines are empty. It is Whole if there are none.
func (t *Text) Code() *Skeleton {
	if t.code == nil {
		t.code = t.Whole.shortened(func(line int) int {
			if t.comments[line] {
				return len(t.Key(line))
			}
			return 0
		})
	}
	return t.code
}

// Unwrapped returns Code without the marks that come with a line break: a backslash that continues
// a line, and a comma above a closing bracket. So "f(\n  a,\n)" and "f(a)" have the same one.
func (t *Text) Unwrapped() *Skeleton {
	if t.unwrapped == nil {
		code := t.Code()
		t.unwrapped = code.shortened(func(line int) int {
			end := code.starts[line+1]
			if end == code.starts[line] {
				return 0
			}
			last := code.Text[end-1]
			if last == '\\' || last == ',' && chars.IsCloser(chars.First(code.Text[end:])) {
				return 1
			}
			return 0
		})
	}
	return t.unwrapped
}

// OffsetOf returns the offset in Source that follows the first n bytes of a line's key.
// It fails if those end inside a character, as they do between the "e" and the accent of "é".
func (t *Text) OffsetOf(line, n int) (offset int, ok bool) {
	if n == len(t.Key(line)) {
		return t.End(line) - len(chars.Trailing(t.Raw(line))), true
	}
	var plain []byte
	for offset = t.Start(line); n > 0; {
		r, size := utf8.DecodeRuneInString(t.Source[offset:])
		if !chars.IsSpace(r) {
			plain, _ = chars.AppendPlain(plain[:0], t.Source[offset:])
			n -= len(plain)
		}
		offset += size
	}
	return offset, n == 0
}

// Around returns the string or comment around the gap before an offset, as [lang.Lexer.Around] does.
func (t *Text) Around(offset int) lang.Region {
	if t.lexer == nil {
		t.lexer = lang.NewLexer(t.Source, t.Language)
	}
	return t.lexer.Around(offset)
}
