package hook

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/history"
	"github.com/filewright/filewright/internal/text"
)

// endPatience is how long the end of a conversation waits for its work. Claude Code and Codex allow that
// hook only a few seconds.
const endPatience = time.Second

// Handler records the commands of one client.
type Handler struct {
	Client Client
	State  State
	// Roots are those that the person named. Without any, they follow from the event.
	Roots   []string
	Options filewright.Options
	// UndoFlags are what "filewright undo" needs to find this history, quoted for a shell. Mostly that is nothing.
	UndoFlags string
	// Background starts a process that calls [Handler.Finish] with the job, and outlives this one.
	// The channel is closed when that process ends.
	Background func(Job) (ended <-chan struct{}, err error)
}

// Handle does what an event calls for. It returns soon after ctx ends.
func (h *Handler) Handle(ctx context.Context, event Event) Reply {
	if event.Kind == Ignored {
		return Reply{}
	}
	c := h.State.conversation(h.Client.Name, event.Conversation)
	if !c.exists() {
		h.State.expire(h.Options.HistoryAge)
	}
	var reply Reply
	var err error
	switch event.Kind {
	case Start:
		err = h.start(event, c)
	case Prompt:
		err = h.prompt(ctx, event, c)
	case Before:
		err = h.before(ctx, event, c)
	case After:
		reply, err = h.after(ctx, event, c)
	case TurnEnd:
		err = h.turnEnd(ctx, event, c)
	case End:
		ctx, cancel := context.WithTimeout(ctx, endPatience)
		defer cancel()
		_ = h.abandon(ctx, event, c) // nobody is left to tell
	}
	return reply.and(h.explain(event.Conversation, err))
}

func (r Reply) and(more Reply) Reply {
	join := func(a, b string) string { return strings.TrimSpace(a + "\n" + b) }
	return Reply{join(r.ForModel, more.ForModel), join(r.ForPerson, more.ForPerson)}
}

func (h *Handler) origin(event Event, turn string) filewright.Origin {
	// The history keeps less of a command than this, and a job need not carry a script of megabytes.
	const maxCommandBytes = 16 << 10
	return filewright.Origin{
		Client: h.Client.Name, Conversation: event.Conversation, Turn: turn,
		Tool: event.Call.Tool, Command: text.Clip(event.Call.Command, maxCommandBytes),
	}
}

// start has the snapshot made while the person types and the model thinks.
func (h *Handler) start(event Event, c conversation) error {
	roots, err := h.rootsFor(event, c)
	if err != nil {
		return err
	}
	_, err = h.Background(Job{Task: takeSnapshot, Roots: convert[history.Path](roots)})
	return err
}

// prompt ends the turn before, whose end is not reported if the person has interrupted it. A prompt may
// also come in the middle of a turn, as when Claude Code tells the model that a background task is done.
func (h *Handler) prompt(ctx context.Context, event Event, c conversation) error {
	_, isNew, err := c.turnOf(event)
	if err != nil || !isNew {
		return err
	}
	return h.abandon(ctx, event, c)
}

func (h *Handler) before(ctx context.Context, event Event, c conversation) error {
	turn, _, err := c.turnOf(event)
	if err != nil {
		return err
	}
	call := event.Call
	if call.OfServer { // even one that is not known to be ours may be, under another name
		if err := h.State.announce(h.Client.Name, c, event, turn); err != nil {
			return err
		}
	}
	coveredByParent := call.Parent != "" && len(c.list(running.file(keyOfID(call.Parent)))) > 0
	if call.Ours || coveredByParent {
		return nil
	}
	roots, err := h.rootsFor(event, c)
	if err != nil {
		return err
	}
	if len(call.Paths) > 0 && !holdAny(roots, call.Paths) {
		return nil // such as a plan in the client's own folder
	}
	pending := pendingCall{newKey(call), convert[history.Path](roots), turn, event.Subagent}
	if err := save(c.folder, running.file(pending.ID), pending); err != nil {
		return err
	}
	err = withinTime(ctx, func() error {
		return h.begin(filewright.WithOrigin(ctx, h.origin(event, turn)), pending, call.Paths, c)
	})
	switch {
	case errors.Is(err, errOutOfTime):
		// A start that is marked later would hold a part of the command's work. So this command goes
		// unrecorded, and the snapshot is made for the next.
		_, err := h.Background(Job{Task: takeSnapshot, Roots: pending.Roots})
		return errors.Join(errOutOfTime, err)
	case err != nil:
		c.remove(running.file(pending.ID))
	}
	return err
}

