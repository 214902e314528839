//go:build unix

package filewright_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// game makes random changes among so few names that they keep colliding.
type game struct {
	*rand.Rand
	t     *testing.T
	dir   string
	w     *filewright.Workspace
	turns int
}

func newGame(t *testing.T, seed uint64) *game {
	g := &game{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, dir: memoryDir(t)}
	fixture.Tree{"a/a": fiveLines, "a/b/c": "c\r\n" + fiveLines, "a/c": "-> b/c", "b": fiveLines + "b", "c/a/": "", "c/b": "-> gone"}.Write(t, g.dir)
	for name, mode := range map[string]os.FileMode{"a/a": 0o755, "a/b": 0o710, "b": 0o600, "c/a": 0o777 | os.ModeSticky} {
		fixture.Must(t, os.Chmod(g.dir+"/"+name, mode))
	}
	g.w = open(t, g.dir, filewright.Options{StateDir: memoryDir(t)})
	return g
}

func (g *game) anyPath() string {
	name := ""
	for range 1 + g.IntN(3) {
		name = path.Join(name, string(rune('a'+g.IntN(3))))
	}
	return name
}

// existing returns an entry of the tree.
func (g *game) existing() string {
	names := slices.Sorted(maps.Keys(fixture.Modes(g.t, g.dir)))
	if len(names) == 0 {
		return "a"
	}
	return names[g.IntN(len(names))]
}

func (g *game) action() action {
	g.turns++
	from, to, other, line := g.existing(), g.anyPath(), g.existing(), fmt.Sprintf("turn %d\n", g.turns)
	word := strings.Fields(fiveLines)[g.IntN(5)]
	actions := []action{
		writing(to, line+fiveLines), editing(word, word+" edited", from), editing(word, line+word, from, other), makingDir(to), deleting(from),
		moving(from, to), moving(from, other), copying(from, to), copying(from, other),
		patching(v4a("*** Update File: "+from, "*** Move to: "+to)),
		patching(v4a("*** Update File: "+from, "*** Move to: x", "*** Update File: "+other, "*** Move to: "+from, "*** Update File: x", "*** Move to: "+other)),
		patching(v4a("*** Delete File: "+from, "*** Add File: "+from+"/a", "+"+word)),
		func(w *filewright.Workspace) (*filewright.Change, error) {
			return w.Write(g.t.Context(), filewright.WriteRequest{Path: from, IfExists: filewright.IfExistsAppend, Executable: new(g.turns%2 == 0)})
		},
	}
	return actions[g.IntN(len(actions))]
}

// play runs an action, at times as if each folder were a device. It returns the change's ID, or "" once
// it has checked that nothing changed.
func (g *game) play(act action) (id string, err error) {
	g.t.Helper()
	before, crossing := treeWithModes(g.t, g.dir), g.IntN(3) == 0
	var change *filewright.Change
	intercepting(func(_ int, op, path string) error {
		// Once something is staged, a rename may be that entry's and not the move's.
		switch {
		case !strings.HasPrefix(path, g.dir):
		case op == "create" || op == "mkdir" || op == "symlink":
			crossing = false
		case crossing && op == "rename" && !strings.Contains(path, ".filewright-tmp"):
			crossing = false
			return syscall.EXDEV
		}
		return nil
	}, func() { change, err = act(g.w) })
	if code := filewright.CodeOf(err); code == filewright.CodeIO || code == filewright.CodeBusy {
		g.t.Fatal(err)
	}
	if err != nil || change.ID == "" {
		expectTreeWithModes(g.t, g.dir, before)
		return "", err
	}
	return change.ID, nil
}

func eachGame(t *testing.T, run func(t *testing.T, g *game)) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { run(t, newGame(t, seed)) })
	}
}

// The model is the stack of the trees that undoing must pass through.
func TestRandomChangesAreUndoneExactly(t *testing.T) {
	eachGame(t, func(t *testing.T, g *game) {
		var stack []fixture.Tree
		undo := func() {
			now := treeWithModes(t, g.dir)
			id, err := g.play(undoing(""))
			fixture.Must(t, err)
			expectTreeWithModes(t, g.dir, stack[len(stack)-1])
			if g.IntN(4) > 0 {
				stack = stack[:len(stack)-1]
				return
			}
			_, err = g.play(undoing(id))
			fixture.Must(t, err)
			expectTreeWithModes(t, g.dir, now)
		}
		for range 60 {
			before := treeWithModes(t, g.dir)
			if len(stack) > 0 && g.IntN(6) == 0 {
				undo()
			} else if id, _ := g.play(g.action()); id != "" {
				stack = append(stack, before)
			}
		}
		for len(stack) > 0 {
			undo()
		}
		undoing("").refused(t, g.w, filewright.CodeNotFound)
	})
}

// Changes are undone in any order, after a person has written to the files. Whatever undo then does,
// each line of theirs is still somewhere.
func TestRandomUndosKeepOutsideEdits(t *testing.T) {
	eachGame(t, func(t *testing.T, g *game) {
		var ids, lines []string
		for range 30 {
			if id, _ := g.play(g.action()); id != "" {
				ids = append(ids, id)
			}
		}
		for turn := range 30 {
			name, line := g.dir+"/"+g.anyPath(), fmt.Sprintf("outside %d.\n", turn)
			if info, err := os.Lstat(name); turn%3 == 0 && (err != nil || info.Mode().IsRegular()) {
				old, _ := os.ReadFile(name) // a missing file is made
				if os.WriteFile(name, append(old, line...), 0o644) == nil {
					lines = append(lines, line)
				}
			}
			_, _ = g.play(undoing(ids[max(len(ids)-1-turn/2-g.IntN(3), 0)]))
			for _, line := range lines {
				if len(holders(t, g.dir, line)) == 0 {
					t.Fatalf("%q is lost", line)
				}
			}
		}
	})
}

// Changes that race each other must still form one sequence, which the history gives in its order.
func TestRacingChangesAreUndoneExactly(t *testing.T) {
	eachGame(t, func(t *testing.T, g *game) {
		start := treeWithModes(t, g.dir)
		for range 10 {
			var racing sync.WaitGroup
			for _, act := range []action{g.action(), g.action(), g.action(), g.action(), g.action(), g.action()} {
				racing.Go(func() {
					if _, err := act(g.w); filewright.CodeOf(err) == filewright.CodeIO || filewright.CodeOf(err) == filewright.CodeBusy {
						t.Error(err)
					}
				})
			}
			racing.Wait()
		}
		for _, record := range allRecords(t, g.w) {
			undoing(record.ID).must(t, g.w)
		}
		expectTreeWithModes(t, g.dir, start)
	})
}
