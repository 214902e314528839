//go:build unix

package filewright_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// fromCall is a hook under which the given call, and each one after it, runs fault.
func fromCall(first int, fault func() error) func(int, string, string) error {
	return func(call int, _, _ string) error {
		if call >= first {
			return fault()
		}
		return nil
	}
}

// afterOneStep is a hook that lets one path be altered, and runs fault before any other.
// Repeated, it stops a recovery in each state that it passes through.
func afterOneStep(fault func() error) func(int, string, string) error {
	stepped := ""
	return func(_ int, op, path string) error {
		if op == "sync" || op == "syncdir" || op == "mkdir" {
			return nil
		}
		stepped = cmp.Or(stepped, path)
		if stepped != path {
			return fault()
		}
		return nil
	}
}

func diskFails() error { return syscall.EIO }

// atEachCall runs check on a fresh site for each call of each shape's change.
func atEachCall(t *testing.T, check func(t *testing.T, at *site, call int, fresh fixture.Tree)) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			calls, fresh := s.rehearse(t)
			for call := 1; call <= calls; call++ {
				if !t.Run(fmt.Sprint(call), func(t *testing.T) { check(t, s.setUp(t), call, fresh) }) {
					return
				}
			}
		})
	}
}

func TestEachCallFails(t *testing.T) {
	atEachCall(t, func(t *testing.T, at *site, failing int, fresh fixture.Tree) {
		_, err := at.run(at.change, func(call int, _, _ string) error {
			if call == failing {
				return syscall.ENOSPC
			}
			return nil
		})
		if err != nil {
			expectCode(t, err, filewright.CodeIO, "no space left", "Free some disk space")
			expectTreeWithModes(t, at.dir, at.old) // already before any recovery
		}
		if landed := at.expectWhole(t, fresh); landed != (err == nil) {
			t.Fatalf("the change landed: %v, but its error is %v", landed, err)
		}
	})
}

// A disk that fails for good also defeats the rollback, and then each recovery gets one step further.
func TestEachCallAndAllAfterItFail(t *testing.T) {
	atEachCall(t, func(t *testing.T, at *site, call int, fresh fixture.Tree) {
		_, err := at.run(at.change, fromCall(call, diskFails))
		for round, stopped := 0, true; stopped; round++ {
			if round == maxRecoveries {
				t.Fatal("recovery gets no further")
			}
			stopped = false
			_, openErr := at.run(nil, afterOneStep(func() error { stopped = true; return diskFails() }))
			fixture.Must(t, openErr)
		}
		expectTrueReply(t, at.expectWhole(t, fresh), err)
	})
}

const maxRecoveries = 50

// expectTrueReply allows a failed change to have landed only if its error left that open.
func expectTrueReply(t *testing.T, landed bool, err error) {
	t.Helper()
	if leftOpen := err != nil && strings.Contains(err.Error(), "some files may be changed"); !leftOpen && landed != (err == nil) {
		t.Fatalf("the change landed: %v, but its error is %v", landed, err)
	}
}

func TestKillAtEachCall(t *testing.T) {
	// The other shapes have each step of their recovery stopped by TestEachCallAndAllAfterItFail.
	killRecovery := []string{"one file", "several files", "in place without history", "move over tree"}
	atEachCall(t, func(t *testing.T, at *site, call int, fresh fixture.Tree) {
		if !at.doom(t, call) {
			t.Fatal("the process outlived the call")
		}
		for round := 0; slices.Contains(killRecovery, at.name) && at.doom(t, 0); round++ {
			if round == maxRecoveries {
				t.Fatal("recovery gets no further")
			}
		}
		at.expectWhole(t, fresh)
	})
}

// holders returns the files that hold the text, and fails the test on a temporary name.
func holders(t *testing.T, dir, text string) (names []string) {
	t.Helper()
	for name, content := range fixture.Read(t, dir) {
		if strings.Contains(name, ".filewright-tmp") && filepath.Base(name) != ".filewright-tmp" {
			t.Fatalf("%s is left over", name)
		}
		if strings.Contains(content, text) {
			names = append(names, name)
		}
	}
	return names
}

// scribble appends a line of its own to each file that a person can see, makes anew those of the old
// tree that are missing, and returns the lines by file.
func (at *site) scribble(t *testing.T) map[string]string {
	t.Helper()
	lines := map[string]string{}
	for _, name := range []string{"a", "b", "d/c", "t/c", "far/c", "n/m/a", "n/m/f", "n/d/c", "z"} {
		flags := os.O_WRONLY | os.O_APPEND
		if _, was := at.old[name]; was {
			flags |= os.O_CREATE
			_ = os.MkdirAll(filepath.Dir(filepath.Join(at.dir, name)), 0o755) // a file may be in the way
		}
		if f, err := os.OpenFile(filepath.Join(at.dir, name), flags, 0o644); err == nil {
			lines[name] = "someone's work in " + name + "\n"
			_, err = f.WriteString(lines[name])
			fixture.Must(t, errors.Join(err, f.Close()))
		}
	}
	return lines
}

func TestRecoveryKeepsWhatWasWrittenAfterTheCrash(t *testing.T) {
	atEachCall(t, func(t *testing.T, at *site, call int, _ fixture.Tree) {
		_, _ = at.run(at.change, fromCall(call, diskFails)) // on disk, that is a crash
		lines := at.scribble(t)
		open(t, at.dir, at.options)
		at.expectEmptyJournal(t)
		for _, line := range lines {
			if len(holders(t, at.dir, line)) == 0 {
				t.Fatalf("%q is lost", line)
			}
		}
		if at.name == "move across devices" && len(holders(t, at.dir, "c old")) == 0 {
			t.Fatal("the moved file is lost")
		}
	})
}

