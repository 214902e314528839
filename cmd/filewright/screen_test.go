package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
)

func TestScreenShowsDiffsSafely(t *testing.T) {
	const diff = "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n \x1b[2Jsame\n-port = 80\n+port = 443\n"
	for want, s := range map[string]screen{
		diff:                                   {},
		strings.ReplaceAll(diff, "\x1b", "^["): {terminal: true},
		"<1>--- a/f<0>\n<1>+++ b/f<0>\n<36>@@ -1,2 +1,2 @@<0>\n ^[[2Jsame\n<31>-port = <0><31;7>80<0>\n<32>+port = <0><32;7>443<0>\n": {terminal: true, colour: true},
	} {
		var out strings.Builder
		s.out = &out
		s.diff(diff)
		if s.colour {
			want = strings.NewReplacer("<", "\x1b[", ">", "m").Replace(want)
		}
		if out.String() != want {
			t.Errorf("got  %q\nwant %q", &out, want)
		}
	}
}

func TestOutputThatIsLostIsASystemError(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "a\n"})
	readOnly, err := os.Open(filepath.Join(dir, "f"))
	fixture.Must(t, err)
	defer readOnly.Close()
	command := process(t, "--root", dir, "read", "f")
	command.Stdout = readOnly
	if err := command.Run(); command.ProcessState.ExitCode() != exitTrouble {
		t.Errorf("got %v", err)
	}
}

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 3, 10, 15, 0, 0, 0, time.FixedZone("", 3600))
	for given, want := range map[string]string{
		"90m": "03-10 13:30", "2d": "03-08 15:00", "9:05": "03-10 09:05", "2026-03-01": "03-01 00:00", "2026-03-01T10:00:00Z": "03-01 11:00", "-1h": "", "soon": "",
	} {
		moment, err := parseSince(given, now)
		if got := moment.In(now.Location()).Format("01-02 15:04"); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %s (%v), want %s", given, got, err, want)
		}
	}
}
