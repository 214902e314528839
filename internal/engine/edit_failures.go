package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/place"
	"github.com/filewright/filewright/internal/read"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// missesBeforeAdvice is the number of failed calls in a row after which a file's error says more.
	missesBeforeAdvice = 3
	// maxEditsTraced is the number of failed edits whose text is looked for in other files.
	maxEditsTraced = 3
)

// EditError is the error of an edit request in which some edits found no place.
type EditError struct {
	// Err has the code of the first failure, and describes them all.
	Err      *fault.Refusal
	Failures []EditFailure
}

func (e *EditError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *EditError) Unwrap() error { return e.Err }

// EditFailure says why one edit has no place.
type EditFailure struct {
	// Index counts in the request.
	Index int
	Path  workspace.Path
	// Err has no cause if that of an earlier failure covers this edit too.
	Err  *fault.Refusal
	edit Edit
}

// unplaced ends a plan in which edits found no place. Explaining them reads other files, so it waits
// until the locks are released.
type unplaced []EditFailure

func (u unplaced) Error() string { return text.Count(len(u), "edit") + " found no place" }

// failures turns the misses in a file into failures of the request.
func (f *fileEdits) failures(file *textFile, misses []place.Failure) unplaced {
	var failures unplaced
	for i, miss := range misses {
		edit, refusal := f.edits[miss.Index], miss.Err
		if refusal.Code == fault.NoMatch && i < maxEditsTraced {
			refusal = refusal.Showing(place.OfferSpan(file.Text, edit.Edit, refusal.Nearest))
		}
		failures = append(failures, EditFailure{Index: f.indexes[miss.Index], Path: f.path, Err: refusal, edit: edit})
	}
	return failures
}

// failAll makes an error about the file a failure of each of its edits.
func (f *fileEdits) failAll(err *fault.Refusal) unplaced {
	var failures unplaced
	for _, index := range f.indexes {
		failures = append(failures, EditFailure{Index: index, Path: f.path, Err: &fault.Refusal{Code: err.Code}})
	}
	failures[0].Err = err.About(fmt.Sprintf("edit %d: ", f.indexes[0]+1))
	return failures
}

// explainFailures reports every failed edit, and adds what only earlier calls can tell. total counts
// the edits of the request.
func (e *Engine) explainFailures(paths *workspace.Workspace, failures unplaced, total int) error {
	slices.SortStableFunc(failures, func(a, b EditFailure) int { return a.Index - b.Index })
	var refusals []*fault.Refusal
	var missed []workspace.Path
	for i, failure := range failures {
		refusal := failure.Err
		if refusal.Code == fault.NoMatch && i < maxEditsTraced {
			refusal = refusal.Showing(wording.Plain(e.elsewhere(paths, failure)))
		}
		if refusal.Code == fault.NoMatch && !slices.Contains(missed, failure.Path) {
			missed = append(missed, failure.Path)
		}
		refusals = append(refusals, refusal)
	}
	all := joinRefusals(refusals)
	if total > 1 {
		all = all.Showing(wording.Say("\n%d of %d edits failed, so none was made. Send them all again, corrected.", len(failures), total))
	}
	for _, p := range missed {
		if misses := e.memory.missed(p.Abs()); misses >= missesBeforeAdvice {
			all = all.Showing(wording.Say("\nThat is %d misses in a row on %s. Stop guessing: read the file again, and copy a few lines from that reply exactly as they are.", misses, p))
		}
	}
	return &EditError{Err: all, Failures: failures}
}

// joinRefusals returns one error that has the code of the first, and starts a line for each. A
// refusal with another code says so.
func joinRefusals(refusals []*fault.Refusal) *fault.Refusal {
	first := refusals[0]
	var lines []wording.Phrase
	for _, refusal := range refusals {
		if refusal.Cause.IsZero() {
			continue
		}
		line := refusal.Phrase().Map(func(message string) string { return strings.TrimRight(message, "\n") })
		if refusal.Code != first.Code {
			line = wording.Say("%s: %s", refusal.Code, line)
		}
		lines = append(lines, line)
	}
	return fault.Wrap(first, first.Code, "%s", wording.Join("\n", lines...))
}

// elsewhere names a recently used file that has the text of a failed edit.
func (e *Engine) elsewhere(paths *workspace.Workspace, failure EditFailure) string {
	if failure.edit.Through != "" {
		return "" // its first text may well be in this file
	}
	for _, abs := range e.memory.recentFiles() {
		p, ok := paths.Locate(abs)
		if !ok || p == failure.Path || p.CheckVisible() != nil {
			continue
		}
		if content, ok := read.SmallText(p); ok {
			if line, found := match.Locate(content, failure.edit.Edit.Edit, p.Name()); found {
				return fmt.Sprintf("\nThat text is in %s, at line %d. Did you mean that file?", p, line)
			}
		}
	}
	return ""
}
