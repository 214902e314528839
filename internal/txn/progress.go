package txn

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Progress says how far a change or a recovery has come. The zero Progress says that it has ended,
// or is waiting for a person.
type Progress struct {
	// Stage is what is being done, such as "Writing".
	Stage string
	// Done and Total count files and folders. Total is 0 if it is not known.
	Done, Total int
}

// meter reports the progress of one stage. It may be advanced from several goroutines.
type meter struct {
	report func(Progress)
	stage  string
	total  int
	done   atomic.Int64
}

func (e *Engine) startStage(stage string, total int) *meter {
	m := &meter{report: e.Progress, stage: stage, total: total}
	m.report(Progress{Stage: stage, Total: total})
	return m
}

func (e *Engine) endStages() { e.Progress(Progress{}) }

func (m *meter) advance() { m.report(Progress{m.stage, int(m.done.Add(1)), m.total}) }

// itemsPerWorker is how many files make it worth starting another goroutine.
const itemsPerWorker = 16

// inParallel runs work on each item, on all processors if there are many. It stops early at a
// failure, and returns that of the first item that failed.
func inParallel[T any](items []T, work func(T) error) error {
	return withWorkers(min(runtime.GOMAXPROCS(0), len(items)/itemsPerWorker), items, work)
}

func withWorkers[T any](workers int, items []T, work func(T) error) error {
	// Neighbours tend to share a folder, whose lock in the kernel would make two workers take turns.
	batch := max(1, min(itemsPerWorker, len(items)/(4*max(workers, 1))))
	failures := make([]error, len(items))
	var next atomic.Int64
	var failed atomic.Bool
	drain := func() {
		for !failed.Load() {
			start := int(next.Add(int64(batch))) - batch
			if start >= len(items) {
				return
			}
			for i := start; i < min(start+batch, len(items)); i++ {
				failures[i] = work(items[i])
				if failures[i] != nil {
					failed.Store(true)
					return
				}
			}
		}
	}
	var others sync.WaitGroup
	for range workers - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
	return cmp.Or(failures...)
}
