package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// agent is one conversation in a project. Its jobs are done at once, unless holdJobs is set.
type agent struct {
	t       *testing.T
	handler *Handler
	dir     string
	// fields are in each of its events.
	fields   object
	holdJobs bool
	jobs     []Job
}

func newAgent(t *testing.T, client Client, project fixture.Tree) *agent {
	fixture.SetHome(t)
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	t.Setenv("GEMINI_PROJECT_DIR", "")
	state := fixture.Dir(t, nil)
	a := &agent{t: t, dir: fixture.Dir(t, project)}
	a.fields = object{"session_id": "s", "cwd": a.dir}
	a.handler = &Handler{Client: client, State: NewState(state), Options: filewright.Options{StateDir: state, HistoryAge: time.Hour}}
	a.handler.Background = func(job Job) (<-chan struct{}, error) {
		a.jobs = append(a.jobs, job)
		if !a.holdJobs {
			a.handler.Finish(t.Context(), job)
		}
		ended := make(chan struct{})
		close(ended)
		return ended, nil
	}
	return a
}

func (a *agent) sendIn(ctx context.Context, kind Kind, parts ...object) Reply {
	a.t.Helper()
	fields := object{"hook_event_name": nameOf(a.handler.Client, kind)}
	for _, part := range append([]object{a.fields}, parts...) {
		maps.Copy(fields, part)
	}
	return a.handler.Handle(ctx, read(a.t, a.handler.Client, fields))
}

// send is for an event to which there should be nothing to say.
func (a *agent) send(kind Kind, parts ...object) {
	a.t.Helper()
	if reply := a.sendIn(a.t.Context(), kind, parts...); reply != (Reply{}) {
		a.t.Errorf("%s %v: got %+v", nameOf(a.handler.Client, kind), parts, reply)
	}
}

func (a *agent) shell(command string) object {
	return object{"tool_name": a.handler.Client.tools[0].name, "tool_input": object{"command": command}}
}

func (a *agent) write(name string) { fixture.Tree{name: "new"}.Write(a.t, a.dir) }

// run is a whole command that writes one file.
func (a *agent) run(name string, parts ...object) {
	a.t.Helper()
	parts = append([]object{a.shell("touch " + name)}, parts...)
	a.send(Before, parts...)
	a.write(name)
	a.send(After, parts...)
}

// expect compares the history, oldest first, with rows such as "TURN COMMAND: FILE FILE". An unconfirmed one ends in "?".
func (a *agent) expect(want ...string) {
	a.t.Helper()
	w, err := filewright.Open([]string{a.dir}, a.handler.Options)
	fixture.Must(a.t, err)
	defer w.Close()
	history, err := w.History(a.t.Context(), filewright.HistoryRequest{})
	fixture.Must(a.t, err)
	var got []string
	for _, record := range slices.Backward(history.Records) {
		row := record.Origin.Turn + " " + record.Origin.Command + ":"
		for _, file := range record.Files {
			row += " " + file.Path
		}
		if record.Unconfirmed {
			row += "?"
		}
		got = append(got, strings.TrimSpace(row))
	}
	if !slices.Equal(got, want) {
		a.t.Errorf("the history is %q, want %q", got, want)
	}
}

func TestTheLeastThatAClientCanSendIsEnough(t *testing.T) {
	for _, client := range clients() {
		a := newAgent(t, client, fixture.Tree{"old": ""})
		a.send(After, a.shell("never begun"))
		a.run("a")
		a.write("the person's")
		a.run("b")
		a.expect("touch a: a", "touch b: b")
	}
}

func TestTurnsAreCountedForAClientThatHasNoIDs(t *testing.T) {
	a := newAgent(t, Gemini(), nil)
	a.send(Start)
	a.send(Prompt)
	a.run("a")
	a.run("b")
	a.send(TurnEnd)
	a.send(Prompt)
	a.run("c")
	a.expect("1 touch a: a", "1 touch b: b", "2 touch c: c")
}

