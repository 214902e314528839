package official

import (
	"time"

	"github.com/filewright/filewright"
)

// fileTimes are the times that only get_file_info shows.
type fileTimes struct{ created, modified, accessed time.Time }

// timesOf asks the system about an entry that the library has described, without opening it. The answer
// counts only if it is about the same entry, so a link swapped in meanwhile shows nothing.
func timesOf(info filewright.Info) fileTimes {
	times, err := lookUpTimes(info.Path)
	if err != nil || !times.modified.Equal(info.ModTime) {
		return fileTimes{time.Unix(0, 0), info.ModTime, info.ModTime} // 1970 is Node's word for unknown
	}
	return times
}

// scriptDate writes a time as JavaScript does, which has long names for zones where Go has short ones.
func scriptDate(t time.Time) string {
	zone, _ := t.Zone()
	if zone == "UTC" {
		zone = "Coordinated Universal Time"
	}
	return t.Round(time.Millisecond).Format("Mon Jan 02 2006 15:04:05 GMT-0700") + " (" + zone + ")"
}
