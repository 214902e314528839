package extract

import (
	"context"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// JavaScript finds classes and their members, functions that have a name or are given one, blocks of tests,
// and the variables of a module. It takes JSX too.
func JavaScript(ctx context.Context, source string) (*File, error) {
	const flowMarkWithin = 2048
	if strings.Contains(source[:min(len(source), flowMarkWithin)], "@flow") {
		return TSX(ctx, source) // most of Flow's types are written as TypeScript's are
	}
	return fromTree(ctx, grammar.JavaScript, source, visitScript)
}

// TypeScript finds what JavaScript does, and types and namespaces.
func TypeScript(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.TypeScript, source, visitScript)
}

// TSX is TypeScript with JSX.
func TSX(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.TSX, source, visitScript)
}

func visitScript(f *File, n node) {
	switch n.Kind() {
	case "comment":
		f.addNode(Comment, n)
	case "decorator":
		f.addNode(Decorator, n)
	case "export_statement":
		f.addScriptExport(n)
	case "function_declaration", "generator_function_declaration", "function_signature":
		f.add(asStatement(named(Function, n), n))
	case "class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration",
		"type_alias_declaration":
		f.add(asStatement(named(Type, n), n))
	case "module", "internal_module":
		d := asStatement(named(Module, n), n)
		if name := n.Child("name"); name.Is("string") {
			d.Name = unquoted(d.Name)
		} else {
			d.qualify(d.Name, ".")
		}
		f.add(d)
	case "ambient_declaration":
		if body := n.ChildOfKind("statement_block"); body.Exists() {
			f.add(Declaration{Kind: Module, Span: spanOf(n), Name: "global", HeadEnd: body.Start()})
		}
	case "method_definition", "method_signature", "abstract_method_signature":
		f.add(asMember(named(Function, n), n))
	case "field_definition":
		f.add(asMember(boundTo(n.Child("property").Text(), n, n.Child("value")), n))
	case "public_field_definition":
		f.add(asMember(boundTo(nameField(n), n, n.Child("value")), n))
	case "pair":
		if value := n.Child("value"); givesCode(value) || holdsMethods(value) {
			f.add(asMember(boundTo(n.Child("key").Text(), n, value), n))
		}
	case "lexical_declaration", "variable_declaration":
		f.addScriptVariables(n)
	case "assignment_expression":
		f.addScriptAssignment(n)
	case "call_expression":
		f.addScriptTest(n)
	case "function_expression", "generator_function", "class":
		f.addScriptExpression(n)
	}
}

func (f *File) addScriptExport(n node) {
	keyword, byDefault := n.ChildOfKind("export"), n.ChildOfKind("default")
	value := n.Child("value")
	if !value.Exists() && !n.Child("declaration").Exists() {
		return
	}
	f.addPart(Export, keyword.Start(), max(keyword.End(), byDefault.End()))
	if value.Exists() && !value.Is("identifier") {
		d := boundTo("default", value, value)
		d.End = n.End()
		if d.Alias != "" { // export default memo(function Kiln() {...})
			d.Name, d.Alias = d.Alias, d.Name
		}
		f.add(d)
	}
}

// asStatement widens d to its `declare` and its semicolon.
func asStatement(d Declaration, n node) Declaration {
	if parent := n.Parent(); parent.Is("ambient_declaration", "expression_statement") {
		d.Span = spanOf(parent)
	}
	return d
}

// asMember makes d a member of a class, an interface or an object.
func asMember(d Declaration, n node) Declaration {
	d.Name, d.End = unquoted(d.Name), endWithSemicolon(n)
	d.Listed, d.NeedsComma = !n.Parent().Is("class_body"), n.Parent().Is("object")
	return d
}

// boundTo returns the declaration of a name that n gives to a value. Its kind is that of the value.
func boundTo(name string, n, value node) Declaration {
	d := Declaration{Kind: Value, Span: spanOf(n), Name: name}
	code := codeIn(value)
	if !code.Exists() {
		return d
	}
	d.Kind, d.HeadEnd = Function, code.Child("body").Start()
	if code.Is("class") {
		d.Kind = Type
	}
	d.Alias = nameField(code)
	return d
}

// codeIn returns the function or class that a value is, looking through what only wraps one:
// (() => {}) as Handler, a = b = function () {}, memo(function Kiln() {}).
func codeIn(value node) node {
	for {
		switch value.Kind() {
		case "arrow_function", "function_expression", "generator_function", "class":
			return value
		case "parenthesized_expression":
			value = value.FirstChild().Next()
		case "as_expression", "satisfies_expression":
			value = value.FirstChild()
		case "assignment_expression":
			value = value.Child("right")
		case "call_expression":
			if !wrapsFunction(value) {
				return node{}
			}
			value = value.Child("arguments").FirstChild().Next()
		default:
			return node{}
		}
	}
}

