package patch

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
)

// Talk is the text around a patch, such as "Here is the fix:". The parsers skip it. This file tells
// talk from the parts of a patch that a parser does not know, which must not be skipped.

// lazyPattern compiles a pattern at its first use, so that a run without a patch does not pay for it.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// checkTalk refuses a line that a parser is about to skip, if it was meant as a part of the patch.
func (r *reader) checkTalk(i int) error {
	if r.startsPartOfAnyFormat(i) {
		return r.refuseStrayPart(i)
	}
	return nil
}

func (r *reader) refuseStrayPart(i int) *fault.Refusal {
	return r.refuse(i, "this starts a part that is in another format than the rest, or indented or spelled differently").
		Try("Write the whole patch in one way")
}

// startsPartOfAnyFormat reports whether a line starts a section, a hunk or a block, however it is indented.
func (r *reader) startsPartOfAnyFormat(i int) bool {
	line, below := strings.TrimSpace(r.line(i)), r.line(i+1)
	// Also "<<<<<<< search", and a "<<<<<<< SEA" that was cut off.
	startsBlock := searchMarkerLength(strings.ToUpper(line)) > 0 || strings.HasPrefix(line, "<<<<<<<")
	startsFile := isGitHeader(line) || areNameLines(line, strings.TrimSpace(below))
	startsHunk := strings.HasPrefix(line, "@@ -") || isHunkHeader(line) && hasHunkPrefix(below)
	return looksLikeMarker(line) || startsBlock || startsFile || startsHunk
}

var changePattern = lazyPattern(`^(-([^-> ]|    )|\+([^+ ]|  ))`)

// readsAsChange reports whether a line amid talk is a removed or an added one, as "-x = 1" and
// "+    return" are. A list's "- done", a rule, "-> next" and "--verbose" are not.
func readsAsChange(line string) bool { return changePattern().MatchString(line) }

// readsAsSentence reports whether a line starts or ends as talk does: "That is all" or "all done.",
// but not "def main():".
func readsAsSentence(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "*#> "))
	startsWithCapital := unicode.IsLetter(first) && !unicode.IsLower(first)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, "\r"))
	endsWithStop := strings.ContainsRune(".!?", last)
	return startsWithCapital || endsWithStop || isFence(line)
}
