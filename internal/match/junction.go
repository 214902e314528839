package match

import (
	"strings"
	"unicode"
)

// junction is the point between two characters.
type junction struct {
	lang                 *language
	setting              setting
	start, before, after rune
	depth                int  // of the brackets opened since the start
	macro                bool // in a line of the preprocessor, where a space before "(" and a line break both count
	assigns              bool // in a Makefile's line that is no recipe, up to the value after its first "="
	// lists tells for each open bracket whether it holds a list with or without a last comma, as "(a)" does not.
	lists []bool
}

// pass moves on to the next junction. spaced says that this one has whitespace in either text.
func (j *junction) pass(spaced bool) {
	previous, r := j.before, j.after
	if j.before = r; j.start == 0 {
		j.start = r
	}
	j.assigns = j.assigns && previous != '=' && r != '$' && r != ';'
	applied := !spaced && (isWord(previous) || strings.ContainsRune(")]>!", previous)) // a call or an index
	switch last := len(j.lists) - 1; {
	case r == '(' || r == '[' || r == '{':
		j.lists = append(j.lists, r == '{' || applied == (r == '('))
	case last >= 0 && r == ',':
		j.lists[last] = true
	case last >= 0 && isCloser(r):
		j.lists = j.lists[:last]
	}
	switch {
	case previous == '<' && j.lang.regexps && unicode.IsLetter(r) && j.start == '<': // a JSX tag
		j.depth++
	case r == '(' || r == '[' || r == '{' && j.lang.layout != freeForm:
		j.depth++
	case r == ')' || r == ']' || r == '}' && j.lang.layout != freeForm:
		j.depth = max(0, j.depth-1)
	}
}

// mayEndInComma reports whether a comma here, before the given character, would change nothing.
func (j *junction) mayEndInComma(closer rune) bool {
	return isCloser(closer) && j.lang.looseBeside == "" && !strings.ContainsRune(",([{", j.before) && len(j.lists) > 0 && j.lists[len(j.lists)-1]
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
	case j.setting != inCode, j.assigns && (a == '=' || isWord(a) && strings.ContainsRune("=?+", b)):
		return true
	case j.lang.looseBeside != "":
		// "a :hover" is not "a:hover", though "a: b" is "a:b".
		return strings.ContainsRune(j.lang.looseBeside, a) && a != b || strings.ContainsRune(j.lang.looseBeside, b) && b != ':' && a != b
	case isOperator(a) && isOperator(b):
		return (a == '=' || a == ':') && strings.ContainsRune("-+!&*", b) // an operator of one operand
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
