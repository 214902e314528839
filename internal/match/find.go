package match

import "strings"

// maxPlaces bounds the places of one edit, and so its memory.
const maxPlaces = 5_000_000

// occurrences returns where s holds the non-empty part, overlaps included, in linear time.
// It stops at one more than maxPlaces.
func occurrences(s, part string) []int { return firstOccurrences(s, part, maxPlaces+1) }

// firstOccurrences is occurrences that stops at the given number.
func firstOccurrences(s, part string, limit int) []int {
	var hits []int
	for from := 0; len(hits) < limit; {
		at := indexOf(s[from:], part)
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

// indexOf is strings.Index without its worst case: that compares a long part in full at every line
// of a repetitive text. This looks for a short probe, which it moves to wherever the part last failed.
func indexOf(s, part string) int {
	const probe = 32
	if len(part) <= 2*probe {
		return strings.Index(s, part)
	}
	for from, offset, compared := 0, 0, 0; from+len(part) <= len(s); from++ {
		if compared > 4*(from+len(part)) {
			return indexByBorders(s, part, from)
		}
		next := strings.Index(s[from+offset:len(s)-len(part)+offset+probe], part[offset:offset+probe])
		if next < 0 {
			break
		}
		from += next
		same := sameBytes(s[from:], part)
		if same == len(part) {
			return from
		}
		offset, compared = min(same, len(part)-probe), compared+same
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

// sameBytes returns the number of bytes with which both a and b start.
func sameBytes(a, b string) int {
	const stride = 64
	n, limit := 0, min(len(a), len(b))
	for n+stride <= limit && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
