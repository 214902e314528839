package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// traverseOnly opens a folder that need not be readable.
const traverseOnly = unix.O_PATH

// hasOpenat2 is false before Linux 5.6, and under sandboxes that filter the call.
var hasOpenat2 = sync.OnceValue(func() bool {
	fd, err := unix.Openat2(unix.AT_FDCWD, "/", &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC})
	return err == nil && unix.Close(fd) == nil
})

func openWithoutLinks(path string, flags int, perm uint32) (int, error) {
	if !hasOpenat2() || len(path) >= unix.PathMax {
		return openByElement(path, flags, perm)
	}
	return unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: uint64(flags), Mode: uint64(perm), Resolve: unix.RESOLVE_NO_SYMLINKS})
}

func openByElement(path string, flags int, perm uint32) (int, error) {
	if path == "/" {
		return unix.Open(path, flags, perm)
	}
	dir, err := openByElement(filepath.Dir(path), traverseOnly|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(dir)
	fd, err := unix.Openat(dir, filepath.Base(path), flags|unix.O_NOFOLLOW, perm)
	// With O_DIRECTORY, a link is reported as no folder.
	if errors.Is(err, unix.ENOTDIR) {
		if _, notLink := unix.Readlinkat(dir, filepath.Base(path), make([]byte, 1)); notLink == nil {
			err = unix.ELOOP
		}
	}
	return fd, err
}

func renameExclusive(fromDir int, from string, toDir int, to string) error {
	return unix.Renameat2(fromDir, from, toDir, to, unix.RENAME_NOREPLACE)
}

// hasProc tells whether an unnamed file can be given a name without privilege.
var hasProc = sync.OnceValue(func() bool { return unix.Access("/proc/self/fd", unix.F_OK) == nil })

// openUnnamed opens a file without a name in path's folder, if the file system has such files.
func openUnnamed(path string, perm fs.FileMode) (*os.File, bool) {
	if !hasProc() {
		return nil, false
	}
	fd, err := openFD(filepath.Dir(path), unix.O_TMPFILE|unix.O_WRONLY, perm)
	if err != nil {
		return nil, false
	}
	return os.NewFile(uintptr(fd), path), true
}

func nameUnnamed(f *os.File, path string) error {
	return inParent(path, func(dir int, name string) error {
		return unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(int(f.Fd())), dir, name, unix.AT_SYMLINK_FOLLOW)
	})
}

// pathOfFolder returns the present path of an open folder, or "".
func pathOfFolder(dir *os.File) string {
	path, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(int(dir.Fd()))) // /proc may be missing
	return path
}

const posixACL = "system.posix_acl_"

func isACL(name string) bool { return strings.HasPrefix(name, posixACL) || name == "system.nfs4_acl" }

// readACL has nothing to add: Linux lists ACLs among the attributes.
func readACL(int) ([]Xattr, error) { return nil, nil }

func setXattr(fd int, x Xattr) error { return unix.Fsetxattr(fd, x.Name, x.Value, 0) }

// dropInheritedACL removes what a new entry took from its folder's default ACL. Most have nothing to remove.
func dropInheritedACL(fd int) {
	_ = unix.Fremovexattr(fd, posixACL+"access")
	_ = unix.Fremovexattr(fd, posixACL+"default")
}

// setTimes sets the times of access and modification, if it can: nothing depends on them. It is
// futimens, which package unix has only by way of a path in /proc.
func setTimes(fd int, when time.Time) {
	times := [2]unix.Timespec{unix.NsecToTimespec(when.UnixNano()), unix.NsecToTimespec(when.UnixNano())}
	_, _, _ = unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times)), 0, 0, 0)
}
