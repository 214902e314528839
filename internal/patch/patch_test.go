package patch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/match"
	"github.com/filewright/filewright/internal/text"
)

// tree holds files by path. The content of an executable one starts with executableMark.
type tree map[string]string

const executableMark = "(x)"

// applyTo does with a patch what its caller must, in memory.
func applyTo(t *testing.T, before tree, patch string) (tree, error) {
	t.Helper()
	parsed, err := Parse(patch)
	if err != nil {
		return nil, err
	}
	after := tree{}
	maps.Copy(after, before)
	exists := func(path string) bool { _, found := after[path]; return found }
	for _, f := range parsed.Sections {
		if exists(f.LiteralPath) {
			f.Path = f.LiteralPath
		}
		if i := slices.IndexFunc(f.OtherPaths, exists); i >= 0 && !exists(f.Path) {
			f.Path = f.OtherPaths[i]
		}
		if f.Op == Add && exists(f.Path) || f.NewPath != f.Path && exists(f.NewPath) {
			return nil, fault.New(fault.Exists, "%+v", f)
		}
		if f.Op != Add && !f.MayCreate && !exists(f.Path) {
			return nil, fault.New(fault.NotFound, "%+v", f)
		}
		content, executable := strings.CutPrefix(after[f.Path], executableMark)
		result, failures := f.Apply(t.Context(), content, match.Options{Name: f.Path})
		if len(failures) > 0 {
			return nil, failures[0].Err
		}
		if text.Apply(content, result.Edits) != result.Text {
			t.Fatalf("the edits %+v do not turn %q into %q", result.Edits, content, result.Text)
		}
		if f.Executable != nil && *f.Executable || f.Executable == nil && executable {
			result.Text = executableMark + result.Text
		}
		if f.Op != Copy {
			delete(after, f.Path)
		}
		if f.NewPath != "" {
			after[f.NewPath] = result.Text
		} else if f.Op != Delete {
			after[f.Path] = result.Text
		}
	}
	return after, nil
}

// example is a patch that gives want, or fails with a message that matches: "code: ...words...".
type example struct {
	name   string
	before tree
	patch  string
	want   tree
	fails  string
}

func runExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got, err := applyTo(t, e.before, e.patch)
			code, words, _ := strings.Cut(e.fails, ": ")
			if e.fails == "" && (err != nil || !maps.Equal(got, e.want)) {
				t.Errorf("got  %q, %v\nwant %q", got, err, e.want)
			} else if e.fails != "" && (!fault.Is(err, fault.Code(code)) || !strings.Contains(err.Error(), words)) {
				t.Errorf("got %q, %v; want %s", got, err, e.fails)
			}
		})
	}
}

func envelope(sections string) string { return "*** Begin Patch\n" + sections + "*** End Patch\n" }

// update is an example of V4A hunks for one Python file. A want that starts with "!" is a failure.
func update(name, before, hunks, want string) example {
	e := example{name: name, before: tree{"f.py": before}, patch: envelope("*** Update File: f.py\n" + hunks), want: tree{"f.py": want}}
	if fails, found := strings.CutPrefix(want, "!"); found {
		e.fails = fails
	}
	return e
}

// diff is update for the hunks of a unified diff.
func diff(name, before, hunks, want string) example {
	e := update(name, before, hunks, want)
	e.patch = "--- a/f.py\n+++ b/f.py\n" + hunks
	return e
}

const pets = "class Cat:\n    def legs(self):\n        return 4\n\n    def paws(self):\n        return 4\n\nclass Hen:\n    def legs(self):\n        return 4\n"

func petsWith(cat, paws, hen int) string {
	return fmt.Sprintf(strings.ReplaceAll(pets, "4", "%d"), cat, paws, hen)
}

