//go:build !linux || portable

package watch

import "github.com/filewright/filewright/internal/workspace"

// Server does nothing on this system.
type Server struct{}

// Start returns a server that nobody can reach.
func Start(Address, *workspace.Root) *Server { return &Server{} }

// Close has nothing to stop.
func (*Server) Close() {}

// Ask always fails with ErrNoServer.
func (Address) Ask(Mark, []string) (News, error) { return News{}, ErrNoServer }
