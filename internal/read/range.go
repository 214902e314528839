package read

import (
	"cmp"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// RangeRequest asks for the text at a byte offset of a file. The library's RangeRequest describes the fields.
type RangeRequest struct {
	Path     string
	Offset   int64
	MaxBytes int
	MaxText  int
}

// Range is a stretch of a file as text. The library's Range describes the fields.
type Range struct {
	Path  string
	Text  string
	Bytes int
	Size  int64
	Hash  string
}

// Check refuses a request that makes no sense for any file.
func (req RangeRequest) Check() error {
	if req.Offset < 0 || req.MaxBytes < 0 || req.MaxText < 0 {
		return fault.New(fault.InvalidArgument, "the offset and the number of bytes cannot be negative. Offsets count from 0.")
	}
	return nil
}

// Range returns raw text from a byte offset on.
func (f *File) Range(req RangeRequest) (*Range, error) {
	encoding, err := text.Sniff(f.path.String(), f.head, "")
	if err != nil {
		return nil, err
	}
	if !encoding.Wide() {
		encoding = text.UTF8() // an offset says nothing of where a legacy character starts
	}
	if req.Offset%int64(encoding.Unit()) != 0 {
		return nil, fault.New(fault.InvalidArgument, "%s is in %s, so the offset must be a multiple of %d.", f.path, encoding.Name, encoding.Unit())
	}
	offset := min(req.Offset, f.size)
	want := int(min(int64(cmp.Or(req.MaxBytes, defaultBytes)), max(f.maxSize, defaultBytes), f.size-offset))
	raw, err := f.readStretch(offset, want+utf8.UTFMax)
	if err != nil {
		return nil, err
	}
	maxText := cmp.Or(req.MaxText, 3*want)
	decoded, used := encoding.Fit(raw[:min(want, len(raw))], maxText, len(raw) <= want)
	r, size := utf8.DecodeRune(raw)
	startsInvalid := r == utf8.RuneError && size == 1 && !encoding.Wide()
	if used == 0 && startsInvalid && maxText >= utf8.RuneLen(r) {
		decoded, used = string(r), 1 // what looked like the start of a character is none
	}
	return &Range{Path: f.path.Name(), Text: decoded, Bytes: used, Size: f.size, Hash: f.Hash().Short()}, nil
}

// readStretch returns up to size bytes at an offset, from the same pass that makes the hash.
func (f *File) readStretch(offset int64, size int) ([]byte, error) {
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
