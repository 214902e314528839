package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

const (
	recordingRounds = 15
	smallProject    = 2000
)

// recording compares the recording of commands to a shadow git repository, which is how other tools do it.
func (b *bench) recording() error {
	if b.tree == "" {
		return errors.New("name the unpacked Linux source with -tree, or leave this group out with -only")
	}
	header("Filewright", "Shadow git")
	small, err := b.sample(b.tree, smallProject) // which also brings the tree into the page cache
	if err != nil {
		return err
	}
	if err := b.recordIn("Linux", b.tree, recordingTargets{first: 0.5, disk: 1, idle: 1, watched: 0.1}); err != nil {
		return err
	}
	return b.recordIn("2,000 files", small, recordingTargets{})
}

// sample reads all files of a tree, and copies so many of them, in whole folders from all over it.
func (b *bench) sample(tree string, count int) (string, error) {
	folders := map[string][]string{}
	err := filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			folders[filepath.Dir(path)] = append(folders[filepath.Dir(path)], path)
			_, err = os.ReadFile(path)
		}
		return err
	})
	files := map[string]string{}
	for i, folder := range slices.Sorted(maps.Keys(folders)) {
		const everySoMany = 20
		for _, path := range folders[folder] {
			if i%everySoMany == 1 && len(files) < count && err == nil {
				var content []byte
				content, err = os.ReadFile(path)
				files[path[len(tree):]] = string(content)
			}
		}
	}
	if err != nil {
		return "", err
	}
	return b.folder(files)
}

type recordingTargets struct{ first, disk, idle, watched float64 }

// recorder is one tree, with a history and a shadow repository of its own.
type recorder struct {
	binary, tree, home, shadow string
}

func (b *bench) recordIn(name, tree string, targets recordingTargets) error {
	home, err := b.folder(nil)
	if err != nil {
		return err
	}
	r := recorder{binary: b.binary, tree: tree, home: home, shadow: filepath.Join(home, "shadow")}
	if err := r.run("", "git", "init", "--quiet", "--bare", r.shadow); err != nil {
		return err
	}
	ours, err := timed(func() error { return r.run("", r.binary, "run", "true") })
	if err != nil {
		return err
	}
	theirs, err := timed(r.gitSnapshot)
	if err != nil {
		return err
	}
	b.row(name+": the first snapshot", "s", ours.Seconds(), theirs.Seconds(), targets.first)
	b.row("Its size on disk", "MB", megabytesIn(filepath.Join(home, ".local")), megabytesIn(r.shadow), targets.disk)

	nothing := func(int) error { return nil }
	if err := b.compare("A command that changes nothing", recordingRounds, targets.idle, r.hooked(nothing), r.shadowed(nothing)); err != nil {
		return err
	}
	server, err := fixture.Start(r.command(r.binary, "serve", tree))
	if err != nil {
		return err
	}
	defer server.Kill()
	if err := b.compare("The same with a server running", recordingRounds, targets.watched, r.hooked(nothing), r.shadowed(nothing)); err != nil {
		return err
	}
	note := filepath.Join(tree, "filewright-bench.txt")
	defer os.Remove(note)
	write := func(int) error { return os.WriteFile(note, fmt.Appendln(nil, time.Now()), 0o644) }
	return b.compare("With a server, one that writes a file", recordingRounds, noTarget, r.hooked(write), r.shadowed(write))
}

// timed starts with nothing left for the disk to write.
func timed(work func() error) (time.Duration, error) {
	_ = exec.Command("sync").Run() // without it, the figure is only noisier
	start := time.Now()
	err := work()
	return time.Since(start), err
}

func (r recorder) command(words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = r.tree, fixture.Environ(r.home)
	return command
}

func (r recorder) run(input string, words ...string) error {
	command := r.command(words...)
	command.Stdin = strings.NewReader(input)
	out, err := command.CombinedOutput()
	if complains := words[0] == r.binary && len(out) > 0; err != nil || complains {
		return fmt.Errorf("%s: %v %.300s", strings.Join(words, " "), err, out) //nolint:errorlint // err may be nil
	}
	return nil
}

func (r recorder) gitSnapshot() error {
	git := []string{"git", "--git-dir", r.shadow, "--work-tree", r.tree}
	return errors.Join(r.run("", append(git, "add", "-A")...), r.run("", append(git, "write-tree")...))
}

func (r recorder) shadowed(command job) job {
	return func(round int) error { return errors.Join(r.gitSnapshot(), command(round), r.gitSnapshot()) }
}

// hooked sends the two events of Claude Code around a command.
func (r recorder) hooked(command job) job {
	return func(round int) error {
		hook := func(event string) error {
			encoded, _ := json.Marshal(fixture.Object{ // strings always encode
				"hook_event_name": event, "session_id": "bench", "prompt_id": "1", "cwd": r.tree,
				"tool_name": "Bash", "tool_use_id": fmt.Sprint(round), "tool_input": fixture.Object{"command": "true"},
			})
			return r.run(string(encoded), r.binary, "hook", "claude-code")
		}
		return errors.Join(hook("PreToolUse"), command(round), hook("PostToolUse"))
	}
}

// megabytesIn counts whole blocks, as du does.
func megabytesIn(dir string) (total float64) {
	const block = 4096
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error { // nothing else uses the folder
		if err == nil {
			total += float64((info.Size()+block-1)/block*block) / 1e6
		}
		return nil
	})
	return total
}
