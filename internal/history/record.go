// Package history stores changes: first in the journal, while they are being made, and then in the
// history, for undo. A change is one file throughout. docs/history.md gives the format.
package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/text"
)

// Record describes one change.
type Record struct {
	ID ID `json:"id"`
	// Label names the tool or command that asked for the change.
	Label string `json:"label"`
	// Undoes is the change that this one reverts, if any. Of several, it is the latest that counts as undone.
	Undoes ID `json:"undoes,omitempty"`
	// Reverts is set on an undo of several changes, or of a part.
	Reverts *Reversal `json:"reverts,omitempty"`
	// Interrupted is set if the change was neither finished nor wholly taken back, because other
	// programs changed its files. An interrupted undo has no Undoes: its change still stands.
	Interrupted bool `json:"interrupted,omitempty"`

	// Locks are the folders that the writer holds until the record leaves the journal. They come
	// early, so that [Store.Journal] need read no further.
	Locks []Path `json:"locks,omitempty"`
	// Inodes are those of the Locks, and tell whether another folder has taken one's place.
	// Older records have none.
	Inodes []uint64 `json:"inodes,omitempty"`

	Origin Origin `json:"origin,omitzero"`
	// Observed is set if another program made the change. Such a record has no locks and no steps.
	Observed *Observation `json:"observed,omitempty"`

	// Move is a rename that is part of the change. What it carries has no entries.
	Move    *Move   `json:"move,omitempty"`
	Entries []Entry `json:"entries,omitempty"`
	// Steps make the change, in order.
	Steps []Step `json:"steps,omitempty"`
	// Transient records are dropped when they leave the journal.
	Transient bool `json:"transient,omitempty"`
}

// wellFormed reports whether a record that was read back is safe to act on.
func (r *Record) wellFormed() bool {
	paths := slices.Clone(r.Locks)
	if r.Move != nil {
		paths = append(paths, r.Move.From, r.Move.To)
		if slices.ContainsFunc(r.Move.Carries, Carried.leavesFolder) {
			return false
		}
	}
	for _, e := range r.Entries {
		paths = append(paths, e.Path)
		if !e.Before.wellFormed() || !e.After.wellFormed() {
			return false
		}
	}
	for _, s := range r.Steps {
		paths = append(paths, s.Path)
		switch s.Action {
		case Remove, Create, Replace:
			paths = append(paths, s.Temp, cmp.Or(s.Backup, s.Temp))
		case Overwrite, SetMode:
		default:
			if s.Action != Rename || r.Move == nil {
				return false
			}
		}
	}
	validIDs := r.ID.Valid() && (r.Undoes == "" || r.Undoes.Valid()) && r.Reverts.wellFormed()
	inodesFit := len(r.Inodes) == 0 || len(r.Inodes) == len(r.Locks)
	return validIDs && inodesFit && allClean(paths)
}

// allClean reports whether the paths are absolute and have no "..".
func allClean(paths []Path) bool {
	return !slices.ContainsFunc(paths, func(p Path) bool { return !filepath.IsAbs(string(p)) || filepath.Clean(string(p)) != string(p) })
}

// Move is the rename of a file, link or folder.
type Move struct {
	From Path      `json:"from"`
	To   Path      `json:"to"`
	Kind disk.Kind `json:"kind"`
	// Carries is all that a folder held, parents first. It is nil where that is not known, and beyond [MaxCarried].
	Carries []Carried `json:"carries,omitzero"`
}

// MaxCarried bounds the entries that a Move lists.
const MaxCarried = 20_000

// Carried is an entry in a renamed folder.
type Carried struct {
	// Name is its slash-separated path in the folder.
	Name Path      `json:"name"`
	Kind disk.Kind `json:"kind"`
}

func (c Carried) leavesFolder() bool {
	return slices.Contains(strings.Split(filepath.ToSlash(string(c.Name)), "/"), "..")
}

// Entry is one path before and after a change.
type Entry struct {
	Path   Path  `json:"path"`
	Before State `json:"before,omitzero"`
	After  State `json:"after,omitzero"`
	// From is the path whose content this one took over, in a move made by writing anew.
	From Path `json:"from,omitempty"`
	// Moved is set on a folder that comes or goes only for the sake of a move.
	Moved bool `json:"moved,omitempty"`
	// Carried is set if the path changed along with a folder above it.
	Carried bool `json:"carried,omitempty"`
	// Renewed is set on a folder that was replaced by another, and on all that is in both.
	Renewed bool `json:"renewed,omitempty"`
	// Unreached is set in an interrupted change, on a path that it is known not to have altered.
	Unreached bool `json:"unreached,omitempty"`
	// Secret is set in an undo, on a secret that another program had changed. A redo may write it too.
	Secret bool `json:"secret,omitempty"`
}

