package full

import (
	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

type undoArgs struct {
	ID     string `arg:"id"`
	DryRun bool   `arg:"dryRun"`
}

func (t toolbox) undo() *tools.Tool {
	return &tools.Tool{
		Name:         "undo",
		Description:  "Revert a change, keeping later work. Undoing an undo redoes.",
		Effect:       tools.Alters,
		Params:       params.List{params.String("id", "Default: your latest change not yet undone"), params.Bool("dryRun", "")},
		SharedParams: params.List{params.String("id", "From the change's reply, or from history").Must(), params.Bool("dryRun", "")},
		Returns:      "The change that was reverted, a row for each path, and the diff. Over HTTP `id` is required.",
		Run:          tools.Bind(t.runUndo),
	}
}

func (t toolbox) runUndo(c *tools.Call, args undoArgs) (tools.Reply, error) {
	if args.ID == "" && c.Undo == tools.NoChange {
		return tools.Reply{}, fault.New(fault.InvalidArgument, "id is empty, and this server has several clients. Send the id from the change's reply%s.",
			wording.Optional(wording.Say(" or from %s", wording.History)))
	}
	change, err := c.Workspace.Undo(c.Context, filewright.UndoRequest{ID: args.ID, Anyone: c.Undo == tools.AnyChange, DryRun: args.DryRun})
	if err != nil {
		return tools.Reply{}, err
	}
	return t.reportUndo(c, change, args.DryRun), nil
}

// ReportUndo returns what the undo tool replies for an undo that has been made.
func ReportUndo(c *tools.Call, undo *filewright.Change) tools.Reply {
	return toolbox{style: detailed}.reportUndo(c, undo, false)
}

func (t toolbox) reportUndo(c *tools.Call, change *filewright.Change, dryRun bool) tools.Reply {
	verb := "Undid"
	if dryRun {
		verb = "Would undo"
	}
	reply := t.report(c, Outcome{Change: change, DryRun: dryRun, Heading: verb + " " + change.Undoes + ".", Rows: tools.StatusRows(change)})
	if len(change.Files) == 0 {
		c.Note("The files are already as they were before %s.", change.Undoes)
	}
	return reply
}
