package extract

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// C finds functions and their prototypes, types, macros and global variables. A header that is written in
// C++ is read as that, since both languages use ".h".
func C(ctx context.Context, source string) (*File, error) {
	if looksLikeCPP(source) {
		return CPP(ctx, source)
	}
	return fromTree(ctx, grammar.PlainC, source, visitC)
}

// CPP finds what C does, and namespaces, classes and their methods.
func CPP(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.CPP, source, visitC)
}

// looksLikeCPP reports whether a line starts in a way that none does in C, as "namespace pots {" does.
func looksLikeCPP(source string) bool {
	for _, start := range []string{"namespace ", "class ", "template <", "template<", "using ", "public:"} {
		if strings.HasPrefix(source, start) || strings.Contains(source, "\n"+start) {
			return true
		}
	}
	return false
}

func visitC(f *File, n node) {
	switch n.Kind() {
	case "comment":
		f.addNode(Comment, n)
	case "attribute_specifier", "attribute_declaration", "ms_declspec_modifier":
		f.addNode(Decorator, n)
	case "template_declaration":
		f.addPart(Template, n.Start(), max(n.Child("parameters").End(), n.ChildOfKind("requires_clause").End()))
	case "linkage_specification":
		if !n.Child("body").Is("declaration_list") {
			f.addPart(Export, n.Start(), n.Child("value").End())
		}
	case "preproc_def":
		if n.Child("value").Exists() { // one without a value is a switch or an include guard
			f.add(Declaration{Kind: Value, Span: spanOf(n), Name: nameField(n)})
		}
	case "preproc_function_def":
		f.add(Declaration{Kind: Function, Span: spanOf(n), Name: nameField(n), HeadEnd: n.Child("parameters").End()})
	case "namespace_definition":
		d := named(Module, n)
		d.qualify(d.Name, "::")
		if d.Name == "" {
			d.Kind, d.Name = Extension, "(anonymous)"
		}
		f.add(d)
	case "alias_declaration", "concept_definition":
		f.add(named(Type, n))
	case "struct_specifier", "union_specifier", "enum_specifier", "class_specifier":
		f.addCType(n)
	case "function_definition":
		f.addCFunction(n)
	case "type_definition":
		f.addCTypedef(n)
	case "declaration", "field_declaration":
		f.addCDeclaration(n)
	}
}

// addCType adds a struct, union, enum or class with a body, unless a typedef stands for it.
func (f *File) addCType(n node) {
	parent := n.Parent()
	if !n.Child("body").Exists() || parent.Is("type_definition") {
		return
	}
	d := named(Type, n)
	d.setCName(n.Child("name"))
	d.End = endWithSemicolon(n)
	if n.Field() == "type" {
		d.Embedded = parent.Child("declarator").Exists() // struct kiln {...} first;
		if !d.Embedded {
			d.Span = spanOf(parent)
		}
	}
	f.add(d)
}

func (f *File) addCFunction(n node) {
	d := named(Function, n)
	name, parameters := declaredBy(n.Child("declarator"))
	d.setCName(name)
	if initializers := n.ChildOfKind("field_initializer_list"); initializers.Exists() {
		d.HeadEnd = initializers.Start()
	}
	if n.Parent().Is("friend_declaration") {
		d.Start = n.Parent().Start()
	}
	returned := n.Child("type")
	switch {
	case !parameters.Exists() && returned.Is("class_specifier", "struct_specifier"):
		// The grammar takes `class EXPORTED Kiln {...};` for a function that returns the class EXPORTED.
		d.Kind = Type
		if next := n.Next(); next.Text() == ";" {
			d.End = next.End()
		}
	case !returned.Exists() && len(d.Owners) == 0 && isMacroName(d.Name) && !n.Parent().Is("field_declaration_list"):
		// Only its arguments tell TEST(Kiln, Heats) {...} from the others.
		d.Name += strings.Replace(strings.Join(strings.Fields(parameters.Text()), " "), "( ", "(", 1)
	}
	f.add(d)
}

