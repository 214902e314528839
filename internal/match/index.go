package match

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// skeleton is a text without whitespace and typography. Texts that differ only in formatting have
// the same one, so a single substring search finds every place worth a closer look.
type skeleton struct {
	text string
	at   []int // where each line starts in text, and where the last one ends
}

// line returns the skeleton of one line.
func (s *skeleton) line(i int) string { return s.text[s.at[i]:s.at[i+1]] }

// run returns the skeleton of the lines [from, to).
func (s *skeleton) run(from, to int) string { return s.text[s.at[from]:s.at[to]] }

// lineOf returns the line that holds a byte of the skeleton.
func (s *skeleton) lineOf(offset int) int { return sort.SearchInts(s.at, offset+1) - 1 }

// index is an LF text cut into lines, which count from 0. What follows the last LF is a line too.
type index struct {
	text   string
	lang   *language
	starts []int // of each line, and one past the end
	skeleton
	comments []bool
	code     *skeleton
	unmarked *skeleton
	lexer    *lexer
}

func newIndex(text string, lang *language) *index {
	return newPartialIndex(text, lang, []span{{0, len(text)}})
}

// unindexed is the skeleton of the text between two parts. No text has it, as it is whitespace.
const unindexed = '\n'

// newPartialIndex indexes the given runs of whole lines. Each stretch between them counts as one
// line that matches nothing.
func newPartialIndex(text string, lang *language, parts []span) *index {
	count, size := 2, 2
	for _, part := range parts {
		count, size = count+strings.Count(text[part.start:part.end], "\n")+2, size+part.end-part.start+1
	}
	x := &index{text: text, lang: lang, starts: make([]int, 0, count), comments: make([]bool, 0, count)}
	x.at = make([]int, 0, count)
	out := make([]byte, 0, size)
	var opensComment [256]bool
	for _, marker := range append([]string{lang.blockComment[0]}, lang.lineComments...) {
		if marker != "" {
			opensComment[marker[0]] = true
		}
	}
	opensComment['{'] = lang.regexps
	start := 0
	for _, part := range append(parts[:len(parts):len(parts)], span{len(text) + 1, len(text)}) {
		if start < part.start {
			x.starts, x.at, x.comments = append(x.starts, start), append(x.at, len(out)), append(x.comments, false)
			out, start = append(out, unindexed), part.start
		}
		for inComment := false; start <= part.end; {
			end := lineEnd(text, start)
			x.starts, x.at = append(x.starts, start), append(x.at, len(out))
			for start < end && (text[start] == ' ' || text[start] == '\t') {
				start++
			}
			line := text[start:end]
			x.comments = append(x.comments, line != "" && (inComment || opensComment[line[0]]) && lang.commentLine(line, &inComment))
			out, start = appendLine(out, line), end+1
		}
	}
	x.starts, x.at = append(x.starts, start), append(x.at, len(out))
	x.skeleton.text = unsafe.String(unsafe.SliceData(out), len(out)) // out is not written again
	return x
}

// appendLine is appendSqueezed with a path for printable ASCII that has no branch on the data.
func appendLine(out []byte, line string) []byte {
	out = slices.Grow(out, len(line))
	room := out[len(out) : len(out)+len(line)]
	n, odd := 0, byte(0)
	for i := range len(line) {
		c := line[i]
		room[n] = c
		n += int((' ' - uint32(c)) >> 31)
		odd |= c | (c - ' ')
	}
	if odd >= utf8.RuneSelf {
		return appendSqueezed(out, line)
	}
	return out[:len(out)+n]
}

func (x *index) count() int { return len(x.comments) }

// end returns the offset of a line's LF.
func (x *index) end(i int) int { return x.starts[i+1] - 1 }

// raw returns a line as it is, without its LF.
func (x *index) raw(i int) string { return x.text[x.starts[i]:x.end(i)] }

func (x *index) blank(i int) bool { return x.at[i] == x.at[i+1] }

// lineAt returns the line that holds an offset of the text.
func (x *index) lineAt(offset int) int { return sort.SearchInts(x.starts, offset+1) - 1 }

// keys returns the skeletons of the lines in [from, to).
func (x *index) keys(from, to int) []string {
	keys := make([]string, to-from)
	for i := range keys {
		keys[i] = x.line(from + i)
	}
	return keys
}

// withoutComments returns the skeleton in which comment lines are empty.
func (x *index) withoutComments() *skeleton {
	if x.code != nil {
		return x.code
	}
	if x.code = &x.skeleton; !slices.Contains(x.comments, true) {
		return x.code
	}
	x.code = x.cut(func(i int) int {
		if x.comments[i] {
			return len(x.line(i))
		}
		return 0
	})
	return x.code
}

// unwrapped returns the skeleton without comment lines and without the marks that come with a line
// break: a backslash that continues a line, and a comma above a closing bracket.
func (x *index) unwrapped() *skeleton {
	if x.unmarked == nil {
		code := x.withoutComments()
		x.unmarked = code.cut(func(i int) int {
			if end := code.at[i+1]; end > code.at[i] && (code.text[end-1] == '\\' || code.text[end-1] == ',' && isCloser(firstRune(code.text[end:]))) {
				return 1
			}
			return 0
		})
	}
	return x.unmarked
}

// cut returns the skeleton with a number of bytes taken off the end of each line, or s if that is none.
func (s *skeleton) cut(bytes func(line int) int) *skeleton {
	var out strings.Builder
	var at []int
	copied, dropped := 0, 0
	for i := range len(s.at) - 1 {
		if n := bytes(i); n > 0 {
			if at == nil {
				at = slices.Clone(s.at)
				out.Grow(len(s.text))
			}
			out.WriteString(s.text[copied : s.at[i+1]-n])
			copied, dropped = s.at[i+1], dropped+n
		}
		if at != nil {
			at[i+1] -= dropped
		}
	}
	if at == nil {
		return s
	}
	out.WriteString(s.text[copied:])
	return &skeleton{out.String(), at}
}

// offsetOf returns the offset in the text that follows the first n bytes of a line's skeleton.
// It fails if those end inside a character.
func (x *index) offsetOf(line, n int) (offset int, ok bool) {
	if n == len(x.line(line)) {
		return x.starts[line] + len(trimRight(x.raw(line))), true
	}
	var plain []byte
	for offset = x.starts[line]; n > 0; {
		r, size := utf8.DecodeRuneInString(x.text[offset:])
		if !isSpace(r) {
			plain, _ = appendPlain(plain[:0], x.text[offset:])
			n -= len(plain)
		}
		offset += size
	}
	return offset, n == 0
}

func (x *index) settingAt(offset int) setting { return x.regionAt(offset).setting }

func (x *index) regionAt(offset int) region {
	if x.lexer == nil {
		x.lexer = newLexer(x.text, x.lang)
	}
	return x.lexer.regionAt(offset)
}
