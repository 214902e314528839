package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// runIn runs commands in a folder, one after the other.
func runIn(dir string, commands ...[]string) error {
	for _, words := range commands {
		command := exec.Command(words[0], words[1:]...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %.300s", words[0], err, out)
		}
	}
	return nil
}

var syncAll = []string{"sync", "-f", "."}

// goSource returns a new folder whose folder src is a synced copy of the Go toolchain's source.
func (b *bench) goSource() (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return "", err
	}
	dir, err := b.folder(nil)
	if err != nil {
		return "", err
	}
	source := filepath.Join(strings.TrimSpace(string(root)), "src") + "/."
	return dir, runIn(dir, []string{"cp", "-a", source, "src"}, []string{"chmod", "-R", "u+w", "src"}, syncAll)
}

// replaceInTree renames functions in about 1,300 files. Each side has to find them first.
func (b *bench) replaceInTree() error {
	const script = `grep -rlIZF --include='*.go' "$1" src | xargs -0 sed -i "s/$1/$2/g"`
	names := func(round int) (string, string) {
		both := [...]string{"printf(", "printg("}
		return both[round%2], both[1-round%2]
	}
	ours, err := b.goSource()
	if err != nil {
		return err
	}
	theirs, err := b.goSource()
	if err != nil {
		return err
	}
	s, err := b.serveDir(ours)
	if err != nil {
		return err
	}
	defer s.Kill()
	return b.compare("Replace in about 1,300 files of Go's source, against `grep -l`, `sed -i` and `sync -f`", 3, 2,
		func(round int) error {
			old, fresh := names(round)
			return s.call("replace_in_files", fixture.Object{"pattern": old, "replacement": fresh, "literal": true, "glob": "*.go"})
		},
		func(round int) error {
			old, fresh := names(round)
			return runIn(theirs, []string{"sh", "-c", script, "sh", old, fresh}, syncAll)
		})
}

// deleteTree has a copy for its peer, since a deletion that can be undone must keep all content.
func (b *bench) deleteTree() error {
	dir, err := b.goSource()
	if err != nil {
		return err
	}
	s, err := b.serveDir(dir)
	if err != nil {
		return err
	}
	defer s.Kill()
	times, err := race(3,
		func(round int) error {
			return runIn(dir, []string{"cp", "-a", "src", fmt.Sprint("copy", round)}, syncAll)
		},
		func(int) error { return s.call("delete_file", fixture.Object{"path": "src", "recursive": true}) },
		func(int) error { return s.call("undo", fixture.Object{}) },
	)
	if err != nil {
		return err
	}
	b.row("Delete Go's source, against `cp -a` and `sync -f`", "ms", milliseconds(times[1]), milliseconds(times[0]), 2)
	b.row("Undo that, against the same", "ms", milliseconds(times[2]), milliseconds(times[0]), 2)
	return nil
}

// mergingUndo reverts an edit of every hundredth line, after another program has changed both ends of the file.
// A fresh process does it, so that the peak of its memory is the undo's.
func (b *bench) mergingUndo() error {
	const lines, allowedMilliseconds, allowedMegabytes = 370_000, 2000, 200
	state, err := b.folder(nil)
	if err != nil {
		return err
	}
	editor, err := b.serve(map[string]string{"large.txt": plainText(lines)}, "--state-dir", state)
	if err != nil {
		return err
	}
	defer editor.Kill()
	edit := fixture.Object{"oldText": "00 of a plain", "newText": "00 of an edited", "replaceAll": true}
	if err := editor.call("edit_file", fixture.Object{"path": "large.txt", "edits": []fixture.Object{edit}}); err != nil {
		return err
	}
	path := filepath.Join(editor.dir, "large.txt")
	edited, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte("A new first line.\n"+string(edited)+"A new last line.\n"), 0o644); err != nil {
		return err
	}
	ids, err := filepath.Glob(filepath.Join(state, "v1", "changes", "*", "*"))
	if err != nil || len(ids) != 1 {
		return fmt.Errorf("the history holds %q", ids)
	}
	s, err := b.serveDir(editor.dir, "--state-dir", state)
	if err != nil {
		return err
	}
	defer s.Kill()
	start := time.Now()
	if err := s.call("undo", fixture.Object{"id": filepath.Base(ids[0])}); err != nil {
		return err
	}
	b.row("A merging undo in a 22 MB file, against the time allowed", "ms", milliseconds(time.Since(start)), allowedMilliseconds, 1)
	peak, err := s.megabytes("VmHWM")
	b.row("Its peak memory, against that allowed", "MB", peak, allowedMegabytes, 1)
	return err
}
