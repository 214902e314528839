package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// The statuses with which a shell reports a command that did not run, or was ended by a signal.
const (
	exitCannotRun = 126
	exitNoProgram = 127
	exitSignalled = 128 // plus the signal's number
)

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run -- COMMAND...", Short: "Run a command, and record what it changes", Args: cobra.MinimumNArgs(1),
		Long: `Run a command with this one's streams and exit status, and record what it changes here as one change,
which undo takes back. Ignored folders and .git are not covered. If nothing can be recorded, the
command is not run, and the status is 2.`,
		Example: "  filewright run -- gofmt -w .\n  filewright run -- sh -c 'git reset --hard && git clean -fdx'\n  filewright undo",
		RunE:    a.inShell((*shell).runRecorded),
	}
	command.Flags().SetInterspersed(false) // the flags after the program's name are its own
	return command
}

func (sh *shell) runRecorded(words []string) error {
	if sh.settings.options.NoHistory {
		sh.stderr.notes("--no-history is set, so the command is not recorded.")
		return sh.runProgram(words)
	}
	w, command := sh.env.Workspace, filewright.Command{ID: rand.Text(), Attached: true}
	ctx := filewright.WithOrigin(sh.ctx, filewright.Origin{Client: "shell", Tool: "run", Command: asTyped(words)})
	sh.progress.resume()
	err := w.BeginCommand(ctx, command)
	sh.progress.pause()
	if err != nil {
		sh.stderr.failure(err.Error() + " The command was not run.")
		return exitError(exitTrouble)
	}
	signals := holdSignals()
	defer signal.Stop(signals)
	status := sh.runProgram(words)

	// An interrupt was meant for the command, and what that had done by then is to be recorded most of all.
	sh.progress.resume()
	observed, err := w.EndCommand(context.WithoutCancel(ctx), command)
	sh.progress.pause()
	if err != nil {
		sh.stderr.failure(err.Error())
	}
	sh.reportRun(observed)
	return status
}

// reportRun adds to the command's standard error only what a person must see, unless that is a terminal.
func (sh *shell) reportRun(observed *filewright.Observed) {
	if len(observed.IDs) > 0 && (len(observed.Warnings) > 0 || sh.stderr.terminal) {
		sh.stderr.plain(strings.Join(observed.Warnings, "\n"))
		sh.stderr.notes("Recorded. To take it back: filewright undo " + strings.Join(observed.IDs, " "))
	}
}

// asTyped spells words as one would type them.
func asTyped(words []string) string {
	typed := make([]string, len(words))
	for i, word := range words {
		var err error
		typed[i], err = syntax.Quote(word, syntax.LangBash)
		if err != nil {
			typed[i] = text.QuoteName(word)
		}
	}
	return strings.Join(typed, " ")
}

// holdSignals keeps the signals that end a process from ending this one, and returns where they arrive.
// One that is ignored, as under nohup, stays so for the command too.
func holdSignals() chan os.Signal {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}, signal.Ignored)...)
	return signals
}

// runProgram runs a program, never through a shell, and returns its status as an exitError unless that is 0.
func (sh *shell) runProgram(words []string) error {
	program := exec.Command(words[0], words[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := holdSignals()
	defer signal.Stop(signals)
	if err := program.Start(); err != nil {
		return sh.refuseProgram(words[0], err)
	}
	ended := make(chan error, 1)
	go func() { ended <- program.Wait() }()
	for {
		select {
		case arrived := <-signals:
			if !cameFromKeyboard(arrived) {
				_ = program.Process.Signal(arrived) // it may just have ended
			}
		case err := <-ended:
			return statusOf(err)
		}
	}
}

// cameFromKeyboard reports whether a terminal has most likely sent a signal, and so to the program too.
// Many programs take a second interrupt for an order to stop without tidying up.
func cameFromKeyboard(arrived os.Signal) bool {
	if arrived != os.Interrupt && arrived != syscall.SIGQUIT {
		return false
	}
	keyboard, err := os.Open(terminalInput)
	if err == nil {
		keyboard.Close()
	}
	return err == nil
}

func (sh *shell) refuseProgram(name string, cause error) error {
	if errors.Is(cause, exec.ErrNotFound) || errors.Is(cause, fs.ErrNotExist) {
		sh.stderr.failure(fmt.Sprintf("not_found: there is no program %s. For pipes, && and the like, use: filewright run -- sh -c '…'", text.QuoteName(name)))
		return exitError(exitNoProgram)
	}
	sh.stderr.failure(fault.System(cause, "run", text.QuoteName(name)).Error())
	return exitError(exitCannotRun)
}

func statusOf(waitErr error) error {
	exited, hasStatus := errors.AsType[*exec.ExitError](waitErr)
	if !hasStatus {
		return systemError(waitErr)
	}
	if status, ok := exited.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitError(exitSignalled + int(status.Signal()))
	}
	return exitError(exited.ExitCode())
}
