package hook

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/history"
)

// conversation is the state of one conversation. Its folder holds:
//
//	turn          the main agent's current turn
//	folder.HASH   a folder in which it has worked
//	STAGE.KEY     a [pendingCall]
//	late          a [Reply] that a job has left for the next event
//	once.HASH     an empty file for each thing that is done only once
type conversation struct {
	folder
	// hash stands for the client and its id of the conversation.
	hash string
}

func (s State) conversation(client, id string) conversation {
	hash := hashOf(client, id)
	return conversation{s.conversations().sub(client + "." + hash), hash}
}

func (c conversation) exists() bool {
	_, err := os.Stat(string(c.folder))
	return err == nil
}

// once reports whether this is the first time that it is asked about a subject.
func (c conversation) once(subject ...string) bool { return c.markFirst("once." + hashOf(subject...)) }

const turnFile = "turn"

// currentTurn returns "" before the first turn.
func (c conversation) currentTurn() string {
	turn, _ := load[string](c.folder, turnFile)
	return turn
}

// turnOf returns the turn that an event belongs to, and whether the event has begun it.
func (c conversation) turnOf(event Event) (turn string, isNew bool, err error) {
	current, turn := c.currentTurn(), event.Turn
	switch {
	case event.Subagent && current != "":
		// With a turn of its own, its commands and the main agent's would each take the other's for abandoned.
		return current, false, nil
	case event.Subagent:
		return turn, false, nil
	case turn == "" && event.Kind == Prompt:
		count, _ := strconv.Atoi(current) // before the first prompt there is no count
		turn = strconv.Itoa(count + 1)
	case turn == "", turn == current:
		return current, false, nil
	}
	return turn, true, save(c.folder, turnFile, turn)
}

const folderPrefix = "folder."

// folders returns the folders in which the conversation has worked.
func (c conversation) folders() (dirs []string) {
	for _, name := range c.list(folderPrefix) {
		if dir, found := load[history.Path](c.folder, name); found {
			dirs = append(dirs, string(dir))
		}
	}
	return dirs
}

func (c conversation) addFolder(dir string) error {
	return save(c.folder, folderPrefix+hashOf(dir), history.Path(dir))
}

// stage is how far a pending call has come. It starts the name of the call's file, so that of two hooks
// that would move it on, one rename wins.
type stage string

const (
	running stage = "running."
	// ending calls have had their "after" event, and are being recorded. One stays if that fails or is killed.
	ending stage = "ending."
)

func (s stage) file(key string) string { return string(s) + key }

// pendingCall is what the "after" event must know of the "before".
type pendingCall struct {
	// ID is the recorder's id of the command, and the KEY in the name of the file.
	ID       string         `json:"id"`
	Roots    []history.Path `json:"roots"`
	Turn     string         `json:"turn,omitempty"`
	Subagent bool           `json:"subagent,omitempty"`
}

// keyOfID is the key of a call that the client has given an id.
func keyOfID(id string) string { return "id-" + hashOf(id) }

// keyPrefix starts the key of each pending call that an "after" event may be the end of.
func keyPrefix(call Call) string {
	switch {
	case call.ID != "":
		return keyOfID(call.ID)
	case call.Rewritten:
		return hashOf(call.Tool)
	}
	return hashOf(call.Tool) + hashOfInput(call.input)
}

// newKey tells apart calls that have no id and the same input, and sorts them by their start.
func newKey(call Call) string {
	if call.ID != "" {
		return keyOfID(call.ID)
	}
	return fmt.Sprintf("%s-%020d-%d", keyPrefix(call), time.Now().UnixNano(), os.Getpid())
}

// claim moves the latest call whose key has a prefix to the stage ending, and returns it. An earlier one
// with the same input is running beside it, or was refused and never ran.
func (c conversation) claim(prefix string) (pendingCall, bool) {
	for _, name := range slices.Backward(c.list(running.file(prefix))) {
		claimed := ending.file(strings.TrimPrefix(name, string(running)))
		if c.rename(name, claimed) == nil {
			return load[pendingCall](c.folder, claimed)
		}
	}
	return pendingCall{}, false
}

// calls returns the calls at a stage.
func (c conversation) calls(at stage) (calls []pendingCall) {
	for _, name := range c.list(string(at)) {
		if call, found := load[pendingCall](c.folder, name); found {
			calls = append(calls, call)
		}
	}
	return calls
}

const lateFile = "late"

// takeLate returns the reply that a job has left, once.
func (c conversation) takeLate() Reply {
	reply, found := load[Reply](c.folder, lateFile)
	if found {
		c.remove(lateFile)
	}
	return reply
}
