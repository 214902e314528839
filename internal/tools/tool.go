package tools

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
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

// Tool describes a tool and says how to run it. Only the tools of a [Set] can be called.
type Tool struct {
	Name, Description string
	Effect            Effect
	Params            params.List
	Run               Handler
	// Returns describes the first block, for the reference.
	Returns string

	// Habits are the arguments of other programs' tools that this one translates.
	Habits []params.Habit
	// Lenient ignores unknown arguments instead of refusing them.
	Lenient bool
	// SharedParams, if set, take the place of Params on a server that has several clients.
	SharedParams params.List
	// Terms gives this tool's name for an argument, where it is not just another spelling of the usual one.
	Terms map[wording.Argument]string
	// NeedsLSP marks a tool that is offered only with language servers.
	NeedsLSP bool

	// Fields are set if the first block is a JSON object, which is then the structured result too.
	Fields params.List
	// ResultKey, if set, says that callers count on a structured result with the first block under this key.
	ResultKey string
	// Media marks a tool whose result is a file's bytes, of any type.
	Media bool
	// Whole marks a tool that has no way to continue a reply, and is therefore bounded by [Env].MaxWhole.
	Whole bool
	// ErrorText, if set, gives a failure the form that the tool's callers expect.
	ErrorText func(c *Call, err error) string

	set *Set
}

// Handler runs a tool on its arguments.
type Handler struct {
	// Arguments is the struct that they are bound to.
	Arguments reflect.Type
	run       func(*Call, params.Object) (Reply, error)
}

// Bind returns the handler that calls run with the arguments in a struct, as [params.Bind] fills it.
func Bind[Args any](run func(c *Call, args Args) (Reply, error)) Handler {
	return Handler{reflect.TypeFor[Args](), func(c *Call, object params.Object) (Reply, error) {
		return run(c, params.Bind[Args](object))
	}}
}

// Reader returns what reads the tool's arguments.
func (t *Tool) Reader() params.Reader {
	return params.Reader{Params: t.Params, Habits: t.Habits, Lenient: t.Lenient}
}

// InputSchema returns the JSON Schema of the tool's arguments, for the client that has the given name.
//
// Gemini CLI checks a call against the schema, and does not pass on one that fails. Its own tools have file_path
// for path, and an edit's fields in place of edits. So that such a call reaches the repair, its schema
// requires those two only in words.
func (t *Tool) InputSchema(client string) json.RawMessage {
	if strings.HasPrefix(client, "gemini-cli") {
		return t.Params.RequiringInWords("path", "edits").Schema()
	}
	return t.Params.Schema()
}

// OutputSchema returns the JSON Schema of the tool's structured result.
func (t *Tool) OutputSchema() json.RawMessage {
	if t.Fields != nil {
		return t.Fields.Schema()
	}
	result := params.String(t.resultKey(), "")
	if t.Media {
		result = params.Objects(result.Name, "One image, audio or resource block", params.OneOf("type", "", "image", "audio", "resource").Must())
	}
	return params.List{result.Must()}.Schema()
}

// AlwaysStructured reports whether the tool's callers count on a structured result.
func (t *Tool) AlwaysStructured() bool { return t.ResultKey != "" }

// Structured returns a value that encodes as the JSON object that OutputSchema describes, or nil for a plain error.
func (t *Tool) Structured(reply Reply) any {
	failed := reply.Code != ""
	switch {
	case t.Fields != nil && (!failed || t.ErrorText != nil):
		return json.RawMessage(reply.Text)
	case failed:
		return nil
	case t.Media:
		return map[string][]Block{t.resultKey(): reply.Blocks()[:1]}
	}
	return map[string]string{t.resultKey(): reply.Text}
}

func (t *Tool) resultKey() string {
	if t.ResultKey != "" {
		return t.ResultKey
	}
	return "result"
}

// Vocabulary returns the terms that a caller of this tool can use: the tool's own arguments, the tools
// that are offered beside it, and every flag.
func (t *Tool) Vocabulary() wording.Vocabulary {
	return func(term wording.Term) (string, bool) {
		switch term := term.(type) {
		case wording.Argument:
			return t.argumentName(term)
		case wording.Tool:
			return t.set.toolName(term)
		}
		return term.String(), true
	}
}

func (t *Tool) argumentName(term wording.Argument) (name string, has bool) {
	if name, ok := t.Terms[term]; ok {
		return name, true
	}
	for _, name := range t.Params.Flat().Names() {
		if params.SameName(name, term.String()) {
			return name, true
		}
	}
	return "", false
}
