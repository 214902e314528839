package review

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

// site is a folder, an agent that works in it, and a review of it. The agent has a workspace of its own, as
// another process would.
type site struct {
	*Server
	t          *testing.T
	dir, state string
	agent      *filewright.Workspace
	// origin is that of the agent's next changes.
	origin filewright.Origin
	stop   func()
}

func newSite(t *testing.T, tree fixture.Tree) *site {
	s := &site{t: t, dir: fixture.Dir(t, tree), state: fixture.Dir(t, nil), stop: func() {}}
	s.origin = filewright.Origin{Client: "claude-code", Conversation: "c1", Turn: "t1", Tool: "edit_file"}
	s.agent = s.open(filewright.Options{})
	s.restart(filewright.Options{})
	return s
}

func (s *site) open(options filewright.Options) *filewright.Workspace {
	options.StateDir = s.state
	w, err := filewright.Open([]string{s.dir}, options)
	fixture.Must(s.t, err)
	s.t.Cleanup(func() { w.Close() })
	return w
}

// restart starts a new review, which has a port and a token of its own.
func (s *site) restart(options filewright.Options) {
	s.stop()
	server, err := Listen(Config{Workspace: s.open(options), StateDir: s.state, ReadOnly: options.ReadOnly, Log: slog.New(slog.DiscardHandler)})
	fixture.Must(s.t, err)
	ctx, cancel := context.WithCancel(s.t.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	s.Server, s.stop = server, sync.OnceFunc(func() {
		cancel()
		fixture.Must(s.t, <-ended)
	})
	s.t.Cleanup(s.stop)
}

// edit replaces texts in a file: the first by the second, the third by the fourth, and so on.
func (s *site) edit(path string, texts ...string) {
	s.t.Helper()
	request := filewright.EditRequest{Path: path}
	for i := 0; i < len(texts); i += 2 {
		request.Edits = append(request.Edits, filewright.Edit{Old: texts[i], New: texts[i+1]})
	}
	_, err := s.agent.Edit(filewright.WithOrigin(s.t.Context(), s.origin), request)
	fixture.Must(s.t, err)
}

// run records what work does to the folder as a command's change.
func (s *site) run(commandLine string, work func()) {
	s.t.Helper()
	origin, command := s.origin, filewright.Command{ID: "call"}
	origin.Tool, origin.Command = "Bash", commandLine
	ctx := filewright.WithOrigin(s.t.Context(), origin)
	fixture.Must(s.t, s.agent.BeginCommand(ctx, command))
	work()
	_, err := s.agent.EndCommand(ctx, command)
	fixture.Must(s.t, err)
}

// runWriting is run for a command that writes files.
func (s *site) runWriting(commandLine string, tree fixture.Tree) {
	s.t.Helper()
	s.run(commandLine, func() { tree.Write(s.t, s.dir) })
}

// numbered returns the lines "line 1." to "line n.".
func numbered(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, "line %d.\n", i+1)
	}
	return lines.String()
}

type answer struct {
	status int
	header http.Header
	body   string
}

// do sends a request to a path of the server. headers are names and values in turn.
func (s *site) do(method, path, body string, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.baseURL()+path, strings.NewReader(body))
	fixture.Must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	request.Close = true
	response, err := new(http.Transport).RoundTrip(request)
	fixture.Must(s.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	fixture.Must(s.t, err)
	return answer{response.StatusCode, response.Header, string(content)}
}

// get asks a route of the API. args are names and values in turn; the scope is "all" and the page 0 unless they say otherwise.
func (s *site) get(route string, args ...string) answer {
	s.t.Helper()
	values := url.Values{"scope": {allScope}, "page": {"0"}}
	for i := 0; i < len(args); i += 2 {
		values.Set(args[i], args[i+1])
	}
	return s.do("GET", "/"+s.token+"/api/"+route+"?"+values.Encode(), "")
}

func (s *site) post(route string, request any) answer {
	s.t.Helper()
	body, err := json.Marshal(request)
	fixture.Must(s.t, err)
	return s.do("POST", "/"+s.token+"/api/"+route, string(body), "Origin", s.baseURL())
}

// decoded returns the JSON of an answer, which must have the status.
func decoded[Reply any](t *testing.T, status int, a answer) (reply Reply) {
	t.Helper()
	if err := json.Unmarshal([]byte(a.body), &reply); err != nil || a.status != status {
		t.Fatalf("got status %d and %.500s (%v), want status %d", a.status, a.body, err, status)
	}
	return reply
}

func (s *site) fileList(args ...string) fileList {
	s.t.Helper()
	return decoded[fileList](s.t, http.StatusOK, s.get("files", args...))
}

func (s *site) pageOf(file string, args ...string) page {
	s.t.Helper()
	return decoded[page](s.t, http.StatusOK, s.get("rows", append(args, "file", file)...))
}
