package match

import (
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match/candidate"
)

func fuzzy(old, replacement string) []Edit {
	return []Edit{{Old: old, New: replacement, Tolerance: Similar}}
}

func TestWhitespace(t *testing.T) {
	runExamples(t, []example{
		{name: "inside a line", file: "a.c", content: "unsigned   int n;\n", edits: one("unsigned int", "size_t"), want: "size_t n;\n", says: []string{"whitespace"}},
		{name: "alignment stays", file: "a.go", content: "\tName:    \"a\",\n", edits: one(`Name: "a",`, `Name: "b",`), want: "\tName:    \"b\",\n"},
		{name: "around operators", file: "a.js", content: "x=a+b;\n", edits: one("x = a + b;", "x = a + c;"), want: "x=a+c;\n"},
		{name: "new words stay apart", file: "a.py", content: "x = a+b\n", edits: one("x = a + b", "x = a and b"), want: "x = a and b\n"},
		{name: "a changed line ends as sent", file: "q.sql", content: "SELECT id  \nFROM t  \nLIMIT 1\n", edits: one("SELECT id\nFROM t\nLIMIT 1", "SELECT n\nFROM t\nLIMIT 1"), want: "SELECT n\nFROM t  \nLIMIT 1\n"},
		{name: "padded with newlines", file: "a.py", content: "a = 1\nb = 2", edits: one("\n\nb = 2\n\n", "\n\nb = 3\n\n"), want: "a = 1\nb = 3"},
		{name: "padded with spaces", file: "a.js", content: "f(g(1));\n", edits: one("  g(1)  ", "  g(2)  "), want: "f(g(2));\n"},
		{name: "a space is not doubled", file: "a.txt", content: "a  b c\n", edits: one("a b", "a d "), want: "a  d c\n"},
		{name: "deleting a whole line", file: "a.go", content: "a()\n\tb( 1 )\nc()\n", edits: one("b(1)\n", ""), want: "a()\nc()\n"},
		{name: "deleting the last line", file: "a.go", content: "a()\nb()", edits: one("b()\n", ""), want: "a()"},
		{name: "an edit of spacing", file: "a.go", content: "\tx:=1\n", edits: one("    x:=1", "    x := 1"), want: "\tx := 1\n"},
		{name: "a space between new words", file: "a.py", content: "g(x)\n", edits: one("g( x )", "g(x, 2)"), want: "g(x, 2)\n"},
		{name: "an assignment in a Makefile", file: "Makefile", content: "CC = gcc\n", edits: one("CC=gcc", "CC=cc"), want: "CC = cc\n"},
		{name: "not an assignment in a recipe", file: "Makefile", content: "a:\n\tCC=gcc make\n", edits: one("CC = gcc make", "make"), code: fault.NoMatch},
		{name: "commenting out", file: "a.py", content: "(a, b) = f()\n", edits: one("(a,b)=f()", "# (a, b) = f()"), want: "# (a, b) = f()\n"},
		{name: "the reason goes with its line", file: "a.c", content: "a  = 1;\nb = \"x  y\";\n", edits: one("a = 1;\nb = \"x y\";", ""), code: fault.NoMatch, says: []string{"At line 2", "string"}},
		{name: "not in a string", file: "a.go", content: "s := \"a  b\"\n", edits: one(`s := "a b"`, `s := "c"`), code: fault.NoMatch, says: []string{"2 spaces", "string"}},
		{name: "not in a string that starts earlier", file: "a.py", content: "s = 'x a  b y'\n", edits: one("a b", "c"), code: fault.NoMatch},
		{name: "not in a regular expression", file: "a.js", content: "r = /a  b/;\n", edits: one("r = /a b/;", "r = 1;"), code: fault.NoMatch},
		{name: "not in a raw string", file: "a.go", content: "s := `\n  a\n  b\n`\n", edits: one("a\nb", "a\nc"), code: fault.NoMatch},
		{name: "not in a here-document", file: "a.sh", content: "cat <<EOF\na  b\nEOF\n", edits: one("a b", "c"), code: fault.NoMatch},
		{name: "not between words", file: "a.c", content: "inta;\n", edits: one("int a;", "long a;"), code: fault.NoMatch},
		{name: "not between operators", file: "a.c", content: "x = a - -b;\n", edits: one("x = a--b;", "x = 0;"), code: fault.NoMatch},
		{name: "not in a command", file: "a.sh", content: "rm -r / tmp\n", edits: one("rm -r /tmp", "true"), code: fault.NoMatch},
		{name: "not in a selector", file: "a.css", content: "a .b { top: 0 }\n", edits: one("a.b { top: 0 }", ""), code: fault.NoMatch},
		{name: "not in a table", file: "a.tsv", content: "a\t\tb\n", edits: one("a\tb", "c"), code: fault.NoMatch},
		{name: "not a part of a name", file: "a.py", content: "max_size  = 10\n", edits: one("size = 10", "size = 2"), code: fault.NoMatch},
		{name: "not a part of a number", file: "a.py", content: "size  = 10.5\n", edits: one("size = 10", "size = 2"), code: fault.NoMatch},
		{name: "not a field of something", file: "a.py", content: "self.size  = 10\n", edits: one("size = 10", "size = 2"), code: fault.NoMatch},
		{name: "not a part of a line that was sent whole", file: "a.py", content: "n  = 1 + k\n", edits: one("n = 1\n", "n = 2\n"), code: fault.NoMatch},
		{name: "not code that is commented out", file: "a.py", content: "    # run( 1 )\n", edits: one("    run(1)", "    run(2)"), code: fault.NoMatch},
		{name: "not a statement in a comment", file: "a.js", content: "// run( 1 );\nrun(2);\n", edits: one("run(1);", "run(3);"), code: fault.NoMatch, says: []string{"in a comment"}},
		{name: "not a first line that is commented out", file: "a.py", content: "# import re\nimport  os\n", edits: one("import re\nimport os", "import io\nimport os"), code: fault.NoMatch},
		{name: "no insertion into a statement", file: "a.js", content: "\ta()\n\treturn x + 1\n", edits: one("a()\nreturn x", "a()\nreturn x\nb()"), code: fault.NoMatch},
		{name: "insertion after a trailing comment", file: "a.js", content: "\ta()\n\tb() // why\n", edits: one("a()\nb()", "a()\nb()\nc()"), want: "\ta()\n\tb() // why\n\tc()\n"},
		{name: "exact only", file: "a.c", content: "a  = 1;\n", edits: []Edit{{Old: "a = 1;", New: "a = 2;", Tolerance: Exact}}, code: fault.NoMatch, says: []string{"fuzzy: false", "2 spaces"}},
		{name: "replaceAll is exact", file: "a.c", content: "a  = 1;\n", edits: []Edit{{Old: "a = 1;", New: "a = 2;", ReplaceAll: true}}, code: fault.NoMatch, says: []string{"exact copies"}},
	})
}

