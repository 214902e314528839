package filewright_test

import (
	"archive/tar"
	"flag"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func withoutFolders(tree fixture.Tree) fixture.Tree {
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return tree
}

// checkout writes a commit's files, with their execute bits, to a new folder.
func checkout(t *testing.T, repo, commit string) string {
	dir := fixture.Dir(t, nil)
	archive := tar.NewReader(strings.NewReader(fixture.Git(t, repo, "", "archive", commit)))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		if header.Typeflag == tar.TypeReg {
			content, err := io.ReadAll(archive)
			fixture.Must(t, err)
			fixture.Tree{header.Name: string(content)}.Write(t, dir)
			fixture.Must(t, os.Chmod(filepath.Join(dir, header.Name), os.FileMode(header.Mode)&0o755))
		}
	}
	return dir
}

// replay applies each text-only commit among a repository's first few as a patch, undoes it, and redoes it.
func replay(t *testing.T, repo string, most int) (replayed int) {
	var dir string
	var w *filewright.Workspace
	at := ""
	for row := range strings.Lines(fixture.Git(t, repo, "", "rev-list", "--reverse", "--no-merges", "--min-parents=1", "--parents", "HEAD")) {
		if replayed == most {
			break
		}
		commit, parent, _ := strings.Cut(strings.TrimSpace(row), " ")
		diff := fixture.Git(t, repo, "", "diff", "-M", parent, commit)
		if diff == "" || strings.Contains(diff, "\nBinary files ") || strings.Contains(diff, " 120000\n") {
			continue
		}
		if at != parent {
			dir = checkout(t, repo, parent)
			w = open(t, dir, filewright.Options{Syntax: filewright.SyntaxOff})
		}
		before, modes := fixture.Read(t, dir), fixture.Modes(t, dir)
		change, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: diff})
		if err != nil {
			t.Fatalf("commit %s: %v", commit, err)
		}
		undo, err := w.Undo(t.Context(), filewright.UndoRequest{ID: change.ID})
		fixture.Must(t, err)
		if diff := fixture.Read(t, dir).Diff(before) + fixture.Modes(t, dir).Diff(modes); diff != "" {
			t.Fatalf("the undo of commit %s:\n%s", commit, diff)
		}
		_, err = w.Undo(t.Context(), filewright.UndoRequest{ID: undo.ID})
		fixture.Must(t, err)
		expectCommit(t, dir, repo, commit)
		if tree := fixture.Read(t, dir); len(tree) != len(withoutFolders(maps.Clone(tree))) {
			t.Fatalf("commit %s leaves an empty folder", commit)
		}
		at, replayed = commit, replayed+1
	}
	return replayed
}

// expectCommit has git hash the folder, into a repository of its own.
func expectCommit(t *testing.T, dir, repo, commit string) {
	scratch := "--git-dir=" + filepath.Join(t.TempDir(), "git")
	fixture.Git(t, dir, "", scratch, "init", "-q", "--template=")
	names := strings.Join(slices.Collect(maps.Keys(withoutFolders(fixture.Read(t, dir)))), "\x00")
	fixture.Git(t, dir, names, scratch, "--work-tree=.", "update-index", "--add", "--info-only", "-z", "--stdin")
	got, want := fixture.Git(t, dir, "", scratch, "write-tree", "--missing-ok"), fixture.Git(t, repo, "", "rev-parse", commit+"^{tree}")
	if got != want {
		t.Fatalf("commit %s gives another tree:\n%s", commit, withoutFolders(fixture.Read(t, dir)).Diff(withoutFolders(fixture.Read(t, checkout(t, repo, commit)))))
	}
}

var replayedCommits = flag.Int("replay", 10, "how many of this repository's first commits to apply as patches")

