package search

import (
	"slices"
	"sync"

	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/workspace"
)

// hit is a path that takes up a number of rows in a result.
type hit struct {
	path workspace.Path
	rows int
	// lines is the number of matching lines in it, and form the way in which it was read, for Grep.
	lines int
	form  scan.Form
}

// ranking keeps the hits that make up the first rows of a result, out of any number in any order.
type ranking struct {
	wanted int // rows
	added  int // rows so far; until they exceed the wanted ones there is nothing to trim
	hits   []hit
	kept   int  // how many hits the last trim left
	full   bool // those hits fill the wanted rows, so none that sorts after them matters
}

func (r *ranking) add(h hit) {
	if r.full && comparePaths(h.path, r.hits[r.kept-1].path) > 0 {
		return
	}
	r.hits, r.added = append(r.hits, h), r.added+h.rows
	if r.added > r.wanted && len(r.hits) > 2*r.kept+256 {
		r.trim()
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.hits, func(a, b hit) int { return comparePaths(a.path, b.path) })
	rows := 0
	for r.kept = 0; r.kept < len(r.hits) && rows < r.wanted; r.kept++ {
		rows += r.hits[r.kept].rows
	}
	r.hits, r.full = r.hits[:r.kept], rows >= r.wanted
}

// merge adds the hits of the workers' rankings. It sorts them side by side.
func (r *ranking) merge(others []*ranking) {
	var sorting sync.WaitGroup
	for _, other := range others {
		sorting.Go(other.trim)
	}
	sorting.Wait()
	for _, other := range others {
		a, b := r.hits, other.hits
		r.hits = make([]hit, 0, len(a)+len(b))
		for len(a) > 0 && len(b) > 0 {
			if comparePaths(a[0].path, b[0].path) > 0 {
				a, b = b, a
			}
			r.hits, a = append(r.hits, a[0]), a[1:]
		}
		r.hits = append(append(r.hits, a...), b...)
	}
}

// from returns the sorted hits that reach past an offset, and how many rows of the first lie before it.
func (r *ranking) from(offset int) (hits []hit, before int) {
	r.trim()
	hits = r.hits
	for len(hits) > 0 && hits[0].rows <= offset {
		offset -= hits[0].rows
		hits = hits[1:]
	}
	return hits, offset
}
