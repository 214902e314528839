package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxUnclosed is the number of failed searches for a closer after which a text is taken to have no more of them.
const maxUnclosed = 8

// scan returns the region that starts at the present position, if one does.
func (l *Lexer) scan() (_ Region, found bool) {
	rest := l.text[l.at:]
	switch rest[0] {
	case '\\': // outside a string too it takes the next character, as in the shell's \"
		if len(rest) > 1 && rest[1] != '\n' {
			l.at++
		}
		return Region{}, false
	case '\n':
		if l.pendingHeredoc != "" {
			return l.scanHeredoc()
		}
		return l.scanBlockScalar()
	}
	if r, found := l.scanComment(rest); found {
		return r, true
	}
	if opener, closer := l.fenceAt(rest); closer != "" {
		return l.upToCloser(opener, closer, String)
	}
	if kind, found := l.literalAt(l.at); found {
		return l.scanLiteral(kind)
	}
	if rest[0] == '/' && l.syntax.regexps {
		return l.scanRegexp()
	}
	if rest[0] == '<' && l.syntax.heredoc != "" {
		l.noteHeredoc(rest)
	}
	return Region{}, false
}

func (l *Lexer) endOfLine() int {
	if l.lineEnd < l.at {
		l.lineEnd = len(l.text)
		if next := strings.IndexByte(l.text[l.at:], '\n'); next >= 0 {
			l.lineEnd = l.at + next
		}
	}
	return l.lineEnd
}

func (l *Lexer) mayClose(closer string) bool {
	return !l.unclosed[closer] && len(l.unclosed) <= maxUnclosed
}

func (l *Lexer) noteUnclosed(closer string) {
	if l.unclosed == nil {
		l.unclosed = map[string]bool{}
	}
	l.unclosed[closer] = true
}

// upToCloser returns the region that opens with so many bytes and ends with the first closer.
func (l *Lexer) upToCloser(opener int, closer string, kind Kind) (_ Region, found bool) {
	if !l.mayClose(closer) {
		return Region{}, false
	}
	inside := strings.Index(l.text[l.at+opener:], closer)
	if inside < 0 {
		l.noteUnclosed(closer)
		return Region{}, false
	}
	return Region{l.at, l.at + opener + inside + len(closer), kind}, true
}

func (l *Lexer) scanComment(rest string) (_ Region, found bool) {
	if opener, closer := l.syntax.BlockComment[0], l.syntax.BlockComment[1]; opener != "" && strings.HasPrefix(rest, opener) {
		if l.syntax.nestedComments {
			return l.scanNestedComment(opener, closer)
		}
		return l.upToCloser(len(opener), closer, BlockComment)
	}
	for _, marker := range l.syntax.LineComments {
		// In the shell's "$#" and in YAML's "a#b", the marker is a part of a word.
		inWord := len(marker) == 1 && l.syntax.Layout == ByLine && l.at > 0 && l.text[l.at-1] > ' '
		if strings.HasPrefix(rest, marker) && !inWord {
			return Region{l.at, l.endOfLine(), LineComment}, true
		}
	}
	return Region{}, false
}

func (l *Lexer) scanNestedComment(opener, closer string) (_ Region, found bool) {
	if !l.mayClose(closer) {
		return Region{}, false
	}
	for at, depth := l.at, 0; at < len(l.text); {
		switch {
		case strings.HasPrefix(l.text[at:], opener):
			at, depth = at+len(opener), depth+1
		case strings.HasPrefix(l.text[at:], closer):
			at, depth = at+len(closer), depth-1
		default:
			at++
		}
		if depth == 0 {
			return Region{l.at, at, BlockComment}, true
		}
	}
	l.noteUnclosed(closer)
	return Region{}, false
}

// fenceAt recognises a raw string that chooses its own closer. opener is the bytes of rest that open it.
func (l *Lexer) fenceAt(rest string) (opener int, closer string) {
	const longestTag = 16
	before := l.text[max(0, l.at-longestTag):l.at]
	rest = rest[:min(len(rest), longestTag+2)]
	switch fence := l.syntax.fence; {
	case fence == luaFence && rest[0] == '[':
		if after := strings.TrimLeft(rest[1:], "="); strings.HasPrefix(after, "[") {
			opener = len(rest) - len(after) + 1
			return opener, "]" + rest[1:opener-1] + "]"
		}
	case rest[0] != '"':
	case fence == rustFence:
		if prefix := strings.TrimRight(before, "#"); strings.HasSuffix(prefix, "r") {
			return 1, `"` + before[len(prefix):]
		}
	case fence == cSharpFence && strings.HasSuffix(strings.TrimSuffix(before, "$"), "@"):
		return 1, `"`
	case fence == cppFence && strings.HasSuffix(before, "R"):
		if open := strings.IndexByte(rest, '('); open > 0 {
			return open + 1, ")" + rest[1:open] + `"`
		}
	}
	return 0, ""
}

