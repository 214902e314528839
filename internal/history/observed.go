package history

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/filewright/filewright/internal/disk"
)

// WriteDraft writes a change that has been made already to a new, synced file at path. It needs no
// journal, since there is nothing to recover. [Store.Adopt] puts it into the history.
func WriteDraft(path string, record *Record, contents []Content) error {
	file, err := disk.Create(path)
	if err != nil {
		return err
	}
	_, _, err = writePack(file, record, contents)
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, disk.RemoveAll(path))
	}
	return nil
}

// Adopt moves the draft of a change into the history. The draft must lie in the same state folder.
func (s *Store) Adopt(draft string, id ID) error {
	info, err := os.Lstat(draft)
	if err != nil {
		return err
	}
	target := s.changePath(id, "")
	if err := inDir(filepath.Dir(target), func() error { return disk.RenameOver(draft, target) }); err != nil {
		return err
	}
	s.Grew(info.Size())
	return nil
}

// Content returns a file's content that the change holds, for storing it with another.
func (c *Change) Content(file State) Content {
	return Content{Hash: file.Hash, Size: file.Size, Open: func() (io.ReadCloser, error) { return c.Open(file.Hash) }}
}

func (s *Store) confirmedDir() string { return filepath.Join(s.dir, "confirmed") }

// Confirm records that the command behind an early observation has reported its end, and so was
// running all through it.
func (s *Store) Confirm(id ID) error {
	return saveOnce(filepath.Join(s.confirmedDir(), string(id)), nil)
}

// Unconfirmed reports whether a change was observed early, and its command has not reported its end.
func (s *Store) Unconfirmed(change *Record) bool {
	if change.Observed == nil || !change.Observed.Early {
		return false
	}
	_, err := os.Lstat(filepath.Join(s.confirmedDir(), string(change.ID)))
	return err != nil
}
