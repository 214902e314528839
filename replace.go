package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
)

// ReplaceRequest asks for every match of a query to be replaced.
type ReplaceRequest struct {
	Query
	// Replacement may name groups as ${1} or ${name}, and a dollar sign as $$, unless the query is Literal.
	Replacement string
	// ExpectedCount, if not 0, must be the number of matches.
	ExpectedCount int
	DryRun        bool
}

// Replace replaces what Grep finds, in one change. With no match it fails with [CodeNoMatch].
//
// It differs from Grep in two ways. It writes nothing by a guess at a file's encoding, and names the
// files that it leaves for that reason. And a glob that fits a real name, as app/[id] may, means only that.
func (w *Workspace) Replace(ctx context.Context, req ReplaceRequest) (*Change, error) {
	change, err := w.engine.Replace(ctx, engine.ReplaceRequest{
		Paths: req.allPaths(), Query: req.forSearch(), Replacement: req.Replacement, ExpectedCount: req.ExpectedCount, DryRun: req.DryRun,
	})
	return newChange(ctx, change), newError(ctx, err)
}
