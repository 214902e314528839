package extract

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
)

// JSON finds the keys of objects, and the items of arrays that are objects or arrays themselves, which go by
// their index. It allows comments, trailing commas and several values in a row. It stops at the first error.
func JSON(ctx context.Context, source string) (*File, error) {
	r := jsonReader{source: source}
	for r.skipSpace(); r.offset < len(source) && len(r.Errors) == 0; r.skipSpace() {
		r.value(0)
	}
	if r.tooDeep {
		return nil, ErrTooDeep
	}
	return &r.File, ctx.Err()
}

type jsonReader struct {
	File
	source  string
	offset  int
	tooDeep bool
}

// peek returns the next byte, or 0 at the end.
func (r *jsonReader) peek() byte {
	if r.offset >= len(r.source) {
		return 0
	}
	return r.source[r.offset]
}

func (r *jsonReader) fail() {
	if len(r.Errors) == 0 {
		r.addErrorAt(r.offset)
	}
}

// skipSpace passes white space and comments.
func (r *jsonReader) skipSpace() {
	for {
		rest := strings.TrimLeft(r.source[r.offset:], " \t\n")
		r.offset = len(r.source) - len(rest)
		var after string
		switch {
		case strings.HasPrefix(rest, "//"):
			_, after, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, after, _ = strings.Cut(rest[2:], "*/")
		default:
			return
		}
		end := len(r.source) - len(after)
		r.addPart(Comment, r.offset, end)
		r.offset = end
	}
}

func (r *jsonReader) value(depth int) {
	switch opener := r.peek(); {
	case depth > MaxDepth:
		r.tooDeep = true
		r.fail()
	case opener == '{':
		r.members('}', depth)
	case opener == '[':
		r.members(']', depth)
	default:
		r.scalar()
	}
}

// members reads an object or an array, from its opening bracket on.
func (r *jsonReader) members(closer byte, depth int) {
	r.offset++
	for index := 0; len(r.Errors) == 0; index++ {
		r.skipSpace()
		if r.peek() == closer {
			r.offset++
			return
		}
		d := Declaration{Kind: Key, Span: Span{Start: r.offset}, Listed: true}
		if closer == '}' {
			d.Name = r.key()
		} else if r.peek() == '{' || r.peek() == '[' {
			d.Name = strconv.Itoa(index)
		}
		r.value(depth + 1)
		d.End = r.offset
		if d.Name != "" {
			r.add(d)
		}
		r.skipSpace()
		if r.peek() == ',' {
			r.offset++
		} else if r.peek() != closer {
			r.fail()
		}
	}
}

// key reads a key and its colon, and returns the key without quotes or escapes.
func (r *jsonReader) key() string {
	literal := r.scalar()
	r.skipSpace()
	if r.peek() != ':' {
		r.fail()
		return ""
	}
	r.offset++
	r.skipSpace()
	key := unquoted(literal)
	if strings.Contains(key, `\`) {
		_ = json.Unmarshal([]byte(literal), &key) // a key with a bad escape stays as it is written
	}
	if key == "" {
		return `""`
	}
	return key
}

// scalar reads a string, a number or a word.
func (r *jsonReader) scalar() string {
	rest := r.source[r.offset:]
	length := strings.IndexAny(rest, " \t\n,:[]{}/")
	if quote := r.peek(); quote == '"' || quote == '\'' {
		length = quotedLength(rest)
	} else if length < 0 {
		length = len(rest)
	}
	if length == 0 {
		r.fail()
	}
	r.offset += length
	return rest[:length]
}

// quotedLength returns the length of the string literal with which text starts, or 0 if it is not closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}
