package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/tools"
)

const (
	// approvalInput names the question among a stateless call's input requests.
	approvalInput = "approval"
	// approvalForm has a required field with no default, because Codex accepts an empty form with nobody asked.
	approvalForm  = `{"type":"object","properties":{"` + approvalField + `":{"type":"boolean","title":"Apply this change"}},"required":["` + approvalField + `"]}`
	approvalField = "approve"
)

// approval asks the person behind one call whether a change may be made.
type approval struct {
	req       *mcp.CallToolRequest
	tickets   *tickets
	maxOutput int

	// The rest is for stateless calls, which go back to the client with the question and come again with the answer.
	question *callResult
	approved string // the digest of the change that the call brought a yes for
	honoured bool   // the call made that very change again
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
	if answered {
		if err := a.take(answer); err != nil {
			return refuse(err), nil
		}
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

// take checks the answer that a stateless call brought. A no spends its ticket too.
func (a *approval) take(answer *mcp.ElicitResult) error {
	digest, ticketErr := a.tickets.redeem(a.req.Params.RequestState)
	a.approved = digest
	return cmp.Or(verdict(answer), ticketErr)
}

func (a *approval) confirm(ctx context.Context, change *filewright.Change) error {
	if _, answered := a.answer(); answered {
		a.honoured = a.approved == change.Digest
		if !a.honoured {
			return fault.ErrChangedWhileAsking
		}
		return nil
	}
	if overHTTP(ctx) && !isStateless(a.req) {
		return fault.New(fault.Denied, "--confirm is set, and over HTTP only a client of protocol revision %s or later can ask the user, so nothing was written. Ask the user to drop the flag or use another client.", firstStatelessRevision)
	}
	if !offersForms(a.req.ClientCapabilities()) {
		return fault.New(fault.Denied, "--confirm is set, and this client cannot ask the user (it offers no elicitation), so nothing was written. Ask the user to drop the flag or use another client.")
	}
	question := &mcp.ElicitParams{
		Mode:            "form",
		Message:         text.Printable(tools.Question(change, a.maxOutput)),
		RequestedSchema: json.RawMessage(approvalForm),
	}
	if isStateless(a.req) {
		a.question = askClient(approvalInput, question, a.tickets.issue(change.Digest))
		return fault.New(fault.Denied, "the user has not been asked yet.")
	}
	answer, err := a.req.Session.Elicit(ctx, question)
	if err != nil {
		return fault.Wrap(err, fault.Denied, "the user could not be asked (%v), so nothing was written.", err)
	}
	return verdict(answer)
}

// offersForms takes a client that names no mode of elicitation to mean forms, as the protocol does.
func offersForms(capabilities *mcp.ClientCapabilities) bool {
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

// verdict returns nil only for an explicit yes.
func verdict(answer *mcp.ElicitResult) error {
	yes, filledIn := answer.Content[approvalField].(bool)
	switch accepted := answer.Action == "accept"; {
	case accepted && yes:
		return nil
	case accepted && !filledIn:
		return fault.New(fault.Denied, "the client accepted the question without a yes from the user, so nothing was written. Ask the user what they want.")
	case accepted, answer.Action == "decline":
		return fault.ErrDeclined
	}
	return fault.New(fault.Denied, "the user closed the question without an answer, so nothing was written. Ask what they want.")
}
