package extract

import (
	"context"
	"errors"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

type node = grammar.Node

// fromTree parses source and shows visit each named node, parents first.
func fromTree(ctx context.Context, name grammar.Name, source string, visit func(*File, node)) (*File, error) {
	tree, err := grammar.Parse(ctx, name, source)
	if errors.Is(err, grammar.ErrTooComplex) {
		return nil, ErrTooDeep
	}
	if err != nil {
		return nil, err
	}
	file := new(File)
	for n := range tree.Nodes() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if n.HoldsError() || n.IsError() {
			file.noteError(n)
		}
		if n.IsNamed() {
			visit(file, n)
		}
	}
	return file, nil
}

// noteError records the error that n is, unless n only holds others.
func (f *File) noteError(n node) {
	switch {
	case n.IsMissing():
		f.Errors = append(f.Errors, Error{Span: spanOf(n), Missing: n.Kind()})
	case n.IsError():
		f.Errors = append(f.Errors, Error{Span: spanOf(n)})
	case !childHoldsError(n):
		// The missing token has no node, like the line break that ends a statement.
		f.Errors = append(f.Errors, Error{Span: spanOf(n)})
	}
}

func childHoldsError(n node) bool {
	for child := range n.Children() {
		if child.HoldsError() || child.IsError() {
			return true
		}
	}
	return false
}

func spanOf(n node) Span { return Span{n.Start(), n.End()} }

// named returns the declaration that n is, for a node with the usual fields "name" and "body".
func named(kind Kind, n node) Declaration {
	d := Declaration{Kind: kind, Span: spanOf(n), Name: n.Child("name").Text(), HeadEnd: n.Child("body").Start()}
	if d.HeadEnd == 0 && kind == Function {
		d.HeadEnd = n.End()
	}
	return d
}

// addValues adds a Value for each declarator of a statement such as `int a = 1, b;`.
func (f *File) addValues(statement node, declarators []node, nameOf func(node) string) {
	for _, declarator := range declarators {
		d := Declaration{Kind: Value, Span: spanOf(statement), Name: nameOf(declarator)}
		if len(declarators) > 1 {
			d.Span, d.Embedded = spanOf(declarator), true
		}
		f.add(d)
	}
}

func nameField(n node) string { return n.Child("name").Text() }

func (f *File) addNode(kind PartKind, n node) { f.addPart(kind, n.Start(), n.End()) }

// addDocComment adds a comment in a language where "/**" and "///" document what follows.
func (f *File) addDocComment(n node) {
	comment := n.Text()
	isBlock := strings.HasPrefix(comment, "/**") && !strings.HasPrefix(comment, "/***") && comment != "/**/"
	isLine := strings.HasPrefix(comment, "///") && !strings.HasPrefix(comment, "////")
	f.Parts = append(f.Parts, Part{Kind: Comment, Span: spanOf(n), Documents: isBlock || isLine})
}

// endWithSemicolon returns the end of n, or of the semicolon after it where the grammar keeps that apart.
func endWithSemicolon(n node) int {
	next := n.Next()
	for next.Is("comment") {
		next = next.Next()
	}
	if next.Is(";") && !next.IsMissing() {
		return next.End()
	}
	return n.End()
}

// unquoted returns a string literal without its quotes, and any other text as it is.
func unquoted(literal string) string {
	if len(literal) >= 2 && strings.IndexByte("\"'`", literal[0]) >= 0 && literal[len(literal)-1] == literal[0] {
		return literal[1 : len(literal)-1]
	}
	return literal
}

// qualify gives d a name that may have owners before it, as in "Pots.Kiln" or "Pots::Kiln".
func (d *Declaration) qualify(name, separator string) {
	names := strings.Split(strings.TrimPrefix(name, separator), separator)
	d.Owners, d.Name = names[:len(names)-1], names[len(names)-1]
}
