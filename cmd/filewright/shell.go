package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/mcpserver"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/profiles"
	"github.com/filewright/filewright/internal/wording"
)

// shellMaxOutput takes the place of the default --max-output for people, who have pagers and pay no tokens.
const shellMaxOutput = 256 << 20

// shell is the workspace and tools of one shell command.
type shell struct {
	*app
	ctx      context.Context
	env      tools.Env
	tools    *tools.Set
	progress *progressLine
}

// inShell returns a command's RunE, which opens the workspace around work.
func (a *app) inShell(work func(sh *shell, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		profile := profiles.Full // scripts read what the other commands print, so no setting changes its form
		if command.Name() == "call" {
			profile = a.settings.profile
		}
		set, err := a.settings.toolSet(profiles.Native(profile))
		if err != nil {
			return err
		}
		options := a.settings.workspaceOptions()
		options.Logger, options.Index = a.log, false // an index would not outlive the command
		progress := &progressLine{screen: a.stderr, after: progressAfter}
		options.Progress = progress.report
		if a.settings.confirm {
			options.Confirm = func(ctx context.Context, change *filewright.Change) error {
				progress.pause()
				defer progress.resume()
				return a.ask(ctx, change)
			}
		}
		roots := a.settings.roots
		if len(roots) == 0 {
			roots = []string{"."}
		}
		progress.resume() // opening may recover a large change
		workspace, err := filewright.Open(roots, options)
		progress.pause()
		if err != nil {
			return fmt.Errorf("%s", fault.From(err).Message()) // a usage error, whatever its code
		}
		defer workspace.Close()
		env := tools.Env{Workspace: workspace, MaxOutput: int(a.settings.maxOutput), Undo: tools.AnyChange, Vocabulary: vocabularyOf(command), Log: a.log}
		if !a.settings.isSet("max-output") && command.Name() != "call" {
			env.MaxOutput = shellMaxOutput
		}
		env.Progress = progress.searched
		ctx := filewright.WithOrigin(command.Context(), filewright.Origin{Client: "shell"})
		sh := &shell{a, wording.With(ctx, env.Vocabulary), env, set, progress}
		// A tool's reply carries the notices of recovery, but not every command calls a tool.
		defer func() { a.stderr.notes(strings.Join(workspace.Notices(sh.ctx), "\n")) }()
		return work(sh, args)
	}
}

// toolArguments are a tool's arguments as a command builds them. A nil value is left out.
type toolArguments map[string]any

// ifSet returns a flag's value, or nil if the flag was not given.
func ifSet[T int | bool](command *cobra.Command, name string, value T) *T {
	if !command.Flags().Changed(name) {
		return nil
	}
	return &value
}

// run calls a tool and prints its reply: the payload through show, the notes and errors on standard error.
func (sh *shell) run(name string, args toolArguments, show func(string)) error {
	for key, value := range args {
		s, isString := value.(string)
		if isString && (key == "path" || key == "filepath") && s != "" {
			args[key] = text.QuoteName(s)
		} else if isString && !utf8.ValidString(s) {
			return fault.New(fault.InvalidArgument, "the %s is not UTF-8. Convert it; a file's own encoding is kept all the same.", key)
		}
	}
	raw, err := json.Marshal(args)
	if err != nil {
		return err
	}
	return sh.runJSON(name, raw, show)
}

func (sh *shell) runJSON(name string, raw json.RawMessage, show func(string)) error {
	var reply tools.Reply
	switch tool, err := sh.tools.Find(name); {
	case err == nil:
		sh.progress.resume()
		reply = tool.Call(sh.ctx, sh.env, raw)
		sh.progress.pause()
	case fault.Is(err, fault.Denied):
		reply = tool.Refuse(sh.env, err)
	default:
		return err
	}
	return sh.print(reply, show)
}

// print shows a reply, and returns the exit status that it calls for.
func (sh *shell) print(reply tools.Reply, show func(string)) error {
	defer sh.stderr.notes(reply.Note())
	switch {
	case reply.Code != "" && json.Valid([]byte(reply.Text)):
		show(reply.Text) // the tool's failures are data, for the script that reads them
		return exitError(statusFor(reply.Code))
	case reply.Code != "":
		sh.stderr.failure(reply.Text)
		return exitError(statusFor(reply.Code))
	case reply.ImageType != "":
		sh.stdout.plain(fmt.Sprintf("[%s, %s]", reply.ImageType, text.Size(int64(len(reply.Image)))))
	case reply.Empty:
		sh.stderr.notes(reply.Text)
	default:
		show(reply.Text)
	}
	if reply.Empty {
		return exitError(exitRefused)
	}
	return nil
}

// readInput returns standard input for "-", and otherwise the named file.
func readInput(name string) ([]byte, error) {
	source := os.Stdin
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		source = f
	}
	data, err := io.ReadAll(io.LimitReader(source, mcpserver.MaxMessageBytes+1))
	if len(data) > mcpserver.MaxMessageBytes {
		return nil, fault.New(fault.TooLarge, "the input is over the limit of %s. Send it in parts.", text.Size(mcpserver.MaxMessageBytes))
	}
	// Windows shells add a BOM, or write UTF-16.
	if encoding, _ := text.Sniff("", string(data[:min(len(data), text.SniffBytes)]), ""); encoding.BOM {
		data = []byte(encoding.Decode(string(data[len(encoding.Mark()):])))
	}
	return data, err
}

// ask is the shell's filewright.Options.Confirm.
func (a *app) ask(ctx context.Context, change *filewright.Change) error {
	keyboard, err := os.Open(terminalInput)
	if err != nil {
		return fault.New(fault.Denied, "--confirm is set, and there is no terminal to ask on, so nothing was written. Drop the flag, or look first with --dry-run.")
	}
	defer keyboard.Close()
	question, details, _ := strings.Cut(tools.Question(change, shellMaxOutput), "\n")
	a.stderr.diff(details)
	fmt.Fprint(a.stderr.out, a.stderr.paint(bold, question+" [y/N] "))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(keyboard).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
		fmt.Fprintln(a.stderr.out)
	}
	return fault.New(fault.Denied, "not approved, so nothing was written.")
}
