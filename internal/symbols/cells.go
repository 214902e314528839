package symbols

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/text"
)

// cellsOf makes a symbol of each cell, which goes by "cell 4" and by its id. Its span is all of the cell's
// source but a last line break, and so is empty for an empty cell.
func cellsOf(book *notebook.Notebook) result {
	if len(book.Cells) > MaxSymbols {
		return result{err: errTooMany}
	}
	found := result{count: len(book.Cells)}
	for _, cell := range book.Cells {
		source := strings.TrimSuffix(strings.TrimSuffix(cell.Source, "\n"), "\r")
		span := Span{Start: cell.Start, End: cell.Start + len(source)}
		own := fmt.Sprintf("cell %d", cell.Number)
		about := cell.Kind
		if cell.ID != "" {
			about += ", id " + cell.ID
		}
		firstLine, _, _ := strings.Cut(text.ToLF(strings.TrimSpace(source)), "\n")
		signature := fmt.Sprintf("%s (%s) %s", own, about, text.Excerpt(firstLine, longestValue))
		found.symbols = append(found.symbols, &Symbol{
			Kind: Cell, Signature: text.Summary(signature, longestSignature),
			Bare: span, Whole: span, FirstLine: cell.FirstLine, LastLine: cell.LastLine,
			name: &name{own: own}, alias: cell.ID,
		})
	}
	return found
}
