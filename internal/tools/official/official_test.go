package official

import (
	"testing"

	"github.com/filewright/filewright"
)

func TestWidenKeepsHunksThatDoNotFitTheTextRead(t *testing.T) {
	hunks := []filewright.Hunk{{
		Text: "@@ -2,4 +2,4 @@\n 2\r\n 3\r\n 4\r\n-5\n\\ No newline at end of file\n+five\r\n",
		Runs: []filewright.Run{{OldLine: 5, NewLine: 5, Removed: "5", Added: "five\r\n", Above: "4\r\n"}},
	}}
	for before, want := range map[string]string{
		"1\r\n2\r\n3\r\n4\r\n5": "@@ -1,5 +1,5 @@\n 1\n 2\n 3\n 4\n-5\n\\ No newline at end of file\n+five\n",
		"0\n1\n2\n3\n4\n5":      crlfToLF(hunks[0].Text),
		"1":                     crlfToLF(hunks[0].Text),
	} {
		if got := widen(hunks, before); got != want {
			t.Errorf("%q: got\n%s", before, got)
		}
	}
}

func FuzzGlob(f *testing.F) {
	for _, seed := range []string{"**/*.@(go|ts)", "!a/[b", "{a}?(x)", `a\`} {
		f.Add(seed, "a/b.go")
	}
	f.Fuzz(func(t *testing.T, pattern, path string) {
		test, err := compileGlob(pattern)
		opposite, oppositeErr := compileGlob("!" + pattern)
		if (err == nil) != (oppositeErr == nil) || err == nil && test(path) == opposite(path) {
			t.Fatalf("%q and its negation agree on %q: %v, %v", pattern, path, err, oppositeErr)
		}
	})
}
