package params_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/full"
	"github.com/filewright/filewright/internal/tools/official"
	"github.com/filewright/filewright/internal/tools/params"
)

// canonical writes arguments as a caller who makes no slip would.
func canonical(list params.List, args params.Object) string {
	var fields []string
	for _, p := range list {
		v, sent := args.Get(p.Name)
		if !sent {
			continue
		}
		var items []string
		for _, object := range v.Objects {
			items = append(items, canonical(p.Items, object))
		}
		for _, s := range v.Texts {
			items = append(items, params.Quote(s))
		}
		number, _ := json.Marshal(v.Number)
		on, _ := json.Marshal(v.On)
		forms := map[params.Type]string{params.TypeString: params.Quote(v.Text), params.TypeInteger: string(number), params.TypeBoolean: string(on), params.TypeArray: "[" + strings.Join(items, ",") + "]"}
		fields = append(fields, params.Quote(p.Name)+":"+forms[p.Type])
	}
	return "{" + strings.Join(fields, ",") + "}"
}

const plainEdit = `{"path":"f","edits":[{"oldText":"a","newText":"b"}]}`

// repairCases want canonical JSON, or a part of the error.
var repairCases = []struct {
	tool       string
	sent, want string
}{
	{"edit_file", plainEdit, plainEdit},
	{"edit_file", `{"file_path":"f","old_string":"a","new_string":"b"}`, plainEdit},
	{"edit_file", `{"filePath":"f","edits":{"old_str":"a","NEW":"b"}}`, plainEdit},
	{"edit_file", `{"path":"f","edits":"[{\"oldText\":\"a\",\"newText\":\"b\"}]","dryRun":null,"line":null}`, plainEdit},
	{"edit_file", `{"path":"f","edits":["{\"old\":\"a\",\"new\":\"b\"}"],"file":"f"}`, plainEdit},
	{"edit_file", params.Quote(plainEdit), plainEdit},
	{"edit_file", `{"path":"f","dry_run":" True","edits":[{"old":"a","new":"","line":"3","replace-all":"false"}]}`, `{"path":"f","edits":[{"oldText":"a","newText":"","replaceAll":false,"line":3}],"dryRun":true}`},
	{"edit_file", `{"path":"f","old":"\ud83d\ude00 \ufffd \\ud800","new":"b"}`, `{"path":"f","edits":[{"oldText":"😀 ` + "\ufffd" + ` \\ud800","newText":"b"}]}`},
	{"edit_file", `{"path":"f","edits":[{"oldText":"a","newText":null,"after":"b"}]}`, `{"path":"f","edits":[{"oldText":"a","after":"b"}]}`},
	{"write_file", `{"path":"f","content":null}`, `content is missing`},
	{"edit_file", `{"path":"f","old":"a","new":"b","dryrun_mode":true}`, `Did you mean dryRun?`},
	{"edit_file", `{"path":"f","file":"g","old":"a","new":"b"}`, `both mean path`},
	{"edit_file", `{"path":"f","edits":[],"replaceAll":true}`, `replaceAll belongs inside`},
	{"edit_file", `{"path":"f","old":"a","new":"\ud800"}`, `half of a surrogate pair`},
	{"edit_file", `{"path":"f","edits":"[{\"old\":\"a\",\"new\":\"\ud800\"}]"}`, `must be a JSON object`},
	{"edit_file", "{\"path\":\"f\",\"old\":\"a\",\"new\":\"\xff\"}", `invalid UTF-8`},
	{"edit_file", `{"path":"f","old":"a","new":5}`, `must be a string, not 5`},
	{"edit_file", `{"path":"f","old":"a","new":"b","dryRun":"maybe"}`, `must be true or false`},
	{"edit_file", `{"path":"f","old":"a","new":"b","dryRun":"false` + strings.Repeat(" ", 50) + `or true"}`, `must be true or false`},
	{"edit_file", `{"edits":[{"file":"f","symbol":"a"},{"path":"g"}]}`, `{"path":"f","edits":[{"symbol":"a","path":"f"},{"path":"g"}]}`},
	{"edit_file", `{"edits":[{"path":"f"},{}]}`, `path is missing`},
	{"edit_file", `[]`, `the arguments must be a JSON object`},
	{"edit_file", ``, `path is missing`},
	{"read_file", `{"path":"f","limit":2.0,"offset":"1e2"}`, `{"path":"f","offset":100,"limit":2}`},
	{"read_file", `{"path":"f","limit":0}`, `a whole number from 1`},
	{"read_file", `{"path":"f","limit":1.5}`, `a whole number`},
	{"read_file", `{"path":"f","limit":"NaN"}`, `a whole number`},
	{"write_file", `{"path":"f","text":"[1]","if_exists":"Append"}`, `{"path":"f","content":"[1]","ifExists":"append"}`},
	{"write_file", `{"path":"f","content":"","ifExists":"skip"}`, `one of overwrite, fail, append`},
	{"find_files_by_extension", `{"dir":".","ext":"go","exclude":"[0]"}`, `{"path":".","extension":"go","excludePatterns":["[0]"]}`},
	{"find_files_by_extension", `{"dir":".","ext":"go","exclude":"[\"a\",\"b\"]"}`, `{"path":".","extension":"go","excludePatterns":["a","b"]}`},
}

