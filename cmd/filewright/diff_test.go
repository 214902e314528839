package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
)

// inProject returns a function that runs a shell command, and gives its standard output and error.
func inProject(t *testing.T, dir, state string) func(args ...string) (stdout, stderr string) {
	return func(args ...string) (string, string) {
		var out, errs strings.Builder
		command := process(t, append([]string{"--state-dir", state}, args...)...)
		command.Dir, command.Stdout, command.Stderr = dir, &out, &errs
		_ = command.Run() // the caller judges by what it printed
		return out.String(), errs.String()
	}
}

func TestTheShellShowsAndUndoesTurns(t *testing.T) {
	start := fixture.Tree{"a": "a\n", "b": "b\n", "c": "c\n"}
	dir, state := fixture.Dir(t, start), fixture.Dir(t, nil)
	w, err := filewright.Open([]string{dir}, filewright.Options{StateDir: state})
	fixture.Must(t, err)
	defer w.Close()
	ids := map[string]string{}
	for _, step := range [][2]string{{"t1", "a"}, {"t2", "b"}} {
		origin := filewright.Origin{Client: "codex", Conversation: "talk", Turn: step[0], Tool: "Bash", Command: "sed \x1b[2J\n" + strings.Repeat("x", 500)}
		change, err := w.Write(filewright.WithOrigin(t.Context(), origin), filewright.WriteRequest{Path: step[1], Content: "new\n"})
		fixture.Must(t, err)
		ids[step[1]] = change.ID
	}
	shell := inProject(t, dir, state)
	shell("edit", "c", "--old", "c", "--new", "C")

	log, _ := shell("log")
	if !regexp.MustCompile(`^\w{13} \S+ \S+ edit\n  M c\n\w{13} \S+ \S+ write \[codex, conversation talk, turn t2, Bash: sed [^\x1b\n]{20,120}\]\n  M b\n`).MatchString(log) {
		t.Fatal(log)
	}
	stat, note := shell("diff", "--stat")
	expectContains(t, stat+note, "M a +1 -1\nM b +1 -1\n2 files", "Later ones from the shell are left out")
	one, _ := shell("log", ids["a"][4:])
	expectContains(t, one, ids["a"], "-a\n+new\n")
	_, ambiguous := shell("diff", ids["a"][:3])
	expectContains(t, ambiguous, "ambiguous:", ids["a"], ids["b"])
	fixture.Tree{ids["a"][4:]: ""}.Write(t, dir)
	_, none := shell("log", ids["a"][4:])
	expectContains(t, none, "No changes found")
	start[ids["a"][4:]], start["c"] = "", "C\n"

	for _, name := range []string{"b", "a"} {
		undone, _ := shell("undo", "--turn")
		expectContains(t, undone, "Undid "+ids[name])
	}
	_, refusal := shell("undo", "--turn")
	expectContains(t, refusal, "every turn")
	fixture.Expect(t, dir, start)
	asMade, _ := shell("diff", ids["b"])
	expectContains(t, asMade, "-b\n+new\n")
}

func TestAnAgentSeesAndUndoesItsRun(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"a": "a\n", "b": "b\n", "bin": "\x00\x01\x02"}), fixture.Dir(t, nil)
	shell := inProject(t, dir, state)
	shell("edit", "b", "--old", "b", "--new", "before")
	s := serve(t, "--state-dir", state, dir)
	s.refused("not_found", "undo", object{"since": "start"})
	first := changeID(t, s.ok("edit_file", edit("a", "a", "x")))
	shell("edit", "b", "--old", "before", "--new", "between")
	second := changeID(t, s.ok("edit_file", edit("a", "x", "y")))
	s.ok("copy_file", object{"source": "bin", "destination": "copy"})

	list := s.ok("history", object{"since": "start"}).Text
	if strings.Count(list, "\n") != 3 || strings.Count(list, "[") != 1 || !strings.Contains(list, "edit: M b [shell]\n") {
		t.Fatal(list)
	}
	net := s.ok("history", object{"since": first, "net": true}).Text
	expectContains(t, net, "M a +1 -1\nM b +1 -1\nA copy (binary)\n", "-a\n+y\n", "Files /dev/null and b/copy differ")
	s.refused("invalid_argument", "undo", object{"id": first, "since": "start"})
	expectContains(t, s.ok("undo", object{"ids": []string{first, second}, "dryRun": true}).Text, "Would undo "+second+".\nWould undo "+first)

	undo := s.ok("undo", object{"since": "start"})
	expectContains(t, undo.Note, "others made them")
	fixture.Expect(t, dir, fixture.Tree{"a": "a\n", "b": "between\n", "bin": "\x00\x01\x02"})
	s.refused("not_found", "undo", nil)
	s.ok("undo", object{"id": changeID(t, undo)})
	s.ok("undo", object{"since": "start", "path": "copy"})
	fixture.Expect(t, dir, fixture.Tree{"a": "y\n", "b": "between\n", "bin": "\x00\x01\x02"})
}

