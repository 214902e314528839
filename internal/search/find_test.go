package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/workspace"
)

func TestFindPatterns(t *testing.T) {
	tr := newTree(t, empty(`a.go .hidden.go a-b.go a/b.go a/c/d.go a/c/e.ts app/[id].tsx app/[id]/page.tsx app/i.tsx odd[.txt .git/x.go`))
	for _, c := range []struct {
		start string
		query FindQuery
		want  string
	}{
		{".", FindQuery{Pattern: "*.go"}, ".hidden.go a-b.go a.go a/b.go a/c/d.go"},
		{".", FindQuery{Pattern: "a/*.go"}, "a/b.go"},
		{".", FindQuery{Pattern: "./a.*"}, "a.go"},
		{".", FindQuery{Pattern: tr.dir + "/a/*.go"}, "a/b.go"},
		{".", FindQuery{Pattern: "a/**/*.{go,ts}"}, "a/b.go a/c/d.go a/c/e.ts"},
		{".", FindQuery{Pattern: "**/c/**"}, "a/c/d.go a/c/e.ts"},
		{".", FindQuery{Pattern: "[id].tsx"}, "app/[id].tsx app/i.tsx"},
		{".", FindQuery{Pattern: `\[id\].tsx`}, "app/[id].tsx"},
		{".", FindQuery{Pattern: "app/[id]/*.tsx"}, "app/[id]/page.tsx"},
		{".", FindQuery{Pattern: "odd[.txt"}, "odd[.txt"},
		{".", FindQuery{Pattern: "c/"}, "a/c"},
		{".", FindQuery{Pattern: "*.go", Exclude: []string{"c", ".*", "a-*"}}, "a.go a/b.go"},
		{".", FindQuery{Pattern: "*.go", MaxDepth: 1}, ".hidden.go a-b.go a.go"},
		{".", FindQuery{Pattern: "*.go", Offset: 3, MaxResults: 1}, "a/b.go"},
		{".", FindQuery{Pattern: "*.go", Offset: 9}, ""},
		{"a", FindQuery{Pattern: "c/*.go"}, "a/c/d.go"},
		{"a", FindQuery{Pattern: "a/c/*.go"}, "a/c/d.go"},
		{"a/b.go", FindQuery{Pattern: "*.go"}, "a/b.go"},
	} {
		c.query.Starts = tr.starts(c.start)
		found, err := Find(t.Context(), c.query)
		must(t, err)
		equal(t, fmt.Sprintf("%s in %s", c.query.Pattern, c.start), joined(found.Paths), c.want)
	}
}

func TestFindRefusals(t *testing.T) {
	tr := newTree(t, empty(".ssh/config private/a"), "private")
	for _, c := range []struct {
		start  string
		query  FindQuery
		code   fault.Code
		advice string
	}{
		{".", FindQuery{}, fault.InvalidArgument, "empty"},
		{".", FindQuery{Pattern: "*.{go"}, fault.InvalidArgument, "not closed"},
		{".", FindQuery{Pattern: "*" + strings.Repeat("{,}", 40)}, fault.InvalidArgument, "alternatives"},
		{".", FindQuery{Pattern: "*", Offset: -1}, fault.InvalidArgument, "offset"},
		{".", FindQuery{Pattern: "*", MaxDepth: -1}, fault.InvalidArgument, "maxDepth"},
		{"missing", FindQuery{Pattern: "*"}, fault.NotFound, "missing"},
		{".ssh", FindQuery{Pattern: "*"}, fault.Protected, "--unprotect"},
		{"private", FindQuery{Pattern: "*"}, fault.Denied, "--deny"},
	} {
		c.query.Starts = tr.starts(c.start)
		_, err := Find(t.Context(), c.query)
		refused(t, err, c.code, c.advice)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Find(ctx, FindQuery{Starts: tr.starts("."), Pattern: "*"}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled find: %v", err)
	}
}

func TestIgnoreFiles(t *testing.T) {
	tr := newTree(t, empty("a.log keep.log forced.tmp x.tmp local build/out build/b.log src/a.log src/b.log src/build src/gen/g src/deep/gen/g"))
	tr.write(".gitignore", "\uFEFF*.log\r\n!keep.log\n# comment\nbuild/\n*.tmp  \n.*\n")
	tr.write(".ignore", "!forced.tmp\n")
	tr.write(".git/info/exclude", "local\nkeep.log\n")
	tr.write("src/.gitignore", "!a.log\n/gen\n")
	for start, want := range map[string]string{
		".":     "forced.tmp keep.log src/a.log src/build src/deep/gen/g",
		"src":   "src/a.log src/build src/deep/gen/g",
		"build": "build/out",
		"a.log": "a.log",
	} {
		found, err := Find(t.Context(), FindQuery{Starts: tr.starts(start), Pattern: "*"})
		must(t, err)
		equal(t, start, joined(found.Paths), want)
	}
	found, err := Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: "*.log"})
	must(t, err)
	equal(t, "skipped", found.Skipped, Skipped{Ignored: 4})
	found, err = Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: "*.log", IncludeIgnored: true})
	must(t, err)
	equal(t, "with the ignored", found.Total, 5)
}

