package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Kind is the type of an entry.
type Kind = walk.Kind

// The kinds. Special stands for FIFOs, sockets and devices.
const (
	Regular   = walk.Regular
	Directory = walk.Directory
	Link      = walk.Link
	Special   = walk.Special
)

// ListQuery asks for the tree below a folder.
type ListQuery struct {
	Start workspace.Path
	// Depth is 1, the folder's own entries, if 0.
	Depth int
	// Offset counts the folder's own entries.
	Offset int
	// MaxEntries bounds the entries at all levels together, and is 500 if 0. The folder's own entries
	// come first; then folders are opened, level by level, if all that they hold still fits.
	MaxEntries     int
	IncludeIgnored bool
}

// Listing is one page of a folder, or a single entry if the start is not a folder.
type Listing struct {
	// Entries is sorted by name.
	Entries []Entry
	// Total counts the folder's own entries on all pages.
	Total int
	// Next is the offset of the next page, or 0 if this is the last.
	Next int
	// Skipped counts what is ignored in the opened folders, what is unreadable, and the linked worktrees that stay shut.
	Skipped Skipped
}

// Entry is a file, folder or link in a Listing.
type Entry struct {
	Path workspace.Path
	Kind Kind
	// Size is set for a regular file, and Target for a link.
	Size   int64
	Target string
	// Secret marks what may be listed but not read.
	Secret     bool
	Unreadable bool
	// Files and Folders count what is directly in a folder, whether or not it is opened.
	Files, Folders int
	// Children is what an opened folder holds, sorted by name.
	Children []Entry
	// Collapsed marks a folder within Depth that was not opened for want of room.
	Collapsed bool
}

// List describes a folder. It shows secrets, links and special files, and reads none of them.
func List(ctx context.Context, q ListQuery) (Listing, error) {
	size, err := checkPage(q.Offset, q.MaxEntries, 500)
	if err != nil {
		return Listing{}, err
	}
	if q.Depth < 0 {
		return Listing{}, fault.New(fault.InvalidArgument, "%s is %d, but must be at least 1.", wording.Depth, q.Depth)
	}
	scope, entry, err := walk.Locate(q.Start, !q.IncludeIgnored)
	if err != nil {
		return Listing{}, err
	}
	l := &lister{maxDepth: cmp.Or(q.Depth, 1)}
	defer l.cursor.Close()
	entries := []walk.Entry{entry}
	if entry.Kind == Directory {
		folder, ignored, err := l.read(scope)
		if err != nil {
			return Listing{}, q.Start.Explain(err, "list")
		}
		folder.Sort()
		scope, entries, l.skipped.Ignored = folder.Scope, folder.Entries, ignored
	}
	listing := Listing{Total: len(entries)}
	entries = entries[min(q.Offset, len(entries)):]
	if len(entries) > size {
		entries, listing.Next = entries[:size], q.Offset+size
	}
	l.room = size - len(entries)
	listing.Entries = l.describe(scope, entries, 1)
	for i := 0; i < len(l.queue) && ctx.Err() == nil; i++ {
		l.open(l.queue[i])
	}
	if err := ctx.Err(); err != nil {
		return Listing{}, fault.From(err)
	}
	listing.Skipped = l.skipped
	return listing, nil
}

type lister struct {
	maxDepth, room int
	cursor         walk.Cursor
	queue          []listedFolder
	skipped        Skipped
}

// listedFolder is a folder that is shown, and whose content is yet to be counted.
type listedFolder struct {
	entry *Entry
	scope walk.Scope
	depth int
}

// read returns a folder without its ignored entries, and their number.
func (l *lister) read(scope walk.Scope) (folder walk.Folder, ignored int, err error) {
	dir, err := l.cursor.Reopen(scope.Root, scope.Rel)
	if err != nil {
		return folder, 0, err
	}
	defer dir.Close()
	folder, err = scope.Read(dir)
	if err != nil {
		return folder, 0, err
	}
	for _, rel := range folder.Unreadable {
		l.skipped.unreadable(workspace.Path{Root: scope.Root, Rel: rel})
	}
	all := len(folder.Entries)
	folder.Entries = slices.DeleteFunc(folder.Entries, func(e walk.Entry) bool { return e.Ignored })
	return folder, all - len(folder.Entries), nil
}

func (l *lister) open(f listedFolder) {
	folder, ignored, err := l.read(f.scope)
	if err != nil {
		l.fail(f.entry, err)
		return
	}
	for _, e := range folder.Entries {
		if e.Kind == Directory {
			f.entry.Folders++
		} else {
			f.entry.Files++
		}
	}
	switch {
	case f.depth == l.maxDepth:
	case folder.IsOtherWorktree():
		l.skipped.Worktrees++
	case len(folder.Entries) > l.room:
		f.entry.Collapsed = true
	default:
		l.room -= len(folder.Entries)
		l.skipped.Ignored += ignored
		folder.Sort()
		f.entry.Children = l.describe(folder.Scope, folder.Entries, f.depth+1)
	}
}

func (l *lister) describe(parent walk.Scope, entries []walk.Entry, depth int) []Entry {
	described := make([]Entry, len(entries))
	for i, e := range entries {
		entry := &described[i]
		*entry = Entry{Path: workspace.Path{Root: parent.Root, Rel: e.Rel}, Kind: e.Kind, Secret: e.Secret}
		if e.Kind == Directory {
			l.queue = append(l.queue, listedFolder{entry, parent.Enter(e), depth})
			continue
		}
		dir, err := l.cursor.Dir(parent.Root, entry.Path.Parent().Rel)
		if err == nil && e.Kind == Link {
			entry.Target, err = dir.Readlink(e.Name)
		} else if err == nil && e.Kind == Regular {
			var info walk.Info
			info, err = dir.Stat(e.Name)
			entry.Size = info.Size
		}
		l.fail(entry, err)
	}
	return described
}

func (l *lister) fail(entry *Entry, err error) {
	if err != nil && !walk.Gone(err) {
		entry.Unreadable = true
		l.skipped.unreadable(entry.Path)
	}
}
