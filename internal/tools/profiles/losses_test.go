package profiles_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
)

func TestAWriteSaysWhatWent(t *testing.T) {
	for _, c := range []struct {
		old  string
		args object
		want string
	}{
		{"a\rb\rc", object{"content": "x\n"}, "It had 3 lines, and now has 1."},
		{"\xff\xfea\x00\n\x00b\x00\n\x00", object{"content": ""}, "It had 2 lines, and now has 0."},
		{"\x00\x01\x02", object{"content": "x\n"}, "It had 3 bytes that were no lines of text."},
		{"first\r\n", object{"content": "x\n", "ifExists": "append"}, "Appended to f (3 bytes added, 10 in all)."},
		{"caf\xe9\n", object{"content": "café\n", "encoding": "utf-8"}, "The encoding changes from unknown to utf-8."},
		{"a()\nb()\nc()\n", object{"content": "z()\n// ... rest of the file unchanged\n"}, "rest of the file unchanged"},
	} {
		c.args["path"] = "f"
		reply := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{"f": c.old}).call("write_file", c.args)
		if got := reply.Text + "\n" + reply.Note(); !strings.Contains(got, c.want) {
			t.Errorf("over %q: %q is missing from %q", c.old, c.want, got)
		}
	}
}

// dryRuns change "needle" to "pin" in the file f, which holds the one line given.
func dryRuns(line string) []toolCall {
	return []toolCall{
		{"edit_file", object{"path": "f", "oldText": "needle", "newText": "pin", "dryRun": true}},
		{"replace_in_files", object{"pattern": "needle", "replacement": "pin", "dryRun": true}},
		{"apply_patch", object{"patch": "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-" + line + "\n+" + strings.Replace(line, "needle", "pin", 1) + "\n", "dryRun": true}},
	}
}

func TestADryRunShowsTheChangedPartOfALongLine(t *testing.T) {
	line := strings.Repeat("é,", 30_000) + "needle" + strings.Repeat(",é", 30_000)
	d := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{"f": line + "\n"})
	for _, call := range dryRuns(line) {
		if reply := d.call(call.tool, call.args); !strings.Contains(reply.Text, "é,needle,é") || !strings.Contains(reply.Text, "é,pin,é") {
			t.Errorf("%s: got %.600s", call.tool, reply.Text)
		}
	}
}

func TestADryRunClaimsNoWrite(t *testing.T) {
	claim := regexp.MustCompile(`\b(was|were|been) (written|replaced|changed|made|added|removed|created)|\b(Wrote|Overwrote|Replaced|Created|Applied|Undid)\b`)
	d := newDesk(t, tools.DefaultMaxOutput, fixture.Tree{"f": "needle\n", "a.js": "a()\nb(1, 2, 3, 4)\nc()\nd()\n"})
	calls := append(dryRuns("needle"),
		toolCall{"edit_file", object{"path": "a.js", "oldText": "a()\nb(1, 2, 3, 4)\nc()", "newText": "z()\n// ... rest unchanged", "dryRun": true}},
		toolCall{"edit_file", object{"path": "a.js", "oldText": "a()\nb(1, 2, 3, 5)\nc()\nd()", "newText": "a()\nb()\nc()\nd()", "fuzzy": true, "dryRun": true}},
		toolCall{"apply_patch", object{"patch": "*** Begin Patch\n*** Add File: f\n+x\n*** End Patch", "overwrite": true, "dryRun": true}},
	)
	for _, call := range calls {
		reply := d.try(call.tool, call.args)
		if said := strings.ReplaceAll(reply.Text+reply.Note(), "nothing was written", ""); reply.Code == "" && claim.MatchString(said) {
			t.Errorf("%s: got %s", call.tool, said)
		}
	}
}
