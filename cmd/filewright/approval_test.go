package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

// asked returns a client that answers each question with what answer returns.
func asked(answer func(question string) string, roots ...string) *mcp.Client {
	return sdkClient(mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		switch action := answer(req.Params.Message); action {
		case "accept":
			return &mcp.ElicitResult{Action: action, Content: object{"approve": true}}, nil
		case "accept with a no":
			return &mcp.ElicitResult{Action: "accept", Content: object{"approve": false}}, nil
		case "accept an empty form":
			return &mcp.ElicitResult{Action: "accept"}, nil
		default:
			return &mcp.ElicitResult{Action: action}, nil
		}
	}}, roots...)
}

func TestConfirmThroughAClient(t *testing.T) {
	for _, way := range []string{"stdio " + handshakeRevision, "stdio " + statelessRevision, "http " + statelessRevision} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			dir := fixture.Dir(t, fixture.Tree{"f": "a\nb\n"})
			kind, revision, _ := strings.Cut(way, " ")
			connect := func(client *mcp.Client) *session {
				if kind == "http" {
					return dial(t, client, overHTTP(serveHTTP(t, "--confirm", dir)), revision)
				}
				return dial(t, client, overStdio(t, "--confirm", dir), revision)
			}
			answers := make(chan func(question string) string, 1)
			s := connect(asked(func(question string) string { return (<-answers)(question) }))
			other := serve(t, dir)
			try := func(args object, answer func(string) string, reply, content string) {
				t.Helper()
				answers <- answer
				expectContains(t, s.call("edit_file", args), reply)
				fixture.Expect(t, dir, fixture.Tree{"f": content})
				if len(answers) > 0 {
					t.Fatal("the user was not asked")
				}
			}
			try(edit("f", "a", "A"), func(string) string { return "decline" }, "denied: the user declined", "a\nb\n")
			try(edit("f", "a", "A"), func(string) string { return "cancel" }, "denied: the user closed", "a\nb\n")
			try(edit("f", "a", "A"), func(string) string { return "accept with a no" }, "denied: the user declined", "a\nb\n")
			try(edit("f", "a", "A"), func(string) string { return "accept an empty form" }, "denied: ", "a\nb\n")
			try(edit("f", "a", "A"), func(question string) string {
				expectContains(t, question, "Apply this change? 1 file, +1 -1 lines\nM f", "-a\n+A\n")
				return "accept"
			}, "+A", "A\nb\n")
			// Another process can change the file during the question, so no lock is held.
			meanwhile := func(oldText, newText string) func(string) string {
				return func(string) string {
					if reply, err := other.Call("edit_file", edit("f", oldText, newText)); err != nil || reply.IsError {
						t.Errorf("the other edit: %v, %v", reply.Text, err)
					}
					return "accept"
				}
			}
			try(edit("f", "A", "1"), meanwhile("b", "B"), "stale: ", "A\nB\n")
			try(edit("f", "A", "1"), meanwhile("A", "gone"), "stale: ", "gone\nB\n")

			// Nobody answers now, and nobody needs to.
			expectContains(t, s.call("edit_file", object{"path": "f", "oldText": "B", "newText": "2", "dryRun": true}), "+2")
			expectContains(t, s.call("edit_file", edit("f", "absent", "2")), "no_match: ")

			expectContains(t, connect(sdkClient(mcp.ClientOptions{})).call("delete_file", object{"path": "f"}), "denied: ", "cannot ask")
			fixture.Expect(t, dir, fixture.Tree{"f": "gone\nB\n"})
		})
	}
}

// callStateless calls a tool over HTTP with no SDK in between. more is added to the call's parameters.
func callStateless(t *testing.T, url, tool string, args, more object) (text, state string) {
	t.Helper()
	params := object{"name": tool, "arguments": args, "_meta": object{
		"io.modelcontextprotocol/protocolVersion": statelessRevision, "io.modelcontextprotocol/clientCapabilities": object{"elicitation": object{}},
	}}
	maps.Copy(params, more)
	body, err := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
	fixture.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(body))
	fixture.Must(t, err)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {statelessRevision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {tool},
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	fixture.Must(t, err)
	defer response.Body.Close()
	var answer struct {
		Result struct {
			Content      []struct{ Text string }
			RequestState string
		}
	}
	fixture.Must(t, json.NewDecoder(response.Body).Decode(&answer))
	return fmt.Sprint(answer.Result.Content), answer.Result.RequestState
}

