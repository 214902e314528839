package extract

import (
	"context"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// Java finds types, methods, constructors and fields.
func Java(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.Java, source, visitJava)
}

func visitJava(f *File, n node) {
	switch n.Kind() {
	case "line_comment", "block_comment":
		f.addDocComment(n)
	case "annotation", "marker_annotation":
		f.addNode(Decorator, n)
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
		"annotation_type_declaration":
		f.add(named(Type, n))
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration",
		"annotation_type_element_declaration":
		f.add(named(Function, n))
	case "field_declaration", "constant_declaration":
		f.addValues(n, n.ChildrenOfKind("variable_declarator"), nameField)
	case "enum_constant":
		if n.Child("body").Exists() { // its methods need its name
			d := named(Value, n)
			d.Listed = true
			f.add(d)
		}
	}
}
