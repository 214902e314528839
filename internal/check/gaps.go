package check

import (
	"regexp"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/lang"
)

// This file turns what is sound, but known to be beyond a grammar or the lexer, into blanks. Offsets stay.

// withoutGaps returns a text as its grammar can best read it.
func withoutGaps(src string, language *lang.Language) string {
	switch {
	case language.Is(lang.Rust):
		return withoutNewerRust(withoutRustMacros(src))
	case language.Is(lang.CSharp):
		return withOneBranch(src, blanked)
	}
	return src
}

// blanked returns as many bytes as s has, all spaces but for its line breaks.
func blanked(s string) string {
	out := []byte(s)
	for i, b := range out {
		if b != '\n' && b != '\r' {
			out[i] = ' '
		}
	}
	return string(out)
}

// newerRust matches, in one of its groups, each qualifier that the grammar does not know. The first
// two are of the edition of 2024, and the others make traits constant.
var newerRust = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`\b(unsafe) extern(?: "[^"]*")? \{`, // unsafe extern "C" {
		`\b(safe) (?:fn|static)\b`,          // safe fn abs(n: i32) -> i32;
		`\b(const) (?:unsafe )?(?:impl|trait)\b`,
		`(\[const\]|~const)`,
		`(?:\bimpl|[>+:]) (const) [A-Z]\w*(?:[^:\w]|::)`, // impl<T> const Default for A<T>
	}, "|"))
})

func withoutNewerRust(src string) string {
	out := []byte(src)
	for _, groups := range newerRust().FindAllStringSubmatchIndex(src, -1) {
		for i := 2; i < len(groups); i += 2 {
			if start, end := groups[i], groups[i+1]; start >= 0 {
				copy(out[start:], blanked(src[start:end]))
			}
		}
	}
	return string(out)
}

// rustMacro matches the start of a macro's definition, or of a call up to its bracket.
var rustMacro = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^[ \t]*(?:pub\S* )?macro \w+|\bmacro_rules! *\w+)\s*[({]|\w! *[({\[]`)
})

// withoutRustMacros drops the definitions of macros and the arguments of their calls. Any tokens are
// sound there if the brackets pair up, and the grammar knows only some.
func withoutRustMacros(src string) string {
	out, lexer := []byte(src), lang.NewLexer(src, lang.Named(lang.Rust))
	done := 0
	for _, found := range rustMacro().FindAllStringSubmatchIndex(src, -1) {
		open, isDefinition := found[1]-1, found[2] >= 0
		if open < done || lexer.KindAt(open) != lang.Code {
			continue
		}
		done = afterBracket(lexer, open, len(src))
		if !isDefinition {
			copy(out[open+1:], blanked(src[open+1:max(open+1, done-1)]))
			continue
		}
		// "macro name(arguments) { body }" has a second pair, and "macro_rules! name(...);" a semicolon.
		if rest := strings.TrimLeft(src[done:], " \t\r\n"); src[open] == '(' && strings.HasPrefix(rest, "{") {
			done = afterBracket(lexer, len(src)-len(rest), len(src))
		}
		// An item stays, for the attributes above it to belong to.
		copy(out[found[0]:], blanked(src[found[0]:done]))
		copy(out[found[0]:], "mod m{}")
	}
	return string(out)
}

// afterBracket returns the offset after the bracket that closes the one at open, or else end.
func afterBracket(lexer *lang.Lexer, open, end int) int {
	depth := 0
	for offset, bracket := range lexer.Brackets(open, end) {
		if strings.IndexByte(openers, bracket) >= 0 {
			depth++
		} else {
			depth--
		}
		if depth == 0 {
			return offset + 1
		}
	}
	return end
}

// withOneBranch passes the lines through hide that a compiler never sees together with the others: the
// directives, and all branches of an "#if" but one.
//
//	#ifdef WIDE
//	if (a > LONG_MAX) {
//	#else
//	if (a > INT_MAX) {
//	#endif
func withOneBranch(src string, hide func(line string) string) string {
	var out strings.Builder
	out.Grow(len(src))
	var branches conditionals
	continuesDirective := false
	for line := range strings.Lines(src) {
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		if isDirective && !continuesDirective {
			branches.take(strings.TrimSpace(directive))
		}
		isDirective = isDirective || continuesDirective
		continuesDirective = isDirective && strings.HasSuffix(strings.TrimSpace(line), `\`)
		if isDirective || branches.skipping() {
			line = hide(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

// conditionals follows the "#if" directives that are open. It keeps the first branch of each, or the second after "#if 0".
type conditionals struct {
	depth int
	// skipFrom is the depth of the outermost one whose present branch is skipped, or 0. keepsNext says that its next is not.
	skipFrom  int
	keepsNext bool
}

func (c *conditionals) skipping() bool { return c.skipFrom > 0 }

func (c *conditionals) take(directive string) {
	switch words := strings.Fields(directive); {
	case strings.HasPrefix(directive, "if"):
		c.depth++
		if isNever := len(words) > 1 && words[1] == "0"; isNever && !c.skipping() {
			c.skipFrom, c.keepsNext = c.depth, true
		}
	case strings.HasPrefix(directive, "el") && c.depth > 0:
		if !c.skipping() {
			c.skipFrom, c.keepsNext = c.depth, false
		} else if c.skipFrom == c.depth && c.keepsNext {
			c.skipFrom = 0
		}
	case strings.HasPrefix(directive, "endif") && c.depth > 0:
		if c.skipFrom == c.depth {
			c.skipFrom = 0
		}
		c.depth--
	}
}
