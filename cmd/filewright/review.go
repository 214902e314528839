package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/review"
)

func (a *app) reviewCommand() *cobra.Command {
	var noOpen bool
	command := &cobra.Command{
		Use: "review", Short: "See what agents changed in a browser, and revert any part of it", Args: cobra.NoArgs,
		Long: `Serve a page that shows the recorded changes under this folder, by conversation and turn. There you can
revert a hunk, a file or a turn, and write notes on lines to give to the agent.

The page is on a loopback port. Its address is the first line of the output, and ends in a token that is new
at each start. With --read-only, nothing can be reverted.`,
		Example: `  filewright review
  filewright review --no-open --read-only`,
		// The click on the page is the approval. A question on the terminal would go unseen.
		PreRun: func(*cobra.Command, []string) { a.settings.confirm = false },
		RunE:   a.inHistory(func(sh *shell, _ []string) error { return sh.review(!noOpen) }),
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "only print the address, and open no browser")
	return command
}

func (sh *shell) review(openBrowser bool) error {
	workspace := sh.env.Workspace
	writable := slices.ContainsFunc(workspace.Roots(), func(root filewright.Root) bool { return !root.ReadOnly })
	server, err := review.Listen(review.Config{
		Workspace: workspace, StateDir: sh.settings.stateDir(), ReadOnly: sh.settings.options.ReadOnly || !writable, Log: sh.log,
	})
	if err != nil {
		return fault.Wrap(err, fault.IO, "no loopback port can be opened: %v.", err)
	}
	sh.stdout.plain(server.URL())
	sh.stderr.notes("Press Ctrl-C to stop.")
	if openBrowser {
		go func() {
			if err := server.OpenBrowser(); err != nil {
				sh.stderr.notes("No browser could be opened, so open the address above yourself: " + err.Error())
			}
		}()
	}
	return systemError(server.Serve(sh.ctx))
}
