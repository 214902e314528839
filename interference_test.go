//go:build unix

package filewright_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

// The tests here let git, an editor or the user get in a change's way.

// tempNames returns the paths of the temporary entries under dir.
func tempNames(t *testing.T, dir string) (paths []string) {
	t.Helper()
	fixture.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // a change that is under way has just removed it
		}
		isTemp := strings.HasPrefix(entry.Name(), ".filewright-tmp")
		if isTemp {
			paths = append(paths, path)
		}
		if entry.IsDir() && (isTemp || entry.Name() == ".git") {
			return filepath.SkipDir
		}
		return nil
	}))
	return paths
}

// cleanTemps is "git clean -fd" in a tree whose own files are all tracked.
func cleanTemps(t *testing.T, dir string) {
	t.Helper()
	for _, path := range tempNames(t, dir) {
		_ = os.RemoveAll(path) // a change that is under way may be writing into it
	}
}

// atEachRename runs check for each shape that passes the filter, at each call that renames, and at the one
// after the last. Those are the moments between which a change looks different from outside.
func atEachRename(t *testing.T, wanted func(shape) bool, check func(t *testing.T, at *site, call int, fresh fixture.Tree)) {
	for _, s := range shapesThat(wanted) {
		t.Run(s.name, func(t *testing.T) {
			_, fresh := s.rehearse(t)
			calls := s.renames(t)
			for _, call := range append(calls, calls[len(calls)-1]+1) {
				t.Run(fmt.Sprint(call), func(t *testing.T) { check(t, s.setUp(t), call, fresh) })
			}
		})
	}
}

func shapesThat(wanted func(shape) bool) []shape {
	return slices.DeleteFunc(shapes(), func(s shape) bool { return !wanted(s) })
}

func anyShape(shape) bool { return true }

func named(names ...string) func(shape) bool {
	return func(s shape) bool { return slices.Contains(names, s.name) }
}

func atCall(moment int, act func()) func(int, string, string) error {
	return func(call int, _, _ string) error {
		if call == moment {
			act()
		}
		return nil
	}
}

func TestCleaningDuringAChangeMakesItOnce(t *testing.T) {
	atEachRename(t, anyShape, func(t *testing.T, at *site, call int, fresh fixture.Tree) {
		_, err := at.run(at.change, atCall(call, func() { cleanTemps(t, at.dir) }))
		fixture.Must(t, err)
		if !at.expectWhole(t, fresh) {
			t.Fatal("the change did not land")
		}
	})
}

func TestCleaningAfterACrashLosesNothing(t *testing.T) {
	atEachRename(t, anyShape, func(t *testing.T, at *site, call int, fresh fixture.Tree) {
		_, _ = at.run(at.change, fromCall(call, diskFails))
		cleanTemps(t, at.dir)
		at.expectWhole(t, fresh)
	})
}

// git removes a folder file by file, so a change may find one half cleaned.
func TestAHalfCleanedFolderIsFilledFromTheRecord(t *testing.T) {
	at := crashBefore(t, "copy over tree", "rename", "/t")
	for _, temp := range tempNames(t, at.dir) {
		fixture.Must(t, os.Remove(temp+"/c"))
	}
	open(t, at.dir, at.options)
	expectTreeWithModes(t, at.dir, at.old)
}

// renamedAndBack runs work, which renames the folder d to lib, and then gives that its old name.
func (at *site) renamedAndBack(t *testing.T, work func(rename func())) {
	t.Helper()
	work(func() { fixture.Must(t, os.Rename(at.dir+"/d", at.dir+"/lib")) })
	if left := tempNames(t, at.dir); len(left) > 0 {
		t.Fatalf("%q are left over", left)
	}
	at.expectEmptyJournal(t)
	fixture.Must(t, os.Rename(at.dir+"/lib", at.dir+"/d"))
}

func TestAFolderRenamedDuringAChange(t *testing.T) {
	atEachRename(t, named("several files", "several files without history"), func(t *testing.T, at *site, call int, fresh fixture.Tree) {
		var err error
		at.renamedAndBack(t, func(rename func()) { _, err = at.run(at.change, atCall(call, rename)) })
		expectTrueReply(t, at.expectWhole(t, fresh), err)
	})
}

