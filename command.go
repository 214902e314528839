package filewright

import (
	"context"

	"github.com/filewright/filewright/internal/engine"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/wording"
)

// Command is a piece of work that another program does in the roots, such as a shell command.
// [WithOrigin] says whose it is.
type Command struct {
	// ID pairs BeginCommand with EndCommand, which may be called by another process. It need only be
	// unique in its conversation.
	ID string
	// Paths, if there are 1 to 1,000, are the only files that it writes. What changes elsewhere is then not its work.
	Paths []string
	// Attached says that this Workspace stays open until the command has ended. If its process dies,
	// the command is known to be over.
	Attached bool
}

// Observed is what a command changed.
type Observed struct {
	// IDs are its changes, oldest first. There is none if it changed nothing, and more than one only if
	// another command or a change of Filewright's own came in between.
	IDs []string
	// Warnings tell of new syntax errors, of changed line endings and encodings, and of many deleted files.
	Warnings []string
}

// BeginCommand marks the start of a command. It first brings the snapshot of each writable root up to
// date, so that what was changed before is not taken for the command's work.
//
// It fails with [CodeDenied] without a history and in a root that is or holds the home directory, and with
// [CodeTooLarge] for a tree past the limits of a snapshot. For ten minutes after that it fails at once,
// unless the command is attached or Snapshot has succeeded.
func (w *Workspace) BeginCommand(ctx context.Context, command Command) error {
	return newError(ctx, w.engine.BeginCommand(ctx, engine.Command(command)))
}

// EndCommand records what has changed since BeginCommand, as a change that Undo takes like any other.
// It does nothing for a command that has not begun. If ctx ends first, it may be called again.
// Along with an error in one root it returns what it recorded in the others.
func (w *Workspace) EndCommand(ctx context.Context, command Command) (*Observed, error) {
	observed, err := w.engine.EndCommand(ctx, engine.Command(command))
	return &Observed{
		IDs:      convertAll(observed.IDs, func(id history.ID) string { return string(id) }),
		Warnings: wording.All(observed.Warnings, wording.Of(ctx)),
	}, newError(ctx, err)
}

// EndTurn gives up on the commands of the context's conversation that have not reported their end.
// What they may have changed is recorded as [Record].Unconfirmed. Without a conversation it gives up on
// no command that may be running, and records what those have changed so far. It is cheap if there is none.
func (w *Workspace) EndTurn(ctx context.Context) error {
	return newError(ctx, w.engine.EndTurn(ctx))
}

// Snapshot brings the snapshot of each writable root up to date. The first one reads the whole tree,
// so call this early to spare the first BeginCommand the wait.
func (w *Workspace) Snapshot(ctx context.Context) error {
	return newError(ctx, w.engine.Snapshot(ctx))
}

// HasSnapshot reports whether each writable root has had its first snapshot. It is cheap.
func (w *Workspace) HasSnapshot() bool { return w.engine.HasSnapshot() }
