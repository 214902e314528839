package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

const (
	searchRounds = 7
	identifiers  = 41
	// indexMemoryTarget is for the whole process, in MB.
	indexMemoryTarget = 300
)

// secretGlobs are the protected names that the Linux source has. The peers are told to leave them out too.
var secretGlobs = [...]string{"*.pem", "*.key"}

// search compares searching a large tree to ripgrep and fd, and checks that the answers are the same.
func (b *bench) search() error {
	if b.tree == "" {
		return errors.New("name the unpacked Linux source with -tree, or leave this group out with -only")
	}
	header("Filewright", "ripgrep or fd")
	for _, c := range []struct {
		name, pattern string
		flags         []string
		target        float64
	}{
		{"Scan for `PM_RESUME`", "PM_RESUME", nil, 1.25},
		{"The same in any case", "PM_RESUME", []string{"-i"}, 1.25},
		{"Scan for `[A-Z]+_RESUME`", "[A-Z]+_RESUME", nil, 1.25},
		{"Scan for four literals", "ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT", nil, 1.25},
		{"Scan with no literal", `\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}`, nil, noTarget},
	} {
		ours := slices.Concat([]string{b.binary, "grep"}, c.flags, []string{"--", c.pattern})
		if err := b.compareCommands(c.name, c.target, ours, ripgrep(c.pattern, append(c.flags, "--line-number")...)); err != nil {
			return err
		}
	}
	for _, glob := range []string{"*.rs", "*.c"} {
		fd := []string{"fd", "--hidden", "--no-require-git", "--type", "file", "--exclude", ".git", "--case-sensitive", "--glob", glob}
		if err := b.compareCommands("Find `"+glob+"`", 1, []string{b.binary, "find", glob}, fd); err != nil {
			return err
		}
	}
	return b.indexed()
}

// ripgrep is given ASCII classes, as Go has them.
func ripgrep(pattern string, flags ...string) []string {
	words := []string{"rg", "--no-config", "--hidden", "--no-require-git", "--no-unicode", "--glob", "!.git"}
	for _, glob := range secretGlobs {
		words = append(words, "--glob", "!"+glob)
	}
	return slices.Concat(words, flags, []string{"--", pattern})
}

// output runs a command in the tree. Finding nothing is no error.
func (b *bench) output(words []string) (string, error) {
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = b.tree, fixture.Environ(b.scratch)
	out, err := command.Output()
	if err != nil && command.ProcessState != nil && command.ProcessState.ExitCode() == 1 {
		err = nil
	}
	return string(out), err
}

// places returns the sorted rows of an answer, without the text that follows a path and a number.
func places(answer string) []string {
	var rows []string
	for row := range strings.Lines(answer) {
		parts := strings.SplitN(strings.TrimSpace(row), ":", 3)
		rows = append(rows, strings.Join(parts[:min(len(parts), 2)], ":"))
	}
	slices.Sort(rows)
	return rows
}

func sameAnswers(name, ours, peer string) error {
	if a, b := places(ours), places(peer); len(a) == 0 || !slices.Equal(a, b) {
		return fmt.Errorf("%s: the answers differ, or are empty: %d rows against %d", name, len(a), len(b))
	}
	return nil
}

func (b *bench) compareCommands(name string, target float64, ours, peer []string) error {
	var answers [2]string
	running := func(i int, words []string) job {
		return func(int) (err error) {
			answers[i], err = b.output(words)
			return err
		}
	}
	if err := b.compare(name, searchRounds, target, running(0, ours), running(1, peer)); err != nil {
		return err
	}
	return sameAnswers(name, answers[0], answers[1])
}

// sampleIdentifiers takes one identifier from each of some C files, at random but the same on every run.
func (b *bench) sampleIdentifiers() ([]string, error) {
	listing, err := b.output([]string{b.binary, "find", "*.c"})
	if err != nil || listing == "" {
		return nil, errors.Join(err, errors.New("the tree shows no C files; remove the /* rule from its .gitignore"))
	}
	files, identifier := strings.Fields(listing), regexp.MustCompile(`\b[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)+\b`)
	random := rand.New(rand.NewPCG(6, 1))
	var sample []string
	for len(sample) < identifiers {
		source, err := os.ReadFile(filepath.Join(b.tree, files[random.IntN(len(files))]))
		if err != nil {
			return nil, err
		}
		if names := slices.Compact(slices.Sorted(slices.Values(identifier.FindAllString(string(source), -1)))); len(names) > 0 {
			sample = append(sample, names[random.IntN(len(names))])
		}
	}
	return sample, nil
}

// indexed times a server's default grep, once its index stands.
func (b *bench) indexed() error {
	sample, err := b.sampleIdentifiers()
	if err != nil {
		return err
	}
	s, err := b.serveDir(b.tree, "--max-output", "16MiB")
	if err != nil {
		return err
	}
	defer s.Kill()
	if err := errors.Join(s.call("grep", fixture.Object{"pattern": "PM_RESUME"}), s.awaitIdle()); err != nil {
		return err
	}
	var ours, peer []float64
	for _, name := range sample {
		var counts string
		times, err := race(1,
			func(int) error { return s.call("grep", fixture.Object{"pattern": name}) },
			func(int) (err error) {
				counts, err = b.output(ripgrep(name, "--count"))
				return err
			})
		if err != nil {
			return err
		}
		ours, peer = append(ours, milliseconds(times[0])), append(peer, milliseconds(times[1]))
		reply, err := s.Call("grep", fixture.Object{"pattern": name, "output": "count", "maxResults": 100_000})
		if err := errors.Join(err, sameAnswers(name, reply.Text, counts)); err != nil {
			return err
		}
	}
	b.row(fmt.Sprintf("With the index: median of %d identifiers", identifiers), "ms", median(ours), median(peer), 0.1)
	peak, err := s.megabytes("VmHWM")
	b.row("With the index: peak memory, against the budget", "MB", peak, indexMemoryTarget, 1)
	return err
}

// awaitIdle waits until the server has used no processor time for half a second.
func (s *served) awaitIdle() error {
	const userTime, systemTime = 13, 14 // fields of /proc/PID/stat
	for last := ""; ; time.Sleep(time.Second / 2) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Process.Process.Pid))
		if err != nil {
			return err
		}
		used := strings.Join(strings.Fields(string(stat))[userTime:systemTime+1], " ")
		if used == last {
			return nil
		}
		last = used
	}
}
