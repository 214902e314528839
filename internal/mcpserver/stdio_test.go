package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/filewright/filewright/internal/fixture"
)

// pipes are a client's ends of a server's standard input and output.
type pipes struct {
	t     testing.TB
	in    *io.PipeWriter
	lines chan string
	stop  context.CancelFunc
	ended chan error
}

func connect(t testing.TB, s *Server, capabilities string) *pipes {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	p := &pipes{t, in, make(chan string, 16), stop, make(chan error, 1)}
	go func() {
		defer serverOut.Close()
		p.ended <- s.ServeStdio(ctx, serverIn, serverOut)
	}()
	go func() {
		defer close(p.lines)
		for reader := bufio.NewReaderSize(out, 1<<16); ; {
			line, err := reader.ReadString('\n')
			if err != nil {
				return
			}
			p.lines <- line
		}
	}()
	t.Cleanup(func() {
		in.Close()
		out.Close()
	})
	p.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":` + capabilities + `,"clientInfo":{"name":"test","version":"1"}}}`)
	p.expect(`"protocolVersion":"2025-03-26"`)
	p.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return p
}

func (p *pipes) send(line string) {
	_, err := io.WriteString(p.in, line+"\n")
	fixture.Must(p.t, err)
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}

func expectParts(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("%s is missing from: %.2000s", part, got)
		}
	}
}

// expect wants the next line to be JSON that has all the parts.
func (p *pipes) expect(parts ...string) {
	p.t.Helper()
	line := receive(p.t, p.lines)
	expectParts(p.t, line, parts...)
	if !json.Valid([]byte(line)) {
		p.t.Fatalf("not JSON: %.2000s", line)
	}
}

func (p *pipes) expectWorking() {
	p.t.Helper()
	p.send(callLine(99, "read_file", `{"path":"f"}`))
	p.expect(`"id":99`, `1\thello`)
}

func TestBadLinesAreAnsweredAndTheNextCallWorks(t *testing.T) {
	p := connect(t, newGated(t, fixture.Tree{"f": "hello"}).Server, "{}")
	for _, c := range [][3]string{
		{`not json`, `"id":null`, `-32700`},
		{`{"jsonrpc":"2.0","id":"a","method":"ping"`, `"id":"a"`, `-32700`},
		{`{"jsonrpc":"2.0","id":1,"method":"ping"} {}`, `"id":1`, `-32700`},
		{`{"id":2,"method":"ping"}`, `"id":2`, `-32600`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null`, `-32600`},
		{`{"jsonrpc":"2.0","id":3,"method":"nothing"}`, `"id":3`, `"error"`},
		{`{"jsonrpc":"2.0","id":4,"method":"tools/call"}`, `"id":4`, `"error"`},
		{`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":null}`, `"id":4`, `"error"`},
		{`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":[1]}`, `"id":4`, `"error"`},
		{callLine(5, "reed_file", "{}"), `-32602`, `Did you mean read_file?`},
		{callLine(6, "read_file", strings.Repeat("[", 20000)+strings.Repeat("]", 20000)), `"id":6`, `"error"`},
		{`[]`, `"id":null`, `-32600`},
		{"\ufeff \r\n\ufeff" + `{"jsonrpc":"2.0","id":"<é>","method":"ping"}` + "\r", `é`, `"result":{}`},
		{`{"params":{"id":0,"x":"` + strings.Repeat("x", MaxMessageBytes) + `"},"id":7}`, `"id":7`, `too_large`},
	} {
		p.send(c[0])
		p.expect(c[1], c[2])
		p.expectWorking()
	}
}

func TestBatchGetsOneAnswer(t *testing.T) {
	p := connect(t, newGated(t, fixture.Tree{"f": "hello"}).Server, "{}")
	const notification = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":77}}`
	p.send("[" + notification + "]")
	p.send("[" + callLine(1, "read_file", `{"path":"f"}`) + "," + notification + `,5,{"jsonrpc":"2.0","id":2,"method":"ping"}]`)
	p.expect(`[{`, `"id":1`, `hello`, `"id":2`, `"id":null`)
	p.expectWorking()
}

func TestPanicsAreAnswered(t *testing.T) {
	g := newGated(t, fixture.Tree{"f": "hello"})
	g.roots.apply = func([]string) { panic("in the server") }
	p := connect(t, g.Server, "{}")
	g.proceed <- func() { panic("in a tool") }
	p.send(writeLine(1))
	p.expect(`"id":1`, `"isError":true`, "because of a bug")
	p.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"read_file","inputResponses":{"roots":{"roots":[]}},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}}`)
	p.expect(`"id":2`, `-32603`)
	g.open()
	p.send(writeLine(1))
	p.expect(`"id":1`, "Created new1")
}

func TestCancelledCallChangesNothingAndGetsNoAnswer(t *testing.T) {
	g := newGated(t, fixture.Tree{"f": "hello"})
	p := connect(t, g.Server, "{}")
	p.send(writeLine(1))
	call := receive(t, g.arrived)
	p.send(writeLine(1))
	p.expect(`"id":null`, "same id")
	p.expectWorking()
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	receive(t, call.Done())
	p.expectWorking()

	// The rest of a batch is still answered.
	p.send("[" + writeLine(2) + `,{"jsonrpc":"2.0","id":"3","method":"ping"}]`)
	receive(t, g.arrived)
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	p.expect(`[{"jsonrpc":"2.0","id":"3","result":{}}]`)

	p.in.Close()
	fixture.Must(t, receive(t, p.ended))
	if line := receive(t, p.lines); line != "" {
		t.Errorf("a cancelled call was answered: %s", line)
	}
	fixture.Expect(t, g.dir, fixture.Tree{"f": "hello"})
}

func TestCallsUnderWayFinishAtTheEnd(t *testing.T) {
	for name, end := range map[string]func(*pipes){"input closes": func(p *pipes) { p.in.Close() }, "signal": func(p *pipes) { p.stop() }} {
		t.Run(name, func(t *testing.T) {
			g := newGated(t, nil)
			p := connect(t, g.Server, "{}")
			p.send(writeLine(1))
			receive(t, g.arrived)
			end(p)
			select {
			case err := <-p.ended:
				t.Fatalf("the server ended early: %v", err)
			case <-time.After(50 * time.Millisecond):
			}
			g.open()
			p.expect(`"id":1`, "Created new1")
			fixture.Must(t, receive(t, p.ended))
		})
	}
}

func TestAQuestionToAClientThatHasGoneEnds(t *testing.T) {
	g := newGated(t, fixture.Tree{"f": "hello"})
	g.roots.apply = func([]string) {}
	p := connect(t, g.Server, `{"roots":{}}`)
	p.expect(`"roots/list"`)
	p.send(callLine(1, "read_file", `{"path":"f"}`))
	p.in.Close()
	p.expect(`"id":1`, "hello")
	fixture.Must(t, receive(t, p.ended))
}

const progressCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"directory_tree","arguments":{"path":"."},"_meta":{"progressToken":"mine"}}}`

