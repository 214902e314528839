package tools

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
)

// canonical writes arguments as a caller who makes no slip would.
func canonical(params []param, args arguments) string {
	var fields []string
	for _, p := range params {
		v, sent := args[p.name]
		if !sent {
			continue
		}
		var items []string
		for _, object := range v.objects {
			items = append(items, canonical(p.items, object))
		}
		for _, s := range v.texts {
			items = append(items, quote(s))
		}
		number, _ := json.Marshal(v.number)
		on, _ := json.Marshal(v.on)
		forms := map[valueType]string{stringType: quote(v.text), integerType: string(number), booleanType: string(on), arrayType: "[" + strings.Join(items, ",") + "]"}
		fields = append(fields, quote(p.name)+":"+forms[p.kind])
	}
	return "{" + strings.Join(fields, ",") + "}"
}

const plainEdit = `{"path":"f","edits":[{"oldText":"a","newText":"b"}]}`

// repairCases want canonical JSON, or a part of the error.
var repairCases = []struct {
	tool       func() *Tool
	sent, want string
}{
	{editFile, plainEdit, plainEdit},
	{editFile, `{"file_path":"f","old_string":"a","new_string":"b"}`, plainEdit},
	{editFile, `{"filePath":"f","edits":{"old_str":"a","NEW":"b"}}`, plainEdit},
	{editFile, `{"path":"f","edits":"[{\"oldText\":\"a\",\"newText\":\"b\"}]","dryRun":null,"line":null}`, plainEdit},
	{editFile, `{"path":"f","edits":["{\"old\":\"a\",\"new\":\"b\"}"],"file":"f"}`, plainEdit},
	{editFile, quote(plainEdit), plainEdit},
	{editFile, `{"path":"f","dry_run":" True","edits":[{"old":"a","new":"","line":"3","replace-all":"false"}]}`, `{"path":"f","edits":[{"oldText":"a","newText":"","replaceAll":false,"line":3}],"dryRun":true}`},
	{editFile, `{"path":"f","old":"\ud83d\ude00 \ufffd \\ud800","new":"b"}`, `{"path":"f","edits":[{"oldText":"😀 ` + "\ufffd" + ` \\ud800","newText":"b"}]}`},
	{editFile, `{"path":"f","edits":[{"oldText":"a"}]}`, `edits[0].newText is missing. Send it as a string. To delete`},
	{editFile, `{"path":"f","edits":[{"oldText":"a","newText":null}]}`, `newText is missing`},
	{editFile, `{"path":"f","old":"a","new":"b","dryrun_mode":true}`, `Did you mean dryRun?`},
	{editFile, `{"path":"f","file":"g","old":"a","new":"b"}`, `both mean path`},
	{editFile, `{"path":"f","edits":[],"replaceAll":true}`, `replaceAll belongs inside`},
	{editFile, `{"path":"f","old":"a","new":"\ud800"}`, `half of a surrogate pair`},
	{editFile, `{"path":"f","edits":"[{\"old\":\"a\",\"new\":\"\ud800\"}]"}`, `must be a JSON object`},
	{editFile, "{\"path\":\"f\",\"old\":\"a\",\"new\":\"\xff\"}", `invalid UTF-8`},
	{editFile, `{"path":"f","old":"a","new":5}`, `must be a string, not 5`},
	{editFile, `{"path":"f","old":"a","new":"b","dryRun":"maybe"}`, `must be true or false`},
	{editFile, `{"path":"f","old":"a","new":"b","dryRun":"false` + strings.Repeat(" ", 50) + `or true"}`, `must be true or false`},
	{editFile, `[]`, `the arguments must be a JSON object`},
	{editFile, ``, `path is missing`},
	{readFile, `{"path":"f","limit":2.0,"offset":"1e2"}`, `{"path":"f","offset":100,"limit":2}`},
	{readFile, `{"path":"f","limit":0}`, `a whole number from 1`},
	{readFile, `{"path":"f","limit":1.5}`, `a whole number`},
	{readFile, `{"path":"f","limit":"NaN"}`, `a whole number`},
	{writeFile, `{"path":"f","text":"[1]","if_exists":"Append"}`, `{"path":"f","content":"[1]","ifExists":"append"}`},
	{writeFile, `{"path":"f","content":"","ifExists":"skip"}`, `one of overwrite, fail, append`},
	{findFilesByExtension, `{"dir":".","ext":"go","exclude":"[0]"}`, `{"path":".","extension":"go","excludePatterns":["[0]"]}`},
	{findFilesByExtension, `{"dir":".","ext":"go","exclude":"[\"a\",\"b\"]"}`, `{"path":".","extension":"go","excludePatterns":["a","b"]}`},
}

func TestRepair(t *testing.T) {
	for _, c := range repairCases {
		params := c.tool().params
		args, err := repairer{}.repair(params, json.RawMessage(c.sent))
		if err == nil && canonical(params, args) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot  %s, %v\nwant %s", c.sent, canonical(params, args), err, c.want)
		}
	}
}

func TestLenientRepairIgnoresWhatItDoesNotNeed(t *testing.T) {
	params := officialEditFile().params
	for _, sent := range []string{
		`{"path":"f","file":"other","preview":true,"old":"x","edits":[{"oldText":"a","newText":"b","new":"c","replaceAll":true}]}`,
		`{"file_path":"f","old_string":"a","new_string":"b","why":"tidy"}`,
	} {
		if args, err := (repairer{lenient: true}).repair(params, json.RawMessage(sent)); err != nil || canonical(params, args) != plainEdit {
			t.Errorf("%s: got %s, %v", sent, canonical(params, args), err)
		}
	}
}

func TestRepairBoundsLists(t *testing.T) {
	_, err := repairer{}.repair(readMultipleFiles().params, json.RawMessage(`{"paths":`+quoteAll(make([]string, maxListItems+1))+`}`))
	if !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

// A synonym that fits two arguments of one tool would be a guess.
func TestSynonymsHaveOneMeaningInEachTool(t *testing.T) {
	for _, tool := range slices.Concat(Native(), Official()) {
		for _, group := range synonyms {
			meanings := map[string]bool{}
			for _, p := range tool.params {
				if slices.Contains(strings.Fields(group), nameKey(p.name)) {
					meanings[p.name] = true
				}
			}
			if len(meanings) > 1 {
				t.Errorf("%s: %q are synonyms", tool.Name, slices.Sorted(maps.Keys(meanings)))
			}
		}
	}
}

// FuzzRepair wants a short coded error, or arguments that mean the same when they are sent back plainly.
func FuzzRepair(f *testing.F) {
	for _, c := range repairCases {
		f.Add([]byte(c.sent))
	}
	all := slices.Concat(Native(), Official())
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, tool := range all {
			r := repairer{lenient: tool.official}
			args, err := r.repair(tool.params, raw)
			if err != nil {
				if !fault.Is(err, fault.InvalidArgument) && !fault.Is(err, fault.TooLarge) || len(err.Error()) > 1000 {
					t.Fatalf("%s: %v", tool.Name, err)
				}
				continue
			}
			plain := canonical(tool.params, args)
			if again, err := r.repair(tool.params, json.RawMessage(plain)); err != nil || !reflect.DeepEqual(again, args) || !utf8.ValidString(plain) {
				t.Fatalf("%s: %s gives %v, %v", tool.Name, plain, again, err)
			}
		}
	})
}
