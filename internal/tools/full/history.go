package full

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

const maxHistoryResults = 1000

type historyArgs struct {
	ID         string `arg:"id"`
	Path       string `arg:"path"`
	MaxResults int    `arg:"maxResults"`
	Offset     int    `arg:"offset"`
}

func (t toolbox) history() *tools.Tool {
	return &tools.Tool{
		Name:        "history",
		Description: "List changes, newest first, or show one's diff.",
		Params: params.List{
			params.String("id", "Show this change's diff"),
			params.String("path", "Only this file or folder"),
			params.Positive("maxResults", "Default 20"),
			params.Natural("offset", "Changes to skip; with id, parts of the diff"),
		},
		Returns: "One line a change: id, UTC time, operation and paths. With `id`: that line, a row for each path, and the diff.",
		Run:     tools.Bind(t.runHistory),
	}
}

func (toolbox) runHistory(c *tools.Call, args historyArgs) (tools.Reply, error) {
	if args.ID != "" {
		return showChange(c, args)
	}
	return listChanges(c, args)
}

func utcHeadline(record filewright.Record) string {
	return tools.Headline(record, record.Time.UTC().Format("2006-01-02T15:04:05Z"))
}

func listChanges(c *tools.Call, args historyArgs) (tools.Reply, error) {
	const pathsInRow = 3
	page, err := c.Workspace.History(c.Context, filewright.HistoryRequest{Path: args.Path, Offset: args.Offset, MaxResults: min(args.MaxResults, maxHistoryResults)})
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
		rows = append(rows, utcHeadline(record)+": "+strings.Join(paths, ", "))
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
	parts := tools.SplitParts(tools.DiffParts(&record.Change), c.Limit)
	offset := min(args.Offset, len(parts))
	room, summary := c.Room(), ""
	if offset == 0 {
		summary = tools.FitSummary(append([]string{utcHeadline(record)}, tools.StatusRows(&record.Change)...), room.Share(2)) + "\n"
		room = room.Minus(tools.SizeOf(summary))
	}
	diff, shown := tools.FitParts(parts[offset:], room, tools.SizeOf)
	if shown == 0 && offset < len(parts) {
		diff, shown = tools.Shorten(parts[offset].Header+parts[offset].Body, room), 1 // so that paging gets on
	}
	if next := offset + shown; next < len(parts) {
		c.Note("Parts %d-%d of %d. Continue with %s=%d.", offset+1, next, len(parts), wording.Offset, next)
	}
	return tools.Reply{Text: cmp.Or(summary+diff, "The diff has only "+text.Count(len(parts), "part")+".")}, nil
}
