package tools

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

const (
	maxListedEntries = 1000
	// typicalEntryBytes is a first guess at how many entries fit a reply.
	typicalEntryBytes = 32
)

func listDirectory() *Tool {
	return &Tool{
		Name:        "list_directory",
		Description: "List a folder as a tree with sizes. Without path, also names the allowed roots.",
		params:      []param{str("path", ""), positive("depth", "Default 1"), natural("offset", ""), includeIgnoredParam()},
		returns:     "An indented tree, folders ending in `/`. A folder below `depth`, or past the budget of 1,000 entries, shows counts. `offset` counts the folder's own entries.",
		run:         runListDirectory,
	}
}

func runListDirectory(c *call) (Reply, error) {
	var reply Reply
	room := c.MaxOutput - 2*cutNoteRoom
	roots := c.Workspace.Roots()
	if path := c.args["path"].text; path != "" || len(roots) == 0 {
		tree, err := c.listOne(&reply, path, "Entries", room)
		reply.Text = tree
		return reply, err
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
		tree, err := c.listOne(&reply, root.Dir, what, room/len(roots)-len(header)-1)
		if err != nil {
			return Reply{}, err
		}
		sections = append(sections, header+"\n"+tree)
	}
	reply.Text = strings.Join(sections, "\n")
	return reply, nil
}

// listOne returns the largest tree of one folder that fits.
func (c *call) listOne(reply *Reply, path, what string, room int) (string, error) {
	req := filewright.ListRequest{
		Path: path, Depth: c.args["depth"].number, Offset: c.args["offset"].number, IncludeIgnored: c.args["includeIgnored"].on,
		MaxEntries: min(max(room/typicalEntryBytes, 1), maxListedEntries),
	}
	for {
		listing, err := c.Workspace.List(c.ctx, req)
		if err != nil {
			return "", err
		}
		var tree treeWriter
		tree.write(listing.Entries, "")
		rows := strings.Join(tree.rows, "\n")
		if len(rows) > room && req.MaxEntries > 1 {
			req.MaxEntries = max(min(len(tree.rows)*max(room, 0)/len(rows), req.MaxEntries-1), 1)
			continue
		}
		reply.notePage(what, req.Offset, len(listing.Entries), listing.Total)
		if tree.collapsed > 0 {
			reply.note("For lack of room only counts are shown of %s. List one by its path.", text.Count(tree.collapsed, "folder"))
		}
		if reply.noteSkipped(listing.Skipped); rows == "" {
			rows = "(no entries)"
		}
		return rows, nil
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
		if t.rows = append(t.rows, row); entry.Collapsed {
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
