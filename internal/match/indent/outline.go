package indent

import (
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
)

// line is what the lexer tells of one line of a text.
type line struct {
	indent string
	// code is the line without its indentation and without a comment at its end.
	code  string
	blank bool
	// inside is what the line starts in: code, or a string or comment from a line above.
	inside  lang.Kind
	comment bool // it starts with a comment, and has nothing else
	// open is the innermost bracket that is open at its start, and closes says that the line starts by closing it.
	open   *bracket
	closes bool
	// continues says that the line goes on with the statement above, as after "a &&".
	continues bool
}

// isCode reports whether the line starts with code.
func (l line) isCode() bool { return !l.blank && !l.comment && l.inside == lang.Code }

// bracket is one that stays open at the end of its line.
type bracket struct {
	char byte
	line int
	// column is where the text after it starts, counted from the end of the indentation.
	// It is 0 for a bracket that hangs at the end of its line.
	column int
	outer  *bracket
	depth  int // 1 for one with no outer
}

func (b *bracket) hangs() bool { return b.column == 0 }

// outline describes each line of source, which must start in code.
func outline(source string, language *lang.Language) []line {
	lexer := lang.NewLexer(source, language)
	lines := make([]line, 0, strings.Count(source, "\n")+1)
	var open *bracket
	start, lastCode := 0, -1
	for raw := range strings.SplitSeq(source, "\n") {
		l := line{indent: chars.Indent(raw), blank: chars.IsBlank(raw), inside: lexer.Around(start).Kind, open: open}
		codeStart, end := start+len(l.indent), start+len(raw)
		if !l.blank {
			l.code = chars.TrimRight(source[codeStart:codeEnd(lexer, codeStart, start+len(chars.TrimRight(raw)))])
			l.comment = l.code == ""
			l.closes = l.inside == lang.Code && open.isClosedBy(chars.First(l.code))
		}
		if l.isCode() && lastCode >= 0 && lines[lastCode].open == open {
			l.continues = !l.closes && continues(lines[lastCode].code, l.code, language)
		} else if l.isCode() && lastCode >= 0 {
			l.continues = !l.closes && continuesPastBracket(lines[lastCode].code, l.code, language)
		}
		for offset, char := range lexer.Brackets(start, end) {
			if open.isClosedBy(rune(char)) {
				open = open.outer
			} else if opensLevel(char, language) {
				open = open.push(char, len(lines), columnAfter(l.code, offset-codeStart))
			}
		}
		if l.code != "" && !isApart(l.code, language) {
			lastCode = len(lines)
		}
		lines, start = append(lines, l), end+1
	}
	return lines
}

// codeEnd returns where the comment at the end of the text [start, end) begins, or else end.
func codeEnd(lexer *lang.Lexer, start, end int) int {
	for r := range lexer.Regions(end-1, end) {
		if r.Kind.IsComment() {
			return max(start, r.Start)
		}
	}
	return end
}

// opensLevel reports whether a character is a bracket that lines can stand inside. In prose, and
// in a YAML value such as "sad :(", it may be text.
func opensLevel(char byte, language *lang.Language) bool {
	switch {
	case language.Program:
		return char == '(' || char == '[' || char == '{'
	case language.Is(lang.YAML, lang.TOML):
		return char == '[' || char == '{'
	}
	return false
}

// columnAfter returns the column of the text after the bracket at an offset of code, or 0 if there is none.
func columnAfter(code string, offset int) int {
	const longestLine = 400 // nothing lines up with a bracket beyond that
	if offset+1 >= len(code) {
		return 0
	}
	return utf8.RuneCountInString(code[:min(longestLine, offset+1+len(chars.Indent(code[offset+1:])))])
}

func (b *bracket) push(char byte, line, column int) *bracket {
	return &bracket{char: char, line: line, column: column, outer: b, depth: b.level() + 1}
}

// level is depth for a bracket that may be nil.
func (b *bracket) level() int {
	if b == nil {
		return 0
	}
	return b.depth
}

func (b *bracket) isClosedBy(r rune) bool {
	return b != nil && strings.IndexRune(")]}", r) == strings.IndexByte("([{", b.char)
}

// isFree reports whether the line's depth is a matter of taste, as that of a comment or an argument is.
func (l line) isFree(language *lang.Language) bool {
	switch l.inside {
	case lang.BlockComment, lang.Docstring:
		return true
	case lang.Code:
		inBlock := l.open == nil || l.open.char == '{' && language.Blocks != lang.Colons
		return l.comment || l.continues || !inBlock
	}
	return false
}

// tabWidth is the columns of a tab where nothing better is known.
const tabWidth = 4

// width returns the columns of an indentation.
func width(indent string, tab int) int {
	return utf8.RuneCountInString(indent) + strings.Count(indent, "\t")*(tab-1)
}

// depth orders lines that may mix tabs and spaces, as a terminal would show them.
func depth(indent string) int {
	const terminalTab = 8
	return width(indent, terminalTab)
}
