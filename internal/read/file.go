// Package read shows a part of a file of any size in fixed memory: lines, a stretch of bytes, or an image.
package read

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
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// File is a file being read. Its size is fixed when it is opened, so a growing log has an end.
type File struct {
	file *os.File
	// content is the file, or once hold has been called, a copy of it in memory.
	content io.ReaderAt
	ctx     context.Context
	path    workspace.Path
	size    int64
	// maxSize is the size up to which a file is hashed, and may be held in memory.
	maxSize int64
	head    string
	sum     hash.Hash // nil if the file is too large to have a hash
}

// Open opens a regular file that the policy lets the caller read. Reads stop when ctx ends.
func Open(ctx context.Context, p workspace.Path, maxSize int64) (*File, error) {
	f, info, err := txn.Open(p)
	if err != nil {
		return nil, err
	}
	head := make([]byte, min(info.Size, text.SniffBytes))
	n, err := f.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		f.Close()
		return nil, p.Explain(err, "read")
	}
	file := &File{file: f, content: f, ctx: ctx, path: p, size: info.Size, maxSize: maxSize, head: string(head[:n])}
	if info.Size <= maxSize {
		file.sum = sha256.New()
	}
	return file, nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Path returns the file's path.
func (f *File) Path() workspace.Path { return f.path }

// Size returns the size that the file had when it was opened.
func (f *File) Size() int64 { return f.size }

// Hash returns the hash of the content after Page or Range, or "" if the file is too large to have one.
func (f *File) Hash() history.Hash {
	if f.sum == nil {
		return ""
	}
	return history.HashFromSum(f.sum.Sum(nil))
}

// ReadAt stops when the call is cancelled.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.content.ReadAt(p, offset)
}

// from returns the bytes from an offset on.
func (f *File) from(offset int64) io.Reader { return io.NewSectionReader(f, offset, f.size-offset) }

// hashed returns all the bytes, and hashes them as they pass.
func (f *File) hashed() io.Reader {
	if f.sum == nil {
		return f.from(0)
	}
	return io.TeeReader(f.from(0), f.sum)
}

// Bytes returns the bytes from an offset on as they are stored, and at most limit of them unless that is 0.
func (f *File) Bytes(offset, limit int64) ([]byte, error) {
	size := max(f.size-offset, 0)
	if limit > 0 {
		size = min(size, limit)
	}
	if size > f.maxSize {
		return nil, fault.New(fault.TooLarge, "%s has %s, and the limit for one read is %s.", f.path, text.Size(f.size), text.Size(f.maxSize)).
			Try("read a part of it").Try("ask the user to raise %s", wording.MaxFileSize)
	}
	data := make([]byte, size)
	n, err := f.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return data[:n], nil
}

// hold returns all the bytes, and serves later reads from them, so that those agree even if the file changes.
func (f *File) hold() (string, error) {
	data, err := f.Bytes(0, 0)
	if err != nil {
		return "", err
	}
	raw := string(data)
	f.content, f.size, f.head = strings.NewReader(raw), int64(len(raw)), raw[:min(len(raw), text.SniffBytes)]
	return raw, nil
}

// SmallText returns the text of a file for a hint or a check, if it has at most 1 MiB and may be read.
func SmallText(p workspace.Path) (string, bool) {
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
