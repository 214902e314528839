package extract

import (
	"context"
	"strings"

	"github.com/filewright/filewright/internal/symbols/grammar"
)

// Python finds functions and classes at any depth, and the assignments of a module or a class.
func Python(ctx context.Context, source string) (*File, error) {
	return fromTree(ctx, grammar.Python, source, func(f *File, n node) {
		switch n.Kind() {
		case "comment":
			f.addNode(Comment, n)
		case "decorator":
			f.addNode(Decorator, n)
		case "function_definition":
			f.add(pythonBlock(Function, n, source))
		case "class_definition":
			f.add(pythonBlock(Type, n, source))
		case "type_alias_statement":
			// The grammar also takes `type(x).y = 1` for one.
			if left := n.Child("left").FirstChild(); left.Is("identifier", "generic_type") {
				name, _, _ := strings.Cut(left.Text(), "[")
				f.add(Declaration{Kind: Type, Span: spanOf(n), Name: name})
			}
		case "assignment":
			f.addPythonAssignment(n)
		}
	})
}

func pythonBlock(kind Kind, n node, source string) Declaration {
	d := named(kind, n)
	d.HeadEnd = n.ChildOfKind(":").Start()
	d.End, d.EndsExactly = pythonBlockEnd(n, source), true
	return d
}

// pythonBlockEnd returns where a def or a class ends. That is after its last statement, and after the
// comments below it that are indented more deeply than its first line.
func pythonBlockEnd(n node, source string) int {
	margin := n.Start() - len(strings.TrimRight(source[:n.Start()], " \t"))
	end := lastCodeEnd(n)
	offset := end
	for line := range strings.Lines(source[end:]) {
		content := strings.TrimLeft(line, " \t")
		restOfLastLine := offset == end && end > 0 && source[end-1] != '\n'
		indented := len(line)-len(content) > margin
		switch {
		case strings.TrimSpace(content) == "":
		case content[0] == '#' && (restOfLastLine || indented):
			end = offset + len(strings.TrimRight(line, " \t\n"))
		default:
			return end
		}
		offset += len(line)
	}
	return end
}

// lastCodeEnd returns the end of the last token in n that is not a comment.
func lastCodeEnd(n node) int {
	for {
		var last node
		for child := range n.Children() {
			if !child.Is("comment") && child.End() > child.Start() {
				last = child
			}
		}
		if !last.Exists() {
			return n.End()
		}
		n = last
	}
}

// addPythonAssignment adds the names that a statement of a module or a class assigns to.
func (f *File) addPythonAssignment(n node) {
	statement := n.Parent()
	if !statement.Is("expression_statement") {
		return
	}
	owner := statement.Parent()
	for owner.Is("block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause") {
		owner = owner.Parent()
	}
	isLambda := n.Child("right").Is("lambda")
	if !owner.Is("module", "class_definition") && !isLambda {
		return
	}
	var names []node
	targets := 0
	for link := n; link.Is("assignment"); link = link.Child("right") { // a = b = 0
		left := link.Child("left")
		targets++
		if left.Is("identifier") {
			names = append(names, left)
		} else if left.Is("pattern_list", "tuple_pattern") {
			names = append(names, left.ChildrenOfKind("identifier")...)
			targets++
		}
	}
	for _, name := range names {
		d := Declaration{Kind: Value, Span: spanOf(statement), Name: name.Text(), Embedded: targets > 1}
		if isLambda {
			d.Kind = Function
		}
		f.add(d)
	}
}
