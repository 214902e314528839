// Package clients knows how each MCP client is told to start Filewright, and edits their configs.
//
// A [Client] is a value: the files that it reads, and for each the settings that it should hold. Printing,
// installing, removing and inspecting all work from those settings, and know no client by name. So a
// new client is one more value, and a new kind of set-up is one more file or setting in a client's value.
// Hooks are items in lists that the person shares with other programs, so they are found by their
// command and not by a key (see hooks.go). opencode has a plugin in their place.
//
// No setting grants Filewright a permission or a trust for which the client would ask the person.
package clients

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/clients/configfile"
)

// serverName is the name under which clients know Filewright.
const serverName = "filewright"

// Client is a program that starts MCP servers.
type Client struct {
	// Name is for the command line, and Title for people.
	Name, Title string
	// ProjectFile is where a project can have a config like the user's. It is empty for a client that
	// has no projects, whose server must be given folders.
	ProjectFile string
	// NoRoots is set for a client that names no roots, and starts the server in the project instead.
	NoRoots bool
	// Afterwards says what the person must still do once the config is written.
	Afterwards string
	// AfterHooks is the same for the hooks.
	AfterHooks string

	// files are the user's files that set-up writes to. The first lists the servers.
	files []file
	// plugin is set for a client whose hooks are a program of ours in its folder.
	plugin *plugin
	// cutsReplies is set for a client that cuts replies of the full profile's size.
	cutsReplies bool
	// The functions may be nil.

	// add returns the client's own command that adds the server.
	add func(Launch) []string
	// gaps says which of the client's own rules do not hold for Filewright's tools.
	gaps func(situation) []string
	// obstacles says what in the config keeps the client from using the server.
	obstacles func(situation) []string
	// hookObstacles says what in the client's configs keeps it from running the hooks.
	hookObstacles func(installedHooks) []string
	// localServers returns the key of a table in the user's config that lists servers for one project.
	localServers func(project string) configfile.Key
}

// file is one of a client's config files.
type file struct {
	// paths returns the names that the file may have, in the order in which the client merges them.
	paths func() ([]string, error)
	// usual is the index of the name that a new file gets.
	usual  int
	format configfile.Format
	// strict is set if the client takes no comments or trailing commas in it.
	strict bool
	// entry is the table that is wholly Filewright's. It and settings are nil in a file that only has hooks.
	entry    configfile.Key
	settings func(situation) []setting
	// hooks is the zero value in a file that has none.
	hooks hookLists
	// unfit, if set, says why the settings must not go into a config, or returns "".
	unfit func(config configfile.Value) string
}

// setting is something that a config should hold.
type setting struct {
	key   configfile.Key
	value configfile.Value
	// without says what goes wrong if it is missing. It is empty for those that only start the server.
	without string
}

// situation is what a client's settings depend on.
type situation struct {
	Launch
	// config is the person's own settings, and entry what they have for the server so far.
	config, entry configfile.Value
}

// Launch is a way to start the server, and what follows from it.
type Launch struct {
	// Command is the program and its arguments.
	Command []string
	// Hook is the settings that follow "filewright hook CLIENT", so that it uses the server's history and policy.
	Hook []string
	// StateDir is where the server keeps the history.
	StateDir string
	// NoRecording is set if the server keeps no history or writes nothing, so that a hook would have nothing to do.
	NoRecording bool
	// Folders are the roots that Command names.
	Folders []string
	// LongReplies is set if the server's replies are not kept to what every client passes on whole.
	LongReplies bool
	// Tools are those that the server offers.
	Tools []Tool
}

// Tool is one of the server's tools.
type Tool struct {
	Name string
	// Writes is set if it changes files, and Destroys if it may also remove or alter what is there.
	Writes, Destroys bool
}

// All returns the clients that can be set up.
func All() []Client {
	return []Client{claudeCode(), claudeDesktop(), cursor(), vsCode(), codex(), gemini(), opencode()}
}

// Names returns the Name of each client.
func Names() (names []string) {
	for _, client := range All() {
		names = append(names, client.Name)
	}
	return names
}

// Find takes a client's name or title, in any case and with or without its spaces and hyphens.
func Find(given string) (Client, bool) {
	key := func(name string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	}
	for _, client := range All() {
		if key(given) == key(client.Name) || key(given) == key(client.Title) {
			return client, true
		}
	}
	return Client{}, false
}

