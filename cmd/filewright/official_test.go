package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

func serveOfficial(t *testing.T, args ...string) *server {
	t.Helper()
	return serve(t, append([]string{"--compat", "official"}, args...)...)
}

func TestOfficialTexts(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n", "d/big": strings.Repeat("x", 1152), "d/e/": ""})
	s, file := serveOfficial(t, dir), filepath.Join(dir, "f")
	for _, c := range []struct {
		tool string
		args object
		want string
	}{
		{"read_text_file", object{"path": "f", "head": 2, "unknown": 1}, "1\r\n2\r"},
		{"read_file", object{"path": "f", "tail": 2}, "5\n6\n"},
		{"edit_file", edit("f", "6", "six"), fmt.Sprintf("```diff\nIndex: %[1]s\n%[2]s\n--- %[1]s\toriginal\n+++ %[1]s\tmodified\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n 5\n-6\n+six\n```\n\n", file, strings.Repeat("=", 67))},
		{"write_file", object{"path": "f", "content": "lf\n"}, "Successfully wrote to f"},
		{"read_multiple_files", object{"paths": []string{"f", ".."}}, fmt.Sprintf("f:\nlf\n\n\n---\n..: Error - Access denied - path outside allowed directories: %s not in %s", filepath.Dir(dir), dir)},
		{"list_directory", object{"path": "."}, "[DIR] d\n[FILE] f"},
		{"list_directory", object{"path": "d/e"}, ""},
		{"list_directory_with_sizes", object{"path": "d"}, fmt.Sprintf("[FILE] %-30s    1.13 KB\n[DIR] %-30s \n\nTotal: 1 files, 1 directories\nCombined size: 1.13 KB", "big", "e")},
		{"directory_tree", object{"path": "d", "excludePatterns": []string{"big"}}, "[\n  {\n    \"name\": \"e\",\n    \"type\": \"directory\",\n    \"children\": []\n  }\n]"},
		{"search_files", object{"path": ".", "pattern": "big"}, "No matches found"},
		{"search_files", object{"path": ".", "pattern": "**/big"}, filepath.Join(dir, "d", "big")},
		{"create_directory", object{"path": "x/y"}, "Successfully created directory x/y"},
		{"move_file", object{"source": "f", "destination": "x/y/f"}, "Successfully moved f to x/y/f"},
	} {
		want := toJSON(c.want)
		if got := string(s.ok(c.tool, c.args).Result); got != `{"content":[{"type":"text","text":`+want+`}],"structuredContent":{"content":`+want+`}}` {
			t.Errorf("%s: got %s, want the text %s", c.tool, got, want)
		}
	}
	expectContains(t, s.ok("get_file_info", object{"path": "d/big"}).Text, "size: 1152\ncreated: ", "\nisDirectory: false\nisFile: true\n")
	expectContains(t, string(s.ok("read_media_file", object{"path": "x/y/f"}).Result), `"structuredContent":{"content":[{"type":"resource"`, `"blob":"bGYK"`)
}

func TestOfficialToolsKeepToThePolicy(t *testing.T) {
	tree := fixture.Tree{
		"w/ok": "fine", "w/.env": "SECRET", "w/.ssh/SECRET": "SECRET", "w/denied/SECRET": "SECRET", "w/sub/.git/config": "git", "out/SECRET": "SECRET",
		"w/to-out": "-> ../out", "w/to-file": "-> ../out/SECRET", "w/to-env": "-> .env", "w/to-denied": "-> denied",
	}
	base := fixture.Dir(t, tree)
	s := serveOfficial(t, "--deny", "denied", filepath.Join(base, "w"))
	check := func(tool string, args object, mustFail bool) {
		t.Helper()
		reply := s.call(tool, args)
		if leaks := strings.Contains(string(reply.Result), "SECRET") || strings.Contains(string(reply.Result), "U0VDUkVU"); leaks && !reply.IsError || mustFail && !reply.IsError {
			t.Errorf("%s %v: %s", tool, args, reply.Result)
		}
	}
	for _, path := range []string{".env", "to-env", "to-file", ".ssh/SECRET", "denied/SECRET", "to-denied/SECRET", "to-out/SECRET", "../out/SECRET"} {
		for _, args := range []object{{"path": path}, {"path": path, "head": 1}, {"path": path, "tail": 1}} {
			check("read_text_file", args, true)
		}
		check("read_media_file", object{"path": path}, true)
		check("get_file_info", object{"path": path}, !strings.HasSuffix(path, "env"))
		check("edit_file", edit(path, "SECRE", "x"), true)
		check("write_file", object{"path": path, "content": "x"}, true)
		check("move_file", object{"source": "ok", "destination": path}, true)
	}
	for _, path := range []string{".", ".ssh", "denied", "to-denied", "to-out", "../out"} {
		for _, tool := range []string{"list_directory", "list_directory_with_sizes", "directory_tree", "search_files"} {
			check(tool, object{"path": path, "pattern": "**"}, path != ".")
		}
		if path != "." {
			check("create_directory", object{"path": path + "/new"}, true)
			check("move_file", object{"source": path + "/SECRET", "destination": "taken"}, true)
		}
	}
	check("read_multiple_files", object{"paths": []string{".env", "to-env", "to-file"}}, false)
	check("write_file", object{"path": "sub/.git/config", "content": "x"}, true)
	fixture.Expect(t, base, tree)
}

