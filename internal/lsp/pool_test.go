package lsp

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// fakeWorkspace has a fake server. Each says when it is done, so there is no quiet time to wait out.
func fakeWorkspace(t *testing.T, mode string, files map[string]string) workspace {
	t.Parallel()
	w := newWorkspace(t, files, fake(mode))
	w.pool.profiles[0].quiet = 0
	return w
}

func (w workspace) log() string {
	log, _ := os.ReadFile(filepath.Join(w.root, "log"))
	return string(log)
}

func (w workspace) expectNote(want string, change Change) {
	w.Helper()
	report := w.pool.Diagnose(w.Context(), []Change{change})
	if len(report.Diagnostics) > 0 || len(report.Notes) != 1 || !strings.Contains(report.Notes[0], want) {
		w.Errorf("got %+v, want a note with %q", report, want)
	}
}

// expectRunning counts the fake servers that are still there.
func (w workspace) expectRunning(want int) {
	w.Helper()
	running := 0
	for line := range strings.Lines(w.log()) {
		pid, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "pid ")))
		if err != nil {
			continue
		}
		if fixture.IsRunning(pid) {
			running++
		}
	}
	if running != want {
		w.Errorf("%d servers are running, want %d", running, want)
	}
}

func TestOnlyNewErrorsAreReported(t *testing.T) {
	for _, mode := range []string{"push", "unversioned", "pull"} {
		t.Run(mode, func(t *testing.T) {
			w := fakeWorkspace(t, mode, map[string]string{
				"lib.fake":      "def:greet\nuse:old\n",
				"sub/main.fake": "import lib\nuse:greet\nuse:older\n",
				"secret.fake":   "import lib\nuse:greet\n",
			})
			report := w.expect("lib.fake:1:4", w.replace("lib.fake", "def", "😀é use:missing\r\ndef"))
			if want := (Diagnostic{filepath.Join(w.root, "lib.fake"), 1, 4, "undefined: ^[missing", "😀é use:missing", "fake"}); len(report.Diagnostics) == 1 && report.Diagnostics[0] != want {
				t.Errorf("got %+v", report.Diagnostics[0])
			}
			w.expect("", w.replace("lib.fake", "use:missing", ""))
			w.expect("lib.fake:1:7", w.replace("lib.fake", "😀é ", "again use:old"))
			w.expect("sub/main.fake:2:1", w.replace("lib.fake", "greet", "hello"))

			// Someone else repairs an open file, so the same break is new again.
			w.replace("sub/main.fake", "greet", "hello")
			w.expect("sub/main.fake:2:1", w.remove("lib.fake"))
			w.expect("new.fake:1:1", w.write("new.fake", "use:nothing\n"))
			w.expect("", w.remove("new.fake"), w.write("moved.fake", "use:nothing\n"))

			w.expectRunning(1)
			w.pool.Close()
			w.expectRunning(0)
			if log := w.log(); !strings.Contains(log, "shutdown") || strings.Contains(log, "didSave") != (mode != "pull") {
				t.Errorf("log:\n%s", log)
			}
		})
	}
}

func TestServerHearsOfOtherProgramsChanges(t *testing.T) {
	w := fakeWorkspace(t, "pull", map[string]string{"a.fake": "1", "b.fake": "1", "c.fake": "1"})
	w.expect("", w.write("a.fake", "2"))
	w.write("b.fake", "longer")
	w.remove("c.fake")
	w.write("sub/d.fake", "1")
	w.write("node_modules/e.fake", "1")
	w.expect("", w.write("a.fake", "3"))
	log := w.log()
	for _, want := range []string{
		"event b.fake 2", "event c.fake 3", "event d.fake 1",
		`workspace/applyEdit {"applied":false`, "workspace/configuration [null,null]", "window/showDocument  jsonrpc2: code -32601",
	} {
		if !strings.Contains(log, want) || strings.Contains(log, "e.fake") {
			t.Errorf("want %q in:\n%s", want, log)
		}
	}
}

func TestHiddenFilesAreNotReported(t *testing.T) {
	w := fakeWorkspace(t, "nosy", map[string]string{"a.fake": "1", "other.txt": "shown", "secret.txt": "hidden", "../outside.txt": "hidden"})
	if err := os.Symlink("secret.txt", filepath.Join(w.root, "link.txt")); err != nil {
		t.Log("no links here:", err)
	}
	w.expect("other.txt:1:1", w.write("a.fake", "use:x"))
	w.expect("", w.write("secret.fake", "use:y"))
}

func TestFailingServers(t *testing.T) {
	for mode, want := range map[string]string{"garbage": "not the language server protocol", "huge": "not the language server protocol", "crash": "exit status 3: no licence"} {
		t.Run(mode, func(t *testing.T) {
			w := fakeWorkspace(t, mode, nil)
			for i := range maxFailures {
				w.expectNote(want, w.write("a.fake", fmt.Sprint(i)))
				w.expectRunning(0)
			}
			w.expectNote("failed 3 times", w.write("a.fake", "x"))
			if starts := strings.Count(w.log(), "pid"); starts != maxFailures {
				t.Errorf("%d starts", starts)
			}
		})
	}
}

func TestRestartAfterCrash(t *testing.T) {
	w := fakeWorkspace(t, "push", map[string]string{"a.fake": "1"})
	w.expectNote("exit status 2", w.write("a.fake", "crash"))
	w.remove("a.fake")
	w.expect("b.fake:1:1", w.write("b.fake", "use:x"))
	w.expectRunning(1)
}

