package profiles_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
)

type object = fixture.Object

type toolCall struct {
	tool string
	args object
}

// desk calls tools in a folder, and checks what holds for every reply.
type desk struct {
	t   *testing.T
	dir string
	env tools.Env
	set *tools.Set
}

func newDesk(t *testing.T, maxOutput int, tree fixture.Tree) *desk {
	dir := fixture.Dir(t, tree)
	w, err := filewright.Open([]string{dir}, filewright.Options{StateDir: fixture.Dir(t, nil)})
	fixture.Must(t, err)
	t.Cleanup(func() { w.Close() })
	d := &desk{t: t, dir: dir, env: tools.Env{Workspace: w, MaxOutput: maxOutput, Log: slog.Default()}}
	return d.offering(fullProfile, tools.Choice{})
}

// offering returns a desk with other tools in the same folder.
func (d desk) offering(profile tools.Profile, choice tools.Choice) *desk {
	var err error
	d.set, err = tools.Choose(profile, choice)
	fixture.Must(d.t, err)
	return &d
}

func (d *desk) try(name string, args object) tools.Reply {
	d.t.Helper()
	raw, err := json.Marshal(args)
	fixture.Must(d.t, err)
	tool, err := d.set.Find(name)
	fixture.Must(d.t, err)
	reply := tool.Call(d.t.Context(), d.env, raw)
	if lines := strings.Count(reply.Text+"\n"+reply.Note(), "\n") + 1; lines > d.set.Profile.Limit.Lines {
		d.t.Fatalf("%s gives %d lines", name, lines)
	}
	if all := reply.Text + reply.Note(); len(all) > d.env.MaxOutput || !utf8.ValidString(all) {
		d.t.Fatalf("%s gives %d bytes of %d allowed, or invalid UTF-8", name, len(all), d.env.MaxOutput)
	}
	if (name == "multiedit" || name == "workspace_read_text" && reply.Code == "") && !json.Valid([]byte(reply.Text)) {
		d.t.Fatalf("%s gives broken JSON: %s", name, reply.Text)
	}
	return reply
}

func (d *desk) call(name string, args object) tools.Reply {
	d.t.Helper()
	reply := d.try(name, args)
	if reply.Code != "" {
		d.t.Fatalf("%s: %s", name, reply.Text)
	}
	return reply
}

var continuation = regexp.MustCompile(`Continue with offset=(\d+)`)

// pages follows a tool's own advice to the end.
func (d *desk) pages(name string, args object) (texts []string) {
	d.t.Helper()
	for {
		reply := d.call(name, args)
		texts = append(texts, reply.Text)
		next := continuation.FindStringSubmatch(reply.Note())
		if next == nil {
			return texts
		}
		if next[1] == args["offset"] {
			d.t.Fatalf("%s does not get past offset %s", name, next[1])
		}
		args["offset"] = next[1]
	}
}

func TestPagesJoinToTheWholeAnswer(t *testing.T) {
	tree := fixture.Tree{}
	var long strings.Builder
	for i := range 300 {
		tree[fmt.Sprintf("dir/é%03d.txt", i)] = "a needle\nhay\nanother needle\n"
		fmt.Fprintf(&long, "\"line\" %d é€😀\t<\x01>\n", i)
	}
	tree["long.txt"] = long.String()
	whole := newDesk(t, 1<<20, tree)
	for _, maxOutput := range []int{tools.MinMaxOutput, 1000, 5000} {
		d := whole.offering(fullProfile, tools.Choice{})
		d.env.MaxOutput = maxOutput
		for _, c := range []struct {
			tool string
			args func() object
		}{
			{"read_file", func() object { return object{"path": "long.txt"} }},
			{"list_directory", func() object { return object{"path": "dir"} }},
			{"find_files", func() object { return object{"pattern": "*.txt"} }},
			{"grep", func() object { return object{"pattern": "needle"} }},
			{"grep", func() object { return object{"pattern": "needle", "output": "count"} }},
		} {
			if got, want := strings.Join(d.pages(c.tool, c.args()), "\n"), strings.Join(whole.pages(c.tool, c.args()), "\n"); got != want {
				t.Errorf("%s in %d bytes: got\n%.300s\nwant\n%.300s", c.tool, maxOutput, got, want)
			}
		}
		joined := ""
		for _, page := range d.pages("workspace_read_text", object{"relative_path": "long.txt"}) {
			var stretch struct{ Content string }
			fixture.Must(t, json.Unmarshal([]byte(page), &stretch))
			joined += stretch.Content
		}
		if joined != long.String() {
			t.Errorf("workspace_read_text in %d bytes gives another text", maxOutput)
		}
	}
}

