package full

import (
	"strconv"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
)

// Style is how a profile shows results. The tools' arguments and effects are the same in all.
type Style struct {
	// Change returns the payload for a change that has files. The notes of the change are already taken.
	Change func(c *tools.Call, outcome Outcome) string
	// HashedFiles is the most files of one change whose hashes are noted. Beyond it they cost more than they help.
	HashedFiles int
	// ComparesWrites has write_file find the lines that it changed, for Change.
	ComparesWrites bool

	// MatchRows lays out the lines that grep found. withContext says that lines around the matches were asked for.
	MatchRows func(files []filewright.FileMatches, withContext bool) []MatchRow
	// EnclosingSymbols has grep find the symbol around each line, for MatchRows.
	EnclosingSymbols bool

	// Cells reads a notebook as its cells, and not as JSON.
	Cells bool
	// OutlineOfRest follows the first page of a file that does not fit with the outline of the rest.
	OutlineOfRest bool
}

// detailed is the style of the default profile. Each change comes with its diff, and each match with its path.
var detailed = Style{Change: ChangeWithDiff, HashedFiles: 10, MatchRows: matchRowsWithPaths}

// Outcome is what a tool changed, or in a dry run would change, with what the tool has to say about it.
type Outcome struct {
	Change *filewright.Change
	DryRun bool
	// Unquoted says that the call changed text that it did not quote, as a span or a symbol does.
	Unquoted bool
	// Heading, if set, comes first in every style.
	Heading string
	// Sentence, if set, tells all that was done. Otherwise Rows, which may be none, sum up the diff.
	Sentence string
	Rows     []string
	// Unchanged, if set, is the payload for a change with no files.
	Unchanged string
}

// MatchRow is one row of grep's payload.
type MatchRow struct {
	Text string
	Kind RowKind
}

// RowKind says what a [MatchRow] shows.
type RowKind int

// The kinds.
const (
	// RowMatch is a matching line.
	RowMatch RowKind = iota
	// RowContext is a line near one.
	RowContext
	// RowHeading starts a group of lines.
	RowHeading
)

// ChangeWithDiff returns the outcome's sentence, or its rows and then as much of the diff as fits.
func ChangeWithDiff(c *tools.Call, outcome Outcome) string {
	if outcome.Sentence != "" {
		return outcome.Sentence
	}
	rows := outcome.Rows
	if outcome.Heading != "" {
		rows = append([]string{outcome.Heading}, rows...)
	}
	room, summary := c.Room(), ""
	if len(rows) > 0 {
		summary = tools.FitSummary(rows, room.Share(2)) + "\n"
	}
	return summary + c.Diff(outcome.Change, room.Minus(tools.SizeOf(summary)), tools.SizeOf)
}

// matchRowsWithPaths returns path:line:text rows, with path-line-text for context and -- between groups, as grep does.
func matchRowsWithPaths(files []filewright.FileMatches, withContext bool) []MatchRow {
	var rows []MatchRow
	for _, file := range files {
		name := text.QuoteName(file.Path)
		for i, line := range file.Lines {
			startsGroup := i == 0 || line.Number != file.Lines[i-1].Number+1
			if withContext && startsGroup && len(rows) > 0 {
				rows = append(rows, MatchRow{"--", RowHeading})
			}
			row := LineRow(line)
			row.Text = name + row.Kind.separator() + row.Text
			rows = append(rows, row)
		}
	}
	return rows
}

// LineRow returns line:text for a match, and line-text for context.
func LineRow(line filewright.MatchLine) MatchRow {
	kind := RowMatch
	if line.Context {
		kind = RowContext
	}
	return MatchRow{strconv.Itoa(line.Number) + kind.separator() + tools.CutMark(line.CutBefore) + line.Text + tools.CutMark(line.CutAfter), kind}
}

func (k RowKind) separator() string {
	if k == RowContext {
		return "-"
	}
	return ":"
}