func TestIndentation(t *testing.T) {
	const class = "class A:\n    def f(self):\n        if x:\n            a()\n        b()\n"
	runExamples(t, []example{
		{name: "shift", file: "a.py", content: class, edits: one("if x:\n    a()", "if x:\n    a()\n    c()\nd()"), want: strings.Replace(class, "a()\n", "a()\n            c()\n        d()\n", 1)},
		{name: "width", file: "a.py", content: class, edits: one("if x:\n  a()", "if x:\n  if y:\n    a()"), want: strings.Replace(class, "a()\n", "if y:\n                a()\n", 1)},
		{name: "unit from the file", file: "a.js", content: "f {\n  a()\n  b()\n}\n", edits: one("    a()\n    b()", "    a()\n    if (x) {\n        b()\n    }"), want: "f {\n  a()\n  if (x) {\n    b()\n  }\n}\n"},
		{name: "tabs for spaces", file: "a.py", content: class, edits: one("\t\tif x:\n\t\t\ta()", "\t\tif x:\n\t\t\tc()\n\t\t\ta()"), want: strings.Replace(class, "a()\n", "c()\n            a()\n", 1)},
		{name: "bare first line", file: "a.py", content: class, edits: one("if  x:\n            a()", "c()\n        if  x:\n            a()"), want: strings.Replace(class, "if x", "c()\n        if x", 1)},
		{name: "bare first line, spaces for tabs", file: "a.go", content: "f {\n\tif x {\n\t\ta()\n\t}\n}\n", edits: one("if x {\n        a()\n    }", "if x {\n        a()\n    }\n    b()"), want: "f {\n\tif x {\n\t\ta()\n\t}\n\tb()\n}\n"},
		{name: "bare first line, another width", file: "a.py", content: class, edits: one("a()\n    b()", "a()\n    if y:\n      b()"), want: strings.Replace(class, "b()", "if y:\n            b()", 1)},
		{name: "one bare line, then relative ones", file: "a.py", content: class, edits: one("b( )", "if y:\n    b( )"), want: strings.Replace(class, "b()", "if y:\n            b()", 1)},
		{name: "one bare line, then true ones", file: "a.py", content: class, edits: one("b( )", "b( )\n        c()"), want: class + "        c()\n"},
		{name: "exact hit inside the indentation", file: "a.py", content: class, edits: one("    b()", "    b()\n    c()"), want: class + "        c()\n"},
		{name: "exact hit inside the indentation, then true lines", file: "a.py", content: class, edits: one("    b()", "    b()\n        c()"), want: class + "        c()\n"},
		{name: "exact hit inside the indentation, up to the margin", file: "a.py", content: class + "x = 1\n", edits: one("    b()\nx = 1", "    b()\n    c()\nx = 1"), want: class + "        c()\nx = 1\n"},
		{name: "a sibling of a continuation stays one", file: "a.js", content: "{\n  f(a,\n    b)\n}\n", edits: one("  b)", "  b)\n  c()"), want: "{\n  f(a,\n    b)\n    c()\n}\n"},
		{name: "deleting from inside the indentation", file: "a.py", content: class, edits: one("    a()\n", ""), want: strings.Replace(class, "            a()\n", "", 1)},
		{name: "Makefile", file: "Makefile", content: "all:\n\tcc a.c\n", edits: one("all:\n    cc a.c", "all:\n    cc a.c\n    strip a\n\nclean:\n    rm a"), want: "all:\n\tcc a.c\n\tstrip a\n\nclean:\n\trm a\n"},
		{name: "first recipe of a Makefile", file: "Makefile", content: "all:  a\n", edits: one("all: a", "all: a\n    cc a.c"), want: "all:  a\n\tcc a.c\n"},
		{name: "YAML", file: "a.yml", content: "a:\n  b:\n    - c: 1\n      d: 2\n", edits: one("- c: 1\n  d: 2", "- c: 1\n  d: 2\n- e:\n    f: 3"), want: "a:\n  b:\n    - c: 1\n      d: 2\n    - e:\n        f: 3\n"},
		{name: "YAML lists line up in a wider file", file: "a.yml", content: "a:\n    b: 1\n", edits: one("a:\n  b: 1", "a:\n  b:\n    - d: 1\n      e:\n        f: 2"), want: "a:\n    b:\n        - d: 1\n          e:\n              f: 2\n"},
		{name: "YAML lists line up in a narrower file", file: "a.yml", content: "a:\n  b: 1\n", edits: one("a:\n    b: 1", "a:\n    b:\n      - d: 1\n        e: 2"), want: "a:\n  b:\n    - d: 1\n      e: 2\n"},
		{name: "nested Markdown list", file: "a.md", content: "- a\n  - b\n", edits: one("- a\n    - b", "- a\n    - b\n    - c"), want: "- a\n  - b\n  - c\n"},
		{name: "YAML block scalar", file: "a.yml", content: "run: |\n    a\n    b\n", edits: one("a\nb", "a\nc\nb"), want: "run: |\n    a\n    c\n    b\n"},
		{name: "docstring", file: "a.py", content: "class A:\n    def f():\n        \"\"\"A.\n\n        B.\n        \"\"\"\n", edits: one("def f():\n    \"\"\"A.\n    B.\n    \"\"\"", "def f():\n    \"\"\"A.\n    B.\n    C.\n    \"\"\""), want: "class A:\n    def f():\n        \"\"\"A.\n\n        B.\n        C.\n        \"\"\"\n"},
		{name: "a new raw string is written as sent", file: "a.go", content: "\ta()\n\tb()\n", edits: one("a()\nb()", "a(`x\ny`)\nb()"), want: "\ta(`x\ny`)\n\tb()\n"},
		{name: "from inside one docstring into the next", file: "a.py", content: "class A:\n    def f():\n        \"\"\"A\n        a.\"\"\"\n    def g():\n        \"\"\"B\n        b.\"\"\"\n", edits: one("    a.\"\"\"\ndef g():\n    \"\"\"B", "    a.\"\"\"\n    pass\ndef g():\n    \"\"\"B"), want: "class A:\n    def f():\n        \"\"\"A\n        a.\"\"\"\n        pass\n    def g():\n        \"\"\"B\n        b.\"\"\"\n"},
		{name: "aligned continuation", file: "a.py", content: "def f():\n    g(a,\n      b)\n    c()\n", edits: one("def f():\n  g(a,\n    b)\n  c()", "def f():\n  g(a,\n    z)\n  c()\n  d()"), want: "def f():\n    g(a,\n      z)\n    c()\n    d()\n"},
		{name: "block comment", file: "a.c", content: "{\n\t/*\n\t * a\n\t */\n\tb();\n}\n", edits: one("    /*\n     * a\n     */\n    b();", "    /*\n     * a\n     * c\n     */\n    b();"), want: "{\n\t/*\n\t * a\n\t * c\n\t */\n\tb();\n}\n"},
		{name: "flat text revised in place", file: "a.c", content: "if (x) {\n\ta(1);\n}\n", edits: one("if (x) {\na(1);\n}", "if (x) {\na(2);\n}"), want: "if (x) {\n\ta(2);\n}\n"},
		{name: "only indents", file: "a.py", content: class, edits: one("    a()\nb()", "    a()\n    b()"), want: strings.Replace(class, "b()", "    b()", 1)},
		{name: "only the old text is off", file: "a.py", content: class, edits: one("if x:\n    a()", "        if y:\n            a()"), want: strings.Replace(class, "x", "y", 1)},
		{name: "a stray space before the text", file: "a.py", content: "a()\nb()\n", edits: one(" a()\nb()", " z()\n a()\nb()"), want: "z()\na()\nb()\n"},
		{name: "tabs and spaces mixed", file: "Kconfig", content: "config A\n\thelp\n\t  Text.\n", edits: one("config A\n  help\n    Text.", "config A\n  bool\n  help\n    Text.\n    More."), want: "config A\n\tbool\n\thelp\n\t  Text.\n\t  More.\n"},
		{name: "depth is no code in a shell script", file: "a.sh", content: "if a; then\n  b\nfi\n", edits: one("if a; then\nb\nfi", "if a; then\nc\nfi"), want: "if a; then\n  c\nfi\n"},
		{name: "one bare line, then an outer block", file: "a.py", content: class, edits: one("b( )", "b( )\n    def g(): pass"), code: fault.Ambiguous, says: []string{"two ways", "\n    def g", "\n        def g"}},
		{name: "a bare first line and half the width", file: "a.py", content: "class A:\n    def f(self):\n        a()\n", edits: one("def f(self):\n    a()", "def f(self):\n    a()\n  b = 1"), want: "class A:\n    def f(self):\n        a()\n    b = 1\n"},
		{name: "one bare line, then a depth that no block has", file: "a.py", content: class, edits: one("a( )", "a( )\n       c()"), code: fault.NoMatch, says: []string{"unclear"}},
		{name: "one bare line, then past the end of its function", file: "a.go", content: "func f() {\n\tif x {\n\t\ta()\n", edits: one("a( )", "a( )\n\t}\n}\n\nfunc g() {"), want: "func f() {\n\tif x {\n\t\ta()\n\t}\n}\n\nfunc g() {\n"},
		{name: "one bare line, a true one, then the margin", file: "a.py", content: class, edits: one("b( )", "b( )\n        c()\n\nx = 1"), want: class + "        c()\n\nx = 1\n"},
		{name: "one bare line, continued, then its sibling", file: "a.js", content: "f {\n  a()\n}\n", edits: one("a( )", "a( )\n  .b()\nc()"), want: "f {\n  a()\n    .b()\n  c()\n}\n"},
		{name: "one bare line that gets a body without braces", file: "a.c", content: "{\n    if (x)\n}\n", edits: one("if(x)", "if(x)\n    a();"), want: "{\n    if (x)\n        a();\n}\n"},
		{name: "one bare line, continued at its bracket", file: "a.py", content: class, edits: one("b( )", "remember(x,\n         y)"), want: strings.Replace(class, "b()", "remember(x,\n                 y)", 1)},
		{name: "one bare item, then the next", file: "a.yml", content: "a:\n  - {b: 1}\n", edits: one("- { b: 1 }", "- { b: 1 }\n  - {c: 2}"), want: "a:\n  - {b: 1}\n  - {c: 2}\n"},
		{name: "a block in a YAML scalar keeps its width", file: "a.yml", content: "a:\n  b: |\n    import os\n    main()\n", edits: one("import os\nmain()", "import os\ndef main():\n    run()\nmain()"), want: "a:\n  b: |\n    import os\n    def main():\n        run()\n    main()\n"},
		{name: "so does one in a new docstring", file: "a.py", content: class, edits: one("if x:\n    a()", "if x:\n    \"\"\"Do.\n    Args:\n      a: b\n    \"\"\"\n    a()"), want: strings.Replace(class, "a()", "\"\"\"Do.\n            Args:\n              a: b\n            \"\"\"\n            a()", 1)},
		{name: "other nesting", file: "a.py", content: class, edits: one("if x:\n    a()\n    b()", "if x:\n    c()\n    b()"), code: fault.NoMatch, says: []string{"nested differently"}},
		{name: "YAML siblings are not children", file: "a.yml", content: "a:\n  b: 1\n", edits: one("a:\nb: 1", "a:\nb: 2"), code: fault.NoMatch},
		{name: "no room to the left", file: "a.py", content: "a()\nb()\n", edits: one("    a()\n    b()", "    a()\nc()"), code: fault.NoMatch},
	})
}

