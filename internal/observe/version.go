package observe

import (
	"os"
	"path/filepath"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/snapshot"
	"github.com/filewright/filewright/internal/workspace"
)

// version is what stood at a path at one time, as a snapshot or a record knows it.
type version struct {
	history.State
	excluded history.Exclusion
	// inode is 0 in a version from a record, and so is changed, a file's or a link's ctime.
	inode   uint64
	changed time.Time
	// content is nil unless the version is a file whose content is at hand.
	content *history.Content
}

// difference is a path with its versions at the two ends of a stretch.
type difference struct {
	path          string
	before, after version
}

// versionIn returns a path's version in a view of the snapshot. known is false inside an excluded folder.
func (c *cut) versionIn(view snapshot.View, path string) (_ version, known bool) {
	e, known := view.At(path)
	if e.Kind == disk.Absent {
		return version{}, known
	}
	v := version{excluded: e.Excluded, inode: e.Inode, changed: e.ChangeTime()}
	v.Kind, v.Hash, v.Target = e.Kind, e.Hash(), history.Path(e.Target)
	v.Meta = disk.Meta{Mode: e.Mode, Owner: unlessOwn(&e.Owner)}
	if e.Kind == disk.File {
		v.Size, v.Meta.ModTime = e.Size, time.Unix(0, e.Modified)
	}
	if v.Hash != "" {
		v.content = new(c.snapshot.Content(e))
	}
	return v, known
}

// recordedVersion returns one of the states of a change in the history.
func recordedVersion(change *history.Change, state history.State) version {
	v := version{State: state}
	v.Meta.Owner, v.Meta.Xattrs = unlessOwn(state.Meta.Owner), nil
	if state.Kind == disk.File && change.Holds(state.Hash) {
		v.content = new(change.Content(state))
	}
	return v
}

// unlessOwn drops the owner that a new file gets anyway. A state with an owner says that the entry has
// no extended attributes but those listed, and a snapshot does not know them.
func unlessOwn(owner *disk.Owner) *disk.Owner {
	isOwn := owner != nil && *owner == disk.Owner{UID: max(os.Geteuid(), 0), GID: max(os.Getegid(), 0)} // both are -1 on Windows
	if isOwn {
		return nil
	}
	return owner
}

// sameAs reports whether nothing is known to differ between two versions.
func (v version) sameAs(other version) bool {
	switch {
	case v.Kind != other.Kind:
		return false
	case v.excluded != "" || other.excluded != "":
		return !v.isReplacedBy(other)
	}
	// A record does not know the mode that the umask gave a new entry, and a link has none of its own.
	modeIsOpen := v.Meta.Masked || other.Meta.Masked || v.Kind == disk.Link
	return v.Hash == other.Hash && v.Target == other.Target && (modeIsOpen || v.Meta.Mode == other.Meta.Mode)
}

// isReplacedBy judges two versions of one kind by their metadata, because one of them is excluded.
// To be ignored, or no longer, is no change.
func (v version) isReplacedBy(later version) bool {
	switch {
	case v.excluded == "" && later.excluded == history.Unreadable:
		return true
	case v.Kind == disk.Dir:
		// A folder that is made anew mostly has another inode, as after "rm -rf node_modules && npm install".
		return v.excluded != "" && v.inode != 0 && later.inode != 0 && v.inode != later.inode
	case v.Kind != disk.File:
		return false
	case v.excluded == history.IgnoredFile && later.excluded == history.IgnoredFile:
		return false // a large log or build output, which changes all the time
	}
	bothTimed := !v.Meta.ModTime.IsZero() && !later.Meta.ModTime.IsZero()
	return v.Size != later.Size || bothTimed && !v.Meta.ModTime.Equal(later.Meta.ModTime)
}

// relative returns a record's path as the snapshot names it, if it lies inside the root.
func (c *cut) relative(path history.Path) (_ string, inside bool) {
	rel, inside := workspace.Below(c.root.Dir, string(path))
	return filepath.ToSlash(rel), inside && rel != "."
}

func (c *cut) absolute(path string) history.Path {
	return history.Path(workspace.Path{Root: c.root, Rel: path}.Abs())
}
