package review

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestTurnsAndTheirHunks(t *testing.T) {
	s := newSite(t, fixture.Tree{"a.txt": numbered(60), "b.txt": "one\n"})
	before := s.get("mark").body
	s.edit("a.txt", "line 5.", "five")
	s.origin.Turn = "t2"
	s.runWriting("sed -i s/50/fifty/ a.txt", fixture.Tree{"a.txt": strings.NewReplacer("line 5.", "five", "50", "fifty").Replace(numbered(60)), "b.txt": "two\n"})
	if s.get("mark").body == before {
		t.Error("the mark has not moved")
	}

	conversation := decoded[overview](t, http.StatusOK, s.get("history")).Conversations[0]
	if conversation.Client != "claude-code" || conversation.Changes != 2 || len(conversation.Turns) != 2 {
		t.Fatalf("got %+v", conversation)
	}
	if list := s.fileList("scope", conversation.Turns[1].Scope); list.Count != 1 || list.Added != 1 || list.Removed != 1 {
		t.Errorf("the first turn has %+v", list)
	}
	if list := s.fileList("scope", conversation.Scope, "filter", "TXT b"); list.Count != 2 || list.Added != 3 || len(list.Files) != 1 || list.Files[0].Name != "b.txt" {
		t.Errorf("the filter gives %+v", list)
	}
	hunks := s.pageOf("a.txt", "scope", conversation.Scope).Hunks
	if len(hunks) != 2 || hunks[0].Authors.Latest[0].Tool != "edit_file" || hunks[1].Authors.Latest[0].Command != "sed -i s/50/fifty/ a.txt" {
		t.Errorf("got %+v", hunks)
	}
}

func TestRevertAndUndo(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": numbered(60)})
	s.edit("a", "line 5.", "five", "line 50.", "fifty")
	changed := fixture.Read(t, s.dir)
	request := revertRequest{allScope, s.pageOf("a").Hunks[1].Ref}
	reverted := decoded[outcome](t, http.StatusOK, s.post("revert", request))
	fixture.Expect(t, s.dir, fixture.Tree{"a": strings.Replace(numbered(60), "line 5.", "five", 1)})
	decoded[failure](t, http.StatusConflict, s.post("revert", request)) // as from a second tab

	s.restart(filewright.Options{})
	standing := decoded[[]standingRevert](t, http.StatusOK, s.get("reverts"))
	if len(standing) != 1 || standing[0].ID != reverted.ID || len(s.pageOf("a").Hunks) != 1 {
		t.Fatalf("got %+v, and the hunks %+v", standing, s.pageOf("a").Hunks)
	}
	decoded[outcome](t, http.StatusOK, s.post("undo", undoRequest{reverted.ID}))
	fixture.Expect(t, s.dir, changed)
	if got := s.get("reverts").body; got != "[]" || len(s.pageOf("a").Hunks) != 2 {
		t.Errorf("got %s, and the hunks %+v", got, s.pageOf("a").Hunks)
	}
}

func TestClashChangesNothing(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n", "b": "one\n"})
	s.edit("a", "one", "two")
	s.edit("b", "one", "two")
	fixture.Tree{"b": "mine\n"}.Write(t, s.dir)
	refusal := decoded[failure](t, http.StatusConflict, s.post("revert", revertRequest{allScope, s.fileList().Ref}))
	if refusal.Clash == nil || *refusal.Clash != (clash{Name: "b", Line: 1, Before: "one\n", After: "two\n", Now: "mine\n"}) {
		t.Errorf("got %+v, %+v", refusal, refusal.Clash)
	}
	fixture.Expect(t, s.dir, fixture.Tree{"a": "two\n", "b": "mine\n"})
}

func TestEachKindOfFileIsExplained(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes, links and odd names")
	}
	s := newSite(t, fixture.Tree{
		"binary": "\x00\x01", "bom": "a\n", "endings": "a\nb\n", "link": fixture.LinkTo + "here", "mode": "a\n", "old name": numbered(9),
		"picture.txt": fixture.PNG(1, 1), "becomes a link": "text\n",
	})
	s.run("make", func() {
		fixture.Must(t, os.Remove(filepath.Join(s.dir, "link")))
		fixture.Must(t, os.Remove(filepath.Join(s.dir, "becomes a link")))
		fixture.Must(t, os.Chmod(filepath.Join(s.dir, "mode"), 0o755))
		fixture.Must(t, os.Rename(filepath.Join(s.dir, "old name"), filepath.Join(s.dir, "new name")))
		fixture.Must(t, os.Mkdir(filepath.Join(s.dir, "folder"), 0o755))
		fixture.Tree{
			"binary": "\x00\x01\x02", "bom": "\ufeffa\n", "endings": "a\r\nb\r\n", "link": fixture.LinkTo + "there", "empty": "",
			"picture.txt": fixture.PNG(2, 2), "script.svg": "<svg><script>alert(1)</script></svg>\n", "page.png": "<html>\x00", "becomes a link": fixture.LinkTo + "bom",
		}.Write(t, s.dir)
	})
	for name, want := range map[string]string{
		"binary": "had 2 B and now has 3 B", "bom": "byte order mark", "endings": "Only the line endings", "link": "led to here and now leads to there",
		"mode": "Only the permissions", "new name": "Renamed", "folder": "empty folder", "empty": "empty file", "page.png": "binary file",
		"becomes a link": "link to bom",
	} {
		if got := s.pageOf(name).Summary; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if both := s.fileList("filter", "becomes").Files; len(both) != 2 || s.pageOf(both[0].ID).Rows[1].Old == nil {
		t.Errorf("the file that a link replaced is listed as %+v", both)
	}
	if got := s.fileList("filter", "mode").Files[0].Mode; !strings.HasSuffix(got, " → 755") {
		t.Errorf("got the mode %q", got)
	}
	for side, want := range map[string]string{"old": fixture.PNG(1, 1), "new": fixture.PNG(2, 2)} {
		if got := s.get("image", "file", "picture.txt", "side", side); got.body != want || got.header.Get("Content-Type") != "image/png" {
			t.Errorf("%s: got %+v", side, got)
		}
	}
	for _, name := range []string{"script.svg", "page.png"} {
		decoded[failure](t, http.StatusNotFound, s.get("image", "file", name, "side", "new"))
	}
}

func TestNameThatIsNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse such a name")
	}
	s := newSite(t, nil)
	s.runWriting("make", fixture.Tree{"a\xff\n": "one\n", "a\xfe\n": "two\n"})
	files := s.fileList().Files
	if got := s.pageOf(files[0].ID).Rows[1].New.Parts[0].Text; got != "two" {
		t.Errorf("got %q", got)
	}
	decoded[outcome](t, http.StatusOK, s.post("revert", revertRequest{allScope, files[0].Ref}))
	fixture.Expect(t, s.dir, fixture.Tree{"a\xff\n": "one\n"})
}

func TestSecretsAndDeniedPathsNeverShow(t *testing.T) {
	s := newSite(t, fixture.Tree{".env": "KEY=hunter1\n", "private/plan": "hunter2\n", "open": "a\n"})
	s.edit("private/plan", "hunter2", "hunter3")
	decoded[savedNote](t, http.StatusOK, s.post("notes/save", saveNoteRequest{Scope: allScope, File: "private/plan", Line: 1, Quote: "hunter3", Text: "Why?"}))
	s.origin.Turn = "t2"
	s.runWriting("echo KEY=hunter4 >.env", fixture.Tree{".env": "KEY=hunter4\n", "open": "b\n"})
	s.origin.Turn = "t3"
	s.runWriting("echo hunter5 >private/plan", fixture.Tree{"private/plan": "hunter5\n", "open": "c\n"})
	s.restart(filewright.Options{Deny: []string{"private"}})

	answers := []answer{s.get("history"), s.get("files"), s.get("notes"), s.get("reverts")}
	for _, file := range []string{".env", "private/plan", "open"} {
		answers = append(answers, s.get("rows", "file", file), s.get("image", "file", file, "side", "old"))
	}
	for _, got := range answers {
		if strings.Contains(got.body, "hunter") || strings.Contains(got.body, "private") {
			t.Errorf("got %s", got.body)
		}
	}
	if got := s.pageOf(".env"); !strings.Contains(got.Summary, "secret") || s.pageOf("open").Total == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestLongDiffComesInPages(t *testing.T) {
	s := newSite(t, nil)
	s.runWriting("seq", fixture.Tree{"a": numbered(10 * pageRows)})
	first, last := s.pageOf("a"), s.pageOf("a", "page", "10")
	if len(first.Rows) != pageRows || first.Total != 10*pageRows+1 || len(last.Rows) != 1 || last.Rows[0].New.Number != 10*pageRows {
		t.Errorf("got %d of %d rows, and then %+v", len(first.Rows), first.Total, last.Rows)
	}
	if got := s.pageOf("a", "key", last.Rows[0].Key).Index; got != 10 {
		t.Errorf("the last row is found on page %d", got)
	}
}

func TestNotesAreCopiedWithPresentLineNumbers(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": numbered(60)})
	s.edit("a", "line 5.", "five", "line 9.", "nine")
	var ids []string
	for _, note := range []saveNoteRequest{
		{Line: 5, Quote: "five", Text: "Why?\r\nSay \x1b[2J."},
		{Line: 9, Quote: "nine", Text: "Rename."},
		{Line: 5, Quote: "line 5.", Removed: true, Text: "Keep."},
		{Line: 38, Quote: "line 40.", Text: "The page was behind."},
	} {
		note.Scope, note.File = allScope, "a"
		ids = append(ids, decoded[savedNote](t, http.StatusOK, s.post("notes/save", note)).ID)
	}
	fixture.Tree{"a": "mine\n" + strings.Replace(fixture.Read(t, s.dir)["a"], "nine", "9", 1)}.Write(t, s.dir)
	s.restart(filewright.Options{ReadOnly: true})
	decoded[savedNote](t, http.StatusOK, s.post("notes/save", saveNoteRequest{ID: ids[1], Text: "Rename it."}))

	const want = "a:6: Why?\n    Say ^[[2J.\na:6: (on the removed line `line 5.`) Keep.\na:9: (the line was `nine`) Rename it.\na:41: The page was behind.\n"
	if got := decoded[noteList](t, http.StatusOK, s.get("notes")).Text; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	var lines []int
	for _, note := range s.pageOf("a").Notes {
		lines = append(lines, note.Line)
	}
	if fmt.Sprint(lines) != "[5 5 9 40]" || !strings.Contains(s.get("rows", "file", "a").body, `"number":40`) {
		t.Errorf("in the diff, the notes are on the lines %v", lines)
	}
	s.post("notes/delete", deleteNotesRequest{ids})
	if got := decoded[noteList](t, http.StatusOK, s.get("notes")); len(got.Notes) != 0 {
		t.Errorf("got %+v", got)
	}
}