func TestAnApprovalHoldsOnceAndOnlyAmongReplicas(t *testing.T) {
	dir, stateDir := fixture.Dir(t, fixture.Tree{"f": "a\n"}), fixture.Dir(t, nil)
	first, second := serveHTTP(t, "--confirm", "--state-dir", stateDir, dir), serveHTTP(t, "--confirm", "--state-dir", stateDir, dir)
	_, state := callStateless(t, first, "edit_file", edit("f", "a", "b"), nil)
	approve := func(url, state, newText, reply, content string) {
		t.Helper()
		yes := object{"requestState": state, "inputResponses": object{"approval": object{"action": "accept", "content": object{"approve": true}}}}
		got, _ := callStateless(t, url, "edit_file", edit("f", "a", newText), yes)
		expectContains(t, got, reply)
		fixture.Expect(t, dir, fixture.Tree{"f": content})
	}
	digest, _, _ := strings.Cut(state, ".")
	approve(first, digest, "b", "denied: the approval answers no question", "a\n")
	approve(serveHTTP(t, "--confirm", dir), state, "b", "denied: the approval answers no question", "a\n")
	approve(first, state, "another change", "stale: ", "a\n")
	approve(second, state, "b", "+b", "b\n")
	fixture.Tree{"f": "a\n"}.Write(t, dir)
	approve(second, state, "b", "denied: the approval has been used", "a\n")
}

func TestConfirmOverHTTPNeedsAStatelessRevision(t *testing.T) {
	dir := fixture.Dir(t, nil)
	s := dial(t, asked(func(string) string { return "accept" }), overHTTP(serveHTTP(t, "--confirm", dir)), handshakeRevision)
	expectContains(t, s.call("write_file", object{"path": "f", "content": ""}), "denied: ", statelessRevision)
	fixture.Expect(t, dir, nil)
}

func TestOneCallAsksForRootsAndThenApproval(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "a\n"})
	s := dial(t, asked(func(string) string { return "accept" }, dir), overStdio(t, "--confirm", "--compat", "official"), statelessRevision)
	expectContains(t, s.call("edit_file", edit("f", "a", "b")), "```diff")
	fixture.Expect(t, dir, fixture.Tree{"f": "b\n"})
}

func TestTheQuestionSaysWhyItHasNoDiff(t *testing.T) {
	dir := fixture.Dir(t, fixture.Tree{"f": "a\n", "blob": "\x00\x01\x02\x00"})
	questions := make(chan string, 1)
	s := dial(t, asked(func(question string) string {
		questions <- question
		return "decline"
	}), overStdio(t, "--confirm", dir), handshakeRevision)
	for _, c := range []struct {
		tool string
		args object
		want string
	}{
		{"write_file", object{"path": "f", "content": "a\n", "encoding": "utf-16le"}, "1 file\nNo diff is shown for f: the text stays the same, and only its encoding changes."},
		{"write_file", object{"path": "f", "content": "b\n", "encoding": "utf-16le"}, "1 file, +1 -1 lines\nM f\nThe encoding changes from "},
		{"write_file", object{"path": ".env", "content": "KEY=hidden\n"}, "1 file\nNo diff is shown for .env: the content of a secret is never shown."},
		{"delete_file", object{"path": "blob"}, "1 file\nNo diff is shown for blob: the content is not text"},
		{"move_file", object{"source": "f", "destination": "g"}, "1 file\nR f -> g"},
		{"write_file", object{"path": "d/empty", "content": ""}, "1 file, 1 folder\nA d/empty"},
		{"write_file", object{"path": "f", "content": strings.Repeat("line\n", 20_000)}, "1 file, +20000 -1 lines\nM f"},
	} {
		reply := s.call(c.tool, c.args)
		if len(questions) == 0 {
			t.Fatalf("the user was not asked: %s", reply)
		}
		if question := <-questions; !strings.HasPrefix(question, "Apply this change? "+c.want) || strings.Contains(question, "hidden") {
			t.Errorf("got %.300q, want %q", question, c.want)
		}
	}
}
