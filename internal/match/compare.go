package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Objections: why text with the right characters is not what the edit names.
const (
	spaceInString  = "whitespace inside a string is content"
	spaceInToken   = "that space changes the meaning"
	breakInCode    = "that line break changes the meaning"
	commentInText  = "a line of a string is no comment"
	commentChanged = "the edit changes a line that the file does not have in that form"
	unseenLine     = "the edit would remove or strand a line that oldText does not show"
	otherStructure = "the lines are nested differently"
	unknownDepth   = "the indentation that newText should get there is unclear"
	partOfLine     = "oldText has only a part of that line, and the edit would damage the rest"
	weakEvidence   = "the comments differ and too little code agrees"
	commentedOut   = "that text is in a comment"
	repeatedLines  = "the lines repeat there, so only an exact copy shows that this was not done already"
	unclearEscapes = "oldText is escaped once too often, and it is unclear which escapes newText means"
)

// letters steps through the characters of a text's skeleton and the gaps between them.
type letters struct {
	text    string
	at      int
	pending []byte // the rest of a character that stands for several
	buffer  [16]byte
}

// next returns the next character, and the whitespace before it with its offset.
func (l *letters) next() (gap string, gapAt int, r rune, more bool) {
	gapAt = l.at
	if len(l.pending) == 0 {
		gap = indentOf(l.text[l.at:])
		if l.at += len(gap); l.at == len(l.text) {
			return gap, gapAt, 0, false
		}
		var size int
		l.pending, size = appendPlain(l.buffer[:0], l.text[l.at:])
		l.at += size
	}
	r, size := utf8.DecodeRune(l.pending)
	l.pending = l.pending[size:]
	return gap, gapAt, r, true
}

// compare judges the differences between the file's text in s and sent, which has the same
// skeleton. Neither starts or ends with whitespace.
func compare(file *index, s span, sent string) (used tolerances, objection string) {
	have := file.text[s.start:s.end]
	if have == sent {
		return 0, ""
	}
	if withoutASCIISpace(have) != withoutASCIISpace(sent) {
		used.add(tierTypography)
	}
	ours, theirs := letters{text: have}, letters{text: sent}
	at := junction{lang: file.lang, macro: isMacro(file.line(file.lineAt(s.start))) || isMacro(sent)}
	for {
		gap, offset, r, more := ours.next()
		other, _, _, _ := theirs.next()
		if !more {
			return used, ""
		}
		at.after = r
		if gap, other = plainSpace(gap), plainSpace(other); gap != other {
			at.setting = file.settingAt(s.start + offset)
			tier, objection := at.judge(gap, other)
			if objection != "" {
				return used, objection
			}
			used.add(tier)
		}
		at.pass(r)
	}
}

// isMacro reports whether a line is one of C's preprocessor.
func isMacro(line string) bool {
	return len(line) > 1 && line[0] == '#' && slices.ContainsFunc([]string{"define", "if", "elif", "include", "pragma", "undef", "endif", "else"},
		func(word string) bool { return strings.HasPrefix(line[1:], word) })
}

func withoutASCIISpace(s string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isSpace(r) {
			return -1
		}
		return r
	}, s)
}

// plainSpace returns whitespace without its typography.
func plainSpace(gap string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case hasNoWidth(r):
			return -1
		case r >= utf8.RuneSelf:
			return ' '
		}
		return r
	}, gap)
}

// junction is the point between two characters.
type junction struct {
	lang                 *language
	setting              setting
	start, before, after rune
	depth                int  // of the brackets opened since the start
	macro                bool // in a line of the preprocessor, where a space before "(" and a line break both count
}

func (j *junction) pass(r rune) {
	if j.start == 0 {
		j.start = r
	}
	previous := j.before
	j.before = r
	switch {
	case previous == '<' && j.lang.regexps && unicode.IsLetter(r) && j.start == '<': // a JSX tag
		j.depth++
	case r == '(' || r == '[' || r == '{' && j.lang.layout != freeForm:
		j.depth++
	case r == ')' || r == ']' || r == '}' && j.lang.layout != freeForm:
		j.depth = max(0, j.depth-1)
	}
}

// judge says whether two different gaps mean the same here.
func (j *junction) judge(a, b string) (_ tier, objection string) {
	breaksA, breaksB := strings.Contains(a, "\n"), strings.Contains(b, "\n")
	switch {
	case j.setting.isContent():
		return 0, spaceInString
	case j.lang.layout == tabular, (a == "" || b == "") && !j.maySeparate():
		return 0, spaceInToken
	case breaksA != breaksB && !j.mayBreak():
		return 0, breakInCode
	case breaksA || breaksB:
		return tierWrapping, ""
	}
	return tierWhitespace, ""
}

// maySeparate reports whether the two characters mean the same with and without a space between them.
func (j *junction) maySeparate() bool {
	a, b := j.before, j.after
	switch {
	case isWord(a) && isWord(b):
		return false
	case j.setting != inCode:
		return true
	case j.lang.looseBeside != "":
		// "a :hover" is not "a:hover", though "a: b" is "a:b".
		return strings.ContainsRune(j.lang.looseBeside, a) && a != b || strings.ContainsRune(j.lang.looseBeside, b) && b != ':' && a != b
	case isOperator(a) && isOperator(b):
		return (a == '=' || a == ':') && strings.ContainsRune("-+!", b) // a sign or a negation
	case a == '.' && unicode.IsDigit(b), unicode.IsDigit(a) && b == '.', j.macro && b == '(':
		return false
	case isWord(a) && (b == '"' || b == '\'' || b == '`'), a == b && (a == '"' || a == '\''):
		return false
	case j.lang.layout == byLine || j.lang.layout == prose:
		// These may hold commands, paths and markup.
		const binding = `/\-.*$~#@`
		return !strings.ContainsRune(binding, a) && !strings.ContainsRune(binding, b) || a == '=' || b == '='
	}
	return true
}

// mayBreak reports whether a line break here only continues the statement.
func (j *junction) mayBreak() bool {
	switch {
	case j.setting == inLineComment, j.macro, j.before == '\\':
		return false
	case j.setting != inCode, j.lang.terminated:
		return true
	case j.lang.layout == prose:
		return !strings.ContainsRune("-*+#>|=", j.after) && !strings.ContainsRune("#|=", j.before)
	case j.lang.layout != freeForm:
		return j.depth > 0 && j.lang.looseBeside != ";|" || j.before == ',' && j.lang.layout == offside
	}
	step := (j.before == '+' || j.before == '-') && j.depth == 0 // "i++" ends a statement
	return j.depth > 0 || !step && (isOperator(j.before) || strings.ContainsRune(",;{", j.before)) ||
		strings.ContainsRune(".?:&|})]", j.after) || j.after == '{' && j.before == ')' || j.before == '}' && isWord(j.after)
}
