package sheet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

// Class is the kind of a piece of source, and the name of its style on the page. Plain code has none.
type Class string

const (
	comment  Class = "comment"
	literal  Class = "string"
	keyword  Class = "keyword"
	constant Class = "constant"
	function Class = "function"
	typeName Class = "type"
	// label is a key in data, a tag in markup, or a heading in prose.
	label Class = "label"
)

// highlighter colours a text. Comments and strings come from the lexer, which knows what spans lines.
// All else is told from a word and its neighbours on the line.
type highlighter struct {
	text     string
	language *lang.Language
	lexer    *lang.Lexer
	keywords []string
}

func newHighlighter(content string, language *lang.Language) *highlighter {
	return &highlighter{content, language, lang.NewLexer(content, language), strings.Fields(keywordsOf(language.Name))}
}

// classes returns the class of each of size bytes from an offset on. They are all on one line.
func (h *highlighter) classes(offset, size int) []Class {
	classes, line := make([]Class, size), h.text[offset:offset+size]
	paint := func(start, end int, class Class) {
		for i := max(start, 0); i < min(end, size); i++ {
			classes[i] = class
		}
	}
	isPlainText := h.language.Name == lang.Unknown || h.language.Layout == lang.Tabular || h.language.Layout == lang.Prose
	if isPlainText {
		if h.language.Is(lang.Markdown, lang.MDX) {
			paintMarkdown(line, paint)
		}
		return classes
	}
	at := 0
	for _, word := range text.SplitWords(line) {
		paint(at, at+len(word), h.classOf(line[:at], word, line[at+len(word):]))
		at += len(word)
	}
	for region := range h.lexer.Regions(offset, offset+size) {
		start, end := region.Start-offset, region.End-offset
		switch {
		case region.Kind.IsComment():
			paint(start, end, comment)
		case h.isData() && end < size && line[end] == ':':
			paint(start, end, label)
		default:
			paint(start, end, literal)
		}
	}
	return classes
}

func (h *highlighter) isData() bool {
	return h.language.Is(lang.JSON, lang.JSONC, "json5", lang.Notebook, lang.YAML, lang.TOML, "ini", lang.CSS, lang.SCSS, lang.Less)
}

// classOf judges a word of code by what stands before and after it on its line.
func (h *highlighter) classOf(before, word, after string) Class {
	first := []rune(word)[0]
	switch {
	case !text.IsWordRune(first):
		return ""
	case h.language.Is(lang.HTML, lang.XML, "plist"):
		return classInMarkup(before, after)
	case h.isData() && isKey(before, after):
		return label
	case unicode.IsDigit(first), isConstant(word):
		return constant
	case h.isData():
		return ""
	case h.isKeyword(word) && !strings.HasSuffix(before, "."): // "match" is a name in "re.match"
		return keyword
	case strings.HasPrefix(after, "("):
		return function
	case h.language.Program && unicode.IsUpper(first) && !h.language.Is(lang.Go) && word != strings.ToUpper(word):
		return typeName // Go is left out: there a capital only exports a name
	}
	return ""
}

func (h *highlighter) isKeyword(word string) bool {
	if h.language.Is("sql", "dockerfile") {
		word = strings.ToLower(word)
	}
	return slices.Contains(h.keywords, word)
}

func isConstant(word string) bool {
	switch word {
	case "true", "false", "nil", "null", "undefined", "iota", "True", "False", "None", "NULL", "nullptr":
		return true
	}
	return false
}

// isKey reports whether a word is part of the name that starts a line such as "  - max-age: 3" or "name = 1".
func isKey(before, after string) bool {
	inName := func(r rune) bool { return text.IsWordRune(r) || r == '-' || r == '.' }
	startsLine := strings.Trim(strings.TrimRightFunc(before, inName), " \t-") == ""
	rest := strings.TrimLeft(strings.TrimLeftFunc(after, inName), " ")
	return startsLine && (rest == ":" || strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, "="))
}

// classInMarkup finds "a" and "href" in `<a href="/">`.
func classInMarkup(before, after string) Class {
	switch {
	case strings.HasSuffix(before, "<"), strings.HasSuffix(before, "</"):
		return label
	case strings.HasPrefix(after, `="`):
		return constant
	}
	return ""
}

// paintMarkdown finds a heading, and code between backticks.
func paintMarkdown(line string, paint func(start, end int, class Class)) {
	if strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
		paint(0, len(line), label)
		return
	}
	at, pieces := 0, strings.Split(line, "`")
	for i, piece := range pieces[:len(pieces)-1] {
		if i%2 == 1 {
			paint(at-1, at+len(piece)+1, literal)
		}
		at += len(piece) + 1
	}
}
