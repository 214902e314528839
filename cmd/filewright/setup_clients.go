package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// serverName is the name under which clients know Filewright.
const serverName = "filewright"

// mcpClient is how one client is told to start a server. launch is the program and its arguments.
type mcpClient struct {
	name, title string
	// file returns the config file of this user on this system.
	file        func() string
	projectFile string
	config      func(launch []string) string
	// add returns the client's own command that writes to file. It is nil if there is none.
	add  func(launch []string) []string
	note string
}

func mcpClients() []mcpClient {
	return []mcpClient{{
		name: "claude-code", title: "Claude Code", file: inHome("CLAUDE_CONFIG_DIR", "", ".claude.json"), projectFile: ".mcp.json",
		config: jsonServers("mcpServers", "stdio"), add: after("claude", "mcp", "add", "--transport", "stdio", "--scope", "user", serverName, "--"),
	}, {
		name: "claude-desktop", title: "Claude Desktop", file: inAppData("Claude/claude_desktop_config.json"),
		config: jsonServers("mcpServers", ""), note: "Then quit Claude Desktop and start it again.",
	}, {
		name: "cursor", title: "Cursor", file: inHome("", ".cursor", "mcp.json"), projectFile: ".cursor/mcp.json",
		config: jsonServers("mcpServers", "stdio"),
	}, {
		name: "vscode", title: "VS Code", file: inAppData("Code/User/mcp.json"), projectFile: ".vscode/mcp.json",
		config: jsonServers("servers", "stdio"),
		add: func(launch []string) []string {
			return []string{"code", "--add-mcp", toJSON(serverEntry{Name: serverName, Command: launch[0], Args: launch[1:]}, "")}
		},
	}, {
		name: "codex", title: "Codex", file: inHome("CODEX_HOME", ".codex", "config.toml"), projectFile: ".codex/config.toml",
		config: codexConfig, add: after("codex", "mcp", "add", serverName, "--"),
	}, {
		name: "gemini", title: "Gemini CLI", file: inHome("GEMINI_CLI_HOME", "", ".gemini/settings.json"), projectFile: ".gemini/settings.json",
		config: jsonServers("mcpServers", ""),
		add: func(launch []string) []string {
			return append([]string{"gemini", "mcp", "add", "--scope", "user", serverName, launch[0], "--"}, launch[1:]...)
		},
	}, {
		name: "opencode", title: "opencode", file: inHome("XDG_CONFIG_HOME", ".config", "opencode/opencode.json"), projectFile: "opencode.json",
		config: opencodeConfig, add: after("opencode", "mcp", "add", serverName, "--"),
		note: `Version 2 of opencode keeps its servers one level down, in "servers" inside "mcp".`,
	}}
}

// findClient takes a client's name or title, in any case and with or without its spaces and hyphens.
func findClient(given string) (mcpClient, bool) {
	key := func(name string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	}
	for _, client := range mcpClients() {
		if key(given) == key(client.name) || key(given) == key(client.title) {
			return client, true
		}
	}
	return mcpClient{}, false
}

// inHome finds a file in a folder below the home directory, unless a variable names another folder.
func inHome(variable, folder, file string) func() string {
	return func() string {
		home, _ := os.UserHomeDir() // it is only shown
		return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(cmp.Or(home, "~"), folder)), filepath.FromSlash(file))
	}
}

// inAppData finds a file where desktop programs keep their settings.
func inAppData(file string) func() string {
	return func() string {
		dir, _ := os.UserConfigDir() // it is only shown
		return filepath.Join(cmp.Or(dir, "~/.config"), filepath.FromSlash(file))
	}
}

func after(prefix ...string) func([]string) []string {
	return func(launch []string) []string { return slices.Concat(prefix, launch) }
}

type serverEntry struct {
	Name    string   `json:"name,omitempty"`
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func jsonServers(key, transport string) func([]string) string {
	return func(launch []string) string {
		return toJSON(map[string]map[string]serverEntry{key: {serverName: {Type: transport, Command: launch[0], Args: launch[1:]}}}, "  ")
	}
}

func opencodeConfig(launch []string) string {
	type entry struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
	}
	return toJSON(map[string]map[string]entry{"mcp": {serverName: {"local", launch}}}, "  ")
}

// codexConfig relies on TOML's basic strings having JSON's escapes. They only forbid a raw DEL besides.
func codexConfig(launch []string) string {
	words := make([]string, len(launch))
	for i, word := range launch {
		words[i] = strings.ReplaceAll(toJSON(word, ""), "\x7f", `\u007f`)
	}
	return "[mcp_servers." + serverName + "]\ncommand = " + words[0] + "\nargs = [" + strings.Join(words[1:], ", ") + "]"
}

func toJSON[T any](value T, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // strings, and lists and objects of them, always encode
	return strings.TrimSuffix(out.String(), "\n")
}
