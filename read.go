package filewright

import (
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"os"
	"strings"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	defaultReadLines = 2000
	defaultReadBytes = 1 << 20
)

// maxImageBytes bounds an image that Read returns. In base64 it stays under the 5 MB that model APIs take.
const maxImageBytes = 3_700_000

// ReadRequest asks for lines of a file.
type ReadRequest struct {
	Path string
	// Offset is the first line, counted from 1, and Limit the number of lines, 2,000 if it is 0.
	Offset, Limit int
	// Tail asks for this many lines from the end instead.
	Tail int
	// Encoding names the file's encoding, where that cannot be detected.
	Encoding string
	// MaxBytes bounds the text of the lines together, each counted with 8 bytes more. It is 1 MiB if 0.
	MaxBytes int
}

// Page is a run of lines of a file, or an image.
type Page struct {
	Path  string
	Lines []Line
	// More is set if lines follow.
	More bool
	// TotalLines counts the lines of the file. It is -1 if that is over MaxFileSize and More is set.
	TotalLines int
	Size       int64
	// Hash is empty for a file over MaxFileSize.
	Hash string
	// Encoding is a label that requests take, and LineEndings is "lf", "crlf", "cr", "mixed" or "".
	Encoding, LineEndings string
	// Image and ImageType, its media type, are set instead of Lines for a PNG, JPEG, GIF or WebP file.
	Image     []byte
	ImageType string
}

// Line is one line, without its ending.
type Line struct {
	Number int
	// Text is valid UTF-8.
	Text string
	// Cut counts the bytes left off a very long line. ReadRange finds them at the offset Rest, or
	// for UTF-16 and UTF-32, where Rest is 0, by reading from the start.
	Cut, Rest int64
}

// Read returns lines of a text file, of any size, in fixed memory. LF, CRLF and a lone CR each end a line.
func (w *Workspace) Read(ctx context.Context, req ReadRequest) (*Page, error) {
	switch {
	case req.Offset < 0 || req.Limit < 0 || req.Tail < 0 || req.MaxBytes < 0:
		return nil, fault.New(fault.InvalidArgument, "offset, limit and tail cannot be negative. Lines count from 1; for the last lines use tail.")
	case req.Tail > 0 && req.Offset > 1:
		return nil, fault.New(fault.InvalidArgument, "tail and offset cannot be used together. Send one of them.")
	}
	file, err := w.openForReading(ctx, req.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	page := &Page{Path: file.path.Name(), Size: file.size}
	if page.ImageType = imageType(file.head); page.ImageType != "" {
		err = file.readImage(page)
	} else {
		err = file.readLines(req, page)
	}
	if err != nil {
		return nil, w.unshowable(file, err)
	}
	page.Hash = w.shown(file, len(page.Lines)+len(page.Image) > 0 || page.TotalLines == 0)
	return page, nil
}

// openFile is a file being read. Its size is fixed when it is opened, so a growing log has an end.
type openFile struct {
	*os.File
	ctx  context.Context
	path workspace.Path
	size int64
	head string
	sum  hash.Hash // nil if the file is too large to have a hash
}

func (w *Workspace) openForReading(ctx context.Context, name string) (*openFile, error) {
	p, err := w.settled(ctx).Resolve(name)
	if err != nil {
		return nil, err
	}
	f, info, err := txn.Open(p)
	if err != nil {
		return nil, err
	}
	file := &openFile{File: f, ctx: ctx, path: p, size: info.Size}
	head := make([]byte, min(info.Size, text.SniffBytes))
	n, err := f.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		f.Close()
		return nil, p.Explain(err, "read")
	}
	if file.head = string(head[:n]); info.Size <= w.options.MaxFileSize {
		file.sum = sha256.New()
	}
	return file, nil
}

// ReadAt stops when the call is cancelled.
func (f *openFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}

// from returns the bytes from an offset on.
func (f *openFile) from(offset int64) io.Reader { return io.NewSectionReader(f, offset, f.size-offset) }

// hashed returns all the bytes, and hashes them as they pass.
func (f *openFile) hashed() io.Reader {
	if f.sum == nil {
		return f.from(0)
	}
	return io.TeeReader(f.from(0), f.sum)
}

// unshowable explains a failed read. A file that has become binary is forgotten, since no read could
// ever clear the way for overwriting it.
func (w *Workspace) unshowable(file *openFile, err error) error {
	if fault.Is(err, fault.NotText) {
		w.memory.showed(file.path.Abs(), "")
	}
	return fault.System(err, "read", file.path.String())
}

// shown returns the short hash of a file that has been read through hashed. It remembers the file
// unless the read lay past its end.
func (w *Workspace) shown(file *openFile, seen bool) string {
	var sum history.Hash
	if file.sum != nil {
		sum = history.HashFromSum(file.sum.Sum(nil))
	}
	if seen {
		w.memory.showed(file.path.Abs(), sum)
	}
	return sum.Short()
}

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

func (f *openFile) readImage(page *Page) (err error) {
	if f.size > maxImageBytes {
		return fault.New(fault.TooLarge, "the image %s has %s, and the limit is %s. Use a smaller copy.", f.path, text.Size(f.size), text.Size(maxImageBytes))
	}
	page.Image, err = io.ReadAll(f.hashed())
	return err
}

// smallText returns the text of a file for a hint or a check, if it has at most 1 MiB and may be read.
func smallText(p workspace.Path) (string, bool) {
	if p.CheckRead(false) != nil {
		return "", false
	}
	raw, readErr := disk.ReadSmall(p.Abs(), 1<<20)
	doc, err := text.Decode("", string(raw), "")
	if readErr != nil || err != nil {
		return "", false
	}
	return doc.Text, true
}
