package configfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Value is a setting, a table of them, or nothing. Asking one for what it is not gives a zero result,
// so that a config of any shape can be read without checks.
type Value struct{ data any }

// null is JSON's null, which unlike a missing key exists.
type null struct{}

// String returns a text as a value.
func String(s string) Value { return Value{s} }

// Strings returns a list of texts as a value.
func Strings(items ...string) Value {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return Value{list}
}

// Int returns a whole number as a value, for a JSON document.
func Int(n int) Value { return Value{json.Number(strconv.Itoa(n))} }

// Table returns a table with some settings.
func Table(settings map[string]Value) Value {
	table := make(map[string]any, len(settings))
	for name, value := range settings {
		table[name] = value.data
	}
	return Value{table}
}

// At returns what lies inside a table, by the names of the tables on the way.
func (v Value) At(names ...string) Value {
	for _, name := range names {
		table, _ := v.data.(map[string]any)
		v = Value{table[name]}
	}
	return v
}

// Exists reports whether there is a value.
func (v Value) Exists() bool { return v.data != nil }

// IsTable reports whether the value is a TOML table or a JSON object.
func (v Value) IsTable() bool {
	_, is := v.data.(map[string]any)
	return is
}

// IsEmptyTable reports whether the value is a table that holds nothing.
func (v Value) IsEmptyTable() bool { return v.IsTable() && len(v.Names()) == 0 }

// IsList reports whether the value is a list.
func (v Value) IsList() bool {
	_, is := v.data.([]any)
	return is
}

// Is reports whether the value is this boolean.
func (v Value) Is(want bool) bool {
	got, isBool := v.data.(bool)
	return isBool && got == want
}

// Names returns the names in a table, sorted.
func (v Value) Names() []string {
	table, _ := v.data.(map[string]any)
	return slices.Sorted(maps.Keys(table))
}

// Text returns a string's text.
func (v Value) Text() string {
	s, _ := v.data.(string)
	return s
}

// Items returns the items of a list.
func (v Value) Items() (items []Value) {
	list, _ := v.data.([]any)
	for _, item := range list {
		items = append(items, Value{item})
	}
	return items
}

// Texts returns the strings in a list. A string is a list of one.
func (v Value) Texts() (texts []string) {
	for _, item := range append(v.Items(), v) {
		if s, is := item.data.(string); is {
			texts = append(texts, s)
		}
	}
	return texts
}

// Equal reports whether two values mean the same.
func (v Value) Equal(other Value) bool { return sameData(v.data, other.data) }

// Append returns a list with more items at its end. Anything but a list counts as an empty one.
func (v Value) Append(items ...Value) Value {
	var list []any
	for _, item := range slices.Concat(v.Items(), items) {
		list = append(list, item.data)
	}
	return Value{list}
}

// Overlaid returns v with another value on top, as a program merges two configs: tables are joined,
// and anything else is replaced.
func (v Value) Overlaid(top Value) Value {
	if !top.Exists() {
		return v
	}
	if !v.IsTable() || !top.IsTable() {
		return top
	}
	table := maps.Clone(v.data.(map[string]any))
	for _, name := range top.Names() {
		table[name] = v.At(name).Overlaid(top.At(name)).data
	}
	return Value{table}
}

// with returns a copy of a table in which a key has a value, or with the zero Value is gone.
func (v Value) with(key Key, value Value) Value {
	if len(key) == 0 {
		return value
	}
	table := map[string]any{}
	old, _ := v.data.(map[string]any)
	maps.Copy(table, old)
	if inner := v.At(key[0]).with(key[1:], value); inner.Exists() {
		table[key[0]] = inner.data
	} else {
		delete(table, key[0])
	}
	return Value{table}
}

// oneLine writes a value on one line, with each member of a table as the format writes one.
// JSON and TOML agree on strings, numbers, booleans and lists.
func (v Value) oneLine(member func(name, value string) string) string {
	var parts []string
	switch data := v.data.(type) {
	case map[string]any:
		for _, name := range v.Names() {
			parts = append(parts, member(name, v.At(name).oneLine(member)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v.Items() {
			parts = append(parts, item.oneLine(member))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case null:
		return "null"
	default:
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(data) // a value that does not encode fails the check of the edit
		// TOML's strings have JSON's escapes, and only forbid a raw DEL besides.
		return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\x7f", `\u007f`)
	}
}
