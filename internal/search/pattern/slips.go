package pattern

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Slips are the signs that a regular expression was meant as something else. The parser would
// simplify them away, so they are read from the source.
type Slips struct {
	// EmptyAlternative is set for a || b and |x|, which match at every position. It is not for (a|).
	EmptyAlternative bool
	// OrInGroup is set for f(a || b), which matches every f. It is not for (a||b), which may be meant.
	OrInGroup bool
	// EmptyGroup is set for init(), which matches init.
	EmptyGroup bool
	// EscapedBar is set for a\|b, which means "a or b" to grep(1), and a plain bar here.
	EscapedBar bool
	// EscapedAngles is set for \<word\>, where grep(1) sees the edges of a word.
	EscapedAngles bool
	// EscapedRepeat is set for [0-9]\+ and a\{2\}, where grep(1) sees repeats. It is not for a\+b or \{name\}.
	EscapedRepeat bool
}

// Slips examines the pattern. A literal one has none.
func (p *Pattern) Slips() (slips Slips) {
	if p.spec.Literal {
		return slips
	}
	depth, previous, beforePrevious := 0, "", ""
	topLevel := []int{0} // the number of tokens in each alternative
	for token := range tokens(p.spec.Text) {
		isFlags := strings.HasPrefix(token, "(?") && strings.HasSuffix(token, ")")
		if token == "|" && depth == 0 {
			topLevel = append(topLevel, 0)
		} else if !isFlags {
			topLevel[len(topLevel)-1]++
		}
		switch {
		case isFlags:
		case token[0] == '(':
			depth++
		case token == ")":
			depth--
			slips.EmptyGroup = slips.EmptyGroup || strings.HasPrefix(previous, "(") && !strings.HasSuffix(previous, ")")
		case token == "|" && depth > 0:
			slips.OrInGroup = slips.OrInGroup || previous == "|" && beforePrevious == " "
		case token == `\|`:
			slips.EscapedBar = true
		case token == `\<` || token == `\>`:
			slips.EscapedAngles = true
		case token == `\+`:
			slips.EscapedRepeat = slips.EscapedRepeat || isClass(previous)
		case previous == `\{` && beforePrevious != "":
			slips.EscapedRepeat = slips.EscapedRepeat || '0' <= token[0] && token[0] <= '9'
		}
		beforePrevious, previous = previous, token
	}
	slips.EmptyAlternative = len(topLevel) > 1 && slices.Contains(topLevel, 0)
	return slips
}

// isClass is true of the tokens ., [a-z] and \d.
func isClass(token string) bool {
	return strings.HasPrefix(token, "[") || slices.Contains([]string{".", `\d`, `\s`, `\S`, `\w`}, token)
}

// tokens cuts a valid expression into escapes, quotations, classes, group openings, flags and single bytes.
func tokens(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for source != "" {
			size := min(max(tokenSize(source), 1), len(source))
			if !yield(source[:size]) {
				return
			}
			source = source[size:]
		}
	}
}

func tokenSize(source string) int {
	switch {
	case strings.HasPrefix(source, `\Q`):
		_, rest, _ := strings.Cut(source, `\E`)
		return len(source) - len(rest)
	case source[0] == '\\':
		return 2
	case strings.HasPrefix(source, "(?"):
		return strings.IndexAny(source, ":>)") + 1
	case source[0] == '[':
		return classSize(source)
	}
	return 1
}

// classSize takes a "]" that comes first for a member, and knows [[:alpha:]]. In [+-[:] the second "[" ends a range.
func classSize(source string) int {
	first := 1
	if strings.HasPrefix(source, "[^") {
		first++
	}
	at := first
	for at < len(source) && (source[at] != ']' || at == first) {
		switch source[at] {
		case '[':
			at += max(len(namedClass().FindString(source[at:])), 1)
		case '\\':
			at += 2
		default:
			at++
		}
	}
	return at + 1
}

var namedClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[:\^?[a-z]+:\]`) })