func TestBlankAndCommentLines(t *testing.T) {
	const commented = "open(door)\n// mind the step\nenter(room)\n\nleave(room)\n"
	runExamples(t, []example{
		{name: "both stay", file: "a.js", content: commented, edits: one("open(door)\nenter(room)\nleave(room)", "open(door)\nenter(hall)\nleave(hall)"), want: strings.ReplaceAll(commented, "room", "hall"), says: []string{"blank lines and comment lines"}},
		{name: "insertion leaves a comment with its line", file: "a.js", content: commented, edits: one("open(door)\nenter(room)", "open(door)\nwait()\nenter(room)"), want: strings.Replace(commented, "//", "wait()\n//", 1)},
		{name: "reworded", file: "a.js", content: commented, edits: one("// mind your step\nenter(room)", "// mind your step\nenter(hall)"), want: strings.Replace(commented, "room", "hall", 1)},
		{name: "an added comment that is there", file: "a.js", content: commented, edits: one("open(door)\nenter(room)", "open(door)\n// mind the step\nenter(hall)"), want: strings.Replace(commented, "room", "hall", 1)},
		{name: "block comment", file: "a.c", content: "a();\n/*\n * why\n */\nb();\n", edits: one("a();\nb();", "a();\nb();\nc();"), want: "a();\n/*\n * why\n */\nb();\nc();\n"},
		{name: "in JSX", file: "a.jsx", content: "<a>\n  {/* why */}\n  <b />\n</a>\n", edits: one("<a>\n  <b />", "<a>\n  <c />"), want: "<a>\n  {/* why */}\n  <c />\n</a>\n"},
		{name: "a new line joins its like", file: "a.py", content: "import os\n\nsize = 1\n", edits: one("import os\nsize = 1", "import os\nsize2 = 1\nsize = 1"), want: "import os\n\nsize2 = 1\nsize = 1\n"},
		{name: "a new comment joins what follows", file: "a.py", content: "import os\n\nsize = 1\n", edits: one("import os\nsize = 1", "import os\n# why\nsize = 1"), want: "import os\n\n# why\nsize = 1\n"},
		{name: "a blank line inside the new text is written", file: "a.py", content: "a()\nb()\n", edits: one("a()\n\nb()", "a()\nx()\n\ny()\nb()"), want: "a()\nx()\n\ny()\nb()\n"},
		{name: "never dropped", file: "a.js", content: commented, edits: one("open(door)\nenter(room)", "stay()"), code: fault.NoMatch, says: []string{"mind the step"}},
		{name: "never one that the edit changes", file: "a.js", content: commented, edits: one("open(door)\n// mind your step\nenter(room)", "open(door)\n// careful\nenter(room)"), code: fault.NoMatch},
		{name: "a comment that tells the place", file: "a.go", content: "// on success\nreturn nil\n", edits: one("// if the disk is full\nreturn nil", "// if the disk is full\nreturn err"), code: fault.NoMatch},
		{name: "no comments in a string", file: "a.py", content: "s = '''\na\n# b\nc\n'''\n", edits: one("a\nc", "a\nd"), code: fault.NoMatch},
		{name: "no blank lines in a string", file: "a.go", content: "s := `\na\n\nc\n`\n", edits: one("a\nc", "a\nd"), code: fault.NoMatch},
		{name: "a heading is no comment", file: "a.md", content: "one\n# Two\nthree\n", edits: one("one\nthree", "one\nfour"), code: fault.NoMatch},
		{name: "a directive is no comment", file: "a.c", content: "a();\n#ifdef X\nb();\n", edits: one("a();\nb();", "a();\nc();"), code: fault.NoMatch},
	})
}

