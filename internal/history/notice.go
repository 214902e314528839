package history

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/filewright/filewright/internal/disk"
)

// Outcome is what became of a change that did not run to its end.
type Outcome string

// The outcomes.
const (
	// Unmade means that the change had altered nothing.
	Unmade Outcome = "unmade"
	// TakenBack means that all that it had altered is as before.
	TakenBack Outcome = "takenBack"
	// Made means that the change stands whole.
	Made Outcome = "made"
	// Left means that other programs have changed its files, and that it may stand in part.
	Left Outcome = "left"
	// Unknown means that its record is damaged. The notice then has no Label and no Paths.
	Unknown Outcome = "unknown"
)

// Notice is a recovery's report. It waits in the store for the next caller in its workspace, who may
// come through another process.
type Notice struct {
	ID      ID      `json:"-"`
	Label   string  `json:"label"`
	Outcome Outcome `json:"outcome"`
	// Recorded is set if the change is in the history.
	Recorded bool `json:"recorded,omitempty"`
	// Lacking is set if its record cannot bring back all that it may have replaced or removed.
	Lacking bool `json:"lacking,omitempty"`
	// Paths are all that the change was to alter. If it was Left, then Holding are those of them that
	// are as the change would have them, and Foreign those that are neither so nor as before.
	Paths   []Path `json:"paths"`
	Holding []Path `json:"holding,omitempty"`
	Foreign []Path `json:"foreign,omitempty"`
	// Rescued are folders into which old entries were put, because no record holds them.
	Rescued []Path `json:"rescued,omitempty"`
}

func (s *Store) noticesDir() string { return filepath.Join(s.dir, "notices") }
func (s *Store) settledDir() string { return filepath.Join(s.dir, "settled") }

// Post stores a notice, unless its change has one already.
func (s *Store) Post(notice Notice) error {
	encoded, err := json.Marshal(notice)
	if err != nil {
		return err
	}
	return saveOnce(filepath.Join(s.noticesDir(), string(notice.ID)), encoded)
}

func saveOnce(path string, content []byte) error {
	if info, err := disk.Lstat(path); err != nil || info.Kind != disk.Absent {
		return err
	}
	return inDir(filepath.Dir(path), func() error {
		_, err := disk.Save(path, bytes.NewReader(content), disk.Meta{Mode: 0o600, Masked: true})
		return err
	})
}

// Posted returns the changes that have a notice, oldest first.
func (s *Store) Posted() (ids []ID) {
	names, _ := namesIn(s.noticesDir()) // a state folder that cannot be read must not fail a call
	for _, name := range names {
		if ID(name).Valid() {
			ids = append(ids, ID(name))
		}
	}
	return ids
}

// Notice reads the notice of a change. It returns nil if there is none, or it is not whole.
func (s *Store) Notice(id ID) *Notice {
	encoded, err := disk.ReadSmall(filepath.Join(s.noticesDir(), string(id)), maxManifest)
	notice := &Notice{ID: id}
	if err != nil || json.Unmarshal(encoded, notice) != nil {
		return nil
	}
	return notice
}

// TakeDown removes a notice. Of several callers, it returns true to one.
func (s *Store) TakeDown(id ID) bool {
	return os.Remove(filepath.Join(s.noticesDir(), string(id))) == nil
}

// MarkSettled records that a change which is not in the history needs its temporary names no more.
// Those may turn up again later, as with "git stash pop".
func (s *Store) MarkSettled(id ID) error {
	return saveOnce(filepath.Join(s.settledDir(), string(id)), nil)
}

// IsSettled reports whether a change's temporary names hold nothing of worth: it is marked as settled,
// or is in the history with all its old content.
func (s *Store) IsSettled(id ID) bool {
	if _, err := os.Lstat(filepath.Join(s.settledDir(), string(id))); err == nil {
		return true
	}
	change := s.Find(id)
	return change != nil && change.HoldsOld(change.Entries)
}
