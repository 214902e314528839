package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

func editAll(oldText, newText string, paths ...string) object {
	var edits []object
	for _, path := range paths {
		edits = append(edits, object{"filepath": path, "old": oldText, "new": newText})
	}
	return object{"edits": edits}
}

func TestKilledServerLeavesWholeFiles(t *testing.T) {
	padding := strings.Repeat("a line that makes writing take a while\n", 5000)
	version := func(n int) string { return fmt.Sprintf("version %d.\n", n) }
	for _, c := range []struct {
		paths []string
		flags []string
	}{{[]string{"a"}, nil}, {[]string{"a"}, []string{"--no-history"}}, {[]string{"a", "b", "d/c"}, nil}} {
		treeAt := func(n int) fixture.Tree {
			tree := fixture.Tree{"next": ""}
			for _, path := range c.paths {
				tree[path] = padding + version(n)
			}
			return tree
		}
		dir, answered := fixture.Dir(t, treeAt(0)), 0
		args := append([]string{"--state-dir", fixture.Dir(t, nil), dir}, c.flags...)
		s := serve(t, args...)
		for round := range 10 {
			victim := s.Process.Process
			time.AfterFunc(time.Duration(5+3*round)*time.Millisecond, func() { _ = victim.Kill() })
			for {
				reply, err := s.Call("multiedit", editAll(version(answered), version(answered+1), c.paths...))
				if err != nil {
					break
				} else if answered++; reply.IsError {
					t.Fatal(reply.Text)
				}
			}
			s.Kill()
			s = serve(t, args...)
			s.ok("delete_file", object{"path": "next"})
			s.ok("write_file", object{"path": "next", "content": ""})
			if fixture.Read(t, dir).Diff(treeAt(answered)) != "" {
				answered++ // the call that got no answer may have landed
			}
			fixture.Expect(t, dir, treeAt(answered))
		}
	}
}

func TestOppositeOrdersNeverDeadlock(t *testing.T) {
	const servers, calls = 4, 15
	dir, state := fixture.Dir(t, fixture.Tree{"a/f": "end\n", "b/f": "end\n", "c/f": "end\n"}), fixture.Dir(t, nil)
	orders := [][]string{{"a/f", "b/f", "c/f"}, {"c/f", "b/f", "a/f"}}
	var running sync.WaitGroup
	for i := range servers {
		s := serve(t, "--state-dir", state, dir)
		for call := range calls {
			running.Go(func() {
				reply, err := s.Call("multiedit", editAll("end\n", fmt.Sprintf("%d-%d\nend\n", i, call), orders[(i+call)%2]...))
				if err != nil || reply.IsError {
					t.Error(err, reply.Text)
				}
			})
		}
	}
	running.Wait()
	all := fixture.Read(t, dir)["a/f"]
	fixture.Expect(t, dir, fixture.Tree{"a/f": all, "b/f": all, "c/f": all})
	if got := strings.Count(all, "-"); got != servers*calls {
		t.Fatalf("%d edits are left", got)
	}
	fixture.Must(t, process(t, "--state-dir", state, "--root", dir, "undo", "--since", "1h").Run())
	fixture.Expect(t, dir, fixture.Tree{"a/f": "end\n", "b/f": "end\n", "c/f": "end\n"})
}

func TestProcessesPruneOneHistoryTogether(t *testing.T) {
	const servers, calls, limit = 3, 40, 64 << 10
	state := fixture.Dir(t, nil)
	var running sync.WaitGroup
	for range servers {
		s := serve(t, "--state-dir", state, "--history-size", fmt.Sprint(limit), fixture.Dir(t, nil))
		running.Go(func() {
			for call := range calls {
				if reply, err := s.Call("write_file", object{"path": "f", "content": fmt.Sprint(call)}); err != nil || reply.IsError {
					t.Error(err, reply.Text)
				}
			}
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	kept, err := filepath.Glob(filepath.Join(state, "v1", "changes", "*", "*"))
	fixture.Must(t, err)
	// Each takes one block, and each process may add one while another starts to prune.
	if blocks := limit / 4096; len(kept) < blocks/2 || len(kept) > blocks+servers {
		t.Fatalf("%d changes are kept", len(kept))
	}
	if left, _ := os.ReadDir(filepath.Join(state, "v1", "journal")); len(left) > 0 {
		t.Fatalf("the journal holds %v", left)
	}
}