func (h *Handler) begin(ctx context.Context, pending pendingCall, paths []string, c conversation) error {
	roots := convert[string](pending.Roots)
	w, err := filewright.Open(roots, h.Options)
	if err != nil {
		return err
	}
	defer w.Close()
	// A first snapshot may take longer than a hook has, so it is begun in a process that can go on. That
	// is tried once: a tree past the limits would otherwise be walked before every command.
	if !w.HasSnapshot() && c.once(append([]string{"snapshot"}, roots...)...) {
		if ended, err := h.Background(Job{Task: takeSnapshot, Roots: pending.Roots}); err == nil {
			select {
			case <-ended:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return w.BeginCommand(ctx, filewright.Command{ID: pending.ID, Paths: paths})
}

func (h *Handler) after(ctx context.Context, event Event, c conversation) (Reply, error) {
	call := event.Call
	if call.OfServer {
		h.State.withdraw(h.Client.Name, c, call)
	}
	late := c.takeLate()
	pending, found := c.claim(keyPrefix(call))
	if !found && call.Parent != "" {
		pending, found = c.claim(keyOfID(call.Parent))
	}
	if !found {
		return late, nil
	}
	job := Job{Task: endCommand, Roots: pending.Roots, Origin: h.origin(event, pending.Turn), CallID: pending.ID}
	reply, err := h.doOrHandOver(ctx, job)
	if err == nil { // also if the background has it now: the turn's end must not give up on it
		c.remove(ending.file(pending.ID))
	}
	return late.and(reply), err
}

// turnEnd leaves the commands alone while a subagent runs one, since it may outlive the turn.
func (h *Handler) turnEnd(ctx context.Context, event Event, c conversation) error {
	turn := c.currentTurn()
	if slices.ContainsFunc(c.calls(running), func(call pendingCall) bool { return call.Subagent && call.Turn == turn }) {
		return nil
	}
	return h.abandon(ctx, event, c)
}

// abandon gives up on the conversation's calls that have not reported their end. Mostly there is none.
func (h *Handler) abandon(ctx context.Context, event Event, c conversation) error {
	h.State.withdrawAll(c)
	var places [][]history.Path
	for _, at := range []stage{running, ending} {
		for _, call := range c.calls(at) {
			if !slices.ContainsFunc(places, func(roots []history.Path) bool { return slices.Equal(roots, call.Roots) }) {
				places = append(places, call.Roots)
			}
			c.remove(at.file(call.ID))
		}
	}
	var failure error
	for _, roots := range places {
		_, err := h.doOrHandOver(ctx, Job{Task: endTurn, Roots: roots, Origin: h.origin(event, "")})
		failure = errors.Join(failure, err)
	}
	return failure
}

// explain returns what the person should hear of an error, which may be nil.
func (h *Handler) explain(conversationID string, err error) Reply {
	switch {
	case err == nil:
		return Reply{}
	case errors.Is(err, errOutOfTime):
		return h.Off(conversationID, "time", "its snapshot of the files is not ready yet. It goes on in the background, and recording starts when it is done.")
	}
	refusal := fault.From(err)
	return h.Off(conversationID, string(refusal.Code), refusal.Message())
}

// Off tells the person that recording is off and why, unless this conversation has been told of that
// kind of trouble. If the conversation is not known, they are told once a day.
func (h *Handler) Off(conversationID, kind, why string) Reply {
	subject := []string{"off", kind}
	if conversationID == "" {
		subject = append(subject, time.Now().Format(time.DateOnly))
	}
	if !h.State.conversation(h.Client.Name, conversationID).once(subject...) {
		return Reply{}
	}
	const maxReasonBytes = 600
	return Reply{ForPerson: "Filewright's recording is off: " + text.Summary(why, maxReasonBytes)}
}

// convert turns paths into the history's, whose JSON keeps a name that is not UTF-8, and back.
func convert[To, From ~string](from []From) (to []To) {
	for _, s := range from {
		to = append(to, To(s))
	}
	return to
}
