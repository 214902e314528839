// Package gitbinary writes the diff of a binary file in the form that "git apply" takes: the object names of both
// versions, and then each version whole, deflated and in base 85.
package gitbinary

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Blob is one version of a file. Open is called twice, and must give Size bytes each time.
type Blob struct {
	Exists bool
	Size   int64
	Open   func() (io.ReadCloser, error)
}

// Write writes header and then the patch, forwards and backwards. If either version cannot be opened, it writes nothing.
func Write(w *bufio.Writer, header string, before, after Blob) error {
	oldName, err := before.objectName()
	if err != nil {
		return err
	}
	newName, err := after.objectName()
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%sindex %x..%x\nGIT binary patch\n", header, oldName, newName) // w keeps its error for the next write
	if err := after.writeLiteral(w); err != nil {
		return err
	}
	return before.writeLiteral(w)
}

// objectName is what git checks a file against before it applies the patch. It is all zeros for no file.
func (b Blob) objectName() ([]byte, error) {
	if !b.Exists {
		return make([]byte, sha1.Size), nil
	}
	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00", b.Size)
	err := b.copyTo(sum)
	return sum.Sum(nil), err
}

func (b Blob) copyTo(w io.Writer) error {
	content, err := b.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.CopyN(w, content, b.Size)
	return err
}

func (b Blob) writeLiteral(w *bufio.Writer) error {
	fmt.Fprintf(w, "literal %d\n", b.Size)
	lines := &lineWriter{out: w}
	deflated, _ := zlib.NewWriterLevel(lines, zlib.BestSpeed) // the level is valid
	if err := errors.Join(b.copyTo(deflated), deflated.Close(), lines.flush()); err != nil {
		return err
	}
	return w.WriteByte('\n')
}

const (
	// lengths has the character that starts a line of 1 to 52 bytes.
	lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	digits  = "0123456789" + lengths + "!#$%&()*+-;<=>?@^_`{|}~"
)

// lineWriter writes bytes as lines in base 85.
type lineWriter struct {
	out     *bufio.Writer
	pending bytes.Buffer
}

func (w *lineWriter) Write(p []byte) (n int, err error) {
	w.pending.Write(p)
	for w.pending.Len() >= len(lengths) && err == nil {
		err = w.flush()
	}
	return len(p), err
}

// flush writes one line, if any bytes are pending. Each four bytes, padded with zeros, become five digits.
func (w *lineWriter) flush() error {
	data := w.pending.Next(len(lengths))
	if len(data) == 0 {
		return nil
	}
	line := append(w.out.AvailableBuffer(), lengths[len(data)-1])
	for len(data) > 0 {
		var word [4]byte
		data = data[copy(word[:], data):]
		var group [5]byte
		value := binary.BigEndian.Uint32(word[:])
		for i := len(group) - 1; i >= 0; i-- {
			group[i], value = digits[value%85], value/85
		}
		line = append(line, group[:]...)
	}
	_, err := w.out.Write(append(line, '\n'))
	return err
}
