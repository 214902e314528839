package search

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Limits of Grep.
const (
	// MaxText is the longest line that is searched, and the largest file that is searched as a whole.
	MaxText = scan.MaxText
	// MaxContext is the most lines shown on each side of a match.
	MaxContext = 100
)

// Pattern says what to look for.
type Pattern = pattern.Spec

// GrepQuery asks for the lines that match a pattern.
type GrepQuery struct {
	Starts  []workspace.Path
	Pattern Pattern
	// In keeps matches to one part of the source.
	In Part
	// Encoding is that of a start which is a file, and of the files in folders that do not show their own.
	Encoding string

	// Globs pick files; one that starts with ! leaves out files or folders. The last that matches decides.
	Globs []string
	// Types, if any, are the languages or extensions of which a file must have one.
	Types          []string
	IncludeIgnored bool
	// Replacing says that the matches are to be replaced. A glob that fits a real name as it stands, such as
	// app/[id], then has no other meaning, and a hint tells of matches that look unmeant.
	Replacing bool

	// FilesOnly leaves out the lines, and makes Offset and MaxResults count files instead of matching lines.
	FilesOnly bool
	// OnlyMatching gives a Line for each match, with that for its text, and no context.
	OnlyMatching bool
	// Symbols asks for the Symbol of each Line.
	Symbols bool
	// Context is the number of lines to show on each side of a match, unless Before or After is set for that side.
	Context, Before, After int
	// MaxResults is 100 if 0.
	Offset, MaxResults int

	// Index, if not nil, may spare reading most files. It never changes the matches.
	Index    *Index
	Progress Progress
}

// Matches is one page of a Grep.
type Matches struct {
	// Files is sorted by path.
	Files []FileMatches
	// Next is the offset of the next page, or 0 if this is the last.
	Next int
	// Indexed says that the index was used.
	Indexed bool
	// Hints suggest why the pattern or the globs may not mean what the caller thinks, and say what a page lacks.
	Hints []wording.Phrase
	Totals
}

// Totals covers all pages of a Grep.
type Totals struct {
	// TotalFiles and TotalLines count what matches.
	TotalFiles, TotalLines int
	// Searched counts the text files that the answer covers.
	Searched int
	Skipped  Skipped
	// Guessed are the files of unknown encoding that match in their likeliest reading, which is the Detail.
	Guessed Examples
	// Doubtful are those that do not, but may in another reading. A Detail names one in which they do.
	Doubtful Examples
	// KeptOut counts the matches that GrepQuery.In keeps out, by where they are.
	KeptOut PartCounts
	// Partless are the files with matches that GrepQuery.In keeps out because their language is not known.
	Partless Examples
	// BesideCells are the notebooks that match only outside the sources of their cells.
	BesideCells Examples
}

func (t *Totals) add(other Totals) {
	t.TotalFiles += other.TotalFiles
	t.TotalLines += other.TotalLines
	t.Searched += other.Searched
	t.Skipped.add(other.Skipped)
	t.Guessed.merge(other.Guessed)
	t.Doubtful.merge(other.Doubtful)
	t.Partless.merge(other.Partless)
	t.BesideCells.merge(other.BesideCells)
	for part, count := range other.KeptOut {
		t.KeptOut[part] += count
	}
}

// FileMatches is the part of a page that is in one file.
type FileMatches struct {
	Path workspace.Path
	// Count is the number of matching lines in the whole file.
	Count int
	Lines []Line
	// Named says that the file is one of the starts.
	Named bool
}

// Grep searches the text of files.
//
// It first counts the matching lines of every file, keeping only the paths that can be on the page,
// and then reads the page's files again for their lines. So memory does not grow with the matches.
func Grep(ctx context.Context, q GrepQuery) (Matches, error) {
	job, err := newGrepJob(ctx, q)
	if err != nil {
		return Matches{}, err
	}
	defer q.Progress.follow(&job.seen)()
	result, err := job.run()
	if err != nil {
		return Matches{}, err
	}
	result.Hints = append(result.Hints, job.hints(&result)...)
	if err := ctx.Err(); err != nil {
		return Matches{}, fault.From(err)
	}
	return result, nil
}

type grepJob struct {
	GrepQuery
	ctx      context.Context
	pattern  *pattern.Pattern
	types    fileTypes
	starts   []*start
	counters []*counter
	// wideEncoding says that Encoding is UTF-16 or UTF-32.
	wideEncoding bool
	// start and filter are those being searched.
	start  *start
	filter *filter

	seen, bytes atomic.Int64
}

// newGrepJob checks a query, and fills in its defaults.
func newGrepJob(ctx context.Context, q GrepQuery) (*grepJob, error) {
	err := cmp.Or(
		checkContext(wording.Context, q.Context), checkContext(wording.Before, q.Before), checkContext(wording.After, q.After),
		checkGlobCount(wording.Glob, q.Globs), q.In.check(),
	)
	if err != nil {
		return nil, err
	}
	q.Before, q.After = cmp.Or(q.Before, q.Context), cmp.Or(q.After, q.Context)
	if q.OnlyMatching {
		q.Before, q.After = 0, 0
	}
	j := &grepJob{GrepQuery: q, ctx: ctx}
	j.MaxResults, err = checkPage(q.Offset, q.MaxResults, 100)
	if err != nil {
		return nil, err
	}
	j.pattern, err = pattern.Compile(q.Pattern)
	if err != nil {
		return nil, err
	}
	j.types, err = newFileTypes(q.Types)
	if err != nil {
		return nil, err
	}
	if q.Encoding != "" {
		encoding, err := text.LookupEncoding(q.Encoding)
		if err != nil {
			return nil, err
		}
		j.wideEncoding = encoding.Wide()
	}
	j.starts, err = locate(q.Starts, !q.IncludeIgnored)
	return j, err
}

func checkContext(argument wording.Term, lines int) error {
	if lines < 0 || lines > MaxContext {
		return fault.New(fault.InvalidArgument, "%s is %d, but must be from 0 to %d.", argument, lines, MaxContext).Try("read the file to see more")
	}
	return nil
}

func (j *grepJob) run() (Matches, error) {
	best := ranking{wanted: j.Offset + j.MaxResults}
	var rankings []*ranking
	for range walk.Workers() {
		c := newCounter(j, best.wanted)
		j.counters, rankings = append(j.counters, c), append(rankings, &c.best)
	}
	result := Matches{Totals: Totals{KeptOut: PartCounts{}}}
	for _, s := range j.starts {
		indexed, err := j.search(s)
		if err != nil {
			return Matches{}, err
		}
		result.Indexed = result.Indexed || indexed
	}
	for _, c := range j.counters {
		if c.refusal != nil {
			return Matches{}, c.refusal
		}
		result.add(c.Totals)
	}
	best.merge(rankings)
	j.fillPage(&result, &best)
	return result, nil
}

func (j *grepJob) search(s *start) (indexed bool, err error) {
	globs := globReader{start: s, argument: wording.Glob}
	if j.Replacing {
		globs.oddEntries = sync.OnceValue(func() []walk.Entry { return findOddEntries(j.ctx, s) })
	}
	j.start = s
	j.filter, err = globs.filter(j.Globs, false)
	if err != nil {
		return false, err
	}
	// The index knows neither what is ignored nor how a file reads in the caller's encoding.
	if j.Index == nil || j.IncludeIgnored || j.Encoding != "" || s.entry.Kind != walk.Directory {
		return false, visit(j.ctx, s, j.counters)
	}
	return j.searchWithIndex(s)
}
