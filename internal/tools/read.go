package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

func readFile() *Tool {
	return &Tool{
		Name:        "read_file",
		Description: "Read a text file as numbered lines, or an image. The number and tab are not part of the file.",
		params: []param{
			str("path", "").must(),
			natural("offset", "First line, from 1"),
			positive("limit", "Lines; default 2000"),
			positive("tail", "Read the last N lines"),
			str("encoding", "If not detected"),
		},
		returns: "`<number><tab><line>` rows, or image content. A line over 4,000 bytes is cut and marked, unless it is the only one asked for.",
		run:     runReadFile,
	}
}

// readNotesRoom is kept free for a read's hash, encoding and advice on long lines.
const readNotesRoom = 200

func runReadFile(c *call) (Reply, error) {
	const cutMarkRoom = 48
	room := max(c.MaxOutput-cutNoteRoom-readNotesRoom, c.MaxOutput/4)
	req := filewright.ReadRequest{
		Path: c.args["path"].text, Offset: c.args["offset"].number, Limit: c.args["limit"].number, Tail: c.args["tail"].number,
		Encoding: c.args["encoding"].text, MaxBytes: room - cutMarkRoom,
	}
	page, err := c.Workspace.Read(c.ctx, req)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Image: page.Image, ImageType: page.ImageType}
	if page.Hash != "" {
		reply.note("hash: %s", page.Hash)
	}
	if page.ImageType != "" {
		return reply, nil
	}
	// Line numbers, marks and decoding make the rows longer than the lines, so fewer may fit.
	lines, rows := page.Lines, numberedRows(page.Lines)
	if req.Tail > 0 {
		backward := slices.Clone(rows)
		slices.Reverse(backward)
		_, fit := fitRows(backward, room)
		lines, rows = lines[len(lines)-fit:], rows[len(rows)-fit:]
	}
	var shown int
	reply.Text, shown = fitRows(rows, room)
	noteExtent(&reply, page, lines[:shown], req)
	if page.Encoding != "utf-8" && page.Encoding != "unknown" || page.LineEndings != "lf" && page.LineEndings != "" {
		reply.note("Stored as %s; edits keep that.", strings.TrimSpace(page.Encoding+prefixed(" with line endings ", page.LineEndings)))
	}
	return reply, nil
}

func numberedRows(lines []filewright.Line) []string {
	rows := make([]string, len(lines))
	for i, line := range lines {
		rows[i] = strconv.Itoa(line.Number) + "\t" + line.Text
		if line.Cut > 0 {
			rows[i] += fmt.Sprintf(" [… %d more bytes]", line.Cut)
		}
	}
	return rows
}

// noteExtent says which part of the file the lines are, and how to get the rest.
func noteExtent(reply *Reply, page *filewright.Page, lines []filewright.Line, req filewright.ReadRequest) {
	if len(lines) == 0 {
		if page.TotalLines == 0 {
			reply.note("The file is empty.")
		} else {
			reply.note("The file has only %s, so there is none at offset %d.", text.Count(page.TotalLines, "line"), req.Offset)
		}
		return
	}
	first, last := lines[0].Number, lines[len(lines)-1].Number
	total := strconv.Itoa(page.TotalLines)
	if page.TotalLines < 0 {
		total = "a file of " + text.Size(page.Size)
	}
	switch wanted := min(cmp.Or(req.Limit, req.Tail), req.Tail, page.TotalLines); {
	case page.More || len(lines) < len(page.Lines) && req.Tail == 0:
		reply.note("Lines %d-%d of %s. Continue with offset=%d.", first, last, total, last+1)
	case len(lines) < wanted:
		reply.note("Lines %d-%d of %s; no more fit. For the lines before them use offset=%d.", first, last, total, page.TotalLines-wanted+1)
	case first > 1:
		reply.note("Lines %d-%d of %s.", first, last, total)
	}
	if i := slices.IndexFunc(lines, func(line filewright.Line) bool { return line.Cut > 0 }); i >= 0 {
		reply.note("Long lines are cut. %s", restOfLine(lines[i], page.Encoding, cmp.Or(req.Tail, req.Limit) == 1))
	}
}

// restOfLine says how to read on. Byte ranges have a known place, and keep all characters, only in UTF-8.
func restOfLine(line filewright.Line, encoding string, alone bool) string {
	switch {
	case strings.HasPrefix(encoding, "utf-8") || encoding == "unknown":
		return fmt.Sprintf("For the rest of line %d call workspace_read_text with offset=%d.", line.Number, line.Rest)
	case !alone:
		return fmt.Sprintf("For more of line %d read it alone, with offset=%d and limit=1.", line.Number, line.Number)
	case line.Rest == 0:
		return "workspace_read_text pages through all of the file."
	}
	return fmt.Sprintf("workspace_read_text with offset=%d gives the rest, but only its ASCII.", line.Rest)
}

func workspaceReadText() *Tool {
	return &Tool{
		Name:        "workspace_read_text",
		Description: "Read raw text by byte range, without line numbers. Returns JSON.",
		params: []param{
			str("relative_path", "").must(),
			natural("max_bytes", "Default: what fits a reply"),
			natural("offset", "In bytes"),
		},
		returns: "JSON `{path, bytes_read, truncated, content}`. `bytes_read` counts the file's bytes in `content`, which never ends inside a character. Invalid bytes become U+FFFD.",
		fields:  []param{str("path", "").must(), natural("bytes_read", "").must(), flag("truncated", "").must(), str("content", "").must()},
		run:     runWorkspaceReadText,
	}
}

func runWorkspaceReadText(c *call) (Reply, error) {
	const frame = 80 // the JSON around the path and the content
	req := filewright.RangeRequest{
		Path: c.args["relative_path"].text, Offset: int64(c.args["offset"].number),
		MaxBytes: min(cmp.Or(c.args["max_bytes"].number, c.MaxOutput), c.MaxOutput),
	}
	stretch, err := c.Workspace.ReadRange(c.ctx, req)
	if err != nil {
		return Reply{}, err
	}
	name := quote(text.QuoteName(stretch.Path))
	// How much fits is known only from the text, and only a new read can tell how many bytes that is.
	for room := c.MaxOutput - cutNoteRoom - frame - len(name); escapedSize(stretch.Text) > room; {
		if req.MaxText = escapedPrefix(stretch.Text, room); req.MaxText == 0 {
			return Reply{}, invalid("the path leaves no room for text in a reply. Ask the user to raise --max-output.")
		}
		if stretch, err = c.Workspace.ReadRange(c.ctx, req); err != nil {
			return Reply{}, err
		}
	}
	next := req.Offset + int64(stretch.Bytes)
	reply := Reply{Text: fmt.Sprintf(`{"path":%s,"bytes_read":%d,"truncated":%t,"content":%s}`, name, stretch.Bytes, next < stretch.Size, quote(stretch.Text))}
	if stretch.Hash != "" {
		reply.note("hash: %s", stretch.Hash)
	}
	switch {
	case next < stretch.Size && stretch.Bytes == 0:
		reply.note("The next character is longer than max_bytes. Raise that to 4 or more.")
	case next < stretch.Size:
		reply.note("%d of %d bytes are left. Continue with offset=%d.", stretch.Size-next, stretch.Size, next)
	case req.Offset > stretch.Size:
		reply.note("The file has only %s.", text.Count(int(stretch.Size), "byte"))
	}
	return reply, nil
}
