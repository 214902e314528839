package official

import (
	"errors"
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
)

// diffContext is the number of unchanged lines around each change in a diff.
const diffContext = 4

type editFileArgs struct {
	pathArgs
	Edits  []editArgs `arg:"edits"`
	DryRun bool       `arg:"dryRun"`
}

type editArgs struct {
	OldText string `arg:"oldText"`
	NewText string `arg:"newText"`
}

func editFile() *tools.Tool {
	return &tools.Tool{
		Name: "edit_file", Effect: tools.Alters,
		Description: "Replace text in a file. Copy each oldText from the file, with enough lines to be unique. " +
			"Edits run in order, all or nothing. Returns a diff.",
		Params: params.List{
			params.String("path", "").Must(),
			params.Objects("edits", "",
				params.String("oldText", "").Must(),
				params.String("newText", "Empty deletes").Must().Hint(`To delete the text, send "".`),
			).Must(),
			params.Bool("dryRun", "Show the diff, write nothing"),
		},
		Returns: "A diff in a `diff` fence, with an `Index:` header and 4 lines of context.",
		Run:     onPath(runEditFile),
	}
}

func runEditFile(c *tools.Call, args editFileArgs, abs string) (tools.Reply, error) {
	info, err := c.Workspace.Stat(c.Context, abs)
	if err != nil {
		return tools.Reply{}, err
	}
	before, err := c.Workspace.ReadBytes(c.Context, abs, 0, 0)
	if err != nil {
		return tools.Reply{}, err
	}
	req := filewright.EditRequest{Path: abs, DryRun: args.DryRun}
	for _, edit := range args.Edits {
		req.Edits = append(req.Edits, filewright.Edit{Old: edit.OldText, New: edit.NewText})
	}
	change := &filewright.Change{}
	if len(req.Edits) > 0 {
		change, err = c.Workspace.Edit(c.Context, req)
	}
	if unplaced, ok := errors.AsType[*filewright.EditError](err); ok && (fault.Is(err, fault.NoMatch) || fault.Is(err, fault.AlreadyApplied)) {
		old := text.Clip(req.Edits[unplaced.Failed[0]].Old, c.Limit.Bytes/2)
		return tools.Reply{}, worded(unplaced.Err.Code, "Could not find exact match for edit:\n%s\n\n%s", old, c.Word(err))
	} else if err != nil {
		return tools.Reply{}, err
	}
	var hunks []filewright.Hunk
	for _, file := range change.Diffs {
		hunks = append(hunks, file.Hunks...)
	}
	diff := fmt.Sprintf("Index: %[1]s\n%[2]s\n--- %[1]s\toriginal\n+++ %[1]s\tmodified\n%[3]s", info.Path, strings.Repeat("=", 67), widen(hunks, string(before)))
	fence := "```"
	for strings.Contains(diff, fence) {
		fence += "`"
	}
	return doneReply(c, change, nil, fence+"diff\n"+diff+fence+"\n\n")
}

func crlfToLF(s string) string { return strings.ReplaceAll(s, text.CRLF, text.LF) }

// widen renders the library's hunks in the official form: with LF endings, and more context, which it
// takes from before. If they do not fit that text, because another call changed the file in between or
// it is not UTF-8, they keep the context that they have.
func widen(hunks []filewright.Hunk, before string) string {
	var diff strings.Builder
	before = crlfToLF(before)
	edits, fits := editsOf(hunks, before)
	if !fits {
		for _, hunk := range hunks {
			diff.WriteString(crlfToLF(hunk.Text))
		}
		return diff.String()
	}
	for _, hunk := range text.Hunks(before, edits, diffContext) {
		diff.WriteString(hunk.Text)
	}
	return diff.String()
}

// editsOf returns the hunks as edits of a text with LF endings. It reports whether the text has the lines
// that they remove, and their neighbours.
func editsOf(hunks []filewright.Hunk, before string) (edits []text.Edit, fits bool) {
	offset, line := 0, 1
	for _, hunk := range hunks {
		for _, run := range hunk.Runs {
			for ; line < run.OldLine && offset < len(before); line++ {
				offset += strings.IndexByte(before[offset:], '\n') + 1
			}
			removed := crlfToLF(run.Removed)
			hasAbove := strings.HasSuffix(before[:offset], crlfToLF(run.Above))
			if line < run.OldLine || !hasAbove || !strings.HasPrefix(before[offset:], removed+crlfToLF(run.Below)) {
				return nil, false
			}
			edits = append(edits, text.Edit{Start: offset, End: offset + len(removed), New: crlfToLF(run.Added)})
		}
	}
	return edits, true
}
