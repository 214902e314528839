package clients

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

// Report says where a client is told to use Filewright, and what is wrong there.
type Report struct {
	Entries []Entry
	// Problems are the configs that cannot be read.
	Problems []string
	// Hooks is set if the client has hooks, and either they or the server are set up.
	Hooks *Entry
}

// Entry is a server in a client's config that is Filewright, whatever it is called.
type Entry struct {
	Name, File string
	// InProject is set if it holds only for the current project.
	InProject bool
	// Problems are clauses. Reinstall is set if Install cures some of them.
	Problems  []string
	Reinstall bool
	// Lasting are the problems that only the person can cure.
	Lasting []string
	// LastRun is when the client last ran the hooks, as far as their state tells. It is zero for a server.
	LastRun time.Time
}

// Managed reports whether this is the entry that Install writes and Remove takes out.
func (e Entry) Managed() bool { return !e.InProject && e.Name == serverName }

// Interpreter returns what follows from a command that starts the server, or why the server would refuse it.
type Interpreter func(command []string) (Launch, error)

func currentProject() string { return workspace.RealPath(".") }

// Inspect reads the user's config and the current project's. It starts no program that they name.
func (c Client) Inspect(interpret Interpreter) Report {
	report := c.inspectServers(interpret)
	if c.HasHooks() {
		report.Hooks = c.inspectHooks(interpret, len(report.Entries) > 0)
	}
	return report
}

func (c Client) inspectServers(interpret Interpreter) (report Report) {
	servers := c.files[0]
	copies, err := servers.load()
	if err != nil {
		return Report{Problems: []string{fault.From(err).Message()}}
	}
	in := inspection{client: c, interpret: interpret, config: merged(copies), report: &report}
	user := servers.target(copies)
	in.checkStrict(user)
	in.servers(in.config.At(servers.entry.Parent()...), Entry{File: user.path})
	if c.localServers != nil {
		in.servers(in.config.At(c.localServers(currentProject())...), Entry{File: user.path, InProject: true})
	}

	path := filepath.Join(currentProject(), filepath.FromSlash(c.ProjectFile))
	if c.ProjectFile == "" || path == workspace.RealPath(user.path) { // in the home directory, they are one file
		return report
	}
	project, err := loadCopy(path, servers.format)
	if err != nil {
		report.Problems = append(report.Problems, fault.From(err).Message())
		return report
	}
	in.checkStrict(project)
	in.config = in.config.Overlaid(project.doc.Root())
	in.servers(project.doc.Root().At(servers.entry.Parent()...), Entry{File: path, InProject: true})
	return report
}

type inspection struct {
	client    Client
	interpret Interpreter
	config    configfile.Value
	report    *Report
}

func (in inspection) checkStrict(config configCopy) {
	if in.client.files[0].strict && !isPlainJSON(config) {
		in.report.Problems = append(in.report.Problems, fmt.Sprintf("%s has a comment or a trailing comma, and %s reads plain JSON.", text.QuoteName(config.path), in.client.Title))
	}
}

func isPlainJSON(config configCopy) bool {
	source := config.doc.Text()
	return strings.TrimSpace(source) == "" || json.Valid([]byte(source))
}

// servers reports those in a table that have Filewright's name or start its program.
func (in inspection) servers(table configfile.Value, where Entry) {
	for _, name := range table.Names() {
		command := commandIn(table.At(name))
		if name == serverName || len(command) > 0 && isOurProgram(command[0]) {
			entry := where
			entry.Name = name
			in.check(&entry, table.At(name))
			in.report.Entries = append(in.report.Entries, entry)
		}
	}
}

func isOurProgram(path string) bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") == serverName
}

// mayHoldVariable reports whether a client may replace a part of a word, as in ${HOME}/bin or {env:HOME}/bin.
func mayHoldVariable(word string) bool {
	return strings.Contains(word, "$") || strings.Contains(word, "{env:")
}

// WordWithVariable returns the first word of the command of which a client may replace a part.
func (l Launch) WordWithVariable() (word string, found bool) {
	if i := slices.IndexFunc(l.Command, mayHoldVariable); i >= 0 {
		return l.Command[i], true
	}
	return "", false
}

// isFixed reports whether a root means the same folder in every project, unlike . and ${workspaceFolder}.
func isFixed(spec string) bool {
	return (filepath.IsAbs(spec) || strings.HasPrefix(spec, "~")) && !mayHoldVariable(spec)
}

