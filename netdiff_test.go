package filewright_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// scene is a run whose changes a test spells out.
func scene(t *testing.T, start fixture.Tree, options filewright.Options) *run {
	dir := fixture.Dir(t, start)
	return &run{t: t, dir: dir, w: open(t, dir, options), start: start}
}

func (r *run) made(change *filewright.Change, err error) string {
	r.t.Helper()
	fixture.Must(r.t, err)
	return change.ID
}

func (r *run) replace(name, oldText, newText string) string {
	r.t.Helper()
	return r.made(r.w.Edit(r.ctx(), replacing(name, oldText, newText)))
}

func (r *run) shell(files fixture.Tree, removed ...string) string {
	r.command("", func(at func(string) string) {
		for _, name := range removed {
			fixture.Must(r.t, os.RemoveAll(at(name)))
		}
		files.Write(r.t, r.dir)
	})
	return r.ids[len(r.ids)-1]
}

func (r *run) byHand(name, oldText, newText string) {
	fixture.Tree{name: strings.Replace(fixture.Read(r.t, r.dir)[name], oldText, newText, 1)}.Write(r.t, r.dir)
}

func (r *run) net(selection filewright.Selection) *filewright.NetDiff {
	r.t.Helper()
	diff, err := r.w.NetDiff(r.t.Context(), selection)
	fixture.Must(r.t, err)
	return diff
}

// expectNet compares a net diff with its rows and changed lines, as in "M a -old +new".
func (r *run) expectNet(selection filewright.Selection, want string) {
	r.t.Helper()
	var got []string
	diff := r.net(selection)
	for i, file := range diff.Files {
		got = append(got, string(file.Action), strings.TrimPrefix(file.From+">"+file.Path, ">"))
		for _, hunk := range r.detail(diff, i).Hunks {
			for line := range strings.Lines(hunk.Text) {
				if line[0] == '-' || line[0] == '+' {
					got = append(got, strings.TrimSpace(line))
				}
			}
		}
	}
	if strings.Join(got, " ") != want {
		r.t.Fatalf("the net diff is\n%s\nwant\n%s", strings.Join(got, " "), want)
	}
}

func (r *run) undoneBy(id string) string {
	page, err := r.w.History(r.t.Context(), filewright.HistoryRequest{ID: id})
	fixture.Must(r.t, err)
	return page.Records[0].UndoneBy
}

var everything filewright.Selection

func TestOverlappingEditsAreSaidAndBlockTheUndo(t *testing.T) {
	r := scene(t, fixture.Tree{"a": numbered("a", 30, "\n"), "b": "b\n"}, filewright.Options{})
	r.replace("b", "b", "B")
	r.replace("a", "a 1\n", "first\n")
	r.byHand("a", "first", "first, by hand")
	r.byHand("a", "a 20", "far away")
	r.replace("a", "first, by hand", "second")
	r.expectNet(everything, "M a -a 1 +second M b -b +B")
	if notes := r.net(everything).Files[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], "overlap") {
		t.Fatal(notes)
	}
	_, err := r.revert(filewright.RevertRequest{})
	clash, ok := errors.AsType[*filewright.Clash](err)
	if want := (filewright.Clash{Path: "a", Line: 2, Now: "first, by hand\n", After: "first\n", Before: "a 1\n"}); !ok || *clash != want {
		t.Fatalf("%v: %+v", err, clash)
	}
}

