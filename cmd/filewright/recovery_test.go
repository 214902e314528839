package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

// crashedTree returns a folder and a state folder in which a change has died between its two files.
func crashedTree(t *testing.T) (dir, state string) {
	dir, state = fixture.Dir(t, fixture.Tree{"a": "old\n", "b": "old\n"}), fixture.Dir(t, nil)
	w, err := filewright.Open([]string{dir}, filewright.Options{StateDir: state})
	fixture.Must(t, err)
	defer w.Close()
	crashed := false
	disk.Intercept = func(op, path string) error {
		if crashed || op == "replace" && strings.HasSuffix(path, "b") {
			crashed = true
			return syscall.EIO
		}
		return nil
	}
	defer func() { disk.Intercept = nil }()
	_, err = w.Edit(t.Context(), filewright.EditRequest{Edits: []filewright.Edit{{Path: "a", Old: "old", New: "new"}, {Path: "b", Old: "old", New: "new"}}})
	if err == nil {
		t.Fatal("the change went through")
	}
	return dir, state
}

func TestAnyCallIsToldOfARecovery(t *testing.T) {
	const notice = "An earlier edit was interrupted, and has been taken back in a, b."
	for tool, args := range map[string]object{"read_file": {"path": "a"}, "grep": {"pattern": "old"}, "delete_file": {"path": "missing"}} {
		dir, state := crashedTree(t)
		// This server recovers, and ends before anyone has called.
		fixture.Must(t, serve(t, "--state-dir", state, dir).Close())
		s := serve(t, "--state-dir", state, dir)
		expectContains(t, s.call(tool, args).Note, notice)
		if again := s.call(tool, args).Note; strings.Contains(again, "interrupted") {
			t.Fatalf("%s is told twice: %s", tool, again)
		}
	}
	for _, args := range [][]string{{"read", "a"}, {"read", "missing"}, {"log"}} {
		dir, state := crashedTree(t)
		out, _ := process(t, append([]string{"--state-dir", state, "--root", dir}, args...)...).CombinedOutput() // two of them fail
		expectContains(t, string(out), notice)
	}
}