func TestTypography(t *testing.T) {
	runExamples(t, []example{
		{name: "the file's stays", file: "a.md", content: "It’s “big” – and it’s red…\n", edits: one(`It's "big" - and it's red...`, `It's "small" - and it's blue...`), want: "It’s “small” – and it’s blue…\n", says: []string{"typography"}},
		{name: "the edit's is undone", file: "a.js", content: "say(\"a\")\n", edits: one("say(“a”)", "say(“a”)\nsay(“b”)"), want: "say(\"a\")\nsay(\"b\")\n"},
		{name: "no-break space", file: "a.txt", content: "Open\u00a0daily now\n", edits: one("Open daily now", "Open daily soon"), want: "Open\u00a0daily soon\n"},
		{name: "decomposed", file: "a.txt", content: "cafe\u0301 noir\n", edits: one("café noir", "café crème"), want: "cafe\u0301 crème\n"},
		{name: "full width", file: "a.md", content: "你好，世界。\n", edits: one("好,世界", "好,朋友"), want: "你好，朋友。\n"},
		{name: "an accent is a letter", file: "a.txt", content: "un  café\n", edits: one("un cafe", "du vin"), code: fault.NoMatch},
		{name: "a power is not a digit", file: "a.txt", content: "x² y\n", edits: one("x2 y", "z"), code: fault.NoMatch},
		{name: "invalid bytes stay", file: "a.c", content: "a  = 1; // \xe9\xff\n", edits: one("a = 1;", "a = 2;"), want: "a  = 2; // \xe9\xff\n"},
	})
}