func TestAFolderRenamedAfterACrash(t *testing.T) {
	atEachRename(t, named("several files", "several files without history"), func(t *testing.T, at *site, call int, fresh fixture.Tree) {
		_, _ = at.run(at.change, fromCall(call, diskFails))
		at.renamedAndBack(t, func(rename func()) {
			rename()
			fixture.Must(t, os.Mkdir(at.dir+"/d", 0o755)) // another folder takes its place
			open(t, at.dir, at.options)
			fixture.Must(t, os.Remove(at.dir+"/d"))
		})
		if tree := treeWithModes(t, at.dir); tree.Diff(at.old) != "" && tree.Diff(fresh) != "" {
			t.Fatalf("the change is half made:\n%s", tree.Diff(at.old))
		}
	})
}

func TestTheFolderOfOneFileRenamedDuringItsEdit(t *testing.T) {
	s := shape{change: editing("old", "new", "d/c"), made: fixture.Tree{"d/c": "c new\n"}}
	calls, fresh := s.rehearse(t)
	for call := 1; call <= calls; call++ {
		at := s.setUp(t)
		var err error
		at.renamedAndBack(t, func(rename func()) { _, err = at.run(at.change, atCall(call, rename)) })
		expectTrueReply(t, at.expectWhole(t, fresh), err)
	}
}

func TestTheRootRenamedAfterACrash(t *testing.T) {
	at := crashBefore(t, "several files", "replace", "d/c")
	fixture.Must(t, os.Rename(at.dir, at.dir+"2"))
	open(t, at.dir+"2", at.options)
	expectTreeWithModes(t, at.dir+"2", at.old)
	at.expectEmptyJournal(t)
}

// Its folders no longer show that the writer is alive.
func TestALiveChangeWhoseRootHasGoneIsNotRecovered(t *testing.T) {
	at := shapeNamed("several files").setUp(t)
	other, moved := open(t, filepath.Dir(at.dir), at.options), filepath.Join(memoryDir(t), "moved")
	var notices []string
	_, err := at.run(at.change, func(_ int, op, path string) error {
		if op == "replace" && path == at.dir+"/b" {
			fixture.Must(t, os.Rename(at.dir, moved))
			allRecords(t, other)
			notices = other.Notices(t.Context())
			fixture.Must(t, os.Rename(moved, at.dir))
		}
		return nil
	})
	if err != nil || len(notices) > 0 {
		t.Fatalf("got %v, and the notices %q", err, notices)
	}
}

func expectNotice(t *testing.T, w *filewright.Workspace, parts ...string) {
	t.Helper()
	notices := strings.Join(w.Notices(t.Context()), "\n")
	for _, part := range parts {
		if !strings.Contains(notices, part) {
			t.Fatalf("%q is missing from the notices %q", part, notices)
		}
	}
	if again := w.Notices(t.Context()); len(again) > 0 {
		t.Fatalf("told twice: %q", again)
	}
}

// laterOn lets the file system's clock move on, so that what follows is seen to be after a crash.
func laterOn() { time.Sleep(25 * time.Millisecond) }

