package full

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

// readNotesRoom is kept free for a read's hash, encoding and advice on long lines.
var readNotesRoom = tools.Size{Bytes: 200, Lines: 4}

type readFileArgs struct {
	Path     string `arg:"path"`
	Offset   int    `arg:"offset"`
	Limit    int    `arg:"limit"`
	Tail     int    `arg:"tail"`
	Encoding string `arg:"encoding"`
	Outline  bool   `arg:"outline"`
	Symbol   string `arg:"symbol"`
	Line     int    `arg:"line"`
}

func (t toolbox) readFile() *tools.Tool {
	return &tools.Tool{
		Name:        "read_file",
		Description: "Read numbered lines (the number and tab are not in the file) or an image. For long code, get the outline, then read one symbol.",
		Params: params.List{
			params.String("path", "").Must(),
			params.Natural("offset", "First line, from 1"),
			params.Positive("limit", "Lines; default 2000"),
			params.Positive("tail", "Read the last N lines"),
			params.String("encoding", "If not detected"),
			params.Bool("outline", "List symbols with their lines"),
			params.String("symbol", "e.g. Class.method, a heading, cell 4"),
			params.Natural("line", "Picks among symbols of one name"),
		},
		Returns: "`<number><tab><line>` rows, or image content. A line over 4,000 bytes is cut and marked, unless it is the only one asked for. " +
			"An outline has a row for each [symbol](symbols.md): `<first>-<last><tab>`, two spaces for each level, and the signature.",
		Run: tools.Bind(t.runReadFile),
	}
}

func (t toolbox) runReadFile(c *tools.Call, args readFileArgs) (tools.Reply, error) {
	const cutMarkRoom = 48
	if args.Symbol == "" && args.Offset == 0 {
		args.Offset, args.Line = args.Line, 0 // with no symbols to pick among, it can only be where to start
	}
	room := c.Room().Minus(readNotesRoom)
	room.Bytes = max(room.Bytes, c.Limit.Bytes/4)
	req := filewright.ReadRequest{
		Path: args.Path, Offset: args.Offset, Limit: args.Limit, Tail: args.Tail, Encoding: args.Encoding, MaxBytes: room.Bytes - cutMarkRoom,
		Cells: t.style.Cells, Outline: args.Outline, Symbol: args.Symbol, Line: args.Line,
	}
	if req.Outline {
		req.MaxBytes = max(req.MaxBytes-outlineNotesRoom, 1)
		if req.Limit > 0 {
			req.Limit = min(req.Limit, max(room.Lines, 1))
		}
	}
	page, rest, err := t.readPage(c, req, room)
	if err != nil {
		return t.listIfFolder(c, args.Path, args.Offset, err)
	}
	if page.Hash != "" {
		c.Note("hash: %s", page.Hash)
	}
	for _, note := range page.Notes {
		c.Note("%s", note)
		room = room.Minus(tools.SizeOf(note))
	}
	if page.ImageType != "" {
		return tools.Reply{Image: page.Image, ImageType: page.ImageType}, nil
	}
	if req.Outline {
		return outlineReply(page, room), nil
	}
	payload, shown := fitLines(page.Lines, room, req.Tail > 0)
	noteExtent(c, page, shown, req)
	noteStorage(c, page)
	if rest != nil {
		payload += outlineOfRest(c, rest, room.Minus(tools.SizeOf(payload+"\n")))
	}
	return tools.Reply{Text: payload}, nil
}

// fitLines returns the numbered rows that fit, from the start or from the end, and their lines. Numbers,
// marks and decoding make the rows longer than the lines, so fewer may fit than the library gave.
func fitLines(lines []filewright.Line, room tools.Size, fromEnd bool) (payload string, shown []filewright.Line) {
	rows := numberedRows(lines)
	if fromEnd {
		backward := slices.Clone(rows)
		slices.Reverse(backward)
		_, fit := tools.FitRows(backward, room)
		lines, rows = lines[len(lines)-fit:], rows[len(rows)-fit:]
	}
	payload, fit := tools.FitRows(rows, room)
	return payload, lines[:fit]
}

