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
		},
		Returns: "One `A`, `M`, `D` or `R` line a file, and then the diff.",
		Run:     tools.Bind(t.runApplyPatch),
	}
}

func (t toolbox) runApplyPatch(c *tools.Call, args applyPatchArgs) (tools.Reply, error) {
	change, err := c.Workspace.Patch(c.Context, filewright.PatchRequest{Patch: args.Patch, DryRun: args.DryRun, Overwrite: args.Overwrite})
	if err != nil {
		return tools.Reply{}, err
	}
	// The folders that came or went with the files go without saying.
	files := slices.DeleteFunc(slices.Clone(change.Files), func(file filewright.FileChange) bool { return file.Type == filewright.TypeDir })
	return t.report(c, Outcome{Change: change, DryRun: args.DryRun, Rows: tools.StatusRows(&filewright.Change{Files: files})}), nil
}
