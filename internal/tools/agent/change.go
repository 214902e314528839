package agent

import (
	"fmt"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

// listedInside is the most entries of a folder that get rows of their own when it comes or goes.
const listedInside = 3

// Change gives a row for each file, and does not echo what the caller wrote. A dry run is asked for to see the diff.
func (brief) Change(c *tools.Call, outcome full.Outcome) string {
	if outcome.DryRun {
		return full.Detailed{}.Change(c, outcome)
	}
	var rows []string
	if outcome.Heading != "" {
		rows = append(rows, outcome.Heading)
	}
	for _, status := range tools.Statuses(outcome.Change, listedInside) {
		row := status.String()
		if file := status.File; file.Added+file.Removed > 0 {
			row += fmt.Sprintf(" +%d -%d", file.Added, file.Removed)
		}
		rows = append(rows, row)
	}
	return tools.FitSummary(rows, c.Room())
}
