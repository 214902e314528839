//go:build unix

package filewright_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

const fiveLines = "one\ntwo\nthree\nfour\nfive\n"

func TestUndoKeepsLaterWork(t *testing.T) {
	later := strings.Replace(fiveLines, "five", "FIVE", 1)
	for _, c := range []struct {
		name   string
		change action
		// since is written after the change. With no want, the undo must be stale and say the complaint.
		since, want fixture.Tree
		complaint   string
	}{
		{"edit elsewhere", editing("one", "1", "f"), fixture.Tree{"f": "1\ntwo\nthree\nfour\nFIVE\n"}, fixture.Tree{"f": later}, ""},
		{"edit of the same line", editing("two", "2", "f"), fixture.Tree{"f": "one\n2!\nthree\nfour\nfive\n"}, nil, "Now:\n  2!\nAfter that change:\n  2\nBefore it:\n  two\n"},
		{"reverted by hand", editing("one", "1", "f"), fixture.Tree{"f": fiveLines}, fixture.Tree{"f": fiveLines}, ""},
		{"now binary", editing("one", "1", "f"), fixture.Tree{"f": "\x00\x01\x00\x00\x02"}, nil, "cannot be merged"},
		{"new file edited", writing("n", "n\n"), fixture.Tree{"n": "n\nmine\n"}, nil, "has been changed"},
		{"new folder filled", writing("d/n", "n\n"), fixture.Tree{"d/mine": "m"}, fixture.Tree{"f": fiveLines, "d/mine": "m"}, ""},
		{"deleted file made again", deleting("f"), fixture.Tree{"f": "mine"}, nil, "made again"},
		{"moved file edited", moving("f", "g"), fixture.Tree{"g": later}, fixture.Tree{"f": later}, ""},
		{"moved file's place taken", moving("f", "g"), fixture.Tree{"f": "mine"}, nil, "made again"},
		{"rewritten file edited", patching(v4a("*** Update File: f", "*** Move to: g", "@@", "-one", "+1")), fixture.Tree{"g": "1\ntwo\nthree\nfour\nFIVE\n"}, fixture.Tree{"f": later}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := fixture.Dir(t, fixture.Tree{"f": fiveLines})
			w := open(t, dir, filewright.Options{})
			c.change.must(t, w)
			c.since.Write(t, dir)
			if c.want == nil {
				undoing("").refused(t, w, filewright.CodeStale, c.complaint)
				return
			}
			before := fixture.Read(t, dir)
			undo := undoing("").must(t, w)
			fixture.Expect(t, dir, c.want)
			undoing("").refused(t, w, filewright.CodeNotFound)
			undoing(undo.ID).must(t, w)
			fixture.Expect(t, dir, before)
		})
	}
}

func TestUndoKnowsThatAnEntryWasTakenElsewhere(t *testing.T) {
	for name, actions := range map[string][]action{
		"moved, deleted, old name taken": {moving("a", "b"), writing("a", "new\n"), deleting("b")},
		"moved twice, name taken":        {moving("a", "b"), moving("b", "c"), writing("b", "new\n")},
		"moved, then moved over":         {moving("a", "b"), moving("d/c", "b")},
		"made, then moved":               {writing("n", "new\n"), patching(v4a("*** Move File: n -> m"))},
		"edited, a copy left in place":   {editing("c", "C", "d/c"), moving("d", "e"), copying("e", "d")},
	} {
		t.Run(name, func(t *testing.T) {
			start := fixture.Tree{"a": "a\n", "d/c": "c\n"}
			dir := fixture.Dir(t, start)
			w := open(t, dir, filewright.Options{})
			first := actions[0].must(t, w).ID
			for _, act := range actions[1:] {
				act.must(t, w)
			}
			undoing(first).refused(t, w, filewright.CodeStale, "Undo that one first")
			for range actions {
				undoing("").must(t, w)
			}
			fixture.Expect(t, dir, start)
		})
	}
}

func TestAFileThatHasComeBackCanBeUndone(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"d/a": "old\n"})
	w := open(t, dir, filewright.Options{})
	edit := editing("old", "new", "d/a").must(t, w).ID
	moving("d", "e").must(t, w)
	moving("e/a", "d/a").must(t, w)
	undoing(edit).must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"d/a": "old\n", "e/": ""})
}

func TestAMoveOntoEnvIsUndoneOnlyWhileUnchanged(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"sample": "KEY=\n"})
	w := open(t, dir, filewright.Options{})
	moving("sample", ".env").must(t, w)
	undoing("").must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"sample": "KEY=\n"})
	moving("sample", ".env").must(t, w)
	fixture.Tree{".env": "KEY=secret\n"}.Write(t, dir)
	undoing("").refused(t, w, filewright.CodeStale, "may hold secrets")
}

