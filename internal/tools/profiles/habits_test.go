package profiles_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
)

var habitTree = fixture.Tree{
	".gitignore": "out.txt\n", "out.txt": "port = 0\n", "a.py": "one\nport = 80\nthree\nPort\n", "src/deep/b.ini": "port = 81\nexport\n",
}

func parse(t *testing.T, arguments string) (args object) {
	t.Helper()
	fixture.Must(t, json.Unmarshal([]byte(arguments), &args))
	return args
}

func TestAHabitDoesWhatOurOwnArgumentDoes(t *testing.T) {
	habitual, plain := newDesk(t, tools.DefaultMaxOutput, habitTree), newDesk(t, tools.DefaultMaxOutput, habitTree)
	for _, c := range []struct{ tool, habit, own string }{
		{"read_file", `{"file_path":"a.py","start_line":2,"end_line":3,"wait_for_previous":true}`, `{"path":"a.py","offset":2,"limit":2}`},
		{"read_file", `{"filePath":"a.py","endLine":1}`, `{"path":"a.py","limit":1}`},
		{"read_file", `{"command":"view","path":"a.py","view_range":[3,-1]}`, `{"path":"a.py","offset":3}`},
		{"read_file", `{"path":"a.py","view_range":"[2, 2]"}`, `{"path":"a.py","offset":2,"limit":1}`},
		{"read_file", `{"path":"a.py","line":2}`, `{"path":"a.py","offset":2}`},
		{"read_file", `{"path":"src"}`, ``},
		{"grep", `{"pattern":"port","-n":true,"-C":1,"-i":true,"-w":true,"head_limit":0}`, `{"pattern":"port","context":1,"ignoreCase":true,"word":true}`},
		{"grep", `{"pattern":"port","-c":true}`, `{"pattern":"port","output":"count"}`},
		{"grep", `{"pattern":"port","head_limit":1,"names_only":false}`, `{"pattern":"port","maxResults":1}`},
		{"grep", `{"pattern":"PORT","dir_path":".","names_only":true,"case_sensitive":false,"no_ignore":true,"total_max_matches":2}`,
			`{"pattern":"PORT","output":"files","ignoreCase":true,"includeIgnored":true,"maxResults":2}`},
		{"grep", `{"query":"p.rt","isRegexp":false,"explanation":"why"}`, `{"pattern":"p.rt","literal":true}`},
		{"grep", `{"pattern":"port","include_pattern":"*.{py,ini}","exclude":"*.py"}`, `{"pattern":"port","glob":"*.ini"}`},
		{"find_files", `{"glob_pattern":"*.txt","respect_git_ignore":false}`, `{"pattern":"*.txt","includeIgnored":true}`},
		{"list_directory", `{"dir_path":".","recursive":true}`, `{"path":".","depth":9}`},
		{"edit_file", `{"file_path":"a.py","instruction":"why","old_string":"ort","new_string":"x","allow_multiple":true}`,
			`{"path":"a.py","edits":[{"oldText":"ort","newText":"x","replaceAll":true}]}`},
		{"edit_file", `{"command":"str_replace","path":"a.py","old_str":"80","new_str":"1","expected_replacements":1}`, `{"path":"a.py","oldText":"80","newText":"1"}`},
		{"edit_file", `{"edits":[{"file_path":"a.py","old_string":"80","new_string":"1"}]}`, `{"path":"a.py","oldText":"80","newText":"1"}`},
		{"write_file", `{"path":"a.py","content":"x","append":true}`, `{"path":"a.py","content":"x","ifExists":"append"}`},
	} {
		tool, own := c.tool, c.own
		if own == "" { // a read of a folder
			tool, own = "list_directory", c.habit
		}
		if got, want := habitual.call(c.tool, parse(t, c.habit)), plain.call(tool, parse(t, own)); got.Text != want.Text {
			t.Errorf("%s %s: got\n%s\nwant\n%s", c.tool, c.habit, got.Text, want.Text)
		}
		fixture.Expect(t, habitual.dir, fixture.Read(t, plain.dir))
		habitTree.Write(t, habitual.dir)
		habitTree.Write(t, plain.dir)
	}
}

func TestAHabitWithoutOneMeaningIsRefused(t *testing.T) {
	d := newDesk(t, tools.DefaultMaxOutput, habitTree)
	for _, c := range []struct{ tool, args, want string }{
		{"read_file", `{"path":"a.py","start_line":3,"end_line":2}`, "before the first line"},
		{"read_file", `{"path":"a.py","start_line":3,"offset":2}`, "both mean offset"},
		{"read_file", `{"path":"a.py","view_range":[1]}`, "[first line, last line]"},
		{"grep", `{"pattern":"a","case_sensitive":true,"-i":true}`, "both mean ignoreCase"},
		{"grep", `{"pattern":"a","-I":true}`, `"-I" is not an argument.`},
		{"grep", `{"pattern":"a","-l":true,"output":"count"}`, `and "-l" both mean output`},
		{"read_file", `{"path":"a.py","from_line":3,"to_line":2}`, "to_line ends at line 2"},
		{"grep", `{"pattern":"a","-v":true}`, `"-v" is not an argument. Nothing was done.`},
		{"grep", `{"pattern":"a","exclude_pattern":"b"}`, `is not an argument. Nothing was done.`},
		{"edit_file", `{"path":"a.py","old":"ort","new":"x","expected_replacements":2}`, "set replaceAll"},
		{"edit_file", `{"path":"a.py","old":"80","new":"x","command":"insert"}`, "does only str_replace"},
	} {
		if reply := d.try(c.tool, parse(t, c.args)); reply.Code == "" || !strings.Contains(reply.Text, c.want) {
			t.Errorf("%s %s: %s", c.tool, c.args, reply.Text)
		}
	}
	fixture.Expect(t, d.dir, habitTree)
}
