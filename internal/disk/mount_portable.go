//go:build !linux

package disk

import "path/filepath"

// IsMountPoint reports whether something is known to be mounted at path.
func IsMountPoint(path string) bool {
	info, err := lstat(path)
	parent, parentErr := lstat(filepath.Dir(path))
	return err == nil && parentErr == nil && info.Kind == Dir && info.ID.Device != parent.ID.Device
}