func TestCopyingSlips(t *testing.T) {
	const code = "func f() {\n\tsay(\"a\\n\")\n\tend()\n}\n"
	changed := strings.Replace(code, "end()", "stop()", 1)
	runExamples(t, []example{
		{name: "escaped wholly", file: "a.go", content: code, edits: one(`\tsay(\"a\\n\")\n\tend()`, `\tsay(\"b\\t\")\n\tend()`), want: strings.Replace(code, `a\n`, `b\t`, 1), says: []string{"escaping"}},
		{name: "quotes only", file: "a.go", content: code, edits: one(`say(\"a\n\")`, `say(\"b\n\")`), want: strings.Replace(code, `a\n`, `b\n`, 1)},
		{name: "old text only", file: "a.go", content: code, edits: one(`end()\n}`, "say(\"\\n\")\n}"), want: strings.Replace(code, "end()", `say("\n")`, 1)},
		{name: "an escape of the new code", file: "a.go", content: code, edits: one(`end()\n}`, `say("x\n")\n}`), code: fault.NoMatch},
		{name: "escaped too little", file: "a.json", content: `{"s": "say \"a\" now"}`, edits: one(`say "a" now`, `say "b" now`), want: `{"s": "say \"b\" now"}`},
		{name: "a bare line break in a string", file: "a.go", content: code, edits: one("say(\"a\n\")\n\tend()", "say(\"b\n\tc\") // it's\n\tend(`\n`)"), want: "func f() {\n\tsay(\"b\\n\\tc\") // it's\n\tend(`\n`)\n}\n", says: []string{"escaping"}},
		{name: "code is not a string that quotes it", file: "a.go", content: `want := "say(\"a\")"`, edits: one(`say("a")`, `say("b")`), code: fault.NoMatch},
		{name: "numbers on both", file: "a.go", content: code, edits: one("     3\t\tend()\n     4\t}", "     3\t\tstop()\n     4\t}"), want: changed, says: []string{"line numbers"}},
		{name: "numbers on the old text", file: "a.go", content: code, edits: one("3→\tend()\n4→}", "\tstop()\n}"), want: changed},
		{name: "numbers on the new text", file: "a.go", content: code, edits: one("\tend()\n}", "3\t\tstop()\n4\t}"), want: changed},
		{name: "numbers on the new text of a loose match", file: "a.go", content: code, edits: one("    end()\n}", "3\t    stop()\n4\t}"), want: changed},
		{name: "numbers and a bar", file: "a.py", content: "if x:\n    a()\n", edits: one("1 | if x:\n2 |     a()", "if x:\n    b()"), want: "if x:\n    b()\n"},
		{name: "an added line without a number", file: "a.py", content: "a()\nb()\n", edits: one("1: a()\n2: b()", "1: a()\nc()\n2: b()"), want: "a()\nc()\nb()\n"},
		{name: "the number picks the place", file: "a.py", content: "a()\nb()\na()\n", edits: one("3\ta()", "3\tc()"), want: "a()\nb()\nc()\n"},
		{name: "numbers that are data", file: "a.tsv", content: "a\nb\n", edits: one("a\nb", "1\ta\n2\tb"), want: "1\ta\n2\tb\n", says: []string{"line numbers"}},
		{name: "a wrong key is no line number", file: "a.py", content: "d = {\n  404: 'gone',\n}\n", edits: one("  410: 'gone',", "  410: 'away',"), code: fault.NoMatch},
	})
}

