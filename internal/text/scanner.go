package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// LineScanner reads lines of any length in fixed memory. LF, CRLF and a lone CR each end a line.
type LineScanner struct {
	// Line counts the lines passed, and Offset the bytes.
	Line   int
	Offset int64
	// Endings counts the endings of those lines.
	Endings Endings

	source *bufio.Reader
	err    error
}

// NewLineScanner returns a scanner of source that reads size bytes at a time.
func NewLineScanner(source io.Reader, size int) *LineScanner {
	return &LineScanner{source: bufio.NewReaderSize(source, size)}
}

// Err returns the error that ended the scan early, if any.
func (s *LineScanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// AtEnd reports whether nothing is left.
func (s *LineScanner) AtEnd() bool { return len(s.window()) == 0 }

// window returns the next bytes without consuming them. It ends in CR only if no LF follows.
func (s *LineScanner) window() []byte {
	if s.source.Buffered() < len(CRLF) && s.err == nil {
		_, s.err = s.source.Peek(len(CRLF))
	}
	window, _ := s.source.Peek(s.source.Buffered()) // what is buffered is there
	if len(window) > 1 && window[len(window)-1] == '\r' {
		window = window[:len(window)-1]
	}
	return window
}

func (s *LineScanner) consume(n int) {
	_, _ = s.source.Discard(n) // n bytes are buffered
	s.Offset += int64(n)
}

// Next returns the first limit bytes of the next line and its whole length, both without its ending.
// It puts those bytes in room if they fit.
func (s *LineScanner) Next(room []byte, limit int) (start []byte, length int64, ok bool) {
	start = room[:0]
	for {
		window := s.window()
		if len(window) == 0 {
			if length > 0 {
				s.Line++
			}
			return start, length, length > 0
		}
		body, rest := window, []byte(nil)
		if end := indexEnding(window); end >= 0 {
			body, rest = window[:end], window[end:]
		}
		start = append(start, body[:min(len(body), limit-len(start))]...)
		length += int64(len(body))
		s.consume(len(body))
		if len(rest) > 0 {
			s.passEnding(rest)
			return start, length, true
		}
	}
}

// indexEnding is bytes.IndexAny for CR and LF, with vector instructions. It goes a stretch at a time,
// or a text without LF would be searched to its end for every line.
func indexEnding(window []byte) int {
	const stretch = 256
	for at := 0; at < len(window); at += stretch {
		part := window[at:min(at+stretch, len(window))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return at + cr
		} else if lf >= 0 {
			return at + lf
		}
	}
	return -1
}

func (s *LineScanner) passEnding(rest []byte) {
	s.Line++
	switch {
	case rest[0] == '\n':
		s.Endings.LF++
	case bytes.HasPrefix(rest, []byte(CRLF)):
		s.Endings.CRLF++
		s.consume(1)
	default:
		s.Endings.CR++
	}
	s.consume(1)
}

// SkipTo passes lines until Line is the given number, or the text ends.
func (s *LineScanner) SkipTo(line int) {
	for s.Line < line {
		// Whole lines are counted a window at a time, while that cannot overshoot.
		window := s.window()
		window = window[:bytes.LastIndexByte(window, '\n')+1]
		lf, cr, pairs := bytes.Count(window, []byte(LF)), bytes.Count(window, []byte(CR)), 0
		if cr > 0 {
			pairs = bytes.Count(window, []byte(CRLF))
		}
		if lines := lf + cr - pairs; lines > 0 && s.Line+lines <= line {
			s.Line += lines
			s.Endings = Endings{s.Endings.LF + lf - pairs, s.Endings.CRLF + pairs, s.Endings.CR + cr - pairs}
			s.consume(len(window))
			continue
		}
		for until := s.Offset + int64(max(len(window), s.source.Buffered())); s.Line < line && s.Offset <= until; {
			if _, _, ok := s.Next(nil, 0); !ok {
				return
			}
		}
	}
}
