package locate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/filewright/filewright/internal/match/chars"
	"github.com/filewright/filewright/internal/match/diagnose"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// PlaceholderNote warns of a new line such as "// ... rest unchanged" that stands where code is
// removed. name is what the note calls the new text. It is cheap if no line looks like a placeholder.
func PlaceholderNote(old, replacement string, name wording.Phrase) (_ wording.Phrase, found bool) {
	if !strings.Contains(old, "\n") {
		return wording.Phrase{}, false
	}
	suspects := map[string]bool{}
	for line := range strings.Lines(replacement) {
		if line := chars.Trim(line); isPlaceholder(line) {
			suspects[line] = true
		}
	}
	if len(suspects) == 0 {
		return wording.Phrase{}, false
	}
	before, after := trimmedLines(old), trimmedLines(replacement)
	for _, line := range before {
		delete(suspects, line)
	}
	isNewPlaceholder := func(line string) bool { return suspects[line] }
	for _, b := range text.DiffLines(before, after) {
		removed, written := before[b.OldStart:b.OldEnd], after[b.NewStart:b.NewEnd]
		// Where one comment takes the place of another, nothing was left out.
		if at := slices.IndexFunc(written, isNewPlaceholder); at >= 0 && slices.ContainsFunc(removed, looksLikeCode) {
			return wording.Say("%s has %s where the edit removes %s. It is written as it is: if that code should stay, put it back.",
				name, diagnose.Quote(written[at]), text.Count(len(removed), "line")), true
		}
	}
	return wording.Phrase{}, false
}

func trimmedLines(s string) []string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = chars.Trim(line)
	}
	return lines
}

func looksLikeCode(line string) bool {
	isComment := slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "# ", "-- ", "<!--"}, func(marker string) bool { return strings.HasPrefix(line+" ", marker) })
	return line != "" && !isComment
}

// The words of which placeholders are made, each with a space on both sides.
const (
	// leftOutWords say that something was left out.
	leftOutWords = " rest unchanged existing remaining remainder same omitted previous other original before brevity more keep etc "
	fillerWords  = " the of a as is are and for all to in this your it here goes go stays stay remain remains left kept continues above below " +
		"code file function functions method methods class implementation logic content contents body imports fields lines "
	// closingWords end a placeholder that names what it leaves out.
	closingWords = " unchanged omitted brevity here "
)

// isPlaceholder reports whether a trimmed line does nothing but say that code was left out. An ordinary
// comment may have the same words, as "// Other errors pass through unchanged" has, but it has others too.
func isPlaceholder(line string) bool {
	const longest = 120
	if line == "" || len(line) > longest || !strings.ContainsRune("/#<{(-;.[*…", chars.First(line)) {
		return false
	}
	said := strings.ToLower(strings.ReplaceAll(strings.Trim(line, " \t/#<>!{}()[]-;*"), "…", "..."))
	words := strings.FieldsFunc(said, func(r rune) bool { return !unicode.IsLetter(r) })
	leadingDots, trailingDots := strings.HasPrefix(said, "..."), strings.HasSuffix(said, "...")
	if len(words) == 0 {
		return leadingDots && strings.ContainsAny(line, "/#<") // a bare ellipsis is code in some languages
	}
	if isSpread := strings.HasPrefix(line, "...") && !strings.Contains(said, " "); isSpread { // "...rest,"
		return false
	}
	leftOut, others := 0, 0
	for _, word := range words {
		if isAmong(leftOutWords, word) {
			leftOut++
		} else if !isAmong(fillerWords, word) {
			others++
		}
	}
	first, last := words[0], words[len(words)-1]
	// "Wait for more..." and "Keep the original order" tell what the code does.
	startsWithVerb := first == "keep" || !isAmong(leftOutWords+fillerWords, first)
	saysSoLast := isAmong(closingWords, last)
	switch {
	case leftOut == 0:
		return false
	case leadingDots: // "... existing request handlers ...", "... rest of the checks and error handling"
		return trailingDots || others <= 2 || first == "rest"
	case others == 0: // "rest of the code", "existing code", "unchanged", but not "other methods", which is a heading
		return leftOut > 1 || len(words) > 2 || trailingDots || saysSoLast || last == "code"
	case others > 1:
		return false
	case trailingDots: // "other handlers..."
		return !startsWithVerb
	}
	// "rest of the handlers", "existing validation logic here", "validation unchanged"
	return first == "rest" || saysSoLast && (last != "here" || !startsWithVerb)
}

func isAmong(list, word string) bool { return strings.Contains(list, " "+word+" ") }
