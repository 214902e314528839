//go:build unix

package filewright_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestEntryRefusals(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "a", "b": "b", "locked": "l", "link": "-> a", "d/e/f": "f", "t/x": "x", "pipes/x": "x"})
	fixture.Must(t, errors.Join(os.Chmod(dir+"/locked", 0o444), syscall.Mkfifo(dir+"/pipes/fifo", 0o644)))
	w := open(t, dir, filewright.Options{})
	gently := func(source, destination string) action {
		return func(w *filewright.Workspace) (*filewright.Change, error) {
			return w.Move(t.Context(), filewright.TransferRequest{Source: source, Destination: destination})
		}
	}
	gently("a", "b").refused(t, w, filewright.CodeExists, "overwrite")
	gently("d", "t").refused(t, w, filewright.CodeExists, "t/d")
	moving("a", "t").refused(t, w, filewright.CodeExists, "t/a")
	moving("a", "new/").refused(t, w, filewright.CodeInvalidArgument, "new/a")
	moving("d", "a").refused(t, w, filewright.CodeExists, "not a folder")
	moving("a", "b/c").refused(t, w, filewright.CodeExists, "not a folder")
	moving("d/e", "d").refused(t, w, filewright.CodeExists)
	moving("d", "d/e/g").refused(t, w, filewright.CodeInvalidArgument, "into itself")
	moving("a", "./a").refused(t, w, filewright.CodeInvalidArgument)
	moving("link", "a").refused(t, w, filewright.CodeInvalidArgument, "its own target")
	moving("a", "locked").refused(t, w, filewright.CodeDenied, "read-only")
	moving(".", "x").refused(t, w, filewright.CodeDenied, "root")
	moving("a", "../a").refused(t, w, filewright.CodeOutsideWorkspace)
	moving("a", strings.Repeat("n", 300)).refused(t, w, filewright.CodeInvalidArgument, "shorter")
	copying("a", "n/"+strings.Repeat("n", 300)).refused(t, w, filewright.CodeInvalidArgument, "shorter")
	moving("a", "n/"+strings.Repeat("n", 300)).refused(t, w, filewright.CodeInvalidArgument, "shorter")
	moving("missing", "x").refused(t, w, filewright.CodeNotFound)
	copying("link", "a").refused(t, w, filewright.CodeInvalidArgument)
	copying("pipes", "p").refused(t, w, filewright.CodeNotText, "pipes/fifo")
	deleting(".").refused(t, w, filewright.CodeDenied, "root")
	makingDir("a/b").refused(t, w, filewright.CodeExists)
	action(func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Delete(t.Context(), filewright.DeleteRequest{Path: "d"})
	}).refused(t, w, filewright.CodeInvalidArgument, "recursive")
	if change := makingDir("d/e").must(t, w); len(change.Files) > 0 || len(allRecords(t, w)) > 0 {
		t.Fatal("a change was recorded")
	}
	expectNote(t, deleting("pipes").must(t, w), "undo will not bring it back")
}

func TestLinksAreDeletedAndMovedButCopiedThrough(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"d/f": "f", "toDir": "-> d", "toFile": "-> d/f", "out": "-> ../elsewhere"})
	w := open(t, dir, filewright.Options{})
	for _, act := range []action{copying("toFile", "copy"), moving("toFile", "moved"), deleting("toDir/"), deleting("out")} {
		act.must(t, w)
	}
	fixture.Expect(t, dir, fixture.Tree{"d/f": "f", "copy": "f", "moved": "-> d/f"})
}

func TestPolicyHoldsInsideFolders(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"repo/sub/.git/HEAD": "ref", "hides/in/payroll.csv": "1", "plain/f": "f", "outer/ro/f": "f", "holds/state/": "", "keys/a.pem": "k"})
	w := openAll(t, []string{dir, dir + "/outer/ro:ro"}, filewright.Options{
		Deny: []string{"payroll.*", "guarded/f"}, Unprotect: []string{"open/**"}, StateDir: dir + "/holds/state",
	})
	for folder, code := range map[string]filewright.Code{"repo": filewright.CodeProtected, "hides": filewright.CodeDenied, "holds": filewright.CodeProtected} {
		for _, act := range []action{moving(folder, "new"), copying(folder, "new"), deleting(folder), moving("plain", folder), copying("plain", folder)} {
			if message := act.refused(t, w, code); strings.Contains(message, "payroll") {
				t.Errorf("a hidden path is named: %s", message)
			}
		}
	}
	for _, act := range []action{
		moving("outer", "new"), deleting("outer"), moving("plain", "outer/ro/new"), copying("plain", "outer/ro/new"), makingDir("outer/ro/new"),
		moving("plain", "guarded"), copying("plain", "guarded"),
	} {
		act.refused(t, w, filewright.CodeDenied)
	}
	for _, act := range []action{moving("keys", "open/keys"), copying("keys", "open/keys"), moving("plain", ".ssh"), copying("plain", "plain2/.git")} {
		act.refused(t, w, filewright.CodeProtected)
	}
	copying("outer/ro", "writable").must(t, w)
}

func TestSecretsTravelWithTheirFolderAndNeverShow(t *testing.T) {
	start := fixture.Tree{"app/.env": "hunter2\n", "app/.ssh/config": "hunter2\n", "app/main.go": "package main\n"}
	dir := fixture.Dir(t, start)
	w := open(t, dir, filewright.Options{})
	for _, act := range []action{moving("app/.env", "x"), copying("app/.env", "x"), deleting("app/.env"), moving("app/.ssh", "x"), copying("app/.ssh", "x"), copying("app/main.go", "app/.env")} {
		act.refused(t, w, filewright.CodeProtected, "--unprotect")
	}
	var shown strings.Builder
	steps := []action{copying("app", "copy"), moving("app", "far"), deleting("copy"), undoing(""), undoing(""), undoing("")}
	intercepting(acrossDevices(noFault), func() {
		for _, act := range steps {
			shown.WriteString(act.must(t, w).Diff())
		}
	})
	fixture.Expect(t, dir, start)
	for _, record := range allRecords(t, w) {
		shown.WriteString(record.Diff())
	}
	if strings.Contains(shown.String(), "hunter2") || !strings.Contains(shown.String(), "package main") {
		t.Fatalf("wrong diffs:\n%s", &shown)
	}
}

