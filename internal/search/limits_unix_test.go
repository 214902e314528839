//go:build unix

package search

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

func TestFIFOsAreSkipped(t *testing.T) {
	tr := newTree(t, map[string]string{"f": "hit", ".git/info/": ""})
	for _, name := range []string{"pipe", ".gitignore", ".git/info/exclude"} {
		must(t, syscall.Mkfifo(tr.abs(name), 0o644))
	}
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}})
	equal(t, "rows", rows(matches), []string{"f:1:hit"})
	equal(t, "skipped", matches.Skipped, Skipped{Special: 2})
	equal(t, "named", tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}, Starts: tr.starts("pipe")}).Skipped, Skipped{Special: 1})
}

// rerunUnprivileged runs the test again as an ordinary user if this is root, whom no permission stops.
func rerunUnprivileged(t *testing.T) bool {
	if os.Getuid() != 0 {
		return false
	}
	rerun(t, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}})
	return true
}

// rerun runs the test in a child process, which has RERUN set.
func rerun(t *testing.T, attributes *syscall.SysProcAttr) {
	dir := t.TempDir()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(dir, 0o777))
	self, err := os.Executable()
	must(t, err)
	program, err := os.ReadFile(self)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "test"), program, 0o755))
	command := exec.Command(filepath.Join(dir, "test"), "-test.v", "-test.run=^"+t.Name()+"$")
	command.Dir, command.Env = dir, []string{"TMPDIR=" + dir, "RERUN=1"}
	command.SysProcAttr = attributes
	if output, err := command.CombinedOutput(); command.ProcessState == nil {
		t.Skipf("cannot start such a process: %v", err)
	} else if err != nil {
		t.Errorf("%s", output)
	} else if strings.Contains(string(output), "--- SKIP") {
		t.Skipf("%s", output)
	}
}

func TestUnreadable(t *testing.T) {
	if rerunUnprivileged(t) {
		return
	}
	tr := newTree(t, map[string]string{"open": "hit", "shut/f": "hit", "locked": "hit"})
	must(t, os.Chmod(tr.abs("shut"), 0))
	must(t, os.Chmod(tr.abs("locked"), 0))
	defer func() { must(t, os.Chmod(tr.abs("shut"), 0o755)) }()
	matches := tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}})
	equal(t, "rows", rows(matches), []string{"open:1:hit"})
	equal(t, "skipped", matches.Skipped, Skipped{Unreadable: 2, Examples: tr.starts("locked", "shut")})
	listing, err := List(t.Context(), ListQuery{Start: tr.path("."), Depth: 2})
	must(t, err)
	equal(t, "listing", listing.Skipped, Skipped{Unreadable: 1, Examples: tr.starts("shut")})
	_, err = Find(t.Context(), FindQuery{Starts: tr.starts("shut"), Pattern: "*"})
	refused(t, err, fault.Denied, "permission")
}

func TestSwappedEntriesNeitherLeadOutsideNorBlock(t *testing.T) {
	outside := newTree(t, map[string]string{"f": "hit outside"})
	tr := newTree(t, map[string]string{
		"dir/f": "hit", "file": "hit", ".env": "hit secret",
		"dirlink": "-> " + outside.dir, "filelink": "-> " + outside.abs("f"), "envlink": "-> .env",
	})
	must(t, syscall.Mkfifo(tr.abs("pipe"), 0o644))
	var done atomic.Bool
	var swapper sync.WaitGroup
	defer swapper.Wait()
	defer done.Store(true)
	swapper.Go(func() {
		for !done.Load() {
			for _, pair := range [][2]string{{"dir", "dirlink"}, {"file", "filelink"}, {"file", "envlink"}, {"file", "pipe"}, {"dir", "pipe"}} {
				a, b, spare := tr.abs(pair[0]), tr.abs(pair[1]), tr.abs("spare")
				for _, move := range [][2]string{{a, spare}, {b, a}, {a, b}, {spare, a}} {
					if err := os.Rename(move[0], move[1]); err != nil {
						t.Error(err)
					}
				}
			}
		}
	})
	for range 1000 {
		for _, row := range rows(tr.grep(GrepQuery{Pattern: Pattern{Text: "hit"}})) {
			if !strings.HasSuffix(row, ":hit") {
				t.Fatalf("read through a link: %s", row)
			}
		}
	}
}
