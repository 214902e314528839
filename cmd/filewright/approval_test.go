package main

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/fixture"
)

// asked returns a client that answers each question with what answer returns.
func asked(answer func(question string) string, roots ...string) *mcp.Client {
	return sdkClient(mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: answer(req.Params.Message)}, nil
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
				if fixture.Expect(t, dir, fixture.Tree{"f": content}); len(answers) > 0 {
					t.Fatal("the user was not asked")
				}
			}
			try(edit("f", "a", "A"), func(string) string { return "decline" }, "denied: the user declined", "a\nb\n")
			try(edit("f", "a", "A"), func(string) string { return "cancel" }, "denied: the user closed", "a\nb\n")
			try(edit("f", "a", "A"), func(question string) string {
				expectContains(t, question, "M f", "-a\n+A\n")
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
