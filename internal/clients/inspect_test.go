package clients

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func TestInspectSaysWhatIsWrong(t *testing.T) {
	program, err := os.Executable()
	fixture.Must(t, err)
	project := fixture.Dir(t, fixture.Tree{".claude/settings.json": `{"permissions": {"deny": ["Read(./secret)", "Bash(rm:*)"]}}`})
	t.Chdir(project)
	quote := func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted)
	}
	fill := strings.NewReplacer("PROGRAM", quote(program), "PROJECT", quote(project), "KEY", quote(claudeProject(project)[1])).Replace
	interpret := func(command []string) (Launch, error) {
		launch := launchWith()
		launch.Command, launch.Folders = command, command[2:]
		return launch, nil
	}
	const server = `{"command": PROGRAM, "args": ["serve"]}`
	for _, c := range []struct{ client, config, want string }{
		{"claude-code", `{"mcpServers": {"filewright": ` + server + `}}`, ""},
		{"claude-code", `{"mcpServers": {"filewright": {"url": "http://localhost"}}}`, ""},
		{"claude-code", `{"mcpServers": {"filewright": {"command": PROGRAM, "args": ["serve", PROJECT]}}}`, "pinned to the folder"},
		{"claude-code", `{"projects": {KEY: {"mcpServers": {"filewright": {"command": PROGRAM, "args": ["serve", PROJECT]}}}}}`, ""},
		{"claude-code", `{"mcpServers": {"filewright": ` + server + `}, "projects": {KEY: {"disabledMcpServers": ["filewright"]}}}`, "turned off"},
		{"claude-code", `{"mcpServers": {"filewright": ` + server + `,}}`, "reads plain JSON"},
		{"claude-code", `{"mcpServers": {"filewright": {}}}`, "no command"},
		{"claude-desktop", `{"mcpServers": {"filewright": ` + server + `}}`, "names no folder"},
		{"gemini", `{"mcpServers": {"filewright": ` + server + `}, "tools": {"exclude": ["read_file"]}}`, "tools.exclude names read_file"},
		{"gemini", `{"mcpServers": {"filewright": ` + server + `}, "mcp": {"allowed": ["other"]}}`, "mcp.allowed"},
		{"opencode", `{"mcp": {"filewright": {"command": [PROGRAM, "serve"]}}}`, "the plan agent can edit through Filewright"},
		{"codex", "[mcp_servers.filewright]\ncommand = PROGRAM\nargs = ['serve']\ncwd = PROJECT", "cwd pins it"},
		{"cursor", `{"mcpServers": {"filewright": {"command": PROGRAM, "args": ["serve"], "env": {"FILEWRIGHT_WORKSPACE": PROJECT}}}}`, "env.FILEWRIGHT_WORKSPACE pins it"},
		{"codex", "[mcp_servers.filewright]\ncommand = PROGRAM\nargs = ['serve']", "mcp_servers.filewright.env_vars"},
	} {
		u := newUser(t, c.client)
		u.write(fill(c.config))
		report := u.client.Inspect(interpret)
		if len(report.Entries) != 1 {
			t.Fatalf("%s: %+v", c.config, report)
		}
		problems := fmt.Sprint(append(report.Problems, report.Entries[0].Problems...))
		if !strings.Contains(problems, c.want) || c.want == "" && problems != "[]" {
			t.Errorf("%s: got %s, want %q", c.config, problems, c.want)
		}
	}
	if gaps := fmt.Sprint(claudeCode().Gaps(launchWith())); !strings.Contains(gaps, "You have Read(./secret).") {
		t.Errorf("the gaps are %s", gaps)
	}
}
