package history

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/disk"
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

// account notes a new change, and starts pruning in the background when that is due. Its cost does not
// depend on the length of the history. Errors are dropped: the change is safe, and the next one tries again.
func (s *Store) account(size int64) {
	if ledger, err := os.OpenFile(s.ledgerPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = ledger.Write(make([]byte, blocks(size)))
		ledger.Close()
	}
	if s.pruneDue() && s.pruning.CompareAndSwap(false, true) {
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

// prune removes the changes that are too old, and the oldest of those that exceed the size limit.
// The newest one stays whatever its size. Several processes may prune at once.
func (s *Store) prune() error {
	if err := errors.Join(os.WriteFile(s.ledgerPath(), nil, 0o600), os.WriteFile(s.stampPath(), []byte("\n"), 0o600)); err != nil {
		return err
	}
	room, oldest, newest := s.maxSize-s.maxSize/slackShare, FirstIDAt(time.Now().Add(-s.maxAge)), true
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
	s.removeLeftovers()
	return nil
}

// removeLeftovers removes empty shards that no writer will use again, and abandoned journal records.
func (s *Store) removeLeftovers() {
	past := FirstIDAt(time.Now().Add(-abandonedAfter))
	shards, _ := namesIn(s.changesDir())
	for _, shard := range shards {
		if shard < string(past[:shardDigits]) {
			_ = os.Remove(filepath.Join(s.changesDir(), shard)) // fails unless it is empty
		}
	}
	names, _ := namesIn(s.journalDir())
	for _, name := range names {
		if id, staging := strings.CutSuffix(name, "."+string(Staging)); staging && ID(id) < past {
			path := filepath.Join(s.journalDir(), name)
			if _, err := readPack(path, ID(id)); errors.Is(err, ErrDamaged) {
				_ = disk.RemoveAll(path)
			}
		}
	}
}
