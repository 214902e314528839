package disk

import (
	"errors"
	"io"
	"os"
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
	perm := os.FileMode(0o600)
	if meta.Masked {
		perm = meta.Mode
	}
	w, unnamed := &Writer{path: path}, false
	err = change("create", path, func() (err error) {
		if w.file, unnamed = openUnnamed(path, perm); !unnamed {
			w.file, err = openFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	if _, err := io.Copy(w, content); err != nil {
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
	return lost, w.Sync()
}

// Overwrite puts content into an existing file, in place, and syncs it. It is not atomic.
func Overwrite(path string, content io.Reader, mode os.FileMode) (err error) {
	file, info, err := openRegular(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	w := &Writer{file, path}
	defer func() { err = errors.Join(err, w.Close()) }()
	size, err := io.Copy(w, content)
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
