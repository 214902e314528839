package notebook

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const jsonSpace = " \t\r\n"

// value is the place of a value in JSON that is known to be valid. Package encoding/json does not tell
// places, and would copy every stored image. The zero value stands for a member that is missing.
type value struct {
	json       string
	start, end int
}

// valueAt returns the first value at or after an offset, past any punctuation between values.
func valueAt(json string, at int) value {
	start := len(json) - len(strings.TrimLeft(json[at:], jsonSpace+",:"))
	end := start
	for depth := 0; end == start || depth > 0; {
		switch json[end] {
		case '"':
			end = stringEnd(json, end)
		case '{', '[':
			depth++
			end++
		case '}', ']':
			depth--
			end++
		default:
			end++
			for end < len(json) && strings.IndexByte(`,"{}[]`, json[end]) < 0 {
				end++
			}
		}
	}
	return value{json, start, end}
}

// stringEnd returns the offset after the string that starts at an offset.
func stringEnd(json string, start int) int {
	for at := start + 1; ; {
		quote := at + strings.IndexByte(json[at:], '"')
		backslashes := quote - len(strings.TrimRight(json[:quote], `\`))
		if backslashes%2 == 0 {
			return quote + 1
		}
		at = quote + 1
	}
}

func (v value) raw() string    { return v.json[v.start:v.end] }
func (v value) isArray() bool  { return strings.HasPrefix(v.raw(), "[") }
func (v value) isString() bool { return strings.HasPrefix(v.raw(), `"`) }

// items gives the items of an array, or by turns the keys and values of an object.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.isArray() && !strings.HasPrefix(v.raw(), "{") {
			return
		}
		for at := v.start + 1; strings.TrimLeft(v.json[at:v.end-1], jsonSpace) != ""; {
			item := valueAt(v.json, at)
			if !yield(item) {
				return
			}
			at = item.end
		}
	}
}

// object returns the members of an object, and none of any other value. Of two with one key the later counts, as in Python.
func (v value) object() map[string]value {
	if v.isArray() {
		return nil
	}
	members := map[string]value{}
	var key value
	isKey := true
	for item := range v.items() {
		if isKey {
			key = item
		} else {
			members[key.text()] = item
		}
		isKey = !isKey
	}
	return members
}

// text decodes a string, or joins an array of strings, which is how notebooks store lines. Other values are empty.
func (v value) text() string {
	var out strings.Builder
	if v.isString() {
		v.decodeTo(&out)
	} else if v.isArray() {
		for item := range v.items() {
			if item.isString() {
				item.decodeTo(&out)
			}
		}
	}
	return out.String()
}

// inside returns what stands between the quotes of a string.
func (v value) inside() string { return v.json[v.start+1 : v.end-1] }

func (v value) decodeTo(out *strings.Builder) {
	for rest := v.inside(); rest != ""; {
		decoded, size := nextPiece(rest)
		out.WriteString(decoded)
		rest = rest[size:]
	}
}

// nextPiece decodes the start of the inside of a string: one escape, or all up to the next. size is its length there.
func nextPiece(s string) (decoded string, size int) {
	const short, unit = len(`\n`), len(`\u0000`)
	switch plain := strings.IndexByte(s, '\\'); {
	case plain < 0:
		return s, len(s)
	case plain > 0:
		return s[:plain], plain
	case s[1] != 'u':
		i := strings.IndexByte(`"\/bfnrt`, s[1])
		return "\"\\/\b\f\n\r\t"[i : i+1], short
	}
	first := hexRune(s)
	if utf16.IsSurrogate(first) && strings.HasPrefix(s[unit:], `\u`) {
		if pair := utf16.DecodeRune(first, hexRune(s[unit:])); pair != utf8.RuneError {
			return string(pair), 2 * unit
		}
	}
	return string(first), unit // half a pair becomes U+FFFD
}

// hexRune reads the \u escape at the start of s.
func hexRune(s string) rune {
	number, _ := strconv.ParseUint(s[len(`\u`):len(`\u0000`)], 16, 16) // the JSON is valid
	return rune(number)
}
