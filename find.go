package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/workspace"
)

// Scope says where a search looks. It includes dotfiles, skips .git, secrets and denied paths, and
// follows no link.
type Scope struct {
	// Path is a folder or a file, which is searched even if it is ignored. If it is empty, all roots are.
	Path string
	// IncludeIgnored disregards .gitignore, .ignore and .git/info/exclude.
	IncludeIgnored bool
	// Progress, if set, is told a few times a second how many files a long search has looked at.
	Progress func(files int)
}

// starts returns the paths at which a search of the scope begins.
func (s Scope) starts(paths *workspace.Workspace) ([]workspace.Path, error) {
	roots := paths.Roots()
	if s.Path != "" || len(roots) == 0 {
		p, err := paths.Resolve(orRoot(s.Path))
		return []workspace.Path{p}, err
	}
	starts := make([]workspace.Path, len(roots))
	for i, root := range roots {
		starts[i] = workspace.Path{Root: root, Rel: "."}
	}
	return starts, nil
}

func orRoot(name string) string {
	if name == "" {
		return "."
	}
	return name
}

// Skipped counts what a search left out, by reason. A folder that was not entered counts once.
type Skipped struct {
	Ignored, Secret, Links, Special, Binary, TooLarge, Unreadable int
	// Examples names the first few of the too large and the unreadable.
	Examples []string
}

func newSkipped(s search.Skipped) Skipped {
	return Skipped{s.Ignored, s.Secret, s.Links, s.Special, s.Binary, s.TooLarge, s.Unreadable, pathNames(s.Examples, workspace.Path.Name)}
}

func pathNames(paths []workspace.Path, name func(workspace.Path) string) []string {
	var names []string
	for _, p := range paths {
		names = append(names, name(p))
	}
	return names
}

// FindRequest asks for the files whose name or path matches a glob.
type FindRequest struct {
	Scope
	// Pattern matches names at any depth, unless it has a slash. One that ends in a slash finds folders.
	Pattern string
	// Exclude holds globs of the same kind, for files and folders.
	Exclude []string
	// MaxDepth is 1 for the folder's own entries, and 0 for no limit.
	MaxDepth int
	// MaxResults is 200 if 0.
	Offset, MaxResults int
}

// Found is a page of sorted paths.
type Found struct {
	Paths []string
	// Total counts the paths on all pages.
	Total int
	// DepthCut is set if a folder was not entered because of MaxDepth.
	DepthCut bool
	Skipped  Skipped
}

// Find finds files by name.
func (w *Workspace) Find(ctx context.Context, req FindRequest) (*Found, error) {
	starts, err := req.starts(w.settled(ctx))
	if err != nil {
		return nil, err
	}
	found, err := search.Find(ctx, search.FindQuery{
		Starts: starts, Pattern: req.Pattern, Exclude: req.Exclude, MaxDepth: req.MaxDepth,
		Offset: req.Offset, MaxResults: req.MaxResults, IncludeIgnored: req.IncludeIgnored, Progress: req.Progress,
	})
	if err != nil {
		return nil, err
	}
	return &Found{pathNames(found.Paths, workspace.Path.Name), found.Total, found.DepthCut, newSkipped(found.Skipped)}, nil
}

// ExtensionRequest asks for the files with an extension.
type ExtensionRequest struct {
	Path string
	// Extension is matched in any letter case. Its leading dot is optional, and "d.ts" works.
	Extension string
	// Exclude holds globs on the path below Path, if they have a "*", and otherwise names at any depth.
	Exclude []string
	// MaxDepth is 1 for the folder's own entries, and 0 for no limit. MaxResults is 10 if 0.
	MaxDepth, MaxResults int
}

// FindByExtension returns absolute paths. Ignore files do not apply.
func (w *Workspace) FindByExtension(ctx context.Context, req ExtensionRequest) (*Found, error) {
	start, err := w.settled(ctx).Resolve(req.Path)
	if err != nil {
		return nil, err
	}
	found, err := search.FindByExtension(ctx, search.ExtensionQuery{Start: start, Extension: req.Extension, Exclude: req.Exclude, MaxDepth: req.MaxDepth, MaxResults: req.MaxResults})
	if err != nil {
		return nil, err
	}
	return &Found{pathNames(found.Paths, workspace.Path.Abs), found.Total, found.DepthCut, newSkipped(found.Skipped)}, nil
}
