package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

// TestCases runs small inputs written after public bug reports of other tools. The right answers are model-labelled.
func TestCases(t *testing.T) {
	lines, err := os.ReadFile("testdata/cases.jsonl")
	fixture.Must(t, err)
	for line := range strings.Lines(string(lines)) {
		var c struct {
			ID, Why, Tool string
			Args          object
			Files         fixture.Tree
			RawFiles      map[string][]byte `json:"files_b64"`
			Want          fixture.Tree      `json:"want_files"`
			RawWant       map[string][]byte `json:"want_files_b64"`
			Codes         []string          `json:"want_error"`
			Said          []string          `json:"want_text"`
			Unsaid        []string          `json:"want_no_text"`
		}
		fixture.Must(t, json.Unmarshal([]byte(line), &c))
		t.Run(c.ID, func(t *testing.T) {
			t.Log(c.Why)
			before, want := withRaw(c.Files, c.RawFiles), withRaw(c.Want, c.RawWant)
			dir := fixture.Dir(t, before)
			reply := serve(t, dir).call(c.Tool, c.Args)
			if c.Codes != nil {
				want = before
			}
			code, _, _ := strings.Cut(reply.Text, ":")
			if reply.IsError != (c.Codes != nil) || reply.IsError && !slices.Contains(c.Codes, code) {
				t.Errorf("got %q, want the codes %q", reply.Text, c.Codes)
			}
			isSaid := func(part string) bool { return strings.Contains(reply.Text+"\n"+reply.Note, part) }
			if len(slices.DeleteFunc(slices.Clone(c.Said), isSaid)) > 0 || slices.ContainsFunc(c.Unsaid, isSaid) {
				t.Errorf("got %q and %q, want all of %q and none of %q", reply.Text, reply.Note, c.Said, c.Unsaid)
			}
			maps.DeleteFunc(want, func(name, _ string) bool { return strings.HasPrefix(name, ".git/") }) // Expect does not look there
			fixture.Expect(t, dir, want)
		})
	}
}

func withRaw(tree fixture.Tree, raw map[string][]byte) fixture.Tree {
	if tree == nil {
		tree = fixture.Tree{}
	}
	for name, content := range raw {
		tree[name] = string(content)
	}
	return tree
}

func TestEditsOfFourProcessesAreAllKept(t *testing.T) {
	const edits = 200
	var before, after strings.Builder
	for i := range edits {
		fmt.Fprintf(&before, "item %d: open\n", i)
		fmt.Fprintf(&after, "item %d: done\n", i)
	}
	for _, sharedState := range []bool{true, false} {
		dir, state := fixture.Dir(t, fixture.Tree{"list.txt": before.String()}), fixture.Dir(t, nil)
		var servers [4]*server
		for i := range servers {
			if !sharedState && os.PathSeparator == '/' { // Windows keeps its locks in the state folder
				state = fixture.Dir(t, nil)
			}
			servers[i] = serve(t, "--state-dir", state, dir)
		}
		var calls sync.WaitGroup
		for i := range edits {
			calls.Go(func() {
				reply, err := servers[i%len(servers)].Call("edit_file", edit("list.txt", fmt.Sprintf("item %d: open", i), fmt.Sprintf("item %d: done", i)))
				if err != nil || reply.IsError {
					t.Errorf("edit %d: %v %s", i, err, reply.Text)
				}
			})
		}
		calls.Wait()
		fixture.Expect(t, dir, fixture.Tree{"list.txt": after.String()})
	}
}

func TestServerRemembersWhatItShowed(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "one\n"})
	s := serve(t, dir)
	hash := strings.TrimPrefix(s.ok("read_file", object{"path": "f"}).Note, "hash: ")
	fixture.Tree{"f": "theirs\n"}.Write(t, dir)
	s.refused("stale", "write_file", object{"path": "f", "content": "mine\n"})
	s.refused("stale", "edit_file", object{"path": "f", "oldText": "theirs", "newText": "mine", "expectedHash": hash})
	s.ok("workspace_read_text", object{"relative_path": "f"})
	s.ok("write_file", object{"path": "f", "content": "mine\n"})
}
