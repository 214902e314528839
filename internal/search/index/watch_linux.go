//go:build !portable

package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// A close after writing is the only trace that a write through mmap leaves.
	contentEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB
	nameEvents    = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO

	mountTable   = "/proc/self/mountinfo"
	zfsMagic     = 0x2fc12fc1
	casefoldFlag = 0x40000000 // FS_CASEFOLD_FL
)

// watcher is an inotify instance. The kernel queues an event before the call that caused it returns.
type watcher struct {
	file   *os.File
	conn   syscall.RawConn
	fd     int
	mounts int // polls as changed when anything is mounted or unmounted
	buffer []byte
}

type event struct {
	watch int
	mask  uint32
	name  string
}

func newWatcher() (*watcher, error) {
	mounts, err := unix.Open(mountTable, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, errors.Join(err, unix.Close(mounts))
	}
	w := &watcher{file: os.NewFile(uintptr(fd), "inotify"), fd: fd, mounts: mounts, buffer: make([]byte, 32<<10)}
	w.conn, err = w.file.SyscallConn()
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *watcher) close() {
	_, _ = w.file.Close(), unix.Close(w.mounts) // neither was written
}

// watchAllowance leaves half of the user's watches to editors and other programs.
func watchAllowance() int64 {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, err := strconv.ParseInt(string(bytes.TrimSpace(setting)), 10, 64)
	if err != nil {
		limit = 8192 // the kernel's smallest default
	}
	return limit / 2
}

// add watches an open folder, if every change to it will be reported. A folder that is watched
// already gives the same number again.
func (w *watcher) add(dir walk.Dir) (watch int, ok bool) {
	var stat unix.Statfs_t
	if unix.Fstatfs(dir.Fd(), &stat) != nil {
		return 0, false
	}
	switch uint32(stat.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
	default:
		return 0, false // another machine or a FUSE daemon may write to it
	}
	if flags, err := unix.IoctlGetUint32(dir.Fd(), unix.FS_IOC_GETFLAGS); err == nil && flags&casefoldFlag != 0 {
		return 0, false // its events spell a name as the writer did
	}
	// Going through the descriptor watches the very folder that will be listed.
	watch, err := unix.InotifyAddWatch(w.fd, "/proc/self/fd/"+strconv.Itoa(dir.Fd()), contentEvents|nameEvents|unix.IN_ONLYDIR)
	return watch, err == nil
}

func (w *watcher) remove(watch int) {
	_, _ = unix.InotifyRmWatch(w.fd, uint32(watch)) // it went with its folder, if that was deleted
}

// drain reports every event that was queued before the call. It returns false if some were lost.
func (w *watcher) drain(each func(event)) bool {
	// Stopping at what is queued now keeps a busy writer from holding up the search.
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
			e := event{int(int32(order.Uint32(rest))), order.Uint32(rest[4:]), unix.ByteSliceToString(rest[unix.SizeofInotifyEvent:end])}
			if e.mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0 {
				return false
			}
			each(e)
			rest = rest[end:]
		}
	}
	return err == nil
}

// wait blocks until there is an event. It returns false once interrupt has been called.
func (w *watcher) wait() bool {
	return w.conn.Read(func(fd uintptr) bool {
		queued, err := unix.IoctlGetUint32(int(fd), unix.TIOCINQ)
		return err != nil || queued > 0
	}) == nil
}

func (w *watcher) interrupt() {
	_ = w.file.SetReadDeadline(time.Unix(1, 0)) // inotify descriptors always take deadlines
}

// mountsChanged reports whether the mount table may have changed since the last call.
func (w *watcher) mountsChanged() bool {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(w.mounts), Events: unix.POLLPRI}}, 0)
	return n > 0 || err != nil
}

// mountsBelow returns the mount table's line for each mount point inside a folder, by relative path.
func mountsBelow(dir string) (map[string]string, error) {
	table, err := os.ReadFile(mountTable)
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	mounts := map[string]string{}
	for line := range strings.Lines(string(table)) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			if rel, inside := workspace.Below(dir, unescape.Replace(fields[4])); inside {
				mounts[rel] += line
			}
		}
	}
	return mounts, err
}
