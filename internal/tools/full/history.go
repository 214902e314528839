package full

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

const maxHistoryResults = 1000

type historyArgs struct {
	ID         string `arg:"id"`
	Path       string `arg:"path"`
	Since      string `arg:"since"`
	Net        bool   `arg:"net"`
	MaxResults int    `arg:"maxResults"`
	Offset     int    `arg:"offset"`
}

func (t toolbox) history() *tools.Tool {
	return &tools.Tool{
		Name:        "history",
		Description: "List changes, newest first, or one's diff by id.",
		Params: params.List{
			params.String("id", ""),
			params.String("path", "Only this file or folder"),
			params.String("since", `An id, an age or "start"`),
			params.Bool("net", "One diff of all"),
			params.Positive("maxResults", "Default 20"),
			params.Natural("offset", "Changes or diff parts to skip"),
		},
		Returns: "One line a change: id, UTC time, operation, paths, and who made it if this server did not. With `id`: that line, a row for each path, and the diff. " +
			"With `net`: a row for each file, and the net diff since `since`, which is by default this server's first change.",
		Run: tools.Bind(t.runHistory),
	}
}

func (toolbox) runHistory(c *tools.Call, args historyArgs) (tools.Reply, error) {
	if args.ID != "" && args.Since != "" {
		return tools.Reply{}, fault.New(fault.InvalidArgument, "give an id or %s, not both.", wording.Since)
	}
	if args.Net && args.ID == "" {
		args.Since = cmp.Or(args.Since, tools.Start)
	}
	var selection filewright.Selection
	if args.Since != "" {
		var err error
		selection, err = c.Since(c.Context, args.Since)
		if err != nil {
			return tools.Reply{}, err
		}
	}
	switch {
	case args.Net:
		return showNet(c, args, selection)
	case args.ID != "":
		return showChange(c, args)
	}
	return listChanges(c, args, selection)
}

func utcHeadline(record filewright.Record) string {
	return tools.Headline(record, record.Time.UTC().Format("2006-01-02T15:04:05Z"))
}

// byline says who made a change, unless the caller did.
func byline(c *tools.Call, record filewright.Record) string {
	ownInShell := c.Undo == tools.AnyChange && !tools.ByAgent(record.Origin) && record.Origin.Command == ""
	if record.Own || ownInShell {
		return ""
	}
	return tools.Byline(tools.Client(record.Origin), tools.Means(record.Origin))
}

func listChanges(c *tools.Call, args historyArgs, since filewright.Selection) (tools.Reply, error) {
	const pathsInRow = 3
	page, err := c.Workspace.History(c.Context, filewright.HistoryRequest{
		Path: args.Path, Since: since.Since, From: since.From, Offset: args.Offset, MaxResults: min(args.MaxResults, maxHistoryResults),
	})
	if err != nil {
		return tools.Reply{}, err
	}
	if len(page.Records) == 0 {
		return tools.Reply{Text: "No changes found.", Empty: true}, nil
	}
	var rows []string
	for _, record := range page.Records {
		paths := tools.StatusRows(&record.Change)
		if len(paths) > pathsInRow {
			paths = append(paths[:pathsInRow], fmt.Sprintf("and %d more", len(paths)-pathsInRow))
		}
		if record.Unconfirmed {
			paths = nil // they may be the user's
		}
		row := utcHeadline(record) + tools.Prefixed(": ", strings.Join(paths, ", ")) + byline(c, record)
		if len(record.Notes) > 0 {
			row += " " + record.Notes[0]
		}
		if len(record.Notes) > 1 {
			row += " (" + text.Count(len(record.Notes)-1, "more remark") + ")"
		}
		rows = append(rows, row)
	}
	payload, shown := tools.FitRows(rows, c.Room())
	if page.More || shown < len(rows) {
		c.Note("There are older changes. Continue with %s=%d.", wording.Offset, args.Offset+shown)
	}
	return tools.Reply{Text: payload}, nil
}

func showChange(c *tools.Call, args historyArgs) (tools.Reply, error) {
	page, err := c.Workspace.History(c.Context, filewright.HistoryRequest{ID: args.ID, Path: args.Path, Diffs: true})
	if err != nil {
		return tools.Reply{}, err
	}
	if len(page.Records) == 0 {
		return tools.Reply{Text: "That change does not touch that path.", Empty: true}, nil
	}
	record := page.Records[0]
	if args.Offset == 0 {
		c.NoteAll(record.Notes)
	}
	rows := append([]string{utcHeadline(record) + byline(c, record)}, tools.StatusRows(&record.Change)...)
	return pageOfDiff(c, rows, tools.DiffParts(&record.Change), args.Offset), nil
}

func showNet(c *tools.Call, args historyArgs, selection filewright.Selection) (tools.Reply, error) {
	if args.ID != "" {
		selection.IDs = []string{args.ID}
	}
	if args.Path != "" {
		selection.Paths = []string{args.Path}
	}
	diff, err := c.Workspace.NetDiff(c.Context, selection)
	if err != nil {
		return tools.Reply{}, err
	}
	if args.Offset == 0 {
		c.NoteAll(tools.NetNotes(diff))
	}
	if len(diff.Files) == 0 {
		return tools.Reply{Text: "No net changes.", Empty: true}, nil
	}
	var parts []tools.DiffPart
	for i := range diff.Files {
		detail, err := diff.Detail(c.Context, i)
		if err != nil {
			return tools.Reply{}, err
		}
		parts = append(parts, tools.NetParts(detail)...)
	}
	return pageOfDiff(c, tools.NetRows(diff), parts, args.Offset), nil
}

// pageOfDiff returns as much of a diff as fits, from the part at offset on. The first page starts with rows that sum it up.
func pageOfDiff(c *tools.Call, rows []string, parts []tools.DiffPart, offset int) tools.Reply {
	parts = tools.SplitParts(parts, c.Limit)
	offset = min(offset, len(parts))
	room, summary := c.Room(), ""
	if offset == 0 {
		summary = tools.FitSummary(rows, room.Share(2)) + "\n"
		room = room.Minus(tools.SizeOf(summary))
	}
	diff, shown := tools.FitParts(parts[offset:], room, tools.SizeOf)
	if shown == 0 && offset < len(parts) {
		diff, shown = tools.Shorten(parts[offset].Header+parts[offset].Body, room), 1 // so that paging gets on
	}
	if next := offset + shown; next < len(parts) {
		c.Note("Parts %d-%d of %d. Continue with %s=%d.", offset+1, next, len(parts), wording.Offset, next)
	}
	return tools.Reply{Text: cmp.Or(summary+diff, "The diff has only "+text.Count(len(parts), "part")+".")}
}
