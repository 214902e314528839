package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/text"
)

// newHookUser is newUser for the file that has the client's hooks.
func newHookUser(t *testing.T, name string) (*user, file) {
	u := newUser(t, name)
	f, _ := u.client.hooksFile()
	u.path = f.shownPath()
	return u, f
}

func (u *user) hooksConfig() configfile.Value {
	config, err := loadCopy(u.path, configfile.JSON)
	fixture.Must(u.t, err)
	return config.doc.Root()
}

const otherHook = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "other hook CLIENT"}]}`

func TestHooksGoBesideThePersonsAndLeaveNoTrace(t *testing.T) {
	for _, name := range []string{"claude-code", "codex", "gemini"} {
		u, f := newHookUser(t, name)
		for _, config := range []string{
			"", "{ }", `{"hooks":{}}`, `{"hooks": {"SessionStart": [ ]}}`, `{"hooks":{"SessionStart":[OTHER],"Other":[OTHER]}}`,
			"{\n  \"hooks\": {\n    \"SessionStart\": [\n      OTHER,\n      OTHER\n    ]\n  },\n  \"z\": 1\n}\n",
			text.BOM + "{\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\tOTHER, // mine\r\n\t\t],\r\n\t\t\"SessionEnd\": [ // none\r\n\t\t],\r\n\t},\r\n}",
			`{"hooks": {"SessionStart": [1, null, {"hooks": 2}, {"hooks": [3, {"command": 4}]}]}}`,
		} {
			config = strings.ReplaceAll(config, "OTHER", strings.ReplaceAll(otherHook, "CLIENT", name))
			u.write(config)
			own := u.hooksConfig().At("hooks", "SessionStart").Items()
			u.install()
			if again := u.install(); len(again.Files) > 0 {
				t.Errorf("%s: a second install changes %+v", name, again)
			}
			u.install("--deny", "it's $HOME")
			found := f.hooks.find(u.hooksConfig())
			if len(found) != len(f.hooks.client.Subscriptions) || !slices.Equal(found[0].words, []string{"/bin/filewright", "hook", name, "--deny", "it's $HOME"}) {
				t.Fatalf("%s, %q: the hooks are %+v", name, config, found)
			}
			if now := u.hooksConfig().At("hooks", "SessionStart").Items(); !slices.EqualFunc(now[:len(now)-1], own, configfile.Value.Equal) {
				t.Errorf("%s: %q became %s", name, config, u.read())
			}
			u.remove()
			u.expect(config)
		}
	}
}

func TestHooksThatWereAddedSinceKeepTheirPlaces(t *testing.T) {
	u, f := newHookUser(t, "codex")
	u.install()
	doc, err := configfile.Parse(configfile.JSON, u.read())
	fixture.Must(t, err)
	fixture.Must(t, doc.AppendItem(configfile.Key{"hooks", "Stop"}, configfile.String("theirs")))
	u.write(doc.Text())
	u.install("--deny", "x")
	if stop := u.hooksConfig().At("hooks", "Stop").Items(); len(stop) != 2 || stop[1].Text() != "theirs" || len(f.hooks.find(u.hooksConfig())[0].words) != 5 {
		t.Errorf("got %s", u.read())
	}
	u.remove()
	u.expect("{\n  \"hooks\": {\n    \"Stop\": [\"theirs\"]\n  }\n}\n")
}

func TestHooksThatWerePastedAreReplacedAndRemoved(t *testing.T) {
	const ours = `{"command": "\"/old place/filewright-v2\" hook codex"}`
	pasted := `{"hooks": {"Stop": [{"hooks": [{"command": "mine"}, ` + ours + `]}, {"hooks": [` + ours + `]}, {"hooks": [` + ours + `]}], "Gone": [{"hooks": [` + ours + `]}]}}`
	for _, installFirst := range []bool{true, false} {
		u, f := newHookUser(t, "codex")
		u.write(pasted)
		if installFirst {
			u.install()
			if len(f.hooks.find(u.hooksConfig())) != len(f.hooks.client.Subscriptions) || strings.Contains(u.read(), "old place") {
				t.Errorf("got %s", u.read())
			}
		}
		u.remove()
		u.expect(`{"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}`)
	}
}

