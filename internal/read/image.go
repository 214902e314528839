package read

import (
	"io"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// maxImageBytes bounds an image that is shown. In base64 it stays under the 5 MB that model APIs take.
const maxImageBytes = 3_700_000

func imageType(head string) string {
	switch {
	case strings.HasPrefix(head, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		return "image/jpeg"
	case (strings.HasPrefix(head, "GIF87a") || strings.HasPrefix(head, "GIF89a")) && strings.Contains(head, "\x00"):
		return "image/gif"
	case len(head) > 14 && head[:4] == "RIFF" && head[8:14] == "WEBPVP":
		return "image/webp"
	}
	return ""
}

func (f *File) readImage(page *Page) (err error) {
	if f.size > maxImageBytes {
		return fault.New(fault.TooLarge, "the image %s has %s, and the limit is %s. Use a smaller copy.", f.path, text.Size(f.size), text.Size(maxImageBytes))
	}
	page.Image, err = io.ReadAll(f.hashed())
	return err
}
