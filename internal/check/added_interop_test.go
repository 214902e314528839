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
	sources := func(name string) string { return filepath.Join(os.Getenv("FILEWRIGHT_SOURCES"), name) }
	releases := func(name string) string { return filepath.Join(os.Getenv("FILEWRIGHT_RELEASES"), name) }
	for _, corpus := range []struct {
		extension, older, newer string
		// fewest is the number of edits that there must be.
		fewest int
	}{
		{".rs", releases("rust-older"), releases("rust-newer"), 200},
		{".java", releases("react-native"), sources("react-native"), 200},
		{".cs", releases("react-native-windows"), sources("react-native-windows"), 200},
		{".kt", releases("react-native"), sources("react-native"), 20},
		{".cpp", releases("react-native"), sources("react-native"), 100},
		{".c", releases("nodegit"), sources("nodegit"), 100},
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

// A new file has no old errors to be compared with, so every gap of a grammar shows.
func TestRealNewFilesRaiseFewWarnings(t *testing.T) {
	c, _ := newChecker(t)
	for _, language := range []lang.Name{lang.Rust, lang.Java, lang.CSharp, lang.Kotlin, lang.C, lang.CPP, lang.Ruby, lang.PHP} {
		paths, warned := fixture.Sources(t, language), 0
		for _, path := range paths {
			content, err := os.ReadFile(path)
			fixture.Must(t, err)
			if report := c.Syntax(t.Context(), Change{Path: path, After: strings.TrimPrefix(string(content), "\uFEFF")}); report.Problems != nil {
				warned++
				t.Logf("%s: %+v", path, report.Problems)
			}
		}
		t.Logf("%s: %d false warnings in %d files", language, warned, len(paths))
		if warned*50 > len(paths) {
			t.Errorf("%s: want at most 2%%", language)
		}
	}
}
