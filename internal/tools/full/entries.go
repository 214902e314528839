package full

import (
	"context"
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
)

type transferArgs struct {
	Source      string `arg:"source"`
	Destination string `arg:"destination"`
	Overwrite   bool   `arg:"overwrite"`
}

// transfer is the library's Move or Copy.
type transfer func(*filewright.Workspace, context.Context, filewright.TransferRequest) (*filewright.Change, error)

func (t toolbox) moveFile() *tools.Tool {
	return t.transferTool("move_file", "Move or rename a file or folder. Makes parent folders.", "Moved", (*filewright.Workspace).Move)
}

func (t toolbox) copyFile() *tools.Tool {
	return t.transferTool("copy_file", "Copy a file or folder. Makes parent folders.", "Copied", (*filewright.Workspace).Copy)
}

func (t toolbox) transferTool(name, description, done string, transfer transfer) *tools.Tool {
	return &tools.Tool{
		Name:        name,
		Description: description,
		Effect:      tools.Alters,
		Params: params.List{
			params.String("source", "").Must(),
			params.String("destination", "The whole new path").Must(),
			params.Bool("overwrite", ""),
		},
		Returns: "What was done. A destination that exists is `exists`; with `overwrite` it is replaced wholly, a folder only by a folder.",
		Run: tools.Bind(func(c *tools.Call, args transferArgs) (tools.Reply, error) {
			change, err := transfer(c.Workspace, c.Context, filewright.TransferRequest{Source: args.Source, Destination: args.Destination, Overwrite: args.Overwrite})
			if err != nil {
				return tools.Reply{}, err
			}
			sentence := fmt.Sprintf("%s %s to %s.", done, text.QuoteName(args.Source), text.QuoteName(args.Destination))
			return t.report(c, Outcome{Change: change, Sentence: sentence}), nil
		}),
	}
}

type deleteFileArgs struct {
	Path      string `arg:"path"`
	Recursive bool   `arg:"recursive"`
}

func (t toolbox) deleteFile() *tools.Tool {
	return &tools.Tool{
		Name:        "delete_file",
		Description: "Delete a file, link or folder. undo brings it back.",
		Effect:      tools.Alters,
		Params: params.List{
			params.String("path", "").Must(),
			params.Bool("recursive", "Needed for a folder that is not empty"),
		},
		Returns: "What was deleted. A link is deleted, never its target.",
		Run:     tools.Bind(t.runDeleteFile),
	}
}

func (t toolbox) runDeleteFile(c *tools.Call, args deleteFileArgs) (tools.Reply, error) {
	change, err := c.Workspace.Delete(c.Context, filewright.DeleteRequest{Path: args.Path, Recursive: args.Recursive})
	if err != nil {
		return tools.Reply{}, err
	}
	inside := ""
	if len(change.Files) > 1 {
		inside = " and " + text.Count(len(change.Files)-1, "item") + " in it"
	}
	return t.report(c, Outcome{Change: change, Sentence: fmt.Sprintf("Deleted %s%s.", text.QuoteName(args.Path), inside)}), nil
}

type createDirectoryArgs struct {
	Path string `arg:"path"`
}

func (t toolbox) createDirectory() *tools.Tool {
	return &tools.Tool{
		Name:        "create_directory",
		Description: "Make a folder and its parents.",
		Effect:      tools.Adds,
		Params:      params.List{params.String("path", "").Must()},
		Returns:     "What was made. A folder that exists is no error.",
		Run:         tools.Bind(t.runCreateDirectory),
	}
}

func (t toolbox) runCreateDirectory(c *tools.Call, args createDirectoryArgs) (tools.Reply, error) {
	change, err := c.Workspace.MakeDir(c.Context, args.Path)
	if err != nil {
		return tools.Reply{}, err
	}
	name := text.QuoteName(args.Path)
	return t.report(c, Outcome{Change: change, Sentence: "Created " + name + ".", Unchanged: name + " exists already."}), nil
}
