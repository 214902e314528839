// Package scan reads files as blocks of whole lines of UTF-8, in bounded memory.
package scan

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	ErrBinary   = errors.New("the file holds a NUL")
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
}

// Reader holds a buffer for reuse. It serves one goroutine.
type Reader struct {
	// Whole makes a file a single block.
	Whole bool

	own    []byte
	buffer []byte
	source source
}

// Read passes on the blocks of a part of a file, until each returns false.
// Blocks may have been passed on before it finds that the file is binary.
func (r *Reader) Read(ctx context.Context, file walk.File, part Range, each func(Block) bool) error {
	if r.own == nil {
		r.own = make([]byte, blockSize)
	}
	r.buffer, r.source = r.own[:blockSize], source{file: file, Range: part}
	defer r.release()
	filled, last, err := r.begin()
	for checked := 0; err == nil; {
		data := r.buffer[:filled]
		if bytes.IndexByte(data[checked:], 0) >= 0 {
			return ErrBinary
		}
		if !last {
			data = data[:r.wholeLines(data, checked)]
		}
		if len(data) > 0 {
			if !each(r.source.block(data, filled-len(data))) {
				break
			}
			filled = copy(r.buffer, r.buffer[len(data):filled])
		}
		if err = ctx.Err(); last || err != nil {
			break
		}
		if checked = filled; filled == len(r.buffer) {
			if err = r.grow(); err != nil {
				break
			}
		}
		var n int
		n, last, err = r.source.fill(r.buffer[filled:min(filled+blockSize, len(r.buffer))])
		filled += n
	}
	return err
}

// wholeLines returns how much of data can be passed on. There is no LF before from.
func (r *Reader) wholeLines(data []byte, from int) int {
	// The search backwards is slow, so first see that it will end.
	if r.Whole || bytes.IndexByte(data[from:], '\n') < 0 {
		return 0
	}
	return bytes.LastIndexByte(data, '\n') + 1
}

// begin reads the first text, and acts on a BOM.
func (r *Reader) begin() (filled int, last bool, err error) {
	atStart, all := r.source.Start == 0, r.source.Range == All()
	filled, last, err = r.source.fill(r.buffer)
	switch head := r.buffer[:filled]; {
	case !atStart || err != nil:
	case bytes.HasPrefix(head, []byte(text.BOM)):
		filled = copy(head, head[len(text.BOM):])
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		raw := &source{file: r.source.file, Range: All()}
		r.source.decoded = transform.NewReader(raw, unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder())
		return r.source.fill(r.buffer)
	default:
		r.source.mayDeclare = all
	}
	return filled, last, err
}

// grow makes room in a full buffer.
func (r *Reader) grow() error {
	full := r.buffer
	switch {
	case len(full) > MaxText, r.Whole && r.source.file.Size > MaxText:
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
	file    walk.File
	decoded io.Reader // set for UTF-16
	// mayDeclare says that the next block is the first of a file without a BOM. It decides legacy.
	mayDeclare bool
	legacy     *text.Encoding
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
	if s.mayDeclare {
		s.mayDeclare, s.legacy = false, declaredEncoding(lines)
	}
	switch {
	case s.decoded != nil:
		return Block{lines, -1}
	case s.legacy != nil:
		return Block{[]byte(s.legacy.Decode(string(lines))), -1}
	}
	return Block{lines, s.Start - int64(after)}
}