func TestEachChangeNeedsExactlyItsRights(t *testing.T) {
	relay := patching(v4a("*** Delete File: b", "*** Update File: a", "*** Move to: b", "*** Update File: b", "*** Move to: z"))
	for _, c := range []struct {
		name, needs     string
		earlier, change action
	}{
		{"move into new folders", "move", nil, moving("d", "n/m")},
		{"move across devices", "move", nil, moving("d", "n/far")},
		{"move over a file", "move delete", nil, moving("a", "b")},
		{"copy", "create", nil, copying("d", "n/m")},
		{"copy over a file", "edit", nil, copying("a", "b")},
		{"delete", "delete", nil, deleting("d")},
		{"make a folder", "create", nil, makingDir("n")},
		{"move through a deleted file", "move delete", nil, relay},
		{"move and then delete", "delete", nil, patching(v4a("*** Update File: a", "*** Move to: z", "*** Delete File: z"))},
		{"move and edit", "move edit", nil, patching(v4a("*** Update File: a", "*** Move to: z", "@@", "-a old", "+new"))},
		{"move and add again", "move create", nil, patching(v4a("*** Update File: a", "*** Move to: z", "*** Add File: a", "+new"))},
		{"undo a move", "move", moving("d", "n/m"), undoing("")},
		{"undo a move across devices", "move", moving("d", "n/far"), undoing("")},
		{"undo a copy", "delete", copying("d", "n"), undoing("")},
		{"undo a delete", "create", deleting("d"), undoing("")},
	} {
		t.Run(c.name, func(t *testing.T) {
			at := shape{}.setUp(t)
			if c.earlier != nil {
				_, err := at.run(c.earlier, noFault)
				fixture.Must(t, err)
			}
			with := func(has func(right string) bool) error {
				o := &at.options
				o.AllowCreate, o.AllowEdit, o.AllowMove, o.AllowDelete = has("create"), has("edit"), has("move"), has("delete")
				_, err := at.run(c.change, noFault)
				return err
			}
			for missing := range strings.FieldsSeq(c.needs) {
				expectCode(t, with(func(right string) bool { return right != missing }), filewright.CodeDenied, "--allow-"+missing)
			}
			fixture.Must(t, with(func(right string) bool { return strings.Contains(c.needs, right) }))
		})
	}
}

func TestAMoveCanPutAPlainSpaceIntoAName(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a\u00a0b": "x"})
	w := open(t, dir, filewright.Options{})
	moving("a\u00a0b", "a b").must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"a b": "x"})
	undoing("").must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"a\u00a0b": "x"})
}

func TestOddNamesSurviveTheHistory(t *testing.T) {
	start := fixture.Tree{"d/new\nline": "1", `d/"quoted"`: "2", "d/-rf": "3", "d/\x1b[0m": "4", `d/back\slash`: "5", "d/" + strings.Repeat("n", 255): "6", "d/link": `-> "odd` + "\xff"}
	dir := fixture.Dir(t, start)
	if os.WriteFile(dir+"/d/latin\xe9", []byte("7"), 0o644) == nil { // APFS refuses the name
		start["d/latin\xe9"] = "7"
	}
	w := open(t, dir, filewright.Options{})
	for _, act := range []action{copying("d", "copy"), moving("d", "tab\there"), deleting("tab\there"), undoing(""), undoing(""), undoing("")} {
		act.must(t, w)
	}
	fixture.Expect(t, dir, start)
}

func TestWhatAppearsWhileTheUserIsAskedIsNotCarriedOff(t *testing.T) {
	for _, act := range []action{moving("d", "e"), deleting("d")} {
		dir := fixture.Dir(t, fixture.Tree{"d/sub/f": "f"})
		w := open(t, dir, filewright.Options{Deny: []string{"payroll"}, Confirm: func(context.Context, *filewright.Change) error {
			return os.WriteFile(dir+"/d/sub/payroll", []byte("p"), 0o644)
		}})
		_, err := act(w)
		expectCode(t, err, filewright.CodeStale)
		fixture.Expect(t, dir, fixture.Tree{"d/sub/f": "f", "d/sub/payroll": "p"})
	}
}

func TestAFolderIsReplacedWholly(t *testing.T) {
	for i, act := range []action{copying("d", "far"), moving("d", "far")} {
		dir := fixture.Dir(t, fixture.Tree{"d/sub/same": "same", "d/f": "new", "far/sub/same": "same", "far/f": "old", "far/extra": "x"})
		fixture.Must(t, errors.Join(os.Chmod(dir+"/d", 0o700), os.Chmod(dir+"/d/sub", 0o710), os.Chmod(dir+"/far/f", 0o444)))
		start, source, w := treeWithModes(t, dir), treeWithModes(t, dir+"/d"), open(t, dir, filewright.Options{})
		hook := noFault
		if i == 1 {
			hook = acrossDevices(noFault)
		}
		intercepting(hook, func() { act.must(t, w) })
		expectTreeWithModes(t, dir+"/far", source)
		if mode := fixture.Modes(t, dir)["far"]; mode != "drwx------" {
			t.Fatalf("the folder has the mode %s", mode)
		}
		undoing("").must(t, w)
		expectTreeWithModes(t, dir, start)
	}
}
