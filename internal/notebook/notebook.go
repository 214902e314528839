// Package notebook reads a Jupyter notebook as the sources of its cells, and turns edits of those
// into edits of its JSON that leave every other byte. It does no I/O.
//
// [Notebook.Text] holds all the sources, each line at the number that it has in the file, so that a
// line number means the same to every operation:
//
//	    the file                  Text
//	 8     "outputs": [],         ⋮
//	 9     "source": [            ⋮
//	10      "r = int(\"2\")\n",   r = int("2")
//	11      "r"                   r
//	12     ]                      ⋮
//
// Where the file has several lines of source on one line, as minified JSON does, Text runs ahead of it.
package notebook

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"sort"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/text"
)

// Filler is a line of Text that stands for JSON. It is not blank, so that no match runs from one cell into the next.
const Filler = "⋮"

// Notebook is a notebook of format 4.
type Notebook struct {
	Cells []Cell
	// Text is the sources, with at least one Filler line before and after each.
	Text string
	// Language is that of the code cells, in lower case, such as "python". It is "python" if the notebook does not say.
	Language string

	json            string
	escapesNonASCII func() bool
}

// Cell is one cell. Its Number counts from 1.
type Cell struct {
	Number int
	// ID is empty before format 4.5. Kind is "code", "markdown" or "raw".
	ID, Kind string
	Source   string
	// Text[Start:End] is Source, with a line ending if it has none at its end.
	Start, End int
	// FirstLine and LastLine are the lines of Text that Source has. An empty cell has one.
	FirstLine, LastLine int

	whole       value
	source      source
	outputs     value
	attachments value
}

// HasExtension reports whether a file's name says that it is a notebook.
func HasExtension(name string) bool { return strings.EqualFold(filepath.Ext(name), ".ipynb") }

// CheckJSON returns the first syntax error of a notebook's JSON, and its line. NaN and Infinity are
// none: Python writes them into outputs, and Jupyter reads them.
func CheckJSON(content string) (line int, err error) {
	if json.Valid([]byte(content)) {
		return 0, nil
	}
	asNumbers := strings.NewReplacer("NaN", "0.0", "Infinity", "0.000000").Replace(content)
	err = json.Unmarshal([]byte(asNumbers), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = text.CountLines(content[:syntax.Offset])
	}
	return line, err
}

// Parse reads a notebook's JSON, which has no BOM. ok is false for anything else, such as a notebook
// with a merge conflict in it, or one of format 3. That is then plain text.
func Parse(content string) (n *Notebook, ok bool) {
	if _, err := CheckJSON(content); err != nil {
		return nil, false
	}
	top := valueAt(content, 0).object()
	if !top["cells"].isArray() {
		return nil, false
	}
	n = &Notebook{json: content, Language: language(top["metadata"].object())}
	n.escapesNonASCII = sync.OnceValue(func() bool { return escapesNonASCII(content) })
	for v := range top["cells"].items() {
		members := v.object()
		stored, ok := readSource(members["source"])
		if !ok {
			return nil, false
		}
		n.Cells = append(n.Cells, Cell{
			Number: len(n.Cells) + 1, ID: members["id"].text(), Kind: members["cell_type"].text(),
			Source: members["source"].text(), whole: v, source: stored, outputs: members["outputs"], attachments: members["attachments"],
		})
	}
	n.layOut()
	return n, true
}

func language(metadata map[string]value) string {
	return strings.ToLower(cmp.Or(metadata["language_info"].object()["name"].text(), metadata["kernelspec"].object()["language"].text(), "python"))
}

// layOut makes Text, and gives each cell its place in it.
func (n *Notebook) layOut() {
	var out strings.Builder
	written := 0              // lines of Text
	fileLine, counted := 1, 0 // the line of the file at the offset counted
	for i := range n.Cells {
		cell := &n.Cells[i]
		start := cell.source.firstOffset()
		fileLine += text.CountEndings(n.json[counted:start]).Total()
		counted = start

		cell.FirstLine = max(fileLine, written+2)
		out.WriteString(strings.Repeat(Filler+text.LF, cell.FirstLine-1-written))
		lines := cell.Source + cell.addedEnding()
		cell.Start = out.Len()
		out.WriteString(lines)
		cell.End = out.Len()
		cell.LastLine = cell.FirstLine + text.CountLines(lines) - 1
		written = cell.LastLine
	}
	out.WriteString(Filler + text.LF)
	n.Text = out.String()
}

// addedEnding returns the line ending that Text has after Source. Jupyter stores none after a cell's last line.
func (c *Cell) addedEnding() string {
	switch {
	case strings.HasSuffix(c.Source, text.LF):
		return ""
	case strings.HasSuffix(c.Source, text.CR):
		return text.CRLF // an LF would fuse with the CR
	}
	return text.EndingAt(c.Source, len(c.Source))
}

// CellAt returns the cell that holds an offset in Text or ends there, or nil.
func (n *Notebook) CellAt(offset int) *Cell {
	i := sort.Search(len(n.Cells), func(i int) bool { return n.Cells[i].End >= offset })
	if i == len(n.Cells) || n.Cells[i].Start > offset {
		return nil
	}
	return &n.Cells[i]
}

// CellOnLine returns the cell that has a line of Text, or nil if that is Filler.
func (n *Notebook) CellOnLine(line int) *Cell {
	i := sort.Search(len(n.Cells), func(i int) bool { return n.Cells[i].LastLine >= line })
	if i == len(n.Cells) || n.Cells[i].FirstLine > line {
		return nil
	}
	return &n.Cells[i]
}

// Span is the bytes in [Start, End).
type Span struct{ Start, End int }

// ImageData returns where Source has base64 data of its own, as in "![plot](data:image/png;base64,iVBO…)".
// A search for words should not look there.
func (c *Cell) ImageData() []Span {
	const mark, digits = ";base64,", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	var spans []Span
	for at := 0; ; {
		next := strings.Index(c.Source[at:], mark)
		if next < 0 {
			return spans
		}
		start := at + next + len(mark)
		at = len(c.Source) - len(strings.TrimLeft(c.Source[start:], digits))
		if at > start {
			spans = append(spans, Span{start, at})
		}
	}
}
