package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

// A client that goes away is no error of the server's. The calls here end while another's change is in the
// journal, which every call looks at first.
func TestCancelledCallsLeaveNothingInTheLog(t *testing.T) {
	tree := fixture.Tree{}
	for i := range 100 {
		tree[fmt.Sprint("f", i)] = "0\n"
	}
	command := process(t, "serve", "--http", "0", fixture.Dir(t, tree))
	command.Stderr = nil
	stderr, err := command.StderrPipe()
	fixture.Must(t, err)
	fixture.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it reports the kill
	})
	var announced string
	_, err = fmt.Fscanf(stderr, "Listening on %s\n", &announced)
	fixture.Must(t, err)
	endpoint, err := url.Parse(announced)
	fixture.Must(t, err)
	var log strings.Builder
	var logging, leaving sync.WaitGroup
	logging.Go(func() { _, _ = io.Copy(&log, stderr) }) // it ends with the process

	ctx, stop := context.WithCancel(t.Context())
	leaving.Go(func() {
		const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_file","arguments":{"path":"f0"}}}`
		for sent := 0; sent < 2000 && ctx.Err() == nil; sent++ {
			conn, err := net.Dial("tcp", endpoint.Host)
			if err != nil {
				t.Error(err)
				return
			}
			fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\nContent-Length: %d\r\n\r\n%s",
				endpoint.Host, len(body), body)
			_ = conn.(*net.TCPConn).CloseWrite() // to the server, the client has gone
			_, _ = io.Copy(io.Discard, conn)
			conn.Close()
		}
	})
	s := dial(t, sdkClient(mcp.ClientOptions{}), overHTTP(announced), statelessRevision)
	for round := range 3 {
		expectContains(t, s.call("replace_in_files", object{"pattern": fmt.Sprint(round), "replacement": fmt.Sprint(round + 1)}), "change: ")
	}
	stop()
	leaving.Wait()
	fixture.Must(t, command.Process.Kill())
	logging.Wait()
	if strings.Contains(log.String(), "ERROR") {
		t.Errorf("the log has:\n%.1000s", log.String())
	}
}
