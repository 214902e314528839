package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/search"
)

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

// Found is a page of sorted paths.
type Found struct {
	Paths []string
	// Total counts the paths on all pages.
	Total int
	// DepthCut is set if a folder was not entered because of MaxDepth.
	DepthCut bool
	Skipped  Skipped
}

// Skipped counts what a search left out, by reason. A folder that was not entered counts once.
type Skipped struct {
	Ignored, Secret, Links, Special, Binary, TooLarge, Unreadable int
	// Examples names the first few of the too large and the unreadable.
	Examples []string
}

func newSkipped(s search.Skipped) Skipped {
	skipped := Skipped{Ignored: s.Ignored, Secret: s.Secret, Links: s.Links, Special: s.Special, Binary: s.Binary, TooLarge: s.TooLarge, Unreadable: s.Unreadable}
	for _, p := range s.Examples {
		skipped.Examples = append(skipped.Examples, p.Name())
	}
	return skipped
}

// FindByExtension returns absolute paths. Ignore files do not apply, and links are not followed.
func (w *Workspace) FindByExtension(ctx context.Context, req ExtensionRequest) (*Found, error) {
	start, err := w.settled(ctx).Resolve(req.Path)
	if err != nil {
		return nil, err
	}
	result, err := search.FindByExtension(ctx, search.ExtensionQuery{Start: start, Extension: req.Extension, Exclude: req.Exclude, MaxDepth: req.MaxDepth, MaxResults: req.MaxResults})
	if err != nil {
		return nil, err
	}
	found := &Found{Total: result.Total, DepthCut: result.DepthCut, Skipped: newSkipped(result.Skipped)}
	for _, p := range result.Paths {
		found.Paths = append(found.Paths, p.Abs())
	}
	return found, nil
}
