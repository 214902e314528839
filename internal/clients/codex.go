package clients

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/hook"
)

func codex() Client {
	entry := configfile.Key{"mcp_servers", serverName}
	return Client{
		Name: "codex", Title: "Codex", ProjectFile: ".codex/config.toml", NoRoots: true, cutsReplies: true,
		Afterwards: "Codex asks before a tool changes a file. 'codex exec' cannot ask, and refuses unless you approve the server's tools in its config.",
		AfterHooks: "Codex runs no hook until you trust it. Start codex and review them with /hooks, now and whenever they change.",
		files: []file{{
			paths: codexFile("config.toml"), format: configfile.TOML, entry: entry,
			settings: func(s situation) []setting { return codexSettings(entry, s) },
		}, {
			paths: codexFile("hooks.json"), format: configfile.JSON, strict: true,
			hooks: hookLists{client: hook.Codex(), timeoutUnit: time.Second},
		}},
		add: func(launch Launch) []string {
			words := []string{"codex", "mcp", "add", serverName}
			for _, assignment := range placeAssignments() {
				words = append(words, "--env", assignment)
			}
			return slices.Concat(words, []string{"--"}, launch.Command)
		},
		gaps: func(s situation) []string {
			if !s.writes() {
				return nil
			}
			return []string{"Codex's sandbox does not cover Filewright's tools: a call that you approve writes even under its read-only rule. To stop all writing, add --read-only."}
		},
		obstacles:     turnedOff,
		hookObstacles: codexHookObstacles,
	}
}

func codexFile(name string) func() ([]string, error) { return inHome("CODEX_HOME", ".codex", name) }

// codexHookObstacles sees whether the person has ever trusted the hooks. Whether they have changed since
// is Codex's to tell, by a hash of its own.
func codexHookObstacles(hooks installedHooks) []string {
	config := merged(readable(configfile.TOML, codexFile("config.toml")))
	if config.At("features", "hooks").Is(false) {
		return []string{"they are turned off: features.hooks is false"}
	}
	for _, found := range hooks.found {
		state := config.At("hooks", "state", fmt.Sprintf("%s:%s:%d:%d", hooks.path, snakeCase(found.event), found.group, found.index))
		if state.At("enabled").Is(false) {
			return []string{"the one for " + found.event + " is turned off; turn it on with /hooks"}
		}
		if !state.At("trusted_hash").Exists() {
			return []string{"Codex does not run them until you trust them with /hooks"}
		}
	}
	return nil
}

// snakeCase turns PreToolUse into pre_tool_use.
func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

func codexSettings(entry configfile.Key, s situation) []setting {
	settings := append(commandAndArgs(entry, "", s.Launch),
		setting{entry.Join("omit_tools_from"), including(s.entry.At("omit_tools_from"), "deferred"), "the model does not see the tools until it searches for them"},
		setting{entry.Join("env_vars"), including(s.entry.At("env_vars"), forwardedVariables()...), withoutVariables},
	)
	// Unless the person has chosen, Codex asks only about a tool that may destroy something. So it
	// would let create_directory write from inside a read-only sandbox.
	for _, tool := range s.Tools {
		mode := configfile.Key{"tools", tool.Name, "approval_mode"}
		chosen := s.entry.At("default_tools_approval_mode").Exists() || s.entry.At(mode...).Exists()
		if tool.Writes && !tool.Destroys && !chosen {
			settings = append(settings, setting{entry.Join(mode...), configfile.String("prompt"), tool.Name + " writes with nobody asked"})
		}
	}
	return settings
}

// forwardedVariables are those that Codex must be told to pass on, as the other terminal clients do unasked:
// the ones that move the config or the history or restrict the tools, and any other setting that the person has now.
func forwardedVariables() []string {
	names := append(placeVariables(), "FILEWRIGHT_CONFIG", "FILEWRIGHT_STATE_DIR", "FILEWRIGHT_DENY", "FILEWRIGHT_READ_ONLY")
	for _, assignment := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(assignment, "=")
		if strings.HasPrefix(name, "FILEWRIGHT_") && name != "FILEWRIGHT_TOKEN" { // the token is for HTTP
			names = append(names, name)
		}
	}
	return names
}

// including returns a list with those of the items added that it lacks.
func including(list configfile.Value, items ...string) configfile.Value {
	for _, item := range items {
		if !slices.ContainsFunc(list.Items(), configfile.String(item).Equal) {
			list = list.Append(configfile.String(item))
		}
	}
	return list
}

// turnedOff is the obstacles of a client whose entries have the setting "enabled".
func turnedOff(s situation) []string {
	if s.entry.At("enabled").Is(false) {
		return []string{"it is turned off: enabled is false"}
	}
	return nil
}