func TestProgressIsSentOnlyWhenAskedFor(t *testing.T) {
	p := connect(t, newGated(t, fixture.Tree{"f": "hello", "g": ""}).Server, "{}")
	p.send(progressCall)
	p.expect(`notifications/progress`, `"progressToken":"mine"`, `"progress":2`)
	p.expect(`"id":1`)
	p.send(callLine(2, "directory_tree", `{"path":"."}`))
	p.expect(`"id":2`)
}

// FuzzIDFinder wants what package json finds in a valid message, and a valid id or none in any other.
func FuzzIDFinder(f *testing.F) {
	for _, seed := range []string{`{"id":1}`, `{"a":{"id":2},"id" : "x\"}" }`, `{"id":[1],"b":"\\"}`, `{"id":7,`, `[{"id":1}]`, `}{"id":`} {
		f.Add([]byte(seed), 3)
	}
	f.Fuzz(func(t *testing.T, data []byte, cut int) {
		cut = min(max(cut, 0), len(data))
		finder := &idFinder{}
		finder.feed(data[:cut])
		finder.feed(data[cut:])
		if !json.Valid(refusal(finder.id(), 1, "")) {
			t.Fatalf("the id %q breaks the answer", finder.id())
		}
		var fields map[string]json.RawMessage
		if json.Unmarshal(data, &fields) != nil || len(data) > maxMemberBytes || strings.Count(string(data), `"id"`) != 1 || strings.Contains(string(data), `\u`) {
			return
		}
		want := string(fields["id"])
		if want != "" && strings.ContainsAny(want[:1], "[{tfn") {
			want = ""
		}
		if string(finder.id()) != want {
			t.Fatalf("got %q, want %q", finder.id(), want)
		}
	})
}

// FuzzDecode wants the SDK's own reading of every message that it takes.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{writeLine(1), `{"jsonrpc":"2.0","id":"a","result":{}}`, `{"jsonrpc":"2.0","Method":"x","method":"y","params":null}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if !json.Valid(data) {
			return
		}
		got, _ := decode(data)
		if want, err := jsonrpc.DecodeMessage(data); err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

// BenchmarkRead is for profiling the path of one call.
func BenchmarkRead(b *testing.B) {
	for _, tool := range []string{"read_file", "read_text_file"} {
		b.Run(tool, func(b *testing.B) {
			var content strings.Builder
			for i := range 500 {
				fmt.Fprintf(&content, "\tif value%d < limit && name != \"\" { return nil }\n", i)
			}
			p := connect(b, newGated(b, fixture.Tree{"f": content.String()}).Server, "{}")
			b.ReportAllocs()
			for line := callLine(1, tool, `{"path":"f"}`); b.Loop(); <-p.lines {
				p.send(line)
			}
		})
	}
}
