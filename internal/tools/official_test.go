package tools

import (
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

func TestWidenKeepsHunksThatDoNotFitTheTextRead(t *testing.T) {
	hunks := []hunk{{body: "@@ -2,4 +2,4 @@\n 2\r\n 3\r\n 4\r\n-5\n\\ No newline at end of file\n+five\r\n"}}
	for before, want := range map[string]string{
		"1\r\n2\r\n3\r\n4\r\n5": "@@ -1,5 +1,5 @@\n 1\n 2\n 3\n 4\n-5\n\\ No newline at end of file\n+five\n",
		"0\n1\n2\n3\n4\n5":      crlfToLF(hunks[0].body),
		"1":                     crlfToLF(hunks[0].body),
	} {
		if got := widen(hunks, before); got != want {
			t.Errorf("%q: got\n%s", before, got)
		}
	}
}

func TestOfficialGlobRefusesWhatItWouldMisread(t *testing.T) {
	for _, pattern := range []string{"**/!(*.test).js", "+(a|b)", "log{1..3}", "[[:digit:]]"} {
		if _, err := compileOfficialGlob(pattern); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

func FuzzOfficialGlob(f *testing.F) {
	for _, seed := range []string{"**/*.@(go|ts)", "!a/[b", "{a}?(x)", `a\`} {
		f.Add(seed, "a/b.go")
	}
	f.Fuzz(func(t *testing.T, pattern, path string) {
		test, err := compileOfficialGlob(pattern)
		opposite, oppositeErr := compileOfficialGlob("!" + pattern)
		if (err == nil) != (oppositeErr == nil) || err == nil && test(path) == opposite(path) {
			t.Fatalf("%q and its negation agree on %q: %v, %v", pattern, path, err, oppositeErr)
		}
	})
}
