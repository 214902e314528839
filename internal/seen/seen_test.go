package seen

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// version makes a file with a line for each letter. An underscore is a blank line.
func version(letters string) Version {
	content := strings.ReplaceAll(strings.Join(strings.Split(letters, ""), "\n"), "_", "") + "\n"
	return Version{content, letters}
}

func wantUnseen(t *testing.T, f *Files, now string, want ...int) {
	t.Helper()
	if got, known := f.Unseen("f", version(now), All); !known || !slices.Equal(got, want) {
		t.Errorf("in %q: got %v, %v; want %v", now, got, known, want)
	}
}

func TestMarksFollowTheirLines(t *testing.T) {
	var f Files
	f.Showed("f", version("abcde"), All)
	wantUnseen(t, &f, "abXde", 3)
	f.Changed("f", version("abXde"), version("12abXde"))
	wantUnseen(t, &f, "12abXde", 5)
	f.Showed("f", version("Y12abXde"), Lines{1, 2})
	wantUnseen(t, &f, "Y12abXde", 6)
	if !f.ShowedAgain("f", "Y12abXde", Lines{6, 6}) || f.ShowedAgain("f", "other", All) {
		t.Error("only the kept version can be shown again")
	}
	wantUnseen(t, &f, "Y12abXde")
}

func TestOwnChangeDoesNotHideAnothers(t *testing.T) {
	var f Files
	f.Showed("f", version("abcde"), All)
	f.Changed("f", version("aXcde"), version("aXcd1"))
	wantUnseen(t, &f, "aXcd1", 2)
}

func TestDeletionMarksTheLineThatItContinued(t *testing.T) {
	for now, want := range map[string]int{"a_cd_ef": 1, "b_cd_ef": 1, "ab_ef": 3, "ab_cd_e": 7} {
		var f Files
		f.Showed("f", version("ab_cd_ef"), All)
		wantUnseen(t, &f, now, want)
	}
}

func TestNewEndingsChangeNoLine(t *testing.T) {
	var f Files
	f.Showed("f", Version{"a\r\nb\r\n", "crlf"}, All)
	wantUnseen(t, &f, "ab")
}

func TestMemoryIsBounded(t *testing.T) {
	var f Files
	content := strings.Repeat("x", MaxFileSize)
	for i := range 20 {
		f.Showed(fmt.Sprint(i), Version{content, "h"}, All)
	}
	f.Showed("huge", Version{content + "x", "h"}, All)
	if f.bytes > maxBytes || f.Has("0") || !f.Has("19") || f.Has("huge") {
		t.Errorf("%d bytes in %d files", f.bytes, len(f.byPath))
	}
}
