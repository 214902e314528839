package check

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/lang"
)

//go:embed python_worker.py
var pythonWorkerSource string

// pythonIdle is how long an unused worker lives, and how long one that would not start is left alone.
const pythonIdle = time.Minute

// pythonWorker keeps one isolated interpreter warm, since starting it costs far more than a check.
type pythonWorker struct {
	roots []string
	idle  time.Duration
	// turn is held while the fields below are used. Unlike a mutex, the wait for it can time out.
	turn    chan struct{}
	process *child.Process
	answers *bufio.Reader
	timer   *time.Timer
	retryAt time.Time
	closed  bool
}

type pythonAnswer struct {
	minor, line, column int
	message             string
}

func newPythonWorker(roots []string) pythonWorker {
	return pythonWorker{roots: roots, idle: pythonIdle, turn: make(chan struct{}, 1)}
}

// findPython returns the interpreter to use. Unless the developer tools are installed, the python3
// that comes with macOS only opens a dialog that offers them.
func findPython(roots []string) (string, error) {
	if runtime.GOOS == "windows" {
		// The usual installer makes no python3, and that name is left to a stub that offers the Store.
		if path, err := child.Find(roots, "python"); err == nil {
			return path, nil
		}
	}
	path, err := child.Find(roots, "python3")
	if runtime.GOOS != "darwin" || path != "/usr/bin/python3" {
		return path, err
	}
	for _, tools := range []string{"/Library/Developer/CommandLineTools", "/Applications/Xcode.app"} {
		if _, err := os.Stat(tools); err == nil {
			return path, nil
		}
	}
	return "", errors.New("python3 needs Apple's command line tools")
}

// Programs returns the outside programs that the checker would use.
func (c *Checker) Programs() []child.Program {
	path, err := findPython(c.roots)
	return []child.Program{{Name: "python3", Path: path, Err: err, Extensions: lang.Extensions(lang.Python)}}
}

func (w *pythonWorker) parse(ctx context.Context, src string) ([]flaw, error) {
	answer, err := w.ask(ctx, src)
	switch {
	case strings.HasPrefix(answer.message, "too many "):
		return nil, errTooDeep
	case answer.line == 0:
		return nil, err
	}
	offset := offsetOf(src, answer.line, answer.column)
	_, line := lineAround(src, offset)
	if isMagic := strings.IndexAny(strings.TrimSpace(line), "%!") == 0; isMagic && strings.Contains(src, "# %%") {
		return nil, nil // a notebook kept as a script
	}
	for _, feature := range pythonFeatures() {
		if answer.minor < feature.since && feature.pattern.MatchString(line+"\n"+answer.message) {
			return nil, fmt.Errorf("line %d may need Python 3.%d, and python3 is 3.%d", answer.line, feature.since, answer.minor)
		}
	}
	return []flaw{{offset, answer.message}}, nil
}

type pythonFeature struct {
	since int
	// pattern is tried on the line at which an older Python fails, an LF, and its message.
	pattern *regexp.Regexp
}

var pythonFeatures = sync.OnceValue(func() []pythonFeature {
	return []pythonFeature{
		{8, regexp.MustCompile(`:=|, */ *[,)]`)},
		{10, regexp.MustCompile(`^\s*match\b.*[:(]\s*(#.*)?\n|\bas \w+ *[,)]`)},
		{11, regexp.MustCompile(`^\s*except\s*\*|\[(.*, *)?\*\w|\*\w+: *\*`)},
		{12, regexp.MustCompile(`^\s*(type \w+\s*[\[=]|(async def|def|class) \w+\s*\[)`)},
		// An f-string whose expression holds its own quote, a backslash, a comment or a line break.
		{12, regexp.MustCompile(`(?i)\br?fr?("(\\.|[^"\n])*\{[^}"\n]*(".*(\}|[(\[]\s*\n)|[(\[{]?\s*\n)|'(\\.|[^'\n])*\{[^}'\n]*('.*(\}|[(\[]\s*\n)|[(\[{]?\s*\n))|\nf-string.* cannot include`)},
		{13, regexp.MustCompile(`^\s*(type|async def|def|class) \w+\s*\[[^\]\n]*=`)},
		{14, regexp.MustCompile(`(?i)(^|[\s(\[{,=:+])(r?t|tr)["']|^\s*except\*? [\w.]+(, *[\w.]+)+:`)},
		{15, regexp.MustCompile(`^\s*lazy (import|from) |unpacking cannot be used in .*comprehension`)},
	}
})

// ask has the worker compile src. Where no Python works, the answer is empty.
func (w *pythonWorker) ask(ctx context.Context, src string) (pythonAnswer, error) {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return pythonAnswer{}, ctx.Err()
	}
	if w.process != nil {
		answer, err := w.exchange(ctx, src)
		if err == nil || ctx.Err() != nil {
			return answer, err
		}
		// It may have died while idle, so a new one gets a try.
	}
	if !w.start() {
		return pythonAnswer{}, nil
	}
	answer, err := w.exchange(ctx, src)
	if err != nil && ctx.Err() == nil && len(src) < minExcerptFile {
		// So small a text is not to blame.
		w.retryAt = time.Now().Add(w.idle)
	}
	return answer, err
}

func (w *pythonWorker) start() bool {
	if w.closed || time.Now().Before(w.retryAt) {
		return false
	}
	path, err := findPython(w.roots)
	if err == nil {
		// -I and -S keep out the environment, the working directory and every installed package.
		w.process, err = child.Start(child.Command{Roots: w.roots, Args: []string{path, "-I", "-S", "-c", pythonWorkerSource}})
	}
	if err != nil {
		w.retryAt = time.Now().Add(w.idle)
		return false
	}
	w.answers = bufio.NewReaderSize(w.process.Stdout, 64<<10)
	w.timer = time.AfterFunc(w.idle, func() {
		w.turn <- struct{}{}
		defer func() { <-w.turn }()
		w.stop()
	})
	return true
}

// exchange sends one request. On any failure it stops the worker, whose answers would be out of step.
func (w *pythonWorker) exchange(ctx context.Context, src string) (pythonAnswer, error) {
	w.timer.Stop()
	keep := context.AfterFunc(ctx, w.process.Kill)
	var answer pythonAnswer
	var line []byte
	_, err := fmt.Fprintf(w.process.Stdin, "%d\n%s", len(src), src)
	if err == nil {
		line, err = w.answers.ReadSlice('\n')
	}
	rest := bytes.NewBuffer(line)
	if err == nil {
		_, err = fmt.Fscan(rest, &answer.minor, &answer.line, &answer.column)
	}
	if keep() && err == nil {
		answer.message = strings.TrimSpace(rest.String())
		w.timer.Reset(w.idle)
		return answer, nil
	}
	w.stop()
	return pythonAnswer{}, errors.New("python3 failed")
}

func (w *pythonWorker) stop() {
	if w.process != nil {
		w.timer.Stop()
		w.process.Kill()
		w.process, w.answers = nil, nil
	}
}

func (w *pythonWorker) close() {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	w.closed = true
	w.stop()
}
