package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/filewright/filewright/internal/text"
)

// jsonErrors turns the plain text with which the SDK refuses a request into a JSON-RPC error, as on stdio.
type jsonErrors struct {
	http.ResponseWriter
	request []byte
	refused bool
}

// WriteHeader holds back the status of a refusal, which depends on the text that follows.
func (w *jsonErrors) WriteHeader(status int) {
	w.refused = status == http.StatusBadRequest && strings.HasPrefix(w.Header().Get("Content-Type"), "text/plain")
	if !w.refused {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *jsonErrors) Write(p []byte) (int, error) {
	if !w.refused {
		return w.ResponseWriter.Write(p)
	}
	finder := &idFinder{}
	finder.feed(w.request)
	status, code := http.StatusBadRequest, int64(jsonrpc.CodeInvalidRequest)
	switch {
	case !json.Valid(w.request):
		code = jsonrpc.CodeParseError
	case bytes.HasSuffix(bytes.TrimSpace(p), []byte(`" unsupported`)) && finder.id() != nil:
		status, code = http.StatusOK, jsonrpc.CodeMethodNotFound // clients take any other status for a broken connection
	}
	w.Header().Set("Content-Type", "application/json")
	w.ResponseWriter.WriteHeader(status)
	_, err := fmt.Fprintf(w.ResponseWriter, "%s\n", refusal(finder.id(), code, "invalid_argument: %s", text.Clip(strings.TrimSpace(string(p)), 300)))
	return len(p), err
}

// Flush lets events through. A client that has gone shows at the next write.
func (w *jsonErrors) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

// Unwrap is for http.ResponseController.
func (w *jsonErrors) Unwrap() http.ResponseWriter { return w.ResponseWriter }
