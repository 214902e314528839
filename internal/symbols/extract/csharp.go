package extract

import (
	"context"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// CSharp finds namespaces with a block, types, their members, and local functions.
func CSharp(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.CSharp, source, visitCSharp)
}

func visitCSharp(f *File, n node) {
	switch n.Kind() {
	case "comment":
		f.addDocComment(n)
	case "attribute_list":
		f.addNode(Decorator, n)
	case "namespace_declaration":
		d := named(Module, n)
		d.qualify(d.Name, ".")
		f.add(d)
	case "class_declaration", "struct_declaration", "interface_declaration", "enum_declaration",
		"record_declaration", "delegate_declaration":
		f.add(named(Type, n))
	case "method_declaration", "constructor_declaration", "local_function_statement":
		d := named(Function, n)
		if implemented := n.ChildOfKind("explicit_interface_specifier"); implemented.Exists() {
			d.Alias = implemented.Text() + d.Name // IDisposable.Dispose
		}
		f.add(d)
	case "destructor_declaration":
		f.addCSharpFunction(n, "~"+nameField(n))
	case "operator_declaration":
		f.addCSharpFunction(n, "operator"+n.Child("operator").Text())
	case "conversion_operator_declaration":
		f.addCSharpFunction(n, "operator "+n.Child("type").Text())
	case "property_declaration", "event_declaration", "indexer_declaration":
		d := named(Value, n)
		d.HeadEnd = n.ChildOfKind("accessor_list", "arrow_expression_clause").Start()
		if n.Is("indexer_declaration") {
			d.Name = "this"
		}
		f.add(d)
	case "field_declaration", "event_field_declaration":
		f.addValues(n, n.ChildOfKind("variable_declaration").ChildrenOfKind("variable_declarator"), nameField)
	}
}

func (f *File) addCSharpFunction(n node, name string) {
	d := named(Function, n)
	d.Name = name
	f.add(d)
}