func TestHunksNameTheirChangesAndGoOneByOne(t *testing.T) {
	r := scene(t, fixture.Tree{"a": numbered("a", 40, "\n")}, filewright.Options{})
	first := r.replace("a", "a 30\n", "x\n")
	second := r.replace("a", "a 2\n", "y\nyy\n")
	third := r.replace("a", "x\n", "z\n")
	diff := r.net(everything)
	detail := r.detail(diff, 0)
	var behind []string
	for _, hunk := range detail.Hunks {
		for _, at := range hunk.Changes {
			behind = append(behind, detail.Changes[at].ID)
		}
	}
	if !slices.Equal(behind, []string{second, first, third}) {
		t.Fatal(behind)
	}

	r.byHand("a", "a 15\n", "")
	undo := r.made(r.revert(filewright.RevertRequest{Ref: detail.Hunks[0].Ref}))
	r.expectNet(everything, "M a -a 30 +z")
	for _, stale := range []string{detail.Hunks[0].Ref, diff.Files[0].Ref, diff.Ref, "nonsense"} {
		_, err := r.revert(filewright.RevertRequest{Ref: stale})
		expectCode(t, err, filewright.CodeStale, "moved on")
	}
	r.made(r.revert(filewright.RevertRequest{Ref: detail.Hunks[1].Ref}))
	fixture.Expect(t, r.dir, fixture.Tree{"a": strings.Replace(r.start["a"], "a 15\n", "", 1)})
	if r.undoneBy(first) == "" || r.undoneBy(second) == "" {
		t.Fatal("the changes do not count as undone")
	}

	r.made(r.w.Undo(t.Context(), filewright.UndoRequest{ID: undo}))
	r.expectNet(everything, "M a -a 2 +y +yy")
	if r.undoneBy(second) != "" {
		t.Fatal("a change that is back counts as undone")
	}
}

func TestAnUndoOfSeveralTurnsShowsInEach(t *testing.T) {
	r := scene(t, fixture.Tree{"a": numbered("a", 40, "\n")}, filewright.Options{})
	r.replace("a", "a 1\n", "one\n")
	r.replace("a", "a 20\n", "only first\n")
	r.turn++
	r.replace("a", "one\n", "two\n")
	r.replace("a", "a 30\n", "only second\n")
	group := r.conversation()
	whole, second, first := filewright.Selection{Group: group.Key}, filewright.Selection{Group: group.Turns[0].Key}, filewright.Selection{Group: group.Turns[1].Key}
	for _, ref := range []string{"", r.detail(r.net(whole), 0).Hunks[0].Ref} {
		undo := r.made(r.revert(filewright.RevertRequest{Selection: whole, Ref: ref}))
		if ref == "" {
			r.expectNet(first, "")
			r.expectNet(second, "")
		} else {
			r.expectNet(second, "M a -a 30 +only second")
			r.expectNet(first, "M a -a 20 +only first")
		}
		r.made(r.w.Undo(t.Context(), filewright.UndoRequest{ID: undo}))
		r.expectNet(first, "M a -a 1 +one -a 20 +only first")
		r.expectNet(second, "M a -one +two -a 30 +only second")
	}
	r.made(r.revert(filewright.RevertRequest{Selection: second}))
	r.expectNet(whole, "M a -a 1 +one -a 20 +only first")
	if group := r.conversation(); group.Changes != 4 || group.Undone != 2 || group.Turns[0].Undone != 2 {
		t.Fatalf("%+v", group)
	}
}

func TestOneFilesPartIsUndoneAndThenTheRest(t *testing.T) {
	r := scene(t, fixture.Tree{"a": "a\n", "old/x": "x\n"}, filewright.Options{})
	earlier := r.replace("a", "a", "A")
	id := r.shell(fixture.Tree{"a": "AA\n", "new/deep/n": "n\n"}, "old")
	for _, path := range []string{"new/deep/n", "old/x"} {
		part, err := r.revert(filewright.RevertRequest{Selection: filewright.Selection{IDs: []string{id}, Paths: []string{path}}})
		if err != nil || !part.Partial || r.undoneBy(id) != "" {
			t.Fatalf("%+v, %v", part, err)
		}
	}
	fixture.Expect(t, r.dir, fixture.Tree{"a": "AA\n", "old/x": "x\n"})
	r.expectNet(everything, "M a -a +AA")
	last := r.made(r.revert(filewright.RevertRequest{Selection: filewright.Selection{IDs: []string{id}, Paths: []string{"a"}}}))
	if r.undoneBy(id) != last {
		t.Fatal("the change does not count as undone")
	}
	if undo, err := r.w.Undo(t.Context(), filewright.UndoRequest{Anyone: true}); err != nil || undo.Undoes != earlier {
		t.Fatalf("%+v, %v", undo, err)
	}
}

