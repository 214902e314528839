package walk

import (
	"path/filepath"
	"strings"
)

// ReadHead describes git's HEAD in the checkout that holds a folder, as "main at 1a2b3c4" or "1a2b3c4".
// It returns "" outside a checkout, and where the references are kept in a reftable. See gitrepository-layout(5).
func ReadHead(abs string) string {
	store := gitStoreAbove(abs)
	if store == "" {
		return ""
	}
	head := strings.TrimSpace(readOutside(store, "HEAD").text)
	reference, isBranch := strings.CutPrefix(head, "ref: ")
	if !isBranch {
		return abbreviate(head)
	}
	if !filepath.IsLocal(reference) || reference == "refs/heads/.invalid" {
		return ""
	}
	common, _ := commonStore(store)
	commit := strings.TrimSpace(readOutside(common, strings.Split(reference, "/")...).text)
	if commit == "" {
		commit = packedCommit(common, reference)
	}
	branch := strings.TrimPrefix(reference, "refs/heads/")
	if commit == "" {
		return branch
	}
	return branch + " at " + abbreviate(commit)
}

// gitStoreAbove returns the store of the innermost checkout that holds a folder, or "".
func gitStoreAbove(abs string) string {
	for ; ; abs = filepath.Dir(abs) {
		if named, ok := strings.CutPrefix(readOutside(abs, gitStore).text, "gitdir: "); ok {
			return resolveFrom(abs, named)
		}
		if readOutside(abs, gitStore, "HEAD").text != "" {
			return filepath.Join(abs, gitStore)
		}
		if filepath.Dir(abs) == abs {
			return ""
		}
	}
}

// packedCommit looks a reference up in packed-refs, whose lines are a commit, a space and a name.
func packedCommit(store, reference string) string {
	above, _, found := strings.Cut(readOutside(store, "packed-refs").text, " "+reference+"\n")
	if !found {
		return ""
	}
	return above[strings.LastIndexByte(above, '\n')+1:]
}

func abbreviate(commit string) string { return commit[:min(len(commit), 7)] }
