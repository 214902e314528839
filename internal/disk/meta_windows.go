package disk

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The pseudo-attributes in which Meta carries what Windows keeps beside a file.
const (
	securityName   = "windows.security" // the DACL, in SDDL
	attributesName = "windows.attributes"
	encryptionName = "windows.encryption" // cannot be carried, so that its loss is reported
	keptAttributes = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
)

func attributesOf(f *os.File) (uint32, error) {
	var basic struct { // FILE_BASIC_INFO
		_             [4]int64
		attributes, _ uint32
	}
	err := windows.GetFileInformationByHandleEx(windows.Handle(f.Fd()), windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	return basic.attributes, err
}

func readXattrs(path string) (xattrs []Xattr, err error) {
	err = pinned(path, func() error {
		f, err := openHandle(path, windows.READ_CONTROL|windows.FILE_READ_ATTRIBUTES, shareAll, windows.OPEN_EXISTING)
		if err != nil {
			return err
		}
		defer f.Close()
		xattrs, err = xattrsOf(f)
		return err
	})
	return xattrs, err
}

func xattrsOf(f *os.File) ([]Xattr, error) {
	attributes, err := attributesOf(f)
	if err != nil {
		return nil, err
	}
	xattrs, err := readStreams(f)
	if err != nil {
		return nil, err
	}
	if kept := attributes & keptAttributes; kept != 0 {
		xattrs = append(xattrs, Xattr{attributesName, binary.LittleEndian.AppendUint32(nil, kept)})
	}
	if attributes&windows.FILE_ATTRIBUTE_ENCRYPTED != 0 {
		xattrs = append(xattrs, Xattr{Name: encryptionName})
	}
	// FAT and some shares have no security descriptors.
	if security, err := windows.GetSecurityInfo(windows.Handle(f.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION); err == nil && security != nil {
		xattrs = append(xattrs, Xattr{securityName, []byte(security.String())})
	}
	return xattrs, nil
}

// setMeta goes in the order that loses nothing: a read-only file takes no streams, and the DACL may
// take away the right to set the rest.
func setMeta(f *os.File, meta Meta) (lost []string, err error) {
	path := f.Name()
	set := func(dacl bool) {
		for _, x := range meta.Xattrs {
			if (x.Name == securityName) != dacl {
				continue
			}
			if err := setXattr(f, x); err != nil {
				lost = append(lost, "attribute "+x.Name)
			}
		}
	}
	err = pinned(path, func() error {
		set(false)
		if !meta.ModTime.IsZero() {
			_ = os.Chtimes(path, meta.ModTime, meta.ModTime) // nothing depends on the time
		}
		if err := os.Chmod(path, meta.Mode); errors.Is(err, fs.ErrPermission) {
			lost = append(lost, "mode")
		} else if err != nil {
			return err
		}
		set(true)
		return nil
	})
	return lost, err
}

func setXattr(f *os.File, x Xattr) error {
	switch stream, isStream := strings.CutPrefix(x.Name, streamPrefix); {
	case isStream:
		return writeStream(f.Name(), stream, x.Value)
	case x.Name == securityName:
		return setDACL(f.Name(), string(x.Value))
	case x.Name == attributesName && len(x.Value) == 4:
		name, err := Extended(f.Name())
		if err != nil {
			return err
		}
		return windows.SetFileAttributes(name, binary.LittleEndian.Uint32(x.Value)|windows.FILE_ATTRIBUTE_ARCHIVE)
	case x.Name == encryptionName:
		// A new file in an encrypted folder is encrypted already.
		if attributes, err := attributesOf(f); err != nil || attributes&windows.FILE_ATTRIBUTE_ENCRYPTED != 0 {
			return err
		}
	}
	return errors.ErrUnsupported
}

func setDACL(path, sddl string) error {
	security, err := windows.SecurityDescriptorFromString(sddl)
	if err != nil {
		return err
	}
	dacl, _, daclErr := security.DACL()
	control, _, controlErr := security.Control()
	if err := errors.Join(daclErr, controlErr); err != nil {
		return err
	}
	what := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION | windows.UNPROTECTED_DACL_SECURITY_INFORMATION)
	if control&windows.SE_DACL_PROTECTED != 0 {
		what = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	f, err := openHandle(path, windows.READ_CONTROL|windows.WRITE_DAC, shareAll, windows.OPEN_EXISTING)
	if err != nil {
		return err
	}
	defer f.Close()
	return windows.SetSecurityInfo(windows.Handle(f.Fd()), windows.SE_FILE_OBJECT, what, nil, nil, dacl, nil)
}
