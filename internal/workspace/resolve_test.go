package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
)

func open(t *testing.T, config Config) *Workspace {
	t.Helper()
	w, err := Open(config)
	fixture.Must(t, err)
	return w
}

// outcome is a path's name, or the code of the error.
func outcome(p Path, err error) string {
	if err != nil {
		return string(fault.From(err).Code)
	}
	return p.Name()
}

func TestResolveSpellings(t *testing.T) {
	top := fixture.Dir(t, fixture.Tree{
		"root/a.txt": "", "root/sub/b c#1.txt": "", "root/cafe\u0301.txt": "", "root/at 9\u202fAM.png": "", "root/~/x": "", "root/$REAL/": "",
		"root/two\u00a0ways": "", "root/two\u202fways": "", "root-twin/c.txt": "",
	})
	t.Setenv("HOME", top)
	t.Setenv("USERPROFILE", top)
	root := filepath.Join(top, "root")
	url := "file:///" + strings.TrimPrefix(filepath.ToSlash(root), "/")
	w := open(t, Config{Roots: []string{root}})
	cases := map[string]string{
		"a.txt": "a.txt", "./sub/../a.txt": "a.txt", ".": ".", "sub/": "sub", "new/deep/c.txt": "new/deep/c.txt", "new/../a.txt": "a.txt",
		filepath.Join(root, "a.txt"): "a.txt", "~/root/a.txt": "a.txt", "./~/x": "./~/x", `"sub/b c\0431.txt"`: "sub/b c#1.txt",
		url + "/sub/b%20c%231.txt": "sub/b c#1.txt", url + "/sub/b c#1.txt": "sub/b c#1.txt",
		"caf\u00e9.txt": "cafe\u0301.txt", "at 9 AM.png": "at 9\u202fAM.png", "two ways": "two ways",
		"..": "outside_workspace", "../root-twin/c.txt": "outside_workspace", "new/../../x": "outside_workspace", "~": "outside_workspace",
		root + "-twin": "outside_workspace", "": "invalid_argument", "a\x00b": "invalid_argument", strings.Repeat("a/", 3000): "invalid_argument",
		".filewright-tmp": "protected",
		"$HOME/x":         "invalid_argument", "${HOME}/x": "invalid_argument", "$(pwd)/x": "invalid_argument", "%APPDATA%/x": "invalid_argument", "$TMPDIR": "invalid_argument",
		"~root/x": "invalid_argument", "./$HOME/x": "./$HOME/x", "$REAL/new": "./$REAL/new", "$slug/route.tsx": "$slug/route.tsx", "~draft.txt": "~draft.txt", "sub/$HOME": "sub/$HOME",
	}
	if runtime.GOOS == "darwin" {
		delete(cases, "caf\u00e9.txt") // the file system takes either form itself
	}
	if runtime.GOOS != "windows" {
		for _, foreign := range []string{`C:\x.txt`, "c:/x.txt", `\\host\share\x`, `sub\b.txt`, "file:///C:/x.txt", "file://host/x"} {
			cases[foreign] = "invalid_argument"
		}
	}
	for name, want := range cases {
		p, err := w.Resolve(name)
		if got := outcome(p, err); got != want {
			t.Errorf("Resolve(%.60q) = %s (%v), want %s", name, got, err, want)
		}
		if err != nil {
			continue
		}
		if again, err := w.Resolve(p.String()); err != nil || again != p {
			t.Errorf("%s cannot be passed back: %v", p, err)
		}
	}
}

