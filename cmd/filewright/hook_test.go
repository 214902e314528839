package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/profiles"
)

// hooked is a project in which a client runs real hook processes.
type hooked struct {
	t          *testing.T
	dir, state string
	env        []string
}

func newHooked(t *testing.T, project fixture.Tree) *hooked {
	h := &hooked{t: t, dir: fixture.Dir(t, project), state: fixture.Dir(t, nil)}
	temp := fixture.Dir(t, nil)
	h.env = append(fixture.Environ(fixture.Dir(t, nil)), "FILEWRIGHT_STATE_DIR="+h.state, "CLAUDE_PROJECT_DIR=", "TMPDIR="+temp, "TMP="+temp)
	return h
}

func (h *hooked) command(args ...string) *exec.Cmd {
	command := exec.Command("filewright", args...)
	command.Dir, command.Env = h.dir, h.env
	return command
}

// feed runs a hook, which must exit with 0 and write nothing to standard error. args may leave out "hook".
func (h *hooked) feed(input io.Reader, args ...string) string {
	h.t.Helper()
	var stderr strings.Builder
	if !slices.Contains(args, "hook") {
		args = append([]string{"hook"}, args...)
	}
	command := h.command(args...)
	command.Stdin, command.Stderr = input, &stderr
	out, err := command.Output()
	if err != nil || stderr.Len() > 0 || len(out) > 0 && !json.Valid(out) {
		h.t.Fatalf("hook %q: %v, with %q and %q", args, err, out, stderr.String())
	}
	return string(out)
}

func (h *hooked) event(name, tool string, input object) io.Reader {
	return strings.NewReader(toJSON(object{"hook_event_name": name, "session_id": "s", "prompt_id": "p", "cwd": h.dir, "tool_name": tool, "tool_input": input}))
}

func (h *hooked) bash(name string) io.Reader {
	return h.event(name, "Bash", object{"command": "a script"})
}

func (h *hooked) open() *filewright.Workspace {
	w, err := filewright.Open([]string{h.dir}, filewright.Options{StateDir: h.state})
	fixture.Must(h.t, err)
	h.t.Cleanup(func() { w.Close() })
	return w
}

func TestAHookRecordsAFailedCommandAndSaysHowToUndoIt(t *testing.T) {
	project := fixture.Tree{"main.go": "package main\n", "src/a.txt": "a\n"}
	h := newHooked(t, project)
	if out := h.feed(h.bash("PreToolUse"), "claude-code"); out != "" {
		t.Errorf("before: %s", out)
	}
	fixture.Tree{"main.go": "package main\nfunc (\n"}.Write(t, h.dir)
	fixture.Must(t, os.RemoveAll(filepath.Join(h.dir, "src")))
	out := h.feed(h.bash("PostToolUseFailure"), "claude-code")
	advice := regexp.MustCompile(`^\{"hookSpecificOutput":\{"hookEventName":"PostToolUseFailure","additionalContext":".*main\.go.*filewright (undo \w+)[^"]*"\}\}\n$`).FindStringSubmatch(out)
	if advice == nil {
		t.Fatalf("after: %s", out)
	}
	fixture.Must(t, h.command(strings.Fields(advice[1])...).Run())
	fixture.Expect(t, h.dir, project)
}

func TestTheUndoToolTakesTheIDInAWarning(t *testing.T) {
	project := fixture.Tree{"a.json": "{}"}
	h := newHooked(t, project)
	flags := []string{"codex", "--state-dir", fixture.Dir(t, nil)}
	h.feed(h.bash("PreToolUse"), flags...)
	fixture.Tree{"a.json": "{"}.Write(t, h.dir)
	out := h.feed(h.bash("PostToolUse"), flags...)
	advice := regexp.MustCompile(`undo tool with the id (\w+), or run: filewright undo \w+ --state-dir `).FindStringSubmatch(out)
	if advice == nil {
		t.Fatalf("after: %s", out)
	}
	start(t, h.command("serve", "--profile", "agent", flags[1], flags[2])).ok("undo", object{"id": advice[1]})
	fixture.Expect(t, h.dir, project)
}

func TestAConversationsStartMakesTheSnapshotInTheBackground(t *testing.T) {
	h := newHooked(t, fixture.Tree{"a": "a"})
	h.feed(h.event("SessionStart", "", nil), "claude-code")
	eventually := func(what string, holds func() bool) {
		for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("timed out waiting for " + what)
			}
		}
	}
	eventually("the snapshot", h.open().HasSnapshot)
	fixture.Expect(t, h.dir, fixture.Tree{"a": "a"})
	// The process may still be writing, or on Windows be standing in the project.
	eventually("the process to end", func() bool { return os.RemoveAll(h.state) == nil && os.RemoveAll(h.dir) == nil })
}

