package disk

import "os"

// Volume is a file system that can be synced as a whole. For hundreds of files that is many times
// faster than a sync of each, and as durable. It also waits for what other programs have written.
type Volume struct {
	dir  *os.File
	path string
}

// OpenVolume returns the file system that holds a folder, or nil if that must be synced file by file.
// Open it before writing: Sync reports the write errors from then on.
func OpenVolume(path string) *Volume {
	dir, err := openDir(path)
	if err != nil {
		return nil
	}
	if !syncsAsAWhole(dir) {
		dir.Close()
		return nil
	}
	return &Volume{dir, path}
}

// Sync makes all content and all names on the file system durable.
func (v *Volume) Sync() error {
	return change("syncfs", v.path, func() error { return syncVolume(v.dir) })
}

// Close releases the volume without syncing it.
func (v *Volume) Close() { v.dir.Close() }