func TestHunkPlaces(t *testing.T) {
	const two = "-        return 4\n+        return 2\n"
	runExamples(t, []example{
		update("whole lines only", "ab\nb\n", "-b\n+c\n", "ab\nc\n"),
		update("several places", pets, "@@\n"+two, "!ambiguous: lines 3, 6, 10"),
		update("an anchor", pets, "@@ class Hen:\n"+two, petsWith(4, 4, 2)),
		update("a partial anchor", pets, "@@ def paws\n"+two, petsWith(4, 2, 4)),
		update("an anchor is no part of a name", "def ab():\n    x\ndef a():\n    x\n", "@@ def a\n-    x\n+    y\n", "def ab():\n    x\ndef a():\n    y\n"),
		update("stacked anchors", pets, "@@ class Cat:\n@@     def legs(self):\n"+two, petsWith(2, 4, 4)),
		update("an anchor between @@", pets, "@@ class Hen @@\n"+two, petsWith(4, 4, 2)),
		update("an anchor with two places under it", pets, "@@ class Cat:\n"+two, "!ambiguous: lines 3, 6"),
		update("an anchor that occurs twice", pets, "@@ def legs(self):\n"+two, "!ambiguous: lines 3, 10"),
		update("an anchor repeated as context", pets, "@@ class Hen:\n class Hen:\n     def legs(self):\n"+two, petsWith(4, 4, 2)),
		update("two hunks under one anchor", "def f():\n    a\n    b\ndef g():\n    b\n", "@@ def f():\n-    a\n+    A\n@@ def f():\n-    b\n+    B\n", "def f():\n    A\n    B\ndef g():\n    b\n"),
		update("a loose place under the anchor beats an exact one elsewhere", "def f():\n    x  = 1\ndef g():\n    x = 1\n", "@@ def f():\n-    x = 1\n+    x = 2\n", "def f():\n    x  = 2\ndef g():\n    x = 1\n"),
		update("a missing anchor", "def f():\n    x\n", "@@ def g():\n-    x\n+    y\n", "!no_match: anchor"),
		update("a missing anchor above enough lines", "a\nb\nc\n", "@@ the middle\n a\n-b\n+B\n c\n", "a\nB\nc\n"),
		update("a flat anchor", "[a]\nx\n[b]\nx\n[c]\nx\n", "@@ [b]\n-x\n+y\n", "[a]\nx\n[b]\ny\n[c]\nx\n"),
		update("numbers", pets, "@@ -6,1 +6,1 @@\n"+two, petsWith(4, 2, 4)),
		update("context alone moves on", pets, "@@\n class Hen:\n@@\n"+two, petsWith(4, 4, 2)),
		update("order settles it", pets, "@@\n"+two+"@@\n"+two+"@@\n"+two, petsWith(2, 2, 2)),
		update("out of order", "a\nb\nc\n", "@@\n-c\n+C\n@@\n-a\n+A\n", "A\nb\nC\n"),
		update("shared context", "a\nb\nc\n", "@@\n-a\n+A\n b\n@@\n b\n-c\n+C\n", "A\nb\nC\n"),
		update("one line changed twice", "a\nb\n", "@@\n-a\n+x\n@@\n-a\n+y\n", "!no_match: hunk 2: "),
		update("one line extended twice", "x = 1\n", "@@\n-x = 1\n+x = 10\n@@\n-x = 1\n+x = 10\n", "!no_match: hunk 2: "),
		update("end of file", pets, "@@\n"+two+"*** End of File\n", petsWith(4, 4, 2)),
		update("additions go to the end", "a\n", "@@\n+b\n", "a\nb\n"),
		update("additions go below their anchor", "a\nb\n", "@@ a\n+x\n", "a\nx\nb\n"),
		update("additions below an unclear anchor", "a\na\n", "@@ a\n+x\n", "!ambiguous: anchor"),
		diff("the heading chooses", pets, "@@ -40 +40 @@ class Hen:\n"+two, petsWith(4, 4, 2)),
		diff("a heading with two places under it", pets, "@@ -40 +40 @@ class Cat:\n"+two, "!ambiguous: lines 3, 6"),
		diff("a wrong heading does no harm", pets, "@@ -40 +40 @@ class Cat:\n-class Hen:\n+class Cow:\n", strings.Replace(pets, "Hen", "Cow", 1)),
		update("a part of a line", "import os\n", "-os\n+re\n", "!no_match: whole lines"),
		update("already applied", "a\nsize = 2\n", " a\n-size = 1\n+size = 2\n", "!already_applied: "),
		update("stale", "a\nsize = 3\n", " a\n-size = 1\n+size = 2\n", "!no_match: 2\tsize = 3"),
	})
}