func TestWhatAPersonDoesInAMovedFolderOrToACopyIsLeftOut(t *testing.T) {
	r := scene(t, fixture.Tree{"d/a": "a\n", "d/b": "b\n"}, filewright.Options{})
	r.made(r.w.Move(r.ctx(), filewright.TransferRequest{Source: "d", Destination: "e"}))
	r.command("", func(at func(string) string) { fixture.Must(t, os.Rename(at("e"), at("f"))) })
	copied := r.made(r.w.Copy(r.ctx(), filewright.TransferRequest{Source: "f/a", Destination: "c"}))
	fixture.Tree{"f/mine": "mine\n", "f/a": "a\nmine\n", "c": "mine\n"}.Write(t, r.dir)
	r.expectNet(everything, "A c +a R d/a>f/a R d/b>f/b")
	_, err := r.revert(filewright.RevertRequest{})
	expectCode(t, err, filewright.CodeStale, "c has been changed", copied)
	fixture.Must(t, os.Remove(filepath.Join(r.dir, "c")))
	r.made(r.revert(filewright.RevertRequest{}))
	fixture.Expect(t, r.dir, fixture.Tree{"d/a": "a\nmine\n", "d/b": "b\n", "f/mine": "mine\n"})
}

// A record does not list what an ignored folder holds, just as those of the first release list nothing.
func TestAMovedFolderWhoseRecordListsNothing(t *testing.T) {
	r := scene(t, fixture.Tree{".gitignore": "deps/\n", "d/a": "a\n", "d/b": "b\n", "d/deps/x": "x\n"}, filewright.Options{})
	r.command("", func(at func(string) string) { fixture.Must(t, os.Rename(at("d"), at("e"))) })
	r.replace("e/a", "a", "A")
	r.made(r.w.Delete(r.ctx(), filewright.DeleteRequest{Path: "e/b"}))
	r.expectNet(everything, "D d/b -b R d/a>e/a -a +A R d/deps/x>e/deps/x")
	expectPatchLeads(t, patchOf(t, r.w, everything), r.start, asGitSees(t, r.dir))
	r.made(r.revert(filewright.RevertRequest{}))
	fixture.Expect(t, r.dir, r.start)
	r.expectNet(everything, "")
}

func TestSecretsAreRestoredAndNeverShown(t *testing.T) {
	start := fixture.Tree{".env": "TOKEN=hush\n", "key.pem": "hush\n", "hidden/x": "hush\n", "a": "a\n"}
	r := scene(t, start, filewright.Options{StateDir: fixture.Dir(t, nil)})
	r.shell(fixture.Tree{".env": "TOKEN=hush2\n", "id_rsa": "hush hush\n", "a": "b\n"}, "key.pem")
	r.shell(fixture.Tree{".env": "TOKEN=hush3\n"})
	end := fixture.Read(t, r.dir)
	r.expectNet(everything, "M .env M a -a +b A id_rsa D key.pem")
	diff := r.net(everything)
	shown := patchOf(t, r.w, everything) + fmt.Sprint(diff.Files)
	for i := range diff.Files {
		shown += fmt.Sprint(r.detail(diff, i))
	}
	undo, err := r.revert(filewright.RevertRequest{})
	fixture.Must(t, err)
	fixture.Expect(t, r.dir, start)
	redo, err := r.w.Undo(t.Context(), filewright.UndoRequest{ID: undo.ID})
	fixture.Must(t, err)
	fixture.Expect(t, r.dir, end)
	r.byHand(".env", "3", "4")
	_, err = r.revert(filewright.RevertRequest{})
	expectCode(t, err, filewright.CodeStale, "may hold secrets")
	if shown += fmt.Sprint(undo, redo, err); strings.Contains(shown, "hush") {
		t.Fatal(shown)
	}
}

