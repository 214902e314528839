package search

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/search/walk"
)

// findOddEntries returns the entries below a start whose paths have one of oddCharacters.
func findOddEntries(ctx context.Context, s *start) []walk.Entry {
	finders := make([]*oddFinder, walk.Workers())
	for i := range finders {
		finders[i] = &oddFinder{}
	}
	_ = visit(ctx, s, finders) // the search that follows meets the same error, and reports it
	var entries []walk.Entry
	for _, f := range finders {
		entries = append(entries, f.entries...)
	}
	return entries
}

// oddFinder is one goroutine's share of findOddEntries.
type oddFinder struct{ entries []walk.Entry }

func (f *oddFinder) Visit(_ walk.Dir, e walk.Entry) bool {
	if strings.ContainsAny(e.Rel, oddCharacters) {
		f.entries = append(f.entries, e)
	}
	return !e.Ignored && !e.Secret
}

func (*oddFinder) Unreadable(string) {}

func (*oddFinder) OtherWorktree() {}
