package full

import (
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

type applyPatchArgs struct {
	Patch     string `arg:"patch"`
	DryRun    bool   `arg:"dryRun"`
	Overwrite bool   `arg:"overwrite"`
	Encoding  string `arg:"encoding"`
}

func (t toolbox) applyPatch() *tools.Tool {
	return &tools.Tool{
		Name: "apply_patch",
		Description: "Add, change, move and delete files as one change, all or nothing. " +
			"Takes a unified diff, a V4A patch (*** Begin Patch) or SEARCH/REPLACE blocks.",
		Effect: tools.Alters,
		Params: params.List{
			params.String("patch", "").Must(),
			params.Bool("dryRun", ""),
			params.Bool("overwrite", "Let an added or moved file replace one"),
			params.String("encoding", ""),
		},
		Returns: "One `A`, `M`, `D` or `R` line a file, and then the diff.",
		Run:     tools.Bind(t.runApplyPatch),
	}
}

func (t toolbox) runApplyPatch(c *tools.Call, args applyPatchArgs) (tools.Reply, error) {
	change, err := c.Workspace.Patch(c.Context, filewright.PatchRequest(args))
	if err != nil {
		return tools.Reply{}, err
	}
	return t.report(c, Outcome{Change: change, DryRun: args.DryRun, Rows: statusRowsOfFiles(change)}), nil
}

// statusRowsOfFiles returns a row for each file of a change. The folders that came or went with them go without saying.
func statusRowsOfFiles(change *filewright.Change) []string {
	files := slices.DeleteFunc(slices.Clone(change.Files), func(file filewright.FileChange) bool { return file.Type == filewright.TypeDir })
	return tools.StatusRows(&filewright.Change{Files: files})
}
