package full

import (
	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

type renameSymbolArgs struct {
	Path    string `arg:"path"`
	Name    string `arg:"name"`
	Line    int    `arg:"line"`
	NewName string `arg:"newName"`
	DryRun  bool   `arg:"dryRun"`
}

func (t toolbox) renameSymbol() *tools.Tool {
	return &tools.Tool{
		Name:        "rename_symbol",
		Description: "Rename a symbol and all its uses with the language server, as one change.",
		Effect:      tools.Alters,
		NeedsLSP:    true,
		Params: params.List{
			params.String("path", "A file that declares or uses it").Must(),
			params.String("name", "e.g. heat or Kiln.heat").Must(),
			params.Positive("line", "Picks one of several"),
			params.String("newName", "").Must(),
			params.Bool("dryRun", ""),
		},
		Returns: "One `M` or `R` line a file, and then the diff. Notes name the lines that still have the old name.",
		Run:     tools.Bind(t.runRenameSymbol),
	}
}

func (t toolbox) runRenameSymbol(c *tools.Call, args renameSymbolArgs) (tools.Reply, error) {
	change, err := c.Workspace.RenameSymbol(c.Context, filewright.RenameSymbolRequest(args))
	if err != nil {
		return tools.Reply{}, err
	}
	return t.report(c, Outcome{Change: change, DryRun: args.DryRun, Rows: statusRowsOfFiles(change)}), nil
}
