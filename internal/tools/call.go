package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/wording"
)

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
	// MaxOutput bounds the bytes of a reply, both blocks together. The profile has its default.
	MaxOutput int
	// MaxWhole, if it is larger, takes its place for the tools that cannot continue a reply.
	MaxWhole int
	// Spellings maps a root to the path that the user gave for it, where that led through a link.
	Spellings map[string]string
	Undo      UndoScope
	// Vocabulary, if set, words errors and notes in place of the tool's own. A shell command has flags
	// where the tool has arguments.
	Vocabulary wording.Vocabulary
	Log        *slog.Logger
	// Progress, if not nil, may be told how many files a search has covered so far, as often as is
	// convenient and from any goroutine.
	Progress func(files int)
}

// Call is one call of a tool. It collects the notes of the reply.
type Call struct {
	Env
	// Context is for the calls of the library, which finds the caller's vocabulary in it.
	Context context.Context
	// Limit bounds the whole reply. [Call.Room] gives what is left for the payload.
	Limit Size
	// notices are notes about earlier calls that were interrupted. They come first, and also with an error.
	notices, notes []string
}

func (t *Tool) newCall(ctx context.Context, env Env) *Call {
	const joiningLines = 2 // a client may count lines after it has put an empty one between the blocks
	profile := t.set.Profile
	limit := Size{Bytes: env.MaxOutput, Lines: profile.Limit.Lines - joiningLines}
	if t.Whole && !profile.LimitsWhole {
		limit.Bytes = max(limit.Bytes, env.MaxWhole)
	}
	if env.Vocabulary == nil {
		env.Vocabulary = t.Vocabulary()
	}
	return &Call{Env: env, Context: wording.With(ctx, env.Vocabulary), Limit: limit}
}

// Call runs the tool on JSON arguments. Whatever happens, a panic included, it gives a bounded reply.
func (t *Tool) Call(ctx context.Context, env Env, raw json.RawMessage) Reply {
	return t.Answer(ctx, env, func(c *Call) (Reply, error) {
		args, err := t.Reader().Read(raw)
		if err != nil {
			return Reply{}, err
		}
		return t.Run.run(c, args)
	})
}

// Answer is Call with other work in place of the tool's own.
func (t *Tool) Answer(ctx context.Context, env Env, work func(c *Call) (Reply, error)) (reply Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			env.Log.Error("a tool panicked", "tool", t.Name, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			reply = t.Refuse(env, fault.New(fault.IO, "Filewright failed on this call because of a bug (%v). Read the file before you go on, and try another way.", cause))
		}
	}()
	c := t.newCall(ctx, env)
	reply, err := work(c)
	if err != nil {
		reply, c.notes = t.refusal(c, err), nil
	}
	// After a refusal by Options.Confirm, a server may send a question to the user in place of this reply.
	if unconfirmed := fault.Is(err, fault.Denied) && filewright.CodeOf(err) == ""; !unconfirmed {
		c.takeNotices()
	}
	reply.Notes = slices.Concat(c.notices, c.notes)
	return reply.bounded(c.Limit)
}

// Refuse returns the tool's reply for an error.
func (t *Tool) Refuse(env Env, err error) Reply {
	c := t.newCall(context.Background(), env)
	return t.refusal(c, err).bounded(c.Limit)
}

func (t *Tool) refusal(c *Call, err error) Reply {
	errorText := t.ErrorText
	if errorText == nil {
		errorText = (*Call).Word
	}
	return Reply{Text: errorText(c, err), Code: fault.From(err).Code}
}

// takeNotices fetches what recovery has to report. Each is given out once, so a call that has been
// cancelled, whose reply nobody reads, leaves them for the next.
func (c *Call) takeNotices() {
	if c.Workspace != nil && c.Context.Err() == nil {
		c.notices = append(c.notices, c.Workspace.Notices(c.Context)...)
	}
}

// Word returns an error's code and message, with only the remedies that this caller has.
func (c *Call) Word(err error) string { return fault.From(err).In(c.Vocabulary) }

// Has reports whether this caller can use a tool or an argument.
func (c *Call) Has(term wording.Term) bool {
	_, has := c.Vocabulary(term)
	return has
}

// Note adds a line to the second block. It is formatted as by [wording.Say], and dropped if it is empty in
// this caller's words. If not all notes fit, the first ones stay.
func (c *Call) Note(format string, args ...any) {
	if note := wording.Say(format, args...).In(c.Vocabulary); note != "" {
		c.notes = append(c.notes, note)
	}
}

// Room cuts the notes so far to their share of the reply, and returns what is left for the payload.
// It keeps back enough for one more note, which says what was left out and how to go on.
func (c *Call) Room() Size {
	free := c.Limit.Minus(CutNoteRoom)
	c.takeNotices()
	c.notices = keepNotes(c.notices, free.Share(2))
	free = free.Minus(sizeOfNotes(c.notices))
	c.notes = keepNotes(c.notes, free.Share(2))
	return free.Minus(sizeOfNotes(c.notes))
}
