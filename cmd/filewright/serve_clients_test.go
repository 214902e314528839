package main

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

// The newest revision with a handshake, and the first without.
const (
	handshakeRevision = "2025-11-25"
	statelessRevision = "2026-07-28"
)

// session is a connection through the SDK's client.
type session struct {
	*mcp.ClientSession
	t *testing.T
}

// sdkClient offers roots only if it is given some.
func sdkClient(options mcp.ClientOptions, roots ...string) *mcp.Client {
	if roots == nil {
		options.Capabilities = &mcp.ClientCapabilities{}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &options)
	for _, dir := range roots {
		client.AddRoots(&mcp.Root{URI: rootURI(dir)})
	}
	return client
}

func rootURI(dir string) string {
	return "file:///" + strings.ReplaceAll(strings.TrimPrefix(filepath.ToSlash(dir), "/"), " ", "%20")
}

func dial(t *testing.T, client *mcp.Client, transport mcp.Transport, revision string) *session {
	t.Helper()
	connection, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	fixture.Must(t, err)
	t.Cleanup(func() { connection.Close() })
	if got := connection.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("asked for revision %s, got %s", revision, got)
	}
	return &session{connection, t}
}

// call returns the text blocks, or the protocol error.
func (s *session) call(tool string, args object) string {
	result, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return "protocol error: " + err.Error()
	}
	var blocks []string
	for _, content := range result.Content {
		blocks = append(blocks, content.(*mcp.TextContent).Text)
	}
	return strings.Join(blocks, "\n")
}

// expectRoots wants exactly these roots. The server must offer list_allowed_directories.
func (s *session) expectRoots(want ...string) {
	s.t.Helper()
	if got := s.call("list_allowed_directories", nil); got != "Allowed directories:\n"+strings.Join(want, "\n") {
		s.t.Errorf("got %q, want %q", got, want)
	}
}

// listening starts a server that was told to listen on port 0 of loopback, and returns its URL.
func listening(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	command.Stderr = nil
	stderr, err := command.StderrPipe()
	fixture.Must(t, err)
	fixture.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it reports the kill
	})
	return announcedURL(t, stderr)
}

func announcedURL(t *testing.T, stderr io.Reader) string {
	t.Helper()
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	url, _ := strings.CutPrefix(strings.TrimSpace(line), "Listening on ")
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("the server said %q", line)
	}
	go io.Copy(io.Discard, stderr) //nolint:errcheck // it ends with the process
	return url
}

func serveHTTP(t *testing.T, args ...string) string {
	t.Helper()
	return listening(t, process(t, slices.Concat([]string{"serve", "--http", "0"}, args)...))
}

func overHTTP(url string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: &http.Transport{}}}
}

func overStdio(t *testing.T, args ...string) mcp.Transport {
	return &mcp.CommandTransport{Command: process(t, append([]string{"serve"}, args...)...)}
}
