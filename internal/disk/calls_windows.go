package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE

// extended returns the form of a clean, absolute path that has no length limit.
func extended(path string) (*uint16, error) {
	if share, ok := strings.CutPrefix(path, `\\`); ok {
		return windows.UTF16PtrFromString(`\\?\UNC\` + share)
	}
	return windows.UTF16PtrFromString(`\\?\` + path)
}

// openHandle opens the entry itself, never the target of a link.
func openHandle(path string, access, share, disposition uint32) (*os.File, error) {
	name, err := extended(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, access, share, nil, disposition, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// pinned runs call while every folder above path is open without FILE_SHARE_DELETE and known to be no
// link. None of them can be renamed or replaced meanwhile, so call may use the path as it is.
func pinned(path string, call func() error) error {
	parent := filepath.Dir(path)
	if parent == path || filepath.Dir(parent) == parent {
		return call()
	}
	return pinned(parent, func() error {
		dir, err := openHandle(parent, windows.FILE_TRAVERSE|windows.FILE_READ_ATTRIBUTES, shareAll&^windows.FILE_SHARE_DELETE, windows.OPEN_EXISTING)
		if errors.Is(err, fs.ErrPermission) {
			return call() // a folder that is closed to us is not one that our caller can swap
		} else if err != nil {
			return err
		}
		defer dir.Close()
		info, err := fstat(dir)
		switch {
		case err != nil:
			return err
		case info.Kind == Link:
			return ErrLink
		case info.Kind != Dir:
			return windows.ERROR_PATH_NOT_FOUND
		}
		return call()
	})
}

func openPinned(path string, access, disposition uint32) (f *os.File, err error) {
	err = pinned(path, func() (err error) {
		f, err = openHandle(path, access, shareAll, disposition)
		return err
	})
	return f, err
}

func openFile(path string, flag int, _ fs.FileMode) (*os.File, error) {
	switch {
	case flag&os.O_CREATE != 0:
		return openPinned(path, windows.GENERIC_READ|windows.GENERIC_WRITE, windows.CREATE_NEW)
	case flag&os.O_WRONLY != 0:
		return openPinned(path, windows.GENERIC_READ|windows.GENERIC_WRITE, windows.OPEN_EXISTING)
	}
	return openPinned(path, windows.GENERIC_READ, windows.OPEN_EXISTING)
}

func openDir(path string) (*os.File, error) {
	dir, err := openPinned(path, windows.GENERIC_READ, windows.OPEN_EXISTING)
	if err != nil {
		return nil, err
	}
	info, err := fstat(dir)
	switch {
	case err == nil && info.Kind == Dir:
		return dir, nil
	case err == nil && info.Kind == Link:
		err = ErrLink
	case err == nil:
		err = windows.ERROR_PATH_NOT_FOUND
	}
	dir.Close()
	return nil, err
}

// openUnnamed reports that Windows has no files without a name.
func openUnnamed(string, fs.FileMode) (*os.File, bool) { return nil, false }

func nameUnnamed(*os.File, string) error { return errors.ErrUnsupported }

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, windows.ERROR_DIRECTORY)
}

// IsCrossDevice reports whether a rename failed because its two ends are on different volumes.
func IsCrossDevice(err error) bool { return errors.Is(err, windows.ERROR_NOT_SAME_DEVICE) }

// IsUnreplaceable reports whether a failure to stage or rename means that the file can only be
// written in place: another program holds it open, or its folder is closed to this process.
func IsUnreplaceable(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, fs.ErrPermission)
}

// Writable reports whether the system would let this process write to the entry.
func Writable(path string) bool {
	f, err := openPinned(path, windows.FILE_WRITE_DATA, windows.OPEN_EXISTING)
	if err == nil {
		f.Close()
	}
	return !errors.Is(err, fs.ErrPermission)
}

// Owned reports whether this process may change the entry's permissions. Windows is left to decide.
func (Info) Owned() bool { return true }

func lstat(path string) (Info, error) {
	f, err := openPinned(path, windows.FILE_READ_ATTRIBUTES, windows.OPEN_EXISTING)
	if err != nil {
		return Info{}, err
	}
	defer f.Close()
	return fstat(f)
}

func fstat(f *os.File) (Info, error) {
	var data windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &data); err != nil {
		return Info{}, err
	}
	stat, err := f.Stat()
	if err != nil {
		return Info{}, err
	}
	info := Info{
		Kind: File, Mode: stat.Mode().Perm(), Size: stat.Size(), Links: uint64(data.NumberOfLinks), ModTime: stat.ModTime(),
		ID: ID{uint64(data.VolumeSerialNumber), uint64(data.FileIndexHigh)<<32 | uint64(data.FileIndexLow)},
	}
	// Package os reports a junction as neither a link nor a folder, though it has the attribute of one.
	junction := data.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 && !stat.IsDir()
	switch {
	case stat.Mode()&fs.ModeSymlink != 0 || junction:
		info.Kind = Link
	case stat.IsDir():
		info.Kind = Dir
	case stat.Mode()&(fs.ModeSocket|fs.ModeNamedPipe|fs.ModeDevice) != 0:
		info.Kind = Special
	}
	return info, nil
}

func readlink(path string) (target string, err error) {
	err = pinned(path, func() (err error) {
		target, err = os.Readlink(path)
		return err
	})
	return target, err
}

func mkdir(path string, perm fs.FileMode) error {
	return pinned(path, func() error { return os.Mkdir(path, perm) })
}

func symlink(target, path string, _ *Owner) error {
	return pinned(path, func() error { return os.Symlink(target, path) })
}

func hardLink(from, to string) error { return pinned(to, func() error { return os.Link(from, to) }) }

func remove(path string, _ bool) error {
	return pinned(path, func() error { return whileInUse(func() error { return os.Remove(path) }) })
}

func rename(from, to string, replace bool) error {
	fromName, fromErr := extended(from)
	toName, toErr := extended(to)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	flags := uint32(windows.MOVEFILE_WRITE_THROUGH)
	if replace {
		flags |= windows.MOVEFILE_REPLACE_EXISTING
	}
	move := func() error { return whileInUse(func() error { return windows.MoveFileEx(fromName, toName, flags) }) }
	return pinned(from, func() error { return pinned(to, move) })
}

// whileInUse repeats a call for about a second while a reader, indexer or scanner has the entry open.
func whileInUse(call func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		if err := call(); !IsUnreplaceable(err) || pause > time.Second/2 {
			return err
		}
		time.Sleep(pause)
	}
}

// syncDir has nothing to do: renames are written through.
func syncDir(string) error { return nil }

// openLockFile opens a file in lockDir that stands for the folder, since Windows cannot lock a folder.
// Folders share 4,096 such files, which are never removed.
func openLockFile(path, lockDir string) (*os.File, ID, error) {
	info, err := lstat(path)
	if err != nil {
		return nil, ID{}, err
	}
	if err := os.MkdirAll(lockDir, 0o700); err != nil {
		return nil, ID{}, fmt.Errorf("%w (choose another place with --state-dir)", errors.Unwrap(err))
	}
	id := lockID(info.ID)
	f, err := os.OpenFile(filepath.Join(lockDir, fmt.Sprintf("%03x", id.Inode)), os.O_RDWR|os.O_CREATE, 0o600)
	return f, id, err
}

// lockID returns the identity of the lock that covers a folder.
func lockID(folder ID) ID { return ID{Inode: (folder.Device ^ folder.Inode) % 4096} }

func lockFile(f *os.File, wait bool) error {
	flags := uint32(windows.LOCKFILE_EXCLUSIVE_LOCK)
	if !wait {
		flags |= windows.LOCKFILE_FAIL_IMMEDIATELY
	}
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrBusy
	}
	return err
}

// unlockFile does not wait for the close, after which Windows frees locks only when it gets round to it.
func unlockFile(f *os.File) {
	_ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, new(windows.Overlapped))
}