// wrapsFunction reports whether a call is known to return a function that does what its first argument does.
func wrapsFunction(call node) bool {
	return slices.Contains([]string{"memo", "forwardRef", "useCallback", "observer"},
		strings.TrimPrefix(call.Child("function").Text(), "React."))
}

func givesCode(value node) bool { return codeIn(value).Exists() }

// holdsMethods reports whether a value is an object with functions directly in it, which then need its name.
func holdsMethods(value node) bool {
	for value.Is("as_expression", "satisfies_expression") {
		value = value.FirstChild()
	}
	if !value.Is("object") {
		return false
	}
	for member := range value.Children() {
		if member.Is("method_definition") || member.Is("pair") && givesCode(member.Child("value")) {
			return true
		}
	}
	return false
}

func (f *File) addScriptVariables(n node) {
	owner := n.Parent()
	for owner.Is("export_statement", "ambient_declaration") {
		owner = owner.Parent()
	}
	ofModule := owner.Is("program") || owner.Parent().Is("module", "internal_module", "ambient_declaration")
	declarators := n.ChildrenOfKind("variable_declarator")
	for _, declarator := range declarators {
		name, value := declarator.Child("name"), declarator.Child("value")
		isImport := strings.HasPrefix(value.Text(), "require(")
		worthListing := ofModule && !isImport || givesCode(value) || holdsMethods(value)
		if !name.Is("identifier") || !worthListing {
			continue
		}
		d := asStatement(boundTo(name.Text(), n, value), n)
		if len(declarators) > 1 || owner.Is("for_statement") {
			d.Span, d.Embedded = spanOf(declarator), true
		}
		f.add(d)
	}
}

// addScriptAssignment adds a function that is assigned: `Kiln.prototype.heat = function () {}` is Kiln.heat.
func (f *File) addScriptAssignment(n node) {
	left, value := n.Child("left"), n.Child("right")
	if !givesCode(value) && !holdsMethods(value) {
		return
	}
	var names []string
	for ; left.Is("member_expression", "subscript_expression"); left = left.Child("object") {
		if name := left.Child("property").Text() + unquoted(left.Child("index").Text()); name != "prototype" {
			names = append(names, name)
		}
	}
	if left.Is("identifier") {
		names = append(names, left.Text())
	}
	if len(names) == 0 {
		return
	}
	slices.Reverse(names)
	d := asStatement(boundTo(names[len(names)-1], n, value), n)
	d.Owners = names[:len(names)-1]
	if n.Child("left").Child("property").Text() == "prototype" {
		d.Kind, d.Extends, d.Name = Extension, d.Name, d.Name+".prototype"
	}
	d.Embedded = !n.Parent().Is("expression_statement") || value.Is("assignment_expression")
	f.add(d)
}

// addScriptExpression adds a function or class with a name of its own that is given no other,
// as in setTimeout(function tick() {}).
func (f *File) addScriptExpression(n node) {
	if !n.Child("name").Exists() || isBound(n) {
		return
	}
	d := boundTo(nameField(n), n, n)
	d.Alias, d.Embedded = "", true
	f.add(d)
}

// isBound reports whether code is the value of something that gives it a name.
func isBound(code node) bool {
	value := code
	for value.Parent().Is("parenthesized_expression", "as_expression", "satisfies_expression", "arguments", "call_expression") {
		value = value.Parent()
	}
	binds := value.Parent().Is("variable_declarator", "assignment_expression", "pair", "field_definition",
		"public_field_definition", "export_statement")
	return binds && codeIn(value) == code
}

// addScriptTest adds a statement such as describe("the kiln", () => {...}) under its title.
func (f *File) addScriptTest(call node) {
	if !call.Parent().Is("expression_statement") {
		return
	}
	callee := call.Child("function")
	if callee.Is("member_expression") { // it.only, test.describe
		callee = callee.Child("object")
	}
	if !slices.Contains([]string{"describe", "context", "suite", "it", "test"}, callee.Text()) {
		return
	}
	arguments := call.Child("arguments")
	title, body := arguments.FirstChild().Next(), arguments.ChildOfKind("arrow_function", "function_expression")
	if title.Is("string", "template_string") && body.Exists() {
		f.add(Declaration{Kind: Function, Span: spanOf(call.Parent()), Name: unquoted(title.Text()), HeadEnd: body.Child("body").Start()})
	}
}
