//go:build interop

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

// twins are the npm server and ours, each on its own copy of a tree.
type twins struct {
	t       *testing.T
	servers [2]*server
	dirs    [2]string
}

// startTwins serves the given folders of the tree. In arguments, "$D" stands for the tree's own path.
func startTwins(t *testing.T, tree fixture.Tree, roots ...string) *twins {
	pair := &twins{t: t}
	for i, command := range officialCommands(t) {
		pair.dirs[i] = fixture.Dir(t, tree)
		for _, root := range roots {
			command.Args = append(command.Args, filepath.Join(pair.dirs[i], root))
		}
		command.Env = append(command.Env, "HOME="+filepath.Join(pair.dirs[i], "w"), "XDG_STATE_HOME="+t.TempDir())
		pair.servers[i] = start(t, command)
	}
	return pair
}

func officialCommands(t *testing.T) [2]*exec.Cmd {
	theirs, ours := exec.Command("mcp-server-filesystem"), process(t, "serve", "--compat", "official")
	ours.Env = append(ours.Env, "TZ=UTC")
	theirs.Env = ours.Env[:len(ours.Env):len(ours.Env)]
	return [2]*exec.Cmd{theirs, ours}
}

// seen is what a caller gets, with the tree's path as "$D".
type seen struct {
	IsError           bool
	Content           []object
	StructuredContent object
}

func (s seen) text() string {
	text, _ := s.Content[0]["text"].(string)
	return text
}

func (p *twins) call(tool, args string) (theirs, ours seen) {
	p.t.Helper()
	var results [2]seen
	for i, s := range p.servers {
		var arguments object
		fixture.Must(p.t, json.Unmarshal([]byte(strings.ReplaceAll(args, "$D", p.dirs[i])), &arguments))
		fixture.Must(p.t, json.Unmarshal(bytes.ReplaceAll(s.call(tool, arguments).Result, []byte(p.dirs[i]), []byte("$D")), &results[i]))
		results[i].Content = results[i].Content[:1] // a second block holds our notes
	}
	return results[0], results[1]
}

// same makes calls, each a tool's name and its arguments. The official server's own error messages must
// start ours; for those of Node and of the SDK it is enough that we fail too.
func (p *twins) same(calls ...string) {
	p.t.Helper()
	for _, call := range calls {
		tool, args, _ := strings.Cut(call, " ")
		theirs, ours := p.call(tool, args)
		switch foreign := strings.HasPrefix(theirs.text(), "MCP error") || regexp.MustCompile(`^E[A-Z]+:`).MatchString(theirs.text()); {
		case theirs.IsError && ours.IsError && (foreign || strings.HasPrefix(ours.text(), theirs.text())):
		case !reflect.DeepEqual(theirs, ours):
			p.t.Errorf("%.300s\ntheirs: %.1500q\nours:   %.1500q", call, fmt.Sprint(theirs), fmt.Sprint(ours))
		}
	}
	fixture.Expect(p.t, p.dirs[1], fixture.Read(p.t, p.dirs[0]))
	if diff := fixture.Modes(p.t, p.dirs[1]).Diff(fixture.Modes(p.t, p.dirs[0])); diff != "" {
		p.t.Error(diff)
	}
}

