package history

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/filewright/filewright/internal/disk"
)

// A pack is the file of one change: S2 streams of content, an S2 stream of the manifest, and a trailer.
const (
	magic       = "FWCHNG01"
	trailerSize = 8 + len(magic)
	blockSize   = 64 << 10
	maxManifest = 1 << 30
)

// ErrDamaged means that a record is unfinished or corrupt, or has been pruned while in use.
var ErrDamaged = errors.New("the record is incomplete or damaged")

type manifest struct {
	Record
	Blobs map[Hash]blob `json:"blobs,omitempty"`
}

// blob locates content in the pack. With a Base, the stream holds only what lies between the first
// Prefix and the last Suffix bytes of that other blob.
type blob struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
	Size   int64 `json:"size"`
	Base   Hash  `json:"base,omitempty"`
	Prefix int64 `json:"prefix,omitempty"`
	Suffix int64 `json:"suffix,omitempty"`
}

// Content is a file's content, to be stored with a change.
type Content struct {
	Hash Hash
	Size int64
	// Open gives the bytes; with a Base, only those between the Prefix and Suffix that it shares.
	Open           func() (io.ReadCloser, error)
	Base           Hash
	Prefix, Suffix int64
}

// packWriter holds the buffers for writing a pack, which are worth keeping between changes.
type packWriter struct {
	file       *bufio.Writer
	compressor *s2.Writer
	buffer     []byte
	size       int64
}

var packWriters = sync.Pool{New: func() any {
	return &packWriter{
		file:       bufio.NewWriterSize(nil, 4*blockSize),
		compressor: s2.NewWriter(nil, s2.WriterConcurrency(1), s2.WriterBlockSize(blockSize)),
		buffer:     make([]byte, blockSize),
	}
}}

func (w *packWriter) Write(p []byte) (int, error) {
	w.size += int64(len(p))
	return w.file.Write(p)
}

// writePack writes a whole pack and returns where it put the contents, and its size.
func writePack(out io.Writer, record *Record, contents []Content) (map[Hash]blob, int64, error) {
	w := packWriters.Get().(*packWriter)
	defer packWriters.Put(w)
	w.file.Reset(out)
	w.size = 0

	m := manifest{Record: *record, Blobs: map[Hash]blob{}}
	for _, c := range contents {
		if _, stored := m.Blobs[c.Hash]; stored {
			continue
		}
		source, err := c.Open()
		if err != nil {
			return nil, 0, err
		}
		start := w.size
		if err := errors.Join(w.compress(source), source.Close()); err != nil {
			return nil, 0, err
		}
		m.Blobs[c.Hash] = blob{start, w.size - start, c.Size, c.Base, c.Prefix, c.Suffix}
	}
	encoded, err := json.Marshal(m)
	if err != nil {
		return nil, 0, err
	}
	start := w.size
	if err := w.compress(bytes.NewReader(encoded)); err != nil {
		return nil, 0, err
	}
	_, err = w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(start)), magic...))
	return m.Blobs, w.size, errors.Join(err, w.file.Flush())
}

func (w *packWriter) compress(source io.Reader) error {
	w.compressor.Reset(w)
	// The wrappers keep io.CopyBuffer from the shortcuts that would copy the whole content at once.
	_, err := io.CopyBuffer(struct{ io.Writer }{w.compressor}, struct{ io.Reader }{source}, w.buffer)
	return errors.Join(err, w.compressor.Close())
}

// Change is a stored change.
type Change struct {
	Record
	path  string
	size  int64
	blobs map[Hash]blob
}

// readPack reads the record of the change id.
func readPack(path string, id ID) (*Change, error) {
	f, info, err := disk.Open(path)
	if errors.Is(err, disk.ErrNotRegular) {
		return nil, ErrDamaged
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := readManifest(f, info.Size)
	if err != nil {
		return nil, err
	}
	if m.ID != id {
		return nil, ErrDamaged
	}
	return &Change{Record: m.Record, path: path, size: info.Size, blobs: m.Blobs}, nil
}

func readManifest(pack io.ReaderAt, size int64) (*manifest, error) {
	end := size - int64(trailerSize)
	var trailer [trailerSize]byte
	if end < 0 {
		return nil, ErrDamaged
	}
	if _, err := pack.ReadAt(trailer[:], end); err != nil {
		return nil, err
	}
	start := int64(binary.LittleEndian.Uint64(trailer[:]))
	if string(trailer[8:]) != magic || start < 0 || start > end {
		return nil, ErrDamaged
	}
	m := &manifest{}
	if err := json.NewDecoder(io.LimitReader(decompress(pack, start, end-start), maxManifest)).Decode(m); err != nil || !m.wellFormed() {
		return nil, asDamage(err)
	}
	return m, nil
}

func decompress(pack io.ReaderAt, offset, length int64) io.Reader {
	return s2.NewReader(io.NewSectionReader(pack, offset, length), s2.ReaderMaxBlockSize(blockSize), s2.ReaderAllocBlock(1024))
}

// Holds reports whether the record has the content with a hash.
func (c *Change) Holds(hash Hash) bool {
	_, ok := c.blobs[hash]
	return ok
}

// Open returns stored content. The caller checks what it reads against the hash.
func (c *Change) Open(hash Hash) (io.ReadCloser, error) {
	f, _, err := disk.Open(c.path)
	if err != nil {
		return nil, asDamage(err)
	}
	content, err := c.content(f, hash)
	if err != nil {
		f.Close()
		return nil, asDamage(err)
	}
	return blobReader{content, f}, nil
}

type blobReader struct {
	content io.Reader
	io.Closer
}

func (r blobReader) Read(p []byte) (int, error) {
	n, err := r.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = asDamage(err)
	}
	return n, err
}

// asDamage lets only a failure of the system stand for itself.
func asDamage(err error) error {
	if _, system := errors.AsType[*fs.PathError](err); system && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return ErrDamaged
}

func (c *Change) content(pack io.ReaderAt, hash Hash) (io.Reader, error) {
	b, ok := c.blobs[hash]
	if !ok {
		return nil, ErrDamaged
	}
	stream := decompress(pack, b.Offset, b.Length)
	if b.Base == "" {
		return stream, nil
	}
	base, ok := c.blobs[b.Base]
	if !ok || base.Base != "" {
		return nil, ErrDamaged
	}
	suffix := decompress(pack, base.Offset, base.Length)
	if _, err := io.CopyN(io.Discard, suffix, base.Size-b.Suffix); err != nil {
		return nil, err
	}
	return io.MultiReader(io.LimitReader(decompress(pack, base.Offset, base.Length), b.Prefix), stream, suffix), nil
}
