package patch

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// unknownMarker matches what is meant as a section of V4A, such as "*** Create File: x".
var unknownMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\*\*\* *\w+ (?i:file|to):($|[^*])`) })

// startsAnyPart reports whether a line starts a part of a patch in one of the formats, however it is indented.
func (r *reader) startsAnyPart(i int) bool {
	line := strings.TrimSpace(r.line(i))
	return unknownMarker().MatchString(line) || searchMarker(strings.ToUpper(line)) > 0 || strings.HasPrefix(line, "<<<<<<<") ||
		isGitHeader(line) || strings.HasPrefix(line, "@@ -") || strings.HasPrefix(line, "@@") && isHunkLine(r.line(i+1)) ||
		strings.HasPrefix(line, "--- ") && strings.HasPrefix(strings.TrimSpace(r.line(i+1)), "+++ ")
}

// checkTalk refuses a line that a parser is about to pass over, if it was meant as a part of the patch.
func (r *reader) checkTalk(i int) error {
	if !r.startsAnyPart(i) {
		return nil
	}
	return r.strayAt(i)
}

func (r *reader) strayAt(i int) error {
	return r.errorAt(i, "this starts a part that is in another format than the rest, or indented or spelled differently. Write the whole patch in one way")
}

// isChange reports whether a line starts with - or +, and is no item of a list, rule, arrow or option.
func isChange(line string) bool {
	return changePattern().MatchString(line)
}

var changePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-([^-> ]|    )|\+([^+ ]|  ))`) })

// readsAsSentence reports whether a line starts or ends as talk does.
func readsAsSentence(line string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "*#> "))
	return unicode.IsLetter(first) && !unicode.IsLower(first) || strings.TrimRight(line, ".!?\r") != strings.TrimRight(line, "\r") || isFence(line)
}
