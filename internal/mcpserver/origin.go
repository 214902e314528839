package mcpserver

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/hook"
	"github.com/filewright/filewright/internal/tools"
)

// newServerID returns 60 random bits, which people may have to read.
func newServerID() string { return strings.ToLower(rand.Text()[:12]) }

// withOrigin returns a context whose changes are recorded as this call's.
func (s *Server) withOrigin(ctx context.Context, tool *tools.Tool, req *mcp.CallToolRequest) context.Context {
	call := hook.ServerCall{Meta: req.Params.Meta, Arguments: req.Params.Arguments, Roots: s.config.Env.Workspace.Roots}
	if client := req.ClientInfo(); client != nil {
		call.ClientName = client.Name
	}
	hooks := s.config.Hooks
	if tool.Effect == tools.Reads {
		hooks = hook.State{} // no hook announces it, so it need not look
	}
	origin := hooks.Origin(call)
	origin.Server, origin.Tool = s.id, tool.Name
	return filewright.WithOrigin(ctx, origin)
}
