//go:build interop

package filewright_test

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// servedFolder is a folder with language servers on. In its files, "@" stands for the name that is to be renamed.
type servedFolder struct {
	*testing.T
	dir      string
	template fixture.Tree
	w        *filewright.Workspace
}

func newServedFolder(t *testing.T, template fixture.Tree, name string, options filewright.Options) servedFolder {
	p := servedFolder{T: t, template: template}
	p.dir, options.LSP = fixture.Dir(t, p.with(name)), true
	p.w = open(t, p.dir, options)
	return p
}

func (p servedFolder) with(name string) fixture.Tree {
	tree := fixture.Tree{}
	for path, content := range p.template {
		tree[strings.ReplaceAll(path, "@", name)] = strings.ReplaceAll(content, "@", name)
	}
	return tree
}

// expectFiles leaves out what servers write for themselves.
func (p servedFolder) expectFiles(want fixture.Tree) {
	p.Helper()
	got := withoutFolders(fixture.Read(p.T, p.dir))
	maps.DeleteFunc(got, func(path, _ string) bool { return strings.HasPrefix(path, "target/") || path == "Cargo.lock" })
	if diff := got.Diff(want); diff != "" {
		p.Error(diff)
	}
}

// rename sends a request again while the server is loading, as a caller would on a slow machine.
func (p servedFolder) rename(req filewright.RenameSymbolRequest) (change *filewright.Change, err error) {
	for range 5 {
		change, err = p.w.RenameSymbol(p.Context(), req)
		if filewright.CodeOf(err) != filewright.CodeBusy {
			break
		}
	}
	return change, err
}

// renames expects a request to change each "@" and no other byte, and its undo to change them back.
func (p servedFolder) renames(path, name string, line int, newName string) (notes string) {
	p.Helper()
	change, err := p.rename(filewright.RenameSymbolRequest{Path: path, Name: name, Line: line, NewName: newName})
	fixture.Must(p.T, err)
	p.expectFiles(p.with(newName))
	_, err = p.w.Undo(p.Context(), filewright.UndoRequest{ID: change.ID})
	fixture.Must(p.T, err)
	p.expectFiles(p.with(name[strings.LastIndexByte(name, '.')+1:]))
	return strings.Join(change.Notes, "\n")
}

func (p servedFolder) refuses(path, name string, line int, newName string, code filewright.Code, words ...string) (message string) {
	p.Helper()
	before := withoutFolders(fixture.Read(p.T, p.dir))
	_, err := p.rename(filewright.RenameSymbolRequest{Path: path, Name: name, Line: line, NewName: newName})
	expectCode(p.T, err, code, words...)
	p.expectFiles(before)
	return err.Error()
}

func goKiln() fixture.Tree {
	return fixture.Tree{
		"go.mod": "module example.com/m\n\ngo 1.22\n",
		"kiln/kiln.go": "package kiln\n\ntype Kiln struct{}\n\n// @ warms it.\nfunc (k *Kiln) @() {}\n\n" +
			"func (k *Kiln) Cool() {}\n\ntype Oven struct{}\n\nfunc (o Oven) Heat() {}\n",
		"main.go": "\uFEFFpackage main\r\n\r\nimport \"example.com/m/kiln\"\r\n\r\nfunc main() {\r\n\tk := &kiln.Kiln{}\r\n" +
			"\t_ = \"😀é Heat\"; k.@()\r\n\tkiln.Oven{}.Heat()\r\n}\r\n",
	}
}

func TestGoplsRenames(t *testing.T) {
	p := newServedFolder(t, goKiln(), "Heat", filewright.Options{})
	if notes := p.renames("kiln/kiln.go", "Kiln.Heat", 0, "Wärm"); !strings.Contains(notes, "kiln/kiln.go:12, main.go:8") {
		t.Errorf("the notes are %q", notes)
	}
	p.renames("main.go", "Heat", 7, "Fire")
	p.renames("kiln/kiln.go", "Heat", 5, "Fire")
	p.refuses("kiln/kiln.go", "Heat", 0, "Fire", filewright.CodeAmbiguous, "lines 6, 12")
	p.refuses("main.go", "Heat", 0, "Fire", filewright.CodeAmbiguous, "lines 7, 8")
	p.refuses("kiln/kiln.go", "Kiln.Heat", 12, "Fire", filewright.CodeNoMatch, "line 6")
	p.refuses("kiln/kiln.go", "Stove.Heat", 0, "Fire", filewright.CodeNoMatch)
	p.refuses("kiln/kiln.go", "warms", 0, "Fire", filewright.CodeNoMatch)
	p.refuses("kiln/kiln.go", "Kiln.Heat", 0, "Cool", filewright.CodeInvalidArgument, "conflict")

	// Another program changes a file that the server has read, and adds one.
	p.template["main.go"] = strings.Replace(p.template["main.go"], "func main", "// moved\r\n// down\r\nfunc main", 1)
	p.template["more.go"] = "package main\n\nimport \"example.com/m/kiln\"\n\nvar _ = (*kiln.Kiln).@\n"
	p.with("Heat").Write(t, p.dir)
	p.renames("kiln/kiln.go", "Kiln.Heat", 0, "Fire")

	change, err := p.rename(filewright.RenameSymbolRequest{Path: "kiln/kiln.go", Name: "Kiln.Heat", NewName: "Fire", DryRun: true})
	if err != nil || len(change.Files) != 3 {
		t.Errorf("the dry run gives %+v, %v", change, err)
	}
	p.expectFiles(p.with("Heat"))
}

