package snapshot

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
)

// errDamaged means that the files of a snapshot are not what its state file says.
var errDamaged = errors.New("the snapshot is damaged")

// index is the committed listings, by the path of their folder. On disk it is a log: each record is a
// path and its encoded listing, the last one counts, and an empty one takes the folder out.
// A listing is decoded only when it is needed, since most looks concern a few folders.
type index map[string]string

// indexState says which file holds the index, and how much of that is committed.
type indexState struct {
	Generation int    `json:"generation"`
	Size       int64  `json:"size"`
	Checksum   uint32 `json:"crc32c"`
}

func (s indexState) fileName() string { return "index-" + strconv.Itoa(s.Generation) }

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

func (s *Snapshot) readIndex() (index, error) {
	committed := s.state.Index
	if committed.Size == 0 {
		return index{}, nil
	}
	file, err := os.Open(s.Path(committed.fileName()))
	if err != nil {
		return nil, errDamaged
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || committed.Size < 0 || info.Size() < committed.Size {
		return nil, errDamaged
	}
	var log strings.Builder
	log.Grow(int(committed.Size))
	sum := crc32.New(castagnoli())
	if _, err := io.CopyBuffer(io.MultiWriter(&log, sum), io.LimitReader(file, committed.Size), make([]byte, 128<<10)); err != nil {
		return nil, err
	}
	if sum.Sum32() != committed.Checksum {
		return nil, errDamaged
	}
	return parseIndex(log.String())
}

func parseIndex(log string) (index, error) {
	folders := index{}
	for d := (decoder{rest: log}); d.rest != ""; {
		folder, encoded := d.text(), d.text()
		if d.failed {
			return nil, errDamaged
		}
		folders.set(folder, encoded)
	}
	return folders, nil
}

func (x index) set(folder, encoded string) {
	if encoded == "" {
		delete(x, folder)
	} else {
		x[folder] = encoded
	}
}

// listing returns nil for a folder that has none. It decodes into room, which may be nil.
func (x index) listing(folder string, room []Entry) *listing {
	encoded, found := x[folder]
	if !found {
		return nil
	}
	d := decoder{rest: encoded}
	if l := d.listing(room); !d.failed {
		return l
	}
	return nil // the folder is then read as if it were new
}

// writeIndex appends the changed listings to the log. Once a third of that is outdated, it starts a new one.
func (s *Snapshot) writeIndex() error {
	var records encoder
	for folder, l := range s.changed {
		var encoded encoder
		if l != nil {
			encoded.listing(l)
		}
		s.index.set(folder, string(encoded))
		records.text(folder)
		records.text(string(encoded))
	}
	const allowance = 16 << 10 // a small log is not worth renewing
	var needed int64
	for folder, encoded := range s.index {
		needed += int64(len(folder) + len(encoded))
	}
	log := s.state.Index
	if log.Size+int64(len(records)) > needed+needed/2+allowance {
		log, records = indexState{Generation: log.Generation + 1}, nil
		for folder, encoded := range s.index {
			records.text(folder)
			records.text(encoded)
		}
	}
	file, err := openAt(s.Path(log.fileName()), log.Size)
	if err != nil {
		return err
	}
	_, err = file.Write(records)
	log.Size, log.Checksum = log.Size+int64(len(records)), crc32.Update(log.Checksum, castagnoli(), records)
	s.state.Index = log
	return errors.Join(err, file.Close())
}

// openAt opens a private file for writing after its first size bytes, and drops what lies beyond them.
func openAt(path string, size int64) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = file.Truncate(size)
	if err == nil {
		_, err = file.Seek(size, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