// The first commits stay the same as the repository grows, and so does the time that this takes.
func TestPatchReplaysThisProjectsHistory(t *testing.T) {
	if _, err := os.Stat(".git"); err != nil || testing.Short() || filepath.Separator != '/' {
		t.Skip("this needs a clone, execute bits and some seconds")
	}
	repo, err := filepath.Abs(".")
	fixture.Must(t, err)
	t.Logf("%d commits replayed", replay(t, repo, *replayedCommits))
}

func TestPatchReplaysAwkwardCommits(t *testing.T) {
	long := func(word string) string { return strings.Repeat(word+" keeps the file recognisable\n", 20) }
	repo := fixture.Dir(t, nil)
	fixture.Git(t, repo, "", "init", "-q")
	versions := []fixture.Tree{
		{"a": long("a"), "b": long("b"), "dir/c": long("c"), "crlf": "1\r\n2\r\n", "bom": "\ufeffx\n"},
		{"a": long("b"), "b": long("a"), "dir/c": long("c"), "crlf": "1\r\n3\r\n", "bom": "x\n", "empty": ""},
		{"a/inner": long("b"), "b": long("a"), "dir": long("c") + "more", "crlf": "1\n3\n"},
		{"a": "a file again\n", "moved/é b": long("a") + "edited\n", "dir/x/y": "new\n", "crlf": "1\n3"},
	}
	for _, tree := range versions {
		fixture.Git(t, repo, "", "rm", "-rqf", "--ignore-unmatch", ".")
		tree.Write(t, repo)
		fixture.Git(t, repo, "", "add", "-A")
		fixture.Git(t, repo, "", "commit", "-qm", "next")
	}
	if replayed := replay(t, repo, len(versions)); replayed != len(versions)-1 {
		t.Errorf("%d commits replayed", replayed)
	}
}

func v4a(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
}

func TestAnEmptySearchFillsOnlyAnEmptyFile(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"empty": "", "full": "x\n"})
	w := open(t, dir, filewright.Options{})
	const block = "\n<<<<<<< SEARCH\n=======\nnew\n>>>>>>> REPLACE\n"
	_, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: "empty" + block})
	fixture.Must(t, err)
	if _, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: "full" + block}); err == nil {
		t.Error("a file with content was replaced")
	}
	if diff := fixture.Read(t, dir).Diff(fixture.Tree{"empty": "new\n", "full": "x\n"}); diff != "" {
		t.Error(diff)
	}
}

func TestPatch(t *testing.T) {
	before := fixture.Tree{"a": "one\n", "b": "two\n", "bin": "\x00\x01", "wide": "\xff\xfeo\x00\r\x00\n\x00", ".env": "KEY=1\n", "dir/c": "c\n"}
	for _, c := range []struct {
		name, patch string
		overwrite   bool
		code        filewright.Code
		changed     fixture.Tree // "" is deleted
	}{
		{"delete and add again", v4a("*** Delete File: a", "*** Add File: a", "+new"), false, "", fixture.Tree{"a": "new\n"}},
		{"a chain of moves", v4a("*** Move File: b -> c", "*** Update File: a", "*** Move to: b", "-one", "+1"), false, "", fixture.Tree{"a": "", "b": "1\n", "c": "two\n"}},
		{"move over a file", v4a("*** Move File: a -> b"), true, "", fixture.Tree{"a": "", "b": "one\n"}},
		{"move and delete binary files", v4a("*** Move File: bin -> sub/bin", "*** Delete File: wide"), false, "", fixture.Tree{"bin": "", "wide": "", "sub/bin": "\x00\x01"}},
		{"UTF-16", v4a("*** Update File: wide", "-o", "+é"), false, "", fixture.Tree{"wide": "\xff\xfe\xe9\x00\r\x00\n\x00"}},
		{"edit a binary file", v4a("*** Update File: bin", "+x"), false, filewright.CodeNotText, nil},
		{"add onto a folder", v4a("*** Add File: dir", "+x"), true, filewright.CodeExists, nil},
		{"move a secret", v4a("*** Move File: .env -> plain"), false, filewright.CodeProtected, nil},
		{"probe a secret", v4a("*** Update File: .env", "-KEY=2", "+KEY=3"), false, filewright.CodeProtected, nil},
		{"overwrite a secret", v4a("*** Add File: .env", "+x"), true, filewright.CodeProtected, nil},
		{"copy a secret", "diff --git a/.env b/plain\ncopy from .env\ncopy to plain\n", false, filewright.CodeProtected, nil},
		{"write into .git", v4a("*** Update File: a", "-one", "+1", "*** Add File: .git/hooks/x", "+x"), false, filewright.CodeProtected, nil},
		{"leave the root", v4a("*** Move File: a -> ../a"), false, filewright.CodeOutsideWorkspace, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := fixture.Dir(t, before)
			w := open(t, dir, filewright.Options{})
			_, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: c.patch, Overwrite: c.overwrite})
			expectCode(t, err, c.code)
			want := maps.Clone(before)
			maps.Copy(want, c.changed)
			maps.DeleteFunc(want, func(_, content string) bool { return content == "" })
			fixture.Expect(t, dir, want)
			if err == nil {
				_, err = w.Undo(t.Context(), filewright.UndoRequest{})
				fixture.Must(t, err)
				fixture.Expect(t, dir, before)
			}
		})
	}
}

