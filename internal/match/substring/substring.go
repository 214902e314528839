// Package substring finds every copy of a string in another, in linear time even where the text
// repeats itself. strings.Index alone takes quadratic time on a file of identical lines.
package substring

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// Find returns the first offsets, up to limit of them, at which s holds part. Copies may overlap.
// part must not be empty.
func Find(s, part string, limit int) []int {
	var hits []int
	for from, rarest := 0, rarestByte(s, part); len(hits) < limit; {
		at := index(s[from:], part, rarest)
		if at < 0 {
			break
		}
		at += from
		hits = append(hits, at)
		if n := len(hits); n > 1 && at-hits[n-2] <= len(part)/2 {
			// The text repeats here, as "abab" does in "abababab": each further period is one more hit.
			period := part[len(part)-(at-hits[n-2]):]
			for len(hits) < limit && strings.HasPrefix(s[at+len(part):], period) {
				at += len(period)
				hits = append(hits, at)
			}
		}
		from = at + 1
	}
	return hits
}

// Each calls visit with the offset of each copy of a short part, until it returns false.
func Each(s, part string, visit func(offset int) bool) {
	for from, rarest := 0, rarestByte(s, part); ; from++ {
		at := index(s[from:], part, rarest)
		if at < 0 {
			return
		}
		from += at
		if !visit(from) {
			return
		}
	}
}

// rarestByte returns the offset of the byte of part that a sample of s has least often.
// A search that starts from it stops at far fewer places than one from, say, a space.
func rarestByte(s, part string) (offset int) {
	const samples, sampleSize = 61, 64
	if len(s) < 16*samples*sampleSize {
		return 0
	}
	var counts [256]int
	for i := range samples {
		for _, c := range []byte(s[i*(len(s)/samples):][:sampleSize]) {
			counts[c]++
		}
	}
	for i := range min(len(part), 4*sampleSize) {
		if counts[part[i]] < counts[part[offset]] {
			offset = i
		}
	}
	return offset
}

// index is strings.Index without its worst case. It looks for a few bytes of part, the probe, and
// compares the rest wherever they stand. If that gets costly, the probe moves to where the
// comparisons fail; and if that does not help either, a search with a linear bound takes over.
func index(s, part string, probeAt int) int {
	const probeSize = 32
	for from, compared := 0, 0; from+len(part) <= len(s); from++ {
		if compared > 4*(from+len(part)) {
			return indexByBorders(s, part, from)
		}
		probe := part[probeAt:min(len(part), probeAt+probeSize)]
		next := strings.Index(s[from+probeAt:len(s)-len(part)+probeAt+len(probe)], probe)
		if next < 0 {
			break
		}
		from += next
		same := text.CommonPrefix(s[from:], part)
		if same == len(part) {
			return from
		}
		compared += same
		if same > probeSize && compared > from/8 {
			probeAt = min(same, len(part)-probeSize)
		}
	}
	return -1
}

// indexByBorders is the search of Knuth, Morris and Pratt, from an offset.
func indexByBorders(s, part string, from int) int {
	border := make([]int, len(part))
	extend := func(matched int, c byte) int {
		for matched > 0 && part[matched] != c {
			matched = border[matched-1]
		}
		if part[matched] == c {
			matched++
		}
		return matched
	}
	for i := 1; i < len(part); i++ {
		border[i] = extend(border[i-1], part[i])
	}
	for i, matched := from, 0; i < len(s); i++ {
		matched = extend(matched, s[i])
		if matched == len(part) {
			return i + 1 - len(part)
		}
	}
	return -1
}