func TestWrapping(t *testing.T) {
	const class = "class A:\n    def f(self):\n        b()\n"
	const wrapped = "\tcall(first,\n\t\tsecond)\n\tend()\n"
	runExamples(t, []example{
		{name: "the file's wrapping stays", file: "a.go", content: wrapped, edits: one("\tcall(first, second)", "\tcall(first, other)"), want: strings.Replace(wrapped, "second", "other", 1), says: []string{"wrapping"}},
		{name: "as context", file: "a.go", content: wrapped, edits: one("call(first, second)\nend()", "call(first, second)\nmid()\nend()"), want: strings.Replace(wrapped, "\tend", "\tmid()\n\tend", 1)},
		{name: "sent wrapped", file: "a.py", content: "f(a, b)\n", edits: one("f(\n    a,\n    b\n)", "f(\n    a,\n    c\n)"), want: "f(a, c)\n"},
		{name: "commenting out", file: "a.go", content: wrapped, edits: one("\tcall(first, second)", "\t// call(first, second)"), want: "\t// call(first, second)\n\tend()\n"},
		{name: "prose", file: "a.md", content: "The quick brown\nfox jumps.\n", edits: one("quick brown fox jumps", "quick brown fox sleeps"), want: "The quick brown\nfox sleeps.\n"},
		{name: "a last argument", file: "a.py", content: "f(\n    a\n)\n", edits: one("f(a)", "f(a, b)"), want: "f(\n    a, b\n)\n"},
		{name: "SQL", file: "a.sql", content: "SELECT a\nFROM t;\n", edits: one("SELECT a FROM t", "SELECT a FROM u"), want: "SELECT a\nFROM u;\n"},
		{name: "JSX", file: "a.jsx", content: "<A\n  b={1}\n/>\n", edits: one("<A b={1} />", "<A b={2} />"), want: "<A\n  b={2}\n/>\n"},
		{name: "not out of a macro", file: "a.c", content: "#define A 1\n+ 2\n", edits: one("A 1 + 2", "A 3"), code: fault.NoMatch},
		{name: "the file's last comma stays", file: "a.py", content: "x = f(\n    a,\n    b,\n)\n", edits: one("x = f(a, b)", "x = f(a, c)"), want: "x = f(\n    a,\n    c,\n)\n", says: []string{"ignoring differences in line wrapping"}},
		{name: "no last comma after other code", file: "a.py", content: "x = [\n    a,\n]\n", edits: one("x = [a]", "x = [a for a in b]"), want: "x = [a for a in b]\n"},
		{name: "sent wrapped, with one more line", file: "a.go", content: "x := T{A: 1}\n", edits: one("x := T{\n\tA: 1,\n}", "x := T{\n\tA: 1,\n\tB: 2,\n}"), want: "x := T{\n\tA: 1,\n\tB: 2,\n}\n"},
		{name: "sent with a last comma", file: "a.ts", content: "import { a, b } from 'x'\n", edits: one("import {\n  a,\n  b,\n} from 'x'", "import {\n  a,\n  c,\n} from 'x'"), want: "import { a, c } from 'x'\n"},
		{name: "an edit that wraps", file: "a.py", content: "f(a, b)\n", edits: one("f(a,b)", "f(\n    a,\n    b,\n)"), want: "f(\n    a,\n    b,\n)\n"},
		{name: "an edit that has wrapped", file: "a.py", content: "f(\n    a,\n    b,\n)\n", edits: one("f(a, b)", "f(\n    a,\n    b,\n)"), code: fault.AlreadyApplied},
		{name: "not the comma of a tuple", file: "a.py", content: "x = (\n    a,\n)\n", edits: one("x = (a)", "x = (b)"), code: fault.NoMatch, says: []string{"1\tx = ("}},
		{name: "not the comma of an index", file: "a.py", content: "x = m[\n    a,\n]\n", edits: one("x = m[a]", "x = m[b]"), code: fault.NoMatch},
		{name: "not the comma of a hole", file: "a.js", content: "x = [\n  a,,\n]\n", edits: one("x = [a,]", "x = [b,]"), code: fault.NoMatch},
		{name: "not a comma without a wrap", file: "a.py", content: "f(\n    a,\n)\n", edits: one("f(\n    a\n)", "f(\n    b\n)"), code: fault.NoMatch},
		{name: "a continued line", file: "a.sh", content: "curl -s \\\n\t-o f url\n", edits: one("curl -s -o f url", "curl -s -o g url"), want: "curl -s \\\n\t-o g url\n"},
		{name: "sent continued", file: "a.py", content: "x = a + b\n", edits: one("x = a + \\\n    b", "x = a + \\\n    c"), want: "x = a + c\n"},
		{name: "sent continued from a bare line", file: "a.py", content: class, edits: one("b( \\\n  )", "b( \\\n  )\n        c()"), want: class + "        c()\n"},
		{name: "a continuation is no space", file: "a.sh", content: "rm -r /\\\ntmp\n", edits: one("rm -r / tmp", "true"), code: fault.NoMatch},
		{name: "not a continuation in a string", file: "a.go", content: "s := `a \\\nb`\n", edits: one("s := `a b`", "s := 1"), code: fault.NoMatch},
		{name: "a near miss is shown across lines", file: "a.py", content: "x = f(\n    alpha,\n    beta,\n    gamma,\n)\n", edits: one("x = f(alpha, bet, gamma)", "x = 1"), code: fault.NoMatch, says: []string{"At line 3, the file has `beta` where oldText has `bet`"}},
		{name: "not two statements", file: "a.js", content: "return\nx\n", edits: one("return x", "return y"), code: fault.NoMatch},
		{name: "not out of a comment", file: "a.js", content: "f(a, // b,\n  c)\n", edits: one("f(a, // b, c)", "g()"), code: fault.NoMatch},
		{name: "not across paragraphs", file: "a.md", content: "one two\n\nthree\n", edits: one("two three", "four"), code: fault.NoMatch},
		{name: "not two commands", file: "a.sh", content: "make\ninstall\n", edits: one("make install", "true"), code: fault.NoMatch},
	})
}

