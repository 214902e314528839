//go:build unix

package filewright_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

// A power cut is simulated. A recorder looks at the workspace and the state folder before each call of a
// change, and so learns what the call before did. A cut keeps all that had been synced, and any subset of
// the rest. The model of the disk is this:
//
//   - A rename is atomic. Changes of different names reach the disk in any order; those of one name, in theirs.
//   - Syncing a folder secures its names. Syncing a file secures its content, its mode and its first name.
//   - Of unsynced content, any earlier state may be left, or the first half of one.

// inode is an entry as a recorder saw it. The content of a link is its target.
type inode struct {
	mode    fs.FileMode
	content string
}

// slot is a name in a folder.
type slot struct {
	folder disk.ID
	name   string
}

// diskImage is a file system.
type diskImage struct {
	names  map[slot]disk.ID
	inodes map[disk.ID]inode
}

// effect is what one call did to some names, or to one entry's content and mode.
type effect struct {
	names map[slot]disk.ID // the zero ID removes the name
	id    disk.ID
	state inode
	// born is the file that got its first name.
	born disk.ID
	// syncedAt is how many effects there were when this one became durable, or -1.
	syncedAt int
}

type recorder struct {
	t           *testing.T
	home        string
	top         disk.ID
	start, last diskImage
	// first is each entry as it first appeared, without its content.
	first   map[disk.ID]inode
	effects []*effect
	pinned  []*os.File // keeps the numbers of inodes from being used again
}

func newRecorder(t *testing.T, home string) *recorder {
	r := &recorder{t: t, home: home, top: idOf(home), first: map[disk.ID]inode{}}
	t.Cleanup(func() {
		for _, f := range r.pinned {
			f.Close()
		}
	})
	r.start = r.scan()
	r.last = r.start
	return r
}

// idOf returns the zero ID for what is missing.
func idOf(path string) disk.ID {
	info, _ := disk.Lstat(path)
	return info.ID
}

func (r *recorder) scan() diskImage {
	image := diskImage{map[slot]disk.ID{}, map[disk.ID]inode{}}
	// Errors are passed over: what goes during the scan is seen by the next one.
	_ = filepath.Walk(r.home, func(path string, info fs.FileInfo, err error) error {
		id := idOf(path)
		if err != nil || path == r.home || id == (disk.ID{}) {
			return nil
		}
		entry := inode{mode: info.Mode()}
		if info.Mode().IsRegular() {
			content, _ := os.ReadFile(path)
			entry.content = string(content)
		} else if !info.IsDir() {
			entry.content, _ = os.Readlink(path)
		}
		if _, seen := r.first[id]; !seen {
			r.first[id] = entry
			if info.Mode().IsRegular() {
				r.first[id] = inode{mode: entry.mode}
			}
			if f, err := os.Open(path); err == nil {
				r.pinned = append(r.pinned, f)
			}
		}
		image.names[slot{idOf(filepath.Dir(path)), filepath.Base(path)}], image.inodes[id] = id, entry
		return nil
	})
	return image
}

// observe turns what has changed since the last look into effects. Names that concern one entry, as the
// two of a rename do, make one effect.
func (r *recorder) observe() {
	now, byEntry := r.scan(), map[disk.ID]*effect{}
	change := func(name slot, entry, to disk.ID) {
		if byEntry[entry] == nil {
			byEntry[entry] = &effect{names: map[slot]disk.ID{}, syncedAt: -1}
			if _, old := r.last.inodes[entry]; !old && now.inodes[entry].mode.IsRegular() {
				byEntry[entry].born = entry
			}
			r.effects = append(r.effects, byEntry[entry])
		}
		byEntry[entry].names[name] = to
	}
	for name, id := range now.names {
		if r.last.names[name] != id {
			change(name, id, id)
		}
	}
	for name, id := range r.last.names {
		if _, stays := now.names[name]; !stays {
			change(name, id, disk.ID{})
		}
	}
	for id, entry := range now.inodes {
		if old, seen := r.last.inodes[id]; seen && old != entry || !seen && r.first[id] != entry {
			r.effects = append(r.effects, &effect{id: id, state: entry, syncedAt: -1})
		}
	}
	r.last = now
}

// hook is for intercepting.
func (r *recorder) hook(_ int, op, path string) error {
	r.observe()
	id := idOf(path)
	for _, e := range r.effects {
		inFolder := slices.ContainsFunc(slices.Collect(maps.Keys(e.names)), func(name slot) bool { return name.folder == id })
		secured := op == "syncfs" || op == "syncdir" && (inFolder || e.id == id) || op == "sync" && (e.id == id || e.born == id)
		// A folder's mode comes after its sync, and is metadata that a journal keeps in order.
		if e.syncedAt < 0 && (secured || e.state.mode.IsDir()) {
			e.syncedAt = len(r.effects)
		}
	}
	return nil
}

