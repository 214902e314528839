package profiles_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
)

func newAgentDesk(t *testing.T, tree fixture.Tree) *desk {
	return newDesk(t, agentProfile.Limit.Bytes, tree).offering(agentProfile, tools.Choice{Enable: []string{"all"}})
}

// The desk fails any reply that has too many bytes or lines.
func TestEveryAgentReplyFitsWhatClientsPassOn(t *testing.T) {
	if agentProfile.Limit != (tools.Size{Bytes: 30 << 10, Lines: 1900}) {
		t.Fatalf("the limit is %v", agentProfile.Limit)
	}
	short, wide := strings.Repeat("a\n", 5000), strings.Repeat(strings.Repeat("b", 99)+"\n", 1000)
	tree := fixture.Tree{"s": short, "w": wide}
	for i := range 2000 {
		tree[fmt.Sprintf("d/%d", i)] = "c\n"
	}
	d := newAgentDesk(t, tree)
	d.env.MaxWhole = 1 << 30
	calls := []toolCall{
		{"list_directory", object{"path": "d"}},
		{"list_directory_with_sizes", object{"path": "d"}},
		{"directory_tree", object{"path": "d"}},
		{"search_files", object{"path": "d", "pattern": "*"}},
		{"find_files", object{"pattern": "*", "maxResults": 9999}},
		{"find_files_by_extension", object{"path": ".", "extension": "", "maxResults": 9999}},
		{"grep", object{"pattern": "c", "maxResults": 9999}},
		{"grep", object{"pattern": "c", "maxResults": 9999, "output": "count"}},
		{"replace_in_files", object{"pattern": "c", "replacement": "", "dryRun": true}},
		{"read_multiple_files", object{"paths": []string{"s", "w"}}},
		{"read_file", object{strings.Repeat("x\n", 50_000): 1}},
	}
	for path, content := range map[string]string{"s": short, "w": wide} {
		line := content[:strings.IndexByte(content, '\n')]
		calls = append(calls, []toolCall{
			{"read_file", object{"path": path, "limit": 9999}},
			{"read_file", object{"path": path, "tail": 9999}},
			{"read_text_file", object{"path": path}},
			{"workspace_read_text", object{"path": path}},
			{"grep", object{"pattern": ".", "path": path, "maxResults": 9999}},
			{"edit_file", object{"path": path, "oldText": line, "newText": "z"}},
			{"edit_file", object{"path": path, "oldText": content + "absent", "newText": "z"}},
			{"edit_file", object{"path": path, "oldText": line, "newText": "z", "replaceAll": true, "dryRun": true}},
			{"multiedit", object{"path": path, "old": line, "new": "z", "replace_all": true}},
			{"undo", object{"dryRun": true}},
			{"apply_patch", object{"patch": content}},
		}...)
	}
	for _, call := range calls {
		if reply := d.try(call.tool, call.args); reply.Text == "" {
			t.Errorf("%s gives nothing", call.tool)
		}
	}
	if all := strings.Join(d.pages("grep", object{"pattern": "z", "path": "s", "maxResults": 9999}), "\n"); strings.Count(all, ":z") != 5000 {
		t.Errorf("grep's pages have %d matches", strings.Count(all, ":z"))
	}
	if all := strings.Join(d.pages("read_file", object{"path": "s"}), "\n"); strings.Count(all, "\tz") != 5000 {
		t.Errorf("read_file's pages have %d lines", strings.Count(all, "\tz"))
	}
	id, _, _ := strings.Cut(d.call("history", object{"path": "s"}).Text, " ")
	if all := strings.Join(d.pages("history", object{"id": id}), ""); strings.Count(all, "+z\n") != 5000 {
		t.Errorf("history's pages add %d lines", strings.Count(all, "+z\n"))
	}
}

const kiln = `import os


class Kiln:
    """Fires pots."""

    # Slow on purpose.
    @timed
    def heat(self, to):
        while self.t < to:
            self.t += 1
        return self.t

    def cool(self):
        self.t = 0


def heat(kiln):
    return kiln.heat(900)
`

