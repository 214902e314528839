// Package mcpserver offers the tools over the Model Context Protocol. It is the only package that
// knows the SDK, and it guards what the SDK leaves open.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools"
)

const (
	// MaxMessageBytes bounds one message from a client.
	MaxMessageBytes = 64 << 20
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
	// ClientRoots, if set, is called with the folders that the client names, before the first tool
	// runs and whenever they change. It may get an empty list.
	ClientRoots func(uris []string)
}

// Server is an MCP server.
type Server struct {
	config  Config
	sdk     *mcp.Server
	roots   clientRoots
	running chan struct{}
}

// New returns a server.
func New(config Config) *Server {
	s := &Server{config: config, running: make(chan struct{}, maxRunningCalls)}
	s.roots = clientRoots{apply: config.ClientRoots, log: config.Env.Log}
	s.sdk = mcp.NewServer(&mcp.Implementation{Name: "filewright", Version: config.Version}, &mcp.ServerOptions{
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		InitializedHandler:      func(_ context.Context, req *mcp.InitializedRequest) { s.roots.changed(req.Session) },
		RootsListChangedHandler: func(_ context.Context, req *mcp.RootsListChangedRequest) { s.roots.changed(req.Session) },
	})
	for _, tool := range config.Tools.Offered {
		s.sdk.AddTool(s.describe(tool), func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.call(ctx, tool, req), nil
		})
	}
	s.sdk.AddReceivingMiddleware(s.guard)
	return s
}

// ServeStdio serves one client until its input or ctx ends, and the calls under way have been answered.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.sdk.Run(context.WithoutCancel(ctx), &lineTransport{stop: ctx.Done(), in: in, out: out})
}

func (s *Server) describe(tool *tools.Tool) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema(),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: tool.Effect == tools.Reads, IdempotentHint: tool.Effect != tools.Alters,
			DestructiveHint: new(tool.Effect == tools.Alters), OpenWorldHint: new(false),
		},
	}
	if s.config.Structured {
		described.OutputSchema = tool.OutputSchema()
	}
	return described
}

// guard keeps a panic from ending the server, and explains a call of a tool that is not offered.
func (s *Server) guard(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.config.Env.Log.Error("a handler panicked", "method", method, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "io: Filewright failed on this request because of a bug."}
			}
		}()
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			if _, err := s.config.Tools.Find(call.Params.Name); fault.Is(err, fault.Denied) {
				return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: err.Error()}}}, nil
			} else if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
			}
		}
		return next(ctx, method, req)
	}
}

func (s *Server) call(ctx context.Context, tool *tools.Tool, req *mcp.CallToolRequest) *mcp.CallToolResult {
	if ask := s.roots.ensure(ctx, req); ask != nil {
		return ask
	}
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done():
		return s.result(tool, tool.Refuse(s.config.Env, ctx.Err()))
	}
	env := s.config.Env
	env.Progress = progressFor(ctx, req)
	approval := &approval{req: req, maxOutput: s.config.Env.MaxOutput}
	reply, ask := approval.around(ctx, func(ctx context.Context) tools.Reply { return tool.Call(ctx, env, req.Params.Arguments) },
		func(err error) tools.Reply { return tool.Refuse(s.config.Env, err) })
	if ask != nil {
		return ask
	}
	return s.result(tool, reply)
}

func (s *Server) result(tool *tools.Tool, reply tools.Reply) *mcp.CallToolResult {
	result := &mcp.CallToolResult{IsError: reply.Code != "", Content: []mcp.Content{&mcp.TextContent{Text: reply.Text}}}
	if reply.ImageType != "" {
		result.Content[0] = &mcp.ImageContent{Data: reply.Image, MIMEType: reply.ImageType}
	}
	if note := reply.Note(); note != "" {
		result.Content = append(result.Content, &mcp.TextContent{Text: note})
	}
	if s.config.Structured {
		if structured := tool.Structured(reply); structured != nil {
			result.StructuredContent = structured
		}
	}
	return result
}

func isStateless(req *mcp.CallToolRequest) bool {
	return req.ProtocolVersion() >= firstStatelessRevision
}
