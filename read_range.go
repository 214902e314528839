package filewright

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// RangeRequest asks for the text at a byte offset of a file.
type RangeRequest struct {
	Path   string
	Offset int64
	// MaxBytes bounds the bytes taken from the file. It is 1 MiB if 0, and never more than MaxFileSize.
	MaxBytes int
	// MaxText, if not 0, bounds the text, in which an invalid byte takes three.
	MaxText int
}

// Range is a stretch of a file as text.
type Range struct {
	Path string
	// Text has the file's line endings and BOM, and never ends inside a character. It is decoded if
	// the file is UTF-16 or UTF-32; otherwise bytes that are not UTF-8 become U+FFFD.
	Text string
	// Bytes counts the bytes of the file that Text stands for, and Size all that it has.
	Bytes int
	Size  int64
	// Hash is empty for a file over MaxFileSize.
	Hash string
}

// ReadRange returns raw text from a file of any size.
func (w *Workspace) ReadRange(ctx context.Context, req RangeRequest) (*Range, error) {
	if req.Offset < 0 || req.MaxBytes < 0 || req.MaxText < 0 {
		return nil, fault.New(fault.InvalidArgument, "the offset and the number of bytes cannot be negative. Offsets count from 0.")
	}
	file, err := w.openForReading(ctx, req.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	encoding := text.UTF8()
	if strings.Contains(file.head, "\x00") {
		if encoding, err = text.Sniff(file.path.String(), file.head, ""); err != nil {
			return nil, w.unshowable(file, err)
		}
		if req.Offset%int64(encoding.Unit()) != 0 {
			return nil, fault.New(fault.InvalidArgument, "%s is in %s, so the offset must be a multiple of %d.", file.path, encoding.Name, encoding.Unit())
		}
	}
	offset := min(req.Offset, file.size)
	want := int(min(int64(cmp.Or(req.MaxBytes, defaultReadBytes)), max(w.options.MaxFileSize, defaultReadBytes), file.size-offset))
	raw, err := file.readStretch(offset, want+utf8.UTFMax)
	if err != nil {
		return nil, fault.System(err, "read", file.path.String())
	}
	maxText := cmp.Or(req.MaxText, 3*want)
	decoded, used := encoding.Fit(raw[:min(want, len(raw))], maxText, len(raw) <= want)
	if r, size := utf8.DecodeRune(raw); used == 0 && r == utf8.RuneError && size == 1 && !encoding.Wide() && maxText >= 3 {
		decoded, used = string(r), 1 // what looked like the start of a character is none
	}
	return &Range{Path: file.path.Name(), Text: decoded, Bytes: used, Size: file.size, Hash: w.shown(file, used > 0 || file.size == 0)}, nil
}

// readStretch returns up to size bytes at an offset, from the same pass that makes the hash.
func (f *openFile) readStretch(offset int64, size int) ([]byte, error) {
	source := f.from(offset)
	if f.sum != nil {
		source = f.hashed()
		if _, err := io.CopyN(io.Discard, source, offset); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	raw := make([]byte, size)
	n, err := io.ReadFull(source, raw)
	if err == nil && f.sum != nil {
		_, err = io.Copy(io.Discard, source)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return raw[:n], err
}