// literalAt returns the kind of string that opens at an offset, if one does.
func (l *Lexer) literalAt(offset int) (_ literal, found bool) {
	for _, kind := range l.syntax.literals {
		if !strings.HasPrefix(l.text[offset:], kind.quote) {
			continue
		}
		if kind.quote == "'" && !kind.long && !l.singleQuoteOpens(offset) {
			return literal{}, false
		}
		if l.syntax.prefixes && hasFormatPrefix(l.text[:offset]) {
			kind.hole = "{"
		}
		return kind, true
	}
	return literal{}, false
}

// singleQuoteOpens tells an opening quote from the apostrophe of "don't" and the lifetime of "&'a str".
func (l *Lexer) singleQuoteOpens(offset int) bool {
	if l.syntax.characters {
		r, size := utf8.DecodeRuneInString(l.text[offset+1:])
		return r == '\\' || strings.HasPrefix(l.text[offset+1+size:], "'")
	}
	before, _ := utf8.DecodeLastRuneInString(l.text[:offset])
	return l.syntax.prefixes || !isNameCharacter(before)
}

func isNameCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// hasFormatPrefix reports whether the text before a quote ends in the prefix of an f-string.
func hasFormatPrefix(before string) bool {
	before = before[max(0, len(before)-3):]
	switch strings.ToLower(before[len(strings.TrimRightFunc(before, isNameCharacter)):]) {
	case "f", "rf", "fr":
		return true
	}
	return false
}

func (l *Lexer) scanLiteral(kind literal) (_ Region, found bool) {
	kind.long = kind.long || l.brokenStrings
	if kind.long && !l.mayClose(kind.quote) {
		return Region{}, false
	}
	if l.unclosedHoles > maxUnclosed {
		kind.hole = ""
	}
	end, holes, found := l.literalEnd(l.at, kind, 0)
	if !found && kind.hole != "" { // what looked like code may be plain text
		l.unclosedHoles++
		kind.hole = ""
		end, holes, found = l.literalEnd(l.at, kind, 0)
	}
	if !found {
		if kind.long {
			l.noteUnclosed(kind.quote)
		}
		return Region{}, false
	}
	l.holes = append(l.holes, holes...)
	if l.syntax.docstrings && len(kind.quote) == 3 && l.startsBody() {
		return Region{l.at, end, Docstring}, true
	}
	return Region{l.at, end, String}, true
}

// literalEnd returns the end of the string that opens at start, and the code inside it.
// depth counts the strings around it.
func (l *Lexer) literalEnd(start int, kind literal, depth int) (end int, holes []Region, found bool) {
	for at := start + len(kind.quote); at < len(l.text); at++ {
		switch c := l.text[at]; {
		case c == '\\' && !kind.raw:
			at += l.escapedBytes(at, kind)
		case c == '\n' && !kind.long:
			return 0, nil, false
		case c == kind.quote[0] && strings.HasPrefix(l.text[at:], kind.quote):
			return at + len(kind.quote), holes, true
		case kind.hole == "" || c != kind.hole[0]:
		case kind.hole == "{" && strings.HasPrefix(l.text[at:], "{{"): // an f-string's plain brace
			at++
		case strings.HasPrefix(l.text[at:], kind.hole):
			code := at + len(kind.hole)
			at, found = l.holeEnd(code, kind, depth)
			if !found {
				return 0, nil, false
			}
			holes = append(holes, Region{code, at, Code})
		}
	}
	return 0, nil, false
}

// escapedBytes returns how many bytes the backslash at an offset takes with it.
func (l *Lexer) escapedBytes(offset int, kind literal) int {
	switch after := l.text[offset+1:]; {
	case strings.HasPrefix(after, "\r\n"):
		return 2
	case kind.hole == "{" && strings.HasPrefix(after, "{"): // an f-string escapes its braces by doubling them
		return 0
	}
	return 1
}

// holeEnd returns the offset of the bracket that ends the code which starts inside a string at from.
func (l *Lexer) holeEnd(from int, outer literal, depth int) (end int, found bool) {
	const maxDepth = 16
	opener, closer := byte('{'), byte('}')
	if strings.HasSuffix(outer.hole, "(") {
		opener, closer = '(', ')'
	}
	for at, open := from, 0; at < len(l.text) && depth < maxDepth; at++ {
		switch c := l.text[at]; {
		case c == closer && open == 0:
			return at, true
		case c == closer:
			open--
		case c == opener:
			open++
		case c == '\\':
			at++
		case c == '\n' && !outer.long:
			return 0, false
		case l.opens[c]:
			inner, quoted := l.literalAt(at)
			if !quoted {
				continue
			}
			// A quote that stays open on its line may stand in a regular expression: `${s.replace(/"/g, '')}`.
			if innerEnd, _, closed := l.literalEnd(at, inner, depth+1); closed {
				at = innerEnd - 1
			} else if inner.long || inner.hole != "" {
				return 0, false
			}
		}
	}
	return 0, false
}