func TestTheHistoryShowsWhatAnUndoBroughtBack(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"d/a": "a\n"}), filewright.Options{})
	deleting("d").must(t, w)
	want := undoing("").must(t, w).Diff()
	if got := allRecords(t, w)[0].Diff(); got != want || !strings.Contains(got, "+a\n") {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithoutHistoryUndoNeedsAnID(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"a": "old\n"}), fixture.Dir(t, nil)
	id := editing("old", "new", "a").must(t, open(t, dir, filewright.Options{StateDir: state})).ID
	w := open(t, dir, filewright.Options{StateDir: state, NoHistory: true})
	undoing("").refused(t, w, filewright.CodeNotFound, "--no-history")
	undoing(id).must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"a": "old\n"})
}

func TestUndoMergesUTF16AndLegacyBytes(t *testing.T) {
	wide := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	legacy := func(s string) string { return "caf\xe9\r\n" + strings.ReplaceAll(s, "\n", "\r\n") }
	for _, encode := range []func(string) string{wide, legacy} {
		dir := fixture.Dir(t, fixture.Tree{"f": encode(fiveLines)})
		w := open(t, dir, filewright.Options{})
		first := editing("two", "2", "f").must(t, w)
		editing("five", "5", "f").must(t, w)
		expectNote(t, undoing(first.ID).must(t, w), "kept")
		fixture.Expect(t, dir, fixture.Tree{"f": encode("one\ntwo\nthree\nfour\n5\n")})
	}
}

func TestWhichChangeIsUndone(t *testing.T) {
	dir, options := fixture.Dir(t, fixture.Tree{"f": fiveLines}), filewright.Options{StateDir: fixture.Dir(t, nil)}
	mine, theirs, elsewhere := open(t, dir, options), open(t, dir, options), open(t, fixture.Dir(t, nil), options)
	own := action(func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Undo(t.Context(), filewright.UndoRequest{})
	})
	first, second := editing("one", "1", "f").must(t, mine), editing("five", "5", "f").must(t, theirs)
	foreign := writing("x", "x").must(t, elsewhere)

	dry, err := mine.Undo(t.Context(), filewright.UndoRequest{DryRun: true})
	if err != nil || dry.ID != "" || !strings.Contains(dry.Diff(), "-1\n+one\n") {
		t.Fatalf("dry run: %+v, %v", dry, err)
	}
	undo := own.must(t, mine)
	own.refused(t, mine, filewright.CodeNotFound)
	undoing(first.ID).refused(t, mine, filewright.CodeAlreadyApplied, undo.ID)
	for _, id := range []string{foreign.ID, "../../etc", "0000000000000"} {
		undoing(id).refused(t, mine, filewright.CodeNotFound)
	}
	if undo.Undoes != first.ID || undoing("").must(t, mine).Undoes != second.ID {
		t.Fatal("the wrong change was undone")
	}
	undoing(undo.ID).must(t, theirs)
	fixture.Expect(t, dir, fixture.Tree{"f": "1\ntwo\nthree\nfour\nfive\n"})
	if own.must(t, mine).Undoes != first.ID {
		t.Fatal("a change that was redone cannot be undone again")
	}
}

func TestHistorySelects(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"d/f": "old\n", "g": "old\n"}), filewright.Options{})
	both := editing("old", "new", "d/f", "g").must(t, w)
	moving("d", "e").must(t, w)
	between := time.Now().Add(time.Microsecond)
	time.Sleep(time.Millisecond)
	deleting("g").must(t, w)
	for want, req := range map[string]filewright.HistoryRequest{
		"delete[g] move[e] edit[d/f g] ": {},
		"move[e] edit[d/f] ":             {Path: "d/f"},
		"delete[g] ":                     {Since: between},
		"move[e] more":                   {Offset: 1, MaxResults: 1},
		"edit[g] ":                       {ID: both.ID, Path: "g"},
	} {
		page, err := w.History(t.Context(), req)
		fixture.Must(t, err)
		got := ""
		for _, record := range page.Records {
			var paths []string
			for _, file := range record.Files {
				paths = append(paths, file.Path)
			}
			got += fmt.Sprintf("%s%v ", record.Operation, paths)
		}
		if page.More {
			got += "more"
		}
		if got != want {
			t.Errorf("%+v gives %q, want %q", req, got, want)
		}
	}
}

