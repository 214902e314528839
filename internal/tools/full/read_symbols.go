package full

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/wording"
)

// outlineNotesRoom is kept free, in bytes, for the notes that say what an outline leaves out.
const outlineNotesRoom = 160

// outlineReply shows an outline that the library has already cut to size, and whose notes are taken.
func outlineReply(page *filewright.Page, room tools.Size) tools.Reply {
	payload, _ := tools.FitRows(outlineRows(page), room)
	return tools.Reply{Text: payload}
}

// outlineRows returns a row for each symbol of a page: its lines, a tab, two spaces for each level, and its signature.
func outlineRows(page *filewright.Page) []string {
	top := 0
	if page.Symbol != nil {
		top = page.Symbol.Depth
	}
	rows := make([]string, len(page.Outline))
	for i, s := range page.Outline {
		rows[i] = fmt.Sprintf("%d-%d\t%s%s", s.FirstLine, s.LastLine, strings.Repeat("  ", s.Depth-top), s.Signature)
	}
	return rows
}

// noteSymbolExtent names the symbol that lines first to last are of, and says how to read on if more follow.
func noteSymbolExtent(c *tools.Call, s *filewright.Symbol, first, last int, more bool) {
	switch {
	case more:
		c.Note("%s is lines %d-%d. Continue with %s=%d.", s.Name, s.FirstLine, s.LastLine, wording.Offset, last+1)
	case first > s.FirstLine:
		c.Note("%s is lines %d-%d.", s.Name, s.FirstLine, s.LastLine)
	}
}
