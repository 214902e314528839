package mcpserver

import (
	"context"
	"fmt"
	"log/slog"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/profiles"
)

// gated is a server whose changes wait at a gate, so that a test can hold a call under way.
type gated struct {
	*Server
	dir string
	// arrived gets the context of each change, which then waits for a value from proceed, or for its end.
	arrived chan context.Context
	proceed chan func()
}

func newGated(t testing.TB, tree fixture.Tree) *gated {
	g := &gated{dir: fixture.Dir(t, tree), arrived: make(chan context.Context, 16), proceed: make(chan func(), 16)}
	w, err := filewright.Open([]string{g.dir}, filewright.Options{StateDir: fixture.Dir(t, nil), Confirm: func(ctx context.Context, _ *filewright.Change) error {
		g.arrived <- ctx
		select {
		case step := <-g.proceed:
			step()
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}})
	fixture.Must(t, err)
	t.Cleanup(func() { w.Close() })
	set, err := tools.Choose(profiles.Native(profiles.Full), tools.Choice{Enable: []string{"all"}})
	fixture.Must(t, err)
	g.Server = New(Config{Version: "test", Tools: set, Env: tools.Env{Workspace: w, MaxOutput: tools.DefaultMaxOutput, MaxWhole: 1 << 30, Log: slog.New(slog.DiscardHandler)}})
	return g
}

func (g *gated) open() { g.proceed <- func() {} }

func callLine(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, args)
}

func writeLine(id int) string {
	return callLine(id, "write_file", fmt.Sprintf(`{"path":"new%d","content":"x"}`, id))
}
