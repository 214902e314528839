// Package disk makes the system calls behind reads and writes.
//
// Every path is absolute and must hold no link: a call fails with ErrLink rather than follow one, in
// any element. No call blocks on a FIFO, and none replaces an entry unless its name says so.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"
)

// Errors that the package adds to those of the system.
var (
	// ErrLink means that a link stands where the path had none when it was resolved.
	ErrLink = errors.New("a link appeared in the path while it was in use")
	// ErrNotRegular means that the path is not a regular file.
	ErrNotRegular = errors.New("not a regular file")
)

// Kind is the type of an entry.
type Kind string

// The kinds. History stores these strings.
const (
	Absent  Kind = ""
	File    Kind = "file"
	Dir     Kind = "dir"
	Link    Kind = "link"
	Special Kind = "special" // a FIFO, socket or device
)

// ID identifies a file or folder on this host while it exists.
type ID struct{ Device, Inode uint64 }

// Info describes an entry, never the target of a link.
type Info struct {
	Kind Kind
	// Mode holds the permission, setuid, setgid and sticky bits.
	Mode    fs.FileMode
	Size    int64
	Links   uint64
	ID      ID
	Owner   Owner
	ModTime time.Time
	// ChangeTime is when the entry was last written, renamed or given other metadata. Unlike ModTime,
	// no program can set it. It is zero on Windows.
	ChangeTime time.Time
}

// AtRestBy reports whether the entry was last changed so long before a moment that any write after
// that moment gives it other times. A file system's clock moves in ticks, of up to two seconds on FAT.
func (i Info) AtRestBy(moment time.Time) bool {
	changed := i.ChangeTime
	if changed.IsZero() {
		changed = i.ModTime
	}
	tick := 100 * time.Millisecond
	if changed.Nanosecond()%int(time.Millisecond) == 0 {
		tick = 3 * time.Second // this file system's times may be coarse
	}
	return changed.Add(tick).Before(moment)
}

// Owner is a user and a group, by number. It is zero on Windows.
type Owner struct {
	UID int `json:"uid"`
	GID int `json:"gid"`
}

// Meta is what an entry has besides its content.
type Meta struct {
	Mode fs.FileMode `json:"mode"`
	// Masked leaves it to the umask or the folder's default ACL to narrow Mode, as for any new file.
	Masked bool `json:"masked,omitempty"`
	// Owner is set when the entry is to be like one that existed; Xattrs are then its only attributes.
	Owner  *Owner  `json:"owner,omitempty"`
	Xattrs []Xattr `json:"xattrs,omitempty"`
	// ModTime is zero for the time of writing.
	ModTime time.Time `json:"mtime,omitzero"`
}

// LikelyMode returns the mode that an entry got. One that was left to the umask is taken to have had the usual one.
func (m Meta) LikelyMode() fs.FileMode {
	const usualUmask = 0o022
	if m.Masked {
		return m.Mode &^ usualUmask
	}
	return m.Mode
}

// Xattr is an extended attribute. ACLs are carried as attributes on every system.
type Xattr struct {
	Name  string `json:"name"`
	Value []byte `json:"value"`
}

// Hook is for tests: it runs before a call, and can fail it.
type Hook func(op, path string) error

// Intercept sees each call that changes or syncs something.
var Intercept Hook

// InterceptRead sees each call that looks, reads or locks.
var InterceptRead Hook

func (h Hook) before(op, path string) error {
	if h == nil {
		return nil
	}
	return h(op, path)
}

// look runs one call that changes nothing.
func look[T any](op, path string, call func(string) (T, error)) (result T, err error) {
	err = InterceptRead.before(op, path)
	if err == nil {
		result, err = call(path)
	}
	return result, err
}

// change runs one call that changes or syncs something.
func change(op, path string, call func() error) error {
	err := Intercept.before(op, path)
	if err == nil {
		err = call()
	}
	return pathError(op, path, err)
}

