package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/symbols"
)

type looseEdit struct{ name, before, old, replacement, want string }

func (e looseEdit) run(t *testing.T) {
	t.Helper()
	c, root := newChecker(t)
	if !strings.Contains(e.before, e.old) {
		t.Fatalf("%s lacks %q", e.name, e.old)
	}
	report := c.Syntax(t.Context(), changeOf(root, e.name, e.before, strings.Replace(e.before, e.old, e.replacement, 1)))
	if places(report) != e.want || report.Uncertain != (e.want != "") {
		t.Errorf("%s with %q: got %+v, want %q", e.name, e.replacement, report, e.want)
	}
}

const (
	rustSample = "fn a<'x>() {\n    if x {\n        y('{', r#\"}\"#);\n    }\n}\n"
	javaSample = "class A {\r\n    void f() {\r\n        g(1);\r\n    }\r\n}\r\n"
	cSample    = "API(int) f(int a)\n{\n#ifdef W\n\tif (a > 9) {\n#else\n\tif (a > 1) {\n#endif\n\t\ta = g(a);\n\t}\n\treturn a;\n}\n"
)

// These hold with the grammars and without.
func TestAnEditKeepsBracketsPaired(t *testing.T) {
	for _, e := range []looseEdit{
		{"a.rs", rustSample, "    }\n", "", "2:10"},
		{"a.rs", rustSample, "    if x {\n", "", "3:5"},
		{"a.rs", rustSample, ");", ";", "3:10"},
		{"a.rs", rustSample, "if x", "/* ( */ if z(\"[\")", ""},
		{"new.rs", "", "", "fn a() {\n", "1:8"},
		{"A.java", javaSample, "g(1)", "g(1))", "3:13"},
		{"A.java", javaSample, "g(1)", "g(')')", ""},
		{"a.cs", javaSample, "    }\r\n", "", "2:14"},
		{"a.cpp", "void f() {\n  g(R\"x())x\");\n}\n", "}\n", "", "1:10"},
		{"a.kt", "fun f() {\n    g(\"${a}\")\n}\n", "g(", "g((", "2:6"},
		{"a.rb", "def f\n  g([1])\nend\n", "[1]", "[1", "2:5"},
		{"a.php", "<?php function f() {\n  g();\n}\n", "}\n", "", "1:20"},
		{"a.c", cSample, "\t}\n", "", "4:13"},
		{"a.c", cSample, "\treturn", "#define OPEN \\\n {\n#if 0\n(\n#else\n{\n#endif\n}\n\tforeach (a, b) { g(); }\n\treturn", ""},
		{"a.rs", rustSample, "fn a", "unsafe extern \"C\" { pub safe fn b(); }\nmacro_rules! m { (1) => { u8 }, }\nfn a", ""},
		{"a.cs", javaSample, "g(1);", "g(\r\n#if A\r\n1,\r\n#else\r\n2,\r\n#endif\r\n3);", ""},
		{"template.java", javaSample, "g(1);", "{% if a %} g( {% endif %}", ""},

		// A file that was broken before.
		{"broken.rs", "fn a() {\nfn b() { c(); }\n", "c()", "d()", ""},
		{"repaired.rs", "fn a() {\nfn b() {\n", "a() {", "a() {}", ""},
	} {
		e.run(t)
	}
}

func TestAGrammarFindsMoreThanBrackets(t *testing.T) {
	for _, e := range []looseEdit{
		{"A.java", javaSample, "g(1);", "g(1)", "3:9"},
		{"a.rs", rustSample, "if x", "if x y", "2:10"},
		{"a.rb", "def f\n  if a\n    g\n  end\nend\n", "  end\n", "", "4:1"},
		{"a.c", "int f(int a)\n{\n\ta = g(a);\n\treturn a;\n}\n", "g(a);", "g(a)", "3:10"},
		{"old-error.java", "class B { ? }\n" + javaSample, "g(1);", "g(1)", "4:9"},
		{"old-error.java", "class B { ? }\n" + javaSample, "g(1);", "g(2);", ""},
	} {
		if !symbols.HasGrammar(lang.Rust) {
			e.want = ""
		}
		e.run(t)
	}
}

func TestPythonGetsWarningsWhereItIsNotInstalled(t *testing.T) {
	t.Setenv("PATH", "")
	looseEdit{"a.py", "def f():\n    g(1)\n", "g(1)", "g(1", "2:6"}.run(t)
	c, _ := newChecker(t)
	coverage := c.Coverage()
	if loose := slices.Concat(coverage.ByGrammar, coverage.ByBrackets); len(loose) != len(looselyChecked) || !slices.Contains(coverage.Parsed, lang.Go) {
		t.Errorf("%+v", coverage)
	}
}

func FuzzBrackets(f *testing.F) {
	f.Add(cSample)
	f.Add("pub macro m($a:ty) { x![1] }\nimpl const A for B {}")
	f.Fuzz(func(t *testing.T, src string) {
		if len(withOneBranch(src, blanked)) != len(src) || len(withoutGaps(src, lang.Named(lang.Rust))) != len(src) {
			t.Fatal("the offsets have moved")
		}
		found := unpairedBracket(src, lang.Named(lang.C), spans{{0, len(src)}})
		if found != nil && !strings.ContainsAny(src[found.offset:found.offset+1], openers+closers) {
			t.Fatalf("%+v is not at a bracket", found)
		}
	})
}
