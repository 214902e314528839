//go:build interop

package check

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

func TestPython(t *testing.T) {
	c, root := newChecker(t)
	// Neither the checked file nor a module beside it may run.
	trap := fmt.Sprintf("open(%q, 'w')\n", filepath.Join(root, "ran"))
	if err := os.WriteFile(filepath.Join(root, "json.py"), []byte(trap), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	t.Setenv("PYTHONPATH", root)
	for src, want := range map[string]string{
		trap:                                  "",
		"# coding: latin-1\r\na = '\xe9'\r\n": "",
		"a = '\\d'\nawait b\n":                "",
		"# %%\n%timeit a\n":                   "",
		"a = 1\né = = 2\n":                    "2:5",
		"def f():\n    a\n      b\n":          "3:6",
		"def f():\n    a\nreturn 1\n":         "3:1",
		"a = (1,\nb = 2\n":                    "1:5",
	} {
		if report := c.Syntax(t.Context(), changeOf(root, "a.py", "", src)); places(report) != want {
			t.Errorf("%q: got %+v, want %q", src, report, want)
		}
	}
	for _, src := range []string{"type A[T = int] = list[T]\n", "a = f\"{b[\"c\"]}\"\n", "a = t'{b}'\n", "a = " + strings.Repeat("-", 1<<20) + "1", strings.Repeat("(", 1<<20)} {
		if report := c.Syntax(t.Context(), changeOf(root, "a.py", "", src)); len(report.Problems) > 0 {
			t.Errorf("%.40q: %+v", src, report)
		}
	}
	if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
		t.Error("code from the workspace ran")
	}
}

func pythonSource(functions int) string {
	var out strings.Builder
	for i := range functions {
		fmt.Fprintf(&out, "@cache\ndef f%d(a, b):\n    \"\"\"Adds.\"\"\"\n    if a > b:\n        raise ValueError(f'{a} is large')\n    c = a + b * %d\n    d = [c, a, b]\n    return sum(d)\n\n\n", i, i)
	}
	return out.String()
}

func TestPythonExcerptAgreesWithWholeFile(t *testing.T) {
	excerptAgrees(t, "a.py", pythonSource(40), []string{"", "x", "\n", " ", "(", `"""`, "\\", "#", "\n@a\n", "\nfrom __future__ import annotations\n"})
}

func BenchmarkPython(b *testing.B) { benchmarkSyntax(b, "a.py", pythonSource) }

func TestNpmPackageRaisesNoAlarm(t *testing.T) {
	program, err := exec.LookPath("npm")
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		t.Fatal(err)
	}
	// The program is bin/npm-cli.js in the package.
	if checked := noAlarms(t, filepath.Dir(filepath.Dir(program))); checked < 500 {
		t.Errorf("only %d files were checked", checked)
	}
}

type realFormat struct{ name, before, after, want string }

func testFormatter(t *testing.T, program string, files map[string]string, tests ...realFormat) {
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	f := newFormatter(t, root, nil)
	f.timeout = time.Minute
	for _, test := range tests {
		result, note := f.Format(t.Context(), changeOf(root, test.name, test.before, test.after))
		// A file is left alone without a word, unless it cannot be formatted.
		cannotBe := test.name == "broken.js" || test.name == "narrow.py"
		if result != test.want || !cannotBe && strings.Contains(note, "with "+program) != (result != test.after) || !cannotBe && strings.HasPrefix(note, "Not") {
			t.Errorf("%s: got %q, note %q", test.name, result, note)
		}
	}
}

func TestPrettier(t *testing.T) {
	testFormatter(t, "prettier", map[string]string{"sub/.prettierrc": `{"semi": false}`, "sub/.prettierignore": "ignored.js\n"},
		realFormat{"--check.js", "", "a( 'b' )\r\nc( )\r\n", "a(\"b\");\r\nc();\r\n"},
		realFormat{"sub/new/[id].ts", "", "let a:B=1;\n", "let a: B = 1\n"},
		realFormat{"sub/ignored.js", "", "a( )\n", "a( )\n"},
		realFormat{"messy.js", "a( 1 )\nb( 2 )\nc( 3 )\n", "a( 1 )\nb( 'x' )\nc( 3 )\n", "a( 1 )\nb(\"x\");\nc( 3 )\n"},
		realFormat{"broken.js", "", "a( \n", "a( \n"},
		realFormat{"a.md", "", "* *one*\n* two\n", "- _one_\n- two\n"})
}

func pythonFormats() []realFormat {
	return []realFormat{
		{"-a.py", "", "a=u'b'\r\nprint( a )\r\n", "a = \"b\"\r\nprint(a)\r\n"},
		{"messy.py", "a=1\nb=2\nc=3\n", "a=1\nb=5\nc=3\n", "a=1\nb = 5\nc=3\n"},
		// Indenting only the changed line would move it into the inner block.
		{"narrow.py", "if a:\n  if b:\n    c()\n  d()\n", "if a:\n  if b:\n    c()\n  e()\n", "if a:\n  if b:\n    c()\n  e()\n"},
	}
}

