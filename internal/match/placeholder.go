package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// placeholderNotes warns of a new line such as "// ... rest unchanged" that stands where lines are removed.
func placeholderNotes(edit Edit, name string) []string {
	if !strings.Contains(edit.Old, "\n") {
		return nil
	}
	for line := range strings.Lines(edit.New) {
		if line = trim(line); !isPlaceholder(line) || strings.Contains(edit.Old, line) {
			continue
		}
		before, after := squeezeAll(strings.Split(edit.Old, "\n")), squeezeAll(strings.Split(edit.New, "\n"))
		for _, b := range text.DiffLines(before, after) {
			if b.OldEnd > b.OldStart && slices.Contains(after[b.NewStart:b.NewEnd], squeeze(line)) {
				return []string{fmt.Sprintf("%s has %s where the edit removes %s. It was written as it is: if that code should stay, put it back.",
					name, quote(line), text.Count(b.OldEnd-b.OldStart, "line"))}
			}
		}
	}
	return nil
}

// isPlaceholder reports whether a trimmed line is an ellipsis or a comment that says code was left out.
func isPlaceholder(line string) bool {
	if line == "" || len(line) > 120 || !strings.ContainsRune("/#<{(-;.[*…", firstRune(line)) {
		return false
	}
	const markers = " \t/#<>!{}()[]-;*"
	words := strings.ToLower(strings.Trim(line, markers))
	dots := strings.Contains(words, "...") || strings.Contains(words, "…")
	if dots && strings.Trim(words, ".… ") == "" {
		return strings.ContainsAny(line, "/#<") // a bare ellipsis is code in some languages
	}
	if strings.HasPrefix(line, "...") && isWord(firstRune(line[3:])) && !strings.Contains(words, " ") {
		return false // a spread, as in "...rest,"
	}
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, phrase) })
	}
	if dots {
		return has("rest", "unchanged", "existing", "remain", "same", "omitted", "previous", "other", "original", "as before", "more", "keep")
	}
	return has("rest of", "existing", "remaining", "previous", "other", "original") && has("unchanged", "the same", "as before", "omitted", " here") ||
		has("rest of the code", "rest of the function", "rest of the file", "rest of the method", "rest of the class", "omitted for brevity", "rest unchanged")
}
