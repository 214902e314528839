package match

import (
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/lang"
	"github.com/filewright/filewright/internal/wording"
)

func atLine(line int, old, replacement string) []Edit {
	return []Edit{{Old: old, New: replacement, Line: line}}
}

func TestAlreadyAppliedOnlyWhereMeant(t *testing.T) {
	const keys = "web:\n  timeout: 45\ndb:\n  timeout: 60\n"
	far := "size = 20\n" + strings.Repeat("pass\n", 20)
	runExamples(t, []example{
		{name: "another key has the new value", file: "a.yml", content: keys, edits: one("timeout: 30", "timeout: 60"), code: fault.NoMatch, says: []string{"`45`", "line 4 reads like"}},
		{name: "and the line names the first", file: "a.yml", content: keys, edits: atLine(2, "timeout: 30", "timeout: 60"), code: fault.NoMatch, says: []string{"`45`"}},
		{name: "the line names the one with the new value", file: "a.yml", content: keys, edits: atLine(4, "timeout: 30", "timeout: 60"), code: fault.AlreadyApplied},
		{name: "the line is elsewhere", file: "a.py", content: far, edits: atLine(15, "size = 10", "size = 20"), code: fault.NoMatch},
		{name: "the line is elsewhere than a wrap", file: "a.py", content: "if x:\n    a()\n    b()\n" + far, edits: atLine(20, "a()\nb()", "if x:\n    a()\n    b()"), code: fault.NoMatch},
		{name: "a rival with a name of one letter", file: "a.yml", content: "a:\n  x: 5\nb:\n  x: 30\n", edits: one("x: 10", "x: 30"), code: fault.NoMatch},
		{name: "which the line rules out", file: "a.yml", content: "a:\n  x: 5\nb:\n  x: 30\n", edits: atLine(4, "x: 10", "x: 30"), code: fault.AlreadyApplied},
		{name: "a rival that shares only a keyword", file: "a.py", content: "def a():\n    return total\ndef b():\n    return None\n",
			edits: one("return add_up(items)", "return None"), code: fault.NoMatch},
		{name: "a farther line is no rival", file: "a.py", content: "count = 10\nmax_retries = 20\n", edits: one("max_retries = 10", "max_retries = 20"), code: fault.AlreadyApplied},
		{name: "a rival on the same line", file: "a.json", content: `{"web":{"timeout":45},"db":{"timeout":60}}`, edits: one(`"timeout":30`, `"timeout":60`), code: fault.NoMatch},
		{name: "other keys on the same line", file: "a.json", content: `{"port":45,"timeout":60}`, edits: one(`"timeout":30`, `"timeout":60`), code: fault.AlreadyApplied},
		{name: "a setting in a comment", file: "a.yml", content: "# timeout: 60\nport: 1\n", edits: one("timeout: 30", "timeout: 60"), code: fault.NoMatch},
		{name: "a stale twin of several lines", file: "a.go", content: "open(door)\nwait(7)\nenter(room)\n\nopen(door)\nwait(9)\nenter(room)\n",
			edits: one("open(door)\nwait(5)\nenter(room)", "open(door)\nwait(9)\nenter(room)"), code: fault.NoMatch, says: []string{"`7`"}},
		{name: "a twin that is nested differently", file: "a.py", content: "if ready:\n    start()\nstop()\n\nif ready:\n    start()\n    halt()\n",
			edits: one("if ready:\n    start()\n    stop()", "if ready:\n    start()\n    halt()"), code: fault.NoMatch, says: []string{"nested"}},
		{name: "a loose place beside an equally loose new text", file: "a.py", content: "def f():\n    a()\n    size = 20\ndef g():\n    a()\n    size = 10\n",
			edits: one("a()\nsize = 10", "a()\nsize = 20"), want: "def f():\n    a()\n    size = 20\ndef g():\n    a()\n    size = 20\n"},
		{name: "nor one whose new text has the same slip", file: "a.go", content: "\tsave(first)\n\tload(first)\n", edits: one("    load(first)", "    save(first)"), want: "\tsave(first)\n\tsave(first)\n"},
		{name: "the only place is far from the line", file: "a.py", content: far, edits: atLine(15, "size = 20", "size = 30"), want: strings.Replace(far, "20", "30", 1), says: []string{"line 1, and not near line 15"}},
	})
}

