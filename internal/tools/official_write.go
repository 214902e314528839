package tools

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// officialContext is the number of unchanged lines around each change in a diff.
const officialContext = 4

// doneReply has only the notes that a caller must see, so most replies are one block, as the official ones are.
func doneReply(change *filewright.Change, err error, message string) (Reply, error) {
	if err != nil {
		return Reply{}, err
	}
	return Reply{Text: message, Notes: remarks(change), Tier: change.Tier}, nil
}

// needParent refuses a new path whose folder is missing, which the library would make.
func (c *call) needParent(abs string) error {
	if _, err := c.Workspace.Stat(c.ctx, filepath.Dir(abs)); fault.Is(err, fault.NotFound) {
		return worded(fault.NotFound, "Parent directory does not exist: %s\nMake it with create_directory first.", filepath.Dir(abs))
	}
	return nil
}

func officialWriteFile() *Tool {
	return &Tool{
		Name: "write_file", Description: "Create a file in an existing folder, or replace all that a file holds.", Effect: Sets,
		params:  []param{str("path", "").must(), str("content", "").must()},
		returns: "`Successfully wrote to <path>`",
		run: onPath(func(c *call, abs string) (Reply, error) {
			if err := c.needParent(abs); err != nil {
				return Reply{}, err
			}
			change, err := c.Workspace.Write(c.ctx, filewright.WriteRequest{Path: abs, Content: c.args["content"].text, Raw: true})
			return doneReply(change, err, "Successfully wrote to "+c.args["path"].text)
		}),
	}
}

func officialCreateDirectory() *Tool {
	tool := createDirectory()
	tool.returns = "`Successfully created directory <path>`, also if it exists."
	tool.run = onPath(func(c *call, abs string) (Reply, error) {
		change, err := c.Workspace.MakeDir(c.ctx, abs)
		return doneReply(change, err, "Successfully created directory "+c.args["path"].text)
	})
	return tool
}

func officialMoveFile() *Tool {
	return &Tool{
		Name: "move_file", Description: "Move or rename a file or folder. The destination must not exist, and its folder must.", Effect: Alters,
		params:  []param{str("source", "").must(), str("destination", "The whole new path").must()},
		returns: "`Successfully moved <source> to <destination>`",
		run: func(c *call) (Reply, error) {
			source, destination := c.args["source"].text, c.args["destination"].text
			from, err := at(c, source, func(abs string) (string, error) {
				if _, err := c.Workspace.Stat(c.ctx, abs); fault.Is(err, fault.OutsideWorkspace) {
					return "", err
				}
				return abs, nil
			})
			if err != nil {
				return Reply{}, err
			}
			return at(c, destination, func(to string) (Reply, error) {
				if taken, err := c.Workspace.Stat(c.ctx, to); err == nil {
					return Reply{}, worded(fault.Exists, "Destination already exists: %s", taken.Path)
				}
				if err := c.needParent(to); err != nil {
					return Reply{}, err
				}
				change, err := c.Workspace.Move(c.ctx, filewright.TransferRequest{Source: from, Destination: to})
				return doneReply(change, err, "Successfully moved "+source+" to "+destination)
			})
		},
	}
}

func officialEditFile() *Tool {
	return &Tool{
		Name: "edit_file", Effect: Alters,
		Description: "Replace text in a file. Copy each oldText from the file, with enough lines to be unique. " +
			"Edits run in order, all or nothing. Returns a diff.",
		params:  []param{str("path", "").must(), objects("edits", "", str("oldText", "").must(), str("newText", "Empty deletes").must()).must(), dryRunParam()},
		returns: "A diff in a `diff` fence, with an `Index:` header and 4 lines of context.",
		run:     onPath(runOfficialEdit),
	}
}

func runOfficialEdit(c *call, abs string) (Reply, error) {
	info, err := c.Workspace.Stat(c.ctx, abs)
	if err != nil {
		return Reply{}, err
	}
	before, err := c.Workspace.ReadBytes(c.ctx, abs, 0, 0)
	if err != nil {
		return Reply{}, err
	}
	req := filewright.EditRequest{Path: abs, DryRun: c.args["dryRun"].on}
	for _, edit := range c.args["edits"].objects {
		req.Edits = append(req.Edits, filewright.Edit{Old: edit["oldText"].text, New: edit["newText"].text})
	}
	change := &filewright.Change{}
	if len(req.Edits) > 0 {
		change, err = c.Workspace.Edit(c.ctx, req)
	}
	if unplaced, ok := errors.AsType[*filewright.EditError](err); ok && (fault.Is(err, fault.NoMatch) || fault.Is(err, fault.AlreadyApplied)) {
		old := text.Clip(req.Edits[unplaced.Failed[0]].Old, c.MaxOutput/2)
		return Reply{}, worded(unplaced.Err.Code, "Could not find exact match for edit:\n%s\n\n%v", old, unplaced.Err)
	} else if err != nil {
		return Reply{}, err
	}
	diff := fmt.Sprintf("Index: %[1]s\n%[2]s\n--- %[1]s\toriginal\n+++ %[1]s\tmodified\n%[3]s", info.Path, strings.Repeat("=", 67), widen(hunksOf(change), string(before)))
	fence := "```"
	for strings.Contains(diff, fence) {
		fence += "`"
	}
	return doneReply(change, nil, fence+"diff\n"+diff+fence+"\n\n")
}

func crlfToLF(s string) string { return strings.ReplaceAll(s, text.CRLF, text.LF) }

// widen renders the library's hunks in the official form: with LF endings, and more context, which it
// takes from before. If they do not fit that text, because another call changed the file in between or
// it is not UTF-8, they keep the context that they have.
func widen(hunks []hunk, before string) string {
	before = crlfToLF(before)
	var edits []text.Edit
	var narrow, wide strings.Builder
	offset, line, fits := 0, 1, true
	for _, h := range hunks {
		narrow.WriteString(crlfToLF(h.body))
		first, old, changed := hunkSides(h.body)
		for ; line < first && offset < len(before); line++ {
			offset += strings.IndexByte(before[offset:], '\n') + 1
		}
		fits = fits && line >= first && strings.HasPrefix(before[offset:], old) && (len(edits) == 0 || edits[len(edits)-1].End <= offset)
		edits = append(edits, text.Edit{Start: offset, End: offset + len(old), New: changed})
	}
	if !fits {
		return narrow.String()
	}
	for _, h := range text.Hunks(before, edits, officialContext) {
		wide.WriteString(h.Text)
	}
	return wide.String()
}

// hunkSides returns the line at which a hunk starts, and its text before and after, with CRLF made LF.
func hunkSides(body string) (first int, old, changed string) {
	header, rows, _ := strings.Cut(body, text.LF)
	_, _ = fmt.Sscanf(header, "@@ -%d", &first) // a file too large for hunks has an empty body
	var before, after strings.Builder
	lines := text.SplitLines(rows)
	for i, row := range lines {
		content := row[1:]
		if i+1 < len(lines) && lines[i+1][0] == '\\' {
			content = strings.TrimSuffix(content, text.LF)
		}
		if row[0] == ' ' || row[0] == '-' {
			before.WriteString(content)
		}
		if row[0] == ' ' || row[0] == '+' {
			after.WriteString(content)
		}
	}
	return first, crlfToLF(before.String()), crlfToLF(after.String())
}