func TestRecoveryLeavesATreeThatHasMovedOn(t *testing.T) {
	for name, c := range map[string]struct {
		user   func(t *testing.T, dir string)
		notice string
	}{
		"finished by hand": {func(t *testing.T, dir string) { fixture.Tree{"b": "b new text\n", "d/c": "c new text\n"}.Write(t, dir) }, "is complete"},
		"carried on":       {func(t *testing.T, dir string) { fixture.Tree{"b": "b new text\n"}.Write(t, dir) }, "With the change: a, b."},
		"carried on, and cleaned": {func(t *testing.T, dir string) {
			cleanTemps(t, dir)
			fixture.Tree{"b": "b new text\n"}.Write(t, dir)
		}, "With the change: a, b."},
		"committed half made": {func(t *testing.T, dir string) {
			fixture.Git(t, dir, "", "init", "-q")
			fixture.Git(t, dir, "", "add", "a", "b")
			fixture.Git(t, dir, "", "commit", "-qm", "half")
		}, "With the change: a."},
		"committed without a reflog": {func(t *testing.T, dir string) {
			fixture.Git(t, dir, "", "init", "-q")
			fixture.Git(t, dir, "", "add", "a", "b")
			fixture.Git(t, dir, "", "-c", "core.logAllRefUpdates=false", "commit", "-qm", "half")
		}, "With the change: a."},
	} {
		t.Run(name, func(t *testing.T) {
			at := crashBefore(t, "several files", "replace", "/b")
			laterOn()
			c.user(t, at.dir)
			want := fixture.Read(t, at.dir)
			maps.DeleteFunc(want, func(name, _ string) bool { return strings.Contains(name, ".filewright-tmp") })
			open(t, at.dir, at.options)
			fixture.Expect(t, at.dir, want)

			expectNotice(t, open(t, fixture.Dir(t, nil), at.options)) // another workspace does not use it up
			w := open(t, at.dir, at.options)
			expectNotice(t, w, c.notice, allRecords(t, w)[0].ID)
			undoing("").must(t, w)
			fixture.Expect(t, at.dir, startingTree())
		})
	}
}

func TestUndoPassesOverWhatAnInterruptedChangeNeverReached(t *testing.T) {
	at := crashBefore(t, "several files", "replace", "/b")
	fixture.Tree{"b": "b mine\n"}.Write(t, at.dir)
	undoing("").must(t, open(t, at.dir, at.options))
	want := startingTree()
	want["b"] = "b mine\n"
	fixture.Expect(t, at.dir, want)
}

func TestACallThatCannotKnowOfARecoveryIsRefusedOnce(t *testing.T) {
	t.Run("the same change again", func(t *testing.T) {
		at := crashBefore(t, "several files", "replace", "/b")
		fixture.Tree{"b": "b old\nmine\n"}.Write(t, at.dir)
		w := open(t, at.dir, at.options)
		again := editing("new", "new new", "a")
		again.refused(t, w, filewright.CodeStale, "half changed", "With the change: a.")
		again.must(t, w)
	})
	t.Run("an undo of the change that is gone", func(t *testing.T) {
		at := shapeNamed("several files").setUp(t)
		writing("wanted", "work").must(t, open(t, at.dir, at.options))
		_, _ = at.run(at.change, crashAt("replace", "/b"))
		w := open(t, at.dir, at.options)
		undoing("").refused(t, w, filewright.CodeStale, "nothing was undone", "taken back")
		undoing("").must(t, w)
		expectTreeWithModes(t, at.dir, at.old)
	})
}

func TestAStashedChangeIsKeptAndItsLitterGoesAfterThePop(t *testing.T) {
	for _, moment := range []struct{ op, suffix string }{{"rename", ".applying"}, {"replace", "d/c"}} {
		at := shapeNamed("several files").setUp(t)
		git := func(args ...string) { fixture.Git(t, at.dir, "", args...) }
		git("init", "-q")
		git("add", ".")
		git("commit", "-qm", "start")
		_, _ = at.run(at.change, crashAt(moment.op, moment.suffix))
		laterOn()
		git("stash", "-uq")
		w := open(t, at.dir, at.options)
		git("stash", "pop", "-q")
		for _, record := range allRecords(t, w) {
			undoing(record.ID).must(t, w)
		}
		editing("old", "older", "a", "d/c").must(t, w)
		if left, b := tempNames(t, at.dir), fixture.Read(t, at.dir)["b"]; len(left) > 0 || b != "b old\n" {
			t.Fatalf("%q are left over, and b holds %q", left, b)
		}
	}
}

func TestTheTemporaryNamesOfAnotherStateFolderStay(t *testing.T) {
	at := crashBefore(t, "several files without history", "replace", "d/c")
	writing("next", "").must(t, open(t, at.dir, filewright.Options{}))
	if !slices.Contains(slices.Collect(maps.Values(fixture.Read(t, at.dir))), "a old\n") {
		t.Fatal("the backup is gone")
	}
}

