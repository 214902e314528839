package notebook

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/text"
)

// Output is something that running a cell gave.
type Output struct {
	// Kind is "stdout", "stderr", "error" or "result".
	Kind string
	// Text is its plain text, without colours. Of an error it is the name and the message.
	Text string
	// Media names its other forms, such as "image/png".
	Media []string
}

// Outputs returns the cell's stored outputs.
func (c *Cell) Outputs() []Output {
	var outputs []Output
	for v := range c.outputs.items() {
		members := v.object()
		var output Output
		switch members["output_type"].text() {
		case "stream":
			output = Output{Kind: members["name"].text(), Text: members["text"].text()}
		case "error":
			output = Output{Kind: "error", Text: members["ename"].text() + ": " + members["evalue"].text()}
		default:
			data := members["data"].object()
			output = Output{Kind: "result", Text: data["text/plain"].text()}
			delete(data, "text/plain")
			output.Media = slices.Sorted(maps.Keys(data))
		}
		output.Text = asDisplayed(output.Text)
		outputs = append(outputs, output)
	}
	return outputs
}

var terminalCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })

// asDisplayed drops colours, and keeps only the last state of a line that was drawn again and again, as a progress bar is.
func asDisplayed(output string) string {
	var out strings.Builder
	for line := range strings.Lines(terminalCode().ReplaceAllString(output, "")) {
		line = strings.TrimRight(line, text.CRLF)
		out.WriteString(line[strings.LastIndex(line, text.CR)+1:])
		out.WriteString(text.LF)
	}
	return out.String()
}
