package official

import (
	"path/filepath"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
)

// doneReply has only the notes that a caller must see, so most replies are one block, as the official ones are.
func doneReply(c *tools.Call, change *filewright.Change, err error, message string) (tools.Reply, error) {
	if err != nil {
		return tools.Reply{}, err
	}
	c.NoteRemarks(change)
	return tools.Reply{Text: message, Tier: change.Tier}, nil
}

// needParent refuses a new path whose folder is missing, which the library would make.
func needParent(c *tools.Call, abs string) error {
	if _, err := c.Workspace.Stat(c.Context, filepath.Dir(abs)); fault.Is(err, fault.NotFound) {
		advice := wording.Optional(wording.Say("\nMake it with %s first.", wording.Tool("create_directory")))
		return worded(fault.NotFound, "Parent directory does not exist: %s%s", filepath.Dir(abs), advice.In(c.Vocabulary))
	}
	return nil
}

type writeFileArgs struct {
	pathArgs
	Content string `arg:"content"`
}

func writeFile() *tools.Tool {
	return &tools.Tool{
		Name: "write_file", Description: "Create a file in an existing folder, or replace all that a file holds.", Effect: tools.Sets,
		Params:  params.List{params.String("path", "").Must(), params.String("content", "").Must()},
		Returns: "`Successfully wrote to <path>`",
		Run: onPath(func(c *tools.Call, args writeFileArgs, abs string) (tools.Reply, error) {
			if err := needParent(c, abs); err != nil {
				return tools.Reply{}, err
			}
			change, err := c.Workspace.Write(c.Context, filewright.WriteRequest{Path: abs, Content: args.Content, Raw: true})
			return doneReply(c, change, err, "Successfully wrote to "+args.Path)
		}),
	}
}

func createDirectory() *tools.Tool {
	return &tools.Tool{
		Name: "create_directory", Description: "Make a folder and its parents.", Effect: tools.Adds,
		Params:  params.List{params.String("path", "").Must()},
		Returns: "`Successfully created directory <path>`, also if it exists.",
		Run: onPath(func(c *tools.Call, args pathArgs, abs string) (tools.Reply, error) {
			change, err := c.Workspace.MakeDir(c.Context, abs)
			return doneReply(c, change, err, "Successfully created directory "+args.Path)
		}),
	}
}

type moveFileArgs struct {
	Source      string `arg:"source"`
	Destination string `arg:"destination"`
}

func moveFile() *tools.Tool {
	return &tools.Tool{
		Name: "move_file", Description: "Move or rename a file or folder. The destination must not exist, and its folder must.", Effect: tools.Alters,
		Params:  params.List{params.String("source", "").Must(), params.String("destination", "The whole new path").Must()},
		Returns: "`Successfully moved <source> to <destination>`",
		Run: tools.Bind(func(c *tools.Call, args moveFileArgs) (tools.Reply, error) {
			source, destination := args.Source, args.Destination
			from, err := at(c, source, func(abs string) (string, error) {
				if _, err := c.Workspace.Stat(c.Context, abs); fault.Is(err, fault.OutsideWorkspace) {
					return "", err
				}
				return abs, nil
			})
			if err != nil {
				return tools.Reply{}, err
			}
			return at(c, destination, func(to string) (tools.Reply, error) {
				if taken, err := c.Workspace.Stat(c.Context, to); err == nil {
					return tools.Reply{}, worded(fault.Exists, "Destination already exists: %s", taken.Path)
				}
				if err := needParent(c, to); err != nil {
					return tools.Reply{}, err
				}
				change, err := c.Workspace.Move(c.Context, filewright.TransferRequest{Source: from, Destination: to})
				return doneReply(c, change, err, "Successfully moved "+source+" to "+destination)
			})
		}),
	}
}