func TestAgentRepliesToChanges(t *testing.T) {
	tree := fixture.Tree{"k.py": kiln, "k.go": kilnInGo, "build.txt": "x\n"}
	for i := range 10 {
		tree[fmt.Sprintf("build/%d", i)] = "x\n"
	}
	d := newAgentDesk(t, tree)
	for _, c := range []struct {
		tool, args, want string
	}{
		{"edit_file", `{"path":"k.py","oldText":"self.t = 0","newText":"self.t = 20\n        self.on = False"}`, "M k.py +2 -1 at lines 15-16"},
		{"edit_file", `{"path":"k.py","edits":[{"oldText":"import os\n","newText":""},{"oldText":"900","newText":"1"}]}`, "M k.py +1 -2 at lines 1, 18"},
		{"edit_file", `{"path":"k.py","oldText":"while self.t < to:\n    self.t += 1","newText":"a()\nb()\nc()"}`,
			"M k.py +3 -2 at lines 10-12\n9\t    def heat(self, to):\n10\t        a()\n…\n12\t        c()\n13\t        return self.t"},
		{"edit_file", `{"path":"k.py","oldText":"import os","newText":"import io","dryRun":true}`,
			"--- a/k.py\n+++ b/k.py\n@@ -1,4 +1,4 @@\n-import os\n+import io\n \n \n class Kiln:\n"},
		{"edit_file", `{"path":"k.py","oldText":"while self.t","through":"return self.t","before":"        with lock:","indent":1}`,
			"M k.py +4 -3 at lines 10-13\n9\t    def heat(self, to):\n10\t        with lock:\n11\t            while self.t < to:\n…\n13\t            return self.t\n14\t"},
		{"move_text", `{"path":"k.go","symbol":"Heat","destination":"h.txt"}`,
			"A h.txt +6 -0\n1\t// Heat is slow on purpose.\n…\n6\t}\n" +
				"M k.go +0 -7 at line 5\n4\t\n-\t// Heat is slow on purpose.\n…\n-\t}\n5\tfunc (k *Kiln) Cool() {"},
		{"write_file", `{"path":"new.txt","content":"a\nb\n"}`, "A new.txt +2 -0"},
		{"write_file", `{"path":"build.txt","content":"x\ny\n"}`, "M build.txt +1 -0 at line 2"},
		{"replace_in_files", `{"pattern":"900","replacement":"950"}`, "M k.py +1 -1 at line 19"},
		{"apply_patch", `{"patch":"*** Begin Patch\n*** Add File: new/a\n+x\n*** Delete File: build.txt\n*** End Patch"}`, "D build.txt +0 -1\nA new/a +1 -0"},
		{"move_file", `{"source":"build","destination":"out"}`, "R build -> out/"},
		{"delete_file", `{"path":"build","recursive":true}`, "D build/ (10 items)"},
	} {
		if got := d.call(c.tool, parse(t, c.args)).Text; got != c.want {
			t.Errorf("%s %s: got\n%s\nwant\n%s", c.tool, c.args, got, c.want)
		}
		d.try("undo", object{}) // after a dry run there is nothing to undo
	}
	d.call("delete_file", object{"path": "build", "recursive": true})
	if reply := d.call("undo", object{}); !strings.HasSuffix(reply.Text, ".\nA build/ (10 items)") || len(reply.Notes) != 1 {
		t.Errorf("the undo gives\n%s\n%s", reply.Text, reply.Note())
	}
	fixture.Expect(t, d.dir, tree)
}

const kilnInGo = `package kiln

import "heat"

// Heat is slow on purpose.
func (k *Kiln) Heat(to int) {
	for k.heat < to {
		k.heat++
	}
}

func (k *Kiln) Cool() {
	k.heat = 0
}

// No heat is lost.
`

func TestAgentGrepNamesEachPathAndSymbolOnce(t *testing.T) {
	d := newAgentDesk(t, fixture.Tree{"k.go": kilnInGo, "notes.txt": "heat\na\nb\nc\nheat\n"})
	for args, want := range map[string]string{
		`{"pattern":"heat"}`: "k.go\n3:import \"heat\"\n[Kiln.Heat 5-10]\n7:\tfor k.heat < to {\n8:\t\tk.heat++\n[Kiln.Cool 12-14]\n13:\tk.heat = 0\n" +
			"[top level]\n16:// No heat is lost.\nnotes.txt\n1:heat\n5:heat",
		`{"pattern":"heat","path":"notes.txt","context":1}`: "notes.txt\n1:heat\n2-a\n--\n4-c\n5:heat",
		`{"pattern":"Cool","-B":2}`:                         "k.go\n[Kiln.Cool 12-14]\n10-}\n11-\n12:func (k *Kiln) Cool() {",
		`{"pattern":"heat","output":"count"}`:               "k.go:5\nnotes.txt:2",
	} {
		if got := d.call("grep", parse(t, args)).Text; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", args, got, want)
		}
	}
}

func goFunctions(count int) string {
	source := "package p\n"
	for i := range count {
		source += fmt.Sprintf("\nfunc f%d() {\n%s}\n", i, strings.Repeat("\tprintln(\"a line of the body\")\n", 7))
	}
	return source
}

func TestAgentReadOutlinesWhatDoesNotFit(t *testing.T) {
	d := newAgentDesk(t, fixture.Tree{"long.go": goFunctions(400), "fits.go": goFunctions(90), "long.txt": goFunctions(400), "vast.go": goFunctions(2000)})
	reply := d.call("read_file", object{"path": "long.go"})
	page, outline, _ := strings.Cut(reply.Text, "\n\nOutline of the rest:\n")
	next := continuation.FindStringSubmatch(reply.Note())
	if next == nil || next[1] != fmt.Sprint(strings.Count(page, "\n")+2) || !strings.HasSuffix(outline, "3993-4001\tfunc f399()") {
		t.Fatalf("got %.300s\n%s", outline, reply.Note())
	}
	for i := range 400 {
		if !strings.Contains(reply.Text, fmt.Sprintf("\tfunc f%d()", i)) {
			t.Fatalf("f%d is neither on the page nor in the outline", i)
		}
	}
	if note := d.call("read_file", object{"path": "vast.go"}).Note(); !strings.Contains(note, "It stops at line") {
		t.Errorf("the note on a cut outline is %q", note)
	}
	for _, args := range []object{{"path": "fits.go"}, {"path": "long.txt"}, {"path": "long.go", "offset": 2}, {"path": "long.go", "limit": 900}} {
		if got := d.call("read_file", args).Text; strings.Contains(got, "Outline") || len(got) < 20_000 {
			t.Errorf("%v gives %d bytes, which end in %q", args, len(got), got[len(got)-50:])
		}
	}
}
