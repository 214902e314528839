package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

// newHitTree makes files that each have the line "hit".
func newHitTree(t *testing.T, names ...string) *tree {
	files := map[string]string{}
	for _, name := range names {
		files[name] = "hit\n"
	}
	return newTree(t, files)
}

// picked returns the files in which a query finds "hit".
func (tr *tree) picked(q GrepQuery) string {
	q.Pattern, q.FilesOnly = Pattern{Text: "hit"}, true
	return strings.ReplaceAll(strings.Join(rows(tr.grep(q)), "|"), ":1", "")
}

func TestGlobForms(t *testing.T) {
	tr := newHitTree(t, "a.ts", "a.md", "chart.js/x.md", "lib/src/c.ts", "src/b.tsx", "team notes.txt", "notes.txt", "re\u0301sume\u0301.pdf", "(auth)/p.css")
	t.Setenv("HOME", tr.dir)
	t.Setenv("USERPROFILE", tr.dir)
	for glob, want := range map[string]string{
		"*.ts,*.tsx":                    "a.ts|lib/src/c.ts|src/b.tsx",
		"*.tsx, a.md,":                  "a.md|src/b.tsx",
		"*.{ts,tsx} !lib":               "a.ts|src/b.tsx",
		"!*.md,*.txt,*.css,*.tsx,*.pdf": "a.ts|lib/src/c.ts",
		"!a.ts *.ts":                    "lib/src/c.ts",
		"*.txt,!team notes.*":           "notes.txt",
		"src/** *.css":                  "(auth)/p.css|src/b.tsx",
		"team notes.txt":                "team notes.txt",
		"*team notes*":                  "team notes.txt",
		"*.@(tsx|css)":                  "(auth)/p.css|src/b.tsx",
		"./!(*.ts|*.txt)":               "a.md|re\u0301sume\u0301.pdf",
		"!(*.[mtp]*|*.js)":              "(auth)/p.css",
		"*.css,!(auth)/**":              "",
		"src":                           "lib/src/c.ts|src/b.tsx",
		"./src":                         "src/b.tsx",
		"{chart.js,lib}":                "chart.js/x.md|lib/src/c.ts",
		"*.js":                          "",
		"~/src/*":                       "src/b.tsx",
		"~/lib":                         "lib/src/c.ts",
		"résumé*":                       "re\u0301sume\u0301.pdf",
		"r?sum[éè].pdf":                 "re\u0301sume\u0301.pdf",
		"re\u0301sumé.pdf":              "re\u0301sume\u0301.pdf",
		"re*":                           "",
	} {
		equal(t, glob, tr.picked(GrepQuery{Globs: []string{glob}}), want)
	}
	for pattern, want := range map[string]string{
		"*.tsx,*.css": "(auth)/p.css src/b.tsx", "*.ts !lib": "a.ts", "**/*.@(tsx|css)": "(auth)/p.css src/b.tsx", "~/*.md": "a.md", "lib": "lib/src/c.ts", "lib/": "lib",
	} {
		found, err := Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: pattern})
		must(t, err)
		equal(t, pattern, joined(found.Paths), want)
	}
	found, err := FindByExtension(t.Context(), ExtensionQuery{Start: tr.path("."), Extension: "ts, .md", Exclude: []string{"lib,chart.js"}})
	must(t, err)
	equal(t, "extensions", joined(found.Paths), "a.md a.ts")

	for pattern, code := range map[string]fault.Code{"~/../*.md": fault.OutsideWorkspace, "$HOME/*.md": fault.InvalidArgument} {
		_, err := Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: pattern})
		refused(t, err, code, "")
	}
}

func TestStrictGlobsPreferRealNames(t *testing.T) {
	tr := newHitTree(t, "app/[id]/p.c", "app/[id]/[x].h", "app/[id]/x.h", "app/d/p.c", "app/d/p.css", "a.c,b.c", "b.c", "copy(1).txt", "1.txt", "{{x}}/f", "x/f")
	for glob, want := range map[string]string{
		"app/[id]/*.c":       "app/[id]/p.c",
		"app/[id]/*.css":     "",
		"app/[id]":           "app/[id]/[x].h|app/[id]/p.c|app/[id]/x.h",
		"**/[id]/p.{c,css}":  "app/[id]/p.c",
		"app/[id]/p.[ch]":    "app/[id]/p.c",
		"app/[id]/[x].{c,h}": "app/[id]/[x].h",
		"p.c !app/[id]/**":   "app/d/p.c",
		"app/[de]/*.c":       "app/d/p.c",
		"a.c,b.c":            "a.c,b.c",
		"b.c,1.txt":          "1.txt|b.c",
		"*(1).txt":           "copy(1).txt",
		"{{x}}/*":            "{{x}}/f",
	} {
		equal(t, glob, tr.picked(GrepQuery{Globs: []string{glob}, Replacing: true}), want)
	}
}