func TestCallsWithoutIDsArePairedByTheirInput(t *testing.T) {
	a := newAgent(t, Gemini(), nil)
	twin := a.shell("twin")
	a.send(Before, twin)
	a.send(Before, twin)
	a.send(After, a.shell("a stranger"))
	a.send(After, twin)
	a.write("a")
	a.send(After, twin)

	a.send(Before, a.shell("rewritten"))
	a.write("b")
	a.send(After, a.shell("wrap rewritten"), object{"tool_response": object{"llmContent": "[System] Tool input parameters (command) were modified by a hook before execution."}})
	a.expect("twin: a", "rewritten: b")
}

func TestACommandWhoseEndIsNotReportedEndsWithItsTurn(t *testing.T) {
	for _, kind := range []Kind{TurnEnd, Prompt, End} {
		a := newAgent(t, ClaudeCode(), nil)
		a.send(Before, a.shell("lost"), object{"prompt_id": "1", "tool_use_id": "x"})
		a.write("a")
		a.send(kind, object{"prompt_id": "2"})
		a.write("the person's")
		a.run("b", object{"prompt_id": "2"})
		a.expect("1 lost: a?", "2 touch b: b")
	}
}

func TestNothingInsideATurnEndsItsCommands(t *testing.T) {
	a := newAgent(t, Codex(), nil)
	main, subagent := object{"turn_id": "main"}, object{"turn_id": "sub", "agent_id": "x"}
	a.send(Prompt, main)
	a.send(Before, a.shell("slow"), main)
	a.send(Prompt, main)
	a.send(Start, object{"source": "compact"})
	a.send(Prompt, subagent)
	a.send(Before, a.shell("ls"), subagent)
	a.send(After, a.shell("ls"), subagent)
	a.send(TurnEnd, subagent)
	a.write("a")
	a.send(After, a.shell("slow"), main)

	// Nor does the turn's end stop a subagent that works on.
	a.send(Before, a.shell("late"), subagent)
	a.send(TurnEnd, main)
	a.write("b")
	a.send(After, a.shell("late"), subagent)
	a.expect("main slow: a", "main late: b")
}

func TestAPatchThatCodexTakesOutOfAShellCallEndsThatCall(t *testing.T) {
	a := newAgent(t, Codex(), nil)
	patch := object{"tool_name": "apply_patch", "tool_input": object{"command": "*** Add File: a"}, "tool_use_id": "inner", "parent_tool_use_id": "outer"}
	a.send(Before, a.shell("apply_patch <<EOF"), object{"tool_use_id": "outer"})
	a.send(Before, patch)
	a.write("a")
	a.send(After, patch)
	a.write("the person's")
	a.send(TurnEnd)
	a.expect("apply_patch <<EOF: a")
}

func TestAnEditIsRecordedWithItsOwnFileAlone(t *testing.T) {
	fixture.NeedLinks(t)
	a := newAgent(t, ClaudeCode(), fixture.Tree{"link": fixture.LinkTo + "a", "a": "old"})
	edit := func(path string) object { return object{"tool_name": "Write", "tool_input": object{"file_path": path}} }
	for _, path := range []string{filepath.Join(a.dir, "link"), filepath.Join(fixture.Dir(t, nil), "plan.md")} {
		a.send(Before, edit(path))
		a.write("a")
		a.write("the person's " + filepath.Base(path))
		a.send(After, edit(path))
	}
	a.expect(": a")
}

