package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/match"
)

const (
	diffOfA  = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n"
	newFile  = "--- /dev/null\n+++ b/n\n"
	xToY     = "<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n"
	blockOfA = "a\n" + xToY
)

// Each format, followed by a part in another one, applies both or neither.
func TestNoPartIsPassedOver(t *testing.T) {
	before := tree{"a": "x\n", "b": "x\n"}
	parts := func(name string) []string {
		return []string{strings.ReplaceAll(diffOfA, "/a\n", "/"+name+"\n"), name + "\n" + xToY, envelope("*** Update File: " + name + "\n-x\n+y\n")}
	}
	for _, first := range parts("a") {
		for _, second := range parts("b") {
			for _, dress := range []func(string) string{
				func(part string) string { return part },
				func(part string) string { return "\n" + part },
				func(part string) string { return "```\n" + part + "```\n" },
			} {
				for _, patch := range []string{dress(first) + dress(second), first + "\nAlso:\n  " + strings.ReplaceAll(second, "\n", "\n  ")} {
					if got, err := applyTo(t, before, patch); err == nil && (got["a"] != "y\n" || got["b"] != "y\n") {
						t.Errorf("%q gives %q", patch, got)
					}
				}
			}
		}
	}
}

func TestWhatWouldBeLostIsRefused(t *testing.T) {
	var examples []example
	for patch, complaint := range map[string]string{
		newFile + "@@ -0,0 +1,4 @@\n+import os\n\ndef f():\n    pass\n": "part of the hunk",
		newFile + "@@\n+import os\n\nprint(1)\n":                        "part of the hunk",
		newFile + "import os\n":                                         "must start with +",
		newFile + "@@ -0,0 +1,20 @@\n":                                  "cut off",
		"--- a/a\n+++ b/a\n@@ -1 +1,4 @@\n x\n+y\n\nz\n":                "part of the hunk",
		diffOfA + "*** Delete File: b\n":                                "another format",
		diffOfA + "+z\n+++ b/n\n@@ -0,0 +1 @@\n+y\n":                    "lacks its first line",
		"```diff\n" + diffOfA + "```\nand then\n```diff\nc\n-d\n```\n":  "in no hunk",
		"*** Begin Patch\n" + diffOfA:                                   "cut off",
		"*** Begin Patch\n*** Add File: n\n+f(\n" + envelope(""):        "cut off",
		"*** Create File: n\n+a\n*** Update File: a\n-x\n+y\n":          "no marker",
		envelope("*** Add File: n\n+a\n") + "+b\n*** End Patch\n":       "after `*** End Patch`",
		envelope("*** Update File: a\n-x\n+y\n") + "*** Move to: c\n":   "after `*** End Patch`",
		envelope("*** Update File: a\n" + newFile + "@@\n+y\n"):         "another format",
		envelope("*** Update File: a\n*** Move to: d/\n"):               "ends in a slash",
		blockOfA + "b\n```diff\n@@\n-x\n+y\n```\n":                      "another format",
		"--- a/a\n+++ b/a\n@@\n x\n+f()\n\ndef g():\n    pass\n":        "part of the hunk",
		blockOfA + "b\n<<<<<<< SEA":                                     "another format",
		blockOfA + "b\n" + strings.ToLower(xToY):                        "spelled",
		blockOfA + "And in the Dockerfile:\n" + xToY:                    "names no file",
		blockOfA + "```Dockerfile\n" + xToY:                             "names no file",
	} {
		examples = append(examples, example{name: patch, before: tree{"a": "x\n", "b": "x\n"}, patch: patch, fails: "invalid_patch: " + complaint})
	}
	runExamples(t, examples)
}

func TestSlipsThatAreUnderstood(t *testing.T) {
	x, y := tree{"a": "x\n"}, tree{"a": "y\n"}
	examples := []example{
		{name: "a list right after the fence", before: x, patch: "```diff\n" + diffOfA + "```\n- changed it\n", want: y},
		{name: "a diff in a commit's message", before: x, patch: "commit " + strings.Repeat("a", 40) + "\n\n    --- a/b\n    +++ b/b\n\ndiff --git a/a b/a\n" + diffOfA, want: y},
		{name: "talk after a counted new file", patch: newFile + "@@ -0,0 +1 @@\n+x\n\nDone.\n", want: tree{"n": "x\n"}},
		{name: "an empty new file", before: x, patch: newFile + diffOfA, want: tree{"a": "y\n", "n": ""}},
		{name: "dev/null", patch: "--- dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n", want: tree{"n": "x\n"}},
		{name: "CRLF without its last LF", before: x, patch: strings.TrimSuffix(strings.ReplaceAll(diffOfA, "\n", "\r\n"), "\n"), want: y},
		{name: "headers that repeat the path", before: x, patch: envelope("*** Update File: a\n" + diffOfA), want: y},
		diff("a lone CR at the end", "a\r", "@@ -1 +1 @@\n-a\r\n\\ No newline at end of file\n+b\n\\ No newline at end of file\n", "b"),
		update("a version as the anchor", "1.2.0\na\n1.1.0\n", "@@ 1.2.0\n+b\n", "1.2.0\nb\na\n1.1.0\n"),
		update("half a range", "a\nb\nc\n", "@@ -2,0 @@\n+x\n", "a\nb\nx\nc\n"),
		update("a heading without numbers", "def f():\n    a\nb\n", "@@ -x,y +x,y @@ def f():\n+    c\n", "def f():\n    c\n    a\nb\n"),
		update("a removed blank line above a loose match", "if k:\n\n\ta()\n\tb()\n", "@@\n-\n+    c()\n     a()\n     b()\n", "if k:\n\tc()\n\ta()\n\tb()\n"),
		update("only that blank line", "\n\ta()\n\tb()\n", "@@\n-\n     a()\n     b()\n", "\ta()\n\tb()\n"),
	}
	for _, name := range []string{"Makefile:", "**Makefile**:", "`Makefile`:", "b.py\n\nMakefile", "Makefile\n---", "Makefile\nmake"} {
		examples = append(examples, example{name: name, before: tree{"a": "x\nx \n", "Makefile": "x\n"}, patch: blockOfA + name + "\n" + xToY, want: tree{"a": "y\nx \n", "Makefile": "y\n"}})
	}
	for _, talk := range []string{"Update imports", "### Add tests", "`helper`:"} {
		examples = append(examples, example{name: talk, before: x, patch: blockOfA + talk + "\n" + strings.NewReplacer("x", "y", "y", "z").Replace(xToY), want: tree{"a": "z\n"}})
	}
	for _, patch := range []string{
		"- b.py\n\n" + blockOfA, "***Updated file:*** a\n" + blockOfA, "```diff\n" + diffOfA + "```\n```sh\n-rw-r--r--\n```\n```\n--- PASS: TestA\n```\n",
		envelope("*** Update File: a\n--- before\n+++ after\n-x\n+y\n") + "-> done\n-   y is set\n--verbose shows it\n",
	} {
		examples = append(examples, example{name: patch, before: x, patch: patch, want: y})
	}
	for _, name := range []string{"Create d/n.py", "New file: d/n.py", "d/n.py (new file)", "<path>d/n.py</path>", "d/n.py\npython"} {
		examples = append(examples, example{name: name, patch: name + "\n" + strings.Replace(xToY, "x\n", "", 1), want: tree{"d/n.py": "y\n"}})
	}
	runExamples(t, examples)
}

