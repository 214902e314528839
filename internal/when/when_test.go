package when

import (
	"testing"
	"time"
)

func TestMoment(t *testing.T) {
	now := time.Date(2026, 3, 10, 15, 0, 0, 0, time.FixedZone("", 3600))
	for given, want := range map[string]string{
		"90m": "03-10 13:30", "2d": "03-08 15:00", "0.5W": "03-07 03:00", "9:05": "03-10 09:05", "2026-03-01": "03-01 00:00", "2026-03-01T10:00:00Z": "03-01 11:00",
		"-1h": "", "soon": "", "1e3d": "", "d": "", "99999999999999999999d": "",
	} {
		moment, ok := Moment(given, now)
		if got := moment.In(now.Location()).Format("01-02 15:04"); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %s (%v), want %s", given, got, ok, want)
		}
	}
}
