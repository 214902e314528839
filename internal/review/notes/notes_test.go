package notes

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/text"
)

func TestPlaceFollowsItsLine(t *testing.T) {
	place := PlaceOf(text.SplitLines("a\n}\nb\n}\nc\n"), 4)
	for content, want := range map[string]int{
		"a\n}\nb\n}\nc\n":       4,
		"x\nx\na\n}\nb\n}\nc\n": 6, // another "}" has its number now
		"b\n\t}\r\nc\n":         2,
		"}\nx\nx\nx\n}\n":       5,
		"a\nb\nc\nd\n":          0,
		"":                      0,
	} {
		if got, found := place.Find(text.SplitLines(content)); got != want || found != (want != 0) {
			t.Errorf("%q: got line %d, want %d", content, got, want)
		}
	}
}

// Users have files of this form, so it must stay readable.
func TestStoredFormat(t *testing.T) {
	state := fixture.Dir(t, nil)
	store := Open(state, []string{"/b", "/a"})
	fixture.Tree{
		"aaaaaaaaaaaaaaaa.json": `{"time":"2026-01-02T03:04:05Z","path":"a.go","text":"Why?","place":{"line":3,"quote":"x"},"removed":{"line":4,"quote":"y"},"later":1}`,
		"bbbbbbbbbbbbbbbb.json": `{"time":`,
		"1.tmp":                 "",
	}.Write(t, filepath.Join(state, "notes", "v1", "148c32fbefbb40c1555fcf69a5d463fe"))
	all, damaged, err := store.List()
	if err != nil || damaged != 1 || len(all) != 1 || all[0].Text != "Why?" || all[0].Place.Line != 3 || all[0].Removed.Quote != "y" {
		t.Errorf("got %+v, %d damaged, %v in %s", all, damaged, err, store.dir)
	}
}

func TestNotesArePrivateAndBounded(t *testing.T) {
	store := Open(fixture.Dir(t, nil), []string{"/a"})
	empty, note := store.Mark(), Note{Path: "a", Text: strings.Repeat("<", MaxTextBytes)}
	fixture.Must(t, store.Save(&note))
	if got, err := store.Get(note.ID); err != nil || got.Text != note.Text || store.Mark() == empty {
		t.Errorf("got %.20q, %v", got.Text, err)
	}
	for _, path := range []string{store.dir, filepath.Join(store.dir, note.ID+extension)} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
			t.Errorf("%s: got %v, %v", path, info.Mode(), err)
		}
	}
	for range MaxNotes - 1 {
		fixture.Must(t, os.WriteFile(filepath.Join(store.dir, newID()+extension), nil, 0o600))
	}
	fixture.Must(t, store.Save(&note)) // one that is there can still be edited
	for refused, code := range map[*Note]fault.Code{
		{Text: "one too many"}:               fault.TooLarge,
		{ID: note.ID, Text: note.Text + "<"}: fault.TooLarge,
		{ID: note.ID, Text: " \n"}:           fault.InvalidArgument,
		{ID: "../../../../../a", Text: "a"}:  fault.InvalidArgument,
	} {
		if err := store.Save(refused); !fault.Is(err, code) {
			t.Errorf("%.20q: got %v", refused.Text, err)
		}
	}
}
