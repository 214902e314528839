package txn

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// repositoryMovedOn reports whether version control has committed, stashed, reset or switched since the crash.
// The files then show no sign of it, yet a half-made change may be in a commit or a stash.
func (s *settlement) repositoryMovedOn(record disk.Info) bool {
	if len(s.record.Entries) == 0 {
		return false
	}
	crashed := record.ModTime
	if record.ChangeTime.After(crashed) {
		crashed = record.ChangeTime
	}
	seen := map[history.Path]bool{}
	for _, dir := range s.record.Locks {
		for ; !seen[dir]; dir = folderOf(dir) {
			seen[dir] = true
			if lastMoveOfCheckout(string(dir)).After(crashed) {
				return true
			}
		}
	}
	return false
}

// lastMoveOfCheckout returns when the checkout whose top is dir last wrote one of the entries that a
// commit writes, and a look at its status does not. It is zero if dir is no such folder.
func lastMoveOfCheckout(dir string) (last time.Time) {
	git := gitStoreOf(dir)
	for _, witness := range [...]string{
		filepath.Join(git, "logs", "HEAD"),
		// A repository may keep no such log, or keep it in tables.
		filepath.Join(git, "HEAD"), filepath.Join(git, "ORIG_HEAD"), filepath.Join(git, "COMMIT_EDITMSG"),
		filepath.Join(git, "reftable", "tables.list"),
		filepath.Join(dir, ".hg", "store", "00changelog.i"),
		// Any command of Jujutsu's commits the files as they are.
		filepath.Join(dir, ".jj", "working_copy", "checkout"),
	} {
		if info, _ := lookAt(witness); info.ModTime.After(last) { // what cannot be looked at shows no move
			last = info.ModTime
		}
	}
	return last
}

// gitStoreOf returns where git would keep the data of a checkout whose top is dir.
func gitStoreOf(dir string) string {
	const longestPointer = 8 << 10
	store := filepath.Join(dir, ".git")
	// In a linked worktree or a submodule, .git is a file that says where the real one is.
	pointer, err := disk.ReadSmall(store, longestPointer)
	if err != nil {
		return store
	}
	store = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
	if filepath.IsAbs(store) {
		return store
	}
	return filepath.Join(dir, store)
}
