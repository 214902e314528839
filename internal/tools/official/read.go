package official

import (
	"bytes"
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/params"

	"golang.org/x/text/encoding/unicode"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// firstWindow is how much of a file is read in search of its first or last lines. It grows until they fit.
const firstWindow = 1 << 10

type readTextArgs struct {
	pathArgs
	Tail int `arg:"tail"`
	Head int `arg:"head"`
}

func readText(name, description string) *tools.Tool {
	return &tools.Tool{
		Name: name, Description: description,
		Params:  params.List{params.String("path", "").Must(), params.Natural("tail", "Only the last N lines"), params.Natural("head", "Only the first N lines")},
		Returns: "The raw contents.",
		Run: onPath(func(c *tools.Call, args readTextArgs, abs string) (reply tools.Reply, err error) {
			var content []byte
			switch head, tail := args.Head, args.Tail; {
			case head > 0 && tail > 0:
				err = worded(fault.InvalidArgument, "Cannot specify both head and tail parameters simultaneously")
			case head > 0:
				content, err = firstLines(c, abs, head)
			case tail > 0:
				content, err = lastLines(c, abs, tail)
			default:
				content, err = c.Workspace.ReadBytes(c.Context, abs, 0, 0)
			}
			return tools.Reply{Text: asUTF8(content)}, err
		}),
	}
}

// asUTF8 puts as many U+FFFD for invalid bytes as Node and browsers do.
func asUTF8(raw []byte) string {
	if !utf8.Valid(raw) {
		raw, _ = unicode.UTF8.NewDecoder().Bytes(raw) // it replaces what it cannot decode
	}
	return string(raw)
}

// firstLines returns n lines, without the last one's LF.
func firstLines(c *tools.Call, abs string, n int) ([]byte, error) {
	for window := int64(firstWindow); ; window *= 4 {
		start, err := c.Workspace.ReadBytes(c.Context, abs, 0, window)
		if err != nil {
			return nil, err
		}
		if bytes.Count(start, []byte(text.LF)) >= n || int64(len(start)) < window {
			end := 0
			for line := range bytes.Lines(start) {
				end, n = end+len(line), n-1
				if n == 0 {
					break
				}
			}
			return bytes.TrimSuffix(start[:end], []byte(text.LF)), nil
		}
	}
}

// lastLines returns n lines, with CRLF made LF.
func lastLines(c *tools.Call, abs string, n int) ([]byte, error) {
	info, err := c.Workspace.Stat(c.Context, abs)
	if err != nil {
		return nil, err
	}
	for window := int64(firstWindow); ; window *= 4 {
		end, err := c.Workspace.ReadBytes(c.Context, abs, max(info.Size-window, 0), window)
		if err != nil {
			return nil, err
		}
		before := len(bytes.TrimSuffix(end, []byte(text.LF)))
		for i := 0; i < n && before >= 0; i++ {
			before = bytes.LastIndexByte(end[:before], '\n')
		}
		if before >= 0 || window >= info.Size {
			return bytes.ReplaceAll(end[before+1:], []byte(text.CRLF), []byte(text.LF)), nil
		}
	}
}

type readMultipleArgs struct {
	Paths []string `arg:"paths"`
}

func readMultipleFiles() *tools.Tool {
	return &tools.Tool{
		Name: "read_multiple_files", Description: "Read several whole files as text. One that cannot be read does not stop the others.",
		Params:  params.List{params.Strings("paths", "At least one").Must()},
		Returns: "`<path>:` and the contents, or `<path>: Error - <message>`, with `---` between files.",
		Run: tools.Bind(func(c *tools.Call, args readMultipleArgs) (tools.Reply, error) {
			if len(args.Paths) == 0 {
				return tools.Reply{}, fault.New(fault.InvalidArgument, "paths is empty. Name at least one file.")
			}
			var parts []string
			room := c.Limit.Bytes
			for _, name := range args.Paths {
				content, err := at(c, name, func(abs string) ([]byte, error) { return bytesWithin(c, abs, room) })
				if err != nil {
					parts = append(parts, name+": Error - "+errorText(c, err))
					continue
				}
				parts, room = append(parts, name+":\n"+asUTF8(content)+"\n"), room-len(content)
			}
			return tools.Reply{Text: strings.Join(parts, "\n---\n")}, c.Context.Err()
		}),
	}
}

// bytesWithin returns a whole file, if it fits in what is left of a reply.
func bytesWithin(c *tools.Call, abs string, room int) ([]byte, error) {
	content, err := c.Workspace.ReadBytes(c.Context, abs, 0, int64(room)+1)
	if len(content) > room {
		return nil, fault.New(fault.TooLarge, "the file does not fit in the reply, whose limit is %s. Read it alone or in parts, or ask the user to raise --max-output.", text.Size(int64(c.Limit.Bytes)))
	}
	return content, err
}

func readMediaFile() *tools.Tool {
	return &tools.Tool{
		Name: "read_media_file", Description: "Read an image or audio file, or any other file as an embedded resource, in base64.",
		Params:  params.List{params.String("path", "").Must()},
		Returns: "Image or audio content, going by the extension, or else an embedded resource. A PNG, JPEG, GIF or WebP image must decode, and a large one is scaled down.",
		Media:   true,
		Run: onPath(func(c *tools.Call, _ pathArgs, abs string) (tools.Reply, error) {
			info, err := c.Workspace.Stat(c.Context, abs)
			if err != nil {
				return tools.Reply{}, err
			}
			address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(info.Path), "/")}
			reply := tools.Reply{Text: address.String(), ImageType: mediaType(info.Path)}
			if slices.Contains([]string{"image/gif", "image/jpeg", "image/png", "image/webp"}, reply.ImageType) {
				return withImage(c, abs, reply)
			}
			reply.Image, err = bytesWithin(c, abs, c.Limit.Bytes)
			return reply, err
		}),
	}
}

// withImage adds an image that a model's API will take. The official server sends whatever has the extension.
func withImage(c *tools.Call, abs string, reply tools.Reply) (tools.Reply, error) {
	page, err := c.Workspace.Read(c.Context, filewright.ReadRequest{Path: abs, Limit: 1})
	switch {
	case err != nil && filewright.CodeOf(err) != filewright.CodeNotText:
		return tools.Reply{}, err
	case err != nil || page.ImageType == "":
		return tools.Reply{}, fault.New(fault.NotText, "%s does not decode as an image. It is cut short or damaged, or is something else.", text.QuoteName(abs))
	case len(page.Image) > c.Limit.Bytes:
		return tools.Reply{}, fault.New(fault.TooLarge, "the image does not fit in the reply, whose limit is %s. Use a smaller copy, or ask the user to raise --max-output.", text.Size(int64(c.Limit.Bytes)))
	}
	for _, note := range page.Notes {
		c.Note("%s", note)
	}
	reply.Image, reply.ImageType = page.Image, page.ImageType
	return reply, nil
}

// mediaType does not use package mime, whose answers depend on the system.
func mediaType(path string) string {
	types := map[string]string{
		".bmp": "image/bmp", ".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
		".flac": "audio/flac", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav",
	}
	return cmp.Or(types[strings.ToLower(filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")))], "application/octet-stream")
}
