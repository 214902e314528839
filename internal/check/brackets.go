package check

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/text"
)

const openers, closers = "([{", ")]}"

// bracketPair has the offsets of a bracket and of the one that closes it.
type bracketPair struct{ open, close int }

// unpairedBracket returns the flaw of a text whose brackets do not pair up, or nil. If the changed lines
// are given, it takes more care to blame the right bracket.
func unpairedBracket(src string, language *lang.Language, changed spans) *flaw {
	code := src
	if language.Preprocessor {
		code = withOneBranch(src, bracketsToBlanks.Replace)
	}
	var open []int
	var suspects []bracketPair
	for offset, bracket := range lang.NewLexer(code, language).Brackets(0, len(code)) {
		kind := strings.IndexByte(closers, bracket)
		if kind < 0 {
			open = append(open, offset)
			continue
		}
		if len(open) == 0 {
			return blameCloser(src, offset, suspects)
		}
		pair := bracketPair{open[len(open)-1], offset}
		if src[pair.open] != openers[kind] {
			return blameMismatch(src, pair, open, suspects)
		}
		open = open[:len(open)-1]
		if startsLine(src, offset) && changed.touch(pair.open, pair.close) {
			suspects = append(suspects, pair)
		}
	}
	if len(open) > 0 {
		return blameOpener(src, open[len(open)-1], suspects)
	}
	return nil
}

// blameOpener finds the bracket that lost its closer. By count that is always the outermost, since each
// takes the closer of the one around it. The indentation knows better:
//
//	fn a() {        <- stays open by count
//	    if x {      <- is closed at another depth, so its own closer is the one that is lost
//	        y();
//	}
func blameOpener(src string, offset int, suspects []bracketPair) *flaw {
	for _, pair := range suspects {
		if pair.open > offset && src[pair.open] == src[offset] && indentAt(src, pair.close) < indentAt(src, pair.open) {
			offset = pair.open
			break
		}
	}
	return &flaw{offset, fmt.Sprintf("this %q is never closed", src[offset:offset+1])}
}

// blameCloser is the reverse: the closer that is one too many stands deeper than the bracket that it closes.
func blameCloser(src string, offset int, suspects []bracketPair) *flaw {
	for _, pair := range suspects {
		if src[pair.close] == src[offset] && indentAt(src, pair.close) > indentAt(src, pair.open) {
			offset = pair.close
			break
		}
	}
	return &flaw{offset, fmt.Sprintf("this %q closes nothing", src[offset:offset+1])}
}

// blameMismatch judges a closer of another kind than the last opener. In "{ f(a; }" the "(" is at fault,
// since the "}" has a partner further out. In "{ f(a)); }" the second ")" has none.
func blameMismatch(src string, pair bracketPair, open []int, suspects []bracketPair) *flaw {
	partner := openers[strings.IndexByte(closers, src[pair.close])]
	if len(open) > 1 && src[open[len(open)-2]] == partner {
		return blameOpener(src, pair.open, suspects)
	}
	return blameCloser(src, pair.close, suspects)
}

// startsLine reports whether only indentation stands before offset on its line.
func startsLine(src string, offset int) bool {
	before := strings.TrimRight(src[:offset], " \t")
	return before == "" || strings.HasSuffix(before, text.LF)
}

// indentAt returns the width of the indentation of the line that holds offset.
func indentAt(src string, offset int) int {
	const tabWidth = 8
	_, line := lineAround(src, offset)
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(margin) + (tabWidth-1)*strings.Count(margin, "\t")
}

// bracketsToBlanks hides a line's brackets and keeps its quotes and comments, which may go on in other lines.
var bracketsToBlanks = strings.NewReplacer("(", " ", ")", " ", "[", " ", "]", " ", "{", " ", "}", " ")
