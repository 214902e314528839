package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func (s *server) peakMemory() (bytes int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Process.Pid))
	fixture.Must(s.t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &bytes)
	fixture.Must(s.t, err)
	return bytes << 10
}

func TestEndsOfAHugeLogTakeLittleMemory(t *testing.T) {
	if testing.Short() || raceDetector {
		t.Skip("this writes 1 GiB and measures memory")
	}
	const line, linesInBlock, blocks = "2026-01-01 12:00:00 INFO a request was served in a moment's time\n", 1 << 14, 1 << 10
	dir := fixture.Dir(t, nil)
	log, err := os.Create(filepath.Join(dir, "huge.log"))
	fixture.Must(t, err)
	block := strings.Repeat(line, linesInBlock)
	for range blocks {
		_, err := log.WriteString(block)
		fixture.Must(t, err)
	}
	_, err = log.WriteString("the end\n")
	fixture.Must(t, err)
	fixture.Must(t, log.Close())

	s := serve(t, dir)
	expectContains(t, s.ok("read_file", object{"path": "huge.log", "limit": 3}).Note, "Lines 1-3 of a file of 1 GiB. Continue with offset=4.")
	expectContains(t, s.ok("read_file", object{"path": "huge.log", "tail": 3}).Text, fmt.Sprintf("\n%d\tthe end", linesInBlock*blocks+1))
	expectContains(t, s.ok("workspace_read_text", object{"relative_path": "huge.log", "offset": len(block) * blocks}).Text, `"content":"the end\n"`)
	s.refused("too_large", "edit_file", edit("huge.log", "the end", "no end"))
	if peak := s.peakMemory(); peak > 64e6 {
		t.Errorf("the server took %d bytes", peak)
	}
}

func TestFIFOGetsAnAnswer(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "text\n"})
	fixture.Must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o644))
	s := serve(t, dir)
	s.refused("not_text", "read_file", object{"path": "pipe"})
	s.refused("not_text", "workspace_read_text", object{"relative_path": "pipe"})
	s.refused("not_text", "edit_file", edit("pipe", "a", "b"))
	s.refused("not_text", "write_file", object{"path": "pipe", "content": "a"})
	s.refused("not_found", "read_file", object{"path": "pipe/below it"})
	expectContains(t, s.ok("grep", object{"pattern": "text"}).Note, "1 FIFO")
}
