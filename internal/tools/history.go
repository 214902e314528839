package tools

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

const maxHistoryResults = 1000

func historyTool() *Tool {
	return &Tool{
		Name:        "history",
		Description: "List changes, newest first, or show one's diff.",
		params: []param{
			str("id", "Show this change's diff"),
			str("path", "Only this file or folder"),
			positive("maxResults", "Default 20"),
			natural("offset", "Changes to skip; with id, parts of the diff"),
		},
		returns: "One line a change: id, UTC time, operation and paths. With `id`: that line, a row for each path, and the diff.",
		run: func(c *call) (Reply, error) {
			if c.args["id"].text != "" {
				return showChange(c)
			}
			return listChanges(c)
		},
	}
}

// Headline returns a change's id, time and operation, and its ties to other changes.
func Headline(record filewright.Record, when string) string {
	headline := fmt.Sprintf("%s %s %s%s", record.ID, when, record.Operation, prefixed(" of ", record.Undoes))
	if record.UndoneBy != "" {
		headline += " (undone by " + record.UndoneBy + ")"
	}
	return headline
}

func utcHeadline(record filewright.Record) string {
	return Headline(record, record.Time.UTC().Format("2006-01-02T15:04:05Z"))
}

func listChanges(c *call) (Reply, error) {
	const pathsInRow = 3
	offset := c.args["offset"].number
	page, err := c.Workspace.History(c.ctx, filewright.HistoryRequest{Path: c.args["path"].text, Offset: offset, MaxResults: min(c.args["maxResults"].number, maxHistoryResults)})
	if err != nil {
		return Reply{}, err
	}
	if len(page.Records) == 0 {
		return Reply{Text: "No changes found.", Empty: true}, nil
	}
	var rows []string
	for _, record := range page.Records {
		paths := StatusRows(&record.Change)
		if len(paths) > pathsInRow {
			paths = append(paths[:pathsInRow], fmt.Sprintf("and %d more", len(paths)-pathsInRow))
		}
		rows = append(rows, utcHeadline(record)+": "+strings.Join(paths, ", "))
	}
	var reply Reply
	var shown int
	if reply.Text, shown = fitRows(rows, reply.room(c.MaxOutput)); page.More || shown < len(rows) {
		reply.note("There are older changes. Continue with offset=%d.", offset+shown)
	}
	return reply, nil
}

func showChange(c *call) (Reply, error) {
	page, err := c.Workspace.History(c.ctx, filewright.HistoryRequest{ID: c.args["id"].text, Path: c.args["path"].text, Diffs: true})
	if err != nil {
		return Reply{}, err
	}
	if len(page.Records) == 0 {
		return Reply{Text: "That change does not touch that path.", Empty: true}, nil
	}
	record := page.Records[0]
	all := inParts(hunksOf(&record.Change), c.MaxOutput)
	offset := min(c.args["offset"].number, len(all))
	var reply Reply
	room := reply.room(c.MaxOutput)
	if offset == 0 {
		reply.Text = fitSummary(append([]string{utcHeadline(record)}, StatusRows(&record.Change)...), room/2) + "\n"
		room -= len(reply.Text)
	}
	diff, shown := fitHunks(all[offset:], room, plainSize)
	if shown == 0 && offset < len(all) {
		diff, shown = shorten(all[offset].header+all[offset].body, room), 1 // so that paging gets on
	}
	if reply.Text += diff; offset+shown < len(all) {
		reply.note("Parts %d-%d of %d. Continue with offset=%d.", offset+1, offset+shown, len(all), offset+shown)
	} else if reply.Text == "" {
		reply.Text = "The diff has only " + text.Count(len(all), "part") + "."
	}
	return reply, nil
}

// undoNeedingID is the undo tool of a server that cannot tell its clients apart.
func undoNeedingID() *Tool {
	tool := undoTool()
	tool.params[0] = str("id", "From the change's reply, or from history").must()
	return tool
}

func undoTool() *Tool {
	return &Tool{
		Name:        "undo",
		Description: "Revert a change, keeping later work. Undoing an undo redoes.",
		Effect:      Alters,
		params:      []param{str("id", "Default: your latest change not yet undone"), flag("dryRun", "")},
		returns:     "The change that was reverted, a row for each path, and the diff. Over HTTP `id` is required.",
		run: func(c *call) (Reply, error) {
			req := filewright.UndoRequest{ID: c.args["id"].text, Anyone: c.Undo == AnyChange, DryRun: c.args["dryRun"].on}
			if req.ID == "" && c.Undo == NoChange {
				return Reply{}, invalid("id is empty, and this server has several clients. Send the id from the change's reply or from history.")
			}
			change, err := c.Workspace.Undo(c.ctx, req)
			if err != nil {
				return Reply{}, err
			}
			verb := "Undid"
			if req.DryRun {
				verb = "Would undo"
			}
			reply := c.summaryAndDiff(change, append([]string{verb + " " + change.Undoes + "."}, StatusRows(change)...))
			if len(change.Files) == 0 {
				reply.note("The files are already as they were before %s.", change.Undoes)
			}
			return reply, nil
		},
	}
}
