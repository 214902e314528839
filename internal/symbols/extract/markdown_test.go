package extract

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// sameHeadings compares the sections with the headings that goldmark finds at the top level.
func sameHeadings(t *testing.T, source string) {
	t.Helper()
	var got, want []string
	file, err := Markdown(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range file.Declarations {
		got = append(got, strings.Join(strings.Fields(d.Name), " "))
	}
	document := goldmark.DefaultParser().Parse(text.NewReader([]byte(source)))
	for n := document.FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() == ast.KindHeading {
			want = append(want, strings.Join(strings.Fields(string(n.Lines().Value([]byte(source)))), " "))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("in %q\n got %q\nwant %q", source, got, want)
	}
}

func TestMarkdownHeadingsOfOurDocs(t *testing.T) {
	paths, _ := filepath.Glob("../../../docs/*.md")
	for _, path := range append(paths, "../../../README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sameHeadings(t, strings.ReplaceAll(string(content), "\r", ""))
	}
}

func TestMarkdownHeadingsOfGeneratedBlocks(t *testing.T) {
	prefixes := []string{"", "", "", "", "", "", " ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "* ", "1. ", "2. ", "  - ", "> - "}
	contents := []string{
		"", "", "text", "more text", "# One", "## Two ##", "#no", "####### seven", "===", "---", "***", "```", "```go", "````",
		"~~~", "``` a`b", "<div>", "</div>", "<!--", "-->", "<!-- a -->", "<pre>", "</pre>", "<span>", "<b>bold</b>",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		source := "\n" // so that no "---" starts front matter
		for range 2 + random.IntN(7) {
			source += prefixes[random.IntN(len(prefixes))] + contents[random.IntN(len(contents))] + "\n"
		}
		sameHeadings(t, source)
	}
}
