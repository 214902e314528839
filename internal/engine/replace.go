package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// maxReplaceFiles bounds the files that one Replace changes.
const maxReplaceFiles = 50_000

// ReplaceRequest asks for every match of a query to be replaced.
type ReplaceRequest struct {
	// Path and Query are as Grep takes them.
	Path  string
	Query search.GrepQuery
	// Replacement may name groups as ${1} or ${name}, and a dollar sign as $$, unless the query is Literal.
	Replacement string
	// ExpectedCount, if not 0, must be the number of matches.
	ExpectedCount int
	DryRun        bool
}

// Replace replaces exactly what Grep finds, in one change. It fails if that is nothing.
func (e *Engine) Replace(ctx context.Context, req ReplaceRequest) (*Change, error) {
	paths, err := e.writable(ctx)
	if err != nil {
		return nil, err
	}
	replacer, err := search.NewReplacer(req.Query.Pattern, req.Replacement)
	if err != nil {
		return nil, err
	}
	req.Query.FilesOnly, req.Query.MaxResults = true, maxReplaceFiles
	found, err := e.grep(ctx, paths, req.Path, req.Query)
	if err != nil {
		return nil, err
	}
	if found.TotalFiles > len(found.Files) {
		return nil, fault.New(fault.TooLarge, "%d files match, and the limit is %d. Narrow path or glob.", found.TotalFiles, maxReplaceFiles)
	}
	op := operation{label: "replace", dryRun: req.DryRun, diffs: true, authored: true}
	for _, file := range found.Files {
		op.paths = append(op.paths, file.Path)
	}
	counts := map[string]int{}
	op.plan = func(d *draft) error {
		total, idle := 0, 0
		for _, p := range op.paths {
			count, err := d.replaceIn(ctx, p, req.Query.Pattern, replacer)
			if err != nil {
				return err
			}
			counts[p.Name()], total = count, total+count
			if n, err := d.tx.Look(p); err == nil && !n.Changed() {
				idle += count
			}
		}
		if idle > 0 {
			d.tx.Note("%s in files that come out the same.", text.Count(idle, "more replacement"))
		}
		if left := leftOut(found.Skipped); left != "" {
			d.tx.Note("%s", strings.TrimSpace(left))
		}
		if missed := unsearched(found.Skipped); missed != "" {
			d.tx.Note("%s", missed)
		}
		return checkCount(req, total, found)
	}
	change, err := e.apply(ctx, op)
	if err != nil {
		return nil, err
	}
	for i := range change.Files {
		change.Files[i].Replaced = counts[change.Files[i].Path]
	}
	return change, nil
}

// replaceIn plans the replacements in one file, and counts them.
func (d *draft) replaceIn(ctx context.Context, p workspace.Path, pattern search.Pattern, replacer *search.Replacer) (count int, err error) {
	err = d.changeText(p, "", func(file *textFile) (revision, error) {
		edits, err := replacer.Edits(ctx, file.Text)
		if err != nil {
			return revision{}, fault.From(err)
		}
		// To a search a lone CR is an ordinary character, so ".*" would take the lines that follow it.
		meansCR := pattern.Multiline || strings.Contains(pattern.Text, `\r`) || strings.Contains(pattern.Text, text.CR)
		takesCR := func(e text.Edit) bool { return strings.Contains(file.Text[e.Start:e.End], text.CR) }
		if !meansCR && slices.ContainsFunc(edits, takesCR) {
			return revision{}, fault.New(fault.InvalidArgument, "%s has lines that end in a lone CR, and a match runs across one.", p).
				Try(`write [^\r] for "."`).Try("set %s if that is meant", wording.Multiline)
		}
		count = len(edits)
		return file.revise(edits...), nil
	})
	switch {
	case fault.Is(err, fault.NotText):
		return 0, fault.New(fault.NotText, "%s has a match, but is a binary file. Leave it out with a ! glob.", p)
	case fault.Is(err, fault.Encoding):
		return 0, fault.New(fault.Encoding, "the replacement cannot be written safely in the encoding of %s. Leave that file out with a ! glob, and change it with %s and its encoding.", p, wording.EditFile)
	}
	return count, err
}

// unsearched returns a sentence about the files that may hold matches which the search could not see.
func unsearched(skipped search.Skipped) string {
	if n := skipped.Unreadable + skipped.TooLarge; n > 0 && len(skipped.Examples) > 0 {
		return fmt.Sprintf("Not searched, as unreadable or too large: %s, such as %s.", text.Count(n, "path"), skipped.Examples[0])
	}
	return ""
}

func leftOut(skipped search.Skipped) string {
	var parts []string
	for i, count := range [...]int{skipped.Ignored, skipped.Binary, skipped.Secret} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, [...]string{"ignored (name one as path to include it)", "binary", "secret"}[i]))
		}
	}
	if parts == nil {
		return ""
	}
	return " Left out: " + strings.Join(parts, ", ") + "."
}

func checkCount(req ReplaceRequest, total int, found search.Matches) error {
	code := fault.NoMatch
	switch {
	case total == 0:
		return fault.New(code, "the pattern matches nothing in the %s searched.%s Try it with grep first; for plain text set literal.", text.Count(found.Searched, "file"), leftOut(found.Skipped))
	case req.ExpectedCount == 0 || req.ExpectedCount == total:
		return nil
	case total > req.ExpectedCount:
		code = fault.Ambiguous
	}
	return fault.New(code, "the pattern matches %s in %s, and expectedCount is %d, so nothing was changed. See them with grep or dryRun.",
		text.Count(total, "time"), text.Count(found.TotalFiles, "file"), req.ExpectedCount)
}
