package notebook

import (
	"regexp"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Lift turns edits of Text into edits of the JSON. It fails if one reaches beyond a cell.
func (n *Notebook) Lift(edits []text.Edit) ([]text.Edit, error) {
	var lifted []text.Edit
	for len(edits) > 0 {
		cell := n.CellAt(edits[0].Start)
		var own []text.Edit
		for cell != nil && len(edits) > 0 && edits[0].End <= cell.End {
			own = append(own, text.Edit{Start: edits[0].Start - cell.Start, End: edits[0].End - cell.Start, New: edits[0].New})
			edits = edits[1:]
		}
		if len(own) == 0 {
			line := text.CountEndings(n.Text[:edits[0].Start]).Total() + 1
			return nil, fault.New(fault.InvalidArgument, "the change at line %d does not lie inside one cell of the notebook.", line).
				Try("change each cell apart").Try("to add or remove a cell, give %s and %s as the file's JSON", wording.OldText, wording.NewText)
		}
		lifted = append(lifted, n.LiftCell(cell, cell.withoutAddedEnding(own)))
	}
	return lifted, nil
}

// withoutAddedEnding turns edits of a cell's lines in Text into edits of its Source. A line added after
// the last one, "r\n" to "r\ns\n", then gives "r\ns".
func (c *Cell) withoutAddedEnding(edits []text.Edit) []text.Edit {
	added := c.addedEnding()
	if added == "" {
		return edits
	}
	want := strings.TrimSuffix(text.Apply(c.Source+added, edits), added)
	// The edits that come near the end give way to one that makes the rest right.
	for {
		if len(edits) == 0 || edits[len(edits)-1].End <= len(c.Source) {
			kept := 0
			if len(edits) > 0 {
				kept = edits[len(edits)-1].End
			}
			if rest, ok := strings.CutPrefix(want, text.Apply(c.Source[:kept], edits)); ok {
				same := len(text.Clip(rest, text.CommonPrefix(c.Source[kept:], rest)))
				return append(edits, text.Edit{Start: kept + same, End: len(c.Source), New: rest[same:]})
			}
		}
		edits = edits[:len(edits)-1]
	}
}

// LiftCell turns edits of one cell's Source into an edit of the JSON. What the edits leave keeps its
// spelling there, and new lines are laid out as the cell's others are.
func (n *Notebook) LiftCell(cell *Cell, edits []text.Edit) text.Edit {
	s := cell.source
	w := sourceWriter{source: s, layout: s.layout(), asciiOnly: n.escapesNonASCII}
	kept := 0
	for _, e := range edits {
		if e.New == cell.Source[e.Start:e.End] {
			continue
		}
		w.keep(cell.Source, kept, e.Start)
		w.add(e.New)
		kept = e.End
	}
	if kept == 0 && w.out.Len() == 0 {
		return text.Edit{Start: s.start, End: s.end, New: s.raw()}
	}
	w.keepsEnd = true
	w.keep(cell.Source, kept, len(cell.Source))
	if w.out.Len() == 0 && s.isArray() {
		return text.Edit{Start: s.start, End: s.end, New: "[]"}
	}
	return text.Edit{Start: s.start, End: s.end, New: w.layout.open + w.out.String() + w.layout.close}
}

// escapesNonASCII reports whether the notebook's writer spells "é" as an escape, as Python's json.dump does and Jupyter does not.
func escapesNonASCII(json string) bool {
	return text.IsASCII(json) && strings.Contains(json, `\u`) && nonASCIIEscape().MatchString(json)
}

var nonASCIIEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^\\]\\u(?:00[89a-fA-F]|0[^0]|[^0])`)
})
