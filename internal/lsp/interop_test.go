//go:build interop

package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func (w workspace) expectNamed(name, want string, changes ...Change) {
	w.Helper()
	for _, d := range w.expect(want, changes...).Diagnostics {
		if !strings.Contains(d.Message, name) || !strings.Contains(d.Text, name) {
			w.Errorf("%+v does not name %s", d, name)
		}
	}
}

func TestGopls(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"go.mod":     "module example.com/m\n\ngo 1.22\n",
		"lib/lib.go": "package lib\n\nfunc Greet() string { return \"😀\" + \"b\" }\n",
		"old/old.go": "package old\n\nvar A = wasBroken\n",
		"main.go":    "package main\n\nimport \"example.com/m/lib\"\n\nfunc main() { lib.Greet() }\n",
	})
	w.expectNamed("missing", "lib/lib.go:3:36", w.replace("lib/lib.go", `"b"`, "missing"))
	w.expect("", w.replace("lib/lib.go", "missing", `"b"`))
	w.expectNamed("Greet", "main.go:5:19", w.replace("lib/lib.go", "Greet", "Hello"))
	w.expect("", w.replace("main.go", "Greet", "Hello"))

	w.expect("", w.replace("old/old.go", "var", "// A is moved down.\nvar"))
	w.expect("", w.write("old/new.go", "package old\n"))
	w.expect("old/bad.go:2:9", w.write("old/bad.go", "package old\nvar B = alsoBroken\n"))
	w.expect("", w.write("old/moved.go", "package old\nvar B = alsoBroken\n"), w.remove("old/bad.go"))
	w.expect("", w.write("fresh/fresh.go", "package fresh\n"))

	// Another program adds a file, and rewrites one that is open.
	w.write("lib/extra.go", "package lib\n\nfunc Extra() {}\n")
	w.expect("", w.replace("main.go", "lib.Hello()", "lib.Hello(); lib.Extra()"))
	w.replace("main.go", "lib.Hello(); ", "")
	w.expect("", w.replace("lib/lib.go", "Hello", "Hi"))
	w.expectNamed("Extra", "main.go:5:19", w.remove("lib/extra.go"))
}

func TestPyright(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"lib.py":      "def greet():\r\n    return '😀' + 'b'\r\n",
		"old.py":      "a = was_broken\n",
		"app/main.py": "import lib\n\nlib.greet()\n",
		"secret.py":   "import lib\n\nlib.greet()\n",
	})
	w.expectNamed("missing", "lib.py:2:18", w.replace("lib.py", "'b'", "missing"))
	w.expect("", w.replace("lib.py", "missing", "'b'"))
	w.expectNamed("greet", "app/main.py:3:5", w.replace("lib.py", "greet", "hello"))
	w.expect("", w.replace("app/main.py", "greet", "hello"))

	w.expect("", w.replace("old.py", "a =", "# moved down\na ="))
	w.expect("new.py:1:5", w.write("new.py", "b = also_broken\n"))
	w.write("extra.py", "def more(): ...\n")
	w.expect("", w.replace("app/main.py", "lib.hello()", "import extra\nextra.more()"))
	w.write("extra.py", "def more(): ...\ndef most(): ...\n")
	w.expect("", w.replace("app/main.py", "more", "most"))
	w.expectNamed("extra", "app/main.py:3:8", w.remove("extra.py"))
}

func TestFirstChangeReportsTheCallerItBroke(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"go.mod": "module m\n\ngo 1.22\n", "a.go": "package m\nfunc greet() {}\n", "b.go": "package m\nvar _ = greet\nvar _ = old\n",
		"a.py": "def greet(): ...\n", "b.py": "from a import greet\nprint(old)\n",
	})
	w.expectNamed("greet", "b.go:2:9 b.py:1:15", w.replace("a.go", "greet", "hello"), w.replace("a.py", "greet", "hello"))
}

func TestTypeScriptLanguageServer(t *testing.T) { testTypeScript(t, wrappedTypeScript) }

