//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// contentBound are attributes that vouch for or hold the old content, and must not follow to the new.
var contentBound = []string{"security.ima", "security.evm", "com.apple.decmpfs"}

func readXattrs(path string) ([]Xattr, error) {
	fd, err := openFD(path, unix.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	names, err := sized(func(buffer []byte) (int, error) { return unix.Flistxattr(fd, buffer) })
	if isUnsupported(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var xattrs []Xattr
	for name := range strings.SplitSeq(string(names), "\x00") {
		if name == "" || slices.Contains(contentBound, name) {
			continue
		}
		value, err := sized(func(buffer []byte) (int, error) { return unix.Fgetxattr(fd, name, buffer) })
		if runtime.GOOS == "darwin" && errors.Is(err, unix.EPERM) {
			continue // macOS lists attributes that only its own services may read
		} else if err != nil {
			return nil, err
		}
		xattrs = append(xattrs, Xattr{name, value})
	}
	acl, err := readACL(fd)
	return append(xattrs, acl...), err
}

// sized runs a call that reports the size it needs when it is given no buffer.
func sized(call func([]byte) (int, error)) ([]byte, error) {
	for {
		size, err := call(nil)
		if err != nil || size == 0 {
			return nil, err
		}
		buffer := make([]byte, size)
		size, err = call(buffer)
		if !errors.Is(err, unix.ERANGE) {
			return buffer[:max(size, 0)], err
		}
	}
}

// setMeta goes in the order that loses nothing: a change of owner clears the setuid bit and
// capabilities, and an ACL or mode may take away the right to set other attributes.
func setMeta(f *os.File, meta Meta) (lost []string, err error) {
	fd, mode := int(f.Fd()), meta.Mode
	if meta.Owner != nil {
		lost, err = setOwner(f, *meta.Owner)
		if err != nil {
			return nil, err
		}
		if len(lost) > 0 {
			mode &^= fs.ModeSetuid | fs.ModeSetgid
		}
		lostXattrs, err := setXattrs(fd, meta.Xattrs)
		if err != nil {
			return nil, err
		}
		lost = append(lost, lostXattrs...)
	}
	if err := f.Chmod(mode); isRefusal(err) {
		lost = append(lost, "mode")
	} else if err != nil {
		return nil, err
	}
	if !meta.ModTime.IsZero() {
		setTimes(fd, meta.ModTime)
	}
	return lost, nil
}

func setOwner(f *os.File, want Owner) (lost []string, err error) {
	info, err := fstat(f)
	if err != nil || info.Owner == want {
		return nil, err
	}
	if err := f.Chown(want.UID, want.GID); !isRefusal(err) {
		return nil, err
	}
	if info.Owner.UID != want.UID {
		lost = append(lost, "owner")
	}
	if f.Chown(-1, want.GID) != nil {
		lost = append(lost, "group")
	}
	return lost, nil
}

func setXattrs(fd int, xattrs []Xattr) (lost []string, err error) {
	dropInheritedACL(fd)
	for _, acls := range []bool{false, true} {
		for _, x := range xattrs {
			if isACL(x.Name) != acls {
				continue
			}
			if err := setXattr(fd, x); isRefusal(err) {
				lost = append(lost, "attribute "+x.Name)
			} else if err != nil {
				return nil, err
			}
		}
	}
	return lost, nil
}

// isRefusal tells a lack of privilege or support, which costs metadata, from a failure, which stops the write.
func isRefusal(err error) bool { return errors.Is(err, fs.ErrPermission) || isUnsupported(err) }