func TestADiffRemovesTheFoldersThatItEmpties(t *testing.T) {
	before := fixture.Tree{"a/b/gone": "1\n", "c/d/moved": "2\n", "c/kept": "3\n", "e/gone": "4\n", "e/empty/": "", "f/old": "5\n"}
	deletion := func(name, line string) string {
		return "diff --git a/" + name + " b/" + name + "\ndeleted file mode 100644\n--- a/" + name + "\n+++ /dev/null\n@@ -1 +0,0 @@\n-" + line + "\n"
	}
	const moves = "diff --git a/c/d/moved b/g/moved\nrename from c/d/moved\nrename to g/moved\ndiff --git a/f/old b/f/new\nrename from f/old\nrename to f/new\n"
	for diff, options := range map[string]filewright.Options{
		deletion("a/b/gone", "1") + moves + deletion("e/gone", "4"): {},
		moves:                     {AllowMove: true},
		deletion("a/b/gone", "1"): {AllowDelete: true, AllowCreate: true},
	} {
		dir, twin := fixture.Dir(t, before), fixture.Dir(t, before)
		fixture.Must(t, os.Chmod(filepath.Join(dir, "a", "b"), 0o700))
		modes, w := fixture.Modes(t, dir), open(t, dir, options)
		_, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: diff})
		fixture.Must(t, err)
		fixture.Git(t, twin, diff, "apply")
		fixture.Expect(t, dir, fixture.Read(t, twin))
		_, err = w.Undo(t.Context(), filewright.UndoRequest{})
		fixture.Must(t, err)
		if diff := fixture.Read(t, dir).Diff(before) + fixture.Modes(t, dir).Diff(modes); diff != "" {
			t.Errorf("after the undo:\n%s", diff)
		}
	}
}

func TestAnEmptiedFolderStaysIfALinkOrTheUserIsInIt(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"here/f": "x\n", "real/f": "x\n", "link": "-> real"})
	t.Chdir(filepath.Join(dir, "here"))
	const deletion = "\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"
	_, err := open(t, dir, filewright.Options{}).Patch(t.Context(), filewright.PatchRequest{Patch: "--- a/here/f" + deletion + "--- a/link/f" + deletion})
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"here/": "", "real/": "", "link": "-> real"})
}

