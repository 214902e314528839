//go:build unix

package filewright_test

import (
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

// failingRead runs work, and fails the given one of its calls that look, read or lock; they count from 1.
// It returns that call, or "" if there were fewer.
func failingRead(failing int, work func()) (failed string) {
	var mu sync.Mutex
	calls := 0
	disk.InterceptRead = func(op, path string) error {
		mu.Lock()
		defer mu.Unlock()
		calls++
		if calls != failing {
			return nil
		}
		failed = op + " " + path
		return syscall.EIO
	}
	defer func() { disk.InterceptRead = nil }()
	work()
	return failed
}

// atEachRead runs check on a fresh site for each shape, with a rising number, until no call had that number.
func atEachRead(t *testing.T, wanted func(shape) bool, check func(t *testing.T, at *site, read int, fresh fixture.Tree) (failed string)) {
	for _, s := range shapesThat(wanted) {
		t.Run(s.name, func(t *testing.T) {
			_, fresh := s.rehearse(t)
			for read, more := 1, true; more; read++ {
				more = t.Run(fmt.Sprint(read), func(t *testing.T) { more = check(t, s.setUp(t), read, fresh) != "" }) && more
			}
		})
	}
}

func TestEachReadFails(t *testing.T) {
	atEachRead(t, anyShape, func(t *testing.T, at *site, read int, fresh fixture.Tree) string {
		var err error
		failed := failingRead(read, func() { _, err = at.run(at.change, noFault) })
		t.Logf("%s failed, and the change gave: %v", failed, err)
		if err != nil {
			expectCode(t, err, filewright.CodeIO)
		}
		saysLanded := err == nil || strings.Contains(err.Error(), "was written, but")
		if landed := at.expectWhole(t, fresh); landed != saysLanded {
			t.Fatalf("the change landed: %v", landed)
		}
		return failed
	})
}

// The change dies just before its commit point, and is kept. Or it dies one step earlier, when there is
// most to take back.
func TestEachReadOfARecoveryFails(t *testing.T) {
	for stepsShort, wanted := range []func(shape) bool{named("in place", "patch", "move over tree"), anyShape} {
		lastCall := map[string]int{}
		atEachRead(t, wanted, func(t *testing.T, at *site, read int, fresh fixture.Tree) string {
			if lastCall[at.name] == 0 {
				renames := at.renames(t)
				lastCall[at.name] = renames[max(len(renames)-1-stepsShort, 0)]
			}
			_, changeErr := at.run(at.change, fromCall(lastCall[at.name], diskFails))
			failed := failingRead(read, func() { _, _ = at.run(nil, noFault) })
			t.Logf("%s failed", failed)
			expectTrueReply(t, at.expectWhole(t, fresh), changeErr)
			return failed
		})
	}
}

// renames returns the numbers of the shape's calls that rename, up to the one that is its commit point.
func (s shape) renames(t *testing.T) (calls []int) {
	at, committed := s.setUp(t), false
	_, err := at.run(s.change, func(call int, op, path string) error {
		if (op == "rename" || op == "replace") && !committed && !strings.Contains(path, "/changes/") {
			calls, committed = append(calls, call), strings.HasSuffix(path, ".committed")
		}
		return nil
	})
	fixture.Must(t, err)
	return calls
}
