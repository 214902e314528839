package disk

import (
	"errors"
	"io"
	"os"
	"sync"
)

// Writer is a file being written.
type Writer struct {
	file *os.File
	path string
}

// Create makes a file that only its owner can read. The name must be free.
func Create(path string) (*Writer, error) {
	w := &Writer{path: path}
	return w, change("create", path, func() (err error) {
		w.file, err = openFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
}

func (w *Writer) Write(p []byte) (n int, err error) {
	err = change("write", w.path, func() (err error) {
		n, err = w.file.Write(p)
		return err
	})
	return n, err
}

// Sync makes the content durable.
func (w *Writer) Sync() error { return change("sync", w.path, w.file.Sync) }

// Close closes the file without syncing it.
func (w *Writer) Close() error { return w.file.Close() }

// Save writes a new, synced file at a name that must be free, and returns the metadata that it was
// not allowed to set. Where the system can, the name appears only once the content is whole.
// After an error the caller removes path.
func Save(path string, content io.Reader, meta Meta) (lost []string, err error) {
	return save(path, content, meta, true)
}

// SaveUnsynced is Save for one of many files that a [Volume] will sync together.
// Its name appears before its content.
func SaveUnsynced(path string, content io.Reader, meta Meta) (lost []string, err error) {
	return save(path, content, meta, false)
}

func save(path string, content io.Reader, meta Meta, alone bool) (lost []string, err error) {
	perm := os.FileMode(0o600)
	if meta.Masked {
		perm = meta.Mode
	}
	w, unnamed := &Writer{path: path}, false
	err = change("create", path, func() (err error) {
		if alone {
			w.file, unnamed = openUnnamed(path, perm)
		}
		if !unnamed {
			w.file, err = openFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	if _, err := Copy(w, content); err != nil {
		return nil, err
	}
	// Naming comes before the sync, which must cover the link count, and before a change of owner,
	// after which the kernel may refuse to link the file.
	if unnamed {
		if err := change("link", path, func() error { return nameUnnamed(w.file, path) }); err != nil {
			return nil, err
		}
	}
	if !meta.Masked {
		err := change("setmeta", path, func() (err error) {
			lost, err = setMeta(w.file, meta)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if !alone {
		return lost, nil
	}
	return lost, w.Sync()
}

var copyBuffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// Copy is io.Copy with a buffer that is used again, which counts when thousands of files are copied.
func Copy(to io.Writer, from io.Reader) (int64, error) {
	buffer := copyBuffers.Get().(*[128 << 10]byte)
	defer copyBuffers.Put(buffer)
	// The wrappers hide the shortcuts that would bring a buffer of their own.
	return io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:])
}

// Overwrite puts content into an existing file, in place, and syncs it. It is not atomic.
func Overwrite(path string, content io.Reader, mode os.FileMode) (err error) {
	file, info, err := openRegular(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	w := &Writer{file, path}
	defer func() { err = errors.Join(err, w.Close()) }()
	size, err := Copy(w, content)
	if err != nil {
		return err
	}
	if err := change("truncate", path, func() error { return file.Truncate(size) }); err != nil {
		return err
	}
	if mode != info.Mode {
		if err := change("chmod", path, func() error { return file.Chmod(mode) }); err != nil {
			return err
		}
	} else if mode&(os.ModeSetuid|os.ModeSetgid) != 0 {
		_ = file.Chmod(mode) // writing clears these bits, and only the owner may set them again
	}
	return w.Sync()
}
