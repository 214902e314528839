//go:build !portable

package literal

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

const (
	vectorSize = 32
	// vectorReach is how many bytes one step reads.
	vectorReach = vectorSize + printSize - 1
)

// candidatesAVX2 steps through text from an offset, while a whole step fits. It returns the first step
// in which fingerprints may start, with a bit for each such byte; or else where it stopped, and 0.
//
//go:noescape
func candidatesAVX2(nibbles *[printSize][2][16]byte, text []byte, from int) (at int, mask uint32)

// indexVector returns the start of a needle, or else -1 and the offset before which no fingerprint of one starts.
func (f *Finder) indexVector(text []byte) (found, scanned int) {
	if !cpu.X86.HasAVX2 {
		return -1, 0
	}
	for len(text)-scanned >= vectorReach {
		at, mask := candidatesAVX2(&f.nibbles, text, scanned)
		if mask == 0 {
			return -1, at
		}
		for ; mask != 0; mask &= mask - 1 {
			if found := f.confirm(text, at+bits.TrailingZeros32(mask)); found >= 0 {
				return found, 0
			}
		}
		scanned = at + vectorSize
	}
	return -1, scanned
}
