package clients

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/text"
)

func claudeCode() Client {
	entry := configfile.Key{"mcpServers", serverName}
	return Client{
		Name: "claude-code", Title: "Claude Code", ProjectFile: ".mcp.json",
		Afterwards: "Claude Code asks before it uses a tool, until you allow mcp__filewright there.",
		files: []file{{
			paths: inHome("CLAUDE_CONFIG_DIR", "", ".claude.json"), format: configfile.JSON, strict: true, entry: entry,
			settings: func(s situation) []setting { return commandAndArgs(entry, "stdio", s.Launch) },
		}, {
			paths: claudeSettings(), format: configfile.JSON, strict: true,
			hooks: hookLists{client: hook.ClaudeCode(), timeoutUnit: time.Second, execFormOnWindows: true},
		}},
		add: func(launch Launch) []string {
			return slices.Concat([]string{"claude", "mcp", "add", "--transport", "stdio", "--scope", "user", serverName, "--"}, launch.Command)
		},
		gaps:          claudeGaps,
		obstacles:     claudeObstacles,
		hookObstacles: claudeHookObstacles,
		localServers:  func(project string) configfile.Key { return claudeProject(project).Join("mcpServers") },
	}
}

// claudeProject is where the user's config keeps what concerns one project.
func claudeProject(project string) configfile.Key {
	return configfile.Key{"projects", filepath.ToSlash(project)}
}

func claudeSettings() func() ([]string, error) {
	return inHome("CLAUDE_CONFIG_DIR", ".claude", "settings.json")
}

// claudeLayers returns the settings of the user, and then those of the current project.
func claudeLayers() []configCopy {
	return readable(configfile.JSON, claudeSettings(), ".claude/settings.json", ".claude/settings.local.json")
}

func claudeHookObstacles(installedHooks) []string {
	if merged(claudeLayers()).At("disableAllHooks").Is(true) {
		return []string{"they are turned off: disableAllHooks is true"}
	}
	return nil
}

// claudeRules returns the rules of one kind, such as "deny", from the settings of the user and of the current project.
func claudeRules(kind string) (rules []string) {
	for _, settings := range claudeLayers() {
		rules = append(rules, settings.doc.Root().At("permissions", kind).Texts()...)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// claudeGaps names the person's rules about paths. Claude Code has no way to apply one to a server's tools.
func claudeGaps(situation) []string {
	const mostShown = 10
	rules := slices.DeleteFunc(slices.Concat(claudeRules("deny"), claudeRules("ask")), func(rule string) bool {
		tool, _, _ := strings.Cut(rule, "(")
		return !slices.Contains([]string{"Read", "Edit", "Write"}, tool)
	})
	gap := "Claude Code's Read(...) and Edit(...) deny rules do not cover Filewright's tools, though its plan mode does. Hide such paths with --deny."
	switch {
	case len(rules) > mostShown:
		gap += " You have " + text.Count(len(rules), "such rule") + ", among them " + strings.Join(rules[:mostShown], ", ") + "."
	case len(rules) > 0:
		gap += " You have " + strings.Join(rules, ", ") + "."
	}
	return []string{gap}
}

func claudeObstacles(s situation) (obstacles []string) {
	if slices.Contains(s.config.At(claudeProject(currentProject())...).At("disabledMcpServers").Texts(), serverName) {
		obstacles = append(obstacles, "it is turned off for this project; turn it on with /mcp")
	}
	for _, rule := range claudeRules("deny") {
		if rule == "mcp__"+serverName || rule == "mcp__"+serverName+"__*" {
			obstacles = append(obstacles, "the rule "+rule+" in permissions.deny takes its tools away")
		}
	}
	return obstacles
}
