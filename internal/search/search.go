// Package search lists folders, finds files by name and searches their text.
//
// Results are sorted by path and paged, with the totals before paging. No link is followed,
// denied paths and stores such as .git are never shown, and secrets are shown by List alone.
package search

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// maxPage is the largest offset, and the most results on one page.
const maxPage = 1_000_000

const (
	maxStarts        = 10_000
	maxExamples      = 5
	progressInterval = 250 * time.Millisecond
)

// Skipped counts what a search left out, by reason. A folder that was not entered counts once.
type Skipped struct {
	Ignored    int // by an ignore file
	Worktrees  int // linked ones, inside the folder that was searched
	Secret     int
	Links      int
	Special    int // FIFOs, sockets and devices
	Binary     int
	TooLarge   int // a line, or for a multiline search the file, is over MaxText
	Unreadable int
	// Examples names the first few of the too large and the unreadable.
	Examples []workspace.Path
}

func (s *Skipped) add(other Skipped) {
	s.Ignored += other.Ignored
	s.Worktrees += other.Worktrees
	s.Secret += other.Secret
	s.Links += other.Links
	s.Special += other.Special
	s.Binary += other.Binary
	s.TooLarge += other.TooLarge
	s.Unreadable += other.Unreadable
	s.name(other.Examples...)
}

func (s *Skipped) unreadable(path workspace.Path) {
	s.Unreadable++
	s.name(path)
}

func (s *Skipped) name(paths ...workspace.Path) {
	s.Examples = append(s.Examples, paths...)
	slices.SortFunc(s.Examples, comparePaths)
	s.Examples = s.Examples[:min(len(s.Examples), maxExamples)]
}

// admit reports whether a search may use an entry, and counts it if not.
func (s *Skipped) admit(e walk.Entry) bool {
	switch {
	case e.Ignored:
		s.Ignored++
	case e.Secret:
		s.Secret++
	case e.Kind == walk.Link:
		s.Links++
	case e.Kind == walk.Special:
		s.Special++
	default:
		return true
	}
	return false
}

func comparePaths(a, b workspace.Path) int {
	if a.Root == b.Root {
		return strings.Compare(a.Rel, b.Rel)
	}
	return cmp.Or(strings.Compare(a.Root.Dir+"/", b.Root.Dir+"/"), strings.Compare(a.Rel, b.Rel))
}

// checkPage validates paging arguments and returns the size of the page, which is fallback for 0.
func checkPage(offset, maxResults, fallback int) (int, error) {
	if offset < 0 || offset > maxPage {
		return 0, fault.New(fault.InvalidArgument, "%s is %d, but must be from 0 to %d.", wording.Offset, offset, maxPage).Try("narrow the search to reach later results")
	}
	if maxResults < 0 {
		return 0, fault.New(fault.InvalidArgument, "%s is %d, but must be at least 1.", wording.MaxResults, maxResults)
	}
	return min(cmp.Or(maxResults, fallback), maxPage), nil
}

// start is a path that a caller named.
type start struct {
	walk.Scope
	entry walk.Entry
	// others holds the starts that lie below this one, which it leaves to them.
	others []string
}

func (s *start) path(rel string) workspace.Path { return workspace.Path{Root: s.Root, Rel: rel} }

// below returns an entry's path as seen from the start, or its name if it is the start.
func (s *start) below(e walk.Entry) string {
	if e.Rel == s.Rel {
		return e.Name
	}
	return walk.Below(s.Rel, e.Rel)
}

// locate checks the starts of a search, and sees to it that nothing is reached from two of them.
func locate(paths []workspace.Path, useIgnores bool) ([]*start, error) {
	if len(paths) > maxStarts {
		return nil, fault.New(fault.InvalidArgument, "%d paths are named, and the limit is %d.", len(paths), maxStarts).Try("name their folder, with a %s", wording.Glob)
	}
	absolute := make([]string, len(paths))
	for i, path := range paths {
		absolute[i] = path.Abs()
	}
	var starts []*start
	for i, path := range paths {
		if slices.Contains(absolute[:i], absolute[i]) {
			continue
		}
		scope, entry, err := walk.Locate(path, useIgnores)
		if err != nil {
			return nil, err
		}
		if err := path.CheckRead(entry.Kind == walk.Directory); err != nil {
			return nil, err
		}
		starts = append(starts, &start{Scope: scope, entry: entry, others: nested(path, absolute)})
	}
	return starts, nil
}

// nested returns those of some absolute paths that lie below outer, relative to outer's root.
func nested(outer workspace.Path, paths []string) []string {
	var inside []string
	outerAbs := outer.Abs()
	for _, path := range paths {
		if rel, ok := workspace.Below(outerAbs, path); ok && rel != "." {
			inside = append(inside, walk.Join(outer.Rel, filepath.ToSlash(rel)))
		}
	}
	return inside
}

// visit shows the visitors a start that is a file, or everything below one that is a folder.
func visit[V walk.Visitor](ctx context.Context, s *start, visitors []V) error {
	if s.entry.Kind == walk.Directory {
		if err := walk.Walk(ctx, s.Scope, visitors); err != nil {
			return fault.System(err, "search", s.path(s.Rel).String())
		}
		return nil
	}
	var cursor walk.Cursor
	defer cursor.Close()
	folder, _ := walk.Split(s.Rel)
	dir, err := cursor.Dir(s.Root, folder)
	if err == nil {
		visitors[0].Visit(dir, s.entry)
		err = ctx.Err()
	}
	if err != nil {
		return fault.System(err, "search", s.path(s.Rel).String())
	}
	return nil
}

// Progress is told, a few times a second during a long search, how many files it has looked at.
// Calls come one at a time from another goroutine, and none comes after the search has returned.
type Progress func(files int)

// follow reports the counter until stop is called.
func (p Progress) follow(files *atomic.Int64) (stop func()) {
	if p == nil {
		return func() {}
	}
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-ticks:
				p(int(files.Load()))
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
	}
}
