package profiles_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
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
		fmt.Fprintf(&want, "\n## %s\n\n%s\n\n", tool.Name, escapeMarkdown(tool.Description))
		writeParams(&want, "", tool.Params)
		fmt.Fprintf(&want, "\n**Returns:** %s\n", tool.Returns)
	}
	if *updateReference {
		fixture.Must(t, os.WriteFile(path, []byte(want.String()), 0o644))
	} else if string(page) != want.String() {
		t.Error("docs/tools.md is out of date; run go test ./internal/tools/profiles -update")
	}
}

func escapeMarkdown(s string) string { return strings.ReplaceAll(s, "*", `\*`) }

// writeParams writes an item for each param. Those of one type that have no description share an item.
func writeParams(out *strings.Builder, indent string, list params.List) {
	for list = list.Listed(); len(list) > 0; {
		first := list[0]
		var names []string
		list = slices.DeleteFunc(list, func(p params.Param) bool {
			shares := p.Name == first.Name || p.Doc+first.Doc == "" && kindOf(p) == kindOf(first)
			if shares {
				names = append(names, "`"+p.Name+"`")
			}
			return shares
		})
		fmt.Fprintf(out, "%s- %s (%s)%s\n", indent, strings.Join(names, ", "), kindOf(first), tools.Prefixed(": ", escapeMarkdown(first.Doc)))
		writeParams(out, indent+"  ", first.Items)
	}
}

func kindOf(p params.Param) string {
	kind := string(p.Type)
	if p.Enum != nil {
		kind = "`" + strings.Join(p.Enum, "`, `") + "`"
	}
	if p.Required {
		kind += ", required"
	}
	return kind
}
