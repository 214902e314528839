package substring

import (
	"math/bits"
	"slices"
	"strings"
)

const (
	// gramSize is the length of the pieces, or grams, by which a text is indexed.
	gramSize = 6
	// scansBeforeIndex is about the number of scans that cost as much as building the index.
	scansBeforeIndex = 64
	// maxIndexed bounds the index, which takes up to eight bytes for each byte of text.
	maxIndexed = 32 << 20
)

// Searcher is [Find] for a text that is searched again and again, as by the hunks of a long patch.
// After some scans it builds an index, so that a thousand searches do not cost a thousand scans.
type Searcher struct {
	Text    string
	scanned int // bytes
	// offsets holds the offset of every gram, grouped by hash and ascending within a group.
	// Group h is offsets[groups[h]:groups[h+1]].
	offsets, groups []int32
	hashBits        int
}

// Find returns the first offsets, up to limit of them, of the copies of part within Text[from:to].
func (s *Searcher) Find(part string, from, to, limit int) []int {
	if hits, ok := s.lookUp(part, from, to, limit); ok {
		return hits
	}
	s.scanned += to - from
	hits := Find(s.Text[from:to], part, limit)
	for i := range hits {
		hits[i] += from
	}
	return hits
}

// lookUp tries the places of the rarest gram of part. It fails where a scan is cheaper.
func (s *Searcher) lookUp(part string, from, to, limit int) (hits []int, ok bool) {
	worthAnIndex := s.scanned > scansBeforeIndex*len(s.Text) && len(s.Text) <= maxIndexed
	if !worthAnIndex || len(part) < gramSize || len(part) > to-from {
		return nil, false
	}
	if s.groups == nil {
		s.build()
	}
	rarest, rarestAt := s.group(part), 0
	for at := 1; at+gramSize <= len(part) && len(rarest) > 1; at++ {
		if group := s.group(part[at:]); len(group) < len(rarest) {
			rarest, rarestAt = group, at
		}
	}
	if len(rarest)*len(part) > to-from {
		return nil, false
	}
	first, _ := slices.BinarySearch(rarest, int32(from+rarestAt))
	for _, offset := range rarest[first:] {
		start := int(offset) - rarestAt
		if start+len(part) > to || len(hits) == limit {
			break
		}
		if strings.HasPrefix(s.Text[start:], part) {
			hits = append(hits, start)
		}
	}
	return hits, true
}

// group returns the offsets of the grams that hash as the one at the start of gram does.
func (s *Searcher) group(gram string) []int32 {
	h := s.hash(gram)
	return s.offsets[s.groups[h]:s.groups[h+1]]
}

func (s *Searcher) hash(gram string) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15 // spreads the bits upward
	var packed uint64
	for i := range gramSize {
		packed = packed<<8 | uint64(gram[i])
	}
	return packed * goldenRatio >> (64 - s.hashBits)
}

// build sorts the grams into their groups by counting.
func (s *Searcher) build() {
	grams := len(s.Text) - gramSize + 1
	s.hashBits = max(1, bits.Len(uint(grams))-1)
	s.offsets, s.groups = make([]int32, grams), make([]int32, 1<<s.hashBits+1)
	for at := range grams {
		s.groups[s.hash(s.Text[at:])]++
	}
	for h := 1; h < len(s.groups); h++ {
		s.groups[h] += s.groups[h-1]
	}
	// Each entry now marks the end of its group, and moves to the start as the group fills.
	for at := grams - 1; at >= 0; at-- {
		h := s.hash(s.Text[at:])
		s.groups[h]--
		s.offsets[s.groups[h]] = int32(at)
	}
}
