package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/lineage"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/wording"
	"github.com/filewright/filewright/internal/workspace"
)

// Start stands, in place of an ID, for the first change made through this engine.
const Start = "start"

// maxNamedChanges bounds the IDs of one selection, and maxScopes its paths.
const (
	maxNamedChanges = 10_000
	maxScopes       = 1000
)

// Selection picks recorded changes.
type Selection struct {
	IDs    []string
	From   string
	Since  time.Time
	Group  string
	Own    bool
	Paths  []string
	AsMade bool
}

// selected is a selection, worked out.
type selected struct {
	paths *workspace.Workspace
	// log has the workspace's changes from the first selected one on, and changes their records by ID.
	log     []*logged
	changes map[history.ID]*history.Change
	members []*logged
	counted lineage.Counted
	// all are the threads with standing steps, and threads those within the selection's paths that the caller may know of.
	all, threads []*lineage.Thread
	narrowed     bool
	contents     *lineage.Contents
	records      sync.Map // of Record, by ID

	// withheld says why some threads within the selection's paths are not in threads, and withheldBy names a change of one.
	withheld   fault.Code
	withheldBy history.ID
	// These were left out, although they are of the selection's time.
	unconfirmed, damaged, byOthers []history.ID
}

// selectChanges works out a selection.
func (e *Engine) selectChanges(ctx context.Context, paths *workspace.Workspace, sel Selection) (*selected, error) {
	if len(sel.IDs) > maxNamedChanges || len(sel.Paths) > maxScopes {
		return nil, fault.New(fault.TooLarge, "one call takes at most %d ids and %d paths. Select the changes by time, or make it in parts.", maxNamedChanges, maxScopes)
	}
	var scopes []string
	for _, name := range sel.Paths {
		more, err := historyScopes(paths, name)
		if err != nil {
			return nil, err
		}
		scopes = append(scopes, more...)
	}
	s := &selected{paths: paths, narrowed: scopes != nil}
	if err := e.findMembers(ctx, s, sel); err != nil {
		return nil, err
	}
	if err := e.follow(ctx, s, sel.AsMade); err != nil {
		return nil, err
	}
	for _, t := range s.all {
		if !s.narrowed || withinScopes(t, scopes) {
			s.admit(t)
		}
	}
	return s, nil
}

// findMembers fills in the log and the members.
func (e *Engine) findMembers(ctx context.Context, s *selected, sel Selection) error {
	named, from, err := e.resolveIDs(ctx, s.paths, sel)
	if err != nil {
		return err
	}
	c := criteria{Selection: sel, named: named, oldest: max(from, history.FirstIDAt(sel.Since)), own: e.memory.ownChanges()}
	earliest := append([]history.ID{cmp.Or(from, c.oldest)}, named...)
	switch {
	case sel.Group != "":
		earliest = []history.ID{""} // the key of a sitting in the shell depends on where it began
	case from == "" && len(named) > 0:
		earliest = named
	}
	s.log, err = e.logSince(ctx, s.paths, slices.Min(earliest))
	if err != nil {
		return err
	}
	caller := originOf(ctx)
	c.ownAuthors = map[string]bool{author(caller): caller.Conversation != ""}
	if from != "" && !isStart(sel.From) {
		named = append(slices.Clone(named), from)
		if first := s.find(from); first != nil && first.head != nil {
			c.ownAuthors[author(first.head.Origin)] = true
		}
	}
	for _, id := range named {
		if s.find(id) == nil {
			return e.unknownChange(id)
		}
	}
	if sel.Group != "" && !slices.ContainsFunc(s.log, c.inGroup) {
		return fault.New(fault.NotFound, "this workspace has no such conversation or turn; its changes may have expired.")
	}
	s.sift(c, e.pipeline.Store)
	return nil
}

// criteria is a selection with its names resolved.
type criteria struct {
	Selection
	// named and own are sorted.
	named, own []history.ID
	oldest     history.ID
	ownAuthors map[string]bool
}

func (c criteria) inGroup(l *logged) bool {
	return c.Group == "" || l.conversation == c.Group || l.turn == c.Group
}