func TestDeniedPathsAreNeitherShownNorUndone(t *testing.T) {
	options := filewright.Options{StateDir: fixture.Dir(t, nil)}
	r := scene(t, fixture.Tree{"hidden/x": "hush\n", "a": "a\n"}, options)
	r.shell(fixture.Tree{"hidden/x": "hush2\n", "a": "b\n"})
	options.Deny = []string{"hidden"}
	r.w = open(t, r.dir, options)
	r.expectNet(everything, "M a -a +b")
	_, err := r.revert(filewright.RevertRequest{})
	expectCode(t, err, filewright.CodeDenied)
	r.made(r.revert(filewright.RevertRequest{Selection: filewright.Selection{Paths: []string{"a"}}}))
	fixture.Expect(t, r.dir, fixture.Tree{"hidden/x": "hush2\n", "a": "a\n"})
}

func TestUnconfirmedChangesAreTakenOnlyByName(t *testing.T) {
	r := scene(t, fixture.Tree{"a": "a\n", "b": "b\n"}, filewright.Options{})
	edit := r.replace("a", "a", "A")
	fixture.Must(t, r.w.BeginCommand(r.ctx(), filewright.Command{ID: "lost"}))
	r.byHand("b", "b", "B")
	mark := r.w.HistoryMark()
	fixture.Must(t, r.w.EndTurn(r.ctx()))
	page, err := r.w.History(t.Context(), filewright.HistoryRequest{})
	fixture.Must(t, err)
	lost := page.Records[0].ID
	if r.w.HistoryMark() == mark || r.conversation().Unconfirmed != 1 || !strings.Contains(strings.Join(r.net(everything).Notes, ""), lost) {
		t.Fatal("nothing tells of the unconfirmed change")
	}
	r.expectNet(everything, "M a -a +A")
	_, err = r.w.Undo(t.Context(), filewright.UndoRequest{Anyone: true})
	expectCode(t, err, filewright.CodeAmbiguous, lost)

	r.made(r.w.Undo(t.Context(), filewright.UndoRequest{ID: r.replace("a", "A", "AA")}))
	if undo, err := r.w.Undo(t.Context(), filewright.UndoRequest{Anyone: true}); err != nil || undo.Undoes != edit {
		t.Fatalf("%+v, %v", undo, err)
	}
	_, err = r.revert(filewright.RevertRequest{})
	expectCode(t, err, filewright.CodeNotFound, lost)
	r.made(r.revert(filewright.RevertRequest{Selection: filewright.Selection{IDs: []string{lost}}}))
	fixture.Expect(t, r.dir, r.start)
	r.expectNet(everything, "")
}

func TestRemarksAreRepeatedAndCannotBeUndone(t *testing.T) {
	r := scene(t, fixture.Tree{".gitignore": "deps/\nout/\n", "deps/x": "x", "out/x": "x", "a": "a\n"}, filewright.Options{})
	r.shell(fixture.Tree{"a": "b\n"}, "out")
	onlyRemarks := r.shell(nil, "deps")
	_, err := r.w.Undo(t.Context(), filewright.UndoRequest{ID: onlyRemarks})
	expectCode(t, err, filewright.CodeNotFound, "nothing of it can be undone", "Removed, and not recorded: deps")
	undo, err := r.w.Undo(t.Context(), filewright.UndoRequest{Anyone: true})
	if err != nil || !strings.Contains(strings.Join(undo.Notes, ""), "not recorded: out") {
		t.Fatalf("%+v, %v", undo, err)
	}
}

