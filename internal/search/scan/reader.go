// Package scan reads files as blocks of whole lines of UTF-8, in bounded memory.
package scan

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/text"
)

// MaxText is the size of the largest block: one line, or a file that is read whole.
const MaxText = 64 << 20

const (
	// blockSize keeps a block in the processor's cache between the read and the search.
	blockSize = 128 << 10
	// ownLimit is the largest buffer that a Reader keeps to itself.
	ownLimit = 2 << 20
)

// The reasons for which a file is not searched.
var (
	ErrBinary   = errors.New("the file is binary")
	ErrTooLarge = errors.New("the text is too large to hold")
)

// large lets one Reader at a time go past ownLimit, so memory does not grow with the processors.
var large struct {
	sync.Mutex
	spare sync.Pool
}

// Range is a run of whole lines, as offsets in a file.
type Range struct{ Start, End int64 }

// All returns the range that covers any file.
func All() Range { return Range{0, math.MaxInt64} }

// Block is some text of a file, without any BOM. It is valid until the next block is read.
type Block struct {
	Text []byte
	// End is the offset in the file at which the text ends, or -1 if it was decoded.
	// Such a file can only be read from start to end.
	End int64
	// Assumed says that nothing but the lack of other signs makes the text UTF-8.
	Assumed bool
}

// Reader holds a buffer for reuse. It serves one goroutine.
type Reader struct {
	own    []byte
	buffer []byte
	form   Form
	source source
}

// Read passes on the blocks of a part of a file, until each returns false. A part that is not All
// must be of a file in UTF-8. Blocks may have been passed on before it finds that the file is binary.
// If the file contradicts the form's encoding, the error is a fault.Encoding whose message lacks the file's name.
func (r *Reader) Read(ctx context.Context, file walk.File, part Range, form Form, each func(Block) bool) error {
	if r.own == nil {
		r.own = make([]byte, blockSize)
	}
	r.buffer, r.form, r.source = r.own[:blockSize], form, source{file: file, Range: part}
	defer r.release()
	filled, last, err := r.begin()
	if err != nil {
		return err
	}
	for examined := 0; ; {
		data := r.buffer[:filled]
		if !last {
			data = data[:r.wholeLines(data, examined)]
		}
		if len(data) > 0 {
			if !each(r.source.block(data, filled-len(data))) {
				return nil
			}
			filled = copy(r.buffer, r.buffer[len(data):filled])
		}
		if last || ctx.Err() != nil {
			return ctx.Err()
		}
		examined = filled
		filled, last, err = r.more(filled)
		if err != nil {
			return err
		}
	}
}

// wholeLines returns how much of data can be passed on. No line ends before from.
func (r *Reader) wholeLines(data []byte, from int) int {
	// The search backwards is slow, so first see that it will end. A CR at the very end may be half of a CRLF.
	switch {
	case r.form.Whole || from == len(data):
	case bytes.IndexByte(data[from:], '\n') >= 0:
		return bytes.LastIndexByte(data, '\n') + 1
	case bytes.IndexByte(data[from:len(data)-1], '\r') >= 0:
		return bytes.LastIndexByte(data[:len(data)-1], '\r') + 1
	}
	return 0
}

// begin reads the first text, and settles how the file is decoded.
func (r *Reader) begin() (filled int, last bool, err error) {
	atStart := r.source.Start == 0
	filled, last, err = r.source.fill(r.buffer)
	if err != nil {
		return 0, false, err
	}
	head := r.buffer[:filled]
	hasNUL := bytes.IndexByte(head, 0) >= 0
	if atStart {
		r.source.encoding, err = r.form.sniff(head, hasNUL)
		if err != nil {
			return 0, false, err
		}
	}
	encoding := r.source.encoding
	mark := encoding.Mark()
	if encoding.Known() && !encoding.IsUTF8() {
		r.source.decoded = encoding.Reader(&source{file: r.source.file, Range: Range{int64(len(mark)), math.MaxInt64}})
		return r.more(0)
	}
	if hasNUL && !r.form.Named {
		return 0, false, ErrBinary
	}
	if mark != "" {
		filled = copy(head, head[len(mark):])
	}
	return filled, last, nil
}

// more reads further text after that which the buffer holds, and returns the size of both.
func (r *Reader) more(held int) (filled int, last bool, err error) {
	if held == len(r.buffer) {
		if err := r.grow(); err != nil {
			return 0, false, err
		}
	}
	n, last, err := r.source.fill(r.buffer[held:min(held+blockSize, len(r.buffer))])
	if err == nil && !r.form.Named && bytes.IndexByte(r.buffer[held:held+n], 0) >= 0 {
		err = ErrBinary
	}
	return held + n, last, err
}

// grow makes room in a full buffer.
func (r *Reader) grow() error {
	full := r.buffer
	switch {
	case len(full) > MaxText, r.form.Whole && r.source.file.Size > MaxText:
		return ErrTooLarge
	case len(full) < ownLimit:
		if len(r.own) == len(full) {
			r.own = make([]byte, 2*len(full))
		}
		r.buffer = r.own
	default:
		// Its pages take up memory only once they are filled.
		large.Lock()
		spare, ok := large.spare.Get().(*[MaxText + 1]byte)
		if !ok {
			spare = new([MaxText + 1]byte)
		}
		r.buffer = spare[:]
	}
	copy(r.buffer, full)
	return nil
}

func (r *Reader) release() {
	if len(r.buffer) > ownLimit {
		large.spare.Put((*[MaxText + 1]byte)(r.buffer))
		large.Unlock()
	}
	r.buffer = nil
}

// source is what is left to read of a file.
type source struct {
	Range
	file walk.File
	// encoding is not Known if the file shows none. decoded is set if it is not UTF-8.
	encoding text.Encoding
	decoded  io.Reader
}

// fill reads some text. last says that none follows it.
func (s *source) fill(into []byte) (n int, last bool, err error) {
	if s.decoded != nil {
		n, err = io.ReadFull(s.decoded, into)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return n, true, nil
		}
		return n, false, err
	}
	return s.fillRaw(into)
}

func (s *source) fillRaw(into []byte) (n int, last bool, err error) {
	into = into[:min(int64(len(into)), s.End-s.Start)]
	n, err = s.file.ReadAt(into, s.Start)
	s.Start += int64(n)
	// Trusting the size spares most files a second read. Files that the kernel makes up give theirs as 0.
	sized := s.file.Size > 0 && s.Start >= s.file.Size
	return n, n == 0 || s.Start == s.End || sized && n < len(into), err
}

// Read gives the raw bytes to a decoder.
func (s *source) Read(into []byte) (int, error) {
	n, _, err := s.fillRaw(into)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

// block describes the lines that were read, but for so many bytes after them.
func (s *source) block(lines []byte, after int) Block {
	if s.decoded != nil {
		return Block{Text: lines, End: -1}
	}
	return Block{Text: lines, End: s.Start - int64(after), Assumed: !s.encoding.Known()}
}
