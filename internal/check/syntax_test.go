package check

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/filewright/filewright/internal/text"
)

// newChecker returns a checker that a busy machine cannot time out, and its root.
func newChecker(t testing.TB) (*Checker, string) {
	root := t.TempDir()
	c := NewChecker([]string{root})
	c.timeout = time.Minute
	t.Cleanup(c.Close)
	return c, root
}

func changeOf(root, name, before, after string) Change {
	return Change{Path: filepath.Join(root, name), Before: before, After: after, Created: before == "", Edits: text.Diff(before, after)}
}

// places returns the line and column of each problem, and then the note.
func places(report Report) string {
	var out []string
	for _, p := range report.Problems {
		out = append(out, fmt.Sprintf("%d:%d", p.Line, p.Column))
	}
	return strings.Join(out, " ") + report.Note
}

func TestValidFilesRaiseNoAlarm(t *testing.T) {
	c, root := newChecker(t)
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for name, src := range map[string]string{
		"empty.json":            " \n",
		"tsconfig.base.json":    "{\n // c\n \"a\": [1,], /* \" */\n}",
		".vscode/settings.json": `{"url": "http://x/*",}`,
		"commented.json":        "// why\n{\"a\": 1}",
		"only-comment.jsonc":    "// nothing yet\n",
		"log.json":              "{\"a\":1}\n{\"a\":2}\n",
		"log.jsonl":             "{\"a\":1}\r\n\r\n[2]",
		"huge-number.json":      "1e999999",
		"latin1.json":           "\"caf\xe9\"",
		"template.json":         `{"port": {{ port }}}`,
		"documents.yaml":        "a: 1\n---\nb: 2\n...\n---\n",
		"tags.yml":              "a: !Ref x\nb: !!python/object:a.B {}\nc: !reference [.a, b]\n? [x]\n: 1\nd: !!int no\n",
		"version.yaml":          "%YAML 1.2\n---\na: 1\n",
		"escapes.yaml":          "{\"a\":\"\\/\", b: [http://x?y=1]}\n",
		"helm.yaml":             "a:\n{{- if .Values.x }}\n  b: 1\n{{- end }}\n",
		"inline-helm.yaml":      "name: {{ .Release.Name }}-db\n",
		"salt.yml":              "{% for a in b %}\nx: 1\n{% endfor %}\n",
		"database.yml":          "pool: <%= a ? 1 : 2 %>\n",
		"bomb.yaml":             bomb,
		"newer.toml":            "a = {\n b = 1,\n}\n",
		"entities.xml":          "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<!DOCTYPE a [<!ENTITY e \"<b/>\">]><a>&e;&nbsp;é</a>",
		"utf16.xml":             `<?xml version="1.0" encoding="UTF-16"?><a/>`,
		"newer.xml":             `<?xml version="1.1"?><a>&#1;</a>`,
		"jsx.js":                "export default () => <a style={{b: 1}}>x</a>",
		"flow.js":               "// @flow\nfunction f(a: ?number) {}",
		"common.js":             "#!/usr/bin/env node\nif (x) return\nwith (a) { b = 010 }",
		"await.mjs":             "import a from './a.json' with {type: 'json'}\nawait a",
		"types.d.ts":            "export const a: number\nexport function f(): void\nexport default class A { m(): void }\nexport as namespace N",
		"ambient.d.ts":          "import { a } from 'a'\nexport namespace N { export { a } }\nexport as namespace M",
		"decorators.ts":         "@A() export class B { constructor(@I() private x: X) {} @C accessor y = <T>z }",
		"decorators.js":         "@a class B { @c d = 1 }",
		"generic.tsx":           "const f = <T,>(a: T) => <b>{a}</b>",
		"qt.ts":                 `<?xml version="1.0"?><TS/>`,
		"jekyll.js":             "---\n---\nvar a = {{ site.a | jsonify }}",
		"bashism.sh":            "#!/bin/sh\na=(1 2); [[ $a == @(x|y) ]] && cat <(ls)",
		"zsh.sh":                "#!/usr/bin/env -S zsh -f\nfor a (1 2) echo $a",
		"a.zsh":                 "for a (1 2) echo $a",
		"both.sh":               "[ -n \"$ZSH_VERSION\" ] && echo ${(%):-%x}",
		"subshell.sh":           "a=$((cd x; ls) | wc)\ndeclare -A m; m[a b]=1",
		"installer.sh":          "tail +3 $0 | tar x\nexit 0\n)(\x00\xff'",
		"tcl":                   "#!/bin/sh\n# \\\nexec tclsh \"$0\"\nproc a {} { ) }",
		"a.bats":                "@test \"a\" {\n true\n}\n",
		"crlf.go":               "package a\r\n\r\nfunc f() {}\r\n",
		"cr.go":                 "package a\rfunc f() {}\r",
		"template.go":           "package {{.Name}}\n",
		"python2.py":            "#!/usr/bin/python2\nprint 'a'\n",
		"maven.yml":             "a: @project.version@\nb: @x@-SNAPSHOT\nc: [${d}, ${e:-${f}}]\n@more@\n",
		"filled.json":           "{\"a\": ${a}, \"b\": [@B@, $PORT], \"c\": ${x}.${y} ${more}}",
		"filled.toml":           "a = ${a_rather_long_placeholder_name}\nb = @B@\n[@table@]\n",
		"filled.xml":            "<a ${attributes}/>",
		"base.json":             "{\n// shared\n\"compilerOptions\": {},\n}",
		"notes.txt":             "{(",
	} {
		if report := c.Syntax(t.Context(), changeOf(root, name, "", src)); places(report) != "" {
			t.Errorf("%s: %+v", name, report)
		}
	}
}

