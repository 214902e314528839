package read

import (
	"cmp"
	"slices"

	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// defaultSymbols is the length of an outline. One of data is shorter, since its full depth repeats the file.
	defaultSymbols = 500
	defaultKeys    = 100
	// symbolOverhead is what MaxBytes allows for a row's two line numbers, its tab and its ending.
	symbolOverhead = 17
)

// fillOutline lists the symbols of a file, or else within and what is inside it.
func fillOutline(page *Page, outline *symbols.Outline, within *symbols.Symbol, req Request) {
	roots := outline.Symbols
	if within != nil {
		roots = []*symbols.Symbol{within}
	}
	all := slices.DeleteFunc(slices.Collect(symbols.Walk(roots)), func(s *symbols.Symbol) bool { return s.LastLine < req.Offset })
	note := func(format string, args ...any) { page.Notes = append(page.Notes, wording.Say(format, args...)) }
	if len(outline.Errors) > 0 && (within == nil || within.InDoubt) {
		note("The parser cannot read line %d, so symbols may be missing.", outline.Errors[0].Line)
	}
	if page.TotalLines == 0 {
		note("The file is empty.")
		return
	}
	if len(all) == 0 {
		note("No symbols in lines %d-%d.", min(max(req.Offset, 1), page.TotalLines), page.TotalLines)
		return
	}

	room := outlineRoom{rows: cmp.Or(req.Limit, defaultSymbols), bytes: cmp.Or(req.MaxBytes, defaultBytes)}
	if all[0].Kind == symbols.Key {
		room.rows = cmp.Or(req.Limit, defaultKeys)
	}
	listed := room.shallowEnough(all)
	if deeper := len(all) - len(listed); deeper > 0 {
		note("Left out: %s.%s", text.Count(deeper, "deeper symbol"), wording.Optional(wording.Say(" Add %s to see inside one.", wording.Symbol)))
	}
	fit := max(room.fitting(listed), 1)
	for _, s := range listed[:fit] {
		page.Outline = append(page.Outline, rowOf(s))
	}
	page.More = fit < len(listed)
	switch {
	case !page.More:
	case listed[fit].FirstLine > max(req.Offset, 1):
		note("%d more follow. Continue with %s=%d.", len(listed)-fit, wording.Offset, listed[fit].FirstLine)
	default: // they are all on one line
		note("%d more follow. Raise %s, or name a %s.", len(listed)-fit, wording.Limit, wording.Symbol)
	}
}

type outlineRoom struct{ rows, bytes int }

// fitting returns how many of the first symbols fit.
func (r outlineRoom) fitting(list []*symbols.Symbol) int {
	for i, s := range list {
		r.bytes -= symbolOverhead + 2*s.Depth + len(s.Signature)
		if i == r.rows || r.bytes < 0 {
			return i
		}
	}
	return len(list)
}

// shallowEnough leaves out the deepest levels of a list until it fits. It stops short of leaving next to
// nothing: of one class with a thousand methods, the first page of methods is more use than the class alone.
func (r outlineRoom) shallowEnough(list []*symbols.Symbol) []*symbols.Symbol {
	const fewestUseful = 3
	for r.fitting(list) < len(list) {
		deepest := slices.MaxFunc(list, func(a, b *symbols.Symbol) int { return a.Depth - b.Depth }).Depth
		shallower := slices.DeleteFunc(slices.Clone(list), func(s *symbols.Symbol) bool { return s.Depth == deepest })
		if len(shallower) < fewestUseful {
			break
		}
		list = shallower
	}
	return list
}
