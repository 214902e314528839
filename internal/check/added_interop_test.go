//go:build interop

package check

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/lang"
)

// releasedEdits returns what became of each file between two releases of a package that .ci/sources
// unpacks. Both compile, so each is a real edit that left its file sound.
func releasedEdits(t *testing.T, older, newer, extension string) (edits []Change) {
	sources := os.Getenv("FILEWRIGHT_SOURCES")
	older, newer = filepath.Join(sources, older), filepath.Join(sources, newer)
	newer, err := filepath.EvalSymlinks(newer)
	fixture.Must(t, err)
	fixture.Must(t, filepath.WalkDir(newer, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != extension {
			return err
		}
		after, err := os.ReadFile(path)
		before, missing := os.ReadFile(older + strings.TrimPrefix(path, newer))
		const longest = 256 << 10 // larger files are generated, and take most of the time
		if missing == nil && len(after) <= longest && string(before) != string(after) {
			withoutBOM := func(raw []byte) string { return strings.TrimPrefix(string(raw), "\uFEFF") }
			edits = append(edits, Change{Path: path, Before: withoutBOM(before), After: withoutBOM(after)})
		}
		return err
	}))
	return edits
}

// withoutABrace returns a text that has lost one of the braces that close a block on a line of their own.
func withoutABrace(r *rand.Rand, path, src string) (broken string, found bool) {
	var braces []int
	for offset, bracket := range lang.NewLexer(src, lang.Of(path, src)).Brackets(0, len(src)) {
		if bracket == '}' && startsLine(src, offset) {
			braces = append(braces, offset)
		}
	}
	if braces == nil {
		return "", false
	}
	at := braces[r.IntN(len(braces))]
	return src[:at] + src[at+1:], true
}

func TestRealEditsRaiseFewWarnings(t *testing.T) {
	for _, corpus := range []struct {
		extension, older, newer string
		// fewest is the number of edits that there must be.
		fewest int
	}{
		{".rs", "rust-older", "rust-newer", 200},
		{".java", "react-native-older", "react-native", 200},
		{".cs", "react-native-windows-older", "react-native-windows", 200},
		{".kt", "react-native-older", "react-native", 20},
		{".cpp", "react-native-older", "react-native", 100},
		{".c", "nodegit-older", "nodegit", 100},
	} {
		t.Run(corpus.extension, func(t *testing.T) {
			c, _ := newChecker(t)
			edits := releasedEdits(t, corpus.older, corpus.newer, corpus.extension)
			r := rand.New(rand.NewPCG(1, 1))
			warned, broken, caught := 0, 0, 0
			for i, edit := range edits {
				if report := c.Syntax(t.Context(), edit); report.Problems != nil {
					warned++
					t.Logf("%s: %+v", edit.Path, report.Problems)
				}
				// A check that never warns would pass the first half.
				if after, found := withoutABrace(r, edit.Path, edit.After); found && i%4 == 0 {
					broken++
					caught += len(c.Syntax(t.Context(), Change{Path: edit.Path, Before: edit.After, After: after}).Problems)
				}
			}
			t.Logf("%d false warnings in %d edits; %d of %d lost braces found", warned, len(edits), caught, broken)
			if len(edits) < corpus.fewest || warned*100 > len(edits) || caught*100 < broken*90 {
				t.Error("want at most 1% false warnings, and at least 90% of the braces")
			}
		})
	}
}