func TestManyHunks(t *testing.T) {
	var before, hunks, after strings.Builder
	for i := range 100 {
		fmt.Fprintf(&before, "{\nkey %d\nx\n}\n", i)
		fmt.Fprintf(&hunks, "@@\n {\n key %d\n-x\n+y\n", 99-i)
		fmt.Fprintf(&after, "{\nkey %d\ny\n}\n", i)
	}
	runExamples(t, []example{update("in reverse", before.String(), hunks.String(), after.String())})
}

func TestHunksKeepTheFile(t *testing.T) {
	const brew = "def f():\n    a()\n    b()\n"
	runExamples(t, []example{
		update("CRLF", "a\r\nb\r\n", " a\n-b\n+c\n+d\n", "a\r\nc\r\nd\r\n"),
		update("no final newline", "a\r\nb", "-b\n+c\n+d\n", "a\r\nc\r\nd"),
		update("adding after no final newline", "a", "+b\n", "a\nb"),
		update("BOM", bom+"a\n", "+z\n a\n", bom+"z\na\n"),
		update("not UTF-8", "\xe9\na\n", "-a\n+b\n", "\xe9\nb\n"),
		update("empty line as context", "a\n\nb\n", " a\n\n-b\n+c\n\n", "a\n\nc\n"),
		update("an empty line that lost its +", "a\nb\n", " a\n+x\n\n+y\n b\n", "a\nx\n\ny\nb\n"),
		update("an empty line between additions that is context", "a\n\nb\n", " a\n+x\n\n+y\n b\n", "a\nx\n\ny\nb\n"),
		update("an empty line alone names no place", "a\n\nb\n", "+x\n\n+y\n", "a\n\nb\nx\n\ny\n"),
		update("retyped context", brew, "   a()\n-    b()\n+    c()\n", "def f():\n    a()\n    c()\n"),
		update("context without its space", brew, "def f():\n    a()\n+    c()\n    b()\n", "def f():\n    a()\n    c()\n    b()\n"),
		update("a dedented hunk", brew, " a()\n+c()\n b()\n", "def f():\n    a()\n    c()\n    b()\n"),
		diff("LF diff of CRLF", "a\r\nb\r\n", "@@ -1,2 +1,2 @@\n a\n-b\n+c\n", "a\r\nc\r\n"),
		diff("LF insertion into CRLF", "a\r\nb\r\n", "@@ -1,0 +2 @@\n+x\n", "a\r\nx\r\nb\r\n"),
		diff("insertion below a BOM", bom+"a\n", "@@ -0,0 +1 @@\n+x\n", bom+"x\na\n"),
		diff("final newline added off its line", "z\na", "@@ -7 +7 @@\n-a\n\\ No newline at end of file\n+a\n", "z\na\n"),
		diff("final newline removed off its line", "z\na\n", "@@\n-a\n+a\n\\ No newline at end of file\n", "z\na"),
	})
}

