//go:build unix

package filewright_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

// action is one call that changes files.
type action func(w *filewright.Workspace) (*filewright.Change, error)

func moving(source, destination string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Move(context.Background(), filewright.TransferRequest{Source: source, Destination: destination, Overwrite: true})
	}
}

func copying(source, destination string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Copy(context.Background(), filewright.TransferRequest{Source: source, Destination: destination, Overwrite: true})
	}
}

func deleting(path string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Delete(context.Background(), filewright.DeleteRequest{Path: path, Recursive: true})
	}
}

func writing(path, content string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Write(context.Background(), filewright.WriteRequest{Path: path, Content: content})
	}
}

func makingDir(path string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.MakeDir(context.Background(), path)
	}
}

func editing(oldText, newText string, paths ...string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		var req filewright.EditRequest
		for _, path := range paths {
			req.Edits = append(req.Edits, filewright.Edit{Path: path, Old: oldText, New: newText})
		}
		return w.Edit(context.Background(), req)
	}
}

func patching(patch string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Patch(context.Background(), filewright.PatchRequest{Patch: patch})
	}
}

// undoing reverts a change, or for "" anyone's latest.
func undoing(id string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Undo(context.Background(), filewright.UndoRequest{ID: id, Anyone: true})
	}
}

// must runs an action that has to succeed.
func (act action) must(t testing.TB, w *filewright.Workspace) *filewright.Change {
	t.Helper()
	change, err := act(w)
	fixture.Must(t, err)
	return change
}

// refused runs an action that has to fail with the code, and to leave every root as it was.
// It returns the message.
func (act action) refused(t *testing.T, w *filewright.Workspace, code filewright.Code, parts ...string) string {
	t.Helper()
	before := map[string]fixture.Tree{}
	for _, root := range w.Roots() {
		before[root.Dir] = treeWithModes(t, root.Dir)
	}
	_, err := act(w)
	expectCode(t, err, code, parts...)
	for dir, tree := range before {
		expectTreeWithModes(t, dir, tree)
	}
	return err.Error()
}

func treeWithModes(t testing.TB, dir string) fixture.Tree {
	t.Helper()
	tree := fixture.Read(t, dir)
	for name, mode := range fixture.Modes(t, dir) {
		tree["mode of "+name] = mode
	}
	return tree
}

func expectTreeWithModes(t testing.TB, dir string, want fixture.Tree) {
	t.Helper()
	if diff := treeWithModes(t, dir).Diff(want); diff != "" {
		t.Fatalf("wrong tree:\n%s", diff)
	}
}

func expectNote(t *testing.T, change *filewright.Change, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(change.Notes, "\n"), part) {
		t.Fatalf("%q is missing from the notes %q", part, change.Notes)
	}
}

func allRecords(t testing.TB, w *filewright.Workspace) []filewright.Record {
	t.Helper()
	page, err := w.History(t.Context(), filewright.HistoryRequest{MaxResults: 1 << 20, Diffs: true})
	fixture.Must(t, err)
	return page.Records
}

// intercepting runs work with hook before each call that changes or syncs something; the calls count
// from 1. It returns how many there were. The seam is global, so its tests do not run in parallel.
func intercepting(hook func(call int, op, path string) error, work func()) (calls int) {
	var mu sync.Mutex
	disk.Intercept = func(op, path string) error {
		mu.Lock()
		defer mu.Unlock()
		calls++
		return hook(calls, op, path)
	}
	defer func() { disk.Intercept = nil }()
	work()
	return calls
}

// acrossDevices wraps a hook so that the first rename to a path named "far" fails as between two mounts.
func acrossDevices(hook func(int, string, string) error) func(int, string, string) error {
	crossed := false
	return func(call int, op, path string) error {
		err := hook(call, op, path)
		if err == nil && op == "rename" && filepath.Base(path) == "far" && !crossed {
			crossed = true
			return syscall.EXDEV
		}
		return err
	}
}

func noFault(int, string, string) error { return nil }

// shape is one kind of change to startingTree.
type shape struct {
	name    string
	options filewright.Options
	// earlier, if set, is done before the change.
	earlier, change action
	// gone are the paths that the change takes away, with all inside, and made those that it writes.
	gone []string
	made fixture.Tree
}

