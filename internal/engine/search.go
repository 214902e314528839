package engine

import (
	"context"

	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/workspace"
)

// Grep searches the text of the files at or below some paths, or in all roots if there are none.
// The engine fills in the query's starts and index.
func (e *Engine) Grep(ctx context.Context, names []string, query search.GrepQuery) (search.Matches, error) {
	matches, err := e.grep(ctx, e.Settled(ctx), names, query)
	e.showedMatches(matches.Files)
	return matches, err
}

func (e *Engine) grep(ctx context.Context, paths *workspace.Workspace, names []string, query search.GrepQuery) (search.Matches, error) {
	starts, err := searchStarts(paths, names...)
	if err != nil {
		return search.Matches{}, err
	}
	query.Starts, query.Index = starts, e.index
	return search.Grep(ctx, query)
}

// Find finds files by name below some paths, or in all roots if there are none.
func (e *Engine) Find(ctx context.Context, names []string, query search.FindQuery) (search.Found, error) {
	starts, err := searchStarts(e.Settled(ctx), names...)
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

// searchStarts returns the paths at which a search begins: those named, or else every root. An empty name is none.
func searchStarts(paths *workspace.Workspace, names ...string) ([]workspace.Path, error) {
	var starts []workspace.Path
	for _, name := range names {
		if name == "" {
			continue
		}
		p, err := paths.Resolve(name)
		if err != nil {
			return nil, err
		}
		starts = append(starts, p)
	}
	if starts != nil {
		return starts, nil
	}
	for _, root := range paths.Roots() {
		starts = append(starts, workspace.Path{Root: root, Rel: "."})
	}
	if starts == nil {
		_, err := paths.Resolve(".") // which says that no folder is allowed yet
		return nil, err
	}
	return starts, nil
}
