package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// maxListItems bounds any list in the arguments.
const maxListItems = 10_000

// arguments are the values of a call, by the names of its params. One that was left out reads as zero.
type arguments map[string]value

// value has the one field set that its param's type calls for.
type value struct {
	text    string
	number  int
	on      bool
	texts   []string
	objects []arguments
}

func (a arguments) has(name string) bool {
	_, ok := a[name]
	return ok
}

// numberOr returns an integer argument, or fallback if it was left out.
func (a arguments) numberOr(name string, fallback int) int {
	if !a.has(name) {
		return fallback
	}
	return a[name].number
}

// repairer reads JSON arguments, forgiving the slips that have only one meaning and refusing the rest.
type repairer struct {
	// lenient ignores unknown arguments. A synonym then counts only for a required argument that is missing.
	lenient bool
}

func (r repairer) repair(params []param, raw json.RawMessage) (arguments, error) {
	if len(bytes.TrimSpace(raw)) == 0 || isNull(raw) {
		raw = json.RawMessage("{}")
	}
	return r.object(params, raw, "")
}

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...)
}

func isNull(raw json.RawMessage) bool { return string(bytes.TrimSpace(raw)) == "null" }

// unwrap returns the JSON object or array that a string holds, or else raw itself.
func unwrap(raw json.RawMessage) json.RawMessage {
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 || raw[0] != '"' {
		return raw
	}
	inner, err := readString(raw, "")
	if inner = strings.TrimSpace(inner); err == nil && (strings.HasPrefix(inner, "[") || strings.HasPrefix(inner, "{")) && json.Valid([]byte(inner)) {
		return json.RawMessage(inner)
	}
	return raw
}

// object reads one object. where names it in errors, and is empty for the call's own arguments.
func (r repairer) object(params []param, raw json.RawMessage, where string) (arguments, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(unwrap(raw), &fields); err != nil || fields == nil {
		return nil, invalid("%s must be a JSON object, with %s.", cmp.Or(strings.TrimSuffix(where, "."), "the arguments"), nameList(params))
	}
	if r.lenient {
		dropUnknown(params, fields)
	}
	args, sentAs := arguments{}, map[string]string{}
	strays := map[string]json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		p, known := findParam(params, key)
		if !known {
			strays[key] = fields[key]
			continue
		}
		if isNull(fields[key]) {
			continue
		}
		v, err := r.value(p, fields[key], where+p.name)
		if err != nil {
			return nil, err
		}
		if args.has(p.name) && !reflect.DeepEqual(args[p.name], v) {
			return nil, invalid("%s and %s both mean %s%s, and they differ. Send only %s.", shortQuote(sentAs[p.name]), shortQuote(key), where, p.name, p.name)
		}
		args[p.name], sentAs[p.name] = v, key
	}
	if err := r.adopt(args, params, strays, where); err != nil {
		return nil, err
	}
	for _, p := range params {
		if p.required && !args.has(p.name) {
			return nil, invalid("%s%s is missing. Send it as %s.%s", where, p.name, p.expected(), p.deletionHint())
		}
	}
	return args, nil
}

// dropUnknown removes the fields that a lenient tool does not read.
func dropUnknown(params []param, fields map[string]json.RawMessage) {
	var missing []param
	for _, p := range params {
		if _, sent := fields[p.name]; p.required && !sent {
			missing = append(append(missing, p), p.items...)
		}
	}
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool {
		_, standsIn := findParam(missing, key)
		return !standsIn && !slices.ContainsFunc(params, func(p param) bool { return nameKey(p.name) == nameKey(key) })
	})
}