func TestNesting(t *testing.T) {
	const body = "def f(a):\n    half = g(a // 2)\n    if half:\n        notify()\n    commit()\n"
	runExamples(t, []example{
		{name: "floor division is no comment", file: "a.py", content: body, code: fault.NoMatch, says: []string{"At line 5"},
			edits: one("    half = g(a // 2)\n    if half:\n        notify()\n        commit()", "    log()")},
		{name: "a bare first line is not blamed", file: "a.py", content: body, code: fault.NoMatch, says: []string{"At line 5, the file indents by 4 spaces and oldText by 8"},
			edits: one("if half:\n        notify()\n        commit()", "pass")},
		{name: "nor in a dedented text", file: "a.py", content: body, edits: one("if half:\n    notify()\n    commit()", "pass"), code: fault.NoMatch, says: []string{"At line 5"}},
		{name: "nor when the match must be exact", file: "a.js", content: "{\n  a()\n  b()\n}\n", code: fault.NoMatch, says: []string{"At line 3"},
			edits: []Edit{{Old: "a()\n    b()", New: "c()", Tolerance: Exact}}},
		{name: "a sibling or a new block", file: "a.py", content: body, edits: one("commit( )", "commit( )\nlog()"), code: fault.Ambiguous, says: []string{"\n    log()", "\nlog()"}},
		{name: "the code below decides", file: "a.py", content: body, edits: one("half = g(a//2)", "half = g(a//2)\nlog()"), want: strings.Replace(body, "    if", "    log()\n    if", 1)},
		{name: "else needs its if", file: "a.py", content: body, edits: one("notify( )", "notify( )\n    else:\n        wait()"), want: strings.Replace(body, "    commit", "    else:\n        wait()\n    commit", 1)},
		{name: "flat lines take the depth of their block", file: "a.c", content: "if (x) {\n\ta();\n}\n", edits: one("if (x) {\na();\n}", "if (x) {\na();\nb();\n}"), want: "if (x) {\n\ta();\n\tb();\n}\n"},
		{name: "an argument lines up with the next", file: "a.py", content: "if x:\n    send(a,\n         c)\n", edits: one("send(a,\n   c)", "send(a,\n   b,\n   c)"), want: "if x:\n    send(a,\n         b,\n         c)\n"},
		{name: "a block in words", file: "a.rb", content: "def f\n  a(1)\nend\n", edits: one("a( 1 )", "if x\n    a( 1 )\nend"), want: "def f\n  if x\n    a(1)\n  end\nend\n"},
		{name: "a here-document of bats", file: "t.bats", content: "cat <<EOF\nname  value\nEOF\n", edits: one("name value", "more"), code: fault.NoMatch},
	})
}

func TestQuoteMarks(t *testing.T) {
	runExamples(t, []example{
		{name: "a kept line keeps its marks", file: "a.py", content: "v = d[\"k\"]\nreturn v\n", edits: one("v = d['k']\nreturn v", "v = d['k']\nreturn w"), want: "v = d[\"k\"]\nreturn w\n", says: []string{"quote marks"}},
		{name: "so does a changed one", file: "a.ts", content: "f('a', 1)\n", edits: one(`f("a", 1)`, `f("b", 2)`), want: "f('b', 2)\n"},
		{name: "unless the new string needs the others", file: "a.js", content: "f('a')\n", edits: one(`f("a")`, `f("it's")`), want: "f(\"it's\")\n"},
		{name: "triple and empty", file: "a.py", content: "f('''a''', '')\n", edits: one(`f("""a""", "")`, `g("""a""", "")`), want: "g('''a''', '')\n"},
		{name: "an edit of the marks that was made", file: "a.py", content: "f(\"a\")\n", edits: one(`f('a')`, `f("a")`), code: fault.AlreadyApplied},
		{name: "not inside a string", file: "a.py", content: "s = \"say 'a'\"\n", edits: one(`s = 'say "a"'`, "s = 1"), code: fault.NoMatch},
		{name: "the mark is blamed inside a line", file: "a.py", content: "s = \"say 'a' ok\"\n", edits: one(`say "a" ok`, "no"), code: fault.NoMatch, says: []string{"the file has `'"}},
		{name: "not one end of a string", file: "a.py", content: "f(\"a b\")\n", edits: one(`f('a`, `g('c`), code: fault.NoMatch},
		{name: "not other strings", file: "a.py", content: "f('a', 'b')\n", edits: one(`f('a", "b')`, "g()"), code: fault.NoMatch},
		{name: "not a character for a string", file: "a.go", content: "f('a')\n", edits: one(`f("a")`, "g()"), code: fault.NoMatch},
		{name: "not in the shell", file: "a.sh", content: "echo '$a'\n", edits: one(`echo "$a"`, "true"), code: fault.NoMatch},
	})
}

