//go:build !portable

package search

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// indexedTree is a tree with an index that takes it to be large.
type indexedTree struct {
	*tree
	index *Index
}

func newIndexedTree(t *testing.T, files map[string]string, memory int64) indexedTree {
	t.Helper()
	tr := indexedTree{newTree(t, files), NewIndex(memory)}
	t.Cleanup(tr.index.Close)
	tr.index.minFiles = 0
	if tr.settle(); !tr.agree(GrepQuery{Pattern: Pattern{Text: "x"}}).Indexed {
		t.Skip("the temporary folder cannot be watched")
	}
	return tr
}

// settle brings the index up to date, so that only an event can make it read a file again.
func (tr indexedTree) settle() {
	for range 2 {
		tr.grep(GrepQuery{Pattern: Pattern{Text: "settle"}, Index: tr.index})
		for tr.index.Status().Building {
			time.Sleep(100 * time.Microsecond)
		}
	}
}

// agree searches with the index first, and wants the very same answer without it.
func (tr indexedTree) agree(q GrepQuery) Matches {
	tr.t.Helper()
	q.Index = tr.index
	with := tr.grep(q)
	q.Index = nil
	without := tr.grep(q)
	without.Indexed = with.Indexed
	equal(tr.t, "hints", fmt.Sprint(with.Hints), fmt.Sprint(without.Hints))
	with.Hints, without.Hints = nil, nil
	equal(tr.t, fmt.Sprintf("%+v", q), with, without)
	return with
}

func (tr indexedTree) expect(text string, want ...string) {
	tr.t.Helper()
	equal(tr.t, text, rows(tr.agree(GrepQuery{Pattern: Pattern{Text: text}, FilesOnly: true})), want)
	tr.settle()
}

// disturb makes one random change. Many cannot be made, as their source is missing; that is fine.
func (g generator) disturb(tr *tree, outside string) {
	write := func(name, content string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(tr.abs(name)), 0o755), os.WriteFile(tr.abs(name), []byte(content), 0o644))
	}
	folder := func() string { return tr.abs(g.folder() + g.pick("a", "b", "src", ".git")) }
	changes := []func() error{
		func() error { return write(g.file(), g.text(3)) },
		func() error { return write(g.file(), g.pick("\x00", asUTF16(g.text(2), false), "")) },
		func() error { return write(g.ignoreFile()) },
		func() error { name, _ := g.ignoreFile(); return os.Remove(tr.abs(name)) },
		func() error { return os.Remove(tr.abs(g.file())) },
		func() error { return os.Rename(tr.abs(g.file()), tr.abs(g.file())) },
		func() error { return os.Rename(folder(), folder()) },
		func() error { return os.Rename(folder(), filepath.Join(outside, g.pick("1", "2", "3"))) },
		func() error { return os.Rename(filepath.Join(outside, g.pick("1", "2", "3")), folder()) },
		func() error {
			return unix.Renameat2(unix.AT_FDCWD, folder(), unix.AT_FDCWD, folder(), unix.RENAME_EXCHANGE)
		},
		func() error { return os.RemoveAll(tr.abs(g.folder() + "a/b")) },
		func() error { return os.Symlink("nowhere/at/all", tr.abs(g.file())) },
		func() error { return write(g.folder()+g.pick(".env", ".ssh/config"), g.text(2)) },
		func() error { return os.Truncate(tr.abs(g.file()), int64(g.IntN(9))) },
	}
	for changes[g.IntN(len(changes))]() != nil {
		continue
	}
}

func TestIndexAgreesWithScanUnderRandomChanges(t *testing.T) {
	for seed := range 6 {
		g := newGenerator(seed)
		files := g.tree()
		files["large"] = strings.Repeat("padding\n", 20_000) + g.text(30) + strings.Repeat("more padding\r\n", 20_000) + g.text(3)
		// The small limit leaves some folders unwatched and most files without filters.
		tr, outside := newIndexedTree(t, files, []int64{0, 0, 40 << 10}[seed%3]), t.TempDir()
		for range 60 {
			for range 1 + g.IntN(4) {
				g.disturb(tr.tree, outside)
			}
			q := GrepQuery{Pattern: g.pattern(), MaxResults: maxPage}
			if g.IntN(4) == 0 {
				q.Globs = []string{g.pick("", "!") + g.glob()}
			}
			if info, err := os.Lstat(tr.abs("src")); err == nil && info.IsDir() && g.IntN(4) == 0 {
				q.Starts = tr.starts("src")
			}
			if tr.agree(q); t.Failed() {
				t.Fatalf("seed %d", seed)
			}
			if g.IntN(3) > 0 {
				tr.settle()
			}
		}
		tr.index.Close()
		equal(t, "after closing", tr.index.Status(), IndexStatus{})
	}
}

