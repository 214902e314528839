package child

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// TestMain lets the test binary play an outside program: "fake ROLE [ADDRESS]".
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "fake" {
		os.Exit(m.Run())
	}
	switch role := os.Args[2]; role {
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "env":
		fmt.Println(strings.Join(os.Environ(), "\n"))
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 4096))
		}
	case "complain":
		fmt.Fprint(os.Stderr, "bad\x1b[31m\ninput ", strings.Repeat("x", 1<<20))
		os.Exit(3)
	case "grandchild":
		conn, _ := net.Dial("tcp", os.Args[3])
		fmt.Fprintln(os.Stderr, "connected")
		_, _ = io.Copy(io.Discard, conn)
	case "exit", "crash", "hang":
		cmd := exec.Command(os.Args[0], "fake", "grandchild", os.Args[3])
		cmd.Stdout = os.Stdout
		ready, _ := cmd.StderrPipe()
		_ = cmd.Start()
		_, _ = bufio.NewReader(ready).ReadString('\n')
		if role == "crash" {
			panic("crash")
		}
		if role == "hang" {
			time.Sleep(time.Minute)
		}
	case "parent":
		_, _ = Run(context.Background(), fake("hang", os.Args[3]), "", 100)
	}
}

func fake(args ...string) Command {
	self, _ := os.Executable()
	return Command{Args: append([]string{self, "fake"}, args...)}
}

// grandchild returns an address for a fake to connect to, a function that waits until it has, and
// one that fails unless it has ended: a process's sockets close when it dies.
func grandchild(t *testing.T) (address string, started, ended func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	var conn net.Conn
	started = func() {
		_ = listener.(*net.TCPListener).SetDeadline(time.Now().Add(30 * time.Second))
		conn, err = listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
	}
	return listener.Addr().String(), started, func() {
		defer conn.Close()
		_ = conn.SetReadDeadline(time.Now().Add(20 * time.Second))
		if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("the grandchild is still running")
		}
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	for _, role := range []string{"exit", "crash", "hang"} {
		t.Run(role, func(t *testing.T) {
			address, started, ended := grandchild(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan error)
			go func() {
				_, err := Run(ctx, fake(role, address), strings.Repeat("unread", 1<<18), 100)
				result <- err
			}()
			started()
			if role == "hang" {
				cancel()
			}
			if err := <-result; (err == nil) != (role == "exit") {
				t.Errorf("Run: %v", err)
			}
			ended()
		})
	}
}

func TestNoProcessIsLeftWhenWeAreKilled(t *testing.T) {
	address, started, ended := grandchild(t)
	args := fake("parent", address).Args
	parent := exec.Command(args[0], args[1:]...)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	started()
	_ = parent.Process.Kill()
	_ = parent.Wait()
	ended()
}

func TestOutputIsBounded(t *testing.T) {
	input := strings.Repeat("line\n", 1<<18)
	if out, err := Run(t.Context(), fake("echo"), input, len(input)); err != nil || out != input {
		t.Errorf("echo gave %d bytes, %v", len(out), err)
	}
	if _, err := Run(t.Context(), fake("flood"), "", 1000); err == nil || !strings.Contains(err.Error(), "more than 1000") {
		t.Errorf("flood: %v", err)
	}
	_, err := Run(t.Context(), fake("complain"), "", 1000)
	if err == nil || !strings.HasPrefix(err.Error(), "exit status 3: bad^[[31m input x") || len(err.Error()) > 400 {
		t.Errorf("complain: %v", err)
	}
}

func TestEnvironment(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	t.Setenv("FILEWRIGHT_TOKEN", "hunter2")
	t.Setenv("KEPT", "yes")
	t.Setenv("PATH", strings.Join([]string{".", "", filepath.Join(root, "bin"), outside}, string(os.PathListSeparator)))
	command := fake("env")
	command.Roots = []string{root}
	out, err := Run(t.Context(), command, "", 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out, "hunter2") || !strings.Contains(out, "KEPT=yes\n") || !strings.Contains("\n"+out, "\nPATH="+outside+"\n") {
		t.Error("want KEPT, no token, and only the outside folder on PATH")
	}
}

func TestFind(t *testing.T) {
	fixture.NeedLinks(t)
	base, tool := t.TempDir(), "tool"
	if runtime.GOOS == "windows" {
		tool += ".exe"
	}
	at := func(name string) string { return filepath.Join(base, name) }
	for _, dir := range []string{"root/bin", "root-sibling", "safe", "linked", "through"} {
		if err := os.MkdirAll(at(dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for _, dir := range []string{"root/bin", "root-sibling", "safe"} {
		if err := os.WriteFile(at(dir+"/"+tool), nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"alias": "root", "bin-alias": "root/bin", "safe-alias": "safe", "root/out": "../safe",
		"linked/" + tool: "../root/bin/" + tool, "through/" + tool: "../root/out/" + tool,
	} {
		fixture.Must(t, os.Symlink(filepath.FromSlash(target), at(link)))
	}
	t.Chdir(at("safe"))
	for dir, want := range map[string]bool{
		at("safe"): true, at("root-sibling"): true, at("safe-alias"): true,
		at("root/bin"): false, at("alias/bin"): false, at("bin-alias"): false, at("root/out"): false,
		at("linked"): false, at("through"): false, ".": false, "": false, "../safe": false,
	} {
		for _, root := range []string{at("root"), at("alias")} {
			t.Setenv("PATH", dir)
			if path, err := Find([]string{root}, "tool"); (err == nil) != want {
				t.Errorf("PATH=%s: %q, %v", dir, path, err)
			}
		}
	}
	roots := []string{at("root")}
	t.Setenv("PATH", at("root/bin")+string(os.PathListSeparator)+at("safe"))
	if path, _ := Find(roots, "tool"); path != at("safe/"+tool) {
		t.Errorf("the later entry should win, got %q", path)
	}
	if _, err := Find(roots, at("root/bin/"+tool)); err != nil {
		t.Errorf("an absolute path is the user's choice: %v", err)
	}
	if path, err := Find(roots, "./tool"); err == nil {
		t.Errorf("a relative path gave %q", path)
	}
}
