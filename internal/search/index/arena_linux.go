//go:build !portable

package index

import (
	"math/bits"

	"golang.org/x/sys/unix"
)

// arena holds filters outside the Go heap, where the collector's headroom would double their cost.
// Their sizes are powers of two, so a freed one fits the next of its size exactly.
type arena struct {
	budget *budget
	mapped []byte
	used   int
	free   [bits.UintSize][][]byte // by the logarithm of the size
}

func newArena(b *budget) (*arena, error) {
	mapped, err := unix.Mmap(-1, 0, int(b.limit), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, err
	}
	_ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) // only a hint: a search touches every page once
	return &arena{budget: b, mapped: mapped}, nil
}

// store returns a copy of a filter, or nil if there is no room.
func (a *arena) store(f filter) filter {
	var room []byte
	free := &a.free[bits.Len(uint(len(f)))]
	switch n := len(*free); {
	case n > 0:
		room, *free = (*free)[n-1], (*free)[:n-1]
	// The last sixteenth is kept for listings, since a folder that does not fit costs far more to scan.
	case a.budget.used.Load() < a.budget.limit-a.budget.limit/16 && a.budget.take(int64(len(f))):
		room, a.used = a.mapped[a.used:a.used+len(f)], a.used+len(f)
	}
	copy(room, f)
	return room
}

func (a *arena) release(f filter) {
	if f != nil {
		free := &a.free[bits.Len(uint(len(f)))]
		*free = append(*free, f)
	}
}

func (a *arena) close() {
	a.budget.give(int64(a.used))
	_ = unix.Munmap(a.mapped) // fails only for a mapping that is not one
}