// afterCut returns the disk as it may be if the power fails once so many effects have happened. With
// syncsDone, the syncs that followed the last of them have returned.
func (r *recorder) afterCut(count int, syncsDone bool, survives func() bool) diskImage {
	image := diskImage{maps.Clone(r.start.names), maps.Clone(r.first)}
	maps.Copy(image.inodes, r.start.inodes)
	kept, needed := make([]bool, count), map[slot]bool{}
	for i, e := range slices.Backward(r.effects[:count]) {
		durable := e.syncedAt >= 0 && (e.syncedAt < count || e.syncedAt == count && syncsDone)
		kept[i] = survives() || durable
		for name := range e.names {
			kept[i] = kept[i] || needed[name]
		}
		for name := range e.names {
			needed[name] = needed[name] || kept[i]
		}
	}
	for i, e := range r.effects[:count] {
		switch {
		case kept[i] && e.names != nil:
			maps.Copy(image.names, e.names)
		case kept[i]:
			image.inodes[e.id] = e.state
		case e.state.mode.IsRegular() && e.names == nil && image.inodes[e.id].content == "" && survives():
			image.inodes[e.id] = inode{e.state.mode, e.state.content[:len(e.state.content)/2]}
		}
	}
	return image
}

// restore makes the recorded folder hold an image.
func (r *recorder) restore(image diskImage) {
	names, err := disk.ReadDir(r.home)
	fixture.Must(r.t, err)
	for _, name := range names {
		fixture.Must(r.t, disk.RemoveAll(filepath.Join(r.home, name)))
	}
	files, longAgo := map[disk.ID]string{}, time.Now().Add(-time.Hour)
	r.restoreFolder(image, r.top, r.home, files)
	// Restoring a file must not make it look written after the cut.
	for _, path := range files {
		fixture.Must(r.t, os.Chtimes(path, longAgo, longAgo))
	}
}

func (r *recorder) restoreFolder(image diskImage, folder disk.ID, dir string, made map[disk.ID]string) {
	for name, id := range image.names {
		if name.folder != folder || id == (disk.ID{}) {
			continue
		}
		path, entry := filepath.Join(dir, name.name), image.inodes[id]
		switch {
		case made[id] != "":
			fixture.Must(r.t, os.Link(made[id], path))
		case entry.mode.IsDir():
			fixture.Must(r.t, os.Mkdir(path, 0o700))
			r.restoreFolder(image, id, path, made)
			fixture.Must(r.t, os.Chmod(path, entry.mode))
		case entry.mode.IsRegular():
			fixture.Must(r.t, os.WriteFile(path, []byte(entry.content), 0o600))
			fixture.Must(r.t, os.Chmod(path, entry.mode))
			made[id] = path
		default:
			fixture.Must(r.t, os.Symlink(entry.content, path))
		}
	}
}

// cutEverywhere records work, and checks the site after cuts at every so many of its effects: with all
// that is unsynced lost, and with random parts of it kept. It returns whether the change stands after a
// cut that follows the work's end, and loses all it can.
func (at *site) cutEverywhere(t *testing.T, every int, work action, fresh fixture.Tree) (standsAtEnd bool) {
	r, rng := newRecorder(t, filepath.Dir(at.dir)), rand.New(rand.NewPCG(1, 2))
	_, err := at.run(work, r.hook)
	fixture.Must(t, err)
	r.observe()
	check := func(count int, syncsDone bool, survives func() bool) bool {
		t.Logf("a cut after %d of %d effects", count, len(r.effects))
		r.restore(r.afterCut(count, syncsDone, survives))
		open(t, at.dir, at.options).Close()
		// Removing a temporary name is not synced. The next write to its folder removes it again.
		cleanTemps(t, at.dir)
		return at.expectWholeTree(t, fresh)
	}
	never, atRandom := func() bool { return false }, func() bool { return rng.IntN(2) == 0 }
	for count := 1; count <= len(r.effects); count += every {
		check(count, true, never)
		for range seedsFromEnv(1) {
			check(count, false, atRandom)
		}
	}
	return check(len(r.effects), true, never)
}

func TestPowerCutsDuringAChange(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			_, fresh := s.rehearse(t)
			if at := s.setUp(t); !at.cutEverywhere(t, 1, at.change, fresh) {
				t.Fatal("a cut after the reply lost the change")
			}
		})
	}
}

// The change is killed before its last step. In one shape its temporary names are then cleaned away,
// so that recovery restores from the record.
func TestPowerCutsDuringARecovery(t *testing.T) {
	for _, s := range shapesThat(named("several files", "patch", "move over tree")) {
		t.Run(s.name, func(t *testing.T) {
			_, fresh := s.rehearse(t)
			at, renames := s.setUp(t), s.renames(t)
			_, _ = at.run(at.change, fromCall(renames[len(renames)-2], diskFails))
			if s.name == "several files" {
				cleanTemps(t, at.dir)
			}
			if at.cutEverywhere(t, 1, nil, fresh) {
				t.Fatal("a cut after the recovery brought the change back")
			}
		})
	}
}

// A change of many files syncs the whole file system in place of each.
func TestPowerCutsDuringALargeChange(t *testing.T) {
	var patch []string
	s := shape{made: fixture.Tree{"a": "a new\n"}}
	for i := range 64 {
		name := fmt.Sprintf("n/%d", i)
		patch, s.made[name] = append(patch, "*** Add File: "+name, "+"+name), name+"\n"
	}
	s.change = patching(v4a(append(patch, "*** Update File: a", "@@", "-a old", "+a new")...))
	_, fresh := s.rehearse(t)
	if at := s.setUp(t); !at.cutEverywhere(t, 5, at.change, fresh) {
		t.Fatal("a cut after the reply lost the change")
	}
}
