package disk

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// syncfsReportsErrors is true from Linux 5.8 on. Before, syncfs succeeded even if a write had failed.
var syncfsReportsErrors = sync.OnceValue(func() bool {
	var name unix.Utsname
	if unix.Uname(&name) != nil {
		return false
	}
	var major, minor int
	_, err := fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &major, &minor)
	return err == nil && (major > 5 || major == 5 && minor >= 8)
})

// syncsAsAWhole trusts local file systems only. FUSE, for one, may not pass the call on.
func syncsAsAWhole(dir *os.File) bool {
	var st unix.Statfs_t
	if !syncfsReportsErrors() || unix.Fstatfs(int(dir.Fd()), &st) != nil {
		return false
	}
	switch uint32(st.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC:
		return true
	}
	return false
}

func syncVolume(dir *os.File) error {
	if err := retry(func() error { return unix.Syncfs(int(dir.Fd())) }); err != nil {
		return err
	}
	// A file system without a journal may write its last metadata after it has flushed the device's
	// cache. Any fsync flushes that once more.
	return dir.Sync()
}