func pathError(op, path string, err error) error {
	if _, wrapped := errors.AsType[*fs.PathError](err); err == nil || wrapped {
		return err
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}

// Lstat describes the entry at path. A missing one is no error: its kind is Absent.
func Lstat(path string) (Info, error) {
	info, err := look("lstat", path, lstat)
	if isMissing(err) {
		return Info{}, nil
	}
	return info, pathError("lstat", path, err)
}

// LstatIn is Lstat for many names in one folder.
func LstatIn(dir string, names []string) ([]Info, error) {
	infos, err := look("lstat", dir, func(dir string) ([]Info, error) { return lstatIn(dir, names) })
	return infos, pathError("lstat", dir, err)
}

// Open opens a regular file for reading. For another kind it returns that entry's Info and ErrNotRegular.
func Open(path string) (*os.File, Info, error) { return openRegular(path, os.O_RDONLY) }

// OpenSeen is Open for a path at which the caller has just found a regular file.
func OpenSeen(path string) (*os.File, Info, error) {
	return openAs(path, os.O_RDONLY, Info{Kind: File}, nil)
}

func openRegular(path string, flag int) (*os.File, Info, error) {
	// Looking first spares a device the side effects of being opened.
	info, err := look("lstat", path, lstat)
	return openAs(path, flag, info, err)
}

// openAs goes on from the outcome of a look at path.
func openAs(path string, flag int, info Info, err error) (*os.File, Info, error) {
	var f *os.File
	if err == nil && info.Kind == File {
		f, err = look("open", path, func(path string) (*os.File, error) { return openFile(path, flag, 0) })
		if err == nil {
			info, err = fstat(f)
		}
	}
	switch {
	case err == nil && info.Kind == File:
		if InterceptRead.before("read", path) != nil {
			f.Close() // so that the caller's reads fail
		}
		return f, info, nil
	case err == nil && info.Kind == Link:
		err = ErrLink
	case err == nil:
		err = ErrNotRegular
	}
	if f != nil {
		f.Close()
	}
	return nil, info, pathError("open", path, err)
}

// ReadSmall returns the content of a regular file, unless it has more than limit bytes.
func ReadSmall(path string, limit int64) ([]byte, error) {
	f, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info.Size > limit {
		return nil, pathError("read", path, syscall.EFBIG)
	}
	return io.ReadAll(io.LimitReader(f, limit))
}

// ReadDir returns the sorted names in a folder.
func ReadDir(path string) ([]string, error) {
	dir, err := look("list", path, openDir)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

// ReadEntries returns the entries of a folder with their types, in no order.
func ReadEntries(path string) ([]fs.DirEntry, error) {
	dir, err := look("list", path, openDir)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

// Readlink returns the target of a link.
func Readlink(path string) (string, error) {
	target, err := look("readlink", path, readlink)
	return target, pathError("readlink", path, err)
}

// Mkdir makes a folder. The umask applies to perm.
func Mkdir(path string, perm fs.FileMode) error {
	return change("mkdir", path, func() error { return mkdir(path, perm) })
}

// Symlink makes a link at path. If owner is not nil and the process may, the link gets that owner.
func Symlink(target, path string, owner *Owner) error {
	return change("symlink", path, func() error { return symlink(target, path, owner) })
}

// HardLink gives the file at from a second name in the same folder.
func HardLink(from, to string) error {
	return change("link", to, func() error { return hardLink(from, to) })
}

// Rename moves an entry to a name that must be free.
func Rename(from, to string) error {
	return change("rename", to, func() error { return rename(from, to, false) })
}

// RenameOver moves a file over another, atomically.
func RenameOver(from, to string) error {
	return change("replace", to, func() error { return rename(from, to, true) })
}

// SyncDir makes the names in a folder durable.
func SyncDir(path string) error {
	return change("syncdir", path, func() error { return syncDir(path) })
}

// SyncEntry does what it can to make the content and mode of a file or folder durable. Not every system
// syncs what is open for reading.
func SyncEntry(path string) {
	if f, _, err := Open(path); err == nil {
		_ = change("sync", path, f.Sync)
		f.Close()
	} else if errors.Is(err, ErrNotRegular) {
		_ = SyncDir(path)
	}
}

// ReadMeta returns the metadata of the entry that info describes.
func ReadMeta(path string, info Info) (Meta, error) {
	meta := Meta{Mode: info.Mode, Owner: &info.Owner, ModTime: info.ModTime}
	if info.Kind != File && info.Kind != Dir {
		return meta, nil
	}
	var err error
	meta.Xattrs, err = look("getxattr", path, readXattrs)
	return meta, pathError("getxattr", path, err)
}

// SetMode gives a file or folder another mode.
func SetMode(path string, kind Kind, mode fs.FileMode) error {
	return change("chmod", path, func() error {
		var entry *os.File
		var err error
		if kind == Dir {
			entry, err = openDir(path)
		} else {
			entry, _, err = Open(path)
		}
		if err != nil {
			return err
		}
		defer entry.Close()
		lost, err := setMeta(entry, Meta{Mode: mode})
		if len(lost) > 0 {
			return fs.ErrPermission
		}
		return err
	})
}

// SetDirMeta gives a folder its metadata, and returns what it was not allowed to set.
func SetDirMeta(path string, meta Meta) (lost []string, err error) {
	err = change("setmeta", path, func() error {
		dir, err := openDir(path)
		if err != nil {
			return err
		}
		defer dir.Close()
		lost, err = setMeta(dir, meta)
		return err
	})
	return lost, err
}
