package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// retryDelay spaces out requests that a busy server has asked to be sent again.
const retryDelay = 50 * time.Millisecond

// pullAll asks for the errors of every open document, and adds them to found.
func (s *session) pullAll(ctx context.Context, found map[string][]diagnostic) error {
	pull := s.pullDocument
	if s.profile.viaTSServer {
		pull = s.pullFromTSServer
	}
	for _, path := range slices.Sorted(maps.Keys(s.open)) {
		if err := retrying(ctx, func() error { return pull(ctx, path, found) }); err != nil {
			return err
		}
	}
	return nil
}

// retrying makes a request again for as long as a busy server asks for that.
func retrying(ctx context.Context, request func() error) error {
	for {
		if err := request(); !shouldRetry(err) {
			return err
		}
		select {
		case <-time.After(retryDelay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func shouldRetry(err error) bool {
	refusal, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok {
		return false
	}
	data := struct{ RetriggerRequest bool }{true}
	if refusal.Data != nil {
		_ = json.Unmarshal(*refusal.Data, &data) // without it, the protocol's default stands
	}
	return refusal.Code == codeContentModified || refusal.Code == codeRequestCancelled ||
		refusal.Code == codeServerCancelled && data.RetriggerRequest
}

// pullDocument asks each of the server's providers in turn. One may have the syntax errors, and another the types'.
func (s *session) pullDocument(ctx context.Context, path string, found map[string][]diagnostic) error {
	pulled := map[string][]diagnostic{path: nil}
	for _, provider := range s.client.diagnosticProviders() {
		if !provider.covers(s.project.root, path) {
			continue
		}
		var report documentReport
		params := documentParams{Document: textDocument{URI: uriOf(path)}, Identifier: provider.Identifier}
		if err := s.client.call(ctx, "textDocument/diagnostic", params, &report); err != nil {
			return err
		}
		pulled[path] = union(pulled[path], errorsOnly(report.Items))
		for uri, related := range report.RelatedDocuments {
			other := pathOf(uri)
			if _, isOpen := s.open[other]; !isOpen {
				pulled[other] = union(pulled[other], errorsOnly(related.Items))
			}
		}
	}
	maps.Copy(found, pulled)
	return nil
}

// union returns the errors of both lists, and once those that both have.
func union(known, more []diagnostic) []diagnostic {
	for _, d := range more {
		if !slices.Contains(known, d) {
			known = append(known, d)
		}
	}
	return known
}

// pullFromTSServer passes tsserver's own requests through typescript-language-server.
func (s *session) pullFromTSServer(ctx context.Context, path string, found map[string][]diagnostic) error {
	var all []diagnostic
	for _, request := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		var response *struct {
			Body []struct {
				Start          struct{ Line, Offset int } // from 1
				Text, Category string
			}
		}
		params := map[string]any{
			"command":   "typescript.tsserverRequest",
			"arguments": []any{request, map[string]string{"file": uriOf(path)}},
		}
		if err := s.client.call(ctx, "workspace/executeCommand", params, &response); err != nil {
			return err
		}
		if response == nil {
			return errors.New("it does not pass requests on to tsserver; update it")
		}
		for _, item := range response.Body {
			if item.Category == "error" {
				d := diagnostic{Message: item.Text}
				d.Range.Start = position{item.Start.Line - 1, item.Start.Offset - 1}
				all = append(all, d)
			}
		}
	}
	found[path] = all
	return nil
}
