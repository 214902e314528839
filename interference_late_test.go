//go:build unix

package filewright_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// The tests here are of recoveries that come late, or find the record or a folder no longer as it was.

func (at *site) journalFile(t *testing.T) string {
	t.Helper()
	paths, err := filepath.Glob(at.options.StateDir + "/v1/journal/*")
	if err != nil || len(paths) != 1 {
		t.Fatalf("the journal holds %q: %v", paths, err)
	}
	return paths[0]
}

func TestACrashedChangeIsNotRepeatedUnawares(t *testing.T) {
	again := editing("new", "new new", "a")
	t.Run("it was complete", func(t *testing.T) {
		at := crashBefore(t, "several files", "rename", ".committed")
		w := open(t, at.dir, at.options)
		again.refused(t, w, filewright.CodeStale, "has changed already", "is complete")
		again.must(t, w)
	})
	t.Run("the file that has it was saved", func(t *testing.T) {
		at := crashBefore(t, "several files", "replace", "/b")
		appendTo(t, at.dir+"/a", "mine\n")
		w := open(t, at.dir, at.options)
		again.refused(t, w, filewright.CodeStale, "half changed")
		again.must(t, w)
	})
	t.Run("the recovery crashed too", func(t *testing.T) {
		at := crashBefore(t, "several files", "replace", "/b")
		appendTo(t, at.dir+"/b", "mine\n")
		_, _ = at.run(nil, crashAt("rename", ".committed"))
		again.refused(t, open(t, at.dir, at.options), filewright.CodeStale, "With the change: a.")
	})
	t.Run("a whole file may be written", func(t *testing.T) {
		at := shapeNamed("new file").setUp(t)
		_, _ = at.run(at.change, afterRename("/n"))
		writing("n", "other\n").must(t, open(t, at.dir, at.options))
	})
}

// afterRename is a hook that fails for good once a path has been renamed into place.
func afterRename(suffix string) func(int, string, string) error {
	renamed := false
	return func(_ int, op, path string) error {
		if renamed {
			return diskFails()
		}
		renamed = (op == "rename" || op == "replace") && strings.HasSuffix(path, suffix)
		return nil
	}
}

func TestADamagedJournalIsReportedWhereItsChangeWas(t *testing.T) {
	damaged := func(t *testing.T) *site {
		at := crashBefore(t, "several files", "replace", "/b")
		fixture.Must(t, os.Truncate(at.journalFile(t), 20))
		return at
	}
	t.Run("to the next caller", func(t *testing.T) {
		at := damaged(t)
		if notices := open(t, fixture.Dir(t, nil), at.options).Notices(t.Context()); len(notices) > 0 {
			t.Fatalf("another workspace is told %q", notices)
		}
		expectNotice(t, open(t, at.dir, at.options), "record is damaged", "half made")
	})
	t.Run("to a change far from the root", func(t *testing.T) {
		at := damaged(t)
		top := filepath.Join(filepath.Dir(at.dir), "top")
		for i := range 150 {
			fixture.Must(t, os.MkdirAll(fmt.Sprint(top, "/", i), 0o755))
		}
		fixture.Must(t, os.Rename(at.dir, top+"/0/root"))
		w, again := open(t, top, at.options), editing("new", "new new", "0/root/a")
		again.refused(t, w, filewright.CodeStale, "record is damaged")
		again.must(t, w)
		if !slices.Contains(slices.Collect(maps.Values(fixture.Read(t, top))), "a old\n") {
			t.Fatal("the backup is gone")
		}
	})
}

func TestABackupOutlivesADamagedCopyInTheRecord(t *testing.T) {
	at := crashBefore(t, "several files", "replace", "/b")
	record, err := os.ReadFile(at.journalFile(t))
	fixture.Must(t, err)
	fixture.Must(t, os.WriteFile(at.journalFile(t), bytes.Replace(record, []byte("a old\n"), []byte("a bad\n"), 1), 0o600))
	appendTo(t, at.dir+"/b", "mine\n")
	expectNotice(t, open(t, at.dir, at.options), "filewright-rescued-", "lacks some of the old content")
	if len(holders(t, at.dir, "a old")) == 0 {
		t.Fatal("the old content is gone")
	}
}

func TestALateRecoveryKeepsTheOldContent(t *testing.T) {
	at := crashBefore(t, "several files", "replace", "/b")
	crashed, _, _ := strings.Cut(filepath.Base(at.journalFile(t)), ".")
	appendTo(t, at.dir+"/b", "mine\n")
	laterOn()
	hasty := at.options
	hasty.HistoryAge = time.Millisecond
	// Pruning would take even the renewed change at this age, so the recovery stops before it publishes.
	intercepting(func(_ int, _, path string) error {
		if strings.Contains(path, "/v1/changes") {
			return diskFails()
		}
		return nil
	}, func() { open(t, at.dir, hasty).Close() })

	w := open(t, at.dir, at.options)
	records := allRecords(t, w)
	if len(records) != 1 || records[0].ID <= crashed {
		t.Fatalf("the history of change %s is %+v", crashed, records)
	}
	at.expectEmptyJournal(t)
	undoing(records[0].ID).must(t, w)
	want := startingTree()
	want["b"] = "b old\nmine\n"
	fixture.Expect(t, at.dir, want)
}

func TestOneStashedFileIsNotCalledUnchanged(t *testing.T) {
	at := shapeNamed("one file").setUp(t)
	git := func(args ...string) { fixture.Git(t, at.dir, "", args...) }
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "start")
	_, _ = at.run(at.change, afterRename("/a"))
	laterOn()
	git("stash", "-q")
	w := open(t, at.dir, at.options)
	expectNotice(t, w, "moved on")
	git("stash", "pop", "-q")
	undoing("").must(t, w)
	if a := fixture.Read(t, at.dir)["a"]; a != "a old\n" {
		t.Fatalf("a holds %q", a)
	}
}

func TestAFolderReplacedByItsCopy(t *testing.T) {
	s := shape{change: editing("old", "old!", "t/1", "t/2", "t/3"), earlier: patching(v4a(
		"*** Add File: t/1", "+old", "*** Add File: t/2", "+old", "*** Add File: t/3", "+old"))}
	replace := func(t *testing.T, dir string) {
		fixture.Must(t, os.Rename(dir+"/t", dir+"/aside"))
		fixture.Must(t, os.CopyFS(dir+"/t", os.DirFS(dir+"/aside")))
		cleanTemps(t, dir+"/t")
	}
	expect := func(t *testing.T, dir, content string) {
		t.Helper()
		tree := fixture.Read(t, dir)
		if tree["1"] != content || tree["2"] != content || tree["3"] != content || len(tempNames(t, dir)) > 0 {
			t.Fatalf("want %q in each file of %q", content, tree)
		}
	}
	t.Run("during the change", func(t *testing.T) {
		at, replaced := s.setUp(t), false
		_, err := at.run(at.change, func(_ int, op, path string) error {
			if op == "replace" && path == at.dir+"/t/2" && !replaced {
				replaced = true
				replace(t, at.dir)
			}
			return nil
		})
		fixture.Must(t, err)
		expect(t, at.dir+"/t", "old!\n")
		expect(t, at.dir+"/aside", "old\n")
	})
	t.Run("after a crash", func(t *testing.T) {
		at := s.setUp(t)
		_, _ = at.run(at.change, crashAt("replace", "/t/2"))
		laterOn()
		replace(t, at.dir)
		w := open(t, at.dir, at.options)
		expectNotice(t, w, "With the change: t/1.")
		undoing("").must(t, w)
		expect(t, at.dir+"/t", "old\n")
	})
}
