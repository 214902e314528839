//go:build !linux || portable

package walk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/filewright/filewright/internal/workspace"
)

// Dir is an open folder. An os.Root follows links that stay inside it, so each open
// is checked against what the name stood for just before.
type Dir struct{ root *os.Root }

// File is an open regular file, with its metadata at the time of opening.
type File struct {
	Info
	file *os.File
}

func openRoot(root *workspace.Root) (Dir, error) {
	top, err := root.Open()
	return Dir{top}, err
}

// openOutside opens a folder by its absolute path, following links.
func openOutside(abs string) (Dir, error) {
	folder, err := os.OpenRoot(abs + string(os.PathSeparator) + ".") // the "." keeps a FIFO from being waited for
	return Dir{folder}, err
}

// OpenDir opens a folder in d.
func (d Dir) OpenDir(name string) (Dir, error) {
	named, err := d.expect(name, Directory)
	if err != nil {
		return Dir{}, err
	}
	// Only a folder has a ".", so a FIFO that was swapped in is refused and not waited for.
	inner, err := d.root.OpenRoot(name + "/.")
	if err != nil {
		return Dir{}, err
	}
	if opened, err := inner.Stat("."); err != nil || !os.SameFile(named, opened) {
		Dir{inner}.Close()
		return Dir{}, errWrongKind
	}
	return Dir{inner}, nil
}

// Open opens a regular file in d.
func (d Dir) Open(name string) (File, error) {
	// A save by rename between the two looks is no reason to miss the file.
	for range 4 {
		named, err := d.expect(name, Regular)
		if err != nil {
			return File{}, err
		}
		file, err := d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return File{}, err
		}
		if opened, err := file.Stat(); err == nil && opened.Mode().IsRegular() && os.SameFile(named, opened) {
			return File{infoOf(opened), file}, nil
		}
		File{file: file}.Close()
	}
	return File{}, errors.New("it keeps being replaced")
}

func (d Dir) expect(name string, kind Kind) (fs.FileInfo, error) {
	info, err := d.root.Lstat(name)
	if err == nil && kindOf(info.Mode()) != kind {
		err = errWrongKind
	}
	return info, err
}

// Stat describes an entry of d, without following a link.
func (d Dir) Stat(name string) (Info, error) {
	info, err := d.root.Lstat(name)
	if err != nil {
		return Info{}, err
	}
	return infoOf(info), nil
}

// Readlink returns the text of a link in d.
func (d Dir) Readlink(name string) (string, error) { return d.root.Readlink(name) }

// Close closes d.
func (d Dir) Close() { _ = d.root.Close() } // nothing was written, so nothing can be lost

func infoOf(info fs.FileInfo) Info {
	return Info{Kind: kindOf(info.Mode()), Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode&fs.ModeSymlink != 0:
		return Link
	case mode.IsDir():
		return Directory
	case mode.IsRegular():
		return Regular
	}
	return Special
}

// list reports each entry of the folder.
func (d Dir) list(each func(name []byte, kind Kind)) error {
	folder, err := d.root.Open(".")
	if err != nil {
		return err
	}
	defer folder.Close()
	for {
		entries, err := folder.ReadDir(1024)
		for _, entry := range entries {
			each([]byte(entry.Name()), kindOf(entry.Type()))
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// ReadAt reads at an offset. It returns 0 at the end of the file.
func (f File) ReadAt(into []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(into, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

// Close closes f.
func (f File) Close() { _ = f.file.Close() } // nothing was written, so nothing can be lost
