//go:build !portable

package watch

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/workspace"
)

func started(t *testing.T, address Address) *Server {
	t.Helper()
	paths, err := workspace.Open(workspace.Config{Roots: []string{address.Root}})
	fixture.Must(t, err)
	server := Start(address, paths.Roots()[0])
	t.Cleanup(server.Close)
	return server
}

// ask waits for a server that is still starting, or is slow on a busy machine.
func ask(t *testing.T, address Address, since Mark, folders ...string) News {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if news, err := address.Ask(since, folders); err == nil {
			slices.Sort(news.Folders)
			slices.Sort(news.Trees)
			return news
		}
	}
	t.Fatal("no server answers")
	return News{}
}

func watchable(t *testing.T, tree fixture.Tree) Address {
	t.Helper()
	dir, err := os.MkdirTemp("/dev/shm", "filewright-test") //nolint:usetesting // t.TempDir may be on a file system that is not watched
	if err != nil {
		t.Skip("there is no tmpfs")
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	tree.Write(t, dir+"/root")
	return Address{StateDir: dir + "/state", Root: dir + "/root"}
}

func TestNewsNamesWhatHappenedSinceAMark(t *testing.T) {
	address := watchable(t, fixture.Tree{"a/b/f": "f", "c/g": "g", "unwatched/h": "h"})
	if _, err := address.Ask(Mark{}, nil); !errors.Is(err, ErrNoServer) {
		t.Fatalf("without a server: %v", err)
	}
	started(t, address)
	mark := ask(t, address, Mark{}, ".", "a", "a/b", "c", "gone").Mark
	for _, step := range []struct {
		do    func() error
		watch []string
		want  string
	}{
		{func() error { return nil }, []string{"a"}, "[] []"},
		{func() error { return os.WriteFile(address.Root+"/a/b/f", nil, 0o644) }, nil, "[a/b] []"},
		{func() error { return os.WriteFile(address.Root+"/unwatched/h", nil, 0o644) }, nil, "[] []"},
		{func() error { return os.Rename(address.Root+"/a/b", address.Root+"/c/\xff") }, nil, "[a c] [a/b c/\xff]"},
		{func() error { return nil }, []string{"c/\xff"}, "[c/\xff] []"},
		{func() error { return os.Chmod(address.Root+"/c/g", 0o600) }, nil, "[c] []"},
	} {
		fixture.Must(t, step.do())
		news := ask(t, address, mark, step.watch...)
		if got := fmt.Sprint(news.Folders, news.Trees); got != step.want || news.Void {
			t.Errorf("got %q (void: %v), want %q", got, news.Void, step.want)
		}
		mark = news.Mark
	}
}

func TestAMarkIsVoidIfSomethingMayHaveBeenMissed(t *testing.T) {
	address := watchable(t, fixture.Tree{"f": "f"})
	first := started(t, address)
	mark := ask(t, address, Mark{}, ".").Mark

	fixture.Must(t, errors.Join(os.Rename(address.Root, address.Root+".old"), os.Mkdir(address.Root, 0o755)))
	news := ask(t, address, mark, ".")
	if !news.Void {
		t.Error("another folder has the root's path, and the mark holds")
	}

	started(t, address)
	first.Close()
	if !ask(t, address, news.Mark).Void {
		t.Error("another server has taken over, and the mark holds")
	}
}
