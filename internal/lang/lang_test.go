package lang

import (
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		file, content string
		want          Name
	}{
		{"go.go", "", Go}, {`dir\A.PY`, "", Python}, {"a/Dockerfile.dev", "", "dockerfile"}, {"CMakeLists.txt", "", "cmake"},
		{".env", "", "dotenv"}, {"makefile.js", "", JavaScript}, {"go", "", Unknown}, {"", "", Unknown}, {"t.bats", "#!/bin/bash\n", Bats},
		{"tool", "#!/usr/bin/env -S A=1 python3.12 -u\n", Python}, {"run.sh", "#!/usr/bin/node\n", JavaScript},
		{"run.sh", "#!/usr/bin/odd\n", Shell}, {"a.py", "#!/bin/sh\n", Python}, {"notes.xyz", "", Unknown},
	} {
		if got := Of(c.file, c.content).Name; got != c.want {
			t.Errorf("%q with %q is %q, want %q", c.file, c.content, got, c.want)
		}
	}
}

func TestLSPID(t *testing.T) {
	for file, want := range map[string]string{
		"a.go": "go", "a.pyi": "python", "a.h": "c", "a.hpp": "cpp", "a.jsx": "javascriptreact", "a.mjs": "javascript",
		"a.tsx": "typescriptreact", "a.sh": "shellscript", "a.yml": "yaml", "a.XYZ": "xyz",
	} {
		if got := LSPID(file); got != want {
			t.Errorf("%s has the id %q, want %q", file, got, want)
		}
	}
}

func TestNothingIsInTwoRows(t *testing.T) {
	seen := map[string]bool{}
	for _, l := range table {
		for kind, items := range map[string]string{"name": string(l.Name), "extension": l.extensions, "file": l.files, "interpreter": l.interpreters} {
			for item := range strings.FieldsSeq(items) {
				if seen[kind+item] {
					t.Errorf("the %s %q is listed twice", kind, item)
				}
				seen[kind+item] = true
			}
		}
	}
	if got := Extensions(Python, Rust); !slices.Equal(got, []string{".py", ".pyi", ".pyw", ".rs"}) || len(Names()) != len(table) {
		t.Errorf("got %v", got)
	}
}

// In each sample, strings stand between ‹ and ›, and comments between « and ».
func TestKindAt(t *testing.T) {
	for _, c := range [][2]string{
		{"a.py", `half = g(a // 2) «# it's»` + "\n" + `s = ‹'#'› + f‹"{›d[‹"k"›]‹} {{x}}"›`},
		{"a.py", "s = ‹'a\\\nb'›\nt = ‹'''\n# x\n'''›"},
		{"a.js", "a = ‹`x ${›f(‹`y ${›z‹}`›)‹}`› / 2 «/* ' */»; r = ‹/[/\"]/›g «// b»"},
		{"a.jsx", "<p>Don't {‹'go'›}</p>"},
		{"a.rs", `fn f<'a>(s: &'a str) «/* a /* b */ c */» { g(r#‹"a"b"#›, ‹'"'›) }`},
		{"a.cpp", `s = R‹"x(a")x"›; n = 1'000;`},
		{"a.cs", `p = @‹"c:\"›; «// x»`},
		{"a.lua", "s = ‹[=[a]]b]=]› «--[[ c\n]]» t[i] «-- d»"},
		{"t.bats", "echo $# ‹\"$(›f ‹\"a\"›‹)\"› <<-eof‹\n it's\n\teof›\nx=$((1 << n)) <<< A\nA\n"},
		{"a.rb", "list << item\nitem\nx = <<~SQL‹\n  # a\nSQL›\n"},
		{"a.yml", "a: b#c «# d»\nrun: |‹\n  # e\n\n  f›\ng: it's\n"},
		{"a.yml", "run: |\r‹\n  a›\r\nb: 1\r\n"},
	} {
		var plain strings.Builder
		var want []rune
		mark := ' '
		for _, r := range c[1] {
			switch r {
			case '‹', '«':
				mark = r
			case '›', '»':
				mark = ' '
			default:
				plain.WriteRune(r)
				want = append(want, mark)
			}
		}
		lexer := NewLexer(plain.String(), Of(c[0], ""))
		for at, mark := range want {
			if kind := lexer.KindAt(at); kind.IsString() != (mark == '‹') || kind.IsComment() != (mark == '«') {
				t.Errorf("%s: %q has kind %d at %q", c[0], c[1], kind, plain.String()[at:])
				break
			}
		}
	}
}

