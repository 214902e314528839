package filewright_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

var netSeeds = flag.Uint64("net-seeds", 6, "how many seeded runs each test of the net diff makes")

// run is a seeded series of changes by one conversation: our own tools, recorded commands, and undos of every kind.
type run struct {
	t     *testing.T
	rng   *rand.Rand
	dir   string
	w     *filewright.Workspace
	start fixture.Tree
	ids   []string
	turn  int
	story []string
}

func numbered(prefix string, lines int, ending string) string {
	var out strings.Builder
	for i := range lines {
		fmt.Fprintf(&out, "%s %d%s", prefix, i, ending)
	}
	return out.String()
}

func utf16LE(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func eachRun(t *testing.T, start fixture.Tree, play func(r *run)) {
	for seed := range *netSeeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			dir := fixture.Dir(t, start)
			r := &run{t: t, rng: rand.New(rand.NewPCG(seed, 16)), dir: dir, w: open(t, dir, filewright.Options{}), start: start}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(strings.Join(r.story, "\n"))
				}
			})
			play(r)
		})
	}
}

func mixedTree() fixture.Tree {
	return fixture.Tree{
		"a": numbered("a", 40, "\n"), "b c": numbered("b", 30, "\r\n") + "no end", "d/a": "\xef\xbb\xbf" + numbered("bom", 30, "\n"),
		"d/e/b": numbered("caf\xe9", 30, "\n"), "d/e/empty": "", "wide": utf16LE(numbered("w", 30, "\r\n")), "bin": "\x00\x01\x02binary\xff",
		"same": strings.Repeat("}\n\n", 15),
	}
}

func (r *run) ctx() context.Context {
	return filewright.WithOrigin(r.t.Context(), filewright.Origin{Client: "test", Conversation: "c", Turn: strconv.Itoa(r.turn)})
}

func pickOne[T any](r *run, items []T) T { return items[r.rng.IntN(len(items))] }

func (r *run) name() string {
	return pickOne(r, []string{"a", "b c", "d", "d/a", "d/e", "d/e/b", "d/e/empty", "n", "n/a", "n/e/b", "wide", "bin", "same", "ü"})
}

func (r *run) files() (names []string) {
	for name, content := range fixture.Read(r.t, r.dir) {
		if !strings.HasSuffix(name, "/") && !strings.HasPrefix(content, fixture.LinkTo) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return append(names, "missing")
}

// changedLines returns content with a line replaced, added or removed. It keeps to whole lines of bytes, so it may spoil UTF-16.
func (r *run) changedLines(content, mark string) string {
	lines := strings.SplitAfter(content, "\n")
	at := r.rng.IntN(len(lines))
	line := pickOne(r, []string{fmt.Sprintf("%s %d\n", mark, len(r.story)), "}\n"})
	switch r.rng.IntN(3) {
	case 0:
		lines[at] = line
	case 1:
		lines = slices.Insert(lines, at, line)
	default:
		lines = slices.Delete(lines, at, at+1)
	}
	return strings.Join(lines, "")
}

func (r *run) note(what string, change *filewright.Change, err error) {
	if err == nil && change != nil && change.ID != "" {
		r.ids = append(r.ids, change.ID)
		r.story = append(r.story, change.ID+" "+what)
	} else if code := filewright.CodeOf(err); code == filewright.CodeBusy || code == filewright.CodeIO {
		r.t.Fatalf("%s: %v", what, err)
	}
}

// command records what work does to the files. Its failures are part of the game.
func (r *run) command(what string, work func(at func(string) string)) {
	command := filewright.Command{ID: strconv.Itoa(len(r.story))}
	fixture.Must(r.t, r.w.BeginCommand(r.ctx(), command))
	work(func(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) })
	observed, err := r.w.EndCommand(r.ctx(), command)
	fixture.Must(r.t, err)
	for _, id := range observed.IDs {
		r.note("command "+what, &filewright.Change{ID: id}, nil)
	}
}

func (r *run) edit(name string) {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	changed := r.changedLines(string(content), "agent")
	if name == "wide" {
		change, err := r.w.Edit(r.ctx(), replacing(name, fmt.Sprintf("w %d\r\n", 10+r.rng.IntN(20)), "agent\r\n"))
		r.note("edit wide", change, err)
		return
	}
	r.command("edit "+name, func(at func(string) string) { _ = os.WriteFile(at(name), []byte(changed), 0o644) })
}

