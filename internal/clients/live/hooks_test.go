//go:build interop && linux

package live

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// changes returns the history of the open project, oldest first.
func (p *person) changes(stateDir string) []filewright.Record {
	p.t.Helper()
	w, err := filewright.Open([]string{p.open}, filewright.Options{StateDir: stateDir})
	fixture.Must(p.t, err)
	defer w.Close()
	history, err := w.History(p.t.Context(), filewright.HistoryRequest{})
	fixture.Must(p.t, err)
	slices.Reverse(history.Records)
	return history.Records
}

func TestAClientsOwnToolsAreRecordedAndUndone(t *testing.T) {
	project := fixture.Tree{"app.ini": "port = 80\n", "notes.txt": "draft\n", "old.txt": "old\n", "sub/main.go": "package main\n\nfunc main() {}\n"}
	for _, c := range []client{claudeCode, codex, gemini, opencode} {
		t.Run(c.name, func(t *testing.T) {
			p := newPerson(t, c, project)
			steps := []struct {
				call
				file, command string
			}{
				{c.shell("sed -i s/draft/final/ notes.txt"), "notes.txt", "sed -i"},
				{c.shell("ls"), "", ""},
				{c.shell("rm old.txt"), "old.txt", "rm old.txt"},
				{c.write(filepath.Join(p.open, "new.txt"), "new"), "new.txt", ""},
				{raisePort, "app.ini", ""},
				{c.shell("echo '{' > half.json; exit 3"), "half.json", "exit 3"},
				{c.shell("cd sub && echo 'func (' >> main.go"), "sub/main.go", "cd sub"},
			}
			for _, step := range steps {
				p.model.script = append(p.model.script, step.call)
			}
			// This name must get through the client's config and its shell, for the server and the hooks to share a history.
			state := filepath.Join(fixture.Dir(t, nil), `it's a "state" \ é`)
			p.install("--state-dir", state)
			_, last := p.converse(c.freeHand...)

			changes := p.changes(state)
			steps = slices.Delete(steps, 1, 2) // ls changes nothing
			if len(changes) != len(steps) {
				t.Fatalf("got %d changes, want %d:\n%s", len(changes), len(steps), p.filewright(p.open, "log", "--state-dir", state))
			}
			first := changes[0].Origin
			for i, change := range changes {
				origin := change.Origin
				if len(change.Files) != 1 || change.Files[0].Path != steps[i].file || !strings.Contains(origin.Command, steps[i].command) || change.Unconfirmed {
					t.Errorf("the change of %s is %+v", steps[i].file, change)
				}
				if origin.Client != c.name || origin.Turn == "" || origin.Conversation == "" || origin.Turn != first.Turn || origin.Conversation != first.Conversation {
					t.Errorf("the change of %s is from %+v, and the first from %+v", steps[i].file, origin, first)
				}
			}
			p.expectSeen(last, "the warning of a failed command", "filewright undo "+changes[4].ID)
			p.expectSeen(last, "the warning", "sub/main.go", "filewright undo "+changes[5].ID)
			if warnings := strings.Count(last, "filewright undo "); warnings != 2 {
				t.Errorf("the model was warned %d times", warnings)
			}

			p.filewright(p.open, "undo", "--turn", "--state-dir", state)
			fixture.Expect(t, p.open, project)
		})
	}
}

func TestAnAgentWorksOnWhenFilewrightIsGone(t *testing.T) {
	for _, c := range []client{claudeCode, codex, gemini, opencode} {
		t.Run(c.name, func(t *testing.T) {
			p := newPerson(t, c, fixture.Tree{"app.ini": "port = 80\n"}, c.shell("sed -i s/80/443/ app.ini"))
			p.install()
			p.loseHookProgram()
			p.converse(c.freeHand...)
			p.expectPort(443)
		})
	}
}

// loseHookProgram points the hooks at a program that is not there, and leaves the server as it is.
func (p *person) loseHookProgram() {
	lose := strings.NewReplacer("/filewright hook ", "/gone hook ", `/filewright","hook"`, `/gone","hook"`).Replace
	lost := fixture.Tree{}
	for name, content := range fixture.Read(p.t, p.home) {
		if lose(content) != content && !strings.HasPrefix(name, "state/") {
			lost[name] = lose(content)
		}
	}
	if len(lost) != 1 {
		p.t.Fatalf("the hooks are in %d files", len(lost))
	}
	lost.Write(p.t, p.home)
}
