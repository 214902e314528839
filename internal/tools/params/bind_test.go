package params

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

type shared struct {
	Path string `arg:"path"`
}

type sample struct {
	shared
	Fuzzy *bool    `arg:"fuzzy"`
	Exact *bool    `arg:"exact"`
	Shift int      `arg:"shift"`
	Globs []string `arg:"glob"`
	Range []int    `arg:"range"`
	Edits []shared `arg:"edits"`
}

var sampleParams = List{
	String("path", ""), Bool("fuzzy", ""), Bool("exact", ""), Integer("shift", ""), Strings("glob", ""), Integers("range", ""), Objects("edits", "", String("path", "")),
}

func TestBind(t *testing.T) {
	object, err := Reader{Params: sampleParams}.Read([]byte(`{"file":"f","fuzzy":false,"shift":-2,"glob":"a","range":"[1,-1]","edits":[{},{"path":"g"}]}`))
	want := sample{shared{"f"}, new(false), nil, -2, []string{"a"}, []int{1, -1}, []shared{{}, {"g"}}}
	if got := Bind[sample](object); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCheckFindsEachDisagreement(t *testing.T) {
	if err := sampleParams.Check(reflect.TypeFor[sample]()); err != nil {
		t.Error(err)
	}
	for want, list := range map[string]List{
		`tag "path" names no param`:  {String("paht", "")},
		"0 fields for the param dry": {String("path", ""), Bool("dry", "")},
		"its field is a string":      {Bool("path", "")},
	} {
		if err := list.Check(reflect.TypeFor[shared]()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	wrongInside := slices.Clone(sampleParams)
	wrongInside[6] = Objects("edits", "", Natural("path", ""))
	if wrongInside.Check(reflect.TypeFor[sample]()) == nil {
		t.Error("the objects of a list are not checked")
	}
}

func TestOnlyANearNameIsSuggested(t *testing.T) {
	names := []string{"path", "pattern", "word", "glob", "dryRun", "maxResults", "maxDepth", "apply_patch", "read_file", "in"}
	for sent, want := range map[string]string{
		"pth": "path", "paht": "path", "patern": "pattern", "dryrun_mode": "dryRun", "max_result": "maxResults", "patch": "path", "read": "read_file",
		"-A": "", "-n": "", "": "", "mode": "", "exclude_pattern": "", "keyword": "", "max": "", "invert": "", "pages": "",
	} {
		if got, _ := Nearest(names, sent); got != want {
			t.Errorf("%q: got %q, want %q", sent, got, want)
		}
	}
}
