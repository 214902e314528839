package history

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/disk"
)

// Phase says how far a change in the journal has come, and so what recovery must do.
type Phase string

// The phases, in order. Each is the extension of the change's file.
const (
	// Staging has altered nothing but temporary names: recovery removes those.
	Staging Phase = "staging"
	// Applying may have taken some steps: recovery takes them back.
	Applying Phase = "applying"
	// Committed has taken them all: recovery removes the temporary names and publishes the change.
	Committed Phase = "committed"
)

// Pending is a change in the journal. Only whoever holds its Locks may act on it.
type Pending struct {
	Change
	Phase Phase
	store *Store
	file  *disk.Writer // open until the first Sync
	named bool         // the name is known to be durable
}

// Begin puts a change into the journal, in the phase Staging. It is durable after Sync.
func (s *Store) Begin(record *Record, contents []Content) (*Pending, error) {
	p := &Pending{Change: Change{Record: *record}, Phase: Staging, store: s}
	p.path = p.pathIn(Staging)
	err := inDir(s.journalDir(), func() (err error) {
		p.file, err = disk.Create(p.path)
		return err
	})
	if err != nil {
		return nil, err
	}
	if p.blobs, p.size, err = writePack(p.file, record, contents); err != nil {
		return nil, errors.Join(err, p.Discard())
	}
	return p, nil
}

func (p *Pending) pathIn(phase Phase) string {
	return filepath.Join(p.store.journalDir(), string(p.ID)+"."+string(phase))
}

// File returns where the record is now.
func (p *Pending) File() string { return p.path }

// Sync makes the record's content durable. It is called once, after Begin.
func (p *Pending) Sync() error { return errors.Join(p.file.Sync(), p.closeFile()) }

// SyncName makes the record's name, and with it the phase, durable.
func (p *Pending) SyncName() error {
	if p.named {
		return nil
	}
	err := disk.SyncDir(p.store.journalDir())
	p.named = err == nil
	return err
}

func (p *Pending) closeFile() error {
	if p.file == nil {
		return nil
	}
	file := p.file
	p.file = nil
	return file.Close()
}

// Enter moves the change to another phase, durably. After an error, Phase tells which one holds.
func (p *Pending) Enter(phase Phase) error {
	if err := disk.Rename(p.path, p.pathIn(phase)); err != nil {
		return err
	}
	p.path, p.Phase, p.named = p.pathIn(phase), phase, false
	return p.SyncName()
}

// Discard removes the change from the journal without a trace.
func (p *Pending) Discard() error { return errors.Join(p.closeFile(), disk.RemoveAll(p.path)) }

// Publish moves the change from the journal to the history. That needs no sync: if a power cut
// loses the rename, recovery publishes it again.
func (p *Pending) Publish() error {
	if p.Transient {
		return p.Discard()
	}
	target := p.store.changePath(p.ID, p.Undoes)
	if err := inDir(filepath.Dir(target), func() error { return disk.RenameOver(p.path, target) }); err != nil {
		return err
	}
	p.path = target
	p.store.account(p.size)
	return nil
}

// Journal returns the changes in the journal, oldest first: those being made now, and those whose
// process died. It leaves out a record that is not yet whole, whose writer has altered nothing.
// Along with an error it returns those that it could read.
func (s *Store) Journal() ([]*Pending, error) {
	names, err := namesIn(s.journalDir())
	if err != nil {
		return nil, err
	}
	var all []*Pending
	for _, name := range names {
		id, phase, _ := strings.Cut(name, ".")
		if !ID(id).Valid() || !slices.Contains([]Phase{Staging, Applying, Committed}, Phase(phase)) {
			continue
		}
		change, readErr := readPack(filepath.Join(s.journalDir(), name), ID(id))
		if readErr == nil {
			all = append(all, &Pending{Change: *change, Phase: Phase(phase), store: s})
		} else if !errors.Is(readErr, fs.ErrNotExist) && !errors.Is(readErr, ErrDamaged) {
			err = readErr
		}
	}
	return all, err
}