func TestRuff(t *testing.T) {
	testFormatter(t, "ruff", map[string]string{"ruff.toml": `extend-exclude = ["gen"]`}, append(pythonFormats(), realFormat{"gen/a.py", "", "a=1\n", "a=1\n"})...)
}

func TestBlack(t *testing.T) {
	testFormatter(t, "black", map[string]string{"pyproject.toml": "[tool.black]\n"}, pythonFormats()...)
}

// The oracle is black itself, run on the project's folder.
func TestBlackLeavesWhatItsSettingsExclude(t *testing.T) {
	names := []string{"a.py", "gen/a.py", "src/gen/a.py", "src/a_pb2.py", "build/a.py", "my dir/a.py"}
	for _, settings := range []string{
		`exclude = '^/gen/'`,
		"extend-exclude = '''\n(\n  /gen/$  # a folder\n  | _pb2\\.py\n)\n'''\nforce-exclude = 'my dir'",
		`extend_exclude = '(?xi) ^/SRC/ '` + "\ninclude = '^/(src|gen)/.*py$'",
	} {
		// The folder above the project has a name that black excludes.
		root := t.TempDir()
		project := filepath.Join(root, "dist", "project")
		files := fixture.Tree{"pyproject.toml": "[tool.black]\n" + settings + "\n"}
		for _, name := range names {
			files[name] = "a=1\n"
		}
		files.Write(t, project)
		f := newFormatter(t, root, nil)
		f.timeout = time.Minute
		oracle := exec.CommandContext(t.Context(), "black", "--quiet", "--workers=1", ".")
		oracle.Dir, oracle.Env = project, append(os.Environ(), "BLACK_CACHE_DIR="+t.TempDir())
		fixture.Must(t, oracle.Run())
		want := fixture.Read(t, project)
		for _, name := range names {
			if got, note := f.Format(t.Context(), changeOf(project, name, "", "a=1\n")); got != want[name] || strings.HasPrefix(note, "Not") {
				t.Errorf("%s with %s: got %q, note %q, want %q", name, settings, got, note, want[name])
			}
		}
	}
}

func TestAProjectWithSettingsForBlackGetsBlack(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "pyproject.toml"), []byte("[tool.black]\nskip-string-normalization = true\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	f := newFormatter(t, root, nil)
	f.timeout = time.Minute
	if result, note := f.Format(t.Context(), changeOf(root, "a.py", "", "a='b'\n")); result != "a = 'b'\n" {
		t.Errorf("got %q, note %q", result, note)
	}
}

func TestRustfmt(t *testing.T) {
	const (
		crate = "[package]\nname = \"a\"\n"
		// "async" is a name only in 2015, and the style of 2024 sorts imports in a new way.
		async, asyncFormatted         = "fn f(){let async=1;}\n", "fn f() {\n    let async = 1;\n}\n"
		imports, sortedOld, sortedNew = "use a::{b9,B};\n", "use a::{b9, B};\n", "use a::{B, b9};\n"
	)
	testFormatter(t, "rustfmt", map[string]string{
		"old/Cargo.toml": crate + "edition = \"2015\"\n", "old/rustfmt.toml": "hard_tabs = true\n",
		"loose/.rustfmt.toml": "edition = \"2024\"\n",
		"both/Cargo.toml":     crate + "edition = \"2021\"\n", "both/rustfmt.toml": "edition = \"2024\"\n",
		"space/Cargo.toml":          "[workspace.package]\nedition = \"2024\"\n",
		"space/inherits/Cargo.toml": crate + "edition.workspace = true\n",
		"space/silent/Cargo.toml":   crate + "[package.metadata]\nedition = \"2021\"\n",
	},
		realFormat{"a.rs", "", "mod absent;\nasync fn f( ){}\n", "mod absent;\nasync fn f() {}\n"},
		realFormat{"old/src/a.rs", "", async, "fn f() {\n\tlet async = 1;\n}\n"},
		realFormat{"loose/src/a.rs", "", imports, sortedNew},
		realFormat{"both/src/a.rs", "", imports, sortedOld},
		realFormat{"space/inherits/src/a.rs", "", imports, sortedNew},
		realFormat{"space/silent/src/a.rs", "", async, asyncFormatted})
}

func TestClangFormat(t *testing.T) {
	testFormatter(t, "clang-format", map[string]string{".clang-format": "SpaceBeforeParens: Always\n", ".clang-format-ignore": "vendor/*\n", "vendor/a.c": "int a;\n"},
		realFormat{"vendor/a.c", "int a;\n", "int  a;\n", "int  a;\n"},
		realFormat{"a.c", "", "int  f(int a);\r\n", "int f (int a);\r\n"},
		realFormat{"a.cc", "", "namespace a {\nint b;\nint c;\n}\n", "namespace a {\nint b;\nint c;\n} // namespace a\n"})
}

func TestShfmt(t *testing.T) {
	testFormatter(t, "shfmt", map[string]string{".editorconfig": "[*]\nindent_style = space\nindent_size = 2\n[vendor/**]\nignore = true\n"},
		realFormat{"vendor/a.sh", "", "a;b\n", "a;b\n"},
		realFormat{"a.sh", "", "if a;then\nb\nfi\n", "if a; then\n  b\nfi\n"})
}
