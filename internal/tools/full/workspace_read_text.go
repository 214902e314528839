package full

import (
	"cmp"
	"fmt"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

type workspaceReadTextArgs struct {
	Path     string `arg:"relative_path"`
	MaxBytes int    `arg:"max_bytes"`
	Offset   int    `arg:"offset"`
}

func (t toolbox) workspaceReadText() *tools.Tool {
	return &tools.Tool{
		Name:        "workspace_read_text",
		Description: "Read raw text by byte range, without line numbers. Returns JSON.",
		Params: params.List{
			params.String("relative_path", "").Must(),
			params.Natural("max_bytes", "Default: what fits a reply"),
			params.Natural("offset", "In bytes"),
		},
		Terms:   map[wording.Argument]string{wording.Path: "relative_path"},
		Returns: "JSON `{path, bytes_read, truncated, content}`. `bytes_read` counts the file's bytes in `content`, which never ends inside a character. Invalid bytes become U+FFFD.",
		Fields: params.List{
			params.String("path", "").Must(),
			params.Natural("bytes_read", "").Must(),
			params.Bool("truncated", "").Must(),
			params.String("content", "").Must(),
		},
		Run: tools.Bind(t.runWorkspaceReadText),
	}
}

func (toolbox) runWorkspaceReadText(c *tools.Call, args workspaceReadTextArgs) (tools.Reply, error) {
	const frame = 80 // the JSON around the path and the content
	req := filewright.RangeRequest{Path: args.Path, Offset: int64(args.Offset), MaxBytes: min(cmp.Or(args.MaxBytes, c.Limit.Bytes), c.Limit.Bytes)}
	stretch, err := c.Workspace.ReadRange(c.Context, req)
	if err != nil {
		return tools.Reply{}, err
	}
	name := params.Quote(text.QuoteName(stretch.Path))
	room := c.Room().Bytes - frame - len(name)
	// How much fits is known only from the text, and only a new read can tell how many bytes that is.
	for tools.SizeInJSON(stretch.Text).Bytes > room {
		req.MaxText = tools.PrefixInJSON(stretch.Text, room)
		if req.MaxText == 0 {
			return tools.Reply{}, fault.New(fault.InvalidArgument, "the path leaves no room for text in a reply. Ask the user to raise --max-output.")
		}
		stretch, err = c.Workspace.ReadRange(c.Context, req)
		if err != nil {
			return tools.Reply{}, err
		}
	}
	if stretch.Hash != "" {
		c.Note("hash: %s", stretch.Hash)
	}
	next := req.Offset + int64(stretch.Bytes)
	truncated := next < stretch.Size
	switch {
	case truncated && stretch.Bytes == 0:
		c.Note("The next character is longer than max_bytes. Raise that to 4 or more.")
	case truncated:
		c.Note("%d of %d bytes are left. Continue with offset=%d.", stretch.Size-next, stretch.Size, next)
	case req.Offset > stretch.Size:
		c.Note("The file has only %s.", text.Count(int(stretch.Size), "byte"))
	}
	return tools.Reply{Text: fmt.Sprintf(`{"path":%s,"bytes_read":%d,"truncated":%t,"content":%s}`, name, stretch.Bytes, truncated, params.Quote(stretch.Text))}, nil
}
