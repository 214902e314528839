package snapshot

import (
	"bytes"
	"crypto/sha256"
	"io"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/search/walk"
)

// maxBuffered is the size up to which a file is read and compressed in memory, beside other workers.
// A larger one is streamed into the pack, while they wait.
const maxBuffered = 4 << 20

// reader holds what a worker uses again for each file.
type reader struct{ content, compressed bytes.Buffer }

// storeFile reads a file, and puts its content into a pack unless before has the same. The error concerns
// the file: a failure to write ends the whole scan.
func (w *worker) storeFile(dir walk.Dir, e, before *Entry) error {
	file, err := dir.Open(e.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	source := &fileReader{file: file, size: e.Size}
	if e.Size <= maxBuffered {
		err = w.storeSmall(source, e, before)
	} else {
		err = w.storeLarge(source, e, before)
	}
	if source.failure != nil {
		return source.failure
	}
	if source.offset != e.Size { // it has shrunk since it was looked at
		e.Size, e.racy = source.offset, true
	}
	if err == nil {
		err = w.snapshot.limits.check(0, w.snapshot.packs.addedSoFar())
	}
	if err != nil {
		w.fail(err)
	}
	return nil
}

func (w *worker) storeSmall(source io.Reader, e, before *Entry) (err error) {
	w.content.Reset()
	if _, err := w.content.ReadFrom(source); err != nil {
		return err
	}
	e.digest = sha256.Sum256(w.content.Bytes())
	if before.hasContent() && before.digest == e.digest {
		e.at = before.at
		return nil
	}
	w.compressed.Reset()
	if err := history.Compress(&w.compressed, &w.content); err != nil {
		return err
	}
	e.at, err = w.snapshot.packs.add(func(pack io.Writer) error {
		_, err := w.compressed.WriteTo(pack)
		return err
	})
	return err
}

func (w *worker) storeLarge(source *fileReader, e, before *Entry) (err error) {
	sum := sha256.New()
	if before.hasContent() && before.Size == e.Size {
		if _, err := disk.Copy(sum, source); err != nil {
			return err
		}
		if bytes.Equal(sum.Sum(nil), before.digest[:]) {
			e.digest, e.at = before.digest, before.at
			return nil
		}
		sum.Reset()
		source.offset = 0
	}
	e.at, err = w.snapshot.packs.add(func(pack io.Writer) error { return history.Compress(pack, io.TeeReader(source, sum)) })
	copy(e.digest[:], sum.Sum(nil))
	return err
}

// fileReader reads the first size bytes of a file, and remembers whether that failed.
type fileReader struct {
	file         walk.File
	size, offset int64
	failure      error
}

func (r *fileReader) Read(p []byte) (int, error) {
	if r.offset == r.size {
		return 0, io.EOF
	}
	n, err := r.file.ReadAt(p[:min(int64(len(p)), r.size-r.offset)], r.offset)
	r.offset, r.failure = r.offset+int64(n), err
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}
