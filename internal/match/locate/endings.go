package locate

import (
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/rewrite"
	"github.com/filewright/filewright/internal/text"
)

// placeEndings handles an edit that is about line endings themselves, and reports whether it was one.
// Any other edit leaves them as the file has them, whichever it was sent with.
func placeEndings(doc *Document, edit Request) (_ Placement, _ *Refusal, handled bool) {
	before, after := text.CountEndings(edit.Old), text.CountEndings(edit.New)
	onlyEndingsDiffer := edit.Old != edit.New && text.ToLF(edit.Old) == text.ToLF(edit.New)
	oldHasCR := before.CR+before.CRLF > 0
	mayMeanItsCRs := before.CR > 0 || oldHasCR && kindsOf(before) != kindsOf(after)
	if !onlyEndingsDiffer && !mayMeanItsCRs {
		return Placement{}, nil, false
	}
	doc.flush()
	if copies := exactCopies(doc.source, edit.Old, 0); oldHasCR && len(copies) > 0 {
		placed, refused := placeCopies(doc, edit, copies, true)
		return placed, refused, true
	}
	if onlyEndingsDiffer {
		return convertEndings(doc, edit)
	}
	if before.CR > after.CR { // read as a line ending, the CR would take the file's newlines with it
		return Placement{}, Refuse(fault.New(fault.NoMatch, "%s holds a carriage return (CR), and %s does not have that text with one. "+
			"If it was to be removed, it is gone already.", doc.terms.Old, doc.Name()).Try("otherwise send %s without it", doc.terms.Old)), true
	}
	return Placement{}, nil, false
}

func kindsOf(e text.Endings) [3]bool { return [3]bool{e.LF > 0, e.CRLF > 0, e.CR > 0} }

// convertEndings gives the old text the endings of the new one, whichever it has in the file.
func convertEndings(doc *Document, edit Request) (_ Placement, _ *Refusal, handled bool) {
	replacement := edit.New
	edit.Old = text.ToLF(edit.Old)
	edit.New = edit.Old
	copies := exactCopies(doc.text(), edit.Old, 0)
	if len(copies) == 0 {
		return Placement{}, nil, false
	}
	placed, refused := placeCopies(doc, edit, copies, false)
	if refused != nil {
		return Placement{}, refused, true
	}
	placed = doc.InSource(placed)
	for _, s := range placed.Spans {
		placed.Edits = append(placed.Edits, rewrite.Difference(doc.source[s.Start:s.End], replacement, s.Start)...)
	}
	return placed, nil, true
}
