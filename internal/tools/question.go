package tools

import (
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// Question returns what a person is shown before they approve a change, in about size bytes.
func Question(change *filewright.Change, size int) string {
	question := "Apply this change?\n" + fitSummary(StatusRows(change), size/4) + "\n"
	for _, note := range keepNotes(remarks(change), size/4) {
		question += note + "\n"
	}
	hunks := hunksOf(change)
	diff, shown := fitHunks(hunks, size-len(question), plainSize)
	if shown == len(hunks) {
		return question + prefixed("\n", diff)
	}
	if shown == 0 {
		diff = shorten(hunks[0].header+clipLines(hunks[0].body), size-len(question)) + "\n"
	}
	return fmt.Sprintf("%s\n%s\nNOT SHOWN IN FULL: %s of %d.", question, diff, text.Count(len(hunks)-shown, "hunk"), len(hunks))
}