// startsBody reports whether the string here is the first statement of a file, class or function.
func (l *Lexer) startsBody() bool {
	before := strings.TrimRight(l.text[:l.at], "rRuU")
	for i := len(l.regions) - 1; ; i-- {
		before = strings.TrimRight(before, " \t\r\n")
		endsInComment := i >= 0 && l.regions[i].Kind == LineComment && l.regions[i].End >= len(before)
		if !endsInComment {
			break
		}
		before = before[:l.regions[i].Start]
	}
	isValueOfKey := strings.HasSuffix(before, `":`) || strings.HasSuffix(before, "':")
	return before == "" || strings.HasSuffix(before, ":") && !isValueOfKey
}

// scanRegexp takes a slash for the start of a regular expression where it cannot be a division.
func (l *Lexer) scanRegexp() (_ Region, found bool) {
	if l.at < l.noRegexpUntil || !expectsOperand(strings.TrimRight(l.text[:l.at], " \t")) {
		return Region{}, false
	}
	inClass := false
	for at, limit := l.at+1, l.endOfLine(); at < limit; at++ {
		switch c := l.text[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return Region{l.at, at + 1, String}, true
		}
	}
	l.noRegexpUntil = l.endOfLine()
	return Region{}, false
}

func expectsOperand(before string) bool {
	if before == "" || strings.IndexByte("(,=:[!&|?{;~\n", before[len(before)-1]) >= 0 {
		return true
	}
	return strings.HasSuffix(before, "return") || strings.HasSuffix(before, "=>")
}

// noteHeredoc remembers the word of "<<EOF" or "<<-'eof'" until the line ends.
func (l *Lexer) noteHeredoc(rest string) {
	const longestHeader = 80
	after, found := strings.CutPrefix(rest[:min(len(rest), longestHeader)], l.syntax.heredoc)
	if !found || strings.HasSuffix(l.text[:l.at], "<") { // the shell's "<<<" takes a word, not lines
		return
	}
	unquoted := strings.TrimLeft(after, "-~ '\"")
	word := unquoted[:len(unquoted)-len(strings.TrimLeftFunc(unquoted, isNameCharacter))]
	if word == "" || word[0] < 'A' {
		return
	}
	// "list << item" and "$((1 << bits))" are no here-documents.
	lineSoFar := l.text[max(0, l.at-longestHeader):l.at]
	lineSoFar = lineSoFar[strings.LastIndexByte(lineSoFar, '\n')+1:]
	isRedirection := l.syntax.Commands && !strings.Contains(lineSoFar, "((")
	if isRedirection || word == strings.ToUpper(word) {
		l.pendingHeredoc = word
	}
}

// scanHeredoc returns the lines below the line break here, up to and with the word that ends them.
func (l *Lexer) scanHeredoc() (_ Region, found bool) {
	word := l.pendingHeredoc
	l.pendingHeredoc = ""
	if !l.mayClose(word) {
		return Region{}, false
	}
	start := l.at + 1
	for line := range strings.Lines(l.text[start:]) {
		if strings.Trim(line, " \t\r\n;,)") == word {
			return Region{l.at, start + strings.Index(line, word) + len(word), String}, true
		}
		start += len(line)
	}
	l.noteUnclosed(word)
	return Region{}, false
}

// scanBlockScalar returns the deeper lines below the line break here, if its line ends in "|" or ">".
func (l *Lexer) scanBlockScalar() (_ Region, found bool) {
	if !l.syntax.blockScalars {
		return Region{}, false
	}
	header := l.text[strings.LastIndexByte(l.text[:l.at], '\n')+1 : l.at]
	if last := len(l.regions) - 1; last >= 0 && l.regions[last].Kind == LineComment && l.regions[last].End == l.at {
		header = header[:len(header)-(l.at-l.regions[last].Start)]
	}
	indicator := strings.TrimRight(header, " \r+-0123456789")
	if !strings.HasSuffix(indicator, " |") && !strings.HasSuffix(indicator, " >") {
		return Region{}, false
	}
	margin, start, end := -1, l.at+1, l.at
	for line := range strings.Lines(l.text[start:]) {
		if strings.TrimSpace(line) != "" {
			if margin < 0 {
				margin = max(leadingSpace(line), leadingSpace(header)+1)
			}
			if leadingSpace(line) < margin {
				break
			}
			end = start + len(strings.TrimRight(line, "\r\n"))
		}
		start += len(line)
	}
	return Region{l.at, end, BlockScalar}, end > l.at
}

func leadingSpace(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
