package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/text"
)

// progressInterval is the least time between two notifications for one call.
const progressInterval = 100 * time.Millisecond

// progressFor returns the tools.Env.Progress of a call, or nil if its client asked for none.
func progressFor(ctx context.Context, req *mcp.CallToolRequest) func(files int) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var (
		mu       sync.Mutex
		reported int
		last     time.Time
	)
	return func(files int) {
		if !mu.TryLock() {
			return // a slow client holds up one worker at most
		}
		defer mu.Unlock()
		if ctx.Err() != nil { // nothing more is sent about a cancelled call
			return
		}
		if files <= reported || time.Since(last) < progressInterval { // the protocol wants each figure larger
			return
		}
		reported, last = files, time.Now()
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(files), Message: text.Count(files, "file")}
		_ = req.Session.NotifyProgress(ctx, params) // the reply matters, and will meet the same failure
	}
}
