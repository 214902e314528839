package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// traverseOnly is the least that macOS 12 can open a folder with.
const traverseOnly = unix.O_RDONLY

func openWithoutLinks(path string, flags int, perm uint32) (int, error) {
	return unix.Open(path, flags|unix.O_NOFOLLOW_ANY, perm)
}

func renameExclusive(fromDir int, from string, toDir int, to string) error {
	err := unix.RenameatxNp(fromDir, from, toDir, to, unix.RENAME_EXCL)
	if (errors.Is(err, unix.EEXIST) || isUnsupported(err)) && strings.EqualFold(from, to) && isOneEntry(fromDir, from, toDir, to) {
		// Only the letter case changes, and not every file system allows that under the flag.
		return unix.Renameat(fromDir, from, toDir, to)
	}
	return err
}

func isOneEntry(fromDir int, from string, toDir int, to string) bool {
	var a, b unix.Stat_t
	return unix.Fstatat(fromDir, from, &a, unix.AT_SYMLINK_NOFOLLOW) == nil && unix.Fstatat(toDir, to, &b, unix.AT_SYMLINK_NOFOLLOW) == nil &&
		a.Dev == b.Dev && a.Ino == b.Ino && (a.Nlink == 1 || a.Mode&unix.S_IFMT == unix.S_IFDIR)
}

// openUnnamed reports that macOS has no files without a name.
func openUnnamed(string, fs.FileMode) (*os.File, bool) { return nil, false }

func nameUnnamed(*os.File, string) error { return errors.ErrUnsupported }

// pathOfFolder returns the present path of an open folder, or "".
func pathOfFolder(dir *os.File) string {
	var buffer [unix.PathMax]byte
	if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, dir.Fd(), unix.F_GETPATH, uintptr(unsafe.Pointer(&buffer[0]))); errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(buffer[:])
}

// aclName is the attribute in which macOS keeps an ACL. The xattr calls hide it, so it is read and
// written as ATTR_CMN_EXTENDED_SECURITY, whose value is a kauth_filesec.
const aclName = "com.apple.system.Security"

// Sizes from sys/attr.h and sys/kauth.h.
const (
	attrReferenceSize = 8  // an attrreference_t: an offset from itself, and a length
	filesecSize       = 44 // a kauth_filesec before its entries: magic, two GUIDs, count and flags
	aceSize           = 24 // a kauth_ace: a GUID, flags and rights
)

func isACL(name string) bool { return name == aclName }

func securityCall(trap uintptr, fd int, buffer []byte) error {
	list := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
	return retry(func() error {
		_, _, errno := syscall.Syscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&list)), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0)
		if errno != 0 {
			return errno
		}
		return nil
	})
}

// readACL never fails. An ACL that cannot be read comes without a value, and setXattr reports it as lost.
func readACL(fd int) ([]Xattr, error) {
	const lengthSize, largestACL = 4, 4096 // 128 entries, and headers
	buffer := make([]byte, largestACL)
	err := securityCall(syscall.SYS_FGETATTRLIST, fd, buffer)
	start := lengthSize + int(binary.NativeEndian.Uint32(buffer[lengthSize:]))
	end := start + int(binary.NativeEndian.Uint32(buffer[lengthSize+4:]))
	switch {
	case isUnsupported(err), err == nil && end == start:
		return nil, nil
	case err == nil && end <= len(buffer):
		return []Xattr{{aclName, buffer[start:end]}}, nil
	}
	return []Xattr{{Name: aclName}}, nil
}

// setXattr turns every failure with an ACL into a refusal, which costs the ACL and not the write.
func setXattr(fd int, x Xattr) error {
	if !isACL(x.Name) {
		return unix.Fsetxattr(fd, x.Name, x.Value, 0)
	}
	if len(x.Value) < filesecSize {
		return errors.ErrUnsupported
	}
	filesec := allowingDeletion(x.Value)
	reference := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, attrReferenceSize), uint32(len(filesec)))
	if securityCall(syscall.SYS_FSETATTRLIST, fd, append(reference, filesec...)) != nil || !bytes.Equal(filesec, x.Value) {
		return errors.ErrUnsupported
	}
	return nil
}

// allowingDeletion returns a kauth_filesec whose entries do not deny "delete". A temporary file with
// such an entry could be neither renamed nor removed, and would stand in the way of every later write.
func allowingDeletion(filesec []byte) []byte {
	const flagsAt, rightsAt, kindMask, deny, deleteRight = 16, 20, 0xf, 2, 1 << 4
	filesec = bytes.Clone(filesec)
	for entry := range slices.Chunk(filesec[filesecSize:], aceSize) {
		if len(entry) == aceSize && binary.NativeEndian.Uint32(entry[flagsAt:])&kindMask == deny {
			binary.NativeEndian.PutUint32(entry[rightsAt:], binary.NativeEndian.Uint32(entry[rightsAt:])&^deleteRight)
		}
	}
	return filesec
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

// setTimes sets the times of access and modification, if it can: nothing depends on them.
func setTimes(fd int, when time.Time) {
	value := unix.NsecToTimeval(when.UnixNano())
	_ = unix.Futimes(fd, []unix.Timeval{value, value})
}
