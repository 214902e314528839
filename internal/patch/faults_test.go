package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/wording"
)

func block(old, replacement string) string {
	return "<<<<<<< SEARCH\n" + old + "=======\n" + replacement + ">>>>>>> REPLACE\n"
}

func TestAnIdleSectionGetsANote(t *testing.T) {
	const v4aChange = "*** Update File: a\n-x\n+y\n"
	for _, patch := range []string{
		envelope("*** Update File: idle\n@@\n one\n" + v4aChange),
		envelope(v4aChange + "*** Update File: idle\n"),
		envelope(v4aChange + "*** Update File: idle\n-same\n+same\n"),
		"--- a/idle\n+++ b/idle\n@@ -1 +1 @@\n one\n" + diffOfA,
		"diff --git a/idle b/idle\nindex 1234..5678 100644\ndiff --git a/a b/a\n" + diffOfA,
		"idle\n" + block("same\n", "same\n") + blockOfA,
	} {
		runExamples(t, []example{{name: patch, before: tree{"a": "x\n"}, patch: patch, want: tree{"a": "y\n"}}})
		parsed, _ := Parse(patch)
		if notes := wording.All(parsed.Notes, nil); len(notes) != 1 || !strings.Contains(notes[0], "for idle at line") {
			t.Errorf("%q has the notes %q", patch, notes)
		}
	}
	parsed, err := Parse(envelope(v4aChange + strings.Repeat("*** Update File: idle\n", 100)))
	if notes := wording.All(parsed.Notes, nil); err != nil || len(notes) != 6 || !strings.Contains(notes[5], "95 more sections") {
		t.Errorf("got %v and the notes %q", err, notes)
	}
	runExamples(t, []example{
		{name: "nothing else", patch: envelope("*** Update File: a\n*** Update File: b\n x\n"), fails: "invalid_patch: changes nothing"},
		{name: "a block alone", before: tree{"a": "x\n"}, patch: "a\n" + block("x\n", "x\n"), want: tree{"a": "x\n"}},
	})
}

func TestAHeaderThatRemovesMoreThanItsHunk(t *testing.T) {
	const file, lacks = "a\nb\nc\nd\n", "!invalid_patch: that it does not list"
	runExamples(t, []example{
		diff("only additions", file, "@@ -2,2 +2,1 @@\n+N\n", lacks),
		diff("one for one", file, "@@ -2 +2 @@\n+N\n", lacks),
		diff("growing", file, "@@ -2,1 +2,2 @@\n+N\n+M\n", lacks),
		diff("below context", file, "@@ -1,2 +1,2 @@\n a\n+N\n", lacks),
		diff("above context", file, "@@ -2,2 +2,2 @@\n+N\n c\n", lacks),
		diff("some of them", file, "@@ -2,3 +2,1 @@\n-b\n+N\n", lacks),
		diff("a deletion", file, "@@ -2,2 +1,0 @@\n-b\n", lacks),
		diff("a lost minus", file, "@@ -1,3 +1,2 @@\n a\n b\n c\n@@ -4 +3 @@\n-d\n+D\n", lacks),
		diff("no lines at all", file, "@@ -1,2 +0,0 @@\n@@ -4 +2 @@\n-d\n+D\n", lacks),
		update("in V4A", file, "@@ -2,2 +2,1 @@\n+N\n", lacks),

		diff("context on both sides shows a miscount", file, "@@ -1,4 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\nd\n"),
		diff("both counts wrong", file, "@@ -1,6 +1,7 @@\n a\n+N\n+M\n", "a\nN\nM\nb\nc\nd\n"),
		diff("only the new count wrong", file, "@@ -1,1 +1,2 @@\n a\n+N\n+M\n", "a\nN\nM\nb\nc\nd\n"),
		diff("an insertion", file, "@@ -1,0 +2 @@\n+N\n", "a\nN\nb\nc\nd\n"),
	})
}

