package profiles_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools/params"
)

var updateReference = flag.Bool("update", false, "rewrite the generated part of docs/tools.md")

const generatedMark = "<!-- The rest is generated from internal/tools: go test ./internal/tools/profiles -update -->\n"

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../../docs/tools.md"
	page, err := os.ReadFile(path)
	fixture.Must(t, err)
	written, _, _ := strings.Cut(string(page), generatedMark)
	var want strings.Builder
	want.WriteString(written + generatedMark)
	for _, tool := range fullProfile.Tools {
		fmt.Fprintf(&want, "\n## %s\n\n%s\n\n| Argument | Type | |\n|---|---|---|\n", tool.Name, escapeMarkdown(tool.Description))
		writeParamRows(&want, "", tool.Params)
		fmt.Fprintf(&want, "\n**Returns:** %s\n", tool.Returns)
	}
	if *updateReference {
		fixture.Must(t, os.WriteFile(path, []byte(want.String()), 0o644))
	} else if string(page) != want.String() {
		t.Error("docs/tools.md is out of date; run go test ./internal/tools/profiles -update")
	}
}

func escapeMarkdown(s string) string { return strings.ReplaceAll(s, "*", `\*`) }

func writeParamRows(out *strings.Builder, prefix string, list params.List) {
	for _, p := range list.Listed() {
		kind := string(p.Type)
		if p.Enum != nil {
			kind = "`" + strings.Join(p.Enum, "`, `") + "`"
		}
		if p.Required {
			kind += ", required"
		}
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, p.Name, kind, escapeMarkdown(p.Doc))
		writeParamRows(out, p.Name+"[].", p.Items)
	}
}