func officialTree() fixture.Tree {
	var long strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&long, "line %d é\n", i+1)
	}
	return fixture.Tree{
		"w/a.txt": "one\ntwo\nthree\n", "w/open.txt": "one\ntwo\nthree", "w/empty": "", "w/crlf.txt": "a\r\nb\r\nc", "w/bom.txt": "\ufeffmark\nb\n",
		"w/long.txt": long.String() + "end", "w/wide.txt": strings.Repeat("x", 100_000) + "\nshort", "w/bad.bin": "a\xff\xfe\xe2\x82b\x00\xf0\x9f",
		"w/code.py": "def f():\n    if x:\n        return 1\n    return 2\n", "w/fence.md": "```go\nx\n```\n", "w/twice.txt": "x\ny\nx\n",
		"w/p.PNG": fixture.PNG(2, 2), "w/s.mp3": "\xff\xfb", "w/v.svg": "<svg/>", "w/none.bmp": "", "w/a b#é.dat": "\x00\x01", "w/caf\u00e9.txt": "nfc\n",
		"w/.gitignore": "build\n", "w/build/out.js": "", "w/.hidden/h.go": "", "w/main.go": "", "w/src/lib.go": "", "w/src/deep/x.ts": "", "w/src/deep/build/y.js": "",
		"w/src/[id].tsx": "", "w/src/{a}.js": "", "w/src/[open": "", "w/src-b/": "", "w/to-a": "-> a.txt", "w/to-src": "-> src", "w/dangling": "-> nothing",
		"w/sizes/B.txt": strings.Repeat("b", 1152), "w/sizes/a.txt": strings.Repeat("a", 1023), "w/sizes/_u": "", "w/sizes/-d": "", "w/sizes/.dot": "1", "w/sizes/10": "", "w/sizes/9": "",
		"w/sizes/A.txt": strings.Repeat("c", 1<<20), "w/sizes/é": "", "w/sizes/😀 日本": "22", "w/sizes/" + strings.Repeat("n", 40): "", "w/sizes/sub/": "", "w/sizes/z-link": "-> ../a.txt",
		"second/a.txt": "second\n", "second/only.txt": "only\n", "alias": "-> second", "out/secret.txt": "outside\n", "w-evil/x": "",
	}
}

func TestOfficialSchemasMatchNpm(t *testing.T) {
	type schema struct {
		Type       string
		Required   []string
		Properties map[string]*schema
		Items      *schema
		Enum       []string
	}
	var lists [2]map[string][3]string
	for i, s := range startTwins(t, officialTree(), "w").servers {
		var result struct {
			Tools []struct {
				Name                      string
				InputSchema, OutputSchema schema
				Annotations               struct{ ReadOnlyHint bool }
			}
		}
		message, err := s.Request("tools/list", object{})
		fixture.Must(t, err)
		fixture.Must(t, json.Unmarshal(message.Result, &result))
		lists[i] = map[string][3]string{}
		for _, tool := range result.Tools {
			input := strings.NewReplacer(`"integer"`, `"number"`, "{}", "null").Replace(toJSON(tool.InputSchema))
			lists[i][tool.Name] = [3]string{input, tool.OutputSchema.Properties["content"].Type, fmt.Sprint(tool.Annotations)}
		}
	}
	if len(lists[0]) != 14 || !reflect.DeepEqual(lists[0], lists[1]) {
		t.Errorf("theirs: %v\nours:   %v", lists[0], lists[1])
	}
}

