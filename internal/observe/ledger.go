package observe

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/snapshot"
	"github.com/filewright/filewright/internal/watch"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// longestCall is when a command that has not reported its end is given up, if nothing else has told.
	longestCall = 6 * time.Hour
	// maxCalls bounds the commands under way in one root. Beyond it the oldest is given up.
	maxCalls = 256
	// refusalLasts is how long a tree that was past the limits is taken to be so still.
	refusalLasts = 10 * time.Minute
)

// ledger is what one cut leaves for the next. It is committed with the snapshot.
type ledger struct {
	// Calls are the commands under way, oldest first.
	Calls  []*call `json:"calls,omitempty"`
	Pieces []piece `json:"pieces,omitempty"`
	// Head is git's HEAD at the cut.
	Head string     `json:"head,omitempty"`
	Mark watch.Mark `json:"mark,omitzero"`
	// OuterRules is the hash of walk.OuterRules at the cut.
	OuterRules history.Hash `json:"outerRules,omitempty"`
	// The snapshot has the effect of each change in the history that is before Since, or is among Seen.
	Since history.ID   `json:"since,omitempty"`
	Seen  []history.ID `json:"seen,omitempty"`
	// Looked is when the scan ended. It may also have the effect of other changes from before then.
	Looked  history.ID `json:"looked,omitempty"`
	Refusal *refusal   `json:"refusal,omitempty"`
}

func decodeLedger(rider snapshot.Rider) *ledger {
	l := &ledger{}
	malformedCall := func(c *call) bool { return c == nil || !c.Serial.Valid() }
	malformedPiece := func(p piece) bool { return !p.ID.Valid() }
	if json.Unmarshal(rider.Data, l) != nil || slices.ContainsFunc(l.Calls, malformedCall) || slices.ContainsFunc(l.Pieces, malformedPiece) {
		return &ledger{} // with no command under way, the next cut records nothing and starts afresh
	}
	return l
}

func (l *ledger) rider() snapshot.Rider {
	data, _ := json.Marshal(l) // it holds nothing that JSON cannot
	rider := snapshot.Rider{Data: data, Busy: len(l.Calls) > 0}
	for _, open := range l.Calls {
		rider.Files = append(rider.Files, open.lifeline())
	}
	for _, p := range l.Pieces {
		rider.Files = append(rider.Files, draftName(p.ID))
	}
	return rider
}

// newest returns the call of a command, or nil. Without an id from its client, a command that is sent
// again looks like the first, which may never have ended.
func (l *ledger) newest(command Command) *call {
	for _, open := range slices.Backward(l.Calls) {
		if open.ID == command.ID && open.Origin.Client == command.Origin.Client && open.Origin.Conversation == command.Origin.Conversation {
			return open
		}
	}
	return nil
}

// call is a command that has begun.
type call struct {
	// Serial is unique, and tells when it began.
	Serial history.ID     `json:"serial"`
	ID     string         `json:"id"`
	Origin history.Origin `json:"origin"`
	// If Confined is set, it writes only Paths, which count from the root.
	Confined bool           `json:"confined,omitempty"`
	Paths    []history.Path `json:"paths,omitempty"`
	Attached bool           `json:"attached,omitempty"`
	// WasCut is set once another event has come since it began.
	WasCut bool `json:"wasCut,omitempty"`
	// Recorded are its changes so far.
	Recorded []history.ID `json:"recorded,omitempty"`
}

func newCall(command Command, root *workspace.Root) *call {
	begun := &call{Serial: history.NewID(), ID: command.ID, Origin: command.Origin, Confined: command.Paths != nil, Attached: command.Attached}
	for _, abs := range command.Paths {
		if rel, inside := workspace.Below(root.Dir, abs); inside {
			begun.Paths = append(begun.Paths, history.Path(filepath.ToSlash(rel)))
		}
	}
	return begun
}

// lifeline names the file that the process of an attached call keeps locked.
func (c *call) lifeline() string { return "alive-" + string(c.Serial) }

// mayWrite reports whether a path can be the call's work. To write a/b/c, it may have to make a and a/b.
func (c *call) mayWrite(path string) bool {
	return !c.Confined || slices.ContainsFunc(c.Paths, func(own history.Path) bool { return within(path, string(own)) })
}

// within reports whether a path is a folder's own, or lies inside it.
func within(folder, path string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/')
}

// isIn reports whether the call belongs to the conversation of origin, if that has one.
func (c *call) isIn(origin history.Origin) bool {
	return origin.Conversation != "" && c.Origin.Conversation == origin.Conversation && c.Origin.Client == origin.Client
}

// isOfEarlierTurn reports whether the call's conversation has gone on to the turn of origin.
func (c *call) isOfEarlierTurn(origin history.Origin) bool {
	return c.isIn(origin) && origin.Turn != "" && c.Origin.Turn != "" && c.Origin.Turn != origin.Turn
}

// refusal remembers that a tree was past the limits.
type refusal struct {
	Reason      string    `json:"reason"`
	At          time.Time `json:"at"`
	HistorySize int64     `json:"historySize"`
}

// stands reports whether a new scan would most likely end in the same way. The refusal may be nil.
func (r *refusal) stands(limits snapshot.Limits) bool {
	return r != nil && r.HistorySize == limits.HistorySize && time.Since(r.At).Abs() < refusalLasts
}

func (r *refusal) asError() error { return fault.New(fault.TooLarge, "%s", r.Reason) }