// inTurns makes a project in which each turn of one conversation does one piece of work. A turn without an end is unconfirmed.
func inTurns(t *testing.T, start fixture.Tree, turns ...func(dir string) (ends bool)) (dir string, shell func(...string) (string, string)) {
	dir, state := fixture.Dir(t, start), fixture.Dir(t, nil)
	for turn, work := range turns {
		send := func(name string) {
			event, err := json.Marshal(object{
				"hook_event_name": name, "session_id": "talk", "prompt_id": strconv.Itoa(turn), "cwd": dir,
				"tool_name": "Bash", "tool_input": object{"command": "work"}, "tool_use_id": strconv.Itoa(turn),
			})
			fixture.Must(t, err)
			hook := process(t, "--state-dir", state, "hook", "claude-code")
			hook.Dir, hook.Stdin = dir, bytes.NewReader(event)
			fixture.Must(t, hook.Run())
		}
		send("PreToolUse")
		if work(dir) {
			send("PostToolUse")
		}
		send("Stop")
	}
	return dir, inProject(t, dir, state)
}

func writing(t *testing.T, files fixture.Tree, ends bool) func(string) bool {
	return func(dir string) bool {
		files.Write(t, dir)
		return ends
	}
}

func TestUndoTurnGetsPastATurnWithNothingToUndo(t *testing.T) {
	dir, shell := inTurns(t, fixture.Tree{".gitignore": "build\n", "build/out": "x\n", "a": "a\n"},
		writing(t, fixture.Tree{"a": "first\n"}, true),
		func(dir string) bool { return os.RemoveAll(filepath.Join(dir, "build")) == nil },
		writing(t, fixture.Tree{"a": "third\n"}, true))
	shell("undo", "--turn")
	shell("undo", "--turn")
	fixture.Expect(t, dir, fixture.Tree{".gitignore": "build\n", "a": "a\n"})
}

func TestUndoByPathOrTurnStopsAtAnUnconfirmedChange(t *testing.T) {
	dir, shell := inTurns(t, fixture.Tree{"a": "1\n2\n3\n"},
		writing(t, fixture.Tree{"a": "one\n2\n3\n"}, true), writing(t, fixture.Tree{"a": "one\n2\nthree\n"}, false))
	_, refusal := shell("undo", "--path", "a")
	expectContains(t, refusal, "never reported its end")
	_, refusal = shell("undo", "--turn")
	expectContains(t, refusal, "never reported its end", "For earlier ones use --since")
	fixture.Expect(t, dir, fixture.Tree{"a": "one\n2\nthree\n"})
}

func TestSinceInScripts(t *testing.T) {
	shell := inProject(t, fixture.Dir(t, fixture.Tree{"a": "a\n", "b": "b\n"}), fixture.Dir(t, nil))
	shell("edit", "a", "--old", "a", "--new", "A")
	shell("edit", "b", "--old", "b", "--new", "B")
	log, _ := shell("log")
	if listed, _ := shell("undo", "--since", "1h", "--dry-run"); listed != log {
		t.Fatalf("the dry run lists\n%s\nand the log\n%s", listed, log)
	}
	// Each id starts with 1.
	for _, slip := range []string{"1", "5mins", ""} {
		_, refusal := shell("log", "--since", slip)
		expectContains(t, refusal, "invalid_argument", "an age such as 10m")
	}
	latest := log[:tools.IDDigits]
	stat, _ := shell("diff", "--stat", "--since", latest[6:])
	expectContains(t, stat, "M b +1 -1\n1 file")
	_, refusal := shell("diff", latest, latest)
	expectContains(t, refusal, "one ID")
}