func TestDressedUpPatches(t *testing.T) {
	const block, hunk = "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n", "@@ -1 +1 @@\n-a\n+b\n"
	indented := func(patch string) string { return "  " + strings.ReplaceAll(patch, "\n", "\n  ") }
	var examples []example
	for _, patch := range []string{
		"```python f.py\n" + block, "```python:f.py\n" + block, "```py title=\"f.py\"\n" + block, "// f.py\n" + block, "1. f.py\n" + block,
		"<!-- f.py -->\n" + block, "**File:** `f.py`\n" + block, "# filepath: f.py\n" + block,
		"f.py\n" + indented(block), indented("--- a/f.py\n+++ b/f.py\n" + hunk), "--- f.py (original)\n+++ f.py (modified)\n" + hunk,
	} {
		examples = append(examples, example{name: patch, before: tree{"f.py": "a\n"}, patch: patch, want: tree{"f.py": "b\n"}})
	}
	runExamples(t, append(examples,
		example{name: "a start line", before: tree{"f": "a\na\n"}, patch: "f\n" + strings.Replace(block, "\n", "\n:start_line:2\n-------\n", 1), want: tree{"f": "a\nb\n"}},
		example{name: "a failure in a swap names the real file", before: tree{"f": "x\n", "g": "y\n"}, fails: "no_match: not in f.",
			patch: "diff --git a/f b/g\nrename from f\nrename to g\n" + hunk + "diff --git a/g b/f\nrename from g\nrename to f\n"},
	))
}

func TestV4A(t *testing.T) {
	a, b := tree{"f": "a\n"}, tree{"f": "b\n"}
	const change = "*** Update File: f\n@@\n-a\n+b\n"
	runExamples(t, []example{
		{name: "all kinds", before: tree{"f": "a\n", "g": "x"}, patch: envelope("*** Add File: n\n+1\n\n+2\n\n*** Delete File: g\n*** Update File: f\n*** Move to: d/f\n-a\n+b\n"), want: tree{"n": "1\n\n2\n", "d/f": "b\n"}},
		{name: "an empty file", patch: envelope("*** Add File: n\n"), want: tree{"n": ""}},
		{name: "a bare move", before: a, patch: envelope("*** Move File: f -> g\n"), want: tree{"g": "a\n"}},
		{name: "one path twice", before: a, patch: envelope(change + "*** Update File: f\n-b\n+c\n"), want: tree{"f": "c\n"}},
		{name: "here-document", before: a, patch: "apply_patch <<'EOF'\n" + envelope(change) + "EOF\n", want: b},
		{name: "fenced, with talk", before: a, patch: "Here:\n```\n" + envelope(change) + "```\n- done\n", want: b},
		{name: "no envelope", before: a, patch: "```\n" + change + "```\n", want: b},
		{name: "CRLF", before: a, patch: text.WithEnding(envelope(change), text.CRLF), want: b},
		{name: "padded", before: a, patch: " *** Begin Patch \n  *** Update File: f \n@@\n-a\n+b\n *** End Patch", want: b},
		{name: "indented", before: a, patch: "    " + strings.ReplaceAll(envelope(change), "\n", "\n    "), want: b},
		{name: "markers as context", before: tree{"f": "*** Add File: x\n*** End Patch\n"}, patch: envelope("*** Update File: f\n@@\n *** Add File: x\n++y\n *** End Patch\n"), want: tree{"f": "*** Add File: x\n+y\n*** End Patch\n"}},
		{name: "cut off", before: a, patch: "*** Begin Patch\n" + change, fails: "invalid_patch: cut off"},
		{name: "a path in backticks", before: a, patch: envelope("*** Update File: `f`\n-a\n+b\n"), want: b},
		{name: "escaped", before: a, patch: strings.ReplaceAll(envelope(change), "\n", `\n`), fails: "invalid_patch: escaped once less"},
		{name: "no file", patch: envelope(""), fails: "invalid_patch: names no file"},
		{name: "nothing to do", before: a, patch: envelope("*** Update File: f\n@@\n a\n"), fails: "invalid_patch: line 2"},
		{name: "unknown marker", before: a, patch: envelope(change + "*** Rename File: g\n"), fails: "invalid_patch: line 6"},
		{name: "added line without +", patch: envelope("*** Add File: n\n+a\nb\n"), fails: "invalid_patch: line 4"},
		{name: "hunk after the end", before: a, patch: envelope(change) + "@@\n+c\n", fails: "invalid_patch: after"},
		{name: "no format", patch: "hello", fails: "invalid_patch: none of the patch formats"},
	})
}

