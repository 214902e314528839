package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

// expectGolden compares a generated text with its file, which -update rewrites.
func expectGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		fixture.Must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	fixture.Must(t, err)
	if got != string(want) {
		t.Errorf("%s is out of date; run go test ./cmd/filewright -update and look at the diff", path)
	}
}

func TestToolList(t *testing.T) {
	message, err := serve(t, fixture.Dir(t, nil)).Request("tools/list", object{})
	fixture.Must(t, err)
	if size := len(message.Result); size > 12_000-64 {
		t.Errorf("the list has %d bytes", size)
	}
	for _, keyword := range []string{"$schema", "$ref", "anyOf", "oneOf", "const", "default", "format", "additionalProperties"} {
		if bytes.Contains(message.Result, []byte(`"`+keyword+`":`)) {
			t.Errorf("some clients reject a list with %s", keyword)
		}
	}
	var indented bytes.Buffer
	fixture.Must(t, json.Indent(&indented, message.Result, "", "  "))
	expectGolden(t, "testdata/tools.json", indented.String()+"\n")
}

func TestEverySettingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	fixture.Must(t, err)
	help, err := process(t, "serve", "--help").Output()
	fixture.Must(t, err)
	_, flags, _ := strings.Cut(string(help), "Flags:")
	for line := range strings.Lines(flags) {
		if words := strings.Fields(line); len(words) > 0 && strings.HasPrefix(words[0], "--") && !bytes.Contains(page, []byte("`"+words[0])) {
			t.Errorf("docs/configuration.md lacks %s", words[0])
		}
	}
}