func TestTheHooksOfARenamedProgramAreKnown(t *testing.T) {
	u, _ := newHookUser(t, "claude-code")
	for _, program := range []string{"/bin/a", "/bin/b"} {
		_, err := u.client.Install(t.Context(), Launch{Command: []string{program, "serve"}}, filewright.Options{NoHistory: true})
		fixture.Must(t, err)
	}
	if strings.Contains(u.read(), "/bin/a") {
		t.Errorf("got %s", u.read())
	}
	u.remove()
	fixture.Expect(t, u.home, nil)
}

// A server that records nothing gets no hooks. That is also all that an earlier version's install wrote.
func TestHooksComeAndGoWithRecording(t *testing.T) {
	for _, name := range []string{"claude-code", "codex", "gemini", "opencode"} {
		u := newUser(t, name)
		withoutHooks := func() fixture.Tree {
			launch := launchWith()
			launch.NoRecording = true
			_, err := u.client.Install(t.Context(), launch, filewright.Options{NoHistory: true})
			fixture.Must(t, err)
			return fixture.Read(t, u.home)
		}
		before := withoutHooks()
		u.install()
		if strings.Contains(fmt.Sprint(before), "hook") || !strings.Contains(fmt.Sprint(fixture.Read(t, u.home)), "hook") {
			t.Errorf("%s: %v became %v", name, before, fixture.Read(t, u.home))
		}
		withoutHooks()
		fixture.Expect(t, u.home, before)
		u.install()
		u.remove()
		fixture.Expect(t, u.home, nil)
	}
}

func TestWhatCannotTakeTheHooksStopsTheWholeInstall(t *testing.T) {
	for _, c := range []struct{ client, file, content, want string }{
		{"claude-code", ".claude/settings.json", `{"hooks": `, "does not parse"},
		{"codex", ".codex/hooks.json", `{"hooks": {"Stop": {}}}`, "hooks.Stop is not a list"},
		{"gemini", ".gemini/settings.json", `{"hooks": []}`, "hooks is not a table"},
		{"opencode", ".config/opencode/plugins/filewright.js", "// mine", "Give it another name"},
	} {
		u := newUser(t, c.client)
		files := fixture.Tree{c.file: c.content}
		files.Write(t, u.home)
		if _, err := u.client.Install(t.Context(), launchWith(), filewright.Options{}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v", c.client, err)
		}
		if c.client != "claude-code" {
			u.remove()
		}
		fixture.Expect(t, u.home, files)
	}
}

