package filewright_test

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

const nobody = 65534

// rerun runs the calling test in a new process with the given attributes. It reports whether this is
// that process, in which the test goes on.
func rerun(t *testing.T, attributes *syscall.SysProcAttr) bool {
	t.Helper()
	const variable = "FILEWRIGHT_TEST_RERUN"
	if os.Getenv(variable) == t.Name() {
		return true
	}
	command := exec.Command("/proc/self/exe", "-test.v", "-test.run=^"+t.Name()+"$")
	command.Env, command.Dir, command.SysProcAttr = append(os.Environ(), variable+"="+t.Name(), "TMPDIR=/tmp", "GOTMPDIR="), "/", attributes
	out, err := command.CombinedOutput()
	switch {
	case command.ProcessState == nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("this system does not allow it: %v %s", err, out)
	case err != nil:
		t.Fatalf("%v:\n%s", err, out)
	}
	return false
}

func asOrdinaryUser(t *testing.T) bool {
	t.Helper()
	return os.Geteuid() != 0 || rerun(t, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}})
}

// withOwnMounts is rerun in namespaces whose mounts nobody else sees.
func withOwnMounts(t *testing.T) bool {
	t.Helper()
	return rerun(t, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	})
}

func mount(t *testing.T, source, target, kind string, flags uintptr, options string) {
	t.Helper()
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		t.Skipf("cannot mount: %v", err)
	}
	t.Cleanup(func() { fixture.Must(t, unix.Unmount(target, unix.MNT_DETACH)) })
}

// setACL gives a path an ACL, of the kind "access" or "default", that lets this process's user read by name.
func setACL(t *testing.T, path, kind string) {
	t.Helper()
	const owner, namedUser, group, mask, others, noID = 1, 2, 4, 16, 32, 1<<32 - 1
	acl := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint64{{owner, 7, noID}, {namedUser, 4, uint64(os.Geteuid())}, {group, 0, noID}, {mask, 5, noID}, {others, 0, noID}} {
		acl = binary.LittleEndian.AppendUint64(acl, entry[0]|entry[1]<<16|entry[2]<<32)
	}
	err := errors.Join(unix.Setxattr(path, "system.posix_acl_"+kind, acl, 0), unix.Setxattr(path, "user.note", []byte("kept\x00"), 0))
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip("this file system has no ACLs or attributes")
	}
	fixture.Must(t, err)
}

// metadata describes a path without the code under test.
func metadata(t *testing.T, path string) string {
	t.Helper()
	var st unix.Stat_t
	fixture.Must(t, unix.Lstat(path, &st))
	description := fmt.Sprintf("%o %d:%d", st.Mode, st.Uid, st.Gid)
	for _, name := range []string{"user.note", "system.posix_acl_access", "system.posix_acl_default"} {
		value := make([]byte, 256)
		n, _ := unix.Lgetxattr(path, name, value) // most are missing
		description += fmt.Sprintf(" %x", value[:max(n, 0)])
	}
	return description
}

func TestMetadataSurvives(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"d/f": "old\n", "d/bare": "old\n", "d/link": "-> f", "other": "other\n"})
	names := []string{"/d", "/d/f", "/d/bare", "/d/link"}
	for _, name := range names {
		_ = os.Lchown(dir+name, 1234, 5678) // only root may
	}
	setACL(t, dir+"/d/f", "access")
	setACL(t, dir+"/d", "default") // which bare must not inherit
	fixture.Must(t, os.Chmod(dir+"/d/f", 0o750|os.ModeSetuid))
	describe := func() (all string) {
		for _, name := range names {
			all += metadata(t, dir+name) + "\n"
		}
		return all
	}
	want, w := describe(), open(t, dir, filewright.Options{})
	for i, steps := range [][]action{
		{editing("old", "new", "d/link")}, {undoing("")}, {writing("d/bare", "old too\n")}, {editing("old", "new", "d/f", "d/bare")},
		{deleting("d"), undoing("")}, {copying("other", "d/f"), undoing("")}, {moving("d", "far"), moving("far", "d")},
	} {
		intercepting(acrossDevices(noFault), func() {
			for _, act := range steps {
				act.must(t, w)
			}
		})
		if got := describe(); got != want {
			t.Fatalf("after the steps %d:\n%swant:\n%s", i, got, want)
		}
	}
}

func TestHardLinks(t *testing.T) {
	linked := func(options filewright.Options) (string, *filewright.Workspace) {
		dir := fixture.Dir(t, fixture.Tree{"a": "old\n"})
		fixture.Must(t, os.Link(dir+"/a", dir+"/b"))
		return dir, open(t, dir, options)
	}
	dir, w := linked(filewright.Options{})
	expectNote(t, editing("old", "new", "a").must(t, w), "2 hard links")
	fixture.Expect(t, dir, fixture.Tree{"a": "new\n", "b": "old\n"})

	dir, w = linked(filewright.Options{InPlace: true})
	expectNote(t, editing("old", "new", "a").must(t, w), "in place")
	editing("new", "newer", "a", "b").must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"a": "newer\n", "b": "newer\n"})
	patching(v4a("*** Update File: a", "@@", "-newer", "+1", "*** Update File: b", "@@", "-newer", "+2")).refused(t, w, filewright.CodeInvalidArgument, "hard links")
	undoing("").must(t, w)
	undoing("").must(t, w)
	fixture.Expect(t, dir, fixture.Tree{"a": "old\n", "b": "old\n"})
}

func TestReadOnlyFileIsRefusedEvenToRoot(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "old\n", "b": "old\n"})
	fixture.Must(t, os.Chmod(dir+"/b", 0o444))
	for _, inPlace := range []bool{false, true} {
		for _, act := range []action{editing("old", "new", "a", "b"), writing("b", "new"), copying("a", "b")} {
			act.refused(t, open(t, dir, filewright.Options{InPlace: inPlace}), filewright.CodeDenied, "read-only")
		}
	}
}

