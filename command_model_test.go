//go:build unix

package filewright_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// shift is a game in which an agent uses its shell and our tools, a person edits, and hooks die.
//
// The agent has the tree of a game to itself, below "agent". The person has "mine". In "both" each has
// lines of their own. So what must be left once the agent's work is undone is known exactly.
type shift struct {
	*game
	desk    *desk
	options filewright.Options
	// want is the starting tree with the person's edits.
	want fixture.Tree
}

const sharedFile = "person 0\n1\n2\n3\nagent 0\n"

func newShift(t *testing.T, seed uint64) *shift {
	s := &shift{options: filewright.Options{Watch: seed%2 == 1}}
	s.desk = newDesk(t, fixture.Tree{
		"agent/a/a": fiveLines, "agent/a/b/c": "c\r\n" + fiveLines, "agent/a/c": "-> b/c", "agent/b": fiveLines + "b", "agent/c/a/": "",
		"both": sharedFile, "mine/0": "",
	}, s.options)
	s.options.StateDir = s.desk.state
	s.game = &game{Rand: rand.New(rand.NewPCG(seed, 15)), t: t, dir: s.desk.dir + "/agent"}
	s.w = open(t, s.dir, filewright.Options{StateDir: s.desk.state})
	s.want = treeWithModes(t, s.desk.dir)
	return s
}

func (s *shift) rewrite(line int, content string) {
	path := s.desk.dir + "/both"
	old, err := os.ReadFile(path)
	fixture.Must(s.t, err)
	lines := strings.SplitAfter(string(old), "\n")
	lines[line] = content
	fixture.Must(s.t, os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644))
}

func (s *shift) personEdits() {
	s.turns++
	before := treeWithModes(s.t, s.desk.dir)
	line := fmt.Sprintf("person %d\n", s.turns)
	if s.IntN(2) == 0 {
		s.rewrite(0, line)
		s.want["both"] = line + sharedFile[strings.IndexByte(sharedFile, '\n')+1:]
		return
	}
	fixture.Must(s.t, os.WriteFile(fmt.Sprint(s.desk.dir, "/mine/", s.IntN(3)), []byte(line), 0o644))
	for name, now := range treeWithModes(s.t, s.desk.dir) {
		if before[name] != now {
			s.want[name] = now
		}
	}
}

// shellActs does one thing that a command might. Most fail among these few names, and then change nothing.
func (s *shift) shellActs() {
	s.turns++
	from, to := filepath.Join(s.dir, s.existing()), filepath.Join(s.dir, s.anyPath())
	if resolved, err := filepath.EvalSymlinks(filepath.Dir(to)); err == nil && !strings.HasPrefix(resolved+"/", s.dir+"/") {
		return
	}
	info, err := os.Lstat(from)
	isFile := err == nil && info.Mode().IsRegular()
	switch choice := s.IntN(9); {
	case choice == 0:
		_ = os.RemoveAll(from)
	case choice <= 2:
		_ = os.Rename(from, to)
	case choice == 3:
		_ = os.MkdirAll(to, 0o750)
	case choice == 4:
		_ = os.Symlink("nowhere", to)
	case choice == 5 && err == nil && info.Mode()&os.ModeSymlink == 0:
		_ = os.Chmod(from, info.Mode()^0o011)
	case choice == 6 && isFile:
		_ = os.WriteFile(from, fmt.Appendf(nil, "%s%d", fiveLines, s.turns%10), 0o644) // mostly the size that it had
	case choice == 7:
		s.rewrite(4, fmt.Sprintf("agent %d\n", s.turns))
	default:
		if file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			fmt.Fprintf(file, "%s%d", fiveLines, s.turns%10)
			file.Close()
		}
	}
}

func (s *shift) toolActs() {
	if _, err := s.action()(s.w); filewright.CodeOf(err) == filewright.CodeIO {
		s.t.Fatal(err)
	}
}

// mayDie runs a hook. At times every write fails from some call on, as if it were killed there, and the
// hook is then run again.
func (s *shift) mayDie(hook func() error) {
	if s.IntN(3) == 0 {
		var err error
		intercepting(fromCall(1+s.IntN(8), diskFails), func() { err = hook() })
		if err == nil {
			return
		}
	}
	fixture.Must(s.t, hook())
}