func TestOfficialEditsTakeTheFirstPlaceUnlessToldOtherwise(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "x\nx\n"})
	serveOfficial(t, "--on-ambiguous", "refuse", dir).refused("ambiguous", "edit_file", edit("f", "x", "y"))
	s := serveOfficial(t, "--enable", "undo", dir)
	if s.ok("edit_file", edit("f", "x", "y")).Note == "" {
		t.Error("no note names the other place")
	}
	fixture.Expect(t, dir, fixture.Tree{"f": "y\nx\n"})
	s.ok("undo", nil)
	fixture.Expect(t, dir, fixture.Tree{"f": "x\nx\n"})
	expectContains(t, s.call("edit_file", edit("f", "absent", "y")).Text, "Could not find exact match for edit:\nabsent\n\nno_match: ")
}

func TestOfficialParallelEditsAreAllKept(t *testing.T) {
	var before, after string
	for i := range 20 {
		before, after = before+fmt.Sprintf("<%d>\n", i), after+fmt.Sprintf("[%d]\nmore\n", i)
	}
	dir := fixture.Dir(t, fixture.Tree{"f": before})
	s := serveOfficial(t, dir)
	var all sync.WaitGroup
	for i := range 20 {
		all.Go(func() {
			reply, _ := s.Call("edit_file", edit("f", fmt.Sprintf("<%d>", i), fmt.Sprintf("[%d]\nmore", i)))
			expectContains(t, reply.Text, fmt.Sprintf("\n-<%d>\n+[%[1]d]\n+more\n", i))
		})
	}
	all.Wait()
	fixture.Expect(t, dir, fixture.Tree{"f": after})
}

func TestOfficialReadsAreWholeUpToTheLimits(t *testing.T) {
	big := strings.Repeat("0123456789\n", 20_000)
	dir := fixture.Dir(t, fixture.Tree{"big": big})
	args := object{"path": "big"}
	if got := serveOfficial(t, dir).ok("read_text_file", args).Text; got != big {
		t.Errorf("got %d of %d bytes", len(got), len(big))
	}
	small := serveOfficial(t, "--max-file-size", "100KiB", dir)
	small.refused("too_large", "read_text_file", args)
	if got := small.ok("read_text_file", object{"path": "big", "tail": 3000}).Text; got != big[:33_000] {
		t.Errorf("the tail has %d bytes", len(got))
	}
	bounded := serveOfficial(t, "--max-output", "1000", dir)
	expectContains(t, bounded.ok("read_text_file", args).Text, "more bytes do not fit")
	expectContains(t, bounded.ok("read_multiple_files", object{"paths": []string{"big"}}).Text, "big: Error - too_large")
	bounded.refused("too_large", "read_media_file", args)
	for i := range 50 {
		fixture.Must(t, os.Mkdir(filepath.Join(dir, fmt.Sprint(i)), 0o755))
	}
	bounded.refused("too_large", "directory_tree", object{"path": "."})
}

func TestOfficialClientRootsReplaceTheDirectories(t *testing.T) {
	base := fixture.Dir(t, fixture.Tree{"given/sub/": "", "client/": ""})
	given, client := filepath.Join(base, "given"), filepath.Join(base, "client")
	for _, revision := range []string{handshakeRevision, statelessRevision} {
		with := func(roots []string, dirs ...string) *session {
			return dial(t, sdkClient(mcp.ClientOptions{}, roots...), overStdio(t, append([]string{"--compat", "official"}, dirs...)...), revision)
		}
		with([]string{client}, given).expectRoots(client)
		with([]string{filepath.Join(base, "missing")}, given).expectRoots(given)
		with(nil).expectRoots()
		for _, root := range []string{base, given, filepath.Join(given, "sub")} {
			expectContains(t, with([]string{root}, given+":ro").call("write_file", object{"path": filepath.Join(given, "sub", "f"), "content": ""}), "read-only")
		}
	}
}

func TestOfficialWritesGetSyntaxChecks(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a.json": "{}\n"})
	serveOfficial(t, "--syntax", "refuse", dir).refused("syntax", "write_file", object{"path": "a.json", "content": "{"})
	s := serveOfficial(t, dir)
	expectContains(t, s.ok("edit_file", edit("a.json", "}", "")).Note, "syntax error")
	expectContains(t, s.ok("write_file", object{"path": "b.json", "content": "{"}).Note, "syntax error")
}
