// Filewright reads, finds, searches and edits files inside allowed folders, as an MCP server and from the shell.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright/internal/fault"
)

// Exit statuses.
const (
	exitDone    = 0
	exitRefused = 1 // or nothing found
	exitTrouble = 2 // a usage or system error
)

// version is set by the release build. Other builds take theirs from the Go toolchain.
var version string

// exitError ends the program with a status, after the reason has been printed.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// app is what the commands share.
type app struct {
	settings       settings
	stdout, stderr *screen
	log            *slog.Logger
}

func main() { os.Exit(run()) }

func run() int {
	// The first signal lets the work under way end cleanly; a second one ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	a := &app{stdout: newScreen(os.Stdout), stderr: newScreen(os.Stderr), log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	command, err := a.rootCommand().ExecuteContextC(ctx)
	if a.stdout.failed != nil {
		a.stderr.failure(fmt.Sprintf("io: the output is not complete: %v. Any change was made all the same; see 'filewright log'.", a.stdout.failed))
		return exitTrouble
	}
	if err == nil {
		return exitDone
	}
	if client, meant := hookMeantBy(os.Args[1:]); meant && !command.HasParent() {
		a.runHook(ctx, []string{client}, errors.New("a flag before the word hook is unknown, or lacks its value"))
		return exitDone
	}
	if status, printed := errors.AsType[exitError](err); printed {
		return int(status)
	}
	if coded, ok := errors.AsType[*fault.Refusal](err); ok {
		a.stderr.failure(coded.In(vocabularyOf(command)))
		return statusFor(coded.Code)
	}
	a.stderr.failure(fmt.Sprintf("filewright: %v\nSee '%s --help'.", err, command.CommandPath()))
	return exitTrouble
}

func statusFor(code fault.Code) int {
	if code == fault.InvalidArgument || code == fault.IO {
		return exitTrouble
	}
	return exitRefused
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "filewright",
		Short: "File tools that an AI coding agent can be trusted with",
		Long: `Filewright reads, finds, searches and edits files inside allowed folders, as an MCP server and
from the shell. An edit lands exactly where it was meant, or nothing changes.

Each setting is also a variable (--max-output is FILEWRIGHT_MAX_OUTPUT) and a key of the config file.
The exit status is 0 for done, 1 for refused or nothing found, and 2 for a usage or system error.`,
		Example: `  filewright serve ~/project
  filewright edit main.go --old 'port := 80' --new 'port := 8080'
  filewright undo`,
		Version:           buildVersion(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.loadSettings() },
	}
	a.settings.define(root)
	root.SetUsageFunc(a.usage(root.UsageFunc()))
	root.AddCommand(a.serveCommand(), a.readCommand(), a.editCommand(), a.moveTextCommand(), a.patchCommand(), a.findCommand(), a.grepCommand(),
		a.replaceCommand(), a.runCommand(), a.logCommand(), a.diffCommand(), a.undoCommand(), a.reviewCommand(),
		a.callCommand(), a.hookCommand(), a.setupCommand(), a.doctorCommand(), versionCommand())
	return root
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs, Example: "  filewright version",
		PersistentPreRun: func(*cobra.Command, []string) {}, // a broken config must not hide the version
		Run: func(command *cobra.Command, _ []string) {
			fmt.Fprintf(command.OutOrStdout(), "filewright %s (%s, %s/%s)\n", buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	} else if version == "" {
		return "devel"
	}
	return version
}