func TestHardBreaks(t *testing.T) {
	const card = "Red barn  \nOld lane  \nEnd\n"
	runExamples(t, []example{
		{name: "a revised line", file: "a.md", content: card, edits: one("Red barn\nOld lane", "Blue barn\nOld lane"), want: "Blue barn  \nOld lane  \nEnd\n"},
		{name: "replaced lines", file: "a.md", content: card, edits: one("Red barn\nOld lane\nEnd", "Mill\nQuay\nEnd"), want: "Mill  \nQuay  \nEnd\n"},
		{name: "a kept last line", file: "a.md", content: card, edits: one("Red barn\nOld lane", "Red barn\nOld lane\nTown"), want: "Red barn  \nOld lane  \nTown\nEnd\n"},
		{name: "one that the edit removes", file: "a.md", content: card, edits: one("Red barn  \nOld lane\nEnd", "Red barn\nOld lane\nEnd"), want: "Red barn\nOld lane  \nEnd\n"},
	})
}

func TestUnicodeForms(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	runExamples(t, []example{
		{name: "not before an accent", content: "the " + decomposed + ".", edits: one("the cafe", "the park"), code: fault.NoMatch, says: []string{"U+0301"}},
		{name: "nor when replacing all", content: "cafe " + decomposed, edits: []Edit{{Old: "cafe", New: "bar", ReplaceAll: true}}, want: "bar " + decomposed},
		{name: "nor inside a Korean syllable", content: "\u1112\u1161\u11ab", edits: one("하", "x"), code: fault.NoMatch},
		{name: "decomposed finds composed", content: composed + " noir", edits: one(decomposed+" noir", decomposed+" bleu"), want: composed + " bleu"},
		{name: "all takes both forms", content: composed + " " + decomposed, edits: []Edit{{Old: composed, New: composed + "s", ReplaceAll: true}}, want: composed + "s " + decomposed + "s"},
		{name: "one of each is ambiguous", content: composed + "\n" + decomposed, edits: one(composed, "bar"), code: fault.Ambiguous},
		{name: "an edit of the form", content: composed + " " + decomposed, edits: one(decomposed, composed), want: composed + " " + composed},
	})
}

func TestPlaceholders(t *testing.T) {
	for line, want := range map[string]bool{
		"// ... rest unchanged": true, "# ... existing code ...": true, "// rest of the function": true, "/* ... */": true,
		"// existing validation here": true, "<!-- other sections unchanged -->": true, "// (rest of the file remains the same)": true,
		"// existing code": true, "// (unchanged)": true, "// ... rest of the validation and error handling": true, "# other handlers...": true,
		"// Keep the original order.": false, "// Wait for more...": false, "# Same for the other axis": false, "// TODO: more here": false,
		"* Keep existing files": false, "// Other methods": false,
		"// Other errors pass through unchanged.": false, "// Keep the original order, as the other callers expect...": false,
		"// The remaining bytes are the same as the header's.": false, "# previous value is stored here": false,
		"// Skip the rest of the file if it is empty.": false, "// f(a, ...) has the same result": false, "...rest,": false, "...": false,
	} {
		if _, got := PlaceholderNote("a()\nb()\nc()\n", "a()\n"+line+"\n", wording.NewText); got != want {
			t.Errorf("%q: warned %v", line, got)
		}
	}
	if note, found := PlaceholderNote("// Old note.\nx = 1", "// The rest is unchanged.\nx = 1", wording.NewText); found {
		t.Errorf("a comment in place of a comment gives %s", note)
	}
}

