package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	fastjson "github.com/segmentio/encoding/json"
)

// decode is jsonrpc.DecodeMessage for valid JSON, which the result may refer to. A request takes a short
// cut: the SDK uses the same parser, but through two new buffers of 32 KiB.
func decode(data []byte) (jsonrpc.Message, error) {
	var wire struct {
		Version string          `json:"jsonrpc"`
		ID      any             `json:"id"`
		Method  string          `json:"method"`
		Params  json.RawMessage `json:"params"`
	}
	_, err := fastjson.Parse(data, &wire, fastjson.DontCopyRawMessage|fastjson.DontMatchCaseInsensitiveStructFields)
	id, idErr := jsonrpc.MakeID(wire.ID)
	if err != nil || idErr != nil || wire.Version != "2.0" || wire.Method == "" {
		return jsonrpc.DecodeMessage(data)
	}
	return &jsonrpc.Request{ID: id, Method: wire.Method, Params: wire.Params}, nil
}

// splitBatch returns nil for what is no batch, or too long a one. It stops at the limit, because a line
// can hold millions of items.
func splitBatch(data []byte) (items []json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, _ := decoder.Token(); start != json.Delim('[') || !json.Valid(data) {
		return nil
	}
	for decoder.More() {
		var item json.RawMessage
		if decoder.Decode(&item) != nil || len(items) == maxRunningCalls {
			return nil
		}
		items = append(items, item)
	}
	return items
}

// encode is jsonrpc.EncodeMessage in parts, without another pass over a result that the SDK has just encoded.
func encode(message jsonrpc.Message) ([][]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil || len(response.Result) == 0 {
		data, err := jsonrpc.EncodeMessage(message)
		return [][]byte{data}, err
	}
	id, err := json.Marshal(response.ID.Raw())
	return [][]byte{[]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"result":`), response.Result, []byte("}")}, err
}

// refusal encodes an error response. With no id it has null, which the SDK's encoder would leave out.
func refusal(id json.RawMessage, code int64, format string, args ...any) []byte {
	data, _ := json.Marshal(struct { // the id has been checked, and the rest always encodes
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: fmt.Sprintf(format, args...)}})
	return data
}
