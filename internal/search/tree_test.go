package search

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/workspace"
)

// tree is a workspace in a temporary folder.
type tree struct {
	t   testing.TB
	dir string
	ws  *workspace.Workspace
}

// newTree makes files from a map of paths to contents. A path that ends in a slash is a folder,
// and content that starts with "-> " makes a link.
func newTree(t testing.TB, files map[string]string, deny ...string) *tree {
	t.Helper()
	tr := openTree(t, t.TempDir(), deny...)
	for name, content := range files {
		tr.write(name, content)
	}
	return tr
}

func openTree(t testing.TB, dir string, deny ...string) *tree {
	t.Helper()
	ws, err := workspace.Open(workspace.Config{Roots: []string{dir}, Deny: deny})
	must(t, err)
	return &tree{t, ws.Roots()[0].Dir, ws}
}

func (tr *tree) abs(name string) string { return filepath.Join(tr.dir, filepath.FromSlash(name)) }

func (tr *tree) write(name, content string) {
	tr.t.Helper()
	must(tr.t, os.MkdirAll(filepath.Dir(tr.abs(name)), 0o755))
	if target, isLink := strings.CutPrefix(content, "-> "); isLink {
		fixture.NeedLinks(tr.t)
		must(tr.t, os.Symlink(target, tr.abs(name)))
	} else if strings.HasSuffix(name, "/") {
		must(tr.t, os.MkdirAll(tr.abs(name), 0o755))
	} else {
		must(tr.t, os.WriteFile(tr.abs(name), []byte(content), 0o644))
	}
}

func (tr *tree) path(rel string) workspace.Path {
	return workspace.Path{Root: tr.ws.Roots()[0], Rel: rel}
}

func (tr *tree) starts(rels ...string) []workspace.Path {
	var paths []workspace.Path
	for _, rel := range rels {
		paths = append(paths, tr.path(rel))
	}
	return paths
}

// empty returns a map of empty files.
func empty(names string) map[string]string {
	files := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		files[name] = ""
	}
	return files
}

func joined(paths []workspace.Path) string {
	var names []string
	for _, path := range paths {
		names = append(names, path.Rel)
	}
	return strings.Join(names, " ")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func refused(t testing.TB, err error, code fault.Code, advice string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), advice) {
		t.Errorf("got %v, want %s with %q", err, code, advice)
	}
}
