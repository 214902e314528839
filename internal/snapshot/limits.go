package snapshot

import (
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

const (
	// MaxEntries bounds the files, links and folders in a snapshot. It is what one undo can take.
	MaxEntries = 200_000
	// maxIgnoredFile is the size up to which an ignored file is covered. Git cannot bring back a .env,
	// and a larger ignored file is mostly a build's output.
	maxIgnoredFile = 1 << 20
	// maxFile bounds any file, since each change of it is read and stored whole.
	maxFile = 256 << 20
	// indexedEntry is roughly what an entry takes in the index, outdated copies included.
	indexedEntry = 160
)

// Limits are the shares of the history's size that snapshots may take.
type Limits struct{ HistorySize int64 }

// all bounds the snapshots together, which leaves the other half to the changes.
func (l Limits) all() int64 { return l.HistorySize / 2 }

// waste bounds the outdated content in one snapshot, and content the rest of it.
func (l Limits) waste() int64   { return l.HistorySize / 16 }
func (l Limits) content() int64 { return l.all() - l.waste() }

// file bounds a file that is covered.
func (l Limits) file() int64 { return min(l.HistorySize/8, maxFile) }

// check returns a TooLarge error unless a snapshot may hold so many entries, and bytes of compressed content.
func (l Limits) check(entries int, bytes int64) error {
	const ignoreMore = "add the folders that need no undo to .gitignore"
	switch {
	case entries > MaxEntries:
		return fault.New(fault.TooLarge, "it has more than %d files and folders that are not ignored.", MaxEntries).Try(ignoreMore)
	case bytes+int64(entries)*indexedEntry > l.content():
		return fault.New(fault.TooLarge, "its files come to more than %s when compressed, which is a snapshot's share of the history's %s.",
			text.Size(l.content()), text.Size(l.HistorySize)).Try(ignoreMore).Try("raise %s", wording.HistorySize)
	}
	return nil
}
