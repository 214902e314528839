package extract

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// Ruby finds modules, classes, methods, constants and blocks of tests.
func Ruby(ctx context.Context, source string) (*File, error) {
	var openers, bodies []Span
	file, err := fromTree(ctx, grammar.Ruby, source, func(f *File, n node) {
		switch n.Kind() {
		case "heredoc_beginning":
			openers = append(openers, spanOf(n))
		case "heredoc_body":
			bodies = append(bodies, spanOf(n))
		default:
			visitRuby(f, n)
		}
	})
	if err != nil {
		return nil, err
	}
	// The text of `TEXT = <<~END` stands below the node of the assignment. Openers and bodies pair up in order.
	for i := range file.Declarations {
		d := &file.Declarations[i]
		last := sort.Search(len(openers), func(i int) bool { return openers[i].Start >= d.End }) - 1
		if last >= 0 && last < len(bodies) && openers[last].Start >= d.Start && bodies[last].End > d.End {
			below := strings.TrimSpace(source[d.End:max(d.End, bodies[last].Start)])
			d.Embedded = d.Embedded || strings.HasPrefix(below, ";")
			d.End = bodies[last].End
		}
	}
	return file, nil
}

func visitRuby(f *File, n node) {
	switch n.Kind() {
	case "comment":
		f.addNode(Comment, n)
	case "module", "class":
		d := Declaration{Kind: Module, Span: spanOf(n), HeadEnd: max(n.Child("name").End(), n.Child("superclass").End())}
		if n.Is("class") {
			d.Kind = Type
		}
		d.qualify(nameField(n), "::")
		f.add(d)
	case "singleton_class":
		value := n.Child("value")
		f.add(Declaration{Kind: Extension, Span: spanOf(n), Name: "class << " + value.Text(), HeadEnd: value.End()})
	case "method", "singleton_method":
		f.addRubyMethod(n)
	case "assignment":
		if left := n.Child("left"); left.Is("constant", "scope_resolution") {
			d := Declaration{Kind: Value, Span: spanOf(n), Embedded: !isRubyStatement(n) || n.Child("right").Is("assignment")}
			d.qualify(left.Text(), "::")
			f.add(d)
		}
	case "alias":
		f.add(Declaration{Kind: Function, Span: spanOf(n), Name: strings.TrimPrefix(nameField(n), ":"), Embedded: !isRubyStatement(n)})
	case "call":
		f.addRubyCall(n)
	}
}

// isRubyStatement reports whether n stands alone, unlike the method in `def heat; end unless cold`.
func isRubyStatement(n node) bool {
	return n.Parent().Is("program", "body_statement", "block_body", "then", "else", "begin", "ensure", "do", "ERROR")
}

func (f *File) addRubyMethod(n node) {
	d := Declaration{Kind: Function, Span: spanOf(n), Name: nameField(n)}
	d.HeadEnd = max(n.Child("name").End(), n.Child("parameters").End())
	if object := n.Child("object"); object.Is("self") {
		d.Alias = "self." + d.Name
	} else if object.Exists() {
		d.Owners = []string{object.Text()}
	}
	// In `private def heat`, the method is the only argument of a call.
	statement := n
	for statement.Parent().Is("argument_list") && spanOf(statement.Parent()) == spanOf(statement) {
		statement = statement.Parent().Parent()
	}
	if statement != n {
		f.addPart(Export, statement.Start(), n.Start())
	}
	d.Embedded = !isRubyStatement(statement)
	f.add(d)
}

// addRubyCall adds Sorbet's `sig { ... }`, which belongs to the next method, and RSpec's `it "heats" do`.
func (f *File) addRubyCall(n node) {
	block := n.Child("block")
	if !block.Exists() || !isRubyStatement(n) {
		return
	}
	method, title := n.Child("method").Text(), n.Child("arguments").ChildOfKind("string", "constant", "scope_resolution")
	switch {
	case method == "sig":
		f.addNode(Decorator, n)
	case title.Exists() && slices.Contains([]string{"describe", "context", "it", "test"}, method):
		f.add(Declaration{Kind: Function, Span: spanOf(n), Name: unquoted(title.Text()), HeadEnd: block.Start()})
	}
}