func TestIntroducedErrors(t *testing.T) {
	c, root := newChecker(t)
	for _, test := range []struct{ name, before, after, want string }{
		{"a.go", "package a\n", "package a\n\nvar é = )\n", "3:9"},
		{"line.go", "", "package a\n//line b.go:90\nvar a = )\n", "3:9"},
		{"pairs.go", "", "package a\nvar a = []T{{b, c}} d\n", "2:21"},
		{"A.JSON", "", "{\r\n\"é\": 1,}\r\n", "2:8"},
		{"strict.json", "{\"a\": 1}", "{\"a\": 1 // c\n}", "1:9"},
		{"package.json", "", "// c\n{}", "1:1"},
		{"cut.json", "", "{\"a\": [1\n", "1:9"},
		{"own-dialect.json", "// c\n[1]", "// c\n[1,]", ""},
		{"own-dialect.json", "// c\n[1]", "// c\n[1 2]", "2:4"},
		{"tsconfig.json", "", "{,}", "1:2"},
		{"a.jsonl", "", "1\n{\n2\n", "2:2"},
		{"a.yaml", "", "a: 1\n---\né: b: c\n", "3:5"},
		{"actions.yml", "", "a: ${{ x }}\nb:\n  c: 1\n d: ${{ y }}\n", "4:2"},
		{"alias.yaml", "", "a: *b\n", "1:4"},
		{"a.toml", "", "a = 1\nb = \n", "2:5"},
		{"twice.toml", "a = 1\n", "a = 1\na = 2\n", "2:1"},
		{"mark-in-string.json", `{"a": 1, "b": "{{x}}"}`, `{"a": 1 "b": "{{x}}"}`, "1:9"},
		{"mark-in-scalar.yml", "a: |\n  {{ x }}\nb:\n  c: 1\n  d: 2\n", "a: |\n  {{ x }}\nb:\n  c: 1\n d: 2\n", "5:2"},
		{"helm-that-parsed.yaml", "a: {{ .x }}\n", "a: {{ .x }}-db\n", ""},
		{"helm-that-quotes.yaml", "a: \"x\"\n", "a: \"{{ include \"x\" . }}\"\n", ""},
		{"below-placeholder.yml", "a: @v@\nb:\n  c: 1\n", "a: @v@\nb:\n  c: 1\n d: ${x}\n", "4:2"},
		{"beside-placeholder.json", "", `{"a": ${a} "b": 1}`, "1:12"},
		{"lone-at.yml", "", "a: @b\n", "1:4"},
		{"shared.json", `{"compilerOptions": {}}`, "{// c\n\"compilerOptions\": {},}", ""},
		{"shared.json", `{"compilerOptions": {}}`, "{// c\n\"compilerOptions\": {} 1}", "2:23"},
		{".mcp.json", "[1]", "[1,]", "1:4"},
		{"two-roots.xml", "", "<a/>\n<b/>", "2:1"},
		{"text-after.xml", "", "<a/>\n b", "2:2"},
		{"twice.svg", "", `<a><b c="1" c="2"/></a>`, "1:4"},
		{"late.xml", "", `<!-- a --><?xml version="1.0"?><a/>`, "1:11"},
		{"array.sh", "", "for f in \"${a[@]}\" do\n b\ndone\n", "1:1"},
		{"inner-exit.sh", "", "if a; then\nexit 1\nfi\nif b; then\n", "4:7"},
		{"no-flow.js", "", "import a from '@flowjs/a'\nlet b c\n", "2:7"},
		{"a.xml", "", "<a>\n<b></a>", "2:7"},
		{"latin.xml", "", "<?xml version=\"1.0\" encoding=\"latin1\"?>\n<a>\n<b></a>", "3:7"},
		{"a.sh", "", "if a; then\n b\n", "1:1"},
		{"script", "", "#!/usr/bin/env bash\necho \"${a}\n", "2:6"},
		{"a.js", "", "// \u2028\nlet é = ;\n", "2:9"},
		{"types.js", "", "function f(a: number) {}\n", "1:13"},
		{"a.ts", "", "let a = 1\nlet a = 2\n", "2:5"},
		{"a.d.ts", "", "export const a: ;\n", "1:17"},
		{"a.tsx", "", "let a = <b style={{c: 1}}></d>\n", "1:29"},

		// A file that was broken before.
		{"moved.json", "[\n1 2\n]", "[\n0,\n1 2\n]", ""},
		{"repair-shows-next.json", "[\n1 2,\n3,\n4 5\n]", "[\n1,\n3,\n4 5\n]", ""},
		{"failed-repair.json", "[\n1 2\n]", "[\n1; 2\n]", ""},
		{"earlier.json", "[\n0,\n1,\n2 3\n]", "[\n:,\n1,\n2 3\n]", "2:1"},
		{"moved.sh", "a\nif b; then\n", "c\na\nif b; then\n", ""},
	} {
		if report := c.Syntax(t.Context(), changeOf(root, test.name, test.before, test.after)); places(report) != test.want {
			t.Errorf("%s: got %+v, want %q", test.name, report, test.want)
		} else if report.WasBroken != (test.name == "earlier.json") {
			t.Errorf("%s: WasBroken is %v", test.name, report.WasBroken)
		}
	}
}

