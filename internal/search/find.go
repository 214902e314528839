package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/glob"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// FindQuery asks for the files whose name or path matches a glob.
type FindQuery struct {
	Starts []workspace.Path
	// Pattern matches names at any depth unless it has a slash. One that ends in a slash finds folders.
	Pattern string
	// Exclude holds globs of the same kind, for files and folders.
	Exclude []string
	// MaxDepth is 1 for a folder's own entries, and 0 for no limit.
	MaxDepth int
	// MaxResults is 200 if 0.
	Offset, MaxResults int
	IncludeIgnored     bool
	Progress           Progress
}

// ExtensionQuery asks for the files with an extension, whatever ignore files say.
type ExtensionQuery struct {
	Start workspace.Path
	// Extension is matched in any letter case. Its leading dot is optional, and commas separate several.
	Extension string
	// Exclude holds globs on the path below Start, if they have a *, and otherwise names at any depth.
	Exclude []string
	// MaxDepth is 1 for a folder's own entries, and 0 for no limit. MaxResults is 10 if 0.
	MaxDepth, MaxResults int
}

// Found is one page of sorted paths.
type Found struct {
	Paths []workspace.Path
	// Total counts the paths on all pages.
	Total int
	// DepthCut says that a folder was not entered because of MaxDepth.
	DepthCut bool
	// Skipped counts folders, and the files that would have matched.
	Skipped Skipped
	// Notes explain a result that may surprise.
	Notes []wording.Phrase
}

// Find returns the regular files that match a glob. If that matches only a folder, they are the files in it.
func Find(ctx context.Context, q FindQuery) (Found, error) {
	size, err := checkPage(q.Offset, q.MaxResults, 200)
	if err != nil {
		return Found{}, err
	}
	if err := cmp.Or(checkGlobCount(wording.Pattern, []string{q.Pattern}), checkGlobCount(wording.ExcludePatterns, q.Exclude)); err != nil {
		return Found{}, err
	}
	starts, err := locate(q.Starts, !q.IncludeIgnored)
	if err != nil {
		return Found{}, err
	}
	job := &findJob{maxDepth: q.MaxDepth, offset: q.Offset, size: size}
	defer q.Progress.follow(&job.seen)()
	selector := nameSelector{query: q}
	found, err := job.run(ctx, starts, selector.selection)
	if err == nil && found.Total == 0 && selector.metFolder.Load() {
		selector.withContents = true
		found, err = job.run(ctx, starts, selector.selection)
		found.Notes = append(found.Notes, wording.Plain("Only a folder has that name, so the files in it were listed. End the pattern in / for the folder itself."))
	} else if found.Total == 0 {
		found.Notes = append(found.Notes, wording.Plain(globRule(q.Pattern)))
	}
	return found, err
}

// nameSelector turns a FindQuery into selections.
type nameSelector struct {
	query FindQuery
	// withContents makes the name of a folder stand for the files in it.
	withContents bool
	// metFolder says that withContents would make a difference.
	metFolder atomic.Bool
}

func (n *nameSelector) selection(s *start) (selection, error) {
	patterns := globReader{start: s, argument: wording.Pattern}
	excluded := slices.Clone(n.query.Exclude)
	var globs, folderNames []pathGlob
	for i, pattern := range patterns.items(n.query.Pattern) {
		if _, negated := cutNegation(pattern); negated && i > 0 {
			excluded = append(excluded, pattern)
			continue
		}
		compile := patterns.compile
		if n.withContents {
			compile = patterns.compileWithContents
		}
		g, err := compile(pattern)
		if err != nil {
			return selection{}, err
		}
		globs = append(globs, g)
		if mayNameFolder(pattern) && !g.folderOnly {
			folderNames = append(folderNames, g)
		}
	}
	exclusions := globReader{start: s, argument: wording.ExcludePatterns}
	rest, err := exclusions.filter(excluded, true)
	return selection{
		matches: func(e walk.Entry) bool {
			isFolder := e.Kind == walk.Directory
			if isFolder && slices.ContainsFunc(folderNames, func(g pathGlob) bool { return g.matches(s, e) }) {
				n.metFolder.Store(true)
			}
			for i := range globs {
				if isFolder == globs[i].folderOnly && globs[i].matches(s, e) {
					return true
				}
			}
			return false
		},
		excludes: func(e walk.Entry) bool { return !rest.wants(e) },
	}, err
}

