package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/filewright/filewright/internal/child"
)

// exitGrace is how long a server may take to leave by itself before it is killed.
const exitGrace = 500 * time.Millisecond

// client is the connection to one server process, and what that has said so far.
type client struct {
	process *child.Process
	stream  *stream
	conn    *jsonrpc2.Conn
	folders []workspaceFolder
	// listedFiles is the profile's.
	listedFiles string
	// ready is closed when the handshake has ended. The three fields below are set before that.
	ready   chan struct{}
	renames bool
	save    *saveOptions
	refusal error
	// messages counts what has been received, and requests what has been sent by call.
	messages, requests atomic.Int64
	// refreshes counts how often the server has said that its earlier answers are out of date.
	refreshes atomic.Int64
	// news gets a value when the fields below change.
	news chan struct{}

	mu       sync.Mutex
	lastNews time.Time
	pushed   map[string]push // by path
	// versioned is set once a push has had a version.
	versioned bool
	// working holds the tokens of the progress reports that have not ended.
	working map[string]bool
	// providers are the kinds of diagnostics that the server gives on request, by the id of their registration.
	providers map[string]diagnosticOptions
	// watchers are the files whose changes the server wants to hear of, likewise.
	watchers map[string][]watcher
	// listed is set once the server has logged a message with listedFiles in it.
	listed bool
}

// push is the latest textDocument/publishDiagnostics for a file.
type push struct {
	errors []diagnostic
	// version is 0 if none was given.
	version int
	at      time.Time
}

// startClient starts a server. The handshake goes on in the background, past any one call's deadline.
func startClient(server profile, roots []string, root string) (*client, error) {
	process, err := child.Start(child.Command{Roots: roots, Args: server.Command, Dir: root})
	if err != nil {
		return nil, err
	}
	c := &client{
		process: process,
		stream:  newStream(process.Stdout, process.Stdin),
		folders: []workspaceFolder{{uriOf(root), filepath.Base(root)}},
		ready:   make(chan struct{}),
		news:    make(chan struct{}, 1),
		pushed:  map[string]push{},
		working: map[string]bool{},

		listedFiles: server.listedFiles,
		providers:   map[string]diagnosticOptions{},
		watchers:    map[string][]watcher{},
	}
	c.conn = jsonrpc2.NewConn(context.Background(), c.stream, jsonrpc2.HandlerWithError(c.handle).SuppressErrClosed(),
		jsonrpc2.SetLogger(log.New(io.Discard, "", 0)),
		jsonrpc2.OnRecv(func(*jsonrpc2.Request, *jsonrpc2.Response) { c.messages.Add(1) }))
	go c.initialize(server.options)
	go func() {
		select {
		case <-c.conn.DisconnectNotify():
		case <-process.Done():
		}
		c.reap()
	}()
	return c, nil
}

func (c *client) initialize(options string) {
	defer close(c.ready)
	var result initializeResult
	err := c.conn.Call(context.Background(), "initialize", initializeParams{
		ProcessID:    os.Getpid(),
		ClientInfo:   map[string]string{"name": "filewright"},
		RootURI:      c.folders[0].URI,
		Folders:      c.folders,
		Capabilities: json.RawMessage(clientCapabilities),
		Options:      json.RawMessage(options),
	}, &result)
	if err != nil {
		if !errors.Is(err, jsonrpc2.ErrClosed) {
			c.refusal = fmt.Errorf("it would not start: %w", err)
		}
		_ = c.conn.Close() // may be closed already
		return
	}
	var syncs struct{ Save json.RawMessage }
	_ = json.Unmarshal(result.Capabilities.TextDocumentSync, &syncs) // a number asks for no saves
	if isOffered(syncs.Save) {
		c.save = &saveOptions{}
		_ = json.Unmarshal(syncs.Save, c.save) // "true" has no options
	}
	c.renames = isOffered(result.Capabilities.RenameProvider)
	if provider := result.Capabilities.DiagnosticProvider; provider != nil {
		c.update(func() { c.providers[provider.ID] = *provider })
	}
	c.notify("initialized", struct{}{})
}

