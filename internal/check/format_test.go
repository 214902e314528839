package check

import (
	"fmt"
	"go/format"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/filewright/filewright/internal/text"
)

// TestMain lets the test binary play a formatter, "fake MODE FILE", or a faulty Python.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "-I" {
		fakePython()
	}
	if len(os.Args) != 4 || os.Args[1] != "fake" {
		os.Exit(m.Run())
	}
	input, _ := io.ReadAll(os.Stdin)
	src := string(input)
	switch os.Args[2] {
	case "space":
		fmt.Print(strings.NewReplacer(" = ", " = ", "=", " = ", "\n", "\r\n").Replace(src))
	case "name":
		fmt.Fprint(os.Stderr, os.Args[3])
		os.Exit(1)
	case "hang":
		time.Sleep(time.Minute)
	case "crash":
		fmt.Print(src[:len(src)/2])
		panic("out of cheese")
	case "garbage":
		fmt.Println("All done! 1 file reformatted.")
	case "binary":
		fmt.Print(src, "\x00\xff")
	case "truncate":
		fmt.Print(src[:strings.LastIndex(src, "key")])
	case "twice":
		fmt.Print(src, src)
	case "break":
		fmt.Print(src, "}")
	case "warning":
		fmt.Print("# no config found\n", src)
	case "drop":
		fmt.Print(strings.Replace(src, "key57=true\n", "", 1))
	case "spread":
		fmt.Print(strings.NewReplacer("{{", "{ {", "}}", "} }").Replace(src))
	case "flood":
		for {
			fmt.Print(src)
		}
	}
}

func newFormatter(t *testing.T, root string, custom []FormatterConfig) *Formatter {
	checker := NewChecker([]string{root})
	t.Cleanup(checker.Close)
	return NewFormatter(checker, custom)
}

func fakeFormatter(t *testing.T, mode string) (*Formatter, string) {
	self, _ := os.Executable()
	root := t.TempDir()
	f := newFormatter(t, root, []FormatterConfig{{"fake", []string{self, "fake", mode, "{file}"}, []string{"toml"}}})
	f.timeout = time.Minute
	return f, root
}

func TestFailingFormatterLosesNothing(t *testing.T) {
	var after strings.Builder
	for i := range 100 {
		fmt.Fprintf(&after, "key%d=true\n", i)
	}
	const garbage = "what it printed is not this file"
	for mode, want := range map[string]string{
		"hang": "did not finish in time", "crash": "out of cheese", "flood": "printed more than",
		"silent": garbage, "garbage": garbage, "binary": garbage, "truncate": garbage, "twice": garbage, "break": garbage,
		"warning": garbage, "drop": garbage,
	} {
		f, root := fakeFormatter(t, mode)
		if mode == "hang" {
			f.timeout = 100 * time.Millisecond
		}
		result, note := f.Format(t.Context(), changeOf(root, "a.toml", "", after.String()))
		if result != after.String() || !strings.HasPrefix(note, "Not formatted: fake") || !strings.Contains(note, want) {
			t.Errorf("%s: %d bytes, note %q", mode, len(result), note)
		}
	}
}

func TestATemplateIsNotBrokenUp(t *testing.T) {
	f, root := fakeFormatter(t, "spread")
	const template = "a = {{ .a }}\n"
	if result, note := f.Format(t.Context(), changeOf(root, "a.toml", "", template)); result != template || !strings.Contains(note, "template") {
		t.Errorf("%q, %q", result, note)
	}
}

func TestSameWords(t *testing.T) {
	if !sameWords("1. a\n2. z\n2. b\n", "1. a\n2. z\n3. b\n") || sameWords("f { g { h } }\n", "f { g { h\n") {
		t.Error("a list that is numbered anew is refused, or lost braces are not")
	}
}

func TestFileNameIsNeverAnOption(t *testing.T) {
	f, root := fakeFormatter(t, "name")
	change := changeOf(root, "--write $(x);{file}.toml", "", "a=1\n")
	if _, note := f.Format(t.Context(), change); !strings.Contains(note, "status 1: "+change.Path) {
		t.Error(note)
	}
	change.Path = "--write.toml"
	if _, note := f.Format(t.Context(), change); note != "" {
		t.Errorf("a relative name reached the formatter: %s", note)
	}
}

