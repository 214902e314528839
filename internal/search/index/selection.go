// Package index keeps a picture of a root's folders, and a filter of the text in each file, so that
// a search reads only the files that can match. It narrows the candidates and decides nothing else.
//
// It is used only while it is provably current: every folder is watched before it is listed, and the
// events are drained before every search. What cannot be watched is handed back to be scanned.
package index

import (
	"iter"

	"github.com/filewright/filewright/internal/search/scan"
	"github.com/filewright/filewright/internal/search/walk"
)

// Visitor is asked about entries as in a walk. It must not call the index.
type Visitor interface {
	// Wants reports whether to search a file or enter a folder. It wants nothing secret or ignored.
	Wants(e walk.Entry) bool
	Unreadable(rel string)
	OtherWorktree()
}

// Selection is what is left to do for a search.
type Selection struct {
	// Candidates come folder by folder.
	Candidates []Candidate
	// Unwatched are folders about which the index knows nothing.
	Unwatched []walk.Scope
	// Cleared counts the text files that cannot match, and Binary the binary files.
	Cleared, Binary int
}

// Candidate is a file to search.
type Candidate struct {
	Rel string
	// parts, if not nil, are the only places that can match while the file is as indexed.
	parts   []scan.Range
	indexed walk.Info
}

// Parts yields the ranges to search, given the metadata of the opened file.
func (c *Candidate) Parts(now walk.Info) iter.Seq[scan.Range] {
	return func(yield func(scan.Range) bool) {
		if c.parts == nil || now != c.indexed {
			yield(scan.All())
			return
		}
		for _, part := range c.parts {
			if !yield(part) {
				return
			}
		}
	}
}

// Status describes an index.
type Status struct {
	// Roots counts the roots that have an index.
	Roots int
	// Building says that work is going on in the background.
	Building bool
	// Bytes is the memory charged against the limit.
	Bytes int64
}
