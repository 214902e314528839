package full

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

const (
	maxListedEntries = 1000
	// typicalEntryBytes is a first guess at how many entries fit a reply.
	typicalEntryBytes = 32
)

type listDirectoryArgs struct {
	Path           string `arg:"path"`
	Depth          int    `arg:"depth"`
	Offset         int    `arg:"offset"`
	IncludeIgnored bool   `arg:"includeIgnored"`
}

func (t toolbox) listDirectory() *tools.Tool {
	return &tools.Tool{
		Name:        "list_directory",
		Description: "List a folder as a tree with sizes. Without path, also names the allowed roots.",
		Params: params.List{
			params.String("path", ""),
			params.Positive("depth", "Default 1"),
			params.Natural("offset", ""),
			includeIgnoredParam(),
		},
		Returns: "An indented tree, folders ending in `/`. A folder below `depth`, or past the budget of 1,000 entries, shows counts. `offset` counts the folder's own entries.",
		Run:     tools.Bind(t.runListDirectory),
	}
}

func (toolbox) runListDirectory(c *tools.Call, args listDirectoryArgs) (tools.Reply, error) {
	room := c.Room().Minus(tools.CutNoteRoom) // a listing has two such notes
	roots := c.Workspace.Roots()
	if args.Path != "" || len(roots) == 0 {
		tree, err := listFolder(c, args, "Entries", room)
		return tools.Reply{Text: tree}, err
	}
	var sections []string
	for _, root := range roots {
		header, what := "Root: "+text.QuoteName(root.Dir), "Entries"
		if root.ReadOnly {
			header += " (read-only)"
		}
		if len(roots) > 1 {
			what = "With path=" + text.QuoteName(root.Dir) + ": entries"
		}
		args.Path = root.Dir
		tree, err := listFolder(c, args, what, room.Share(len(roots)).Minus(tools.SizeOf(header+"\n")))
		if err != nil {
			return tools.Reply{}, err
		}
		sections = append(sections, header+"\n"+tree)
	}
	return tools.Reply{Text: strings.Join(sections, "\n")}, nil
}

// listIfFolder answers a failed read with a listing if the path is a folder, as other clients' tools do.
func (t toolbox) listIfFolder(c *tools.Call, path string, offset int, readErr error) (tools.Reply, error) {
	const listDirectory wording.Tool = "list_directory"
	if path == "" || !c.Has(listDirectory) {
		return tools.Reply{}, readErr
	}
	if info, err := c.Workspace.Stat(c.Context, path); err != nil || info.Type != filewright.TypeDir {
		return tools.Reply{}, readErr
	}
	c.Note("That is a folder, so this is its listing by %s.", listDirectory)
	return t.runListDirectory(c, listDirectoryArgs{Path: path, Offset: offset})
}

// listFolder returns the largest tree of one folder that fits. what names its entries in the note on paging.
func listFolder(c *tools.Call, args listDirectoryArgs, what string, room tools.Size) (string, error) {
	req := filewright.ListRequest{
		Path: args.Path, Depth: args.Depth, Offset: args.Offset, IncludeIgnored: args.IncludeIgnored,
		MaxEntries: max(min(room.Bytes/typicalEntryBytes, room.Lines, maxListedEntries), 1),
	}
	for {
		listing, err := c.Workspace.List(c.Context, req)
		if err != nil {
			return "", err
		}
		var tree treeWriter
		tree.write(listing.Entries, "")
		rows := strings.Join(tree.rows, "\n")
		if len(rows) > max(room.Bytes, 0) && req.MaxEntries > 1 {
			likelyToFit := len(tree.rows) * max(room.Bytes, 0) / len(rows)
			req.MaxEntries = max(min(likelyToFit, req.MaxEntries-1), 1)
			continue
		}
		c.NotePage(what, req.Offset, len(listing.Entries), listing.Total)
		if tree.collapsed > 0 {
			c.Note("For lack of room only counts are shown of %s. List one by its path.", text.Count(tree.collapsed, "folder"))
		}
		c.NoteSkipped(listing.Skipped)
		return cmp.Or(rows, "(no entries)"), nil
	}
}

type treeWriter struct {
	rows      []string
	collapsed int
}

func (t *treeWriter) write(entries []filewright.Entry, indent string) {
	for _, entry := range entries {
		name, details := filepath.Base(entry.Path), entryDetails(entry)
		if entry.Type == filewright.TypeDir {
			name += "/"
		}
		row := indent + text.QuoteName(name)
		if entry.Type == filewright.TypeLink {
			row += " -> " + text.QuoteName(entry.Target)
		}
		if len(details) > 0 {
			row += fmt.Sprintf(" (%s)", strings.Join(details, ", "))
		}
		t.rows = append(t.rows, row)
		if entry.Collapsed {
			t.collapsed++
		}
		t.write(entry.Children, indent+"  ")
	}
}

func entryDetails(entry filewright.Entry) (details []string) {
	add := func(applies bool, detail string) {
		if applies {
			details = append(details, detail)
		}
	}
	closed := entry.Type == filewright.TypeDir && len(entry.Children) == 0
	add(entry.Type == filewright.TypeFile, text.Size(entry.Size))
	add(entry.Type == filewright.TypeSpecial, "special")
	add(closed && entry.Files > 0, text.Count(entry.Files, "file"))
	add(closed && entry.Folders > 0, text.Count(entry.Folders, "folder"))
	add(entry.Secret, "secret")
	add(entry.Unreadable, "unreadable")
	return details
}
