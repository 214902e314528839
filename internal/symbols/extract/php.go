package extract

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// PHP finds namespaces with a block, types, functions, methods, constants and properties.
func PHP(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.PHP, source, visitPHP)
}

func visitPHP(f *File, n node) {
	switch n.Kind() {
	case "comment":
		f.addDocComment(n)
	case "attribute_group":
		f.addNode(Decorator, n)
	case "namespace_definition":
		if n.Child("body").Exists() {
			d := named(Module, n)
			d.qualify(d.Name, `\`)
			f.add(d)
		}
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration":
		f.add(named(Type, n))
	case "function_definition", "method_declaration":
		f.add(named(Function, n))
	case "const_declaration":
		f.addValues(n, n.ChildrenOfKind("const_element"), func(element node) string { return element.FirstChild().Text() })
	case "property_declaration":
		// A property keeps its "$", since a method may have the same name.
		f.addValues(n, n.ChildrenOfKind("property_element"), nameField)
	case "assignment_expression":
		left, closure := n.Child("left"), n.Child("right")
		if left.Is("variable_name") && closure.Is("anonymous_function", "arrow_function") {
			d := asStatement(Declaration{Kind: Function, Span: spanOf(n), HeadEnd: closure.Child("body").Start()}, n)
			d.Name, d.Alias = left.Text(), strings.TrimPrefix(left.Text(), "$")
			d.Embedded = !n.Parent().Is("expression_statement")
			f.add(d)
		}
	}
}
