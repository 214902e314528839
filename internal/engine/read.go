package engine

import (
	"cmp"
	"context"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/read"
	"github.com/filewright/filewright/internal/seen"
)

// Read returns lines of a text file, or an image.
func (e *Engine) Read(ctx context.Context, req read.Request) (*read.Page, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	file, err := e.open(ctx, req.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	page, err := file.Page(req)
	if err != nil {
		return nil, e.unshowable(file, err)
	}
	pastTheEnd := len(page.Lines) == 0 && len(page.Image) == 0 && page.TotalLines != 0
	switch {
	case len(page.Outline) > 0:
		e.glimpsed(file.Path(), seen.MaxFileSize)
	case !pastTheEnd:
		e.showed(file, linesOf(page))
	}
	return page, nil
}

// linesOf returns the lines of the file that a page shows.
func linesOf(page *read.Page) (lines seen.Lines) {
	for _, line := range page.Lines {
		if line.Number > 0 {
			lines = seen.Lines{First: cmp.Or(lines.First, line.Number), Last: line.Number}
		}
	}
	return lines
}

// ReadRange returns raw text from a file of any size.
func (e *Engine) ReadRange(ctx context.Context, req read.RangeRequest) (*read.Range, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	file, err := e.open(ctx, req.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stretch, err := file.Range(req)
	if err != nil {
		return nil, e.unshowable(file, err)
	}
	switch {
	case int64(stretch.Bytes) == stretch.Size:
		e.showed(file, seen.All)
	case stretch.Bytes > 0: // which lines those are is not known
		e.showed(file, seen.Lines{})
	}
	return stretch, nil
}

// ReadBytes returns a file's bytes as they are stored, from an offset on, and at most limit of them unless that is 0.
func (e *Engine) ReadBytes(ctx context.Context, path string, offset, limit int64) ([]byte, error) {
	if offset < 0 || limit < 0 {
		return nil, fault.New(fault.InvalidArgument, "the offset and the limit cannot be negative. Use 0 and 0 for the whole file.")
	}
	file, err := e.open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := file.Bytes(offset, limit)
	if err != nil {
		return nil, e.unshowable(file, err)
	}
	if int64(len(data)) == file.Size() {
		var sum history.Hash
		if e.config.GuardOverwrites {
			content := string(data)
			sum = history.HashOf(content)
			e.memory.views.Showed(file.Path().Abs(), seen.Version{Content: content, Hash: string(sum)}, seen.All)
		}
		e.memory.showed(file.Path().Abs(), sum)
	}
	return data, nil
}

func (e *Engine) open(ctx context.Context, name string) (*read.File, error) {
	p, err := e.Settled(ctx).Resolve(name)
	if err != nil {
		return nil, err
	}
	return read.Open(ctx, p, e.config.MaxFileSize)
}

// unshowable explains a failed read. A file that has become binary is forgotten, since no read could
// ever clear the way for overwriting it.
func (e *Engine) unshowable(file *read.File, err error) error {
	if fault.Is(err, fault.NotText) {
		e.memory.showed(file.Path().Abs(), "")
	}
	return fault.System(err, "read", file.Path().String())
}
