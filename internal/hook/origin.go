package hook

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/workspace"
)

// announcement is left by the "before" event of an MCP server's tool, and taken back by the "after". Its
// file is named CALL.CONVERSATION, by the hashes of the two.
type announcement struct {
	Conversation string       `json:"conversation"`
	Turn         string       `json:"turn,omitempty"`
	Dir          history.Path `json:"dir"`
}

// hashOfInput gives the same for two spellings of the same JSON.
func hashOfInput(input json.RawMessage) string {
	var value any
	if json.Unmarshal(input, &value) == nil {
		input, _ = json.Marshal(value) // what was decoded encodes, and with its keys in order
	}
	return hashOf(string(input))
}

// announcementNames returns the names under which a call is announced: one for each thing that the
// server may know it by. Claude Code and Codex send a call's id along, and the others only its input.
func announcementNames(client string, c conversation, call Call) []string {
	names := []string{hashOf(client, hashOfInput(call.input)) + "." + c.hash}
	if call.ID != "" {
		names = append(names, hashOf(client, keyOfID(call.ID))+"."+c.hash)
	}
	return names
}

func (s State) announce(client string, c conversation, event Event, turn string) error {
	note := announcement{event.Conversation, turn, history.Path(workspace.RealPath(event.Dir))}
	for _, name := range announcementNames(client, c, event.Call) {
		if err := save(s.announced(), name, note); err != nil {
			return err
		}
	}
	return nil
}

func (s State) withdraw(client string, c conversation, call Call) {
	for _, name := range announcementNames(client, c, call) {
		s.announced().remove(name)
	}
}

// withdrawAll takes back the announcements of a conversation's calls that were refused, and so had no "after".
func (s State) withdrawAll(c conversation) {
	for _, name := range s.announced().list("") {
		if strings.HasSuffix(name, "."+c.hash) {
			s.announced().remove(name)
		}
	}
}

// ServerCall is a call of a tool as Filewright's MCP server gets it.
type ServerCall struct {
	// ClientName is the name in the client's clientInfo.
	ClientName string
	// Meta is the request's _meta.
	Meta      map[string]any
	Arguments json.RawMessage
	// Roots returns the folders that the server works in.
	Roots func() []filewright.Root
}

// Origin returns the client of a call by the name that its hooks use, and the conversation and the turn
// as far as they can be told for sure. It changes no file, because a call may come twice.
func (s State) Origin(call ServerCall) filewright.Origin {
	client, known := findClient(func(c Client) bool { return call.ClientName == c.mcpName || call.ClientName == c.Name })
	if !known {
		return filewright.Origin{Client: call.ClientName}
	}
	origin := filewright.Origin{Client: client.Name}
	// The announcement comes first, since it has a subagent's call in the main agent's turn.
	if note, found := s.announcementOf(client.Name, call); found {
		origin.Conversation, origin.Turn = note.Conversation, note.Turn
	} else if turn, given := call.Meta["x-codex-turn-metadata"].(map[string]any); given {
		origin.Conversation, _ = turn["session_id"].(string)
		origin.Turn, _ = turn["turn_id"].(string)
	}
	return origin
}

// announcementOf finds nothing if two conversations in the server's folders have announced the very same call.
func (s State) announcementOf(client string, call ServerCall) (announcement, bool) {
	if s == (State{}) {
		return announcement{}, false
	}
	names := s.announced().list("")
	if len(names) == 0 {
		return announcement{}, false
	}
	prefix := hashOf(client, call.key())
	var notes []announcement
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		if note, found := load[announcement](s.announced(), name); found {
			notes = append(notes, note)
		}
	}
	if len(notes) > 1 {
		notes = slices.DeleteFunc(notes, func(note announcement) bool {
			return !slices.ContainsFunc(call.Roots(), func(root filewright.Root) bool { return holds(root.Dir, string(note.Dir)) })
		})
	}
	if len(notes) != 1 {
		return announcement{}, false
	}
	return notes[0], true
}

// key returns the best of the things by which announcementNames knows a call.
func (c ServerCall) key() string {
	for _, field := range []string{"claudecode/toolUseId", "callId"} {
		if id, _ := c.Meta[field].(string); id != "" {
			return keyOfID(id)
		}
	}
	return hashOfInput(c.Arguments)
}