// sift sorts the log's changes into the members and those that are left out with a note.
func (s *selected) sift(c criteria, store *history.Store) {
	for i, l := range s.log {
		_, isNamed := slices.BinarySearch(c.named, l.ID)
		_, isOwn := slices.BinarySearch(c.own, l.ID)
		switch {
		case l.ID < c.oldest || len(c.named) > 0 && !isNamed:
		case l.head == nil:
			amongGroup := slices.ContainsFunc(s.log[:i+1], c.inGroup) && slices.ContainsFunc(s.log[i:], c.inGroup)
			if amongGroup && (!c.Own || isOwn) {
				s.damaged = append(s.damaged, l.ID)
			}
		case !c.inGroup(l):
		case c.Own && !isOwn && !c.ownAuthors[author(l.head.Origin)]:
			if l.UndoneBy == "" && l.head.Alters && l.head.Label != txn.UndoLabel {
				s.byOthers = append(s.byOthers, l.ID)
			}
		case !isNamed && (store.Unconfirmed(&l.head.Record) || s.revertsUnconfirmed(l)):
			s.unconfirmed = append(s.unconfirmed, l.ID)
		default:
			s.members = append(s.members, l)
		}
	}
	// An unconfirmed change that has been undone, and its undo, are nothing to tell of.
	s.unconfirmed = slices.DeleteFunc(s.unconfirmed, func(id history.ID) bool {
		l := s.find(id)
		return l.UndoneBy != "" || l.head.Label == txn.UndoLabel
	})
}

func (s *selected) revertsUnconfirmed(l *logged) bool {
	undone := l.head.TakesBack()
	return len(undone) > 0 && !slices.ContainsFunc(undone, func(id history.ID) bool { return !slices.Contains(s.unconfirmed, id) })
}

func isStart(name string) bool { return strings.EqualFold(strings.TrimSpace(name), Start) }

// resolveIDs returns the whole IDs that a selection names, sorted, and that from which it starts.
func (e *Engine) resolveIDs(ctx context.Context, paths *workspace.Workspace, sel Selection) (named []history.ID, from history.ID, _ error) {
	for _, part := range sel.IDs {
		id, err := e.resolveID(ctx, paths, part)
		if err != nil {
			return nil, "", err
		}
		named = append(named, id)
	}
	slices.Sort(named)
	from, err := e.resolveFrom(ctx, paths, sel.From)
	return slices.Compact(named), from, err
}

// resolveFrom is resolveID that also takes Start, and nothing. Before this engine's first change, Start is now.
func (e *Engine) resolveFrom(ctx context.Context, paths *workspace.Workspace, name string) (history.ID, error) {
	switch {
	case name == "":
		return "", nil
	case isStart(name):
		return append(e.memory.ownChanges(), history.NewID())[0], nil
	}
	return e.resolveID(ctx, paths, name)
}

// find returns a change of the log, or nil.
func (s *selected) find(id history.ID) *logged {
	at, found := slices.BinarySearchFunc(s.log, id, func(l *logged, id history.ID) int { return strings.Compare(string(l.ID), string(id)) })
	if !found {
		return nil
	}
	return s.log[at]
}

// follow reads the records from the first member on, and finds the threads. If asMade is set, it stops at the last member.
func (e *Engine) follow(ctx context.Context, s *selected, asMade bool) error {
	isMember := map[*logged]bool{}
	for _, l := range s.members {
		isMember[l] = true
	}
	s.log = slices.DeleteFunc(s.log, func(l *logged) bool { return len(s.members) == 0 || l.ID < s.members[0].ID || l.head == nil })
	loaded := make([]*history.Change, len(s.log))
	err := forEach(ctx, len(s.log), func(i int) (err error) {
		loaded[i], err = e.load(s.log[i].Listed, isMember[s.log[i]])
		return err
	})
	if err != nil {
		return fault.From(err)
	}
	s.changes = map[history.ID]*history.Change{}
	var lenders []history.ID // older changes, which have the content that an undo brought back
	for i, l := range s.log {
		s.changes[l.ID] = loaded[i]
		counts := (isMember[l] || !asMade) && s.counted.Add(&l.head.Record, isMember[l])
		if counts {
			lenders = append(lenders, l.head.TakesBack()...)
		}
	}
	s.all, err = lineage.Follow(ctx, loaded, &s.counted)
	if err != nil {
		return fault.From(err)
	}
	s.contents = lineage.NewContents(append(e.loadAll(slices.DeleteFunc(lenders, func(id history.ID) bool { return s.changes[id] != nil })), loaded...), diffBudget)
	return nil
}

