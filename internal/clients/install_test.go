package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/text"
)

func launchWith(args ...string) Launch {
	return Launch{
		Command: append([]string{"/bin/filewright", "serve"}, args...),
		Hook:    args,
		Tools:   []Tool{{Name: "read_file"}, {Name: "edit_file", Writes: true, Destroys: true}, {Name: "create_directory", Writes: true}},
	}
}

// user is a person with an empty home and one client.
type user struct {
	t          *testing.T
	client     Client
	home, path string
}

func newUser(t *testing.T, name string) *user {
	u := &user{t: t, home: fixture.SetHome(t)}
	t.Setenv("XDG_STATE_HOME", fixture.Dir(t, nil))
	u.client, _ = Find(name)
	u.path = u.client.files[0].shownPath()
	return u
}

func (u *user) write(raw string) {
	fixture.Tree{filepath.Base(u.path): raw}.Write(u.t, filepath.Dir(u.path))
}

func (u *user) read() string {
	raw, err := os.ReadFile(u.path)
	fixture.Must(u.t, err)
	return string(raw)
}

func (u *user) config() configfile.Value {
	copies, err := u.client.files[0].load()
	fixture.Must(u.t, err)
	return merged(copies)
}

func (u *user) install(args ...string) Outcome {
	u.t.Helper()
	outcome, err := u.client.Install(u.t.Context(), launchWith(args...), filewright.Options{NoHistory: true})
	fixture.Must(u.t, err)
	if got := commandIn(u.config().At(u.client.files[0].entry...)); !slices.Equal(got, launchWith(args...).Command) {
		u.t.Fatalf("the client would start %q", got)
	}
	return outcome
}

func (u *user) remove() Outcome {
	u.t.Helper()
	outcome, err := u.client.Remove(u.t.Context(), launchWith(), filewright.Options{NoHistory: true})
	fixture.Must(u.t, err)
	return outcome
}

func (u *user) expect(want string) {
	u.t.Helper()
	if got := u.read(); got != want {
		u.t.Fatalf("got %q, want %q", got, want)
	}
}

func utf16(s string) string {
	return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00"
}

// In these configs @ is the client's table of servers.
var (
	jsonConfigs = []string{
		"", " \n", "// only a comment", "{}", "{ }\n", "{\n}\n", `{"@":{}}`, "{\n  \"@\": {\n\n  }\n}\n", `{"a":1,"@":{"b":{"command":"c"}}}`,
		text.BOM + "{\r\n\t// mine\r\n\t\"@\": {\r\n\t\t\"b\": {}, /* b */\r\n\t},\r\n\t\"z\": 1.50 // last\r\n}",
		"{\n    \"agent\": { \"plan\": { \"permission\": { } } },\n    \"permission\": {\"edit\": \"ask\"}}",
		`{"agent": {"plan": {"permission": {"filewright_edit_file": "deny"}}}}`,
		utf16("{\r\n  \"a\": 1\r\n}\r\n"),
		`{"@":{"filewright":{}}}`, `{"@":{"filewright":{"command":["old"],"env":{ }}}}`,
		"{\r\n \"@\": {\r\n  \"filewright\": {\r\n   \"command\": [\r\n    \"old\", // why\r\n   ]\r\n  },\r\n  \"b\": {}\r\n }\r\n}",
	}
	tomlConfigs = []string{
		"", "\n", "# only a comment", "a = 1\n\n\n", "[@]\n", "@ = { }\n", "@ = { b = { command = 'c' } }", "@.b.command = 'c'\n",
		text.BOM + "# mine\r\n[@.b] # b\r\ncommand = 'c'\r\n\r\n[projects.'C:\\p']\r\ntrust_level = 'trusted'",
		utf16("a = 1\r\n"),
		"[@.filewright]", "@.filewright = {command='old'}\n", "[@]\nfilewright.command = 'old'\n",
		"[@.filewright]\ncommand = 'old'\nargs = [\n 'serve', # why\n]\nenv_vars = ['A']\n[@.filewright.env]\nA = 'b'\n\n[z]\n",
	}
)

func TestInstallAndRemoveGiveTheConfigBack(t *testing.T) {
	for i, client := range All() {
		configs := jsonConfigs
		if client.files[0].format == configfile.TOML {
			configs = tomlConfigs
		}
		u := newUser(t, client.Name)
		for j, config := range configs {
			// The other clients' files are edited alike, so they share the configs among them.
			if everyOne := client.Name == "opencode" || client.Name == "codex"; !everyOne && (i+j)%4 != 0 {
				continue
			}
			config = strings.ReplaceAll(config, "@", client.files[0].entry[0])
			u.write(config)
			if outcome := u.install(); len(outcome.Files) == 0 || !strings.Contains(outcome.Files[0].Diff, "filewright") {
				t.Fatalf("%s, %q: %+v", client.Name, config, outcome)
			}
			installed := u.read()
			if strings.Contains(config, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("%s: mixed line endings in %q", client.Name, installed)
			}
			if again := u.install(); len(again.Files) > 0 {
				t.Errorf("%s: a second install changes %+v", client.Name, again)
			}
			u.install("--lsp")
			u.remove()
			u.expect(config)
			if again := u.remove(); len(again.Files) > 0 {
				t.Errorf("%s: a second removal changes %+v", client.Name, again)
			}
		}
	}
}

