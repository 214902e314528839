// Package mcpserver offers the tools over the Model Context Protocol. It is the only package that
// knows the SDK, and it guards what the SDK leaves open.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/tools"
)

const (
	// MaxMessageBytes bounds one message from a client.
	MaxMessageBytes  = 64 << 20
	oversizedMessage = "too_large: the message is over the limit of %s. Send the content in parts, for example with ifExists=append."
	badBatchMessage  = "invalid_argument: a batch must be a JSON array of 1 to %d messages."
	// maxRunningCalls bounds the tools that run at once; further calls wait their turn.
	maxRunningCalls = 256
	// firstStatelessRevision has no handshake, and asks the client for things by having it call again.
	firstStatelessRevision = "2026-07-28"
)

// Config sets up a Server.
type Config struct {
	Version string
	Tools   *tools.Set
	Env     tools.Env
	// Structured adds an output schema to each tool, and structured content to each result.
	Structured bool
	// StandIn is set for a server that takes the official one's place, and so tells a model nothing more than that does.
	StandIn bool
	// NoHistory keeps the server's instructions from promising an undo.
	NoHistory bool
	// Hooks is where a client's hooks say which conversation and turn a call belongs to. It may be the zero value.
	Hooks hook.State
	// KeyFile, if set, holds the key with which servers that stand in for each other sign their questions.
	// It is made when it is first needed.
	KeyFile string
	// ClientRoots, if set, is called with the folders that the client names, before the first tool
	// runs and whenever they change. It may get an empty list.
	ClientRoots func(uris []string)
	// NoClientRoots, if set, is called after a handshake in which the client offers no roots.
	NoClientRoots func()
}

// Server is an MCP server.
type Server struct {
	config Config
	// id tells the changes of this run from those of any other.
	id      string
	sdk     *mcp.Server
	roots   clientRoots
	tickets *tickets
	running chan struct{}
	metrics metrics
}

// New returns a server. It answers tools/list and tools/call itself, because registering the tools with
// the SDK costs every start a check of each schema, and every result two more passes over its text.
func New(config Config) *Server {
	s := &Server{config: config, id: newServerID(), tickets: newTickets(config.KeyFile, config.Env.Log), running: make(chan struct{}, maxRunningCalls)}
	s.roots = clientRoots{apply: config.ClientRoots, absent: config.NoClientRoots, log: config.Env.Log}
	s.sdk = mcp.NewServer(&mcp.Implementation{Name: "filewright", Version: config.Version}, &mcp.ServerOptions{
		Instructions:            instructions(config),
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		InitializedHandler:      func(_ context.Context, req *mcp.InitializedRequest) { s.roots.changed(req.Session) },
		RootsListChangedHandler: func(_ context.Context, req *mcp.RootsListChangedRequest) { s.roots.changed(req.Session) },
	})
	s.sdk.AddReceivingMiddleware(s.route)
	return s
}

// ServeStdio serves one client until its input or ctx ends, and the calls under way have been answered.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.sdk.Run(context.WithoutCancel(ctx), &lineTransport{stop: ctx.Done(), in: in, out: out})
}

// route answers the requests about tools, and keeps a panic in any request from ending the server.
func (s *Server) route(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.config.Env.Log.Error("a handler panicked", "method", method, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "io: Filewright failed on this request because of a bug."}
			}
		}()
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			return s.call(ctx, call)
		}
		result, err = next(ctx, method, req)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			for _, tool := range s.config.Tools.Offered {
				list.Tools = append(list.Tools, s.describe(tool, clientName(req)))
			}
			slices.SortFunc(list.Tools, func(a, b *mcp.Tool) int { return strings.Compare(a.Name, b.Name) })
		}
		return result, err
	}
}

// clientName returns what the client that asks for the tools calls itself, or "".
func clientName(req mcp.Request) string {
	if list, ok := req.(*mcp.ListToolsRequest); ok && list.ClientInfo() != nil {
		return list.ClientInfo().Name
	}
	return ""
}

func (s *Server) structured(tool *tools.Tool) bool {
	return s.config.Structured || tool.AlwaysStructured()
}

func (s *Server) describe(tool *tools.Tool, client string) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema(client), Meta: s.loadingHint(tool),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: tool.Effect == tools.Reads, IdempotentHint: tool.Effect != tools.Alters,
			DestructiveHint: new(tool.Effect == tools.Alters || tool.Effect == tools.Sets), OpenWorldHint: new(false),
		},
	}
	if s.structured(tool) {
		described.OutputSchema = tool.OutputSchema()
	}
	return described
}

// callResult is the result of tools/call, in a form that encodes in one pass.
type callResult struct {
	mcp.ResultBase
	Content    []tools.Block `json:"content,omitempty"`
	Structured any           `json:"structuredContent,omitempty"`
	IsError    bool          `json:"isError,omitempty"`
	// These are for the stateless revisions.
	Type          string              `json:"resultType,omitempty"`
	InputRequests mcp.InputRequestMap `json:"inputRequests,omitempty"`
	RequestState  string              `json:"requestState,omitempty"`
}

// askClient returns the result that has a stateless client answer a request, and then call again with state.
func askClient(name string, request mcp.InputRequest, state string) *callResult {
	return &callResult{Type: "input_required", InputRequests: mcp.InputRequestMap{name: request}, RequestState: state}
}

func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest) (mcp.Result, error) {
	tool, err := s.config.Tools.Find(req.Params.Name)
	if fault.Is(err, fault.Denied) {
		return newResult(req, tool.Refuse(s.config.Env, err)), nil
	} else if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	if ask := s.roots.ensure(ctx, req); ask != nil {
		return ask, nil
	}
	ctx, release := whileClientWaits(ctx)
	defer release()
	started := time.Now()
	reply, ask := s.run(s.withOrigin(ctx, tool, req), tool, req)
	if ask != nil {
		return ask, nil
	}
	s.metrics.record(tool.Name, reply, time.Since(started))
	result := newResult(req, reply)
	if s.structured(tool) {
		result.Structured = tool.Structured(reply)
	}
	return result, nil
}

// run returns a tool's reply, or the question that the client must answer first.
func (s *Server) run(ctx context.Context, tool *tools.Tool, req *mcp.CallToolRequest) (tools.Reply, *callResult) {
	env := s.config.Env
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done():
		return tool.Refuse(env, ctx.Err()), nil
	}
	env.Progress = progressFor(ctx, req)
	approval := &approval{req: req, tickets: s.tickets, maxOutput: env.MaxOutput}
	return approval.around(ctx, func(ctx context.Context) tools.Reply { return tool.Call(ctx, env, req.Params.Arguments) },
		func(err error) tools.Reply { return tool.Refuse(env, err) })
}

func newResult(req *mcp.CallToolRequest, reply tools.Reply) *callResult {
	result := &callResult{Content: reply.Blocks(), IsError: reply.Code != ""}
	if isStateless(req) {
		result.Type = "complete"
	}
	return result
}

func isStateless(req *mcp.CallToolRequest) bool {
	return req.ProtocolVersion() >= firstStatelessRevision
}