// An editor saves a file at each moment of a change. Only where a change keeps no backup of the
// file is the instant between the last look and its own rename or write not covered.
func TestChangeKeepsWhatIsWrittenMeanwhile(t *testing.T) {
	const line = "someone's work\n"
	victims := map[string]string{"one file": "a", "several files": "d/c", "several files without history": "b", "in place": "b",
		"delete tree": "d/c", "move over tree": "t/x", "move across devices": "d/c", "patch": "a", "undo of a patch": "z"}
	for _, s := range slices.DeleteFunc(shapes(), func(s shape) bool { return victims[s.name] == "" }) {
		calls, _ := s.rehearse(t)
		for moment := 1; moment <= calls; moment++ {
			at, written := s.setUp(t), false
			victim := filepath.Join(at.dir, victims[s.name])
			_, err := at.run(at.change, func(call int, _, path string) error {
				if call != moment || path == victim && (s.name == "one file" || s.options.InPlace) {
					return nil
				}
				if f, err := os.OpenFile(victim, os.O_WRONLY|os.O_APPEND, 0); err == nil {
					_, err = f.WriteString(line)
					written = errors.Join(err, f.Close()) == nil
				}
				return nil
			})
			w := open(t, at.dir, at.options)
			if len(holders(t, at.dir, line)) == 0 && err == nil && !at.options.NoHistory {
				undoing(allRecords(t, w)[0].ID).must(t, w) // a deletion that was planned again took the line with it
			}
			if written && len(holders(t, at.dir, line)) == 0 {
				t.Fatalf("%s, call %d: the line is lost; the change's error is %v", s.name, moment, err)
			}
			if twice := holders(t, at.dir, "text text"); len(twice) > 0 {
				t.Fatalf("%s, call %d: %s was edited twice", s.name, moment, twice)
			}
		}
	}
}

func shapeNamed(name string) shape {
	all := shapes()
	return all[slices.IndexFunc(all, func(s shape) bool { return s.name == name })]
}

func TestAnEmptiedFolderThatIsInUseStays(t *testing.T) {
	at := shapeNamed("diff that empties a folder").setUp(t)
	_, err := at.run(at.change, func(_ int, op, path string) error {
		if op == "rename" && filepath.Dir(path) == at.dir && strings.HasSuffix(path, "-0") {
			return syscall.EBUSY
		}
		return nil
	})
	fixture.Must(t, err)
	if tree := fixture.Read(t, at.dir); tree["z"] != "other\n" || !slices.Contains(slices.Collect(maps.Keys(tree)), "t/") {
		t.Fatalf("got %q", tree)
	}
}

// crashAt is a hook that fails for good from the first call with the given operation and name.
func crashAt(op, suffix string) func(int, string, string) error {
	crashed := false
	return func(_ int, called, path string) error {
		crashed = crashed || called == op && strings.HasSuffix(path, suffix)
		if crashed {
			return diskFails()
		}
		return nil
	}
}

// crashBefore stops a shape's change half way, with crashAt.
func crashBefore(t *testing.T, name, op, suffix string) *site {
	t.Helper()
	at := shapeNamed(name).setUp(t)
	_, err := at.run(at.change, crashAt(op, suffix))
	expectCode(t, err, filewright.CodeIO, "some files may be changed")
	return at
}

func TestClashInRecoveryLeavesAChangeThatCanBeUndone(t *testing.T) {
	at := crashBefore(t, "several files", "replace", "d/c")
	fixture.Tree{"a": "a new text\nmore\n"}.Write(t, at.dir)
	w := open(t, at.dir, at.options)
	want := startingTree()
	want["a"], want["b"] = "a new text\nmore\n", "b new text\n"
	fixture.Expect(t, at.dir, want)
	undoing("").must(t, w)
	want["a"], want["b"] = "a old\nmore\n", "b old\n"
	fixture.Expect(t, at.dir, want)
}

func TestClashWithoutHistoryRescuesTheOldFile(t *testing.T) {
	at := crashBefore(t, "several files without history", "replace", "d/c")
	fixture.Tree{"a": "mine\n"}.Write(t, at.dir)
	open(t, at.dir, at.options)
	if names := holders(t, at.dir, "a old"); len(names) != 1 || !strings.HasPrefix(names[0], "filewright-rescued-") {
		t.Fatalf("the old content is in %q", names)
	}
}

func TestRecoveryKeepsTheRecordOfAFolderThatWasMovedAway(t *testing.T) {
	at := crashBefore(t, "several files", "rename", ".committed")
	fixture.Must(t, os.Rename(at.dir+"/d", at.dir+"/../d"))
	w := open(t, at.dir, at.options)
	fixture.Must(t, os.Rename(at.dir+"/../d", at.dir+"/d"))
	undoing("").must(t, w)
	if got := fixture.Read(t, at.dir)["d/c"]; got != "c old\n" {
		t.Fatalf("d/c holds %q", got)
	}
}

func TestAWorkspaceThatIsAlreadyOpenRecoversBeforeItReadsOrWrites(t *testing.T) {
	at := shapes()[3].setUp(t)
	w := open(t, at.dir, at.options)
	crash := func() {
		_, err := at.run(at.change, func(int, string, string) error {
			if got, _ := os.ReadFile(at.dir + "/a"); string(got) != "a old\n" {
				return diskFails()
			}
			return nil
		})
		expectCode(t, err, filewright.CodeIO)
	}
	crash()
	allRecords(t, w)
	expectTreeWithModes(t, at.dir, at.old)

	crash()
	intercepting(fromCall(1, diskFails), func() {
		_, err := editing("a new", "a newer", "a")(w)
		expectCode(t, err, filewright.CodeIO, "must be settled first", ".applying")
	})
	editing("a old", "a mine", "a").must(t, w)
}
