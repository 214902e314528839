package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// resolveID returns the ID that has the given part. The changes of other workspaces do not count. A whole ID
// comes back as it is, whether there is such a change or not.
func (e *Engine) resolveID(ctx context.Context, paths *workspace.Workspace, given string) (history.ID, error) {
	const mostListed = 5
	part := strings.ToLower(strings.TrimSpace(given))
	if id := history.ID(part); id.Valid() {
		return id, nil
	}
	var found []*history.Head
	for listed, err := range e.pipeline.Store.Names("") {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return "", fault.System(err, "read", "the history")
		}
		if part == "" || !strings.Contains(string(listed.ID), part) {
			continue
		}
		if head, err := e.pipeline.Store.Head(listed); err == nil && e.concerns(listed, head, paths) {
			found = append(found, head)
		}
		if len(found) > mostListed {
			break
		}
	}
	switch len(found) {
	case 0:
		return "", e.unknownChange(history.ID(strings.TrimSpace(given)))
	case 1:
		return found[0].ID, nil
	}
	var candidates []string
	for _, head := range found[:min(len(found), mostListed)] {
		candidates = append(candidates, string(head.ID)+" ("+text.Excerpt(head.Label, 20)+", "+head.ID.Time().UTC().Format(time.RFC3339)+")")
	}
	if len(found) > mostListed {
		candidates = append(candidates, "and older ones")
	}
	return "", fault.New(fault.Ambiguous, "%q is part of several ids: %s. Give more of one.", part, strings.Join(candidates, ", "))
}

// concerns reports whether a change was made in the roots. Mostly its head tells. It is read whole only if it
// was made in a folder above a root, or the roots hide the folders that it names.
func (e *Engine) concerns(listed history.Listed, head *history.Head, paths *workspace.Workspace) bool {
	folders := head.Locks
	if head.Observed != nil {
		folders = []history.Path{head.Observed.Root}
	}
	mayConcern := len(folders) == 0
	for _, folder := range folders {
		p, inside := paths.Locate(string(folder))
		if inside && p.CheckVisible() == nil {
			return true
		}
		mayConcern = mayConcern || inside || slices.ContainsFunc(paths.Roots(), func(root *workspace.Root) bool {
			_, above := workspace.Below(string(folder), root.Dir)
			return above
		})
	}
	if !mayConcern {
		return false
	}
	return e.summaryOf(listed, paths).visible
}

// summary is what a workspace may know of a change, besides its files.
type summary struct {
	paths   *workspace.Workspace
	visible bool
	origin  history.Origin
}

// summaryOf reads a change whole, once for each set of roots. One that cannot be read is not visible.
func (e *Engine) summaryOf(listed history.Listed, paths *workspace.Workspace) summary {
	if known, ok := e.summaries.Load(listed.ID); ok && known.(summary).paths == paths {
		return known.(summary)
	}
	change, err := e.pipeline.Store.Load(listed)
	if err != nil {
		return summary{}
	}
	result, withheld := txn.Recall(change, paths)
	s := summary{paths, !result.Empty() || len(observedRemarks(change, paths)) > 0, shownOrigin(change, result, withheld, paths)}
	e.summaries.Store(listed.ID, s)
	return s
}
