package configfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is JSON that may have comments and trailing commas. Of two members with one name, the last counts.
var JSON Format = jsonFormat{}

type jsonFormat struct{}

// maxBrackets keeps the parser, which has no limit on nesting, from exhausting the stack.
const maxBrackets = 100_000

// parseJSON returns the syntax of the top object, or nil for a source with no value at all.
func parseJSON(source string) (*hujson.Value, error) {
	// Package json refuses deep nesting, so what it takes is safe at any size.
	if strings.Count(source, "[")+strings.Count(source, "{") > maxBrackets && !json.Valid([]byte(source)) {
		return nil, fmt.Errorf("it has more than %d brackets, and is not plain JSON", maxBrackets)
	}
	top, err := hujson.Parse([]byte(source + "\n")) // the parser wants an ending after a comment on the last line
	if err != nil {
		if probe, err := hujson.Parse([]byte(source + "\n{}")); err == nil && probe.StartOffset > len(source) {
			return nil, nil
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if top.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return &top, nil
}

// jsonSyntax is a source with what parseJSON gives for it.
type jsonSyntax struct {
	source string
	top    *hujson.Value
}

func (jsonFormat) parse(source string) (map[string]any, syntax, error) {
	top, err := parseJSON(source)
	if top == nil {
		return map[string]any{}, jsonSyntax{source: source}, err
	}
	return jsonData(top).(map[string]any), jsonSyntax{source, top}, nil
}

func jsonData(v *hujson.Value) any {
	switch value := v.Value.(type) {
	case *hujson.Object:
		table := make(map[string]any, len(value.Members))
		for i := range value.Members {
			table[nameOf(value.Members[i])] = jsonData(&value.Members[i].Value)
		}
		return table
	case *hujson.Array:
		list := make([]any, len(value.Elements))
		for i := range list {
			list[i] = jsonData(&value.Elements[i])
		}
		return list
	}
	switch literal := v.Value.(hujson.Literal); literal.Kind() {
	case '"':
		return unquoted(literal)
	case 't', 'f':
		return literal.Bool()
	case '0':
		return json.Number(literal)
	}
	return null{}
}

func nameOf(member hujson.ObjectMember) string { return unquoted(member.Name.Value.(hujson.Literal)) }

// unquoted decodes only a string with escapes, since a config may have a million strings.
func unquoted(literal hujson.Literal) string {
	if slices.Contains(literal, '\\') {
		return literal.String()
	}
	return string(literal[1 : len(literal)-1])
}

func membersOf(object *hujson.Value) []hujson.ObjectMember {
	return object.Value.(*hujson.Object).Members
}

// descend follows a key as far as the source has it. It returns the last object on the way, the rest of
// the key from there, and the index of the member that the rest starts with, or -1.
func descend(top *hujson.Value, key Key) (object *hujson.Value, rest Key, index int) {
	members := membersOf(top)
	for i, member := range slices.Backward(members) {
		if nameOf(member) != key[0] {
			continue
		}
		if len(key) == 1 || member.Value.Value.Kind() != '{' {
			return top, key, i
		}
		return descend(&members[i].Value, key[1:])
	}
	return top, key, -1
}

func (j jsonSyntax) span(key Key) (start, end int) {
	object, _, index := descend(j.top, key)
	value := membersOf(object)[index].Value
	return value.StartOffset, value.EndOffset
}

func jsonMember(name, value string) string { return String(name).oneLine(nil) + ": " + value }

func (j jsonSyntax) set(key Key, value Value) string {
	source, top := j.source, j.top
	if top == nil {
		ending := lineEnding(source)
		if source != "" && !strings.HasSuffix(source, "\n") {
			source += ending
		}
		source += "{}" + ending
		top, _ = parseJSON(source) // parseJSON has tried this very addition
	}
	object, rest, index := descend(top, key)
	members := membersOf(object)
	if index >= 0 {
		old := members[index].Value
		return splice(source, old.StartOffset, old.EndOffset, value.oneLine(jsonMember))
	}
	added := newMember{key: rest, value: value, ending: lineEnding(source), step: "  "}
	if all := membersOf(top); len(all) > 0 && startsLine(source, all[0].Name.StartOffset) {
		added.step = cmp.Or(indentAt(source, all[0].Name.StartOffset), added.step)
	}
	if len(members) == 0 {
		return added.intoEmpty(source, object)
	}
	return added.afterLast(source, object)
}

func startsLine(source string, offset int) bool {
	return isBlank(source[lineStart(source, offset):offset])
}

// newMember is a member to add to an object, inside as many new objects as its key needs.
type newMember struct {
	key          Key
	value        Value
	ending, step string // step is one level of indentation
}

func (m newMember) oneLine() string {
	return jsonMember(m.key[0], Value{}.with(m.key[1:], m.value).oneLine(jsonMember))
}

// lines starts with a line ending, and has none at its end.
func (m newMember) lines(indent string) string {
	if len(m.key) == 1 {
		return m.ending + indent + m.oneLine()
	}
	inner := m
	inner.key = m.key[1:]
	return m.ending + indent + jsonMember(m.key[0], "{") + inner.lines(indent+m.step) + m.ending + indent + "}"
}

// lastLineBreak returns where a line can be added at the end of an object: after the comments there,
// and before the line of the closing brace. It reports false if the brace shares its line with them.
func lastLineBreak(source string, object *hujson.Value) (offset int, found bool) {
	brace := object.EndOffset - 1
	content := len(strings.TrimRight(source[:brace], " \t\r\n"))
	if end, _ := lineEnd(source, content); end < brace {
		return end, true
	}
	return content, false
}

func (m newMember) intoEmpty(source string, object *hujson.Value) string {
	outer := indentAt(source, object.StartOffset)
	at, found := lastLineBreak(source, object)
	if found {
		return splice(source, at, at, m.lines(outer+m.step))
	}
	return splice(source, at, object.EndOffset-1, m.lines(outer+m.step)+m.ending+outer)
}

// afterLast follows the last member's manner: on a line of its own or not, and with a trailing comma or not.
func (m newMember) afterLast(source string, object *hujson.Value) string {
	parts := partsOf(object)
	last := parts[len(parts)-1]
	if !startsLine(source, last.start) {
		return splice(source, last.end, last.end, ", "+m.oneLine())
	}
	return withLinesAfter(source, object, last, m.lines(indentAt(source, last.start)))
}

// delete takes out every member of that name, or an earlier one would come to count.
func (j jsonSyntax) delete(key Key) string {
	object, rest, index := descend(j.top, key)
	source := withoutPart(j.source, object, index)
	if !slices.ContainsFunc(membersOf(object)[:index], func(earlier hujson.ObjectMember) bool { return nameOf(earlier) == rest[0] }) {
		return source
	}
	top, err := parseJSON(source)
	if err != nil {
		return source // it fails the check of the edit
	}
	return jsonSyntax{source, top}.delete(key)
}
