package main

import (
	"strings"
	"testing"
	"time"
)

// lines passes on each write, for as long as there is room.
type lines chan string

func (l lines) Write(p []byte) (int, error) {
	select {
	case l <- string(p):
	default:
	}
	return len(p), nil
}

func TestProgressShowsOnATerminalAndIsWiped(t *testing.T) {
	out := make(lines, 1000)
	p := &progressLine{screen: &screen{out: out, terminal: true}}
	p.report("Writing", 3, 10)
	p.resume()
	last := <-out
	expectContains(t, last, "Writing: 3 of 10 (", "s)\r")
	p.pause()
	for len(out) > 0 {
		last = <-out
	}
	if strings.TrimLeft(last, " ") != "\r" || len(last) <= len("Writing: 3 of 10") {
		t.Fatalf("the last write is %q", last)
	}
}

func TestProgressStaysOutOfPipesAndQuickWork(t *testing.T) {
	out := make(lines, 1000)
	for _, p := range []*progressLine{{screen: &screen{out: out}}, {screen: &screen{out: out, terminal: true}, after: time.Hour}} {
		p.resume()
		time.Sleep(10 * time.Millisecond)
		p.pause()
	}
	if len(out) > 0 {
		t.Fatalf("got %q", <-out)
	}
}
