package place

import (
	"fmt"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/wording"
)

// MaxIndent is the most units by which an edit shifts lines, either way.
const MaxIndent = 20

// Edit names a place and what to do there. The library's Edit describes the fields.
type Edit struct {
	match.Edit
	Through       string
	ThroughLine   int
	Symbol        string
	Before, After string
	Indent        int
}

// Plain reports whether the edit replaces a text that it quotes whole.
func (e Edit) Plain() bool { return e.Through == "" && e.Symbol == "" && !e.keepsPlace() }

// Subject returns the words with which a message about the edit starts, if the call has several.
func (e Edit) Subject() string {
	if e.Number == 0 {
		return ""
	}
	return fmt.Sprintf("edit %d: ", e.Number)
}

// DeletesSymbol reports whether the edit replaces a symbol with nothing.
func (e Edit) DeletesSymbol() bool { return e.Symbol != "" && !e.keepsPlace() && isBlank(e.New) }

// keepsPlace reports whether the edit adds lines or shifts them, instead of replacing the place.
func (e Edit) keepsPlace() bool { return e.Before != "" || e.After != "" || e.Indent != 0 }

func (e Edit) target() Target {
	return Target{Text: e.Old, Through: e.Through, Symbol: e.Symbol, Line: e.Line, ThroughLine: e.ThroughLine, Tolerance: e.Tolerance}
}

// Check refuses an edit whose fields do not go together.
func (e Edit) Check() *fault.Refusal {
	switch {
	case e.Tolerance < match.Formatting || e.Tolerance > match.Similar:
		return fault.New(fault.InvalidArgument, "the tolerance %d is unknown.", e.Tolerance)
	case e.Plain() && e.Line >= 0 && e.ThroughLine == 0:
		return nil // an empty text is for the matcher to judge: it fills an empty file
	case e.keepsPlace() && e.New != "":
		return fault.New(fault.InvalidArgument, "%s replaces the place, so it does not go with %s, %s or %s.", wording.NewText, wording.Before, wording.After, wording.Indent).
			Try("put all the new lines in %s", wording.NewText).Try("send two edits")
	case e.ReplaceAll && !e.Plain():
		return fault.New(fault.InvalidArgument, "%s goes only with %s and %s. Send an edit for each place.", wording.ReplaceAll, wording.OldText, wording.NewText)
	case e.Indent < -MaxIndent || e.Indent > MaxIndent:
		return fault.New(fault.InvalidArgument, "%s is %d. It counts levels, not spaces, from -%d to %d.", wording.Indent, e.Indent, MaxIndent, MaxIndent)
	}
	return e.target().Check()
}

// Target names a place: a text, a span from Text through Through, or a symbol.
type Target struct {
	Text, Through, Symbol string
	// Line chooses among several places of Text or Symbol, and ThroughLine among those of Through.
	Line, ThroughLine int
	Tolerance         match.Tolerance
}

// Check refuses a target that names no place, or two.
func (t Target) Check() *fault.Refusal {
	switch {
	case t.Line < 0 || t.ThroughLine < 0:
		return fault.New(fault.InvalidArgument, "a line is negative. Lines count from 1.")
	case t.Symbol != "" && t.Text+t.Through != "":
		return fault.New(fault.InvalidArgument, "%s and %s each name a place. Send one of them.", wording.Symbol, wording.OldText)
	case t.Through != "" && t.Text == "":
		return fault.New(fault.InvalidArgument, "%s is the end of a span. Send its start as %s.", wording.Through, wording.OldText)
	case t.ThroughLine != 0 && t.Through == "":
		return fault.New(fault.InvalidArgument, "%s only chooses among the places of %s. Send the span's last text as %[2]s.", wording.ThroughLine, wording.Through)
	case t.Text == "" && t.Symbol == "":
		return fault.New(fault.InvalidArgument, "no place is named, and a line number alone names none.").
			Try("send text from the file as %s", wording.OldText).Try("send a name as %s", wording.Symbol)
	}
	return nil
}

// unquoted reports whether the place holds text that the caller has not sent.
func (t Target) unquoted() bool { return t.Through != "" || t.Symbol != "" }
