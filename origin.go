package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/history"
)

// Origin says who made a change. A field is empty if it is not known. All are text from outside, so
// escape them before you show them.
type Origin struct {
	// Client is the program that asked, such as "claude-code" or "shell".
	Client string
	// Server tells apart the runs of a server. It groups the changes whose conversation is not known.
	Server string
	// Conversation and Turn are the client's ids for a session, and for one prompt with its answer.
	Conversation, Turn string
	// Tool is the tool that was called, and Command the command line that it ran. In a [Record], a
	// command that wrote a secret or touched a hidden path is cut to its first word.
	Tool, Command string
}

// WithOrigin returns a context whose changes are recorded as made by origin. The history keeps the
// first 4,096 bytes of the command, and the first 200 of each other field.
func WithOrigin(ctx context.Context, origin Origin) context.Context {
	return engine.WithOrigin(ctx, history.Origin(origin))
}
