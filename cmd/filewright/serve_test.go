package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

func (s *server) offered() (names []string, raw string) {
	s.t.Helper()
	message, err := s.Request("tools/list", object{})
	fixture.Must(s.t, err)
	var result struct{ Tools []struct{ Name string } }
	fixture.Must(s.t, json.Unmarshal(message.Result, &result))
	for _, tool := range result.Tools {
		names = append(names, tool.Name)
	}
	return names, string(message.Result)
}

func TestWhereTheRootsComeFrom(t *testing.T) {
	base := fixture.Dir(t, fixture.Tree{"given/": "", "ours/": "", "praison/": "", "the client/": "", "current/": ""})
	in := func(name string) string { return filepath.Join(base, name) }
	variables := []string{"FILEWRIGHT_WORKSPACE=" + in("ours"), "PRAISONAI_WORKSPACE=" + in("praison")}
	for _, revision := range []string{handshakeRevision, statelessRevision} {
		for _, c := range []struct {
			dirs, env, roots, want []string
		}{
			{[]string{in("missing"), in("given")}, variables, []string{base}, []string{in("given")}},
			{nil, variables, []string{base}, []string{in("ours")}},
			{nil, variables[1:], []string{base}, []string{in("praison")}},
			{nil, nil, []string{in("the client"), in("missing")}, []string{in("the client")}},
			{nil, nil, []string{in("missing")}, nil},
			{nil, nil, []string{}, []string{in("current")}},
			{nil, nil, nil, []string{in("current")}},
			{nil, []string{"HOME=" + in("current"), "USERPROFILE=" + in("current")}, nil, nil},
		} {
			command := process(t, append([]string{"serve", "--enable", "list_allowed_directories"}, c.dirs...)...)
			command.Dir, command.Env = in("current"), append(command.Env, c.env...)
			dial(t, sdkClient(mcp.ClientOptions{}, c.roots...), &mcp.CommandTransport{Command: command}, revision).expectRoots(c.want...)
		}
	}
}

func TestChangedClientRootsTakeEffect(t *testing.T) {
	first, second := fixture.Dir(t, fixture.Tree{"f": "first"}), fixture.Dir(t, fixture.Tree{"f": "second"})
	client := sdkClient(mcp.ClientOptions{}, first)
	s := dial(t, client, overStdio(t), handshakeRevision)
	expectContains(t, s.call("read_file", object{"path": "f"}), "first")
	client.AddRoots(&mcp.Root{URI: rootURI(second)})
	client.RemoveRoots(rootURI(first))
	// The SDK's client may send its notice a little later.
	for deadline := time.Now().Add(time.Minute); !strings.Contains(s.call("read_file", object{"path": "f"}), "1\tsecond") && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	expectContains(t, s.call("read_file", object{"path": filepath.Join(first, "f")}), "outside_workspace: ")
}

func TestStructuredResultsAreOptional(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "a\n"})
	plain := serve(t, dir)
	if _, list := plain.offered(); strings.Contains(list, "outputSchema") || strings.Contains(string(plain.ok("read_file", object{"path": "f"}).Result), "structuredContent") {
		t.Error("a result is structured without the flag")
	}
	s := serve(t, "--structured", dir)
	if names, list := s.offered(); strings.Count(list, `"outputSchema"`) != len(names) {
		t.Errorf("a tool has no output schema: %s", list)
	}
	reply := s.ok("edit_file", edit("f", "a", "<b>"))
	expectContains(t, string(reply.Result), `"structuredContent":{"result":`+toJSON(reply.Text)+"}")
	expectContains(t, string(s.call("multiedit", edit("f", "absent", "c")).Result), `"structuredContent":{"success":false`, `"isError":true`)
	if result := string(s.refused("no_match", "edit_file", edit("f", "absent", "c")).Result); strings.Contains(result, "structuredContent") {
		t.Errorf("an error has content that its schema does not describe: %s", result)
	}
}

func TestChoosingTools(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "a\n"})
	for _, c := range []struct{ flags, has, lacks string }{
		{"", "read_file undo", "read_text_file directory_tree"},
		{"--disable undo,grep --enable directory_tree", "read_file directory_tree", "undo grep search_files"},
		{"--disable all --enable grep", "grep", "read_file edit_file"},
		{"--readonly --enable edit_file", "read_file history", "edit_file undo create_directory"},
		{"--compat official", "read_text_file edit_file", "grep undo"},
		{"--compat official --enable grep,undo --disable read_file", "grep undo read_text_file", "read_file multiedit"},
		{"--compat official --read-only --enable all", "search_files grep", "write_file move_file undo"},
	} {
		s := serve(t, append(strings.Fields(c.flags), dir)...)
		names, _ := s.offered()
		for _, name := range strings.Fields(c.has + " " + c.lacks) {
			if wanted := slices.Contains(strings.Fields(c.has), name); slices.Contains(names, name) != wanted {
				t.Errorf("%q offers %q; is %s wanted: %t", c.flags, names, name, wanted)
			} else if text := s.call(name, nil).Text; !wanted && !strings.Contains(text, "is not offered") && !strings.Contains(text, "there is no tool") {
				t.Errorf("%q: %s answers %q", c.flags, name, text)
			}
		}
		if len(slices.Compact(slices.Clone(names))) != len(names) {
			t.Errorf("%q offers a name twice: %q", c.flags, names)
		}
	}
	expectContains(t, serve(t, "--read-only", dir).refused("denied", "edit_file", edit("f", "a", "b")).Text, "--read-only")
	expectContains(t, serve(t, "--read-only", dir).call("multiedit", nil).Text, `{"success":false,"edits_applied":0,`, `"error":"denied: `)
	fixture.Expect(t, dir, fixture.Tree{"f": "a\n"})
}

func TestAChangeSentJustBeforeTheEndIsMadeAndAnswered(t *testing.T) {
	dir := fixture.Dir(t, nil)
	s := serve(t, dir)
	id, err := s.Send("tools/call", object{"name": "write_file", "arguments": object{"path": "f", "content": "last"}})
	fixture.Must(t, err)
	fixture.Must(t, s.Close())
	answer, err := s.Await(id)
	fixture.Must(t, err)
	expectContains(t, string(answer.Result), "Created f")
	fixture.Expect(t, dir, fixture.Tree{"f": "last"})
}

func TestMetricsBesideStdio(t *testing.T) {
	stderr, theirEnd, err := os.Pipe()
	fixture.Must(t, err)
	defer stderr.Close()
	defer theirEnd.Close()
	command := process(t, "serve", "--metrics", "0", fixture.Dir(t, fixture.Tree{"f": "a\n"}))
	command.Stderr = theirEnd
	s := start(t, command)
	url := announcedURL(t, stderr)
	s.ok("edit_file", edit("f", "a", "b"))
	expectContains(t, fetch(t, "GET", url, "", ""), `filewright_edits_total{tier="exact"} 1`)
	expectContains(t, fetch(t, "POST", strings.Replace(url, "/metrics", "/mcp", 1), "", "{}"), "404")
	fixture.Must(t, s.Close())
}
