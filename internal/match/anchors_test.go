package match

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
)

func TestAnchorsKeepAHunkInItsBlock(t *testing.T) {
	const (
		funcs   = "func A() {\n\tx = 1\n}\n\nfunc B() {\n\tx = 2\n}\n"
		classes = "class A:\n    def f():\n        return 1\n\nclass B:\n    def f():\n        return 1\n"
		keys    = "web:\n  port: 45\ndb:\n  timeout: 60\n"
		ini     = "[web]\nport = 45\n[db]\ntimeout = 60\n"
	)
	landmark := func(line string) Hunk { return Hunk{Old: line + "\n", New: line + "\n", Landmark: true} }
	change := func(old, replacement string, anchors ...string) Hunk {
		return Hunk{Old: old + "\n", New: replacement + "\n", Anchors: anchors}
	}
	for _, c := range []struct {
		name, file, content string
		hunks               []Hunk
		code                fault.Code
		want, says          string
	}{
		{name: "sent again", file: "a.go", content: funcs, hunks: []Hunk{landmark("func A() {"), change("\tx = 2", "\tx = 1")}, code: fault.AlreadyApplied},
		{name: "only above", file: "a.go", content: funcs, hunks: []Hunk{landmark("func B() {"), change("\tx = 1", "\tx = 3")}, code: fault.NoMatch},
		{name: "in a later block", file: "a.go", content: funcs, hunks: []Hunk{landmark("func A() {"), change("\tx = 2", "\tx = 3")},
			want: strings.Replace(funcs, "2", "3", 1), says: "another block, at line 6"},
		{name: "an anchor under a landmark", file: "a.py", content: classes, want: strings.Replace(classes, "1", "2", 1),
			hunks: []Hunk{landmark("class A:"), change("        return 1", "        return 2", "def f():")}},
		{name: "the old text under another key", file: "a.yml", content: keys, hunks: []Hunk{change("  timeout: 60", "  timeout: 5", "web:")}, code: fault.NoMatch},
		{name: "the new text under another key", file: "a.yml", content: keys, hunks: []Hunk{change("  timeout: 30", "  timeout: 60", "web:")}, code: fault.NoMatch},
		{name: "than a landmark's", file: "a.yml", content: keys, hunks: []Hunk{landmark("web:"), change("  timeout: 30", "  timeout: 60")}, code: fault.NoMatch},
		{name: "in another section", file: "a.ini", content: ini, hunks: []Hunk{change("timeout = 30", "timeout = 60", "[web]")}, code: fault.NoMatch},
		{name: "under its own key", file: "a.yml", content: keys, hunks: []Hunk{change("  timeout: 30", "  timeout: 60", "db:")}, code: fault.AlreadyApplied},
		{name: "in its own section", file: "a.ini", content: ini, hunks: []Hunk{change("timeout = 30", "timeout = 60", "[db]")}, code: fault.AlreadyApplied},
	} {
		result, failures := ApplyHunks(t.Context(), c.content, c.hunks, Options{Name: c.file})
		var code fault.Code
		if len(failures) > 0 {
			code = failures[0].Err.Code
		}
		if code != c.code || result.Text != c.want || !strings.Contains(fmt.Sprint(result.Notes), c.says) {
			t.Errorf("%s: got %q, %v, %v", c.name, result.Text, result.Notes, failures)
		}
	}
}
