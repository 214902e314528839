package tools

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

func includeIgnoredParam() param { return flag("includeIgnored", "Disregard .gitignore") }

// scope reads the arguments that say where to search.
func (c *call) scope() filewright.Scope {
	return filewright.Scope{Path: c.args["path"].text, IncludeIgnored: c.args["includeIgnored"].on, Progress: c.Progress}
}

// pageSize returns maxResults, but no more than can fit a reply at two bytes each.
func (c *call) pageSize(fallback int) int {
	const largestPage = 1_000_000
	return min(c.args.numberOr("maxResults", fallback), c.MaxOutput/2, largestPage)
}

func findFiles() *Tool {
	return &Tool{
		Name:        "find_files",
		Description: "Find files by glob, such as *.go (any depth) or src/**/*.ts.",
		params: []param{
			str("pattern", "").must(),
			str("path", ""),
			list("excludePatterns", ""),
			positive("maxDepth", ""),
			positive("maxResults", "Default 200"),
			natural("offset", ""),
			includeIgnoredParam(),
		},
		returns: "One path a line, sorted, or `No matching files found`.",
		run: func(c *call) (Reply, error) {
			req := filewright.FindRequest{
				Scope: c.scope(), Pattern: c.args["pattern"].text, Exclude: c.args["excludePatterns"].texts,
				MaxDepth: c.args["maxDepth"].number, Offset: c.args["offset"].number, MaxResults: c.pageSize(200),
			}
			found, err := c.Workspace.Find(c.ctx, req)
			if err != nil {
				return Reply{}, err
			}
			reply, shown := c.pathsReply(found, req.MaxDepth)
			reply.notePage("Files", req.Offset, shown, found.Total)
			return reply, nil
		},
	}
}

// notePage says which part of all results a reply shows, unless that is all of them.
func (r *Reply) notePage(what string, offset, shown, total int) {
	switch next := offset + shown; {
	case shown == total:
	case shown == 0:
		r.note("%s: %d in all, so there are none at offset=%d.", what, total, offset)
	case next < total:
		r.note("%s %d-%d of %d. Continue with offset=%d.", what, offset+1, next, total, next)
	default:
		r.note("%s %d-%d of %d.", what, offset+1, next, total)
	}
}

func findFilesByExtension() *Tool {
	return &Tool{
		Name:        "find_files_by_extension",
		Description: "Find files by extension, ignore files or not. Returns absolute paths.",
		params: []param{
			str("path", "").must(),
			str("extension", "").must(),
			list("excludePatterns", "Names, or globs with *"),
			positive("maxDepth", "Default 2"),
			positive("maxResults", "Default 10"),
		},
		returns: "Absolute paths, one a line, sorted, or `No matching files found`. Depth 1 is the folder's own entries.",
		run: func(c *call) (Reply, error) {
			req := filewright.ExtensionRequest{
				Path: c.args["path"].text, Extension: c.args["extension"].text, Exclude: c.args["excludePatterns"].texts,
				MaxDepth: c.args.numberOr("maxDepth", 2), MaxResults: c.pageSize(10),
			}
			found, err := c.Workspace.FindByExtension(c.ctx, req)
			if err != nil {
				return Reply{}, err
			}
			reply, shown := c.pathsReply(found, req.MaxDepth)
			switch {
			case shown < len(found.Paths):
				reply.note("%d of %d files fit in a reply. Narrow path, or add excludePatterns.", shown, found.Total)
			case shown < found.Total:
				reply.note("%d of %d files: maxResults cut the list. Raise it for the rest.", shown, found.Total)
			}
			return reply, nil
		},
	}
}

// pathsReply lists as many paths as fit, and returns how many.
func (c *call) pathsReply(found *filewright.Found, maxDepth int) (reply Reply, shown int) {
	if found.DepthCut {
		reply.note("Folders below maxDepth %d were not searched. Raise it to include them.", maxDepth)
	}
	reply.noteSkipped(found.Skipped)
	if len(found.Paths) == 0 {
		reply.Text, reply.Empty = "No matching files found", true
		return reply, 0
	}
	rows := make([]string, len(found.Paths))
	for i, path := range found.Paths {
		rows[i] = text.QuoteName(path)
	}
	reply.Text, shown = fitRows(rows, reply.room(c.MaxOutput))
	return reply, shown
}

func (r *Reply) noteSkipped(skipped filewright.Skipped) {
	var parts []string
	for _, reason := range []struct {
		count int
		what  string
	}{
		{skipped.Unreadable, "unreadable"}, {skipped.TooLarge, "too large"}, {skipped.Binary, "binary"}, {skipped.Special, "FIFO, socket or device"},
		{skipped.Links, "link"}, {skipped.Secret, "secret"}, {skipped.Ignored, "ignored (see includeIgnored)"},
	} {
		if reason.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", reason.count, reason.what))
		}
	}
	if parts == nil {
		return
	}
	var examples []string
	for _, name := range skipped.Examples {
		examples = append(examples, text.QuoteName(name))
	}
	r.note("Skipped: %s.%s", strings.Join(parts, ", "), prefixed(" Not read: ", strings.Join(examples, ", ")))
}
