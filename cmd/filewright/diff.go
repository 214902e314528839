package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/tools"
)

func (a *app) diffCommand() *cobra.Command {
	var since string
	var stat bool
	command := &cobra.Command{
		Use: "diff [ID] [PATH...]", Short: "Show what a conversation, or all since some time, has changed",
		Long: `Show the net diff of the latest conversation or server: what its changes did, taken together, without
what has been undone and without your own edits in between. With an ID, show that one change.
In a pipe, "git apply" takes the output. Operands after -- are paths.`,
		Example: "  filewright diff\n  filewright diff --stat\n  filewright diff --since 1h src\n  filewright diff n2a87f\n  filewright diff > run.patch",
	}
	command.RunE = a.inHistory(func(sh *shell, args []string) error {
		if _, err := sh.tools.Find("history"); err != nil {
			return err
		}
		if since == "" && command.Flags().Changed("since") {
			return errors.New("--since cannot be empty") // as with a variable that is not set
		}
		var id string
		if len(args) > 0 && command.ArgsLenAtDash() != 0 {
			var err error
			id, err = sh.changeNamed(args[0])
			if err != nil {
				return err
			}
		}
		if err := sh.checkNoSecondID(args, command.ArgsLenAtDash()); err != nil {
			return err
		}
		sh.progress.resume()
		diff, err := sh.netDiff(id, since, args)
		sh.progress.pause()
		if err != nil {
			return err
		}
		return sh.showNetDiff(diff, stat)
	})
	command.Flags().StringVar(&since, "since", "", "the net diff of all changes"+sinceUsage)
	command.Flags().BoolVar(&stat, "stat", false, "show a row for each file, and no diff")
	return command
}

// checkNoSecondID refuses "diff ID ID", as one would write for git. Taken for a path, the second would give an empty diff.
func (sh *shell) checkNoSecondID(operands []string, dashAt int) error {
	if dashAt >= 0 {
		operands = operands[:dashAt]
	}
	for _, operand := range operands[min(1, len(operands)):] {
		if len(operand) != tools.IDDigits {
			continue
		}
		if id, _ := sh.changeNamed(operand); id != "" {
			return errors.New("diff takes one ID, before any path; for all changes from one on, use --since ID")
		}
	}
	return nil
}

// netDiff returns the diff of the change id, which is then the first operand, or of all since some time, or else of the latest conversation.
func (sh *shell) netDiff(id, since string, operands []string) (_ *filewright.NetDiff, err error) {
	var selection filewright.Selection
	switch {
	case id != "" && since != "":
		return nil, errors.New("give an ID or --since, not both")
	case id != "":
		selection, operands = filewright.Selection{IDs: []string{id}, AsMade: true}, operands[1:]
	case since != "":
		selection, err = sh.env.Since(sh.ctx, since)
	default:
		selection, err = sh.latestConversation()
	}
	if err != nil {
		return nil, err
	}
	selection.Paths = operands
	return sh.env.Workspace.NetDiff(sh.ctx, selection)
}

// latestConversation selects the default of diff. It says which that is to a person, and to a script if it is not the very latest.
func (sh *shell) latestConversation() (filewright.Selection, error) {
	latest, hasLater, err := tools.LatestConversation(sh.ctx, sh.env.Workspace)
	if err != nil {
		return filewright.Selection{}, err
	}
	latest.Origin.Turn = ""
	note := "The changes since " + latest.Start.Format(time.DateTime) + tools.Byline(tools.Sitting(latest.Origin)) + "."
	if hasLater {
		note += " Later ones from the shell are left out; --since takes all."
	}
	if hasLater || sh.stderr.terminal {
		sh.progress.pause()
		sh.stderr.notes(note)
	}
	return filewright.Selection{Group: latest.Key}, nil
}

func (sh *shell) showNetDiff(diff *filewright.NetDiff, stat bool) (err error) {
	var leftOut []string
	switch {
	case len(diff.Files) == 0:
		leftOut, err = []string{"No net changes."}, exitError(exitRefused)
	case stat:
		sh.stdout.plain(strings.Join(append(tools.NetRows(diff), tools.NetTotals(diff)), "\n"))
	case sh.stdout.terminal:
		err = sh.showDetails(diff)
	default:
		leftOut, err = diff.WritePatch(sh.ctx, sh.stdout.out)
	}
	sh.stderr.notes(strings.Join(append(leftOut, tools.NetNotes(diff)...), "\n"))
	return err
}

// showDetails prints a net diff for reading: decoded, and with a row for each file of which a diff says nothing.
func (sh *shell) showDetails(diff *filewright.NetDiff) error {
	for i, row := range tools.NetRows(diff) {
		detail, err := diff.Detail(sh.ctx, i)
		if err != nil {
			return err
		}
		var shown strings.Builder
		shown.WriteString(detail.Header)
		for _, hunk := range detail.Hunks {
			shown.WriteString(hunk.Text)
		}
		sh.stdout.diff(shown.String())
		if detail.Header == "" || diff.Files[i].Secret {
			sh.stdout.notes(row)
		}
	}
	return nil
}
