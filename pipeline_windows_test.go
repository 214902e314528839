package filewright_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

// TestWindowsRecoversFromDeathAtEachCall runs itself as a process that ends in the middle of a patch.
func TestWindowsRecoversFromDeathAtEachCall(t *testing.T) {
	const died = 77
	if dir := os.Getenv("DOOMED_ROOT"); dir != "" {
		fatal, _ := strconv.Atoi(os.Getenv("DOOMED_CALL"))
		var calls atomic.Int64
		disk.Intercept = func(string, string) error {
			if calls.Add(1) == int64(fatal) {
				os.Exit(died)
			}
			return nil
		}
		_, err := open(t, dir, filewright.Options{StateDir: os.Getenv("DOOMED_STATE")}).Patch(t.Context(), filewright.PatchRequest{
			Patch: "*** Begin Patch\n*** Update File: a\n@@\n-old\n+new\n*** Delete File: d/b\n*** Add File: n/c\n+c\n*** End Patch\n",
		})
		fixture.Must(t, err)
		return
	}
	before, after := fixture.Tree{"a": "old\r\n", "d/b": "b\r\n", "d/kept": ""}, fixture.Tree{"a": "new\r\n", "d/kept": "", "n/c": "c\n"}
	self, err := os.Executable()
	fixture.Must(t, err)
	for call, finished := 1, false; !finished; call++ {
		dir, state := fixture.Dir(t, before), fixture.Dir(t, nil)
		command := exec.Command(self, "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), "DOOMED_ROOT="+dir, "DOOMED_STATE="+state, "DOOMED_CALL="+strconv.Itoa(call))
		out, err := command.CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != died) {
			t.Fatalf("call %d: %v\n%s", call, err, out)
		}
		finished = err == nil
		w := open(t, dir, filewright.Options{StateDir: state})
		if fixture.Read(t, dir).Diff(after) == "" {
			_, err := w.Undo(t.Context(), filewright.UndoRequest{Anyone: true})
			fixture.Must(t, err)
		} else if finished {
			t.Fatal("the patch was not applied")
		}
		fixture.Expect(t, dir, before)
	}
}

func TestWindowsStateFolderThatCannotBeMade(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "old"})
	w := open(t, dir, filewright.Options{StateDir: filepath.Join(fixture.Dir(t, fixture.Tree{"file": ""}), "file", "state")})
	_, err := w.Edit(t.Context(), replacing("a", "old", "new"))
	expectCode(t, err, filewright.CodeIO, "--state-dir")
	fixture.Expect(t, dir, fixture.Tree{"a": "old"})
}
