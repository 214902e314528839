package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
)

// TestMain lets the test binary play a language server: "fake MODE".
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "fake" {
		os.Exit(m.Run())
	}
	server := fakeServer{mode: os.Args[2], open: map[string]textDocument{}}
	server.record(fmt.Sprint("pid ", os.Getpid()))
	switch server.mode {
	case "garbage":
		fmt.Println("Welcome to \x1b[1mfake\x1b[0m!")
	case "huge":
		fmt.Print("Content-Length: 99999999999\r\n\r\n")
	case "crash":
		fmt.Fprintln(os.Stderr, "no licence")
		os.Exit(3)
	case "deaf":
	default:
		// The library's own framing is a second opinion on ours.
		stream := jsonrpc2.NewBufferedStream(stdio{}, jsonrpc2.VSCodeObjectCodec{})
		jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(server.handle))
	}
	time.Sleep(time.Minute) // not even the end of its input stops it
}

type stdio struct{}

func (stdio) Read(p []byte) (int, error)  { return os.Stdin.Read(p) }
func (stdio) Write(p []byte) (int, error) { return os.Stdout.Write(p) }
func (stdio) Close() error                { return nil }

func fake(mode string) ServerConfig {
	self, _ := os.Executable()
	return ServerConfig{Name: "fake", Command: []string{self, "fake", mode}, Extensions: []string{"fake"}}
}

// fakeServer knows a language in which "use:x" is an error unless an open document has "def:x".
// The words "crash" and "hang" make it do so.
type fakeServer struct {
	mode    string
	open    map[string]textDocument
	refused bool
}

func (s *fakeServer) record(line string) {
	log, _ := os.OpenFile("log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	fmt.Fprintln(log, line)
	_ = log.Close()
}

func (s *fakeServer) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var params struct {
		documentParams
		Events []fileEvent `json:"changes"`
	}
	if request.Params != nil {
		_ = json.Unmarshal(*request.Params, &params)
	}
	doc := params.Document
	switch request.Method {
	case "initialize":
		if s.mode == "pull" {
			return json.RawMessage(`{"capabilities": {"diagnosticProvider": {"identifier": "id"}, "textDocumentSync": 1}}`), nil
		}
		if s.mode == "registers" {
			return json.RawMessage(`{"capabilities": {"diagnosticProvider": {"identifier": "id"}, "renameProvider": {}}}`), nil
		}
		return json.RawMessage(`{"capabilities": {"textDocumentSync": {"change": 1, "save": true}}}`), nil
	case "textDocument/rename":
		// The test leaves the answer in a file, with ROOT for the root's URI.
		answer, _ := os.ReadFile("answer")
		dir, _ := os.Getwd()
		return json.RawMessage(strings.ReplaceAll(string(answer), "ROOT", uriOf(dir))), nil
	case "initialized":
		if s.mode == "registers" {
			s.register(ctx, conn)
		}
		go s.makeRequests(ctx, conn)
	case "textDocument/didChange":
		doc.Text = &params.Changes[0].Text
		fallthrough
	case "textDocument/didOpen":
		if strings.Contains(*doc.Text, "crash") {
			os.Exit(2)
		}
		if strings.Contains(*doc.Text, "hang") {
			time.Sleep(time.Minute)
		}
		s.open[doc.URI] = doc
		s.publish(ctx, conn, doc)
	case "textDocument/didClose":
		delete(s.open, doc.URI)
	case "textDocument/diagnostic":
		if s.mode == "registers" && params.Identifier != "id" {
			return s.wordAsError(s.open[doc.URI], params.Identifier), nil
		}
		s.refused = !s.refused
		if s.refused || params.Identifier != "id" {
			return nil, &jsonrpc2.Error{Code: codeServerCancelled}
		}
		return map[string]any{"kind": "full", "items": s.errors(s.open[doc.URI])}, nil
	case "workspace/didChangeWatchedFiles":
		for _, event := range params.Events {
			s.record(fmt.Sprint("event ", filepath.Base(event.URI), " ", event.Type))
		}
	case "textDocument/didSave", "shutdown":
		s.record(request.Method)
	case "exit":
		os.Exit(0)
	default:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound}
	}
	return nil, nil
}

