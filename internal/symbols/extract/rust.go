package extract

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// Rust finds items, also between the braces of a macro that stands among items, as in `cfg_unix! { fn a() {} }`.
func Rust(ctx context.Context, source string) (*File, error) {
	const macrosInMacros = 4
	return rustItems(ctx, source, macrosInMacros)
}

// rustItems reads source, and the macros in it down to the given depth. To the grammar, a macro holds only
// tokens, so each is parsed as a text of its own.
func rustItems(ctx context.Context, source string, depth int) (*File, error) {
	var macros []Span
	file, err := fromTree(ctx, grammar.Rust, source, func(f *File, n node) {
		if depth > 0 && n.Is("token_tree") && isItemMacro(n.Parent()) && strings.HasPrefix(n.Text(), "{") && !n.HoldsError() {
			macros = append(macros, Span{n.Start() + 1, n.End() - 1})
		}
		visitRust(f, n)
	})
	if err != nil {
		return nil, err
	}
	for _, macro := range macros {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		inner, err := rustItems(ctx, source[macro.Start:macro.End], depth-1)
		if err != nil {
			return nil, err
		}
		// A macro may have a syntax of its own. That is no error, but nothing in it is safe to cut out.
		for i := range inner.Declarations {
			inner.Declarations[i].Embedded = inner.Declarations[i].Embedded || len(inner.Errors) > 0
		}
		file.addShifted(inner, macro.Start)
	}
	return file, nil
}

func isItemMacro(n node) bool {
	return n.Is("macro_invocation") && n.Parent().Is("source_file", "declaration_list")
}

// addShifted adds the declarations and parts of a piece that starts at the given offset.
func (f *File) addShifted(piece *File, offset int) {
	for _, d := range piece.Declarations {
		d.Start, d.End = d.Start+offset, d.End+offset
		if d.HeadEnd > 0 {
			d.HeadEnd += offset
		}
		f.add(d)
	}
	for _, part := range piece.Parts {
		part.Start, part.End = part.Start+offset, part.End+offset
		f.Parts = append(f.Parts, part)
	}
}

func visitRust(f *File, n node) {
	switch n.Kind() {
	case "line_comment", "block_comment":
		// An inner comment, "//!", is about what encloses it.
		if !n.Child("inner").Exists() {
			f.addDocComment(n)
		}
	case "attribute_item":
		f.addNode(Decorator, n)
	case "function_item", "function_signature_item":
		f.add(named(Function, n))
	case "macro_definition":
		d := named(Function, n)
		d.HeadEnd = n.Child("name").End()
		f.add(d)
	case "struct_item", "enum_item", "union_item", "trait_item", "type_item", "associated_type":
		d := named(Type, n)
		if n.Child("body").Is("ordered_field_declaration_list") { // struct Meters(f64);
			d.HeadEnd = n.End()
		}
		f.add(d)
	case "const_item", "static_item":
		if !n.Parent().Is("block") {
			f.add(named(Value, n))
		}
	case "mod_item":
		f.add(named(Module, n))
	case "impl_item":
		// The block is "impl Kiln" or "impl Display for Kiln", so that "Kiln" is the type alone.
		d := named(Extension, n)
		d.Extends = rustTypeName(n.Child("type"))
		d.Name = "impl " + d.Extends
		if trait := n.Child("trait"); trait.Exists() {
			d.Name = "impl " + rustTypeName(trait) + " for " + d.Extends
		}
		f.add(d)
	}
}

// rustTypeName returns "Kiln" for &'a mut pots::Kiln<T>.
func rustTypeName(n node) string {
	for {
		switch n.Kind() {
		case "generic_type", "reference_type", "pointer_type":
			n = n.Child("type")
		case "dynamic_type":
			n = n.Child("trait")
		case "scoped_type_identifier":
			n = n.Child("name")
		default:
			return strings.Join(strings.Fields(n.Text()), " ")
		}
	}
}
