package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/text"
)

const (
	// keptStderr is how much of the start of standard error is kept to explain a failure.
	keptStderr = 4 << 10
	// drainTime bounds the wait for pipes that a descendant outside the group holds open.
	drainTime = time.Second
)

// Command is a program to run.
type Command struct {
	// Roots are the workspace roots, from which no program is taken.
	Roots []string
	// Args holds the program's name, as Find takes it, and then its arguments.
	Args []string
	// Dir is the working directory. Empty means the program's own, which keeps version managers
	// such as pyenv from reading their settings out of the workspace.
	Dir string
}

func (c Command) find() (string, error) {
	if len(c.Args) == 0 {
		return "", errors.New("its command is empty")
	}
	return Find(c.Roots, c.Args[0])
}

// Process is a running program with all its descendants. They end when the program does, when
// Kill is called, or when this process ends for any reason. The caller must call Kill.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader

	stdout *os.File
	stderr head
	stop   func()
	done   chan struct{}
	err    error
}

// Start finds and starts a program.
func Start(c Command) (*Process, error) {
	path, err := c.find()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, c.Args[1:]...)
	cmd.Dir = c.Dir
	if c.Dir == "" {
		cmd.Dir = filepath.Dir(path)
	}
	cmd.Env = environment(cmd.Environ(), c.Roots)

	// With pipes of our own, Wait returns when the program ends, not when its descendants do.
	var read, write [3]*os.File
	for i := range read {
		read[i], write[i], err = os.Pipe()
		if err != nil {
			closeAll(append(read[:i], write[:i]...)...)
			return nil, err
		}
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = read[0], write[1], write[2]
	stop, err := startGroup(cmd)
	closeAll(read[0], write[1], write[2])
	if err != nil {
		closeAll(write[0], read[1], read[2])
		return nil, err
	}
	p := &Process{Stdin: write[0], Stdout: read[1], stdout: read[1], stop: sync.OnceFunc(stop), done: make(chan struct{})}
	go p.wait(cmd, read[2])
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // pipes hold nothing that closing could lose
	}
}

func (p *Process) wait(cmd *exec.Cmd, stderr *os.File) {
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(&p.stderr, stderr) // ends with an error when the pipe is closed below
		close(drained)
	}()
	p.err = cmd.Wait()
	p.stop()
	select {
	case <-drained:
	case <-time.After(drainTime):
	}
	closeAll(stderr)
	close(p.done)
}

// Done is closed when the program has ended and its descendants have been killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err waits for the program to end. Unless it succeeded, the error gives its exit status and the
// start of what it wrote to standard error.
func (p *Process) Err() error {
	<-p.done
	if said := text.Summary(p.stderr.String(), 300); p.err != nil && said != "" {
		return fmt.Errorf("%w: %s", p.err, said)
	}
	return p.err
}

// Kill ends the program and its descendants, waits for it, and closes the pipes. It may be repeated.
func (p *Process) Kill() {
	p.stop()
	<-p.done
	_ = p.Stdin.Close() // may be closed already
	closeAll(p.stdout)
}

// Run feeds input to a program and returns its standard output. It fails if the program does, if
// that prints more than limit bytes, or if ctx ends first.
func Run(ctx context.Context, c Command, input string, limit int) (string, error) {
	p, err := Start(c)
	if err != nil {
		return "", err
	}
	defer p.Kill()
	defer context.AfterFunc(ctx, p.Kill)()
	go func() {
		_, _ = io.WriteString(p.Stdin, input) // a program that stops reading is judged by its exit status
		_ = p.Stdin.Close()
	}()
	var out strings.Builder
	_, readErr := io.Copy(&out, io.LimitReader(p.Stdout, int64(limit)+1))
	if out.Len() > limit {
		return "", fmt.Errorf("it printed more than %d bytes", limit)
	}
	err = errors.Join(p.Err(), readErr)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", err
	}
	return out.String(), nil
}

// head keeps the first bytes written to it and drops the rest.
type head struct {
	mu   sync.Mutex
	kept []byte
}

func (h *head) Write(b []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.kept = append(h.kept, b[:min(len(b), keptStderr-len(h.kept))]...)
	return len(b), nil
}

func (h *head) String() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return string(h.kept)
}