func TestTypes(t *testing.T) {
	tr := newHitTree(t, "a.py", "b.PYI", "c.ts", "d.tsx", "e.h", "f.yaml", "g.svg", "h.xml", "Makefile", "i.odd")
	for types, want := range map[string]string{
		"py": "a.py|b.PYI", "Python": "a.py|b.PYI", "ts": "c.ts|d.tsx", "tsx": "d.tsx", "c++": "e.h", "yml": "f.yaml", "svg": "g.svg", "make,.odd": "Makefile|i.odd",
	} {
		equal(t, types, tr.picked(GrepQuery{Types: []string{types}}), want)
	}
	equal(t, "with a glob", tr.picked(GrepQuery{Types: []string{"py", "ts"}, Globs: []string{"[ac].*"}}), "a.py|c.ts")
	_, err := Grep(t.Context(), GrepQuery{Pattern: Pattern{Text: "x"}, Types: []string{"src/*.py"}})
	refused(t, err, fault.InvalidArgument, "glob")
}

func TestHints(t *testing.T) {
	tr := newTree(t, map[string]string{"a.js": "glaze(pot)\nrows[0] = $el\n"})
	for _, c := range []struct {
		query GrepQuery
		want  string
	}{
		{GrepQuery{Pattern: Pattern{Text: "glaze(pot)"}}, "stands in a.js as plain text. Set literal."},
		{GrepQuery{Pattern: Pattern{Text: "rows[0]"}}, "stands in a.js"},
		{GrepQuery{Pattern: Pattern{Text: "$el"}}, "stands in a.js"},
		{GrepQuery{Pattern: Pattern{Text: `glaze\|fire`}}, "Write a|b"},
		{GrepQuery{Pattern: Pattern{Text: "a || b"}}, "matches every line"},
		{GrepQuery{Pattern: Pattern{Text: "glaze"}, Globs: []string{"*.ts"}}, "glob matched no file"},
		{GrepQuery{Pattern: Pattern{Text: "glaze"}, Types: []string{"pyton"}}, "type matched no file"},
		{GrepQuery{Pattern: Pattern{Text: "fire(pot)"}, Globs: []string{"*.js"}}, ""},
		{GrepQuery{Pattern: Pattern{Text: "glaze()"}}, ""},
	} {
		matches := tr.grep(c.query)
		if notes := matches.Notes(); !strings.Contains(fmt.Sprint(notes), c.want) || c.want == "" && notes != nil {
			t.Errorf("%+v: got %q, want %q", c.query, notes, c.want)
		}
	}
	found, err := Find(t.Context(), FindQuery{Starts: tr.starts("."), Pattern: "a"})
	if err != nil || !strings.Contains(fmt.Sprint(found.Notes), "*a*") {
		t.Errorf("got %q, %v", found.Notes, err)
	}
}

// FuzzGlobs checks that any glob is read or refused, and that reading it strictly never fails where reading it loosely does not.
func FuzzGlobs(f *testing.F) {
	for _, seed := range []string{"*.ts,*.tsx !lib", "app/[id]/*.{c,h}", "!(a|b)*", "~/a", `a\, b/`} {
		f.Add(seed)
	}
	tr := newTree(f, empty("app/[id]/a.c a,b"))
	f.Fuzz(func(t *testing.T, glob string) {
		q := GrepQuery{Starts: tr.starts("."), Pattern: Pattern{Text: "x"}, Globs: []string{glob}}
		_, loose := Grep(t.Context(), q)
		q.Replacing = true
		_, strict := Grep(t.Context(), q)
		if loose == nil && strict != nil {
			t.Errorf("%q: %v", glob, strict)
		}
	})
}
