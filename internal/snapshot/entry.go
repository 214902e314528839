package snapshot

import (
	"crypto/sha256"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/history"
)

// Entry is what a snapshot knows of one name. The zero value stands for a name that is absent.
type Entry struct {
	Name string
	Kind disk.Kind
	// Excluded is set if the snapshot does not hold the entry's content, or what is inside it.
	Excluded history.Exclusion
	Mode     fs.FileMode
	Owner    disk.Owner
	Inode    uint64
	// Size, and Modified in nanoseconds since 1970, are a file's or a link's.
	Size, Modified int64
	// Target is a link's.
	Target string

	// changed is the file's ctime, which no program can set back. It is 0 on Windows.
	changed int64
	// racy is set if the file was written so shortly before it was read that a second write could get
	// the same times. It is then read again by the next scan.
	racy bool
	// hardLinked is set if the file can be written under another name.
	hardLinked bool
	digest     [sha256.Size]byte
	at         location
}

// location is where the compressed content of a file lies.
type location struct {
	pack           int
	offset, length int64
}

// Hash returns the hash of a file's content, or "" if the snapshot does not hold any.
func (e Entry) Hash() history.Hash {
	if !e.hasContent() {
		return ""
	}
	return history.HashFromSum(e.digest[:])
}

// ChangeTime returns the ctime of a file or link. It is zero if that is not known.
func (e Entry) ChangeTime() time.Time {
	if e.changed == 0 {
		return time.Time{}
	}
	return time.Unix(0, e.changed)
}

func (e *Entry) hasContent() bool { return e.Kind == disk.File && e.Excluded == "" }

// isEntered reports whether the entry is a folder that has a listing of its own.
func (e *Entry) isEntered() bool { return e.Kind == disk.Dir && e.Excluded == "" }

// vouchesFor reports whether a fresh look shows a file that cannot have been written since e was read.
func (e *Entry) vouchesFor(fresh *Entry) bool {
	sameFile := e.Kind == fresh.Kind && e.Inode == fresh.Inode
	sameTimes := e.Modified == fresh.Modified && e.changed == fresh.changed
	return sameFile && sameTimes && e.Size == fresh.Size && e.Excluded == "" && !e.racy
}

// listing is the content of one folder.
type listing struct {
	// entries are sorted by name.
	entries []Entry
	// excluded is a reason that shows only once the folder is opened. There are then no entries.
	excluded history.Exclusion
	// restless is set if the folder may change without an event that a watcher would get.
	restless bool
}

// find returns the entry of a name, or one that is absent. The listing may be nil.
func (l *listing) find(name string) *Entry {
	if l != nil {
		at, found := slices.BinarySearchFunc(l.entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
		if found {
			return &l.entries[at]
		}
	}
	return &absent
}

// findNear is find with a guess at the entry's index, which holds in a folder whose names are as they were.
func (l *listing) findNear(name string, guess int) *Entry {
	if guess < len(l.all()) && l.entries[guess].Name == name {
		return &l.entries[guess]
	}
	return l.find(name)
}

// absent is never written to.
var absent Entry

// all returns the entries. The listing may be nil.
func (l *listing) all() []Entry {
	if l == nil {
		return nil
	}
	return l.entries
}

func (l *listing) equal(other *listing) bool {
	if l == nil || other == nil {
		return l == other
	}
	return l.excluded == other.excluded && l.restless == other.restless && slices.Equal(l.entries, other.entries)
}
