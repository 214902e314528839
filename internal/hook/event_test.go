package hook

import (
	"encoding/json"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

type object = fixture.Object

func read(t *testing.T, client Client, fields object) Event {
	t.Helper()
	raw, err := json.Marshal(fields)
	fixture.Must(t, err)
	event, err := client.Read(strings.NewReader(string(raw)))
	fixture.Must(t, err)
	return event
}

func TestEachToolIsReadAsWhatItIs(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"there": ""})
	const patch = "*** Begin Patch\r\n*** Add File: a b\r\n+x\r\n*** Update File: c\n*** Move to: d/e\n@@\n-x\n*** Delete File: f\n*** End Patch"
	for _, c := range []struct {
		client      Client
		tool        string
		input       any
		command     string
		paths       []string
		dir         string
		ignored     bool
		server, our bool
	}{
		{client: ClaudeCode(), tool: "Bash", input: object{"command": "rm x"}, command: "rm x"},
		{client: ClaudeCode(), tool: "Bash", input: 7},
		{client: ClaudeCode(), tool: "Edit", input: object{"file_path": filepath.Join(dir, "a")}, paths: []string{"a"}},
		{client: ClaudeCode(), tool: "Edit", input: object{"file_path": 7}},
		{client: ClaudeCode(), tool: "NotebookEdit", input: object{"notebook_path": "n.ipynb"}, paths: []string{"n.ipynb"}},
		{client: ClaudeCode(), tool: "Read", input: object{"file_path": "a"}, ignored: true},
		{client: ClaudeCode(), tool: "TodoWrite", ignored: true},
		{client: ClaudeCode(), tool: "mcp__serena__replace_symbol_body", server: true},
		{client: ClaudeCode(), tool: "mcp__serena__find_symbol", ignored: true},
		{client: ClaudeCode(), tool: "mcp__filewright__edit_file", server: true, our: true},
		{client: ClaudeCode(), tool: "mcp__filewright__read_file", ignored: true},
		{client: Codex(), tool: "apply_patch", input: object{"command": patch}, paths: []string{"a b", "c", "d/e", "f"}},
		{client: Codex(), tool: "apply_patch", input: object{"command": "--- a/x\n+++ b/x\n"}},
		{client: Gemini(), tool: "run_shell_command", input: object{"command": "make", "dir_path": "sub"}, command: "make", dir: "sub"},
		{client: Gemini(), tool: "replace", input: object{"file_path": "there"}, paths: []string{"there"}},
		{client: Gemini(), tool: "replace", input: object{"file_path": "somewhere-below"}},
		{client: Gemini(), tool: "write_todos", ignored: true},
		{client: Gemini(), tool: "mcp_filewright_write_file", server: true, our: true},
		{client: Opencode(), tool: "bash", input: object{"command": "make", "workdir": "sub"}, command: "make", dir: "sub"},
		{client: Opencode(), tool: "apply_patch", input: object{"patchText": patch}, paths: []string{"a b", "c", "d/e", "f"}},
		{client: Opencode(), tool: "todowrite", ignored: true},
		{client: Opencode(), tool: "filewright_undo", server: true, our: true},
	} {
		event := read(t, c.client, object{"hook_event_name": nameOf(c.client, Before), "cwd": dir, "tool_name": c.tool, "tool_input": c.input})
		var paths []string
		for _, path := range c.paths {
			paths = append(paths, filepath.Join(dir, path))
		}
		call := event.Call
		if (event.Kind == Ignored) != c.ignored || call.Command != c.command || !slices.Equal(call.Paths, paths) || event.Dir != filepath.Join(dir, c.dir) || call.OfServer != c.server || call.Ours != c.our {
			t.Errorf("%s, %s %v: got %+v", c.client.Name, c.tool, c.input, event)
		}
		if regexp.MustCompile(c.client.Matcher()).MatchString(c.tool) == c.ignored {
			t.Errorf("%s: the matcher is wrong about %s", c.client.Name, c.tool)
		}
	}
}

func nameOf(client Client, kind Kind) string {
	return client.Subscriptions[slices.IndexFunc(client.Subscriptions, func(s Subscription) bool { return s.Kind == kind })].Name
}

func TestAnUnknownToolWithACommandIsAShell(t *testing.T) {
	event := read(t, Codex(), object{"hook_event_name": "PreToolUse", "tool_name": "shell", "tool_input": object{"command": []string{"rm", "x"}}})
	if event.Kind != Before || event.Call.Command != "rm x" {
		t.Errorf("got %+v", event)
	}
}

// endless is the inside of a string that never closes.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat("a", min(len(p), 1<<20))), nil
}

func TestABadEventIsExplained(t *testing.T) {
	for want, input := range map[string]io.Reader{
		"empty": strings.NewReader(" \n"), "not the JSON": strings.NewReader(`{"cwd": `), "no hook_event_name": strings.NewReader("null"),
		"cwd of type string": strings.NewReader(`{"cwd": 7}`), "over the limit of 64": io.MultiReader(strings.NewReader(`{"a": "`), endless{}),
	} {
		if _, err := Codex().Read(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","session_id":"../s","cwd":"/p","tool_name":"Write","tool_input":{"file_path":"~/a"},"tool_use_id":"1"}`)
	f.Add(`{"hook_event_name":"PostToolUse","tool_name":"apply_patch","tool_input":{"command":"*** Add File: a\n*** Move to:"}}`)
	f.Add(`{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":["a"],"dir_path":"\u0000"}}`)
	f.Add(`{"hook_event_name":"Stop","agent_id":"a"}`)
	f.Fuzz(func(t *testing.T, input string) {
		for _, client := range clients() {
			event, err := client.Read(strings.NewReader(input))
			if err != nil && event.Kind != Ignored {
				t.Errorf("%v, and yet %+v", err, event)
			}
			if slices.ContainsFunc(event.Call.Paths, func(path string) bool { return !filepath.IsAbs(path) }) {
				t.Errorf("the paths are %q", event.Call.Paths)
			}
			if key := newKey(event.Call); !strings.HasPrefix(key, keyPrefix(event.Call)) || strings.Trim(key, "0123456789abcdefi-") != "" {
				t.Errorf("the key is %q", key)
			}
			var reply map[string]json.RawMessage
			fixture.Must(t, json.Unmarshal(Reply{ForModel: "m", ForPerson: input + "p"}.Encode(event), &reply))
			if len(reply) != 2 || reply["systemMessage"] == nil || reply["hookSpecificOutput"] == nil {
				t.Errorf("the reply is %s", reply)
			}
		}
	})
}
