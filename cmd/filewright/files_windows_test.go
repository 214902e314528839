package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func TestWindowsChangesAndTheirUndo(t *testing.T) {
	long := strings.Repeat("a folder with a long name/", 12) + "deep.txt"
	before := fixture.Tree{"Readme.md": "one\r\n", "Src/Main.go": "package main\r\n", long: "deep\r\n"}
	dir := fixture.Dir(t, before)
	s := serve(t, strings.ToLower(dir))
	for _, c := range []struct {
		tool string
		args object
		want fixture.Tree
	}{
		{"edit_file", edit(filepath.Join(strings.ToUpper(dir), "README.MD"), "one", "two"), fixture.Tree{"Readme.md": "two\r\n", "Src/Main.go": "package main\r\n", long: "deep\r\n"}},
		{"edit_file", edit(long, "deep", "deeper"), fixture.Tree{"Readme.md": "one\r\n", "Src/Main.go": "package main\r\n", long: "deeper\r\n"}},
		{"move_file", object{"source": "Readme.md", "destination": "README.md"}, fixture.Tree{"README.md": "one\r\n", "Src/Main.go": "package main\r\n", long: "deep\r\n"}},
		{"move_file", object{"source": "Src", "destination": "src"}, fixture.Tree{"Readme.md": "one\r\n", "src/Main.go": "package main\r\n", long: "deep\r\n"}},
		{"move_file", object{"source": "Src", "destination": `new\Lib`}, fixture.Tree{"Readme.md": "one\r\n", "new/Lib/Main.go": "package main\r\n", long: "deep\r\n"}},
		{"delete_file", object{"path": "A FOLDER with a long name", "recursive": true}, fixture.Tree{"Readme.md": "one\r\n", "Src/Main.go": "package main\r\n"}},
	} {
		t.Log(c.tool, c.args)
		s.ok(c.tool, c.args)
		fixture.Expect(t, dir, c.want)
		s.ok("undo", object{})
		fixture.Expect(t, dir, before)
	}
	s.refused("invalid_patch", "apply_patch", object{"patch": "*** Begin Patch\n*** Update File: Readme.md\n*** Move to: README.md\n*** End Patch\n"})
	if found := s.ok("grep", object{"pattern": "deep", "output": "files"}).Text; strings.TrimSpace(found) != long {
		t.Errorf("grep found %q", found)
	}
}

func TestWindowsReadersDoNotStopWriters(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"sub/count.txt": "count 0.\n"}), fixture.Dir(t, nil)
	writer, reader := serve(t, "--state-dir", state, dir), serve(t, "--state-dir", state, dir)
	done := make(chan struct{})
	var reading sync.WaitGroup
	defer reading.Wait()
	defer close(done)
	for tool, args := range map[string]object{"read_file": {"path": "sub/count.txt"}, "grep": {"pattern": "count"}} {
		reading.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
				}
				if reply, err := reader.Call(tool, args); err != nil || !strings.Contains(reply.Text, "count ") {
					t.Errorf("%s: %v %s %s", tool, err, reply.Text, reply.Note)
					return
				}
			}
		})
	}
	for i := range 20 {
		writer.ok("edit_file", edit("sub/count.txt", fmt.Sprintf("count %d.", i), fmt.Sprintf("count %d.", i+1)))
	}
	fixture.Expect(t, dir, fixture.Tree{"sub/count.txt": "count 20.\n"})
}
