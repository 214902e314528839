//go:build unix

package disk_test

import (
	"context"
	"errors"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

func TestLockGivesUpAndLeavesNothingHeld(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a/": "", "b/": "", "c/": ""})
	all := []string{dir + "/a", dir + "/b", dir + "/b", dir + "/c", dir + "/missing"}
	// A lock on a descriptor of its own is what another process holds.
	other, err := os.Open(dir + "/b")
	fixture.Must(t, err)
	fixture.Must(t, syscall.Flock(int(other.Fd()), syscall.LOCK_EX))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := disk.Lock(cancelled, all, "", time.Hour); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	for _, patience := range []time.Duration{0, 10 * time.Millisecond} {
		if _, err := disk.Lock(t.Context(), all, "", patience); !errors.Is(err, disk.ErrBusy) {
			t.Fatalf("got %v", err)
		}
	}
	free, err := disk.Lock(t.Context(), []string{dir + "/a", dir + "/c"}, "", 0)
	fixture.Must(t, err)
	free.Release()

	other.Close()
	locks, err := disk.Lock(t.Context(), all, "", time.Minute)
	fixture.Must(t, err)
	defer locks.Release()
	if info, _ := disk.Lstat(dir + "/b"); !locks.Covers(info.ID) {
		t.Fatal("the lock is not held")
	}
}
