//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// retry repeats a call that a signal interrupted. The Go runtime sends signals of its own.
func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func openFD(path string, flags int, perm fs.FileMode) (fd int, err error) {
	err = retry(func() (err error) {
		fd, err = openWithoutLinks(path, flags|unix.O_CLOEXEC, uint32(perm.Perm()))
		return err
	})
	if errors.Is(err, unix.ELOOP) {
		err = ErrLink
	}
	return fd, err
}

// inParent runs call on the folder that holds path, and path's name in it.
func inParent(path string, call func(dir int, name string) error) error {
	dir, err := openFD(filepath.Dir(path), traverseOnly|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer unix.Close(dir)
	return retry(func() error { return call(dir, filepath.Base(path)) })
}

func openFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	if flag&os.O_EXCL == 0 {
		flag |= unix.O_NONBLOCK | unix.O_NOCTTY // it may be a FIFO or a terminal
	}
	fd, err := openFD(path, flag, perm)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func openDir(path string) (*os.File, error) {
	fd, err := openFD(path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func isMissing(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) }

func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}

// IsCrossDevice reports whether a rename failed because its two ends are on different mounts.
func IsCrossDevice(err error) bool { return errors.Is(err, unix.EXDEV) }

// IsUnreplaceable reports whether a failure to stage or rename means that the file can only be
// written in place: it is a mount point, or its folder is closed to this process.
func IsUnreplaceable(err error) bool {
	return errors.Is(err, unix.EBUSY) || errors.Is(err, unix.EROFS) || errors.Is(err, fs.ErrPermission)
}

// Writable is false if the system refuses to let this process write to the entry. A missing entry is
// no refusal: git unlinks a file for an instant when it rewrites it.
func Writable(path string) bool {
	err := inParent(path, func(dir int, name string) error { return unix.Faccessat(dir, name, unix.W_OK, unix.AT_EACCESS) })
	return !errors.Is(err, fs.ErrPermission) && !errors.Is(err, unix.EROFS)
}

// Owned reports whether this process may change the entry's permissions.
func (i Info) Owned() bool { return os.Geteuid() == 0 || os.Geteuid() == i.Owner.UID }

func lstat(path string) (Info, error) {
	var st unix.Stat_t
	err := inParent(path, func(dir int, name string) error { return unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW) })
	if err != nil {
		return Info{}, err
	}
	return infoOf(&st), nil
}

func lstatIn(path string, names []string) ([]Info, error) {
	dir, err := openFD(path, traverseOnly|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(dir)
	infos := make([]Info, len(names))
	for i, name := range names {
		var st unix.Stat_t
		if err := retry(func() error { return unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW) }); err == nil {
			infos[i] = infoOf(&st)
		} else if !isMissing(err) {
			return nil, err
		}
	}
	return infos, nil
}

func fstat(f *os.File) (Info, error) {
	var st unix.Stat_t
	if err := retry(func() error { return unix.Fstat(int(f.Fd()), &st) }); err != nil {
		return Info{}, err
	}
	return infoOf(&st), nil
}

//nolint:unconvert // the widths of these fields differ by system
func infoOf(st *unix.Stat_t) Info {
	info := Info{
		Kind: Special, Mode: fs.FileMode(st.Mode & 0o777), Size: st.Size, Links: uint64(st.Nlink),
		ID: ID{uint64(st.Dev), st.Ino}, Owner: Owner{int(st.Uid), int(st.Gid)},
		ModTime: time.Unix(st.Mtim.Unix()), ChangeTime: time.Unix(st.Ctim.Unix()),
	}
	if st.Mode&unix.S_ISUID != 0 {
		info.Mode |= fs.ModeSetuid
	}
	if st.Mode&unix.S_ISGID != 0 {
		info.Mode |= fs.ModeSetgid
	}
	if st.Mode&unix.S_ISVTX != 0 {
		info.Mode |= fs.ModeSticky
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Kind = File
	case unix.S_IFDIR:
		info.Kind = Dir
	case unix.S_IFLNK:
		info.Kind = Link
	}
	return info
}

