package patch

import (
	"context"
	"slices"

	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// A series is a long run of sections that edit one file, as thousands of SEARCH/REPLACE blocks are.
//
// Each applies to the result of the one before. Done just so, each costs a pass over the whole file,
// and four times the blocks on a file four times as long take sixteen times as long. But most such
// sections have nothing to do with one another, and those are made together, in one pass (batch.go).

// shortestSeries is the number of sections from which it pays to look for batches.
const shortestSeries = 16

// foldSeries puts one section in the place of each series.
func foldSeries(sections []Section) (folded []Section) {
	for len(sections) > 0 {
		first, size := sections[0], 1
		for size < len(sections) && editSameFile(first, sections[size]) {
			size++
		}
		if size < shortestSeries {
			folded = append(folded, sections[:size]...)
		} else {
			folded = append(folded, Section{Op: Update, Path: first.Path, LiteralPath: first.LiteralPath, OtherPaths: first.OtherPaths, series: sections[:size]})
		}
		sections = sections[size:]
	}
	return folded
}

func editSameFile(a, b Section) bool {
	editsExistingFile := func(s Section) bool { return s.onlyEdits() && !s.MayCreate }
	haveSamePaths := a.Path == b.Path && a.LiteralPath == b.LiteralPath && slices.Equal(a.OtherPaths, b.OtherPaths)
	return editsExistingFile(a) && editsExistingFile(b) && haveSamePaths
}

// applySeries gives what applying the sections one by one would, and stops at the first that fails.
func applySeries(ctx context.Context, series []Section, content string, opts match.Options) (match.Result, []match.Failure) {
	total := exactResult(content, nil, 0)
	// Looking for a batch costs a pass too. So each time that it finds none, twice as many sections go alone.
	alone, nextAlone := 0, 1
	for len(series) > 0 {
		var step match.Result
		size := 0
		if alone == 0 {
			step, size = applyBatch(ctx, series, total.Text, opts)
			if size > 1 {
				nextAlone = 1
			} else {
				alone, nextAlone = nextAlone, min(2*nextAlone, shortestSeries)
			}
		}
		if size == 0 {
			var failures []match.Failure
			step, failures = series[0].Apply(ctx, total.Text, opts)
			if len(failures) > 0 {
				return match.Result{}, failures
			}
			size, alone = 1, alone-1
		}
		total, series = followedBy(total, step), series[size:]
	}
	const mostNotes = 20
	if more := len(total.Notes) - mostNotes; more > 0 {
		total.Notes = append(total.Notes[:mostNotes], wording.Say("Left out: %s.", text.Count(more, "more note")))
	}
	total.Edits = withoutIdleEdits(content, total.Edits)
	return total, nil
}

// followedBy returns the result of one step and then another.
func followedBy(first, second match.Result) match.Result {
	both := second
	both.Edits = text.Compose(first.Edits, second.Edits, second.Text)
	both.Replaced += first.Replaced
	both.Notes = first.Notes
	both.Notes = append(both.Notes, second.Notes...)
	both.Tier = match.Looser(second.Tier, first.Tier)
	return both
}
