package match

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// place finds the one place of an edit in the document as it is now.
func place(_ context.Context, doc *document, edit Edit) (placement, *refusal) {
	if edit.Old != bom {
		edit.Old = withoutBOM(edit.Old)
	}
	edit.New = withoutBOM(edit.New)
	if edit.Old == "" {
		if doc.text() != "" {
			return placement{}, refuse(fault.InvalidArgument, "oldText is empty, which names no place in %s. "+
				"To insert, send a neighbouring line as oldText and repeat it in newText.", doc.name())
		}
		doc.flush()
		return placement{spans: []span{{}}, edits: difference("", edit.New), literal: true}, nil
	}
	if p, refused, handled := placeEndings(doc, edit); handled {
		return p, refused
	}
	if text.CountEndings(edit.Old).CR > 0 {
		edit.New = text.ToLF(edit.New)
	}
	edit.Old, edit.New = text.ToLF(edit.Old), strings.ReplaceAll(edit.New, text.CRLF, text.LF)
	if hits := occurrences(doc.text(), edit.Old); len(hits) > 0 {
		return placeCopies(doc, edit, spansOf(hits, len(edit.Old), edit.ReplaceAll), difference(edit.Old, edit.New), false)
	}
	return placement{}, refuse(fault.NoMatch, "oldText is not in %s. Read the file and copy the text from it.", doc.name())
}
