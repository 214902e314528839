package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/filewright/filewright/internal/clients"
	"github.com/filewright/filewright/internal/text"
)

func (a *app) setupCommand() *cobra.Command {
	var install, remove bool
	names := strings.Join(clients.Names(), ", ")
	command := &cobra.Command{
		Use: "setup CLIENT [DIR...]", Short: "Add Filewright to an MCP client, or print the config for that",
		Long: `Add Filewright to an MCP client with --install, or take it out with --remove. Without either, setup changes no
file: the server's config goes to standard output, and where it belongs to standard error.

Claude Code, Codex, Gemini CLI and opencode also get hooks, which record what the agent's shell commands and own
edits change, so that undo reverts those too.

CLIENT is one of ` + names + `.
Without DIR the server works in whichever project the client has open. Claude Desktop has no projects, and gets
the current directory. Settings such as --lsp are passed on to the server: see 'filewright serve --help'.`,
		Example: `  filewright setup claude-code --install
  filewright setup codex --install --lsp --deny '*.csv'
  filewright setup claude-desktop --install ~/Documents ~/reference:ro
  filewright setup cursor > .cursor/mcp.json`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return clients.Names(), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name the client: %s", names)
			}
			client, known := clients.Find(args[0])
			if !known {
				return fmt.Errorf("there is no client %s. Use one of %s", text.QuoteName(args[0]), names)
			}
			if remove {
				return a.removeFrom(command.Context(), client)
			}
			launch, err := a.launchFor(client, command.Flags(), args[1:])
			if err != nil {
				return err
			}
			if install {
				err = a.installIn(command.Context(), client, launch)
			} else {
				err = a.showSnippet(client, launch)
			}
			if err == nil {
				a.showCaveats(client, launch)
			}
			return err
		},
	}
	command.Flags().BoolVar(&install, "install", false, "write the server and the hooks into the user's config of the client, and print the diff")
	command.Flags().BoolVar(&remove, "remove", false, "take out what --install wrote")
	command.MarkFlagsMutuallyExclusive("install", "remove")
	a.settings.defineServe(command)
	return command
}

func (a *app) installIn(ctx context.Context, client clients.Client, launch clients.Launch) error {
	outcome, err := client.Install(ctx, launch, a.settings.options)
	a.showOutcome(outcome)
	switch {
	case err != nil:
		return err
	case len(outcome.Files) == 0:
		a.stderr.plain(client.Title + " is set up already, so nothing was changed.")
	default:
		a.stderr.plain(fmt.Sprintf("Filewright is set up in %s, from its next start. To take it out: filewright setup %s --remove", client.Title, client.Name))
	}
	report := client.Inspect(interpretLaunch)
	for _, entry := range report.Entries {
		if entry.Managed() && len(entry.Lasting) > 0 {
			a.stderr.plain("Warning: " + strings.Join(entry.Lasting, "; and ") + ". --install leaves that to you.")
		}
	}
	if hooks := report.Hooks; hooks != nil && len(hooks.Lasting) > 0 {
		a.stderr.plain("Warning: the hooks record nothing yet, because " + strings.Join(hooks.Lasting, "; and ") + ".")
	}
	a.showOtherEntries(report.Entries, "--install")
	return nil
}

func (a *app) removeFrom(ctx context.Context, client clients.Client) error {
	launch, err := interpretLaunch(append([]string{"filewright", "serve"}, a.profileWords()...))
	if err != nil {
		return err
	}
	outcome, err := client.Remove(ctx, launch, a.settings.options)
	a.showOutcome(outcome)
	switch {
	case err != nil:
		return err
	case outcome.OwnEntryIn != "":
		done := either(len(outcome.Files) == 0, "Nothing of --install is left, so nothing was changed.", "What --install wrote is taken out.")
		a.stderr.plain(fmt.Sprintf("%s The server filewright that you had before it stays in %s. To be rid of that too, delete it there.", done, text.QuoteName(outcome.OwnEntryIn)))
	case len(outcome.Files) == 0:
		a.stderr.plain("Your config of " + client.Title + " has no server named filewright, so nothing was changed.")
	default:
		a.stderr.plain("Filewright is taken out of " + client.Title + ", from its next start.")
	}
	a.showOtherEntries(client.Inspect(interpretLaunch).Entries, "--remove")
	return nil
}

