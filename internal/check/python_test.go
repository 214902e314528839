package check

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// fakePython speaks the worker's protocol as Python 3.11. It does what the source says, and
// otherwise finds an error on line 1 whose message is its process id.
func fakePython() {
	in := bufio.NewReader(os.Stdin)
	for length := 0; ; {
		if _, err := fmt.Fscanln(in, &length); err != nil {
			os.Exit(0)
		}
		src := make([]byte, length)
		_, _ = io.ReadFull(in, src)
		switch string(src) {
		case "hang":
			time.Sleep(time.Minute)
		case "crash":
			os.Exit(1)
		case "garbage":
			fmt.Println("Python 3.11")
		default:
			fmt.Println(11, 1, 1, os.Getpid())
		}
	}
}

func withFakePython(t *testing.T) (c *Checker, check func(src string) Report) {
	self, _ := os.Executable()
	dir := t.TempDir()
	if runtime.GOOS == "windows" {
		program, err := os.ReadFile(self)
		fixture.Must(t, err)
		fixture.Must(t, os.WriteFile(filepath.Join(dir, "python.exe"), program, 0o755))
	} else {
		fixture.Must(t, os.Symlink(self, filepath.Join(dir, "python3")))
	}
	t.Setenv("PATH", dir)
	c, root := newChecker(t)
	return c, func(src string) Report { return c.Syntax(t.Context(), changeOf(root, "a.py", "", src)) }
}

func TestPythonWorkerIsKeptAndReplaced(t *testing.T) {
	for fault, want := range map[string]string{"hang": "time limit", "crash": "python3 failed", "garbage": "python3 failed"} {
		c, check := withFakePython(t)
		c.python.idle = time.Hour
		first := check("a").Problems[0].Message
		if second := check("b").Problems[0].Message; second != first {
			t.Errorf("workers %s and %s", first, second)
		}
		if fault == "hang" {
			c.timeout = 100 * time.Millisecond
		}
		if report := check(fault); !strings.Contains(report.Note, want) {
			t.Errorf("%s: %+v", fault, report)
		}
		c.timeout = time.Minute
		if fault != "hang" {
			if report := check("a"); places(report) != "" {
				t.Errorf("a Python that fails at once should be left alone for a while: %+v", report)
			}
			c.python.retryAt = time.Time{}
		}
		if next := check("a").Problems[0].Message; next == first {
			t.Errorf("%s: the worker was kept", fault)
		}
	}
}

func TestIdlePythonWorkerEnds(t *testing.T) {
	c, check := withFakePython(t)
	c.python.idle = 200 * time.Millisecond
	check("a")
	c.python.turn <- struct{}{}
	process := c.python.process
	<-c.python.turn
	if process != nil {
		<-process.Done()
	}
	if report := check("a"); len(report.Problems) != 1 {
		t.Errorf("%+v", report)
	}
}

func TestNewerPythonSyntaxIsNoError(t *testing.T) {
	_, check := withFakePython(t)
	for src, newer := range map[string]bool{
		"type A = int": true, "def f[T](a: T): ...": true, "class A[T = int]: ...": true, `a = f"{b["c"]}"`: true,
		"a = f'{', '.join(b)}'": true, "a = f'{', '.join(\n b)}'": true, `a = f"\"{b["c"]}"`: true, "a = f\"{\n b}\"": true, `a = t"{b}"`: true, "except A, B:": true, "lazy import a": true,
		"def f(:": false, `print(f"{a}"`: false, `print(f"{a")`: false, "match a:": false, `a = "it's" b`: false,
	} {
		if report := check(src); strings.Contains(report.Note, "may need Python 3.1") != newer || (len(report.Problems) == 0) != newer {
			t.Errorf("%s: %+v", src, report)
		}
	}
}
