package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/access"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/mcpserver"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/profiles"
	"github.com/filewright/filewright/internal/workspace"
)

// tokenVariable holds the bearer token. It is no flag, because other users can see a command line.
const tokenVariable = "FILEWRIGHT_TOKEN"

// serveSettings are the settings that only a server has.
type serveSettings struct {
	flags         *pflag.FlagSet
	structured    bool
	compat        string
	http, metrics string
	httpOrigins   []string
}

func (s *serveSettings) official() bool { return s.compat == "official" }

// defineServe adds the server's settings to a command: serve, or one that passes them on.
func (s *settings) defineServe(command *cobra.Command) {
	if s.serve.flags == nil {
		f := pflag.NewFlagSet("serve", pflag.ContinueOnError)
		f.BoolVar(&s.serve.structured, "structured", false, "add outputSchema and structuredContent")
		f.Var(newChoice(&s.serve.compat, "none", "official"), "compat", "stand in for the official filesystem server, with its tools and texts")
		f.StringVar(&s.serve.http, "http", "", "serve Streamable HTTP at `ADDR`: a port on loopback, or HOST:PORT with a token in "+tokenVariable)
		f.StringArrayVar(&s.serve.httpOrigins, "http-origin", nil, "also accept the host and origin of `URL` (repeatable)")
		f.StringVar(&s.serve.metrics, "metrics", "", "serve /metrics alone at `ADDR`")
		s.serve.flags = f
		s.flags.AddFlagSet(f)
	}
	command.Flags().AddFlagSet(s.serve.flags)
}

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "serve [DIR...]", Short: "Serve the tools to MCP clients, on standard input and output or over HTTP",
		Long: `Serve the tools to MCP clients, on standard input and output or over HTTP. DIR:ro makes one folder read-only.

Without DIR the folders come from FILEWRIGHT_WORKSPACE, PRAISONAI_WORKSPACE, the client's roots, or else
the current directory, unless that is / or the home directory.`,
		Example: `  filewright serve ~/project
  filewright serve ~/project ~/reference:ro --deny 'fixtures/**'
  filewright serve --compat official ~/project
  filewright serve --http 8080 ~/project`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(command *cobra.Command, dirs []string) error { return a.serve(command.Context(), dirs) },
	}
	a.settings.defineServe(command)
	return command
}

// stateDir returns the folder that holds the history.
func (s *settings) stateDir() string {
	return workspace.RealPath(cmp.Or(s.options.StateDir, filewright.DefaultStateDir()))
}

// servedTools is toolSet for the profile that --profile and --compat name.
func (s *settings) servedTools() (*tools.Set, error) {
	s.choice.Shared = s.serve.http != ""
	if s.serve.official() {
		return s.toolSet(profiles.Official(s.profile))
	}
	return s.toolSet(profiles.Native(s.profile))
}

func (a *app) serve(ctx context.Context, dirs []string) error {
	s := &a.settings
	set, err := s.servedTools()
	if err != nil {
		return err
	}
	overHTTP, given := s.serve.http != "", a.givenRoots(dirs)
	roots, err := a.startingRoots(set.Profile, given)
	if err != nil {
		return err
	}
	if s.serve.httpOrigins != nil && !overHTTP && s.serve.metrics == "" {
		a.stderr.plain("Warning: --http-origin has no effect without --http or --metrics.")
	}
	if overHTTP && len(roots) == 0 {
		return errors.New("name the folders to serve: over HTTP, clients cannot")
	}
	w, err := filewright.Open(roots, a.servedOptions(set.Profile))
	if err != nil {
		return err
	}
	defer w.Close()

	config := mcpserver.Config{
		Version: buildVersion(), Tools: set, Structured: s.serve.structured, StandIn: s.serve.official(), NoHistory: s.options.NoHistory,
		Hooks: hook.NewState(s.stateDir()),
		Env:   tools.Env{Workspace: w, MaxOutput: int(s.maxOutput), Spellings: spellings(roots), Log: a.log},
	}
	if !s.isSet("max-output") {
		config.Env.MaxWhole = int(s.options.MaxFileSize)
	}
	switch {
	case overHTTP:
		config.Env.Undo = tools.NoChange
		config.KeyFile = filepath.Join(s.stateDir(), "approval.key")
	case set.Profile.PrefersClientRoots:
		a.followOfficialRoots(&config, w)
	case len(given) == 0:
		config.ClientRoots = func(uris []string) { a.takeClientRoots(w, uris, roots) }
	}
	// A client that has gone must not end the process in the middle of a change.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return a.runServer(ctx, mcpserver.New(config))
}

func (a *app) servedOptions(profile tools.Profile) filewright.Options {
	s := &a.settings
	options := s.workspaceOptions()
	options.RecoverInBackground = true // a client gives up on a server that is slow to start
	options.Watch = true
	// The guard remembers what one caller has seen.
	options.Logger, options.GuardOverwrites = a.log, s.serve.http == "" && profile.GuardsOverwrites
	if !s.isSet("on-ambiguous") {
		options.FirstMatch = profile.FirstMatch
	}
	if s.confirm {
		options.Confirm = mcpserver.Confirm
	}
	return options
}

// runServer serves on the transport that the settings name, with the metrics beside it if they ask for that.
func (a *app) runServer(ctx context.Context, server *mcpserver.Server) error {
	s, token := &a.settings.serve, os.Getenv(tokenVariable)
	os.Unsetenv(tokenVariable) // formatters and language servers have no use for it
	if s.metrics != "" {
		listener, policy, err := a.listen(s.metrics, token, "/metrics")
		if err != nil {
			return err
		}
		var beside sync.WaitGroup
		defer beside.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		beside.Go(func() {
			if err := server.ServeMetrics(ctx, listener, policy); err != nil {
				a.log.Error("the metrics are no longer served", "error", err)
			}
		})
	}
	if s.http == "" {
		return systemError(server.ServeStdio(ctx, os.Stdin, os.Stdout))
	}
	listener, policy, err := a.listen(s.http, token, "/mcp")
	if err != nil {
		return err
	}
	return systemError(server.ServeStreamable(ctx, listener, policy))
}

// systemError marks a failure as one of the system, and not of usage.
func systemError(err error) error {
	if err != nil {
		return fault.From(err)
	}
	return nil
}

// listen opens an address and prints its URL, which tells the port if the system chose it.
func (a *app) listen(address, token, path string) (net.Listener, *access.Policy, error) {
	policy, err := access.New(address, token, a.settings.serve.httpOrigins)
	if err != nil {
		return nil, nil, err
	}
	listener, err := policy.Listen()
	if err != nil {
		return nil, nil, fault.Wrap(err, fault.IO, "%v. Choose another address.", err)
	}
	a.stderr.plain("Listening on http://" + listener.Addr().String() + path)
	return listener, policy, nil
}