func TestTheRootIsTheProjectWhereverTheAgentStands(t *testing.T) {
	project := fixture.Tree{"sub/deep/": "", "trees/one/.git": "gitdir: ../../.git/worktrees/one\n", "trees/one/src/": "", "module/.git": "gitdir: ../.git/modules/module\n"}
	a := newAgent(t, ClaudeCode(), project)
	home, err := os.UserHomeDir()
	fixture.Must(t, err)
	fixture.Tree{"work/": ""}.Write(t, home)
	in := func(name string) string { return filepath.Join(a.dir, name) }
	for i, c := range []struct {
		name          string
		given, before []string
		project, dir  string
		file, want    string
	}{
		{name: "nothing else is known", dir: in("sub"), want: in("sub")},
		{name: "the project", project: a.dir, dir: in("sub"), want: a.dir},
		{name: "outside the project", project: in("module"), dir: in("sub"), want: in("sub")},
		{name: "the outermost used", before: []string{in("sub"), a.dir}, dir: in("sub/deep"), want: a.dir},
		{name: "a deleted folder", before: []string{a.dir}, dir: in("gone/too"), want: a.dir},
		{name: "a worktree", project: a.dir, dir: in("trees/one/src"), want: in("trees/one")},
		{name: "a submodule", project: a.dir, dir: in("module"), want: a.dir},
		{name: "a file in a worktree", project: a.dir, dir: a.dir, file: in("trees/one/f"), want: in("trees/one")},
		{name: "a file outside the worktree", project: a.dir, dir: in("trees/one"), file: in("f"), want: a.dir},
		{name: "opened at home", project: home, before: []string{home}, dir: filepath.Join(home, "work"), want: filepath.Join(home, "work")},
		{name: "given", given: []string{in("sub"), in("missing")}, project: a.dir, dir: a.dir, want: in("sub")},
		{name: "a worktree in the given", given: []string{a.dir}, dir: in("trees/one"), want: in("trees/one")},
		{name: "a read-only worktree", given: []string{a.dir + ":ro"}, dir: in("trees/one"), want: a.dir + ":ro"},
	} {
		a.handler.Roots = c.given
		conversation := a.handler.State.conversation("", fmt.Sprint(i))
		for _, dir := range c.before {
			_, err := a.handler.rootsFor(Event{Dir: dir}, conversation)
			fixture.Must(t, err)
		}
		event := Event{Dir: c.dir, Project: c.project}
		if c.file != "" {
			event.Call.Paths = []string{c.file}
		}
		if got, err := a.handler.rootsFor(event, conversation); err != nil || !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s: got %q, %v, want %s", c.name, got, err, c.want)
		}
	}
}

func TestACommandEndsInTheRootThatItBeganIn(t *testing.T) {
	a := newAgent(t, ClaudeCode(), nil)
	a.send(Before, a.shell("cd"))
	a.write("a")
	a.send(After, a.shell("cd"), object{"cwd": fixture.Dir(t, nil)})
	a.expect("cd: a")
}

func TestWhatRunsOutOfTimeGoesOnInTheBackground(t *testing.T) {
	a := newAgent(t, Codex(), fixture.Tree{"a.json": "{}"})
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if reply := a.sendIn(over, Before, a.shell("early")); !strings.Contains(reply.ForPerson, "not ready yet") || a.jobs[len(a.jobs)-1].Task != takeSnapshot {
		t.Errorf("got %+v and the jobs %+v", reply, a.jobs)
	}
	a.send(After, a.shell("early"))

	a.send(Before, a.shell("slow"))
	a.write("a.json")
	a.holdJobs, a.jobs = true, nil
	if reply := a.sendIn(over, After, a.shell("slow")); reply != (Reply{}) || len(a.jobs) != 1 {
		t.Fatalf("got %+v and the jobs %+v", reply, a.jobs)
	}
	a.send(TurnEnd)
	a.handler.Finish(t.Context(), a.jobs[0])
	a.expect("slow: a.json")
	if reply := a.sendIn(t.Context(), After, a.shell("next")); !strings.Contains(reply.ForModel, "earlier command") || !strings.Contains(reply.ForModel, "a.json") {
		t.Errorf("got %+v", reply)
	}
	a.send(After, a.shell("next"))
}

