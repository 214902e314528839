//go:build unix

package filewright_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/history"
)

// office is a checkout in which an agent makes changes and undos, its server is killed, and a person
// saves files, runs git and renames folders: between the changes, in the middle of one, and after a kill.
type office struct {
	*rand.Rand
	t       *testing.T
	dir     string
	options filewright.Options
	w       *filewright.Workspace
	turn    int
	// owed are the contents that must be in the tree or in the history.
	owed map[string]bool
	// disturbed is set once the person has acted in this turn.
	disturbed bool
	// popped is set once a stash may have brought temporary names back.
	popped bool
}

func TestChangesUndosAndKillsAmongOutsideActions(t *testing.T) {
	for seed := range uint64(seedsFromEnv(12)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			o := newOffice(t, seed)
			for o.turn = range 20 {
				o.playTurn()
			}
		})
	}
}

// seedsFromEnv lets a developer ask for a longer run with FILEWRIGHT_TEST_SEEDS.
func seedsFromEnv(usual int) int {
	seeds := usual
	_, _ = fmt.Sscan(os.Getenv("FILEWRIGHT_TEST_SEEDS"), &seeds) // it is seldom set
	return seeds
}

func newOffice(t *testing.T, seed uint64) *office {
	o := &office{Rand: rand.New(rand.NewPCG(seed, 1)), t: t, dir: memoryDir(t), owed: map[string]bool{}}
	o.options.StateDir = memoryDir(t)
	for i, name := range []string{"a", "b", "p/c", "p/d", "p/q/e", "r/f", "r/g", "s/h"} {
		fixture.Tree{name: fmt.Sprintf("file %d\ntop\n1\n2\n3\nend\n", i)}.Write(t, o.dir)
	}
	o.git("init", "-q")
	o.git("add", ".")
	o.git("commit", "-qm", "start")
	o.w = open(t, o.dir, o.options)
	return o
}

func (o *office) git(args ...string) (ok bool) {
	command := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "maintenance.auto=false"}, args...)...)
	command.Dir, command.Env = o.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null"}
	return command.Run() == nil
}

// files returns the files that a person sees. It may run while a change is staging.
func (o *office) files() fixture.Tree {
	files := fixture.Tree{}
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		entries, err := os.ReadDir(path.Join(o.dir, queue[0]))
		fixture.Must(o.t, err)
		for _, entry := range entries {
			switch name := path.Join(queue[0], entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir():
				queue = append(queue, name)
			default:
				content, err := os.ReadFile(path.Join(o.dir, name))
				fixture.Must(o.t, err)
				files[name] = string(content)
			}
		}
	}
	return files
}

// someFiles returns n names of files, or all if there are fewer.
func (o *office) someFiles(n int) []string {
	names := slices.Sorted(maps.Keys(o.files()))
	o.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:min(n, len(names))]
}

// personActs runs one outside action. What that itself takes out of the tree is owed no more.
func (o *office) personActs() {
	before, name := o.files(), append(o.someFiles(1), "none")[0]
	switch o.IntN(7) {
	case 0, 1:
		if before[name] != "" {
			line := fmt.Sprintf("saved %d\n", o.Int())
			appendTo(o.t, path.Join(o.dir, name), line)
			o.owed[before[name]+line] = true
		}
	case 2:
		cleanTemps(o.t, o.dir)
	case 3:
		o.git("stash", "-uq")
	case 4:
		o.git("checkout", "-q", "--", []string{name, "."}[o.IntN(2)])
	case 5:
		if folder := path.Dir(name); folder != "." {
			fixture.Must(o.t, os.Rename(path.Join(o.dir, folder), path.Join(o.dir, fmt.Sprint("renamed", o.Uint32()))))
		}
	case 6:
		o.popped = true
		if !o.git("stash", "pop", "-q") {
			o.git("reset", "-q", "--hard")
		}
	}
	left := slices.Collect(maps.Values(o.files()))
	for _, content := range before {
		if !slices.Contains(left, content) {
			delete(o.owed, content)
		}
	}
	o.disturbed = true
}

// mark is the line that this turn's edit adds. The edit would fit again, so making it twice shows.
func (o *office) mark() string { return fmt.Sprintf("change %d.\n", o.turn) }

// chooseAction also returns the files that are to get the turn's mark.
func (o *office) chooseAction() (act action, marked []string) {
	names, fresh := append(o.someFiles(3), "x", "y", "z"), fmt.Sprint("new", o.turn)
	switch o.IntN(10) {
	case 0:
		return deleting([]string{names[0], path.Dir(names[0])}[o.IntN(2)]), nil
	case 1:
		return moving(path.Dir(names[0]), []string{fresh + "/inner", path.Dir(names[1])}[o.IntN(2)]), nil
	case 2:
		return patching(v4a("*** Update File: "+names[0], "*** Move to: "+fresh+"/moved", "*** Delete File: "+names[1],
			"*** Update File: "+names[2], "@@", "+"+strings.TrimSpace(o.mark()), " top")), names[2:3]
	case 3, 4:
		return undoing(""), nil
	case 5:
		if records := allRecords(o.t, o.w); len(records) > 0 {
			return undoing(records[o.IntN(min(len(records), 3))].ID), nil
		}
	}
	marked = o.someFiles(1 + o.IntN(6))
	return editing("top\n", o.mark()+"top\n", marked...), marked
}

