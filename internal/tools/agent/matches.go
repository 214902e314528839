package agent

import (
	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools/full"
)

// MatchRows names each path once, with its lines below it.
func (brief) MatchRows(files []filewright.FileMatches, withContext bool) []full.MatchRow {
	var rows []full.MatchRow
	heading := func(text string) { rows = append(rows, full.MatchRow{Text: text, Kind: full.RowHeading}) }
	for _, file := range files {
		heading(text.QuoteName(file.Path))
		for i, line := range file.Lines {
			if withContext && i > 0 && line.Number > file.Lines[i-1].Number+1 {
				heading("--")
			}
			rows = append(rows, full.LineRow(line))
		}
	}
	return rows
}
