package search

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

// seen returns the files that a search of the given starts sees.
func (tr *tree) seen(starts ...string) Found {
	tr.t.Helper()
	found, err := Find(tr.t.Context(), FindQuery{Starts: tr.starts(starts...), Pattern: "*", MaxResults: maxPage})
	must(tr.t, err)
	return found
}

// newCheckouts has git make a repository with a submodule, a repository of its own and a linked
// worktree inside it, and another linked worktree beside it. No file is tracked, so that git lists
// what the ignore files allow and nothing else.
func newCheckouts(t *testing.T) *tree {
	tr := newTree(t, empty("main/src/ library/"))
	git := func(dir string, args ...string) {
		fixture.Git(t, tr.abs(dir), "", append([]string{"-c", "protocol.file.allow=always"}, args...)...)
	}
	for _, repository := range []string{"main", "library"} {
		git(repository, "init", "-q")
		git(repository, "commit", "-q", "--allow-empty", "-m", "start")
	}
	git("main", "worktree", "add", "-q", "--detach", "src/a")
	git("main", "worktree", "add", "-q", "--detach", "../beside")
	git("main", "submodule", "add", "-q", tr.abs("library"), "src/b")
	git("main", "rm", "-q", "-f", "--cached", "src/b", ".gitmodules")
	git("main", "init", "-q", "a")
	return tr
}

// refill replaces all but git's own files by generated ones.
func (g generator) refill(tr *tree) {
	must(tr.t, filepath.WalkDir(tr.dir, func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.Name() == ".git" && e.IsDir():
			return fs.SkipDir
		case e.Name() == ".git" || e.IsDir():
			return nil
		}
		return os.Remove(name)
	}))
	rules := func() string {
		_, rules := g.ignoreFile()
		return strings.ReplaceAll(rules, "{c,log}", "log") // git has no braces
	}
	for _, top := range []string{"main/", "main/src/", "main/src/a/", "main/src/b/", "main/a/", "beside/", "beside/src/"} {
		for range 12 {
			tr.write(top+g.file(), "")
		}
		tr.write(top+".gitignore", rules())
		tr.write(top+g.folder()+".gitignore", rules())
	}
	for _, store := range []string{"main/.git", "main/.git/modules/src/b", "main/a/.git"} {
		tr.write(store+"/info/exclude", rules())
	}
}

// listedByGit returns the files below a folder that git does not ignore, with those of the
// repositories inside it, but for the one linked worktree.
func (tr *tree) listedByGit(folder string) (files []string) {
	listing := fixture.Git(tr.t, tr.dir, "", "-C", folder, "-c", "core.excludesFile=", "-c", "core.ignoreCase=false", "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		switch inside := path.Join(folder, name); {
		case name == "", inside == "main/src/a":
		case strings.HasSuffix(name, "/"):
			files = append(files, tr.listedByGit(inside)...)
		default:
			files = append(files, inside)
		}
	}
	return files
}

func TestSameFilesAsGit(t *testing.T) {
	all := newCheckouts(t)
	for seed := range 10 {
		newGenerator(seed).refill(all)
		for _, root := range []string{"main", "main/src", "main/src/a", "main/src/b", "beside", "beside/src"} {
			want := all.listedByGit(root)
			if want == nil && strings.HasSuffix(root, "/src") {
				continue // git ignores the root itself, where a search parts from it on purpose
			}
			var got []string
			for _, found := range openTree(t, all.abs(root)).seen(".").Paths {
				got = append(got, path.Join(root, found.Rel))
			}
			slices.Sort(want)
			equal(t, fmt.Sprint("seed ", seed, " with the root ", root), got, want)
		}
	}
}

func TestRulesAboveTheRoot(t *testing.T) {
	all := newTree(t, empty("app/a.js app/node_modules/b.js app/dist/c.js vendor/x/a.js vendor/x/node_modules/b.js"))
	all.write(".gitignore", "node_modules/\n/app/dist\n/vendor\n")
	app, vendored := openTree(t, all.abs("app")), openTree(t, all.abs("vendor/x"))
	equal(t, "in no repository", joined(app.seen(".").Paths), "a.js dist/c.js node_modules/b.js")
	all.write(".git/HEAD", "")
	equal(t, "in a repository", joined(app.seen(".").Paths), "a.js")
	equal(t, "a named folder", joined(app.seen("dist").Paths), "dist/c.js")
	equal(t, "an ignored root", joined(vendored.seen(".").Paths), "a.js node_modules/b.js")
}

func TestStoresAndWorktreesAreLeftOut(t *testing.T) {
	tr := newTree(t, map[string]string{
		"f": "", ".svn/pristine/f": "", "old/.hg/store/f": "", ".jj/repo/store/f": "",
		"work/one/.git": "gitdir: /not/mounted/.git/worktrees/one\n", "work/one/src/f": "",
		"work/two/.jj/repo": "../../../.jj/repo", "work/two/f": "",
		"worktrees/module/.git": "gitdir: ../../.git/modules/worktrees/module\n", "worktrees/module/f": "",
		".git/modules/worktrees/module/config": "[core]\n",
	})
	found := tr.seen(".")
	equal(t, "paths", joined(found.Paths), "f worktrees/module/f")
	equal(t, "skipped", found.Skipped, Skipped{Worktrees: 2})
	equal(t, "named", joined(tr.seen("work/one/src", "work/two").Paths), "work/one/src/f work/two/f")

	listing, err := List(t.Context(), ListQuery{Start: tr.path("work"), Depth: 3})
	must(t, err)
	one := listing.Entries[0]
	equal(t, "listed, counted and shut", []int{one.Folders, len(one.Children), listing.Skipped.Worktrees}, []int{1, 0, 2})
}