// PinnedFolders returns the folders that a launch serves in place of the project that the client has open.
func (c Client) PinnedFolders(launch Launch) []string {
	followsProject := slices.ContainsFunc(launch.Folders, func(spec string) bool { return !isFixed(spec) })
	if c.ProjectFile == "" || followsProject {
		return nil
	}
	return launch.Folders
}

func (in inspection) check(entry *Entry, value configfile.Value) {
	s := situation{config: in.config, entry: value}
	if command := commandIn(value); len(command) > 0 {
		s.Launch = in.checkCommand(entry, command)
	} else if urlIn(value) == "" {
		entry.addCurable("it has no command")
	}
	if in.client.obstacles != nil {
		entry.addLasting(in.client.obstacles(s)...)
	}
	meantForEveryProject := in.client.ProjectFile != "" && !entry.InProject && len(s.Folders) == 0
	if meantForEveryProject {
		entry.addLasting(in.client.pinsBesideCommand(value)...)
	}
	if s.Command == nil || entry.Name != serverName {
		return
	}
	servers := in.client.files[0]
	for _, wanted := range servers.settings(s) {
		has := in.config.At(wanted.key...)
		if wanted.key.Within(servers.entry) {
			has = value.At(wanted.key[len(servers.entry):]...)
		}
		if wanted.without != "" && !has.Equal(wanted.value) && !slices.ContainsFunc(entry.Problems, startsWith(wanted.without)) {
			entry.addCurable(fmt.Sprintf("%s (see %s)", wanted.without, wanted.key))
		}
	}
}

// pinsBesideCommand names what in an entry holds the server to one folder though its command names none.
func (c Client) pinsBesideCommand(entry configfile.Value) (pins []string) {
	var keys []configfile.Key
	for _, variable := range []string{"FILEWRIGHT_ROOT", "FILEWRIGHT_WORKSPACE", "PRAISONAI_WORKSPACE"} {
		keys = append(keys, configfile.Key{"env", variable}, configfile.Key{"environment", variable})
	}
	if c.NoRoots {
		keys = append(keys, configfile.Key{"cwd"})
	}
	for _, key := range keys {
		if folder := entry.At(key...).Text(); isFixed(folder) {
			pins = append(pins, fmt.Sprintf("%s pins it to %s, so a call from any other project goes there", key, text.QuoteName(folder)))
		}
	}
	return pins
}

func startsWith(prefix string) func(string) bool {
	return func(s string) bool { return strings.HasPrefix(s, prefix) }
}

// addCurable adds a problem that Install cures in the entry that it writes.
func (e *Entry) addCurable(problem string) {
	e.Problems = append(e.Problems, problem)
	e.Reinstall = e.Managed()
}

func (e *Entry) addLasting(problems ...string) {
	e.Problems = append(e.Problems, problems...)
	e.Lasting = append(e.Lasting, problems...)
}

// checkCommand returns the zero Launch for a command whose effect cannot be told.
func (in inspection) checkCommand(entry *Entry, command []string) Launch {
	if _, err := exec.LookPath(command[0]); err != nil && !mayHoldVariable(command[0]) {
		entry.addCurable("its program " + text.QuoteName(command[0]) + " is missing or cannot be run")
	}
	if !isOurProgram(command[0]) && !slices.Contains(command[1:min(2, len(command))], "serve") {
		return Launch{} // a wrapper, such as npx or docker
	}
	launch, err := in.interpret(command)
	if err != nil {
		entry.addCurable("the server would not start: " + err.Error())
		return Launch{}
	}
	if in.client.ProjectFile == "" && len(launch.Folders) == 0 {
		entry.addCurable("it names no folder, and " + in.client.Title + " has no project to offer")
	}
	for _, spec := range launch.Folders {
		if _, _, err := workspace.ParseRoot(spec); err != nil && isFixed(spec) {
			entry.addCurable("its folder " + text.QuoteName(spec) + " is missing")
		}
	}
	if pinned := in.client.PinnedFolders(launch); len(pinned) > 0 && !entry.InProject {
		entry.addCurable("it is pinned to the folder " + text.QuoteName(pinned[0]) + ", so a call from any other project goes there")
	}
	if launch.LongReplies && in.client.cutsReplies {
		entry.addCurable(in.client.Title + " cuts its long replies, because it lacks --profile agent")
	}
	return launch
}
