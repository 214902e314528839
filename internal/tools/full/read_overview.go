package full

import (
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/wording"
)

// restHeading stands between a first page and the outline of the rest.
const restHeading = "\n\nOutline of the rest:\n"

// readPage reads what a request asks for. If that is all of a file that does not fit, and the style is for it,
// the page takes half of the room, and rest is the outline of what follows. Otherwise rest is nil.
func (t toolbox) readPage(c *tools.Call, req filewright.ReadRequest, room tools.Size) (page, rest *filewright.Page, err error) {
	asksForPart := req.Offset > 1 || req.Tail > 0 || req.Symbol != "" || req.Outline
	limitsLines := req.Limit > 0 && req.Limit < room.Lines
	if !t.style.OutlineOfRest || asksForPart || limitsLines {
		page, err = c.Workspace.Read(c.Context, req)
		return page, nil, err
	}
	// The half comes first, because the library takes the lines of every read as seen by the caller.
	half := req
	half.MaxBytes, half.Limit = req.MaxBytes/2, room.Lines/2
	page, err = c.Workspace.Read(c.Context, half)
	if err != nil || !page.More {
		return page, nil, err
	}
	if !wouldFit(page, req.MaxBytes, room.Lines) {
		rest = readOutlineAfter(c, half, page)
		if rest != nil {
			return page, rest, nil
		}
	}
	page, err = c.Workspace.Read(c.Context, req)
	return page, nil, err
}

// wouldFit reports whether all of a page's file fits in so many bytes and lines, as the library counts them.
func wouldFit(page *filewright.Page, bytes, lines int) bool {
	const bytesAddedToLine = 8 - len("\n")
	return page.TotalLines >= 0 && page.TotalLines <= lines && page.Size+int64(page.TotalLines*bytesAddedToLine) <= int64(bytes)
}

// readOutlineAfter returns the symbols that end below a page, or nil if the file has none or they cannot be found.
func readOutlineAfter(c *tools.Call, req filewright.ReadRequest, page *filewright.Page) *filewright.Page {
	req.Outline, req.Offset, req.Limit = true, page.Lines[len(page.Lines)-1].Number+1, 0
	req.MaxBytes -= outlineNotesRoom + len(restHeading)
	if req.MaxBytes <= 0 {
		return nil
	}
	rest, err := c.Workspace.Read(c.Context, req)
	if err != nil || len(rest.Outline) == 0 || rest.Hash != page.Hash {
		return nil
	}
	return rest
}

// outlineOfRest returns what follows the first page, and notes what that leaves out.
func outlineOfRest(c *tools.Call, rest *filewright.Page, room tools.Size) string {
	rows, shown := tools.FitRows(outlineRows(rest), room.Minus(tools.SizeOf(restHeading)))
	advice := []string{wording.Say("Or read one %s of the outline.", wording.Symbol).In(c.Vocabulary)}
	if rest.More || shown < len(rest.Outline) {
		advice = append(advice, wording.Say("It stops at line %d; set %s with an %s for more.", rest.Outline[shown-1].FirstLine, wording.Outline, wording.Offset).In(c.Vocabulary))
	} else {
		advice = append(advice, rest.Notes...)
	}
	c.Note("%s", strings.Join(advice, " "))
	return restHeading + rows
}