func (a *app) showOutcome(outcome clients.Outcome) {
	for _, file := range outcome.Files {
		a.stderr.notes("In " + text.QuoteName(file.Path) + ":")
		a.stdout.diff(file.Diff)
	}
	for _, warning := range outcome.Warnings {
		a.stderr.plain("Warning: " + warning)
	}
}

// showOtherEntries names the places where the client is told to start Filewright that setup does not write to.
func (a *app) showOtherEntries(entries []clients.Entry, flag string) {
	for _, entry := range entries {
		if !entry.Managed() {
			a.stderr.notes(fmt.Sprintf("%s leaves alone the server %s in %s.", flag, text.QuoteName(entry.Name), text.QuoteName(entry.File)))
		}
	}
}

func (a *app) showSnippet(client clients.Client, launch clients.Launch) error {
	snippet, err := client.Snippet(launch)
	if err != nil {
		return err
	}
	a.stderr.notes(fmt.Sprintf("For %s, run this again with --install, or merge this into %s", client.Title, snippet.File))
	if client.ProjectFile != "" {
		a.stderr.notes("or, for one project, into its " + filepath.FromSlash(client.ProjectFile))
	}
	a.stdout.plain(snippet.Config)
	if line, ok := commandLine(runtime.GOOS, snippet.AddCommand); ok && line != "" {
		a.stderr.notes("Or run:")
		a.stderr.plain("  " + line)
		if len(snippet.AddLacks) > 0 {
			a.stderr.notes("That command cannot write all of the settings, so after it " + strings.Join(snippet.AddLacks, "; and ") + ".")
		}
	}
	if snippet.Hooks != "" {
		a.stderr.notes("To record what the agent's commands and own edits change, --install also puts this in " + snippet.HooksFile)
		a.stderr.plain(snippet.Hooks)
	}
	return nil
}

// showCaveats says what a person would otherwise find out the hard way.
func (a *app) showCaveats(client clients.Client, launch clients.Launch) {
	a.stderr.notes(client.Afterwards)
	if !launch.NoRecording {
		a.stderr.notes(client.AfterHooks)
	}
	for _, gap := range client.Gaps(launch) {
		a.stderr.plain("Note: " + gap)
	}
	if folders := client.PinnedFolders(launch); len(folders) > 0 {
		a.stderr.plain(fmt.Sprintf("Warning: the server is pinned to %s. In the user's config that holds for every project that %s opens. Leave the folders out to follow the open project.",
			text.QuoteName(folders[0]), client.Title))
	}
	if len(launch.Folders) == 0 && len(a.givenRoots(nil)) > 0 {
		a.stderr.plain("Warning: your config file or a variable names the folders to serve. Wherever that holds, the server works there and not in the open project.")
	}
	if word, found := launch.WordWithVariable(); found {
		a.stderr.plain(fmt.Sprintf("Warning: %s may read a part of %s as a variable.", client.Title, text.QuoteName(word)))
	}
}

// commandLine quotes words for a POSIX shell, or on Windows for cmd.exe. It reports false if they have
// something that no quoting would carry through both the terminal and the shell.
func commandLine(goos string, words []string) (line string, ok bool) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case text.Printable(word) != word, strings.ContainsAny(word, "\n\t"), goos == "windows" && strings.ContainsAny(word, "%!^&|<>"):
			return "", false
		case word != "" && strings.Trim(word, plain) == "":
			quoted[i] = word
		case goos == "windows":
			quoted[i] = windowsQuote(word)
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " "), true
}

// windowsQuote doubles the backslashes that stand before a quote, the closing one included.
func windowsQuote(word string) string {
	parts := strings.Split(word, `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `\"`) + `"`
}
