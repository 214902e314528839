package history

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"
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

// Change is a stored change.
type Change struct {
	Record
	path  string
	size  int64
	blobs map[Hash]blob
	// whole is the pack itself, if that is small. A net diff of thousands of changes then opens each only once.
	whole []byte
}

func openPack(path string) (*os.File, disk.Info, error) {
	f, info, err := disk.OpenSeen(path) // its name comes from a listing of our own folder
	if errors.Is(err, disk.ErrNotRegular) {
		err = ErrDamaged
	}
	return f, info, err
}

// readPack reads the record of the change id.
func readPack(path string, id ID) (*Change, error) {
	f, info, err := openPack(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	const small = 8 << 10
	var pack io.ReaderAt = f
	var whole []byte
	if info.Size <= small {
		whole = make([]byte, info.Size)
		if _, err := f.ReadAt(whole, 0); err != nil {
			return nil, asDamage(err)
		}
		pack = bytes.NewReader(whole)
	}
	m, err := readManifest(pack, info.Size)
	if err != nil {
		return nil, err
	}
	if m.ID != id {
		return nil, ErrDamaged
	}
	return &Change{Record: m.Record, path: path, size: info.Size, blobs: m.Blobs, whole: whole}, nil
}

// manifestOf returns the text of a pack's manifest, and the offset at which that starts.
func manifestOf(pack io.ReaderAt, size int64) (text *io.LimitedReader, start int64, _ error) {
	end := size - int64(trailerSize)
	var trailer [trailerSize]byte
	if end < 0 {
		return nil, 0, ErrDamaged
	}
	if _, err := pack.ReadAt(trailer[:], end); err != nil {
		return nil, 0, err
	}
	start = int64(binary.LittleEndian.Uint64(trailer[:]))
	if string(trailer[8:]) != magic || start < 0 || start > end {
		return nil, 0, ErrDamaged
	}
	return &io.LimitedReader{R: decompress(pack, start, end-start), N: maxManifest}, start, nil
}

func readManifest(pack io.ReaderAt, size int64) (*manifest, error) {
	text, _, err := manifestOf(pack, size)
	if err != nil {
		return nil, err
	}
	defer release(text)
	m := &manifest{}
	if err := json.NewDecoder(text).Decode(m); err != nil || !m.wellFormed() {
		return nil, asDamage(err)
	}
	return m, nil
}

// readLocks returns the Locks of a pack's record, and decodes nothing else. The record of a large
// change takes a fifth of a second to decode, and most callers only need to know that it is not theirs.
func readLocks(pack io.ReaderAt, size int64) ([]Path, error) {
	text, _, err := manifestOf(pack, size)
	if err != nil {
		return nil, err
	}
	// Inside a JSON string its quotes would be escaped, so this is the key wherever it stands.
	key := []byte(`"locks":`)
	ahead := bufio.NewReaderSize(text, blockSize)
	for {
		window, err := ahead.Peek(blockSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, asDamage(err)
		}
		if at := bytes.Index(window, key); at >= 0 {
			_, _ = ahead.Discard(at + len(key)) // it is in the buffer
			break
		}
		if err != nil {
			return nil, nil
		}
		_, _ = ahead.Discard(len(window) - len(key))
	}
	var locks []Path
	if err := json.NewDecoder(ahead).Decode(&locks); err != nil || !allClean(locks) {
		return nil, asDamage(err)
	}
	return locks, nil
}

func decompress(pack io.ReaderAt, offset, length int64) *s2.Reader {
	reader := decompressors.Get().(*s2.Reader)
	// The reader asks for each header and block on its own, which for a short stream costs more than the rest.
	const short = 16 << 10
	var stream io.Reader = io.NewSectionReader(pack, offset, length)
	if 0 < length && length <= short {
		whole := make([]byte, length)
		if _, err := pack.ReadAt(whole, offset); err == nil { // or else the reader meets that error
			stream = bytes.NewReader(whole)
		}
	}
	reader.Reset(stream)
	return reader
}

// decompressors spare the undo of a large change two buffers for each file.
var decompressors = sync.Pool{New: func() any {
	return s2.NewReader(nil, s2.ReaderMaxBlockSize(blockSize), s2.ReaderAllocBlock(1024))
}}

// Holds reports whether the record has the content with a hash.
func (c *Change) Holds(hash Hash) bool {
	_, ok := c.blobs[hash]
	return ok
}

// Hashes yields the hashes of the contents that the record has.
func (c *Change) Hashes() iter.Seq[Hash] { return maps.Keys(c.blobs) }

// HoldsIntact is Holds, and also reads the content to see that it is not damaged.
// Any other failure to read it is left for whoever needs the content.
func (c *Change) HoldsIntact(hash Hash) bool {
	if !c.Holds(hash) {
		return false
	}
	content, err := c.Open(hash)
	if err == nil {
		defer content.Close()
		_, err = io.Copy(io.Discard, content)
	}
	return !errors.Is(err, ErrDamaged)
}

// HoldsOld reports whether the record has the old content of all the files among the entries.
func (c *Change) HoldsOld(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return e.Before.Kind == disk.File && !c.Holds(e.Before.Hash) })
}

