package history

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// diskBlock is what a file is taken to occupy at least, and the unit of the growth ledger.
	diskBlock = 4096
	// slackShare is the part of the size limit that pruning frees, and so the growth between two runs.
	slackShare = 16
	// abandonedAfter is when a journal record that is still not whole has no writer any more.
	abandonedAfter = 24 * time.Hour
)

// The ledger gets one byte for each block that any process adds, so its size is the growth since the
// last pruning. The stamp's modification time is when that was.
func (s *Store) ledgerPath() string { return filepath.Join(s.dir, "growth") }
func (s *Store) stampPath() string  { return filepath.Join(s.dir, "pruned") }

func blocks(size int64) int64 { return (size + diskBlock - 1) / diskBlock }

// PruneWith has each pruning start with other data that shares the history's limits. prune removes what
// was last used before oldest, and returns the size of the rest. It must be set before the store is used.
func (s *Store) PruneWith(prune func(oldest time.Time) (kept int64)) { s.pruneBeside = prune }

// Grew notes a new change, or more of that other data, and starts pruning in the background when that is due.
// Its cost does not depend on the length of the history. Errors are dropped: the next call tries again.
func (s *Store) Grew(size int64) {
	_ = inDir(s.dir, func() error {
		ledger, err := os.OpenFile(s.ledgerPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = ledger.Write(make([]byte, blocks(size)))
		return errors.Join(err, ledger.Close())
	})
	startsPruning := s.pruneDue() && s.pruning.CompareAndSwap(false, true)
	if startsPruning {
		s.pruneRun.Go(func() {
			defer s.pruning.Store(false)
			for due := true; due; {
				due = s.prune() == nil && s.pruneDue()
			}
		})
	}
}

func (s *Store) pruneDue() bool {
	stamp, err := os.Lstat(s.stampPath())
	if err != nil || time.Since(stamp.ModTime()) > min(max(s.maxAge/slackShare, time.Second), 6*time.Hour) {
		return true
	}
	ledger, err := os.Lstat(s.ledgerPath())
	return err == nil && ledger.Size()*diskBlock > s.maxSize/slackShare
}

// Expired reports whether a change is too old to be listed.
func (s *Store) Expired(id ID) bool { return time.Since(id.Time()) > s.maxAge }

// ExpiresSoon reports whether a change has used up half of its time in the history.
func (s *Store) ExpiresSoon(id ID) bool { return time.Since(id.Time()) > s.maxAge/2 }

// prune removes the changes that are too old, and the oldest of those that exceed the size limit.
// The newest one stays whatever its size. Several processes may prune at once.
func (s *Store) prune() error {
	if err := errors.Join(os.WriteFile(s.ledgerPath(), nil, 0o600), os.WriteFile(s.stampPath(), []byte("\n"), 0o600)); err != nil {
		return err
	}
	room, oldest, newest := s.maxSize-s.maxSize/slackShare, FirstIDAt(time.Now().Add(-s.maxAge)), true
	if s.pruneBeside != nil {
		// What is in use there may exceed its share for a while, and must not cost all of the history.
		room -= min(s.pruneBeside(time.Now().Add(-s.maxAge)), s.maxSize/2)
	}
	for listed, err := range s.list("") {
		if err != nil {
			return err
		}
		path := s.changePath(listed.ID, listed.Undoes)
		if info, err := os.Lstat(path); err == nil {
			room -= blocks(info.Size()) * diskBlock
		}
		if listed.ID < oldest || room < 0 && !newest {
			_ = os.Remove(path) // another process may have been first
		}
		newest = false
	}
	s.removeLeftovers(oldest)
	return nil
}

// removeLeftovers removes empty shards that no writer will use again, journal records that nobody will
// recover, and what has expired of the notices and marks.
func (s *Store) removeLeftovers(oldest ID) {
	past := FirstIDAt(time.Now().Add(-abandonedAfter))
	shards, _ := namesIn(s.changesDir())
	for _, shard := range shards {
		if shard < string(past[:shardDigits]) {
			_ = os.Remove(filepath.Join(s.changesDir(), shard)) // fails unless it is empty
		}
	}
	names, _ := namesIn(s.journalDir())
	for _, name := range names {
		id, phase, _ := strings.Cut(name, ".")
		if path := filepath.Join(s.journalDir(), name); isAbandoned(path, ID(id), Phase(phase), past, oldest) {
			_ = os.Remove(path)
		}
	}
	for _, dir := range [...]string{s.noticesDir(), s.settledDir(), s.confirmedDir()} {
		names, _ := namesIn(dir)
		for _, name := range names {
			// These age from the recovery, which may come long after their change.
			path := filepath.Join(dir, name)
			if info, err := os.Lstat(path); err == nil && info.ModTime().Before(oldest.Time()) {
				_ = os.Remove(path)
			}
		}
	}
}

// isAbandoned reports whether a file of the journal is still not whole although it is from before past,
// or is an expired change to folders that are all gone, such as a worktree that was thrown away.
func isAbandoned(path string, id ID, phase Phase, past, oldest ID) bool {
	if !id.Valid() || id >= max(past, oldest) {
		return false
	}
	locks, err := locksAt(path)
	if phase == amendedExtension || errors.Is(err, ErrDamaged) && phase == Staging {
		return id < past
	}
	mayExist := func(dir Path) bool {
		_, err := os.Lstat(string(dir))
		return !errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && id < oldest && !slices.ContainsFunc(locks, mayExist)
}
