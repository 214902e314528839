package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// workspace is a real folder with a pool on it. Files with "secret" in their name are not visible.
type workspace struct {
	*testing.T
	root string
	pool *Pool
}

func newWorkspace(t *testing.T, files map[string]string, custom ...ServerConfig) workspace {
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := workspace{T: t, root: filepath.Join(base, "my é+project")}
	for name, content := range files {
		w.write(name, content)
	}
	w.pool = NewPool([]string{w.root}, custom, func(path string) bool { return !strings.Contains(filepath.Base(path), "secret") })
	w.pool.deadline = 40 * time.Second
	t.Cleanup(w.pool.Close)
	return w
}

func (w workspace) write(name, content string) Change {
	path := filepath.Join(w.root, name)
	before, err := os.ReadFile(path)
	change := Change{Path: path, Before: string(before), After: content, Created: err != nil}
	err = os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(content), 0o644)
	}
	if err != nil {
		w.Error(err)
	}
	return change
}

func (w workspace) replace(name, old, replacement string) Change {
	content, _ := os.ReadFile(filepath.Join(w.root, name))
	if !strings.Contains(string(content), old) {
		w.Errorf("%s lacks %q", name, old)
	}
	return w.write(name, strings.Replace(string(content), old, replacement, 1))
}

func (w workspace) remove(name string) Change {
	change := w.write(name, "")
	if err := os.Remove(change.Path); err != nil {
		w.Error(err)
	}
	change.Deleted = true
	return change
}

// expect diagnoses changes, and wants exactly the given "name:line:column" places and no note.
func (w workspace) expect(want string, changes ...Change) Report {
	w.Helper()
	began := time.Now()
	report := w.pool.Diagnose(w.Context(), changes)
	w.Log(time.Since(began).Round(time.Millisecond))
	var places []string
	for _, d := range report.Diagnostics {
		name, _ := filepath.Rel(w.root, d.Path)
		places = append(places, fmt.Sprintf("%s:%d:%d", filepath.ToSlash(name), d.Line, d.Column))
	}
	if got := strings.Join(places, " "); got != want || len(report.Notes) > 0 {
		w.Errorf("got %q, want %q\n%+v", got, want, report)
	}
	return report
}
