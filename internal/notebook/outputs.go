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

// ImagesInText returns the ImageData of all cells, as places in Text.
func (n *Notebook) ImagesInText() []Span {
	var spans []Span
	for i := range n.Cells {
		cell := &n.Cells[i]
		for _, data := range cell.ImageData() {
			spans = append(spans, Span{cell.Start + data.Start, cell.Start + data.End})
		}
	}
	return spans
}

// ImagesInJSON returns where the JSON has the base64 data of outputs and attachments.
func (n *Notebook) ImagesInJSON() []Span {
	var spans []Span
	add := func(forms value) {
		for mediaType, data := range forms.object() {
			if strings.HasPrefix(mediaType, "image/") && mediaType != "image/svg+xml" || mediaType == "application/pdf" {
				spans = append(spans, Span{data.start, data.end})
			}
		}
	}
	for _, cell := range n.Cells {
		for output := range cell.outputs.items() {
			add(output.object()["data"])
		}
		for _, attachment := range cell.attachments.object() {
			add(attachment)
		}
	}
	return spans
}