func numberedRows(lines []filewright.Line) []string {
	rows := make([]string, len(lines))
	for i, line := range lines {
		rows[i] = strconv.Itoa(line.Number) + "\t" + line.Text
		if line.Remark {
			rows[i] = line.Text
		}
		if line.Cut > 0 {
			rows[i] += fmt.Sprintf(" [… %d more bytes]", line.Cut)
		}
	}
	return rows
}

// noteStorage tells of any encoding but UTF-8, and of any line endings but LF.
func noteStorage(c *tools.Call, page *filewright.Page) {
	encoding := page.Encoding
	if page.EncodingGuessed { // the page's own note tells of that
		encoding = "unknown"
	}
	usualEncoding := encoding == "utf-8" || encoding == "unknown"
	usualEndings := page.LineEndings == "lf" || page.LineEndings == ""
	if !usualEncoding || !usualEndings {
		c.Note("Stored as %s; edits keep that.", strings.TrimSpace(encoding+tools.Prefixed(" with line endings ", page.LineEndings)))
	}
}

// noteExtent says which part of the file the lines are, and how to get the rest.
func noteExtent(c *tools.Call, page *filewright.Page, lines []filewright.Line, req filewright.ReadRequest) {
	if len(lines) == 0 {
		if page.TotalLines == 0 {
			c.Note("The file is empty.")
		} else {
			c.Note("The file has only %s, so there is none at offset %d.", text.Count(page.TotalLines, "line"), req.Offset)
		}
		return
	}
	first, last := lines[0].Number, lines[len(lines)-1].Number
	total := strconv.Itoa(page.TotalLines)
	if page.TotalLines < 0 {
		total = "a file of " + text.Size(page.Size)
	}
	cutAtEnd := len(lines) < len(page.Lines) && req.Tail == 0
	wantedTail := min(cmp.Or(req.Limit, req.Tail), req.Tail, page.TotalLines)
	switch {
	case page.Symbol != nil:
		noteSymbolExtent(c, page.Symbol, first, last, page.More || cutAtEnd)
	case page.More || cutAtEnd:
		c.Note("Lines %d-%d of %s. Continue with %s=%d.", first, last, total, wording.Offset, last+1)
	case len(lines) < wantedTail:
		c.Note("Lines %d-%d of %s; no more fit. For the lines before them use %s=%d.", first, last, total, wording.Offset, page.TotalLines-wantedTail+1)
	case first > 1 && (req.Offset > 1 || req.Tail > 0): // a notebook's first cell starts further down
		c.Note("Lines %d-%d of %s.", first, last, total)
	}
	if i := slices.IndexFunc(lines, func(line filewright.Line) bool { return line.Cut > 0 }); i >= 0 {
		c.Note("Long lines are cut.%s", wording.Optional(restOfLine(c, lines[i], page.Encoding, cmp.Or(req.Tail, req.Limit) == 1)))
	}
}

// restOfLine says how to read on. Byte ranges have a known place, and keep all characters, only in UTF-8.
func restOfLine(c *tools.Call, line filewright.Line, encoding string, alone bool) wording.Phrase {
	const readText wording.Tool = "workspace_read_text"
	isUTF8 := strings.HasPrefix(encoding, "utf-8") || encoding == "unknown"
	switch {
	case isUTF8 && line.Rest > 0 && c.Has(readText):
		return wording.Say(" For the rest of line %d call %s with offset=%d.", line.Number, readText, line.Rest)
	case !alone:
		return wording.Say(" For more of line %d read it alone, with %s=%d and %s=1.", line.Number, wording.Offset, line.Number, wording.Limit)
	case !c.Has(readText):
		return wording.Say(" %s shows the part of a long line around a match.", wording.Grep)
	case line.Rest == 0:
		return wording.Say(" %s pages through all of the file.", readText)
	}
	return wording.Say(" %s with offset=%d gives the rest, but only its ASCII.", readText, line.Rest)
}
