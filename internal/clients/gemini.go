package clients

import (
	"slices"
	"time"

	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/hook"
)

func gemini() Client {
	entry := configfile.Key{"mcpServers", serverName}
	return Client{
		Name: "gemini", Title: "Gemini CLI", ProjectFile: ".gemini/settings.json",
		Afterwards: "Gemini CLI starts servers only in a folder that you trust, and asks before it uses a tool.",
		files: []file{{
			paths: geminiSettings(), format: configfile.JSON, entry: entry,
			settings: func(s situation) []setting { return commandAndArgs(entry, "", s.Launch) },
			hooks:    hookLists{client: hook.Gemini(), timeoutUnit: time.Millisecond, named: true},
		}},
		add: func(launch Launch) []string {
			return slices.Concat([]string{"gemini", "mcp", "add", "--scope", "user", serverName, launch.Command[0], "--"}, launch.Command[1:])
		},
		gaps:          ignoresRules("Gemini CLI's .geminiignore and its rules for its own tools"),
		obstacles:     geminiObstacles,
		hookObstacles: geminiHookObstacles,
	}
}

func geminiSettings() func() ([]string, error) {
	return inHome("GEMINI_CLI_HOME", "", ".gemini/settings.json")
}

func geminiHookObstacles(installedHooks) []string {
	config := merged(readable(configfile.JSON, geminiSettings(), ".gemini/settings.json")).At("hooksConfig")
	switch {
	case config.At("enabled").Is(false):
		return []string{"they are turned off: hooksConfig.enabled is false"}
	case slices.Contains(config.At("disabled").Texts(), serverName):
		return []string{"they are turned off: hooksConfig.disabled names them"}
	}
	return nil
}

func geminiObstacles(s situation) (obstacles []string) {
	if slices.Contains(s.config.At("mcp", "excluded").Texts(), serverName) {
		obstacles = append(obstacles, "it is turned off: mcp.excluded names it")
	}
	if allowed := s.config.At("mcp", "allowed").Texts(); len(allowed) > 0 && !slices.Contains(allowed, serverName) {
		obstacles = append(obstacles, "it is turned off: mcp.allowed does not name it")
	}
	for _, tool := range s.Tools {
		if slices.Contains(s.config.At("tools", "exclude").Texts(), tool.Name) {
			obstacles = append(obstacles, "tools.exclude names "+tool.Name+", which takes Filewright's tool of that name away too")
		}
	}
	return obstacles
}