func TestRemoveTakesAwayWhatWasMadeForIt(t *testing.T) {
	for _, client := range All() {
		u := newUser(t, client.Name)
		u.remove()
		u.install()
		u.install("--lsp")
		u.remove()
		fixture.Expect(t, u.home, nil)
	}
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	u := newUser(t, "codex")
	u.install()
	u.write(u.read() + "\n[projects.p]\ntrust_level = 'trusted'\n")
	u.remove()
	u.expect("\n[projects.p]\ntrust_level = 'trusted'\n")

	u = newUser(t, "opencode")
	u.install()
	u.write(strings.Replace(u.read(), `"mcp": {`, "\"theme\": \"x\",\n  \"mcp\": {", 1))
	u.remove()
	u.expect("{\n  \"theme\": \"x\"\n}\n")

	u = newUser(t, "gemini")
	u.install()
	fixture.Tree{".gemini/history": ""}.Write(t, u.home)
	u.remove()
	fixture.Expect(t, u.home, fixture.Tree{".gemini/history": ""})
}

func TestAnEarlierEntryComesBackThoughTheConfigHasChanged(t *testing.T) {
	u := newUser(t, "cursor")
	const own = `{"n": 1, "mcpServers": {"filewright": {"command": "old", "args": [ "serve","/p" ]}}}`
	u.write(own)
	u.install()
	u.write(strings.Replace(u.read(), `"n": 1`, `"n": 2`, 1))
	for range 2 {
		if outcome := u.remove(); outcome.OwnEntryIn != u.path {
			t.Errorf("got %+v", outcome)
		}
		u.expect(strings.Replace(own, `"n": 1`, `"n": 2`, 1))
	}

	// One that is added by hand later is not mistaken for it.
	u.write(`{"mcpServers": {"filewright": {"command": "new"}}}`)
	u.remove()
	u.expect(`{}`)

	// One that the person has deleted stays so.
	u.write(own)
	u.install()
	u.write(`{}`)
	u.remove()
	u.expect(`{}`)
}

func TestRemoveLeavesAnEarlierEntryInAnotherFile(t *testing.T) {
	u := newUser(t, "opencode")
	const own = `{"mcp": {"filewright": {"command": ["old"]}}}`
	files := fixture.Tree{".config/opencode/opencode.json": own, ".config/opencode/opencode.jsonc": own}
	files.Write(t, u.home)
	u.install()
	for range 2 {
		u.remove()
		fixture.Expect(t, u.home, files)
	}
}

func TestRemoveTakesOutAPastedConfig(t *testing.T) {
	u := newUser(t, "opencode")
	snippet, err := u.client.Snippet(launchWith())
	fixture.Must(t, err)
	u.write("// mine\n" + snippet.Config)
	u.remove()
	u.expect("// mine\n{}\n")
}

func TestAReceiptDoesNotOutliveItsConfig(t *testing.T) {
	u := newUser(t, "cursor")
	u.install()
	const own = `{"mcpServers": {}}`
	u.write(own)
	u.remove()
	u.expect(own)
	u.install()
	u.remove()
	u.expect(own)
}

func TestInstallKeepsThePersonsPartOfTheEntry(t *testing.T) {
	u := newUser(t, "codex")
	u.write("[mcp_servers.filewright]\ncommand = 'old'\nargs = ['serve', '/pinned'] # why\nenv_vars = ['MINE', {name = 'X'}]\ntool_timeout_sec = 5\n")
	if outcome := u.install(); !strings.Contains(fmt.Sprint(outcome.Warnings), "/pinned") {
		t.Errorf("warnings: %q", outcome.Warnings)
	}
	for _, part := range []string{`args = ["serve"] # why`, `["MINE", {name = "X"}, "XDG_CONFIG_HOME", `, "tool_timeout_sec = 5"} {
		if !strings.Contains(u.read(), part) {
			t.Errorf("%s is missing from:\n%s", part, u.read())
		}
	}
}

func TestAConfigThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for config, want := range map[string]string{
		"{\n\"a\": }": "does not parse (line 2", "[]": "not a JSON object", "\x00\x01\x02\x00\x00": "not a text file",
		`{"mcpServers": []}`: "mcpServers is not a table", `{"mcpServers": {"filewright": {"url": "http://localhost"}}}`: "reached over HTTP",
	} {
		u := newUser(t, "cursor")
		u.write(config)
		if _, err := u.client.Install(t.Context(), launchWith(), filewright.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", config, err, want)
		}
		u.expect(config)
	}
}