// notify never blocks. If it cannot send, the connection ends, and whoever waits on it finds out.
func (c *client) notify(method string, params any) {
	if c.conn.Notify(context.Background(), method, params) != nil {
		_ = c.conn.Close() // may be closed already
	}
}

// call sends a request, and withdraws it if ctx ends first.
func (c *client) call(ctx context.Context, method string, params, result any) error {
	id := jsonrpc2.ID{Str: fmt.Sprint("call-", c.requests.Add(1)), IsString: true}
	err := c.conn.Call(ctx, method, params, result, jsonrpc2.PickID(id))
	if err != nil && ctx.Err() != nil {
		c.notify("$/cancelRequest", map[string]string{"id": id.Str})
	}
	return err
}

// handle answers a request or takes a notification. It runs on the reading goroutine, in order.
func (c *client) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var params struct {
		publishParams
		Token         json.RawMessage
		Value         struct{ Kind string }
		Quiescent     bool
		Items         []struct{}
		Message       string
		Registrations []registration
		// The protocol misspells this name, and keeps it so.
		Unregistrations []registration `json:"unregisterations"`
	}
	if request.Params != nil {
		_ = json.Unmarshal(*request.Params, &params) // fields of another shape are left empty
	}
	switch request.Method {
	case "textDocument/publishDiagnostics":
		c.update(func() { c.takePush(params.publishParams) })
	case "$/progress":
		if kind := params.Value.Kind; kind == "begin" || kind == "end" {
			c.setWorking(string(params.Token), kind == "begin")
		}
	case "experimental/serverStatus":
		c.setWorking(request.Method, !params.Quiescent)
	case "client/registerCapability":
		c.update(func() { c.register(params.Registrations) })
	case "client/unregisterCapability":
		c.update(func() { c.unregister(params.Unregistrations) })
	case "window/logMessage":
		if c.listedFiles != "" && strings.Contains(params.Message, c.listedFiles) {
			c.update(func() { c.listed = true })
		}
	case "workspace/diagnostic/refresh":
		c.refreshes.Add(1)
	case "workspace/configuration":
		return make([]*struct{}, len(params.Items)), nil // null asks for the defaults
	case "workspace/workspaceFolders":
		return c.folders, nil
	case "workspace/applyEdit":
		return json.RawMessage(`{"applied": false, "failureReason": "this client applies no edits"}`), nil
	case "window/workDoneProgress/create", "window/showMessageRequest":
	default:
		if !request.Notif {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "not supported"}
		}
	}
	return nil, nil
}

func (c *client) takePush(params publishParams) {
	path, latest := pathOf(params.URI), push{errors: errorsOnly(params.Diagnostics), at: time.Now()}
	if params.Version != nil && *params.Version > 0 {
		latest.version, c.versioned = *params.Version, true
	}
	if latest.version == 0 || latest.version >= c.pushed[path].version {
		c.pushed[path] = latest
	}
}

func (c *client) setWorking(token string, working bool) {
	c.update(func() {
		delete(c.working, token)
		if working {
			c.working[token] = true
		}
	})
}

func (c *client) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.lastNews = time.Now()
	select {
	case c.news <- struct{}{}:
	default:
	}
}

func (c *client) ended() bool {
	select {
	case <-c.conn.DisconnectNotify():
		return true
	default:
		return false
	}
}

// failure says why the connection ended.
func (c *client) failure() error {
	<-c.ready
	if err := cmp.Or(c.refusal, c.stream.failure()); err != nil {
		return err
	}
	if err := c.process.Err(); err != nil {
		return fmt.Errorf("it stopped with %w", err)
	}
	return errors.New("it stopped")
}

// reap gives the process a moment to end, and then sees to it.
func (c *client) reap() {
	select {
	case <-c.process.Done():
	case <-time.After(exitGrace):
	}
	c.process.Kill()
}

// shutdown stops the server, politely if it listens.
func (c *client) shutdown() {
	defer c.process.Kill()
	select {
	case <-c.ready:
	default:
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	if c.conn.Call(ctx, "shutdown", nil, nil) == nil {
		c.notify("exit", nil)
		c.reap()
	}
}
