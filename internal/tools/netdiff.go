package tools

import (
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// NetRows returns a row for each file of a net diff, such as "M app.py +3 -1".
func NetRows(diff *filewright.NetDiff) []string {
	var rows []string
	for _, file := range diff.Files {
		row := Status{File: file.FileChange}.String()
		switch {
		case file.Secret && file.Type != filewright.TypeDir:
			row += " (secret)"
		case file.Missing:
			row += " (not compared)"
		case file.Binary:
			row += " (binary)"
		case file.Added+file.Removed > 0:
			row += fmt.Sprintf(" +%d -%d", file.Added, file.Removed)
		}
		if file.OldMode != file.Mode && file.OldMode != 0 && file.Mode != 0 {
			row += fmt.Sprintf(" (mode %o -> %o)", file.OldMode, file.Mode)
		}
		rows = append(rows, row)
	}
	return rows
}

// NetTotals sums up a net diff in a line.
func NetTotals(diff *filewright.NetDiff) string {
	added, removed := 0, 0
	for _, file := range diff.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	return fmt.Sprintf("%s changed, +%d -%d", text.Count(len(diff.Files), "file"), added, removed)
}

// NetNotes returns the notes of a net diff, and then those of its first files that have any.
func NetNotes(diff *filewright.NetDiff) []string {
	const mostOfFiles = 20
	var ofFiles []string
	for _, file := range diff.Files {
		ofFiles = append(ofFiles, file.Notes...)
	}
	if more := len(ofFiles) - mostOfFiles; more > 0 {
		ofFiles = append(ofFiles[:mostOfFiles], "Name a path to see the "+text.Count(more, "other such note")+".")
	}
	return append(append([]string(nil), diff.Notes...), ofFiles...)
}

// NetParts returns a part for each hunk of a net diff's file.
func NetParts(detail *filewright.NetDetail) []DiffPart {
	diff := filewright.FileDiff{Header: detail.Header}
	for _, hunk := range detail.Hunks {
		diff.Hunks = append(diff.Hunks, hunk.Hunk)
	}
	return DiffParts(&filewright.Change{Diffs: []filewright.FileDiff{diff}})
}
