package snapshot

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

type site struct {
	t     *testing.T
	store *Store
	root  *workspace.Root
}

func newSite(t *testing.T, dir, stateDir string, historySize int64) site {
	changes := history.NewStore(stateDir, time.Hour, historySize)
	t.Cleanup(changes.Close)
	paths, err := workspace.Open(workspace.Config{Roots: []string{dir}})
	fixture.Must(t, err)
	return site{t, NewStore(stateDir, changes), paths.Roots()[0]}
}

// refresh runs check between a refresh and its commit.
func (at site) refresh(hint *Hint, check func(s *Snapshot, listed []string)) {
	at.t.Helper()
	s, err := at.store.Open(at.t.Context(), at.root.Dir)
	fixture.Must(at.t, err)
	defer s.Close()
	listed, err := s.Refresh(at.t.Context(), Look{Root: at.root, Hint: hint})
	fixture.Must(at.t, err)
	slices.Sort(listed)
	check(s, listed)
	fixture.Must(at.t, s.Commit(Rider{}))
}

func filesIn(t *testing.T, s *Snapshot, view View) fixture.Tree {
	files := fixture.Tree{}
	for path := range view.Inside(".") {
		if e, _ := view.At(path); e.Hash() != "" {
			stored, err := s.Content(e).Open()
			fixture.Must(t, err)
			content, err := io.ReadAll(s2.NewReader(stored))
			fixture.Must(t, err)
			stored.Close()
			files[path] = string(content)
			if history.HashOf(files[path]) != e.Hash() {
				t.Errorf("%s has another hash than its content", path)
			}
		}
	}
	return files
}

func TestAHintSparesTheOtherFolders(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a/b/f": "f", "a/c/g": "g", "d/e/h": "h"})
	at := newSite(t, dir, fixture.Dir(t, nil), 1<<30)
	for _, step := range []struct {
		hint *Hint
		want string
	}{
		{&Hint{}, "[. a a/b a/c d d/e]"}, // the first has nothing to go by
		{&Hint{}, "[]"},
		{&Hint{Folders: []string{"a/b"}}, "[. a a/b]"},
		{&Hint{Trees: []string{"d", "gone/x"}}, "[. d d/e]"},
		{nil, "[. a a/b a/c d d/e]"},
	} {
		at.refresh(step.hint, func(_ *Snapshot, listed []string) {
			if got := fmt.Sprint(listed); got != step.want {
				t.Errorf("%+v lists %s, want %s", step.hint, got, step.want)
			}
		})
	}
}

func TestContentSurvivesTheClearingOfWaste(t *testing.T) {
	dir, stateDir, random := fixture.Dir(t, nil), fixture.Dir(t, nil), rand.NewChaCha8([32]byte{15})
	const historySize = 4 << 20
	at, want := newSite(t, dir, stateDir, historySize), fixture.Tree{}
	for round := range 60 {
		at.refresh(nil, func(s *Snapshot, _ []string) {
			if diff := filesIn(t, s, s.Now()).Diff(want); diff != "" {
				t.Fatalf("round %d: %.300s", round, diff)
			}
		})
		if size := describe(at.store.dirFor(dir)).size; size > 8*100_000+historySize/16+64<<10 {
			t.Fatalf("round %d: the snapshot has %d bytes", round, size)
		}
		content := make([]byte, 100_000)
		_, _ = random.Read(content)
		name := fmt.Sprintf("%d/%d", content[0]%2, content[1]%4)
		want[name] = string(content)
		fixture.Tree{name: want[name]}.Write(t, dir)
	}
}

// A write in the same tick of the clock as the one before leaves a file's times as they were.
func TestAFileThatWasJustWrittenVouchesForNothing(t *testing.T) {
	now := time.Unix(1_700_000_000, 123_456_789)
	for changed, racy := range map[time.Time]bool{
		now.Add(-time.Millisecond):                  true,
		now.Add(time.Hour):                          true,
		now.Add(-time.Second):                       false,
		now.Add(-time.Second).Truncate(time.Second): true, // a file system that knows only seconds
	} {
		sc := &scan{snapshot: &Snapshot{limits: Limits{1 << 30}}, started: now}
		e := sc.classify(name{text: "f"}, &disk.Info{Kind: disk.File, ModTime: changed, ChangeTime: changed}, &absent)
		if again := e; e.vouchesFor(&again) == racy {
			t.Errorf("a file changed at %v vouches: %v", changed, racy)
		}
	}
}

func TestWhatAKilledProcessAppendedIsOverwritten(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "a"})
	at := newSite(t, dir, fixture.Dir(t, nil), 1<<30)
	at.refresh(nil, func(*Snapshot, []string) {})
	for _, name := range []string{"index-0", "pack-0", "pack-1", "index-1", "draft-x", "state.json.new"} {
		path := filepath.Join(at.store.dirFor(dir), name)
		old, _ := os.ReadFile(path)
		fixture.Must(t, os.WriteFile(path, append(old, "torn"...), 0o600))
	}
	fixture.Tree{"a": "changed", "b": "b"}.Write(t, dir)
	for _, then := range []fixture.Tree{{"a": "a"}, {"a": "changed", "b": "b"}} {
		at.refresh(nil, func(s *Snapshot, _ []string) {
			if diff := filesIn(t, s, s.Then()).Diff(then); diff != "" {
				t.Error(diff)
			}
		})
	}
	if names, _ := disk.ReadDir(at.store.dirFor(dir)); fmt.Sprint(names) != "[index-0 pack-0 state.json]" {
		t.Errorf("the folder has %q", names)
	}
}

// The files of testdata/v1 were written by the first version of the format.
func TestFormatVersion1(t *testing.T) {
	at := newSite(t, fixture.Dir(t, nil), fixture.Dir(t, nil), 1<<30)
	fixture.Must(t, os.CopyFS(at.store.dirFor(at.root.Dir), os.DirFS("testdata/v1")))
	at.refresh(nil, func(s *Snapshot, _ []string) {
		if diff := filesIn(t, s, s.Then()).Diff(fixture.Tree{".gitignore": "build\n", "d/a": "one\n"}); diff != "" {
			t.Error(diff)
		}
		link, _ := s.Then().At("l")
		ignored, _ := s.Then().At("build")
		if link.Target != "d/a" || ignored.Excluded != history.IgnoredFolder {
			t.Errorf("got %+v and %+v", link, ignored)
		}
	})
}

func FuzzIndex(f *testing.F) {
	log, err := os.ReadFile("testdata/v1/index-0")
	fixture.Must(f, err)
	f.Add(string(log))
	f.Fuzz(func(t *testing.T, log string) {
		folders, _ := parseIndex(log)
		for folder := range folders {
			l := folders.listing(folder, nil)
			if l == nil {
				continue
			}
			var encoded encoder
			encoded.listing(l)
			if again := (index{folder: string(encoded)}).listing(folder, nil); !l.equal(again) {
				t.Errorf("%+v comes back as %+v", l, again)
			}
		}
	})
}
