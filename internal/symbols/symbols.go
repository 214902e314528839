// Package symbols finds the declarations of a file by name, with their exact bounds. It does no I/O.
//
// Package extract says where a language's declarations, comments and decorators stand. This package nests
// them, gives each declaration what is attached to it, and judges whether its bounds can be trusted:
//
//	# Slow on purpose.     ┐ Leading: a Comment
//	@timed                 │ and a Decorator      ┐
//	def heat(self, to):    ┐ Bare                 │ Whole
//	    self.t = to        ┘                      ┘
//
// All offsets count bytes of the text as it was given, whatever its line endings.
package symbols

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/symbols/extract"
	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/wording"
)

// These are described in package extract.
type (
	// Span is the bytes [Start, End).
	Span = extract.Span
	// Kind says what sort of thing a symbol is.
	Kind = extract.Kind
	// Part is something attached to a declaration.
	Part = extract.Part
	// PartKind says what a Part is.
	PartKind = extract.PartKind
)

// The kinds of symbol.
const (
	Function  = extract.Function
	Type      = extract.Type
	Value     = extract.Value
	Module    = extract.Module
	Extension = extract.Extension
	Group     = extract.Group
	Section   = extract.Section
	Cell      = extract.Cell
	Key       = extract.Key
)

// The kinds of part.
const (
	Comment   = extract.Comment
	Decorator = extract.Decorator
	Export    = extract.Export
	Template  = extract.Template
	Comma     = extract.Comma
)

// Outline is the symbols of one text. Callers share its symbols and lists, and must not change them.
type Outline struct {
	// File names the file in errors.
	File string
	// Symbols are those at the top level, in order.
	Symbols []*Symbol
	// Errors are the places that the parser could not read, in order. One may lie inside another.
	// The grammars have gaps and do not expand macros, so sound code can have some.
	Errors []SyntaxError
}

// SyntaxError is a place that does not fit the language.
type SyntaxError struct {
	Span
	// Line is that of Start, counted from 1.
	Line int
	// Missing is the token that the parser expected at an empty Span, such as "}", if it is known.
	Missing string
}

// Symbol is a declaration. Neither of its spans starts or ends with white space, unless it is a Cell.
type Symbol struct {
	Kind Kind
	// Signature is its head on one line, such as "def heat(self, to)". It is short and safe to print.
	Signature string
	// Depth counts the symbols around it in the text. A method in Go has none.
	Depth    int
	Parent   *Symbol
	Children []*Symbol

	// Bare is the declaration alone, with its semicolon. Whole is that and its Leading and Trailing parts.
	Bare, Whole Span
	// Leading has the comments, decorators, `export` and templates before it, in order.
	Leading []Part
	// Trailing has what follows it on its last line: the comma after an item of a list, and comments.
	Trailing []Part
	// FirstLine and LastLine are those of Whole, counted from 1.
	FirstLine, LastLine int

	// SharesLine says that other code stands on its first or last line.
	SharesLine bool
	// Embedded says that it is only a piece of a statement, as b is in `var a, b = f()`.
	Embedded bool
	// NeedsComma says that only a comma may part it from the next item, as in a JavaScript object.
	NeedsComma bool
	// InDoubt says that a syntax error lies in it or next to it, so that its bounds may be wrong.
	InDoubt bool

	name  *name
	alias string
}

// name is the last part of a dotted name. Names share their earlier parts, so a deep file costs no more
// than a flat one.
type name struct {
	own   string
	outer *name
}

// Name returns the symbol's own name after those that it goes by, joined by dots: "Kiln.heat".
func (s *Symbol) Name() string { return s.name.last(-1) }

// last returns the last count parts of a name, or all of them if count is negative.
func (n *name) last(count int) string {
	const longestPart = 200
	var parts []string
	for ; n != nil && len(parts) != count; n = n.outer {
		parts = append(parts, text.Excerpt(n.own, longestPart))
	}
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// All yields every symbol in the order of the text, each before its children.
func (o *Outline) All() iter.Seq[*Symbol] { return Walk(o.Symbols) }

// Walk yields the given symbols and all that are in them, each before its children.
func Walk(symbols []*Symbol) iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) { walk(symbols, yield) }
}

func walk(symbols []*Symbol, yield func(*Symbol) bool) bool {
	for _, s := range symbols {
		if !yield(s) || !walk(s.Children, yield) {
			return false
		}
	}
	return true
}

// Enclosing returns the innermost symbol whose lines include the given one, or nil.
func (o *Outline) Enclosing(line int) *Symbol {
	var found *Symbol
	for level := o.Symbols; ; level = found.Children {
		i := sort.Search(len(level), func(i int) bool { return level[i].LastLine >= line })
		if i == len(level) || level[i].FirstLine > line {
			return found
		}
		found = level[i]
	}
}

// CheckEditable returns the refusal for an edit of a symbol that cannot be cut out safely, or nil.
// It leaves SharesLine to the caller, since that stops only edits of whole lines.
func (o *Outline) CheckEditable(s *Symbol) error {
	var refusal *fault.Refusal
	switch {
	case s.Kind == Key:
		refusal = fault.New(fault.InvalidArgument, "the keys of %s can be read by name, but not edited.", o.File)
	case s.InDoubt:
		refusal = fault.New(fault.Syntax, "the bounds of %s are in doubt: the parser cannot read line %d of %s.",
			s.Name(), o.errorNear(s).Line, o.File)
	case s.Embedded:
		refusal = fault.New(fault.InvalidArgument, "%s is only a piece of the statement at line %d of %s.",
			s.Name(), s.FirstLine, o.File)
	default:
		return nil
	}
	return refusal.Try("name the text by its two ends, with %s and %s", wording.OldText, wording.Through)
}

// errorNear returns the error that starts nearest to a symbol, of which the outline must have one.
func (o *Outline) errorNear(s *Symbol) SyntaxError {
	return slices.MinFunc(o.Errors, func(a, b SyntaxError) int { return s.distanceTo(a.Line) - s.distanceTo(b.Line) })
}

// distanceTo returns how many lines lie between the symbol and a line: 0 for one of its own.
func (s *Symbol) distanceTo(line int) int { return max(s.FirstLine-line, line-s.LastLine, 0) }