func TestGrepSaysWhenContextIsLeftOut(t *testing.T) {
	hay := strings.Repeat(strings.Repeat("hay ", 10)+"\n", 5)
	d := newDesk(t, 0, fixture.Tree{"f": hay + "needle\n" + hay})
	for d.env.MaxOutput = tools.MinMaxOutput; d.env.MaxOutput < 1000; d.env.MaxOutput += 20 {
		reply := d.call("grep", object{"pattern": "needle", "context": 5})
		whole := strings.Count(reply.Text, "\n") == 10
		if !strings.Contains(reply.Text, "f:6:needle") || strings.Contains(reply.Note(), "context") == whole {
			t.Errorf("in %d bytes:\n%s\n%s", d.env.MaxOutput, reply.Text, reply.Note())
		}
	}
}

func TestAdviceOnALongLineFitsTheEncoding(t *testing.T) {
	d := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{"gbk": "x\n" + strings.Repeat("\xd6\xd0", 9000)})
	if note := d.call("read_file", object{"path": "gbk", "encoding": "gbk"}).Note(); !strings.Contains(note, "offset=2 and limit=1") {
		t.Errorf("the note is %q", note)
	}
	if got := d.call("read_file", object{"path": "gbk", "encoding": "gbk", "offset": 2, "limit": 1}).Text; got != "2\t"+strings.Repeat("中", 9000) {
		t.Errorf("the line alone has %d bytes", len(got))
	}
}

func TestPatchListsFilesAndNoFolders(t *testing.T) {
	patch, want := "", ""
	for i := range 30 {
		patch += fmt.Sprintf("--- /dev/null\n+++ b/many/%02d\n@@ -0,0 +1 @@\n+x\n", i)
		want += fmt.Sprintf("A many/%02d\n", i)
	}
	patch += "diff --git a/old/a b/new/a\nrename from old/a\nrename to new/a\n"
	reply := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{"old/a": "a\n"}).call("apply_patch", object{"patch": patch})
	if rows, _, _ := strings.Cut(reply.Text, "diff --git"); rows != want+"R old/a -> new/a\n" {
		t.Errorf("got %s", rows)
	}
}

func TestLongDiffIsCutBetweenHunksAndGoesOnInTheHistory(t *testing.T) {
	before := fixture.Tree{"f": strings.Repeat("old\n"+strings.Repeat("same\n", 10), 200)}
	d := newDesk(t, 2000, before)
	reply := d.call("edit_file", object{"path": "f", "oldText": "old", "newText": "new", "replaceAll": true})
	advice := regexp.MustCompile(`history with id="(\w+)", offset=(\d+)`).FindStringSubmatch(reply.Note())
	if advice == nil || advice[2] != strconv.Itoa(strings.Count(reply.Text, "\n@@ ")) {
		t.Fatalf("the note is %q", reply.Note())
	}
	twin := fixture.Dir(t, before)
	for _, diff := range append([]string{reply.Text}, d.pages("history", object{"id": advice[1], "offset": advice[2]})...) {
		fixture.Git(t, twin, diff, "apply")
	}
	fixture.Expect(t, twin, fixture.Read(t, d.dir))
}

