package main

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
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
		if req.Since = since.Time; len(args) > 0 {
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
	page, err := sh.env.Workspace.History(sh.ctx, req)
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

// stillStanding returns what must be undone to take back all the records, newest first like them. A change
// and its undo cancel out, unless something between them concerns their paths.
func stillStanding(records []filewright.Record) (standing []filewright.Record) {
	for _, record := range withIdleUndos(records) {
		i, found := slices.BinarySearchFunc(standing, record.Undoes, func(earlier filewright.Record, id string) int { return strings.Compare(earlier.ID, id) })
		if found && !slices.ContainsFunc(standing[i+1:], concerning(standing[i], record)) {
			standing = slices.Delete(standing, i, i+1)
		} else {
			standing = append(standing, record)
		}
	}
	slices.Reverse(standing)
	return standing
}

// withIdleUndos returns the records oldest first, with the undos that found nothing to do. Those have no
// path and so are not listed, but they keep their change from being undone again.
func withIdleUndos(records []filewright.Record) []filewright.Record {
	all, listed := slices.Clone(records), map[string]bool{"": true}
	for _, record := range records {
		listed[record.ID] = true
	}
	for _, record := range records {
		if !listed[record.UndoneBy] {
			all = append(all, filewright.Record{Change: filewright.Change{ID: record.UndoneBy, Undoes: record.ID}, Time: record.Time, Operation: "undo"})
		}
	}
	slices.SortFunc(all, func(a, b filewright.Record) int { return strings.Compare(a.ID, b.ID) })
	return all
}

// concerning returns a test for whether a record has a path that is one of theirs, or lies above or below one.
func concerning(records ...filewright.Record) func(filewright.Record) bool {
	own, above := map[string]bool{}, map[string]bool{}
	for _, record := range records {
		for _, name := range pathsOf(record) {
			for own[name] = true; !above[name]; name = filepath.Dir(name) {
				above[name] = true
			}
		}
	}
	return func(other filewright.Record) bool {
		return slices.ContainsFunc(pathsOf(other), func(name string) bool {
			found := above[name]
			for ; !found && name != filepath.Dir(name); name = filepath.Dir(name) {
				found = own[name]
			}
			return found
		})
	}
}

func pathsOf(record filewright.Record) (paths []string) {
	for _, file := range record.Files {
		if paths = append(paths, filepath.Clean(file.Path)); file.From != "" {
			paths = append(paths, filepath.Clean(file.From))
		}
	}
	return paths
}

// undoSince reverts each change on its own, and stops at the first that cannot be.
func (sh *shell) undoSince(since time.Time, dryRun bool) error {
	page, err := sh.env.Workspace.History(sh.ctx, filewright.HistoryRequest{Since: since, MaxResults: math.MaxInt})
	if err != nil {
		return err
	}
	standing := stillStanding(page.Records)
	if len(standing) == 0 {
		sh.stderr.notes("No change since then is left to undo.")
		return exitError(exitRefused)
	}
	for i, record := range standing {
		if dryRun {
			sh.showRecord(record)
		} else if err := sh.run("undo", toolArguments{"id": record.ID}, sh.stdout.diff); err != nil {
			sh.stderr.notes("Stopped with " + text.Count(i, "change") + " undone and " + text.Count(len(standing)-i, "change") + " left.")
			return err
		}
	}
	if dryRun {
		sh.stderr.notes("Dry run: " + text.Count(len(standing), "change") + " would be undone, in this order.")
	}
	return nil
}