func TestAHookInTroubleSaysSoOnceAndExitsWithZero(t *testing.T) {
	files := fixture.Dir(t, fixture.Tree{"broken.toml": "deny = [", "file": ""})
	for _, c := range []struct {
		args        []string
		input, want string
	}{
		{args: nil, want: "must name one client"},
		{args: []string{"emacs"}, want: "no hooks for emacs"},
		{args: []string{"codex", "--fast"}, want: "unknown flag: --fast"},
		{args: []string{"--fast", "hook", "codex"}, want: "before the word hook"},
		{args: []string{"--history-age", "soon", "codex"}, want: "--history-age"},
		{args: []string{"codex", "--config", filepath.Join(files, "broken.toml")}, want: "broken.toml"},
		{args: []string{"codex", "--state-dir", filepath.Join(files, "file", "state")}, want: "file"},
		{args: []string{"codex", "--root", filepath.Join(files, "missing")}, want: "missing"},
		{args: []string{"codex"}, input: "\x1b[2J\xff", want: "cannot be read"},
		{args: []string{"codex"}, input: `{"session_id": "s", "hook_event_name": []}`, want: "cannot be read"},
		{args: []string{"codex", "--no-history"}, input: "garbage"},
		{args: []string{"codex", "--read-only"}},
	} {
		h := newHooked(t, nil)
		input := func() io.Reader {
			if c.input != "" {
				return strings.NewReader(c.input)
			}
			return h.bash("PreToolUse")
		}
		first := h.feed(input(), c.args...)
		if c.want != "" {
			expectContains(t, first, `{"systemMessage":"Filewright's recording is off`, c.want)
		} else if first != "" {
			t.Errorf("%q: got %s", c.args, first)
		}
		if again := h.feed(input(), c.args...); again != "" {
			t.Errorf("%q: the second time, got %s", c.args, again)
		}
	}
}

func TestAHookNeedsNeitherTheEndOfItsInputNorAReader(t *testing.T) {
	h := newHooked(t, nil)
	stdin, client, err := os.Pipe()
	fixture.Must(t, err)
	defer stdin.Close()
	defer client.Close()
	_, err = client.WriteString(`{"hook_event_name": "Stop"}`)
	fixture.Must(t, err)
	expectContains(t, h.feed(stdin, "emacs"), "emacs")

	reader, stdout, err := os.Pipe()
	fixture.Must(t, err)
	defer stdout.Close()
	reader.Close()
	command := h.command("hook", "codex")
	command.Stdin, command.Stdout = strings.NewReader("garbage"), stdout
	fixture.Must(t, command.Run())
}

func TestAServersChangeHasTheOriginThatTheHookAnnounced(t *testing.T) {
	h := newHooked(t, fixture.Tree{"a": "one"})
	s := start(t, h.command("serve", h.dir))
	s.ok("edit_file", edit("a", "one", "two"))

	args := edit("a", "two", "three")
	h.feed(h.event("PreToolUse", "mcp__filewright__edit_file", args), "claude-code")
	_, err := s.Request("tools/call", object{"name": "edit_file", "arguments": args, "_meta": object{
		"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": object{},
		"io.modelcontextprotocol/clientInfo": object{"name": "claude-code", "version": "1"},
	}})
	fixture.Must(t, err)
	h.feed(h.event("PostToolUse", "mcp__filewright__edit_file", args), "claude-code")
	start(t, h.command("serve", h.dir)).ok("write_file", object{"path": "b", "content": ""})

	history, err := h.open().History(t.Context(), filewright.HistoryRequest{})
	fixture.Must(t, err)
	var got []filewright.Origin
	for _, record := range slices.Backward(history.Records) {
		got = append(got, record.Origin)
	}
	if len(got) != 3 || got[0].Server == "" || got[2].Server == got[0].Server || !slices.Equal(got, []filewright.Origin{
		{Client: "fixture", Server: got[0].Server, Tool: "edit_file"},
		{Client: "claude-code", Server: got[0].Server, Conversation: "s", Turn: "p", Tool: "edit_file"},
		{Client: "fixture", Server: got[2].Server, Tool: "write_file"},
	}) {
		t.Errorf("got %+v", got)
	}
}

// A writing tool that no hook announces would fall out of its turn, and a reading one would be slowed for nothing.
func TestTheHooksMatchJustOurWritingTools(t *testing.T) {
	matcher := regexp.MustCompile(hook.ClaudeCode().Matcher())
	for _, profile := range []tools.Profile{profiles.Native(profiles.Full), profiles.Native(profiles.Agent), profiles.Official(profiles.Full)} {
		for _, tool := range profile.Tools {
			if matcher.MatchString("mcp__filewright__"+tool.Name) != (tool.Effect != tools.Reads) {
				t.Errorf("the matcher is wrong about %s", tool.Name)
			}
		}
	}
}