func TestRefusalsAreData(t *testing.T) {
	_, failures := Apply(t.Context(), "x = 1\ny = 22\nx = 1\n", []Edit{{Old: "x = 1", New: "z"}, {Old: "y = 23", New: "z"}}, Options{Name: "a.py"})
	if len(failures) != 2 {
		t.Fatalf("got %v", failures)
	}
	if places := failures[0].Err.Places; len(places) != 2 || places[1] != (fault.Place{FirstLine: 3, LastLine: 3, Text: "x = 1"}) {
		t.Errorf("the places are %v", places)
	}
	if nearest := failures[1].Err.Nearest; nearest == nil || *nearest != (fault.Place{FirstLine: 2, LastLine: 2, Text: "y = 22"}) {
		t.Errorf("the nearest text is %v", nearest)
	}
	onlyTexts := func(term wording.Term) (string, bool) { return "", term == wording.OldText || term == wording.NewText }
	if message := failures[0].Err.In(onlyTexts); strings.Contains(message, "replaceAll") || strings.Contains(message, "line:") || strings.Contains(message, "pass") {
		t.Errorf("a caller without those is told %s", message)
	}
}

func TestLanguageOverridesName(t *testing.T) {
	result, _ := Apply(t.Context(), "f('a')\n", one(`f("a")`, `g("a")`), Options{Name: "a.ipynb", Language: lang.Named(lang.Python)})
	if result.Text != "g('a')\n" {
		t.Errorf("got %q", result.Text)
	}
}

func TestFind(t *testing.T) {
	const content = "func f() {\r\n\ta( 1 )\r\n}\r\nfunc g() {\r\n\tb()\r\n}\r\n"
	second := strings.Index(content, "func g")
	for _, c := range []struct {
		query Query
		want  string // what is found, or a part of the refusal
	}{
		{Query{Text: "a(1)"}, "a( 1 )"},
		{Query{Text: "    a(1)\n"}, "\ta( 1 )\r\n"},
		{Query{Text: "}", After: second}, "}"},
		{Query{Text: "}", Term: wording.Through, LineTerm: wording.ThroughLine}, "throughLine: 6"},
		{Query{Text: "a(1)", After: second, Term: wording.Through}, "no_match: through is not in a.go after"},
		{Query{Text: "a(1)", Tolerance: Exact}, "fuzzy: false"},
	} {
		found, err := Find(t.Context(), content, c.query, Options{Name: "a.go"})
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && (content[found.Start:found.End] != c.want || found.Start < c.query.After) {
			t.Errorf("%+v gives %q, %v", c.query, content[found.Start:found.End], err)
		}
	}
	found, _ := Find(t.Context(), content, Query{Text: "4\tfunc g() {"}, Options{Name: "a.go"})
	if old, replacement, err := found.Reread("4\tfunc h() {\n5\t\tc()"); err != nil || old != "func g() {" || replacement != "func h() {\n\tc()" {
		t.Errorf("read as %q and %q, %v", old, replacement, err)
	}
}

func TestLandmarks(t *testing.T) {
	const content = "func A() {\n\tx()\n}\n\nfunc B() {\n\tx()\n\ty()\n}\n"
	landmark := func(lines string) Hunk { return Hunk{Old: lines, New: lines, Landmark: true} }
	for name, c := range map[string]struct {
		hunks []Hunk
		want  string // empty for a refusal
	}{
		"after a block":     {[]Hunk{landmark("func A() {\n"), {Old: "}\n", New: "}\n// A\n"}}, strings.Replace(content, "}\n", "}\n// A\n", 1)},
		"inside the second": {[]Hunk{landmark("func B() {\n"), {Old: "\tx()\n", New: "\tz()\n"}}, strings.Replace(content, "x()\n\ty", "z()\n\ty", 1)},
		"both loose":        {[]Hunk{landmark("func A(){\n"), {Old: "  x()\n", New: "  z()\n"}}, strings.Replace(content, "x()", "z()", 1)},
		"only added lines":  {[]Hunk{landmark("\ty()\n"), {New: "\tz()\n"}}, strings.Replace(content, "y()\n", "y()\n\tz()\n", 1)},
		"mere context":      {[]Hunk{landmark("func A() {\n"), {Old: "\ty()\n", New: ""}}, strings.Replace(content, "\ty()\n", "", 1)},
		"in two places":     {[]Hunk{landmark("\tx()\n"), {Old: "}\n", New: "}\n// A\n"}}, ""},
		"in none":           {[]Hunk{landmark("func C() {\n"), {Old: "\ty()\n", New: ""}}, ""},
		"without one":       {[]Hunk{{Old: "}\n", New: "}\n// A\n"}}, ""},
	} {
		if result, failures := ApplyHunks(t.Context(), content, c.hunks, Options{Name: "a.go"}); result.Text != c.want {
			t.Errorf("%s: got %q, %v", name, result.Text, failures)
		}
	}
}
