package main

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/filewright/filewright/internal/fixture"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestMain puts this test binary on PATH as filewright, so that tests run real processes.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"filewright": main}) }

// TestScripts runs the shell commands. Each file of testdata/script says what it shows.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			home := fixture.Dir(t, nil)
			for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
				env.Setenv(name, home)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is the script command "status N PROGRAM ARG...".
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

type object = fixture.Object

// process returns a filewright command with a home folder of its own.
func process(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command("filewright", args...)
	command.Env = fixture.Environ(fixture.Dir(t, nil))
	if testing.Verbose() {
		command.Stderr = os.Stderr
	}
	return command
}

// server is a running "filewright serve" that fails the test when it does not answer.
type server struct {
	*fixture.Client
	t *testing.T
}

func serve(t *testing.T, args ...string) *server {
	t.Helper()
	return start(t, process(t, append([]string{"serve"}, args...)...))
}

func start(t *testing.T, command *exec.Cmd) *server {
	t.Helper()
	client, err := fixture.Start(command)
	fixture.Must(t, err)
	t.Cleanup(client.Kill)
	return &server{client, t}
}

func (s *server) call(tool string, args object) fixture.Reply {
	s.t.Helper()
	reply, err := s.Call(tool, args)
	fixture.Must(s.t, err)
	return reply
}

// ok calls a tool that must succeed.
func (s *server) ok(tool string, args object) fixture.Reply {
	s.t.Helper()
	reply := s.call(tool, args)
	if reply.IsError {
		s.t.Fatalf("%s %v: %s", tool, args, reply.Text)
	}
	return reply
}

// refused calls a tool that must fail with the code.
func (s *server) refused(code, tool string, args object) fixture.Reply {
	s.t.Helper()
	reply := s.call(tool, args)
	if !reply.IsError || !strings.HasPrefix(reply.Text, code+": ") {
		s.t.Fatalf("%s %v: got %.300q, want the code %s", tool, args, reply.Text, code)
	}
	return reply
}

func edit(path, oldText, newText string) object {
	return object{"path": path, "edits": []object{{"oldText": oldText, "newText": newText}}}
}

func expectContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, got)
		}
	}
}

func toJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // the tests' values always encode
	return strings.TrimSuffix(out.String(), "\n")
}
