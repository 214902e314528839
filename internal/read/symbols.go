package read

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/symbols"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// Symbol is a row of an outline. The library's Symbol describes the fields.
type Symbol struct {
	Name, Signature     string
	Depth               int
	FirstLine, LastLine int
}

func rowOf(s *symbols.Symbol) Symbol {
	return Symbol{Name: s.Name(), Signature: s.Signature, Depth: s.Depth, FirstLine: s.FirstLine, LastLine: s.LastLine}
}

// readSymbols answers a request for an outline or for a symbol.
func (f *File) readSymbols(req Request, page *Page) error {
	source, err := f.holdSource(req.Encoding, page)
	if err != nil {
		return err
	}
	outline, err := symbols.Parse(f.ctx, f.path.String(), source)
	if err != nil {
		return err
	}
	var named *symbols.Symbol
	if req.Symbol != "" {
		named, err = outline.Find(req.Symbol, req.Line)
		if err != nil {
			return err
		}
		page.Symbol = new(rowOf(named))
	}
	if req.Outline {
		fillOutline(page, outline, named, req)
		return f.hashUnread()
	}
	if named.InDoubt {
		page.Notes = append(page.Notes, wording.Say("The parser cannot read all of this file, so %s may start or end elsewhere.", named.Name()))
	}
	return f.readSymbol(req, named, source, page)
}

// holdSource returns the whole text, unless the file's name or size shows that it has no symbols.
// It tells page how the text is stored.
func (f *File) holdSource(label string, page *Page) (string, error) {
	name := f.path.String()
	encoding, err := text.Sniff(name, f.head, label)
	if err != nil {
		return "", err
	}
	if err := symbols.CheckFile(name, strings.TrimPrefix(f.head, encoding.Mark()), f.size); err != nil {
		return "", err
	}
	raw, err := f.hold()
	if err != nil {
		return "", err
	}
	doc, err := text.Decode(name, raw, label)
	if err != nil {
		return "", err
	}
	source, encoding := doc.Text, doc.Encoding
	if !encoding.Known() {
		encoding, page.EncodingGuessed = text.Likely(raw), true
		source = encoding.Decode(raw)
	}
	page.Encoding, page.TotalLines, page.LineEndings = encoding.String(), text.CountLines(source), nameEndings(text.CountEndings(source))
	return source, nil
}

// readSymbol fills page with the lines of a symbol that a request selects.
func (f *File) readSymbol(req Request, s *symbols.Symbol, source string, page *Page) error {
	if req.Offset > s.LastLine {
		return fault.New(fault.InvalidArgument, "%s is lines %d-%d, so it has none at %s %d.", s.Name(), s.FirstLine, s.LastLine, wording.Offset, req.Offset).
			Try("leave out %s, which counts from the top of the file", wording.Offset)
	}
	if s.SharesLine && isInLongLine(source, s.Whole) {
		fillWithText(page, s, source, req)
		return f.hashUnread()
	}
	first := max(s.FirstLine, req.Offset)
	if req.Tail > 0 {
		first = max(s.FirstLine, s.LastLine-req.Tail+1)
	}
	lines := Request{Offset: first, Limit: min(s.LastLine-first+1, cmp.Or(req.Limit, defaultLines)), Encoding: req.Encoding, MaxBytes: req.MaxBytes}
	if s.Kind == symbols.Cell && first == s.FirstLine {
		lines.Offset-- // its heading
	}
	lines.Cells = s.Kind == symbols.Cell
	if err := f.fill(page, lines); err != nil {
		return err
	}
	if lines.Cells {
		page.Lines = linesOfCell(page.Lines, s)
	}
	isEmpty := s.Whole.Start == s.Whole.End || len(page.Lines) == 0
	page.More = !isEmpty && page.Lines[len(page.Lines)-1].Number < s.LastLine
	return nil
}

// hashUnread gives the file its hash after a read that did not pass over its lines.
func (f *File) hashUnread() error {
	_, err := io.Copy(io.Discard, f.hashed())
	return err
}

// linesOfCell drops the rows that belong to the cells around s. A cell's heading has the number before its first line.
func linesOfCell(rows []Line, s *symbols.Symbol) []Line {
	return slices.DeleteFunc(rows, func(row Line) bool {
		return row.Number > s.LastLine || row.Number < s.FirstLine && !row.Remark
	})
}

// isInLongLine reports whether a span starts or ends in a line that is mostly something else, as in minified code.
func isInLongLine(source string, span symbols.Span) bool {
	before := span.Start - strings.LastIndexAny(source[:span.Start], "\r\n") - 1
	after := strings.IndexAny(source[span.End:], "\r\n")
	if after < 0 {
		after = len(source) - span.End
	}
	const muchElse = 400
	return before+after > muchElse
}

// fillWithText shows a symbol without the rest of its lines, which would bury it.
func fillWithText(page *Page, s *symbols.Symbol, source string, req Request) {
	var rows []Line
	for i, line := range strings.Split(text.ToLF(source[s.Whole.Start:s.Whole.End]), text.LF) {
		rows = append(rows, Line{Number: s.FirstLine + i, Text: strings.ToValidUTF8(line, "\ufffd")})
	}
	if len(rows) == 1 {
		req.Limit = 1 // so that it is not cut as one long line among others would be
	}
	page.Lines, page.More = selectRows(rows, req)
	page.Notes = append(page.Notes, wording.Say("Only %s is shown, without the rest of its long line.", s.Name()))
}
