// Package tools is the one table of Filewright's tools: their schemas, the repair of their arguments,
// and the text of their replies. The MCP server, the shell commands and the reference all come from it.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
)

// Bounds on the text of one reply.
const (
	DefaultMaxOutput = 48 << 10
	MinMaxOutput     = 512
)

// Effect says what a tool may do to the workspace.
type Effect int

// The effects.
const (
	// Reads changes nothing.
	Reads Effect = iota
	// Adds never removes or alters what is there, and a second call does nothing more.
	Adds
	// Sets may replace what is there, and a second call does nothing more.
	Sets
	// Alters may remove or alter what is there.
	Alters
)

// Tool is one row of the table.
type Tool struct {
	Name, Description string
	Effect            Effect
	params            []param
	// returns describes the first block, for the reference.
	returns string
	// fields are set if the first block is a JSON object, which is then the structured result too.
	fields []param
	run    func(c *call) (Reply, error)
	// refuse, if set, gives a failure the form that the tool's callers expect.
	refuse func(c *call, err error) Reply
	// official marks a tool of the official filesystem server. It ignores unknown arguments, always
	// has a structured result, and is bounded by Env.MaxWhole.
	official bool
	// media marks a tool whose result is a file's bytes, of any type.
	media bool
}

// UndoScope says which change the undo tool takes when it is given no id.
type UndoScope int

// The scopes.
const (
	// OwnChanges is for a server with one client.
	OwnChanges UndoScope = iota
	// AnyChange is for the shell.
	AnyChange
	// NoChange is for a server that cannot tell its clients apart.
	NoChange
)

// Env is what a tool runs in.
type Env struct {
	Workspace *filewright.Workspace
	// MaxOutput bounds the text of a reply, both blocks together.
	MaxOutput int
	// MaxWhole, if set, takes its place for the official server's tools, which have no way to continue a reply.
	MaxWhole int
	// Spellings maps a root to the path that the user gave for it, where that led through a link.
	Spellings map[string]string
	Undo      UndoScope
	Log       *slog.Logger
	// Progress, if not nil, may be told how many files a search has covered so far, as often as is
	// convenient and from any goroutine.
	Progress func(files int)
}

// call is one call of a tool.
type call struct {
	Env
	ctx  context.Context
	args arguments
}

// Call runs the tool on JSON arguments. Whatever happens, a panic included, it gives a bounded reply.
func (t *Tool) Call(ctx context.Context, env Env, raw json.RawMessage) (reply Reply) {
	if t.official {
		env.MaxOutput = max(env.MaxOutput, env.MaxWhole)
	}
	c := &call{Env: env, ctx: ctx}
	defer func() {
		if cause := recover(); cause != nil {
			env.Log.Error("a tool panicked", "tool", t.Name, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			reply = t.Refuse(env, fault.New(fault.IO, "Filewright failed on this call because of a bug (%v). Read the file before you go on, and try another way.", cause))
		}
	}()
	var err error
	if c.args, err = (repairer{lenient: t.official}).repair(t.params, raw); err == nil {
		reply, err = t.run(c)
	}
	if err != nil {
		return t.Refuse(env, err)
	}
	return reply.bounded(env.MaxOutput)
}

// Refuse returns the tool's reply for an error.
func (t *Tool) Refuse(env Env, err error) Reply {
	reply := Reply{Text: fault.From(err).Error()}
	if t.refuse != nil {
		reply = t.refuse(&call{Env: env}, err)
	}
	reply.Code = fault.From(err).Code
	return reply.bounded(env.MaxOutput)
}

// AlwaysStructured reports whether the tool's callers count on a structured result.
func (t *Tool) AlwaysStructured() bool { return t.official }

// Structured returns a value that encodes as the JSON object that OutputSchema describes, or nil for a plain error.
func (t *Tool) Structured(reply Reply) any {
	switch {
	case t.fields != nil && (reply.Code == "" || t.refuse != nil):
		return json.RawMessage(reply.Text)
	case reply.Code != "":
		return nil
	case t.media:
		return map[string][]Block{"content": reply.Blocks()[:1]}
	}
	return map[string]string{t.resultName(): reply.Text}
}

func (t *Tool) resultName() string {
	if t.official {
		return "content"
	}
	return "result"
}

// Block is a content block of a result, as MCP writes it.
type Block struct {
	Type     string    `json:"type"`
	Text     *string   `json:"text,omitempty"`
	Data     []byte    `json:"data,omitzero"`
	MIMEType string    `json:"mimeType,omitempty"`
	Resource *Resource `json:"resource,omitempty"`
}

// Resource is the bytes of a file that is neither image nor audio.
type Resource struct {
	URI      string `json:"uri"`
	MIMEType string `json:"mimeType"`
	Blob     []byte `json:"blob"`
}

// Blocks returns the payload, and the notes if there are any. Bytes that are neither image nor audio
// make a resource, whose URI is the reply's Text.
func (r Reply) Blocks() []Block {
	var payload Block
	switch kind, _, _ := strings.Cut(r.ImageType, "/"); kind {
	case "":
		payload = Block{Type: "text", Text: &r.Text}
	case "image", "audio":
		payload = Block{Type: kind, Data: r.Image, MIMEType: r.ImageType}
	default:
		payload = Block{Type: "resource", Resource: &Resource{r.Text, r.ImageType, r.Image}}
	}
	if note := r.Note(); note != "" {
		return []Block{payload, {Type: "text", Text: &note}}
	}
	return []Block{payload}
}
