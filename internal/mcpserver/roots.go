package mcpserver

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	rootsTimeout = 5 * time.Second
	// rootsLifetime is how long an answer holds in a revision that has no notice of changed roots.
	rootsLifetime = 10 * time.Second
	rootsInput    = "roots"
)

// clientRoots keeps the workspace in step with the folders that the client names.
type clientRoots struct {
	apply  func(uris []string) // nil if the client has no say
	absent func()              // may be nil
	log    *slog.Logger

	outdated atomic.Bool
	mu       sync.Mutex // held while the client is asked, so that calls wait for the answer
	answered time.Time
}

func offersRoots(capabilities *mcp.ClientCapabilities) bool {
	return capabilities != nil && capabilities.RootsV2 != nil
}

// changed handles a notification. The SDK runs no later call until it returns, and reads no answer either.
func (r *clientRoots) changed(session *mcp.ServerSession) {
	params := session.InitializeParams()
	switch offered := params != nil && offersRoots(params.Capabilities); {
	case offered && r.apply != nil:
		r.outdated.Store(true)
		go r.refresh(context.Background(), session)
	case !offered && r.absent != nil:
		r.absent()
	}
}

func (r *clientRoots) refresh(ctx context.Context, session *mcp.ServerSession) {
	r.mu.Lock()
	defer r.mu.Unlock()
	wasOutdated := r.outdated.Swap(false)
	if !wasOutdated {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsTimeout)
	defer cancel()
	result, err := session.ListRoots(ctx, nil)
	if err != nil {
		r.log.Warn("the client did not list its roots", "error", err)
		return
	}
	r.take(result)
}

func (r *clientRoots) take(result *mcp.ListRootsResult) {
	var uris []string
	for _, root := range result.Roots {
		if root != nil {
			uris = append(uris, root.URI)
		}
	}
	r.apply(uris)
	r.answered = time.Now()
}

// ensure makes the roots current before a call. It returns a result if the client must answer first.
func (r *clientRoots) ensure(ctx context.Context, req *mcp.CallToolRequest) *callResult {
	if r.apply == nil || !offersRoots(req.ClientCapabilities()) {
		return nil
	}
	if !isStateless(req) {
		r.refresh(ctx, req.Session)
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if result, ok := req.Params.InputResponses[rootsInput].(*mcp.ListRootsResult); ok && result != nil {
		r.take(result)
	}
	// A call that brings answers is not sent round again, or they would be lost.
	if len(req.Params.InputResponses) > 0 || time.Since(r.answered) < rootsLifetime {
		return nil
	}
	return askClient(rootsInput, &mcp.ListRootsParams{}, "")
}
