package workspace

import (
	"encoding/binary"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// realPath returns the one name of an absolute path that exists: without links, and as the system spells it.
func realPath(abs string) (string, error) {
	resolved, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return "", err
	}
	return trueSpelling(resolved, 0)
}

// trueSpelling returns abs in the letter case and Unicode form that the volume stores. Its last missing
// elements do not exist, and only the last that does may be a link.
func trueSpelling(abs string, missing int) (string, error) {
	parent, name := filepath.Dir(abs), filepath.Base(abs)
	if parent == abs {
		return abs, nil
	}
	if missing == 0 {
		// A mount point answers with its volume's name, and a hard link may with another of its names.
		if stored := storedName(abs); fold(stored) == fold(name) {
			name = stored
		}
	}
	parent, err := trueSpelling(parent, max(missing-1, 0))
	return filepath.Join(parent, name), err
}

// storedName asks getattrlist(2) for the entry's name, and returns "" if it does not tell.
func storedName(abs string) string {
	path, err := unix.BytePtrFromString(abs)
	if err != nil {
		return ""
	}
	list := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_NAME}
	// The reply is its own length, an attrreference_t (an offset from itself and a length), and the name.
	const reference = 4
	reply := make([]byte, 1024)
	_, _, errno := syscall.Syscall6(syscall.SYS_GETATTRLIST, uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&list)),
		uintptr(unsafe.Pointer(&reply[0])), uintptr(len(reply)), unix.FSOPT_NOFOLLOW, 0)
	start := reference + int(binary.NativeEndian.Uint32(reply[reference:]))
	if errno != 0 || start >= len(reply) {
		return ""
	}
	return unix.ByteSliceToString(reply[start:])
}