// Snippet is a set-up for the person to make by hand.
type Snippet struct {
	// Config is a whole config with only Filewright in it, and File the user's file to merge it into.
	Config, File string
	// AddCommand is the client's own command that adds the server, if it has one.
	AddCommand []string
	// AddLacks says what goes wrong after that command, because it cannot write all of Config.
	AddLacks []string
	// Hooks is what HooksFile should have for the client's commands to be recorded. It may be empty.
	Hooks, HooksFile string
}

// Snippet returns what Install would write for a user who has no config yet.
func (c Client) Snippet(launch Launch) (Snippet, error) {
	servers := c.files[0]
	doc, err := configfile.Parse(servers.format, "")
	if err != nil {
		return Snippet{}, err
	}
	snippet := Snippet{File: servers.shownPath()}
	for _, s := range servers.settings(situation{Launch: launch}) {
		if err := doc.Set(s.key, s.value); err != nil {
			return Snippet{}, err
		}
		if s.without != "" && !slices.Contains(snippet.AddLacks, s.without) {
			snippet.AddLacks = append(snippet.AddLacks, s.without)
		}
	}
	snippet.Config = doc.Text()
	if c.add != nil {
		snippet.AddCommand = c.add(launch)
	}
	if c.HasHooks() && !launch.NoRecording {
		snippet.Hooks, snippet.HooksFile, err = c.hooksSnippet(launch)
	}
	return snippet, err
}

// Gaps says which of the client's own rules do not hold for Filewright's tools, even once it is installed.
func (c Client) Gaps(launch Launch) []string {
	if c.gaps == nil {
		return nil
	}
	copies, _ := c.files[0].load() // a config that cannot be read has no rules to speak of
	return c.gaps(situation{Launch: launch, config: merged(copies)})
}

// shownPath returns the file that Install would write to, as far as that can be told.
func (f file) shownPath() string {
	if copies, err := f.load(); err == nil {
		return f.target(copies).path
	}
	paths, err := f.paths()
	if err != nil {
		return "the user's config"
	}
	return paths[f.usual]
}

// inHome finds files in a folder below the home directory, unless a variable names another folder.
func inHome(variable, folder string, names ...string) func() ([]string, error) {
	return func() ([]string, error) {
		dir := os.Getenv(variable)
		if dir == "" {
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, errors.New("the home directory is not known")
			}
			dir = filepath.Join(home, folder)
		}
		dir, err := filepath.Abs(dir)
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, filepath.FromSlash(name)))
		}
		return paths, err
	}
}

// inAppData finds a file where desktop programs keep their settings.
func inAppData(name string) func() ([]string, error) {
	return func() ([]string, error) {
		dir, err := os.UserConfigDir()
		return []string{filepath.Join(dir, filepath.FromSlash(name))}, err
	}
}

// commandAndArgs are the settings by which most clients start a server. transport may be empty.
func commandAndArgs(entry configfile.Key, transport string, launch Launch) []setting {
	var settings []setting
	if transport != "" {
		settings = append(settings, setting{key: entry.Join("type"), value: configfile.String(transport)})
	}
	return append(settings,
		setting{key: entry.Join("command"), value: configfile.String(launch.Command[0])},
		setting{key: entry.Join("args"), value: configfile.Strings(launch.Command[1:]...)},
	)
}

// commandIn returns the program and arguments of a server's entry, in any client's form.
func commandIn(entry configfile.Value) []string {
	return slices.Concat(entry.At("command").Texts(), entry.At("args").Texts())
}

// urlIn returns the address of a server that the client does not start itself.
func urlIn(entry configfile.Value) string {
	return cmp.Or(entry.At("url").Text(), entry.At("httpUrl").Text())
}

// placeVariables move Filewright's config file and history. A server that does not get them runs
// without the person's deny list, and records its changes where their shell does not look.
func placeVariables() []string { return []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME"} }

const withoutVariables = "the server may miss your variables, and so your config file and history"

// placeAssignments returns NAME=VALUE for each of placeVariables that is in force.
func placeAssignments() (assignments []string) {
	for _, name := range placeVariables() {
		if value := os.Getenv(name); filepath.IsAbs(value) {
			assignments = append(assignments, name+"="+value)
		}
	}
	return assignments
}

func (l Launch) writes() bool {
	return slices.ContainsFunc(l.Tools, func(tool Tool) bool { return tool.Writes })
}