var nativeTools, officialTools = full.Profile().Tools, official.Tools()

func named(all []*tools.Tool, name string) *tools.Tool {
	return all[slices.Index(tools.Names(all), name)]
}

func TestRepair(t *testing.T) {
	for _, c := range repairCases {
		tool := named(nativeTools, c.tool)
		args, err := tool.Reader().Read([]byte(c.sent))
		if got := canonical(tool.Params, args); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot  %s, %v\nwant %s", c.sent, got, err, c.want)
		}
	}
}

func TestLenientRepairIgnoresWhatItDoesNotNeed(t *testing.T) {
	tool := named(officialTools, "edit_file")
	for _, sent := range []string{
		`{"path":"f","file":"other","preview":true,"old":"x","edits":[{"oldText":"a","newText":"b","new":"c","replaceAll":true}]}`,
		`{"file_path":"f","old_string":"a","new_string":"b","why":"tidy"}`,
	} {
		if args, err := tool.Reader().Read([]byte(sent)); err != nil || canonical(tool.Params, args) != plainEdit {
			t.Errorf("%s: got %s, %v", sent, canonical(tool.Params, args), err)
		}
	}
}

func TestRepairBoundsLists(t *testing.T) {
	_, err := named(officialTools, "read_multiple_files").Reader().Read([]byte(`{"paths":[` + strings.Repeat(`"",`, params.MaxListItems) + `""]}`))
	if !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

// A synonym that fits two arguments of one tool would be a guess.
func TestSynonymsHaveOneMeaningInEachTool(t *testing.T) {
	for _, tool := range slices.Concat(nativeTools, officialTools) {
		for _, group := range params.Synonyms {
			meanings := slices.DeleteFunc(tool.Params.Names(), func(name string) bool {
				return !slices.ContainsFunc(strings.Fields(group), func(key string) bool { return params.SameName(name, key) })
			})
			if len(meanings) > 1 {
				t.Errorf("%s: %q are synonyms", tool.Name, meanings)
			}
		}
	}
}

// FuzzRepair wants a short coded error, or arguments that mean the same when they are sent back plainly.
func FuzzRepair(f *testing.F) {
	for _, c := range repairCases {
		f.Add([]byte(c.sent))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, tool := range slices.Concat(nativeTools, officialTools) {
			args, err := tool.Reader().Read(raw)
			if err != nil {
				if !fault.Is(err, fault.InvalidArgument) && !fault.Is(err, fault.TooLarge) || len(err.Error()) > 1000 {
					t.Fatalf("%s: %v", tool.Name, err)
				}
				continue
			}
			plain := canonical(tool.Params, args)
			if again, err := tool.Reader().Read([]byte(plain)); err != nil || canonical(tool.Params, again) != plain || !utf8.ValidString(plain) {
				t.Fatalf("%s: %s gives %v, %v", tool.Name, plain, again, err)
			}
		}
	})
}
