package mcpserver

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/filewright/filewright/internal/access"
	"github.com/filewright/filewright/internal/fixture"
)

const (
	testToken = "open sesame"
	ping      = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
)

// site is a server on loopback.
type site struct {
	*gated
	t       *testing.T
	address string
	stop    context.CancelFunc
	ended   chan error
}

func startSite(t *testing.T, tree fixture.Tree, adjust func(*httpLimits)) *site {
	policy, err := access.New("0", testToken, []string{"https://App.example"})
	fixture.Must(t, err)
	listener, err := policy.Listen()
	fixture.Must(t, err)
	limits := defaultLimits()
	if adjust != nil {
		adjust(&limits)
	}
	ctx, stop := context.WithCancel(t.Context())
	s := &site{newGated(t, tree), t, listener.Addr().String(), stop, make(chan error, 1)}
	go func() { s.ended <- s.serveStreamable(ctx, listener, policy, limits) }()
	return s
}

// do sends a good request, but for the headers given as name and value. It returns the status, headers and body as text.
func (s *site) do(ctx context.Context, method, path string, body io.Reader, headers ...string) string {
	req, _ := http.NewRequestWithContext(ctx, method, "http://"+s.address+path, body)
	req.Header = http.Header{"Authorization": {"bearer " + testToken}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("status %d %v\n%s", response.StatusCode, response.Header, content)
}

func (s *site) post(body string, headers ...string) string {
	return s.do(s.t.Context(), "POST", "/mcp", strings.NewReader(body), headers...)
}

// hold starts a change and returns once it is under way.
func (s *site) hold(ctx context.Context, body string, headers ...string) (call context.Context, answer chan string) {
	answer = make(chan string, 1)
	go func() { answer <- s.do(ctx, "POST", "/mcp", strings.NewReader(body), headers...) }()
	return receive(s.t, s.arrived), answer
}

// dial sends the start of a request that announces a body of the given size.
func (s *site) dial(size int, rest string) net.Conn {
	conn, err := net.Dial("tcp", s.address)
	fixture.Must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	fixture.Must(s.t, conn.SetDeadline(time.Now().Add(time.Minute)))
	fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nAccept: */*\r\nContent-Length: %d\r\n%s", testToken, size, rest)
	return conn
}

func readAll(t *testing.T, conn net.Conn) string {
	data, err := io.ReadAll(conn)
	fixture.Must(t, err)
	return string(data)
}

func TestTokenHostAndOrigin(t *testing.T) {
	s := startSite(t, nil, nil)
	_, port, _ := net.SplitHostPort(s.address)
	for _, c := range [][3]string{
		{"Authorization", "", "status 401"}, {"Authorization", "Bearer open", "status 401"}, {"Authorization", "Basic " + testToken, "status 401"},
		{"Host", "foreign.example:" + port, "status 403"}, {"Host", "localhost.foreign.example", "status 403"}, {"Host", "192.0.2.1", "status 403"},
		{"Origin", "https://foreign.example", "status 403"}, {"Origin", "null", "status 403"}, {"Origin", "http://localhost:1", "status 403"}, {"Origin", "http://app.example", "status 403"},
	} {
		expectParts(t, s.post(writeLine(1), c[0], c[1]), c[2], "denied: ")
		expectParts(t, s.do(t.Context(), "GET", "/metrics", nil, c[0], c[1]), c[2])
		expectParts(t, s.do(t.Context(), "GET", "/healthz", nil, c[0], c[1]), "status 200", "ok")
	}
	fixture.Expect(t, s.dir, nil)
	for _, c := range [][2]string{{"Host", "app.example"}, {"Host", "[::1]:" + port}, {"Origin", "http://localhost:" + port}, {"Origin", "https://app.example:443"}} {
		expectParts(t, s.post(ping, c[0], c[1]), "status 200", "application/json", `"result":{}`)
	}
	expectParts(t, s.do(t.Context(), "OPTIONS", "/mcp", nil, "Authorization", "", "Origin", "https://app.example", "Access-Control-Request-Headers", "authorization"),
		"status 204", "Access-Control-Allow-Origin:[https://app.example]", "Access-Control-Allow-Headers:[authorization]")
	expectParts(t, s.do(t.Context(), "GET", "/mcp", nil), "status 405")
	expectParts(t, s.post("{"), "status 400")
	expectParts(t, s.post("["+ping+","+callLine(2, "history", "{}")+"]"), "status 200", `"id":1`, `"id":2`)
	expectParts(t, s.post("["+strings.Repeat(ping+",", maxRunningCalls)+ping+"]"), "status 400", "a batch must be")
}

func TestBodyAndRequestLimits(t *testing.T) {
	s := startSite(t, nil, func(l *httpLimits) { l.body, l.bodies, l.requests = 1000, 1500, 2 })
	padded := func(body string, size int) string { return body + strings.Repeat(" ", size-len(body)) }
	expectParts(t, s.post(padded(ping, 1000)), "status 200")
	status, _ := bufio.NewReader(s.dial(1001, "\r\n")).ReadString('\n') // before any of the body is sent
	expectParts(t, status, " 413 ")
	expectParts(t, s.do(t.Context(), "POST", "/mcp", io.MultiReader(strings.NewReader(padded(ping, 1001)))), "status 413", "too_large") // of unknown length

	_, first := s.hold(t.Context(), padded(writeLine(1), 1000))
	expectParts(t, s.post(padded(ping, 600)), "status 503", "Retry-After", "busy")
	_, second := s.hold(t.Context(), writeLine(2))
	expectParts(t, s.post(ping), "status 503")
	expectParts(t, s.do(t.Context(), "GET", "/metrics", nil), "filewright_tool_calls_running 2", `filewright_http_refusals_total{status="503"} 2`)
	s.open()
	s.open()
	expectParts(t, receive(t, first)+receive(t, second), "Created new1", "Created new2")
	expectParts(t, s.post(padded(ping, 1000)), "status 200")
}

func TestSlowClientsAreDroppedAndSlowCallsAreNot(t *testing.T) {
	const patience = 300 * time.Millisecond
	s := startSite(t, fixture.Tree{"big": strings.Repeat("x", 12<<20)}, func(l *httpLimits) {
		l.headerTime, l.requestTime, l.writeTime, l.grace = patience, patience, patience, time.Hour
	})
	_, answer := s.hold(t.Context(), writeLine(1))
	read := callLine(1, "read_text_file", `{"path":"big"}`)
	noHeaders, noBody, deaf := s.dial(10, ""), s.dial(10, "\r\n{"), s.dial(len(read), "\r\n"+read)
	readAll(t, noHeaders)
	expectParts(t, readAll(t, noBody), " 408 ")
	s.open()
	expectParts(t, receive(t, answer), "Created new1")
	_, err := deaf.Read(make([]byte, 1))
	fixture.Must(t, err)
	s.stop()
	fixture.Must(t, receive(t, s.ended)) // it would wait for a write that has no deadline
}

func TestACallEndsWhenItsClientGoes(t *testing.T) {
	s := startSite(t, nil, nil)
	stateless := strings.Replace(writeLine(1), `"name"`, `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}},"name"`, 1)
	for body, revision := range map[string]string{writeLine(1): "2025-06-18", stateless: "2026-07-28"} {
		ctx, leave := context.WithCancel(t.Context())
		call, _ := s.hold(ctx, body, "Mcp-Protocol-Version", revision, "Mcp-Method", "tools/call", "Mcp-Name", "write_file")
		leave()
		receive(t, call.Done())
	}
	fixture.Expect(t, s.dir, nil)
}

func TestShutdownWaitsForCallsAndThenCancelsThem(t *testing.T) {
	s := startSite(t, nil, nil)
	_, answer := s.hold(t.Context(), writeLine(1))
	s.stop()
	for strings.HasPrefix(s.post(ping), "status") {
		time.Sleep(time.Millisecond)
	}
	s.open()
	expectParts(t, receive(t, answer), "Created new1")
	fixture.Must(t, receive(t, s.ended))

	s = startSite(t, nil, func(l *httpLimits) { l.grace = time.Millisecond })
	call, _ := s.hold(t.Context(), writeLine(1))
	s.stop()
	fixture.Must(t, receive(t, s.ended))
	if call.Err() == nil {
		t.Error("the server ended with a call under way")
	}
}

func TestProgressComesAsEvents(t *testing.T) {
	expectParts(t, startSite(t, fixture.Tree{"f": ""}, nil).post(progressCall), "text/event-stream", "notifications/progress", `"structuredContent"`)
}

func TestPrometheusReadsTheMetrics(t *testing.T) {
	s := startSite(t, fixture.Tree{"f": "one\ntwo\n"}, nil)
	for _, old := range []string{"one", "two  ", "absent"} {
		s.open()
		s.post(callLine(1, "edit_file", fmt.Sprintf(`{"path":"f","oldText":%q,"newText":"new %d"}`, old, len(old))))
	}
	s.post(callLine(1, "invented", "{}"))
	_, page, _ := strings.Cut(s.do(t.Context(), "GET", "/metrics", nil), "\n")
	expectParts(t, page, `filewright_tool_calls_total{tool="edit_file"} 3`, `filewright_tool_calls_total{tool="undo"} 0`,
		`filewright_tool_errors_total{tool="edit_file",code="no_match"} 1`, `filewright_edits_total{tier="exact"} 1`)
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page))
	fixture.Must(t, err)
	var edits, timed float64
	for _, series := range families["filewright_edits_total"].GetMetric() {
		edits += series.GetCounter().GetValue()
	}
	for _, series := range families["filewright_tool_duration_seconds"].GetMetric() {
		timed += float64(series.GetHistogram().GetBucket()[len(timeBounds)-1].GetCumulativeCount())
	}
	if edits != 2 || timed != 3 || strings.Contains(page, "invented") {
		t.Errorf("%v edits and %v timed calls in:\n%s", edits, timed, page)
	}
}

func TestProtocolErrorsAreJSONRPC(t *testing.T) {
	s := startSite(t, nil, nil)
	for body, want := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"method":"bogus"}`: `"id":7,"error":{"code":-32601`,
		`{"id":8,bad`:              `"id":8,"error":{"code":-32700`,
		`{"id":9,"method":"ping"}`: `"id":9,"error":{"code":-32600`,
	} {
		if got := s.post(body); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", body, got)
		}
	}
}
