package full

import (
	"fmt"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

// maxComparedWrite is the longest content whose changed lines are found. Beyond it that could take
// longer than the write, and all its lines are counted.
const maxComparedWrite = 256 << 10

type writeFileArgs struct {
	Path         string              `arg:"path"`
	Content      string              `arg:"content"`
	IfExists     filewright.IfExists `arg:"ifExists"`
	ExpectedHash string              `arg:"expectedHash"`
	LineEndings  string              `arg:"lineEndings"`
	Encoding     string              `arg:"encoding"`
	Executable   *bool               `arg:"executable"`
}

func (t toolbox) writeFile() *tools.Tool {
	return &tools.Tool{
		Name: "write_file",
		Description: "Create a file, with its folders, or overwrite or append to one. An existing file keeps its encoding, line endings and mode. " +
			"To change a part of a file use edit_file.",
		Effect: tools.Alters,
		Params: params.List{
			params.String("path", "").Must(),
			params.String("content", "").Must(),
			params.OneOf("ifExists", "Default overwrite", "overwrite", "fail", "append"),
			params.String("expectedHash", ""),
			params.OneOf("lineEndings", "", "lf", "crlf"),
			params.String("encoding", "e.g. utf-8-bom, utf-16le"),
			params.Bool("executable", ""),
		},
		Returns: "What was written.",
		Run:     tools.Bind(t.runWriteFile),
	}
}

func (t toolbox) runWriteFile(c *tools.Call, args writeFileArgs) (tools.Reply, error) {
	appends := args.IfExists == filewright.IfExistsAppend
	compares := t.style.ComparesWrites && !appends && len(args.Content) <= maxComparedWrite
	change, err := c.Workspace.Write(c.Context, filewright.WriteRequest{
		Path: args.Path, Content: args.Content, IfExists: args.IfExists, ExpectedHash: args.ExpectedHash,
		LineEndings: args.LineEndings, Encoding: args.Encoding, Executable: args.Executable, Diff: compares,
	})
	if err != nil {
		return tools.Reply{}, err
	}
	outcome := Outcome{Change: change}
	if hasChangedLines := compares && slices.ContainsFunc(change.Diffs, hasHunks); len(change.Files) > 0 && !hasChangedLines {
		file := change.Files[len(change.Files)-1] // any new folders come before it
		outcome.Sentence = describeWrite(file, appends)
		if file.Removed == 0 && file.OldSize > 0 { // a count of lines does not tell what happened to it
			outcome.Heading = outcome.Sentence
		}
	}
	return t.report(c, outcome), nil
}

func hasHunks(diff filewright.FileDiff) bool { return len(diff.Hunks) > 0 }

// describeWrite says what was written, and what went.
func describeWrite(file filewright.FileChange, appended bool) string {
	name, size := text.QuoteName(file.Path), text.Count(int(file.Size), "byte")
	switch {
	case file.Action == filewright.ActionAdded:
		return fmt.Sprintf("Created %s (%s).", name, size)
	case appended:
		return fmt.Sprintf("Appended to %s (%s added, %d in all).", name, text.Count(int(file.Size-file.OldSize), "byte"), file.Size)
	case file.Removed == 0 && file.OldSize > 0:
		return fmt.Sprintf("Overwrote %s (%s). It had %s that were no lines of text.", name, size, text.Count(int(file.OldSize), "byte"))
	}
	return fmt.Sprintf("Overwrote %s (%s). It had %s, and now has %d.", name, size, text.Count(file.Removed, "line"), file.Added)
}
