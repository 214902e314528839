package filewright_test

import (
	"os"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestCommandsOfAnOrdinaryUser(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	atEachDesk(t, smallProject(), filewright.Options{}, func(d *desk) {
		before := treeWithModes(d.t, d.dir)
		d.run("chmod -R a-w src")
		d.undoAll()
		expectTreeWithModes(d.t, d.dir, before)

		undoing(d.run("chmod 644 src").IDs[0]).must(d.t, d.w)
		expectTreeWithModes(d.t, d.dir, before)

		// What cannot be read is not taken for deleted, nor for new once it can be again.
		d.run("chmod 0 src")
		expectNote(d.t, &allRecords(d.t, d.w)[0].Change, "Changed, and not recorded: src, an entry that could not be read.")
		if ids := d.run("chmod 755 src").IDs; len(ids) > 0 {
			d.t.Errorf("the history is %q", d.log())
		}
		undoing(d.run("rm -r src/deep").IDs[0]).must(d.t, d.w)
		expectTreeWithModes(d.t, d.dir, before)
	})
}

func TestACommandIsRecordedOnceTheDiskHasRoomAgain(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	d := newDesk(t, smallProject(), filewright.Options{})
	mount(t, "tmpfs", d.state, "tmpfs", 0, "size=1m")
	d.w = open(t, d.dir, filewright.Options{StateDir: d.state})
	t.Cleanup(func() { d.w.Close() })
	j := job{id: "job"}
	d.begin(j)
	d.sh("rm -r src; " + randomFile + "new")
	_ = os.WriteFile(d.state+"/filler", make([]byte, 1<<20), 0o600) // as much of it as fits
	_, err := d.w.EndCommand(d.contextOf(j), filewright.Command{ID: j.id})
	expectCode(t, err, filewright.CodeIO, "no space left", "ree some disk space")

	fixture.Must(t, os.Remove(d.state+"/filler"))
	d.end(j)
	d.undoAll()
	fixture.Expect(t, d.dir, smallProject())
}
