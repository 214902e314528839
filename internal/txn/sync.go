package txn

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
)

// manySyncs is the number of new files and folders from which a change syncs whole file systems. Below
// it, waiting for what other programs have written might cost more than it saves.
const manySyncs = 64

// openVolumes sets c.volumes if the change is large, and each of its file systems can be synced as a whole.
func (c *commit) openVolumes() {
	made := 0
	for _, n := range c.result.Nodes {
		if n.After.Kind != disk.Absent {
			made++
		}
	}
	if made < manySyncs {
		return
	}
	opened := map[uint64]bool{}
	for i, dir := range c.locks {
		device := c.lockIDs[i].Device
		if opened[device] {
			continue
		}
		volume := disk.OpenVolume(dir)
		if volume == nil {
			c.closeVolumes()
			return
		}
		c.volumes, opened[device] = append(c.volumes, volume), true
	}
}

func (c *commit) closeVolumes() {
	for _, volume := range c.volumes {
		volume.Close()
	}
	c.volumes = nil
}

// sync makes durable all that the change has done so far.
func (c *commit) sync() error {
	c.tx.engine.startStage("Waiting for the disk", 0)
	var err error
	if c.volumes == nil {
		err = syncFolders(stepFolders(&c.record))
	}
	for _, volume := range c.volumes {
		err = errors.Join(err, volume.Sync())
	}
	if err != nil {
		return fault.System(err, "sync", "the folders of the change")
	}
	return nil
}

// stepFolders returns the folders whose names a record's steps touch.
func stepFolders(record *history.Record) (folders []string) {
	for _, s := range record.Steps {
		folders = append(folders, filepath.Dir(string(s.Path)))
	}
	if record.Move != nil {
		folders = append(folders, filepath.Dir(string(record.Move.From)))
	}
	return folders
}

// syncFolders makes the names durable in those of the folders that exist just now.
func syncFolders(folders []string) error {
	slices.Sort(folders)
	for _, dir := range slices.Compact(folders) {
		if err := disk.SyncDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && mayBeFolder(dir) {
			return err
		}
	}
	return nil
}
