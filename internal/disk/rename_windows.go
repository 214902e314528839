package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func rename(from, to string, replace bool) error {
	err := move(from, to, replace)
	if err != nil || !strings.EqualFold(from, to) {
		return err
	}
	if stored, _ := StoredName(to); stored == "" || stored == filepath.Base(to) {
		return nil
	}
	// Not every file system takes a change of letter case for a change. The name in between is not
	// a hidden one, so that the entry can be found if the process dies there.
	between := to + ".renaming"
	if err := move(from, between, false); err != nil {
		return err
	}
	err = move(between, to, false)
	if err != nil {
		return errors.Join(err, move(between, from, false))
	}
	return nil
}

// StoredName returns the last element of a path as its folder lists it: long, and in its own letter case.
func StoredName(path string) (string, error) {
	name, err := Extended(path)
	if err != nil {
		return "", err
	}
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(name, &found)
	if err != nil {
		return "", err
	}
	return windows.UTF16ToString(found.FileName[:]), windows.FindClose(search)
}

func move(from, to string, replace bool) error {
	fromName, fromErr := Extended(from)
	toName, toErr := Extended(to)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	flags := uint32(windows.MOVEFILE_WRITE_THROUGH)
	if replace {
		flags |= windows.MOVEFILE_REPLACE_EXISTING
	}
	attempt := func() error {
		err := windows.MoveFileEx(fromName, toName, flags)
		if replace && errors.Is(err, fs.ErrPermission) && replaceOpenFile(fromName, to) == nil {
			return nil
		}
		return err
	}
	return pinned(from, func() error {
		return pinned(to, func() error { return whileInUse(IsUnreplaceable, attempt) })
	})
}

// renameInfo is FILE_RENAME_INFO, with room for the longest path.
type renameInfo struct {
	flags     uint32
	directory windows.Handle
	nameBytes uint32
	name      [windows.MAX_LONG_PATH]uint16
}

// replaceOpenFile renames as POSIX does: those who have the old file open go on reading it. MoveFileEx
// refuses that. It takes NTFS on Windows 10 1809 or later, and readers that allow deletion, as ours do.
func replaceOpenFile(from *uint16, to string) error {
	name, err := windows.UTF16FromString(withPrefix(to))
	if err != nil {
		return err
	}
	info := &renameInfo{
		flags:     windows.FILE_RENAME_REPLACE_IF_EXISTS | windows.FILE_RENAME_POSIX_SEMANTICS | windows.FILE_RENAME_IGNORE_READONLY_ATTRIBUTE,
		nameBytes: uint32(2 * (len(name) - 1)),
	}
	if copy(info.name[:], name) < len(name) {
		return windows.ERROR_FILENAME_EXCED_RANGE
	}
	handle, err := windows.CreateFile(from, windows.DELETE, shareAll, nil, windows.OPEN_EXISTING, openItself|windows.FILE_FLAG_WRITE_THROUGH, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }() // the handle is valid
	size := uint32(unsafe.Offsetof(info.name)) + uint32(2*len(name))
	return windows.SetFileInformationByHandle(handle, windows.FileRenameInfoEx, (*byte)(unsafe.Pointer(info)), size)
}

// whileInUse repeats a call for up to two seconds while a reader, indexer or scanner has the entry open.
// The pauses stay short, to find a gap between the calls of a busy reader.
func whileInUse(isInUse func(error) bool, call func() error) error {
	const patience, longestPause = 2 * time.Second, 8 * time.Millisecond
	start := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if err := call(); !isInUse(err) || time.Since(start) > patience {
			return err
		}
		time.Sleep(pause)
	}
}

func isSharingViolation(err error) bool { return errors.Is(err, windows.ERROR_SHARING_VIOLATION) }
