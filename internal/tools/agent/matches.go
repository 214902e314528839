package agent

import (
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

// groupedMatchRows names each path once, and each enclosing symbol once, with its lines:
//
//	kiln.py
//	[Kiln.heat 7-12]
//	10:        while self.t < to:
//	12:        return self.t
//	[top level]
//	21:print(kiln.t)
func groupedMatchRows(files []filewright.FileMatches, withContext bool) []full.MatchRow {
	var rows []full.MatchRow
	heading := func(text string) { rows = append(rows, full.MatchRow{Text: text, Kind: full.RowHeading}) }
	for _, file := range files {
		heading(text.QuoteName(file.Path))
		var named filewright.EnclosingSymbol
		for i, line := range file.Lines {
			switch symbol := symbolOfRow(file.Lines, i, named); {
			case symbol != named:
				named = symbol
				heading(symbolHeading(symbol))
			case withContext && followsGap(file.Lines, i):
				heading("--")
			}
			rows = append(rows, full.LineRow(line))
		}
	}
	return rows
}

func followsGap(lines []filewright.MatchLine, i int) bool {
	return i > 0 && lines[i].Number > lines[i-1].Number+1
}

// symbolOfRow returns the symbol under whose heading a line goes. Context gets no heading of its own: it goes with
// the next match if it starts a run of lines, and otherwise stays under the heading that was named last.
func symbolOfRow(lines []filewright.MatchLine, i int, named filewright.EnclosingSymbol) filewright.EnclosingSymbol {
	if startsRun := i == 0 || followsGap(lines, i); lines[i].Context && !startsRun {
		return named
	}
	for _, line := range lines[i:] {
		if !line.Context {
			return line.Symbol
		}
	}
	return named
}

func symbolHeading(symbol filewright.EnclosingSymbol) string {
	const longestName = 200
	if symbol.Name == "" {
		return "[top level]"
	}
	name := text.Clip(symbol.Name, longestName)
	return fmt.Sprintf("[%s%s %d-%d]", name, tools.CutMark(len(symbol.Name)-len(name)), symbol.FirstLine, symbol.LastLine)
}
