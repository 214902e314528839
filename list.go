package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/search"
)

// ListRequest asks for the tree below a folder.
type ListRequest struct {
	// Path is the first root if it is empty.
	Path string
	// Depth is 1, the folder's own entries, if 0.
	Depth int
	// Offset counts the folder's own entries.
	Offset int
	// MaxEntries bounds the entries at all levels together, and is 500 if 0. The folder's own come
	// first; then folders are opened, level by level, if all that they hold still fits.
	MaxEntries     int
	IncludeIgnored bool
}

// Listing is a page of a folder's entries, sorted by name, or the one entry that is no folder.
type Listing struct {
	Entries []Entry
	// Total counts the folder's own entries on all pages.
	Total   int
	Skipped Skipped
}

// Entry is a file, folder or link in a [Listing].
type Entry struct {
	Path string
	Type EntryType
	// Size is set for a file, and Target for a link.
	Size   int64
	Target string
	// Secret marks what may be listed but not read.
	Secret     bool
	Unreadable bool
	// Files and Folders count what is directly in a folder, and Children lists it if it was opened.
	Files, Folders int
	Children       []Entry
	// Collapsed marks a folder within Depth that was not opened for want of room.
	Collapsed bool
}

// List describes a folder. It leaves out stores such as .git, and what is denied or ignored. It does not open a linked worktree.
func (w *Workspace) List(ctx context.Context, req ListRequest) (*Listing, error) {
	listing, err := w.engine.List(ctx, req.Path, search.ListQuery{Depth: req.Depth, Offset: req.Offset, MaxEntries: req.MaxEntries, IncludeIgnored: req.IncludeIgnored})
	if err != nil {
		return nil, newError(ctx, err)
	}
	return &Listing{newEntries(listing.Entries), listing.Total, newSkipped(listing.Skipped)}, nil
}

func newEntries(found []search.Entry) []Entry {
	var entries []Entry
	for _, e := range found {
		entry := Entry{
			Path: e.Path.Name(), Type: TypeSpecial, Size: e.Size, Target: e.Target, Secret: e.Secret, Unreadable: e.Unreadable,
			Files: e.Files, Folders: e.Folders, Children: newEntries(e.Children), Collapsed: e.Collapsed,
		}
		switch e.Kind {
		case search.Regular:
			entry.Type = TypeFile
		case search.Directory:
			entry.Type = TypeDir
		case search.Link:
			entry.Type = TypeLink
		}
		entries = append(entries, entry)
	}
	return entries
}
