package tools

import (
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// Question returns what a person is shown before they approve a change, in about so many bytes.
func Question(change *filewright.Change, bytes int) string {
	room := Size{bytes, AnyLines}
	question := "Apply this change?\n" + FitSummary(StatusRows(change), room.Share(4)) + "\n"
	for _, note := range keepNotes(remarks(change), room.Share(4)) {
		question += note + "\n"
	}
	room = room.Minus(SizeOf(question))
	parts := DiffParts(change)
	diff, shown := FitParts(parts, room, SizeOf)
	if shown == len(parts) {
		return question + Prefixed("\n", diff)
	}
	if shown == 0 {
		diff = Shorten(parts[0].Header+ClipLines(parts[0].Body), room) + "\n"
	}
	return fmt.Sprintf("%s\n%s\nNOT SHOWN IN FULL: %s of %d.", question, diff, text.Count(len(parts)-shown, "hunk"), len(parts))
}