func TestIndexAgreesAfterChangesThatRaceWithIt(t *testing.T) {
	for seed := range 4 {
		g := newGenerator(seed)
		tr, outside := newIndexedTree(t, g.tree(), 0), t.TempDir()
		var done atomic.Bool
		go func() {
			defer done.Store(true)
			for range 200 {
				g.disturb(tr.tree, outside)
			}
		}()
		for !done.Load() {
			tr.grep(GrepQuery{Pattern: Pattern{Text: "alpha"}, Index: tr.index})
		}
		tr.settle()
		for _, word := range []string{"alpha", "BETA_RESUME", "gamma_ray", "task", "δέλτα"} {
			tr.agree(GrepQuery{Pattern: Pattern{Text: word}, FilesOnly: true})
		}
	}
}

func TestIndexSeesEachWriteAmidOtherSearches(t *testing.T) {
	tr := newIndexedTree(t, newGenerator(1).tree(), 0)
	var writers sync.WaitGroup
	for writer := range 3 {
		writers.Go(func() {
			name := fmt.Sprintf("w%d", writer)
			tr.write(name+"/.ignore", "!*")
			for i := range 100 {
				token := fmt.Sprintf("token_%d_%d_end", writer, i)
				tr.write(name+"/file", token)
				matches := tr.grep(GrepQuery{Starts: tr.starts(name), Pattern: Pattern{Text: token}, Index: tr.index})
				equal(t, token, matches.TotalLines, 1)
			}
		})
	}
	writers.Wait()
}

func TestIndexSparesReading(t *testing.T) {
	tr := newIndexedTree(t, map[string]string{"a": "alpha", "b": "beta", "bin": "\x00", ".env": "beta"}, 0)
	watch, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	must(t, err)
	defer unix.Close(watch)
	for _, name := range []string{"a", "bin", ".env"} {
		_, err = unix.InotifyAddWatch(watch, tr.abs(name), unix.IN_OPEN)
		must(t, err)
	}
	equal(t, "rows", rows(tr.grep(GrepQuery{Pattern: Pattern{Text: "beta"}, Index: tr.index})), []string{"b:1:beta"})
	if _, err := unix.Read(watch, make([]byte, 4096)); !errors.Is(err, unix.EAGAIN) {
		t.Errorf("a file that cannot match was opened: %v", err)
	}
}

func TestIndexAndDecodedFiles(t *testing.T) {
	tr := newIndexedTree(t, map[string]string{"legacy": "# coding: latin-1\ncaf\xe9s", "wide": asUTF16("cafés", false)}, 0)
	tr.expect("cafés", "legacy:1", "wide:1")
}

func TestIndexAndTextThatIsNotPlain(t *testing.T) {
	tr := newIndexedTree(t, map[string]string{
		"guessed": "les caf\xe9s", "decomposed": "les cafe\u0301s", "cr": "x\rcafés\ry", "no-bom": asUTF16("les cafés\n", false)[2:],
		"n.ipynb": strings.Replace(sampleNotebook, "u00e9", "u00e9s", 1), "doc.pdf": "%PDF-1.4 cafés",
	}, 0)
	tr.expect("cafés", "cr:1", "decomposed:1", "guessed:1", "n.ipynb:1", "no-bom:1")
	tr.expect("^les caf.s$", "decomposed:1", "guessed:1", "no-bom:1")
}

func TestIndexAndCheckouts(t *testing.T) {
	all := newTree(t, map[string]string{".git/HEAD": "", "app/a.log": "text", "app/work/f": "text"})
	tr := indexedTree{openTree(t, all.abs("app")), NewIndex(0)}
	t.Cleanup(tr.index.Close)
	tr.index.minFiles = 0
	tr.settle()
	tr.expect("text", "a.log:1", "work/f:1")
	all.write(".git/info/exclude", "*.log\n")
	tr.expect("text", "work/f:1")
	tr.write("work/.git", "gitdir: ../../.git/worktrees/work\n")
	tr.expect("text")
	equal(t, "named", tr.agree(GrepQuery{Starts: tr.starts("work"), Pattern: Pattern{Text: "text"}}).TotalFiles, 1)
	tr.write("work/.git", "gitdir: ../../.git/modules/work\n")
	tr.write("work/b.log", "text")
	tr.expect("text", "work/b.log:1", "work/f:1")
}