// State is what stands at a path.
type State struct {
	Kind disk.Kind `json:"kind,omitempty"`
	Meta disk.Meta `json:"meta,omitzero"`
	// Size and Hash describe a file's content.
	Size int64 `json:"size,omitempty"`
	Hash Hash  `json:"sha256,omitempty"`
	// Target is a link's.
	Target Path `json:"target,omitempty"`
}

func (s State) wellFormed() bool {
	return s.Size >= 0 && slices.Contains([]disk.Kind{disk.Absent, disk.File, disk.Dir, disk.Link, disk.Special}, s.Kind)
}

// Action is the kind of a Step.
type Action string

// The actions. What stands at a step's path tells whether it was taken.
const (
	// Remove renames Path to Temp.
	Remove Action = "remove"
	// Create renames the staged file, link or tree at Temp to Path.
	Create Action = "create"
	// Replace renames Temp over Path, whose old file also stands at Backup. A record whose only step
	// is a Create or Replace of a file has no backup: that rename is its commit point.
	Replace Action = "replace"
	// Overwrite writes into Path in place.
	Overwrite Action = "overwrite"
	// SetMode gives the file or folder at Path another mode, and leaves all else of it.
	SetMode Action = "chmod"
	// Rename makes the record's Move.
	Rename Action = "rename"
)

// Step is one visible alteration of the workspace.
type Step struct {
	Action Action `json:"action"`
	Path   Path   `json:"path"`
	Temp   Path   `json:"temp,omitempty"`
	Backup Path   `json:"backup,omitempty"`
}

// Path is a file name that survives JSON even if it is not UTF-8.
type Path string

// MarshalText quotes an odd name.
func (p Path) MarshalText() ([]byte, error) { return []byte(text.QuoteName(string(p))), nil }

// UnmarshalText reverses MarshalText.
func (p *Path) UnmarshalText(data []byte) (err error) {
	name := string(data)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*p = Path(name)
	return err
}

// Hash is the SHA-256 of a file's content, in hexadecimal.
type Hash string

// HashOf returns the hash of content.
func HashOf(content string) Hash {
	h := sha256.New()
	var buffer [16 << 10]byte
	for len(content) > 0 {
		n := copy(buffer[:], content)
		h.Write(buffer[:n])
		content = content[n:]
	}
	return HashFromSum(h.Sum(nil))
}

// HashFromSum returns the Hash for a SHA-256 digest.
func HashFromSum(sum []byte) Hash { return Hash(hex.EncodeToString(sum)) }

// ShortHashDigits is the length of the hashes in replies.
const ShortHashDigits = 12

// Short returns the form that replies show.
func (h Hash) Short() string { return string(h[:min(len(h), ShortHashDigits)]) }

// ID names a change. It is the time in microseconds and ten random bits, in base 32, so IDs sort by time.
type ID string

const (
	timeDigits = 11
	idDigits   = timeDigits + 2
)

var lastMicros atomic.Int64

// NewID returns an ID that sorts after all that this process has made.
func NewID() ID {
	for {
		last := lastMicros.Load()
		now := max(time.Now().UnixMicro(), last+1)
		if lastMicros.CompareAndSwap(last, now) {
			return NewIDAt(time.UnixMicro(now))
		}
	}
}

// NewIDAt returns an ID for a change that was made at t.
func NewIDAt(t time.Time) ID {
	return FirstIDAt(t) + ID(fmt.Sprintf("%02s", strconv.FormatInt(rand.Int64N(32*32), 32)))
}

// NewIDAfter is NewID for an undo, which must sort after what it reverts even if the clock was set back.
// earlier may be empty.
func NewIDAfter(earlier ID) ID {
	id := NewID()
	if id <= earlier {
		return FirstIDAt(earlier.Time().Add(time.Microsecond)) + id[timeDigits:]
	}
	return id
}

// FirstIDAt returns a bound that sorts before the IDs made at or after t, and after all others.
func FirstIDAt(t time.Time) ID {
	return ID(fmt.Sprintf("%0*s", timeDigits, strconv.FormatInt(max(t.UnixMicro(), 0), 32)))
}

// Valid reports whether id has the form of an ID, and so is safe as a file name.
func (id ID) Valid() bool {
	return len(id) == idDigits && strings.Trim(string(id), "0123456789abcdefghijklmnopqrstuv") == ""
}

// Time returns when a valid ID was made.
func (id ID) Time() time.Time {
	micros, _ := strconv.ParseInt(string(id[:timeDigits]), 32, 64)
	return time.UnixMicro(micros)
}
