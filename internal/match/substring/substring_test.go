package substring

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func naive(s, part string) (hits []int) {
	for at := range len(s) {
		if strings.HasPrefix(s[at:], part) {
			hits = append(hits, at)
		}
	}
	return hits
}

func TestFindInRepetitiveText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	word := func(n int) (w string) {
		for range n {
			w += []string{"a", "a", "ab"}[rng.IntN(3)]
		}
		return w
	}
	for range 2000 {
		whole, part := word(30), word(1+rng.IntN(6))
		if rng.IntN(2) == 0 { // long enough for the probe, and repetitive enough to defeat it
			stretch := strings.NewReplacer("a", strings.Repeat("a", 20+rng.IntN(30)))
			whole, part = stretch.Replace(whole), stretch.Replace(part)
		}
		if got := indexByBorders(whole, part, 0); got != strings.Index(whole, part) {
			t.Fatalf("%q in %q: the first is not at %d", part, whole, got)
		}
		if got := index(whole, part, rng.IntN(len(part))); got != strings.Index(whole, part) {
			t.Fatalf("%q in %q: the first is not at %d", part, whole, got)
		}
		if got, want := Find(whole, part, len(whole)), naive(whole, part); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", part, whole, got, want)
		}
	}
}

func TestSearcherAnswersAlikeWithItsIndex(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 4))
	letters := make([]byte, 3000)
	for i := range letters {
		letters[i] = "abc"[rng.IntN(3)]
	}
	s := Searcher{Text: string(letters)}
	for range 2000 {
		at, from, to, limit := rng.IntN(2990), rng.IntN(1500), 1500+rng.IntN(1501), 1+rng.IntN(5)
		part := s.Text[at : at+1+rng.IntN(10)]
		want := naive(s.Text[from:to], part)
		for i := range want {
			want[i] += from
		}
		if got := s.Find(part, from, to, limit); !slices.Equal(got, want[:min(len(want), limit)]) {
			t.Fatalf("%q in [%d, %d): got %v, want %v", part, from, to, got, want)
		}
	}
	if s.groups == nil {
		t.Error("no index was built")
	}
}
