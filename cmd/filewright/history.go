package main

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
)

// sinceValue is a flag that takes a moment.
type sinceValue struct{ time.Time }

func (v *sinceValue) String() string { return "" }
func (v *sinceValue) Type() string   { return "WHEN" }

func (v *sinceValue) Set(s string) (err error) {
	v.Time, err = parseSince(s, time.Now())
	return err
}

func (a *app) logCommand() *cobra.Command {
	var since sinceValue
	var req filewright.HistoryRequest
	command := &cobra.Command{
		Use: "log [PATH]", Short: "List the changes made here, newest first", Args: cobra.MaximumNArgs(1),
		Example: "  filewright log\n  filewright log -p --since 30m\n  filewright log src/main.go",
	}
	command.RunE = a.inShell(func(sh *shell, args []string) error {
		req.Since = since.Time
		if len(args) > 0 {
			req.Path = args[0]
		}
		if req.MaxResults <= 0 || !since.IsZero() && !command.Flags().Changed("max-results") {
			req.MaxResults = math.MaxInt
		}
		return sh.listChanges(req)
	})
	command.Flags().BoolVarP(&req.Diffs, "patch", "p", false, "show each change's diff")
	command.Flags().Var(&since, "since", "only changes since an age (10m, 2d), a time (14:30) or a date")
	command.Flags().IntVarP(&req.MaxResults, "max-results", "n", 50, "the most changes to list; 0 or --since lists all")
	return command
}

func (sh *shell) listChanges(req filewright.HistoryRequest) error {
	if _, err := sh.tools.Find("history"); err != nil {
		return err
	}
	// Diffs are fetched one change at a time, so that a long history is never in memory at once.
	withDiffs := req.Diffs
	req.Diffs = false
	sh.progress.resume()
	page, err := sh.env.Workspace.History(sh.ctx, req)
	sh.progress.pause()
	if err != nil {
		return err
	}
	for _, record := range page.Records {
		sh.showRecord(record)
		if !withDiffs {
			continue
		}
		one, err := sh.env.Workspace.History(sh.ctx, filewright.HistoryRequest{ID: record.ID, Path: req.Path, Diffs: true})
		if err != nil {
			return err
		}
		for _, shown := range one.Records {
			sh.stdout.diff(shown.Diff() + "\n")
		}
	}
	if page.More {
		sh.stderr.notes("There are older changes; raise --max-results to see them.")
	}
	if len(page.Records) == 0 {
		sh.stderr.notes("No changes found.")
		return exitError(exitRefused)
	}
	return nil
}

func (sh *shell) showRecord(record filewright.Record) {
	id, rest, _ := strings.Cut(tools.Headline(record, record.Time.Format(time.DateTime)), " ")
	sh.stdout.show(sh.stdout.paint(yellow, id) + " " + sh.stdout.paint("", rest))
	sh.stdout.plain("  " + strings.Join(tools.StatusRows(&record.Change), "\n  "))
}

func (a *app) undoCommand() *cobra.Command {
	var since sinceValue
	var dryRun bool
	command := &cobra.Command{
		Use: "undo [ID]", Short: "Revert a change", Args: cobra.MaximumNArgs(1),
		Long: `Revert a change, keeping what was done to the files afterwards. Without an ID that is the latest
change here, whoever made it, and each undo steps further back. Undoing an undo by its ID redoes.`,
		Example: "  filewright undo\n  filewright undo --since 20m --dry-run\n  filewright undo 1iv3ko0n2a87f",
		RunE: a.inShell(func(sh *shell, args []string) error {
			switch {
			case since.IsZero():
				return sh.run("undo", toolArguments{"id": strings.Join(args, ""), "dryRun": dryRun}, sh.stdout.diff)
			case len(args) > 0:
				return errors.New("give an ID or --since, not both")
			}
			return sh.undoSince(since.Time, dryRun)
		}),
	}
	command.Flags().Var(&since, "since", "revert all changes since an age (10m, 2d), a time (14:30) or a date, newest first")
	dryRunFlag(command, &dryRun)
	return command
}

// undoSince shows each undo as the undo tool would, as soon as it is made.
func (sh *shell) undoSince(since time.Time, dryRun bool) error {
	tool, err := sh.tools.Find("undo")
	if err != nil && !dryRun {
		return sh.run("undo", nil, sh.stdout.diff) // which words the refusal
	}
	answer := func(work func(c *tools.Call) (tools.Reply, error)) error {
		return sh.print(tool.Answer(sh.ctx, sh.env, work), sh.stdout.diff)
	}
	show := func(undo *filewright.Change) {
		sh.progress.pause()
		defer sh.progress.resume()
		_ = answer(func(c *tools.Call) (tools.Reply, error) { return full.ReportUndo(c, undo), nil }) // it is no refusal
	}
	sh.progress.resume()
	result, err := sh.env.Workspace.UndoSince(sh.ctx, filewright.UndoSinceRequest{Since: since, DryRun: dryRun, Each: show})
	sh.progress.pause()
	switch {
	case err != nil && len(result.Left) == 0:
		return err
	case err != nil:
		defer sh.stderr.notes("Stopped with " + text.Count(len(result.Undone), "change") + " undone and " + text.Count(len(result.Left), "change") + " left.")
		return answer(func(*tools.Call) (tools.Reply, error) { return tools.Reply{}, err })
	case len(result.Undone)+len(result.Left) == 0:
		sh.stderr.notes("No change since then is left to undo.")
		return exitError(exitRefused)
	case dryRun:
		for _, record := range result.Left {
			sh.showRecord(record)
		}
		sh.stderr.notes("Dry run: " + text.Count(len(result.Left), "change") + " would be undone, in this order.")
	}
	return nil
}
