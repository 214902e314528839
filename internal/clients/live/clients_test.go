//go:build interop && linux

package live

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

// patience bounds one command. A run takes seconds on an idle machine, and minutes on a crowded one.
const patience = 10 * time.Minute

// client is how to run one client without a terminal, an account or a network.
type client struct {
	name string
	// prefix is what it puts before the names of our tools.
	prefix string
	// command runs one turn. approval is what the person adds so that it changes files without asking.
	command, approval []string
	// freeHand is the same for its own tools and for hooks too.
	freeHand []string
	// shell and write return calls of its own tools.
	shell func(command string) call
	write func(path, line string) call
	// In variables and files, $MODEL is the model's URL and $PROJECT the open project. files are in the home.
	variables []string
	files     fixture.Tree
}

var claudeCode = client{
	name: "claude-code", prefix: "mcp__filewright__",
	command: []string{"claude", "-p", "go"}, approval: []string{"--allowedTools", "mcp__filewright"},
	freeHand: []string{"--allowedTools", "mcp__filewright", "Bash", "Write"},
	shell:    func(command string) call { return call{builtIn + "Bash", object{"command": command}} },
	write: func(path, line string) call {
		return call{builtIn + "Write", object{"file_path": path, "content": line + "\n"}}
	},
	variables: []string{
		"ANTHROPIC_BASE_URL=$MODEL", "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		"MCP_TIMEOUT=120000", "CLAUDE_CODE_MCP_STARTUP_WAIT_MS=120000", // or on a slow machine its first request goes out without us
	},
}

var codex = client{
	name: "codex", prefix: "mcp__filewright__",
	// "required" makes it wait for the server, however slow the machine is.
	command:  []string{"codex", "exec", "go", "-c", "mcp_servers.filewright.required=true", "-c", "mcp_servers.filewright.startup_timeout_sec=120"},
	approval: []string{"-c", `mcp_servers.filewright.default_tools_approval_mode="approve"`},
	freeHand: []string{"--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust"},
	// It reports the end of a command only if that comes while it waits.
	shell: func(command string) call {
		return call{builtIn + "exec_command", object{"cmd": command, "yield_time_ms": 30_000}}
	},
	write: func(path, line string) call {
		return call{builtIn + "apply_patch", object{"patch": "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch"}}
	},
	variables: []string{"SCRIPTED_KEY=dummy"},
	files: fixture.Tree{".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "$MODEL/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`},
}

var gemini = client{
	name: "gemini", prefix: "mcp_filewright_",
	command: []string{"gemini", "--model", "gemini-3-pro-preview", "--prompt", "go"}, approval: []string{"--approval-mode", "yolo"},
	freeHand: []string{"--approval-mode", "yolo"},
	shell:    func(command string) call { return call{builtIn + "run_shell_command", object{"command": command}} },
	write: func(path, line string) call {
		return call{builtIn + "write_file", object{"file_path": path, "content": line + "\n"}}
	},
	variables: []string{"GOOGLE_GEMINI_BASE_URL=$MODEL", "GEMINI_API_KEY=dummy", "GEMINI_CLI_NO_RELAUNCH=1"},
	files: fixture.Tree{
		".gemini/trustedFolders.json": `{"$PROJECT": "TRUST_FOLDER"}`,
		".gemini/settings.json": `{
  // Gemini CLI takes comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`,
	},
}

var opencode = client{
	name: "opencode", prefix: "filewright_",
	command: []string{"opencode", "run", "--model", "anthropic/claude-sonnet-4-5", "--title", "test", "go"},
	shell: func(command string) call {
		return call{builtIn + "bash", object{"command": command, "description": "a step"}}
	},
	write: func(path, line string) call {
		return call{builtIn + "write", object{"filePath": path, "content": line + "\n"}}
	},
	variables: []string{
		`OPENCODE_CONFIG_CONTENT={"provider": {"anthropic": {"options": {"baseURL": "$MODEL/v1", "apiKey": "dummy"}}}, "experimental": {"mcp_timeout": 120000}}`,
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_SHARE=1", "npm_config_offline=true",
	},
}

// person has one client and two projects. They set Filewright up in one, and open the client in the other.
// Their shell moves Filewright's config and history with the XDG variables.
type person struct {
	t                     *testing.T
	client                client
	model                 *model
	env                   []string
	home, elsewhere, open string
}

func newPerson(t *testing.T, c client, project fixture.Tree, script ...call) *person {
	p := &person{t: t, client: c, model: startModel(t, c.prefix, script), elsewhere: fixture.Dir(t, project), open: fixture.Dir(t, project)}
	fixture.Git(t, p.open, "", "init", "--quiet")
	fill := strings.NewReplacer("$MODEL", p.model.url, "$PROJECT", p.open).Replace
	home := fixture.Dir(t, fixture.Tree{"config/filewright/config.toml": `deny = ["private.txt"]`, "tmp/": ""})
	for name, content := range c.files {
		fixture.Tree{name: fill(content)}.Write(t, home)
	}
	p.home = home
	p.env = []string{
		"HOME=" + home, "TMPDIR=" + home + "/tmp", "XDG_CONFIG_HOME=" + home + "/config", "XDG_STATE_HOME=" + home + "/state",
		"PATH=" + os.Getenv("MCP_CLIENTS") + ":/usr/bin:/bin", "SHELL=/bin/sh", "LANG=C.UTF-8", "DO_NOT_TRACK=1",
	}
	for _, variable := range c.variables {
		p.env = append(p.env, fill(variable))
	}
	return p
}

// run returns a command's standard output. Whatever the command has left running is ended with it.
func (p *person) run(dir, program string, args ...string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	// The streams go to files, since a pipe would stay open for as long as any child has it.
	streams := fixture.Dir(p.t, nil)
	create := func(name string) *os.File {
		f, err := os.Create(filepath.Join(streams, name))
		fixture.Must(p.t, err)
		p.t.Cleanup(func() { f.Close() })
		return f
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = dir, append(slices.Clone(p.env), "PWD="+dir)
	command.Stdout, command.Stderr = create("out"), create("err")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	fixture.Must(p.t, command.Start())
	err := command.Wait()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // usually nothing is left
	written := fixture.Read(p.t, streams)
	if err != nil {
		p.t.Fatalf("%s %q: %v\n%.3000s\n%.3000s", program, args, err, written["out"], written["err"])
	}
	return written["out"]
}

func (p *person) filewright(dir string, args ...string) string {
	p.t.Helper()
	return p.run(dir, os.Getenv(programVariable), args...)
}

func (p *person) install(flags ...string) {
	p.t.Helper()
	p.filewright(p.elsewhere, append([]string{"setup", p.client.name, "--install"}, flags...)...)
}

// converse runs the client through the script. It returns the first request, and all the text in the last.
func (p *person) converse(flags ...string) (first, lastText string) {
	p.t.Helper()
	p.run(p.open, filepath.Join(os.Getenv("MCP_CLIENTS"), p.client.command[0]), slices.Concat(p.client.command[1:], flags)...)
	return p.model.seen(p.t)
}

func (p *person) expectSeen(text, what string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Errorf("%s: the model was not sent %.200q. The request ends in:\n%s", what, part, text[max(0, len(text)-1500):])
		}
	}
}

