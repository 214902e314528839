package configfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML is TOML. A table may be written with a header, with dotted keys or inline, and a new setting follows suit.
var TOML Format = tomlFormat{}

type tomlFormat struct{}

// tomlSyntax is a source that parses.
type tomlSyntax struct{ source string }

func (tomlFormat) parse(source string) (map[string]any, syntax, error) {
	settings := map[string]any{}
	err := toml.Unmarshal([]byte(source), &settings)
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := decodeErr.Position()
		return nil, nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return settings, tomlSyntax{source}, err
}

// statement is a table's header, or a key with its value.
type statement struct {
	key Key // from the top of the document
	// scope is the table to which the key, as it is written, is relative.
	scope Key
	// start and end are those of a header's name, or of a key and its value.
	start, valueStart, end int
	header                 bool
	inline                 bool // it stands inside an inline table
}

// statements lists those of a source that parses, in their order. An inline table comes before what it holds.
func statements(source string) (all []statement) {
	var parser unstable.Parser
	parser.Reset([]byte(source))
	var section Key
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			key, start, end := keyOf(node)
			section = key
			all = append(all, statement{key: key, start: start, end: end, header: true})
		case unstable.KeyValue:
			all = appendPair(all, source, node, section, false)
		}
	}
	return all
}

func keyOf(node *unstable.Node) (key Key, start, end int) {
	for names := node.Key(); names.Next(); {
		name := names.Node()
		if key == nil {
			start = int(name.Raw.Offset)
		}
		key, end = append(key, string(name.Data)), int(name.Raw.Offset+name.Raw.Length)
	}
	return key, start, end
}

func appendPair(all []statement, source string, node *unstable.Node, scope Key, inline bool) []statement {
	written, start, keyEnd := keyOf(node)
	pair := statement{key: scope.Join(written...), scope: scope, start: start, end: int(node.Raw.Offset + node.Raw.Length), inline: inline}
	pair.valueStart = len(source) - len(strings.TrimLeft(source[keyEnd:], " \t="))
	all = append(all, pair)
	if node.Value().Kind == unstable.InlineTable {
		for members := node.Value().Children(); members.Next(); {
			all = appendPair(all, source, members.Node(), pair.key, true)
		}
	}
	return all
}

func tomlKey(key Key) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	names := slices.Clone(key)
	for i, name := range names {
		if name == "" || strings.Trim(name, bare) != "" {
			names[i] = String(name).oneLine(nil)
		}
	}
	return strings.Join(names, ".")
}

func tomlMember(name, value string) string { return tomlKey(Key{name}) + " = " + value }

// lastOf returns the last statement that fits.
func lastOf(all []statement, fits func(statement) bool) (statement, bool) {
	for _, s := range slices.Backward(all) {
		if fits(s) {
			return s, true
		}
	}
	return statement{}, false
}

func (t tomlSyntax) span(key Key) (start, end int) {
	pair, _ := lastOf(statements(t.source), func(s statement) bool { return !s.header && slices.Equal(s.key, key) })
	return pair.valueStart, pair.end
}

func (t tomlSyntax) set(key Key, value Value) string {
	source := t.source
	all, table, ending := statements(source), key.Parent(), lineEnding(source)
	pair := func(scope Key) string { return tomlKey(key[len(scope):]) + " = " + value.oneLine(tomlMember) }

	// A pair at or above the key is its old value, or an inline table, to which nothing can be added from outside.
	if holder, found := lastOf(all, func(s statement) bool { return !s.header && key.Within(s.key) }); found {
		if len(holder.key) == len(key) {
			return splice(source, holder.valueStart, holder.end, value.oneLine(tomlMember))
		}
		if last, found := lastOf(all, func(s statement) bool { return s.inline && slices.Equal(s.scope, holder.key) }); found {
			return splice(source, last.end, last.end, ", "+pair(holder.key))
		}
		return splice(source, holder.valueStart+1, holder.valueStart+1, pair(holder.key))
	}

	// A table is defined in one place: by its header and what follows, or by dotted keys under a header above it.
	definesTable := func(s statement) bool {
		if s.header {
			return slices.Equal(s.key, table)
		}
		return !s.inline && s.key.Within(table) && table.Within(s.scope)
	}
	if last, found := lastOf(all, definesTable); found {
		scope := last.scope
		if last.header {
			scope = table
		}
		end, _ := lineEnd(source, last.end)
		return splice(source, end, end, ending+indentAt(source, last.start)+pair(scope))
	}

	if len(table) == 0 {
		return pair(nil) + ending + source
	}
	section := "[" + tomlKey(table) + "]" + ending + pair(table)
	switch {
	case source == "":
		return section + ending
	case strings.HasSuffix(source, "\n"):
		return source + ending + section + ending
	}
	return source + ending + ending + section
}

// delete leaves the comments that have lines of their own.
func (t tomlSyntax) delete(key Key) string {
	source := t.source
	var doomed []statement
	for _, s := range statements(source) {
		goesWithItsTable := s.inline && s.scope.Within(key)
		if s.key.Within(key) && !goesWithItsTable {
			doomed = append(doomed, s)
		}
	}
	for _, s := range slices.Backward(doomed) { // so that the offsets hold
		if s.inline {
			source = withoutInlinePair(source, s)
		} else {
			source = withoutLines(source, s)
		}
	}
	return source
}

// withoutLines takes out a statement's lines, and the blank line that sets off a header.
func withoutLines(source string, s statement) string {
	start := lineStart(source, s.start)
	end, next := lineEnd(source, s.end)
	if s.header && start > 0 && isBlank(source[lineStart(source, start-1):start]) {
		start = lineStart(source, start-1)
	}
	if lastWithoutEnding := end == next; lastWithoutEnding {
		return strings.TrimSuffix(strings.TrimSuffix(source[:start], "\n"), "\r")
	}
	return splice(source, start, next, "")
}

// withoutInlinePair takes out a pair with the comma before it on its line, or else the one after it.
func withoutInlinePair(source string, s statement) string {
	if before := strings.TrimRight(source[:s.start], " \t"); strings.HasSuffix(before, ",") {
		return splice(source, len(before)-1, s.end, "")
	}
	if after, hasComma := strings.CutPrefix(strings.TrimLeft(source[s.end:], " \t"), ","); hasComma {
		return source[:s.start] + strings.TrimLeft(after, " \t")
	}
	return splice(source, s.start, s.end, "")
}
