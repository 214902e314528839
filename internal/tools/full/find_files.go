package full

import (
	"cmp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

func includeIgnoredParam() params.Param { return params.Bool("includeIgnored", "Disregard .gitignore") }

// pageSize returns the number of results to ask for, which is no more than can fit a reply at two bytes each.
func pageSize(c *tools.Call, wanted int) int {
	const largestPage = 1_000_000
	return min(wanted, c.Limit.Bytes/2, largestPage)
}

type findFilesArgs struct {
	Pattern        string   `arg:"pattern"`
	Path           string   `arg:"path"`
	Exclude        []string `arg:"excludePatterns"`
	MaxDepth       int      `arg:"maxDepth"`
	MaxResults     int      `arg:"maxResults"`
	Offset         int      `arg:"offset"`
	IncludeIgnored bool     `arg:"includeIgnored"`
}

func (t toolbox) findFiles() *tools.Tool {
	return &tools.Tool{
		Name:        "find_files",
		Description: "Find files by glob, such as *.go (any depth) or src/**/*.ts.",
		Params: params.List{
			params.String("pattern", "").Must(),
			params.String("path", ""),
			params.Strings("excludePatterns", ""),
			params.Positive("maxDepth", ""),
			params.Positive("maxResults", "Default 200"),
			params.Natural("offset", ""),
			includeIgnoredParam(),
		},
		Returns: "One path a line, sorted, or `No matching files found`.",
		Run:     tools.Bind(t.runFindFiles),
	}
}

func (toolbox) runFindFiles(c *tools.Call, args findFilesArgs) (tools.Reply, error) {
	found, err := c.Workspace.Find(c.Context, filewright.FindRequest{
		Scope:   filewright.Scope{Path: args.Path, IncludeIgnored: args.IncludeIgnored, Progress: c.Progress},
		Pattern: args.Pattern, Exclude: args.Exclude, MaxDepth: args.MaxDepth, Offset: args.Offset, MaxResults: pageSize(c, cmp.Or(args.MaxResults, 200)),
	})
	if err != nil {
		return tools.Reply{}, err
	}
	reply, shown := pathsReply(c, found, args.MaxDepth)
	c.NotePage("Files", args.Offset, shown, found.Total)
	return reply, nil
}

// pathsReply lists as many paths as fit, and returns how many.
func pathsReply(c *tools.Call, found *filewright.Found, maxDepth int) (reply tools.Reply, shown int) {
	if found.DepthCut {
		c.Note("Folders below maxDepth %d were not searched. Raise it to include them.", maxDepth)
	}
	c.NoteSkipped(found.Skipped)
	c.NoteAll(found.Notes)
	if len(found.Paths) == 0 {
		return tools.Reply{Text: "No matching files found", Empty: true}, 0
	}
	rows := make([]string, len(found.Paths))
	for i, path := range found.Paths {
		rows[i] = text.QuoteName(path)
	}
	reply.Text, shown = tools.FitRows(rows, c.Room())
	return reply, shown
}