// adopt takes stray fields for the one object of a list that was left out, and refuses any other.
func (r repairer) adopt(a arguments, params []param, strays map[string]json.RawMessage, where string) error {
	var holder param
	if i := slices.IndexFunc(params, func(p param) bool { return p.items != nil }); i >= 0 {
		holder = params[i]
	}
	for _, key := range slices.Sorted(maps.Keys(strays)) {
		item, belongs := findParam(holder.items, key)
		switch {
		case belongs && isNull(strays[key]):
			delete(strays, key)
		case belongs && a.has(holder.name):
			return invalid("%s belongs inside each object of %s. Move it there.", item.name, holder.name)
		case !belongs:
			return invalid("%s is not an argument%s. %s Nothing was done. The arguments are %s.",
				shortQuote(key), strings.TrimSuffix(prefixed(" of ", where), "."), suggestParam(append(slices.Clone(params), holder.items...), key), nameList(params))
		}
	}
	if len(strays) == 0 {
		return nil
	}
	raw, _ := json.Marshal(strays) // they were valid JSON a moment ago
	object, err := r.object(holder.items, raw, "")
	a[holder.name] = value{objects: []arguments{object}}
	return err
}

func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

func shortQuote(s string) string { return strconv.Quote(text.Clip(s, 60)) }

func nameList(params []param) string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (p param) deletionHint() string {
	if p.name == "newText" || p.name == "new" || p.name == "replacement" {
		return ` To delete the text, send "".`
	}
	return ""
}

func (p param) expected() string {
	switch {
	case p.enum != nil:
		return "one of " + strings.Join(p.enum, ", ")
	case p.kind == integerType:
		return fmt.Sprintf("a whole number from %d", p.least)
	case p.kind == booleanType:
		return "true or false"
	case p.items != nil:
		return "a list of objects with " + nameList(p.items)
	case p.kind == arrayType:
		return "a list of strings"
	}
	return "a string"
}

func (r repairer) value(p param, raw json.RawMessage, where string) (v value, err error) {
	raw = bytes.TrimSpace(raw)
	if p.kind == arrayType {
		return r.list(p, raw, where)
	}
	scalar, isString := string(raw), raw[0] == '"'
	if isString {
		if scalar, err = readString(raw, where); err != nil {
			return v, err
		}
	}
	ok := false
	switch word := strings.TrimSpace(scalar); {
	case p.enum != nil:
		v.text = strings.TrimSuffix(strings.ToLower(word), "_with_matches") // as ripgrep and other tools call "files"
		ok = isString && slices.Contains(p.enum, v.text)
	case p.kind == stringType:
		v.text, ok = scalar, isString
	case p.kind == booleanType:
		v.on = strings.EqualFold(word, "true")
		ok = v.on || strings.EqualFold(word, "false")
	default:
		number, err := strconv.ParseFloat(word, 64)
		ok = err == nil && number == math.Trunc(number) && number >= float64(p.least) && !math.IsInf(number, 0)
		v.number = int(min(number, math.MaxInt>>10)) // leaves room for sums and products
	}
	if !ok {
		return v, invalid("%s must be %s, not %s.", where, p.expected(), text.Clip(string(raw), 60))
	}
	return v, nil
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
	wantLow := false
	for i := 0; i < len(raw); i++ {
		var unit uint64
		if raw[i] == '\\' {
			if i++; raw[i] == 'u' {
				unit, _ = strconv.ParseUint(string(raw[i+1:i+5]), 16, 16)
				i += 4
			}
		}
		if isLow := unit>>10 == 0xdc00>>10; isLow != wantLow {
			return true
		}
		wantLow = unit>>10 == 0xd800>>10
	}
	return false
}

func (r repairer) list(p param, raw json.RawMessage, where string) (v value, err error) {
	var items []json.RawMessage
	if inner := unwrap(raw); json.Unmarshal(inner, &items) != nil || p.items == nil && raw[0] == '"' && len(items) > 0 && items[0][0] != '"' {
		items = []json.RawMessage{raw} // one item where a list is due; a glob such as "[0]" is no list
	}
	if len(items) > maxListItems {
		return v, fault.New(fault.TooLarge, "%s has %d items, and the limit is %d. Send fewer in each call.", where, len(items), maxListItems)
	}
	for i, item := range items {
		at := fmt.Sprintf("%s[%d]", where, i)
		if p.items != nil {
			object, err := r.object(p.items, item, at+".")
			if err != nil {
				return v, err
			}
			v.objects = append(v.objects, object)
			continue
		}
		s, err := r.value(str(p.name, ""), item, at)
		if err != nil {
			return v, err
		}
		v.texts = append(v.texts, s.text)
	}
	return v, nil
}
