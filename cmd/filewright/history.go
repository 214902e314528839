package main

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
)

const sinceUsage = " since `WHEN`: an id, an age (10m, 2d), a time (14:30) or a date"

// inHistory is inShell for a command that works on the history.
// It first records what a command that was killed has left.
func (a *app) inHistory(work func(sh *shell, args []string) error) func(*cobra.Command, []string) error {
	return a.inShell(func(sh *shell, args []string) error {
		sh.progress.resume()
		_ = sh.env.Workspace.EndTurn(sh.ctx) // the history that there is can be shown all the same
		sh.progress.pause()
		return work(sh, args)
	})
}

func (a *app) logCommand() *cobra.Command {
	var since string
	var req filewright.HistoryRequest
	command := &cobra.Command{
		Use: "log [ID | PATH]", Short: "List the changes made here, newest first", Args: cobra.MaximumNArgs(1),
		Long: `List the changes made here, newest first, and who made each. With an ID, or any part of one that only
one change has, show that change and its diff.`,
		Example: "  filewright log\n  filewright log -p --since 30m\n  filewright log src/main.go\n  filewright log n2a87f",
	}
	command.RunE = a.inHistory(func(sh *shell, args []string) (err error) {
		if _, err := sh.tools.Find("history"); err != nil {
			return err
		}
		if command.Flags().Changed("since") {
			selection, err := sh.env.Since(sh.ctx, since)
			if err != nil {
				return err
			}
			req.Since, req.From = selection.Since, selection.From
		}
		if len(args) > 0 {
			req.ID, err = sh.changeNamed(args[0])
			if err != nil {
				return err
			}
			if req.ID == "" {
				req.Path = args[0]
			}
		}
		if req.MaxResults <= 0 || since != "" && !command.Flags().Changed("max-results") {
			req.MaxResults = math.MaxInt
		}
		return sh.listChanges(req)
	})
	command.Flags().BoolVarP(&req.Diffs, "patch", "p", false, "show each change's diff")
	command.Flags().StringVar(&since, "since", "", "only changes"+sinceUsage)
	command.Flags().IntVarP(&req.MaxResults, "max-results", "n", 50, "the most changes to list; 0 or --since lists all")
	return command
}

// changeNamed returns the id that an operand stands for, or "" if it is a path. A path wins if it exists, or has a history.
func (sh *shell) changeNamed(operand string) (string, error) {
	if !tools.MayBeID(operand) {
		return "", nil
	}
	w := sh.env.Workspace
	if _, err := w.Stat(sh.ctx, operand); err == nil {
		return "", nil
	}
	page, err := w.History(sh.ctx, filewright.HistoryRequest{ID: operand})
	switch {
	case filewright.CodeOf(err) == filewright.CodeNotFound && len(operand) < tools.IDDigits:
		return "", nil
	case len(operand) < tools.IDDigits && sh.hasHistory(operand): // looking for one reads every record
		return "", nil
	case err != nil:
		return "", err
	}
	return page.Records[0].ID, nil
}

func (sh *shell) hasHistory(path string) bool {
	page, err := sh.env.Workspace.History(sh.ctx, filewright.HistoryRequest{Path: path, MaxResults: 1})
	return err == nil && len(page.Records) > 0
}

func (sh *shell) listChanges(req filewright.HistoryRequest) error {
	// Diffs are fetched one change at a time, so that a long history is never in memory at once.
	withDiffs := req.Diffs || req.ID != ""
	req.Diffs = false
	sh.progress.resume()
	page, err := sh.env.Workspace.History(sh.ctx, req)
	sh.progress.pause()
	if err != nil {
		return err
	}
	var heading string
	for _, record := range page.Records {
		if sitting := tools.Sitting(record.Origin); sh.stdout.terminal && sitting != heading {
			heading = sitting
			sh.stdout.show(sh.stdout.paint(bold, "── "+cmp.Or(sitting, "unknown client")))
		}
		// What an unconfirmed change holds may be the person's own work, so it is shown only when asked for.
		withFiles := !record.Unconfirmed || req.ID != ""
		sh.showRecord(record, withFiles)
		if !withDiffs || !withFiles {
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

// showRecord prints a change. Scripts take each line that is not indented for one, so a pipe gets no headings: there
// the line itself ends with the conversation and the turn.
func (sh *shell) showRecord(record filewright.Record, withFiles bool) {
	byline := tools.Byline(tools.Means(record.Origin))
	if !sh.stdout.terminal && (tools.ByAgent(record.Origin) || byline != "") {
		byline = tools.Byline(tools.Sitting(record.Origin), tools.Means(record.Origin))
	}
	id, rest, _ := strings.Cut(tools.Headline(record, record.Time.Format(time.DateTime)), " ")
	sh.stdout.show(sh.stdout.paint(yellow, id) + " " + sh.stdout.paint("", rest) + sh.stdout.paint(cyan, byline))
	if withFiles && len(record.Files) > 0 {
		sh.stdout.plain("  " + strings.Join(tools.StatusRows(&record.Change), "\n  "))
	}
	for _, remark := range record.Notes {
		sh.stdout.notes("  # " + remark)
	}
}
