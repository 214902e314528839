package main

import (
	"bufio"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func TestReviewPrintsItsAddressAndTakesTheSettings(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"shown": "a\n", "private": "a\n"}), fixture.Dir(t, nil)
	for _, name := range []string{"shown", "private"} {
		fixture.Must(t, process(t, "--root", dir, "--state-dir", state, "edit", name, "--old", "a", "--new", "b").Run())
	}
	command := process(t, "review", "--no-open", "--state-dir", state, "--read-only", "--deny", "private")
	command.Dir = dir
	output, err := command.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, command.Start())
	defer func() { _, _ = command.Process.Kill(), command.Wait() }() // it may have ended
	line, err := bufio.NewReader(output).ReadString('\n')
	fixture.Must(t, err)
	address := strings.TrimSpace(line)
	base, token, _ := strings.Cut(address, "?token=")

	expectContains(t, fetch(t, "GET", address, "", ""), "<title>Filewright review</title>")
	expectContains(t, fetch(t, "GET", base, "", ""), "401 Unauthorized")
	expectContains(t, fetch(t, "POST", base+token+"/api/undo", "", `{"id":"a"}`), "read-only")
	if files := fetch(t, "GET", base+token+"/api/files?scope=all", "", ""); !strings.Contains(files, "shown") || strings.Contains(files, "private") {
		t.Errorf("got %s", files)
	}
	if runtime.GOOS != "windows" {
		fixture.Must(t, command.Process.Signal(syscall.SIGINT))
		fixture.Must(t, command.Wait())
	}
}