func TestWorkThatIsStuckOrPanicsDoesNotHoldTheHook(t *testing.T) {
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if err := withinTime(over, func() error { <-t.Context().Done(); return nil }); err != errOutOfTime { //nolint:errorlint // it is not wrapped
		t.Errorf("got %v", err)
	}
	if err := withinTime(t.Context(), func() error { panic("oops") }); !strings.Contains(fmt.Sprint(err), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestEachConversationIsToldOnceThatRecordingIsOff(t *testing.T) {
	a := newAgent(t, ClaudeCode(), nil)
	home, err := os.UserHomeDir()
	fixture.Must(t, err)
	for _, id := range []string{"one", "two"} {
		a.fields = object{"session_id": id, "cwd": home}
		a.send(Start)
		if reply := a.sendIn(t.Context(), Before, a.shell("ls")); !strings.Contains(reply.ForPerson, "recording is off") || !strings.Contains(reply.ForPerson, "home") || reply.ForModel != "" {
			t.Errorf("got %+v", reply)
		}
		a.send(After, a.shell("ls"))
		a.run("a")
	}
}

func TestTheStateIsPrivateHoldsNoCommandAndExpires(t *testing.T) {
	a := newAgent(t, Gemini(), nil)
	a.send(Prompt)
	a.send(Before, a.shell("TOKEN=hunter2 make"))
	a.send(Before, object{"tool_name": "mcp_filewright_write_file", "tool_input": object{"content": "hunter2"}})
	state := string(a.handler.State.dir)
	files := fixture.Read(t, state)
	if strings.Contains(fmt.Sprint(files), "hunter2") {
		t.Errorf("the state is %v", files)
	}
	for name, mode := range fixture.Modes(t, state) {
		if !strings.HasSuffix(mode, "------") && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %s", name, mode)
		}
	}
	long := time.Now().Add(-2 * time.Hour)
	for name := range files {
		for _, path := range []string{name, filepath.Dir(name)} {
			fixture.Must(t, os.Chtimes(filepath.Join(state, path), long, long))
		}
	}
	a.send(Prompt, object{"session_id": "another"})
	now := fixture.Read(t, state)
	for name := range files {
		if _, kept := now[name]; kept {
			t.Errorf("%s is still there", name)
		}
	}
}

func TestTheServerLearnsWhoseCallItHas(t *testing.T) {
	edit := func(client Client, parts object) object {
		call := object{"tool_name": client.serverToolMark + "filewright__edit_file", "tool_input": object{"path": "a", "n": 1}}
		maps.Copy(call, parts)
		return call
	}
	expect := func(a *agent, meta object, want string) {
		t.Helper()
		origin := a.handler.State.Origin(ServerCall{
			ClientName: a.handler.Client.mcpName, Meta: meta, Arguments: json.RawMessage(`{"n": 1.0, "path": "\u0061"}`),
			Roots: func() []filewright.Root { return []filewright.Root{{Dir: a.dir}} },
		})
		if got := origin.Conversation + "/" + origin.Turn; got != want || origin.Client != a.handler.Client.Name {
			t.Errorf("%s, %v: got %+v, want %s", a.handler.Client.Name, meta, origin, want)
		}
	}

	a := newAgent(t, ClaudeCode(), nil)
	a.send(Before, edit(ClaudeCode(), object{"prompt_id": "p", "tool_use_id": "1"}))
	a.send(Before, edit(ClaudeCode(), object{"prompt_id": "q", "tool_use_id": "2", "session_id": "other"}))
	expect(a, object{"claudecode/toolUseId": "1"}, "s/p")
	expect(a, object{"claudecode/toolUseId": "2"}, "other/q")
	expect(a, object{"claudecode/toolUseId": "3"}, "/")
	a.send(TurnEnd)
	expect(a, object{"claudecode/toolUseId": "1"}, "/")

	a = newAgent(t, Codex(), nil)
	meta := object{"callId": "1", "x-codex-turn-metadata": map[string]any{"session_id": "s", "turn_id": "sub"}}
	expect(a, meta, "s/sub")
	a.send(Prompt, object{"turn_id": "main"})
	a.send(Before, edit(Codex(), object{"turn_id": "sub", "agent_id": "x", "tool_use_id": "1"}))
	expect(a, meta, "s/main")

	a = newAgent(t, Gemini(), nil)
	a.send(Prompt)
	a.send(Before, edit(Gemini(), nil))
	a.send(Before, edit(Gemini(), object{"session_id": "elsewhere", "cwd": fixture.Dir(t, nil)}))
	expect(a, nil, "s/1")
	a.send(Before, edit(Gemini(), object{"session_id": "twin"}))
	expect(a, nil, "/")
	a.send(After, edit(Gemini(), nil))
	expect(a, nil, "twin/")
	if len(a.jobs) > 0 {
		t.Errorf("our own tools need no snapshot: %+v", a.jobs)
	}
}
