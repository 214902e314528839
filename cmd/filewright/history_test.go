package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

func changeID(t *testing.T, reply fixture.Reply) string {
	t.Helper()
	found := regexp.MustCompile(`change: (\w+)`).FindStringSubmatch(reply.Note)
	if found == nil {
		t.Fatalf("the note names no change: %q", reply.Note)
	}
	return found[1]
}

func TestEntryToolsAndTheirUndo(t *testing.T) {
	start := fixture.Tree{"d/a": "a\n", "d/b": "b\n"}
	dir := fixture.Dir(t, start)
	s := serve(t, dir)
	expectContains(t, s.ok("copy_file", object{"source": "d", "destination": "x/copy"}).Text, "Copied d to x/copy.")
	s.refused("exists", "move_file", object{"source": "d/a", "destination": "d/b"})
	expectContains(t, s.ok("move_file", object{"source": "d/a", "destination": "d/b", "overwrite": true}).Text, "Moved d/a to d/b.")
	expectContains(t, s.ok("create_directory", object{"path": "n/m"}).Text, "Created n/m.")
	expectContains(t, s.ok("create_directory", object{"path": "n/m"}).Text, "exists already")
	s.refused("invalid_argument", "delete_file", object{"path": "x"})
	deletion := s.ok("delete_file", object{"path": "x", "recursive": true})
	expectContains(t, deletion.Text, "Deleted x and 3 items in it.")

	page := s.ok("history", object{"maxResults": 3})
	expectContains(t, page.Text, "delete: D x/copy/a, D x/copy/b\n", "mkdir: A n/m/\n", "R d/a -> d/b")
	expectContains(t, page.Note, "offset=3")
	expectContains(t, s.ok("history", object{"id": changeID(t, deletion)}).Text, "--- a/x/copy/a\n+++ /dev/null\n")
	expectContains(t, s.ok("undo", object{"dryRun": true}).Text, "Would undo "+changeID(t, deletion))
	for range 4 {
		s.ok("undo", nil)
	}
	s.refused("not_found", "undo", nil)
	fixture.Expect(t, dir, start)
}

func TestHistoryPagesThroughALongDiff(t *testing.T) {
	const hunks = 200
	var content strings.Builder
	for i := range hunks {
		fmt.Fprintf(&content, "old %d\n%s", i, strings.Repeat("filler\n", 8))
	}
	s := serve(t, "--max-output", "4096", fixture.Dir(t, fixture.Tree{"f": content.String()}))
	id := changeID(t, s.ok("edit_file", object{"path": "f", "oldText": "old", "newText": "new", "replaceAll": true}))
	seen := 0
	for offset := "0"; offset != ""; {
		reply := s.ok("history", object{"id": id, "offset": offset})
		if size := len(reply.Text) + len(reply.Note); size > 4096 {
			t.Fatalf("a reply has %d bytes", size)
		}
		seen += strings.Count(reply.Text, "\n+new ")
		_, offset, _ = strings.Cut(strings.TrimSuffix(reply.Note, "."), "offset=")
	}
	if seen != hunks {
		t.Fatalf("the pages show %d hunks", seen)
	}
}

func TestUndoSinceTakesARedoneChangeInItsNewTurn(t *testing.T) {
	dir, state := fixture.Dir(t, fixture.Tree{"a": "old\n"}), fixture.Dir(t, nil)
	s := serve(t, "--state-dir", state, dir)
	s.ok("move_file", object{"source": "a", "destination": "b"})
	undo := s.ok("undo", nil)
	s.ok("edit_file", edit("a", "old", "new"))
	s.ok("undo", object{"id": changeID(t, undo)})
	fixture.Must(t, process(t, "--state-dir", state, "--root", dir, "undo", "--since", "1h").Run())
	fixture.Expect(t, dir, fixture.Tree{"a": "old\n"})
}
