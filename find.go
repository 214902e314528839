package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Scope says where a search looks. It includes dotfiles, skips stores such as .git, linked worktrees,
// secrets and denied paths, and follows no link.
type Scope struct {
	// Path is a folder or a file, which is searched even if it is ignored. If no path is given, all roots are.
	Path string
	// Paths are more folders or files to search, beside Path.
	Paths []string
	// IncludeIgnored disregards .gitignore, .ignore and git's info/exclude.
	IncludeIgnored bool
	// Progress, if set, is told a few times a second how many files a long search has looked at.
	Progress func(files int)
}

func (s Scope) allPaths() []string { return append([]string{s.Path}, s.Paths...) }

// Skipped counts what a search left out, by reason. A folder that was not entered counts once.
type Skipped struct {
	Ignored, Secret, Links, Special, Binary, TooLarge, Unreadable int
	// Examples names the first few of the too large and the unreadable.
	Examples []string
	// Worktrees counts the linked worktrees inside the folders searched. One is searched only if it is named.
	Worktrees int
}

func newSkipped(s search.Skipped) Skipped {
	return Skipped{s.Ignored, s.Secret, s.Links, s.Special, s.Binary, s.TooLarge, s.Unreadable, convertAll(s.Examples, workspace.Path.Name), s.Worktrees}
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
	// Notes explain a result that may surprise.
	Notes []string
}

// Find finds files by name.
func (w *Workspace) Find(ctx context.Context, req FindRequest) (*Found, error) {
	found, err := w.engine.Find(ctx, req.allPaths(), search.FindQuery{
		Pattern: req.Pattern, Exclude: req.Exclude, MaxDepth: req.MaxDepth,
		Offset: req.Offset, MaxResults: req.MaxResults, IncludeIgnored: req.IncludeIgnored, Progress: req.Progress,
	})
	if err != nil {
		return nil, newError(ctx, err)
	}
	return &Found{convertAll(found.Paths, workspace.Path.Name), found.Total, found.DepthCut, newSkipped(found.Skipped), wording.All(found.Notes, wording.Of(ctx))}, nil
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
	found, err := w.engine.FindByExtension(ctx, req.Path, search.ExtensionQuery{Extension: req.Extension, Exclude: req.Exclude, MaxDepth: req.MaxDepth, MaxResults: req.MaxResults})
	if err != nil {
		return nil, newError(ctx, err)
	}
	return &Found{convertAll(found.Paths, workspace.Path.Abs), found.Total, found.DepthCut, newSkipped(found.Skipped), wording.All(found.Notes, wording.Of(ctx))}, nil
}
