package notebook

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/text"
)

// source is a cell's source as it is stored: an array of strings, usually one for each line, or one string.
type source struct {
	value
	strings []value
}

func readSource(v value) (s source, ok bool) {
	if v.isString() {
		return source{v, []value{v}}, true
	}
	s.value = v
	for item := range v.items() {
		if !item.isString() {
			return s, false
		}
		s.strings = append(s.strings, item)
	}
	return s, v.isArray()
}

// firstOffset returns where the first line stands in the JSON.
func (s source) firstOffset() int {
	if len(s.strings) == 0 {
		return s.start
	}
	return s.strings[0].start
}

// layout is the JSON around and between the lines of a source, with their quotes. between is empty for one string.
type layout struct{ open, between, close string }

func (s source) layout() layout {
	if s.isString() {
		return layout{`"`, "", `"`}
	}
	if len(s.strings) == 0 {
		return s.emptyLayout()
	}
	first, last := s.strings[0], s.strings[len(s.strings)-1]
	l := layout{open: s.json[s.start : first.start+1], close: s.json[last.end-1 : s.end]}
	switch {
	case len(s.strings) > 1:
		l.between = s.json[first.end-1 : s.strings[1].start+1]
	case l.open == `["`:
		l.between = s.betweenOnOneLine()
	default:
		l.between = `",` + l.open[1:]
	}
	return l
}

// emptyLayout is the layout for an array that has no strings to go by. It follows the line of the array's key.
func (s source) emptyLayout() layout {
	const depthOfKey = 3 // in the notebook, its cells and the cell
	before := s.json[:s.start]
	lineStart := strings.LastIndexAny(before, text.CRLF) + 1
	key := strings.TrimLeft(before[lineStart:], " \t")
	if !strings.HasPrefix(key, `"source"`) {
		return layout{`["`, s.betweenOnOneLine(), `"]`}
	}
	indent := before[lineStart : len(before)-len(key)]
	outer := text.EndingAt(s.json, s.start) + indent
	inner := outer + indent[:len(indent)/depthOfKey]
	return layout{"[" + inner + `"`, `",` + inner + `"`, `"` + outer + "]"}
}

// betweenOnOneLine has a space after its comma if the array has one after its colon.
func (s source) betweenOnOneLine() string {
	if s.json[s.start-1] == ' ' {
		return `", "`
	}
	return `","`
}

// sourceWriter puts the inside of a source together from what stays and what is new, in rising order.
type sourceWriter struct {
	source    source
	layout    layout
	asciiOnly func() bool
	out       strings.Builder
	// pending is the break after a line. It is written only if more follows, so that no empty string comes last.
	pending string
	// keepsEnd is set once no more new text follows.
	keepsEnd bool

	// How far the old source has been passed: to so many bytes inside one of its strings, which is an offset in Source.
	index, inside, offset int
}

func (w *sourceWriter) write(raw string) {
	w.out.WriteString(w.pending)
	w.out.WriteString(raw)
	w.pending = ""
}

// keep copies the JSON of decoded[from:to] as it is, with the breaks between its strings.
func (w *sourceWriter) keep(decoded string, from, to int) {
	if from == to {
		return
	}
	all := w.source.strings
	start := all[0].start + 1
	if from > 0 {
		w.seek(from)
		w.passEndedStrings()
		start = w.position()
	}
	w.seek(to)
	if to == len(decoded) && w.keepsEnd {
		w.index = len(all) - 1 // past any empty strings
		w.inside = len(all[w.index].inside())
	}
	w.write(w.source.json[start:w.position()])
	if decoded[to-1] == '\n' && w.inside == len(all[w.index].inside()) {
		w.pending = w.layout.between
		if w.index+1 < len(all) {
			w.pending = w.source.json[w.position() : all[w.index+1].start+1]
		}
	}
}

func (w *sourceWriter) position() int { return w.source.strings[w.index].start + 1 + w.inside }

// seek moves on to an offset in Source. If that lies between two strings, it stops at the end of the first.
func (w *sourceWriter) seek(offset int) {
	for w.offset < offset {
		w.passEndedStrings()
		rest := w.source.strings[w.index].inside()[w.inside:]
		decoded, size := nextPiece(rest)
		if rest[0] != '\\' {
			size = min(size, offset-w.offset)
			decoded = decoded[:size]
		}
		w.inside += size
		w.offset += len(decoded)
	}
}

func (w *sourceWriter) passEndedStrings() {
	for w.index+1 < len(w.source.strings) && w.inside == len(w.source.strings[w.index].inside()) {
		w.index, w.inside = w.index+1, 0
	}
}

// add writes new text, a string for each line.
func (w *sourceWriter) add(s string) {
	asciiOnly := !text.IsASCII(s) && w.asciiOnly()
	for line := range strings.Lines(s) {
		w.write(escape(line, asciiOnly))
		if strings.HasSuffix(line, text.LF) {
			w.pending = w.layout.between
		}
	}
}

// escape spells s as the inside of a JSON string, as Jupyter does. Package encoding/json would also escape U+2028.
func escape(s string, asciiOnly bool) string {
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch short := strings.IndexRune("\"\\\b\f\n\r\t", r); {
		case short >= 0:
			out.WriteString(`\` + `"\bfnrt`[short:short+1])
		case r < ' ' || r >= utf8.RuneSelf && asciiOnly:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}
