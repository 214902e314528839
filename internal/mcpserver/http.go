package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/access"
	"github.com/filewright/filewright/internal/text"
)

// httpLimits bound what clients can take from an HTTP server. docs/http.md states them.
type httpLimits struct {
	// body bounds one request, and bodies all that are under way.
	body, bodies int64
	requests     int
	// A client has headerTime for its headers, requestTime for all of its request, and writeTime for each
	// writePiece of the answer.
	headerTime, requestTime, writeTime, idleTime time.Duration
	// grace is how long calls may go on once the server is told to stop.
	grace time.Duration
}

const (
	maxHeaderBytes = 64 << 10
	writePiece     = 64 << 10
)

func defaultLimits() httpLimits {
	return httpLimits{
		body: MaxMessageBytes, bodies: 4 * MaxMessageBytes, requests: maxRunningCalls,
		headerTime: 10 * time.Second, requestTime: time.Minute, writeTime: 30 * time.Second, idleTime: 2 * time.Minute, grace: 25 * time.Second,
	}
}

// ServeStreamable serves /mcp, /metrics and /healthz until ctx ends and the calls under way have too.
// It keeps nothing of a client between requests.
func (s *Server) ServeStreamable(ctx context.Context, listener net.Listener, policy *access.Policy) error {
	return s.serveStreamable(ctx, listener, policy, defaultLimits())
}

func (s *Server) serveStreamable(ctx context.Context, listener net.Listener, policy *access.Policy, limits httpLimits) error {
	endpoint := &endpoint{server: s, limits: limits, places: make(chan struct{}, limits.requests), plain: s.sdkHandler(true), streamed: s.sdkHandler(false)}
	routes := http.NewServeMux()
	routes.Handle("/mcp", endpoint)
	routes.Handle("/mcp/{$}", endpoint)
	return s.serve(ctx, listener, policy, routes, limits)
}

// ServeMetrics serves /metrics and /healthz until ctx ends.
func (s *Server) ServeMetrics(ctx context.Context, listener net.Listener, policy *access.Policy) error {
	limits := defaultLimits()
	limits.grace = time.Second
	return s.serve(ctx, listener, policy, http.NewServeMux(), limits)
}

func (s *Server) serve(ctx context.Context, listener net.Listener, policy *access.Policy, routes *http.ServeMux, limits httpLimits) error {
	routes.HandleFunc("GET /metrics", s.serveMetrics)
	guarded := s.guarded(policy, routes)
	var handling sync.RWMutex // each request holds it for reading
	server := &http.Server{
		ReadHeaderTimeout: limits.headerTime, ReadTimeout: limits.requestTime, IdleTimeout: limits.idleTime, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(s.config.Env.Log.Handler(), slog.LevelWarn),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handling.RLock()
			defer handling.RUnlock()
			w = &impatientWriter{w, limits.writeTime}
			if r.URL.Path == "/healthz" { // probes know no token and no name, and learn nothing
				fmt.Fprintln(w, "ok")
				return
			}
			guarded.ServeHTTP(w, r)
		}),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), limits.grace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		server.Close() // this cancels the calls that are left; a change that is being committed still ends
	}
	handling.Lock()
	defer handling.Unlock()
	return err
}

// impatientWriter gives up on a client that stops reading. Time between writes does not count.
type impatientWriter struct {
	http.ResponseWriter
	patience time.Duration
}

func (w *impatientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *impatientWriter) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, writePiece) {
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.patience)) // if the connection is gone, so says the write
		n, err := w.ResponseWriter.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// refuse answers with a JSON-RPC error, which is what clients can show.
func (s *Server) refuse(w http.ResponseWriter, status int, format string, args ...any) {
	s.metrics.refused(status)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Connection", "close") // or the answer would wait for the rest of the body
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s\n", refusal(nil, jsonrpc.CodeInvalidRequest, format, args...))
}

// sdkHandler leaves Host and the body's size to our own guards.
func (s *Server) sdkHandler(plainJSON bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.sdk },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: plainJSON, DisableLocalhostProtection: true, MaxRequestBodyBytes: -1})
}

// endpoint is /mcp.
type endpoint struct {
	server *Server
	limits httpLimits
	// plain answers with JSON, and streamed with events, which alone can carry progress.
	plain, streamed http.Handler
	places          chan struct{}
	held            atomic.Int64 // bytes of bodies
}

var errBusy = errors.New("the server is at a limit")

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body bytes.Buffer
	err := errBusy
	select {
	case e.places <- struct{}{}:
		defer func() {
			e.held.Add(-int64(body.Len()))
			<-e.places
		}()
		err = e.readBody(r, &body)
	default:
	}
	_, oversized := errors.AsType[*http.MaxBytesError](err)
	switch {
	case oversized:
		e.server.refuse(w, http.StatusRequestEntityTooLarge, oversizedMessage, text.Size(e.limits.body))
	case errors.Is(err, errBusy):
		w.Header().Set("Retry-After", "1")
		e.server.refuse(w, http.StatusServiceUnavailable, "busy: the server has as many requests under way as it takes, and did nothing with this one. Send it again in a second.")
	case errors.Is(err, os.ErrDeadlineExceeded):
		e.server.refuse(w, http.StatusRequestTimeout, "io: the request did not arrive within %v. Send it again, or in parts.", e.limits.requestTime)
	case err != nil:
		e.server.refuse(w, http.StatusBadRequest, "io: the request's body broke off. Send it again.")
	case bytes.HasPrefix(bytes.TrimSpace(body.Bytes()), []byte("[")) && splitBatch(body.Bytes()) == nil:
		e.server.refuse(w, http.StatusBadRequest, badBatchMessage, maxRunningCalls)
	default:
		handler := e.plain
		if bytes.Contains(body.Bytes(), []byte(`"progressToken"`)) {
			handler = e.streamed
		}
		r = r.WithContext(context.WithValue(r.Context(), requestKey{}, r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body.Bytes()))
		handler.ServeHTTP(&jsonErrors{ResponseWriter: w, request: body.Bytes()}, r)
	}
}

// readBody counts each byte as it arrives, so a client holds no more of the budget than it has sent.
func (e *endpoint) readBody(r *http.Request, body *bytes.Buffer) error {
	const step = 64 << 10
	for max(r.ContentLength, int64(body.Len())) <= e.limits.body {
		n, err := io.CopyN(body, r.Body, step)
		held := e.held.Add(n)
		switch {
		case int64(body.Len()) > e.limits.body:
		case held > e.limits.bodies:
			return errBusy
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
	return &http.MaxBytesError{Limit: e.limits.body}
}

// requestKey finds the context of the HTTP request that brought a call. The SDK keeps a context's values
// and drops its end.
type requestKey struct{}

func overHTTP(ctx context.Context) bool { return ctx.Value(requestKey{}) != nil }

// whileClientWaits returns a context that also ends when an HTTP client goes: with no session, the reply
// could never reach it.
func whileClientWaits(ctx context.Context) (context.Context, func()) {
	request, ok := ctx.Value(requestKey{}).(context.Context)
	if !ok {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(request, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
