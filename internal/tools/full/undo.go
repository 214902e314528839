package full

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

type undoArgs struct {
	ID     string   `arg:"id"`
	IDs    []string `arg:"ids"`
	Since  string   `arg:"since"`
	Path   string   `arg:"path"`
	DryRun bool     `arg:"dryRun"`
}

func (t toolbox) undo() *tools.Tool {
	rest := func(since string) params.List {
		return params.List{params.Strings("ids", ""), params.String("since", since), params.String("path", "Only this file's part"), params.Bool("dryRun", "")}
	}
	return &tools.Tool{
		Name:         "undo",
		Description:  "Revert changes, keeping later work. Undoing an undo redoes.",
		Effect:       tools.Alters,
		Params:       append(params.List{params.String("id", "Default: your latest")}, rest(`Yours from this id on, or "start"`)...),
		SharedParams: append(params.List{params.String("id", "From the change's reply, or from history")}, rest("All from this id on")...),
		Returns: "The changes that were reverted, a row for each path, and the diff. Several are undone as one change, or none is. " +
			"`since` leaves out, and names, the changes of other conversations and of the shell. Over HTTP an id is required, in `id`, `ids` or `since`.",
		Run: tools.Bind(t.runUndo),
	}
}

func (t toolbox) runUndo(c *tools.Call, args undoArgs) (tools.Reply, error) {
	change, err := undoChanges(c, args)
	if err != nil {
		return tools.Reply{}, err
	}
	return t.reportUndo(c, change, args.DryRun), nil
}

func undoChanges(c *tools.Call, args undoArgs) (*filewright.Change, error) {
	ids := args.IDs
	if args.ID != "" {
		ids = append(ids, args.ID)
	}
	req := filewright.RevertRequest{DryRun: args.DryRun}
	switch {
	case slices.ContainsFunc(args.IDs, func(id string) bool { return strings.TrimSpace(id) == "" }):
		return nil, fault.New(fault.InvalidArgument, "one of the ids is empty. Send each change's id.")
	case args.Since != "" && len(ids) > 0:
		return nil, fault.New(fault.InvalidArgument, "give ids or %s, not both.", wording.Since)
	case args.Since != "":
		selection, err := c.Since(c.Context, args.Since)
		if err != nil {
			return nil, err
		}
		if namesNoID := selection.From == "" || selection.From == tools.Start; namesNoID && c.Undo == tools.NoChange {
			return nil, needsID(wording.Say("%s names no id", wording.Since))
		}
		req.Selection = selection
		req.Own = c.Undo != tools.AnyChange
	case len(ids) == 0 && c.Undo == tools.NoChange:
		return nil, needsID(wording.Plain("id is missing or empty"))
	case len(ids) <= 1 && args.Path == "":
		return c.Workspace.Undo(c.Context, filewright.UndoRequest{ID: strings.Join(ids, ""), Anyone: c.Undo == tools.AnyChange, DryRun: args.DryRun})
	case len(ids) == 0:
		return undoLatestAt(c, args.Path, args.DryRun)
	}
	req.IDs = ids
	if args.Path != "" {
		req.Paths = []string{args.Path}
	}
	return c.Workspace.Revert(c.Context, req)
}

func needsID(cause wording.Phrase) error {
	return fault.New(fault.InvalidArgument, "%s, and this server has several clients. Send the id from the change's reply%s.",
		cause, wording.Optional(wording.Say(" or from %s", wording.History)))
}

// undoLatestAt takes back one path's part of the latest change that still has a part there.
func undoLatestAt(c *tools.Call, path string, dryRun bool) (*filewright.Change, error) {
	page, err := c.Workspace.History(c.Context, filewright.HistoryRequest{Path: path, MaxResults: maxHistoryResults})
	if err != nil {
		return nil, err
	}
	for i, record := range page.Records {
		if i == 0 && record.Unconfirmed && record.UndoneBy == "" && c.Undo == tools.AnyChange {
			return nil, fault.New(fault.Ambiguous, "the latest change to %s, %s, is from a command that never reported its end, so it may hold the user's own edits. Nothing was undone.", text.QuoteName(path), record.ID).
				Try("give the id of the change to undo")
		}
		stands := record.Operation != "undo" && record.UndoneBy == "" && !record.Unconfirmed
		if !stands || !record.Own && c.Undo != tools.AnyChange {
			continue
		}
		selection := filewright.Selection{IDs: []string{record.ID}, Paths: []string{path}}
		change, err := c.Workspace.Revert(c.Context, filewright.RevertRequest{Selection: selection, DryRun: dryRun})
		if filewright.CodeOf(err) != filewright.CodeNotFound {
			return change, err
		}
	}
	return nil, fault.New(fault.NotFound, "no recent change to %s is left to undo.", text.QuoteName(path)).Try("for another, take its id from %s", wording.History)
}

// ReportUndo returns what the undo tool replies for an undo.
func ReportUndo(c *tools.Call, undo *filewright.Change, dryRun bool) tools.Reply {
	return toolbox{style: detailed}.reportUndo(c, undo, dryRun)
}

func (t toolbox) reportUndo(c *tools.Call, change *filewright.Change, dryRun bool) tools.Reply {
	const mostNamed = 10
	verb, undone := "Undid ", change.Reverts
	if dryRun {
		verb = "Would undo "
	}
	if change.Partial {
		verb += "part of "
	}
	if len(undone) == 0 {
		undone = []string{change.Undoes}
	}
	var heading []string
	for _, id := range slices.Backward(undone[max(len(undone)-mostNamed, 0):]) {
		heading = append(heading, verb+id+".")
	}
	if more := len(undone) - mostNamed; more > 0 {
		heading = append(heading, fmt.Sprintf("And %d more, back to %s.", more, undone[0]))
	}
	reply := t.report(c, Outcome{Change: change, DryRun: dryRun, Heading: strings.Join(heading, "\n"), Rows: tools.StatusRows(change)})
	if dryRun && len(undone) > 1 && !change.Partial {
		c.Note("%d changes would be undone, as one.", len(undone))
	}
	if len(change.Files) == 0 {
		c.Note("The files are already as they were before %s.", undone[0])
	}
	return reply
}
