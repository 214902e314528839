package search

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

// allocated returns the bytes that work takes from the heap, freed or not.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLongLineIsCutAroundTheMatch(t *testing.T) {
	half := strings.Repeat("é", 2_500_000)
	tr := newTree(t, map[string]string{"f": "short\n" + half + " needle42 " + half + "\nneedle7\n"})
	for _, p := range []Pattern{{Text: `needle\d+`}, {Text: `[a-z]{6}\d`}, {Text: `needle\d+\s`, Multiline: true}} {
		lines := tr.grep(GrepQuery{Pattern: p}).Files[0].Lines
		long := lines[0]
		if len(long.Text) > MaxLine || !strings.Contains(long.Text, "é needle42 é") || strings.Contains(long.Text, "\uFFFD") {
			t.Errorf("%s: got %q", p.Text, long.Text)
		}
		equal(t, "length", long.CutBefore+len(long.Text)+long.CutAfter, 2*len(half)+len(" needle42 "))
		equal(t, "next line", lines[1:], []Line{{Number: 3, Text: "needle7"}})
	}
}

func TestGibibyteFile(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 1 GiB")
	}
	tr := newTree(t, nil)
	file, err := os.Create(tr.abs("log"))
	must(t, err)
	mebibyte := strings.Repeat(strings.Repeat(".", 1023)+"\n", 1024)
	for range 1024 {
		_, err := file.WriteString(mebibyte)
		must(t, err)
	}
	_, err = file.WriteString("needle\n")
	must(t, err)
	must(t, file.Close())
	used := allocated(func() {
		equal(t, "rows", rows(tr.grep(GrepQuery{Pattern: Pattern{Text: "needle"}})), []string{"log:1048577:needle"})
		equal(t, "total", tr.grep(GrepQuery{Pattern: Pattern{Text: "^"}}).TotalLines, 1<<20+1)
		skipped := tr.grep(GrepQuery{Pattern: Pattern{Text: `needle\n`, Multiline: true}}).Skipped
		equal(t, "multiline", skipped, Skipped{TooLarge: 1, Examples: tr.starts("log")})
	})
	if used > 8<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestEndlessLineAndSparseFileAreSkipped(t *testing.T) {
	tr := newTree(t, map[string]string{"line": strings.Repeat("a", MaxText+1), "sparse": "a\n", "small": "a"})
	must(t, os.Truncate(tr.abs("sparse"), 1<<30))
	used := allocated(func() {
		matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "a"}})
		equal(t, "rows", rows(matches), []string{"small:1:a"})
		equal(t, "skipped", matches.Skipped, Skipped{Binary: 1, TooLarge: 1, Examples: tr.starts("line")})
	})
	if used > MaxText+16<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestLinkLoops(t *testing.T) {
	tr := newTree(t, map[string]string{"a/up": "-> ..", "a/self": "-> self", "a/f": "hit", ".gitignore": "-> .gitignore"})
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}})
	equal(t, "rows", rows(matches), []string{"a/f:1:hit"})
	equal(t, "skipped", matches.Skipped, Skipped{Links: 3})
}
