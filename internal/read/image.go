package read

import (
	"io"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/picture"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

func (f *File) readImage(mediaType string, page *Page) error {
	if f.size > picture.MaxFileBytes {
		return fault.New(fault.TooLarge, "the image %s has %s, and the limit is %s. Use a smaller copy.", f.path, text.Size(f.size), text.Size(picture.MaxFileBytes))
	}
	data, err := io.ReadAll(f.hashed())
	if err != nil {
		return err
	}
	shown, err := picture.Prepare(f.ctx, f.path.String(), data, mediaType)
	if err != nil {
		return err
	}
	page.Image, page.ImageType = shown.Data, shown.Type
	if shown.Note != "" {
		page.Notes = append(page.Notes, wording.Plain(shown.Note))
	}
	return nil
}
