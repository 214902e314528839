package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
)

const (
	maxMessageBytes = 32 << 20
	maxHeaders      = 8
	// maxQueuedBytes is more than a call can send, so only a server that has stopped reading reaches it.
	maxQueuedBytes = 512 << 20
)

var errNotProtocol = errors.New("it printed something that is not the language server protocol")

// stream frames messages as the base protocol does. Unlike the library's own, it bounds what it
// reads, and queues what it writes, so that a server that stops reading holds nobody up.
type stream struct {
	in  *bufio.Reader
	out io.WriteCloser

	mu       sync.Mutex
	queue    []byte
	flushing bool
	// fault is why the stream ended, unless the other side just closed it.
	fault error
}

func newStream(in io.Reader, out io.WriteCloser) *stream {
	return &stream{in: bufio.NewReader(in), out: out}
}

func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) > maxQueuedBytes {
		s.fault = errors.New("it stopped reading its input")
		return s.fault
	}
	s.queue = fmt.Appendf(s.queue, "Content-Length: %d\r\n\r\n%s", len(body), body)
	if !s.flushing {
		s.flushing = true
		go s.flush()
	}
	return nil
}

func (s *stream) flush() {
	for {
		s.mu.Lock()
		batch := s.queue
		s.queue, s.flushing = nil, len(batch) > 0
		s.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		_, _ = s.out.Write(batch) // the reading side notices a server that has gone
	}
}

func (s *stream) ReadObject(message any) error {
	body, err := readFrame(s.in)
	if err == nil && json.Unmarshal(body, message) != nil {
		err = errNotProtocol
	}
	if errors.Is(err, errNotProtocol) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.fault = err
	}
	return err
}

func (s *stream) Close() error { return s.out.Close() }

func (s *stream) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fault
}

// readFrame returns the body of the next message.
func readFrame(in *bufio.Reader) ([]byte, error) {
	length := 0
	for range maxHeaders {
		line, err := in.ReadSlice('\n')
		if err != nil && len(line) == 0 {
			return nil, err
		}
		header := strings.TrimSpace(string(line))
		if err == nil && header == "" && length > 0 && length <= maxMessageBytes {
			body := make([]byte, length)
			_, err := io.ReadFull(in, body)
			return body, err
		}
		name, value, isHeader := strings.Cut(header, ":")
		if err != nil || !isHeader {
			break
		}
		if strings.EqualFold(name, "Content-Length") {
			length, _ = strconv.Atoi(strings.TrimSpace(value)) // what is no length is out of range
		}
	}
	return nil, errNotProtocol
}