func TestHugeLineGivesBoundedReplies(t *testing.T) {
	half := strings.Repeat("é\"x", 1<<18/4)
	for _, maxOutput := range []int{tools.MinMaxOutput, tools.DefaultMaxOutput} {
		d := newDesk(t, maxOutput, fixture.Tree{"f": "top\n" + half + "needle" + half + "\nbottom\n"})
		for _, c := range []struct {
			tool string
			args object
			want string
		}{
			{"read_file", object{"path": "f", "offset": 2}, "call workspace_read_text with offset="},
			{"read_file", object{"path": "f", "tail": 2}, "3\tbottom"},
			{"workspace_read_text", object{"relative_path": "f"}, `"truncated":true`},
			{"grep", object{"pattern": "needle", "context": 1}, "f:2:[… "},
			{"edit_file", object{"path": "f", "oldText": "needle", "newText": "pin"}, "Long lines are cut"},
			{"multiedit", object{"filepath": "f", "old": "pin", "new": "nail"}, `"success":true`},
			{"multiedit", object{"filepath": "f", "old": half + "absent", "new": "x"}, `"edits_failed":1`},
			{"replace_in_files", object{"pattern": "nail", "replacement": "screw"}, "f:1"},
			{"undo", object{}, "M f"},
			{"edit_file", object{"path": "f", "oldText": "x", "newText": "y"}, "ambiguous: "},
		} {
			if reply := d.try(c.tool, c.args); !strings.Contains(reply.Text+reply.Note(), c.want) {
				t.Errorf("%s in %d bytes lacks %q:\n%.600s\n%s", c.tool, maxOutput, c.want, reply.Text, reply.Note())
			}
		}
	}
}

func TestFirstBlocks(t *testing.T) {
	d := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{
		".gitignore": "build\n", ".env": "KEY=one\n", "a.txt": "one\r\ntwo\r\n", "build/out.txt": "one\n", "src/deep/b.D.TS": "x\none\ny\nz\nz\none\n", "empty": "",
	})
	for _, c := range []struct {
		tool       string
		args       object
		text, note string
	}{
		{"read_file", object{"path": "a.txt"}, "1\tone\n2\ttwo", "crlf"},
		{"read_file", object{"path": "empty"}, "", "The file is empty."},
		{"read_file", object{"path": "a.txt", "offset": 9}, "", "only 2 lines"},
		{"workspace_read_text", object{"relative_path": "a.txt", "max_bytes": 5}, `{"path":"a.txt","bytes_read":5,"truncated":true,"content":"one\r\n"}`, "offset=5"},
		{"list_directory", object{"depth": 2}, "Root: " + d.dir + "\n.env (8 B, secret)\n.gitignore (6 B)\na.txt (10 B)\nempty (0 B)\nsrc/\n  deep/ (1 file)", "1 ignored"},
		{"find_files", object{"pattern": "*.txt"}, "a.txt", "1 ignored"},
		{"find_files", object{"pattern": "*.txt", "includeIgnored": true, "maxResults": 1}, "a.txt", "Files 1-1 of 2. Continue with offset=1."},
		{"find_files_by_extension", object{"path": ".", "extension": ".d.ts"}, "No matching files found", "maxDepth 2"},
		{"find_files_by_extension", object{"path": "src", "extension": "d.ts"}, filepath.Join(d.dir, "src", "deep", "b.D.TS"), ""},
		{"find_files_by_extension", object{"path": ".", "extension": "txt", "maxResults": 1}, filepath.Join(d.dir, "a.txt"), "1 of 2 files: maxResults"},
		{"grep", object{"pattern": "one$"}, "a.txt:1:one\nsrc/deep/b.D.TS:2:one\nsrc/deep/b.D.TS:6:one", "3 matching lines in 2 files"},
		{"grep", object{"pattern": "one", "path": "src", "context": 1}, strings.ReplaceAll("@-1-x\n@:2:one\n@-3-y\n--\n@-5-z\n@:6:one", "@", "src/deep/b.D.TS"), ""},
		{"grep", object{"pattern": "one", "output": "count", "glob": "!*.txt"}, "src/deep/b.D.TS:2", ""},
		{"grep", object{"pattern": "KEY"}, "No matches found", "1 secret"},
		{"edit_file", object{"path": "a.txt", "oldText": "one", "newText": "one"}, "No changes made.", "hash: "},
		{"write_file", object{"path": "a.txt", "content": "one\ntwo\n"}, "No changes made.", "set lineEndings"},
		{"edit_file", object{"path": "a.txt", "oldText": "two", "newText": "2", "dryRun": true}, "--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\r\n-two\r\n+2\r\n", "Dry run"},
		{"multiedit", object{"workspace_root": "build", "filepath": "out.txt", "old": "one", "new": "1"},
			`{"success":true,"edits_applied":1,"edits_failed":0,"diff":"--- a/build/out.txt\n+++ b/build/out.txt\n@@ -1,1 +1,1 @@\n-one\n+1\n","error":null}`, "hash: "},
		{"write_file", object{"path": "new/c.json", "content": "{"}, "Created new/c.json (1 byte).", "new/c.json:1:"},
		{"replace_in_files", object{"pattern": "t(wo)", "replacement": "${1}w\nend"}, "a.txt:1\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,3 @@\n one\r\n-two\r\n+wow\r\n+end\r\n", "1 replacement in 1 file."},
		{"apply_patch", object{"patch": "*** Begin Patch\n*** Move File: empty -> void\n*** End Patch"}, "R empty -> void\ndiff --git a/empty b/void\nrename from empty\nrename to void\n", "change: "},
	} {
		if reply := d.call(c.tool, c.args); reply.Text != c.text || !strings.Contains(reply.Note(), c.note) {
			t.Errorf("%s %v:\ngot  %q\nwant %q\nnote %q", c.tool, c.args, reply.Text, c.text, reply.Note())
		}
	}
	if reply := d.try("multiedit", object{"workspace_root": "build", "filepath": "build/out.txt", "old": "1", "new": "2"}); !strings.Contains(reply.Text, "Did you mean out.txt?") {
		t.Errorf("the advice does not count from workspace_root: %s", reply.Text)
	}
	if reply := d.try("multiedit", object{"workspace_root": "build", "filepath": "../a.txt", "old": "one", "new": "1"}); reply.Code != filewright.CodeOutsideWorkspace {
		t.Errorf("workspace_root does not confine: %s", reply.Text)
	}
}

