package full

import (
	"cmp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

type findByExtensionArgs struct {
	Path       string   `arg:"path"`
	Extension  string   `arg:"extension"`
	Exclude    []string `arg:"excludePatterns"`
	MaxDepth   int      `arg:"maxDepth"`
	MaxResults int      `arg:"maxResults"`
}

func (t toolbox) findFilesByExtension() *tools.Tool {
	return &tools.Tool{
		Name:        "find_files_by_extension",
		Description: "Find files by extension, ignore files or not. Returns absolute paths.",
		Params: params.List{
			params.String("path", "").Must(),
			params.String("extension", "").Must(),
			params.Strings("excludePatterns", "Names, or globs with *"),
			params.Positive("maxDepth", "Default 2"),
			params.Positive("maxResults", "Default 10"),
		},
		Returns: "Absolute paths, one a line, sorted, or `No matching files found`. Depth 1 is the folder's own entries.",
		Run:     tools.Bind(t.runFindByExtension),
	}
}

func (toolbox) runFindByExtension(c *tools.Call, args findByExtensionArgs) (tools.Reply, error) {
	req := filewright.ExtensionRequest{
		Path: args.Path, Extension: args.Extension, Exclude: args.Exclude,
		MaxDepth: cmp.Or(args.MaxDepth, 2), MaxResults: pageSize(c, cmp.Or(args.MaxResults, 10)),
	}
	found, err := c.Workspace.FindByExtension(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	reply, shown := pathsReply(c, found, req.MaxDepth)
	switch {
	case shown < len(found.Paths):
		c.Note("%d of %d files fit in a reply. Narrow path, or add excludePatterns.", shown, found.Total)
	case shown < found.Total:
		c.Note("%d of %d files: maxResults cut the list. Raise it for the rest.", shown, found.Total)
	}
	return reply, nil
}
