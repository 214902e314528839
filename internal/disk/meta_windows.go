package disk

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// The pseudo-attributes in which Meta carries what Windows keeps beside a file.
const (
	securityName   = "windows.security" // the DACL, in SDDL
	attributesName = "windows.attributes"
	keptAttributes = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
)

func readXattrs(path string) ([]Xattr, error) {
	f, err := openPinned(path, windows.READ_CONTROL|windows.FILE_READ_ATTRIBUTES, windows.OPEN_EXISTING)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var xattrs []Xattr
	var data windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &data); err != nil {
		return nil, err
	}
	if kept := data.FileAttributes & keptAttributes; kept != 0 {
		xattrs = append(xattrs, Xattr{attributesName, binary.LittleEndian.AppendUint32(nil, kept)})
	}
	// FAT and some shares have no security descriptors.
	if security, err := windows.GetSecurityInfo(windows.Handle(f.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION); err == nil && security != nil {
		xattrs = append(xattrs, Xattr{securityName, []byte(security.String())})
	}
	return xattrs, nil
}

func setMeta(f *os.File, meta Meta) (lost []string, err error) {
	path := f.Name()
	err = pinned(path, func() error {
		if !meta.ModTime.IsZero() {
			_ = os.Chtimes(path, meta.ModTime, meta.ModTime) // nothing depends on the time
		}
		for _, x := range meta.Xattrs {
			if setXattr(path, x) != nil {
				lost = append(lost, "attribute "+x.Name)
			}
		}
		if err := os.Chmod(path, meta.Mode); !errors.Is(err, fs.ErrPermission) {
			return err
		}
		lost = append(lost, "mode")
		return nil
	})
	return lost, err
}

func setXattr(path string, x Xattr) error {
	switch {
	case x.Name == securityName:
		return setDACL(path, string(x.Value))
	case x.Name == attributesName && len(x.Value) == 4:
		name, err := extended(path)
		if err != nil {
			return err
		}
		return windows.SetFileAttributes(name, binary.LittleEndian.Uint32(x.Value)|windows.FILE_ATTRIBUTE_ARCHIVE)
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
