package clients

import (
	_ "embed" // for the plugin's source
	"encoding/json"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

//go:embed plugin.js
var pluginTemplate string

const (
	// pluginMark starts the plugin of every version. A file without it is the person's.
	pluginMark = "// Written by 'filewright setup opencode --install'"
	// pluginSettings starts the one line that differs between set-ups. The rest of it is JSON.
	pluginSettings = "\nconst settings = "
)

// plugin is a file that is wholly Filewright's, and passes a client's events to the hook.
type plugin struct {
	client hook.Client
	paths  func() ([]string, error)
}

// pluginConfig is the plugin's constant "settings".
type pluginConfig struct {
	Command []string `json:"command"`
	Tools   string   `json:"tools"`
}

func (p *plugin) path() (string, error) {
	paths, err := p.paths()
	if err != nil {
		return "", fault.Wrap(err, fault.NotFound, "the client's config cannot be found: %v.", err)
	}
	return paths[0], nil
}

func (p *plugin) source(launch Launch) string { return p.sourceFor(hookCommand(p.client, launch)) }

func (p *plugin) sourceFor(command []string) string {
	settings, _ := json.Marshal(pluginConfig{command, p.client.Matcher()}) // strings always encode
	return strings.Replace(text.ToLF(pluginTemplate), pluginSettings+`{ command: [], tools: "" }`, pluginSettings+string(settings), 1)
}

func (p *plugin) load() (configCopy, error) {
	path, err := p.path()
	if err != nil {
		return configCopy{}, err
	}
	now, err := readContent(path)
	return configCopy{path: path, content: now}, err
}

func isOurPlugin(file configCopy) bool { return strings.HasPrefix(file.raw, pluginMark) }

// plan returns the step after which the plugin is there, or gone. A nil plugin needs none.
func (p *plugin) plan(launch Launch, wanted bool) ([]step, error) {
	if p == nil {
		return nil, nil
	}
	now, err := p.load()
	if err != nil {
		return nil, err
	}
	r, _ := readReceipt(now.path) // without one, no folder is known to have been made for it
	switch {
	case !wanted && isOurPlugin(now):
		return []step{{config: now, folders: r.Folders}}, nil
	case !wanted:
		return nil, nil
	case !now.exists:
		r = receipt{Version: receiptVersion}
		r.Folders, _ = missingFolders(workspace.RealPath(now.path))
	case !isOurPlugin(now):
		return nil, fault.New(fault.Exists, "%s is not the plugin that Filewright writes there. Give it another name.", text.QuoteName(now.path))
	}
	return []step{{config: now, after: content{p.source(launch), true}, receipt: &r}}, nil
}

// inspect fills in the entry, and returns the hook that the plugin runs.
func (p *plugin) inspect(entry *Entry) []foundHook {
	now, err := p.load()
	if err != nil || !isOurPlugin(now) {
		return nil
	}
	entry.File = now.path
	var settings pluginConfig
	_, rest, _ := strings.Cut(now.raw, pluginSettings)
	line, _, _ := strings.Cut(rest, "\n")
	hasCommand := json.Unmarshal([]byte(line), &settings) == nil && len(settings.Command) >= 3
	if !hasCommand || text.ToLF(now.raw) != p.sourceFor(settings.Command) {
		entry.addCurable("that plugin is another version's, or has been edited")
		return nil
	}
	return []foundHook{{words: settings.Command}}
}