func (o *office) playTurn() {
	if o.IntN(3) == 0 {
		o.personActs()
	}
	o.disturbed = false
	before, known := o.files(), len(allRecords(o.t, o.w))
	for _, content := range before {
		o.owed[content] = true
	}
	act, marked := o.chooseAction()
	// Only calls that the change makes one at a time are counted, so that a seed repeats itself.
	personAt, killAt, moments, killed := 1+o.IntN(20), 1+o.IntN(30), 0, false
	var change *filewright.Change
	var err error
	intercepting(func(_ int, op, _ string) error {
		if op == "rename" || op == "replace" || op == "syncdir" {
			moments++
			// A write between the last look at a file and the rename over it is a documented loss.
			if moments >= personAt && !o.disturbed && !killed && op != "replace" {
				o.personActs()
			}
			killed = moments >= killAt
		}
		if killed {
			return diskFails() // on disk, that is a kill
		}
		return nil
	}, func() { change, err = act(o.w) })

	if killed {
		if o.IntN(3) > 0 {
			o.personActs()
		}
		o.w = open(o.t, o.dir, o.options)
		o.checkNotice(before, marked)
	} else {
		o.checkReply(change, err, before, marked, known)
	}
	o.checkNothingLostOrDoubled()
}

func (o *office) holdersOfMark() (names []string) {
	for name, content := range o.files() {
		if strings.Contains(content, o.mark()) {
			names = append(names, name)
		}
	}
	return names
}

func (o *office) fail(format string, args ...any) {
	o.t.Helper()
	o.t.Fatalf("turn %d: %s", o.turn, fmt.Sprintf(format, args...))
}

func (o *office) checkReply(change *filewright.Change, err error, before fixture.Tree, marked []string, known int) {
	holders, records := o.holdersOfMark(), allRecords(o.t, o.w)
	added := records[:len(records)-known]
	if err == nil {
		if !o.disturbed && len(holders) != len(marked) {
			o.fail("success, but %q hold the change in place of %q", holders, marked)
		}
		if len(change.Files) > 0 && (len(added) != 1 || added[0].ID != change.ID || added[0].Interrupted) {
			o.fail("success as %s, but the history gained %+v", change.ID, added)
		}
		return
	}
	if !o.disturbed && o.files().Diff(before) != "" {
		o.fail("%v, but:\n%s", err, o.files().Diff(before))
	}
	if strings.Contains(err.Error(), "was written, but") {
		return
	}
	for _, name := range holders {
		if !slices.Contains(strings.FieldsFunc(err.Error(), func(r rune) bool { return strings.ContainsRune(" ,.", r) }), name) {
			o.fail("%s holds the change, and is not named in: %v", name, err)
		}
	}
	for _, record := range added {
		if !record.Interrupted || record.Undoes != "" || !strings.Contains(err.Error(), record.ID) {
			o.fail("%v, but the history gained %+v", err, record)
		}
	}
}

func (o *office) checkNotice(before fixture.Tree, marked []string) {
	notice, holders := strings.Join(o.w.Notices(o.t.Context()), "\n"), o.holdersOfMark()
	switch {
	case strings.Contains(notice, "left as they are"):
		if !o.disturbed {
			o.fail("nobody touched the files, but: %s", notice)
		}
	case strings.Contains(notice, "is complete"):
		if !o.disturbed && len(holders) != len(marked) {
			o.fail("%q hold the change in place of %q, but: %s", holders, marked, notice)
		}
	case len(holders) > 0 || !o.disturbed && o.files().Diff(before) != "":
		o.fail("%q hold the change, but the notice is %q:\n%s", holders, notice, o.files().Diff(before))
	}
}

func (o *office) checkNothingLostOrDoubled() {
	missing := map[history.Hash]string{}
	for content := range o.owed {
		missing[history.HashOf(content)] = content
	}
	for name, content := range o.files() {
		delete(missing, history.HashOf(content))
		if strings.Count(content, o.mark()) > 1 {
			o.fail("%s was changed twice", name)
		}
	}
	store := history.NewStore(o.options.StateDir, time.Hour, 1<<30)
	for listed, err := range store.Changes("") {
		fixture.Must(o.t, err)
		change, err := store.Load(listed)
		fixture.Must(o.t, err)
		maps.DeleteFunc(missing, func(hash history.Hash, _ string) bool { return change.Holds(hash) })
	}
	for _, content := range missing {
		o.fail("%q is lost", content)
	}
	if left := tempNames(o.t, o.dir); len(left) > 0 && !o.popped {
		o.fail("%q are left over", left)
	}
}
