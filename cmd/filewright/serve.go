package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/mcpserver"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/workspace"
)

// serveSettings are the settings that only a server has.
type serveSettings struct {
	structured bool
}

func (s *settings) defineServe(serve *cobra.Command) {
	f := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	f.BoolVar(&s.serve.structured, "structured", false, "add outputSchema and structuredContent")
	serve.Flags().AddFlagSet(f)
	s.flags.AddFlagSet(f)
}

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "serve [DIR...]", Short: "Serve the tools to an MCP client on standard input and output",
		Long: `Serve the tools to an MCP client on standard input and output. DIR:ro makes one folder read-only.

Without DIR the folders come from FILEWRIGHT_WORKSPACE, PRAISONAI_WORKSPACE, the client's roots, or else
the current directory, unless that is / or the home directory.`,
		Example: `  filewright serve ~/project
  filewright serve ~/project ~/reference:ro --deny 'fixtures/**'
  filewright serve --read-only ~/project`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(command *cobra.Command, dirs []string) error { return a.serve(command.Context(), dirs) },
	}
	a.settings.defineServe(command)
	return command
}

func (a *app) serve(ctx context.Context, dirs []string) error {
	set, err := a.settings.toolSet()
	if err != nil {
		return err
	}
	given := a.givenRoots(dirs)
	roots := a.usableRoots(given)
	if len(given) == 0 {
		roots = currentDirectoryRoot()
	} else if len(roots) == 0 {
		return errors.New("none of the folders can be used")
	}
	options := a.settings.workspaceOptions()
	options.Logger, options.GuardOverwrites = a.log, true
	if a.settings.confirm {
		options.Confirm = mcpserver.Confirm
	}
	w, err := filewright.Open(roots, options)
	if err != nil {
		return err
	}
	defer w.Close()

	config := mcpserver.Config{
		Version: buildVersion(), Tools: set, Structured: a.settings.serve.structured,
		Env: tools.Env{Workspace: w, MaxOutput: int(a.settings.maxOutput), Log: a.log},
	}
	if len(given) == 0 {
		config.ClientRoots = func(uris []string) { a.takeClientRoots(w, uris, roots) }
	}
	// A client that has gone must not end the process in the middle of a change.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if err := mcpserver.New(config).ServeStdio(ctx, os.Stdin, os.Stdout); err != nil {
		return fault.From(err)
	}
	return nil
}

// givenRoots returns the folders that the user named, if any.
func (a *app) givenRoots(dirs []string) []string {
	if len(dirs) > 0 {
		return dirs
	}
	if len(a.settings.roots) > 0 {
		return a.settings.roots
	}
	for _, name := range []string{"FILEWRIGHT_WORKSPACE", "PRAISONAI_WORKSPACE"} {
		if list := os.Getenv(name); list != "" {
			return splitRoots(list)
		}
	}
	return nil
}

// splitRoots cuts a list in the form of PATH. On Unix the suffix ":ro" looks like an item of its own.
func splitRoots(list string) []string {
	if _, err := os.Stat(list); err == nil {
		return []string{list}
	}
	var roots []string
	for _, item := range filepath.SplitList(list) {
		if item == "ro" && len(roots) > 0 {
			roots[len(roots)-1] += ":ro"
		} else if item != "" {
			roots = append(roots, item)
		}
	}
	return roots
}

// usableRoots warns of each root that is not a folder, and returns the others.
func (a *app) usableRoots(specs []string) []string {
	return slices.DeleteFunc(slices.Clone(specs), func(spec string) bool {
		_, _, err := workspace.ParseRoot(spec)
		if err != nil {
			a.stderr.plain("Warning: " + fault.From(err).Message)
		}
		return err != nil
	})
}

// currentDirectoryRoot is empty where clients start servers for want of a better place.
func currentDirectoryRoot() []string {
	dir, _, err := workspace.ParseRoot(".")
	home, _, _ := workspace.ParseRoot("~") // without a home, nothing equals it
	if err != nil || dir == home || filepath.Dir(dir) == dir {
		return nil
	}
	return []string{dir}
}

// takeClientRoots serves the client's folders, or the fallback if it names none at all.
func (a *app) takeClientRoots(w *filewright.Workspace, uris, fallback []string) {
	roots := fallback
	if len(uris) > 0 {
		roots = a.usableRoots(uris)
	}
	if err := w.SetRoots(roots); err != nil {
		a.log.Warn("the client's roots cannot be used", "error", err)
	}
}
