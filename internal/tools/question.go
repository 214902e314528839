package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// Question returns what a person is shown before they approve a change, in about so many bytes.
// Clients cut long questions, so the first line has the counts, and what the diff cannot show comes next.
func Question(change *filewright.Change, bytes int) string {
	room := Size{bytes, AnyLines}
	question := "Apply this change? " + totals(change) + "\n"
	for _, reason := range keepNotes(missingDiffs(change), room.Share(4)) {
		question += reason + "\n"
	}
	question += FitSummary(StatusRows(change), room.Share(4)) + "\n"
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

// totals returns a change's size, as in "2 files, 1 folder, +30 -4 lines".
func totals(change *filewright.Change) string {
	var files, folders, added, removed int
	for _, file := range change.Files {
		if file.Type == filewright.TypeDir {
			folders++
		} else {
			files++
		}
		added, removed = added+file.Added, removed+file.Removed
	}
	var parts []string
	if files > 0 {
		parts = append(parts, text.Count(files, "file"))
	}
	if folders > 0 {
		parts = append(parts, text.Count(folders, "folder"))
	}
	if added+removed > 0 {
		parts = append(parts, fmt.Sprintf("+%d -%d lines", added, removed))
	}
	return strings.Join(parts, ", ")
}

// missingDiffs returns a sentence for each reason why a changed file has no lines in the diff or the counts.
func missingDiffs(change *filewright.Change) (sentences []string) {
	const mostNamed = 3
	var reasons []string
	names := map[string][]string{}
	for _, file := range change.Files {
		reason := whyNoLines(file)
		if reason == "" {
			continue
		}
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
		names[reason] = append(names[reason], text.QuoteName(file.Path))
	}
	for _, reason := range reasons {
		named := names[reason]
		if len(named) > mostNamed {
			named = append(named[:mostNamed], fmt.Sprintf("and %d more", len(named)-mostNamed))
		}
		sentences = append(sentences, fmt.Sprintf("No diff is shown for %s: %s.", strings.Join(named, ", "), reason))
	}
	return sentences
}

// whyNoLines returns "" for a file whose diff tells all, as that of a rename, a new mode or an empty file does.
func whyNoLines(file filewright.FileChange) string {
	hasContent := file.Type == filewright.TypeFile || file.Type == filewright.TypeLink
	switch {
	case !hasContent, file.Added+file.Removed > 0:
		return ""
	case file.Diff == "" && file.Hash == "": // of a secret, even the hash is kept back
		return "the content of a secret is never shown"
	case strings.HasSuffix(file.Diff, " differ\n"):
		return "the content is not text, or too large"
	case file.Action == filewright.ActionModified && !strings.Contains(file.Diff, "\nold mode "):
		return "the text stays the same, and only its encoding changes"
	}
	return ""
}
