package disk

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// traverseOnly is the least that macOS 12 can open a folder with.
const traverseOnly = unix.O_RDONLY

func openWithoutLinks(path string, flags int, perm uint32) (int, error) {
	return unix.Open(path, flags|unix.O_NOFOLLOW_ANY, perm)
}

func renameExclusive(fromDir int, from string, toDir int, to string) error {
	return unix.RenameatxNp(fromDir, from, toDir, to, unix.RENAME_EXCL)
}

// openUnnamed reports that macOS has no files without a name.
func openUnnamed(string, fs.FileMode) (*os.File, bool) { return nil, false }

func nameUnnamed(*os.File, string) error { return errors.ErrUnsupported }

// aclName is the attribute in which macOS keeps an ACL. The xattr calls hide it, so it is read and
// written as ATTR_CMN_EXTENDED_SECURITY, whose value is a kauth_filesec.
const aclName = "com.apple.system.Security"

// attrReferenceSize is the size of an attrreference_t: an offset from itself, and a length.
const attrReferenceSize = 8

func isACL(name string) bool { return name == aclName }

func securityCall(trap uintptr, fd int, buffer []byte) error {
	list := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
	_, _, errno := syscall.Syscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&list)), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0)
	runtime.KeepAlive(buffer)
	if errno != 0 {
		return errno
	}
	return nil
}

func readACL(fd int) ([]Xattr, error) {
	const lengthSize, largestACL = 4, 4096 // 128 entries of 24 bytes, and headers
	buffer := make([]byte, largestACL)
	if err := securityCall(syscall.SYS_FGETATTRLIST, fd, buffer); isRefusal(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	start := lengthSize + int(binary.NativeEndian.Uint32(buffer[lengthSize:]))
	end := start + int(binary.NativeEndian.Uint32(buffer[lengthSize+4:]))
	if end == start || end > len(buffer) {
		return nil, nil
	}
	return []Xattr{{aclName, buffer[start:end]}}, nil
}

func setXattr(fd int, x Xattr) error {
	if !isACL(x.Name) {
		return unix.Fsetxattr(fd, x.Name, x.Value, 0)
	}
	reference := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, attrReferenceSize), uint32(len(x.Value)))
	return securityCall(syscall.SYS_FSETATTRLIST, fd, append(reference, x.Value...))
}

// dropInheritedACL removes the entries that a new file took from its folder, by setting a
// kauth_filesec that says "no ACL". Most files have nothing to remove.
func dropInheritedACL(fd int) {
	const magic, noACL, guidsSize = 0x012cc16d, 0xffffffff, 32
	if acl, _ := readACL(fd); acl == nil {
		return
	}
	filesec := append(binary.NativeEndian.AppendUint32(nil, magic), make([]byte, guidsSize)...)
	filesec = binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(filesec, noACL), 0)
	_ = setXattr(fd, Xattr{aclName, filesec})
}
