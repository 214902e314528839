package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/filewright/filewright/internal/text"
)

// pipeBytes is what a pipe holds on Linux.
const pipeBytes = 64 << 10

// lineTransport is MCP's stdio transport. Unlike the SDK's, it answers a line that it cannot use and
// goes on, it sends no answer to a cancelled call, and it reports the end of input only once every call has ended.
type lineTransport struct {
	stop <-chan struct{} // ends the input early
	in   io.Reader
	out  io.Writer
}

func (t *lineTransport) Connect(context.Context) (mcp.Connection, error) {
	c := &lineConn{
		lineTransport: t, incoming: make(chan jsonrpc.Message), inputEnded: make(chan struct{}), closed: make(chan struct{}),
		progress: make(chan struct{}, 1), owed: map[jsonrpc.ID]debt{}, awaited: map[jsonrpc.ID]bool{},
		buffer: bufio.NewWriterSize(t.out, pipeBytes),
	}
	go c.readLines()
	return c, nil
}

type lineConn struct {
	*lineTransport
	incoming   chan jsonrpc.Message
	inputEnded chan struct{}
	closed     chan struct{}
	closeOnce  sync.Once
	progress   chan struct{} // signals a change of owed or awaited
	writing    sync.Mutex
	buffer     *bufio.Writer

	mu      sync.Mutex
	owed    map[jsonrpc.ID]debt // the client's calls that have no answer yet
	awaited map[jsonrpc.ID]bool // our requests that have none
}

// debt is a call under way.
type debt struct {
	group     *batch // nil for a call that came alone
	cancelled bool   // its answer is dropped, as the protocol demands
}

// batch collects the answers to a JSON-RPC batch, which revision 2025-03-26 allows.
type batch struct {
	missing int
	answers [][]byte
}

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

func (c *lineConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.inputEnded:
		return c.drain(ctx)
	case <-c.stop:
		return c.drain(ctx)
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// drain waits for the calls under way. One that waits for the client gets an error in its name.
func (c *lineConn) drain(ctx context.Context) (jsonrpc.Message, error) {
	for {
		c.mu.Lock()
		owed := len(c.owed)
		for id := range c.awaited {
			delete(c.awaited, id)
			c.mu.Unlock()
			return &jsonrpc.Response{ID: id, Error: errors.New("the client has gone")}, nil
		}
		c.mu.Unlock()
		if owed == 0 {
			return nil, io.EOF
		}
		select {
		case message := <-c.incoming: // it was counted before the input was stopped
			return message, nil
		case <-c.progress:
		case <-c.closed:
			return nil, io.EOF
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	parts, err := encode(message)
	if err != nil {
		return err
	}
	defer func() {
		select {
		case c.progress <- struct{}{}:
		default:
		}
	}()
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		if request := message.(*jsonrpc.Request); request.IsCall() {
			c.mu.Lock()
			c.awaited[request.ID] = true
			c.mu.Unlock()
		}
		return c.writeLine(parts...)
	}
	// The lock covers the write: the id must be free by the time the client sees the answer, and the
	// server must not end before it does.
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	call := c.owed[response.ID]
	delete(c.owed, response.ID)
	switch {
	case call.group != nil && call.cancelled:
		parts = [][]byte{call.group.add(nil)}
	case call.group != nil:
		parts = [][]byte{call.group.add(bytes.Join(parts, nil))}
	case call.cancelled:
		parts = [][]byte{nil}
	}
	c.mu.Unlock()
	if parts[0] == nil {
		return nil
	}
	return c.flushLine(parts)
}

// add returns the whole batch's answer once this is the last part, and otherwise nil.
func (b *batch) add(answer []byte) []byte {
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	b.missing--
	if b.missing > 0 || len(b.answers) == 0 {
		return nil
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(b.answers, []byte(",")))
}

func (c *lineConn) writeLine(parts ...[]byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.flushLine(parts)
}

// flushLine needs the writing lock.
func (c *lineConn) flushLine(parts [][]byte) error {
	for _, part := range parts {
		_, _ = c.buffer.Write(part) // Flush returns the error
	}
	_ = c.buffer.WriteByte('\n')
	return c.buffer.Flush()
}

func (c *lineConn) readLines() {
	defer close(c.inputEnded)
	reader := bufio.NewReaderSize(c.in, pipeBytes)
	for {
		line, oversized, err := readLine(reader)
		select {
		case <-c.stop:
			return
		default:
		}
		var answer []byte
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(text.BOM)))
		switch {
		case oversized != nil:
			answer = refusal(oversized.id(), jsonrpc.CodeInvalidRequest, oversizedMessage, text.Size(MaxMessageBytes))
		case len(line) == 0:
		case line[0] == '[':
			answer = c.acceptBatch(line)
		default:
			answer = c.accept(line, nil)
		}
		if answer != nil {
			err = errors.Join(err, c.writeLine(answer))
		}
		if err != nil {
			return
		}
	}
}