func TestUnified(t *testing.T) {
	a, b := tree{"d/f": "a\n"}, tree{"d/f": "b\n"}
	const change = "@@ -1 +1 @@\n-a\n+b\n"
	const twins = "x\n1\n2\n3\n4\n5\n6\n7\n8\nx\n"
	runExamples(t, []example{
		diff("counts too low", "a\nb\nc\n", "@@ -1,1 +1,1 @@\n-a\n+A\n b\n-c\n+C\n", "A\nb\nC\n"),
		diff("counts too high", "a\nb\n", "@@ -40,9 +40,9 @@\n a\n-b\n+B\n", "a\nB\n"),
		diff("bare @@", "a\nb\n", "@@ ... @@\n-a\n+A\n@@\n-b\n+B\n", "A\nB\n"),
		diff("no @@", "a\n", "-a\n+A\n", "A\n"),
		diff("a near number picks", twins, "@@ -8 +8 @@\n-x\n+y\n", twins[:18]+"y\n"),
		diff("the lines outrank the number", "x = 1\nb\nx  = 1\n", "@@ -3 +3 @@\n-x = 1\n+x = 2\n", "x = 2\nb\nx  = 1\n"),
		diff("a far number does not", twins, "@@ -90 +90 @@\n-x\n+y\n", "!ambiguous: lines 1, 10"),
		diff("lines that look like headers", "-- a\nm\nz\n", "@@ -1 +1 @@\n--- a\n+++ b\n@@ -3 +3 @@\n-z\n+y\n", "++ b\nm\ny\n"),
		diff("talk after it", "a\n", "@@\n-a\n+b\n\nThat is all.\n", "b\n"),
		diff("an added line without +", "a\n", "@@\n a\n+b\nc\n", "!no_match: "),
		diff("a change after talk", "a\nc\n", "@@ -1 +1 @@\n-a\n+b\nand then\n-c\n", "!invalid_patch: in no hunk"),
		diff("a fence as context", "a\n```\nb\n", "@@\n-a\n+A\n```\n-b\n+B\n", "A\n```\nB\n"),
		diff("endings off their line", "z\na\r\n", "@@ -1 +1 @@\n-a\r\n+a\n", "!no_match: line endings"),
		{name: "fenced", before: a, patch: "- why\n```diff\n--- a/d/f\n+++ b/d/f\n@@\n-a\n+b\n```\n\n- done\n", want: b},
		{name: "in a V4A envelope", before: a, patch: envelope("--- a/d/f\n+++ b/d/f\n@@\n-a\n+b\n"), want: b},
		diff("insertion beyond the end", "a\n", "@@ -9,0 +10 @@\n+b\n", "!no_match: 1 line"),
		{name: "counts that swallow the next file", before: tree{"f": "a\n", "g": "a\n"}, patch: "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-a\n+b\n--- a/g\n+++ b/g\n" + change, want: tree{"f": "b\n", "g": "b\n"}},
		{name: "no prefixes", before: a, patch: "--- d/f\t2020-01-01 10:00:00.000 +0100\n+++ d/f 2020-01-02 10:00:00\n" + change, want: b},
		{name: "a folder called a", before: tree{"a/f": "a\n", "f": "a\n"}, patch: "--- a/f\n+++ a/f\n" + change, want: tree{"a/f": "b\n", "f": "a\n"}},
		{name: "two trees", before: a, patch: "diff -ru old/d/f new/d/f\n--- old/d/f\n+++ new/d/f\n" + change, want: b},
		{name: "a backup", before: a, patch: "--- d/f.orig\n+++ d/f\n" + change, want: b},
		{name: "two names are a move", before: a, patch: "--- a/d/f\n+++ b/g\n" + change, want: tree{"g": "b\n"}},
		{name: "diff -N", patch: "--- a/n\t1969-12-31 19:00:00.000000000 -0500\n+++ b/n\t2020-01-01 10:00:00.0 -0500\n@@ -0,0 +1 @@\n+x\n", want: tree{"n": "x\n"}},
		{name: "diff -N of two trees", before: tree{"o": "x\n"}, patch: "--- old/n\t1970-01-01 00:00:00 +0000\n+++ new/n\n@@ -0,0 +1 @@\n+x\n--- old/o\n+++ new/o\t1970-01-01 00:00:00 +0000\n@@ -1 +0,0 @@\n-x\n", want: tree{"n": "x\n"}},
		{name: "a new file under its own name", patch: "--- a/n\n+++ b/n\n@@ -0,0 +1 @@\n+x\n", want: tree{"n": "x\n"}},
		{name: "deleting more than is listed", before: tree{"f": "a\nb\n"}, patch: "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", fails: "no_match: does not remove"},
		{name: "another file after a rename", before: tree{"f": "a\n", "g": "a\n"}, patch: "diff --git a/f b/h\nrename from f\nrename to h\n--- a/g\n+++ b/g\n" + change, fails: "invalid_patch: different files"},
		{name: "a new file after a rename", before: a, patch: "diff --git a/d/f b/h\nrename from d/f\nrename to h\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n", fails: "invalid_patch: different files"},
		{name: "the original after a copy", before: a, patch: "diff --git a/d/f b/h\ncopy from d/f\ncopy to h\n--- a/d/f\n+++ b/d/f\n" + change, fails: "invalid_patch: different files"},
		{name: "another file after a mode", before: a, patch: "diff --git a/s b/s\nold mode 100644\nnew mode 100755\n--- a/d/f\n+++ b/d/f\n" + change, fails: "invalid_patch: different files"},
		{name: "another file after an empty one", before: a, patch: "diff --git a/e b/e\ndeleted file mode 100644\n--- a/d/f\n+++ b/d/f\n@@ -1 +0,0 @@\n-a\n", fails: "invalid_patch: different files"},
		{name: "a rename whose header has no prefixes", before: a, patch: "diff --git a/d/f b/d/g\nrename from d/f\nrename to d/g\n--- d/f\n+++ d/g\n" + change, want: tree{"d/g": "b\n"}},
		{name: "binary", patch: "diff --git a/f b/f\nindex 1..2 100644\nBinary files a/f and b/f differ\n", fails: "invalid_patch: binary"},
		{name: "link", patch: "diff --git a/f b/f\nnew file mode 120000\n", fails: "invalid_patch: symbolic link"},
		{name: "submodule", patch: "diff --git a/f b/f\nindex 1..2 160000\n", fails: "invalid_patch: submodule"},
		{name: "merge", patch: "diff --cc f\n", fails: "invalid_patch: merge"},
		{name: "no headers", patch: change, fails: "invalid_patch: names no file"},
	})
}

