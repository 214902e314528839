// Package params describes the arguments of a tool, and reads the JSON of a call into a struct.
//
// One hand-written list of [Param] gives a tool's schema and steers the reading, which has three steps:
//
//  1. Each key is matched with a param, whatever its spelling: old_string is oldText (names.go).
//  2. Each value is repaired and then checked: "3" is 3, but 3.5 is an error (repair.go, value.go).
//     Arguments that belong to other programs' tools are translated (habit.go).
//  3. The values are stored in the fields of a struct, by their `arg` tags (bind.go).
//
// Only slips that have one meaning are repaired, since a wrong guess would change a file.
package params

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Type is a JSON Schema type.
type Type string

// The types that arguments have.
const (
	TypeString  Type = "string"
	TypeInteger Type = "integer"
	TypeBoolean Type = "boolean"
	TypeArray   Type = "array"
)

// largestNumber stands for any larger number. It leaves room for sums and products.
const largestNumber = math.MaxInt >> 10

// Param is an argument of a tool, or a field of its result.
type Param struct {
	Name     string
	Type     Type
	Doc      string
	Required bool
	// Enum, if set, holds the strings that are accepted.
	Enum []string
	// Items are the fields of an array's objects. An array without them holds values of itemType.
	Items List
	// Nullable fields of a result get no type, since a schema with two types upsets some clients.
	Nullable bool

	itemType Type
	least    int // the smallest integer that is accepted
	unlisted bool
	aliases  []string
	hint     string
}

// List is the params of one JSON object, in the order in which a model reads them.
type List []Param

// String is a param that binds to a string.
func String(name, doc string) Param { return Param{Name: name, Type: TypeString, Doc: doc} }

// OneOf is a [String] that has one of the given values.
func OneOf(name, doc string, values ...string) Param {
	return Param{Name: name, Type: TypeString, Doc: doc, Enum: values}
}

// Bool is a param that binds to a bool.
func Bool(name, doc string) Param { return Param{Name: name, Type: TypeBoolean, Doc: doc} }

// Integer is a param that binds to an int, which may be negative.
func Integer(name, doc string) Param {
	return Param{Name: name, Type: TypeInteger, Doc: doc, least: -largestNumber}
}

// Natural is an [Integer] from 0.
func Natural(name, doc string) Param { return Param{Name: name, Type: TypeInteger, Doc: doc} }

// Positive is an [Integer] from 1.
func Positive(name, doc string) Param {
	return Param{Name: name, Type: TypeInteger, Doc: doc, least: 1}
}

// Strings is a param that binds to a slice of strings.
func Strings(name, doc string) Param {
	return Param{Name: name, Type: TypeArray, Doc: doc, itemType: TypeString}
}

// Integers is a param that binds to a slice of ints.
func Integers(name, doc string) Param {
	return Param{Name: name, Type: TypeArray, Doc: doc, itemType: TypeInteger, least: -largestNumber}
}

// Objects is a param that binds to a slice of structs.
func Objects(name, doc string, items ...Param) Param {
	return Param{Name: name, Type: TypeArray, Doc: doc, Items: items}
}

// Must returns p as a required param.
func (p Param) Must() Param {
	p.Required = true
	return p
}

// Unlisted returns p as a param that is accepted, but that the schema and the errors do not name.
func (p Param) Unlisted() Param {
	p.unlisted = true
	return p
}

// Also gives p further names, which mean it in this tool alone.
func (p Param) Also(aliases ...string) Param {
	p.aliases = aliases
	return p
}

// Hint gives p a sentence for the error that says that it is missing.
func (p Param) Hint(sentence string) Param {
	p.hint = sentence
	return p
}

// Listed returns the params that the schema shows.
func (l List) Listed() List {
	return slices.DeleteFunc(slices.Clone(l), func(p Param) bool { return p.unlisted })
}

// RequiringInWords returns the params with the named ones optional, and their descriptions saying if they are not.
func (l List) RequiringInWords(names ...string) List {
	list := slices.Clone(l)
	for i, p := range list {
		if p.Required && slices.Contains(names, p.Name) {
			list[i].Required, list[i].Doc = false, strings.TrimSpace("Required. "+p.Doc)
		}
	}
	return list
}

// Flat returns the params followed by those of the objects in them.
func (l List) Flat() List {
	flat := slices.Clone(l)
	for _, p := range l {
		flat = append(flat, p.Items...)
	}
	return flat
}

// Names returns the names of the listed params.
func (l List) Names() []string {
	var names []string
	for _, p := range l.Listed() {
		names = append(names, p.Name)
	}
	return names
}

// String returns the names, for an error.
func (l List) String() string { return cmp.Or(strings.Join(l.Names(), ", "), "none") }

// first returns the first param that passes a test.
func (l List) first(test func(Param) bool) (Param, bool) {
	if i := slices.IndexFunc(l, test); i >= 0 {
		return l[i], true
	}
	return Param{}, false
}

// expected describes the values that p accepts, for an error.
func (p Param) expected() string {
	switch {
	case p.Enum != nil:
		return "one of " + strings.Join(p.Enum, ", ")
	case p.Type == TypeInteger && p.least < 0:
		return "a whole number"
	case p.Type == TypeInteger:
		return fmt.Sprintf("a whole number from %d", p.least)
	case p.Type == TypeBoolean:
		return "true or false"
	case p.Items != nil:
		return "a list of objects with " + p.Items.String()
	case p.Type == TypeArray:
		return "a list of " + string(p.itemType) + "s"
	}
	return "a string"
}
