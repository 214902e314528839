package judge

import (
	"strings"
	"unicode"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/slip"
)

// junction is the point between two characters of a statement, with what is known there. It says
// whether a space or a line break at that point has a meaning.
type junction struct {
	language      *lang.Language
	kind          lang.Kind // of what surrounds it
	first         rune      // of the statement
	before, after rune
	// depth counts the open brackets inside which a line may break. The braces of a block are not among them.
	depth int
	// lists tells for each open bracket whether it holds a list, with or without a last comma.
	// "f(a)" does. "(a)" and "m[a]" do not, until they have a comma.
	lists []bool
	// inMacro is set in a line of the preprocessor, where a line break and a space before "(" both count.
	inMacro bool
	// inVariable is set in a Makefile's "CC = gcc", up to the start of the value.
	inVariable bool
}

// pass moves on to the next junction. spaced says that this one has whitespace in either text.
func (j *junction) pass(spaced bool) {
	previous, r := j.before, j.after
	j.before = r
	if j.first == 0 {
		j.first = r
	}
	if previous == '=' || r == '$' || r == ';' {
		j.inVariable = false
	}
	followsOperand := !spaced && (chars.IsWord(previous) || strings.ContainsRune(")]>!", previous))
	bracesAreBlocks := j.language.Layout == lang.FreeForm
	switch innermost := len(j.lists) - 1; r {
	case '(':
		j.lists, j.depth = append(j.lists, followsOperand), j.depth+1 // a call, or else a group
	case '[':
		j.lists, j.depth = append(j.lists, !followsOperand), j.depth+1 // an index, or else a list
	case '{':
		j.lists = append(j.lists, true)
		if !bracesAreBlocks {
			j.depth++
		}
	case ',':
		if innermost >= 0 {
			j.lists[innermost] = true
		}
	case ')', ']', '}':
		j.lists = j.lists[:max(0, innermost)]
		if r != '}' || !bracesAreBlocks {
			j.depth = max(0, j.depth-1)
		}
	default:
		if opensTag := previous == '<' && unicode.IsLetter(r); opensTag && j.language.JSX && j.first == '<' {
			j.depth++
		}
	}
}

// mayEndInComma reports whether a comma here, before the given character, would change nothing.
func (j *junction) mayEndInComma(next rune) bool {
	inList := len(j.lists) > 0 && j.lists[len(j.lists)-1]
	followsItem := !strings.ContainsRune(",([{", j.before) // "[a,,]" has a hole
	return inList && followsItem && chars.IsCloser(next) && j.language.LooseBeside == ""
}

// judge says whether two different gaps mean the same here.
func (j *junction) judge(a, b string) (slip.Kind, Objection) {
	breaksA, breaksB := strings.Contains(a, "\n"), strings.Contains(b, "\n")
	onlyOneHasGap := a == "" || b == ""
	switch {
	case j.kind.IsContent():
		return slip.None, SpaceInString
	case j.language.Layout == lang.Tabular, onlyOneHasGap && !j.maySeparate():
		return slip.None, SpaceInToken
	case breaksA != breaksB && !j.mayBreak():
		return slip.None, BreakInCode
	case breaksA || breaksB:
		return slip.Wrapping, ""
	}
	return slip.Whitespace, ""
}

// maySeparate reports whether the two characters mean the same with and without a space between them.
func (j *junction) maySeparate() bool {
	a, b := j.before, j.after
	besideAssignment := a == '=' || chars.IsWord(a) && strings.ContainsRune("=?+", b)
	switch {
	case chars.IsWord(a) && chars.IsWord(b): // "int a"
		return false
	case j.kind != lang.Code, j.inVariable && besideAssignment:
		return true
	case j.language.LooseBeside != "":
		// In CSS "a: b" is "a:b", but "a :hover" is not "a:hover". In the shell "| |" is not "||".
		looseAfter := strings.ContainsRune(j.language.LooseBeside, a)
		looseBefore := strings.ContainsRune(j.language.LooseBeside, b) && b != ':'
		return a != b && (looseAfter || looseBefore)
	case chars.IsOperator(a) && chars.IsOperator(b):
		// "x = -1" is "x=-1", but "a - -b" is not "a--b".
		return strings.ContainsRune("=:", a) && strings.ContainsRune("-+!&*", b)
	case a == '.' && unicode.IsDigit(b), unicode.IsDigit(a) && b == '.': // "1 .5"
		return false
	case j.inMacro && b == '(': // "#define A (x)"
		return false
	case chars.IsWord(a) && (isQuote(b) || b == '`'), a == b && isQuote(a): // f "x", and "" "x"
		return false
	case j.language.Layout == lang.ByLine, j.language.Layout == lang.Prose:
		// These may hold commands, paths and markup: "rm -r / tmp", "# Title".
		const binding = `/\-.*$~#@`
		binds := strings.ContainsRune(binding, a) || strings.ContainsRune(binding, b)
		return !binds || a == '=' || b == '='
	}
	return true
}

// mayBreak reports whether a line break here only continues the statement.
func (j *junction) mayBreak() bool {
	switch {
	case j.kind == lang.LineComment, j.inMacro, j.before == '\\':
		return false
	case j.kind != lang.Code, j.language.Terminated:
		return true
	case j.language.Layout == lang.Prose: // not where a list item, a heading or a row of a table would start or end
		return !strings.ContainsRune("-*+#>|=", j.after) && !strings.ContainsRune("#|=", j.before)
	case j.depth > 0:
		return !j.language.Commands
	case j.language.Layout != lang.FreeForm: // the text may start inside a bracket, which a comma betrays
		return j.language.Layout == lang.Offside && j.before == ','
	}
	// In Go or JavaScript a line break ends a statement that can end there, as "i++" can.
	cannotEnd := chars.IsOperator(j.before) && !strings.ContainsRune("+-", j.before) || strings.ContainsRune(",;{", j.before)
	cannotStart := strings.ContainsRune(".?:&|})]", j.after)
	besideBlock := j.before == ')' && j.after == '{' || j.before == '}' && chars.IsWord(j.after)
	return cannotEnd || cannotStart || besideBlock
}