func TestAHunkStaysInTheBlockThatItNames(t *testing.T) {
	const change = "-    return 0\n+    return 9\n"
	both := func(f, g string) string { return "def f():\n    return " + f + "\n\ndef g():\n    return " + g + "\n" }
	runExamples(t, []example{
		update("only another has the line", both("1", "0"), "@@ def f():\n"+change, "!no_match: line 5"),
		update("sent again", both("9", "0"), "@@ def f():\n"+change, "!already_applied: def f()"),
		update("sent again with context", "def f():\n    a\n    b\n    return 9\ndef g():\n    a\n    b\n    return 0\n", "@@ def f():\n     a\n     b\n"+change, "!already_applied: def f()"),
		update("sent again to a section", "[a]\nx = 2\n[b]\nx = 1\n", "@@ [a]\n-x = 1\n+x = 2\n", "!already_applied: [a]"),
		update("past a closing brace", "int f()\n{\n    a;\n}\nlong g()\n{\n    return 0\n}\n", "@@ int f()\n"+change, "!no_match: another block"),
		update("past a line at the margin", "int f()\n{\n    a;\n#endif\nout:\n    return 0\n}\n", "@@ int f()\n"+change, "int f()\n{\n    a;\n#endif\nout:\n    return 9\n}\n"),
		update("the hunk names its own block", both("1", "0"), "@@ def f():\n def g():\n"+change, both("1", "9")),
		diff("number and heading agree on a loose place", both("0 ", "0"), "@@ -2 +2 @@ def f():\n"+change, both("9", "0")),
	})
}

func TestNumbersInSeveralSectionsOfOneFile(t *testing.T) {
	const before, header, grows = "h\nx\nk\nx\n", "--- a/f.py\n+++ b/f.py\n", "@@ -1 +1,3 @@\n h\n+1\n+2\n"
	numbered := func(line, old, replacement string) string {
		return "<<<<<<< SEARCH\n:start_line:" + line + "\n-------\n" + old + "=======\n" + replacement + ">>>>>>> REPLACE\n"
	}
	runExamples(t, []example{
		diff("the new number tells", before, grows+header+"@@ -4 +6 @@\n-x\n+y\n", "h\n1\n2\nx\nk\ny\n"),
		diff("either reading fits", before, grows+header+"@@ -4 +4 @@\n-x\n+y\n", "!ambiguous: lines 4, 6"),
		diff("only one does", before, grows+header+"@@ -6 +6 @@\n-x\n+y\n", "h\n1\n2\nx\nk\ny\n"),
		diff("an insertion fits both", before, grows+header+"@@ -3,0 +4 @@\n+y\n", "!ambiguous: line 4, or 6"),
		diff("git's next diff", before, grows+"diff --git a/f.py b/f.py\nindex 1234..5678\n"+header+"@@ -4 +4 @@\n-x\n+y\n", "h\n1\n2\ny\nk\nx\n"),
		{name: "blocks", before: tree{"f": before}, patch: "f\n" + numbered("1", "h\n", "h\n1\n2\n") + numbered("4", "x\n", "y\n"), want: tree{"f": "h\n1\n2\nx\nk\ny\n"}},
	})
}

func TestAHunkThatStopsShortGetsAWarning(t *testing.T) {
	parsed, err := Parse("--- a/a\n+++ b/a\n@@ -1,3 +1,5 @@\n one\n-two\n-three\n+TW")
	if err != nil {
		t.Fatal(err)
	}
	if result, _ := parsed.Sections[0].Apply(t.Context(), "one\ntwo\nthree\n", match.Options{}); !strings.Contains(fmt.Sprint(result.Notes), "cut off") {
		t.Errorf("the notes are %q", result.Notes)
	}
}
