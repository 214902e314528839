package mcpserver

import (
	"bytes"
	"encoding/json"
)

// maxMemberBytes bounds a top-level member that may be the id.
const maxMemberBytes = 256

// idFinder picks the id out of a message that is too large or too broken to decode, in fixed memory,
// so that the client's call gets its error instead of waiting forever.
type idFinder struct {
	depth             int
	inString, escaped bool
	member            []byte // the top-level member being read, while it is short
	found             json.RawMessage
}

func (f *idFinder) feed(data []byte) {
	for _, b := range data {
		switch {
		case f.escaped:
			f.escaped = false
		case f.inString:
			f.escaped, f.inString = b == '\\', b != '"'
		case b == '"':
			f.inString = true
		case b == '{' || b == '[':
			f.depth++
			if f.depth == 1 {
				continue
			}
		case b == '}' || b == ']':
			f.depth--
			if f.depth == 0 {
				f.endMember()
				continue
			}
		case b == ',' && f.depth == 1:
			f.endMember()
			continue
		}
		if len(f.member) <= maxMemberBytes {
			f.member = append(f.member, b)
		}
	}
}

func (f *idFinder) endMember() {
	key, value, _ := bytes.Cut(f.member, []byte(":"))
	value = bytes.TrimSpace(value)
	if f.found == nil && len(f.member) <= maxMemberBytes && string(bytes.TrimSpace(key)) == `"id"` &&
		json.Valid(value) && bytes.IndexByte([]byte(`"-0123456789`), value[0]) >= 0 {
		f.found = bytes.Clone(value)
	}
	f.member = f.member[:0]
}

// id returns the id, a string or a number, or nil if none was found.
func (f *idFinder) id() json.RawMessage { return f.found }

func idIn(message []byte) json.RawMessage {
	finder := &idFinder{}
	finder.feed(message)
	return finder.id()
}