// commandsRun runs one command, or several that overlap.
func (s *shift) commandsRun() {
	var running []job
	for first := true; first || len(running) > 0; first = false {
		switch choice := s.IntN(8); {
		case first || choice == 0 && len(running) < 3:
			s.turns++
			j := job{id: fmt.Sprint(s.turns), conversation: fmt.Sprint(s.IntN(2))}
			s.mayDie(func() error { return s.desk.w.BeginCommand(s.desk.contextOf(j), filewright.Command{ID: j.id}) })
			running = append(running, j)
		case choice <= 2:
			at := s.IntN(len(running))
			s.mayDie(func() error {
				_, err := s.desk.w.EndCommand(s.desk.contextOf(running[at]), filewright.Command{ID: running[at].id})
				return err
			})
			running = slices.Delete(running, at, at+1)
		case choice == 3:
			s.toolActs()
		default:
			s.shellActs()
		}
	}
}

// undoAll takes back all of the agent's changes, as one or else one by one, and reports whether it could.
func (s *shift) undoAll(asOne bool) bool {
	undos := []action{func(w *filewright.Workspace) (*filewright.Change, error) {
		return w.Revert(s.t.Context(), filewright.RevertRequest{})
	}}
	if !asOne {
		undos = nil
		for _, record := range allRecords(s.t, s.desk.w) {
			undos = append(undos, undoing(record.ID))
		}
	}
	for _, undo := range undos {
		before := treeWithModes(s.t, s.desk.dir)
		_, err := undo(s.desk.w)
		if err == nil {
			continue
		}
		s.t.Log(err, "\n", strings.Join(s.desk.log(), "\n"))
		if code := filewright.CodeOf(err); code != filewright.CodeStale && code != filewright.CodeExists {
			s.t.Fatal(err)
		}
		expectTreeWithModes(s.t, s.desk.dir, before)
		return false
	}
	return true
}

func TestUndoingTheAgentLeavesJustThePersonsWork(t *testing.T) {
	seeds, refusals := seedsFromEnv(32), 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newShift(t, seed)
			for range 25 {
				[]func(){s.personEdits, s.toolActs, s.commandsRun, s.commandsRun}[s.IntN(4)]()
			}
			if log := strings.Join(s.desk.log(), "\n"); strings.Contains(log, "?") {
				t.Fatalf("each command has ended, and yet a change is unconfirmed:\n%s", log)
			}
			if !s.undoAll(seed%4 < 2) {
				refusals++
			} else if diff := treeWithModes(t, s.desk.dir).Diff(s.want); diff != "" {
				t.Fatalf("%s\n%s", diff, strings.Join(s.desk.log(), "\n"))
			}
		})
	}
	// The person never gets in the agent's way here, so a refusal is a shortcoming, although a safe one.
	if refusals > seeds/10 {
		t.Errorf("%d of %d games end in a refusal", refusals, seeds)
	}
}

// Our tools write while hooks scan. Each file is then in the history exactly once, as the work of whoever wrote it.
func TestChangesThatRaceWithAScanAreRecordedOnce(t *testing.T) {
	atEachDesk(t, nil, filewright.Options{}, func(d *desk) {
		var racing sync.WaitGroup
		const files = 40
		racing.Go(func() {
			for n := range files {
				if _, err := writing(fmt.Sprint("tool", n), "x")(d.w); err != nil {
					d.t.Error(err)
				}
			}
		})
		for n := range files {
			j := job{id: "shell"}
			d.begin(j)
			fixture.Must(d.t, os.WriteFile(fmt.Sprint(d.dir, "/shell", n), nil, 0o644))
			d.end(j)
		}
		racing.Wait()
		want := map[string]bool{}
		for n := range files {
			want[fmt.Sprint("write: A tool", n)], want[fmt.Sprint("shell: A shell", n)] = true, true
		}
		if got := slices.Sorted(slices.Values(d.log())); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			d.t.Errorf("the history is\n%s", strings.Join(got, "\n"))
		}
	})
}
