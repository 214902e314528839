package snapshot

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/filewright/filewright/internal/history"
)

// A pack is a file of compressed contents, one after another, each as the history stores it.
// It is closed at fullPack bytes, so that clearing the waste out of one is quick.
const fullPack = 16 << 20

// packState is how much of a pack is committed, and how much of that some entry still uses.
type packState struct {
	Size int64 `json:"size"`
	Used int64 `json:"used"`
}

func packName(number int) string { return "pack-" + strconv.Itoa(number) }

// packWriter appends to the newest pack. It is safe for concurrent use.
type packWriter struct {
	snapshot *Snapshot

	mu     sync.Mutex
	number int
	sizes  map[int]int64 // of all packs, with what is not yet committed
	added  int64
	file   *os.File
	buffer *bufio.Writer
	// unsynced are the packs that have been written to.
	unsynced []*os.File
}

func newPackWriter(s *Snapshot) *packWriter {
	w := &packWriter{snapshot: s, number: s.state.NewestPack, sizes: map[int]int64{}}
	for number, pack := range s.state.Packs {
		w.sizes[number] = pack.Size
	}
	return w
}

// add appends what write writes, and returns where that is.
func (w *packWriter) add(write func(io.Writer) error) (location, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sizes[w.number] >= fullPack {
		if err := w.startAnother(); err != nil {
			return location{}, err
		}
	}
	if w.file == nil {
		file, err := openAt(w.snapshot.Path(packName(w.number)), w.sizes[w.number])
		if err != nil {
			return location{}, err
		}
		w.file, w.buffer, w.unsynced = file, bufio.NewWriterSize(file, 256<<10), append(w.unsynced, file)
	}
	counted := &countingWriter{to: w.buffer}
	err := write(counted)
	at := location{pack: w.number, offset: w.sizes[w.number], length: counted.size}
	w.sizes[w.number] += counted.size
	w.added += counted.size
	return at, err
}

// addedSoFar returns how many bytes have been added since the last commit.
func (w *packWriter) addedSoFar() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.added
}

type countingWriter struct {
	to   io.Writer
	size int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.size += int64(len(p))
	return w.to.Write(p)
}

func (w *packWriter) startAnother() error {
	err := w.flush()
	w.number, w.file = w.number+1, nil
	return err
}

// flush makes what was added readable.
func (w *packWriter) flush() error {
	if w.file == nil {
		return nil
	}
	return w.buffer.Flush()
}

// sync makes it durable. The index may be lost in a power cut, which shows. A hole in a pack would
// show only when its content was needed for an undo.
func (w *packWriter) sync() error {
	err := w.flush()
	for _, file := range w.unsynced {
		err = errors.Join(err, file.Sync())
	}
	return err
}

func (w *packWriter) close() {
	for _, file := range w.unsynced {
		_ = file.Close() // whatever counts has been synced
	}
	w.file, w.unsynced = nil, nil
}

// Content returns a file's content, for a record. The entry must have a hash, and the snapshot must not
// be committed before the content has been read.
func (s *Snapshot) Content(e Entry) history.Content {
	open := func() (io.ReadCloser, error) { return s.openStored(e.at) }
	return history.Content{Hash: e.Hash(), Size: e.Size, Open: open, Compressed: true}
}

func (s *Snapshot) openStored(at location) (io.ReadCloser, error) {
	if at.length == 0 { // an empty file uses no bytes of its pack, which may therefore have been removed
		return io.NopCloser(strings.NewReader("")), nil
	}
	file, err := os.Open(s.Path(packName(at.pack)))
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(file, at.offset, at.length), file}, nil
}

// checkPacks finds a pack that is missing or cut short.
func (s *Snapshot) checkPacks() error {
	for number, pack := range s.state.Packs {
		if info, err := os.Lstat(s.Path(packName(number))); err != nil || info.Size() < pack.Size {
			return errDamaged
		}
	}
	return nil
}

// usage is what the listings come to.
type usage struct {
	entries int
	packs   map[int]int64
}

func (u usage) bytes() (sum int64) {
	for _, used := range u.packs {
		sum += used
	}
	return sum
}

// usageNow includes what is not yet committed.
func (s *Snapshot) usageNow() usage {
	u := usage{entries: s.state.Entries, packs: map[int]int64{}}
	for number, pack := range s.state.Packs {
		u.packs[number] = pack.Used
	}
	count := func(l *listing, sign int) {
		for _, e := range l.all() {
			u.entries += sign
			if e.hasContent() {
				u.packs[e.at.pack] += int64(sign) * e.at.length
			}
		}
	}
	for folder, l := range s.changed {
		count(s.index.listing(folder, nil), -1)
		count(l, +1)
	}
	return u
}

// wastefulPacks returns the packs to empty, worst first, for the outdated content to stay within bounds.
func (s *Snapshot) wastefulPacks(u usage) (numbers []int) {
	waste := func(number int) int64 { return s.packs.sizes[number] - u.packs[number] }
	inUse := slices.DeleteFunc(slices.Collect(maps.Keys(s.packs.sizes)), func(number int) bool { return u.packs[number] == 0 })
	var total int64
	for _, number := range inUse {
		total += waste(number)
	}
	allowed := min(max(u.bytes()/4, 1<<20), s.limits.waste())
	slices.SortFunc(inUse, func(a, b int) int { return cmp.Compare(waste(b), waste(a)) })
	for _, number := range inUse {
		if total <= allowed {
			break
		}
		numbers, total = append(numbers, number), total-waste(number)
	}
	return numbers
}

// empty copies what is still used of some packs to the newest.
func (s *Snapshot) empty(numbers []int) error {
	if slices.Contains(numbers, s.packs.number) {
		if err := s.packs.startAnother(); err != nil {
			return err
		}
	}
	mustMove := func(e Entry) bool { return e.hasContent() && slices.Contains(numbers, e.at.pack) }
	for _, folder := range s.Folders() {
		l := s.listingNow(folder, nil)
		if !slices.ContainsFunc(l.all(), mustMove) {
			continue
		}
		for i, e := range l.entries {
			if !mustMove(e) {
				continue
			}
			moved, err := s.packs.add(func(to io.Writer) error { return s.copyStored(to, e.at) })
			if err != nil {
				return err
			}
			l.entries[i].at = moved
		}
		s.changed[folder] = l
	}
	return nil
}

func (s *Snapshot) copyStored(to io.Writer, at location) error {
	stored, err := s.openStored(at)
	if err != nil {
		return err
	}
	defer stored.Close()
	_, err = io.CopyN(to, stored, at.length)
	return err
}

// writePacks clears out the waste, makes the packs durable, and notes them in the state.
func (s *Snapshot) writePacks() error {
	u := s.usageNow()
	if wasteful := s.wastefulPacks(u); len(wasteful) > 0 {
		if err := s.empty(wasteful); err != nil {
			return err
		}
		u = s.usageNow()
	}
	s.state.Entries, s.state.NewestPack, s.state.Packs = u.entries, s.packs.number, map[int]packState{}
	for number, size := range s.packs.sizes {
		if u.packs[number] > 0 {
			s.state.Packs[number] = packState{Size: size, Used: u.packs[number]}
		}
	}
	if _, kept := s.state.Packs[s.packs.number]; !kept {
		s.state.NewestPack++ // a number is never used twice
	}
	return s.packs.sync()
}
