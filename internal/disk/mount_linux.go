package disk

import "golang.org/x/sys/unix"

// IsMountPoint reports whether something is known to be mounted at path. It finds the bind mounts that
// a comparison of devices misses, from Linux 5.8 on.
func IsMountPoint(path string) bool {
	var st unix.Statx_t
	err := inParent(path, func(dir int, name string) error {
		return unix.Statx(dir, name, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT, 0, &st)
	})
	return err == nil && st.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}