func TestHistoryAndUndoFollowThePresentPolicy(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"f": "old\n", "payroll": "old\n", ".env": "old hunter2\n"}), fixture.Dir(t, nil)
	free := open(t, dir, filewright.Options{StateDir: state, Unprotect: []string{".env"}})
	hidden, secret := editing("old", "new", "f", "payroll").must(t, free), editing("old", "new", ".env").must(t, free)
	moving("payroll", "payroll2").must(t, free)
	fixture.Tree{".env": "newer hunter2\n"}.Write(t, dir)

	w := open(t, dir, filewright.Options{StateDir: state, Deny: []string{"payroll*"}})
	shown := fmt.Sprint(allRecords(t, w), undoing(hidden.ID).refused(t, w, filewright.CodeDenied), undoing(secret.ID).refused(t, w, filewright.CodeStale))
	if strings.Contains(shown, "payroll") || strings.Contains(shown, "hunter2") || !strings.Contains(shown, "+new") {
		t.Fatalf("wrong things are shown:\n%s", shown)
	}
	fixture.Tree{".env": "new hunter2\n"}.Write(t, dir)
	undoing(secret.ID).refused(t, w, filewright.CodeProtected)
	undoing("").refused(t, openAll(t, []string{dir + ":ro"}, filewright.Options{StateDir: state}), filewright.CodeDenied)
	undoing("").refused(t, open(t, dir, filewright.Options{StateDir: state, ReadOnly: true}), filewright.CodeDenied)
}

func TestChangeTooLargeToKeep(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"d/a": strings.Repeat("a", 6000), "d/b": strings.Repeat("b", 6000)})
	w := open(t, dir, filewright.Options{HistorySize: 10_000})
	deleting("d").refused(t, w, filewright.CodeTooLarge, "--no-history")
	moving("d", "e").must(t, w)

	state := fixture.Dir(t, nil)
	w = open(t, dir, filewright.Options{HistorySize: 10_000, NoHistory: true, StateDir: state})
	if change := deleting("e").must(t, w); change.ID != "" {
		t.Fatalf("the change has the id %s", change.ID)
	}
	undoing("").refused(t, w, filewright.CodeNotFound, "--no-history")
	fixture.Expect(t, state, fixture.Tree{"v1/journal/": ""})
}

func TestStateFolderThatCannotBeWritten(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"a": "old", "b": "old"}), fixture.Dir(t, fixture.Tree{"file": ""})+"/file/state"
	w := open(t, dir, filewright.Options{StateDir: state})
	if len(allRecords(t, w)) > 0 {
		t.Fatal("the history is not empty")
	}
	editing("old", "new", "a").refused(t, w, filewright.CodeIO, "--state-dir", "--no-history")
	w = open(t, dir, filewright.Options{StateDir: state, NoHistory: true})
	editing("old", "new", "a", "b").refused(t, w, filewright.CodeIO, "--state-dir")
	editing("old", "new", "a").must(t, w)
}

func TestStoreIsPrivateAndCompressed(t *testing.T) {
	state := fixture.Dir(t, nil) + "/made/here"
	w := open(t, fixture.Dir(t, fixture.Tree{"f": strings.Repeat(fiveLines, 40_000) + "old\n"}), filewright.Options{StateDir: state})
	editing("old", "new", "f").must(t, w)
	w.Close()
	fixture.Must(t, filepath.Walk(filepath.Dir(state), func(path string, info fs.FileInfo, err error) error {
		if err == nil && (info.Mode().Perm()&0o077 != 0 || info.Size() > 50_000) {
			t.Errorf("%s has the mode %v and %d bytes", path, info.Mode(), info.Size())
		}
		return err
	}))
}

func TestDamagedRecordChangesNothing(t *testing.T) {
	content := rand.Text() + rand.Text() + "\n" // too random to be compressed, so it can be found
	dir, state := fixture.Dir(t, fixture.Tree{"a": content, "b": "b"}), fixture.Dir(t, nil)
	w := open(t, dir, filewright.Options{StateDir: state})
	older, change := deleting("b").must(t, w), deleting("a").must(t, w)
	path := filepath.Join(state, "v1/changes", change.ID[:4], change.ID)
	pack, err := os.ReadFile(path)
	fixture.Must(t, err)

	fixture.Must(t, os.WriteFile(path, bytes.Replace(pack, []byte(content[:8]), []byte("damaged!"), 1), 0o600))
	undoing(change.ID).refused(t, w, filewright.CodeIO, "damaged")
	fixture.Must(t, errors.Join(os.Truncate(path, int64(len(pack)/2)), os.WriteFile(state+"/v1/journal/"+change.ID+".applying", pack[:20], 0o600)))
	undoing(change.ID).refused(t, w, filewright.CodeIO, "damaged")
	if records := allRecords(t, w); len(records) != 1 {
		t.Fatalf("the history has %d changes", len(records))
	}
	undoing(older.ID).must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"b": "b"})
}