func TestInspectSaysWhatIsWrongWithTheHooks(t *testing.T) {
	program, err := os.Executable()
	fixture.Must(t, err)
	t.Chdir(fixture.Dir(t, nil))
	interpret := func(command []string) (Launch, error) {
		if slices.Contains(command, "--bad") {
			return Launch{}, fmt.Errorf("no such flag")
		}
		return Launch{Command: command, Hook: command[2:]}, nil
	}
	for _, c := range []struct{ client, file, old, new, want string }{
		{"claude-code", ".claude/settings.json", "", "", ""},
		{"claude-code", ".claude/settings.json", `"PostToolUseFailure"`, `"Notification"`, "events of PostToolUseFailure"},
		{"claude-code", ".claude/settings.json", `Bash|`, ``, "events of PreToolUse, PostToolUse"},
		{"claude-code", ".claude/settings.json", "{\n  \"hooks\"", `{"disableAllHooks": true, "hooks"`, "disableAllHooks"},
		{"claude-code", ".claude/settings.json", "{\n  \"hooks\"", `{ /**/ "hooks"`, "plain JSON"},
		{"claude-code", ".claude/settings.json", "--deny", "--bad", "record nothing: no such flag"},
		{"claude-code", ".claude.json", "private", "other", "not the server's"},
		{"codex", ".codex/hooks.json", "", "", "until you trust them"},
		{"gemini", ".gemini/settings.json", "", "", ""},
		{"gemini", ".gemini/settings.json", `"mcpServers"`, `"hooksConfig": {"disabled": ["filewright"]}, "mcpServers"`, "hooksConfig.disabled"},
		{"gemini", ".gemini/settings.json", filepath.Base(program), "filewright-gone", "is missing"},
		{"opencode", ".config/opencode/plugins/filewright.js", "", "", ""},
		{"opencode", ".config/opencode/plugins/filewright.js", "backlog", "queue", "another version's"},
		{"opencode", ".config/opencode/plugins/filewright.js", "private", "other", "not the server's"},
	} {
		u := newUser(t, c.client)
		launch, _ := interpret([]string{program, "serve", "--deny", "private"})
		_, err := u.client.Install(t.Context(), launch, filewright.Options{NoHistory: true})
		fixture.Must(t, err)
		fixture.Tree{c.file: strings.ReplaceAll(fixture.Read(t, u.home)[c.file], c.old, c.new)}.Write(t, u.home)
		hooks := u.client.Inspect(interpret).Hooks
		if problems := fmt.Sprint(hooks.Problems); hooks.File == "" || !strings.Contains(problems, c.want) || c.want == "" && problems != "[]" {
			t.Errorf("%s, %s: got %+v, want %q", c.client, c.new, hooks, c.want)
		}
	}
}

// The key is the one that Codex 0.177.3 gives the hook in its own listing.
func TestCodexsTrustInTheHooksIsSeen(t *testing.T) {
	u, _ := newHookUser(t, "codex")
	u.write(`{"hooks": {"PreToolUse": [{"hooks": []}, {"hooks": [{"command": "filewright hook codex"}]}]}}`)
	for settings, want := range map[string]string{"": "until you trust", `trusted_hash = "sha256:1"`: "[]", "enabled = false": "turned off"} {
		fixture.Tree{".codex/config.toml": fmt.Sprintf("[hooks.state.%q]\n%s", u.path+":pre_tool_use:1:0", settings)}.Write(t, u.home)
		hooks := u.client.Inspect(func([]string) (Launch, error) { return Launch{}, nil }).Hooks
		if got := fmt.Sprint(hooks.Lasting); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func oddWords() []string {
	return []string{"plain", "", "a b", "it's", `"`, `\`, `\\'`, "$HOME", "${HOME}", "`id`", "*.{a,b}", "~", "a\nb", "é ‘x’", "#", "a;b|c&d", "a=b", "--%", "1e3"}
}

func TestAShellReadsAHooksCommandAsItWasMeant(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no sh")
	}
	line := posixShell.line(append([]string{"printf", `%s\0`}, oddWords()...))
	out, err := exec.Command("sh", "-c", line).Output()
	if want := strings.Join(oddWords(), "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("%s printed %q, %v", line, out, err)
	}
	if strings.Contains(line, "$HOME") || strings.Contains(line, "${") {
		t.Errorf("Gemini CLI would replace a variable in %s", line)
	}
	fixture.Must(t, exec.Command("sh", "-c", posixShell.line([]string{"/no/such/filewright"})).Run())
}

func FuzzAHooksCommandIsReadBack(f *testing.F) {
	for _, word := range oddWords() {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		for _, shell := range []hookShell{posixShell, powerShell} {
			shell.words(word)
			words := []string{word, "hook", word}
			if got := shell.words(shell.line(words)); utf8.ValidString(word) && !slices.Equal(got, words) {
				t.Errorf("%s is read as %q", shell.line(words), got)
			}
		}
	})
}
