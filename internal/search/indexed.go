package search

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/index"
	"github.com/filewright/filewright/internal/search/walk"
)

// defaultIndexMemory is what an Index holds at most, unless told otherwise.
const defaultIndexMemory = 224 << 20

// A scan of less than this is quick enough without an index.
const (
	largeTreeFiles = 2000
	largeTreeBytes = 32 << 20
)

// Index speeds up repeated Greps in a process that lives on. It is safe for concurrent use.
// It does nothing until a Grep that is given it has scanned a large tree; that root is then
// indexed in the background.
type Index struct {
	inner *index.Index
	// minFiles and minBytes say what a large tree is.
	minFiles, minBytes int64
}

// IndexStatus describes an Index.
type IndexStatus = index.Status

// NewIndex returns an index that holds at most so many bytes, or defaultIndexMemory for 0.
func NewIndex(memory int64) *Index {
	return &Index{index.New(cmp.Or(memory, defaultIndexMemory)), largeTreeFiles, largeTreeBytes}
}

// Status describes the index.
func (x *Index) Status() IndexStatus { return x.inner.Status() }

// Close stops the background work and frees the index. Greps that are given it afterwards scan.
func (x *Index) Close() { x.inner.Close() }

func (j *grepJob) searchWithIndex(s *start) (indexed bool, err error) {
	first := j.counters[0]
	selection, ok := j.Index.inner.Select(j.ctx, s.path(s.Rel), j.pattern, first)
	if !ok {
		files, bytes := j.seen.Load(), j.bytes.Load()
		err := visit(j.ctx, s, j.counters)
		if err == nil && (j.seen.Load()-files >= j.Index.minFiles || j.bytes.Load()-bytes >= j.Index.minBytes) {
			j.Index.inner.Build(s.Root)
		}
		return false, err
	}
	first.Searched += selection.Cleared
	first.Skipped.Binary += selection.Binary
	j.seen.Add(int64(selection.Cleared + selection.Binary))
	j.countCandidates(selection.Candidates)
	for _, scope := range selection.Unwatched {
		if err := walk.Walk(j.ctx, scope, j.counters); j.ctx.Err() != nil {
			return false, fault.From(j.ctx.Err())
		} else if err != nil {
			first.skip(scope.Rel, err)
		}
	}
	return true, nil
}

func (j *grepJob) countCandidates(candidates []index.Candidate) {
	// Neighbours share folders, so each goroutine takes several at a time.
	batch := int64(min(1+len(candidates)/(8*len(j.counters)), 32))
	var taken atomic.Int64
	var running sync.WaitGroup
	for _, c := range j.counters[:min(len(j.counters), len(candidates))] {
		running.Go(func() {
			var cursor walk.Cursor
			defer cursor.Close()
			for j.ctx.Err() == nil {
				end := int(taken.Add(batch))
				from := end - int(batch)
				if from >= len(candidates) {
					return
				}
				for _, candidate := range candidates[from:min(end, len(candidates))] {
					folder, _ := walk.Split(candidate.Rel)
					if dir, err := cursor.Dir(j.start.Root, folder); err != nil {
						c.skip(candidate.Rel, err)
					} else {
						c.count(dir, candidate)
					}
				}
			}
		})
	}
	running.Wait()
}
