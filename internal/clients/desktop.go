package clients

import (
	"encoding/json"
	"strings"

	"github.com/filewright/filewright/internal/clients/configfile"
)

func claudeDesktop() Client {
	servers := desktopServers(inAppData("Claude/claude_desktop_config.json"), "mcpServers", "")
	servers.strict = true
	return Client{Name: "claude-desktop", Title: "Claude Desktop", files: []file{servers}, Afterwards: "Then quit Claude Desktop and start it again."}
}

func cursor() Client {
	return Client{
		Name: "cursor", Title: "Cursor", ProjectFile: ".cursor/mcp.json",
		files: []file{desktopServers(inHome("", ".cursor", "mcp.json"), "mcpServers", "stdio")},
		gaps:  ignoresRules("Cursor's .cursorignore and its review of edits"),
	}
}

func vsCode() Client {
	return Client{
		Name: "vscode", Title: "VS Code", ProjectFile: ".vscode/mcp.json",
		files: []file{desktopServers(inAppData("Code/User/mcp.json"), "servers", "stdio")},
		gaps:  ignoresRules("VS Code's rules for its own edits, and its review of them,"),
		add: func(launch Launch) []string {
			server, _ := json.Marshal(struct { // strings always encode
				Name    string   `json:"name"`
				Command string   `json:"command"`
				Args    []string `json:"args"`
			}{serverName, launch.Command[0], launch.Command[1:]})
			return []string{"code", "--add-mcp", string(server)}
		},
	}
}

// desktopServers is the config of a program that is not started from a shell. Such a program may lack
// the variables of the person's shell, so the config holds their values.
func desktopServers(paths func() ([]string, error), table, transport string) file {
	entry := configfile.Key{table, serverName}
	return file{paths: paths, format: configfile.JSON, entry: entry, settings: func(s situation) []setting {
		settings := commandAndArgs(entry, transport, s.Launch)
		for _, assignment := range placeAssignments() {
			name, value, _ := strings.Cut(assignment, "=")
			settings = append(settings, setting{entry.Join("env", name), configfile.String(value), withoutVariables})
		}
		return settings
	}}
}

// ignoresRules is the gaps of a client that has no setting to extend its rules to a server's tools.
func ignoresRules(rules string) func(situation) []string {
	return func(situation) []string {
		return []string{rules + " do not cover Filewright's tools. Hide paths from them with --deny, or stop all writing with --read-only."}
	}
}