func TestGitAppliesThePatchesOwnDiff(t *testing.T) {
	before := fixture.Tree{"keep": "1\n", "move": "2\n", "same": "3\n", "gone": "4\n"}
	dir, twin := fixture.Dir(t, before), fixture.Dir(t, before)
	change, err := open(t, dir, filewright.Options{}).Patch(t.Context(), filewright.PatchRequest{Patch: v4a(
		"*** Update File: keep", "-1", "+one", "*** Update File: move", "*** Move to: sub/moved", "-2", "+two",
		"*** Move File: same -> a name", "*** Delete File: gone", "*** Add File: new", "+5")})
	fixture.Must(t, err)
	fixture.Git(t, twin, change.Diff(), "apply")
	fixture.Expect(t, twin, fixture.Read(t, dir))
}

func TestPatchNamesEveryFileThatFails(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"a": "1\n"}), filewright.Options{})
	_, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: v4a("*** Update File: a", "-wrong", "+2", "*** Delete File: missing", "*** Delete File: absent")})
	expectCode(t, err, filewright.CodeNoMatch, "not_found: missing", "not_found: absent")
}

func TestAPatchAsksForALegacyFilesEncoding(t *testing.T) {
	before := fixture.Tree{"menu.txt": "caf\xe9\ntea\n"}
	for _, c := range []struct {
		name, patch, encoding string
		code                  filewright.Code
		want                  fixture.Tree
	}{
		{"old text", v4a("*** Update File: menu.txt", "-café", "+milk"), "", filewright.CodeEncoding, before},
		{"context", "--- a/menu.txt\n+++ b/menu.txt\n@@ -1,2 +1,2 @@\n café\n-tea\n+milk\n", "", filewright.CodeEncoding, before},
		{"an anchor", v4a("*** Update File: menu.txt", "@@ café", "+milk"), "", filewright.CodeEncoding, before},
		{"new text", "menu.txt\n<<<<<<< SEARCH\ntea\n=======\nthé\n>>>>>>> REPLACE\n", "", filewright.CodeEncoding, before},
		{"a deletion", v4a("*** Delete File: menu.txt", "-café", "-tea"), "", filewright.CodeEncoding, before},
		{"a miss in ASCII", v4a("*** Update File: menu.txt", "-juice", "+milk"), "", filewright.CodeNoMatch, before},
		{"the file's own bytes", "--- a/menu.txt\n+++ b/menu.txt\n@@ -1,2 +1,2 @@\n caf\xe9\n-tea\n+milk\n", "", "", fixture.Tree{"menu.txt": "caf\xe9\nmilk\n"}},
		{"named", v4a("*** Update File: menu.txt", "-café", "+thé", "*** Add File: new", "+è"), "windows-1252", "", fixture.Tree{"menu.txt": "th\xe9\ntea\n", "new": "\xe8\n"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := fixture.Dir(t, before)
			_, err := open(t, dir, filewright.Options{}).Patch(t.Context(), filewright.PatchRequest{Patch: c.patch, Encoding: c.encoding})
			expectCode(t, err, c.code)
			fixture.Expect(t, dir, c.want)
		})
	}
}

func TestANewFileUnderAIsInThatFolderOnlyIfItExists(t *testing.T) {
	const patch = "--- /dev/null\n+++ a/x\n@@ -0,0 +1 @@\n+new\n"
	for existing, want := range map[string]string{"a/other": "a/x", "other": "x"} {
		dir := fixture.Dir(t, fixture.Tree{existing: "old\n"})
		_, err := open(t, dir, filewright.Options{}).Patch(t.Context(), filewright.PatchRequest{Patch: patch})
		fixture.Must(t, err)
		fixture.Expect(t, dir, fixture.Tree{existing: "old\n", want: "new\n"})
	}
}

func TestTheReplyNamesASectionThatChangesNothing(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"a": "1\n", "b": "2\n"}), filewright.Options{})
	change, err := w.Patch(t.Context(), filewright.PatchRequest{Patch: v4a("*** Update File: a", " 1", "*** Update File: b", "-2", "+3")})
	fixture.Must(t, err)
	if notes := strings.Join(change.Notes, "\n"); !strings.Contains(notes, "for a at line 2") {
		t.Errorf("the notes are %q", notes)
	}
}