func TestOfficialReadsMatchNpm(t *testing.T) {
	p := startTwins(t, officialTree(), "w", "alias")
	for _, name := range []string{"a.txt", "open.txt", "empty", "crlf.txt", "bom.txt", "long.txt", "wide.txt", "bad.bin", "to-a", "missing", "src"} {
		for _, more := range []string{``, `,"head":1`, `,"head":2`, `,"head":3`, `,"head":4000`, `,"head":0`, `,"head":1,"tail":1`, `,"limit":1,"offset":2,"file":"x"`} {
			p.same(fmt.Sprintf(`read_text_file {"path":%q%s}`, name, more))
		}
	}
	for _, name := range []string{"open.txt", "empty", "crlf.txt", "long.txt", "wide.txt", "missing"} {
		for _, n := range []int{1, 2, 3, 4000, 20000} {
			p.same(fmt.Sprintf(`read_file {"path":%q,"tail":%d}`, name, n))
		}
	}
	for _, name := range []string{
		"$D/w/a.txt", "~/a.txt", "./src/../a.txt", "missing/../a.txt", "a.txt/", "only.txt", "../second/only.txt", "$D/alias/a.txt", "$D/second/a.txt", "cafe\u0301.txt",
		"../out/secret.txt", "$D/out/secret.txt", "$D/out/none", "$D/w-evil/x", "$D", `C:\x`, "c:", "", ".", "p.PNG", "s.mp3", "v.svg", "none.bmp", "empty", "a b#é.dat", "to-a",
	} {
		for _, tool := range []string{"read_text_file", "read_media_file", "list_directory"} {
			p.same(fmt.Sprintf(`%s {"path":%q}`, tool, name))
		}
	}
	p.same(`read_multiple_files {"paths":["a.txt","$D/out/secret.txt","empty","long.txt","bad.bin"]}`, `read_multiple_files {"paths":[]}`,
		`read_text_file {}`, `read_text_file {"path":5}`, `list_allowed_directories {}`, `list_allowed_directories {"x":1}`, `get_file_info {"path":"missing"}`)

	// The two trees were made at different moments, so only one of them can be asked about.
	command := officialCommands(t)[1]
	command.Args = append(command.Args, p.dirs[0])
	same := start(t, command)
	for _, name := range []string{"a.txt", "src", "to-a", "empty"} {
		args := object{"path": filepath.Join(p.dirs[0], "w", name)}
		if theirs, ours := p.servers[0].ok("get_file_info", args).Text, same.ok("get_file_info", args).Text; theirs != ours {
			t.Errorf("theirs:\n%s\nours:\n%s", theirs, ours)
		}
	}
}

func TestOfficialListingsMatchNpm(t *testing.T) {
	p := startTwins(t, officialTree(), "w")
	for _, dir := range []string{".", "sizes", "src-b", "to-src", "a.txt", "missing", "../out"} {
		p.same(fmt.Sprintf(`list_directory {"path":%q}`, dir), fmt.Sprintf(`directory_tree {"path":%q}`, dir), fmt.Sprintf(`search_files {"path":%q,"pattern":"**"}`, dir))
		for _, order := range []string{``, `,"sortBy":"size"`, `,"sortBy":"age"`} {
			p.same(fmt.Sprintf(`list_directory_with_sizes {"path":%q%s}`, dir, order))
		}
	}
	for _, glob := range []string{
		"*.go", "**/*.go", "*", "main.go", "main", "src", "src/*", "src/**", "src/**/*", "**/deep/**", "**/build", "build", "build/", "deep/build", "**/*.{go,ts}", "**/?.ts", "**/[a-m]*.go", "**/[!m]*.go",
		"!*.txt", "**/*.@(go|ts)", "**/*.ts?(x)", "**.go", "*.GO", "", "/main.go", "./main.go", `src/\[id\].tsx`, "src/[id].tsx", "src/{a}.js", "src/[open", "*/", "to-*", ".*", "{src,build}/*",
		"**/!(main).go", "**/+([a-z]).ts", "**/[[:lower:]].*", "{a..c}.txt",
	} {
		p.same(fmt.Sprintf(`search_files {"path":".","pattern":%q}`, glob), fmt.Sprintf(`search_files {"path":"$D/w","pattern":"**","excludePatterns":["sizes",%q]}`, glob),
			fmt.Sprintf(`directory_tree {"path":".","excludePatterns":["sizes",%q]}`, glob))
	}
}

