package search

import (
	"slices"

	"github.com/filewright/filewright/internal/workspace"
)

// hit is a path that takes up a number of rows in a result.
type hit struct {
	path workspace.Path
	rows int
	// lines is the number of matching lines in it, for Grep.
	lines int
}

// ranking keeps the hits that make up the first rows of a result, out of any number in any order.
type ranking struct {
	wanted int // rows
	hits   []hit
	kept   int  // how many hits the last trim left
	full   bool // those hits fill the wanted rows, so none that sorts after them matters
}

func (r *ranking) add(h hit) {
	if r.full && comparePaths(h.path, r.hits[r.kept-1].path) > 0 {
		return
	}
	if r.hits = append(r.hits, h); len(r.hits) > 2*r.kept+256 {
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

// merge adds the hits of another ranking.
func (r *ranking) merge(other *ranking) { r.hits = append(r.hits, other.hits...) }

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
