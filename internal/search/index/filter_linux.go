//go:build !portable

package index

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/search/pattern"
)

const (
	gramSize = 4
	// The sizes of a filter, in bytes.
	minFilter = 8
	maxFilter = 16 << 10
	// maxFill is the share of set bits, in percent, up to which a filter is halved.
	maxFill = 28

	// Testing more than these would reject little more.
	maxClauses = 8
	maxGrams   = 48
)

// filter has a bit set for each run of four bytes in a text, whatever its letter case. Its size is
// a power of two. A nil filter rules out nothing.
type filter []byte

// gram hashes four bytes. Setting their case bit also merges some punctuation, which does no harm.
func gram(four uint32) uint32 { return uint32(uint64(four|0x20202020) * 0x9e3779b97f4a7c15 >> 40) }

// filterMaker holds the space in which a filter is made.
type filterMaker struct {
	// marks has a byte for each bit, since setting a byte does not wait on the write before it.
	marks [8 * maxFilter]byte
}

// make returns the smallest filter for text that is not too full.
func (m *filterMaker) make(text []byte) filter {
	for _, odd := range pattern.FoldsToASCII() {
		if bytes.Contains(text, []byte(odd)) {
			return nil
		}
	}
	size := min(max(1<<bits.Len(uint(len(text)/4)), minFilter), maxFilter)
	mask := uint32(8*size - 1)
	for rest := text; len(rest) >= gramSize; rest = rest[1:] {
		m.marks[gram(binary.LittleEndian.Uint32(rest))&mask%uint32(len(m.marks))] = 1
	}
	f := make(filter, size)
	for i := range f {
		f[i] = byte(binary.LittleEndian.Uint64(m.marks[8*i:]) * 0x0102040810204080 >> 56) // gathers eight low bits
	}
	clear(m.marks[:8*size])
	for len(f) > minFilter && f.halve() {
		f = f[:len(f)/2]
	}
	return f
}

// halve merges the second half into the first, unless that would be too full.
func (f filter) halve() bool {
	half, set := len(f)/2, 0
	merged := func(i int) uint64 { return binary.LittleEndian.Uint64(f[i:]) | binary.LittleEndian.Uint64(f[half+i:]) }
	for i := 0; i < half; i += 8 {
		set += bits.OnesCount64(merged(i))
	}
	if 100*set > maxFill*8*half {
		return false
	}
	for i := 0; i < half; i += 8 {
		binary.LittleEndian.PutUint64(f[i:], merged(i))
	}
	return true
}

// bit has the gram's bit as its lowest.
func (f filter) bit(gram uint32) byte { return f[int(gram>>3)&(len(f)-1)] >> (gram & 7) }

func (f filter) hasAll(grams []uint32) bool {
	if f == nil {
		return true
	}
	// Each look is likely to miss the cache, so make four at a time.
	for ; len(grams) >= 4; grams = grams[4:] {
		if f.bit(grams[0])&f.bit(grams[1])&f.bit(grams[2])&f.bit(grams[3])&1 == 0 {
			return false
		}
	}
	all := byte(1)
	for _, g := range grams {
		all &= f.bit(g)
	}
	return all != 0
}

// query is a pattern's clauses as grams: a match has all the grams of some needle of every clause.
type query struct {
	clauses                   [][][]uint32
	spansLines, needsEncoding bool
}

func newQuery(p *pattern.Pattern) query {
	q := query{spansLines: p.SpansLines(), needsEncoding: p.NeedsEncoding()}
	for _, clause := range p.Clauses() {
		needles := make([][]uint32, len(clause))
		for i, needle := range clause {
			needles[i] = gramsOf(needle.Text)
		}
		if len(q.clauses) < maxClauses && !slices.ContainsFunc(needles, func(grams []uint32) bool { return grams == nil }) {
			q.clauses = append(q.clauses, needles)
		}
	}
	return q
}

// gramsOf leaves out grams with an LF, which may be a CRLF in the file, or the end of a block.
// Neighbouring grams tend to occur together, so they are tested far apart.
func gramsOf(needle string) []uint32 {
	var grams []uint32
	for _, first := range [gramSize]int{0, 2, 1, 3} {
		for at := first; at+gramSize <= len(needle) && len(grams) < maxGrams; at += gramSize {
			if four := needle[at : at+gramSize]; !strings.Contains(four, "\n") {
				grams = append(grams, gram(binary.LittleEndian.Uint32([]byte(four))))
			}
		}
	}
	return grams
}

// allows reports whether a match can lie within one block.
func (q *query) allows(f filter) bool {
	for _, needles := range q.clauses {
		if !slices.ContainsFunc(needles, f.hasAll) {
			return false
		}
	}
	return true
}

// allowsAcross reports whether a match can lie in the blocks taken together.
func (q *query) allowsAcross(blocks []block) bool {
	present := func(grams []uint32) bool {
		for i := range grams {
			if !slices.ContainsFunc(blocks, func(b block) bool { return b.filter.hasAll(grams[i : i+1]) }) {
				return false
			}
		}
		return true
	}
	for _, needles := range q.clauses {
		if !slices.ContainsFunc(needles, present) {
			return false
		}
	}
	return true
}
