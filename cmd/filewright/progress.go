package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	// progressAfter is how long work may take before it shows progress.
	progressAfter = time.Second
	progressEvery = 100 * time.Millisecond
)

// progressLine keeps one line on a terminal up to date while long work is under way, such as
// "Writing: 1200 of 12800 (3s)". It is wiped before anything else is printed. A pipe gets nothing.
type progressLine struct {
	screen *screen
	after  time.Duration

	mu          sync.Mutex
	stage       string
	done, total int
	timer       *time.Timer // nil while paused
	started     time.Time
	width       int // of what is on the screen
}

// report is the shell's filewright.Options.Progress.
func (p *progressLine) report(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage, p.done, p.total = stage, done, total
}

// searched is the shell's tools.Env.Progress.
func (p *progressLine) searched(files int) { p.report("Searching", files, 0) }

// resume starts the clock.
func (p *progressLine) resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.screen.terminal && p.timer == nil {
		p.started, p.timer = time.Now(), time.AfterFunc(p.after, p.draw)
	}
}

// pause wipes the line, and keeps it away until resume.
func (p *progressLine) pause() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Stop()
	p.timer, p.stage = nil, ""
	if p.width > 0 {
		p.overwrite("")
	}
}

func (p *progressLine) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	line := p.stage
	switch {
	case p.stage == "":
		line = "Working"
	case p.total > 1:
		line += fmt.Sprintf(": %d of %d", p.done, p.total)
	case p.total == 0 && p.done > 0:
		line += fmt.Sprintf(": %d", p.done)
	}
	p.overwrite(fmt.Sprintf("%s (%s)", line, time.Since(p.started).Truncate(time.Second)))
	p.timer.Reset(progressEvery)
}

// overwrite needs no escape codes. It leaves the cursor at the line's start, so that a log line covers it.
func (p *progressLine) overwrite(line string) {
	padding := strings.Repeat(" ", max(p.width-len(line), 0))
	_, _ = io.WriteString(p.screen.out, line+padding+"\r") // the reply will meet the same failure
	p.width = len(line)
}
