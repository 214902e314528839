package official

import (
	"time"

	"golang.org/x/sys/unix"
)

func lookUpTimes(path string) (fileTimes, error) {
	var st unix.Stat_t
	err := unix.Lstat(path, &st)
	return fileTimes{time.Unix(st.Btim.Unix()), time.Unix(st.Mtim.Unix()), time.Unix(st.Atim.Unix())}, err
}
