package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/filewright/filewright/internal/lang"
)

// session is what one server has been told. Only the files of the latest call are open, and each
// call starts by bringing them up to date, so no open document can hide what others wrote to disk.
type session struct {
	client  *client
	profile profile
	project *project
	open    map[string]document // by path
	// version rises across all documents, so a late push is never taken for one about a reopened file.
	version int
	// lastSent is when the server was last told of a change.
	lastSent time.Time
	// warm is set once a call has been completed.
	warm bool
}

type document struct {
	text    string
	version int
	sent    time.Time
}

func newSession(server *client, profile profile, project *project) *session {
	return &session{client: server, profile: profile, project: project, open: map[string]document{}}
}

// diagnose shows the server the texts before and after the changes, and compares what it finds.
// If time runs out on the second part, it returns the error along with what is known.
func (s *session) diagnose(ctx context.Context, changes []Change) (Report, error) {
	var report Report
	events := s.project.scan(ctx, s.profile, s.client.fileWatchers())
	dependants := map[string]string{}
	if !s.profile.wholeProject {
		var complete bool
		dependants, complete = s.project.dependants(ctx, s.profile, changes)
		if !complete {
			report.Notes = []string{fmt.Sprintf("%s checked only the nearest files that may use the changed ones.", s.profile.Name)}
		}
	}
	before, after := maps.Clone(dependants), maps.Clone(dependants)
	var ours []fileEvent
	for _, change := range changes {
		delete(events, change.Path)
		// A new file was an empty one: nothing else can hide it, now that it is on disk.
		before[change.Path], after[change.Path] = change.Before, change.After
		event := fileEvent{uriOf(change.Path), fileChanged}
		if change.Created {
			event.Type = fileCreated
		} else if change.Deleted {
			event.Type = fileDeleted
			delete(after, change.Path)
		}
		ours = append(ours, event)
	}
	if err := s.begin(ctx); err != nil {
		return Report{}, err
	}
	for _, change := range changes {
		// Opened anew, a deleted file counts as unsaved, and the server does not look for it on disk.
		if _, isOpen := s.open[change.Path]; isOpen && change.Deleted {
			s.close(change.Path)
		}
	}
	s.show(before, asFileEvents(events))
	old, baselineErr := s.collect(ctx)
	s.show(after, ours)
	s.saved(changes)
	if baselineErr != nil {
		return Report{}, baselineErr
	}
	found, err := s.collect(ctx)
	c := comparison{project: s.project, changes: changes, before: before, after: after, tainted: s.profile.checksDisk && !s.warm}
	report.Diagnostics = c.newErrors(old, found, s.profile.Name)
	all := 0
	for _, inFile := range found {
		all += len(inFile)
	}
	if c.tainted && all > len(report.Diagnostics) {
		report.Notes = append(report.Notes, s.profile.Name+" has just started, so it cannot tell whether the project's other errors are new. Build it to see them.")
	}
	s.warm = s.warm || err == nil
	return report, err
}