// loadAll reads those of some changes that are still to be had.
func (e *Engine) loadAll(ids []history.ID) (changes []*history.Change) {
	if len(ids) == 0 {
		return nil
	}
	slices.Sort(ids)
	for listed := range e.pipeline.Store.Names(ids[0]) {
		if _, wanted := slices.BinarySearch(ids, listed.ID); wanted {
			if change, err := e.pipeline.Store.Load(listed); err == nil {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// pathsOf returns where a thread is and has been, as far as its standing steps go. Some may come twice.
func pathsOf(t *lineage.Thread) []string {
	paths := []string{t.Path}
	for _, s := range t.Standing {
		for _, side := range [...]lineage.Side{s.Before, s.After} {
			if side.Exists() && side.Path != paths[len(paths)-1] {
				paths = append(paths, side.Path)
			}
		}
	}
	return paths
}

func withinScopes(t *lineage.Thread, scopes []string) bool {
	return slices.ContainsFunc(pathsOf(t), func(path string) bool {
		return slices.ContainsFunc(scopes, func(scope string) bool {
			_, below := workspace.Below(scope, path)
			return below
		})
	})
}

// admit adds a thread to those of the selection, unless it has a path that the caller may not know of.
func (s *selected) admit(t *lineage.Thread) {
	code := s.hides(t)
	if code == "" {
		s.threads = append(s.threads, t)
	} else if s.withheld == "" {
		s.withheld, s.withheldBy = code, t.Standing[0].Change.ID
	}
}

// hides says why the caller may not know of a thread, or returns "".
func (s *selected) hides(t *lineage.Thread) fault.Code {
	for _, path := range pathsOf(t) {
		p, inside := s.paths.Locate(path)
		if !inside {
			return fault.OutsideWorkspace
		} else if p.CheckVisible() != nil {
			return fault.Denied
		}
	}
	return ""
}

// isSecret reports whether a visible thread has had the name of a secret.
func (s *selected) isSecret(t *lineage.Thread) bool {
	return slices.ContainsFunc(pathsOf(t), func(path string) bool { return s.locate(path).CheckRead(t.Kind == disk.Dir) != nil })
}

// locate is for the paths of visible threads.
func (s *selected) locate(abs string) workspace.Path {
	p, _ := s.paths.Locate(abs)
	return p
}

// notes say what the selection leaves out, and what its commands did that no record holds.
func (s *selected) notes() (notes []wording.Phrase) {
	const mostRemarks = 20
	if len(s.unconfirmed) > 0 {
		notes = append(notes, wording.Say("Left out, since a command never reported its end and the user's own edits may be among them: %s. Such a change is taken only if its id is named.", listIDs(s.unconfirmed)))
	}
	if len(s.byOthers) > 0 {
		notes = append(notes, wording.Say("Left out, since others made them: %s. Such a change is taken only if its id is named.", listIDs(s.byOthers)))
	}
	var remarks []wording.Phrase
	for _, l := range s.members {
		if l.UndoneBy != "" || s.narrowed {
			continue
		}
		for _, remark := range observedRemarks(s.changes[l.ID], s.paths) {
			remarks = append(remarks, wording.Say("%s: %s", l.ID, remark))
		}
		if s.changes[l.ID].Interrupted {
			remarks = append(remarks, wording.Say("%s was interrupted, and may stand only in part.", l.ID))
		}
	}
	if len(remarks) > mostRemarks {
		remarks = append(remarks[:mostRemarks], wording.Say("The history has %s.", text.Count(len(remarks)-mostRemarks, "more such remark")))
	}
	return append(notes, remarks...)
}

// listIDs names the first few of some changes, and counts the rest.
func listIDs(ids []history.ID) string {
	const most = 10
	var names []string
	for _, id := range ids[:min(len(ids), most)] {
		names = append(names, string(id))
	}
	if len(ids) > most {
		names = append(names, "and "+text.Count(len(ids)-most, "other"))
	}
	return strings.Join(names, ", ")
}