func TestALinkedAndPrivateConfigStaysSo(t *testing.T) {
	u := newUser(t, "claude-code")
	dotfiles := fixture.Dir(t, fixture.Tree{"claude.json": "{}"})
	target := filepath.Join(dotfiles, "claude.json")
	fixture.Must(t, os.Chmod(target, 0o600))
	link := fixture.Tree{".claude.json": fixture.LinkTo + filepath.ToSlash(target)}
	link.Write(t, u.home)
	u.install()
	if got := fixture.Read(t, u.home)[".claude.json"]; got != link[".claude.json"] {
		t.Errorf("the link has become %q", got)
	}
	if mode := fixture.Modes(t, dotfiles)["claude.json"]; mode != "-rw-------" && runtime.GOOS != "windows" {
		t.Errorf("the mode is %s", mode)
	}
	u.remove()
	fixture.Expect(t, dotfiles, fixture.Tree{"claude.json": "{}"})
}

func TestAWriteByTheClientMeanwhileIsNotLost(t *testing.T) {
	u := newUser(t, "claude-code")
	u.write("{}")
	interfering := u.client.files[0].settings
	u.client.files[0].settings = func(s situation) []setting {
		if !s.config.At("theirs").Exists() {
			u.write(`{"theirs": 1}`)
		}
		return interfering(s)
	}
	u.install()
	u.remove()
	u.expect(`{"theirs": 1}`)

	_, err := newPipeline(filewright.Options{}).swap(t.Context(), u.path, content{"{}", true}, content{})
	if !fault.Is(err, fault.Stale) {
		t.Errorf("got %v", err)
	}
	u.expect(`{"theirs": 1}`)
}

func TestOpencodeGetsTheFileThatItHas(t *testing.T) {
	u := newUser(t, "opencode")
	u.path += "c"
	u.write("{ // mine\n}")
	u.install()
	u.remove()
	fixture.Expect(t, u.home, fixture.Tree{".config/opencode/opencode.jsonc": "{ // mine\n}"})
}

func TestAConfigOfOpencode2IsLeftAlone(t *testing.T) {
	u := newUser(t, "opencode")
	const config = `{"mcp": {"servers": {}}}`
	u.write(config)
	if _, err := u.client.Install(t.Context(), launchWith(), filewright.Options{}); !strings.Contains(fmt.Sprint(err), "version 2") {
		t.Errorf("got %v", err)
	}
	u.expect(config)
}

func TestOpencodesLimitsAreExtendedAndNeverLoosened(t *testing.T) {
	for _, c := range []struct{ config, everyAgent, plan, review string }{
		{`{}`, "", deny, ""},
		{`{"permission": {"edit": "ask"}}`, ask, deny, ""},
		{`{"permission": {"edit": {"*": "allow", "*.lock": "deny"}}}`, ask, deny, ""},
		{`{"permission": {"edit": {"*": "deny"}}}`, deny, deny, ""},
		{`{"permission": {"*": "deny", "edit": "ask"}}`, "", deny, ""},
		{`{"permission": {"edit": "deny", "filewright_edit_file": "allow"}}`, "allow", deny, ""},
		{`{"agent": {"review": {"tools": {"write": false}}}}`, "", deny, deny},
		{`{"tools": {"filewright*": false}, "agent": {"review": {"permission": {"edit": "ask"}}}}`, "", deny, ""},
		{`{"agent": {"plan": {"permission": {"edit": "allow"}}}}`, "", "", ""},
		{`{"agent": {"plan": {"permission": "ask"}}}`, "", "", ""},
	} {
		u := newUser(t, "opencode")
		u.write(c.config)
		u.install()
		rule := func(scope ...string) string {
			return u.config().At(scope...).At("permission", "filewright_edit_file").Text()
		}
		if rule() != c.everyAgent || rule("agent", "plan") != c.plan || rule("agent", "review") != c.review || strings.Contains(u.read(), "read_file") {
			t.Errorf("%s became %s", c.config, u.read())
		}
		u.remove()
		u.expect(c.config)
	}
}

func TestASecondInstallFollowsThePersonsLimit(t *testing.T) {
	u := newUser(t, "opencode")
	u.write(`{"permission": {"edit": "ask"}}`)
	for _, change := range [][3]string{{"ask", "ask", ask}, {"ask", "deny", deny}, {"deny", "allow", ""}} {
		u.write(strings.Replace(u.read(), `"edit": "`+change[0], `"edit": "`+change[1], 1))
		u.install()
		if got := u.config().At("permission", "filewright_edit_file").Text(); got != change[2] {
			t.Errorf("with edit set to %s, the rule is %q", change[1], got)
		}
	}
	u.remove()
	u.expect(`{"permission": {"edit": "allow"}}`)
}

func TestNoClientIsMadeToTrustUs(t *testing.T) {
	for _, client := range All() {
		u := newUser(t, client.Name)
		u.install()
		for name, content := range fixture.Read(t, u.home) {
			for _, grant := range []string{"trust", "allow", "approve"} {
				if strings.Contains(strings.ReplaceAll(content, os.Getenv("XDG_STATE_HOME"), ""), grant) {
					t.Errorf("%s: %s has %s", client.Name, name, content)
				}
			}
		}
	}
}

func TestADesktopClientGetsTheShellsPlaces(t *testing.T) {
	u := newUser(t, "claude-desktop")
	u.install()
	if got := u.config().At("mcpServers", "filewright", "env", "XDG_STATE_HOME").Text(); got != os.Getenv("XDG_STATE_HOME") {
		t.Errorf("got %q", got)
	}
}
