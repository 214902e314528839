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

	"github.com/filewright/filewright/internal/clients"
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
		fixture.Must(t, json.Unmarshal(config, &file))
		if file["mcp"]["filewright"].Type != "local" {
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
	fixture.SetHome(t)
	base := fixture.Dir(t, fixture.Tree{name + "/f": "found", "docs/": ""})
	for _, client := range clients.All() {
		var notes strings.Builder
		command := process(t, "--max-output=5000", "setup", client.Name, name, "--readonly", "--deny", "*.{a,b}", "--root", "docs:ro", "--state-dir", "state", "--structured=false", "--compat", "official")
		command.Dir, command.Stderr, command.Env = base, &notes, append(command.Env, "FILEWRIGHT_NO_HISTORY=1")
		config, err := command.Output()
		fixture.Must(t, err)
		launch := launchIn(t, client.Name, config)
		want := []string{
			"serve", "--max-output", "5000", "--read-only", "--deny", "*.{a,b}", "--state-dir", filepath.Join(base, "state"), "--structured=false", "--compat", "official",
			filepath.Join(base, name), filepath.Join(base, "docs") + ":ro",
		}
		if !filepath.IsAbs(launch[0]) || !slices.Equal(launch[1:], want) {
			t.Fatalf("%s: got %q, want %q", client.Name, launch, want)
		}
		started := exec.Command(launch[0], launch[1:]...)
		started.Env = command.Env
		expectContains(t, start(t, started).ok("read_text_file", object{"path": "f"}).Text, "found")
		expectContains(t, notes.String(), "as a variable")

		snippet, err := client.Snippet(clients.Launch{Command: launch})
		fixture.Must(t, err)
		if snippet.AddCommand != nil && runtime.GOOS != "windows" {
			_, line, _ := strings.Cut(notes.String(), "Or run:\n")
			line, _, _ = strings.Cut(line, "\n")
			words, err := exec.Command("sh", "-c", `printf '%s\n' `+line).Output()
			if want := strings.Join(snippet.AddCommand, "\n") + "\n"; err != nil || string(words) != want {
				t.Errorf("%s: the shell reads %s as %q, %v", client.Name, line, words, err)
			}
		}
	}
}

// A user's config holds for every project, so a folder in it would send all their calls there.
func TestTheServerFollowsTheOpenProject(t *testing.T) {
	for _, client := range clients.All() {
		dir, home := fixture.Dir(t, fixture.Tree{"a/f": "old", "b/f": "old"}), fixture.Dir(t, nil)
		command := process(t, "setup", client.Name)
		command.Dir, command.Env = filepath.Join(dir, "a"), fixture.Environ(home)
		config, err := command.Output()
		fixture.Must(t, err)
		launch := launchIn(t, client.Name, config)
		if !slices.Equal(launch[1:4], []string{"serve", "--profile", "agent"}) {
			t.Errorf("%s starts %q", client.Name, launch)
		}
		started := exec.Command(launch[0], launch[1:]...)
		started.Dir, started.Env = filepath.Join(dir, "b"), command.Env
		start(t, started).ok("edit_file", edit("f", "old", "new"))
		if client.Name == "claude-desktop" {
			fixture.Expect(t, dir, fixture.Tree{"a/f": "new", "b/f": "old"})
		} else {
			fixture.Expect(t, dir, fixture.Tree{"a/f": "old", "b/f": "new"})
		}
	}
}
