// Package indent decides how the lines of an edit are indented in a file.
package indent

import (
	"strings"

	"github.com/filewright/filewright/internal/lang"
)

// Unit returns one level of indentation around an offset of content, such as "\t" or "  ".
func Unit(content string, offset int, language *lang.Language) string {
	previous := 0
	for line := range strings.Lines(content[max(0, offset-8192):]) {
		depth := len(line) - len(strings.TrimLeft(line, " "))
		switch {
		case strings.TrimSpace(line) == "":
			continue
		case line[0] == '\t':
			return "\t"
		case depth == previous+2 || depth == previous+4:
			return line[:depth-previous]
		}
		previous = depth
	}
	if language.Tabs {
		return "\t"
	}
	return "    "
}
