package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
)

const approvalInput = "approval"

// approval asks the person behind one call whether a change may be made.
type approval struct {
	req       *mcp.CallToolRequest
	maxOutput int
	// question is set once a stateless call must go back to the client, with the digest of what it shows.
	question *callResult
	honoured bool // an answer that the call brought was matched to its change
}

type approvalKey struct{}

// Confirm is the filewright.Options.Confirm of a server: it asks through MCP elicitation.
func Confirm(ctx context.Context, change *filewright.Change) error {
	return ctx.Value(approvalKey{}).(*approval).confirm(ctx, change)
}

// around runs a tool so that Confirm can reach the call. It returns a result instead of a reply if the
// client must ask first, and then call again.
func (a *approval) around(ctx context.Context, run func(context.Context) tools.Reply, refuse func(error) tools.Reply) (tools.Reply, *callResult) {
	answer, answered := a.answer()
	if answered && verdict(answer) != nil {
		return refuse(verdict(answer)), nil
	}
	reply := run(context.WithValue(ctx, approvalKey{}, a))
	if answered && !a.honoured && reply.Code != "" && ctx.Err() == nil {
		reply = refuse(fault.ErrChangedWhileAsking) // the call worked out before the question, and no longer does
	}
	return reply, a.question
}

func (a *approval) answer() (*mcp.ElicitResult, bool) {
	answer, ok := a.req.Params.InputResponses[approvalInput].(*mcp.ElicitResult)
	return answer, ok && answer != nil && isStateless(a.req)
}

func (a *approval) confirm(ctx context.Context, change *filewright.Change) error {
	if _, answered := a.answer(); answered {
		if a.honoured = a.req.Params.RequestState == change.Digest; !a.honoured {
			return fault.ErrChangedWhileAsking
		}
		return nil
	}
	if overHTTP(ctx) && !isStateless(a.req) {
		return fault.New(fault.Denied, "--confirm is set, and over HTTP only a client of protocol revision %s or later can ask the user, so nothing was written. Ask the user to drop the flag or use another client.", firstStatelessRevision)
	}
	capabilities := a.req.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil || capabilities.Elicitation.Form == nil && capabilities.Elicitation.URL != nil {
		return fault.New(fault.Denied, "--confirm is set, and this client cannot ask the user (it offers no elicitation), so nothing was written. Ask the user to drop the flag or use another client.")
	}
	question := &mcp.ElicitParams{
		Mode:            "form",
		Message:         text.Printable(tools.Question(change, a.maxOutput)),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}
	if isStateless(a.req) {
		a.question = askClient(approvalInput, question, change.Digest)
		return fault.New(fault.Denied, "the user has not been asked yet.")
	}
	answer, err := a.req.Session.Elicit(ctx, question)
	if err != nil {
		return fault.Wrap(err, fault.Denied, "the user could not be asked (%v), so nothing was written.", err)
	}
	return verdict(answer)
}

func verdict(answer *mcp.ElicitResult) error {
	switch answer.Action {
	case "accept":
		return nil
	case "decline":
		return fault.ErrDeclined
	}
	return fault.New(fault.Denied, "the user closed the question without an answer, so nothing was written. Ask what they want.")
}
