package params

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// maxListItems bounds any list in the arguments.
const maxListItems = 10_000

// Value has the one field set that its param's type calls for.
type Value struct {
	Text    string
	Number  int
	On      bool
	Texts   []string
	Numbers []int
	Objects []Object
}

// value reads the value of a param. where names it in errors.
func (r Reader) value(p Param, raw json.RawMessage, where string) (Value, error) {
	raw = bytes.TrimSpace(raw)
	if p.Type == TypeArray {
		return r.list(p, raw, where)
	}
	scalar, isString := string(raw), raw[0] == '"'
	if isString {
		var err error
		scalar, err = readString(raw, where)
		if err != nil {
			return Value{}, err
		}
	}
	v, ok := p.scalar(scalar, isString)
	if !ok {
		return Value{}, invalid("%s must be %s, not %s.", where, p.expected(), text.Clip(string(raw), 60))
	}
	return v, nil
}

// scalar reads a value that is no list. A number or a boolean may have come as a string, but not the reverse.
func (p Param) scalar(sent string, isString bool) (v Value, ok bool) {
	word := strings.TrimSpace(sent)
	switch {
	case p.Enum != nil:
		word = strings.TrimSuffix(strings.ToLower(word), "_with_matches") // as ripgrep and other tools call "files"
		return Value{Text: word}, isString && slices.Contains(p.Enum, word)
	case p.Type == TypeString:
		return Value{Text: sent}, isString
	case p.Type == TypeBoolean:
		on := strings.EqualFold(word, "true")
		return Value{On: on}, on || strings.EqualFold(word, "false")
	}
	number, err := strconv.ParseFloat(word, 64)
	isWhole := err == nil && number == math.Trunc(number) && !math.IsInf(number, 0)
	return Value{Number: int(min(number, largestNumber))}, isWhole && number >= float64(p.least)
}

func (r Reader) list(p Param, raw json.RawMessage, where string) (Value, error) {
	var v Value
	items := listItems(p, raw)
	if len(items) > maxListItems {
		return v, fault.New(fault.TooLarge, "%s has %d items, and the limit is %d. Send fewer in each call.", where, len(items), maxListItems)
	}
	for i, item := range items {
		at := fmt.Sprintf("%s[%d]", where, i)
		if p.Items != nil {
			object, err := r.inner(p).object(item, at+".")
			if err != nil {
				return v, err
			}
			v.Objects = append(v.Objects, object)
			continue
		}
		scalar, err := r.value(Param{Type: p.itemType, least: p.least}, item, at)
		switch {
		case err != nil:
			return v, err
		case p.itemType == TypeInteger:
			v.Numbers = append(v.Numbers, scalar.Number)
		default:
			v.Texts = append(v.Texts, scalar.Text)
		}
	}
	return v, nil
}

// listItems returns the items of a list, which may have come inside a string. Anything else is one item.
func listItems(p Param, raw json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(unwrap(raw), &items) != nil {
		return []json.RawMessage{raw}
	}
	// The glob "[0]" parses as a list, but not as one of strings.
	cameAsString, startsWithOther := raw[0] == '"', len(items) > 0 && items[0][0] != '"'
	if p.itemType == TypeString && cameAsString && startsWithOther {
		return []json.RawMessage{raw}
	}
	return items
}

// unwrap returns the JSON object or array that a string holds, or else raw itself.
func unwrap(raw json.RawMessage) json.RawMessage {
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 || raw[0] != '"' {
		return raw
	}
	inner, err := readString(raw, "")
	inner = strings.TrimSpace(inner)
	opens := strings.HasPrefix(inner, "[") || strings.HasPrefix(inner, "{")
	if err == nil && opens && json.Valid([]byte(inner)) {
		return json.RawMessage(inner)
	}
	return raw
}

// readString refuses what package json would silently turn into U+FFFD, and so write to a file.
func readString(raw json.RawMessage, where string) (string, error) {
	var s string
	if err := json.Unmarshal(raw, &s); err != nil {
		return "", invalid("%s must be a string, not %s.", where, text.Clip(string(raw), 60))
	}
	if strings.Contains(s, string(utf8.RuneError)) && (!utf8.Valid(raw) || hasLoneSurrogate(raw)) {
		return "", invalid("%s holds invalid UTF-8 or half of a surrogate pair. Send whole characters.", where)
	}
	return s, nil
}

// hasLoneSurrogate looks through the escapes of a valid JSON string.
func hasLoneSurrogate(raw []byte) bool {
	const high, low = 0xd800 >> 10, 0xdc00 >> 10
	wantLow := false
	for i := 0; i < len(raw); i++ {
		var unit uint64
		switch {
		case raw[i] == '\\' && raw[i+1] == 'u':
			unit, _ = strconv.ParseUint(string(raw[i+2:i+6]), 16, 16) // valid JSON has four hex digits here
			i += len(`u0000`)
		case raw[i] == '\\':
			i++
		}
		if isLow := unit>>10 == low; isLow != wantLow {
			return true
		}
		wantLow = unit>>10 == high
	}
	return false
}
