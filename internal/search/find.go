package search

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/walk"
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
	// Extension is matched in any letter case. Its leading dot is optional.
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
}

// Find returns the regular files that match a glob.
func Find(ctx context.Context, q FindQuery) (Found, error) {
	size, err := checkPage(q.Offset, q.MaxResults, 200)
	if err != nil {
		return Found{}, err
	}
	starts, err := locate(q.Starts, !q.IncludeIgnored)
	if err != nil {
		return Found{}, err
	}
	job := &findJob{maxDepth: q.MaxDepth, offset: q.Offset, size: size}
	defer q.Progress.follow(&job.seen)()
	return job.run(ctx, starts, func(s *start) (selection, error) {
		pattern, err := compileGlob("pattern", withinRoot(s, q.Pattern))
		if err != nil {
			return selection{}, err
		}
		rest, err := newFilter(s, "excludePatterns", excluding(q.Exclude))
		return selection{
			matches: func(e walk.Entry) bool {
				return (e.Kind == walk.Directory) == pattern.folderOnly && pattern.matches(s, e)
			},
			excludes: func(e walk.Entry) bool { return !rest.wants(s, e) },
		}, err
	})
}

// FindByExtension returns the regular files that have an extension.
func FindByExtension(ctx context.Context, q ExtensionQuery) (Found, error) {
	suffix := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(q.Extension), "*"), "."))
	if suffix == "" || strings.ContainsAny(suffix, `/\*`) {
		return Found{}, fault.New(fault.InvalidArgument, "extension must be one ending of a name, such as go or d.ts.")
	}
	suffix = "." + suffix
	size, err := checkPage(0, q.MaxResults, 10)
	if err != nil {
		return Found{}, err
	}
	excludes, err := compileExtensionExcludes(q.Exclude)
	if err != nil {
		return Found{}, err
	}
	starts, err := locate([]workspace.Path{q.Start}, false)
	if err != nil {
		return Found{}, err
	}
	job := &findJob{maxDepth: q.MaxDepth, size: size}
	return job.run(ctx, starts, func(s *start) (selection, error) {
		return selection{
			matches: func(e walk.Entry) bool {
				return e.Kind != walk.Directory && strings.HasSuffix(strings.ToLower(e.Name), suffix)
			},
			excludes: func(e walk.Entry) bool {
				return slices.ContainsFunc(excludes, func(g pathGlob) bool { return g.matchesPath(s.below(e), e) })
			},
		}, nil
	})
}

func compileExtensionExcludes(patterns []string) ([]pathGlob, error) {
	if err := checkGlobCount("excludePatterns", patterns); err != nil {
		return nil, err
	}
	var globs []pathGlob
	for _, pattern := range patterns {
		if pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"); pattern == "" {
			continue
		}
		sources := []string{"/" + pattern}
		if !strings.Contains(pattern, "*") {
			sources[0] = "**/" + strings.ReplaceAll(escapeBrackets(pattern), "?", `\?`)
		} else if folder, ok := strings.CutSuffix(pattern, "/**"); ok {
			sources = append(sources, "/"+folder+"/") // spares walking a folder to exclude all that is in it
		}
		for _, source := range sources {
			g, err := compileGlob("excludePatterns", source)
			if err != nil {
				return nil, err
			}
			globs = append(globs, g)
		}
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
		return Found{}, fault.New(fault.InvalidArgument, "maxDepth is %d, but must be at least 1.", j.maxDepth)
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
