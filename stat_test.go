package filewright_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestStatAndReadDirKeepToThePolicy(t *testing.T) {
	base := fixture.Dir(t, fixture.Tree{
		"w/a.txt": "abc", "w/.gitignore": "*", "w/.env": "KEY", "w/.ssh/id": "key", "w/hidden/x": "", "w/sub/": "", "w/in": "-> a.txt", "w/out": "-> ../other", "other/f": "",
	})
	dir := filepath.Join(base, "w")
	w := open(t, dir, filewright.Options{Deny: []string{"hidden"}})
	entries, err := w.ReadDir(t.Context(), ".")
	fixture.Must(t, err)
	var rows []string
	for _, entry := range entries {
		rows = append(rows, filepath.Base(entry.Path)+" "+string(entry.Type))
	}
	if want := []string{".env file", ".gitignore file", ".ssh dir", "a.txt file", "in link", "out link", "sub dir"}; !slices.Equal(rows, want) {
		t.Errorf("got %q, want %q", rows, want)
	}
	info, err := w.Stat(t.Context(), "in")
	if err != nil || info.Path != filepath.Join(dir, "a.txt") || info.Size != 3 || info.Type != filewright.TypeFile || info.ModTime.IsZero() {
		t.Errorf("got %+v, %v", info, err)
	}
	for name, codes := range map[string][3]filewright.Code{
		"out":     {filewright.CodeOutsideWorkspace, filewright.CodeOutsideWorkspace, filewright.CodeOutsideWorkspace},
		"hidden":  {filewright.CodeDenied, filewright.CodeDenied, filewright.CodeDenied},
		".ssh/id": {filewright.CodeProtected, filewright.CodeProtected, filewright.CodeProtected},
		".ssh":    {"", filewright.CodeProtected, filewright.CodeInvalidArgument},
		".env":    {"", filewright.CodeInvalidArgument, filewright.CodeProtected},
		"missing": {filewright.CodeNotFound, filewright.CodeNotFound, filewright.CodeNotFound},
	} {
		_, statErr := w.Stat(t.Context(), name)
		_, listErr := w.ReadDir(t.Context(), name)
		_, readErr := w.ReadBytes(t.Context(), name, 0, 0)
		if got := [3]filewright.Code{filewright.CodeOf(statErr), filewright.CodeOf(listErr), filewright.CodeOf(readErr)}; got != codes {
			t.Errorf("%s: got %q, want %q", name, got, codes)
		}
	}
}

func TestReadBytesTakesPartsOfAFileOverTheLimit(t *testing.T) {
	w := open(t, fixture.Dir(t, fixture.Tree{"f": "\xff\x00cdefgh"}), filewright.Options{MaxFileSize: 4})
	for span, want := range map[[2]int64]string{{0, 3}: "\xff\x00c", {5, 0}: "fgh", {6, 100}: "gh", {9, 0}: ""} {
		if got, err := w.ReadBytes(t.Context(), "f", span[0], span[1]); err != nil || string(got) != want {
			t.Errorf("%v: got %q, %v", span, got, err)
		}
	}
	_, err := w.ReadBytes(t.Context(), "f", 0, 0)
	expectCode(t, err, filewright.CodeTooLarge, "--max-file-size")
	_, err = w.ReadBytes(t.Context(), "f", -1, 0)
	expectCode(t, err, filewright.CodeInvalidArgument)
}

func TestRawWriteIsExactGuardedAndUndone(t *testing.T) {
	const utf16 = "\xff\xfea\x00\r\x00\n\x00"
	dir := fixture.Dir(t, fixture.Tree{"f": "first"})
	w := open(t, dir, filewright.Options{GuardOverwrites: true})
	_, err := w.ReadBytes(t.Context(), "f", 0, 0)
	fixture.Must(t, err)
	fixture.Tree{"f": utf16}.Write(t, dir)
	_, err = w.Write(t.Context(), filewright.WriteRequest{Path: "f", Raw: true})
	expectCode(t, err, filewright.CodeStale)

	_, err = w.ReadBytes(t.Context(), "f", 0, 0)
	fixture.Must(t, err)
	change, err := w.Write(t.Context(), filewright.WriteRequest{Path: "f", Content: "a\nb\r\n\xff", Raw: true})
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"f": "a\nb\r\n\xff"})
	_, err = w.Undo(t.Context(), filewright.UndoRequest{ID: change.ID})
	fixture.Must(t, err)
	fixture.Expect(t, dir, fixture.Tree{"f": utf16})

	_, err = w.Write(t.Context(), filewright.WriteRequest{Path: ".git/config", Raw: true})
	expectCode(t, err, filewright.CodeProtected)
}
