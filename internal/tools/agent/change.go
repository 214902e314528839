package agent

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

const (
	// listedInside is the most entries of a folder that get rows of their own when it comes or goes.
	listedInside = 3
	// placesInRow is the most places that a file's row names.
	placesInRow = 6
	// placesWithEdges is the most places in one reply whose edges are shown.
	placesWithEdges = 12
)

// changeInRows gives a row for each file, and does not echo what the caller wrote. Where the caller did not spell out
// the text that changed, the lines at its edges follow, so that a slip shows:
//
//	M kiln.py +2 -4 at lines 9-10
//	8	    @timed
//	9	    def heat(self, to):
//	10	        self.t = to
//	11
//
// A dry run is asked for to see the diff, so it has that.
func changeInRows(c *tools.Call, outcome full.Outcome) string {
	if outcome.DryRun {
		return full.ChangeWithDiff(c, outcome)
	}
	change := outcome.Change
	hunks := map[string][]filewright.Hunk{}
	for _, diff := range change.Diffs {
		hunks[change.Files[diff.File].Path] = diff.Hunks
	}
	var rows []string
	if outcome.Heading != "" {
		rows = append(rows, outcome.Heading)
	}
	showsEdges, places := outcome.Unquoted || isLoose(change.Tier), 0
	for _, status := range tools.Statuses(change, listedInside) {
		rows = append(rows, fileRow(status, hunks[status.File.Path]))
		if !showsEdges || status.File.Action == filewright.ActionDeleted {
			continue
		}
		for _, hunk := range hunks[status.File.Path] {
			places++
			if places <= placesWithEdges {
				rows = append(rows, edgeRows(hunk)...)
			}
		}
	}
	if places > placesWithEdges {
		c.Note("The edges of %d of %d places are shown.", placesWithEdges, places)
	}
	return tools.FitSummary(rows, c.Room())
}

// isLoose reports whether some edit's old text was not exactly what the file had.
func isLoose(tier string) bool { return tier != "" && tier != "exact" }

// fileRow returns a row such as "M app.py +3 -1 at lines 12-14".
func fileRow(status tools.Status, hunks []filewright.Hunk) string {
	row, file := status.String(), status.File
	switch {
	case file.Added+file.Removed > 0:
		row += fmt.Sprintf(" +%d -%d", file.Added, file.Removed)
	case file.Type == filewright.TypeFile && file.Hash != "" && file.Action != filewright.ActionRenamed:
		return row + " (" + text.Count(int(file.Size), "byte") + ")" // it was not compared by lines
	}
	if isWhole := file.Action == filewright.ActionAdded || file.Action == filewright.ActionDeleted; isWhole || len(hunks) == 0 {
		return row
	}
	return row + " at " + placeList(hunks)
}

// placeList names the changed lines by their new numbers. A deletion is at the line that now follows it.
func placeList(hunks []filewright.Hunk) string {
	var places []string
	for _, hunk := range hunks[:min(len(hunks), placesInRow)] {
		first, last := hunk.Runs[0].NewLine, lineBelow(hunk.Runs[len(hunk.Runs)-1])-1
		place := strconv.Itoa(first)
		if last > first {
			place += "-" + strconv.Itoa(last)
		}
		places = append(places, place)
	}
	list := strings.Join(places, ", ")
	if len(hunks) > placesInRow {
		list += fmt.Sprintf(" and %d more", len(hunks)-placesInRow)
	}
	if strings.ContainsAny(list, ",-") {
		return "lines " + list
	}
	return "line " + list
}

// lineBelow returns the new number of the line after a run.
func lineBelow(run filewright.Run) int { return run.NewLine + tools.SizeOf(run.Added).Lines }
