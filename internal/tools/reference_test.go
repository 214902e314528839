package tools

import (
	goflag "flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

var updateReference = goflag.Bool("update", false, "rewrite the generated part of docs/tools.md")

const generatedMark = "<!-- The rest is generated from internal/tools: go test ./internal/tools -update -->\n"

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/tools.md"
	page, err := os.ReadFile(path)
	fixture.Must(t, err)
	written, _, _ := strings.Cut(string(page), generatedMark)
	var want strings.Builder
	want.WriteString(written + generatedMark)
	for _, tool := range Native() {
		fmt.Fprintf(&want, "\n## %s\n\n%s\n\n| Argument | Type | |\n|---|---|---|\n", tool.Name, escapeMarkdown(tool.Description))
		writeParamRows(&want, "", tool.params)
		fmt.Fprintf(&want, "\n**Returns:** %s\n", tool.returns)
	}
	if *updateReference {
		fixture.Must(t, os.WriteFile(path, []byte(want.String()), 0o644))
	} else if string(page) != want.String() {
		t.Error("docs/tools.md is out of date; run go test ./internal/tools -update")
	}
}

func escapeMarkdown(s string) string { return strings.ReplaceAll(s, "*", `\*`) }

func writeParamRows(out *strings.Builder, prefix string, params []param) {
	for _, p := range params {
		kind := string(p.kind)
		if p.enum != nil {
			kind = "`" + strings.Join(p.enum, "`, `") + "`"
		}
		if p.required {
			kind += ", required"
		}
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, p.name, kind, escapeMarkdown(p.doc))
		writeParamRows(out, p.name+"[].", p.items)
	}
}
