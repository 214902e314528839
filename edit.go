package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/place"
)

// Tolerance says what may differ between an edit's old text and the file.
type Tolerance int

// The tolerances. Line endings and a BOM may always differ.
const (
	// ToleranceFormatting, the zero value, forgives whitespace, indentation, typography, escaping, copied line numbers, and
	// comment lines that the edit leaves alone. It never forgives code.
	ToleranceFormatting = Tolerance(match.Formatting)
	// ToleranceExact forgives only line endings and a BOM.
	ToleranceExact = Tolerance(match.Exact)
	// ToleranceFuzzy forgives formatting, and code that is only similar, and merges the edit with what the file has.
	ToleranceFuzzy = Tolerance(match.Similar)
)

// Edit names one place in a file, and one thing to do there. By default it replaces Old with New at
// the one place where Old fits.
//
// The place can also be a span, from Old through Through, or a Symbol. With [Options].GuardOverwrites,
// such an edit fails with [CodeStale] if someone else has changed its lines since Read returned them.
type Edit struct {
	// Path, if set, takes the place of the request's.
	Path     string
	Old, New string
	// ReplaceAll changes every exact copy of Old.
	ReplaceAll bool
	// Line chooses among several places. It counts from 1, in the file as it was before the request.
	Line      int
	Tolerance Tolerance

	// Through makes the place a span, from the start of Old to the end of this text, which lies after it.
	// ThroughLine chooses among its places as Line does.
	Through     string
	ThroughLine int
	// Symbol, instead of Old, makes the place a declaration, such as "Kiln.heat". New takes its depth.
	// Its comments and decorators stay unless New brings its own. An empty New deletes them too.
	Symbol string

	// Before and After add whole lines above and below the place, and Indent shifts its lines by so many
	// of the file's units. If any of them is set, the place is kept and New must be empty.
	Before, After string
	Indent        int
}

// EditRequest asks for edits of one or more files.
type EditRequest struct {
	Path string
	// Edits, at most 1,000, run in order, each on the result of the one before, all or nothing.
	Edits  []Edit
	DryRun bool
	// ExpectedHash, if set, must be the hash of the file at Path.
	ExpectedHash string
	// Encoding names the files' encoding, where that cannot be detected.
	Encoding string
	// Within, if set, narrows the workspace to this folder for the request.
	Within string
}

// Edit makes edits. If any finds no place, the error is an [*EditError].
func (w *Workspace) Edit(ctx context.Context, req EditRequest) (*Change, error) {
	change, err := w.engine.Edit(ctx, engine.EditRequest{
		Path: req.Path, Edits: convertAll(req.Edits, Edit.forEngine), DryRun: req.DryRun,
		ExpectedHash: req.ExpectedHash, Encoding: req.Encoding, Within: req.Within,
	})
	return newChange(ctx, change), newError(ctx, err)
}

func (e Edit) forEngine() engine.Edit {
	return engine.Edit{Path: e.Path, Edit: place.Edit{
		Edit:    match.Edit{Old: e.Old, New: e.New, ReplaceAll: e.ReplaceAll, Line: e.Line, Tolerance: match.Tolerance(e.Tolerance)},
		Through: e.Through, ThroughLine: e.ThroughLine, Symbol: e.Symbol, Before: e.Before, After: e.After, Indent: e.Indent,
	}}
}
