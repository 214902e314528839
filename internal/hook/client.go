package hook

import (
	"encoding/json"
	"slices"
	"strings"
)

// Client is a coding agent whose hooks Filewright understands.
type Client struct {
	// Name is for the command line, and is the client in a change's origin.
	Name string
	// Subscriptions are the events that the client must send.
	Subscriptions []Subscription

	// mcpName is what it calls itself to an MCP server.
	mcpName string
	// projectVariable, if it has one, names the open project to a hook.
	projectVariable string
	// tools are those of its own that change files.
	tools []builtIn
	// serverToolMark is in the name of each tool of an MCP server, and of none of its own.
	serverToolMark string
	// rewriteNotice is in the "after" event of a call whose input another hook has changed since the
	// "before". It matters only for a client whose calls have no ids.
	rewriteNotice string
}

// Subscription is one of a client's events, by the client's name for it.
type Subscription struct {
	Name string
	Kind Kind
}

// builtIn is a client's own tool. Its other fields are the names of arguments, and may be empty.
type builtIn struct {
	name string
	// dir is the folder in which a shell tool runs its command.
	dir string
	// file is the one file that an edit writes, and patch a patch that names all of them.
	file, patch string
	// searches is set if the tool looks for a file elsewhere when a relative path names none.
	searches bool
}

func clients() []Client { return []Client{ClaudeCode(), Codex(), Gemini(), Opencode()} }

// ClaudeCode returns the client of that name.
func ClaudeCode() Client {
	return Client{
		Name: "claude-code", mcpName: "claude-code", projectVariable: "CLAUDE_PROJECT_DIR", serverToolMark: "mcp__",
		Subscriptions: []Subscription{
			{"SessionStart", Start}, {"UserPromptSubmit", Prompt}, {"PreToolUse", Before}, {"PostToolUse", After},
			{"PostToolUseFailure", After}, {"Stop", TurnEnd}, {"SessionEnd", End},
		},
		tools: []builtIn{
			{name: "Bash"}, {name: "PowerShell"}, {name: "Edit", file: "file_path"}, {name: "MultiEdit", file: "file_path"},
			{name: "Write", file: "file_path"}, {name: "NotebookEdit", file: "notebook_path"},
		},
	}
}

// Codex returns the client of that name. It reports every kind of shell call as Bash.
func Codex() Client {
	return Client{
		Name: "codex", mcpName: "codex-mcp-client", serverToolMark: "mcp__",
		Subscriptions: []Subscription{
			{"SessionStart", Start}, {"UserPromptSubmit", Prompt}, {"PreToolUse", Before}, {"PostToolUse", After},
			{"Stop", TurnEnd}, {"SessionEnd", End},
		},
		tools: []builtIn{{name: "Bash"}, {name: "apply_patch", patch: "command"}},
	}
}

// Gemini returns the client Gemini CLI.
func Gemini() Client {
	return Client{
		Name: "gemini", mcpName: "gemini-cli-mcp-client", projectVariable: "GEMINI_PROJECT_DIR", serverToolMark: "mcp_",
		rewriteNotice: "were modified by a hook before execution",
		Subscriptions: []Subscription{
			{"SessionStart", Start}, {"BeforeAgent", Prompt}, {"BeforeTool", Before}, {"AfterTool", After},
			{"AfterAgent", TurnEnd}, {"SessionEnd", End},
		},
		tools: []builtIn{
			{name: "run_shell_command", dir: "dir_path"}, {name: "write_file", file: "file_path", searches: true},
			{name: "replace", file: "file_path", searches: true},
		},
	}
}

// Opencode returns the client of that name. It has plugins in place of hooks, so its events come from
// the plugin that package clients installs, which gives them the form that the others have.
func Opencode() Client {
	return Client{
		Name: "opencode", mcpName: "opencode", serverToolMark: "_", // as in filewright_edit_file
		Subscriptions: []Subscription{{"SessionStart", Start}, {"PreToolUse", Before}, {"PostToolUse", After}, {"Stop", TurnEnd}},
		tools: []builtIn{
			{name: "bash", dir: "workdir"}, {name: "edit", file: "filePath"}, {name: "multiedit", file: "filePath"},
			{name: "write", file: "filePath"}, {name: "apply_patch", patch: "patchText"}, {name: "patch", patch: "patchText"},
		},
	}
}

// Names returns the Name of each client.
func Names() (names []string) {
	for _, client := range clients() {
		names = append(names, client.Name)
	}
	return names
}

// Find returns the client with a name.
func Find(name string) (Client, bool) {
	return findClient(func(c Client) bool { return c.Name == name })
}

func findClient(fits func(Client) bool) (Client, bool) {
	all := clients()
	if i := slices.IndexFunc(all, fits); i >= 0 {
		return all[i], true
	}
	return Client{}, false
}

// writingVerbs tell the tools of an MCP server that may change files, such as replace_symbol_body, from
// those that need no hook, such as find_symbol. No client passes a tool's own annotations to a hook.
const writingVerbs = "write|edit|patch|replace|insert|append|create|delete|move|rename|copy|undo|exec|run|shell|command"

// Matcher returns a regular expression for the names of the tools whose events are needed, so that a
// tool that only reads starts no process. It means the same to JavaScript, Rust and Go.
func (c Client) Matcher() string {
	var names []string
	for _, tool := range c.tools {
		names = append(names, tool.name)
	}
	return "^(" + strings.Join(names, "|") + ")$|" + c.serverToolMark + ".*(" + writingVerbs + ")"
}

// isWritingServerTool is the second half of Matcher.
func (c Client) isWritingServerTool(name string) bool {
	_, rest, marked := strings.Cut(name, c.serverToolMark)
	return marked && slices.ContainsFunc(strings.Split(writingVerbs, "|"), func(verb string) bool { return strings.Contains(rest, verb) })
}

// Reply is what a hook has to say. Mostly that is nothing.
type Reply struct {
	ForModel  string `json:"forModel,omitempty"`
	ForPerson string `json:"forPerson,omitempty"`
}

// Encode returns the standard output that answers an event, which is empty for an empty reply. All four
// clients read this form. It has none of the fields that allow, deny or stop anything.
func (r Reply) Encode(event Event) []byte {
	if r == (Reply{}) {
		return nil
	}
	type forModel struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	output := struct {
		ForPerson string    `json:"systemMessage,omitempty"`
		ForModel  *forModel `json:"hookSpecificOutput,omitempty"`
	}{ForPerson: r.ForPerson}
	if r.ForModel != "" {
		output.ForModel = &forModel{event.name, r.ForModel}
	}
	encoded, _ := json.Marshal(output) // strings always encode
	return append(encoded, '\n')
}
