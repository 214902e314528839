package match

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// setting is what surrounds a position in a text, and so what whitespace means there.
type setting int

const (
	inCode setting = iota
	inLineComment
	inBlockComment
	// inDocstring is a string for people, whose whitespace is formatting.
	inDocstring
	// inString is content to the last space.
	inString
	// inBlockScalar is a string whose margin is not part of it.
	inBlockScalar
)

func (s setting) isComment() bool { return s == inLineComment || s == inBlockComment }
func (s setting) isContent() bool { return s == inString || s == inBlockScalar }

type region struct {
	span
	setting setting
}

// lexer finds the strings and comments of a text, as far into it as it is asked about.
// It knows too little to be always right: a quote that is never closed is taken as code.
type lexer struct {
	text     string
	lang     *language
	at       int
	regions  []region
	opens    [256]bool
	heredoc  string          // the word that ends the here-document which starts on the next line
	unclosed map[string]bool // closers known not to come again, which keeps the scan linear
	lineEnd  int
	noRegexp int // the end of a line on which a regular expression stayed open
	// brokenStrings lets every string run over line breaks.
	brokenStrings bool
}

// maxUnclosed is the number of kinds of open string after which a text is taken to have no more.
const maxUnclosed = 8

func newLexer(text string, lang *language) *lexer {
	l := &lexer{text: text, lang: lang, unclosed: map[string]bool{}, lineEnd: -1}
	for _, starts := range [][]string{lang.lineComments, lang.longQuotes, lang.blockComment[:1], strings.Split(lang.quotes, "")} {
		for _, start := range starts {
			if start != "" {
				l.opens[start[0]] = true
			}
		}
	}
	l.opens['/'] = l.opens['/'] || lang.regexps
	l.opens['<'] = l.opens['<'] || lang.heredocs
	l.opens['['] = lang.fencedStrings && lang.blockComment[0] == ""
	l.opens['\n'] = lang.heredocs || lang.blockScalars
	l.opens['\\'] = true
	return l
}

// after returns a lexer for a text that is this one's up to an offset. It keeps what is known of the lines above that.
func (l *lexer) after(text string, offset int) *lexer {
	next := newLexer(text, l.lang)
	if len(l.unclosed) > 0 {
		return next // the change may close one of them
	}
	kept := sort.Search(len(l.regions), func(i int) bool { return l.regions[i].end >= offset })
	// Start again on the line of a region: the lines after it may belong to a block that the change extends.
	for resume := offset; kept > 0 && (resume == offset || l.regions[kept-1].end >= resume); kept-- {
		resume = lineStart(l.text, l.regions[kept-1].start)
		next.at = resume
	}
	next.regions = l.regions[:kept]
	return next
}

// settingAt returns the setting of the gap before the byte at offset. The gaps just outside a
// string's quotes are code.
func (l *lexer) settingAt(offset int) setting { return l.regionAt(offset).setting }

// regionAt returns the string or comment around that gap, or else an empty region of code.
func (l *lexer) regionAt(offset int) region {
	for l.at < offset && l.at < len(l.text) {
		if !l.opens[l.text[l.at]] {
			l.at++
		} else if r, found := l.scan(); found {
			l.regions = append(l.regions, r)
			l.at = max(r.end, l.at+1)
		} else {
			l.at++
		}
	}
	i := sort.Search(len(l.regions), func(i int) bool { return l.regions[i].start >= offset }) - 1
	if i >= 0 && (offset < l.regions[i].end || offset == l.regions[i].end && l.regions[i].setting == inLineComment) {
		return l.regions[i]
	}
	return region{span{offset, offset}, inCode}
}

// scan returns the region that starts at the present position.
func (l *lexer) scan() (region, bool) {
	rest := l.text[l.at:]
	switch rest[0] {
	case '\\':
		if len(rest) > 1 && rest[1] != '\n' {
			l.at++
		}
		return region{}, false
	case '\n':
		return l.scanBody()
	}
	if r, found := l.scanComment(rest); found {
		return r, true
	}
	if skip, closer := l.fence(rest); closer != "" {
		return l.until(skip, closer, len(l.text), true)
	}
	for _, quote := range l.lang.longQuotes {
		if strings.HasPrefix(rest, quote) {
			r, found := l.until(len(quote), quote, len(l.text), strings.Contains(l.lang.rawQuotes, quote[:1]))
			if l.lang.docstrings && l.startsBody() {
				r.setting = inDocstring
			}
			return r, found
		}
	}
	switch {
	case rest[0] == '<':
		l.noteHeredoc(rest)
	case rest[0] == '/' && l.lang.regexps:
		return l.scanRegexp()
	case strings.IndexByte(l.lang.quotes, rest[0]) >= 0 && (rest[0] != '\'' || l.isQuote(rest)):
		limit := l.endOfLine()
		if l.brokenStrings {
			limit = len(l.text)
		}
		return l.until(1, rest[:1], limit, strings.Contains(l.lang.rawQuotes, rest[:1]))
	}
	return region{}, false
}

func (l *lexer) endOfLine() int {
	if l.lineEnd < l.at {
		l.lineEnd = lineEnd(l.text, l.at)
	}
	return l.lineEnd
}

