//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// terminal runs commands in one folder, with one history.
type terminal struct {
	t         *testing.T
	dir, home string
}

func newTerminal(t *testing.T, tree fixture.Tree) terminal {
	return terminal{t, fixture.Dir(t, tree), fixture.Dir(t, nil)}
}

func (term terminal) command(args ...string) *exec.Cmd {
	command := exec.Command("filewright", args...)
	command.Dir, command.Env = term.dir, fixture.Environ(term.home)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command
}

func (term terminal) must(args ...string) string {
	term.t.Helper()
	out, err := term.command(args...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestRunPassesOnStreamsAndStatus(t *testing.T) {
	term := newTerminal(t, fixture.Tree{"plain": "text\n"})
	for _, c := range []struct {
		args           []string
		stdout, stderr string
		status         int
	}{
		{[]string{"--", "sh", "-c", "cat; echo e >&2; echo >new; exit 7"}, "in", "e\n", 7},
		{[]string{"echo", "--root", "$HOME;"}, "--root $HOME;\n", "", 0},
		{[]string{"sh", "-c", "kill -TERM $$"}, "", "", 143},
		{[]string{"no-such-program"}, "", "not_found: there is no program no-such-program. For pipes, && and the like, use: filewright run -- sh -c '…'\n", 127},
		{[]string{"./plain"}, "", "denied: cannot run ./plain: permission denied. The operating system refuses it; ask the user to change the permissions.\n", 126},
		{[]string{"--no-history", "echo", "ran"}, "ran\n", "--no-history is set, so the command is not recorded.\n", 0},
	} {
		var stdout, stderr strings.Builder
		command := term.command(append([]string{"run"}, c.args...)...)
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader("in"), &stdout, &stderr
		_ = command.Run()
		if status := command.ProcessState.ExitCode(); stdout.String() != c.stdout || stderr.String() != c.stderr || status != c.status {
			t.Errorf("%q gives %q, %q and %d", c.args, &stdout, &stderr, status)
		}
	}
	expectContains(t, term.must("run", "sh", "-c", "echo '{' >a.json"), "a.json:", "syntax error", "filewright undo ")
}

func TestRunDoesNotRunWhatItCannotRecord(t *testing.T) {
	term := newTerminal(t, nil)
	term.dir = term.home
	command := term.command("run", "touch", "ran")
	out, _ := command.CombinedOutput()
	expectContains(t, string(out), "home directory", "The command was not run.")
	if _, err := os.Stat(term.home + "/ran"); err == nil || command.ProcessState.ExitCode() != exitTrouble {
		t.Errorf("it has run, or the status is %d", command.ProcessState.ExitCode())
	}
}

func TestRunRecordsACommandThatIsInterrupted(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(sent) {
			continue // as under nohup, and then it is ignored by the command too
		}
		term := newTerminal(t, fixture.Tree{"a": "a\n"})
		command := term.command("run", "sh", "-c", "rm a; echo removed; exec sleep 100")
		out, err := command.StdoutPipe()
		fixture.Must(t, err)
		fixture.Must(t, command.Start())
		_, _ = bufio.NewReader(out).ReadString('\n')
		fixture.Must(t, command.Process.Signal(sent))
		_ = command.Wait()
		if command.ProcessState.ExitCode() != exitSignalled+int(sent) {
			t.Errorf("after %v: %v", sent, command.ProcessState)
		}
		term.must("undo")
		fixture.Expect(t, term.dir, fixture.Tree{"a": "a\n"})
	}
}

func TestGofmtOnRealSourceIsUndone(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	fixture.Must(t, err)
	toolchain, tree := strings.TrimSpace(string(goroot)), fixture.Tree{}
	for name, content := range fixture.Read(t, filepath.Join(toolchain, "src", "text")) {
		tree[name] = strings.ReplaceAll(content, "\n\t", "\n  ")
	}
	term := newTerminal(t, tree)
	if out := term.must("run", "--", filepath.Join(toolchain, "bin", "gofmt"), "-w", "."); out != "" || fixture.Read(t, term.dir).Diff(tree) == "" {
		t.Fatalf("gofmt changed nothing, or was warned of: %s", out)
	}
	term.must("undo")
	fixture.Expect(t, term.dir, tree)
}

// Each run is killed at a random moment: in its first snapshot, in a later one, or while it records.
func TestSnapshotsSurviveKills(t *testing.T) {
	random, tree := rand.New(rand.NewPCG(15, 0)), fixture.Tree{}
	for n := range 150 {
		tree[fmt.Sprintf("%d/%d", n%10, n)] = strings.Repeat(fmt.Sprintln(n), 2000)
	}
	started := time.Now()
	newTerminal(t, tree).must("run", "true")
	whole := time.Since(started)
	for range 4 {
		term := newTerminal(t, tree)
		for kill := range 5 {
			command := term.command("run", "sh", "-c", fmt.Sprintf("for f in %d/*; do echo more >>$f; done", kill))
			fixture.Must(t, command.Start())
			time.Sleep(time.Duration(random.Int64N(int64(whole) * 3 / 2)))
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
			_ = command.Wait()
		}
		term.must("run", "true")
		before := fixture.Read(t, term.dir)
		term.must("run", "sh", "-c", "rm -r *")
		term.must("undo")
		fixture.Expect(t, term.dir, before)
	}
}
