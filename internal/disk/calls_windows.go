package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

const (
	shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	// openItself opens folders too, and a link rather than its target.
	openItself = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT
)

// Extended returns a clean, absolute path in the form for system calls that has no length limit.
func Extended(path string) (*uint16, error) { return windows.UTF16PtrFromString(withPrefix(path)) }

func withPrefix(path string) string {
	if strings.HasPrefix(path, `\\?\`) {
		return path
	} else if share, ok := strings.CutPrefix(path, `\\`); ok {
		return `\\?\UNC\` + share
	}
	return `\\?\` + path
}

// openHandle opens the entry itself, never the target of a link.
func openHandle(path string, access, share, disposition uint32) (*os.File, error) {
	return openWithFlags(path, access, share, disposition, openItself)
}

func openWithFlags(path string, access, share, disposition, flags uint32) (*os.File, error) {
	name, err := Extended(path)
	if err != nil {
		return nil, err
	}
	var handle windows.Handle
	// A folder that is being renamed cannot be pinned, and a file that is being saved may not be shared.
	err = whileInUse(isSharingViolation, func() (err error) {
		handle, err = windows.CreateFile(name, access, share, nil, disposition, flags, 0)
		return err
	})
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
			// A folder that is closed to us is not one that our caller can swap, but paths pass through it.
			if info, err := os.Lstat(parent); err == nil && !info.IsDir() {
				return ErrLink
			}
			return call()
		} else if err != nil {
			return err
		}
		defer dir.Close()
		if err := checkFolder(dir); err != nil {
			return err
		}
		return call()
	})
}

// checkFolder fails unless the open entry is a folder. It runs for each element of each path, so the
// usual case takes one call.
func checkFolder(f *os.File) error {
	const mask = windows.FILE_ATTRIBUTE_DIRECTORY | windows.FILE_ATTRIBUTE_REPARSE_POINT
	if attributes, err := attributesOf(f); err != nil || attributes&mask == windows.FILE_ATTRIBUTE_DIRECTORY {
		return err
	}
	switch info, err := fstat(f); {
	case err != nil:
		return err
	case info.Kind == Link:
		return ErrLink
	case info.Kind != Dir:
		return windows.ERROR_PATH_NOT_FOUND
	}
	return nil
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
		return openContent(path, windows.GENERIC_READ|windows.GENERIC_WRITE)
	}
	return openContent(path, windows.GENERIC_READ)
}

// openContent opens a file for its bytes. A deduplicated file or a cloud placeholder is a reparse point
// but no link, and has its bytes only when it is opened the ordinary way.
func openContent(path string, access uint32) (*os.File, error) {
	f, err := openPinned(path, access, windows.OPEN_EXISTING)
	if err != nil {
		return nil, err
	}
	var itself Info
	attributes, err := attributesOf(f)
	if err == nil && attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 {
		itself, err = fstat(f)
	}
	if err == nil && itself.Kind != File {
		return f, nil
	}
	defer f.Close()
	if err != nil {
		return nil, err
	}
	content, err := openWithFlags(path, access, shareAll, windows.OPEN_EXISTING, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := fstat(content); err != nil || opened.ID != itself.ID {
		content.Close()
		return nil, cmp.Or(err, ErrLink)
	}
	return content, nil
}

func openDir(path string) (*os.File, error) {
	dir, err := openPinned(path, windows.GENERIC_READ, windows.OPEN_EXISTING)
	if err != nil {
		return nil, err
	}
	if err := checkFolder(dir); err != nil {
		dir.Close()
		return nil, err
	}
	return dir, nil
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
	return isSharingViolation(err) || errors.Is(err, fs.ErrPermission)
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

func lstatIn(dir string, names []string) ([]Info, error) {
	infos := make([]Info, len(names))
	for i, name := range names {
		info, err := lstat(filepath.Join(dir, name))
		if unlessMissing(err) != nil {
			return nil, err
		}
		infos[i] = info
	}
	return infos, nil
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
	return pinned(path, func() error {
		return whileInUse(IsUnreplaceable, func() error { return os.Remove(path) })
	})
}

func removeIn(_ *os.File, path string) error { return remove(path, false) }

// syncDir has nothing to do: renames are written through.
func syncDir(string) error { return nil }

// openLockFile opens a file in lockDir that stands for the folder, since Windows cannot lock a folder.
// Folders share 4,096 such files, which are never removed.
func openLockFile(path, lockDir string) (*os.File, ID, error) {
	info, err := lstat(path)
	if err != nil {
		return nil, ID{}, err
	}
	id := lockID(info.ID)
	var f *os.File
	err = os.MkdirAll(lockDir, 0o700)
	if err == nil {
		f, err = os.OpenFile(filepath.Join(lockDir, fmt.Sprintf("%03x", id.Inode)), os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		// Not wrapped: "path not found" would be taken for news of the folder that is to be locked.
		return nil, ID{}, fault.New(fault.IO, "the state folder takes no lock file (%s).", err.Error()).
			Try("ask the user to set %s to a folder that can be written", wording.StateDir)
	}
	return f, id, nil
}

// MaxLocks has no limit to keep to: a process may have millions of handles.
func MaxLocks() int { return math.MaxInt32 }

// pathOfFolder knows nothing, since the lock's file is not the folder.
func pathOfFolder(*os.File) string { return "" }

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
