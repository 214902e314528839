package tools

import (
	"context"
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/text"
)

func moveFile() *Tool {
	return transferTool("move_file", "Move or rename a file or folder. Makes parent folders.", "Moved", (*filewright.Workspace).Move)
}

func copyFile() *Tool {
	return transferTool("copy_file", "Copy a file or folder. Makes parent folders.", "Copied", (*filewright.Workspace).Copy)
}

func transferTool(name, description, done string, transfer func(*filewright.Workspace, context.Context, filewright.TransferRequest) (*filewright.Change, error)) *Tool {
	return &Tool{
		Name: name, Description: description, Effect: Alters,
		params:  []param{str("source", "").must(), str("destination", "The whole new path").must(), flag("overwrite", "")},
		returns: "What was done. A destination that exists is `exists`; with `overwrite` it is replaced wholly, a folder only by a folder.",
		run: func(c *call) (Reply, error) {
			req := filewright.TransferRequest{Source: c.args["source"].text, Destination: c.args["destination"].text, Overwrite: c.args["overwrite"].on}
			change, err := transfer(c.Workspace, c.ctx, req)
			return sentenceReply(change, err, noChanges, "%s %s to %s.", done, text.QuoteName(req.Source), text.QuoteName(req.Destination))
		},
	}
}

// sentenceReply is the reply for a change that one sentence describes.
func sentenceReply(change *filewright.Change, err error, unchanged, format string, args ...any) (Reply, error) {
	if err != nil {
		return Reply{}, err
	}
	reply := changeReply(change, false)
	if reply.Text = unchanged; len(change.Files) > 0 {
		reply.Text = fmt.Sprintf(format, args...)
	}
	return reply, nil
}

func deleteFile() *Tool {
	return &Tool{
		Name: "delete_file", Description: "Delete a file, link or folder. undo brings it back.", Effect: Alters,
		params:  []param{str("path", "").must(), flag("recursive", "Needed for a folder that is not empty")},
		returns: "What was deleted. A link is deleted, never its target.",
		run: func(c *call) (Reply, error) {
			change, err := c.Workspace.Delete(c.ctx, filewright.DeleteRequest{Path: c.args["path"].text, Recursive: c.args["recursive"].on})
			inside := ""
			if err == nil && len(change.Files) > 1 {
				inside = " and " + text.Count(len(change.Files)-1, "item") + " in it"
			}
			return sentenceReply(change, err, noChanges, "Deleted %s%s.", text.QuoteName(c.args["path"].text), inside)
		},
	}
}

func createDirectory() *Tool {
	return &Tool{
		Name: "create_directory", Description: "Make a folder and its parents.", Effect: Adds,
		params:  []param{str("path", "").must()},
		returns: "What was made. A folder that exists is no error.",
		run: func(c *call) (Reply, error) {
			name := text.QuoteName(c.args["path"].text)
			change, err := c.Workspace.MakeDir(c.ctx, c.args["path"].text)
			return sentenceReply(change, err, name+" exists already.", "Created %s.", name)
		},
	}
}