// expectOnlyInPlace checks files that hold "old", and that no rename can replace.
func expectOnlyInPlace(t *testing.T, dir string, names []string) {
	t.Helper()
	start := treeWithModes(t, dir)
	for _, some := range [][]string{names[len(names)-1:], names} {
		editing("old", "new", some...).refused(t, open(t, dir, filewright.Options{}), filewright.CodeDenied, "--in-place")
		w := open(t, dir, filewright.Options{InPlace: true})
		editing("old", "new", some...).must(t, w)
		if edited := holders(t, dir, "new"); len(edited) != len(some) {
			t.Fatalf("only %q are edited", edited)
		}
		undoing("").must(t, w)
		expectTreeWithModes(t, dir, start)
	}
}

// manyFiles returns more files than a change has attempts.
func manyFiles(folder string) (tree fixture.Tree, names []string) {
	tree = fixture.Tree{}
	for i := range 15 {
		names = append(names, fmt.Sprint(folder, i))
		tree[names[i]] = "old\n"
	}
	return tree, names
}

func TestReadOnlyFolder(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	tree, names := manyFiles("top/closed/")
	dir := fixture.Dir(t, tree)
	t.Cleanup(func() { fixture.Must(t, disk.RemoveAll(dir)) })
	fixture.Must(t, os.Chmod(dir+"/top/closed", 0o555))
	expectOnlyInPlace(t, dir, names)

	start, w := treeWithModes(t, dir), open(t, dir, filewright.Options{InPlace: true})
	for _, act := range []action{writing("top/closed/new", ""), deleting(names[0]), moving(names[0], "new/out"), makingDir("top/closed/new")} {
		act.refused(t, w, filewright.CodeDenied)
	}
	for _, act := range []action{copying("top", "copy"), deleting("top"), undoing(""), undoing("")} {
		act.must(t, w)
	}
	expectTreeWithModes(t, dir, start)
}

func TestWhatCannotBeReadIsDeletedOnlyWithoutHistory(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	dir, state := fixture.Dir(t, fixture.Tree{"d/f": "f"}), fixture.Dir(t, nil)
	fixture.Must(t, errors.Join(os.Chmod(dir+"/d/f", 0), os.Chmod(state, 0)))
	_, err := deleting("d")(open(t, dir, filewright.Options{}))
	expectCode(t, err, filewright.CodeDenied, "cannot read d/f")
	_, err = writing("new", "")(open(t, dir, filewright.Options{StateDir: state}))
	expectCode(t, err, filewright.CodeIO, "--state-dir")
	deleting("d").must(t, open(t, dir, filewright.Options{NoHistory: true}))
	fixture.Expect(t, dir, nil)
}

func TestBindMounts(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	tree, names := manyFiles("files/")
	tree["outer/inner/"] = ""
	dir, elsewhere := fixture.Dir(t, tree), fixture.Dir(t, tree)
	for _, name := range append(names[1:], "outer/inner") {
		mount(t, elsewhere+"/"+name, dir+"/"+name, "", unix.MS_BIND, "")
	}
	expectOnlyInPlace(t, dir, names)
	for _, name := range []string{"files", "outer", "outer/inner", names[1]} {
		deleting(name).refused(t, open(t, dir, filewright.Options{}), filewright.CodeDenied, "mount point")
	}
}

func TestFullDiskAndRealDevices(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	large := strings.Repeat("x", 300<<10)
	dir := fixture.Dir(t, fixture.Tree{"small/": "", "d/e/f": "f", "d/link": "-> e", "large": large, "t/c": "c"})
	mount(t, "none", dir+"/small", "tmpfs", 0, "size=256k")
	fixture.Tree{"small/a": "old\n", "small/b": "old\n", "small/t/x": "x"}.Write(t, dir)
	fixture.Must(t, errors.Join(os.Link(dir+"/small/b", dir+"/small/twin"), os.Chmod(dir+"/d/e", 0o750)))
	start, w := treeWithModes(t, dir), open(t, dir, filewright.Options{InPlace: true})
	for _, act := range []action{writing("small/a", large), writing("small/b", large), editing("old", large, "small/a", "small/b"), moving("large", "small/new/large"), copying("large", "small/a")} {
		act.refused(t, w, filewright.CodeIO, "Free some disk space")
	}
	for _, act := range []action{moving("d", "small/n/d"), moving("t", "small/t"), moving("small/a", "large"), undoing(""), undoing(""), undoing("")} {
		act.must(t, w)
	}
	expectTreeWithModes(t, dir, start)

	var noise strings.Builder
	for noise.Len() < 400<<10 {
		noise.WriteString(rand.Text())
	}
	w = open(t, fixture.Dir(t, nil), filewright.Options{StateDir: dir + "/small/state"})
	writing("f", noise.String()).refused(t, w, filewright.CodeIO, "cannot be recorded", "Free some disk space")
	writing("f", "there is room for this").must(t, w)
}

func TestFileSizeLimit(t *testing.T) {
	if !rerun(t, nil) {
		return
	}
	dir := fixture.Dir(t, fixture.Tree{"a": "old\n", "b": "old\n"})
	fixture.Must(t, errors.Join(os.Link(dir+"/b", dir+"/twin"), unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 64 << 10, Max: 64 << 10})))
	w := open(t, dir, filewright.Options{InPlace: true})
	for _, name := range []string{"a", "b", "new/c"} {
		writing(name, strings.Repeat("x", 100<<10)).refused(t, w, filewright.CodeIO, "too large")
	}
}
