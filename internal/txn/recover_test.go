//go:build unix

package txn_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/txn"
)

// movedTo returns a pack whose manifest has dir in place of recordedRoot, and is otherwise the same text.
func movedTo(t *testing.T, pack, dir string) string {
	trailer := len(pack) - 16
	start := binary.LittleEndian.Uint64([]byte(pack[trailer:]))
	manifest, err := io.ReadAll(s2.NewReader(strings.NewReader(pack[start:trailer])))
	fixture.Must(t, err)
	var packed bytes.Buffer
	w := s2.NewWriter(&packed, s2.WriterBlockSize(64<<10))
	_, err = w.Write(bytes.ReplaceAll(manifest, []byte(recordedRoot), []byte(dir)))
	fixture.Must(t, err)
	fixture.Must(t, w.Close())
	return pack[:start] + packed.String() + pack[trailer:]
}

// testdata/killed is never made anew: it is the journal that version 1 left when it was killed in a patch,
// after it had deleted gone/x and replaced a and b, and before d/c.
func TestVersion1JournalIsRecovered(t *testing.T) {
	for name, pack := range fixture.Read(t, "testdata/killed") {
		id := strings.TrimSuffix(name, ".applying")
		temp := ".filewright-tmp-" + id
		files := fixture.Tree{"a": "a new\n", "b": "b new\n", "d/c": "d/c old\n", "gone/": ""}
		litter := fixture.Tree{
			"gone/" + temp + "-0": "gone/x old\n", temp + "-1-old": "a old\n", temp + "-2-old": "b old\n",
			"d/" + temp + "-3": "d/c new\n", "d/" + temp + "-3-old": "d/c old\n",
		}
		for _, c := range []struct{ cleaned, saved bool }{{false, false}, {true, false}, {false, true}} {
			tree, want := maps.Clone(files), fixture.Tree{"a": "a old\n", "b": "b old\n", "d/c": "d/c old\n", "gone/x": "gone/x old\n"}
			if !c.cleaned {
				maps.Copy(tree, litter)
			}
			if c.saved {
				tree["a"], want["a"] = "a new\nsaved\n", "a old\nsaved\n"
			}
			dir := fixture.Dir(t, tree)
			engine, ws := setUp(t, dir, fixture.Dir(t, fixture.Tree{"v1/journal/" + name: movedTo(t, pack, dir)}))
			engine.Recover(t.Context(), ws)
			if c.saved {
				past, _ := txn.Recall(engine.Store.Find(history.ID(id)), ws)
				_, err := engine.Run(t.Context(), txn.Request{Workspace: ws, Undoes: past.ID, Plan: func(tx *txn.Tx) error { return tx.Revert(past) }})
				fixture.Must(t, err)
			}
			fixture.Expect(t, dir, want)
		}
	}
}