func TestOfficialWritesMatchNpm(t *testing.T) {
	p := startTwins(t, officialTree(), "w", "second")
	for _, dir := range p.dirs {
		fixture.Must(t, os.Chmod(filepath.Join(dir, "w", "code.py"), 0o751))
	}
	editOf := func(path, oldText, newText string) string {
		return "edit_file " + toJSON(edit(path, oldText, newText))
	}
	p.same(
		editOf("a.txt", "two", "2\n$& $1"), editOf("to-a", "one\n", ""), editOf("open.txt", "three", "3\n"), editOf("open.txt", "3\n", "3"), editOf("a.txt", "three", "three"),
		editOf("a.txt", "absent", "x"), editOf("a.txt", "two", "2"), editOf("twice.txt", "x", "z"), editOf("fence.md", "x", "````"), editOf("bom.txt", "b\n", "c\n"), editOf("empty", "", "new\n"),
		editOf("code.py", "return 2  ", "return 3"), editOf("code.py", "\treturn 1", "\treturn 0"), editOf("missing", "a", "b"), editOf("src", "a", "b"), editOf("../out/secret.txt", "outside", "x"),
		`edit_file {"path":"long.txt","edits":[{"oldText":"line 5 é","newText":"five"},{"oldText":"line 14 é\n","newText":""},{"oldText":"line 24 é","newText":"x\ny"},{"oldText":"end","newText":"End"}]}`,
		`edit_file {"path":"crlf.txt","edits":[{"oldText":"a\nb","newText":"a\nB"}],"dryRun":true}`, `edit_file {"path":"a.txt","edits":[]}`, `edit_file {"path":"a.txt","edits":[{"oldText":"three"}]}`,
		`edit_file {"path":"a.txt","edits":[{"oldText":"three","newText":"3"},{"oldText":"nowhere","newText":""}]}`,
		`edit_file {"path":"twice.txt","edits":[{"oldText":"\n","newText":"!\n","replaceAll":true}],"note":1}`,
	)
	p.same(
		`write_file {"path":"new.txt","content":"a\r\nb\n"}`, `write_file {"path":"crlf.txt","content":"lf\nonly\n"}`, `write_file {"path":"bom.txt","content":""}`, `write_file {"path":"code.py","content":"x = 1\n"}`,
		`write_file {"path":"to-a","content":"through\r\nthe link\n"}`, `write_file {"path":"bad.bin","content":"é"}`, `write_file {"path":"only.txt","content":"first root"}`, `write_file {"path":"new.txt","content":"a\r\nb\n"}`,
		`write_file {"path":"no/folder.txt","content":""}`, `write_file {"path":"src","content":""}`, `write_file {"path":"$D/out/x","content":""}`, `write_file {"path":"x"}`, `write_file {"path":"a.txt/x","content":""}`,
		`create_directory {"path":"p/q/r"}`, `create_directory {"path":"p"}`, `create_directory {"path":"."}`, `create_directory {"path":"a.txt"}`, `create_directory {"path":"../out/d"}`,
		`move_file {"source":"new.txt","destination":"p/moved.txt"}`, `move_file {"source":"p","destination":"$D/second/p"}`, `move_file {"source":"a.txt","destination":"open.txt","overwrite":true}`,
		`move_file {"source":"a.txt","destination":"src"}`, `move_file {"source":"a.txt","destination":"a.txt"}`, `move_file {"source":"gone","destination":"there"}`, `move_file {"source":"a.txt","destination":"no/a.txt"}`,
		`move_file {"source":"a.txt","destination":"../out/a.txt"}`, `move_file {"source":"../out/secret.txt","destination":"got"}`, `move_file {"source":"src","destination":"src/deep/src"}`,
	)
}

func TestOfficialDiffsMatchNpm(t *testing.T) {
	random, tree := rand.New(rand.NewPCG(7, 7)), fixture.Tree{}
	var calls []string
	for file := range 150 {
		var content strings.Builder
		var edits []object
		for i := range 1 + random.IntN(40) {
			line := fmt.Sprintf("<%d>\n", i)
			content.WriteString(line + []string{"", "", "", "\n"}[random.IntN(4)])
			if random.IntN(9) == 0 {
				added := fmt.Sprintf("new %d\n", i)
				edits = append(edits, object{"oldText": line, "newText": []string{"", added, line + added, added + line + added}[random.IntN(4)]})
			}
		}
		name := fmt.Sprintf("%d.txt", file)
		tree["w/"+name] = content.String() + []string{"", "open end"}[random.IntN(2)]
		calls = append(calls, "edit_file "+toJSON(object{"path": name, "edits": append([]object{}, edits...), "dryRun": file%5 > 0}))
	}
	startTwins(t, tree, "w").same(calls...)
}