func readlink(path string) (target string, err error) {
	err = inParent(path, func(dir int, name string) error {
		buffer := make([]byte, unix.PathMax)
		n, err := unix.Readlinkat(dir, name, buffer)
		target = string(buffer[:max(n, 0)])
		return err
	})
	return target, err
}

func mkdir(path string, perm fs.FileMode) error {
	return inParent(path, func(dir int, name string) error { return unix.Mkdirat(dir, name, uint32(perm.Perm())) })
}

func symlink(target, path string, owner *Owner) error {
	return inParent(path, func(dir int, name string) error {
		err := unix.Symlinkat(target, dir, name)
		if err == nil && owner != nil {
			_ = unix.Fchownat(dir, name, owner.UID, owner.GID, unix.AT_SYMLINK_NOFOLLOW) // a link's owner grants nothing
		}
		return err
	})
}

func hardLink(from, to string) error {
	return inParent(to, func(dir int, name string) error { return unix.Linkat(dir, filepath.Base(from), dir, name, 0) })
}

func remove(path string, isDir bool) error {
	flags := 0
	if isDir {
		flags = unix.AT_REMOVEDIR
	}
	return inParent(path, func(dir int, name string) error { return unix.Unlinkat(dir, name, flags) })
}

// removeIn removes a file or link from its folder, which is open.
func removeIn(dir *os.File, path string) error {
	return retry(func() error { return unix.Unlinkat(int(dir.Fd()), filepath.Base(path), 0) })
}

func rename(from, to string, replace bool) error {
	return inParent(from, func(fromDir int, fromName string) error {
		if filepath.Dir(from) == filepath.Dir(to) {
			return renameAt(fromDir, fromName, fromDir, filepath.Base(to), replace)
		}
		return inParent(to, func(toDir int, toName string) error { return renameAt(fromDir, fromName, toDir, toName, replace) })
	})
}

func renameAt(fromDir int, from string, toDir int, to string, replace bool) error {
	if replace {
		return unix.Renameat(fromDir, from, toDir, to)
	}
	if err := renameExclusive(fromDir, from, toDir, to); !isUnsupported(err) {
		return err
	}
	// Some network and FUSE file systems lack the flag. The folder's lock keeps Filewright's
	// own writers out of the gap between these two calls.
	var st unix.Stat_t
	if unix.Fstatat(toDir, to, &st, unix.AT_SYMLINK_NOFOLLOW) == nil {
		return unix.EEXIST
	}
	return unix.Renameat(fromDir, from, toDir, to)
}

func syncDir(path string) error {
	dir, err := openDir(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !isUnsupported(err) {
		return err
	}
	return nil
}

// openLockFile opens the folder itself: its lock leaves no litter and needs no shared state.
func openLockFile(path, _ string) (*os.File, ID, error) {
	dir, err := openDir(path)
	if err != nil {
		return nil, ID{}, err
	}
	info, err := fstat(dir)
	if err != nil {
		dir.Close()
		return nil, ID{}, err
	}
	return dir, info.ID, nil
}

// MaxLocks returns how many locks the process may hold at once. Each costs a descriptor, and half of
// those are left for everything else.
func MaxLocks() int {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return minLocks
	}
	return int(min(limit.Cur, math.MaxInt32) / 2)
}

// lockID returns the identity of the lock that covers a folder.
func lockID(folder ID) ID { return folder }

func lockFile(f *os.File, wait bool) error {
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	err := retry(func() error { return unix.Flock(int(f.Fd()), how) })
	switch {
	case errors.Is(err, unix.EWOULDBLOCK):
		return ErrBusy
	case isUnsupported(err), errors.Is(err, unix.ENOLCK), errors.Is(err, unix.EBADF):
		return nil // a file system without locks: only this process's gate is left
	}
	return err
}

// unlockFile does not wait for the close, which a child between fork and exec could delay.
func unlockFile(f *os.File) { _ = unix.Flock(int(f.Fd()), unix.LOCK_UN) }
