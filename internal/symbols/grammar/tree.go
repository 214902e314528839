// Package grammar parses source code with tree-sitter. It is the only package that uses cgo: in a build
// without cgo it has no grammars, and Parse returns ErrNotBuilt.
//
// A call from Go to C costs about as much as visiting a node, and a walk through the bindings takes
// several calls for each node. So one call parses the text, copies the tree into an array and frees it.
// A Tree is plain Go memory, which needs no closing.
package grammar

import (
	"errors"
	"iter"
	"slices"
)

// Name names a grammar.
type Name string

// The grammars of a build with cgo.
const (
	PlainC     Name = "c"
	CPP        Name = "cpp"
	CSharp     Name = "c-sharp"
	Java       Name = "java"
	JavaScript Name = "javascript"
	Kotlin     Name = "kotlin"
	PHP        Name = "php"
	Python     Name = "python"
	Ruby       Name = "ruby"
	Rust       Name = "rust"
	TSX        Name = "tsx"
	TypeScript Name = "typescript"
)

// MaxDepth is the greatest depth of a tree that Parse returns.
const MaxDepth = 5000

// The errors of Parse, besides that of its context.
var (
	ErrNotBuilt = errors.New("built without cgo")
	// ErrTooComplex is for a tree that is deeper than MaxDepth, or takes too much memory for the size of its text.
	ErrTooComplex = errors.New("too complex")
)

// Tree is the syntax tree of a text.
type Tree struct {
	source string
	// records holds the nodes in the order in which they start, each before its children.
	records []record
	names   *names
}

// record is a node as it is stored. Its layout is that of fw_record in parse.h.
type record struct {
	start, end uint32
	// parent is an index in Tree.records, and after is the first index past the node's descendants.
	parent, after uint32
	kind          uint16
	field         uint8
	flags         uint8
}

// The bits of record.flags, as in parse.h.
const (
	flagNamed = 1 << iota
	flagMissing
	flagError
	flagHoldsError
)

// names holds what a grammar calls its kinds of node and its fields, by their numbers.
type names struct{ kinds, fields []string }

// Root returns the node of the whole text.
func (t *Tree) Root() Node { return Node{t, 0} }

// Nodes yields every node in the order of the text, each before its children.
func (t *Tree) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for index := range t.records {
			if !yield(Node{t, uint32(index)}) {
				return
			}
		}
	}
}

// Node is a node of a Tree. The zero Node stands for one that is not there. Its methods return zero
// values, so a path such as n.Child("a").Child("b") needs checking only at its end.
type Node struct {
	tree  *Tree
	index uint32
}

func (n Node) record() record {
	if n.tree == nil {
		return record{}
	}
	return n.tree.records[n.index]
}

// Exists reports whether n is a node of a tree.
func (n Node) Exists() bool { return n.tree != nil }

// Kind returns the grammar's name for the node, such as "function_definition", or for a keyword or
// punctuation the token itself.
func (n Node) Kind() string {
	switch {
	case n.tree == nil:
		return ""
	case n.IsError():
		return "ERROR"
	}
	return n.tree.names.kinds[n.record().kind]
}

// Is reports whether the node has one of the kinds.
func (n Node) Is(kinds ...string) bool { return slices.Contains(kinds, n.Kind()) }

// Field returns the node's role in its parent, such as "name" or "body", or "" if it has none.
func (n Node) Field() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.names.fields[n.record().field]
}

// Start returns the offset of the node's first byte.
func (n Node) Start() int { return int(n.record().start) }

// End returns the offset after the node's last byte.
func (n Node) End() int { return int(n.record().end) }

// Text returns the node's source.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.source[n.Start():n.End()]
}

// IsNamed reports whether the node is a rule of the grammar rather than a keyword or punctuation.
func (n Node) IsNamed() bool { return n.record().flags&flagNamed != 0 }

// IsMissing reports whether the node is a token that the text lacks and the parser supplied.
func (n Node) IsMissing() bool { return n.record().flags&flagMissing != 0 }

// IsError reports whether the node holds text that the parser could not fit into the grammar.
func (n Node) IsError() bool { return n.record().flags&flagError != 0 }

// HoldsError reports whether there is an error or a missing token in the node, at any depth.
// That includes missing tokens which the grammar hides, and which so have no node.
func (n Node) HoldsError() bool { return n.record().flags&flagHoldsError != 0 }

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.record().parent}
}

// FirstChild returns the first node in n.
func (n Node) FirstChild() Node {
	if n.index+1 >= n.record().after {
		return Node{}
	}
	return Node{n.tree, n.index + 1}
}

// Next returns the node that follows n in its parent.
func (n Node) Next() Node {
	after := n.record().after
	if after >= n.Parent().record().after {
		return Node{}
	}
	return Node{n.tree, after}
}

// Children yields the nodes directly in n.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.FirstChild(); child.Exists(); child = child.Next() {
			if !yield(child) {
				return
			}
		}
	}
}

// Child returns the first child with the given field.
func (n Node) Child(field string) Node {
	for child := range n.Children() {
		if child.Field() == field {
			return child
		}
	}
	return Node{}
}

// ChildOfKind returns the first child that has one of the kinds.
func (n Node) ChildOfKind(kinds ...string) Node {
	for child := range n.Children() {
		if child.Is(kinds...) {
			return child
		}
	}
	return Node{}
}

// ChildrenOfKind returns the children that have the given kind.
func (n Node) ChildrenOfKind(kind string) []Node {
	var found []Node
	for child := range n.Children() {
		if child.Kind() == kind {
			found = append(found, child)
		}
	}
	return found
}