func TestFlowProject(t *testing.T) {
	c, root := newChecker(t)
	if err := os.WriteFile(filepath.Join(root, ".flowconfig"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if report := c.Syntax(t.Context(), changeOf(root, "src/a.js", "", "function f(a: ?T) {}")); places(report) != "" {
		t.Error(report)
	}
}

func TestProblemIsBoundedAndPrintable(t *testing.T) {
	c, root := newChecker(t)
	filler := strings.Repeat(`"é",`, 5000)
	p := c.Syntax(t.Context(), changeOf(root, "a.json", "", "["+filler+"\x1b[2J"+filler)).Problems[0]
	if p.Column != 20002 || len(p.Text) > maxShown+10 || !strings.Contains(p.Text, "^[[2J") || strings.Contains(p.Text+p.Message, "\x1b") {
		t.Errorf("%+v", p)
	}
	if p := c.Syntax(t.Context(), changeOf(root, "a.json", "", "[\r\n\t 1  2\r\n]")).Problems[0]; p.Text != "\t 1  2" {
		t.Errorf("the line should keep its spacing: %+v", p)
	}
}

func TestDeepNestingIsSkipped(t *testing.T) {
	c, root := newChecker(t)
	for name, unit := range map[string]string{
		"a.json": "[", "a.yaml": "[", "b.yaml": "- ", "a.sh": "$(", "b.sh": "if ", "a.toml": "a.", "a.js": "(", "b.js": "do ", "a.ts": `";"?";":`,
	} {
		report := c.Syntax(t.Context(), changeOf(root, name, "", strings.Repeat(unit, 1<<19)))
		if !strings.HasPrefix(report.Note, "Syntax was not checked") {
			t.Errorf("%s: %+v", name, report)
		}
	}
}

func TestDeepestScriptFitsTheStack(t *testing.T) {
	c, root := newChecker(t)
	if report := c.Syntax(t.Context(), changeOf(root, "a.ts", "", strings.Repeat("!", maxScriptNesting)+"a")); places(report) != "" {
		t.Error(report)
	}
}

func TestLimits(t *testing.T) {
	c, root := newChecker(t)
	if got := places(c.Syntax(t.Context(), changeOf(root, "a.json", "", strings.Repeat("x", maxSyntaxBytes+1)))); !strings.Contains(got, "larger than 8 MiB") {
		t.Error(got)
	}
	release := make(chan struct{})
	defer close(release)
	stuck := method{mayRunOn: true, parse: func(context.Context, string) ([]flaw, error) { <-release; return nil, nil }}
	c.timeout = 0
	if got := places(c.Syntax(t.Context(), changeOf(root, "a.json", "", "x"))); !strings.Contains(got, "time limit") {
		t.Error(got)
	}
	c, _ = newChecker(t)
	if _, err := c.parse(t.Context(), method{parse: func(context.Context, string) ([]flaw, error) { panic("bug") }}, "x"); err == nil {
		t.Error("a panic should skip the check")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for range maxOverdue {
		_, _ = c.parse(cancelled, stuck, "x")
	}
	if _, err := c.parse(t.Context(), stuck, "x"); err == nil {
		t.Error("overdue parses should not pile up")
	}
	if got := places(c.Syntax(t.Context(), changeOf(root, "a.json", "", "x"))); got != "1:1" {
		t.Errorf("other languages should still be checked, got %q", got)
	}
}

func goSource(functions int) string {
	var out strings.Builder
	out.WriteString("package a\n\n")
	for i := range functions {
		fmt.Fprintf(&out, "// f%d adds.\nfunc f%d(a, b int) (int, error) {\n\tif a > b {\n\t\treturn 0, fmt.Errorf(`%%d is large`, a)\n\t}\n\tc := a + b*%d\n\td := []int{c, a, b}\n\treturn sum(d), nil\n}\n\n", i, i, i)
	}
	return out.String()
}

// excerptAgrees checks that looking only around an edit gives what parsing the whole file does.
func excerptAgrees(t *testing.T, name, before string, insertions []string) {
	c, root := newChecker(t)
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(0, len(before)).Draw(t, "start")
		end := min(start+rapid.IntRange(0, 40).Draw(t, "length"), len(before))
		edits := []text.Edit{{Start: start, End: end, New: rapid.SampledFrom(insertions).Draw(t, "new")}}
		whole := Change{Path: filepath.Join(root, name), Before: before, After: text.Apply(before, edits)}
		part := whole
		part.Edits = edits
		if got, want := places(c.Syntax(t.Context(), part)), places(c.Syntax(t.Context(), whole)); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestGoExcerptAgreesWithWholeFile(t *testing.T) {
	withHiddenDeclarations := strings.Replace(goSource(60), " is large", "\nfunc g() {}\nfunc h() {}\n", 20)
	excerptAgrees(t, "a.go", withHiddenDeclarations, []string{"", "x", "\n", "}", "`", "/*", "//", "\nimport \"a\"\n", "\nvar a = `x`\n"})
}

func TestExcerptReachesPastTheSizeLimit(t *testing.T) {
	c, root := newChecker(t)
	before := "package a\n" + strings.Repeat("func f() {}\n", maxSyntaxBytes/10)
	edits := []text.Edit{{Start: len(before) - 2, End: len(before) - 2, New: "g()"}}
	change := Change{Path: filepath.Join(root, "a.go"), Before: before, After: text.Apply(before, edits), Edits: edits}
	if report := c.Syntax(t.Context(), change); places(report) != "" {
		t.Error(report)
	}
}

// noAlarms writes every file of a tree as a new one, and returns how many were of a known kind.
func noAlarms(t *testing.T, tree string) int {
	c, _ := newChecker(t)
	checked, skipped := 0, 0
	err := filepath.WalkDir(tree+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		} else if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		change := Change{Path: path, After: strings.TrimPrefix(string(data), "\uFEFF"), Created: true}
		if _, known := c.methodFor(change); known {
			checked++
			if report := c.Syntax(t.Context(), change); len(report.Problems) > 0 {
				t.Errorf("%s: %+v", path, report.Problems[0])
			} else if report.Note != "" {
				skipped++
				t.Logf("%s: %s", path, report.Note)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d files, %d skipped", checked, skipped)
	return checked - skipped
}

func TestGoSourceTreeRaisesNoAlarm(t *testing.T) {
	goroot, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	if checked := noAlarms(t, filepath.Join(strings.TrimSpace(string(goroot)), "src")); checked < 3000 {
		t.Errorf("only %d files were checked", checked)
	}
}

func FuzzSyntax(f *testing.F) {
	names := []string{"a.go", "a.json", "a.jsonc", "a.jsonl", "a.yaml", "a.toml", "a.xml", "a.sh", "a.js", "a.tsx", "a"}
	for kind := range names {
		f.Add(uint8(kind), "{\"a\": [1,], // c\n}", "#!/bin/sh\n/* \"\\\r\xff")
	}
	c, root := newChecker(f)
	f.Fuzz(func(t *testing.T, kind uint8, before, after string) {
		report := c.Syntax(t.Context(), changeOf(root, names[int(kind)%len(names)], before, after))
		for _, p := range report.Problems {
			if p.Line < 1 || p.Line > strings.Count(text.ToLF(after), "\n")+1 || p.Column < 1 || !utf8.ValidString(p.Text+p.Message) {
				t.Errorf("%+v", p)
			}
		}
		if blanked := blankCommas(blankComments(after)); len(blanked) != len(after) {
			t.Errorf("offsets moved: %q", blanked)
		}
	})
}

// benchmarkSyntax checks a new file, then a sound and a breaking edit in its middle.
func benchmarkSyntax(b *testing.B, name string, source func(functions int) string) {
	c, root := newChecker(b)
	for _, lines := range []int{500, 100_000} {
		src := source(lines / 10)
		at := len(src)/2 + strings.Index(src[len(src)/2:], "a + b")
		for _, test := range []struct{ name, insertion string }{{"new", ""}, {"edit", "1 + "}, {"breaking", ") "}} {
			change := Change{Path: filepath.Join(root, name), After: src, Created: true}
			if test.insertion != "" {
				edits := []text.Edit{{Start: at, End: at, New: test.insertion}}
				change = Change{Path: change.Path, Before: src, After: text.Apply(src, edits), Edits: edits}
			}
			b.Run(fmt.Sprintf("%d/%s", lines, test.name), func(b *testing.B) {
				c.Syntax(b.Context(), changeOf(root, name, "", source(1)))
				for b.Loop() {
					if report := c.Syntax(b.Context(), change); (places(report) != "") != (test.name == "breaking") {
						b.Fatal(report)
					}
				}
			})
		}
	}
}

func BenchmarkGo(b *testing.B) { benchmarkSyntax(b, "a.go", goSource) }
