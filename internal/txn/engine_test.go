//go:build unix

package txn_test

import (
	"log/slog"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// setUp returns an engine whose history never expires, and a workspace of one root.
func setUp(t *testing.T, root, stateDir string) (*txn.Engine, *workspace.Workspace) {
	t.Helper()
	store := history.NewStore(stateDir, 200*365*24*time.Hour, 1<<30)
	t.Cleanup(store.Close)
	ws, err := workspace.Open(workspace.Config{Roots: []string{root}})
	fixture.Must(t, err)
	return txn.NewEngine(txn.Config{
		Store: store, KeepHistory: true, Rights: txn.Rights{Create: true, Edit: true, Move: true, Delete: true},
		MaxFileSize: 1 << 20, Patience: 20 * time.Millisecond, Log: slog.New(slog.DiscardHandler),
	}), ws
}

// appending plans a line onto f, and then runs meanwhile.
func appending(ws *workspace.Workspace, meanwhile func()) txn.Request {
	p := workspace.Path{Root: ws.Roots()[0], Rel: "f"}
	return txn.Request{Workspace: ws, Paths: []workspace.Path{p}, Plan: func(tx *txn.Tx) error {
		old, err := tx.Read(p)
		if err == nil {
			_, err = tx.Write(p, old+"ours\n")
		}
		meanwhile()
		return err
	}}
}

func TestLockedFolderIsBusyButAllowsADryRun(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": ""})
	engine, ws := setUp(t, dir, fixture.Dir(t, nil))
	other, err := os.Open(dir)
	fixture.Must(t, err)
	defer other.Close()
	fixture.Must(t, syscall.Flock(int(other.Fd()), syscall.LOCK_EX))
	req := appending(ws, func() {})
	if _, err := engine.Run(t.Context(), req); !fault.Is(err, fault.Busy) {
		t.Fatalf("got %v", err)
	}
	req.DryRun = true
	_, err = engine.Run(t.Context(), req)
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"f": ""})
}

func TestChangeIsPlannedAgainWhileTheFileMovesOn(t *testing.T) {
	for _, saves := range []int{3, 1000} {
		dir, theirs := fixture.Dir(t, fixture.Tree{"f": ""}), ""
		engine, ws := setUp(t, dir, fixture.Dir(t, nil))
		_, err := engine.Run(t.Context(), appending(ws, func() {
			if strings.Count(theirs, "\n") < saves {
				theirs += "theirs\n"
				fixture.Tree{"f": theirs}.Write(t, dir)
			}
		}))
		if saves == 3 {
			fixture.Must(t, err)
			theirs += "ours\n"
		} else if !fault.Is(err, fault.Busy) {
			t.Fatalf("got %v", err)
		}
		fixture.Expect(t, dir, fixture.Tree{"f": theirs})
	}
}

const recordedRoot = "/tmp/project"

// testdata/store is never made anew: it is what version 1 wrote. Its changes were made in recordedRoot,
// so their paths are pointed at the test's folder once they have been read.
func TestVersion1StoreOpensAndUndoes(t *testing.T) {
	long := strings.Repeat("a line that the edit leaves alone\n", 30)
	dir := fixture.Dir(t, fixture.Tree{"notes.txt": long + "new\n" + long, "src/b.txt": "b\n", "copy/of/b.txt": "b\n", "patched.txt": "c, edited\n"})
	state := fixture.Dir(t, fixture.Read(t, "testdata/store"))
	engine, ws := setUp(t, dir, state)
	var undone []string
	for listed, err := range history.NewStore(state, 200*365*24*time.Hour, 1<<30).Changes("") {
		fixture.Must(t, err)
		change, err := engine.Store.Load(listed)
		fixture.Must(t, err)
		undone = append(undone, change.Label)
		if listed.Undoes != "" || listed.UndoneBy != "" {
			undone[len(undone)-1] += " (cancelled)"
			continue
		}
		var paths []*history.Path
		for i := range change.Entries {
			paths = append(paths, &change.Entries[i].Path, &change.Entries[i].From)
		}
		if change.Move != nil {
			paths = append(paths, &change.Move.From, &change.Move.To)
		}
		for _, path := range paths {
			*path = history.Path(strings.Replace(string(*path), recordedRoot, dir, 1))
		}
		past, _ := txn.Recall(change, ws)
		_, err = engine.Run(t.Context(), txn.Request{Workspace: ws, Undoes: change.ID, Plan: func(tx *txn.Tx) error { return tx.Revert(past) }})
		fixture.Must(t, err)
	}
	if got := strings.Join(undone, ", "); got != "undo (cancelled), write (cancelled), patch, copy, move, delete, edit" {
		t.Errorf("the store holds: %s", got)
	}
	fixture.Expect(t, dir, fixture.Tree{
		"notes.txt": long + "old\n" + long, "lib/b.txt": "b\n", "c.txt": "c\n",
		"tree/run.sh": "#!/bin/sh\n", "tree/link": "-> run.sh", "tree/empty/": "", "tree/tab\tname": "\x00\xff",
	})
	if modes := fixture.Modes(t, dir); modes["tree/run.sh"] != "-rwxr-x---" || modes["tree/empty"] != "drwx------" {
		t.Errorf("the modes are %v", modes)
	}
}