// begin starts a call: it waits for the handshake to end.
func (s *session) begin(ctx context.Context) error {
	select {
	case <-s.client.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	if !s.profile.wholeProject {
		// Work that outlasts a call, such as indexing, must not hold up every later one.
		s.client.update(func() { clear(s.client.working) })
	}
	return nil
}

func asFileEvents(kinds map[string]int) (events []fileEvent) {
	for path, kind := range kinds {
		events = append(events, fileEvent{uriOf(path), kind})
	}
	return events
}

// show makes texts the open documents, and tells of the files that changed on disk.
func (s *session) show(texts map[string]string, events []fileEvent) {
	moved := len(events) > 0
	var kept []string
	paths := slices.Sorted(maps.Keys(texts))
	for _, path := range paths {
		if doc, isOpen := s.open[path]; isOpen && doc.text == texts[path] {
			kept = append(kept, path)
		} else {
			s.send(path, texts[path])
			moved = true
		}
	}
	// Closing comes after opening, or a server might drop the project in between.
	for path := range s.open {
		if _, wanted := texts[path]; !wanted {
			s.close(path)
			moved = true
		}
	}
	if len(events) > 0 {
		s.client.notify("workspace/didChangeWatchedFiles", map[string][]fileEvent{"changes": events})
	}
	if !moved {
		return
	}
	// A server need not push again for a document that is the same, but does for one that is opened.
	if !s.profile.wholeProject && !s.pulls() {
		for _, path := range kept {
			s.close(path)
			s.send(path, texts[path])
		}
	}
	s.lastSent = time.Now()
}

func (s *session) send(path, text string) {
	s.version++
	_, isOpen := s.open[path]
	s.open[path] = document{text, s.version, time.Now()}
	params := documentParams{Document: textDocument{URI: uriOf(path), Version: s.version}}
	if isOpen {
		params.Changes = []contentChange{{text}}
		s.client.notify("textDocument/didChange", params)
		return
	}
	params.Document.LanguageID, params.Document.Text = lang.LSPID(path), &text
	s.client.notify("textDocument/didOpen", params)
}

func (s *session) close(path string) {
	delete(s.open, path)
	s.client.notify("textDocument/didClose", documentParams{Document: textDocument{URI: uriOf(path)}})
}

func (s *session) saved(changes []Change) {
	for _, change := range changes {
		if s.client.save == nil || change.Deleted {
			continue
		}
		params := documentParams{Document: textDocument{URI: uriOf(change.Path)}}
		if s.client.save.IncludeText {
			params.Text = &change.After
		}
		s.client.notify("textDocument/didSave", params)
	}
}

func (s *session) pulls() bool {
	return s.profile.viaTSServer || len(s.client.diagnosticProviders()) > 0
}

// collect waits until the server has dealt with all it was told, and returns the errors by path.
func (s *session) collect(ctx context.Context) (map[string][]diagnostic, error) {
	err := s.settle(ctx)
	found := map[string][]diagnostic{}
	if err == nil && s.pulls() {
		refreshes := s.client.refreshes.Load()
		err = s.pullAll(ctx, found)
		if err == nil && s.client.refreshes.Load() > refreshes {
			err = s.pullAll(ctx, found)
		}
	}
	if s.profile.viaTSServer {
		return found, err
	}
	s.client.mu.Lock()
	defer s.client.mu.Unlock()
	for path, latest := range s.client.pushed {
		doc, isOpen := s.open[path]
		if isOpen && !s.profile.checksDisk && !s.client.isCurrent(latest, doc) {
			continue
		}
		found[path] = union(found[path], latest.errors)
	}
	return found, err
}

// isCurrent reports whether a push is about the text that doc has now. The caller holds c.mu.
func (c *client) isCurrent(latest push, doc document) bool {
	return latest.version == doc.version || !c.versioned && latest.at.After(doc.sent)
}

// patience is how long an idle server gets to do what not every server does: to push for a
// document in which nothing is wrong, and to refuse a request that it does not know.
const patience = 2 * time.Second

// settle waits for the server to be done: it has read all messages, reports no work in progress,
// has pushed for each open document unless it is to be asked, and has then been quiet for a while.
func (s *session) settle(ctx context.Context) error {
	// A server must refuse an unknown "$/" request, and by then it has read what came before.
	pingCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	ping, err := s.client.conn.DispatchCall(ctx, "$/filewright/ping", struct{}{})
	if err != nil {
		return err
	}
	pong := make(chan struct{})
	go func() {
		_ = ping.Wait(pingCtx, nil) // any answer will do
		close(pong)
	}()
	for answered := false; ; {
		var timer <-chan time.Time
		if wait, known := s.remaining(answered); known && wait <= 0 && !s.client.ended() {
			return ctx.Err()
		} else if known {
			timer = time.After(wait)
		}
		select {
		case <-pong:
			answered, pong = true, nil
		case <-s.client.news:
		case <-timer:
		case <-s.client.conn.DisconnectNotify():
			return jsonrpc2.ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// remaining returns how much longer the server must say nothing to count as done, if that would do.
func (s *session) remaining(answered bool) (wait time.Duration, known bool) {
	pulls := s.pulls()
	s.client.mu.Lock()
	defer s.client.mu.Unlock()
	pushed := true
	for path, doc := range s.open {
		pushed = pushed && s.client.isCurrent(s.client.pushed[path], doc)
	}
	// A server that reports its progress on a whole project skips files that are not part of it.
	delivered := pushed || pulls || s.profile.wholeProject && answered && s.client.lastNews.After(s.lastSent)
	quiet := min(time.Since(s.client.lastNews), time.Since(s.lastSent))
	switch {
	// The answer to a pull is complete by itself, and pyright's progress ends only once it is asked.
	case len(s.client.working) > 0 && (!pulls || s.profile.checksDisk):
		return 0, false
	case delivered && answered:
		return s.profile.quiet - quiet, true
	case delivered, answered && !s.client.versioned && s.profile.quiet > 0:
		return patience - quiet, true
	}
	return 0, false
}
