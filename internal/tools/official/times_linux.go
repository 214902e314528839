package official

import (
	"time"

	"golang.org/x/sys/unix"
)

func lookUpTimes(path string) (fileTimes, error) {
	var st unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_MTIME|unix.STATX_ATIME, &st)
	convert := func(t unix.StatxTimestamp) time.Time { return time.Unix(t.Sec, int64(t.Nsec)) }
	return fileTimes{convert(st.Btime), convert(st.Mtime), convert(st.Atime)}, err
}