func isMacroName(name string) bool { return len(name) > 1 && name == strings.ToUpper(name) }

func (f *File) addCTypedef(n node) {
	declarators := declaratorsOf(n)
	aliased := n.Child("type")
	for _, declarator := range declarators {
		name, _ := declaredBy(declarator)
		d := Declaration{Kind: Type, Span: spanOf(n), Name: name.Text(), Embedded: len(declarators) > 1}
		if body := aliased.Child("body"); body.Exists() {
			d.HeadEnd, d.TailStart = body.Start()+1, body.End()-1
			if declarator == declarators[0] {
				d.Alias = nameField(aliased)
			}
		}
		f.add(d)
	}
}

// addCDeclaration adds prototypes and global variables. It leaves out local variables and data members.
func (f *File) addCDeclaration(n node) {
	owner := n.Parent()
	for strings.HasPrefix(owner.Kind(), "preproc_") || owner.Is("template_declaration", "linkage_specification") {
		owner = owner.Parent()
	}
	isMember := owner.Is("field_declaration_list")
	if !isMember && !owner.Is("translation_unit", "declaration_list", "ERROR") {
		return
	}
	declarators := declaratorsOf(n)
	declaresType := n.Child("type").Child("body").Exists() && n.Child("type").Child("name").Exists()
	for _, declarator := range declarators {
		name, parameters := declaredBy(declarator)
		d := Declaration{Kind: Value, Span: spanOf(n)}
		if parameters.Exists() {
			d.Kind, d.HeadEnd = Function, n.End()
		} else if isMember {
			continue
		}
		d.setCName(name)
		if len(declarators) > 1 || declaresType {
			d.Span, d.HeadEnd, d.Embedded = spanOf(declarator), 0, true
		}
		f.add(d)
	}
}

func declaratorsOf(n node) []node {
	var found []node
	for child := range n.Children() {
		if child.Field() == "declarator" {
			found = append(found, child)
		}
	}
	return found
}

// declaredBy returns the name in a declarator, and its parameters if it names a function.
// What is nearest to the name decides: `*f(int)` is a function, and `(*f)(int)` is a pointer.
func declaredBy(declarator node) (name, parameters node) {
	for n := declarator; ; {
		switch n.Kind() {
		case "function_declarator":
			parameters, n = n.Child("parameters"), n.Child("declarator")
		case "pointer_declarator", "array_declarator", "init_declarator":
			parameters, n = node{}, n.Child("declarator")
		case "reference_declarator":
			parameters, n = node{}, n.FirstChild().Next()
		case "parenthesized_declarator":
			n = n.FirstChild().Next()
			if n.Is("ms_call_modifier") {
				n = n.Next()
			}
		case "attributed_declarator":
			n = n.FirstChild()
		default:
			last := n
			for last.Is("qualified_identifier") {
				last = last.Child("name")
			}
			if last.Is("operator_cast") {
				parameters = last.Child("declarator")
			}
			return n, parameters
		}
	}
}

// setCName names d after a node such as Kiln<T>::Door::open or operator bool() const.
func (d *Declaration) setCName(n node) {
	for ; n.Is("qualified_identifier"); n = n.Child("name") {
		if scope := n.Child("scope"); scope.Exists() {
			d.Owners = append(d.Owners, withoutTemplateArguments(scope))
		}
	}
	switch n.Kind() {
	case "operator_cast":
		d.Name = "operator " + n.Child("type").Text()
	case "operator_name":
		d.Name = "operator" + strings.Join(strings.Fields(strings.TrimPrefix(n.Text(), "operator")), "")
	default:
		d.Name = withoutTemplateArguments(n)
	}
}

func withoutTemplateArguments(n node) string {
	if n.Is("template_type", "template_function", "template_method") {
		return nameField(n)
	}
	return n.Text()
}
