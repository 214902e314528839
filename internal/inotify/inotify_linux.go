package inotify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// A close after writing is the only trace that a write through mmap leaves.
	contentEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB
	nameEvents    = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO

	// MountTable lists what is mounted where.
	MountTable   = "/proc/self/mountinfo"
	zfsMagic     = 0x2fc12fc1
	casefoldFlag = 0x40000000 // FS_CASEFOLD_FL
)

// Watcher is an inotify instance. The kernel queues an event before the call that caused it returns.
type Watcher struct {
	file   *os.File
	conn   syscall.RawConn
	fd     int
	mounts int // polls as changed when anything is mounted or unmounted
	buffer []byte
}

// Event is a change to the entry Name of a watched folder, or with no Name, to the folder itself.
type Event struct {
	Watch int
	Name  string
	mask  uint32
}

// Renames reports whether the name came or went. Otherwise what it stands for was written, or got other metadata.
func (e Event) Renames() bool { return e.mask&nameEvents != 0 }

// IsFolder reports whether the name is that of a folder.
func (e Event) IsFolder() bool { return e.mask&unix.IN_ISDIR != 0 }

// EndsWatch reports whether the folder was deleted, or is no longer watched.
func (e Event) EndsWatch() bool { return e.mask&unix.IN_IGNORED != 0 }

// New returns a watcher with no watches.
func New() (*Watcher, error) {
	mounts, err := unix.Open(MountTable, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, errors.Join(err, unix.Close(mounts))
	}
	w := &Watcher{file: os.NewFile(uintptr(fd), "inotify"), fd: fd, mounts: mounts, buffer: make([]byte, 32<<10)}
	w.conn, err = w.file.SyscallConn()
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close ends all watches.
func (w *Watcher) Close() {
	_, _ = w.file.Close(), unix.Close(w.mounts) // neither was written
}

// MaxWatches returns how many folders all programs of the user may watch together.
func MaxWatches() int64 {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, err := strconv.ParseInt(string(bytes.TrimSpace(setting)), 10, 64)
	if err != nil {
		limit = 8192 // the kernel's smallest default
	}
	return limit
}

// Add watches an open folder, if every change to it will be reported. A folder that is watched
// already gives the same number again.
func (w *Watcher) Add(dirFD int) (watch int, ok bool) {
	var stat unix.Statfs_t
	if unix.Fstatfs(dirFD, &stat) != nil {
		return 0, false
	}
	switch uint32(stat.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
	default:
		return 0, false // another machine or a FUSE daemon may write to it
	}
	if flags, err := unix.IoctlGetUint32(dirFD, unix.FS_IOC_GETFLAGS); err == nil && flags&casefoldFlag != 0 {
		return 0, false // its events spell a name as the writer did
	}
	// Going through the descriptor watches the very folder that will be listed.
	watch, err := unix.InotifyAddWatch(w.fd, "/proc/self/fd/"+strconv.Itoa(dirFD), contentEvents|nameEvents|unix.IN_ONLYDIR)
	return watch, err == nil
}

// Remove ends a watch.
func (w *Watcher) Remove(watch int) {
	_, _ = unix.InotifyRmWatch(w.fd, uint32(watch)) // it went with its folder, if that was deleted
}

// Drain reports every event that was queued before the call. It returns false if some were lost.
func (w *Watcher) Drain(each func(Event)) bool {
	// Stopping at what is queued now keeps a busy writer from holding up the caller.
	queued, err := unix.IoctlGetUint32(w.fd, unix.TIOCINQ)
	for left := int(queued); err == nil && left > 0; {
		var n int
		n, err = unix.Read(w.fd, w.buffer)
		if err != nil {
			break
		}
		left -= n
		for rest := w.buffer[:n]; len(rest) > 0; {
			order := binary.NativeEndian
			end := unix.SizeofInotifyEvent + order.Uint32(rest[12:])
			e := Event{Watch: int(int32(order.Uint32(rest))), mask: order.Uint32(rest[4:]), Name: unix.ByteSliceToString(rest[unix.SizeofInotifyEvent:end])}
			if e.mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0 {
				return false
			}
			each(e)
			rest = rest[end:]
		}
	}
	return err == nil
}

// Wait blocks until there is an event. It returns false once Interrupt has been called.
func (w *Watcher) Wait() bool {
	return w.conn.Read(func(fd uintptr) bool {
		queued, err := unix.IoctlGetUint32(int(fd), unix.TIOCINQ)
		return err != nil || queued > 0
	}) == nil
}

// Interrupt ends Wait.
func (w *Watcher) Interrupt() {
	_ = w.file.SetReadDeadline(time.Unix(1, 0)) // inotify descriptors always take deadlines
}

// MountsChanged reports whether the mount table may have changed since the last call.
func (w *Watcher) MountsChanged() bool {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(w.mounts), Events: unix.POLLPRI}}, 0)
	return n > 0 || err != nil
}