// Open returns stored content. Reading fails with ErrDamaged rather than give other bytes: each block of a
// stream has a checksum, as has the manifest that says where the stream is and how much it holds.
func (c *Change) Open(hash Hash) (io.ReadCloser, error) {
	r := &blobReader{pack: bytes.NewReader(c.whole), file: io.NopCloser(nil), left: c.blobs[hash].Size}
	if c.whole == nil {
		f, _, err := disk.OpenSeen(c.path)
		if err != nil {
			return nil, asDamage(err)
		}
		r.pack, r.file = f, f
	}
	var err error
	r.content, err = r.assemble(c.blobs, hash)
	if err != nil {
		r.Close()
		return nil, asDamage(err)
	}
	return r, nil
}

type blobReader struct {
	content io.Reader
	pack    io.ReaderAt
	file    io.Closer
	left    int64
	// streams are the decompressors behind content.
	streams []*s2.Reader
}

func (r *blobReader) Close() error {
	for _, stream := range r.streams {
		decompressors.Put(stream)
	}
	r.content, r.streams = nil, nil
	return r.file.Close()
}

func (r *blobReader) Read(p []byte) (int, error) {
	n, err := r.content.Read(p)
	r.left -= int64(n)
	switch {
	case r.left < 0:
		return 0, ErrDamaged
	case err == nil || err == io.EOF && r.left == 0:
		return n, err
	}
	return n, asDamage(err)
}

// asDamage lets only a failure of the system stand for itself.
func asDamage(err error) error {
	if _, system := errors.AsType[*fs.PathError](err); system && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return ErrDamaged
}

func (r *blobReader) stream(b blob) io.Reader {
	stream := decompress(r.pack, b.Offset, b.Length)
	r.streams = append(r.streams, stream)
	return stream
}

// assemble returns the content with a hash: its own stream, and around that the start and end of its base.
func (r *blobReader) assemble(blobs map[Hash]blob, hash Hash) (io.Reader, error) {
	b, ok := blobs[hash]
	if !ok {
		return nil, ErrDamaged
	}
	if b.Base == "" {
		return r.stream(b), nil
	}
	base, ok := blobs[b.Base]
	if !ok || base.Base != "" || b.Prefix+b.Suffix > base.Size {
		return nil, ErrDamaged
	}
	shared := r.stream(base)
	suffix := &afterGap{rest: shared, gap: base.Size - b.Prefix - b.Suffix}
	return io.MultiReader(io.LimitReader(shared, b.Prefix), r.stream(b), suffix), nil
}

// afterGap reads on from a reader, once it has passed over so many bytes.
type afterGap struct {
	rest io.Reader
	gap  int64
}

func (r *afterGap) Read(p []byte) (int, error) {
	if r.gap > 0 {
		if _, err := io.CopyN(io.Discard, r.rest, r.gap); err != nil {
			return 0, asDamage(err)
		}
		r.gap = 0
	}
	return r.rest.Read(p)
}
