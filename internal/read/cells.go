package read

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/notebook"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// What is shown of the outputs of one cell.
const (
	outputsShown    = 3
	outputLines     = 5
	outputLineBytes = 160
)

// readCells shows a notebook as its cells. ok is false if the file is none, and is to be shown as lines.
func (f *File) readCells(req Request, page *Page) (ok bool, err error) {
	if !notebook.HasExtension(f.path.Name()) || f.sum == nil {
		return false, nil
	}
	var raw strings.Builder
	if _, err := io.Copy(&raw, f.hashed()); err != nil {
		return false, err
	}
	doc, err := text.Decode(f.path.String(), raw.String(), req.Encoding)
	if err != nil {
		return false, err
	}
	book, ok := notebook.Parse(doc.Text)
	if !ok || len(book.Cells) == 0 || !doc.Encoding.Known() {
		f.sum.Reset()
		return false, nil
	}
	var rows []Line
	for i := range book.Cells {
		rows = appendCell(rows, &book.Cells[i])
	}
	page.Encoding, page.TotalLines = doc.Encoding.String(), rows[len(rows)-1].Number
	page.Lines, page.More = selectRows(rows, req)
	page.Notes = append(page.Notes, wording.Say("A notebook of %s. Edit their text as it is shown here; rows without a number are not part of it.", text.Count(len(book.Cells), "cell")))
	return true, nil
}

// appendCell adds a heading, the source and the start of the outputs.
func appendCell(rows []Line, cell *notebook.Cell) []Line {
	heading := fmt.Sprintf("cell %d (%s)", cell.Number, cell.Kind)
	if cell.ID != "" {
		heading = fmt.Sprintf("cell %d (%s, id %s)", cell.Number, cell.Kind, cell.ID)
	}
	rows = append(rows, remark(cell.FirstLine-1, heading))
	number := cell.FirstLine
	for line := range strings.Lines(text.ToLF(withoutImageData(cell))) {
		rows = append(rows, Line{Number: number, Text: strings.ToValidUTF8(strings.TrimSuffix(line, text.LF), "\ufffd")})
		number++
	}
	for _, line := range describeOutputs(cell.Outputs()) {
		rows = append(rows, remark(cell.LastLine, "> "+line))
	}
	return rows
}

func remark(number int, says string) Line {
	return Line{Number: number, Text: text.Excerpt(strings.ReplaceAll(says, text.LF, " "), outputLineBytes), Remark: true}
}

func withoutImageData(cell *notebook.Cell) string {
	var cuts []text.Edit
	for _, span := range cell.ImageData() {
		cuts = append(cuts, text.Edit{Start: span.Start, End: span.End, New: fmt.Sprintf("[… %d bytes]", span.End-span.Start)})
	}
	return text.Apply(cell.Source, cuts)
}

// describeOutputs gives the first lines of the first outputs, and any error, which comes last.
func describeOutputs(outputs []notebook.Output) []string {
	var lines []string
	left := 0
	for i, output := range outputs {
		if i >= outputsShown && output.Kind != "error" {
			left++
			continue
		}
		own := strings.Split(strings.TrimSuffix(output.Text, text.LF), text.LF)
		own[0] = strings.TrimSpace(output.Kind + ": " + own[0])
		if len(own) > outputLines+1 {
			own = append(own[:outputLines], fmt.Sprintf("[… %d more lines]", len(own)-outputLines))
		}
		if len(output.Media) > 0 {
			own = append(own, "["+strings.Join(output.Media, ", ")+"]")
		}
		lines = append(lines, own...)
	}
	if left > 0 {
		lines = append(lines, fmt.Sprintf("[… %s]", text.Count(left, "more output")))
	}
	return lines
}

// selectRows returns the rows that a request asks for, and whether more follow. Only lines of source
// count towards its limit.
func selectRows(rows []Line, req Request) (selected []Line, more bool) {
	limit := cmp.Or(req.Limit, defaultLines)
	if req.Tail > 0 {
		limit = min(req.Tail, cmp.Or(req.Limit, req.Tail))
		slices.Reverse(rows)
		selected, _ = takeRows(rows, limit, req)
		slices.Reverse(selected)
		return selected, false
	}
	first := slices.IndexFunc(rows, func(row Line) bool { return row.Number >= req.Offset })
	if first < 0 {
		return nil, false
	}
	return takeRows(rows[first:], limit, req)
}

// takeRows returns the first rows, up to limit lines of source, with long ones cut.
func takeRows(rows []Line, limit int, req Request) (taken []Line, more bool) {
	budget := cmp.Or(req.MaxBytes, defaultBytes)
	lineLimit := req.lineLimit()
	for i := range rows {
		row := &rows[i]
		if kept := text.Clip(row.Text, lineLimit); !row.Remark {
			row.Text, row.Cut = kept, int64(len(row.Text)-len(kept))
		}
		budget -= len(row.Text) + lineOverhead
		belongsToLast := i > 0 && row.Remark && row.Number == rows[i-1].Number
		if i > 0 && (budget < 0 || limit == 0 && !belongsToLast) {
			return rows[:i], true
		}
		if !row.Remark {
			limit--
		}
	}
	return rows, false
}
