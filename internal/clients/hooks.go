package clients

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/hook"
)

// hooksName is the name of the table of events, and in each group of an event the name of its handlers:
//
//	"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}]}
const hooksName = "hooks"

const (
	// hookTimeout leaves a slow machine room beyond the 10 seconds after which a hook ends by itself.
	hookTimeout = 20 * time.Second
	// endTimeout is the most that Codex allows at the end of a conversation. It warns of more at each start.
	endTimeout = 3 * time.Second
)

// hookLists is how a config in the form above lists Filewright's hooks. The zero value lists none.
type hookLists struct {
	client      hook.Client
	timeoutUnit time.Duration
	// named is set if the client shows a hook by a name, and can turn it off by that.
	named bool
	// execFormOnWindows is set if the client can do without a shell, and on Windows has no one shell to quote for.
	execFormOnWindows bool
	// programs are those that are known to be Filewright, whatever they are called.
	programs []string
}

// HasHooks reports whether the client can have its own commands and edits recorded.
func (c Client) HasHooks() bool {
	_, has := c.hooksFile()
	return has || c.plugin != nil
}

func (c Client) hooksFile() (file, bool) {
	i := slices.IndexFunc(c.files, func(f file) bool { return f.hooks.client.Name != "" })
	if i < 0 {
		return file{}, false
	}
	return c.files[i], true
}

// filesKnowing returns the files, able to tell the hooks of a Filewright that has been given another name.
func (c Client) filesKnowing(launch Launch) []file {
	programs := slices.Clone(launch.Command[:min(1, len(launch.Command))])
	if installed := c.installedCommand(); len(installed) > 0 {
		programs = append(programs, installed[0])
	}
	files := slices.Clone(c.files)
	for i := range files {
		files[i].hooks.programs = programs
	}
	return files
}

// installedCommand returns the command of the server in the user's config, if there is one.
func (c Client) installedCommand() []string {
	copies, _ := c.files[0].load() // a config that cannot be read starts nothing
	return commandIn(c.files[0].entryIn(merged(copies)))
}

// hookCommand returns the words that run the hook beside a server.
func hookCommand(client hook.Client, launch Launch) []string {
	return slices.Concat([]string{launch.Command[0], "hook", client.Name}, launch.Hook)
}

// group returns the item that the list of an event should have.
func (h hookLists) group(event hook.Subscription, launch Launch) configfile.Value {
	words := hookCommand(h.client, launch)
	timeout := hookTimeout
	if event.Kind == hook.End {
		timeout = endTimeout
	}
	handler := map[string]configfile.Value{
		"type":    configfile.String("command"),
		"command": configfile.String(shellFor(runtime.GOOS).line(words)),
		"timeout": configfile.Int(int(timeout / h.timeoutUnit)),
	}
	if h.execFormOnWindows && runtime.GOOS == "windows" {
		handler["command"], handler["args"] = configfile.String(words[0]), configfile.Strings(words[1:]...)
	}
	if h.named {
		handler["name"] = configfile.String(serverName)
	}
	group := map[string]configfile.Value{hooksName: configfile.Value{}.Append(configfile.Table(handler))}
	if event.Kind == hook.Before || event.Kind == hook.After {
		group["matcher"] = configfile.String(h.client.Matcher())
	}
	return configfile.Table(group)
}

// foundHook is a handler that runs Filewright's hook.
type foundHook struct {
	event string
	// group is the index in the event's list, and index that among the group's handlers.
	group, index int
	// alone is set if its group has no other handler.
	alone   bool
	matcher string
	words   []string
}

// find returns Filewright's hooks in a config, in order.
func (h hookLists) find(config configfile.Value) (found []foundHook) {
	if h.client.Name == "" {
		return nil
	}
	for _, event := range config.At(hooksName).Names() {
		for g, group := range config.At(hooksName, event).Items() {
			handlers := group.At(hooksName).Items()
			for i, handler := range handlers {
				words := commandIn(handler)
				if !handler.At("args").Exists() {
					words = shellFor(runtime.GOOS).words(handler.At("command").Text())
				}
				if h.isOurs(words) {
					found = append(found, foundHook{event, g, i, len(handlers) == 1, group.At("matcher").Text(), words})
				}
			}
		}
	}
	return found
}

