package txn

import (
	"errors"
	"maps"
	"slices"

	"github.com/filewright/filewright/internal/disk"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// trail follows an entry that a change left behind through the changes after it.
type trail struct {
	path  workspace.Path
	moved bool       // the change only moved it, so its record has no content to know it by
	by    history.ID // the latest change that took it elsewhere, or away
}

// CheckStillThere fails with a Stale error if a later change has taken an entry of a past one elsewhere,
// or has removed one that it moved. The files cannot tell: what stands at the path now may be another entry.
func (e *Engine) CheckStillThere(past *Result) error {
	trails := map[string]*trail{}
	for _, n := range past.Nodes {
		if n.After.Kind != disk.Absent && !n.Carried {
			trails[n.abs] = &trail{path: n.Path}
		}
	}
	if past.Move != nil {
		trails[past.Move.To.Abs()] = &trail{path: past.Move.To, moved: true}
	}
	if len(trails) == 0 {
		return nil
	}
	later, err := e.standingAfter(past.ID)
	if err != nil {
		return err
	}
	var lost *trail
	lose := func(t *trail) {
		if lost == nil || t.by > lost.by || t.by == lost.by && t.path.Abs() < lost.path.Abs() {
			lost = t
		}
	}
	for _, listed := range later {
		change, err := e.Store.Load(listed)
		if errors.Is(err, history.ErrDamaged) {
			continue
		} else if err != nil {
			return fault.System(err, "read", "the history")
		}
		if change.Interrupted {
			continue // only the files can tell what it did
		}
		for _, t := range follow(trails, &change.Record) {
			if t.moved {
				lose(t)
			}
		}
	}
	for now, t := range trails {
		if now != t.path.Abs() {
			lose(t)
		}
	}
	if lost == nil {
		return nil
	}
	return fault.New(fault.Stale, "%s has been moved, deleted or replaced since change %s, by %s, so nothing was undone. Undo that one first.", lost.path, past.ID, lost.by)
}

// standingAfter lists the changes after id that have an effect now, oldest first. An undo of one of them
// only decides whether that one has.
func (e *Engine) standingAfter(id history.ID) (later []history.Listed, _ error) {
	for listed, err := range e.Store.Changes(id) {
		if err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		if listed.ID != id && listed.UndoneBy == "" && listed.Undoes < id {
			later = append(later, listed)
		}
	}
	slices.Reverse(later)
	return later, nil
}

// follow takes the trails, which are keyed by their present paths, through one change. It returns those that end there.
func follow(trails map[string]*trail, record *history.Record) (ended []*trail) {
	arrived := map[string]*trail{}
	take := func(from, to string) {
		if t := trails[from]; t != nil {
			delete(trails, from)
			t.by = record.ID
			if to == "" {
				ended = append(ended, t)
			} else {
				arrived[to] = t
			}
		}
	}
	for _, entry := range record.Entries {
		take(string(entry.From), string(entry.Path))
	}
	if move := record.Move; move != nil {
		for now := range trails {
			if inside(string(move.From), now) {
				take(now, string(move.To)+now[len(move.From):])
			}
		}
	}
	for _, entry := range record.Entries {
		if entry.Before.Kind != disk.Absent && (entry.After.Kind != entry.Before.Kind || entry.From != "" || entry.Renewed) {
			take(string(entry.Path), "")
		}
	}
	maps.Copy(trails, arrived)
	return ended
}
