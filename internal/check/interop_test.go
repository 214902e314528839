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
	for _, known := range knownFormatters() {
		if known.Name == program && program == "black" {
			f.custom = []FormatterConfig{known} // or ruff would be chosen
		}
	}
	for _, test := range tests {
		result, note := f.Format(t.Context(), changeOf(root, test.name, test.before, test.after))
		if result != test.want || result != test.after && !strings.Contains(note, "with "+program) {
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

func TestRuff(t *testing.T)  { testFormatter(t, "ruff", nil, pythonFormats()...) }
func TestBlack(t *testing.T) { testFormatter(t, "black", nil, pythonFormats()...) }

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
	testFormatter(t, "rustfmt", map[string]string{"old/Cargo.toml": "edition = \"2015\"\n", "old/rustfmt.toml": "hard_tabs = true\n"},
		realFormat{"a.rs", "", "mod absent;\nasync fn f( ){}\n", "mod absent;\nasync fn f() {}\n"},
		realFormat{"old/src/a.rs", "", "fn f(){let async=1;}\n", "fn f() {\n\tlet async = 1;\n}\n"})
}

func TestClangFormat(t *testing.T) {
	testFormatter(t, "clang-format", map[string]string{".clang-format": "SpaceBeforeParens: Always\n"},
		realFormat{"a.c", "", "int  f(int a);\r\n", "int f (int a);\r\n"},
		realFormat{"a.cc", "", "namespace a {\nint b;\nint c;\n}\n", "namespace a {\nint b;\nint c;\n} // namespace a\n"})
}

func TestShfmt(t *testing.T) {
	testFormatter(t, "shfmt", map[string]string{".editorconfig": "[*]\nindent_style = space\nindent_size = 2\n"},
		realFormat{"a.sh", "", "if a;then\nb\nfi\n", "if a; then\n  b\nfi\n"})
}