func TestImageIsImageContent(t *testing.T) {
	png := fixture.PNG(4, 4)
	d := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{"shot.dat": png, "wide.png": fixture.PNG(9000, 9), "cut.png": png[:len(png)/2], "text.png": "hello"})
	if reply := d.call("read_file", object{"path": "shot.dat"}); reply.ImageType != "image/png" || string(reply.Image) != png {
		t.Errorf("got %+v", reply)
	}
	if reply := d.call("read_file", object{"path": "wide.png"}); !strings.Contains(strings.Join(reply.Notes, " "), "scaled down to 2000x2") {
		t.Errorf("got %q", reply.Notes)
	}
	if reply := d.try("read_file", object{"path": "cut.png"}); reply.Code != filewright.CodeNotText {
		t.Errorf("got %s", reply.Text)
	}
	if reply := d.call("read_file", object{"path": "text.png"}); reply.Text != "1\thello" {
		t.Errorf("got %s", reply.Text)
	}
}

func TestHistoryPagesThroughOneLargeHunk(t *testing.T) {
	d := newDesk(t, 2000, fixture.Tree{"f": strings.Repeat("old\n", 3000)})
	reply := d.call("edit_file", object{"path": "f", "oldText": "old", "newText": "new", "replaceAll": true})
	id := regexp.MustCompile(`adds 3000 lines and removes 3000.* id="(\w+)", offset=0`).FindStringSubmatch(reply.Note())
	if id == nil {
		t.Fatalf("the note is %q", reply.Note())
	}
	if all := strings.Join(d.pages("history", object{"id": id[1]}), ""); strings.Count(all, "-old\n") != 3000 || strings.Count(all, "+new\n") != 3000 {
		t.Errorf("lines are missing from %.300q", all)
	}
}
