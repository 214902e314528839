package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// job is something to time. It gets the number of the round.
type job func(round int) error

// race runs the jobs in turn, so that they share whatever else the machine is doing, and returns the
// median time of each. A tenth of the rounds more come first, to warm up.
func race(rounds int, jobs ...job) ([]time.Duration, error) {
	warmUp := rounds/10 + 1
	times := make([][]time.Duration, len(jobs))
	for round := range warmUp + rounds {
		for i, run := range jobs {
			start := time.Now()
			if err := run(round); err != nil {
				return nil, err
			}
			if round >= warmUp {
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i := range jobs {
		medians[i] = median(times[i])
	}
	return medians, nil
}

func median[T time.Duration | float64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

func header(ours, peer string) {
	fmt.Printf("| Measure | %s | %s | Ratio | Target |\n|---|--:|--:|--:|---|\n", ours, peer)
}

// noTarget marks a figure that is only reported.
const noTarget = 0

func (b *bench) row(name, unit string, ours, peer, target float64) {
	verdict := ""
	if target != noTarget {
		verdict = fmt.Sprintf("at most %.3g", target)
		if ours/peer > target {
			verdict += ": **missed**"
			b.missed++
		}
	}
	fmt.Printf("| %s | %s %s | %s %s | %.2f | %s |\n", name, figure(ours), unit, figure(peer), unit, ours/peer, verdict)
}

func figure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

// compare races two jobs and prints their row.
func (b *bench) compare(name string, rounds int, target float64, ours, peer job) error {
	times, err := race(rounds, ours, peer)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	b.row(name, "ms", milliseconds(times[0]), milliseconds(times[1]), target)
	return nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// folder returns a new folder with the files in it.
func (b *bench) folder(files map[string]string) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	for name, content := range files {
		if path := filepath.Join(dir, name); err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o755)
			if err == nil {
				err = os.WriteFile(path, []byte(content), 0o644)
			}
		}
	}
	return dir, err
}

// filewright returns a command with a home of its own, and so an empty history.
func (b *bench) filewright(args ...string) (*exec.Cmd, error) {
	home, err := b.folder(nil)
	command := exec.Command(b.binary, args...)
	command.Env = fixture.Environ(home)
	return command, err
}

// served is a server with a folder of its own.
type served struct {
	*fixture.Client
	dir string
}

func (b *bench) serve(files map[string]string, flags ...string) (*served, error) {
	dir, err := b.folder(files)
	if err != nil {
		return nil, err
	}
	return b.serveDir(dir, flags...)
}

func (b *bench) serveDir(dir string, flags ...string) (*served, error) {
	command, err := b.filewright(append([]string{"serve", dir}, flags...)...)
	if err != nil {
		return nil, err
	}
	client, err := fixture.Start(command)
	return &served{client, dir}, err
}

// call fails unless the tool succeeds. It does not decode the result, which would be the client's time.
func (s *served) call(tool string, arguments fixture.Object) error {
	message, err := s.Request("tools/call", fixture.Object{"name": tool, "arguments": arguments})
	if err == nil && (message.Error != nil || strings.Contains(string(message.Result), `"isError":true`)) {
		return fmt.Errorf("%s failed: %v %.300s", tool, message.Error, message.Result)
	}
	return err
}

// megabytes returns a field of the process's status, such as VmRSS.
func (s *served) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
