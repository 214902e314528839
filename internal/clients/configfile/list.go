package configfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// List is the way to a list in a JSON document: a key, and for a list inside an item of that list, the
// item's index and the name under which it holds the inner list.
type List struct {
	Key   Key
	Item  int
	Inner string
}

func (l List) in(root Value) Value {
	list := root.At(l.Key...)
	if l.Inner == "" {
		return list
	}
	return list.Items()[l.Item].At(l.Inner)
}

// holding returns a copy of the settings in which the list has other items.
func (l List) holding(root Value, items []Value) Value {
	if l.Inner != "" {
		outer := root.At(l.Key...).Items()
		outer[l.Item] = outer[l.Item].with(Key{l.Inner}, listOf(items))
		items = outer
	}
	return root.with(l.Key, listOf(items))
}

func listOf(items []Value) Value { return Value{}.Append(items...) }

// array returns the syntax of a list that is there.
func (l List) array(top *hujson.Value) *hujson.Value {
	object, _, index := descend(top, l.Key)
	array := &membersOf(object)[index].Value
	if l.Inner == "" {
		return array
	}
	return List{Key: Key{l.Inner}}.array(&elementsOf(array)[l.Item])
}

func elementsOf(array *hujson.Value) []hujson.Value { return array.Value.(*hujson.Array).Elements }

// AppendItem adds an item to the end of a list, which it makes if there is none. The document must be JSON.
func (d *Document) AppendItem(key Key, item Value) error {
	list := d.root.At(key...)
	if !list.Exists() {
		return d.Set(key, listOf([]Value{item}))
	}
	if !list.IsList() {
		return fmt.Errorf("%s is not a list", key)
	}
	return d.editList(List{Key: key}, append(list.Items(), item), func(array *hujson.Value) string {
		return withElement(d.source, array, item.oneLine(jsonMember))
	})
}

// ReplaceItem puts another value in the place of an item that is there. The document must be JSON.
func (d *Document) ReplaceItem(list List, index int, item Value) error {
	items := list.in(d.root).Items()
	if items[index].Equal(item) {
		return nil
	}
	items[index] = item
	return d.editList(list, items, func(array *hujson.Value) string {
		old := elementsOf(array)[index]
		return splice(d.source, old.StartOffset, old.EndOffset, item.oneLine(jsonMember))
	})
}

// DeleteItem takes out an item that is there. The document must be JSON.
func (d *Document) DeleteItem(list List, index int) error {
	return d.editList(list, slices.Delete(list.in(d.root).Items(), index, index+1), func(array *hujson.Value) string {
		return withoutPart(d.source, array, index)
	})
}

// editList takes the source that edit returns, if the list then has these items and nothing else has changed.
func (d *Document) editList(list List, items []Value, edit func(array *hujson.Value) string) error {
	edited, err := Parse(d.format, edit(list.array(d.syntax.(jsonSyntax).top)))
	if err != nil || !edited.root.Equal(list.holding(d.root, items)) {
		return errLayout(list.Key)
	}
	*d = *edited
	return nil
}

// withElement follows the last element's manner: on a line of its own or not, and with a trailing comma or not.
func withElement(source string, array *hujson.Value, element string) string {
	parts := partsOf(array)
	if len(parts) == 0 {
		return splice(source, array.StartOffset+1, array.StartOffset+1, element)
	}
	last := parts[len(parts)-1]
	if !startsLine(source, last.start) {
		return splice(source, last.end, last.end, ", "+element)
	}
	return withLinesAfter(source, array, last, lineEnding(source)+indentAt(source, last.start)+element)
}

// part is where a member of an object, or an element of an array, is written. A comma after it is at next.
type part struct{ start, end, next int }

func partsOf(container *hujson.Value) (parts []part) {
	add := func(start int, value hujson.Value) {
		parts = append(parts, part{start, value.EndOffset, value.EndOffset + len(value.AfterExtra)})
	}
	switch container := container.Value.(type) {
	case *hujson.Object:
		for _, member := range container.Members {
			add(member.Name.StartOffset, member.Value)
		}
	case *hujson.Array:
		for _, element := range container.Elements {
			add(element.StartOffset, element)
		}
	}
	return parts
}

func (p part) hasComma(source string) bool { return source[p.next] == ',' }

// withLinesAfter adds lines, which start with a line ending, after a container's last part and its comments.
func withLinesAfter(source string, container *hujson.Value, last part, lines string) string {
	at, _ := lastLineBreak(source, container)
	if last.hasComma(source) {
		return splice(source, at, at, lines+",")
	}
	return splice(splice(source, at, at, lines), last.end, last.end, ",")
}

// withoutPart takes out a member or an element and one comma, and leaves the comments around it. It works
// from the end of the source towards its start, so that the offsets hold.
func withoutPart(source string, container *hujson.Value, index int) string {
	parts := partsOf(container)
	start, end := parts[index].start, parts[index].end
	comma, hasComma := parts[index].next, parts[index].hasComma(source)
	removed := len(source)
	if hasComma {
		source = splice(source, comma, comma+1, "")
	}
	lineBreak, nextLine := lineEnd(source, end)
	switch {
	case startsLine(source, start) && isBlank(source[end:lineBreak]):
		start, end = lineStart(source, start), nextLine
	case startsLine(source, start), index == 0:
		end = len(source) - len(strings.TrimLeft(source[end:], " \t"))
	default:
		start = len(strings.TrimRight(source[:start], " \t"))
	}
	source = splice(source, start, end, "")
	removed -= len(source)

	if !hasComma && index > 0 {
		comma := parts[index-1].next
		return splice(source, comma, comma+1, "")
	}
	if inside, brace := container.StartOffset+1, container.EndOffset-1-removed; isBlank(source[inside:brace]) {
		return splice(source, inside, brace, "")
	}
	return source
}