func (r *run) step() {
	var change *filewright.Change
	var err error
	a, b, file := r.name(), r.name(), pickOne(r, r.files())
	transfer := filewright.TransferRequest{Source: a, Destination: b, Overwrite: true}
	what := ""
	switch r.rng.IntN(16) {
	case 0:
		r.turn++
	case 1, 2, 3:
		r.edit(file)
	case 4:
		what = "write " + a
		change, err = r.w.Write(r.ctx(), filewright.WriteRequest{Path: a, Content: pickOne(r, []string{"", "x", numbered("new", 9, "\n")})})
	case 5, 6:
		what = "move " + a + " to " + b
		change, err = r.w.Move(r.ctx(), transfer)
	case 7:
		what = "copy " + a + " to " + b
		change, err = r.w.Copy(r.ctx(), transfer)
	case 8:
		what = "delete " + a
		change, err = r.w.Delete(r.ctx(), filewright.DeleteRequest{Path: a, Recursive: true})
	case 9:
		r.command("mv "+a+" "+b, func(at func(string) string) { _ = os.Rename(at(a), at(b)) })
	case 10:
		if runtime.GOOS != "windows" {
			r.command("chmod "+file+", link "+a, func(at func(string) string) {
				_ = os.Chmod(at(file), pickOne(r, []os.FileMode{0o755, 0o644}))
				if r.rng.IntN(3) == 0 {
					_ = os.Remove(at(a))
					_ = os.Symlink(pickOne(r, []string{"nowhere", "elsewhere"}), at(a))
				}
			})
		}
	case 11, 12:
		id := pickOne(r, append(r.ids[max(len(r.ids)-4, 0):len(r.ids):len(r.ids)], "none"))
		what = "undo " + id
		change, err = r.w.Undo(pickOne(r, []context.Context{r.ctx(), r.t.Context()}), filewright.UndoRequest{ID: id})
	default:
		r.revertSome()
	}
	r.note(what, change, err)
}

// revertSome takes back a random part of a random selection, as a person on the review page would.
func (r *run) revertSome() {
	if len(r.ids) == 0 {
		return
	}
	conversation := r.conversation()
	req := filewright.RevertRequest{Selection: pickOne(r, []filewright.Selection{
		{From: pickOne(r, r.ids)}, {IDs: []string{pickOne(r, r.ids), pickOne(r, r.ids)}}, {Group: conversation.Key}, {Group: pickOne(r, conversation.Turns).Key},
	})}
	diff, err := r.w.NetDiff(r.t.Context(), req.Selection)
	fixture.Must(r.t, err)
	part := "all"
	if len(diff.Files) > 0 && r.rng.IntN(3) > 0 {
		at := r.rng.IntN(len(diff.Files))
		req.Ref, part = diff.Files[at].Ref, diff.Files[at].Path
		if hunks := r.detail(diff, at).Hunks; len(hunks) > 0 && r.rng.IntN(2) == 0 {
			req.Ref, part = pickOne(r, hunks).Ref, "a hunk of "+part
		}
	}
	change, err := r.revert(req)
	r.note(fmt.Sprintf("revert %s of %s%s%v", part, req.From, req.Group, req.IDs), change, err)
}

// revert also checks that a dry run has the same verdict, and that a refusal changes nothing.
func (r *run) revert(req filewright.RevertRequest) (*filewright.Change, error) {
	r.t.Helper()
	before := fixture.Read(r.t, r.dir)
	req.DryRun = true
	planned, dryErr := r.w.Revert(r.t.Context(), req)
	fixture.Expect(r.t, r.dir, before)
	req.DryRun = false
	change, err := r.w.Revert(r.t.Context(), req)
	if fmt.Sprint(err) != fmt.Sprint(dryErr) || err == nil && planned.Diff() != change.Diff() {
		r.t.Fatalf("the dry run says %v, and the real one %v", dryErr, err)
	}
	if err != nil {
		fixture.Expect(r.t, r.dir, before)
	}
	return change, err
}

func (r *run) conversation() filewright.Group {
	groups, err := r.w.Conversations(r.t.Context())
	fixture.Must(r.t, err)
	if len(groups) != 1 {
		r.t.Fatalf("there are %d conversations", len(groups))
	}
	return groups[0]
}

func (r *run) detail(diff *filewright.NetDiff, file int) *filewright.NetDetail {
	detail, err := diff.Detail(r.t.Context(), file)
	fixture.Must(r.t, err)
	return detail
}

