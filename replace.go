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

// Replace replaces exactly what Grep finds, in one change. With no match it fails with [CodeNoMatch].
func (w *Workspace) Replace(ctx context.Context, req ReplaceRequest) (*Change, error) {
	change, err := w.engine.Replace(ctx, engine.ReplaceRequest{
		Path: req.Path, Query: req.forSearch(), Replacement: req.Replacement, ExpectedCount: req.ExpectedCount, DryRun: req.DryRun,
	})
	return newChange(ctx, change), newError(ctx, err)
}