func TestTypeScript7(t *testing.T) {
	fixture.UseTypeScript7(t)
	w := testTypeScript(t, nativeTypeScript)
	// Only its watchers tell that this file matters.
	w.write("base.json", `{"compilerOptions": {"strict": false}}`)
	w.write("tsconfig.json", `{"extends": "./base.json"}`)
	w.expect("", w.write("loose.ts", "export function f(a) {}\n"))
	w.write("base.json", `{"compilerOptions": {"strict": true, "noImplicitAny": true}}`)
	w.expect("strict.ts:1:19", w.write("strict.ts", "export function g(b) {}\n"))
}

// This is how "npm install --global typescript typescript-language-server" leaves things since version 7.
func TestALanguageServerWithoutTSServerIsNotCalledFound(t *testing.T) {
	program, err := exec.LookPath(wrappedTypeScript)
	fixture.Must(t, err)
	script, err := os.ReadFile(program)
	fixture.Must(t, err)
	home := fixture.Dir(t, fixture.Tree{
		"node_modules/typescript/lib/tsc.js": "", "node_modules/server/lib/cli.mjs": string(script),
		"bin/" + wrappedTypeScript: "-> ../node_modules/server/lib/cli.mjs",
	})
	fixture.Must(t, os.Chmod(filepath.Join(home, "bin", wrappedTypeScript), 0o755))
	t.Setenv("PATH", filepath.Join(home, "bin"))
	w := newWorkspace(t, map[string]string{"a.ts": ""})
	for _, found := range w.pool.Programs() {
		if found.Path != "" || found.Name == wrappedTypeScript && !strings.Contains(found.Err.Error(), "tsc --lsp") {
			t.Errorf("%+v", found)
		}
	}
	w.expectNote("TypeScript 7", w.write("a.ts", "a\n"))
}

func testTypeScript(t *testing.T, server string) workspace {
	w := newWorkspace(t, map[string]string{
		"tsconfig.json": "{}",
		"lib.ts":        "export function greet() { return '😀' + 'b' }\n",
		"main.ts":       "import { greet } from './lib'\nwasBroken()\n",
	})
	w.expectNamed("missing", "lib.ts:1:40", w.replace("lib.ts", "'b'", "missing"))
	w.expect("", w.replace("lib.ts", "missing", "'b'"))
	w.expect("", w.replace("lib.ts", "'b'", "'c'"))
	report := w.expect("main.ts:1:10", w.replace("lib.ts", "greet", "hello"))
	if len(report.Diagnostics) == 1 && report.Diagnostics[0].Server != server {
		t.Errorf("got %+v from another server than %s", report.Diagnostics, server)
	}
	return w
}

func TestClangd(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"lib.hpp":  "int greet();\n",
		"main.cpp": "#include \"lib.hpp\"\nint a = greet();\nint b = 1;\nint c = wasBroken;\n",
	})
	w.expectNamed("greet", "main.cpp:2:9", w.replace("lib.hpp", "greet", "salutation"))
	w.expect("", w.replace("lib.hpp", "salutation", "greet"))
	w.expectNamed("missing", "main.cpp:3:9", w.replace("main.cpp", "= 1", "= missing"))
	w.expect("", w.replace("main.cpp", "missing", "1"))
}

func TestRustAnalyzerSaysWhatItCannotTellAtFirst(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"Cargo.toml":   "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/main.rs":  "mod words;\nfn main() { words::greet(); }\n",
		"src/words.rs": "pub fn greet() {}\n",
	})
	if report := w.pool.Diagnose(t.Context(), []Change{w.replace("src/words.rs", "()", "(_b: u8)")}); len(report.Diagnostics)+len(report.Notes) == 0 {
		t.Error("the broken caller goes unmentioned")
	}
}

func TestRustAnalyzer(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"Cargo.toml":   "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/main.rs":  "mod words;\nfn main() { words::greet(); }\n",
		"src/words.rs": "pub fn greet() -> i32 { 1 }\n",
	})
	w.expectNamed("missing", "src/words.rs:1:25", w.replace("src/words.rs", "1", "missing"))
	w.expect("", w.replace("src/words.rs", "missing", "1"))
	w.expectNamed("greet", "src/main.rs:2:20", w.replace("src/words.rs", "greet", "hello"))
	w.expect("", w.replace("src/main.rs", "greet", "hello"))
}