func appendTo(t *testing.T, path, line string) {
	t.Helper()
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	fixture.Must(t, err)
	defer f.Close()
	_, err = f.WriteString(line)
	fixture.Must(t, err)
}

func TestAClashNamesEachFileAndIsWhatUndoTakesBack(t *testing.T) {
	at := shapeNamed("several files").setUp(t)
	w := open(t, at.dir, at.options)
	writing("wanted", "work").must(t, w)
	intercepting(func(_ int, op, path string) error {
		if op == "replace" && path == at.dir+"/d/c" && fixture.Read(t, at.dir)["d/c"] == "c old\n" {
			appendTo(t, at.dir+"/a", "formatted\n")
			appendTo(t, at.dir+"/b", "formatted\n")
		}
		return nil
	}, func() {
		_, err := at.change(w)
		expectCode(t, err, filewright.CodeStale, "with or without the change: a, b.")
	})
	if record := allRecords(t, w)[0]; !record.Interrupted || len(record.Files) != 2 {
		t.Fatalf("got %+v", record)
	}
	_, err := w.Undo(t.Context(), filewright.UndoRequest{})
	fixture.Must(t, err)
	want := startingTree()
	want["a"], want["b"], want["wanted"] = "a old\nformatted\n", "b old\nformatted\n", "work"
	fixture.Expect(t, at.dir, want)
}

func TestAFailedUndoDoesNotCountAsDone(t *testing.T) {
	for _, killed := range []bool{false, true} {
		at := shapeNamed("several files").setUp(t)
		w := open(t, at.dir, at.options)
		writing("wanted", "work").must(t, w)
		id, saved := at.change.must(t, w).ID, false
		_, err := at.run(undoing(id), func(_ int, op, path string) error {
			if op == "replace" && path == at.dir+"/d/c" && !saved {
				appendTo(t, at.dir+"/a", "saved\n")
				saved = true
			}
			if saved && killed {
				return diskFails()
			}
			return nil
		})
		if records := allRecords(t, w); err == nil || !records[0].Interrupted || records[1].UndoneBy != "" {
			t.Fatalf("got %v, and the history %+v", err, records)
		}
		if again := undoing("").must(t, w); again.Undoes != id {
			t.Fatalf("the next undo reverts %s", again.Undoes)
		}
		want := startingTree()
		want["a"], want["wanted"] = "a old\nsaved\n", "work"
		fixture.Expect(t, at.dir, want)
	}
}

func TestUndoDoesNotPassOverARecordThatItCannotRead(t *testing.T) {
	truncate := func(pattern string) {
		paths, _ := filepath.Glob(pattern)
		fixture.Must(t, os.Truncate(paths[0], 20))
	}
	at := shapeNamed("several files").setUp(t)
	w := open(t, at.dir, at.options)
	writing("wanted", "work").must(t, w)
	record := at.options.StateDir + "/v1/changes/*/" + writing("later", "work").must(t, w).ID
	truncate(record)
	undoing("").refused(t, w, filewright.CodeIO, "damaged", "Nothing was undone")
	_, err := w.Revert(t.Context(), filewright.RevertRequest{})
	expectCode(t, err, filewright.CodeIO, "damaged")

	paths, _ := filepath.Glob(record)
	fixture.Must(t, os.Remove(paths[0]))
	_, err = w.Undo(t.Context(), filewright.UndoRequest{})
	expectCode(t, err, filewright.CodeIO, "missing")

	_, _ = at.run(at.change, crashAt("replace", "/b"))
	truncate(at.options.StateDir + "/v1/journal/*")
	undoing("").refused(t, w, filewright.CodeIO, "damaged")
}

// watchingReads runs work with a function that sees each call that looks or reads.
func watchingReads(see func(op, path string), work func()) {
	disk.InterceptRead = func(op, path string) error { see(op, path); return nil }
	defer func() { disk.InterceptRead = nil }()
	work()
}