func TestMarkupIsNotContent(t *testing.T) {
	const conflict = "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> topic\n"
	escaped := strings.NewReplacer("<<<<<<<", `\<<<<<<<`, "=======", `\=======`, ">>>>>>>", `\>>>>>>>`).Replace(conflict)
	blocks := func(name, before, old, replacement, want string) example {
		return example{name: name, before: tree{"f": before}, patch: "f\n" + block(old, replacement), want: tree{"f": want}}
	}
	runExamples(t, []example{
		blocks("labels twice", "x\nx\n", ":start_line:2\n-------\nx\n", ":start_line:2\n-------\ny\n", "x\ny\n"),
		blocks("an end line", "x\nx\n", ":start_line:2\n:end_line:2\n-------\nx\n", ":start_line: 2\n:end_line: 2\ny\n", "x\ny\n"),
		blocks("no dashes", "x\nx\n", ":start_line:2\nx\n", "y\n", "x\ny\n"),
		blocks("only below the divider", "x\n", "x\n", ":start_line:1\n-------\ny\n", "y\n"),
		blocks("only the dashes again", "x\n", ":start_line:1\n-------\nx\n", "-------\ny\n", "y\n"),
		blocks("dashes that are content", "-------\nx\n", ":start_line:1\n-------\n-------\nx\n", "-------\ny\n", "-------\ny\n"),
		blocks("an underline", "x\n", "x\n", "-------\nx\n", "-------\nx\n"),
		blocks("a file about the format", "a\n:start_line:1\n", "a\n:start_line:1\n", ":start_line:2\n", ":start_line:2\n"),
		blocks("escaped markers", conflict, escaped, "2\n", "2\n"),
		blocks("an escaped underline", "Title\n", "Title\n", "Title\n\\=======\n", "Title\n=======\n"),
		blocks("escapes that the file has", "a\r\n\\=======\r\n", "a\n\\=======\n", "b\n\\=======\n", "b\r\n\\=======\r\n"),
		blocks("other backslashes", "x\n", "x\n", "\\section{a}\n\\-\n", "\\section{a}\n\\-\n"),
		{name: "a fence around a new file", patch: "n.py\n" + block("", "```python\nx\n```\n"), want: tree{"n.py": "x\n"}},
		{name: "a fence in a document", patch: "n.md\n" + block("", "```python\nx\n```\n"), want: tree{"n.md": "```python\nx\n```\n"}},
		{name: "an added marker", patch: envelope("*** Add File: n\n+x\n+*** End Patch\n"), fails: "invalid_patch: Take the + off"},
		{name: "an added remark", patch: newFile + "@@ -0,0 +1,2 @@\n+x\n+\\ No newline at end of file\n", fails: "invalid_patch: Take the + off"},
		{name: "a file that is a patch", patch: envelope("*** Add File: n\n+*** Begin Patch\n+*** End Patch\n"), want: tree{"n": envelope("")}},
	})
}

func TestMarkupIsNotAPath(t *testing.T) {
	for written, want := range map[string]string{
		"[a.py](a.py)": "a.py", "[a.py](src/a.py)": "src/a.py", "[src/a.py](a.py)": "src/a.py", "[`a.py`](src/a.py#L3-L9)": "src/a.py",
		"**[a.py:3](src/a.py:3)**": "src/a.py", "[a.py](http://a.py)": "a.py", "[a b.py](a%20b.py)": "a b.py", "[a b.py](<a b.py>)": "a b.py",
		"[script](src/a.py)": "src/a.py", "[a.py](file:///w/a.py)": "/w/a.py", "`a.py`": "a.py", "**a.py**": "a.py", `d/\_\_init\_\_.py`: "d/__init__.py",
		"[id]/(shop)/page.tsx": "[id]/(shop)/page.tsx", "[id].tsx": "[id].tsx", "__init__.py": "__init__.py", `d\e\_f.py`: `d\e\_f.py`,
	} {
		for _, patch := range []string{
			written + "\n" + block("", "x\n"), "### File: " + written + "\n" + block("", "x\n"),
			envelope("*** Add File: " + written + "\n+x\n"), "--- /dev/null\n+++ " + written + "\n@@ -0,0 +1 @@\n+x\n",
		} {
			runExamples(t, []example{{name: patch, patch: patch, want: tree{want: "x\n"}}})
		}
	}
	runExamples(t, []example{
		{name: "a link to another file", patch: "[a.py](b.py)\n" + block("", "x\n"), fails: "invalid_patch: names no file"},
		{name: "and after a block", before: tree{"a": "x\n"}, patch: blockOfA + "[a.py](b.py)\n" + block("y\n", "z\n"), fails: "invalid_patch: names no file"},
		{name: "a destination", before: tree{"a": ""}, patch: envelope("*** Update File: a\n*** Move to: [b.py](b.py)\n"), want: tree{"b.py": ""}},
		{name: "a destination in doubt", before: tree{"a": "x\n"}, patch: envelope("*** Update File: a\n*** Move to: [b.py](c.py)\n-x\n+y\n"), fails: "invalid_patch: new path"},
		{name: "a new file with the old side's prefix", patch: "--- /dev/null\n+++ a/x\n@@ -0,0 +1 @@\n+x\n", want: tree{"x": "x\n"}},
		{name: "a deletion with the new side's", before: tree{"x": "x\n"}, patch: "--- b/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n", want: tree{}},
	})
}

func TestANumberBeforeABlocksPath(t *testing.T) {
	for line, want := range map[string]string{
		"01. Intro.md": "01. Intro.md", "1. intro.md": "1. intro.md", "## 02) run.py": "02) run.py", "`1. run.py`": "1. run.py",
		"1. app.py": "app.py", "1. `intro.md`": "intro.md", "2. docs/intro.md": "docs/intro.md", "3. README.md": "README.md", "1. File: intro.md": "intro.md",
	} {
		runExamples(t, []example{{name: line, patch: line + "\n" + block("", "x\n"), want: tree{want: "x\n"}}})
	}
	for _, name := range []string{"1. intro.md", "intro.md"} {
		patch := fmt.Sprint("1. intro.md\n", xToY, block("y\n", "z\n"))
		runExamples(t, []example{{name: name + " exists", before: tree{name: "x\n"}, patch: patch, want: tree{name: "z\n"}}})
	}
	runExamples(t, []example{{name: "added, then changed", patch: "1. intro.md\n" + block("", "x\n") + xToY, want: tree{"1. intro.md": "y\n"}}})
}
