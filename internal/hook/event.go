package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/workspace"
)

const (
	// maxEventBytes bounds an event, which holds a tool's whole input and output.
	maxEventBytes = 64 << 20
	// maxPathBytes bounds a path in an event. No system takes a longer one.
	maxPathBytes = 32 << 10
	// maxPaths bounds the files of one edit, as the recorder does. With more, it is recorded as a command is.
	maxPaths = 1000
)

// Kind says what an event reports.
type Kind int

// The kinds.
const (
	// Ignored is an event, or a tool, that has no bearing on the files.
	Ignored Kind = iota
	// Start opens or resumes a conversation.
	Start
	// Prompt is the person's message.
	Prompt
	// Before and After surround a call. After may never come.
	Before
	After
	// TurnEnd follows the model's answer, and End closes the conversation.
	TurnEnd
	End
)

// Event is what a client reported, in the same terms for all of them.
type Event struct {
	Kind Kind
	// name is the client's for the event.
	name string
	// Conversation and Turn are empty if the client gave none.
	Conversation, Turn string
	// Subagent is set for the event of an agent that the conversation's own has started.
	Subagent bool
	// Dir is where the agent works now. Project is the folder that the client has open, if it says so.
	Dir, Project string
	// Call is set for Before and After.
	Call Call
}

// Call is one use of a tool.
type Call struct {
	// ID is empty if the client gives none. Parent is the ID of the call in whose place this one runs:
	// Codex takes "apply_patch <<EOF" out of a shell call, and reports the end of the patch alone.
	ID, Parent string
	Tool       string
	// Command is the command line of a shell tool.
	Command string
	// Paths are all the files that an edit writes. It is empty if they are not known.
	Paths []string
	// OfServer is set for a tool of an MCP server, and Ours if that is known to be Filewright.
	OfServer, Ours bool
	// Rewritten is set if the input is no longer that of the "before" event.
	Rewritten bool

	input json.RawMessage
}

// wireEvent has the fields of all four clients' events.
type wireEvent struct {
	Name     string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	PromptID string          `json:"prompt_id"` // Claude Code
	TurnID   string          `json:"turn_id"`   // Codex, opencode
	Agent    string          `json:"agent_id"`
	Dir      string          `json:"cwd"`
	Source   string          `json:"source"`
	Tool     string          `json:"tool_name"`
	CallID   string          `json:"tool_use_id"`
	Parent   string          `json:"parent_tool_use_id"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

// Read takes one event, and does not wait for the input to end. With an error, the event still names
// its conversation if that could be read.
func (c Client) Read(input io.Reader) (Event, error) {
	var wire wireEvent
	limited := &io.LimitedReader{R: input, N: maxEventBytes}
	err := json.NewDecoder(limited).Decode(&wire)
	event := Event{name: wire.Name, Conversation: wire.Session}
	switch {
	case err != nil && limited.N == 0:
		return event, fmt.Errorf("it is over the limit of %s", text.Size(maxEventBytes))
	case errors.Is(err, io.EOF):
		return event, errors.New("it is empty")
	case err != nil:
		return event, fmt.Errorf("it is not the JSON of an event (%w)", err)
	case wire.Name == "":
		return event, errors.New("it has no hook_event_name")
	case len(wire.Dir) > maxPathBytes:
		return event, errors.New("its cwd is too long for a path")
	}
	event.Kind = c.kindOf(wire)
	event.Turn, event.Subagent = cmp.Or(wire.PromptID, wire.TurnID), wire.Agent != ""
	event.Dir = cmp.Or(wire.Dir, ".") // clients start a hook where the agent works
	event.Project = os.Getenv(c.projectVariable)
	if event.Kind == Before || event.Kind == After {
		c.readCall(wire, &event)
	}
	return event, nil
}

func (c Client) kindOf(wire wireEvent) Kind {
	i := slices.IndexFunc(c.Subscriptions, func(s Subscription) bool { return s.Name == wire.Name })
	if i < 0 {
		return Ignored
	}
	kind := c.Subscriptions[i].Kind
	switch {
	case kind == Before, kind == After:
		return kind
	case wire.Agent != "": // a subagent's turn is a part of the conversation's own
		return Ignored
	case kind == Start && wire.Source == "compact": // the conversation goes on, with a summary for its past
		return Ignored
	}
	return kind
}

// readCall fills in the event's call, or makes the event Ignored.
func (c Client) readCall(wire wireEvent, event *Event) {
	call := &event.Call
	*call = Call{ID: wire.CallID, Parent: wire.Parent, Tool: wire.Tool, input: wire.Input}
	call.Rewritten = c.rewriteNotice != "" && bytes.Contains(wire.Response, []byte(c.rewriteNotice))
	var args arguments
	_ = json.Unmarshal(wire.Input, &args) // an input of another shape names nothing, and the call is recorded all the same

	i := slices.IndexFunc(c.tools, func(tool builtIn) bool { return tool.name == wire.Tool })
	if i < 0 {
		call.Command = args.text("command")
		call.OfServer = c.isWritingServerTool(wire.Tool)
		call.Ours = call.OfServer && strings.Contains(wire.Tool, "filewright_")
		if !call.OfServer && call.Command == "" { // a tool that takes a command is a shell, whatever its name
			event.Kind = Ignored
		}
		return
	}
	switch tool := c.tools[i]; {
	case tool.file != "":
		call.Paths = absolutePaths(event.Dir, []string{args.text(tool.file)}, tool.searches)
	case tool.patch != "":
		call.Paths = absolutePaths(event.Dir, patchPaths(args.text(tool.patch)), false)
	default:
		call.Command = args.text("command")
		if dirs := absolutePaths(event.Dir, []string{args.text(tool.dir)}, false); tool.dir != "" && dirs != nil {
			event.Project, event.Dir = cmp.Or(event.Project, event.Dir), dirs[0]
		}
	}
}

// arguments are a tool's input.
type arguments map[string]json.RawMessage

// text returns an argument that is a string or a list of words, or else "".
func (a arguments) text(name string) string {
	var one string
	if json.Unmarshal(a[name], &one) == nil {
		return one
	}
	var words []string
	if json.Unmarshal(a[name], &words) == nil {
		return strings.Join(words, " ")
	}
	return ""
}

// patchPaths returns the files in the headers of an apply_patch envelope. It also takes a line of context
// that looks like a header, since a path too many does no harm.
func patchPaths(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, found := strings.CutPrefix(strings.TrimSpace(line), header); found {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// absolutePaths returns nil unless it is sure of every path. With mustExist, it is sure of a relative
// path only if there is such a file.
func absolutePaths(dir string, names []string, mustExist bool) (paths []string) {
	if len(names) > maxPaths {
		return nil
	}
	for _, name := range names {
		path, err := workspace.ExpandHome(name)
		if err != nil || name == "" || len(name) > maxPathBytes {
			return nil
		}
		if !filepath.IsAbs(path) {
			path, err = filepath.Abs(filepath.Join(dir, path))
			if err == nil && mustExist {
				_, err = os.Lstat(path)
			}
		}
		if err != nil {
			return nil
		}
		paths = append(paths, filepath.Clean(path))
	}
	return paths
}
