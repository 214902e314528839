// Package configfile edits another program's JSON or TOML config as text. A setting, or in JSON an item
// of a list, is set or deleted, and comments, order, indentation and line endings stay as they are.
// The package does no I/O.
//
// Each edit is checked by parsing its result: unless that has exactly the settings that it should, the
// edit fails and the document stays as it was.
package configfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/text"
)

// Key is the way to a setting from the top of a document, as in {"mcpServers", "filewright", "args"}.
type Key []string

func (k Key) String() string { return strings.Join(k, ".") }

// Join returns the key of something inside k.
func (k Key) Join(names ...string) Key { return slices.Concat(k, Key(names)) }

// Parent returns the key of the table that holds k.
func (k Key) Parent() Key { return k[:len(k)-1] }

// Within reports whether k is the table's key, or that of something inside it.
func (k Key) Within(table Key) bool {
	return len(k) >= len(table) && slices.Equal(k[:len(table)], table)
}

// Format is the language of a config file.
type Format interface {
	// parse returns the settings, in which a table is a map and a list is a slice, and how they are written.
	parse(source string) (map[string]any, syntax, error)
}

// syntax is a parsed source. set and delete return the source with one edit.
type syntax interface {
	// span gets a key that is there, and returns where its value is written. That is empty if it has no one place.
	span(key Key) (start, end int)
	// set gets a key above which each table is a table or missing.
	set(key Key, value Value) string
	// delete gets a key that is there.
	delete(key Key) string
}

// Document is the text of a config file, and what it means.
type Document struct {
	format Format
	source string
	syntax syntax
	root   Value
}

// Parse reads a config. One that is empty, or has only comments, has no settings.
func Parse(format Format, source string) (*Document, error) {
	settings, syntax, err := format.parse(source)
	if err != nil {
		return nil, err
	}
	return &Document{format, source, syntax, Value{settings}}, nil
}

// Text returns the document as it now stands.
func (d *Document) Text() string { return d.source }

// Root returns the table of all settings. Later edits do not show in it.
func (d *Document) Root() Value { return d.root }

// Set gives a key a value, and makes the tables above it. It changes nothing if the key has that value.
func (d *Document) Set(key Key, value Value) error {
	if d.root.At(key...).Equal(value) {
		return nil
	}
	for n := 1; n < len(key); n++ {
		if above := d.root.At(key[:n]...); above.Exists() && !above.IsTable() {
			return fmt.Errorf("%s is not a table of settings, so it cannot hold %s", key[:n], key[n])
		}
	}
	edited, err := Parse(d.format, d.syntax.set(key, value))
	if err != nil || !edited.root.Equal(d.root.with(key, value)) {
		return errLayout(key)
	}
	*d = *edited
	return nil
}

// Written returns a key's value as the text has it, with its spacing and comments. It is empty for a
// key that is missing, and for a TOML table that is not inline.
func (d *Document) Written(key Key) string {
	if !d.root.At(key...).Exists() {
		return ""
	}
	start, end := d.syntax.span(key)
	return d.source[start:end]
}

// SetWritten is Set for a value that Written gave.
func (d *Document) SetWritten(key Key, written string) error {
	draft := *d
	if err := draft.Set(key, String("")); err != nil {
		return err
	}
	start, end := draft.syntax.span(key)
	edited, err := Parse(d.format, splice(draft.source, start, end, written))
	if err != nil || !edited.root.with(key, String("")).Equal(draft.root) {
		return errLayout(key)
	}
	*d = *edited
	return nil
}

// Delete takes out a key with all that it holds, if it is there. In TOML, a table above it that was
// only implied by it goes too.
func (d *Document) Delete(key Key) error {
	if !d.root.At(key...).Exists() {
		return nil
	}
	edited, err := Parse(d.format, d.syntax.delete(key))
	if err != nil {
		return errLayout(key)
	}
	want := d.root.with(key, Value{})
	for above := key.Parent(); len(above) > 0; above = above.Parent() {
		if want.At(above...).IsEmptyTable() && !edited.root.At(above...).Exists() {
			want = want.with(above, Value{})
		}
	}
	if !edited.root.Equal(want) {
		return errLayout(key)
	}
	*d = *edited
	return nil
}

func errLayout(key Key) error {
	return fmt.Errorf("%s is written in a way that cannot be edited without changing other settings", key)
}

// sameData is reflect.DeepEqual, but for TOML's nan, which differs from itself, and its times, whose zones are pointers.
func sameData(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, sameData)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, sameData)
	}
	return a == b || reflect.TypeOf(a) == reflect.TypeOf(b) && fmt.Sprint(a) == fmt.Sprint(b)
}

// lineEnding returns the ending for new lines: that of the first line, or LF.
func lineEnding(source string) string {
	if line, _, found := strings.Cut(source, "\n"); found && strings.HasSuffix(line, "\r") {
		return text.CRLF
	}
	return text.LF
}

// lineStart returns the offset at which the line around an offset starts.
func lineStart(source string, offset int) int {
	return strings.LastIndexByte(source[:offset], '\n') + 1
}

// lineEnd returns the offset of the ending of the line around an offset, and that of the next line.
func lineEnd(source string, offset int) (end, next int) {
	line, _, found := strings.Cut(source[offset:], "\n")
	if !found {
		return len(source), len(source)
	}
	return offset + len(strings.TrimSuffix(line, "\r")), offset + len(line) + 1
}

// indentAt returns the indentation of the line around an offset.
func indentAt(source string, offset int) string {
	line := source[lineStart(source, offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func isBlank(s string) bool { return strings.Trim(s, " \t\r\n") == "" }

func splice(source string, start, end int, replacement string) string {
	return source[:start] + replacement + source[end:]
}
