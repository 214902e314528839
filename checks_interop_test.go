//go:build interop

package filewright_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestLanguageServersReportNewErrors(t *testing.T) {
	for server, c := range map[string]struct {
		tree         fixture.Tree
		file, caller string
	}{
		"gopls": {fixture.Tree{
			"go.mod":  "module example.com/m\n\ngo 1.22\n",
			"lib.go":  "package main\n\nfunc double(n int) int {\n\treturn n * 2\n}\n",
			"main.go": "package main\n\nfunc main() {\n\tprintln(double(1))\n}\n",
		}, "lib.go", "main.go"},
		"pyright": {fixture.Tree{
			"lib.py":  "def double(n):\n    return n * 2\n",
			"main.py": "from lib import double\n\nprint(double(1))\n",
		}, "lib.py", "main.py"},
	} {
		t.Run(server, func(t *testing.T) {
			w := open(t, fixture.Dir(t, c.tree), filewright.Options{LSP: true})
			for _, step := range []struct{ old, new, path, word string }{
				{"n * 2", "n * factor", c.file, "factor"},
				{"n * factor", "n * 2", "", ""},
				{"double", "twice", c.caller, "double"},
			} {
				change, err := w.Edit(t.Context(), replacing(c.file, step.old, step.new))
				fixture.Must(t, err)
				got := fmt.Sprint(change.Problems)
				if step.path == "" && got != "[]" || !strings.HasPrefix(got, "["+step.path) || !strings.Contains(got, step.word) {
					t.Errorf("after %q: got %s with the notes %q", step.new, got, change.Notes)
				}
			}
		})
	}
}

func TestPrettierFormatsAnEdit(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a.js": "const a = 1;\r\n"})
	_, err := open(t, dir, filewright.Options{Autoformat: true}).Edit(t.Context(), replacing("a.js", "1;", "{b:'c'}\nf( a )"))
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"a.js": "const a = { b: \"c\" };\r\nf(a);\r\n"})
}