func TestCommonWordsInALargeFile(t *testing.T) {
	filler := strings.Repeat("run(left, right)\nrun(right, left)\n", candidate.ScoutFrom/32)
	around := func(lines string) string { return filler + lines + filler }
	runExamples(t, []example{
		{name: "wrapped", file: "a.py", content: around("run(\n    left,\n    left,\n)\n"), edits: one("run(left, left)", "run(left, run)"), want: around("run(\n    left,\n    run,\n)\n")},
		{name: "twins", file: "a.py", content: around("run( left, left )\n") + "run(left,left)\n", edits: one("run(left, left)", "run(run)"), code: fault.Ambiguous},
		{name: "applied", file: "a.py", content: around("run(left, left, run)\n"), edits: one("run(left, left)", "run(left, left, run)"), code: fault.AlreadyApplied},
		{name: "near miss", file: "a.py", content: around("run(left, left, right)\n"), edits: one("run(left, left, left)", "run(run)"), code: fault.NoMatch, says: []string{"\trun(left, left, right)"}},
	})
}

func TestSimilar(t *testing.T) {
	const body = "func f() {\n\tfirst := load(1)\n\tsecond := load(2)\n\tthird := load(3)\n\treturn sum\n}\n"
	sent := strings.Replace(body, "first := load(1)", "first := load(7)", 1)
	other := strings.Replace(body, "load(1)", "load(8)", 1)
	runExamples(t, []example{
		{name: "never by default", file: "a.go", content: body, edits: one(sent, strings.Replace(sent, "third", "last", 1)), code: fault.NoMatch, says: []string{"`1` where oldText has `7`", "2\t\tfirst := load(1)"}},
		{name: "the file's line stays", file: "a.go", content: body, edits: fuzzy(sent, strings.Replace(sent, "third", "last", 1)), want: strings.Replace(body, "third", "last", 1), says: []string{"similarity"}},
		{name: "merged within a line", file: "a.go", content: body, edits: fuzzy(sent, strings.Replace(sent, "first", "one", 1)), want: strings.Replace(body, "first", "one", 1)},
		{name: "a clash is named", file: "a.go", content: body, edits: fuzzy(sent, strings.Replace(sent, "7", "9", 1)), want: strings.Replace(body, "1", "9", 1), says: []string{"Line 2 differed"}},
		{name: "an unseen line stays", file: "a.go", content: body, edits: fuzzy("func f() {\n\tfirst := load(1)\n\tthird := load(3)\n\treturn sum\n}", "func f() {\n\tfirst := load(1)\n\tthird := load(3)\n\treturn 0\n}"), want: strings.Replace(body, "sum", "0", 1)},
		{name: "an unseen line is never dropped", file: "a.go", content: body, edits: fuzzy("func f() {\n\tfirst := load(1)\n\tthird := load(3)\n\treturn sum\n}", "func f() {\n}"), code: fault.NoMatch},
		{name: "an invented body", file: "a.go", content: body, edits: fuzzy("func f() {\n\tw.Close()\n\tlog.Print(err)\n\tos.Exit(2)\n}", "func f() {\n}"), code: fault.NoMatch},
		{name: "no margin", file: "a.go", content: body + other, edits: fuzzy(sent, strings.Replace(sent, "third", "last", 1)), code: fault.Ambiguous},
		{name: "sent twice, beside a look-alike", file: "a.go", content: strings.Replace(body, "return", "check(all, the, parts)\n\treturn", 1) + strings.ReplaceAll(body, "load", "read"), edits: fuzzy(sent, strings.Replace(sent, "return", "check(all, the, parts)\n\treturn", 1)), code: fault.AlreadyApplied},
		{name: "sent twice", file: "a.go", content: strings.Replace(body, "sum", "sum + 1", 1), edits: fuzzy(sent, strings.Replace(sent, "sum", "sum + 1", 1)), code: fault.AlreadyApplied},
	})
}

