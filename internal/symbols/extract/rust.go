package extract

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// Rust finds items, but for those in the arguments of a macro.
func Rust(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.Rust, source, visitRust)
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
