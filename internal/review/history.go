package review

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"time"

	"github.com/filewright/filewright"
)

// marks differ from the last ones once there is something new to ask for.
type marks struct {
	History string `json:"history"`
	Notes   string `json:"notes"`
}

func (s *Server) mark(context.Context, url.Values) (marks, error) {
	return marks{s.config.Workspace.HistoryMark(), s.notes.Mark()}, nil
}

// overview is what the page shows around the diff.
type overview struct {
	// Folders are the last elements of the roots.
	Folders       []string `json:"folders"`
	ReadOnly      bool     `json:"readOnly"`
	Conversations []group  `json:"conversations"`
	// LeftOut counts the older conversations.
	LeftOut int `json:"leftOut"`
}

// group is a conversation or a turn.
type group struct {
	Scope  string `json:"scope"`
	Client string `json:"client"`
	// Conversation is the client's own id, if it gave one.
	Conversation string `json:"conversation"`
	// First is the command or tool of the first change.
	First   string    `json:"first"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
	Changes int       `json:"changes"`
	Undone  int       `json:"undone"`
	// Unconfirmed counts the changes that are left out of the diff, since they may hold a person's edits.
	Unconfirmed int `json:"unconfirmed"`
	// Turns are the newest of TurnCount.
	Turns     []group `json:"turns"`
	TurnCount int     `json:"turnCount"`
}

// The overview lists so many conversations, and so many turns in all.
const maxConversations, maxTurns = 300, 3000

func (s *Server) history(ctx context.Context, _ url.Values) (overview, error) {
	conversations, err := s.config.Workspace.Conversations(ctx)
	if err != nil {
		return overview{}, err
	}
	reply := overview{ReadOnly: s.config.ReadOnly, Conversations: []group{}, LeftOut: max(len(conversations)-maxConversations, 0)}
	for _, dir := range s.rootDirs() {
		reply.Folders = append(reply.Folders, filepath.Base(dir))
	}
	room := maxTurns
	for _, conversation := range conversations[:len(conversations)-reply.LeftOut] {
		listed := newGroup(conversation)
		// The page numbers the turns, so one must not move up when a late change joins it.
		turns := slices.SortedStableFunc(slices.Values(conversation.Turns), func(a, b filewright.Group) int { return b.Start.Compare(a.Start) })
		for _, turn := range turns[:min(len(turns), room)] {
			listed.Turns = append(listed.Turns, newGroup(turn))
		}
		room -= len(listed.Turns)
		reply.Conversations = append(reply.Conversations, listed)
	}
	return reply, nil
}

func newGroup(g filewright.Group) group {
	const longestTitle = 120
	first := g.Origin.Command
	if first == "" {
		first = g.Origin.Tool
	}
	return group{
		Scope: groupScope + g.Key, Client: g.Origin.Client, Conversation: g.Origin.Conversation, First: shortened(first, longestTitle),
		Start: g.Start, End: g.End, Changes: g.Changes, Undone: g.Undone, Unconfirmed: g.Unconfirmed,
		Turns: []group{}, TurnCount: len(g.Turns),
	}
}

// author is a change as a hunk names it.
type author struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Client string    `json:"client"`
	// Tool is the tool that was called, or else the operation.
	Tool    string `json:"tool"`
	Command string `json:"command"`
}

// authors are the latest changes behind a hunk or a file, oldest first.
type authors struct {
	Latest []author `json:"latest"`
	// Earlier counts those that are left out.
	Earlier int `json:"earlier"`
}

func newAuthors(records []filewright.Record) authors {
	const most = 12
	all := authors{Latest: []author{}, Earlier: max(len(records)-most, 0)}
	for _, r := range records[all.Earlier:] {
		a := author{ID: r.ID, Time: r.Time, Client: r.Origin.Client, Tool: r.Origin.Tool, Command: r.Origin.Command}
		if a.Tool == "" {
			a.Tool = r.Operation
		}
		all.Latest = append(all.Latest, a)
	}
	return all
}
