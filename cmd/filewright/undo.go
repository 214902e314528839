package main

import (
	"errors"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

func (a *app) undoCommand() *cobra.Command {
	var since, path string
	var turn, dryRun bool
	command := &cobra.Command{
		Use: "undo [ID...]", Short: "Revert changes",
		Long: `Revert changes, keeping what was done to the files afterwards. Without an ID that is the latest
change here, whoever made it, and each undo steps further back. Several changes are undone as one, or
none is. Undoing an undo by its ID redoes. Any part of an ID that only one change has will do.`,
		Example: "  filewright undo\n  filewright undo --turn\n  filewright undo --since 20m --dry-run\n  filewright undo --since 20m --path src/main.go\n  filewright undo 1iv3ko0n2a87f",
	}
	command.RunE = a.inHistory(func(sh *shell, ids []string) error {
		switch {
		case since != "" && len(ids) > 0:
			return errors.New("give an ID or --since, not both")
		case turn && (since != "" || len(ids) > 0):
			return errors.New("--turn takes neither an ID nor --since")
		case since == "" && command.Flags().Changed("since"), path == "" && command.Flags().Changed("path"):
			return errors.New("--since and --path cannot be empty") // as with a variable that is not set
		case turn:
			return sh.undoTurn(path, dryRun)
		case since != "" && dryRun && path == "" && !sh.stdout.terminal:
			return sh.listUndoable(since)
		}
		args := toolArguments{"ids": ids, "since": since, "path": path, "dryRun": dryRun}
		if len(ids) == 1 {
			args["id"], args["ids"] = ids[0], nil
		}
		return sh.run("undo", args, sh.stdout.diff)
	})
	command.Flags().StringVar(&since, "since", "", "revert all changes"+sinceUsage)
	command.Flags().BoolVar(&turn, "turn", false, "revert the latest turn of the latest conversation; again for the one before")
	command.Flags().StringVar(&path, "path", "", "revert only what the changes did to `PATH`, a file or folder")
	dryRunFlag(command, &dryRun)
	return command
}

// undoTurn reverts the latest turn.
func (sh *shell) undoTurn(path string, dryRun bool) error {
	var holdsNothing bool
	err := sh.answerAsUndo(sh.stdout.diff, func(c *tools.Call) (tools.Reply, error) {
		turn, err := sh.latestTurn()
		if err != nil {
			return tools.Reply{}, err
		}
		holdsNothing = turn.Unconfirmed == turn.Changes
		req := filewright.RevertRequest{Selection: filewright.Selection{Group: turn.Key}, DryRun: dryRun}
		if path != "" {
			req.Paths = []string{path}
		}
		change, err := c.Workspace.Revert(c.Context, req)
		if err != nil {
			return tools.Reply{}, err
		}
		return full.ReportUndo(c, change, dryRun), nil
	})
	if err != nil && holdsNothing {
		sh.stderr.notes("That is the latest turn. For earlier ones use --since, or give their ids.")
	}
	return err
}

// listUndoable tries to undo all since some time, and lists the changes that would go as log does. Scripts read their ids from that.
func (sh *shell) listUndoable(since string) error {
	var undoable []filewright.Record
	list := func(string) {
		for _, record := range undoable {
			sh.showRecord(record, true)
		}
	}
	return sh.answerAsUndo(list, func(c *tools.Call) (tools.Reply, error) {
		selection, err := c.Since(c.Context, since)
		if err != nil {
			return tools.Reply{}, err
		}
		change, err := c.Workspace.Revert(c.Context, filewright.RevertRequest{Selection: selection, DryRun: true})
		if err != nil {
			return tools.Reply{}, err
		}
		page, err := c.Workspace.History(c.Context, filewright.HistoryRequest{Since: selection.Since, From: selection.From, MaxResults: math.MaxInt})
		if err != nil {
			return tools.Reply{}, err
		}
		undoable = slices.DeleteFunc(page.Records, func(record filewright.Record) bool {
			return record.ID != change.Undoes && !slices.Contains(change.Reverts, record.ID)
		})
		return full.ReportUndo(c, change, true), nil
	})
}

// answerAsUndo does some work in place of the undo tool's own, under that tool's rules and with its refusals.
func (sh *shell) answerAsUndo(show func(string), work func(*tools.Call) (tools.Reply, error)) error {
	tool, err := sh.tools.Find("undo")
	if err != nil {
		return sh.run("undo", nil, show) // which words the refusal
	}
	sh.progress.resume()
	reply := tool.Answer(sh.ctx, sh.env, work)
	sh.progress.pause()
	return sh.print(reply, show)
}

// latestTurn returns the latest turn of the latest conversation that has not been undone. It never goes on to an
// older conversation, which the person may have long forgotten.
func (sh *shell) latestTurn() (filewright.Group, error) {
	conversation, _, err := tools.LatestConversation(sh.ctx, sh.env.Workspace)
	if err != nil {
		return filewright.Group{}, err
	}
	if len(conversation.Turns) == 0 {
		return filewright.Group{}, fault.New(fault.NotFound, "the latest changes%s have no turns, which only a client's hooks tell. Use --since, or give their ids.",
			tools.Byline(tools.Sitting(conversation.Origin)))
	}
	// The very latest turn is what the person means, also if it only ran "rm -rf node_modules". Its refusal says why.
	if latest := conversation.Turns[0]; latest.Undone == 0 {
		return latest, nil
	}
	at := slices.IndexFunc(conversation.Turns, func(turn filewright.Group) bool { return turn.Undone+turn.Unconfirmed < turn.Changes })
	if at < 0 {
		return filewright.Group{}, fault.New(fault.NotFound, "every turn of the latest conversation has been undone, as far as it can be. For earlier changes use --since, or give their ids.")
	}
	return conversation.Turns[at], nil
}
