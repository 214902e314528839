package full

import (
	"errors"
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

// multiEditFrame bounds the JSON around the diff or the message.
var multiEditFrame = tools.Size{Bytes: 96, Lines: 1}

type multiEditArgs struct {
	Path   string          `arg:"filepath"`
	Edits  []multiEditItem `arg:"edits"`
	DryRun bool            `arg:"dry_run"`
	Within string          `arg:"workspace_root"`
}

type multiEditItem struct {
	Old        string `arg:"old"`
	New        string `arg:"new"`
	Line       int    `arg:"line"`
	Fuzzy      *bool  `arg:"fuzzy"`
	ReplaceAll bool   `arg:"replace_all"`
	Path       string `arg:"filepath"`
}

func (t toolbox) multiEdit() *tools.Tool {
	return &tools.Tool{
		Name:        "multiedit",
		Description: "Like edit_file, but across files: one change, all or nothing. Returns JSON with the diff.",
		Effect:      tools.Alters,
		Params: params.List{
			params.String("filepath", "For edits that name none"),
			params.Objects("edits", "",
				params.String("old", "").Must(),
				params.String("new", "").Must().Hint(deletionHint),
				params.Natural("line", ""),
				params.Bool("fuzzy", ""),
				params.Bool("replace_all", ""),
				params.String("filepath", ""),
			).Must(),
			params.Bool("dry_run", ""),
			params.String("workspace_root", "Confine paths to this folder"),
		},
		Terms:   map[wording.Argument]string{wording.OldText: "old", wording.NewText: "new", wording.Path: "filepath"},
		Returns: "JSON `{success, edits_applied, edits_failed, diff, error}`, on failure too. `error` is null or the coded message.",
		Fields: params.List{
			params.Bool("success", "").Must(),
			params.Natural("edits_applied", "").Must(),
			params.Natural("edits_failed", "").Must(),
			params.String("diff", "").Must(),
			{Name: "error", Doc: "A string, or null", Required: true, Nullable: true},
		},
		Run:       tools.Bind(t.runMultiEdit),
		ErrorText: multiEditError,
	}
}

func (t toolbox) runMultiEdit(c *tools.Call, args multiEditArgs) (tools.Reply, error) {
	req := filewright.EditRequest{Path: args.Path, DryRun: args.DryRun, Within: args.Within}
	for i, edit := range args.Edits {
		if edit.Path == "" && req.Path == "" {
			return tools.Reply{}, fault.New(fault.InvalidArgument, "edit %d names no file. Send filepath for the call, or in each edit.", i+1)
		}
		req.Edits = append(req.Edits, filewright.Edit{
			Path: edit.Path, Old: edit.Old, New: edit.New, ReplaceAll: edit.ReplaceAll, Line: edit.Line, Tolerance: tolerance(edit.Fuzzy),
		})
	}
	change, err := c.Workspace.Edit(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	t.noteChange(c, change, args.DryRun)
	diff := c.Diff(change, c.Room().Minus(multiEditFrame), tools.SizeInJSON)
	return tools.Reply{Text: multiEditJSON(len(req.Edits), 0, diff, ""), Tier: change.Tier}, nil
}

func multiEditError(c *tools.Call, err error) string {
	failed := 0
	if unplaced, ok := errors.AsType[*filewright.EditError](err); ok {
		failed = len(unplaced.Failed)
	}
	message := tools.Valid(c.Word(err))
	if room := c.Limit.Minus(multiEditFrame); !room.Holds(tools.SizeInJSON(message)) {
		fitting := tools.PrefixInJSON(message, room.Bytes-len(`\n`))
		message = tools.Shorten(message, tools.Size{Bytes: fitting, Lines: tools.AnyLines})
	}
	return multiEditJSON(0, failed, "", message)
}

func multiEditJSON(applied, failed int, diff, message string) string {
	errorValue := "null"
	if message != "" {
		errorValue = params.Quote(message)
	}
	return fmt.Sprintf(`{"success":%t,"edits_applied":%d,"edits_failed":%d,"diff":%s,"error":%s}`, message == "", applied, failed, params.Quote(diff), errorValue)
}