// readLine returns the next line, or for one over the limit, what was found of its id.
func readLine(reader *bufio.Reader) (line []byte, oversized *idFinder, err error) {
	for {
		piece, err := reader.ReadSlice('\n')
		if oversized == nil && len(line)+len(piece) > MaxMessageBytes+len(text.CRLF) {
			oversized = &idFinder{}
			oversized.feed(line)
			line = nil
		}
		if oversized != nil {
			oversized.feed(piece)
		} else {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, oversized, err
		}
	}
}

// accept hands one message to the SDK, or returns the answer that refuses it.
func (c *lineConn) accept(data []byte, group *batch) []byte {
	// The SDK's decoder stops at the end of the first value, and would drop what follows it.
	if !json.Valid(data) {
		return refusal(idIn(data), jsonrpc.CodeParseError, "invalid_argument: the line is not one JSON value, or is nested too deeply. Send one message a line.")
	}
	message, err := decode(data)
	if err != nil {
		return refusal(idIn(data), jsonrpc.CodeInvalidRequest, "invalid_argument: the line is not a JSON-RPC 2.0 message: %s.", text.Clip(err.Error(), 200))
	}
	if !c.track(message, group) {
		return refusal(nil, jsonrpc.CodeInvalidRequest, "invalid_argument: a call with the same id is under way. Use a new id for each call.")
	}
	select {
	case c.incoming <- message:
	case <-c.closed:
	}
	return nil
}

// track notes what a message opens or settles. It reports false for a call whose id is in use.
func (c *lineConn) track(message jsonrpc.Message, group *batch) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m := message.(type) {
	case *jsonrpc.Response:
		delete(c.awaited, m.ID)
	case *jsonrpc.Request:
		if _, inUse := c.owed[m.ID]; inUse {
			return false
		}
		if m.IsCall() {
			c.owed[m.ID] = debt{group: group}
			if group != nil {
				group.missing++
			}
		} else if m.Method == "notifications/cancelled" {
			c.cancel(m.Params)
		}
	}
	return true
}

// cancel marks the call that a notification names, if it is still under way. The SDK stops its work.
// It needs the lock.
func (c *lineConn) cancel(params json.RawMessage) {
	var notice mcp.CancelledParams
	if json.Unmarshal(params, &notice) != nil {
		return
	}
	id, err := jsonrpc.MakeID(notice.RequestID)
	if call, underWay := c.owed[id]; err == nil && underWay {
		call.cancelled = true
		c.owed[id] = call
	}
}

func (c *lineConn) acceptBatch(line []byte) []byte {
	items := splitBatch(line)
	if items == nil {
		return refusal(nil, jsonrpc.CodeInvalidRequest, badBatchMessage, maxRunningCalls)
	}
	group := &batch{missing: 1} // for this loop, so that the answer cannot go out before it ends
	for _, item := range items {
		if refused := c.accept(item, group); refused != nil {
			c.mu.Lock()
			group.answers = append(group.answers, refused)
			c.mu.Unlock()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return group.add(nil)
}
