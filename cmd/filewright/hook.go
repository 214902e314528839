package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/text"
)

const (
	// hookPatience is how long a hook works before it leaves the rest to the background. At hookLimit it
	// ends whatever it is doing, so that no client waits 10 seconds for it.
	hookPatience = 9 * time.Second
	hookLimit    = 9700 * time.Millisecond
	// backgroundLimit ends a job that would otherwise never end, with nobody there to see it.
	backgroundLimit = 30 * time.Minute
	// hookGCPercent spends memory, which a hook soon gives back, to save time, for which the agent waits.
	hookGCPercent = 400
	// backgroundFlag is how a hook starts itself again for a job. It is not for people.
	backgroundFlag = "background-job"
)

func (a *app) hookCommand() *cobra.Command {
	var background bool
	command := &cobra.Command{
		Use: "hook CLIENT", Short: "Record what an agent's commands and own edits change; the client runs this",
		Long: `Take one of a client's hook events on standard input, and record what its tool changed, so that log shows it
and undo reverts it. 'filewright setup CLIENT --install' tells the client to run this.

CLIENT is one of ` + strings.Join(hook.Names(), ", ") + `.
The exit status is always 0, and a hook takes at most 10 seconds.`,
		Example:          "  filewright hook claude-code < event.json",
		ValidArgs:        hook.Names(),
		PersistentPreRun: func(*cobra.Command, []string) {}, // a broken config must not fail the hook
		Run: func(command *cobra.Command, args []string) {
			if background {
				a.finishJob(command.Context(), args)
			} else {
				a.runHook(command.Context(), args, nil)
			}
		},
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		a.runHook(command.Context(), command.Flags().Args(), err)
		return nil
	})
	command.Flags().BoolVar(&background, backgroundFlag, false, "")
	command.Flags().Lookup(backgroundFlag).Hidden = true
	return command
}

// hookMeantBy finds the client in a command line such as "--typo hook codex", in which the parser has taken
// the name of the command for the value of a flag.
func hookMeantBy(args []string) (client string, meant bool) {
	i := slices.Index(args, "hook")
	if i < 1 || i+1 == len(args) {
		return "", false
	}
	return args[i+1], slices.Contains(hook.Names(), args[i+1])
}

// runHook answers the event on standard input. It writes nothing to standard error, which Gemini CLI
// would take for the answer, and has no way to fail: to most clients the status 2 means "block this tool".
func (a *app) runHook(ctx context.Context, args []string, flagErr error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		a.stderr.plain("filewright hook is for a client to run, with an event on standard input. See 'filewright hook --help'.")
		return
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the client may have gone
	debug.SetGCPercent(hookGCPercent)
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }()                          // a bug here is no reason to stop the agent
		_, _ = os.Stdout.Write(a.answerEvent(ctx, args, flagErr)) // nobody else could be told
	}()
	select {
	case <-done:
	case <-time.After(hookLimit):
	}
}

func (a *app) answerEvent(ctx context.Context, args []string, flagErr error) []byte {
	handler, setupErr := a.hookHandler(args)
	event, eventErr := handler.Client.Read(os.Stdin) // in any case: Codex reports a hook that leaves its input unread
	var reply hook.Reply
	switch options := handler.Options; {
	case options.NoHistory, options.ReadOnly:
	case flagErr != nil:
		reply = handler.Off(event.Conversation, "settings", fmt.Sprintf("the hook's command line is wrong: %v. Run 'filewright doctor'.", flagErr))
	case setupErr != nil:
		reply = handler.Off(event.Conversation, "settings", fmt.Sprintf("%v. Run 'filewright doctor'.", setupErr))
	case eventErr != nil:
		reply = handler.Off(event.Conversation, "event", fmt.Sprintf("the client sent an event that cannot be read: %v.", eventErr))
	default:
		reply = handler.Handle(ctx, event)
	}
	return reply.Encode(event)
}

// hookHandler loads the settings. With an error, the handler is good only for telling of it: the
// person's deny list may be missing.
func (a *app) hookHandler(args []string) (*hook.Handler, error) {
	s := &a.settings
	toldWhere := s.isSet("state-dir") || s.isSet("config") // by a flag, which the agent's shell does not have
	err := s.load()
	options := s.workspaceOptions()
	options.Logger, options.Index = slog.New(slog.DiscardHandler), false
	options.Autoformat, options.LSP = false, false // those are for Filewright's own edits
	handler := &hook.Handler{
		State: hook.NewState(s.stateDir()), Roots: a.givenRoots(nil), Options: options,
		Background: func(job hook.Job) (<-chan struct{}, error) { return hook.Detach(backgroundArgs(os.Args[1:]), job) },
	}
	if toldWhere {
		handler.UndoFlags, _ = commandLine(runtime.GOOS, []string{"--state-dir", s.stateDir()}) // a name that cannot be quoted is left out
	}
	names := strings.Join(hook.Names(), ", ")
	if len(args) != 1 {
		return handler, errors.New("the hook must name one client: " + names)
	}
	client, known := hook.Find(args[0])
	if !known {
		return handler, fmt.Errorf("there are no hooks for %s, only for %s", text.QuoteName(args[0]), names)
	}
	handler.Client = client
	return handler, err
}

// backgroundArgs returns a hook's own arguments with backgroundFlag among them.
func backgroundArgs(args []string) []string {
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	return slices.Concat(args[:end], []string{"--" + backgroundFlag}, args[end:])
}

// finishJob does the job on standard input. The hook that sent it has read the same settings.
func (a *app) finishJob(ctx context.Context, args []string) {
	var job hook.Job
	handler, err := a.hookHandler(args)
	if err != nil || json.NewDecoder(os.Stdin).Decode(&job) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, backgroundLimit)
	defer cancel()
	handler.Finish(ctx, job)
}
