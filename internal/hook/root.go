package hook

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

// rootsFor returns the roots in which to record an event's call, in the form that filewright.Open takes.
func (h *Handler) rootsFor(event Event, c conversation) ([]string, error) {
	dir := workspace.RealPath(event.Dir)
	// An edit's file says more than the agent's folder does: it may lie in another worktree.
	place := dir
	if len(event.Call.Paths) == 1 {
		place = filepath.Dir(workspace.RealPath(event.Call.Paths[0]))
	}
	if len(h.Roots) > 0 {
		return givenRootsFor(h.Roots, place), nil
	}

	known := c.folders()
	// The outermost covers the most: a command in a subfolder may write to its parent.
	slices.SortFunc(known, func(a, b string) int { return len(a) - len(b) })
	candidates := slices.Clone(known)
	if event.Project != "" {
		candidates = slices.Insert(candidates, 0, workspace.RealPath(event.Project))
	}
	candidates = slices.DeleteFunc(candidates, isNeverRecorded)
	root := dir
	for _, inner := range []string{place, dir} {
		if i := slices.IndexFunc(candidates, func(outer string) bool { return holds(outer, inner) }); i >= 0 {
			root = candidates[i]
			break
		}
	}
	if !slices.Contains(known, root) {
		if err := c.addFolder(root); err != nil {
			return nil, err
		}
	}
	if worktree, found := worktreeBetween(root, place); found {
		root = worktree
	}
	return []string{workspace.RootSpec(root, false)}, nil
}

// givenRootsFor returns the roots that the person named, or the worktree inside them that holds a place.
func givenRootsFor(specs []string, place string) []string {
	innermost, readOnly := "", false
	var usable []string
	for _, spec := range specs {
		dir, isReadOnly, err := workspace.ParseRoot(spec)
		if err != nil {
			continue
		}
		usable = append(usable, workspace.RootSpec(dir, isReadOnly))
		if holds(dir, place) && len(dir) > len(innermost) {
			innermost, readOnly = dir, isReadOnly
		}
	}
	if len(usable) == 0 {
		return specs // opening them says what is wrong
	}
	if innermost != "" && !readOnly {
		if worktree, found := worktreeBetween(innermost, place); found {
			return []string{workspace.RootSpec(worktree, false)}
		}
	}
	return usable
}

func holds(outer, inner string) bool {
	_, below := workspace.Below(outer, inner)
	return below
}

// isNeverRecorded reports whether a folder is or holds the home directory. A client that was opened
// there may still go on to work in a project.
func isNeverRecorded(dir string) bool {
	home, err := os.UserHomeDir()
	return filepath.Dir(dir) == dir || err == nil && holds(dir, workspace.RealPath(home))
}

// worktreeBetween returns the innermost linked worktree that lies below root and holds a place.
// A root's snapshot leaves such worktrees out.
func worktreeBetween(root, place string) (worktree string, found bool) {
	for dir := place; dir != root && holds(root, dir); dir = filepath.Dir(dir) {
		if walk.IsLinkedCheckout(dir) {
			return dir, true
		}
	}
	return "", false
}

// holdAny reports whether an edit of some paths may land in the roots: it may replace a link, or write through it.
func holdAny(roots, paths []string) bool {
	var places []string
	for _, path := range paths {
		places = append(places, workspace.RealPath(path), workspace.RealPath(filepath.Dir(path)))
	}
	return slices.ContainsFunc(roots, func(spec string) bool {
		dir, _, err := workspace.ParseRoot(spec)
		return err == nil && slices.ContainsFunc(places, func(place string) bool { return holds(dir, place) })
	})
}