// register adds providers and watchers, and takes one of each back.
func (s *fakeServer) register(ctx context.Context, conn *jsonrpc2.Conn) {
	dir, _ := os.Getwd()
	_, _ = conn.DispatchCall(ctx, "client/registerCapability", json.RawMessage(`{"registrations": [
		{"id": "1", "method": "textDocument/diagnostic", "registerOptions": {"identifier": "first", "documentSelector": [{"pattern": "**/*.fake"}]}},
		{"id": "2", "method": "textDocument/diagnostic", "registerOptions": {"identifier": "second", "documentSelector": null}},
		{"id": "3", "method": "textDocument/diagnostic", "registerOptions": {"identifier": "foreign", "documentSelector": [{"language": "go"}]}},
		{"id": "4", "method": "textDocument/diagnostic", "registerOptions": {"identifier": "withdrawn"}},
		{"id": "5", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": [
			{"globPattern": "**/*.{cfg,ini}"}, {"globPattern": "**/*.lock", "kind": 4},
			{"globPattern": {"baseUri": "`+uriOf(dir)+`/sub", "pattern": "*.txt"}},
			{"globPattern": {"baseUri": {"uri": "`+uriOf(dir)+`", "name": "w"}, "pattern": "top.*"}}]}},
		{"id": "6", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": [{"globPattern": "**"}]}}]}`))
	_, _ = conn.DispatchCall(ctx, "client/unregisterCapability", json.RawMessage(`{"unregisterations": [
		{"id": "4", "method": "textDocument/diagnostic"}, {"id": "6", "method": "workspace/didChangeWatchedFiles"}]}`))
}

// wordAsError reports each line that is just the given word.
func (s *fakeServer) wordAsError(doc textDocument, word string) map[string]any {
	items := []map[string]any{}
	for number, line := range strings.Split(*doc.Text, "\n") {
		if line == word {
			items = append(items, map[string]any{"message": word, "range": map[string]any{"start": position{Line: number}}})
		}
	}
	return map[string]any{"kind": "full", "items": items}
}

func (s *fakeServer) makeRequests(ctx context.Context, conn *jsonrpc2.Conn) {
	for _, method := range []string{"workspace/applyEdit", "workspace/configuration", "window/showDocument"} {
		var result json.RawMessage
		err := conn.Call(ctx, method, json.RawMessage(`{"items": [{}, {}], "edit": {}}`), &result)
		s.record(fmt.Sprint(method, " ", string(result), " ", err))
	}
}

func (s *fakeServer) publish(ctx context.Context, conn *jsonrpc2.Conn, doc textDocument) {
	send := func(uri string, version any, items []map[string]any) {
		_ = conn.Notify(ctx, "textDocument/publishDiagnostics", map[string]any{"uri": uri, "version": version, "diagnostics": items})
	}
	items := s.errors(doc)
	switch s.mode {
	case "push":
		// Work goes on after the messages are read, and an answer about an older text comes last.
		token := fmt.Sprint(doc.Version)
		_ = conn.Notify(ctx, "$/progress", map[string]any{"token": token, "value": map[string]string{"kind": "begin"}})
		time.AfterFunc(20*time.Millisecond, func() {
			send(strings.ReplaceAll(doc.URI, "+", "%2B"), doc.Version, items)
			if doc.Version > 1 {
				send(doc.URI, doc.Version-1, []map[string]any{{"message": "stale"}})
			}
			_ = conn.Notify(ctx, "$/progress", map[string]any{"token": token, "value": map[string]string{"kind": "end"}})
		})
	case "pull":
		// Like pyright, it reports work that it will not do until it is asked.
		_ = conn.Notify(ctx, "$/progress", map[string]any{"token": 1, "value": map[string]string{"kind": "begin"}})
	case "unversioned":
		send(doc.URI, nil, items)
	case "nosy":
		send(doc.URI, doc.Version, nil)
		dir, _ := os.Getwd()
		for _, name := range []string{"other.txt", "secret.txt", "link.txt", "../outside.txt", "absent.txt", "."} {
			send(uriOf(filepath.Join(dir, name)), nil, items)
		}
		send("untitled:a", nil, items)
	}
}

func (s *fakeServer) errors(doc textDocument) []map[string]any {
	var known []string
	for _, other := range s.open {
		known = append(known, strings.Fields(*other.Text)...)
	}
	items := []map[string]any{{"message": "a warning about " + *doc.Text, "severity": 2}}
	for number, line := range strings.Split(*doc.Text, "\n") {
		if before, name, found := strings.Cut(line, "use:"); found && !slices.Contains(known, "def:"+strings.TrimSpace(name)) {
			start := map[string]int{"line": number, "character": len(utf16.Encode([]rune(before)))}
			items = append(items, map[string]any{"message": "undefined:\n\x1b" + name, "range": map[string]any{"start": start}})
		}
	}
	return items
}