func TestUnmatched(t *testing.T) {
	for _, c := range [][4]string{
		{"a.go", `} else if f(")") { // }`, "}", "{"},
		{"a.py", "g(a // 2)", "", ""},
		{"a.c", "f(a]", "]", "("},
	} {
		if closers, openers := NewLexer(c[1], Of(c[0], "")).Unmatched(0, len(c[1])); closers != c[2] || openers != c[3] {
			t.Errorf("%q leaves %q and %q", c[1], closers, openers)
		}
	}
}

func TestLexerAgreesWithGoScanner(t *testing.T) {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", "go", "*", "[a-e]*.go"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no Go source: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var oracle scanner.Scanner
		file := token.NewFileSet().AddFile(path, -1, len(data))
		oracle.Init(file, data, nil, scanner.ScanComments)
		var want []Region
		for at, tok, literal := oracle.Scan(); tok != token.EOF; at, tok, literal = oracle.Scan() {
			if tok == token.STRING || tok == token.CHAR || tok == token.COMMENT {
				want = append(want, Region{Start: file.Offset(at), End: file.Offset(at) + len(literal)})
			}
		}
		lexer := NewLexer(string(data), Named(Go))
		sameBytes := func(a, b Region) bool { return a.Start == b.Start && a.End == b.End }
		if !slices.EqualFunc(slices.Collect(lexer.Regions(0, len(data))), want, sameBytes) {
			t.Errorf("%s has other strings or comments than the compiler sees", path)
		}
		if closers, openers := lexer.Unmatched(0, len(data)); closers+openers != "" {
			t.Errorf("%s leaves %q unmatched", path, closers+openers)
		}
	}
}

func TestLexerResumesAfterAnEdit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	scrap := func(n int) (out string) {
		for range n {
			out += pick("a", " ", "\n", "\n", "\n  ", `"b"`, `"`, "`", "${", "}", "# ", "//", "/*", "*/", ": |\n  ", "<<'E'\n", "\nE\n", `"""`)
		}
		return out
	}
	for range 10_000 {
		language := Of(pick("a.go", "a.py", "a.sh", "a.yml", "a.js"), "")
		head, before, after := scrap(20), scrap(6), scrap(6)
		first := NewLexer(head+before, language)
		first.Around(rng.IntN(len(first.text)))
		resumed, fresh := first.After(head+after, len(head)), NewLexer(head+after, language)
		for at := range len(fresh.text) {
			if resumed.Around(at) != fresh.Around(at) || resumed.KindAt(at) != fresh.KindAt(at) {
				t.Fatalf("%s: %q, then %q for %q: another kind at %d", language.Name, head, after, before, at)
			}
		}
	}
}

func FuzzLexer(f *testing.F) {
	f.Add("a = `${`${b}`}` /* c */ <<E\nE\n f'{x}' r#\"", uint8(1))
	f.Add("a: | # b\n  c\n[=[ '\\", uint8(70))
	f.Fuzz(func(t *testing.T, text string, row uint8) {
		lexer, end := NewLexer(text, &table[int(row)%len(table)]), 0
		for r := range lexer.Regions(0, len(text)) {
			if r.Start < end || r.End <= r.Start || r.End > len(text) {
				t.Fatalf("the region %+v follows %d in %q", r, end, text)
			}
			end = r.End
			lexer.KindAt(r.End - 1)
		}
		lexer.Unmatched(0, len(text))
	})
}
