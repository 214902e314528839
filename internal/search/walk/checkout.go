package walk

import (
	"path/filepath"
	"strings"
)

// The stores whose presence makes a folder the top of a checkout that follows .gitignore files.
const (
	gitStore     = ".git"
	jujutsuStore = ".jj"
)

// MarksCheckout reports whether an entry of that name bears on its folder's [Checkout].
func MarksCheckout(name string) bool { return name == gitStore || name == jujutsuStore }

// Checkout is what version control makes of a folder. It is zero for one that is not the top of a checkout.
type Checkout struct {
	IsTop bool
	// Linked marks a further checkout of a repository that is elsewhere: a linked worktree of git, or
	// a workspace that was added to Jujutsu's. A submodule is none.
	Linked bool
	// exclude is the repository's info/exclude.
	exclude ignoreFile
}

// ReadCheckout examines dir, whose absolute path is given.
func ReadCheckout(dir Dir, abs string) (checkout Checkout) {
	if store, err := dir.OpenDir(jujutsuStore); err == nil {
		repo, err := store.Stat("repo")
		store.Close()
		checkout = Checkout{IsTop: true, Linked: err == nil && repo.Kind == Regular}
	}
	info, err := dir.Stat(gitStore)
	if err != nil {
		return checkout
	}
	checkout.IsTop = true
	if info.Kind != Regular {
		checkout.exclude = readBelow(dir, gitStore, "info", "exclude")
		return checkout
	}
	// A worktree and a submodule have a file that names their store. See gitrepository-layout(5).
	named, ok := strings.CutPrefix(readBelow(dir, gitStore).text, "gitdir: ")
	if !ok {
		return checkout
	}
	store, linked := commonStore(resolveFrom(abs, named))
	checkout.Linked = checkout.Linked || linked
	checkout.exclude = readOutside(store, "info", "exclude")
	return checkout
}

// IsLinkedCheckout reports whether the folder at an absolute path is a [Checkout] that is Linked.
func IsLinkedCheckout(abs string) bool {
	dir, err := openOutside(abs)
	if err != nil {
		return false
	}
	defer dir.Close()
	return ReadCheckout(dir, abs).Linked
}

// commonStore returns the store that holds info/exclude for a checkout with the given store, and whether that is another one.
func commonStore(store string) (common string, linked bool) {
	if named := readOutside(store, "commondir").text; named != "" {
		return resolveFrom(store, named), true
	}
	// A worktree's store may be out of reach, as in a container that mounts only the project. Then its
	// place tells: STORE/worktrees/NAME. A submodule at the path worktrees/NAME has a config of its own.
	holder := filepath.Dir(store)
	if filepath.Base(holder) == "worktrees" && readOutside(store, "config").text == "" {
		return filepath.Dir(holder), true
	}
	return store, false
}

// resolveFrom returns the absolute form of a path that git wrote as a line in a file. Of a path on
// another volume it keeps the rest, so that no repository can make Windows contact a host.
func resolveFrom(folder, line string) string {
	named := filepath.FromSlash(strings.TrimRight(line, "\r\n"))
	if filepath.IsAbs(named) {
		return filepath.Clean(filepath.VolumeName(folder) + named[len(filepath.VolumeName(named)):])
	}
	return filepath.Join(folder, named)
}

// readOutside is readBelow for a folder that need not be inside a root.
func readOutside(abs string, names ...string) ignoreFile {
	dir, err := openOutside(abs)
	if err != nil {
		return ignoreFile{}
	}
	defer dir.Close()
	return readBelow(dir, names...)
}
