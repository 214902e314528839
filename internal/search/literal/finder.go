// Package literal finds any of a set of short texts in a large one.
//
// Each needle lends its four rarest adjacent bytes as a fingerprint, and is put in one of eight
// buckets. Tables say which buckets allow a byte at each of the four places, so one pass looks for
// all needles in any letter case at once; only a place that passes is compared with the needles.
package literal

import (
	"bytes"
	"math/bits"
	"strings"
)

const (
	printSize = 4
	buckets   = 8
)

// Needle is a text to find. With Fold, its ASCII letters are lower case and match either case.
type Needle struct {
	Text string
	Fold bool
}

// Finder searches for a set of needles. It is immutable.
type Finder struct {
	// allowed[b] has, in its byte k, a bit for each bucket that allows b at place k of the fingerprint.
	allowed [256]uint32
	// nibbles holds the same for vector look-ups: for each place, by low and by high half of the byte.
	nibbles [printSize][2][16]byte
	buckets [buckets][]placed
	// only is the needle, if there is just one and its case matters.
	only []byte
}

// placed is a needle with the offset of its fingerprint.
type placed struct {
	Needle
	offset int
}

// NewFinder returns a finder for needles, none of which is empty.
func NewFinder(needles []Needle) *Finder {
	f := &Finder{}
	for i, needle := range needles {
		bucket := i * buckets / max(len(needles), buckets) // neighbours are alike, so they share a bucket best
		offset := rarestWindow(needle.Text)
		f.buckets[bucket] = append(f.buckets[bucket], placed{needle, offset})
		for place := range printSize {
			for b := range 256 {
				if at := offset + place; at >= len(needle.Text) || needle.accepts(at, byte(b)) {
					f.allowed[b] |= 1 << (8*place + bucket)
					f.nibbles[place][0][b&15] |= 1 << bucket
					f.nibbles[place][1][b>>4] |= 1 << bucket
				}
			}
		}
	}
	if len(needles) == 1 && !needles[0].Fold {
		f.only = []byte(needles[0].Text)
	}
	return f
}

func (n Needle) accepts(at int, b byte) bool {
	return b == n.Text[at] || n.Fold && 'A' <= b && b <= 'Z' && b+'a'-'A' == n.Text[at]
}

// commonBytes lists bytes from the commonest in source code down. The rest are taken to be rare.
const commonBytes = " e_t\tirnsa0ocdl,ufpm)(;*ESTxh=ARCIgvbP-DL/.N1MO>Fk2y"

func rarestWindow(text string) int {
	best, bestScore, score := 0, -1, 0
	rarity := func(b byte) int {
		if rank := strings.IndexByte(commonBytes, b); rank >= 0 {
			return rank
		}
		return len(commonBytes)
	}
	for i := range len(text) {
		score += rarity(text[i])
		if i >= printSize {
			score -= rarity(text[i-printSize])
		}
		if i >= printSize-1 && score > bestScore {
			best, bestScore = i+1-printSize, score
		}
	}
	return best
}

// Index returns the start of an occurrence of a needle, or -1 if there is none.
// No other occurrence ends before that one starts.
func (f *Finder) Index(text []byte) int {
	found, scanned := f.indexVector(text)
	if found >= 0 {
		return found
	}
	if scanned == 0 && f.only != nil {
		return bytes.Index(text, f.only)
	}
	return f.indexPortable(text, scanned)
}

// indexPortable looks for the fingerprints that start at or after from.
func (f *Finder) indexPortable(text []byte, from int) int {
	var alive uint32 // in byte k, the buckets that allow the last k+1 bytes
	for i := from; i < len(text); i++ {
		alive = (alive<<8 | 0xff) & f.allowed[text[i]]
		if alive>>24 != 0 {
			if found := f.confirm(text, i+1-printSize); found >= 0 {
				return found
			}
		}
	}
	// A needle shorter than a fingerprint can start in the last bytes.
	for at := max(from, len(text)+1-printSize); at < len(text); at++ {
		if found := f.confirm(text, at); found >= 0 {
			return found
		}
	}
	return -1
}

// confirm returns the start of a needle whose fingerprint is at the given place, or -1.
func (f *Finder) confirm(text []byte, at int) int {
	alive := byte(0xff)
	for place, b := range text[at:min(at+printSize, len(text))] {
		alive &= byte(f.allowed[b] >> (8 * place))
	}
	for ; alive != 0; alive &= alive - 1 {
		for _, needle := range f.buckets[bits.TrailingZeros8(alive)] {
			if start := at - needle.offset; start >= 0 && needle.starts(text[start:]) {
				return start
			}
		}
	}
	return -1
}

func (n Needle) starts(text []byte) bool {
	if len(text) < len(n.Text) {
		return false
	}
	for i := range len(n.Text) {
		if !n.accepts(i, text[i]) {
			return false
		}
	}
	return true
}