func TestResolveLinks(t *testing.T) {
	fixture.NeedLinks(t)
	top := fixture.Dir(t, fixture.Tree{"root/real/f": "", "root/hidden/h": "", "other/o": "", "outside/x": "", "alias": "-> root"})
	root := filepath.Join(top, "root")
	fixture.Tree{
		"file": "-> real/f", "dir": "-> real", "chain": "-> dir/../file", "absolute": "-> " + filepath.Join(root, "real"),
		"aliased": "-> " + filepath.Join(top, "alias", "real"), "dangling": "-> real/new", "real/up": "-> ..",
		"out": "-> ../outside", "out-dangling": "-> ../outside/new", "loop": "-> loop", "to-hidden": "-> hidden/h",
	}.Write(t, root)
	w := open(t, Config{Roots: []string{filepath.Join(top, "alias")}, Deny: []string{"hidden"}})
	strict := open(t, Config{Roots: []string{filepath.Join(top, "alias")}, NoFollowSymlinks: true})
	for _, c := range []struct{ name, followed, entry, strict string }{
		{"real/f", "real/f", "real/f", "real/f"},
		{filepath.Join(top, "alias", "real", "f"), "real/f", "real/f", "real/f"},
		{"file", "real/f", "file", "denied"},
		{"dir/f", "real/f", "real/f", "denied"},
		{"chain", "real/f", "chain", "denied"},
		{"absolute/f", "real/f", "real/f", "denied"},
		{"aliased/f", "real/f", "real/f", "denied"},
		{"dangling", "real/new", "dangling", "denied"},
		{"real/up/../outside/x", "outside_workspace", "outside_workspace", "denied"},
		{"out", "outside_workspace", "out", "denied"},
		{"out/x", "outside_workspace", "outside_workspace", "denied"},
		{"missing/../out/x", "outside_workspace", "outside_workspace", "denied"},
		{"out-dangling", "outside_workspace", "out-dangling", "denied"},
		{"loop", "invalid_argument", "loop", "denied"},
		{"to-hidden", "denied", "to-hidden", "denied"},
	} {
		got := [3]string{outcome(w.Resolve(c.name)), outcome(w.ResolveEntry(c.name)), outcome(strict.Resolve(c.name))}
		if want := [3]string{c.followed, c.entry, c.strict}; got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func TestResolveAmongRoots(t *testing.T) {
	one, two := fixture.Dir(t, fixture.Tree{"both": "", "first": ""}), fixture.Dir(t, fixture.Tree{"both": "", "second": ""})
	w := open(t, Config{Roots: []string{one, two}})
	for name, want := range map[string]string{
		"first": filepath.Join(one, "first"), "second": filepath.Join(two, "second"), "new": filepath.Join(one, "new"), "both": "ambiguous",
	} {
		if got := outcome(w.Resolve(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestNarrowKeepsThePolicy(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"sub/a": "", "sub/private/b": "", "top": ""})
	narrow, err := open(t, Config{Roots: []string{dir}, Deny: []string{"sub/private"}}).Narrow("sub")
	fixture.Must(t, err)
	for name, want := range map[string]string{"a": "sub/a", "../top": "outside_workspace", "private/b": "denied"} {
		if got := outcome(narrow.Resolve(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if _, err := narrow.Narrow(dir); !fault.Is(err, fault.OutsideWorkspace) {
		t.Errorf("narrowing widened the workspace: %v", err)
	}
}

func TestSuggestions(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"src/server.ts": "", "src/deep/model.py": "", "README.md": "", "plans.txt": ""})
	w := open(t, Config{Roots: []string{dir}, Deny: []string{"plans.txt"}})
	for name, want := range map[string]string{
		"src/sever.ts": "src/server.ts", "src/server.js": "src/server.ts", "srcs/server.ts": "src/server.ts", "model.py": "src/deep/model.py", "plan.txt": "", "zzz": "",
	} {
		p, err := w.Resolve(name)
		fixture.Must(t, err)
		_, got, _ := strings.Cut(strings.TrimSuffix(p.Explain(fs.ErrNotExist, "read").Error(), "?"), "Did you mean ")
		if got != want {
			t.Errorf("%s: suggested %q, want %q", name, got, want)
		}
	}
}

func TestRootMayBeMadeAgainButNotLinked(t *testing.T) {
	fixture.NeedLinks(t)
	top := fixture.Dir(t, fixture.Tree{"root/": "", "outside/": ""})
	dir := filepath.Join(top, "root")
	root := open(t, Config{Roots: []string{dir}}).Roots()[0]
	fixture.Must(t, os.Remove(dir))
	fixture.Must(t, os.Mkdir(dir, 0o755))
	handle, err := root.Open()
	fixture.Must(t, err)
	handle.Close()
	fixture.Must(t, os.Remove(dir))
	fixture.Must(t, os.Symlink("outside", dir))
	if _, err := root.Open(); !fault.Is(err, fault.OutsideWorkspace) {
		t.Errorf("got %v", err)
	}
}

func FuzzResolve(f *testing.F) {
	top := fixture.Dir(f, fixture.Tree{"root/sub/a": "", "outside/b": ""})
	root := filepath.Join(top, "root")
	w, err := Open(Config{Roots: []string{root}})
	fixture.Must(f, err)
	for _, seed := range []string{"sub/../../outside/b", "file:///%2e%2e", `"\056\056/x"`, "~/..", "file://", "sub/a/.."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if p, err := w.Resolve(name); err == nil && (!filepath.IsLocal(p.Rel) || !strings.HasPrefix(p.Abs(), root)) {
			t.Fatalf("%q resolves to %q", name, p.Abs())
		}
	})
}
