package engine

import (
	"cmp"
	"context"

	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/workspace"
)

// Grep searches the text of the files at or below a path, or in all roots if that is empty.
// The engine fills in the query's starts and index.
func (e *Engine) Grep(ctx context.Context, path string, query search.GrepQuery) (search.Matches, error) {
	return e.grep(ctx, e.Settled(ctx), path, query)
}

func (e *Engine) grep(ctx context.Context, paths *workspace.Workspace, path string, query search.GrepQuery) (search.Matches, error) {
	starts, err := searchStarts(paths, path)
	if err != nil {
		return search.Matches{}, err
	}
	query.Starts, query.Index = starts, e.index
	return search.Grep(ctx, query)
}

// Find finds files by name below a path, or in all roots if that is empty.
func (e *Engine) Find(ctx context.Context, path string, query search.FindQuery) (search.Found, error) {
	starts, err := searchStarts(e.Settled(ctx), path)
	if err != nil {
		return search.Found{}, err
	}
	query.Starts = starts
	return search.Find(ctx, query)
}

// FindByExtension finds the files with an extension below a path.
func (e *Engine) FindByExtension(ctx context.Context, path string, query search.ExtensionQuery) (search.Found, error) {
	start, err := e.Settled(ctx).Resolve(path)
	if err != nil {
		return search.Found{}, err
	}
	query.Start = start
	return search.FindByExtension(ctx, query)
}

// List describes a folder, or the first root if the path is empty.
func (e *Engine) List(ctx context.Context, path string, query search.ListQuery) (search.Listing, error) {
	starts, err := searchStarts(e.Settled(ctx), path)
	if err != nil {
		return search.Listing{}, err
	}
	query.Start = starts[0]
	return search.List(ctx, query)
}

// searchStarts returns the paths at which a search begins: the one named, or else every root.
func searchStarts(paths *workspace.Workspace, path string) ([]workspace.Path, error) {
	roots := paths.Roots()
	if path != "" || len(roots) == 0 {
		p, err := paths.Resolve(cmp.Or(path, "."))
		return []workspace.Path{p}, err
	}
	starts := make([]workspace.Path, len(roots))
	for i, root := range roots {
		starts[i] = workspace.Path{Root: root, Rel: "."}
	}
	return starts, nil
}
