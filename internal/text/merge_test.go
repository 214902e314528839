package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	// Each letter is a line, and "!" is a clash.
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"apart", "abcde", "Abcde", "abcdE", "AbcdE"},
		{"neighbours", "abc", "Abc", "aBc", "ABc"},
		{"the same change", "abcde", "aBcdE", "aBcde", "aBcdE"},
		{"the same change, and a line beside it", "abc", "aBXc", "aBc", "aBXc"},
		{"the same line", "abc", "aXc", "aYc", "!"},
		{"insertions at one place", "ab", "aXb", "aYb", "!"},
		{"insertion into deleted lines", "abcd", "abXcd", "ad", "!"},
		{"one of two equal lines", "axxb", "Axb", "axb", "!"},
		{"an equal line, and more elsewhere", "abxxcd", "AbxcD", "abxcd", "AbxcD"},
	} {
		lines := func(s string) string { return strings.Join(strings.Split(s, ""), "\n") + "\n" }
		got, clash := Merge(lines(c.base), lines(c.ours), lines(c.theirs))
		if clash != nil {
			got = lines("!")
		}
		if got != lines(c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, lines(c.want))
		}
	}
}

func TestMergeNeverJoinsLines(t *testing.T) {
	if got, clash := Merge("a\nb\n", "a\nB", "a\nb\nc\n"); clash == nil || clash.Line != 2 {
		t.Fatalf("got %q, %+v", got, clash)
	}
}

// Ours adds lines of its own to a text full of repeats. A merge must keep them, and without them be theirs.
func TestMergeKeepsBothSides(t *testing.T) {
	random, merged := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var base, ours, theirs, added string
		for i := range 12 {
			line := fmt.Sprintln(random.IntN(4))
			base += line
			if random.IntN(8) > 0 {
				theirs += line
			}
			ours += line
			if random.IntN(8) == 0 {
				mine := fmt.Sprintln("mine", i)
				ours, added = ours+mine, added+mine
			}
		}
		got, clash := Merge(base, ours, theirs)
		if clash != nil {
			continue
		}
		merged++
		parts := map[bool]string{}
		for line := range strings.Lines(got) {
			parts[strings.HasPrefix(line, "mine")] += line
		}
		if parts[true] != added || parts[false] != theirs {
			t.Fatalf("base %q, ours %q, theirs %q give %q", base, ours, theirs, got)
		}
	}
	if merged < 3500 {
		t.Fatalf("only %d merged", merged)
	}
}
