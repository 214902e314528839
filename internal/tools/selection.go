package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/when"
	"github.com/filewright/filewright/internal/wording"
)

// Start is the value of "since" for a server's first change.
const Start = "start"

// Since returns the selection for a value of "since": an age, a time or a date, or else "start" or an id.
// The shell is no server, so there "start" is where its default diff starts.
func (e Env) Since(ctx context.Context, since string) (filewright.Selection, error) {
	since = strings.TrimSpace(since)
	if moment, ok := when.Moment(since, time.Now()); ok {
		return filewright.Selection{Since: moment}, nil
	}
	switch name := strings.ToLower(since); {
	case name == Start && e.Undo == AnyChange:
		latest, _, err := LatestConversation(ctx, e.Workspace)
		return filewright.Selection{Since: latest.Start}, err
	case name == Start || e.standsForID(ctx, name):
		return filewright.Selection{From: name}, nil
	}
	return filewright.Selection{}, fault.New(fault.InvalidArgument, "%s takes an id, an age such as 10m or 2d, a time such as 14:30, or a date such as 2026-03-01T14:30, and not %q.",
		wording.Since, text.Clip(since, 40))
}

// standsForID tells an id from a misspelt age. "5min" is one only if a change has that part. "30" never is: some id
// of a long history has it by chance, and an undo would then start there.
func (e Env) standsForID(ctx context.Context, word string) bool {
	const longestAge = 3
	isBareAge := len(word) <= longestAge && strings.Trim(word, "0123456789") == ""
	if !MayBeID(word) || isBareAge {
		return false
	}
	if len(word) == IDDigits {
		return true
	}
	_, err := e.Workspace.History(ctx, filewright.HistoryRequest{From: word, Since: time.Now()}) // resolves the part, and lists nothing
	return filewright.CodeOf(err) != filewright.CodeNotFound
}

// IDDigits is the length of a change's id.
const IDDigits = 13

// MayBeID reports whether a word could be a change's id, or a part of one.
func MayBeID(word string) bool {
	return word != "" && len(word) <= IDDigits && strings.Trim(strings.ToLower(word), "0123456789abcdefghijklmnopqrstuv") == ""
}

// ByAgent reports whether an origin is a conversation's or a server's, and not a person's in the shell.
func ByAgent(origin filewright.Origin) bool { return origin.Conversation != "" || origin.Server != "" }

// LatestConversation returns the group that a person means by "what was just done", and whether another has later
// changes. That is the latest conversation or server, also after a few commands in the shell. The shell's own changes
// take its place only if there is none, or they began over half an hour after it ended.
func LatestConversation(ctx context.Context, w *filewright.Workspace) (latest filewright.Group, hasLater bool, _ error) {
	const stale = 30 * time.Minute
	groups, err := w.Conversations(ctx)
	if err != nil {
		return filewright.Group{}, false, err
	}
	if len(groups) == 0 {
		return filewright.Group{}, false, fault.New(fault.NotFound, "no change has been recorded in this workspace.")
	}
	at := slices.IndexFunc(groups, func(g filewright.Group) bool { return ByAgent(g.Origin) })
	if at < 0 || groups[0].Start.Sub(groups[at].End) > stale {
		at = 0
	}
	return groups[at], at > 0, nil
}
