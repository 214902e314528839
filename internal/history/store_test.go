package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fixture"
)

func contentOf(text string) Content {
	return Content{Hash: HashOf(text), Size: int64(len(text)), Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}

func idAgo(age time.Duration) ID { return FirstIDAt(time.Now().Add(-age)) + "00" }

func publish(t *testing.T, s *Store, id ID) ID {
	t.Helper()
	p, err := s.Begin(&Record{ID: id}, nil)
	fixture.Must(t, err)
	fixture.Must(t, p.Sync())
	fixture.Must(t, p.Publish())
	s.Close()
	return id
}

func collect(t *testing.T, s *Store, all bool) (ids []ID) {
	t.Helper()
	changes := s.Changes("")
	if all {
		changes = s.list("")
	}
	for listed, err := range changes {
		fixture.Must(t, err)
		ids = append(ids, listed.ID)
	}
	return ids
}

func TestPruningByAge(t *testing.T) {
	const day = 24 * time.Hour
	dir := fixture.Dir(t, nil)
	patient, s := NewStore(dir, 100*day, 1<<30), NewStore(dir, 14*day, 1<<30)
	expired, recent := publish(t, patient, idAgo(15*day)), publish(t, patient, idAgo(13*day))
	unfinished := func(id ID) string { return string(id) + "." + string(Staging) }
	abandoned, beingWritten := unfinished(idAgo(2*day)), unfinished(NewID())
	fixture.Tree{abandoned: "", beingWritten: ""}.Write(t, s.journalDir())
	if got := collect(t, s, false); !slices.Equal(got, []ID{recent}) {
		t.Fatalf("the listing is %v", got)
	}

	fixture.Must(t, os.Chtimes(s.stampPath(), time.Time{}, time.Now().Add(-day)))
	latest := publish(t, s, NewID())
	if got := collect(t, s, true); !slices.Equal(got, []ID{latest, recent}) {
		t.Fatalf("%v are kept", got)
	}
	if _, err := os.Stat(filepath.Dir(s.changePath(expired, ""))); err == nil {
		t.Fatal("an empty shard is left")
	}
	fixture.Expect(t, s.journalDir(), fixture.Tree{beingWritten: ""})
}

func TestPruningBySizeKeepsTheNewest(t *testing.T) {
	for limit, least := range map[int]int{1: 1, 32: 30} {
		s := NewStore(fixture.Dir(t, nil), time.Hour, int64(limit*diskBlock))
		var made []ID
		for range 50 {
			made = slices.Insert(made, 0, publish(t, s, NewID()))
			if kept := collect(t, s, true); len(kept) > limit || len(kept) < min(least, len(made)) || !slices.Equal(kept, made[:len(kept)]) {
				t.Fatalf("with room for %d, %d of %d are kept", limit, len(kept), len(made))
			}
		}
	}
}

func TestAnUndoSortsAfterAChangeFromTheFuture(t *testing.T) {
	earlier := idAgo(-time.Hour)
	if id := NewIDAfter(earlier); id <= earlier || !id.Valid() {
		t.Fatalf("%s does not follow %s", id, earlier)
	}
}

// packWith returns a pack of the given streams and manifest.
func packWith(streams, manifest []byte) []byte {
	pack := bytes.NewBuffer(slices.Clone(streams))
	compressor := s2.NewWriter(pack, s2.WriterConcurrency(1), s2.WriterBlockSize(blockSize))
	_, _ = compressor.Write(manifest) // a buffer takes it all
	compressor.Close()
	return append(binary.LittleEndian.AppendUint64(pack.Bytes(), uint64(len(streams))), magic...)
}

func TestRecordsThatAreUnsafeToActOnAreDamaged(t *testing.T) {
	for _, fields := range []string{
		`"undoes":"../x"`, `"entries":[{"path":"relative"}]`, `"entries":[{"path":"/root/../etc"}]`, `"entries":[{"path":"/f","before":{"size":-1}}]`,
		`"entries":[{"path":"/f","after":{"kind":"odd"}}]`, `"steps":[{"action":"rename","path":"/f"}]`, `"steps":[{"action":"remove","path":"/f"}]`,
	} {
		pack := packWith(nil, []byte(`{"id":"0000000000000",`+fields+`}`))
		if _, err := readManifest(bytes.NewReader(pack), int64(len(pack))); err == nil {
			t.Errorf("%s is accepted", fields)
		}
	}
}

// badStart is a pack on a disk that cannot read its first byte.
type badStart struct{ *bytes.Reader }

func (r badStart) ReadAt(p []byte, offset int64) (int, error) {
	if offset == 0 {
		return 0, &os.PathError{Op: "read", Path: "pack", Err: syscall.EIO}
	}
	return r.Reader.ReadAt(p, offset)
}

// Recovery passes over a damaged record, so it must not take one that it could not read for that.
func TestAFailedReadIsNoDamage(t *testing.T) {
	pack := packWith(nil, []byte(`{"id":"0000000000000"}`))
	if _, err := readManifest(badStart{bytes.NewReader(pack)}, int64(len(pack))); !errors.Is(err, syscall.EIO) {
		t.Fatalf("got %v", err)
	}
}

// The manifest is fuzzed as text, or its checksum would stop every mutation.
func FuzzPack(f *testing.F) {
	whole, middle := contentOf("start old end"), contentOf("new")
	middle.Hash, middle.Size, middle.Base, middle.Prefix, middle.Suffix = HashOf("start new end"), whole.Size, whole.Hash, 6, 4
	path := Path(filepath.Join(f.TempDir(), "caf\xe9"))
	record := &Record{ID: NewID(), Entries: []Entry{{Path: path, Before: State{Kind: disk.File, Hash: whole.Hash}}}, Steps: []Step{{Action: Overwrite, Path: path}}}
	var seed bytes.Buffer
	_, size, err := writePack(&seed, record, []Content{whole, middle})
	fixture.Must(f, err)
	end := size - int64(trailerSize)
	start := int64(binary.LittleEndian.Uint64(seed.Bytes()[end:]))
	manifest, err := io.ReadAll(decompress(bytes.NewReader(seed.Bytes()), start, end-start))
	fixture.Must(f, err)
	f.Add(seed.Bytes(), manifest)

	f.Fuzz(func(t *testing.T, raw, manifest []byte) {
		for _, pack := range [][]byte{raw, packWith(raw, manifest)} {
			m, err := readManifest(bytes.NewReader(pack), int64(len(pack)))
			intact := bytes.Equal(pack, seed.Bytes())
			if intact && (err != nil || m.Entries[0].Path != path) {
				t.Fatalf("got %+v, %v", m, err)
			} else if err != nil {
				continue
			}
			for hash := range m.Blobs {
				var got []byte
				if content, err := (&blobReader{pack: bytes.NewReader(pack)}).assemble(m.Blobs, hash); err == nil {
					got, _ = io.ReadAll(io.LimitReader(content, 1<<20)) // damage may show as an error
				}
				if intact && HashOf(string(got)) != hash {
					t.Fatalf("got %q", got)
				}
			}
		}
	})
}
