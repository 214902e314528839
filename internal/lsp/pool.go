// Package lsp asks language servers which errors a change has caused, and which edits rename a symbol.
// It writes no file.
//
// A change is already on disk when it is diagnosed. To learn what was wrong before, the server is
// first shown the old texts as unsaved documents, and then the new ones (session.go).
//
// For a rename, the server is shown each file that it edits, so that its positions count in a text that
// is known to the byte (rename.go).
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/child"
	"github.com/filewright/filewright/internal/text"
)

const (
	// deadline bounds a call. A server's first call gets coldFactor times as long.
	deadline   = 5 * time.Second
	coldFactor = 3
	// A server that fails maxFailures times within failureWindow rests until the first is that old.
	maxFailures   = 3
	failureWindow = 5 * time.Minute
	// maxSilentCalls is how many calls in a row may pass without a word before a server counts as hung.
	maxSilentCalls = 3
	maxDiagnostics = 20
	// maxChanges and maxFileBytes bound what one call shows to one server.
	maxChanges   = 50
	maxFileBytes = 4 << 20
)

// Change is a file that was written or deleted. A move is one of each. The texts are decoded and have no BOM.
type Change struct {
	// Path is absolute, and starts with one of the pool's roots.
	Path             string
	Before, After    string
	Created, Deleted bool
}

// Diagnostic is an error that a server found. Line and Column count from 1, the column in characters.
type Diagnostic struct {
	// Path is absolute.
	Path         string
	Line, Column int
	// Message and Text, which is the line, are bounded and printable.
	Message, Text string
	Server        string
}

// Report is the outcome of Diagnose. It is empty when there is nothing to say.
type Report struct {
	// Diagnostics are the new errors, those of the changed files first.
	Diagnostics []Diagnostic
	// Omitted counts further new errors.
	Omitted int
	// Notes say which servers failed or were late, and what was not looked at.
	Notes []string
}

// Pool runs one server for each language and root, from its first use until Close.
// It is safe for concurrent use.
type Pool struct {
	roots    []string
	profiles []profile // the configured ones first
	visible  func(path string) bool
	deadline time.Duration
	// tscVersions has the major version of each tsc that has been asked, by its path.
	tscVersions sync.Map

	// open ends at Close.
	open  context.Context
	close context.CancelFunc
	mu    sync.Mutex
	slots map[slotKey]*slot
}

type slotKey struct {
	profile int
	root    string
}

// slot is the place of one server, which outlasts its restarts.
type slot struct {
	profile profile
	root    string
	// turn is held for a whole call, because a server has one version of each document at a time.
	turn        chan struct{}
	session     *session
	failures    []time.Time
	silentCalls int
}

// NewPool returns a pool that prefers the custom servers to the known ones. The roots must have their
// links resolved. visible says whether the caller may read the file at an absolute, resolved path:
// other files are neither opened nor reported.
func NewPool(roots []string, custom []ServerConfig, visible func(path string) bool) *Pool {
	p := &Pool{roots: roots, visible: visible, deadline: deadline, slots: map[slotKey]*slot{}}
	for _, config := range custom {
		p.profiles = append(p.profiles, profileOf(config))
	}
	p.profiles = append(p.profiles, knownServers()...)
	p.open, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends the calls in progress and stops every server.
func (p *Pool) Close() {
	p.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	var stopping sync.WaitGroup
	for _, s := range p.slots {
		stopping.Go(func() {
			s.turn <- struct{}{}
			defer func() { <-s.turn }()
			if s.session != nil {
				s.session.client.shutdown()
				s.session = nil
			}
		})
	}
	stopping.Wait()
}

// Diagnose returns the errors that the changes caused, in their own files and in others. Call it
// once they are on disk, with no lock held: it waits for the servers, up to a deadline.
func (p *Pool) Diagnose(ctx context.Context, changes []Change) Report {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.open, cancel)()

	slots, batches, skipped := p.assign(changes)
	parts := make([]Report, len(slots))
	var calls sync.WaitGroup
	for i, s := range slots {
		calls.Go(func() { parts[i] = p.ask(ctx, s, batches[s]) })
	}
	calls.Wait()

	var report Report
	for _, part := range parts {
		report.Diagnostics = append(report.Diagnostics, part.Diagnostics...)
		report.Notes = append(report.Notes, part.Notes...)
	}
	if skipped > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("No diagnostics for %s: the limits are %d files a call and %s a file.",
			text.Count(skipped, "file"), maxChanges, text.Size(maxFileBytes)))
	}
	rank := map[string]int{}
	for _, change := range changes {
		rank[change.Path] = -1
	}
	slices.SortStableFunc(report.Diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(rank[a.Path]-rank[b.Path], cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	})
	if extra := len(report.Diagnostics) - maxDiagnostics; extra > 0 {
		report.Diagnostics, report.Omitted = report.Diagnostics[:maxDiagnostics], extra
	}
	return report
}

