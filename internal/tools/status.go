package tools

import (
	"fmt"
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
	for i := 0; i < len(change.Files); i++ {
		file, inside := change.Files[i], 0
		if file.Type == filewright.TypeDir && file.Action != filewright.ActionRenamed {
			inside = countInside(change.Files[i+1:], file)
		}
		if inside == 0 || inside > listedInside {
			rows = append(rows, Status{file, inside})
			i += inside
		}
	}
	return rows
}

// countInside counts the first files, as long as they lie in the folder and share its action.
func countInside(files []filewright.FileChange, folder filewright.FileChange) int {
	for i, file := range files {
		isInside := strings.HasPrefix(file.Path, folder.Path+"/") || strings.HasPrefix(file.Path, folder.Path+`\`)
		if !isInside || file.Action != folder.Action {
			return i
		}
	}
	return len(files)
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

// Headline returns a change's id, time and operation, and its ties to other changes.
func Headline(record filewright.Record, when string) string {
	headline := fmt.Sprintf("%s %s %s%s", record.ID, when, record.Operation, Prefixed(" of ", record.Undoes))
	if record.UndoneBy != "" {
		headline += " (undone by " + record.UndoneBy + ")"
	}
	return headline
}
