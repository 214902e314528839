package history

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/disk"
)

// maxBuffered is the size up to which contents are compressed side by side, each into memory.
const maxBuffered = 4 << 20

// Content is a file's content, to be stored with a change.
type Content struct {
	// Hash may be empty if there is no Base. It is then worked out while the content is stored, which
	// saves reading the file twice.
	Hash Hash
	Size int64
	// Open gives the bytes; with a Base, only those between the Prefix and Suffix that it shares.
	Open           func() (io.ReadCloser, error)
	Base           Hash
	Prefix, Suffix int64
	// Compressed says that Open gives the stream that [Compress] made of them. The Hash must then be set.
	Compressed bool
	// Stored, if set, gets the hash once the content is in the pack. It may run on any goroutine.
	Stored func(Hash)
}

// writePack writes a whole pack and returns where it put the contents, and its size.
func writePack(out io.Writer, record *Record, contents []Content) (map[Hash]blob, int64, error) {
	w := newPackWriter(out, make(map[Hash]blob, len(contents)))
	defer w.release()
	// Whole contents go first: one that is stored as a difference could not serve as a base.
	var whole, differences []Content
	for _, c := range contents {
		if c.Base == "" {
			whole = append(whole, c)
		} else {
			differences = append(differences, c)
		}
	}
	for _, batch := range [...][]Content{whole, differences} {
		if err := w.addAll(batch); err != nil {
			return nil, 0, err
		}
	}
	err := w.finish(record)
	return w.blobs, w.size, err
}

type packWriter struct {
	mu    sync.Mutex
	file  *bufio.Writer
	size  int64
	blobs map[Hash]blob
}

var fileBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 4*blockSize) }}

func newPackWriter(out io.Writer, blobs map[Hash]blob) *packWriter {
	w := &packWriter{file: fileBuffers.Get().(*bufio.Writer), blobs: blobs}
	w.file.Reset(out)
	return w
}

func (w *packWriter) release() { fileBuffers.Put(w.file) }

func (w *packWriter) Write(p []byte) (int, error) {
	w.size += int64(len(p))
	return w.file.Write(p)
}

// addAll stores contents on all processors, and stops at the first failure.
func (w *packWriter) addAll(contents []Content) error {
	if len(contents) == 1 {
		return w.add(contents[0])
	}
	queue := make(chan *Content, len(contents))
	for i := range contents {
		queue <- &contents[i]
	}
	close(queue)
	workers, failed := errgroup.WithContext(context.Background())
	for range min(runtime.GOMAXPROCS(0), len(contents)) {
		workers.Go(func() error {
			for c := range queue {
				if err := w.add(*c); err != nil || failed.Err() != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

func (w *packWriter) add(c Content) (err error) {
	z := compressors.Get().(*compressor)
	defer compressors.Put(z)
	switch {
	case w.holds(c.Hash):
	case c.Size > maxBuffered:
		c.Hash, err = w.addDirectly(z, c)
	default:
		c.Hash, err = w.addBuffered(z, c)
	}
	if err == nil && c.Stored != nil {
		c.Stored(c.Hash)
	}
	return err
}

func (w *packWriter) holds(hash Hash) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, stored := w.blobs[hash]
	return stored
}

func (w *packWriter) addDirectly(z *compressor, c Content) (Hash, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	start := w.size
	hash, err := z.compressContent(w, c)
	w.blobs[hash] = blob{start, w.size - start, c.Size, c.Base, c.Prefix, c.Suffix}
	return hash, err
}

func (w *packWriter) addBuffered(z *compressor, c Content) (Hash, error) {
	z.buffer.Reset()
	hash, err := z.compressContent(&z.buffer, c)
	if err != nil {
		return "", err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, stored := w.blobs[hash]; !stored {
		w.blobs[hash] = blob{w.size, int64(z.buffer.Len()), c.Size, c.Base, c.Prefix, c.Suffix}
		_, err = w.Write(z.buffer.Bytes())
	}
	return hash, err
}

// finish writes the manifest and the trailer.
func (w *packWriter) finish(record *Record) error {
	encoded, err := json.Marshal(manifest{Record: *record, Blobs: w.blobs})
	if err != nil {
		return err
	}
	z := compressors.Get().(*compressor)
	defer compressors.Put(z)
	start := w.size
	if err := z.compress(w, bytes.NewReader(encoded)); err != nil {
		return err
	}
	_, err = w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(start)), magic...))
	return errors.Join(err, w.file.Flush())
}

// compressor holds buffers that are worth keeping between contents and between changes.
type compressor struct {
	stream *s2.Writer
	buffer bytes.Buffer
}

var compressors = sync.Pool{New: func() any {
	return &compressor{stream: s2.NewWriter(nil, s2.WriterConcurrency(1), s2.WriterBlockSize(blockSize))}
}}

// compressContent writes the content's stream, and returns its hash.
func (z *compressor) compressContent(out io.Writer, c Content) (Hash, error) {
	source, err := c.Open()
	if err != nil {
		return "", err
	}
	defer source.Close()
	if c.Compressed {
		_, err := disk.Copy(out, source)
		return c.Hash, err
	}
	if c.Hash != "" {
		return c.Hash, z.compress(out, source)
	}
	sum := sha256.New()
	err = z.compress(out, io.TeeReader(source, sum))
	return HashFromSum(sum.Sum(nil)), err
}

// Compress writes content as the stream that a record holds.
func Compress(out io.Writer, content io.Reader) error {
	z := compressors.Get().(*compressor)
	defer compressors.Put(z)
	return z.compress(out, content)
}

func (z *compressor) compress(out io.Writer, source io.Reader) error {
	z.stream.Reset(out)
	_, err := disk.Copy(z.stream, source)
	return errors.Join(err, z.stream.Close())
}
