package configfile

import (
	"strings"
	"testing"
)

var testKey, testValue = Key{"servers", "ours", "args"}, Strings("serve", `C:\a "b"`)

const testArgs = `["serve", "C:\\a \"b\""]`

// layouts are sources, each with what it is once the test key is set. @ stands for the value.
var layouts = []struct {
	name          string
	format        Format
	before, after string
	// irreversible is set where the new text hides how an empty place was written.
	irreversible bool
}{
	{"no value", JSON, "// mine", "// mine\n{\n  \"servers\": {\n    \"ours\": {\n      \"args\": @\n    }\n  }\n}\n", true},
	{"an empty object", JSON, "{\r\n\t\"servers\": {}\r\n}", "{\r\n\t\"servers\": {\r\n\t\t\"ours\": {\r\n\t\t\t\"args\": @\r\n\t\t}\r\n\t}\r\n}", false},
	{"only a comment inside", JSON, "{\n \"servers\": { // none \n }\n}", "{\n \"servers\": { // none \n  \"ours\": {\n   \"args\": @\n  }\n }\n}", false},
	{"a comment after the last", JSON, "{\"servers\": {\n  \"a\": 1 // one\n\n}}", "{\"servers\": {\n  \"a\": 1, // one\n  \"ours\": {\n    \"args\": @\n  }\n\n}}", false},
	{"a trailing comma", JSON, "{\"servers\": {\n  \"a\": 1,\n}}", "{\"servers\": {\n  \"a\": 1,\n  \"ours\": {\n    \"args\": @\n  },\n}}", false},
	{"a brace on the last line", JSON, "{\"servers\": {\n  \"a\": 1 }}", "{\"servers\": {\n  \"a\": 1,\n  \"ours\": {\n    \"args\": @\n  } }}", true},
	{"one line", JSON, `{"n":1e999,"servers":{"a":null/*x*/}}`, `{"n":1e999,"servers":{"a":null, "ours": {"args": @}/*x*/}}`, false},
	{"a name twice", JSON, `{"servers":1,"s\u0065rvers":{"a":1}}`, `{"servers":1,"s\u0065rvers":{"a":1, "ours": {"args": @}}}`, false},
	{"an old value", JSON, `{"servers":{"ours":{"args":/*a*/[1]/*b*/}}}`, `{"servers":{"ours":{"args":/*a*/@/*b*/}}}`, true},

	{"empty", TOML, "", "[servers.ours]\nargs = @\n", false},
	{"no last ending", TOML, "a = nan\r\nb = 1979-05-27T07:32:00+01:00 # c", "a = nan\r\nb = 1979-05-27T07:32:00+01:00 # c\r\n\r\n[servers.ours]\r\nargs = @", false},
	{"a header in a string", TOML, "a = '''\n[servers.ours]\n'''\n", "a = '''\n[servers.ours]\n'''\n\n[servers.ours]\nargs = @\n", false},
	{"a dotted neighbour", TOML, "servers.a.b = 1\n", "servers.a.b = 1\n\n[servers.ours]\nargs = @\n", false},
	{"inline", TOML, "servers = { a = { b = 1 } } # c\n", "servers = { a = { b = 1 }, ours.args = @ } # c\n", false},
	{"inline and empty", TOML, "servers = {}\n", "servers = {ours.args = @}\n", false},
	{"its own header", TOML, "[ servers.'ours' ]\n  a = [\n1] # b\n\n[servers.ours.env]\n", "[ servers.'ours' ]\n  a = [\n1] # b\n  args = @\n\n[servers.ours.env]\n", true},
	{"dotted", TOML, "[servers]\nours.a = 1\nb = 2\n", "[servers]\nours.a = 1\nours.args = @\nb = 2\n", true},
	{"an old value", TOML, "[servers.ours]\nargs  =  [\n'x',\n] # c\n", "[servers.ours]\nargs  =  @ # c\n", true},
}

func parse(t *testing.T, format Format, source string) *Document {
	t.Helper()
	doc, err := Parse(format, source)
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return doc
}

func TestSetFollowsTheLayoutAndDeleteTakesItBack(t *testing.T) {
	for _, c := range layouts {
		doc := parse(t, c.format, c.before)
		if err := doc.Set(testKey, testValue); err != nil || doc.Text() != strings.ReplaceAll(c.after, "@", testArgs) {
			t.Errorf("%s: set gives %q, %v", c.name, doc.Text(), err)
		}
		err := doc.Delete(testKey.Parent())
		if err != nil || doc.Root().At(testKey.Parent()...).Exists() || !c.irreversible && doc.Text() != c.before {
			t.Errorf("%s: delete gives %q, %v", c.name, doc.Text(), err)
		}
	}
}

func TestDeleteLeavesTheNeighbours(t *testing.T) {
	for _, c := range []struct {
		format        Format
		before, after string
	}{
		{JSON, "{\n  // above\n  \"x\": {}, // beside\n  \"a\": 1\n}", "{\n  // above\n  // beside\n  \"a\": 1\n}"},
		{JSON, `{"x": 1, "a": 1, "x": 2, "b": 2}`, `{"a": 1, "b": 2}`},
		{JSON, "{\"a\": 1, // a\n \"x\": 2}", "{\"a\": 1 // a\n }"},
		{TOML, "a = 1\n\n[x]\nb = 1\n\n# about c\n[c]\n\n[x.env]\nd = {e = 1}\n[[x.list]]\n", "a = 1\n\n# about c\n[c]\n"},
		{TOML, "x.a = 1\nxx = 2\n\"x\".b = 3\n", "xx = 2\n"},
	} {
		doc := parse(t, c.format, c.before)
		if err := doc.Delete(Key{"x"}); err != nil || doc.Text() != c.after {
			t.Errorf("%q gives %q, %v", c.before, doc.Text(), err)
		}
	}
}

func TestWhatCannotBeEditedIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"{\n\"a\": 1 2}": "line 2, column 8", "[]": "not a JSON object", `{"a":`: "unexpected EOF", "/* open": "comment", strings.Repeat("[", 1<<20): "brackets",
	} {
		if _, err := Parse(JSON, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", source, err, want)
		}
	}
	if _, err := Parse(TOML, "a = 1\nb = "); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
	for source, format := range map[string]Format{`{"servers": null}`: JSON, `{"servers": []}`: JSON, "[[servers]]\n": TOML, "[servers.ours.args]\n": TOML} {
		doc := parse(t, format, source)
		if err := doc.Set(testKey, testValue); err == nil || doc.Text() != source {
			t.Errorf("%q became %q, %v", source, doc.Text(), err)
		}
	}
}

// FuzzEdit wants every source that parses, and has room for the key, to take it and to give it up again.
func FuzzEdit(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.before, c.format == TOML)
	}
	f.Fuzz(func(t *testing.T, source string, isTOML bool) {
		format := map[bool]Format{false: JSON, true: TOML}[isTOML]
		doc, err := Parse(format, source)
		if err != nil {
			return
		}
		servers := doc.Root().At("servers")
		hasRoom := !servers.Exists() || servers.IsTable() && !servers.At("ours").Exists()
		if err := doc.Set(testKey, testValue); err != nil && hasRoom {
			t.Fatal(err)
		}
		if err := doc.Delete(testKey.Parent()); err != nil && hasRoom {
			t.Fatalf("%v: %q", err, doc.Text())
		}
	})
}
