//go:build !portable

package walk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/filewright/filewright/internal/workspace"
)

// Dir is an open folder.
type Dir struct{ fd int }

// File is an open regular file, with its metadata at the time of opening.
type File struct {
	Info
	fd int
}

const openFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY

// uninterrupted repeats a call that a signal cut short, as happens on FUSE and network mounts.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

func openRoot(root *workspace.Root) (Dir, error) {
	handle, err := root.Open()
	if err != nil {
		return Dir{}, err
	}
	defer handle.Close()
	top, err := handle.Open(".")
	if err != nil {
		return Dir{}, err
	}
	defer top.Close()
	fd, err := unix.FcntlInt(top.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	return Dir{fd}, err
}

// openOutside opens a folder by its absolute path, following links.
func openOutside(abs string) (Dir, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(abs, openFlags&^unix.O_NOFOLLOW|unix.O_DIRECTORY, 0) })
	return Dir{fd}, err
}

// OpenDir opens a folder in d.
func (d Dir) OpenDir(name string) (Dir, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Openat(d.fd, name, openFlags|unix.O_DIRECTORY, 0) })
	return Dir{fd}, err
}

// Open opens a regular file in d.
func (d Dir) Open(name string) (File, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Openat(d.fd, name, openFlags, 0) })
	if err != nil {
		return File{}, err
	}
	var stat unix.Stat_t
	_, err = uninterrupted(func() (int, error) { return 0, unix.Fstat(fd, &stat) })
	file := File{infoOf(&stat), fd}
	if err == nil && file.Kind != Regular {
		err = errWrongKind
	}
	if err != nil {
		file.Close()
		return File{}, err
	}
	return file, nil
}

// Stat describes an entry of d, without following a link.
func (d Dir) Stat(name string) (Info, error) {
	var stat unix.Stat_t
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstatat(d.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return infoOf(&stat), err
}

// Readlink returns the text of a link in d.
func (d Dir) Readlink(name string) (string, error) {
	var target [unix.PathMax]byte
	n, err := uninterrupted(func() (int, error) { return unix.Readlinkat(d.fd, name, target[:]) })
	return string(target[:max(n, 0)]), err
}

// Fd returns the descriptor of d.
func (d Dir) Fd() int { return d.fd }

// Close closes d.
func (d Dir) Close() { _ = unix.Close(d.fd) } // nothing was written, so nothing can be lost

func infoOf(stat *unix.Stat_t) Info {
	// A d_type is the type bits of the mode.
	return Info{kindOf(byte(stat.Mode & unix.S_IFMT >> 12)), stat.Size, stat.Mtim.Nano(), stat.Ino, stat.Nlink > 1}
}

func kindOf(direntType byte) Kind {
	switch direntType {
	case unix.DT_REG:
		return Regular
	case unix.DT_DIR:
		return Directory
	case unix.DT_LNK:
		return Link
	}
	return Special
}

type direntBuffer [32 << 10]byte

var direntBuffers sync.Pool

// Offsets in struct linux_dirent64.
const (
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

// list reports each entry of a folder that has not been listed before. name is only valid during the call.
func (d Dir) list(each func(name []byte, kind Kind)) error {
	buffer, ok := direntBuffers.Get().(*direntBuffer)
	if !ok {
		buffer = new(direntBuffer)
	}
	defer direntBuffers.Put(buffer)
	for {
		n, err := uninterrupted(func() (int, error) { return unix.Getdents(d.fd, buffer[:]) })
		if n <= 0 {
			return err
		}
		for rest := buffer[:n]; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest[direntLength:]):] {
			name := rest[direntName:]
			name = name[:bytes.IndexByte(name, 0)]
			if string(name) == "." || string(name) == ".." {
				continue
			}
			if rest[direntType] != unix.DT_UNKNOWN {
				each(name, kindOf(rest[direntType]))
			} else if info, err := d.Stat(string(name)); err == nil {
				each(name, info.Kind)
			} else if !Gone(err) {
				return err
			}
		}
	}
}

// ReadAt reads once, at an offset. It returns 0 at the end of the file.
func (f File) ReadAt(into []byte, offset int64) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Pread(f.fd, into, offset) })
	return max(n, 0), err
}

// Close closes f.
func (f File) Close() { _ = unix.Close(f.fd) } // nothing was written, so nothing can be lost
