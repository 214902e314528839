package official

import (
	"fmt"
	"strings"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"

	"github.com/filewright/filewright"
)

func listAllowedDirectories() *tools.Tool {
	return &tools.Tool{
		Name: "list_allowed_directories", Description: "Name the folders that the tools may use, with all that is inside them.",
		Returns: "`Allowed directories:`, then one path a line.",
		Run: tools.Bind(func(c *tools.Call, _ struct{}) (tools.Reply, error) {
			return tools.Reply{Text: "Allowed directories:\n" + strings.Join(allowedDirectories(c), "\n")}, nil
		}),
	}
}

func getFileInfo() *tools.Tool {
	return &tools.Tool{
		Name: "get_file_info", Description: "Show the size, times, type and permissions of a file or folder.",
		Params:  params.List{params.String("path", "").Must()},
		Returns: "`key: value` rows.",
		Run: onPath(func(c *tools.Call, _ pathArgs, abs string) (tools.Reply, error) {
			info, err := c.Workspace.Stat(c.Context, abs)
			if err != nil {
				return tools.Reply{}, err
			}
			times := timesOf(info)
			return tools.Reply{Text: fmt.Sprintf("size: %d\ncreated: %s\nmodified: %s\naccessed: %s\nisDirectory: %t\nisFile: %t\npermissions: %03o",
				info.Size, scriptDate(times.created), scriptDate(info.ModTime), scriptDate(times.accessed),
				info.Type == filewright.TypeDir, info.Type == filewright.TypeFile, info.Mode.Perm())}, nil
		}),
	}
}
