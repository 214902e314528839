package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/text"
)

// edit is the JSON of an edit that writes "new" over some columns of a line.
func edit(line, from, to int) string {
	return fmt.Sprintf(`{"range": {"start": {"line": %d, "character": %d}, "end": {"line": %d, "character": %d}}, "newText": "new"}`, line, from, line, to)
}

func edits(name string, list ...string) string {
	return `{"textDocument": {"uri": "ROOT/` + name + `", "version": null}, "edits": [` + strings.Join(list, ",") + `]}`
}

func inOrder(changes ...string) string {
	return `{"documentChanges": [` + strings.Join(changes, ",") + `]}`
}

// rename has the fake server answer the rename of "old" in a.fake, and sums up what comes of it.
func (w workspace) rename(answer string) string {
	w.write("answer", answer)
	renaming, err := w.pool.Rename(w.Context(), RenameRequest{
		Path: filepath.Join(w.root, "a.fake"), Shown: "a.fake", Name: "old", NewName: "new",
		Read: func(path string) (string, error) {
			content, err := os.ReadFile(path)
			return string(content), err
		},
	})
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, file := range renaming.Files {
		parts = append(parts, filepath.Base(file.Path)+"="+text.Apply(file.Text, file.Edits))
	}
	for _, move := range renaming.Moves {
		parts = append(parts, filepath.Base(move.From)+">"+filepath.Base(move.To))
	}
	for _, left := range renaming.Left {
		parts = append(parts, fmt.Sprintf("left %s:%d", filepath.Base(left.Path), left.Line))
	}
	return strings.Join(parts, "; ")
}

func TestAServersEditsAreCheckedAndPlaced(t *testing.T) {
	w := fakeWorkspace(t, "registers", map[string]string{"a.fake": "😀\u2028\xe9 old\r\nb\rold", "dir/other.txt": "old\n"})
	first, last := edit(0, 5, 8), edit(2, 0, 3)
	const renamed, move = "a.fake=😀\u2028\xe9 new\r\nb\rnew", `{"kind": "rename", "oldUri": "ROOT/dir", "newUri": "ROOT/moved"}`
	for answer, want := range map[string]string{
		`{"changes": {"ROOT/a.fake": [` + last + "," + first + `]}}`:                              renamed,
		inOrder(edits("a.fake", first, first, edit(2, 0, 99))):                                    renamed,
		inOrder(edits("a.fake", first, last), move, edits("moved/other.txt", edit(0, 0, 3))):      renamed + "; other.txt=new\n; dir>moved",
		inOrder(edits("a.fake", first)):                                                           "ambiguous: \"old\" is the name of several symbols in a.fake, at lines 1, 3.",
		inOrder(edits("a.fake", edit(0, 4, 7), last)):                                             "io: cannot rename with fake: its edits do not fit",
		inOrder(edits("a.fake", edit(0, 1, 8), last)):                                             "io: cannot rename with fake: its edits do not fit",
		inOrder(edits("a.fake", first, edit(0, 4, 8), last)):                                      "io: cannot rename with fake: its edits do not fit",
		inOrder(edits("a.fake", first, edit(9, 0, 0))):                                            "io: cannot rename with fake: its edits do not fit",
		inOrder(edits("a.fake", first), edits("a.fake", last)):                                    "io: cannot rename with fake: it edits one file in several steps",
		inOrder(edits("a.fake", first, last), `{"kind": "delete", "uri": "ROOT/dir"}`):            "io: cannot rename with fake: it would delete a file",
		inOrder(edits("a.fake", first, last), strings.Replace(move, "ROOT/dir", "untitled:a", 1)): "io: cannot rename with fake: it would change something that is not a file",
		`null`: "no_match: fake finds nothing to rename",
	} {
		if got := w.rename(answer); got != want && (strings.HasPrefix(want, "a.fake") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s:\ngot  %q\nwant %q", answer, got, want)
		}
	}
}

func TestWhatARenameLeavesIsListed(t *testing.T) {
	w := fakeWorkspace(t, "registers", map[string]string{"a.fake": "old\n", "b.fake": "older \"old\"\nx.old\n", "secret.fake": "old\n"})
	if got, want := w.rename(inOrder(edits("a.fake", edit(0, 0, 3)))), "a.fake=new\n; left b.fake:2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAServerWithoutRenames(t *testing.T) {
	if got := fakeWorkspace(t, "push", map[string]string{"a.fake": "old\n"}).rename("null"); !strings.Contains(got, "offers no renames") {
		t.Error(got)
	}
}

func TestDottedName(t *testing.T) {
	for _, names := range [][]string{
		{"", "(*Kiln[T]).heat"}, {"(Kiln).heat"}, {"Kiln::heat(int, int)"}, {"impl<T> Fire<T> for Kiln<T, U>", "heat"}, {"Kiln", "get heat"},
	} {
		if got := dottedName(names...); got != "Kiln.heat" {
			t.Errorf("%q gives %q", names, got)
		}
	}
}

func FuzzPositions(f *testing.F) {
	f.Add("a😀\r\n\xff\u2028b\r", 1, 2)
	f.Fuzz(func(t *testing.T, content string, line, character int) {
		file := newShownText(content)
		if len(file.shown) != len(file.view.Text) {
			t.Fatalf("%q is shown with other offsets", content)
		}
		offset, valid := file.offsetOf(position{line, character})
		if again, _ := file.offsetOf(file.positionOf(offset)); valid && again != offset {
			t.Fatalf("offset %d comes back as %d", offset, again)
		}
	})
}
