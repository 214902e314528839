package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/history"
)

// Job is a call of the recorder that either a hook or a process in the background can make.
type Job struct {
	Task   task
	Roots  []history.Path
	Origin filewright.Origin
	// CallID is that of the command to end.
	CallID string
}

type task string

const (
	takeSnapshot task = "snapshot"
	endCommand   task = "endCommand"
	endTurn      task = "endTurn"
)

func (h *Handler) do(ctx context.Context, job Job) (Reply, error) {
	w, err := filewright.Open(convert[string](job.Roots), h.Options)
	if err != nil {
		return Reply{}, err
	}
	defer w.Close()
	ctx = filewright.WithOrigin(ctx, job.Origin)
	switch job.Task {
	case takeSnapshot:
		return Reply{}, w.Snapshot(ctx)
	case endTurn:
		return Reply{}, w.EndTurn(ctx)
	}
	observed, err := w.EndCommand(ctx, filewright.Command{ID: job.CallID})
	return Reply{ForModel: h.warningOf(observed)}, err
}

// warningOf returns what the model should hear of a command, or "".
func (h *Handler) warningOf(observed *filewright.Observed) string {
	if len(observed.Warnings) == 0 {
		return ""
	}
	warning := "Filewright: " + strings.Join(observed.Warnings, "\n")
	if len(observed.IDs) == 0 {
		return warning
	}
	// Without an id, the undo tool would revert the server's own latest change.
	ids, argument := strings.Join(observed.IDs, " "), "id"
	if len(observed.IDs) > 1 {
		argument = "ids"
	}
	command := strings.TrimSpace("filewright undo " + ids + " " + h.UndoFlags)
	return fmt.Sprintf("%s\nIf that was not meant, call Filewright's undo tool with the %s %s, or run: %s", warning, argument, ids, command)
}

// doOrHandOver leaves a job to the background if ctx ends first.
func (h *Handler) doOrHandOver(ctx context.Context, job Job) (Reply, error) {
	var reply Reply
	err := withinTime(ctx, func() (err error) {
		reply, err = h.do(ctx, job)
		return err
	})
	if errors.Is(err, errOutOfTime) {
		_, err := h.Background(job)
		return Reply{}, err
	}
	return reply, err
}

// Finish does a job in the background. What there is to say of it goes out with the conversation's next "after" event.
func (h *Handler) Finish(ctx context.Context, job Job) {
	reply, err := h.do(ctx, job)
	if job.Task == takeSnapshot {
		return // the next "before" event meets the same trouble, and tells of it
	}
	if reply.ForModel != "" {
		reply.ForModel = "About an earlier command. " + reply.ForModel
	}
	reply = reply.and(h.explain(job.Origin.Conversation, err))
	if reply != (Reply{}) {
		c := h.State.conversation(h.Client.Name, job.Origin.Conversation)
		_ = save(c.folder, lateFile, c.takeLate().and(reply)) // there is no other way to say it
	}
}

var errOutOfTime = errors.New("the hook's time is up")

// stopPatience is how long work gets to stop by itself. After that the process may end in the middle of
// it, which the recorder survives as it does a kill.
const stopPatience = 300 * time.Millisecond

// withinTime returns the error of work, or errOutOfTime if ctx has ended it. Work that is stuck in a
// system call, as on a network drive, is left behind.
func withinTime(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("a bug stopped it (%v)", cause)
			}
		}()
		done <- work()
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(stopPatience):
			return errOutOfTime
		}
	}
	if err != nil && ctx.Err() != nil {
		return errOutOfTime
	}
	return err
}