// FindByExtension returns the regular files that have an extension.
func FindByExtension(ctx context.Context, q ExtensionQuery) (Found, error) {
	var suffixes []string
	for extension := range strings.SplitSeq(q.Extension, ",") {
		suffix := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(extension), "*"), ".")
		if suffix == "" || strings.ContainsAny(suffix, `/\*`) {
			return Found{}, fault.New(fault.InvalidArgument, "%s must be an ending of a name, such as go or d.ts.", wording.Extension)
		}
		suffixes = append(suffixes, "."+strings.ToLower(glob.Composed(suffix)))
	}
	size, err := checkPage(0, q.MaxResults, 10)
	if err != nil {
		return Found{}, err
	}
	if err := checkGlobCount(wording.ExcludePatterns, q.Exclude); err != nil {
		return Found{}, err
	}
	starts, err := locate([]workspace.Path{q.Start}, false)
	if err != nil {
		return Found{}, err
	}
	job := &findJob{maxDepth: q.MaxDepth, size: size}
	return job.run(ctx, starts, func(s *start) (selection, error) {
		excludes, err := compileExtensionExcludes(s, q.Exclude)
		return selection{
			matches: func(e walk.Entry) bool {
				name := strings.ToLower(glob.Composed(e.Name))
				return e.Kind != walk.Directory && slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
			},
			excludes: func(e walk.Entry) bool {
				return slices.ContainsFunc(excludes, func(g pathGlob) bool { return g.matchesPath(s.below(e), e) })
			},
		}, err
	})
}

func compileExtensionExcludes(s *start, lists []string) ([]pathGlob, error) {
	reader := globReader{start: s, argument: wording.ExcludePatterns}
	var sources []string
	for _, list := range lists {
		for _, pattern := range reader.items(list) {
			pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
			folder, isContents := strings.CutSuffix(pattern, "/**")
			switch {
			case pattern == "":
			case !strings.Contains(pattern, "*"):
				sources = append(sources, "**/"+escape(pattern, `\[]{}?`))
			case isContents:
				sources = append(sources, "/"+pattern, "/"+folder+"/") // spares walking a folder to exclude all that is in it
			default:
				sources = append(sources, "/"+pattern)
			}
		}
	}
	var globs []pathGlob
	for _, source := range sources {
		g, err := reader.compile(source)
		if err != nil {
			return nil, err
		}
		globs = append(globs, g)
	}
	return globs, nil
}

// selection says what a find is after, below one start.
type selection struct{ matches, excludes func(walk.Entry) bool }

type findJob struct {
	maxDepth, offset, size int
	seen                   atomic.Int64
}

func (j *findJob) run(ctx context.Context, starts []*start, selectFor func(*start) (selection, error)) (Found, error) {
	if j.maxDepth < 0 {
		return Found{}, fault.New(fault.InvalidArgument, "%s is %d, but must be at least 1.", wording.MaxDepth, j.maxDepth)
	}
	var found Found
	var rankings []*ranking
	best := ranking{wanted: j.offset + j.size}
	for _, s := range starts {
		selected, err := selectFor(s)
		if err != nil {
			return Found{}, err
		}
		finders := make([]*finder, walk.Workers())
		for i := range finders {
			finders[i] = &finder{job: j, start: s, selection: selected, best: ranking{wanted: best.wanted}}
		}
		if err := visit(ctx, s, finders); err != nil {
			return Found{}, err
		}
		for _, f := range finders {
			rankings = append(rankings, &f.best)
			found.Total += f.Total
			found.DepthCut = found.DepthCut || f.DepthCut
			found.Skipped.add(f.Skipped)
		}
	}
	best.merge(rankings)
	hits, _ := best.from(j.offset)
	for _, h := range hits {
		found.Paths = append(found.Paths, h.path)
	}
	return found, nil
}

// finder is one goroutine's share of a find.
type finder struct {
	Found
	selection
	job   *findJob
	start *start
	best  ranking
}

func (f *finder) Visit(_ walk.Dir, e walk.Entry) bool {
	isFolder, matches := e.Kind == walk.Directory, f.matches(e)
	if !isFolder {
		f.job.seen.Add(1)
	}
	if !isFolder && !matches || f.excludes(e) || !f.Skipped.admit(e) {
		return false
	}
	if matches {
		f.Total++
		f.best.add(hit{path: f.start.path(e.Rel), rows: 1})
	}
	if isFolder && strings.Count(f.start.below(e), "/")+1 == f.job.maxDepth {
		f.DepthCut = true
		return false
	}
	return isFolder
}

func (f *finder) Unreadable(rel string) { f.Skipped.unreadable(f.start.path(rel)) }

func (f *finder) OtherWorktree() { f.Skipped.Worktrees++ }
