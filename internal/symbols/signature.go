package symbols

import (
	"strings"

	"github.com/filewright/filewright/internal/symbols/extract"
	"github.com/filewright/filewright/internal/text"
)

// How many bytes of a signature are shown. A value's is its first line, of which the start says enough.
const (
	longestSignature = 200
	longestValue     = 80
)

// signature returns a symbol's text up to its body on one line, or its first line if it has no body.
func (b *builder) signature(s *Symbol, d extract.Declaration) string {
	headEnd := d.HeadEnd
	limit, end := longestSignature, min(headEnd, s.Bare.End)
	cutShort := false
	if headEnd <= s.Bare.Start {
		limit, end = longestValue, s.Bare.End
		if line := b.lineOf(s.Bare.Start); line < len(b.lineStarts) && b.lineStarts[line] < end {
			end, cutShort = b.lineStarts[line], true
		}
	}
	head := b.oneLine(Span{Start: s.Bare.Start, End: end}, limit)
	if cutShort {
		// The row's line numbers say that there is more: `names = [` is shown as `names`.
		head = strings.TrimRight(head, " ([{=:\\")
	}
	for _, part := range s.Leading {
		if part.Kind == Export {
			head = b.oneLine(part.Span, limit) + " " + head
		}
	}
	if d.TailStart > headEnd {
		head += "…" + b.oneLine(Span{Start: d.TailStart, End: s.Bare.End}, limit)
	}
	return text.Excerpt(head, limit)
}

// oneLine returns a little more than limit bytes of a span, without comments and with single spaces.
// Parameters that had a line each come out as if they had been written on one.
func (b *builder) oneLine(span Span, limit int) string {
	var line []byte
	gap, broken := false, false // white space, and a line break, since the last character
	for offset := span.Start; offset < span.End && len(line) <= limit+4; offset++ {
		char := b.source[offset]
		if strings.IndexByte(spaces, char) >= 0 {
			gap, broken = true, broken || char == '\n'
			continue
		}
		if (char == '#' || char == '/') && b.starting[offset].Kind == Comment {
			gap, offset = true, b.starting[offset].End-1
			continue
		}
		if gap && len(line) > 0 {
			last := line[len(line)-1]
			switch {
			case broken && char == ')' && last == ',':
				line = line[:len(line)-1]
			case broken && (char == ')' || last == '('):
			default:
				line = append(line, ' ')
			}
		}
		line, gap, broken = append(line, char), false, false
	}
	return string(line)
}
