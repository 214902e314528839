package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// realPath returns the one name of an absolute path that exists: without links, junctions, short names
// and substituted or mapped drives, and as the system spells it.
func realPath(abs string) (string, error) {
	final, err := finalPath(abs)
	if err != nil {
		// Some virtual drives cannot name an open file.
		return filepath.EvalSymlinks(abs)
	}
	// Not every file system corrects the letter case of an open file's name. A folder above
	// that cannot be listed makes this fail, and is no reason to give up.
	spelled, err := filepath.EvalSymlinks(final)
	// If a mount point is still in the path, the volume has no other name.
	if info, statErr := os.Lstat(final); statErr == nil && (errors.Is(err, syscall.ENOTDIR) || !info.IsDir() && isFolder(final)) {
		return "", fault.New(fault.InvalidArgument, "%s is on a volume that is known only by the folder it is mounted in. Ask the user to give that volume a drive letter.", text.QuoteName(abs))
	} else if err != nil {
		return final, nil
	}
	return spelled, nil
}

func isFolder(abs string) bool {
	info, err := os.Stat(abs)
	return err == nil && info.IsDir()
}

// finalPath asks where the system ends up when it opens abs. Unlike filepath.EvalSymlinks, that sees
// through junctions and drive letters.
func finalPath(abs string) (string, error) {
	name, err := disk.Extended(abs)
	if err != nil {
		return "", err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, 0, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = windows.CloseHandle(handle) }() // the handle is valid
	for size := uint32(windows.MAX_PATH); ; {
		buffer := make([]uint16, size)
		needed, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], size, 0)
		if err != nil {
			return "", err
		} else if needed < size {
			// The separator makes the top of a share look like that of a drive.
			return filepath.Clean(withoutPrefix(windows.UTF16ToString(buffer)) + `\`), nil
		}
		size = needed + 1
	}
}

// trueSpelling returns abs with the drive, the letter case and the long names that the file system has.
// Its last missing elements do not exist, and only the last that does may be a link.
func trueSpelling(abs string, missing int) (string, error) {
	parent, name := filepath.Dir(abs), filepath.Base(abs)
	if parent == abs {
		return realPath(abs)
	}
	if missing > 0 {
		parent, err := trueSpelling(parent, missing-1)
		return filepath.Join(parent, name), err
	}
	// The entry is not opened: it may be a link, or be renamed by another call while it is open.
	if stored, err := disk.StoredName(abs); err == nil {
		name = stored
	} else if strings.Contains(name, "~") && !errors.Is(err, fs.ErrNotExist) {
		return "", err // perhaps a short name, which the policy would not know
	}
	parent, err := realPath(parent)
	return filepath.Join(parent, name), err
}
