package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

type listedTool struct {
	Name        string
	InputSchema struct{ Required []string }
}

// listTools returns a server's tools by name, and the size of the list.
func listTools(t *testing.T, server *fixture.Client, params object) (map[string]listedTool, int) {
	t.Helper()
	message, err := server.Request("tools/list", params)
	fixture.Must(t, err)
	var list struct{ Tools []listedTool }
	fixture.Must(t, json.Unmarshal(message.Result, &list))
	byName := map[string]listedTool{}
	for _, tool := range list.Tools {
		byName[tool.Name] = tool
	}
	return byName, len(message.Result)
}

func TestGeminiIsNotMadeToRefuseItsOwnArguments(t *testing.T) {
	server := serve(t, fixture.Dir(t, nil))
	for client, wantRequired := range map[string]bool{"gemini-cli-mcp-client": false, "other": true} {
		listed, _ := listTools(t, server.Client, object{"_meta": object{
			"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
			"io.modelcontextprotocol/clientCapabilities": object{},
			"io.modelcontextprotocol/clientInfo":         object{"name": client, "version": "1"},
		}})
		write, edit := listed["write_file"].InputSchema.Required, listed["edit_file"].InputSchema.Required
		if slices.Contains(write, "path") != wantRequired || slices.Contains(edit, "edits") != wantRequired || !slices.Contains(write, "content") {
			t.Errorf("%s must send %v and %v", client, write, edit)
		}
	}
}

func TestToolListsStayShort(t *testing.T) {
	const envelope = 64 // the JSON-RPC message around the result
	for profile, limit := range map[string]int{"full": 13_000, "agent": 10_000} {
		server := serve(t, "--profile", profile, "--lsp", fixture.Dir(t, nil))
		if _, size := listTools(t, server.Client, object{}); size+envelope > limit {
			t.Errorf("the list of %s has %d bytes, and the limit is %d", profile, size+envelope, limit)
		}
	}
}

func TestProfileComesFromAFlagAVariableOrTheConfigFile(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"long": strings.Repeat(strings.Repeat("x", 40)+"\n", 1000)})
	config := filepath.Join(fixture.Dir(t, fixture.Tree{"c.toml": `profile = "agent"`}), "c.toml")
	for _, c := range []struct {
		args     []string
		variable string
		isAgent  bool
		isWhole  bool
	}{
		{nil, "", false, true},
		{[]string{"--profile", "agent"}, "", true, false},
		{nil, "agent", true, false},
		{[]string{"--config", config}, "", true, false},
		{[]string{"--profile", "full"}, "agent", false, true},
		{[]string{"--profile", "agent", "--max-output", "100KiB"}, "", true, true},
	} {
		command := process(t, append([]string{"serve", dir}, c.args...)...)
		command.Env = append(command.Env, "FILEWRIGHT_PROFILE="+c.variable)
		server := start(t, command)
		listed, _ := listTools(t, server.Client, object{})
		_, hasMultiEdit := listed["multiedit"]
		isWhole := strings.Contains(server.ok("read_file", object{"path": "long"}).Text, "\n1000\t")
		if hasMultiEdit == c.isAgent || isWhole != c.isWhole {
			t.Errorf("%v, variable %q: multiedit is listed: %t; 44 KB arrive whole: %t", c.args, c.variable, hasMultiEdit, isWhole)
		}
	}
}