func TestBlocks(t *testing.T) {
	a, b := tree{"f.py": "a\n"}, tree{"f.py": "b\n"}
	change := block("a\n", "b\n")
	runExamples(t, []example{
		{name: "plain", before: a, patch: "f.py\n" + change, want: b},
		{name: "name above the fence", before: a, patch: "I will change it.\n\n**`f.py`**\n```python\n" + change + "```\n", want: b},
		{name: "name inside the fence", before: a, patch: "```python\nf.py\n" + change + "```\n", want: b},
		{name: "name with a space", before: tree{"my notes.txt": "a\n"}, patch: "my notes.txt\n" + change, want: tree{"my notes.txt": "b\n"}},
		{name: "the same file again", before: a, patch: "f.py\n" + change + "\nAnd then:\n" + block("b\n", "c\n"), want: tree{"f.py": "c\n"}},
		{name: "talk of another file", before: a, patch: "f.py\n" + change + "Now in g.py:\n" + block("b\n", "c\n"), fails: "invalid_patch: names no file"},
		{name: "creating", patch: "Makefile\n" + block("", "x\n"), want: tree{"Makefile": "x\n"}},
		{name: "whole lines only", before: tree{"f.py": "aa\n"}, patch: "f.py\n" + change, fails: "no_match: "},
		{name: "numbered failures", before: a, patch: "f.py\n" + change + block("zzz\n", ""), fails: "no_match: block 2: "},
		{name: "an underline", before: tree{"f.md": "Title\n=====\n"}, patch: "f.md\n" + block("Title\n=====\n", "# Title\n"), want: tree{"f.md": "# Title\n"}},
		{name: "two dividers", before: a, patch: "f.py\n" + block("a\n=======\n", "b\n"), fails: "invalid_patch: several"},
		{name: "cut off", before: a, patch: "f.py\n<<<<<<< SEARCH\na\n=======\nb\n", fails: "invalid_patch: closes"},
		{name: "no name", before: a, patch: change, fails: "invalid_patch: names no file"},
	})
}