func startingTree() fixture.Tree {
	return fixture.Tree{"a": "a old\n", "b": "b old\n", "d/c": "c old\n", "d/e/link": "-> ../c", "d/empty/": "", "t/c": "other\n", "t/x": "x\n"}
}

func shapes() []shape {
	tree := func(top string) fixture.Tree {
		return fixture.Tree{top + "/c": "c old\n", top + "/e/link": "-> ../c", top + "/empty/": ""}
	}
	edited := fixture.Tree{"a": "a new text\n", "b": "b new text\n", "d/c": "c new text\n"}
	editAll, noHistory := editing("old", "new text", "a", "b", "d/c"), filewright.Options{NoHistory: true}
	shuffle := patching(v4a("*** Update File: a", "*** Move to: z", "@@", "-a old", "+a moved", "*** Update File: b", "*** Move to: a",
		"*** Delete File: t/c", "*** Delete File: t/x", "*** Add File: t", "+file"))
	shuffled := fixture.Tree{"z": "a moved\n", "a": "b old\n", "t": "file\n"}
	return []shape{
		{name: "one file", change: editing("old", "new", "a"), made: fixture.Tree{"a": "a new\n"}},
		{name: "one file without history", options: noHistory, change: editing("old", "new", "a"), made: fixture.Tree{"a": "a new\n"}},
		{name: "new file", change: writing("n", "n\n"), made: fixture.Tree{"n": "n\n"}},
		{name: "several files", change: editAll, made: edited},
		{name: "several files without history", options: noHistory, change: editAll, made: edited},
		{name: "in place", options: filewright.Options{InPlace: true}, earlier: hardLinking, change: editAll, made: edited},
		{name: "in place without history", options: filewright.Options{InPlace: true, NoHistory: true}, earlier: hardLinking,
			change: editing(" old", "", "a", "b"), made: fixture.Tree{"a": "a\n", "b": "b\n"}},
		{name: "new folders", change: writing("n/m/f", "f\n"), made: fixture.Tree{"n/m/f": "f\n"}},
		{name: "delete tree", change: deleting("d"), gone: []string{"d"}},
		{name: "copy tree", change: copying("d", "n/d"), made: tree("n/d")},
		{name: "copy over tree", change: copying("d", "t"), gone: []string{"t"}, made: tree("t")},
		{name: "move into new folders", change: moving("a", "n/m/a"), gone: []string{"a"}, made: fixture.Tree{"n/m/a": "a old\n"}},
		{name: "move over tree", change: moving("d", "t"), gone: []string{"d", "t"}, made: tree("t")},
		{name: "move across devices", options: noHistory, change: moving("d", "far"), gone: []string{"d"}, made: tree("far")},
		{name: "patch", change: shuffle, gone: []string{"b", "t"}, made: shuffled},
		{name: "diff that empties a folder", change: patching("--- a/t/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\ndiff --git a/t/c b/z\nrename from t/c\nrename to z\n"),
			gone: []string{"t"}, made: fixture.Tree{"z": "other\n"}},
		{name: "undo of a move over a tree", earlier: moving("d", "t"), change: undoing("")},
		{name: "undo of a move into new folders", earlier: moving("a", "n/m/a"), change: undoing("")},
		{name: "undo of a patch", earlier: shuffle, change: undoing("")},
		{name: "undo of a command", earlier: commanding("chmod -R go-rx d b; echo more >>a; rm t/x"), change: undoing("")},
	}
}

// commanding records a shell script.
func commanding(script string) action {
	return func(w *filewright.Workspace) (*filewright.Change, error) {
		shell := exec.Command("sh", "-ec", script)
		shell.Dir = w.Roots()[0].Dir
		err := errors.Join(w.BeginCommand(context.Background(), filewright.Command{}), shell.Run())
		_, endErr := w.EndCommand(context.Background(), filewright.Command{})
		return nil, errors.Join(err, endErr)
	}
}

// hardLinking gives a and b a second name each, beside the root.
func hardLinking(w *filewright.Workspace) (*filewright.Change, error) {
	root := w.Roots()[0].Dir
	return nil, errors.Join(os.Link(root+"/a", root+"/../a"), os.Link(root+"/b", root+"/../b"))
}

