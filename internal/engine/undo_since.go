package engine

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/txn"
)

// UndoSinceRequest selects the changes to revert.
type UndoSinceRequest struct {
	Since  time.Time
	DryRun bool
	// Each, if set, gets each undo as soon as it is made.
	Each func(undo *Change)
}

// UndoSince reverts each change since a time on its own, newest first, and stops at the first that cannot
// be. It returns those that it has reverted and those that are left, also along with an error.
func (e *Engine) UndoSince(ctx context.Context, req UndoSinceRequest) (undone, left []Record, _ error) {
	// Passing over a damaged record would report as taken back what still stands.
	page, err := e.listChanges(ctx, HistoryRequest{Since: req.Since, MaxResults: math.MaxInt}, true)
	if err != nil {
		return nil, nil, err
	}
	standing := stillStanding(page.Records)
	if req.DryRun {
		return nil, standing, nil
	}
	for i, record := range standing {
		undo, err := e.Undo(ctx, UndoRequest{ID: string(record.ID)})
		if err != nil {
			return standing[:i], standing[i:], err
		}
		if req.Each != nil {
			req.Each(undo)
		}
	}
	return standing, nil, nil
}

// stillStanding returns what must be undone to take back all the records, newest first like them. A change
// and its undo cancel out, unless something between them concerns their paths.
func stillStanding(records []Record) (standing []Record) {
	for _, record := range withIdleUndos(records) {
		i, found := slices.BinarySearchFunc(standing, record.Undoes, func(earlier Record, id history.ID) int { return cmp.Compare(earlier.ID, id) })
		if found && !slices.ContainsFunc(standing[i+1:], concerning(standing[i], record)) {
			standing = slices.Delete(standing, i, i+1)
		} else {
			standing = append(standing, record)
		}
	}
	slices.Reverse(standing)
	return standing
}

// withIdleUndos returns the records oldest first, with the undos that found nothing to do. Those have no
// path and so are not listed, but they keep their change from being undone again.
func withIdleUndos(records []Record) []Record {
	all, listed := slices.Clone(records), map[history.ID]bool{"": true}
	for _, record := range records {
		listed[record.ID] = true
	}
	for _, record := range records {
		if undo := history.ID(record.UndoneBy); !listed[undo] {
			all = append(all, Record{Change: Change{ID: undo, Undoes: record.ID}, Time: record.Time, Operation: txn.UndoLabel})
		}
	}
	slices.SortFunc(all, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// concerning returns a test for whether a record has a path that is one of theirs, or lies above or below one.
func concerning(records ...Record) func(Record) bool {
	own, ownOrAbove := map[string]bool{}, map[string]bool{}
	for _, record := range records {
		for _, name := range pathsOf(record) {
			own[name] = true
			for ; !ownOrAbove[name]; name = filepath.Dir(name) {
				ownOrAbove[name] = true
			}
		}
	}
	return func(other Record) bool {
		return slices.ContainsFunc(pathsOf(other), func(name string) bool {
			found := ownOrAbove[name]
			for ; !found && name != filepath.Dir(name); name = filepath.Dir(name) {
				found = own[name]
			}
			return found
		})
	}
}

func pathsOf(record Record) (paths []string) {
	for _, file := range record.Files {
		paths = append(paths, filepath.Clean(file.Path))
		if file.From != "" {
			paths = append(paths, filepath.Clean(file.From))
		}
	}
	return paths
}
