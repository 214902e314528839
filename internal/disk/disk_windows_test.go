package disk

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"golang.org/x/sys/windows"

	"github.com/filewright/filewright/internal/fixture"
)

// replaceKeepingMeta saves "new" in a file as the write pipeline does.
func replaceKeepingMeta(t *testing.T, path string) {
	t.Helper()
	info, err := Lstat(path)
	fixture.Must(t, err)
	meta, err := ReadMeta(path, info)
	fixture.Must(t, err)
	lost, err := Save(path+".new", strings.NewReader("new"), meta)
	if err != nil || len(lost) > 0 {
		t.Fatalf("lost %q, error %v", lost, err)
	}
	fixture.Must(t, RenameOver(path+".new", path))
}

func TestWindowsWaitsForAReader(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "old"})
	path := filepath.Join(dir, "a")
	reader, err := os.Open(path) // which does not allow deletion
	fixture.Must(t, err)
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	replaceKeepingMeta(t, path)
	fixture.Expect(t, dir, fixture.Tree{"a": "new"})
}

func TestWindowsReplacesAFileThatWeAreReading(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"a": "old"})
	root, err := os.OpenRoot(dir)
	fixture.Must(t, err)
	defer root.Close()
	path := filepath.Join(dir, "a")
	reader, _, err := Open(path)
	fixture.Must(t, err)
	defer reader.Close()
	// Package os tries the same kind of rename, and so tells whether the system has it.
	fixture.Must(t, root.WriteFile("probe", []byte("old"), 0o666))
	if root.Rename("probe", "a") != nil {
		t.Skip("this system has no POSIX renames")
	}
	reader, _, err = Open(path)
	fixture.Must(t, err)
	defer reader.Close()
	replaceKeepingMeta(t, path)
	if old, err := io.ReadAll(reader); err != nil || string(old) != "old" {
		t.Errorf("the reader got %q, %v", old, err)
	}
	fixture.Expect(t, dir, fixture.Tree{"a": "new"})
}

func TestWindowsKeepsAttributesOnALongPath(t *testing.T) {
	name := strings.Repeat("a folder with a long name/", 12) + "a"
	dir := fixture.Dir(t, fixture.Tree{name: "old"})
	path := filepath.Join(dir, name)
	wide, err := Extended(path)
	fixture.Must(t, err)
	fixture.Must(t, windows.SetFileAttributes(wide, windows.FILE_ATTRIBUTE_HIDDEN|windows.FILE_ATTRIBUTE_ARCHIVE))
	before, err := windows.GetFileAttributes(wide)
	fixture.Must(t, err)
	replaceKeepingMeta(t, path)
	if after, err := windows.GetFileAttributes(wide); err != nil || after != before {
		t.Errorf("the attributes were %#x and are %#x (%v)", before, after, err)
	}
	fixture.Expect(t, dir, fixture.Tree{name: "new"})
}

func TestWindowsKeepsStreams(t *testing.T) {
	const mark = "[ZoneTransfer]\r\nZoneId=3\r\n"
	dir := fixture.Dir(t, fixture.Tree{"a": "old"})
	path := filepath.Join(dir, "a")
	if os.WriteFile(path+":Zone.Identifier", []byte(mark), 0o666) != nil || len(fixture.Read(t, dir)) > 1 {
		t.Skip("this system has no alternate data streams")
	}
	replaceKeepingMeta(t, path)
	if kept, err := os.ReadFile(path + ":Zone.Identifier"); string(kept) != mark {
		t.Errorf("the stream holds %q (%v)", kept, err)
	}
	fixture.Must(t, os.WriteFile(path+":large", make([]byte, maxStreamBytes), 0o666))
	if _, err := ReadMeta(path, Info{Kind: File}); err == nil {
		t.Error("streams over the limit would be dropped in silence")
	}
}

func streamList(names ...string) (list []byte) {
	for i, name := range names {
		entry, _ := binary.Append(make([]byte, 24), binary.LittleEndian, utf16.Encode([]rune(name)))
		binary.LittleEndian.PutUint32(entry[4:], uint32(len(entry)-24))
		entry = append(entry, make([]byte, -len(entry)&7)...)
		if i < len(names)-1 {
			binary.LittleEndian.PutUint32(entry, uint32(len(entry)))
		}
		list = append(list, entry...)
	}
	return list
}

func TestParseStreamList(t *testing.T) {
	got := parseStreamList(streamList("::$DATA", ":Zone.Identifier:$DATA", ":é:$DATA"))
	if !slices.Equal(got, []string{"Zone.Identifier", "é"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzParseStreamList(f *testing.F) {
	f.Add(streamList("::$DATA", ":a:$DATA"))
	f.Add(streamList(":cut:$DATA", ":b:$DATA")[:30])
	f.Add(make([]byte, 64))
	f.Fuzz(func(t *testing.T, list []byte) {
		if slices.Contains(parseStreamList(list), "") {
			t.Fatal("the content itself is listed as a stream")
		}
	})
}

func TestWindowsPinsFolders(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"outer/inner/a": ""})
	fixture.Must(t, pinned(filepath.Join(dir, "outer", "inner", "a"), func() error {
		for _, name := range []string{"outer", `outer\inner`} {
			if os.Rename(filepath.Join(dir, name), filepath.Join(dir, "moved")) == nil {
				t.Errorf("%s could be renamed while it was pinned", name)
			}
		}
		return nil
	}))
	fixture.Must(t, Rename(filepath.Join(dir, "outer"), filepath.Join(dir, "moved")))
}

func TestWindowsDoesNotFollowJunctions(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"real/a": "kept"})
	link := filepath.Join(dir, "link")
	fixture.Junction(t, filepath.Join(dir, "real"), link)
	if _, _, err := Open(filepath.Join(link, "a")); !errors.Is(err, ErrLink) {
		t.Errorf("got %v", err)
	}
	fixture.Must(t, RemoveAll(link))
	fixture.Expect(t, dir, fixture.Tree{"real/a": "kept"})
}