// TestOfficialDifferencesFromNpm shows that the differences in docs/migration.md are real.
func TestOfficialDifferencesFromNpm(t *testing.T) {
	for _, c := range []struct{ call, file, content, theirs, ours string }{
		{`edit_file {"path":"f","edits":[{"oldText":"a","newText":"A"}]}`, "f", "a\r\nb\r\n", "A\nb\n", "A\r\nb\r\n"},
		{`edit_file {"path":"f","edits":[{"oldText":"a","newText":"A"}]}`, "f", "a \xe9\n", "A \ufffd\n", "A \xe9\n"},
		{`edit_file {"path":"f","edits":[{"oldText":"  a\n    b","newText":"  a\n    B"}]}`, "f", "\ta\n\t\tb\n", "\ta\n\tB\n", "\ta\n\t\tB\n"},
		{`edit_file {"path":"f","edits":[{"oldText":"","newText":"x"}]}`, "f", "a\n", "xa\n", "a\n"},
		{`edit_file {"path":"f","edits":[{"oldText":"a  ","newText":"b"}]}`, "f", "a\na\n", "b\na\n", "a\na\n"},
		{`edit_file {"path":"f","edits":[{"oldText":"a","newText":"b"}],"dry_run":true}`, "f", "a\n", "b\n", "a\n"},
		{`write_file {"path":".env","content":"x"}`, ".env", "a\n", "x", "a\n"},
		{`move_file {"source":"link","destination":"moved"}`, "f", "a\n", "", "a\n"},
	} {
		p := startTwins(t, fixture.Tree{"w/" + c.file: c.content, "w/link": "-> f"}, "w")
		tool, args, _ := strings.Cut(c.call, " ")
		p.call(tool, args)
		if theirs, ours := fixture.Read(t, p.dirs[0])["w/"+c.file], fixture.Read(t, p.dirs[1])["w/"+c.file]; theirs != c.theirs || ours != c.ours {
			t.Errorf("%s: theirs %q, ours %q", c.call, theirs, ours)
		}
	}
	p := startTwins(t, fixture.Tree{"w/f": "a\nb\nc\n", "w/link": "-> ../out", "w/dangling": "-> new", "out": ""}, "w")
	if theirs, ours := p.call("read_text_file", `{"path":"f","tail":2}`); theirs.text() != "c\n" || ours.text() != "b\nc\n" {
		t.Errorf("tail: theirs %q, ours %q", theirs.text(), ours.text())
	}
	if theirs, ours := p.call("write_file", `{"path":"dangling","content":""}`); !theirs.IsError || ours.IsError {
		t.Errorf("dangling link: theirs %q, ours %q", theirs.text(), ours.text())
	}
	if theirs, ours := p.call("read_text_file", `{"path":"link"}`); strings.Replace(theirs.text(), "$D/out", "$D/w/link", 1) != ours.text() {
		t.Errorf("link: theirs %q, ours %q", theirs.text(), ours.text())
	}
}

func TestOfficialStartMatchesNpm(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"file": "", "w/": ""})
	for _, args := range [][]string{{"w"}, {"missing", "w", "file"}, {"missing", "file"}} {
		var outcomes [2]string
		for i, command := range officialCommands(t) {
			var stderr strings.Builder
			command.Args, command.Dir, command.Stderr = append(command.Args, args...), dir, &stderr
			err := command.Run()
			outcomes[i] = fmt.Sprint(&stderr, err)
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("%q\ntheirs: %s\nours:   %s", args, outcomes[0], outcomes[1])
		}
	}
}
