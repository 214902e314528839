package indent

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/match/chars"
)

// This file reads single lines of code, without their indentation and comments.

func startsWith(code string, words ...string) bool {
	return slices.Contains(words, chars.FirstWord(code))
}

func endsWith(code string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(code, suffix) })
}

// continues reports whether code goes on with the statement on the line above, in the same bracket.
func continues(above, code string, language *lang.Language) bool {
	// "var a = 1," goes on, where "a: 1," in an object does not.
	listGoesOn := strings.HasSuffix(above, ",") && startsWith(above, "var", "let", "const", "case", "return")
	return listGoesOn && language.Blocks == lang.Braces || continuesPastBracket(above, code, language)
}

// continuesPastBracket is continues where a bracket may open or close between the starts of the two lines.
func continuesPastBracket(above, code string, language *lang.Language) bool {
	switch {
	case !language.Program, endsWith(above, "(", "[", "{", ";"):
		return false
	case strings.HasSuffix(above, `\`):
		return true
	case language.Commands:
		return endsWith(above, "&&", "||", "|")
	case language.Blocks == lang.Braces:
		return endsInOperator(above) || startsWithOperator(code) && !strings.HasSuffix(above, ",") || awaitsBody(above) && code[0] != '{'
	case language.Blocks == lang.Words:
		return endsWith(above, "&&", "||", " +", " =", ".") || strings.HasPrefix(code, ".")
	}
	return false
}

// endsInOperator reports whether code needs an operand on the next line. "i++", "List<T>" and "case 1:" do not.
func endsInOperator(code string) bool {
	if strings.HasSuffix(code, ":") {
		return !isLabel(code) && strings.Contains(code, " ")
	}
	return endsWith(code, "&", "|", "=", "=>", "?", ".", " *", " /", " %", " <", " >") && !endsWith(code, "...") ||
		endsWith(code, "+", "-") && !endsWith(code, "++", "--")
}

// startsWithOperator reports whether code needs an operand on the line above. "*p = 1" and "...rest" do not.
func startsWithOperator(code string) bool {
	sign, _, _ := strings.Cut(code, " ")
	isMember := strings.HasPrefix(sign, ".") && !strings.HasPrefix(sign, "...") || strings.HasPrefix(sign, "?.")
	return isMember || slices.Contains([]string{"+", "-", "&&", "||", "|", "&", "?", ":", "=", "<<", "|>", "??"}, sign)
}

// awaitsBody reports whether code heads a body without braces, as "if (x)" and "else" do and "if (x) f()" does not.
func awaitsBody(code string) bool {
	code = strings.TrimPrefix(strings.TrimPrefix(code, "} "), "else ")
	if !startsWith(code, "if", "for", "foreach", "while") {
		return code == "else"
	}
	open := 0
	for i, r := range code {
		switch r {
		case '(':
			open++
		case ')':
			open--
			if open == 0 {
				return i == len(code)-1
			}
		}
	}
	return false
}

// isLabel reports whether code divides a block in braces, as "case 1:" and "public:" do.
func isLabel(code string) bool {
	return startsWith(code, "case") && !strings.HasPrefix(code, "case:") || strings.HasSuffix(code, ":") && startsWith(code, "default", "public", "private", "protected")
}

// isApart reports whether a line stands outside the blocks around it, as "#ifdef X" and the target of a goto do.
func isApart(code string, language *lang.Language) bool {
	if language.Preprocessor && strings.HasPrefix(code, "#") {
		return true
	}
	isTarget := code == chars.FirstWord(code)+":" && !isLabel(code)
	return isTarget && (language.Preprocessor || language.Is(lang.Go))
}

// opensBody reports whether a statement, given by its first and last line, heads a block that no bracket encloses.
func opensBody(first, last string, language *lang.Language) bool {
	switch language.Blocks {
	case lang.Colons, lang.Keys:
		return strings.HasSuffix(last, ":")
	case lang.Braces:
		return isLabel(first) && strings.HasSuffix(last, ":")
	case lang.Words:
		if endsWith(last, "{", "}", " end", " fi", " done", " esac", ";;") {
			return false
		}
		takesArguments := strings.Contains(last, " do |") && strings.HasSuffix(last, "|")
		isPattern := language.Commands && strings.HasSuffix(last, ")") && !strings.Contains(last, "(") && first == last
		return takesArguments || isPattern || last == "do" || last == "then" || endsWith(last, " do", " then") ||
			strings.HasPrefix(first, "local function") ||
			startsWith(first, "if", "unless", "for", "while", "until", "case", "def", "function", "class", "module", "begin", "repeat") ||
			dividesBlock(first, language) && !endsBlock(first)
	}
	return false
}

// dividesBlock reports whether a statement stands at the depth of the one that opened the block above it.
func dividesBlock(code string, language *lang.Language) bool {
	switch language.Blocks {
	case lang.Colons:
		return startsWith(code, "else", "elif", "except", "finally")
	case lang.Braces:
		return isLabel(code)
	case lang.Words:
		return endsBlock(code) || startsWith(code, "else", "elif", "elsif", "elseif", "when", "rescue", "ensure", "then", "do")
	}
	return false
}

func endsBlock(code string) bool { return startsWith(code, "end", "fi", "done", "esac") }

// isTag reports whether a line of JavaScript is JSX, which nests without brackets.
func isTag(code string) bool {
	return strings.HasPrefix(code, "<") || endsWith(code, ">") && !endsWith(code, "=>")
}

// listMarker returns the width of the "- " or "1. " with which code starts, or 0.
func listMarker(code string) int {
	marker, rest, _ := strings.Cut(code, " ")
	isNumber := len(marker) > 1 && strings.TrimLeft(marker, "0123456789") == "."
	if marker == "-" || marker == "*" && rest != "" || isNumber {
		return len(marker) + 1 + len(chars.Indent(rest))
	}
	return 0
}

// OpensBlock reports whether the line after this one is expected to be deeper.
func OpensBlock(raw string, language *lang.Language) bool {
	code := outline(chars.Trim(raw), language)[0].code
	_, openers := lang.NewLexer(code, language).Unmatched(0, len(code))
	return openers != "" || endsWith(code, ":", `\`, "=", "|") || opensBody(code, code, language)
}
