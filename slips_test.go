package filewright_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// grepIn searches a new folder, and returns the names of the files that match and the notes.
func grepIn(t *testing.T, tree fixture.Tree, req filewright.GrepRequest) (names []string, notes string) {
	t.Helper()
	dir := t.TempDir()
	tree.Write(t, dir)
	matches, err := open(t, dir, filewright.Options{}).Grep(t.Context(), req)
	fixture.Must(t, err)
	for _, file := range matches.Files {
		names = append(names, file.Path)
	}
	return names, strings.Join(matches.Notes, "\n")
}

func TestDollarJoinsWordsOnlyInScripts(t *testing.T) {
	tree := fixture.Tree{"a.dart": `print("$total");`, "a.java": `load("Sum$total");`, "a.php": "echo $total;", "a.ts": "$total", "a.vue": "total$"}
	var req filewright.GrepRequest
	req.Pattern = `\btotal\b`
	if names, _ := grepIn(t, tree, req); !slices.Equal(names, []string{"a.dart", "a.java", "a.php"}) {
		t.Errorf("found in %q", names)
	}
}

func TestSpacesInAGlobsBraces(t *testing.T) {
	tree := fixture.Tree{"a.c": "x", "a.py": "x", "a.ts": "x", "a b.md": "x"}
	for glob, want := range map[string][]string{
		"*.{ts, py}":    {"a.py", "a.ts"},
		"!*.{ ts, py }": {"a b.md", "a.c"},
		"a{ b,c}.md":    {"a b.md"},
	} {
		var req filewright.GrepRequest
		req.Pattern, req.Globs = "x", []string{glob}
		if names, _ := grepIn(t, tree, req); !slices.Equal(names, want) {
			t.Errorf("%s: got %q, want %q", glob, names, want)
		}
	}
}

func TestGrepSaysWhereSymbolsStop(t *testing.T) {
	const source = "package a\n\nfunc heat() {}\n"
	req := filewright.GrepRequest{Symbols: true}
	req.Pattern = "heat"
	tree := fixture.Tree{"a.go": source}
	if _, notes := grepIn(t, tree, req); notes != "" {
		t.Errorf("a small file has the notes %q", notes)
	}
	tree["b.go"] = source + strings.Repeat("\n", 2<<20)
	if _, notes := grepIn(t, tree, req); !strings.Contains(notes, "No enclosing symbols are given in 1 file") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestAMarkdownLinkMakesNoFile(t *testing.T) {
	w := open(t, t.TempDir(), filewright.Options{})
	for _, link := range []string{"[a.py](a.py)", "[the script](src/a.py)"} {
		_, err := w.Write(t.Context(), filewright.WriteRequest{Path: link, Content: "x"})
		expectCode(t, err, filewright.CodeInvalidArgument, "Markdown link")
	}
	// The last one exists by then.
	for _, name := range []string{"[id]/(shop)/page.tsx", "[draft](2)", "./[a.py](a.py)", "[a.py](a.py)"} {
		_, err := w.Write(t.Context(), filewright.WriteRequest{Path: name, Content: name})
		fixture.Must(t, err)
	}
}

func TestAPatchThatWritesOverAFileWarnsOfAPlaceholder(t *testing.T) {
	dir := t.TempDir()
	fixture.Tree{"a.py": "a = 1\nb = 2\nc = 3\n"}.Write(t, dir)
	const patch = "*** Begin Patch\n*** Add File: a.py\n+a = 2\n+# ... rest of the file unchanged\n*** End Patch"
	change, err := open(t, dir, filewright.Options{}).Patch(t.Context(), filewright.PatchRequest{Patch: patch, Overwrite: true})
	fixture.Must(t, err)
	if notes := strings.Join(change.Notes, "\n"); !strings.Contains(notes, "rest of the file unchanged") {
		t.Errorf("got the notes %q", notes)
	}
}
