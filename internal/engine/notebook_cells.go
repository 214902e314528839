package engine

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
)

// cellOutline returns the outline of the cells that a stand-in shows, if an edit names one. Otherwise it is nil.
func (ed *editor) cellOutline(file *textFile, edits []Edit) (*symbols.Outline, error) {
	if file.book == nil || !slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Symbol != "" }) {
		return nil, nil
	}
	return symbols.Parse(ed.ctx, file.path.String(), file.book.JSON())
}

// withoutDeletedCells takes out the cells that edits have deleted by name. So far those have only been
// emptied, so that "cell 4" means one cell throughout a request.
func (ed *editor) withoutDeletedCells(file *textFile, done revision, edits []Edit) revision {
	deletions := slices.DeleteFunc(slices.Clone(edits), func(edit Edit) bool { return !edit.DeletesSymbol() })
	if len(deletions) == 0 {
		return done
	}
	book, ok := notebook.Parse(done.after)
	outline, err := symbols.Parse(ed.ctx, file.path.String(), done.after)
	if !ok || err != nil {
		return done // saving it says what is wrong
	}
	deleted := map[int]bool{}
	for _, edit := range deletions {
		if found, err := outline.Find(edit.Symbol, 0); err == nil {
			cell := book.CellOnLine(found.FirstLine)
			deleted[cell.Number] = strings.TrimSpace(cell.Source) == "" // unless a later edit has filled it again
		}
	}
	removals := book.Remove(func(cell *notebook.Cell) bool { return deleted[cell.Number] })
	after := text.Apply(done.after, removals)
	return revision{edits: text.Compose(done.edits, removals, after), after: after}
}
