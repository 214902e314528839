package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/filewright/filewright/internal/clients"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/profiles"
	"github.com/filewright/filewright/internal/workspace"
)

// launchFor returns the command that starts the server for a client, from any directory and with any PATH.
func (a *app) launchFor(client clients.Client, flags *pflag.FlagSet, dirs []string) (clients.Launch, error) {
	if a.settings.serve.http != "" {
		return clients.Launch{}, errors.New("setup is for a server that the client starts. With --http, run serve yourself and give the client the URL that it prints")
	}
	program, err := ownPath()
	if err != nil {
		return clients.Launch{}, fault.From(err)
	}
	typed, typedRoots, err := a.typedSettings(flags)
	if err != nil {
		return clients.Launch{}, err
	}
	roots, err := a.rootsFor(client, slices.Concat(dirs, typedRoots))
	if err != nil {
		return clients.Launch{}, err
	}
	words := slices.Concat([]string{program, "serve"}, a.profileWords(), typed, roots)
	if i := slices.IndexFunc(words, func(word string) bool { return !utf8.ValidString(word) }); i >= 0 {
		return clients.Launch{}, fmt.Errorf("%s is not UTF-8, so no config file can hold it. Use a link to it", text.QuoteName(words[i]))
	}
	return interpretLaunch(words)
}

// profileWords choose the profile whose replies every client passes on whole, unless the person has chosen.
func (a *app) profileWords() []string {
	switch s := &a.settings; {
	case s.isSet("profile"):
		return []string{"--profile", s.profile}
	case s.serve.official():
		return nil
	}
	return []string{"--profile", profiles.Agent}
}

// typedSettings returns the settings on the command line as they were typed: a parsed value may have been
// rounded, or come from the config file.
func (a *app) typedSettings(flags *pflag.FlagSet) (words, roots []string, err error) {
	err = flags.ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error {
		switch {
		case a.settings.flags.Lookup(flag.Name) == nil, flag.Name == "profile": // setup's own flags, and profileWords'
		case flag.Name == "root":
			roots = append(roots, value)
		case flag.Name == "config" || flag.Name == "state-dir":
			words = append(words, "--"+flag.Name, spelledOut(value))
		default:
			words = append(words, flagWords(flag, value)...)
		}
		return nil
	})
	return words, roots, err
}

func flagWords(flag *pflag.Flag, value string) []string {
	switch flag.NoOptDefVal {
	case "":
		return []string{"--" + flag.Name, value}
	case value:
		return []string{"--" + flag.Name}
	}
	return []string{"--" + flag.Name + "=" + value}
}

// rootsFor returns the folders to name in a client's config. That config holds for every project, so
// it names none that the person did not type, unless the server could learn of none.
func (a *app) rootsFor(client clients.Client, specs []string) (roots []string, err error) {
	switch {
	case len(specs) > 0:
	case client.ProjectFile == "":
		specs = a.givenRoots(nil)
		if len(specs) == 0 {
			specs = currentDirectoryRoot()
		}
		if len(specs) == 0 {
			return nil, errors.New("name the folders to serve: / and the home directory are not served unasked")
		}
	case client.NoRoots && a.settings.serve.official():
		return []string{"."}, nil // like the official server, ours then takes no directory unasked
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

// interpretLaunch reads a command as the server that it starts would, with the same variables and config file.
func interpretLaunch(words []string) (clients.Launch, error) {
	server := &app{}
	command, args, err := server.rootCommand().Find(words[1:])
	if err != nil || command.Name() != "serve" {
		return clients.Launch{}, errors.New("its arguments do not name the command serve")
	}
	var hookWords []string
	command.InheritedFlags() // this adds them to Flags
	flags := command.Flags()
	err = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if mattersToHooks(flag.Name) {
			hookWords = append(hookWords, flagWords(flag, value)...)
		}
		return flags.Set(flag.Name, value)
	})
	if err != nil {
		return clients.Launch{}, err
	}
	s := &server.settings
	launch := clients.Launch{Command: words, Hook: hookWords, Folders: slices.Concat(flags.Args(), s.roots)}
	for _, folder := range launch.Folders {
		if filepath.IsAbs(folder) { // any other follows the project, as a hook does by itself
			launch.Hook = append(launch.Hook, "--root", folder)
		}
	}
	// The command may come from a stranger's project, and to read a pipe or a terminal could take forever.
	if info, err := os.Stat(s.config); err == nil && !info.Mode().IsRegular() && s.config != os.DevNull {
		return clients.Launch{}, fmt.Errorf("config file %s: it is not a file", text.QuoteName(s.config))
	}
	if err := s.load(); err != nil {
		return clients.Launch{}, err
	}
	set, err := s.servedTools()
	if err != nil {
		return clients.Launch{}, err
	}
	for _, tool := range set.Offered {
		launch.Tools = append(launch.Tools, clients.Tool{Name: tool.Name, Writes: tool.Effect != tools.Reads, Destroys: tool.Effect == tools.Sets || tool.Effect == tools.Alters})
	}
	launch.LongReplies = !s.serve.official() && s.profile != profiles.Agent
	launch.StateDir, launch.NoRecording = s.stateDir(), s.options.NoHistory || s.options.ReadOnly
	return launch, nil
}

// mattersToHooks reports whether a setting bears on where changes are kept, what is kept, or what is checked.
func mattersToHooks(setting string) bool {
	return slices.Contains([]string{"config", "state-dir", "history-age", "history-size", "deny", "unprotect", "max-file-size", "syntax"}, setting)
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
