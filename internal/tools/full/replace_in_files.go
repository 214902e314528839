package full

import (
	"fmt"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

type replaceInFilesArgs struct {
	queryArgs
	Replacement   string `arg:"replacement"`
	ExpectedCount int    `arg:"expectedCount"`
	DryRun        bool   `arg:"dryRun"`
}

func (t toolbox) replaceInFiles() *tools.Tool {
	return &tools.Tool{
		Name:        "replace_in_files",
		Description: "Replace all that grep finds with the same arguments, as one change.",
		Effect:      tools.Alters,
		Params: params.List{
			params.String("pattern", "").Must(),
			params.String("replacement", "${1} is a group, unless literal").Must().Hint(deletionHint),
			params.String("path", ""),
			params.Strings("glob", ""),
			params.Strings("paths", "").Unlisted(),
			params.Strings("type", "").Unlisted(),
			inParam(""),
			params.Bool("literal", ""),
			params.Bool("ignoreCase", ""),
			params.Bool("word", ""),
			params.Bool("multiline", ""),
			params.Positive("expectedCount", "Refuse unless so many match"),
			params.String("encoding", ""),
			params.Bool("dryRun", ""),
		},
		Returns: "A `path:count` row for each file, counting replacements, and then the diff.",
		Run:     tools.Bind(t.runReplaceInFiles),
	}
}

func (t toolbox) runReplaceInFiles(c *tools.Call, args replaceInFilesArgs) (tools.Reply, error) {
	change, err := c.Workspace.Replace(c.Context, filewright.ReplaceRequest{
		Query: args.query(c), Replacement: args.Replacement, ExpectedCount: args.ExpectedCount, DryRun: args.DryRun,
	})
	if err != nil {
		return tools.Reply{}, err
	}
	var rows []string
	total := 0
	for _, file := range change.Files {
		rows = append(rows, fmt.Sprintf("%s:%d", text.QuoteName(file.Path), file.Replaced))
		total += file.Replaced
	}
	change.Notes = slices.Insert(change.Notes, 0, text.Count(total, "replacement")+" in "+text.Count(len(rows), "file")+".")
	return t.report(c, Outcome{Change: change, DryRun: args.DryRun, Rows: rows}), nil
}