// fuzzParser checks that whatever follows a format's opening is refused with a reason or applies cleanly.
func fuzzParser(f *testing.F, opening string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, "class A:\n    a\n\n    b\r\nc")
	}
	f.Fuzz(func(t *testing.T, rest, content string) {
		parsed, err := Parse(opening + rest)
		files := parsed.Sections
		if coded, ok := errors.AsType[*fault.Refusal](err); err != nil && (!ok || coded.Code != fault.InvalidPatch) || err == nil && len(files) == 0 {
			t.Fatalf("got %d sections and %v", len(files), err)
		}
		for _, file := range files {
			if file.Path == "" {
				t.Fatalf("no path in %+v", file)
			}
			result, failures := file.Apply(t.Context(), content, match.Options{Name: "f.py"})
			if len(failures) == 0 && text.Apply(content, result.Edits) != result.Text {
				t.Fatalf("the edits %+v do not give %q", result.Edits, result.Text)
			}
		}
	})
}

func FuzzV4A(f *testing.F) {
	fuzzParser(f, "*** Begin Patch\n",
		"*** Update File: f\n*** Move to: g\n@@ class A:\n@@ a\n     a\n\n-    b\n+    x\n@@ -5 +5 @@\n-c\n*** End of File\n*** End Patch\n",
		"*** Add File: n\n+x\n*** Delete File: f\n-c\n*** Move File: a -> b\n@@\n+z\n *** End Patch",
		"*** Update File: f\n a\n+y\n b\n@@ 5\n+c\n*** End Patch")
}

func FuzzUnified(f *testing.F) {
	fuzzParser(f, "",
		"--- a/f\t1970-01-01 00:00:00 +0000\n+++ \"b/\\303\\251\"\n@@ -0,0 +1 @@\n+x\n",
		"--- f\n+++ f\n@@ -4,2 +4,2 @@\n     b\r\n-c\n\\ No newline at end of file\n+d\n@@ A @@\n a\n+e\n",
		"diff --git a/f b/g\nold mode 100644\nnew mode 100755\nrename from f\nrename to g\nindex 1234..5678\ndiff --git a/g b/f\ncopy from g\ncopy to f\n--- a/g\n+++ b/f\n@@ -1,0 +2 @@\n+x\n-- \n2.39\n")
}

func FuzzBlocks(f *testing.F) {
	fuzzParser(f, "",
		"f.py\n```\n<<<<<<< SEARCH\n  a\n  b\n=======\n  x\n>>>>>>> REPLACE\n```\nThen:\n------- SEARCH\n=======\nz\n+++++++ REPLACE\n")
}