// git unlinks a file before it writes it anew. Here the file is away from one look until the next.
func TestAFileThatIsAwayForAnInstantIsNotReadOnly(t *testing.T) {
	for moment, reached := 1, true; reached; moment++ {
		dir, looks := memoryDir(t), 0
		file := fixture.Tree{"a": "old\n"}
		file.Write(t, dir)
		w := open(t, dir, filewright.Options{StateDir: memoryDir(t)})
		watchingReads(func(_, path string) {
			if path != dir+"/a" {
				return
			}
			looks++
			switch looks {
			case moment:
				fixture.Must(t, os.Remove(path))
			case moment + 1:
				file.Write(t, dir)
			}
		}, func() {
			if _, err := editing("old", "new", "a")(w); filewright.CodeOf(err) == filewright.CodeDenied {
				t.Fatal(err)
			}
		})
		reached = looks >= moment
	}
}

func TestAnOrphanedRecordIsReadOnceAndExpires(t *testing.T) {
	at := crashBefore(t, "several files", "replace", "d/c")
	fixture.Must(t, os.RemoveAll(at.dir))
	at.options.HistoryAge = time.Nanosecond
	w := open(t, fixture.Dir(t, fixture.Tree{"x": "x\n"}), at.options)
	watchingReads(func(op, path string) {
		if strings.HasSuffix(path, ".applying") {
			t.Errorf("a call in another workspace does this: %s %s", op, path)
		}
	}, func() { allRecords(t, w) })
	writing("x", "y\n").must(t, w)
	w.Close()
	at.expectEmptyJournal(t)
}

func TestOpenNeedNotWaitForRecovery(t *testing.T) {
	at, opened := crashBefore(t, "several files", "replace", "d/c"), make(chan struct{})
	at.options.RecoverInBackground = true
	intercepting(func(int, string, string) error { <-opened; return nil }, func() {
		w := open(t, at.dir, at.options)
		close(opened)
		allRecords(t, w) // but a call does
		expectTreeWithModes(t, at.dir, at.old)
		expectNotice(t, w, "taken back")
		w.Close()
	})
}

func TestAnOversizedCopyIsRefusedUnread(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"d/a": strings.Repeat("a", 600), "d/b": strings.Repeat("b", 600)})
	w := open(t, dir, filewright.Options{HistorySize: 1000})
	watchingReads(func(op, path string) {
		if op == "open" && strings.HasPrefix(path, dir) {
			t.Errorf("%s is read", path)
		}
	}, func() { copying("d", "e").refused(t, w, filewright.CodeTooLarge) })
}

func TestAFolderWithASlashIsNeverOverwritten(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"widgets/dial": "d\n", "src/main": "m\n", "f": "f\n", "g": "g\n"}), filewright.Options{})
	for _, transfer := range []func(string, string) action{moving, copying} {
		transfer("widgets", "src/").refused(t, w, filewright.CodeExists, "use src/widgets")
		transfer("widgets", "src/.").refused(t, w, filewright.CodeExists, "use src/widgets")
		transfer("f", "g/").refused(t, w, filewright.CodeExists, "not a folder")
	}
}

func TestEachOverwriteSaysWhatGoes(t *testing.T) {
	tree := fixture.Tree{"new/both": "1\n", "old/both": "2\n", "old/sub/only": "3\n", "f": "f\n", "text": "1\n2\n3", "binary": "\x00\x01\x00\x00"}
	for _, transfer := range []func(string, string) action{moving, copying} {
		for _, c := range [][]string{
			{"new", "old", "deletes 1 file of the old folder old: old/sub/only.", "replaces 1 file of the old folder old: old/both."},
			{"f", "text", "the old text (3 lines)"},
			{"f", "binary", "the old binary (4 "},
		} {
			change := transfer(c[0], c[1]).must(t, open(t, fixture.Dir(t, tree), filewright.Options{}))
			for _, part := range c[2:] {
				expectNote(t, change, part)
			}
		}
	}
}
