// Package extract finds the declarations in a text, with a file for each language.
//
// It reports what the syntax says and no more: where each declaration stands, where the comments and
// decorators are, and where the parser failed. Package symbols does the rest in one way for all languages:
// it nests the declarations by their offsets, and attaches to each what stands directly above it.
//
// Every text here has LF line endings and no byte order mark.
package extract

import (
	"context"
	"errors"
)

// Func finds the declarations of one language.
type Func func(ctx context.Context, source string) (*File, error)

// ErrTooDeep is the error for a text that is nested more deeply, or is more tangled, than its parser allows.
var ErrTooDeep = errors.New("nested too deeply")

// MaxDepth is how many declarations may enclose another.
const MaxDepth = 100

// File is what was found in a text. Its lists are in no particular order.
type File struct {
	Declarations []Declaration
	Parts        []Part
	Errors       []Error
}

// Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// Kind says what sort of thing a declaration declares.
type Kind uint8

// The kinds of declaration.
const (
	// Function is a function, a method, a constructor, a macro with parameters, or a block of tests.
	Function Kind = iota + 1
	// Type is a class, a struct, an interface, a trait, an enum or an alias.
	Type
	// Value is a constant, a variable or a field that is not local to a function.
	Value
	// Module is a namespace or a module.
	Module
	// Extension is a block whose members do not go by its name: Rust's impl, a namespace with no name.
	Extension
	// Group is Go's const (...), var (...) or type (...). Its children lack the keyword.
	Group
	// Section is a heading and the text under it.
	Section
	// Cell is a cell of a notebook.
	Cell
	// Key is a key of a data file and its value, or an item of a list.
	Key
)

// Declaration is something that has a name and a place.
type Declaration struct {
	Kind Kind
	// Span may include parts at its start, and comments or white space at its end.
	Span
	// Name is the declaration's own name. Owners are names that come before it although they do not enclose
	// it in the text: "Kiln" in Go's `func (k *Kiln) heat()` and in C++'s `void Kiln::heat()`.
	Name   string
	Owners []string
	// Alias is another name for it, such as the tag in C's `typedef struct tag {...} name`.
	Alias string
	// Extends is the name that the members of an Extension go by, if they go by one.
	Extends string
	// HeadEnd is where the signature ends. If it is 0, the signature is the first line.
	HeadEnd int
	// TailStart, if it is set, is where the signature goes on after the body, as in `typedef struct {…} kiln;`.
	TailStart int
	// Embedded says that it is only a piece of a statement, as b is in `var a, b = f()`.
	Embedded bool
	// Listed says that it is an item of a list, which a comma may follow.
	Listed bool
	// NeedsComma says that nothing else may part it from the next item, as in a JavaScript object.
	NeedsComma bool
	// EndsExactly says that a comment at the end of Span is a part of the body.
	EndsExactly bool
}

// PartKind says what a Part is.
type PartKind uint8

// The kinds of part.
const (
	// Comment is any comment that can be about a declaration.
	Comment PartKind = iota + 1
	// Decorator is a decorator, an attribute or an annotation.
	Decorator
	// Export is `export` or `export default`, C++'s `extern "C"`, or the `private` of Ruby's `private def`.
	Export
	// Template is C++'s `template <...>`.
	Template
	// Comma follows an item of a list, such as a method in a JavaScript object.
	Comma
)

// Part is text that can be attached to a declaration.
type Part struct {
	Kind PartKind
	Span
	// Documents says that the language binds this comment to the next declaration even across blank lines,
	// as Rust does with "///".
	Documents bool
}

// Error is a place where the text does not fit the language.
type Error struct {
	Span
	// Missing is the token that the parser expected at an empty Span, if it is known.
	Missing string
}

func (f *File) add(d Declaration) { f.Declarations = append(f.Declarations, d) }

func (f *File) addPart(kind PartKind, start, end int) {
	f.Parts = append(f.Parts, Part{Kind: kind, Span: Span{start, end}})
}

func (f *File) addErrorAt(offset int) { f.Errors = append(f.Errors, Error{Span: Span{offset, offset}}) }