// expectPort looks at one file, since clients leave files of their own in a project.
func (p *person) expectPort(port int) {
	p.t.Helper()
	if got := fixture.Read(p.t, p.open)["app.ini"]; got != fmt.Sprintf("port = %d\n", port) {
		p.t.Errorf("the open project has %q, want port %d", got, port)
	}
}

func numberedLines(format string) string {
	var lines strings.Builder
	for n := range 3000 {
		fmt.Fprintf(&lines, format, n)
	}
	return lines.String()
}

var raisePort = call{"edit_file", object{"path": "app.ini", "edits": []object{{"oldText": "port = 80", "newText": "port = 443"}}}}

func TestAClientReadsEditsAndIsUndone(t *testing.T) {
	project := fixture.Tree{
		"app.ini": "port = 80\n", "private.txt": "not for a model\n",
		// One fills a reply's bytes, and the other its lines.
		"wide.txt": numberedLines("row %d has enough words in it to reach the limit on bytes first\n"), "tall.txt": numberedLines("r%d\n"),
	}
	read := func(path string) call { return call{"read_file", object{"path": path}} }
	for _, c := range []client{claudeCode, codex, gemini, opencode} {
		t.Run(c.name, func(t *testing.T) {
			p := newPerson(t, c, project, read("wide.txt"), read("tall.txt"), read("private.txt"), raisePort)
			p.install()
			first, last := p.converse(c.approval...)

			p.expectSeen(first, "the schema of edit_file", c.prefix+"edit_file", "oldText", "replaceAll")
			p.expectSeen(first, "the instructions", "Prefer these tools")
			for _, name := range []string{"wide.txt", "tall.txt"} {
				page := p.filewright(p.open, "call", "--profile", "agent", "read_file", encode(read(name).args))
				p.expectSeen(last, "a whole page of "+name, strings.TrimSpace(page), fmt.Sprintf("offset=%d", strings.Count(page, "\n")+1))
			}
			p.expectSeen(last, "the person's deny list", "denied: private.txt")

			p.expectPort(443)
			fixture.Expect(t, p.elsewhere, project)
			p.filewright(p.open, "undo")
			p.expectPort(80)

			// The client may have rewritten its config by now.
			p.filewright(p.elsewhere, "setup", c.name, "--remove")
			if report := p.filewright(p.open, "doctor"); strings.Contains(report, "set up in") || strings.Contains(report, " hooks ") {
				t.Errorf("after --remove:\n%s", report)
			}
		})
	}
}

func TestOpencodesPlanAgentCannotEdit(t *testing.T) {
	p := newPerson(t, opencode, fixture.Tree{"app.ini": "port = 80\n"}, call{"read_file", object{"path": "app.ini"}}, raisePort)
	p.install()
	_, last := p.converse("--agent", "plan")
	p.expectSeen(last, "a read", "1\tport = 80")
	p.expectPort(80)
}

func TestCodexWritesNothingUnasked(t *testing.T) {
	p := newPerson(t, codex, fixture.Tree{"app.ini": "port = 80\n"}, call{"create_directory", object{"path": "made"}}, raisePort)
	p.install("--profile", "full")
	p.converse("--sandbox", "read-only")
	fixture.Expect(t, p.open, fixture.Tree{"app.ini": "port = 80\n"})
}

func TestCodexCannotConfirmForThePerson(t *testing.T) {
	p := newPerson(t, codex, fixture.Tree{"app.ini": "port = 80\n"}, raisePort)
	p.install("--confirm")
	_, last := p.converse("--dangerously-bypass-approvals-and-sandbox")
	p.expectSeen(last, "the refusal", "denied: ", "nothing was written")
	p.expectPort(80)
}
