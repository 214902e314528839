//go:build !portable

package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/search/pattern"
	"github.com/filewright/filewright/internal/search/walk"
	"github.com/filewright/filewright/internal/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type everything struct{}

func (everything) Wants(e walk.Entry) bool {
	return !e.Secret && !e.Ignored && e.Kind <= walk.Directory
}
func (everything) Unreadable(string) {}
func (everything) OtherWorktree()    {}

func open(t *testing.T, dir string) workspace.Path {
	ws, err := workspace.Open(workspace.Config{Roots: []string{dir}})
	must(t, err)
	return workspace.Path{Root: ws.Roots()[0], Rel: "."}
}

func (x *Index) settle(top workspace.Path) {
	for x.Build(top.Root); x.Status().Building; {
		time.Sleep(time.Millisecond)
	}
}

func (x *Index) search(t *testing.T, top workspace.Path, text string) (Selection, bool) {
	p, err := pattern.Compile(pattern.Spec{Text: text})
	must(t, err)
	return x.Select(t.Context(), top, p, everything{})
}

// built returns the finished index of a folder.
func built(t *testing.T, dir string, memory int64) (*Index, workspace.Path) {
	x, top := New(memory), open(t, dir)
	t.Cleanup(x.Close)
	x.settle(top)
	if _, ok := x.search(t, top, "x"); !ok {
		t.Skip("the temporary folder cannot be watched")
	}
	return x, top
}

func TestLostEventsEndTheTrust(t *testing.T) {
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	queue, _ := strconv.Atoi(string(bytes.TrimSpace(setting)))
	if err != nil || queue > 1<<17 {
		t.Skip("the event queue cannot be filled quickly")
	}
	dir := t.TempDir()
	names := []string{filepath.Join(dir, "a"), filepath.Join(dir, "b"), filepath.Join(dir, "c")}
	for _, name := range names {
		must(t, os.WriteFile(name, nil, 0o644))
	}
	x, top := built(t, dir, 1<<20)
	func() {
		x.trees[top.Root.Dir].mu.Lock() // holds up the draining
		defer x.trees[top.Root.Dir].mu.Unlock()
		for i := range queue + 1 {
			must(t, os.Chmod(names[i%2], 0o644))
		}
		must(t, os.WriteFile(names[2], []byte("unseen"), 0o644))
	}()
	if _, ok := x.search(t, top, "unseen"); ok {
		t.Fatal("the index was used after an overflow")
	}
	x.settle(top)
	if got, _ := x.search(t, top, "unseen"); len(got.Candidates) != 1 || got.Cleared != 2 {
		t.Errorf("after building again: %+v", got)
	}
}

func TestFoldersPastTheWatchLimitAreHandedBack(t *testing.T) {
	x, top := built(t, t.TempDir(), 1<<20)
	x.watches.limit = 2
	for _, name := range []string{"a", "b/inner", "c"} {
		must(t, os.MkdirAll(top.Join(name).Abs(), 0o755))
	}
	got, _ := x.search(t, top, "text")
	if len(got.Unwatched) != 2 || got.Unwatched[0].Rel != "b" || got.Unwatched[1].Rel != "c" {
		t.Errorf("got %+v", got.Unwatched)
	}
}

func TestFileSystemWithoutEventsIsNotTrusted(t *testing.T) {
	x, top := New(1<<20), open(t, "/proc/sys/fs/inotify")
	defer x.Close()
	x.settle(top)
	if _, ok := x.search(t, top, "text"); ok {
		t.Error("the index was used on procfs")
	}
}

func TestMemoryIsCappedAndLargeFilesNarrowToBlocks(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	var content []byte
	for len(content) < 2<<20 {
		content = fmt.Appendf(content, "%d %x\n", random.IntN(1e6), random.IntN(1e4))
	}
	must(t, os.WriteFile(filepath.Join(dir, "f"), append(content, "rare_identifier\n"...), 0o644))
	for _, limit := range []int64{32 << 10, 8 << 20} {
		x, top := built(t, dir, limit)
		got, _ := x.search(t, top, "rare_identifier")
		parts, toRead := got.Candidates[0].parts, int64(0)
		for _, part := range parts {
			toRead += part.End - part.Start
		}
		if narrow := toRead <= 3*blockTarget; x.Status().Bytes > limit || narrow != (limit > 1<<20) || parts[len(parts)-1].End <= int64(len(content)) {
			t.Errorf("limit %d: holds %d, and would read %v", limit, x.Status().Bytes, parts)
		}
	}
}
