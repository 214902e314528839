//go:build interop

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture/browser"
)

// reviewCase is a tree, and what one conversation does to it.
type reviewCase struct {
	name   string
	files  map[string]string
	change func(ctx context.Context, w *filewright.Workspace) error
}

func reviewCases() []reviewCase {
	const unit = "func step%d(limit int) int {\n\ttotal := 0\n\tfor i := range limit {\n\t\tif i > 2 {\n\t\t\ttotal += %s\n\t\t}\n\t}\n\treturn total\n}\n\n"
	small, many := generated("package main\n\n", unit, 200), map[string]string{}
	for i := range 2000 {
		many[fmt.Sprintf("part%d/file%d.go", i/50, i)] = strings.ReplaceAll(small, "step", fmt.Sprintf("step%d_", i))
	}
	edits := func(files map[string]string, perChange int) func(context.Context, *filewright.Workspace) error {
		return func(ctx context.Context, w *filewright.Workspace) error {
			var batch []filewright.Edit
			for name := range files {
				batch = append(batch, filewright.Edit{Path: name, Old: marker(0), New: marker(1)})
				if len(batch) < perChange {
					continue
				}
				if _, err := w.Edit(ctx, filewright.EditRequest{Path: name, Edits: batch}); err != nil {
					return err
				}
				batch = nil
			}
			return nil
		}
	}
	rewrite := func(name, content, old, replacement string) reviewCase {
		return reviewCase{name, map[string]string{"large.go": content}, func(ctx context.Context, w *filewright.Workspace) error {
			_, err := w.Write(ctx, filewright.WriteRequest{Path: "large.go", Content: strings.ReplaceAll(content, old, replacement)})
			return err
		}}
	}
	one := map[string]string{"small.go": small}
	return []reviewCase{
		{"One edit", one, edits(one, 1)},
		{"2,000 files in 2 changes", many, edits(many, 1000)},
		{"2,000 files in 2,000 changes", many, edits(many, 1)},
		rewrite("A diff of 100,000 lines in one hunk", generated("package main\n", "var setting%d = %s\n", 50_000), "var ", "const "),
		rewrite("A diff of 100,000 lines in 11,000 hunks", generated("package main\n\n", unit, 112_000), "+=", "-="),
	}
}

// stopwatch runs before the page, and takes the time at which its first changed line has been drawn: a task
// that is queued in a frame runs after that frame. Asking from outside would add whatever the page does next.
const stopwatch = `window.firstScreen = new Promise((resolve, reject) => {
	const observer = new MutationObserver(() => {
		if (!document.querySelector(".card:first-child :is(.added, .removed)")) return;
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
	});
	observer.observe(document, { childList: true, subtree: true });
	setTimeout(() => reject(new Error("the page shows no changed line")), 60000);
})`

// review times the page from the start of "filewright review" until a browser that was already running has
// drawn the first changed line.
func (b *bench) review() error {
	const rounds, limit = 5, time.Second
	tab, stop, err := browser.Start(context.Background())
	if err != nil {
		return err
	}
	defer stop()
	if _, err := chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: stopwatch}); err != nil {
		return err
	}
	header("First screen", "Limit")
	for _, c := range reviewCases() {
		dir, state, err := b.recorded(c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		var times []time.Duration
		for range rounds {
			taken, err := b.firstScreen(tab, dir, state)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			times = append(times, taken)
		}
		b.row(c.name, "ms", milliseconds(median(times)), milliseconds(limit), 1)
	}
	return nil
}

// recorded makes a case's tree and its changes, and returns that folder and the state folder.
func (b *bench) recorded(c reviewCase) (dir, state string, err error) {
	dir, err = b.folder(c.files)
	if err != nil {
		return "", "", err
	}
	state = filepath.Join(b.scratch, "state-"+filepath.Base(dir))
	w, err := filewright.Open([]string{dir}, filewright.Options{StateDir: state})
	if err != nil {
		return "", "", err
	}
	err = c.change(filewright.WithOrigin(context.Background(), filewright.Origin{Client: "bench", Conversation: "c", Turn: "t"}), w)
	return dir, state, errors.Join(err, w.Close())
}

func (b *bench) firstScreen(tab context.Context, dir, state string) (time.Duration, error) {
	command, err := b.filewright("review", "--no-open", "--root", dir, "--state-dir", state)
	if err != nil {
		return 0, err
	}
	// After each navigation the browser starts a spare process, which would share the cores with this round.
	time.Sleep(time.Second)
	begun := time.Now()
	address, err := firstLine(command)
	if err != nil {
		return 0, err
	}
	defer func() { _, _ = command.Process.Kill(), command.Wait() }() // it has nothing to finish
	if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
		return 0, err
	}
	drawn, err := chromedp.Run(tab, chromedp.Evaluate[int64]("firstScreen", chromedp.EvalAwaitPromise))
	if err != nil {
		return 0, err
	}
	return time.UnixMilli(drawn).Sub(begun), chromedp.Do(tab, chromedp.Navigate("about:blank"))
}

// firstLine starts a command, and returns the first line of its output.
func firstLine(command *exec.Cmd) (string, error) {
	output, err := command.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := command.Start(); err != nil {
		return "", err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	return strings.TrimSpace(line), err
}
