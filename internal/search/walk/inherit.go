package walk

import (
	"path/filepath"
	"slices"
	"strings"
)

// ancestor is a folder above a root, with its ignore files.
type ancestor struct {
	// child is the name of the next folder on the way down to the root.
	child string
	files [ignoreKinds]ignoreFile
}

// readAncestors returns the folders from the top of the checkout that holds a root down to the
// root's parent. There are none if the root is that top, or is in no checkout.
func readAncestors(root string) []ancestor {
	var ancestors []ancestor
	for abs, child := root, ""; ; abs, child = filepath.Dir(abs), filepath.Base(abs) {
		folder, isTop := readAncestor(abs, child)
		if abs != root {
			ancestors = append(ancestors, folder)
		}
		if isTop {
			slices.Reverse(ancestors)
			return ancestors
		}
		if filepath.Dir(abs) == abs {
			return nil
		}
	}
}

// OuterRules returns the text of git's ignore files that count in a root and lie in none of the folders that
// a walk enters: its repository's info/exclude, and those above it. It is only good for comparing.
func OuterRules(root string) string {
	own, _ := readAncestor(root, "")
	texts := []string{own.files[fromGitExclude].text}
	for _, above := range readAncestors(root) {
		texts = append(texts, above.files[fromGitIgnore].text, above.files[fromGitExclude].text)
	}
	return strings.Join(texts, "\x00")
}

func readAncestor(abs, child string) (folder ancestor, isTop bool) {
	folder.child = child
	dir, err := openOutside(abs)
	if err != nil {
		return folder, false
	}
	defer dir.Close()
	checkout := ReadCheckout(dir, abs)
	folder.files = [ignoreKinds]ignoreFile{
		fromDotIgnore: readBelow(dir, DotIgnore), fromGitIgnore: readBelow(dir, GitIgnore), fromGitExclude: checkout.exclude,
	}
	return folder, checkout.IsTop
}

// inherit returns the rules that a root gets from its ancestors. If those ignore the root itself,
// as a home folder's repository may with "*", the root is no part of that checkout, and gets none.
func inherit(ancestors []ancestor) ignoreChains {
	var chains ignoreChains
	folder := "."
	for _, a := range ancestors {
		for kind, file := range a.files {
			chains.add(kind, folder, file.text)
		}
		folder = Join(folder, a.child)
		if chains.ignores(&Entry{Rel: folder, Name: a.child, Kind: Directory}) {
			return ignoreChains{}
		}
	}
	for _, chain := range chains {
		for ; chain != nil; chain = chain.parent {
			chain.lead = folder + "/"
		}
	}
	return chains
}
