package main

import (
	"fmt"
	"math/rand/v2"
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
	expectContains(t, page.Text, "delete: D x/copy/a, D x/copy/b\n", "mkdir: A n/m/\n", "D d/b, R d/a -> d/b")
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

// Undos by id, in any order, are changes like others that --since must take back.
func TestUndoSinceTakesBackRandomChangesAndUndos(t *testing.T) {
	start := fixture.Tree{"a": "1\n2\n3\n4\n5\n", "d/a": "5\n4\n3\n2\n1\n", "d/b": "b\n"}
	for seed := range uint64(20) {
		rng, dir, state := rand.New(rand.NewPCG(seed, 0)), fixture.Dir(t, start), fixture.Dir(t, nil)
		s := serve(t, "--state-dir", state, dir)
		name := func() string { return []string{"a", "b", "d", "d/a", "d/b", "n/a"}[rng.IntN(6)] }
		ids := []string{"none"}
		for turn := range 30 {
			transfer := object{"source": name(), "destination": name(), "overwrite": true}
			undo := object{"id": ids[rng.IntN(len(ids))]}
			tool := rng.IntN(8)
			reply := s.call([]string{"write_file", "edit_file", "move_file", "copy_file", "delete_file", "undo", "undo", "undo"}[tool], []object{
				{"path": name(), "content": fmt.Sprint(turn)}, edit(name(), fmt.Sprint(1+rng.IntN(5)), "x"), transfer, transfer,
				{"path": name(), "recursive": true}, undo, undo, nil,
			}[tool])
			if strings.Contains(reply.Note, "change: ") {
				ids = append(ids, changeID(t, reply))
			}
		}
		for range 2 {
			out, _ := process(t, "--state-dir", state, "--root", dir, "undo", "--since", "1h").Output()
			if diff := fixture.Read(t, dir).Diff(start); diff != "" {
				log, _ := process(t, "--state-dir", state, "--root", dir, "log").Output()
				t.Fatalf("seed %d:\n%s\n%s\n%s", seed, diff, log, out)
			}
		}
	}
}