func TestFindLeavesOutSecretsAndLinks(t *testing.T) {
	outside := newTree(t, empty("far"))
	tr := newTree(t, map[string]string{
		"a": "", ".env": "", ".env.example": "", ".aws/credentials": "", "private/b": "", "x.no": "",
		"loop": "-> .", "out": "-> " + outside.dir, "dangling": "-> nothing",
	}, "private", "*.no")
	found, err := Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: "*"})
	must(t, err)
	equal(t, "paths", joined(found.Paths), ".env.example a")
	equal(t, "skipped", found.Skipped, Skipped{Secret: 2, Links: 3})
}

func TestPagesCoverEverythingOnce(t *testing.T) {
	var names []string
	for i := range 1500 {
		names = append(names, fmt.Sprintf("d%d/f%d", i%3, i))
	}
	tr := newTree(t, empty(strings.Join(names, " ")))
	var got []workspace.Path
	for offset := 0; offset < len(names); offset += 190 {
		found, err := Find(t.Context(), FindQuery{Starts: tr.starts(".", "d1", "."), Pattern: "f*", Offset: offset, MaxResults: 190})
		must(t, err)
		equal(t, "total", found.Total, len(names))
		got = append(got, found.Paths...)
	}
	slices.Sort(names)
	equal(t, "paths", joined(got), strings.Join(names, " "))
}

func TestSeveralRoots(t *testing.T) {
	tr := newTree(t, empty("b/1 b/inner/2 a/3"))
	ws, err := workspace.Open(workspace.Config{Roots: []string{tr.abs("b"), tr.abs("b/inner"), tr.abs("a")}})
	must(t, err)
	query := FindQuery{Pattern: "*"}
	for _, root := range ws.Roots() {
		query.Starts = append(query.Starts, workspace.Path{Root: root, Rel: "."})
	}
	found, err := Find(t.Context(), query)
	must(t, err)
	equal(t, "paths", joined(found.Paths), "3 1 2")
}

func TestFindByExtension(t *testing.T) {
	tr := newTree(t, empty("a.TS b.d.ts .c.ts ts dir.ts/ lib/e.ts lib/e.test.ts lib/deep/f.ts node_modules/g.ts lib/node_modules/h.ts"))
	tr.write(".gitignore", "*.ts\n")
	for _, c := range []struct {
		query    ExtensionQuery
		want     string
		total    int
		depthCut bool
	}{
		{ExtensionQuery{Extension: "ts", MaxDepth: 1}, ".c.ts a.TS b.d.ts", 3, true},
		{ExtensionQuery{Extension: ".D.ts"}, "b.d.ts", 1, false},
		{ExtensionQuery{Extension: "ts", MaxResults: 2}, ".c.ts a.TS", 8, false},
		{ExtensionQuery{Extension: "ts", MaxDepth: 2, Exclude: []string{"node_modules", "deep", "a.TS"}}, ".c.ts b.d.ts lib/e.test.ts lib/e.ts", 4, false},
		{ExtensionQuery{Extension: "ts", Exclude: []string{"*.ts", "**/*.test.ts", "**/node_modules/**", "lib/deep"}}, "a.TS lib/e.ts", 2, false},
	} {
		c.query.Start = tr.path(".")
		found, err := FindByExtension(t.Context(), c.query)
		must(t, err)
		equal(t, fmt.Sprint(c.query), fmt.Sprint(joined(found.Paths), found.Total, found.DepthCut), fmt.Sprint(c.want, c.total, c.depthCut))
	}
	_, err := FindByExtension(t.Context(), ExtensionQuery{Start: tr.path("."), Extension: "."})
	refused(t, err, fault.InvalidArgument, "extension")
}