// assign groups the changes by server, and counts those that are over a limit.
func (p *Pool) assign(changes []Change) (slots []*slot, batches map[*slot][]Change, skipped int) {
	batches = map[*slot][]Change{}
	// Looking for programs takes time, and a change has many files of one kind.
	type fileKind struct{ root, extension string }
	chosen := map[fileKind]*slot{}
	for _, change := range changes {
		kind := fileKind{child.RootOf(p.roots, change.Path), extensions(change.Path)}
		unchanged := change.Before == change.After && change.Created == change.Deleted
		if kind.root == "" || unchanged || !p.visible(change.Path) {
			continue
		}
		if _, sought := chosen[kind]; !sought {
			chosen[kind] = p.slotFor(change.Path)
		}
		s := chosen[kind]
		if s == nil {
			continue
		}
		if len(batches[s]) == maxChanges || max(len(change.Before), len(change.After)) > maxFileBytes {
			skipped++
			continue
		}
		if batches[s] == nil {
			slots = append(slots, s)
		}
		batches[s] = append(batches[s], change)
	}
	return slots, batches, skipped
}

// extensions returns all that follows the first dot in a file's name, since a server may take ".blade.php".
func extensions(path string) string {
	_, all, _ := strings.Cut(filepath.Base(path), ".")
	return all
}

func (p *Pool) slot(key slotKey) *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.slots[key] == nil {
		p.slots[key] = &slot{profile: p.profiles[key.profile], root: key.root, turn: make(chan struct{}, 1)}
	}
	return p.slots[key]
}

// ask has one server diagnose its share of the changes, and turns any failure into a note.
func (p *Pool) ask(ctx context.Context, s *slot, changes []Change) Report {
	var report Report
	err := p.takeTurn(ctx, s, p.deadline, func(ctx context.Context, server *session) (err error) {
		report, err = server.diagnose(ctx, changes)
		return err
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		report.Notes = append(report.Notes, fmt.Sprintf("%s did not finish before the deadline, so errors may be missing.", s.profile.Name))
	case err != nil:
		report.Notes = append(report.Notes, fmt.Sprintf("No diagnostics from %s: %s", s.profile.Name, text.Summary(err.Error(), 400)))
	}
	return report
}

// takeTurn runs work on a slot's server, which it starts if need be, and keeps count of its failures.
func (p *Pool) takeTurn(ctx context.Context, s *slot, limit time.Duration, work func(context.Context, *session) error) error {
	began := time.Now()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-time.After(limit):
		return context.DeadlineExceeded
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.session != nil && s.session.client.ended() {
		s.fail()
	}
	if s.session == nil {
		if err := p.start(s); err != nil {
			return err
		}
		limit *= coldFactor
	}
	timed, cancel := context.WithDeadline(ctx, began.Add(limit))
	defer cancel()

	server := s.session.client
	heard, hadTime := server.messages.Load(), time.Since(began) < limit/2
	err := work(timed, s.session)
	switch {
	case err != nil && server.ended():
		err = server.failure()
		s.fail()
	case err == nil || server.messages.Load() > heard:
		s.silentCalls = 0
	case ctx.Err() == nil && hadTime:
		s.silentCalls++
		if s.silentCalls == maxSilentCalls {
			s.fail()
		}
	}
	return err
}

func (p *Pool) start(s *slot) error {
	if err := p.open.Err(); err != nil {
		return err
	}
	s.failures = slices.DeleteFunc(s.failures, func(at time.Time) bool { return time.Since(at) > failureWindow })
	if len(s.failures) >= maxFailures {
		return fmt.Errorf("it failed %d times, and will be tried again in a few minutes", len(s.failures))
	}
	if err := p.checkUsable(s.profile, s.root); err != nil {
		return err
	}
	server, err := startClient(s.profile, p.roots, s.root)
	if err == nil {
		s.session = newSession(server, s.profile, &project{root: s.root, roots: p.roots, visible: p.visible})
	}
	return err
}

// fail discards the server, so that the next call starts another.
func (s *slot) fail() {
	s.session.client.process.Kill()
	s.session, s.silentCalls = nil, 0
	s.failures = append(s.failures, time.Now())
}
