package full

import (
	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

const deletionHint = `To delete the text, send "".`

type editFileArgs struct {
	Path         string     `arg:"path"`
	Edits        []editArgs `arg:"edits"`
	DryRun       bool       `arg:"dryRun"`
	ExpectedHash string     `arg:"expectedHash"`
	Encoding     string     `arg:"encoding"`
}

type editArgs struct {
	OldText    string `arg:"oldText"`
	NewText    string `arg:"newText"`
	ReplaceAll bool   `arg:"replaceAll"`
	Line       int    `arg:"line"`
	Fuzzy      *bool  `arg:"fuzzy"`
}

func (t toolbox) editFile() *tools.Tool {
	return &tools.Tool{
		Name: "edit_file",
		Description: "Replace text in a file. Each oldText must fit one place: copy it from the file, with enough lines to be unique. " +
			"Slips in whitespace and indentation are forgiven, code is not. Edits run in order, all or nothing. " +
			"Line endings and encoding are kept. Returns a diff.",
		Effect: tools.Alters,
		Params: params.List{
			params.String("path", "").Must(),
			params.Objects("edits", "",
				params.String("oldText", "").Must(),
				params.String("newText", "Empty deletes").Must().Hint(deletionHint),
				params.Bool("replaceAll", "Change every exact copy"),
				params.Natural("line", "Picks among several places"),
				params.Bool("fuzzy", "true: also forgive similar context lines. false: exact only"),
			).Must(),
			dryRunParam(),
			params.String("expectedHash", "Refuse unless the file has this hash"),
			params.String("encoding", "If not detected, e.g. windows-1252"),
		},
		Returns: "A unified diff of the real bytes, or `No changes made.`",
		Run:     tools.Bind(t.runEditFile),
	}
}

func (t toolbox) runEditFile(c *tools.Call, args editFileArgs) (tools.Reply, error) {
	req := filewright.EditRequest{Path: args.Path, DryRun: args.DryRun, ExpectedHash: args.ExpectedHash, Encoding: args.Encoding}
	for _, edit := range args.Edits {
		req.Edits = append(req.Edits, filewright.Edit{
			Old: edit.OldText, New: edit.NewText, ReplaceAll: edit.ReplaceAll, Line: edit.Line, Tolerance: tolerance(edit.Fuzzy),
		})
	}
	change, err := c.Workspace.Edit(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	return t.report(c, Outcome{Change: change, DryRun: args.DryRun}), nil
}

// tolerance reads the three states of the argument fuzzy.
func tolerance(fuzzy *bool) filewright.Tolerance {
	switch {
	case fuzzy == nil:
		return filewright.ToleranceFormatting
	case *fuzzy:
		return filewright.ToleranceFuzzy
	}
	return filewright.ToleranceExact
}
