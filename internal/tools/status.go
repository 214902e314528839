package tools

import (
	"fmt"
	"os"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

// Status is one row of a change's summary.
type Status struct {
	File filewright.FileChange
	// Inside counts the entries that a folder's row stands for.
	Inside int
}

// Statuses returns a row for each path of a change. A folder that comes or goes stands for what is in it,
// if that is more than so many entries; otherwise the files stand for their folders.
func Statuses(change *filewright.Change, listedInside int) []Status {
	var rows []Status
	covered := make([]bool, len(change.Files))
	for i, file := range change.Files {
		if covered[i] {
			continue
		}
		inside := entriesInside(change.Files, i)
		if len(inside) > 0 && len(inside) <= listedInside {
			continue
		}
		rows = append(rows, Status{file, len(inside)})
		for _, j := range inside {
			covered[j] = true
		}
	}
	return rows
}

// entriesInside returns the indexes of the files that came or went with the one at the given index, if that is a folder.
func entriesInside(files []filewright.FileChange, index int) (inside []int) {
	folder := files[index]
	if folder.Type != filewright.TypeDir || folder.Action == filewright.ActionRenamed || folder.Action == filewright.ActionModified {
		return nil
	}
	// The files are sorted, so "build.go" comes between "build" and "build/a".
	for i := index + 1; i < len(files) && strings.HasPrefix(files[i].Path, folder.Path); i++ {
		rest := files[i].Path[len(folder.Path):]
		if isBelow := rest != "" && os.IsPathSeparator(rest[0]); isBelow && files[i].Action == folder.Action {
			inside = append(inside, i)
		}
	}
	return inside
}

// String returns the row, such as "M app.py", "R old -> new" or "D build/ (120 items)".
func (s Status) String() string {
	name := s.File.Path
	if s.File.Type == filewright.TypeDir {
		name += "/"
	}
	switch row := string(s.File.Action) + " " + text.QuoteName(name); {
	case s.File.Action == filewright.ActionRenamed:
		return "R " + text.QuoteName(s.File.From) + " -> " + text.QuoteName(name)
	case s.Inside > 0:
		return fmt.Sprintf("%s (%s)", row, text.Count(s.Inside, "item"))
	default:
		return row
	}
}

// StatusRows returns one line for each path of a change, or for each folder with many.
func StatusRows(change *filewright.Change) []string {
	const listedInside = 20
	var rows []string
	for _, status := range Statuses(change, listedInside) {
		rows = append(rows, status.String())
	}
	return rows
}
