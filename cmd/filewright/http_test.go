package main

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/mcpserver"
)

// fetch returns the status and the body. Further headers are given as name and value.
func fetch(t *testing.T, method, url, token, body string, headers ...string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	fixture.Must(t, err)
	req.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}).RoundTrip(req)
	fixture.Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	fixture.Must(t, err)
	return response.Status + "\n" + string(content)
}

func TestHTTPSpeaksEveryRevisionAndKeepsNoClientState(t *testing.T) {
	dir, elsewhere := fixture.Dir(t, nil), fixture.Dir(t, nil)
	command := process(t, "serve", "--http", "0", "--enable", "list_allowed_directories")
	command.Dir = dir
	url := listening(t, command)
	for _, revision := range mcp.SupportedProtocolVersions() {
		fixture.Tree{"f": "read"}.Write(t, dir)
		s := dial(t, sdkClient(mcp.ClientOptions{}, elsewhere), overHTTP(url), revision)
		if list, err := s.ListTools(t.Context(), nil); err != nil || len(list.Tools) < 10 || s.ID() != "" {
			t.Fatalf("%s: session %q, %v, %v", revision, s.ID(), list, err)
		}
		s.expectRoots(dir)
		expectContains(t, s.call("read_file", object{"path": "f"}), "1\tread")
		fixture.Tree{"f": "changed since"}.Write(t, dir)
		written := s.call("write_file", object{"path": "f", "content": revision})
		expectContains(t, written, "Overwrote f")
		expectContains(t, s.call("undo", nil), "invalid_argument: id is missing")
		expectContains(t, s.call("undo", object{"id": changeIn(written)}), "Undid")
		fixture.Expect(t, dir, fixture.Tree{"f": "changed since"})
	}
	if runtime.GOOS != "windows" {
		fixture.Must(t, command.Process.Signal(syscall.SIGTERM))
		fixture.Must(t, command.Wait())
	}
}

func changeIn(reply string) string {
	return strings.TrimPrefix(regexp.MustCompile(`change: \S+`).FindString(reply), "change: ")
}

func TestHTTPRefusals(t *testing.T) {
	dir := fixture.Dir(t, nil)
	command := process(t, "serve", "--http", "0", "--http-origin", "https://app.example", dir)
	command.Env = append(command.Env, tokenVariable+"=right")
	url := listening(t, command)
	const write = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"write_file","arguments":{"path":"f","content":"x"}}}`
	expectContains(t, fetch(t, "POST", url, "wrong", write), "401 ")
	expectContains(t, fetch(t, "POST", url, "right", write, "Origin", "https://foreign.example"), "403 ")
	expectContains(t, fetch(t, "POST", url, "right", write+strings.Repeat(" ", mcpserver.MaxMessageBytes), "Expect", "100-continue"), "413 ")
	fixture.Expect(t, dir, nil)
	expectContains(t, fetch(t, "POST", url, "right", write, "Origin", "https://app.example"), "200 ", "Created f")
}

func TestFiftyClientsThroughTwoReplicasLoseNothing(t *testing.T) {
	const clients, rounds = 50, 3
	before, after := "", ""
	for client := range clients {
		before += fmt.Sprintf("client %d: 0\n", client)
		after += fmt.Sprintf("client %d: %d\n", client, rounds)
	}
	dir, state := fixture.Dir(t, fixture.Tree{"a": before, "sub/b": before}), fixture.Dir(t, nil)
	replicas := []string{serveHTTP(t, "--state-dir", state, dir), serveHTTP(t, "--state-dir", state, dir)}
	var all sync.WaitGroup
	for client := range clients {
		revision := []string{handshakeRevision, statelessRevision}[client/2%2]
		sessions := []*session{dial(t, sdkClient(mcp.ClientOptions{}), overHTTP(replicas[0]), revision), dial(t, sdkClient(mcp.ClientOptions{}), overHTTP(replicas[1]), revision)}
		all.Go(func() {
			for round := range rounds {
				old, next := fmt.Sprintf("client %d: %d\n", client, round), fmt.Sprintf("client %d: %d\n", client, round+1)
				edits := []object{{"filepath": "a", "old": old, "new": next}, {"filepath": "sub/b", "old": old, "new": next}}
				if client%3 == 0 {
					slices.Reverse(edits)
				}
				expectContains(t, sessions[(client+round)%2].call("multiedit", object{"edits": edits}), `"success":true`)
			}
		})
	}
	all.Wait()
	fixture.Expect(t, dir, fixture.Tree{"a": after, "sub/b": after})

	one, other := dial(t, sdkClient(mcp.ClientOptions{}), overHTTP(replicas[0]), statelessRevision), dial(t, sdkClient(mcp.ClientOptions{}), overHTTP(replicas[1]), handshakeRevision)
	if got := strings.Count(one.call("history", object{"maxResults": 1000}), "M sub/b"); got != clients*rounds {
		t.Errorf("the history has %d changes", got)
	}
	expectContains(t, other.call("undo", object{"id": changeIn(one.call("delete_file", object{"path": "a"}))}), "Undid")
	fixture.Expect(t, dir, fixture.Tree{"a": after, "sub/b": after})
}