func TestAnyUniquePartOfAnIDWillDo(t *testing.T) {
	options := filewright.Options{StateDir: fixture.Dir(t, nil)}
	elsewhere := scene(t, fixture.Tree{"a": "a\n"}, options)
	foreign := elsewhere.replace("a", "a", "b")
	r := scene(t, fixture.Tree{"a": "a\n"}, options)
	first := r.replace("a", "a", "b")
	r.expectNet(filewright.Selection{From: first[:2]}, "M a -a +b")
	second := r.replace("a", "b", "c")
	_, err := r.w.Undo(t.Context(), filewright.UndoRequest{ID: first[:2]})
	expectCode(t, err, filewright.CodeAmbiguous, first, second)
	for _, unknown := range []string{foreign, foreign[1:], "../x"} {
		_, err = r.w.NetDiff(t.Context(), filewright.Selection{IDs: []string{unknown}})
		expectCode(t, err, filewright.CodeNotFound)
	}
	if undo, err := r.w.Undo(t.Context(), filewright.UndoRequest{ID: strings.ToUpper(second[3:])}); err != nil || undo.Undoes != second {
		t.Fatalf("%+v, %v", undo, err)
	}
	r.expectNet(filewright.Selection{IDs: []string{second}}, "")
	r.expectNet(filewright.Selection{IDs: []string{second}, AsMade: true}, "M a -b +c")
}

func TestOwnLeavesTheChangesOfOthers(t *testing.T) {
	options := filewright.Options{StateDir: fixture.Dir(t, nil)}
	r := scene(t, fixture.Tree{"a": "a\n", "b": "b\n", "c": "c\n"}, options)
	other := open(t, r.dir, options)
	as := func(origin filewright.Origin) context.Context { return filewright.WithOrigin(t.Context(), origin) }
	r.replace("a", "a", "A")
	byShell := r.made(other.Edit(as(filewright.Origin{Client: "shell"}), replacing("b", "b", "B")))
	r.made(other.Edit(r.ctx(), replacing("c", "c", "C")))
	undo, err := r.w.Revert(r.ctx(), filewright.RevertRequest{Selection: filewright.Selection{From: "start", Own: true}})
	if err != nil || !strings.Contains(strings.Join(undo.Notes, ""), byShell) {
		t.Fatalf("%+v, %v", undo, err)
	}
	fixture.Expect(t, r.dir, fixture.Tree{"a": "a\n", "b": "B\n", "c": "c\n"})
}

func TestAGroupOfMovesNeedsOnlyTheRightToMove(t *testing.T) {
	options := filewright.Options{StateDir: fixture.Dir(t, nil)}
	r := scene(t, fixture.Tree{"d/a": "a\n", "d/.env": "hush\n", "b": "b\n"}, options)
	r.made(r.w.Move(r.ctx(), filewright.TransferRequest{Source: "d", Destination: "n/e"}))
	r.made(r.w.Move(r.ctx(), filewright.TransferRequest{Source: "b", Destination: "n/b"}))
	options.AllowMove = true
	r.w = open(t, r.dir, options)
	r.made(r.revert(filewright.RevertRequest{}))
	fixture.Expect(t, r.dir, r.start)
}

func TestEditsThatWentWithADeletedFileAreSaid(t *testing.T) {
	r := scene(t, fixture.Tree{"old": "1\n2\n", "plain": "1\n"}, filewright.Options{})
	r.shell(fixture.Tree{"old": "1\n2\n3\n", "made": "1\n", "plain": "2\n"})
	r.byHand("old", "1", "mine")
	r.byHand("made", "1", "mine")
	r.shell(nil, "old", "made", "plain")
	r.expectNet(everything, "D old -1 -2 D plain -1")
	notes := r.net(everything).Notes
	if len(notes) != 2 || !strings.HasPrefix(notes[0], "made was deleted with edits by others") || !strings.HasPrefix(notes[1], "old was") {
		t.Fatalf("%q", notes)
	}
}
