//go:build interop && linux

package live

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/filewright/filewright/internal/fixture"
)

type object = fixture.Object

// call is a step of a script: a call of one of Filewright's tools, or with the prefix builtIn of the client's own.
type call struct {
	tool string
	args object
}

const builtIn = "/"

// nameOf returns the client's name for a step's tool.
func (m *model) nameOf(step *call) string {
	if name, isBuiltIn := strings.CutPrefix(step.tool, builtIn); isBuiltIn {
		return name
	}
	return m.prefix + step.tool
}

// model plays a script through the APIs of Anthropic, OpenAI and Gemini, and then says "done".
type model struct {
	url string
	// prefix is what the client puts before the names of our tools.
	prefix string
	script []call

	mu sync.Mutex
	// requests are the bodies of the conversation's requests, without those for a title or a count of tokens.
	requests []string
}

func startModel(t *testing.T, prefix string, script []call) *model {
	m := &model{prefix: prefix, script: script}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func callID(step int) string { return fmt.Sprintf("scripted_%d_call", step) }

// next returns the first step of which a request has no trace. So a request that is sent again, as on a
// slow machine, gets the same answer. The step is nil once the script has ended.
func (m *model) next(body string) (step *call, id string) {
	if !strings.Contains(body, m.prefix) {
		return nil, ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, body)
	for i := range m.script {
		if !strings.Contains(body, callID(i)) {
			return &m.script[i], callID(i)
		}
	}
	return nil, ""
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(r.Body)
	switch path, body := r.URL.Path, string(raw); {
	case err != nil || r.Method != http.MethodPost:
		http.NotFound(w, r)
	case strings.HasSuffix(path, "count_tokens"), strings.HasSuffix(path, "countTokens"):
		sendJSON(w, object{"input_tokens": len(body) / 4, "totalTokens": len(body) / 4})
	case strings.HasSuffix(path, "/messages"):
		m.anthropic(w, body)
	case strings.HasSuffix(path, "/responses"):
		m.openAI(w, body)
	case strings.HasSuffix(path, ":streamGenerateContent"):
		sendEvents(w, m.gemini(body))
	default:
		sendJSON(w, m.gemini(""))
	}
}

func (m *model) anthropic(w http.ResponseWriter, body string) {
	var request struct {
		Model  string
		Stream bool
	}
	_ = json.Unmarshal([]byte(body), &request) // what is not JSON is answered like a side question
	message := object{"type": "message", "role": "assistant", "model": request.Model, "id": fmt.Sprint("msg_", len(body)), "usage": object{"input_tokens": 1, "output_tokens": 1}}
	if !request.Stream {
		message["content"], message["stop_reason"] = []object{{"type": "text", "text": "done"}}, "end_turn"
		sendJSON(w, message)
		return
	}
	message["content"] = []object{}
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if step, id := m.next(body); step != nil {
		block = object{"type": "tool_use", "id": id, "name": m.nameOf(step), "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(step.args)}, "tool_use"
	}
	sendEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 1}},
		object{"type": "message_stop"},
	)
}

// openAI calls a tool as Codex's default model does: from a line of JavaScript.
func (m *model) openAI(w http.ResponseWriter, body string) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	if step, id := m.next(body); step != nil {
		args := encode(step.args)
		if step.tool == builtIn+"apply_patch" { // it takes a text
			args += ".patch"
		}
		code := fmt.Sprintf("// @exec: {\"yield_time_ms\": %d}\ntext(await tools.%s(%s))", patience.Milliseconds(), m.nameOf(step), args)
		item = object{"type": "custom_tool_call", "name": "exec", "call_id": id, "input": code}
	}
	response := object{"id": fmt.Sprint("resp_", len(body))}
	sendEvents(w,
		object{"type": "response.created", "response": response},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response},
	)
}

func (m *model) gemini(body string) object {
	part := object{"text": "done"}
	if step, id := m.next(body); step != nil {
		part = object{"functionCall": object{"id": id, "name": m.nameOf(step), "args": step.args}}
	}
	return object{"candidates": []object{{"finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}}}
}

func encode(value object) string {
	encoded, _ := json.Marshal(value) // the scripts' values always encode
	return string(encoded)
}

func sendJSON(w http.ResponseWriter, value object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(value))
}

func sendEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// seen returns the first request, and all the text in the last one.
func (m *model) seen(t *testing.T) (first, lastText string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.requests) <= len(m.script) {
		t.Fatalf("a script of %d steps got %d requests that name our tools", len(m.script), len(m.requests))
	}
	return m.requests[0], textIn(m.requests[len(m.requests)-1])
}

// textIn returns the strings in JSON, one below another. Clients nest a tool's result as JSON in a string.
func textIn(encoded string) string {
	if !strings.HasPrefix(encoded, "{") || !json.Valid([]byte(encoded)) {
		return encoded
	}
	var all strings.Builder
	for decoder := json.NewDecoder(strings.NewReader(encoded)); ; {
		token, err := decoder.Token()
		if err != nil {
			return all.String()
		}
		if s, isString := token.(string); isString {
			all.WriteString(textIn(s) + "\n")
		}
	}
}