// memoryDir returns a temporary folder, if possible where thousands of syncs cost nothing.
func memoryDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/dev/shm", "filewright-test") //nolint:usetesting // t.TempDir cannot choose the device
	if err != nil {
		return fixture.Dir(t, nil)
	}
	t.Cleanup(func() { fixture.Must(t, disk.RemoveAll(dir)) })
	return dir
}

// site is a shape, set up on disk and ready for its change.
type site struct {
	shape
	dir     string
	old     fixture.Tree
	changes int
}

func (s shape) setUp(t *testing.T) *site {
	t.Helper()
	home := memoryDir(t)
	at := &site{shape: s, dir: filepath.Join(home, "root")}
	at.options.StateDir = filepath.Join(home, "state")
	startingTree().Write(t, at.dir)
	fixture.Must(t, errors.Join(os.Chmod(at.dir+"/b", 0o750), os.Chmod(at.dir+"/d/empty", 0o700)))
	if s.earlier != nil {
		w := open(t, at.dir, at.options)
		s.earlier.must(t, w)
		at.changes = len(allRecords(t, w))
		w.Close()
	}
	at.old = treeWithModes(t, at.dir)
	return at
}

// run opens the workspace, which recovers, and makes the change, if act is not nil; all under hook.
func (at *site) run(act action, hook func(int, string, string) error) (calls int, err error) {
	calls = intercepting(acrossDevices(hook), func() {
		var w *filewright.Workspace
		if w, err = filewright.Open([]string{at.dir}, at.options); err != nil {
			return
		}
		defer w.Close()
		if act != nil {
			_, err = act(w)
		}
	})
	return calls, err
}

// rehearse makes the change undisturbed, and returns its number of calls and the tree that it leaves.
func (s shape) rehearse(t *testing.T) (calls int, fresh fixture.Tree) {
	t.Helper()
	at := s.setUp(t)
	calls, err := at.run(s.change, noFault)
	fixture.Must(t, err)
	want := startingTree()
	for _, top := range s.gone {
		maps.DeleteFunc(want, func(name, _ string) bool { return name == top || strings.HasPrefix(name, top+"/") })
	}
	maps.Copy(want, s.made)
	fixture.Expect(t, at.dir, want)
	return calls, treeWithModes(t, at.dir)
}

// expectWhole recovers, and checks that the tree is wholly old or wholly new, that nothing is left over,
// and that the history agrees and can undo the change. It reports whether the tree is new.
func (at *site) expectWhole(t *testing.T, fresh fixture.Tree) (landed bool) {
	t.Helper()
	landed = at.expectWholeTree(t, fresh)
	at.expectEmptyJournal(t)
	return landed
}

// expectWholeTree is expectWhole, but lets the journal keep a record that was cut short.
func (at *site) expectWholeTree(t *testing.T, fresh fixture.Tree) (landed bool) {
	t.Helper()
	w := open(t, at.dir, at.options)
	defer w.Close()
	if at.options.NoHistory {
		// With no journal, only the next write to the folder can tidy up.
		writing("next", "").must(t, w)
		fixture.Must(t, os.Remove(at.dir+"/next"))
	}
	tree := treeWithModes(t, at.dir)
	landed = tree.Diff(fresh) == ""
	if !landed && tree.Diff(at.old) != "" {
		t.Fatalf("the tree is not the old one:\n%s\nnor the new one:\n%s", tree.Diff(at.old), tree.Diff(fresh))
	}
	records, want := allRecords(t, w), at.changes
	if landed && !at.options.NoHistory {
		want++
	}
	if len(records) != want {
		t.Fatalf("the history has %d changes, want %d", len(records), want)
	}
	if want > at.changes {
		undoing(records[0].ID).must(t, w)
		expectTreeWithModes(t, at.dir, at.old)
	}
	return landed
}

// expectEmptyJournal allows only a record that was never written, which pruning removes.
func (at *site) expectEmptyJournal(t *testing.T) {
	t.Helper()
	paths, err := filepath.Glob(at.options.StateDir + "/v1/journal/*")
	fixture.Must(t, err)
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Size() > 0 {
			t.Fatalf("%s is left in the journal", filepath.Base(path))
		}
	}
}
