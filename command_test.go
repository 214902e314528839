//go:build unix

package filewright_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// desk is a folder in which commands are recorded.
type desk struct {
	t          *testing.T
	dir, state string
	w          *filewright.Workspace
}

// atEachDesk runs a test with a walk for each look, and with a watcher that spares it.
func atEachDesk(t *testing.T, tree fixture.Tree, options filewright.Options, test func(d *desk)) {
	for _, options.Watch = range []bool{false, true} {
		t.Run(fmt.Sprint("watch=", options.Watch), func(t *testing.T) { test(newDesk(t, tree, options)) })
	}
}

func newDesk(t *testing.T, tree fixture.Tree, options filewright.Options) *desk {
	d := &desk{t: t, dir: memoryDir(t), state: memoryDir(t)}
	tree.Write(t, d.dir)
	options.StateDir = d.state
	d.w = open(t, d.dir, options)
	return d
}

// sh runs a script in the folder. Outside begin and end, that is the person at work.
func (d *desk) sh(script string) {
	d.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = d.dir, append(fixture.Environ(d.state), "GIT_CONFIG_NOSYSTEM=1")
	if out, err := command.CombinedOutput(); err != nil {
		d.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// job is a command of some conversation and turn.
type job struct {
	id, conversation, turn string
	paths                  []string
}

func (d *desk) contextOf(j job) context.Context {
	return filewright.WithOrigin(d.t.Context(), filewright.Origin{Client: "test", Conversation: j.conversation, Turn: j.turn, Command: j.id})
}

func (d *desk) begin(j job) {
	d.t.Helper()
	fixture.Must(d.t, d.w.BeginCommand(d.contextOf(j), filewright.Command{ID: j.id, Paths: j.paths}))
}

func (d *desk) end(j job) *filewright.Observed {
	d.t.Helper()
	observed, err := d.w.EndCommand(d.contextOf(j), filewright.Command{ID: j.id})
	fixture.Must(d.t, err)
	return observed
}

// run records a script.
func (d *desk) run(script string) *filewright.Observed {
	d.t.Helper()
	j := job{id: script, conversation: "c"}
	d.begin(j)
	d.sh(script)
	return d.end(j)
}

// log returns a line for each change, oldest first, such as "sed: M a, D b". A question mark says that it is unconfirmed.
func (d *desk) log() (lines []string) {
	for _, record := range slices.Backward(allRecords(d.t, d.w)) {
		var rows []string
		for _, file := range record.Files {
			rows = append(rows, strings.TrimSpace(fmt.Sprintf("%s %s", file.Action, file.From))+" "+file.Path)
		}
		name, _, _ := strings.Cut(record.Origin.Command, " ")
		if record.Operation != "command" {
			name = record.Operation
		} else if record.Unconfirmed {
			name += "?"
		}
		lines = append(lines, name+": "+strings.Join(rows, ", "))
	}
	return lines
}

func (d *desk) expectLog(want ...string) {
	d.t.Helper()
	if got := d.log(); !slices.Equal(got, want) {
		d.t.Fatalf("the history is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (d *desk) undoAll() {
	d.t.Helper()
	for _, record := range allRecords(d.t, d.w) {
		if len(record.Files) > 0 && !record.Unconfirmed {
			undoing(record.ID).must(d.t, d.w)
		}
	}
}

const commitAll = "git add -A; git -c user.name=n -c user.email=n@example.com commit -qm m"

func smallProject() fixture.Tree {
	return fixture.Tree{
		".gitignore": ".env\n*.pem\n*.log\nbuild/\n", "src/a.txt": fiveLines, "src/deep/b.txt": "b\r\n", "src/link": "-> a.txt", "src/empty/": "",
		"run.sh": "echo\n", "image.bin": "\x00\x01\xff", "odd \n\xff name": "odd", ".ignore": "src\n",
	}
}

func TestEachKindOfChangeIsUndoneAndRedone(t *testing.T) {
	for name, script := range map[string]string{
		"reset and clean":        "git reset -q --hard; git clean -qfdx",
		"delete a tree":          "rm -rf src",
		"delete all":             "find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +",
		"same size and time":     "cp -p src/a.txt ../ref$$; tr o 0 <../ref$$ | dd of=src/a.txt conv=notrunc 2>/dev/null; touch -r ../ref$$ src/a.txt; rm ../ref$$",
		"new tree":               "mkdir -p n/m/empty; echo x >n/m/f; ln -s f n/m/l",
		"rename a file":          "mv run.sh src/go.sh",
		"rename a folder":        "mkdir n; mv src n/lib",
		"rename and edit":        "mv src lib; echo more >>lib/a.txt",
		"swap files":             "mv run.sh t; mv src/a.txt run.sh; mv t src/a.txt",
		"swap folders":           "mv src/deep t; mv src/empty src/deep; mv t src/empty",
		"modes":                  "chmod 755 run.sh; chmod 700 src/deep; chmod 444 src/a.txt",
		"close a tree":           "chmod -R a-w src",
		"link elsewhere":         "ln -sfn deep src/link",
		"file for folder":        "rm -r src/deep run.sh; echo f >src/deep; mkdir run.sh; echo g >run.sh/g",
		"link for folder":        "rm -r src/deep; ln -s .. src/deep",
		"secrets":                "echo B=2 >>.env; rm key.pem; echo k >id_rsa; mkdir .ssh; echo k >.ssh/k",
		"ignore, then delete":    "echo src >>.gitignore; rm src/a.txt",
		"write by another name":  "ln src/a.txt src/empty/twin; echo more >>src/empty/twin",
		"empty a file, fill one": ": >run.sh; head -c 5000000 /dev/zero >image.bin",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			atEachDesk(t, smallProject(), filewright.Options{}, func(d *desk) {
				d.sh("git init -q; " + commitAll + "; echo mine >>src/a.txt; echo new >src/untracked; echo A=1 >.env; echo k >key.pem; chmod 600 .env")
				d.run("true")
				d.run("true") // by now a watcher has nothing to report
				before := treeWithModes(d.t, d.dir)
				if ids := d.run(script).IDs; len(ids) != 1 {
					d.t.Fatalf("the command made the changes %q", d.log())
				}
				after := treeWithModes(d.t, d.dir)
				undo := undoing(allRecords(d.t, d.w)[0].ID).must(d.t, d.w)
				expectTreeWithModes(d.t, d.dir, before)
				redo := undoing(undo.ID).must(d.t, d.w)
				expectTreeWithModes(d.t, d.dir, after)
				if shown := undo.Diff() + redo.Diff(); strings.Contains(shown, "A=1") || strings.Contains(shown, "B=2") {
					d.t.Errorf("a secret shows:\n%s", shown)
				}
				d.sh("chmod -R u+w .")
			})
		})
	}
}

func TestRenamesShowAsSuch(t *testing.T) {
	atEachDesk(t, fixture.Tree{"a": "same\n", "b": "same\n", "d/c": "c\n", "d/build/x": "x", ".gitignore": "build\n"}, filewright.Options{}, func(d *desk) {
		d.run("mv b y; mv a z")
		d.run("mv d e")
		d.expectLog("mv: R b y, R a z", "mv: R d e")
		d.undoAll()
		fixture.Expect(d.t, d.dir, fixture.Tree{"a": "same\n", "b": "same\n", "d/c": "c\n", "d/build/x": "x", ".gitignore": "build\n"})
	})
}

func TestAnUndoListsTheFilesThatItRenames(t *testing.T) {
	d := newDesk(t, fixture.Tree{"a": "a\n", "d/c": "c\n"}, filewright.Options{})
	undoing(d.run("mv d e; echo more >>a").IDs[0]).must(t, d.w)
	if undo := d.log()[1]; !strings.Contains(undo, "R e/c d/c") {
		t.Errorf("the undo shows as %q", undo)
	}
}

func TestAnUndoKeepsTheOnlyCopyOfWhatWasNotCovered(t *testing.T) {
	tree := fixture.Tree{"a": "a\n", "build/x": "x", ".git/HEAD": "h", "hidden": "h", ".gitignore": "build\n", "cache/build/y": "y"}
	atEachDesk(t, tree, filewright.Options{Deny: []string{"hidden"}}, func(d *desk) {
		time.Sleep(150 * time.Millisecond) // the files must be older than the command
		d.run("mv build out; mv .git old; mv hidden shown; rm a; rm -r cache/build; mkdir new; cp -p out/x new")
		d.undoAll()
		fixture.Expect(d.t, d.dir, fixture.Tree{"a": "a\n", "out/x": "x", "old/HEAD": "h", "shown": "h", ".gitignore": "build\n", "cache/": ""})
	})
}

func TestAFolderIsCoveredOnceGitNoLongerExcludesIt(t *testing.T) {
	atEachDesk(t, fixture.Tree{".git/info/exclude": "gen\n", "src/gen/a": "a\n"}, filewright.Options{}, func(d *desk) {
		d.run("true")
		d.run("true") // by now a watcher has nothing to report
		d.sh(": >.git/info/exclude")
		d.run("rm src/gen/a")
		d.expectLog("rm: D src/gen/a")
	})
}

func TestACommandThatNamesADeniedPathIsNotSpelledOut(t *testing.T) {
	d := newDesk(t, fixture.Tree{"private/plan": "p"}, filewright.Options{Deny: []string{"private", "*.csv"}})
	for script, want := range map[string]string{
		"echo x>private/plan; date >>a": "echo …", "touch 'pay.csv'; date >>a": "touch …", "echo privately >>a": "echo privately >>a",
	} {
		d.run(script)
		if got := allRecords(t, d.w)[0].Origin.Command; got != want {
			t.Errorf("%s shows as %q", script, got)
		}
	}
}

func TestACommandIsRecordedThoughItLeavesAHugeFolderUnignored(t *testing.T) {
	tree := fixture.Tree{"a": "a\n", ".gitignore": "build\n", "sub/build/x": "x"}
	atEachDesk(t, tree, filewright.Options{HistorySize: 1 << 20}, func(d *desk) {
		d.sh("for i in 1 2 3 4 5 6; do head -c 100000 /dev/urandom >sub/build/big$i; done")
		d.run("rm .gitignore a")
		d.sh("rm sub/build/big*")
		d.run("rm sub/build/x")
		d.expectLog("rm: D .gitignore, D a", "rm: D sub/build/x")
	})
}

func TestACommandMayTakeLongerThanTheHistoryKeeps(t *testing.T) {
	d := newDesk(t, fixture.Tree{"a": "a\n"}, filewright.Options{HistoryAge: time.Minute})
	slow := job{id: "rm", conversation: "c"}
	d.begin(slow)
	d.sh("rm a")
	snapshots, _ := filepath.Glob(filepath.Join(d.state, "snapshots", "v1", "*"))
	earlier := time.Now().Add(-10 * time.Minute)
	fixture.Must(t, os.Chtimes(snapshots[0], earlier, earlier))
	other := &desk{t: t, dir: memoryDir(t), state: d.state}
	other.w = open(t, other.dir, filewright.Options{StateDir: d.state, HistoryAge: time.Minute, HistorySize: 1 << 20})
	other.run("head -c 100000 /dev/urandom >b") // enough for the history to be pruned
	d.end(slow)
	d.expectLog("rm: D a")
}

func TestAFileThatIsEditedInARenamedFolderIsRenamedToo(t *testing.T) {
	d := newDesk(t, fixture.Tree{"d/a": "a\n", "d/b": fiveLines}, filewright.Options{})
	d.run("mv d e; sed s/one/1/ e/b >t; mv t e/b")
	d.expectLog("mv: D d, A e, R d/a e/a, R d/b e/b")
	d.sh("echo mine >>e/b")
	d.undoAll()
	fixture.Expect(t, d.dir, fixture.Tree{"d/a": "a\n", "d/b": fiveLines + "mine\n"})
}

func TestWhatIsNoChangeIsNotRecorded(t *testing.T) {
	tree := fixture.Tree{"a": "a\n", "build/x": "x", ".gitignore": "build\n*.log\n", "big.log": strings.Repeat("x", 1<<20+1), "hidden/h": "h"}
	atEachDesk(t, tree, filewright.Options{Deny: []string{"hidden"}}, func(d *desk) {
		d.run("touch a; cp a t; mv t a; echo y >>build/x; echo y >>big.log; echo y >>hidden/h; mkfifo pipe; git init -q")
		d.expectLog()
		// What is no longer ignored was there before, and an undo must not delete it.
		d.run("rm .gitignore")
		d.expectLog("rm: D .gitignore")
	})
}

func TestTheRecordSaysWhatCannotBeUndone(t *testing.T) {
	tree := fixture.Tree{"a": "a\n", "build/x": "x", ".gitignore": "build\n*.log\n", "big.log": strings.Repeat("x", 1<<20+1), "hidden/h": "h", "grows": "g"}
	atEachDesk(t, tree, filewright.Options{Deny: []string{"hidden"}, HistorySize: 16 << 20}, func(d *desk) {
		d.sh("git init -qb main; " + commitAll)
		for script, want := range map[string]string{
			"git checkout -qb other; git pack-refs --all": "HEAD moved from main at ",
			"rm -r build":                      "Removed, and not recorded: build, an ignored folder.",
			"rm big.log":                       "big.log, an ignored file of over 1 MiB",
			"rm -r hidden":                     "1 path that --deny hides",
			"head -c 3000000 /dev/zero >grows": "Changed, and not recorded: grows, a file that is too large",
		} {
			d.run(script)
			record := allRecords(d.t, d.w)[0]
			expectNote(d.t, &record.Change, want)
			if shown := fmt.Sprint(record); strings.Contains(shown, "hidden") {
				d.t.Errorf("a denied name shows: %s", shown)
			}
		}
		d.run("rm -rf .git")
		expectNote(d.t, &allRecords(d.t, d.w)[0].Change, ".git, version control's own data")
	})
}

func TestACommandThatWritesASecretIsNotSpelledOut(t *testing.T) {
	d := newDesk(t, nil, filewright.Options{})
	d.run("echo TOKEN=abc >.env")
	d.run("rm .env")
	records := allRecords(t, d.w)
	if wrote, removed := records[1].Origin.Command, records[0].Origin.Command; wrote != "echo …" || removed != "rm .env" {
		t.Errorf("the commands show as %q and %q", wrote, removed)
	}
}

func TestThePersonsEditsAreNotRecordedAndSurvive(t *testing.T) {
	atEachDesk(t, fixture.Tree{"a": fiveLines, "b": "b\n"}, filewright.Options{}, func(d *desk) {
		d.run("sed s/one/1/ a >t; mv t a")
		d.sh("sed s/three/mine/ a >t; mv t a; rm b; mkdir d; echo mine >d/m")
		d.run("sed s/five/5/ a >t; mv t a; echo x >d/x")
		d.expectLog("sed: M a", "sed: M a, A d/x")
		d.undoAll()
		fixture.Expect(d.t, d.dir, fixture.Tree{"a": "one\ntwo\nmine\nfour\nfive\n", "d/m": "mine\n"})
	})
}

func TestOwnChangesAreNotRecordedTwice(t *testing.T) {
	tree := fixture.Tree{"a": fiveLines, "d/b": "b\n", "d/build/x": "x", ".gitignore": "build\n"}
	for name, c := range map[string]struct {
		work func(d *desk)
		want []string
	}{
		"an edit":                  {func(d *desk) { editing("one", "1", "a").must(d.t, d.w) }, []string{"edit: M a"}},
		"a new file":               {func(d *desk) { writing("n/f", "f\n").must(d.t, d.w) }, []string{"write: A n, A n/f"}},
		"a move":                   {func(d *desk) { moving("d", "e").must(d.t, d.w) }, []string{"move: R d e"}},
		"a move out of the ignore": {func(d *desk) { moving("d/build", "kept").must(d.t, d.w) }, []string{"move: R d/build kept"}},
		"a deletion":               {func(d *desk) { deleting("d/build").must(d.t, d.w) }, []string{"delete: D d/build, D d/build/x"}},
		"a copy, and its undo": {func(d *desk) { undoing(copying("a", "c").must(d.t, d.w).ID).must(d.t, d.w) },
			[]string{"copy: A c", "undo: D c"}},
		"between two writes": {func(d *desk) {
			d.sh("sed s/one/1/ a >t; mv t a")
			editing("1", "uno", "a").must(d.t, d.w)
			d.sh("sed s/uno/eins/ a >t; mv t a; rm d/b")
		}, []string{"job: M a", "edit: M a", "job: M a, D d/b"}},
		"taken back by the command": {func(d *desk) {
			editing("one", "1", "a").must(d.t, d.w)
			d.sh("sed s/1/one/ a >t; mv t a")
		}, []string{"edit: M a", "job: M a"}},
		"a deletion of what the command made": {func(d *desk) {
			d.sh("echo n >n")
			deleting("n").must(d.t, d.w)
		}, []string{"job: A n", "delete: D n"}},
		"a move of what the command made": {func(d *desk) {
			d.sh("echo n >n")
			moving("n", "m").must(d.t, d.w)
		}, []string{"job: A n", "move: R n m"}},
	} {
		t.Run(name, func(t *testing.T) {
			atEachDesk(t, tree, filewright.Options{}, func(d *desk) {
				d.begin(job{id: "job"})
				c.work(d)
				d.end(job{id: "job"})
				d.expectLog(c.want...)
				if !strings.Contains(name, "undo") {
					d.undoAll()
				}
				fixture.Expect(d.t, d.dir, tree)
			})
		})
	}
}

func TestParallelCommands(t *testing.T) {
	long, short := job{id: "long", conversation: "c"}, job{id: "short", conversation: "other"}
	atEachDesk(t, nil, filewright.Options{}, func(d *desk) {
		d.begin(long)
		d.sh("echo >1")
		d.begin(short)
		d.sh("echo >2")
		d.end(short)
		d.sh("echo >3")
		d.begin(short)
		d.end(short)
		d.sh("echo >4")
		d.expectLog("long?: A 1", "short: A 2")
		if ids := d.end(long).IDs; len(ids) != 3 {
			d.t.Errorf("the long command has the changes %q", ids)
		}
		d.expectLog("long: A 1", "short: A 2", "long: A 3", "long: A 4")
		expectNote(d.t, &allRecords(d.t, d.w)[2].Change, "at the same time: 1 other command")
	})
}

func TestAnEditTakesOnlyItsOwnFile(t *testing.T) {
	atEachDesk(t, fixture.Tree{"a": "a\n", "l": "-> a", "d/m": ""}, filewright.Options{}, func(d *desk) {
		d.run("true")
		edit := job{id: "edit", paths: []string{"l", "n/new"}}
		d.begin(edit)
		d.sh("echo more >>l; mkdir n; echo >n/new; echo mine >m; echo mine >d/m")
		d.end(edit)
		d.run("rm l")
		d.expectLog("edit: M a, A n, A n/new", "rm: D l")
	})
}

func TestACommandThatNeverEnds(t *testing.T) {
	denied := job{id: "denied", conversation: "c", turn: "1"}
	atEachDesk(t, nil, filewright.Options{}, func(d *desk) {
		d.begin(denied)
		for _, name := range []string{"a", "b"} {
			d.sh("echo >mine-" + name)
			next := job{id: name, conversation: "c", turn: "1"}
			d.begin(next)
			d.sh("echo >" + name)
			d.end(next)
		}
		d.expectLog("a: A a", "b: A b")
		d.begin(job{id: "next turn", conversation: "c", turn: "2"})
		d.expectLog("denied?: A mine-a", "a: A a", "b: A b")
		if ids := d.end(denied).IDs; len(ids) > 0 {
			d.t.Errorf("an end that comes too late has the changes %q", ids)
		}
	})
}

func TestWhatAKilledCommandLeftCanBeUndoneByItsID(t *testing.T) {
	d := newDesk(t, smallProject(), filewright.Options{})
	fixture.Must(t, d.w.BeginCommand(t.Context(), filewright.Command{ID: "x", Attached: true}))
	d.sh("rm -r src")
	d.w.Close()
	d.w = open(t, d.dir, filewright.Options{StateDir: d.state})
	fixture.Must(t, d.w.EndTurn(t.Context()))
	d.sh("echo mine >mine")
	fixture.Must(t, d.w.EndTurn(t.Context()))
	records := allRecords(t, d.w)
	if len(records) != 1 || !records[0].Unconfirmed {
		t.Fatalf("the history is %q", d.log())
	}
	undoing(records[0].ID).must(t, d.w)
	d.sh("rm mine")
	fixture.Expect(t, d.dir, smallProject())
}

func TestWarnings(t *testing.T) {
	tree := fixture.Tree{"a.go": "package a\n", "broken.json": "{\n", "dos.txt": "a\r\nb\r\n", "bom.txt": "\ufeffa\n", "é.txt": "é\n", ".env": "A=1\r\n"}
	for i := range 10 {
		tree[fmt.Sprint("many/", i)] = fmt.Sprint(i)
	}
	for script, want := range map[string]string{
		"echo 'func {' >>a.go":     "a.go:2:6: syntax error",
		"echo '{' >new.json":       "new.json:",
		`printf 'a\nb\n' >dos.txt`: "dos.txt: the line endings changed from CRLF to LF.",
		"echo c >>dos.txt":         "from CRLF to mixed ones",
		"echo a >bom.txt":          "bom.txt: the encoding changed from utf-8 with a BOM to utf-8.",
		`printf '\351\n' >é.txt`:   "from utf-8 to one that is not UTF-8",
		"rm -r many":               "The command deleted 10 files.",
		"mv many more; echo >x":    "",
		"rm many/[1-9]; echo e >é.txt; echo 'var x=1' >>a.go": "",
		"echo >>broken.json; echo A=1 >.env; : >dos.txt":      "",
	} {
		got := strings.Join(newDesk(t, tree, filewright.Options{}).run(script).Warnings, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s warns of %q, want %q", script, got, want)
		}
	}
}

func TestWhereNothingIsRecorded(t *testing.T) {
	home := fixture.SetHome(t)
	for _, dir := range []string{home, filepath.Dir(home), "/"} {
		expectCode(t, open(t, dir, filewright.Options{}).BeginCommand(t.Context(), filewright.Command{}), filewright.CodeDenied, "home directory")
	}
	for _, options := range []filewright.Options{{NoHistory: true}, {ReadOnly: true}} {
		expectCode(t, newDesk(t, nil, options).w.Snapshot(t.Context()), filewright.CodeDenied)
	}
}

func sizeOnDisk(t *testing.T, dir string) (size int64) {
	t.Helper()
	fixture.Must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && path != dir {
			t.Errorf("%s is open to others: %v", path, info.Mode())
		}
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

const randomFile = "head -c 100000 /dev/urandom >"

func TestATreePastTheLimitsIsRefusedAndLeavesNothing(t *testing.T) {
	d := newDesk(t, nil, filewright.Options{HistorySize: 1 << 20})
	d.sh("mkdir big; for n in 1 2 3 4 5 6; do " + randomFile + "big/$n; done")
	expectCode(t, d.w.BeginCommand(t.Context(), filewright.Command{}), filewright.CodeTooLarge, ".gitignore", "--history-size")
	if size := sizeOnDisk(t, d.state); size > 4096 {
		t.Errorf("%d bytes are left", size)
	}
	d.sh("echo big >.gitignore")
	expectCode(t, d.w.BeginCommand(t.Context(), filewright.Command{}), filewright.CodeTooLarge)
	fixture.Must(t, d.w.Snapshot(t.Context()))
	d.run("echo >a")
	d.expectLog("echo: A a")
}

func TestACommandThatPassesTheLimitsKeepsWhatItDestroyed(t *testing.T) {
	atEachDesk(t, smallProject(), filewright.Options{HistorySize: 1 << 20}, func(d *desk) {
		d.begin(job{id: "job"})
		d.sh("rm -r src; echo more >>run.sh; mkdir big; for n in 1 2 3 4 5 6; do " + randomFile + "big/$n; done")
		observed, err := d.w.EndCommand(d.contextOf(job{id: "job"}), filewright.Command{ID: "job"})
		expectCode(d.t, err, filewright.CodeTooLarge)
		expectNote(d.t, undoing(observed.IDs[0]).must(d.t, d.w), "Not recorded: what the command added")
		d.sh("rm -r big")
		fixture.Expect(d.t, d.dir, smallProject())
	})
}

func TestSnapshotsAndChangesShareTheLimits(t *testing.T) {
	options := filewright.Options{StateDir: memoryDir(t), HistorySize: 2 << 20}
	var d *desk
	for range 5 {
		d = &desk{t: t, dir: memoryDir(t), state: options.StateDir}
		d.sh("for n in 1 2 3 4; do " + randomFile + "$n; done")
		for n := range 6 {
			d.w = open(t, d.dir, options)
			before := fixture.Read(t, d.dir)
			ids := d.run(randomFile + fmt.Sprint(n%2+1)).IDs
			if n == 5 {
				undoing(ids[0]).must(t, d.w)
				fixture.Expect(t, d.dir, before)
			}
			d.w.Close()
			if size := sizeOnDisk(t, d.state); size > options.HistorySize {
				t.Fatalf("the state folder has %d bytes", size)
			}
		}
	}

	// Any process prunes a snapshot that has expired, also one that records no command.
	old := time.Now().Add(-15 * 24 * time.Hour)
	aged, _ := filepath.Glob(d.state + "/snapshots/v1/*")
	for _, path := range append(aged, d.state+"/v1/pruned") {
		fixture.Must(t, os.Chtimes(path, old, old))
	}
	d.w = open(t, d.dir, options)
	writing("x", "x").must(t, d.w)
	d.w.Close()
	if left, _ := filepath.Glob(d.state + "/snapshots/v1/*"); len(left) > 0 || len(aged) == 0 {
		t.Errorf("of %d snapshots, these are left: %q", len(aged), left)
	}
}

func TestADamagedSnapshotIsMadeAnew(t *testing.T) {
	for _, damage := range []string{": >state.json", "rm index-*", ": >pack-0", "printf XXXX | dd of=$(ls index-*) bs=1 seek=30 conv=notrunc 2>/dev/null"} {
		atEachDesk(t, smallProject(), filewright.Options{}, func(d *desk) {
			d.run("true")
			d.sh("cd " + d.state + "/snapshots/v1/*; " + damage)
			d.sh("echo mine >>run.sh")
			before := fixture.Read(d.t, d.dir)
			d.run("rm -r src run.sh")
			d.undoAll()
			fixture.Expect(d.t, d.dir, before)
		})
	}
}

func TestARootThatIsDeletedCanBeFilledAgain(t *testing.T) {
	atEachDesk(t, smallProject(), filewright.Options{}, func(d *desk) {
		d.run("rm -r '" + d.dir + "'")
		fixture.Must(d.t, os.Mkdir(d.dir, 0o755))
		d.undoAll()
		fixture.Expect(d.t, d.dir, smallProject())
		d.run("rm run.sh")
		if lines := d.log(); lines[len(lines)-1] != "rm: D run.sh" {
			d.t.Errorf("the history is %q", lines)
		}
	})
}

func TestNestedRootsRecordAChangeOnce(t *testing.T) {
	outer := newDesk(t, fixture.Tree{"sub/a": "a\n"}, filewright.Options{})
	inner := &desk{t: t, dir: outer.dir + "/sub", state: outer.state, w: open(t, outer.dir+"/sub", filewright.Options{StateDir: outer.state})}
	outer.begin(job{id: "outer"})
	inner.run("rm a")
	outer.end(job{id: "outer"})
	outer.expectLog("rm: D sub/a")
}

// An empty file takes no room in the snapshot, which must not lose hold of it when all other content has gone.
func TestAnEmptyFileIsRecordedAfterAllOtherContentHasGone(t *testing.T) {
	start := fixture.Tree{"empty": "", "full": "text\n"}
	r := scene(t, start, filewright.Options{})
	r.shell(nil, "full")
	r.shell(fixture.Tree{"empty": "filled\n"})
	r.made(r.w.Revert(t.Context(), filewright.RevertRequest{}))
	fixture.Expect(t, r.dir, start)
}