// isOurs looks at the program too, since other programs also have a command "hook gemini".
func (h hookLists) isOurs(words []string) bool {
	if len(words) < 3 || words[1] != "hook" || words[2] != h.client.Name {
		return false
	}
	return strings.Contains(strings.ToLower(filepath.Base(words[0])), serverName) || slices.Contains(h.programs, words[0])
}

// install gives each event one group with Filewright's hook. An earlier one keeps its place in the list,
// because Codex remembers the person's trust in a hook by its index.
func (h hookLists) install(doc *configfile.Document, launch Launch, keepEmpty []configfile.Key) error {
	wanted := h.client.Subscriptions
	if launch.NoRecording {
		wanted = nil
	}
	surplus := func(config configfile.Value) (unwanted []foundHook) {
		kept := map[string]bool{}
		for _, found := range h.find(config) {
			isWanted := slices.ContainsFunc(wanted, func(event hook.Subscription) bool { return event.Name == found.event })
			if isWanted && found.alone && !kept[found.event] {
				kept[found.event] = true
			} else {
				unwanted = append(unwanted, found)
			}
		}
		return unwanted
	}
	if err := takeOutHooks(doc, surplus, keepEmpty); err != nil {
		return err
	}
	earlier := h.find(doc.Root())
	for _, event := range wanted {
		key, group := configfile.Key{hooksName, event.Name}, h.group(event, launch)
		var err error
		if i := slices.IndexFunc(earlier, func(found foundHook) bool { return found.event == event.Name }); i >= 0 {
			err = doc.ReplaceItem(configfile.List{Key: key}, earlier[i].group, group)
		} else {
			err = doc.AppendItem(key, group)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeOutHooks deletes the hooks that choose returns. A group, a list and the table go with their last item,
// unless keepEmpty has their key.
func takeOutHooks(doc *configfile.Document, choose func(configfile.Value) []foundHook, keepEmpty []configfile.Key) error {
	// Each deletion moves the indexes after it, so the hooks are found anew.
	for chosen := choose(doc.Root()); len(chosen) > 0; chosen = choose(doc.Root()) {
		found := chosen[len(chosen)-1]
		key := configfile.Key{hooksName, found.event}
		list, index := configfile.List{Key: key}, found.group
		if !found.alone {
			list, index = configfile.List{Key: key, Item: found.group, Inner: hooksName}, found.index
		}
		if err := doc.DeleteItem(list, index); err != nil {
			return err
		}
		for ; len(key) > 0 && isEmpty(doc.Root().At(key...)) && !containsKey(keepEmpty, key); key = key.Parent() {
			if err := doc.Delete(key); err != nil {
				return err
			}
		}
	}
	return nil
}

// emptyIn returns the keys of the table of events and of its lists, as far as they are there and empty.
func (h hookLists) emptyIn(config configfile.Value) (keys []configfile.Key) {
	if h.client.Name == "" {
		return nil
	}
	keys = []configfile.Key{{hooksName}}
	for _, event := range config.At(hooksName).Names() {
		keys = append(keys, configfile.Key{hooksName, event})
	}
	return slices.DeleteFunc(keys, func(key configfile.Key) bool { return !isEmpty(config.At(key...)) })
}

func isEmpty(v configfile.Value) bool { return v.IsEmptyTable() || v.IsList() && len(v.Items()) == 0 }

func containsKey(keys []configfile.Key, key configfile.Key) bool {
	return slices.ContainsFunc(keys, func(other configfile.Key) bool { return slices.Equal(other, key) })
}

// hooksSnippet returns the hooks as a config of their own, and the user's file for them.
func (c Client) hooksSnippet(launch Launch) (source, path string, err error) {
	f, has := c.hooksFile()
	if !has {
		path, err := c.plugin.path()
		if err != nil {
			path = "the folder of its plugins"
		}
		return c.plugin.source(launch), path, nil
	}
	doc, err := configfile.Parse(f.format, "")
	if err != nil {
		return "", "", err
	}
	err = f.hooks.install(doc, launch, nil)
	return doc.Text(), f.shownPath(), err
}
