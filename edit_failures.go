package filewright

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// missesBeforeAdvice is the number of failed calls in a row after which a file's error says more.
	missesBeforeAdvice = 3
	// maxEditsTraced is the number of failed edits whose text is looked for in other files.
	maxEditsTraced = 3
)

// explainFailures reports every failed edit, and adds what only earlier calls can tell.
func (w *Workspace) explainFailures(paths *workspace.Workspace, failures []editFailure, total int) error {
	slices.SortStableFunc(failures, func(a, b editFailure) int { return a.Index - b.Index })
	err := &EditError{}
	var parts []string
	var missed []workspace.Path
	for i, failure := range failures {
		err.Failed = append(err.Failed, failure.Index)
		message := failure.Message
		if i > 0 && message != "" && failure.Code != failures[0].Code {
			message = string(failure.Code) + ": " + message
		}
		if failure.Code == fault.NoMatch && i < maxEditsTraced {
			message += w.elsewhere(paths, failure)
		}
		if failure.Code == fault.NoMatch && !slices.Contains(missed, failure.path) {
			missed = append(missed, failure.path)
		}
		if message != "" {
			parts = append(parts, strings.TrimRight(message, "\n"))
		}
	}
	if total > 1 {
		parts = append(parts, fmt.Sprintf("%d of %d edits failed, so none was made. Send them all again, corrected.", len(failures), total))
	}
	for _, p := range missed {
		if misses := w.memory.missed(p.Abs()); misses >= missesBeforeAdvice {
			parts = append(parts, fmt.Sprintf("That is %d misses in a row on %s. Stop guessing: read the file again, and copy a few lines from that reply exactly as they are.", misses, p))
		}
	}
	err.Err = fault.New(failures[0].Code, "%s", strings.Join(parts, "\n"))
	return err
}

// elsewhere names a recently used file that has the text of a failed edit.
func (w *Workspace) elsewhere(paths *workspace.Workspace, failure editFailure) string {
	for _, abs := range w.memory.recentFiles() {
		p, ok := paths.Locate(abs)
		if !ok || p == failure.path || p.CheckVisible() != nil {
			continue
		}
		if content, ok := smallText(p); ok {
			if line, found := match.Locate(content, failure.edit, p.Name()); found {
				return fmt.Sprintf("\nThat text is in %s, at line %d. Did you mean that file?", p, line)
			}
		}
	}
	return ""
}