func TestGoplsRenamesAPackageAndItsFolder(t *testing.T) {
	p := newServedFolder(t, fixture.Tree{
		"go.mod": "module example.com/m\n\ngo 1.22\n", "@/a.go": "package @\n\nfunc A() {}\n", "@/b.go": "package @\n",
		"main.go": "package main\n\nimport \"example.com/m/@\"\n\nfunc main() { @.A() }\n",
	}, "kiln", filewright.Options{})
	p.renames("kiln/a.go", "kiln", 1, "oven")
}

func TestARenameIsAllOrNothing(t *testing.T) {
	t.Run("a hidden user", func(t *testing.T) {
		p := newServedFolder(t, goKiln(), "Heat", filewright.Options{Deny: []string{"main.go"}})
		if message := p.refuses("kiln/kiln.go", "Kiln.Heat", 0, "Fire", filewright.CodeDenied); strings.Contains(message, "main.go") {
			t.Errorf("%s names the hidden file", message)
		}
	})
	t.Run("a user outside the root", func(t *testing.T) {
		p := newServedFolder(t, goKiln(), "Heat", filewright.Options{})
		p.w = open(t, filepath.Join(p.dir, "kiln"), filewright.Options{LSP: true})
		p.refuses("kiln.go", "Kiln.Heat", 0, "Fire", filewright.CodeOutsideWorkspace, "main.go")
	})
	t.Run("a file that changes meanwhile", func(t *testing.T) {
		var p servedFolder
		saved := fixture.Tree{"main.go": "package main\n"}
		p = newServedFolder(t, goKiln(), "Heat", filewright.Options{Confirm: func(context.Context, *filewright.Change) error {
			saved.Write(t, p.dir)
			return nil
		}})
		_, err := p.rename(filewright.RenameSymbolRequest{Path: "kiln/kiln.go", Name: "Kiln.Heat", NewName: "Fire"})
		expectCode(t, err, filewright.CodeStale)
		want := p.with("Heat")
		maps.Copy(want, saved)
		p.expectFiles(want)
	})
}

func TestPyrightRenames(t *testing.T) {
	template := fixture.Tree{
		"kiln.py":     "\uFEFFdef @(to):\r\n    return to\r\n\r\ndef other(heat):\r\n    return heat\r\n",
		"app/main.py": "from kiln import @\n\nprint('😀\u2028 heat', @(1))\nwarm = 1\n",
		"latin.py":    "# coding: latin-1\nimport kiln\nprint('\xe9\xe9', kiln.@(2))\n",
	}
	// More users than are opened for the server.
	for i := range 310 {
		template[fmt.Sprintf("many/%d/use.py", i%40)+strings.Repeat("_", i/40)+".py"] = "import kiln\nkiln.@(3)\n"
	}
	p := newServedFolder(t, template, "heat", filewright.Options{})
	if notes := p.renames("kiln.py", "heat", 0, "warm"); !strings.Contains(notes, `"warm" is in use already, at app/main.py:4`) {
		t.Errorf("the notes are %q", notes)
	}
	p.refuses("app/main.py", "print", 0, "show", filewright.CodeNoMatch, "library")
}

func TestTypeScriptRenames(t *testing.T) {
	for _, version := range []string{"5", "7"} {
		t.Run(version, func(t *testing.T) {
			if version == "7" {
				fixture.UseTypeScript7(t)
			}
			template := fixture.Tree{
				"kiln.ts": "\uFEFFexport function @() {}\r\nexport class Oven { heat() {} }\r\n",
				"main.ts": "import { @ } from './kiln'\n/* \u2028 */ console.log('😀', @())\n",
				"all.ts":  "import * as kiln from './kiln'\nkiln.@()\n",
			}
			newServedFolder(t, template, "heat", filewright.Options{}).renames("kiln.ts", "heat", 0, "warm")
			template["tsconfig.json"] = "{}"
			newServedFolder(t, template, "heat", filewright.Options{}).renames("main.ts", "heat", 2, "$warm")
		})
	}
}

func TestRustAnalyzerRenamesAModuleAndItsFiles(t *testing.T) {
	p := newServedFolder(t, fixture.Tree{
		"Cargo.toml":  "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/main.rs": "mod @;\nfn main() { @::inner::f(); }\n",
		"src/@.rs":    "pub mod inner;\npub fn g() { crate::@::inner::f() }\n", "src/@/inner.rs": "pub fn f() {}\n",
	}, "kiln", filewright.Options{})
	p.renames("src/main.rs", "kiln", 0, "oven")
}
