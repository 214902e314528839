package profiles_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
)

// troubleTree has a file for each kind of refusal and note.
var troubleTree = fixture.Tree{
	"twice.py":  "def a():\n    x = 1\n    return x\n\n\ndef b():\n    x = 1\n    return x\n",
	"latin.txt": "caf\xe9 cr\xe8me\n",
	"crlf.txt":  "one\r\ntwo\r\n",
	"wide.txt":  strings.Repeat("x", 60_000) + "\nend\n",
	"many.txt":  strings.Repeat("old\n"+strings.Repeat("same\n", 8), 2000),
	"long.txt":  numberedLines(200),
	"binary":    "\x00\x01\x02\x00",
	"dir/inner": "x\n",
	"empty":     "",
}

// troubledEdits are a path, an old text and a new text that get a refusal or a note.
var troubledEdits = [][3]string{
	{"twice.py", "    x = 1\n", "    x = 2\n"},
	{"twice.py", "x  =  1\n", "x = 2\n"},
	{"twice.py", "def a():\n    x = 7\n    return x\n", "def a():\n    return 0\n"},
	{"twice.py", "def c():\n", "def b():\n"},
	{"twice.py", "def b():\n    x = 1\n", "def b():\n    # ... rest of the code\n"},
	{"twice.py", "", "x\n"},
	{"latin.txt", "café crème\n", "thé\n"},
	{"long.txt", strings.Replace(numberedLines(150), "line 70\n", "another\n", 1), "x\n"},
	{"binary", "a\n", "b\n"},
	{"dir", "a\n", "b\n"},
	{"missing", "a\n", "b\n"},
	{"empty", "a\n", "b\n"},
}

func numberedLines(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "line %d\n", i+1)
	}
	return lines.String()
}

// troubledCalls are sent to whichever tools have these names. The repair makes one spelling do for all.
func troubledCalls() []toolCall {
	calls := []toolCall{
		{"read_file", object{"path": "wide.txt"}},
		{"read_file", object{"path": "wide.txt", "limit": 1}},
		{"read_file", object{"path": "latin.txt"}},
		{"read_file", object{"path": "binary"}},
		{"read_file", object{"path": "dir"}},
		{"read_text_file", object{"path": "dir"}},
		{"workspace_read_text", object{"path": "binary"}},
		{"write_file", object{"path": "crlf.txt", "content": "one\ntwo\n"}},
		{"write_file", object{"path": "latin.txt", "content": "中\n"}},
		{"write_file", object{"path": "dir", "content": ""}},
		{"write_file", object{"path": "no/parent", "content": ""}},
		{"move_file", object{"source": "empty", "destination": "binary"}},
		{"copy_file", object{"source": "empty", "destination": "dir"}},
		{"delete_file", object{"path": "dir"}},
		{"create_directory", object{"path": "empty"}},
		{"list_directory", object{"path": "empty"}},
		{"grep", object{"pattern": "("}},
		{"grep", object{"pattern": `a\nb`}},
		{"replace_in_files", object{"pattern": "caf", "replacement": "é"}},
		{"replace_in_files", object{"pattern": "absent", "replacement": "x"}},
		{"replace_in_files", object{"pattern": "old", "replacement": "new"}},
		{"apply_patch", object{"patch": "*** Begin Patch\n*** Add File: empty\n+x\n*** End Patch"}},
		{"undo", object{"id": "absent"}},
	}
	for _, edit := range troubledEdits {
		path, old, changed := edit[0], edit[1], edit[2]
		calls = append(calls,
			toolCall{"edit_file", object{"path": path, "oldText": old, "newText": changed}},
			toolCall{"multiedit", object{"path": path, "oldText": old, "newText": changed}},
			toolCall{"apply_patch", object{"patch": path + "\n<<<<<<< SEARCH\n" + old + "=======\n" + changed + ">>>>>>> REPLACE\n"}},
		)
	}
	return calls
}

// mention finds a name where it is meant as one. An ordinary word, such as line, is that after "pass" or before "=".
func mention(name string) *regexp.Regexp {
	if strings.ToLower(name) != name || strings.Contains(name, "_") || name == "multiedit" || name == "fuzzy" {
		return regexp.MustCompile(`\b` + name + `\b`)
	}
	return regexp.MustCompile(`\b(?i:pass|set|send|call|use|with) (its )?` + name + `\b|\b` + name + `=`)
}

func TestNoReplyAdvisesWhatTheCallerLacks(t *testing.T) {
	mentions := map[string]*regexp.Regexp{}
	for _, tool := range slices.Concat(fullProfile.Tools, officialProfile.Tools) {
		for _, name := range append(tool.Params.Flat().Names(), tool.Name) {
			mentions[name] = mention(name)
		}
	}
	for _, c := range []struct {
		profile tools.Profile
		choice  tools.Choice
	}{
		{fullProfile, tools.Choice{}},
		{fullProfile, tools.Choice{Disable: []string{"history", "undo", "write_file", "grep", "workspace_read_text", "list_directory", "move_file"}}},
		{agentProfile, tools.Choice{}},
		{officialProfile, tools.Choice{}},
		{officialProfile, tools.Choice{Enable: []string{"apply_patch", "replace_in_files"}, Disable: []string{"create_directory"}}},
	} {
		d := newDesk(t, tools.DefaultMaxOutput, troubleTree).offering(c.profile, c.choice)
		for _, call := range troubledCalls() {
			if _, err := d.set.Find(call.tool); err != nil {
				continue
			}
			reply := d.try(call.tool, call.args)
			said := reply.Note()
			if reply.Code != "" {
				said += reply.Text
			} else {
				troubleTree.Write(t, d.dir)
			}
			usable := d.usableNames(call.tool, said)
			for name, mention := range mentions {
				if !slices.Contains(usable, name) && mention.MatchString(said) {
					t.Errorf("%s %v, %s advises %s:\n%.600s", c.profile.Name, c.choice.Disable, call.tool, name, said)
				}
			}
		}
	}
}

// usableNames returns the offered tools, and the arguments of the called one and of those that its reply names.
func (d *desk) usableNames(called, said string) []string {
	names := tools.Names(d.set.Offered)
	for _, tool := range d.set.Offered {
		if tool.Name == called || strings.Contains(said, tool.Name) {
			names = append(names, tool.Params.Flat().Names()...)
			names = append(names, tool.Fields.Names()...)
		}
	}
	return names
}

func TestAdviceUsesTheToolsOwnNames(t *testing.T) {
	d := newDesk(t, tools.DefaultMaxOutput, troubleTree)
	args := object{"path": "twice.py", "oldText": "x = 1", "newText": "x = 2"}
	for tool, want := range map[string]string{"edit_file": "replaceAll", "multiedit": "replace_all"} {
		if reply := d.try(tool, args); !strings.Contains(reply.Text, want) {
			t.Errorf("%s does not advise %s: %s", tool, want, reply.Text)
		}
	}
}
