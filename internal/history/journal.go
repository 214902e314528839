package history

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/filewright/filewright/internal/disk"
)

// Phase says how far a change in the journal has come, and so what recovery must do.
type Phase string

// The phases, in order. Each is the extension of the change's file.
const (
	// Staging has altered nothing but temporary names: recovery removes those.
	Staging Phase = "staging"
	// Applying may have taken some steps: recovery looks at the files, and decides.
	Applying Phase = "applying"
	// Committed has taken them all: recovery removes the temporary names and publishes the change.
	Committed Phase = "committed"
)

// Pending is a change in the journal. Only whoever holds its Locks and its claim may act on it.
// The locks alone would not show that a writer is alive, since a folder can be moved away from its path.
type Pending struct {
	Change
	Phase  Phase
	store  *Store
	file   *disk.Writer // open until the first Sync
	claims []disk.Claim
	named  bool // the name is known to be durable
}

// amendedExtension marks the copy of a record that Amend has not finished.
const amendedExtension = "amended"

// Begin puts a change into the journal, in the phase Staging, and claims it until Release. It is durable after Sync.
// The record is written after the contents, so it has what their Stored functions put into its entries.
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
	err = p.claim(p.path)
	if err == nil {
		p.blobs, p.size, err = writePack(p.file, record, contents)
	}
	if err != nil {
		defer p.Release()
		return nil, errors.Join(err, p.Discard())
	}
	return p, nil
}

func (p *Pending) claim(path string) error {
	claim, err := disk.ClaimFile(path)
	p.claims = append(p.claims, claim)
	return err
}

// Release gives up the claims that Begin and Amend took. What is still in the journal is then recovery's.
func (p *Pending) Release() {
	for _, claim := range p.claims {
		claim.Release()
	}
	p.claims = nil
}

// Claim claims a change in the journal for recovery. It fails with disk.ErrBusy while the change's
// writer lives, or another recovery is at work on it.
func (s *Store) Claim(id ID) (disk.Claim, error) {
	// A writer that takes its change back goes from Applying to Staging again.
	for _, phase := range [...]Phase{Staging, Applying, Committed, Staging} {
		if claim, err := disk.ClaimFile(s.journalPath(id, phase)); !errors.Is(err, fs.ErrNotExist) {
			return claim, err
		}
	}
	return disk.Claim{}, nil
}

func (p *Pending) pathIn(phase Phase) string { return p.store.journalPath(p.ID, phase) }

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

// Amend replaces the record, atomically and durably. The contents and the phase stay.
// If the record has another ID, a crash may leave the change in the journal under both.
func (p *Pending) Amend(record Record) error {
	draft, former, target := p.pathIn(amendedExtension), p.path, p.store.journalPath(record.ID, p.Phase)
	if err := disk.RemoveAll(draft); err != nil {
		return err
	}
	size, err := p.copyWith(record, draft)
	if err == nil {
		err = p.claim(draft)
	}
	if err == nil {
		err = disk.RenameOver(draft, target)
	}
	if err != nil {
		return errors.Join(err, disk.RemoveAll(draft))
	}
	p.store.forgetOutline(p.ID)
	p.Record, p.path, p.size, p.named = record, target, size, false
	if err := p.SyncName(); err != nil || former == target {
		return err
	}
	return disk.RemoveAll(former)
}

// copyWith writes a synced pack that has p's contents and another record, and returns its size.
func (p *Pending) copyWith(record Record, path string) (size int64, err error) {
	old, info, err := openPack(p.path)
	if err != nil {
		return 0, err
	}
	defer old.Close()
	_, contentsSize, err := manifestOf(old, info.Size)
	if err != nil {
		return 0, err
	}
	file, err := disk.Create(path)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	w := newPackWriter(file, p.blobs)
	defer w.release()
	if _, err := disk.Copy(w, io.NewSectionReader(old, 0, contentsSize)); err != nil {
		return 0, err
	}
	if err := w.finish(&record); err != nil {
		return 0, err
	}
	return w.size, file.Sync()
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
	p.store.Grew(p.size)
	return nil
}
