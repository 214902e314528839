package disk

import (
	"cmp"
	"path/filepath"
	"sync"
)

// helpers bounds the goroutines that empty folders beside their callers. There are more than processors,
// since freeing a file's blocks may wait for the device.
var helpers = make(chan struct{}, 8)

// RemoveAll removes an entry and all that is in it. A missing one is no error.
func RemoveAll(path string) error {
	info, err := Lstat(path)
	if err != nil || info.Kind == Absent {
		return err
	}
	if info.Kind == Dir {
		if info.Mode&0o700 != 0o700 {
			_, _ = SetDirMeta(path, Meta{Mode: 0o700}) // if this fails, so does what follows
		}
		if err := empty(path); err != nil {
			return unlessMissing(err)
		}
	}
	return unlessMissing(change("remove", path, func() error { return remove(path, info.Kind == Dir) }))
}

func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

func empty(path string) error {
	folders, err := removeFiles(path)
	if err != nil {
		return err
	}
	failures := make([]error, len(folders))
	var helping sync.WaitGroup
	for i, folder := range folders {
		select {
		case helpers <- struct{}{}:
			helping.Go(func() {
				defer func() { <-helpers }()
				failures[i] = RemoveAll(folder)
			})
		default:
			failures[i] = RemoveAll(folder)
		}
	}
	helping.Wait()
	return cmp.Or(failures...)
}

// removeFiles removes all but the folders from a folder, and returns the paths of those.
func removeFiles(path string) (folders []string, _ error) {
	dir, err := look("list", path, openDir)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if entry.IsDir() {
			folders = append(folders, inner)
		} else if err := change("remove", inner, func() error { return removeIn(dir, inner) }); unlessMissing(err) != nil {
			return nil, err
		}
	}
	return folders, nil
}
