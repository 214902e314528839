// Package notes keeps a person's notes on lines, in the state folder.
//
// The browser's own storage would not do: it belongs to a port, and the review page gets a new one at
// each start. A note is one file, so that several pages need no lock. docs/review.md has the format.
package notes

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// The limits of one workspace's notes.
const (
	MaxNotes     = 1000
	MaxTextBytes = 8 << 10
	// maxFileBytes leaves room for a text and a path in which every character is escaped.
	maxFileBytes = 128 << 10
)

const extension = ".json"

// Note is a remark on one line of a file.
type Note struct {
	// ID is the name of the note's file.
	ID   string    `json:"-"`
	Time time.Time `json:"time"`
	Path string    `json:"path"`
	Text string    `json:"text"`
	// Place is the line in the changed file.
	Place Place `json:"place"`
	// Removed is set for a note on a line that was removed. It is that line in the old text, and Place is
	// then the line that stands where it stood.
	Removed *Place `json:"removed,omitempty"`
}

// Store holds the notes of one workspace. Several processes may share it.
type Store struct{ dir string }

// Open returns the store for a workspace's roots. stateDir is absolute and free of links. Nothing is
// made until a note is saved.
func Open(stateDir string, roots []string) *Store {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(roots)), "\x00")))
	return &Store{filepath.Join(stateDir, "notes", "v1", hex.EncodeToString(sum[:16]))}
}

// entries lists the notes' files. A folder that is missing holds none.
func (s *Store) entries() ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) != extension }), err
}

// Mark returns a text that differs once any process has saved or deleted a note.
func (s *Store) Mark() string {
	entries, _ := s.entries() // List reports the error
	hash := sha256.New()
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			fmt.Fprintln(hash, entry.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// List returns the notes by path and line, and counts the files that it could not read. Those stay as they are.
func (s *Store) List() (all []Note, damaged int, err error) {
	entries, err := s.entries()
	if err != nil {
		return nil, 0, err
	}
	for _, entry := range entries {
		note, err := s.Get(strings.TrimSuffix(entry.Name(), extension))
		if err == nil {
			all = append(all, note)
		} else if !fault.Is(err, fault.NotFound) {
			damaged++
		}
	}
	slices.SortFunc(all, func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Place.Line, b.Place.Line), a.Time.Compare(b.Time))
	})
	return all, damaged, nil
}

// Get returns one note.
func (s *Store) Get(id string) (Note, error) {
	path, err := s.pathOf(id)
	if err != nil {
		return Note{}, err
	}
	data, err := disk.ReadSmall(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Note{}, fault.New(fault.NotFound, "that note has been deleted. Write a new one.")
	} else if err != nil {
		return Note{}, err
	}
	note := Note{ID: id}
	err = json.Unmarshal(data, &note)
	return note, err
}

// Save writes a note, in place of the one with its ID. If it has none, it is a new note and gets one.
func (s *Store) Save(note *Note) error {
	switch {
	case strings.TrimSpace(note.Text) == "":
		return fault.New(fault.InvalidArgument, "the note is empty. Write something, or delete it.")
	case len(note.Text) > MaxTextBytes:
		return fault.New(fault.TooLarge, "the note is over the limit of %s. Shorten it, or write two.", text.Size(MaxTextBytes))
	}
	if note.ID == "" {
		entries, err := s.entries()
		if err != nil {
			return err
		}
		if len(entries) >= MaxNotes {
			return fault.New(fault.TooLarge, "this folder has %d notes, which is the limit. Copy them, and delete some.", MaxNotes)
		}
		note.ID, note.Time = newID(), time.Now().UTC()
	}
	path, err := s.pathOf(note.ID)
	if err != nil {
		return err
	}
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	return s.replace(path, data)
}

// replace gives a private file its whole content at once.
func (s *Store) replace(path string, data []byte) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(s.dir, "*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// Delete removes a note. One that is gone already is no error.
func (s *Store) Delete(id string) error {
	path, err := s.pathOf(id)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

const idLength = 16

func newID() string { return strings.ToLower(rand.Text()[:idLength]) }

func (s *Store) pathOf(id string) (string, error) {
	if len(id) != idLength || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz234567") != "" {
		return "", fault.New(fault.InvalidArgument, "%q is not the id of a note.", text.Clip(id, 2*idLength))
	}
	return filepath.Join(s.dir, id+extension), nil
}
