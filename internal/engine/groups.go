package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/txn"
	"github.com/filewright/filewright/internal/workspace"
)

// sittingPause ends a group of changes that have no conversation and no server.
const sittingPause = 30 * time.Minute

// Group is a conversation, or one of its turns.
type Group struct {
	Key                          string
	Origin                       history.Origin
	Start, End                   time.Time
	Changes, Undone, Unconfirmed int
	Turns                        []Group
}

// logged is a change of the workspace, as far as its head tells.
type logged struct {
	history.Listed
	// head is nil if the record is damaged, so that nobody can tell whose it is.
	head *history.Head
	// conversation and turn are the keys of its groups, or empty.
	conversation, turn string
}

// logSince returns the changes of the workspace from oldest on, oldest first.
func (e *Engine) logSince(ctx context.Context, paths *workspace.Workspace, oldest history.ID) ([]*logged, error) {
	var all []*logged
	for listed, err := range e.pipeline.Store.Changes(oldest) {
		if err != nil {
			return nil, fault.System(err, "read", "the history")
		}
		all = append(all, &logged{Listed: listed})
	}
	err := forEach(ctx, len(all), func(i int) (err error) {
		all[i].head, err = e.pipeline.Store.Head(all[i].Listed)
		if errors.Is(err, history.ErrDamaged) {
			return nil
		}
		if err == nil && !e.concerns(all[i].Listed, all[i].head, paths) {
			all[i] = nil
		}
		return err
	})
	if err != nil {
		return nil, fault.System(err, "read", "the history")
	}
	all = slices.DeleteFunc(all, func(l *logged) bool { return l == nil })
	slices.Reverse(all)
	assignGroups(all)
	return all, nil
}

// forEach calls work for the numbers below n, on all processors, and stops at the first error.
func forEach(ctx context.Context, n int, work func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	workers := min(runtime.GOMAXPROCS(0), n)
	for first := range workers {
		group.Go(func() (err error) {
			for i := first; i < n && err == nil; i += workers {
				err = cmp.Or(ctx.Err(), work(i))
			}
			return err
		})
	}
	return group.Wait()
}

// author returns what the changes of one conversation, server or client share.
func author(origin history.Origin) string {
	switch {
	case origin.Conversation != "":
		return "conversation\x00" + origin.Client + "\x00" + origin.Conversation
	case origin.Server != "":
		return "server\x00" + origin.Server
	}
	return "client\x00" + origin.Client
}

// assignGroups gives each change the keys of its groups. An undo that a person made, in the shell or on the review
// page, has none: it counts where the changes that it reverts do.
func assignGroups(all []*logged) {
	latest := map[string]*logged{}
	for _, l := range all {
		if l.head == nil {
			continue
		}
		origin := l.head.Origin
		by, byPerson := author(origin), origin.Conversation == "" && origin.Server == ""
		switch last := latest[by]; {
		case byPerson && l.head.Label == txn.UndoLabel:
			continue
		case last != nil && (!byPerson || l.ID.Time().Sub(last.ID.Time()) < sittingPause):
			l.conversation = last.conversation
		case byPerson:
			l.conversation = reference(by, string(l.ID))
		default:
			l.conversation = reference(by)
		}
		if origin.Turn != "" {
			l.turn = reference(l.conversation, origin.Turn)
		}
		latest[by] = l
	}
}

// reference returns a short name for a list of texts.
func reference(parts ...string) string {
	const digits = 20
	return string(history.HashOf(strings.Join(parts, "\x00"))[:digits])
}

// Conversations lists the groups that have a change in the workspace, the one with the latest change first.
func (e *Engine) Conversations(ctx context.Context) ([]Group, error) {
	paths := e.Settled(ctx)
	all, err := e.logSince(ctx, paths, "")
	if err != nil {
		return nil, err
	}
	var conversations []Group
	for _, members := range groupBy(all, func(l *logged) string { return l.conversation }) {
		conversation := e.sumUp(members[0].conversation, members, paths)
		for _, inTurn := range groupBy(members, func(l *logged) string { return l.turn }) {
			conversation.Turns = append(conversation.Turns, e.sumUp(inTurn[0].turn, inTurn, paths))
		}
		conversations = append(conversations, conversation)
	}
	return conversations, nil
}

// groupBy returns the changes of each key but the empty one, oldest first. The group with the latest change comes first.
func groupBy(all []*logged, key func(*logged) string) (groups [][]*logged) {
	index := map[string]int{}
	for _, l := range slices.Backward(all) {
		if key(l) == "" {
			continue
		}
		at, known := index[key(l)]
		if !known {
			at = len(groups)
			index[key(l)], groups = at, append(groups, nil)
		}
		groups[at] = append(groups[at], l)
	}
	for _, group := range groups {
		slices.Reverse(group)
	}
	return groups
}

func (e *Engine) sumUp(key string, members []*logged, paths *workspace.Workspace) Group {
	first := members[0]
	group := Group{Key: key, Origin: first.head.Origin, Start: first.ID.Time(), End: members[len(members)-1].ID.Time()}
	if group.Origin.Command != "" {
		group.Origin.Command = e.summaryOf(first.Listed, paths).origin.Command
	}
	own := map[history.ID]bool{}
	for _, l := range members {
		own[l.ID] = true
		undoesOwn := slices.ContainsFunc(l.head.TakesBack(), func(id history.ID) bool { return own[id] })
		if !l.head.Alters || undoesOwn {
			continue
		}
		group.Changes++
		if l.UndoneBy != "" {
			group.Undone++
		} else if e.pipeline.Store.Unconfirmed(&l.head.Record) {
			group.Unconfirmed++
		}
	}
	return group
}

// HistoryMark returns a text that differs once any process has recorded or confirmed a change.
func (e *Engine) HistoryMark() string { return e.pipeline.Store.Mark() }
