package match

import (
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// maxPlaces bounds the places of one edit, and so its memory.
const maxPlaces = 5_000_000

// occurrences returns where s holds the non-empty part, overlaps included, in linear time.
// It stops at one more than maxPlaces.
func occurrences(s, part string) []int { return firstOccurrences(s, part, maxPlaces+1) }

// firstOccurrences is occurrences that stops at the given number.
func firstOccurrences(s, part string, limit int) []int {
	var hits []int
	for from, rarest := 0, rarestByte(s, part); len(hits) < limit; {
		at := indexOf(s[from:], part, rarest)
		if at < 0 {
			break
		}
		at += from
		hits = append(hits, at)
		if n := len(hits); n > 1 && at-hits[n-2] <= len(part)/2 {
			// The text repeats here: each further copy of the period is one more hit.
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

// indexOf is strings.Index without its worst case: that compares a long part in full at every line
// of a repetitive text. This looks for the few bytes at an offset in part, and moves that offset
// to where a long part fails if the comparing gets costly.
func indexOf(s, part string, offset int) int {
	const probeSize = 32
	for from, compared := 0, 0; from+len(part) <= len(s); from++ {
		if compared > 4*(from+len(part)) {
			return indexByBorders(s, part, from)
		}
		probe := part[offset:min(len(part), offset+probeSize)]
		next := strings.Index(s[from+offset:len(s)-len(part)+offset+len(probe)], probe)
		if next < 0 {
			break
		}
		from += next
		same := text.CommonPrefix(s[from:], part)
		if same == len(part) {
			return from
		}
		if compared += same; same > probeSize && compared > from/8 {
			offset = min(same, len(part)-probeSize)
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
		if matched = extend(matched, s[i]); matched == len(part) {
			return i + 1 - len(part)
		}
	}
	return -1
}
