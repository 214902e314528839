package search

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/index"
	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

// Limits of Grep.
const (
	// MaxText is the longest line that is searched, and the largest file for a match that can span lines.
	MaxText = scan.MaxText
	// MaxContext is the most lines shown on each side of a match.
	MaxContext = 100
)

// Pattern says what to look for.
type Pattern = pattern.Spec

// Replacer gives the edits for one file's content.
type Replacer = pattern.Replacer

// NewReplacer checks a pattern and its replacement. The replacer matches exactly what Grep does.
func NewReplacer(p Pattern, replacement string) (*Replacer, error) {
	compiled, err := pattern.Compile(p)
	if err != nil {
		return nil, err
	}
	return compiled.Replacer(replacement)
}

// GrepQuery asks for the lines that match a pattern.
type GrepQuery struct {
	Starts  []workspace.Path
	Pattern Pattern
	// Globs pick files; one that starts with ! leaves out files or folders. The last that matches decides.
	Globs []string
	// FilesOnly leaves out the lines, and makes Offset and MaxResults count files instead of matching lines.
	FilesOnly bool
	// Context is the number of lines to show on each side of a match.
	Context int
	// MaxResults is 100 if 0.
	Offset, MaxResults int
	IncludeIgnored     bool
	// Index, if not nil, may spare reading most files. It never changes the answer.
	Index    *Index
	Progress Progress
}

// Matches is one page of a Grep.
type Matches struct {
	// Files is sorted by path.
	Files []FileMatches
	// Next is the offset of the next page, or 0 if this is the last.
	Next int
	// TotalFiles and TotalLines count what matches on all pages.
	TotalFiles, TotalLines int
	// Searched counts the text files that the answer covers.
	Searched int
	// Indexed says that the index was used.
	Indexed bool
	Skipped Skipped
}

// FileMatches is the part of a page that is in one file.
type FileMatches struct {
	Path workspace.Path
	// Count is the number of matching lines in the whole file.
	Count int
	Lines []Line
}

// Grep searches the text of files.
//
// It first counts the matching lines of every file, keeping only the paths that can be on the page,
// and then reads the page's files again for their lines. So memory does not grow with the matches.
func Grep(ctx context.Context, q GrepQuery) (Matches, error) {
	size, err := checkPage(q.Offset, q.MaxResults, 100)
	if err != nil {
		return Matches{}, err
	}
	if q.Context < 0 || q.Context > MaxContext {
		return Matches{}, fault.New(fault.InvalidArgument, "context is %d, but must be from 0 to %d. Read the file to see more.", q.Context, MaxContext)
	}
	compiled, err := pattern.Compile(q.Pattern)
	if err != nil {
		return Matches{}, err
	}
	starts, err := locate(q.Starts, !q.IncludeIgnored)
	if err != nil {
		return Matches{}, err
	}
	job := &grepJob{GrepQuery: q, ctx: ctx, pattern: compiled}
	defer q.Progress.follow(&job.seen)()
	for range walk.Workers() {
		job.counters = append(job.counters, &counter{
			job: job, matcher: compiled.Matcher(ctx), reader: scan.Reader{Whole: compiled.SpansLines()},
			best: ranking{wanted: q.Offset + size},
		})
	}
	var result Matches
	for _, s := range starts {
		indexed, err := job.search(s)
		if err != nil {
			return Matches{}, err
		}
		result.Indexed = result.Indexed || indexed
	}
	var rankings []*ranking
	for _, c := range job.counters {
		rankings = append(rankings, &c.best)
		result.TotalFiles += c.files
		result.TotalLines += c.lines
		result.Searched += c.searched
		result.Skipped.add(c.skipped)
	}
	best := ranking{wanted: q.Offset + size}
	best.merge(rankings)
	job.fillPage(&result, &best, size)
	if err := ctx.Err(); err != nil {
		return Matches{}, fault.From(err)
	}
	return result, nil
}

type grepJob struct {
	GrepQuery
	ctx      context.Context
	pattern  *pattern.Pattern
	counters []*counter
	// start and filter are those being searched.
	start  *start
	filter *filter

	seen, bytes atomic.Int64
}

func (j *grepJob) search(s *start) (indexed bool, err error) {
	j.start = s
	if j.filter, err = newFilter(s, "glob", j.Globs); err != nil {
		return false, err
	}
	if j.Index == nil || j.IncludeIgnored || s.entry.Kind != walk.Directory {
		return false, visit(j.ctx, s, j.counters)
	}
	return j.searchWithIndex(s)
}

// counter is one goroutine's share of a Grep.
type counter struct {
	job     *grepJob
	matcher *pattern.Matcher
	reader  scan.Reader

	best                   ranking
	files, lines, searched int
	skipped                Skipped
}

// Wants reports whether to search a file or enter a folder, and counts it if it is skipped.
func (c *counter) Wants(e walk.Entry) bool {
	return c.job.filter.wants(c.job.start, e) && c.skipped.admit(e)
}

func (c *counter) Visit(dir walk.Dir, e walk.Entry) bool {
	wanted := c.Wants(e)
	if wanted && e.Kind == walk.Regular {
		c.count(dir, index.Candidate{Rel: e.Rel})
	}
	return wanted
}

func (c *counter) Unreadable(rel string) { c.skipped.unreadable(c.job.start.path(rel)) }

// count searches a file of dir.
func (c *counter) count(dir walk.Dir, candidate index.Candidate) {
	c.job.seen.Add(1)
	_, name := walk.Split(candidate.Rel)
	file, err := dir.Open(name)
	if err != nil {
		c.skip(candidate.Rel, err)
		return
	}
	defer file.Close()
	c.job.bytes.Add(file.Size)
	lines := 0
	for part := range candidate.Parts(file.Info) {
		err := c.reader.Read(c.job.ctx, file, part, func(block scan.Block) bool {
			for range c.matcher.Lines(block.Text) {
				lines++
			}
			return true
		})
		if err != nil {
			c.skip(candidate.Rel, err)
			return
		}
	}
	if c.searched++; lines == 0 {
		return
	}
	c.files++
	c.lines += lines
	found := hit{path: c.job.start.path(candidate.Rel), rows: lines, lines: lines}
	if c.job.FilesOnly {
		found.rows = 1
	}
	c.best.add(found)
}

func (c *counter) skip(rel string, err error) {
	switch {
	case errors.Is(err, scan.ErrBinary):
		c.skipped.Binary++
	case errors.Is(err, scan.ErrTooLarge):
		c.skipped.TooLarge++
		c.skipped.name(c.job.start.path(rel))
	case !walk.Gone(err):
		c.Unreadable(rel)
	}
}