func TestSmallTreeGetsNoIndex(t *testing.T) {
	index := NewIndex(0)
	defer index.Close()
	newTree(t, empty("a b")).grep(GrepQuery{Pattern: Pattern{Text: "x"}, Index: index})
	equal(t, "status", index.Status(), IndexStatus{})
}

func TestIndexAndHardLinks(t *testing.T) {
	tr := newIndexedTree(t, map[string]string{"a": "first", "sub/": "", ".gitignore": "*.o"}, 0)
	must(t, os.Link(tr.abs("a"), tr.abs("sub/b.o")))
	tr.write("sub/b.o", "second")
	tr.expect("second", "a:1")
	far := filepath.Join(t.TempDir(), "far")
	must(t, os.Rename(tr.abs("sub/b.o"), far))
	must(t, os.WriteFile(far, []byte("third"), 0o644))
	tr.expect("third", "a:1")
}

func TestIndexAndUnusualWrites(t *testing.T) {
	tr := newIndexedTree(t, map[string]string{"open": "before", "mapped": "before"}, 0)
	open, err := os.OpenFile(tr.abs("open"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer open.Close()
	_, err = open.WriteString(" unclosed")
	must(t, err)
	tr.expect("unclosed", "open:1")

	mapped, err := os.OpenFile(tr.abs("mapped"), os.O_RDWR, 0)
	must(t, err)
	memory, err := unix.Mmap(int(mapped.Fd()), 0, 6, unix.PROT_WRITE, unix.MAP_SHARED)
	must(t, err)
	copy(memory, "memory")
	must(t, errors.Join(unix.Munmap(memory), mapped.Close()))
	tr.expect("memory", "mapped:1")

	unnamed, err := unix.Open(tr.dir, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o644)
	if err != nil {
		t.Skipf("no O_TMPFILE here: %v", err)
	}
	defer unix.Close(unnamed)
	must(t, unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(unnamed), unix.AT_FDCWD, tr.abs("named"), unix.AT_SYMLINK_FOLLOW))
	tr.settle()
	_, err = unix.Write(unnamed, []byte("late text"))
	must(t, err)
	tr.expect("late text", "named:1")
}

func TestIndexOfAReplacedRoot(t *testing.T) {
	tr := newIndexedTree(t, map[string]string{"f": "old text"}, 0)
	must(t, os.Rename(tr.dir, filepath.Join(t.TempDir(), "moved")))
	tr.write("f", "new text")
	tr.expect("new text", "f:1")
	must(t, os.RemoveAll(tr.dir))
	tr.write("g", "newer text")
	tr.expect("newer text", "g:1")
	equal(t, "indexed again", tr.agree(GrepQuery{Pattern: Pattern{Text: "x"}}).Indexed, true)
}

func TestIndexAndPermissions(t *testing.T) {
	if rerunUnprivileged(t) {
		return
	}
	tr := newIndexedTree(t, map[string]string{"d/f": "hit text", "g": "hit text", "h": "other"}, 0)
	chmod := func(mode os.FileMode) {
		for _, name := range []string{"d", "g", "h"} {
			must(t, os.Chmod(tr.abs(name), mode))
		}
	}
	chmod(0)
	tr.expect("hit text")
	chmod(0o755)
	tr.expect("hit text", "d/f:1", "g:1")
}

func TestIndexAndMounts(t *testing.T) {
	if os.Getenv("RERUN") == "" {
		rerun(t, &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS, // keeps the mounts to the child
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		})
		return
	}
	outside := newTree(t, map[string]string{"dir/g": "mounted text", "file": "mounted text"})
	tr := newIndexedTree(t, map[string]string{"a dir/f": "covered text", "a file": "covered text"}, 0)
	for _, name := range []string{"dir", "file"} {
		if err := unix.Mount(outside.abs(name), tr.abs("a "+name), "", unix.MS_BIND, ""); err != nil {
			t.Skipf("cannot mount: %v", err)
		}
		defer func() { must(t, unix.Unmount(tr.abs("a "+name), unix.MNT_DETACH)) }()
	}
	tr.expect("mounted", "a dir/g:1", "a file:1")
	outside.write("dir/g", "changed text")
	outside.write("file", "changed text")
	tr.expect("changed", "a dir/g:1", "a file:1")
}