func TestHungServerIsReplaced(t *testing.T) {
	w := fakeWorkspace(t, "unversioned", map[string]string{"a.fake": "1"})
	w.expect("", w.write("a.fake", "2"))
	w.pool.deadline = 100 * time.Millisecond
	// More than a pipe holds, which it never reads.
	for i := 0; w.pool.slots[slotKey{0, w.root}].session != nil; i++ {
		if i > maxSilentCalls+2 {
			t.Fatal("the server was kept")
		}
		w.expectNote("deadline", w.write("a.fake", strings.Repeat("hang\n", 20_000+i)))
	}
	w.expectRunning(0)
	w.pool.deadline = time.Minute
	w.remove("a.fake")
	w.expect("b.fake:1:1", w.write("b.fake", "use:x"))
}

func TestCloseEndsCallsInProgress(t *testing.T) {
	w := fakeWorkspace(t, "deaf", nil)
	var call sync.WaitGroup
	call.Go(func() { w.expectNote("deadline", w.write("a.fake", "1")) })
	for w.log() == "" {
		time.Sleep(5 * time.Millisecond)
	}
	w.pool.Close()
	call.Wait()
	w.expectNote("deadline", w.write("a.fake", "2"))
	w.expectRunning(0)
}

func TestConcurrentCalls(t *testing.T) {
	w := fakeWorkspace(t, "push", nil)
	var calls sync.WaitGroup
	for i := range 8 {
		name := fmt.Sprintf("f%d.fake", i)
		calls.Go(func() { w.expect(name+":1:1", w.write(name, fmt.Sprint("use:", i))) })
	}
	calls.Wait()
	w.expectRunning(1)
}

func TestLimits(t *testing.T) {
	w := fakeWorkspace(t, "unversioned", nil)
	report := w.pool.Diagnose(t.Context(), []Change{w.write("a.fake", strings.Repeat("use:"+strings.Repeat("x", 999)+"\n", 50))})
	if len(report.Diagnostics) != maxDiagnostics || report.Omitted != 30 || len(report.Diagnostics[0].Message) > maxMessage+3 {
		t.Errorf("%d shown, %d omitted", len(report.Diagnostics), report.Omitted)
	}
	w.expectNote("No diagnostics for 1 file", w.write("big.fake", strings.Repeat("x", maxFileBytes+1)))
	for i := range maxDependants + 1 {
		w.write(fmt.Sprintf("user%d.fake", i), "import lib")
	}
	w.write("lib.fake", "1")
	w.expectNote("only the nearest", w.write("lib.fake", "2"))
}

func TestMissingServers(t *testing.T) {
	w := newWorkspace(t, nil, ServerConfig{Name: "mine", Command: []string{"absent"}, Extensions: []string{".x"}})
	t.Setenv("PATH", w.root)
	w.expect("", w.write("a.go", "package"), w.write("a.txt", "1"))
	w.expectNote("mine: absent is not on PATH", w.write("a.x", "1"))
	if programs := w.pool.Programs(); len(programs) != 7 || programs[1].Name != "gopls" || programs[1].Err == nil {
		t.Errorf("%+v", programs)
	}
}

func FuzzReadFrame(f *testing.F) {
	f.Add("content-length: 2\r\nContent-Type: a\r\n\r\n{}")
	f.Add("Content-Length: -1\r\n\r\n")
	f.Fuzz(func(t *testing.T, input string) {
		if body, err := readFrame(bufio.NewReader(strings.NewReader(input))); err == nil && (len(body) == 0 || !strings.Contains(input, "\n"+string(body))) {
			t.Errorf("body %q", body)
		}
	})
}

func TestEveryProviderOfDiagnosticsIsAsked(t *testing.T) {
	w := fakeWorkspace(t, "registers", map[string]string{"a.fake": "1"})
	w.expect("a.fake:1:1 a.fake:2:1 a.fake:5:1", w.write("a.fake", "first\nsecond\nforeign\nwithdrawn\nuse:x\n"))
}

func TestServerHearsOfTheFilesThatItWatches(t *testing.T) {
	files := map[string]string{"a.fake": "1"}
	for _, name := range []string{"changed.cfg", "still.cfg", "gone.lock", "changed.lock", "sub/near.txt", "far.txt", "top.x"} {
		files[name] = "1"
	}
	w := fakeWorkspace(t, "registers", files)
	longAgo := time.Now().Add(-time.Hour)
	fixture.Must(t, os.Chtimes(filepath.Join(w.root, "still.cfg"), longAgo, longAgo))
	w.expect("", w.write("a.fake", "2"))
	for _, name := range []string{"changed.cfg", "changed.lock", "sub/near.txt", "far.txt", "top.x", "sub/new.ini"} {
		w.write(name, "longer")
	}
	w.remove("gone.lock")
	w.expect("", w.write("a.fake", "3"))
	var heard []string
	for line := range strings.Lines(w.log()) {
		if event, found := strings.CutPrefix(strings.TrimSpace(line), "event "); found && !strings.HasPrefix(event, "a.fake") {
			heard = append(heard, event)
		}
	}
	slices.Sort(heard)
	if got, want := strings.Join(heard, ", "), "changed.cfg 2, gone.lock 3, near.txt 2, new.ini 1, top.x 2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
