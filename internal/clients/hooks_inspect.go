package clients

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/text"
)

// installedHooks are Filewright's hooks in one file. A plugin counts as one hook, of which only the words are set.
type installedHooks struct {
	path  string
	found []foundHook
}

// inspectHooks reports on the hooks in the user's config. The entry has no File if they are missing, and
// is nil if nobody would miss them.
func (c Client) inspectHooks(interpret Interpreter, hasServer bool) *Entry {
	var server Launch // stays zero if it is not known
	if command := c.installedCommand(); len(command) > 0 {
		server, _ = interpret(command) // the server's own entry has this problem
	}
	entry := &Entry{Name: serverName}
	var found []foundHook
	var client hook.Client
	if c.plugin != nil {
		client, found = c.plugin.client, c.plugin.inspect(entry)
	} else {
		f, _ := Client{files: c.filesKnowing(server)}.hooksFile()
		client, found = f.hooks.client, f.inspectHooks(entry)
	}
	if entry.File == "" {
		if !hasServer || server.NoRecording {
			return nil
		}
		return entry
	}
	sameCommand := func(a, b foundHook) bool { return slices.Equal(a.words, b.words) }
	for _, h := range slices.CompactFunc(slices.Clone(found), sameCommand) {
		entry.checkHookCommand(h.words, client, server, interpret)
	}
	if c.hookObstacles != nil {
		entry.addLasting(c.hookObstacles(installedHooks{entry.File, found})...)
	}
	return entry
}

// inspectHooks fills in the entry, and returns the hooks.
func (f file) inspectHooks(entry *Entry) []foundHook {
	copies, err := f.load()
	if err != nil {
		if f.entry == nil { // otherwise the server's entry has this problem
			entry.File = f.shownPath()
			entry.addLasting(strings.TrimSuffix(fault.From(err).Message(), "."))
		}
		return nil
	}
	config := f.target(copies)
	found := f.hooks.find(config.doc.Root())
	if len(found) == 0 {
		return nil
	}
	entry.File = config.path
	if f.strict && !isPlainJSON(config) {
		entry.addLasting("that file has a comment or a trailing comma, and the client reads plain JSON")
	}
	var missing []string
	for _, event := range f.hooks.client.Subscriptions {
		covers := func(h foundHook) bool {
			return h.event == event.Name && slices.Contains([]string{"", "*", f.hooks.client.Matcher()}, h.matcher)
		}
		if !slices.ContainsFunc(found, covers) {
			missing = append(missing, event.Name)
		}
	}
	if len(missing) > 0 {
		entry.addCurable("they miss all or some events of " + strings.Join(missing, ", "))
	}
	return found
}

func (e *Entry) checkHookCommand(words []string, client hook.Client, server Launch, interpret Interpreter) {
	program, settings := words[0], words[3:]
	if slices.ContainsFunc(words, mayHoldVariable) || strings.HasPrefix(program, "~") {
		return // what the shell makes of it cannot be told
	}
	if _, err := exec.LookPath(program); err != nil {
		e.addCurable("their program " + text.QuoteName(program) + " is missing or cannot be run")
	}
	// A hook reads its settings as a server does.
	own, err := interpret(slices.Concat([]string{program, "serve"}, settings))
	if err != nil {
		e.addCurable("they would record nothing: " + err.Error())
		return
	}
	e.LastRun = hook.NewState(own.StateDir).LastEvent(client)
	switch {
	case own.NoRecording:
		e.addLasting("they record nothing with no-history or read-only set")
	case server.Command != nil && !slices.Equal(words[1:], hookCommand(client, server)[1:]):
		e.addCurable("their settings are not the server's, so the two may not share a history or a deny list")
	}
}