func patchOf(t *testing.T, w *filewright.Workspace, selection filewright.Selection) string {
	t.Helper()
	diff, err := w.NetDiff(t.Context(), selection)
	fixture.Must(t, err)
	var patch strings.Builder
	_, err = diff.WritePatch(t.Context(), &patch)
	fixture.Must(t, err)
	return patch.String()
}

// asGitSees returns the files and links of a folder, with a mark on those that are executable.
func asGitSees(t *testing.T, dir string) fixture.Tree {
	tree := fixture.Tree{}
	for name, content := range fixture.Read(t, dir) {
		if info, _ := os.Lstat(filepath.Join(dir, name)); info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
			tree[name] = "executable: " + content
		} else if !info.IsDir() {
			tree[name] = content
		}
	}
	return tree
}

// expectPatchLeads checks with git that a patch leads from one tree to another.
func expectPatchLeads(t *testing.T, patch string, from, to fixture.Tree) {
	t.Helper()
	dir := fixture.Dir(t, nil)
	for name, content := range from {
		content, executable := strings.CutPrefix(content, "executable: ")
		fixture.Tree{name: content}.Write(t, dir)
		if executable {
			fixture.Must(t, os.Chmod(filepath.Join(dir, name), 0o755))
		}
	}
	if patch != "" {
		fixture.Git(t, dir, patch, "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	}
	if diff := asGitSees(t, dir).Diff(to); diff != "" {
		t.Fatalf("the patch leads elsewhere:\n%s\n%s", diff, patch)
	}
}

func TestGitAppliesTheNetDiffAndRevertTakesItBack(t *testing.T) {
	eachRun(t, mixedTree(), func(r *run) {
		t := r.t
		r.edit("a")
		for range 12 {
			r.step()
		}
		middle, middleModes, middleForGit, before := fixture.Read(t, r.dir), fixture.Modes(t, r.dir), asGitSees(t, r.dir), len(r.ids)
		for range 18 {
			r.step()
		}
		end, endForGit := fixture.Read(t, r.dir), asGitSees(t, r.dir)
		whole := filewright.Selection{Group: r.conversation().Key}
		expectPatchLeads(t, patchOf(t, r.w, whole), r.start, endForGit)
		if len(r.ids) == before {
			return
		}

		since := filewright.Selection{From: r.ids[before]}
		expectPatchLeads(t, patchOf(t, r.w, since), middleForGit, endForGit)
		undo, err := r.revert(filewright.RevertRequest{Selection: since})
		r.note("revert since "+since.From, undo, err)
		if filewright.CodeOf(err) != filewright.CodeNotFound {
			fixture.Must(t, err)
		}
		fixture.Expect(t, r.dir, middle)
		if diff := fixture.Modes(t, r.dir).Diff(middleModes); diff != "" {
			t.Fatal(diff)
		}
		expectPatchLeads(t, patchOf(t, r.w, whole), r.start, middleForGit)
		if err == nil {
			redo, err := r.w.Undo(t.Context(), filewright.UndoRequest{ID: undo.ID})
			fixture.Must(t, err)
			r.note("redo", redo, err)
			fixture.Expect(t, r.dir, end)
			expectPatchLeads(t, patchOf(t, r.w, whole), r.start, endForGit)
		}

		// Whatever can be taken back of a turn leaves its diff, and leaves the conversation's diff true.
		turn := filewright.Selection{Group: pickOne(r, r.conversation().Turns).Key}
		undo, err = r.revert(filewright.RevertRequest{Selection: turn})
		r.note("revert the turn "+turn.Group, undo, err)
		if patch := patchOf(t, r.w, turn); err == nil && patch != "" {
			t.Fatalf("this is left of the turn:\n%s", patch)
		}
		expectPatchLeads(t, patchOf(t, r.w, whole), r.start, asGitSees(t, r.dir))

		if _, err := r.revert(filewright.RevertRequest{Selection: whole}); filewright.CodeOf(err) != filewright.CodeNotFound {
			fixture.Must(t, err)
		}
		fixture.Expect(t, r.dir, r.start)
		if patch := patchOf(t, r.w, whole); patch != "" {
			t.Fatalf("this is left:\n%s", patch)
		}
		if group := r.conversation(); group.Undone == 0 {
			t.Fatalf("nothing counts as undone: %+v", group)
		}
	})
}

func TestRevertingHunksInAnyOrderEndsAtTheStart(t *testing.T) {
	eachRun(t, mixedTree(), func(r *run) {
		for range 10 {
			r.edit(pickOne(r, []string{"a", "a", "b c", "d/a", "d/e/b", "wide", "same"}))
			r.step()
		}
		whole := filewright.Selection{Group: r.conversation().Key}
		for refused := 0; ; {
			diff, err := r.w.NetDiff(r.t.Context(), whole)
			fixture.Must(r.t, err)
			if len(diff.Files) == 0 {
				break
			}
			at := r.rng.IntN(len(diff.Files))
			ref, hunks := diff.Files[at].Ref, r.detail(diff, at).Hunks
			if len(hunks) > 0 && refused < 20 {
				ref = pickOne(r, hunks).Ref
			}
			// A file cannot go back while another has its old place, and two that have swapped places only together.
			if refused > 40 {
				ref = diff.Ref
			}
			change, err := r.revert(filewright.RevertRequest{Selection: whole, Ref: ref})
			r.note(fmt.Sprintf("revert %s, of %d hunks", diff.Files[at].Path, len(hunks)), change, err)
			if err != nil && (diff.Files[at].Action == filewright.ActionModified && len(diff.Files[at].Notes) == 0 || ref == diff.Ref) {
				r.t.Fatal(diff.Files[at].Path, err)
			}
			if err != nil {
				refused++
				continue
			}
			_, err = r.w.Revert(r.t.Context(), filewright.RevertRequest{Selection: whole, Ref: ref})
			expectCode(r.t, err, filewright.CodeStale, "moved on")
		}
		expectPatchLeads(r.t, "", r.start, asGitSees(r.t, r.dir))
	})
}

func TestAPersonsEditsAreLeftOutAndKept(t *testing.T) {
	start := fixture.Tree{"a": numbered("a", 60, "\n"), "d/b": numbered("b", 60, "\r\n")}
	eachRun(t, start, func(r *run) {
		t, byPerson := r.t, 0
		// What a person does before a file's first change is part of its start, so each gets one first.
		for i := range 16 {
			name := r.files()[i%2]
			content, err := os.ReadFile(filepath.Join(r.dir, name))
			fixture.Must(t, err)
			lines := strings.SplitAfter(string(content), "\n")
			at := r.rng.IntN(len(lines) - 1)
			switch {
			case i >= 2 && r.rng.IntN(3) == 0:
				byPerson++
				fixture.Tree{name: strings.Join(slices.Insert(lines, at, fmt.Sprintf("person %d\n", i)), "")}.Write(t, r.dir)
			case i >= 2 && r.rng.IntN(6) == 0:
				change, err := r.w.Move(r.ctx(), filewright.TransferRequest{Source: name, Destination: name + "x"})
				r.note("move "+name, change, err)
			case !strings.HasPrefix(lines[at], "person"):
				lines[at] = fmt.Sprintf("agent %d\n", i)
				change, err := r.w.Write(r.ctx(), filewright.WriteRequest{Path: name, Content: strings.Join(lines, ""), Raw: true})
				r.note("write "+name, change, err)
			}
		}
		// without drops the lines that start with a word, and counts them.
		without := func(word string) (tree fixture.Tree, count int) {
			tree = fixture.Read(t, r.dir)
			for name, content := range tree {
				lines := strings.SplitAfter(content, "\n")
				kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(line, word) })
				tree[name], count = strings.Join(kept, ""), count+len(lines)-len(kept)
			}
			return tree, count
		}
		diff, err := r.w.NetDiff(t.Context(), filewright.Selection{})
		fixture.Must(t, err)
		overlaps := slices.ContainsFunc(diff.Files, func(f filewright.NetFile) bool { return strings.Contains(strings.Join(f.Notes, ""), "overlap") })
		if agents, _ := without("person"); !overlaps {
			expectPatchLeads(t, patchOf(t, r.w, filewright.Selection{}), start, agents)
		}
		if _, err := r.revert(filewright.RevertRequest{}); err != nil {
			expectCode(t, err, filewright.CodeStale)
			return
		}
		if rest, kept := without("person"); kept != byPerson || rest.Diff(start) != "" {
			t.Fatalf("%d of the person's %d lines are kept:\n%s", kept, byPerson, rest.Diff(start))
		}
	})
}
