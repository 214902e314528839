package literal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func lower(text []byte) []byte {
	out := bytes.Clone(text)
	for i, b := range out {
		if 'A' <= b && b <= 'Z' {
			out[i] += 'a' - 'A'
		}
	}
	return out
}

// check holds both searches to the contract of Index, by trying every place.
func check(t *testing.T, needles []Needle, text []byte) {
	t.Helper()
	var starts []int
	firstEnd, folded := len(text)+1, lower(text)
	for at := range text {
		for _, n := range needles {
			if bytes.HasPrefix(text[at:], []byte(n.Text)) || n.Fold && bytes.HasPrefix(folded[at:], []byte(n.Text)) {
				starts, firstEnd = append(starts, at), min(firstEnd, at+len(n.Text))
			}
		}
	}
	finder := NewFinder(needles)
	for _, got := range []int{finder.Index(text), finder.indexPortable(text, 0)} {
		if starts == nil && got != -1 || starts != nil && (!slices.Contains(starts, got) || got >= firstEnd) {
			t.Fatalf("%+v in %q: got %d, but they start at %v", needles, text, got, starts)
		}
	}
}

func TestIndexAgainstEveryPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(size int) []byte {
		const alphabet = "abAB_\x00\x7f\xc1\xe1"
		out := make([]byte, size)
		for i := range out {
			out[i] = alphabet[random.IntN(len(alphabet))]
		}
		return out
	}
	for range 4000 {
		needles := make([]Needle, 1+random.IntN(1+random.IntN(14)))
		text, shortest := word(random.IntN(150)), 1+random.IntN(6)
		for i := range needles {
			spelling := word(shortest + random.IntN(4))
			if random.IntN(4) == 0 {
				copy(text[random.IntN(len(text)+1):], spelling)
			}
			if needles[i].Fold = random.IntN(2) == 0; needles[i].Fold {
				spelling = lower(spelling)
			}
			needles[i].Text = string(spelling)
		}
		check(t, needles, text)
	}
}

func TestNeedleAtEveryOffset(t *testing.T) {
	for _, needle := range []string{"Q", "QZ", "QZJ", "eeeeQZJW", "QZJWeeee"} {
		for size := len(needle); size < 105; size++ {
			for at := 0; at+len(needle) <= size; at++ {
				text := bytes.Repeat([]byte{'.'}, size)
				copy(text[at:], needle)
				if got := NewFinder([]Needle{{Text: needle}}).Index(text); got != at {
					t.Fatalf("%q at %d of %d: got %d", needle, at, size, got)
				}
			}
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add("needle pin", []byte(strings.Repeat("hay ", 20)+"NEEDLE"), true)
	f.Fuzz(func(t *testing.T, words string, text []byte, fold bool) {
		var needles []Needle
		for word := range strings.FieldsSeq(words) {
			if fold {
				word = string(lower([]byte(word)))
			}
			needles = append(needles, Needle{word, fold})
		}
		check(t, needles, text)
	})
}
