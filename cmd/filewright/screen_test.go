package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