func TestRefusals(t *testing.T) {
	runExamples(t, []example{
		{name: "applied", file: "a.py", content: "a()\nsize = 20\n", edits: one("size = 10", "size = 20"), code: fault.AlreadyApplied, says: []string{"line 2"}},
		{name: "applied wrap", file: "a.py", content: "if x:\n    a()\n    b()\n", edits: one("a()\nb()", "if x:\n    a()\n    b()"), code: fault.AlreadyApplied},
		{name: "applied, with a looser twin", file: "a.py", content: "size = 20\nif x:\n\tsize  = 10\n", edits: one("size = 10\n", "size = 20\n"), code: fault.Ambiguous, says: []string{"line: 3"}},
		{name: "one of several equal lines", file: "a.js", content: "\ta()\n\tb()\n\tb()\n", edits: one("a()\nb()\n", "a()\n"), code: fault.NoMatch, says: []string{"repeat"}},
		{name: "applied blank line", file: "a.py", content: "\ta()\n\n\tb()\n", edits: one("a()\nb()", "a()\n\nb()"), code: fault.AlreadyApplied},
		{name: "applied indentation", file: "a.go", content: "\t\ta()\n\t\tb()\n", edits: one("    a()\n    b()", "        a()\n        b()"), code: fault.AlreadyApplied},
		{name: "a common new text proves nothing", file: "a.go", content: "return nil\n", edits: one("panic(err)", "return nil"), code: fault.NoMatch},
		{name: "applied word", file: "a.txt", content: "goodbye world\n", edits: one("hello", "goodbye"), code: fault.AlreadyApplied},
		{name: "a word elsewhere does not beat a near miss", file: "a.py", content: "cleanup()\nstart_server(81)\n", edits: one("start_server(80)", "cleanup"), code: fault.NoMatch},
		{name: "short words", file: "a.sh", content: "y = 2\nx = 'a'\n", edits: one(`x = "a"`, `x = "b"`), code: fault.NoMatch, says: []string{"2\tx = 'a'"}},
		{name: "a stale deletion is not applied", file: "a.py", content: "import os\nimport regex\n", edits: one("import os\nimport regexp\n", "import os\n"), code: fault.NoMatch},
		{name: "a deletion that is turned down is not applied", file: "a.py", content: "open(door)\nif a:\n    b()\n", edits: one("open(door)\nif a:\nb()", "open(door)"), code: fault.NoMatch, says: []string{"nested"}},
		{name: "a twin without the comment is not the new text", file: "a.py", content: "ask(prompt, stream)\n# warn\nclose()\nask(\n    prompt,\n    stream,\n)\n",
			edits: one("# warn\nclose()\nask(prompt, stream)", "# warn\nask(prompt, stream)"), want: "ask(prompt, stream)\n# warn\nask(\n    prompt,\n    stream,\n)\n"},
		{name: "exact is applied again, with a note", file: "a.py", content: "a()\nb()\n", edits: one("a()", "a()\nb()"), want: "a()\nb()\nb()\n", says: []string{"already stood"}},
		{name: "twins tell their places", file: "a.py", content: "def east():\n    a()\n    b()\ndef west():\n    a()\n    b()\n", edits: one("a()\nb()", "b()"), code: fault.Ambiguous, says: []string{"line: 5\n4\tdef west():\n5\t    a()"}},
		{name: "line picks a loose twin", file: "a.py", content: " a()\n b()\nc\n a()\n b()\n", edits: []Edit{{Old: "a()\nb()", New: "a()\nd()", Line: 5}}, want: " a()\n b()\nc\n a()\n d()\n"},
		{name: "twins off in different ways", file: "a.js", content: "  a()\n  b()\nc()\na()\n// why\nb()\n", edits: one("a()\nb()", "a()\nd()"), code: fault.Ambiguous},
		{name: "a place that an earlier edit took", file: "a.py", content: "n = 1\nif x:\n  n  = 1\n", edits: []Edit{{Old: "n = 1", New: "k = 2"}, {Old: "n = 1", New: "n = 3"}}, code: fault.NoMatch, says: []string{"earlier edit"}},
		{name: "invisible characters", file: "a.py", content: "name = 'a\x01b'\n", edits: one("name = 'ab'", ""), code: fault.NoMatch, says: []string{"<U+0001>"}},
		{name: "look-alike letters", file: "a.py", content: "total = c\u043est\n", edits: one("total = cost", ""), code: fault.NoMatch, says: []string{"(U+043E)"}},
		{name: "a missing line", file: "a.py", content: "open(a)\ncheck(b)\nclose(c)\n", edits: one("open(a)\nclose(c)", ""), code: fault.NoMatch, says: []string{"At line 2, the file has a line `check(b)`"}},
		{name: "in a long line", file: "a.js", content: strings.Repeat("pad();", 9000) + "setTimeout(run,500);" + strings.Repeat("pad();", 9000), edits: one("setTimeout(run,250)", ""), code: fault.NoMatch, says: []string{"`500`", "setTimeout(run,500)"}},
		{name: "nothing near", file: "a.py", content: "a = 1\n", edits: one("launch(rocket)", ""), code: fault.NoMatch, says: []string{"Nothing there is close"}},
		{name: "placeholder", file: "a.js", content: "a()\nb()\nc()\n", edits: one("a()\nb()\nc()", "z()\n// ... rest unchanged"), want: "z()\n// ... rest unchanged\n", says: []string{"put it back"}},
	})
}

func TestLocate(t *testing.T) {
	const content = "a()\r\n\tif x {\r\n\t\tb()\r\n"
	if line, found := Locate(content, Edit{Old: "if x {\n  b()"}, "a.go"); !found || line != 2 {
		t.Errorf("got line %d, %v; want line 2", line, found)
	}
	if _, found := Locate(content, Edit{Old: "if y {\n  b()"}, "a.go"); found {
		t.Error("found other code")
	}
}
