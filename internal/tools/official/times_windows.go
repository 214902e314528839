package official

import (
	"os"
	"syscall"
	"time"
)

func lookUpTimes(path string) (fileTimes, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return fileTimes{}, err
	}
	data := info.Sys().(*syscall.Win32FileAttributeData)
	return fileTimes{time.Unix(0, data.CreationTime.Nanoseconds()), info.ModTime(), time.Unix(0, data.LastAccessTime.Nanoseconds())}, nil
}