func (l *lexer) scanComment(rest string) (region, bool) {
	if opener := l.lang.blockComment[0]; opener != "" && strings.HasPrefix(rest, opener) {
		r, found := l.until(len(opener), l.lang.blockComment[1], len(l.text), true)
		r.setting = inBlockComment
		return r, found
	}
	for _, marker := range l.lang.lineComments {
		glued := len(marker) == 1 && l.at > 0 && l.text[l.at-1] > ' ' && l.lang.layout == byLine
		if strings.HasPrefix(rest, marker) && !glued {
			return region{span{l.at, l.endOfLine()}, inLineComment}, true
		}
	}
	return region{}, false
}

// until returns the string that opens with skip bytes and ends with closer before limit.
func (l *lexer) until(skip int, closer string, limit int, raw bool) (region, bool) {
	long := limit == len(l.text)
	if long && (l.unclosed[closer] || len(l.unclosed) > maxUnclosed) {
		return region{}, false
	}
	for at := l.at + skip; at < limit; at++ {
		if c := l.text[at]; c == '\\' && !raw {
			at++
		} else if c == closer[0] && strings.HasPrefix(l.text[at:], closer) {
			return region{span{l.at, at + len(closer)}, inString}, true
		}
	}
	if long {
		l.unclosed[closer] = true
		l.opens['['] = l.opens['['] && closer[0] != ']'
	}
	return region{}, false
}

// isQuote tells an opening single quote from an apostrophe or a lifetime.
func (l *lexer) isQuote(rest string) bool {
	if l.lang.characters {
		r, size := utf8.DecodeRuneInString(rest[1:])
		return r == '\\' || strings.HasPrefix(rest[1+size:], "'")
	}
	return l.lang.docstrings || !isWord(lastRune(l.text[:l.at]))
}

// fence recognises a raw string with its own closer: Lua's [[, Rust's r#", C++'s R"x( and C#'s @".
func (l *lexer) fence(rest string) (skip int, closer string) {
	if !l.lang.fencedStrings {
		return 0, ""
	}
	if strings.HasPrefix(rest, "[[") {
		return 2, "]]"
	}
	before := l.text[max(0, l.at-8):l.at]
	bare := strings.TrimRight(before, "#")
	switch {
	case rest[0] != '"':
	case strings.HasSuffix(bare, "r"):
		return 1, `"` + before[len(bare):]
	case strings.HasSuffix(before, "@") && len(l.lang.longQuotes) > 0:
		return 1, `"`
	case strings.HasSuffix(before, "R"):
		if open := strings.IndexByte(rest[:min(len(rest), 18)], '('); open > 0 {
			return open, ")" + rest[1:open] + `"`
		}
	}
	return 0, ""
}

// startsBody reports whether the string here is the first statement of a file, class or function.
func (l *lexer) startsBody() bool {
	before := strings.TrimRight(l.text[:l.at], "rRuU")
	for i := len(l.regions) - 1; ; i-- {
		before = strings.TrimRight(before, " \t\n")
		if i < 0 || l.regions[i].setting != inLineComment || l.regions[i].end < len(before) {
			break
		}
		before = before[:l.regions[i].start]
	}
	afterKey := strings.HasSuffix(before, `":`) || strings.HasSuffix(before, "':")
	return before == "" || strings.HasSuffix(before, ":") && !afterKey
}

func (l *lexer) scanRegexp() (region, bool) {
	before := strings.TrimRight(l.text[:l.at], " \t")
	operand := before == "" || strings.HasSuffix(before, "return") || strings.HasSuffix(before, "=>") ||
		strings.IndexByte("(,=:[!&|?{;~\n", before[len(before)-1]) >= 0
	if !operand || l.at < l.noRegexp {
		return region{}, false
	}
	inClass := false
	for at, limit := l.at+1, l.endOfLine(); at < limit; at++ {
		switch c := l.text[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return region{span{l.at, at + 1}, inString}, true
		}
	}
	l.noRegexp = l.endOfLine()
	return region{}, false
}

func (l *lexer) noteHeredoc(rest string) {
	rest, found := strings.CutPrefix(rest[:min(len(rest), 80)], "<<")
	if !found {
		return
	}
	rest = strings.TrimLeft(rest, "<-~ '\"")
	word := firstWord(rest)
	if word != "" && word[0] >= 'A' && word == strings.ToUpper(word) {
		l.heredoc = word
	}
}

// scanBody returns the here-document or block scalar that starts after the newline here.
func (l *lexer) scanBody() (region, bool) {
	end := l.at + 1
	if word := l.heredoc; word != "" && !l.unclosed["<<"] {
		l.heredoc = ""
		for line := range strings.Lines(l.text[end:]) {
			if strings.Trim(line, " \t\n;,)") == word {
				return region{span{l.at, end}, inString}, true
			}
			end += len(line)
		}
		l.unclosed["<<"] = true
		return region{}, false
	}
	header := l.text[lineStart(l.text, l.at):l.at]
	indicator := strings.TrimRight(header, " +-0123456789")
	if !l.lang.blockScalars || !strings.HasSuffix(indicator, " |") && !strings.HasSuffix(indicator, " >") {
		return region{}, false
	}
	margin, last := -1, l.at
	for line := range strings.Lines(l.text[end:]) {
		if !isBlank(line) {
			if margin < 0 {
				margin = max(len(indentOf(line)), len(indentOf(header))+1)
			}
			if len(indentOf(line)) < margin {
				break
			}
			last = end + len(strings.TrimSuffix(line, "\n"))
		}
		end += len(line)
	}
	return region{span{l.at, last}, inBlockScalar}, last > l.at
}
