package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/filewright/filewright/internal/fixture"
)

// launchIn reads a config as its client would.
func launchIn(t *testing.T, client string, config []byte) []string {
	t.Helper()
	if client == "opencode" {
		var file map[string]map[string]struct {
			Type    string
			Command []string
		}
		if fixture.Must(t, json.Unmarshal(config, &file)); file["mcp"]["filewright"].Type != "local" {
			t.Errorf("the server is not local: %s", config)
		}
		return file["mcp"]["filewright"].Command
	}
	var file map[string]map[string]struct {
		Command string
		Args    []string
	}
	key, parse := "mcpServers", json.Unmarshal
	switch client {
	case "vscode":
		key = "servers"
	case "codex":
		key, parse = "mcp_servers", toml.Unmarshal
	}
	fixture.Must(t, parse(config, &file))
	return append([]string{file[key]["filewright"].Command}, file[key]["filewright"].Args...)
}

func TestSetupPrintsConfigsThatStartTheServer(t *testing.T) {
	name := "it's é & $HOME"
	if runtime.GOOS != "windows" {
		name += " \"`x`\\"
	}
	base := fixture.Dir(t, fixture.Tree{name + "/f": "found", "docs/": ""})
	for _, client := range mcpClients() {
		var notes strings.Builder
		command := process(t, "--max-output=5000", "setup", client.name, name, "--readonly", "--deny", "*.{a,b}", "--root", "docs:ro", "--state-dir", "state", "--structured=false", "--compat", "official")
		command.Dir, command.Stderr, command.Env = base, &notes, append(command.Env, "FILEWRIGHT_NO_HISTORY=1")
		config, err := command.Output()
		fixture.Must(t, err)
		launch := launchIn(t, client.name, config)
		want := []string{
			"serve", "--max-output", "5000", "--read-only", "--deny", "*.{a,b}", "--state-dir", filepath.Join(base, "state"), "--structured=false", "--compat", "official",
			filepath.Join(base, name), filepath.Join(base, "docs") + ":ro",
		}
		if !filepath.IsAbs(launch[0]) || !slices.Equal(launch[1:], want) {
			t.Fatalf("%s: got %q, want %q", client.name, launch, want)
		}
		started := exec.Command(launch[0], launch[1:]...)
		started.Env = command.Env
		expectContains(t, start(t, started).ok("read_text_file", object{"path": "f"}).Text, "found")
		expectContains(t, notes.String(), "as a variable")

		if client.add != nil && runtime.GOOS != "windows" {
			_, line, _ := strings.Cut(notes.String(), "Or run:\n")
			line, _, _ = strings.Cut(line, "\n")
			words, err := exec.Command("sh", "-c", `printf '%s\n' `+line).Output()
			if want := strings.Join(client.add(launch), "\n") + "\n"; err != nil || string(words) != want {
				t.Errorf("%s: the shell reads %s as %q, %v", client.name, line, words, err)
			}
		}
	}
}
