package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

func (a *app) setupCommand() *cobra.Command {
	var names []string
	for _, client := range mcpClients() {
		names = append(names, client.name)
	}
	command := &cobra.Command{
		Use: "setup CLIENT [DIR...]", Short: "Print the config that adds Filewright to an MCP client",
		Long: `Print the config that adds Filewright to an MCP client. It changes no file.

CLIENT is one of ` + strings.Join(names, ", ") + `. DIR is the current
directory by default. Flags are passed on to serve. The config goes to standard output; where it belongs,
and the client's own command that adds it, go to standard error.`,
		Example: `  filewright setup claude-code
  filewright setup cursor ~/project ~/reference:ro --lsp
  filewright setup claude-desktop --compat official ~/Documents`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return names, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name the client: %s", strings.Join(names, ", "))
			}
			client, known := findClient(args[0])
			if !known {
				return fmt.Errorf("there is no client %s. Use one of %s", text.QuoteName(args[0]), strings.Join(names, ", "))
			}
			launch, err := a.launchWords(command.Flags(), args[1:])
			if err == nil {
				a.showSetup(client, launch)
			}
			return err
		},
	}
	a.settings.defineServe(command)
	return command
}

// launchWords returns the command that starts the server, from any directory and with any PATH.
func (a *app) launchWords(flags *pflag.FlagSet, dirs []string) ([]string, error) {
	if a.settings.serve.http != "" {
		return nil, errors.New("setup is for a server that the client starts. With --http, run serve yourself and give the client the URL that it prints")
	}
	if _, err := a.settings.servedTools(); err != nil {
		return nil, err
	}
	program, err := ownPath()
	if err != nil {
		return nil, fault.From(err)
	}
	words := []string{program, "serve"}
	// The words are taken as they were typed: a parsed value may have been rounded, or come from the config file.
	err = flags.ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error {
		switch {
		case flag.Name == "root":
			dirs = append(dirs, value)
		case flag.Name == "config" || flag.Name == "state-dir":
			words = append(words, "--"+flag.Name, spelledOut(value))
		case flag.NoOptDefVal == "":
			words = append(words, "--"+flag.Name, value)
		case value == flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name+"="+value)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	roots, err := absoluteRoots(a.givenRoots(dirs))
	words = append(words, roots...)
	if i := slices.IndexFunc(words, func(word string) bool { return !utf8.ValidString(word) }); i >= 0 {
		return nil, fmt.Errorf("%s is not UTF-8, so no config file can hold it. Use a link to it", text.QuoteName(words[i]))
	}
	return words, err
}

func absoluteRoots(specs []string) (roots []string, err error) {
	if len(specs) == 0 {
		if roots = currentDirectoryRoot(); roots == nil {
			return nil, errors.New("name the folders to serve: / and the home directory are not served unasked")
		}
	}
	for _, spec := range specs {
		_, readOnly, err := workspace.ParseRoot(spec)
		if err != nil {
			return nil, errors.New(fault.From(err).Message())
		}
		roots = append(roots, workspace.RootSpec(spelledOut(spec), readOnly))
	}
	return roots, nil
}

// ownPath prefers the name by which the program was started: a package manager's link outlives an upgrade,
// and its target does not.
func ownPath() (string, error) {
	actual, err := os.Executable()
	if err != nil {
		return "", err
	}
	if started, err := exec.LookPath(os.Args[0]); err == nil && workspace.RealPath(started) == workspace.RealPath(actual) {
		return filepath.Abs(started)
	}
	return actual, nil
}

func (a *app) showSetup(client mcpClient, launch []string) {
	a.stderr.notes(fmt.Sprintf("For %s, merge this into %s", client.title, client.file()))
	if client.projectFile != "" {
		a.stderr.notes("or, for one project, into its " + filepath.FromSlash(client.projectFile))
	}
	a.stdout.plain(client.config(launch))
	if client.add != nil {
		if line, ok := commandLine(runtime.GOOS, client.add(launch)); ok {
			a.stderr.notes("Or run:")
			a.stderr.plain("  " + line)
		}
	}
	a.stderr.notes(client.note)
	if i := slices.IndexFunc(launch, func(word string) bool { return strings.Contains(word, "$") || strings.Contains(word, "{env:") }); i >= 0 {
		a.stderr.plain(fmt.Sprintf("Warning: %s may read a part of %s as a variable.", client.title, text.QuoteName(launch[i])))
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
