package snapshot

import (
	"encoding/binary"
	"io/fs"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// The flags of a listing, and of an entry.
const (
	restlessFlag   = 1
	racyFlag       = 1
	hardLinkedFlag = 2
)

// smallestEntry is how many bytes an encoded entry has at least.
const smallestEntry = 11

// encoder appends numbers as varints, and texts after their length.
type encoder []byte

func (e *encoder) number(n int64) { *e = binary.AppendVarint(*e, n) }

func (e *encoder) text(s string) {
	e.number(int64(len(s)))
	*e = append(*e, s...)
}

func flagIf(set bool, flag int64) int64 {
	if set {
		return flag
	}
	return 0
}

func (e *encoder) listing(l *listing) {
	e.text(string(l.excluded))
	e.number(flagIf(l.restless, restlessFlag))
	e.number(int64(len(l.entries)))
	for i := range l.entries {
		e.entry(&l.entries[i])
	}
}

func (e *encoder) entry(entry *Entry) {
	e.text(entry.Name)
	e.text(string(entry.Kind))
	e.text(string(entry.Excluded))
	e.number(flagIf(entry.racy, racyFlag) | flagIf(entry.hardLinked, hardLinkedFlag))
	for _, n := range [...]int64{
		int64(entry.Mode), int64(entry.Owner.UID), int64(entry.Owner.GID), int64(entry.Inode), entry.Size, entry.Modified, entry.changed,
	} {
		e.number(n)
	}
	switch {
	case entry.Kind == disk.Link:
		e.text(entry.Target)
	case entry.hasContent():
		*e = append(*e, entry.digest[:]...)
		e.number(int64(entry.at.pack))
		e.number(entry.at.offset)
		e.number(entry.at.length)
	}
}

// decoder reverses encoder. Its texts are parts of its input, which saves a copy of every name.
// Once the input has run out it sets failed, and gives zeros.
type decoder struct {
	rest   string
	failed bool
}

// number is binary.Varint for a string, which spares a copy of each of a million numbers.
func (d *decoder) number() int64 {
	var zigzag uint64
	for i := range min(len(d.rest), binary.MaxVarintLen64) {
		b := d.rest[i]
		zigzag |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			d.rest = d.rest[i+1:]
			return int64(zigzag>>1) ^ -int64(zigzag&1)
		}
	}
	d.failed = true
	return 0
}

func (d *decoder) take(size int64) string {
	if size < 0 || size > int64(len(d.rest)) {
		d.failed = true
		return ""
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *decoder) text() string { return d.take(d.number()) }

// listing decodes into room, whose old content is lost.
func (d *decoder) listing(room []Entry) *listing {
	l := &listing{excluded: history.Exclusion(d.text()), restless: d.number()&restlessFlag != 0, entries: room[:0]}
	count := d.number()
	if count < 0 || count > int64(len(d.rest)/smallestEntry) {
		d.failed = true
		return l
	}
	if int64(cap(room)) < count {
		room = make([]Entry, count)
	}
	l.entries = room[:count]
	for i := range l.entries {
		d.entry(&l.entries[i])
	}
	return l
}

func (d *decoder) entry(e *Entry) {
	*e = Entry{Name: d.text(), Kind: disk.Kind(d.text()), Excluded: history.Exclusion(d.text())}
	flags := d.number()
	e.racy, e.hardLinked = flags&racyFlag != 0, flags&hardLinkedFlag != 0
	e.Mode, e.Owner = fs.FileMode(d.number()), disk.Owner{UID: int(d.number()), GID: int(d.number())}
	e.Inode, e.Size, e.Modified, e.changed = uint64(d.number()), d.number(), d.number(), d.number()
	switch {
	case e.Kind == disk.Link:
		e.Target = d.text()
	case e.hasContent():
		copy(e.digest[:], d.take(int64(len(e.digest))))
		e.at = location{pack: int(d.number()), offset: d.number(), length: d.number()}
	}
}