func TestFormat(t *testing.T) {
	f, root := fakeFormatter(t, "space")
	const head = "package a\n\n"
	for _, test := range []struct{ name, before, after, want, note string }{
		{"new.toml", "", "a=1\nb=2\n", "a = 1\nb = 2\n", "Formatted the file with fake."},
		{"tidy.toml", "", "a = 1\n", "a = 1\n", ""},
		{"crlf.toml", "a = 1\r\n", "a = 1\r\nb=2\r\n", "a = 1\r\nb = 2\r\n", "the file"},
		{"cr.toml", "", "a=1\rb=2\r", "a = 1\rb = 2\r", "the file"},
		{"mixed.toml", "", "a=1\r\nb=2\nc=3\r\n", "a = 1\r\nb = 2\nc = 3\r\n", "the file"},
		{"messy.toml", "a=1\nb=2\nc=3\n", "a=1\nb=5\nc=3\n", "a=1\nb = 5\nc=3\n", "the changed lines"},
		{"removal.toml", "a=1\nb=2\nc=3\n", "a=1\nc=3\n", "a=1\nc=3\n", ""},
		{"latin1.toml", "", "a='\xe9'\n", "a='\xe9'\n", "not valid text"},
		{"stray.toml", "", "a='\r'\n", "a='\r'\n", "carriage return"},
		{"unknown.txt", "", "a=1\n", "a=1\n", ""},
		{"broken.go", "", "package a\nfunc {", "package a\nfunc {", "Not formatted: gofmt: 2:6"},
		{"mended.go", head + "var  a = 1\nvar b = (\n", head + "var  a = 1\nvar b=2\n", head + "var  a = 1\nvar b = 2\n", "the changed lines"},
		{
			"aligned.go", head + "type T struct {\n\ta int\n}\n", head + "type T struct {\n\ta int\n\tlong int\n}\n",
			head + "type T struct {\n\ta    int\n\tlong int\n}\n", "the file",
		},
		{
			"split.go", head + "func f() {\n\ta( )\n\tb( )\n}\n", head + "func f() {\n\ta( )\n  if x {y()}\n\tb( )\n}\n",
			head + "func f() {\n\ta( )\n\tif x {\n\t\ty()\n\t}\n\tb( )\n}\n", "the changed lines",
		},
		{"spaces.go", head + "func f() {\n  a()\n  b()\n}\n", head + "func f() {\n  a()\n  c()\n}\n", head + "func f() {\n  a()\n  c()\n}\n", "indents in another way"},
		{
			"moved-import.go", head + "import (\n\t\"b\"\n\t\"c\"\n\t\"d\"\n)\n\nvar  v int\n", head + "import (\n\t\"b\"\n\t\"c\"\n\t\"d\"\n\t\"a\"\n)\n\nvar  v int\n",
			head + "import (\n\t\"b\"\n\t\"c\"\n\t\"d\"\n\t\"a\"\n)\n\nvar  v int\n", "cannot be formatted alone",
		},
	} {
		result, note := f.Format(t.Context(), changeOf(root, test.name, test.before, test.after))
		if result != test.want || !strings.Contains(note, test.note) || (note == "") != (test.note == "") {
			t.Errorf("%s: got %q, note %q", test.name, result, note)
		}
	}
}

func TestUnformattedFileChangesOnlyAtTheEdit(t *testing.T) {
	root := t.TempDir()
	f := newFormatter(t, root, nil)
	statements := rapid.SampledFrom([]string{"\ta%d()\n", "b%d( )\n", "  if x%d {y()}\n", "\n\n// %d\n", "c%d:=[]int{1,\n2}\n", "d%d();e()\n"})
	rapid.Check(t, func(t *rapid.T) {
		var parts [3]string
		for i := range parts {
			for j, statement := range rapid.SliceOfN(statements, 1, 4).Draw(t, "statements") {
				parts[i] += fmt.Sprintf(statement, i*10+j)
			}
		}
		ending := rapid.SampledFrom([]string{text.LF, text.CRLF}).Draw(t, "ending")
		head, tail := text.WithEnding("package  a\nfunc f() {\n"+parts[0]+"top()\n", ending), text.WithEnding("bottom()\n"+parts[2]+"}\n", ending)
		after := head + text.WithEnding(parts[1], ending) + tail
		result, _ := f.Format(t.Context(), changeOf(root, "a.go", head+tail, after))
		got, _ := format.Source([]byte(result))
		want, _ := format.Source([]byte(after))
		if !strings.HasPrefix(result, head) || !strings.HasSuffix(result, tail) || string(got) != string(want) || text.CountEndings(result).Mixed() {
			t.Fatalf("%q became %q", after, result)
		}
	})
}

func TestFormatterInTheWorkspaceIsNotRun(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "prettier"), []byte("#!/bin/sh\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", root)
	f := newFormatter(t, root, nil)
	if result, note := f.Format(t.Context(), changeOf(root, "a.js", "", "a( )")); result != "a( )" || note != "" {
		t.Errorf("%q, %q", result, note)
	}
	if programs := f.Programs(); programs[0].Path != "built in" || programs[1].Name != "prettier" || programs[1].Err == nil {
		t.Errorf("%+v", programs)
	}
}
